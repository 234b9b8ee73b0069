//! Bounds and ray picking.

use super::MeshData;
use crate::math::{BoundingBox, BoundingSphere, Ray, TriangleHit};

/// Where a ray meets a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "D3DXINTERSECTINFO")]
pub struct Hit {
    /// The triangle's number.
    pub triangle: u32,
    /// The place in it, and the distance along the ray.
    pub at: TriangleHit,
}

impl MeshData {
    /// The box around the vertices. `None` if there are none.
    #[must_use]
    pub fn bounding_box(&self) -> Option<BoundingBox> {
        BoundingBox::around(self.positions())
    }

    /// D3DX's sphere around the vertices. `None` if there are none.
    #[must_use]
    pub fn bounding_sphere(&self) -> Option<BoundingSphere> {
        BoundingSphere::around(self.positions())
    }

    /// The nearest triangle that a ray in the mesh's own space meets, from either side.
    #[must_use]
    #[doc(alias = "D3DXIntersect")]
    pub fn intersect(&self, ray: Ray) -> Option<Hit> {
        self.intersections(ray).min_by(|a, b| a.at.distance.total_cmp(&b.at.distance))
    }

    /// Every triangle that a ray meets, in the mesh's order.
    #[doc(alias = "D3DXIntersectSubset")]
    pub fn intersections(&self, ray: Ray) -> impl Iterator<Item = Hit> {
        (0..).zip(&self.triangles).filter_map(move |(triangle, corners)| {
            Some(Hit { triangle, at: ray.intersect_triangle(corners.map(|vertex| self.position(vertex)))? })
        })
    }
}
