//! Direct3D effects without a GPU: relume's WGSL effect format and an HLSL translator.
//!
//! | To | Use |
//! |---|---|
//! | load an effect, and list its parameters, techniques and states | [`effect::Description`] |
//! | turn a `.fx` file into WGSL | [`hlsl::translate`] |
//! | cut a linkable shader out of WGSL | [`shader::Module`] |
//! | parse HLSL | [`syntax::parse`] |

pub mod effect;
mod evaluate;
pub mod hlsl;
mod preprocess;
pub mod shader;
pub mod source;
pub mod syntax;

pub use source::{Error, Report, Severity};
