//! Direct3D's vocabulary: states, formats and semantics, with their names and defaults.

mod format;
pub mod texel;

pub use format::Format;
