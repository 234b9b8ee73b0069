//! Direct3D's programming model as a safe Rust library on wgpu.

mod error;
#[allow(dead_code)]
mod variant;

pub use error::{Error, Result};
pub use variant::check_shaders;
