//! Render, sampler and texture-stage states, and the values that they take.

mod render;
mod render_values;
mod sampler;
mod stage;
mod transform;
mod value;

pub use render::{RenderState, RenderStateType, RenderStates};
pub use render_values::*;
pub use sampler::{Address, Filter, SAMPLERS_PER_STAGE, Sampler, SamplerState, SamplerStateType, SamplerStates};
pub use stage::*;
pub use transform::Transform;
pub(crate) use value::StateValue;
pub use value::ValueKind;
