//! Bounding volumes, and the frustum that they are culled against.

use glam::{BVec3, Mat4, Vec3};

use super::Plane;

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoundingBox {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl BoundingBox {
    /// The smallest box around some points. `None` if there are none.
    #[doc(alias = "D3DXComputeBoundingBox")]
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// The smallest box around both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The middle.
    #[must_use]
    pub fn center(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// The smallest box along the axes around this one, after an affine transform.
    #[must_use]
    pub fn transform(self, matrix: Mat4) -> Self {
        let center = matrix.transform_point3(self.center());
        let reach = matrix.abs().transform_vector3(self.max - self.min) / 2.0;
        Self { min: center - reach, max: center + reach }
    }
}

/// A sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct BoundingSphere {
    pub center: Vec3,
    pub radius: f32,
}

impl BoundingSphere {
    /// The sphere around some points that is centred on their mean, as in D3DX. `None` if there are none.
    #[doc(alias = "D3DXComputeBoundingSphere")]
    pub fn around(points: impl Iterator<Item = Vec3> + Clone) -> Option<Self> {
        let sum: glam::DVec3 = points.clone().map(|point| point.as_dvec3()).sum();
        let center = (sum / points.clone().count() as f64).as_vec3();
        Some(Self { center, radius: points.map(|point| point.distance(center)).reduce(f32::max)? })
    }
}

/// What a camera sees. Its tests never reject what is visible, and may accept what lies just outside a corner.
///
/// ```
/// use glam::{Vec3, camera::lh::proj::directx::perspective};
/// use relume_kit::math::Frustum;
///
/// let frustum = Frustum::from_matrix(perspective(1.0, 1.0, 1.0, 100.0));
/// assert!(frustum.contains(Vec3::Z * 50.0) && !frustum.contains(Vec3::NEG_Z));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    /// Left, right, bottom, top, near and far, with unit normals that point inwards.
    pub planes: [Plane; 6],
}

impl Frustum {
    /// The frustum of `projection * view` in world space, or of `projection * view * world` in an object's space.
    #[must_use]
    pub fn from_matrix(to_clip: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| to_clip.row(row));
        Self { planes: [w + x, w - x, w + y, w - y, z, w - z].map(|plane| Plane::from(plane).normalize()) }
    }

    /// Whether a point is inside.
    #[must_use]
    pub fn contains(&self, point: Vec3) -> bool {
        self.intersects_sphere(BoundingSphere { center: point, radius: 0.0 })
    }

    /// Whether any of a sphere may be inside.
    #[must_use]
    pub fn intersects_sphere(&self, sphere: BoundingSphere) -> bool {
        self.planes.iter().all(|plane| plane.dot_coord(sphere.center) >= -sphere.radius)
    }

    /// Whether any of a box may be inside.
    #[must_use]
    pub fn intersects_box(&self, bounds: BoundingBox) -> bool {
        let innermost = |is_positive: BVec3| Vec3::select(is_positive, bounds.max, bounds.min);
        self.planes.iter().all(|plane| plane.dot_coord(innermost(plane.normal.cmpge(Vec3::ZERO))) >= 0.0)
    }
}
