//! Direct3D's vocabulary: states, formats and semantics, with their names, numbers and defaults.
//!
//! Nothing here needs a GPU. The `relume` crate re-exports all of it.
//!
//! ```
//! use relume_types::{Cull, RenderState, RenderStateType, RenderStates};
//!
//! assert_eq!(RenderStates::default().cull_mode, Cull::CounterClockwise);
//!
//! // Files name states and their values as Direct3D does.
//! let state = RenderStateType::from_name("CULLMODE").unwrap();
//! let value = state.value_named("cw").unwrap();
//! assert_eq!(RenderState::from_raw(state, value), Some(RenderState::CullMode(Cull::Clockwise)));
//! ```

#[macro_use]
mod macros;

mod color;
mod declaration;
mod format;
mod fvf;
mod geometry;
mod lighting;
mod semantic;
mod state;
pub mod texel;

pub use color::Color;
pub use declaration::{DeclType, DeclarationError, MAX_STREAMS, VertexDeclaration, VertexElement};
pub use format::Format;
pub use fvf::Fvf;
pub use geometry::{CubeFace, Primitive, Rect, Viewport};
pub use lighting::{Light, LightType, Material};
pub use semantic::{DeclUsage, Semantic};
pub use state::*;
