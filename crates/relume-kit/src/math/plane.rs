//! Planes, and the matrices that mirror in them and flatten onto them.

use glam::{Mat4, Vec3, Vec4};

/// The points where `normal.dot(point) + d` is 0.
///
/// ```
/// use glam::{Vec3, vec3};
/// use relume_kit::math::Plane;
///
/// let floor = Plane::from_point_normal(Vec3::Y, Vec3::Y);
/// assert_eq!(floor.reflection().transform_point3(vec3(1.0, 3.0, 0.0)), vec3(1.0, -1.0, 0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "D3DXPLANE")]
pub struct Plane {
    /// Points to the positive side.
    pub normal: Vec3,
    /// The value at the origin.
    pub d: f32,
}

impl Plane {
    /// The plane through a point.
    #[must_use]
    #[doc(alias = "D3DXPlaneFromPointNormal")]
    pub fn from_point_normal(point: Vec3, normal: Vec3) -> Self {
        Self { normal, d: -normal.dot(point) }
    }

    /// The plane through three points, with a unit normal on the side from which they run clockwise.
    #[must_use]
    #[doc(alias = "D3DXPlaneFromPoints")]
    pub fn from_points(a: Vec3, b: Vec3, c: Vec3) -> Self {
        Self::from_point_normal(a, (b - a).cross(c - a).normalize_or_zero())
    }

    /// The same plane with a unit normal, or all zeros if its normal is zero.
    #[must_use]
    #[doc(alias = "D3DXPlaneNormalize")]
    pub fn normalize(self) -> Self {
        let length = self.normal.length();
        Self::from(if length > 0.0 { Vec4::from(self) / length } else { Vec4::ZERO })
    }

    /// The signed distance to a point, in lengths of the normal.
    #[must_use]
    #[doc(alias = "D3DXPlaneDotCoord")]
    pub fn dot_coord(self, point: Vec3) -> f32 {
        self.normal.dot(point) + self.d
    }

    /// Where the endless line through two points meets the plane. `None` if they are parallel.
    #[must_use]
    #[doc(alias = "D3DXPlaneIntersectLine")]
    pub fn intersect_line(self, a: Vec3, b: Vec3) -> Option<Vec3> {
        let along = self.dot_coord(a) / self.normal.dot(a - b);
        along.is_finite().then(|| a.lerp(b, along))
    }

    /// The plane after `matrix` has moved its points. `D3DXPlaneTransform` wants that matrix's inverse transpose.
    #[must_use]
    #[doc(alias = "D3DXPlaneTransform")]
    pub fn transform(self, matrix: Mat4) -> Self {
        Self::from(matrix.inverse_or_zero().transpose() * Vec4::from(self))
    }

    /// The matrix that mirrors in the plane.
    #[must_use]
    #[doc(alias = "D3DXMatrixReflect")]
    pub fn reflection(self) -> Mat4 {
        let plane = self.normalize();
        Mat4::IDENTITY - outer(plane.normal.extend(0.0) * 2.0, plane.into())
    }

    /// The matrix that flattens geometry onto the plane, as its shadow.
    ///
    /// `light` is a position with a w of 1, or the direction towards the light with a w of 0.
    #[must_use]
    #[doc(alias = "D3DXMatrixShadow")]
    pub fn shadow(self, light: Vec4) -> Mat4 {
        let plane = Vec4::from(self.normalize());
        Mat4::IDENTITY * plane.dot(light) - outer(light, plane)
    }
}

fn outer(column: Vec4, row: Vec4) -> Mat4 {
    Mat4::from_cols(column * row.x, column * row.y, column * row.z, column * row.w)
}

impl From<Vec4> for Plane {
    fn from(abcd: Vec4) -> Self {
        Self { normal: abcd.truncate(), d: abcd.w }
    }
}

impl From<Plane> for Vec4 {
    fn from(plane: Plane) -> Self {
        plane.normal.extend(plane.d)
    }
}
