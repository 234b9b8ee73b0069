//! Direct3D effects without a GPU: relume's WGSL effect format and an HLSL translator.

pub mod effect;
mod evaluate;
pub mod hlsl;
mod preprocess;
pub mod shader;
pub mod source;
pub mod syntax;

pub use source::{Error, Report, Severity};
