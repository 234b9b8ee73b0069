//! Direct3D's programming model as a safe Rust library on wgpu.
//!
//! Set state, set a parameter, draw. The [`Device`] records each call, and merges neighbouring draws into a few
//! calls to wgpu, in their order and with the same picture.
//!
//! ```
//! use relume::{Clear, Color, Device, DeviceDesc, Fvf, Primitive, RenderState};
//!
//! let mut device = Device::new(&DeviceDesc::headless(64, 64))?;
//! device.clear(Clear::all(Color::BLUE))?;
//! device.set_render_state(RenderState::Lighting(false));
//! device.set_fvf(Fvf::XYZ);
//! device.draw_primitive_up(Primitive::TriangleList, 1, &[[-1.0_f32, -1.0, 0.5], [0.0, 1.0, 0.5], [1.0, -1.0, 0.5]])?;
//! device.present()?;
//! assert_eq!(device.read_back_buffer()?.pixel(32, 32), [255; 4]);
//! # Ok::<(), relume::Error>(())
//! ```
//!
//! Names are Direct3D's in snake case, and the search above takes Direct3D's own.
//!
//! | To | See |
//! |---|---|
//! | choose an adapter, a window and a back buffer | [`DeviceDesc`], [`adapters`] |
//! | make buffers and textures, on any thread | [`Factory`] |
//! | load a `.fx` file or a WGSL effect | [`Effect`] |
//! | recover from a loss, or move to another backend | [`Device::reset`] |
//! | see why draws did not merge | [`FrameStats`] |
//! | work beside other wgpu code | [`Device::on_wgpu`] |

mod adapter;
mod device;
mod effect;
mod error;
mod fixed;
mod gpu;
mod plan;
mod record;
mod resource;
mod state;
mod variant;

pub use adapter::{AdapterKind, Backend, Caps, Tier, adapters};
pub use device::{
    BufferLock, Clear, Conventions, CooperativeLevel, Device, DeviceDesc, DeviceEvent, LockMode, Pixels, Query,
    QueryData, QueryType, StateBlock, StateBlockType, StreamOffset, SurfaceLock, SwapChain, Window, WriteMode,
};
pub use effect::{
    ConstantTable, Effect, EffectOptions, EffectPool, EffectSource, GeometryShader, Parameter, ParameterStruct,
    ParameterType, ParameterValue, PixelShader, Resolver, VertexShader,
};
pub use error::{Error, Result};
pub use record::{Break, Breaks, FrameStats};
pub use relume_fx as fx;
pub use relume_types::*;
pub use resource::{
    BufferDesc, Factory, Index, IndexBuffer, IndexFormat, Mips, Pool, Surface, Texture, TextureDesc, TextureKind,
    TextureUsage, VertexBuffer,
};
pub use state::StreamFrequency;
pub use variant::check_technique;
pub use {bytemuck, glam, wgpu};
