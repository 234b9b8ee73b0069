//! Readers for `.x` meshes, `.dds` textures and images, without a GPU.
//!
//! | To | Use |
//! |---|---|
//! | read or write a `.dds`, BMP, PNG, JPEG or TGA file | [`Image`] |
//! | read a `.x` file in any encoding | [`x::Scene`] |
//! | find a file that another names, as Windows would | [`find_file`] |
//!
//! A damaged file gives an [`Error`] that says where, and never a panic or an allocation out of proportion to it.

mod dds;
mod error;
mod image;
mod path;
pub mod x;

pub use crate::error::{Error, ErrorKind, Position};
pub use crate::image::{FileFormat, Filter, Image, ImageKind, MAX_LAYERS, MAX_SIDE};
pub use crate::path::{find_file, respell};
