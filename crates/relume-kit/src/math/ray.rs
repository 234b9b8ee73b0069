//! Between the screen and the scene: projection, and rays to pick with.

use glam::{Mat4, Vec2, Vec3, vec3};
use relume::Viewport;

use super::{BoundingBox, BoundingSphere};

/// The centre of a viewport, and how far one unit of clip space reaches from it.
fn clip_to_screen(viewport: &Viewport) -> (Vec3, Vec3) {
    let scale = vec3(viewport.width as f32 / 2.0, viewport.height as f32 / -2.0, viewport.max_z - viewport.min_z);
    (vec3(viewport.x as f32 + scale.x, viewport.y as f32 - scale.y, viewport.min_z), scale)
}

/// A point's place in pixels, and its depth. `to_clip` is `projection * view * world`.
#[must_use]
#[doc(alias = "D3DXVec3Project")]
pub fn project(point: Vec3, viewport: &Viewport, to_clip: Mat4) -> Vec3 {
    let (center, scale) = clip_to_screen(viewport);
    center + to_clip.project_point3(point) * scale
}

/// The point at a place in pixels and a depth: the inverse of [`project`].
#[must_use]
#[doc(alias = "D3DXVec3Unproject")]
pub fn unproject(screen: Vec3, viewport: &Viewport, to_clip: Mat4) -> Vec3 {
    let (center, scale) = clip_to_screen(viewport);
    // A distant far plane leaves too few bits in floats.
    to_clip.as_dmat4().inverse().project_point3(((screen - center) / scale).as_dvec3()).as_vec3()
}

/// A half line. Distances along it are in lengths of its direction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

/// Where a ray meets the triangle `[a, b, c]`: at `a + u * (b - a) + v * (c - a)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct TriangleHit {
    pub u: f32,
    pub v: f32,
    pub distance: f32,
}

impl Ray {
    /// The ray under a pixel, from the near plane, in the space that `to_clip` starts from.
    #[must_use]
    pub fn through_pixel(pixel: Vec2, viewport: &Viewport, to_clip: Mat4) -> Self {
        let viewport = Viewport { min_z: 0.0, max_z: 1.0, ..*viewport };
        let [origin, farther] = [0.0, 0.9].map(|depth| unproject(pixel.extend(depth), &viewport, to_clip));
        Self { origin, direction: (farther - origin).normalize_or_zero() }
    }

    /// The point at a distance.
    #[must_use]
    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// The ray in another space. Distances along it keep their values, so hits on several objects can be compared.
    #[must_use]
    pub fn transform(self, matrix: Mat4) -> Self {
        Self { origin: matrix.transform_point3(self.origin), direction: matrix.transform_vector3(self.direction) }
    }

    /// Where the ray meets a triangle from either side, by Möller and Trumbore's method.
    #[must_use]
    #[doc(alias = "D3DXIntersectTri")]
    pub fn intersect_triangle(self, [a, b, c]: [Vec3; 3]) -> Option<TriangleHit> {
        let (along_u, along_v, from_a) = (b - a, c - a, self.origin - a);
        let (p, q) = (self.direction.cross(along_v), from_a.cross(along_u));
        let [u, v, distance] = (vec3(from_a.dot(p), self.direction.dot(q), along_v.dot(q)) / along_u.dot(p)).to_array();
        (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance >= 0.0).then_some(TriangleHit { u, v, distance })
    }

    /// The distance to a box, which is 0 from inside it.
    #[must_use]
    #[doc(alias = "D3DXBoxBoundProbe")]
    pub fn intersect_box(self, bounds: BoundingBox) -> Option<f32> {
        let (mut enter, mut leave) = (0.0_f32, f32::INFINITY);
        for axis in 0..3 {
            let [low, high] = [bounds.min[axis], bounds.max[axis]].map(|side| side - self.origin[axis]);
            if self.direction[axis] != 0.0 {
                let (a, b) = (low / self.direction[axis], high / self.direction[axis]);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (enter <= leave).then_some(enter)
    }

    /// The distance to a sphere, which is 0 from inside it.
    #[must_use]
    #[doc(alias = "D3DXSphereBoundProbe")]
    pub fn intersect_sphere(self, sphere: BoundingSphere) -> Option<f32> {
        let speed_squared = self.direction.length_squared();
        let nearest = (sphere.center - self.origin).dot(self.direction) / speed_squared;
        let half_chord =
            ((sphere.radius.powi(2) - self.at(nearest).distance_squared(sphere.center)) / speed_squared).sqrt();
        (nearest + half_chord >= 0.0).then(|| (nearest - half_chord).max(0.0))
    }
}
