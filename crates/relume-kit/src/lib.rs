//! What D3DX gave, for relume: maths, shapes, meshes, textures, fonts, sprites and animation.
//!
//! | D3DX | here |
//! |---|---|
//! | `D3DXCreateTextureFromFile`, `D3DXSaveSurfaceToFile` | [`texture_from_file`], and the rest of [`texture`] |
//! | `ID3DXMesh`, `D3DXLoadMeshFromX` | [`MeshData`] in memory, [`Mesh`] on the device |
//! | `D3DXCreateSphere`, `D3DXCreateBox`, ... | [`shapes`] |
//! | `D3DXLoadMeshHierarchyFromX`, `ID3DXAnimationController`, `ID3DXSkinInfo` | [`Model`], and the rest of [`animation`] |
//! | `ID3DXFont`, `ID3DXSprite`, `ID3DXLine` | [`Font`], [`Sprite`], [`Line`] |
//! | `ID3DXRenderToSurface`, `ID3DXRenderToEnvMap` | [`RenderToSurface`] |
//! | vectors, matrices and quaternions | glam, and [`math`] for what it lacks |
//!
//! Everything here is built on the device's public API, and survives a lost device.

pub mod animation;
mod error;
mod font;
mod line;
pub mod math;
pub mod mesh;
mod render_to_surface;
pub mod shapes;
mod sprite;
pub mod texture;

pub use animation::{AnimationController, Model};
pub use error::{Error, Result};
pub use font::{Font, FontDesc, FontFace, TextFormat};
pub use line::{Line, LineDesc};
pub use mesh::{Mesh, MeshData};
pub use relume_assets as assets;
pub use render_to_surface::{RenderToSurface, cube_face_view};
pub use sprite::{Sprite, SpriteDesc, SpriteFlags};
pub use texture::{TextureOptions, texture_from_file};
