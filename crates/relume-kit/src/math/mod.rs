//! The parts of D3DX's maths that glam lacks.
//!
//! A glam [`Mat4`](glam::Mat4) has the same bytes as the `D3DXMATRIX` that does the same job, so only the order of a
//! product flips: `projection * view * world`. The manual has the table from D3DX's names to glam's and these.

mod bounds;
mod plane;
mod ray;
mod spline;

pub use self::bounds::{BoundingBox, BoundingSphere, Frustum};
pub use self::plane::Plane;
pub use self::ray::{Ray, TriangleHit, project, unproject};
pub use self::spline::{barycentric, catmull_rom, hermite, squad, squad_setup};
