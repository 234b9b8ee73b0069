//! Triangle meshes with subsets and materials.
//!
//! [`MeshData`] is a mesh in memory, where it is loaded and reshaped. [`Mesh`] is its copy on the device.

mod buffers;
mod data;
mod elements;
mod from_x;
mod normals;
mod optimize;
mod query;
mod textures;
mod topology;

pub use relume_assets::x::{EffectInstance, EffectValue, Material as MeshMaterial};

pub use self::buffers::Mesh;
pub use self::data::{AttributeRange, MAX_VERTICES, MeshData};
pub(crate) use self::from_x::read_scene;
pub use self::normals::Smoothing;
pub use self::optimize::Remap;
pub use self::query::Hit;
pub(crate) use self::textures::TextureFolder;
pub use self::topology::WeldEpsilons;
