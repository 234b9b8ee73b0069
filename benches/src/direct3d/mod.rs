//! The workloads through relume, as a Direct3D programmer writes them: set what changes, commit, draw.

mod cubes;
mod layers;
mod quads;
mod scene;

use glam::Mat4;
use relume::{
    Address, Blend, Clear, Color, Compare, Cull, Device, Effect, Filter, Format, Fvf, IndexBuffer, Parameter, Pool,
    RenderState, SamplerState, StateBlock, StateBlockType, Texture, TextureDesc, VertexBuffer,
};

use crate::workload::{assets, shaders};
use crate::{Result, Scene, Workload};

/// The code of a frame, short of `present`.
type Frame = Box<dyn FnMut(&mut Device) -> relume::Result<()>>;

/// A workload on a borrowed device, whose states it puts back when it is dropped.
pub struct WorkloadScene<'a> {
    device: &'a mut Device,
    frame: Frame,
    states_before: StateBlock,
}

impl<'a> WorkloadScene<'a> {
    pub fn new(device: &'a mut Device, workload: Workload, draws: u32) -> Result<Self> {
        let states_before = device.create_state_block(StateBlockType::All);
        Ok(Self { frame: prepare(device, workload, draws)?, device, states_before })
    }
}

impl Scene for WorkloadScene<'_> {
    fn device(&mut self) -> &mut Device {
        self.device
    }

    fn draw(&mut self) -> Result<()> {
        Ok((self.frame)(self.device)?)
    }
}

impl Drop for WorkloadScene<'_> {
    fn drop(&mut self) {
        self.device.apply_state_block(&self.states_before);
    }
}

/// Makes a workload's resources and sets its lasting states.
fn prepare(device: &mut Device, workload: Workload, draws: u32) -> relume::Result<Frame> {
    set_common_states(device);
    let mut draw = match workload {
        Workload::Same | Workload::Fat => cubes::same(device, workload, draws),
        Workload::Meshes => cubes::meshes(device, draws),
        Workload::Materials => cubes::materials(device, draws),
        Workload::States => cubes::states(device, draws),
        Workload::Thrash => cubes::thrash(device, draws),
        Workload::Fixed => cubes::fixed(device, draws),
        Workload::Up => quads::up(device, draws),
        Workload::Dynamic => quads::dynamic(device, draws),
        Workload::Fill => layers::fill(device, draws),
        Workload::Scene => return scene::scene(device, draws),
    }?;
    Ok(Box::new(move |device| {
        device.clear(Clear::all(Color::BLACK))?;
        draw(device)
    }))
}

fn set_common_states(device: &mut Device) {
    device.set_fvf(Fvf::XYZ | Fvf::TEX1);
    device.set_render_state(RenderState::ZEnable(true));
    device.set_render_state(RenderState::ZFunc(Compare::LessEqual));
    device.set_render_state(RenderState::CullMode(Cull::CounterClockwise));
    device.set_render_state(RenderState::SeparateAlphaBlendEnable(false));
    device.set_render_state(RenderState::SrcBlend(Blend::SrcAlpha));
    device.set_render_state(RenderState::DestBlend(Blend::InvSrcAlpha));
    device.set_sampler_state(0, SamplerState::MinFilter(Filter::Linear));
    device.set_sampler_state(0, SamplerState::MagFilter(Filter::Linear));
    device.set_sampler_state(0, SamplerState::AddressU(Address::Wrap));
    device.set_sampler_state(0, SamplerState::AddressV(Address::Wrap));
}

struct Mesh {
    vertices: VertexBuffer,
    indices: IndexBuffer,
}

fn create_meshes(device: &Device, workload: Workload) -> relume::Result<Vec<Mesh>> {
    let create = |mesh| {
        let vertices = match workload {
            Workload::Fixed => device.create_vertex_buffer(&assets::lit_vertices(mesh), Pool::Managed),
            _ => device.create_vertex_buffer(&assets::vertices(mesh), Pool::Managed),
        }?;
        Ok(Mesh { vertices, indices: device.create_index_buffer(&assets::indices(mesh), Pool::Managed)? })
    };
    (0..workload.mesh_count()).map(create).collect()
}

fn create_textures(device: &Device, workload: Workload) -> relume::Result<Vec<Texture>> {
    let side = workload.texture_side();
    let desc = TextureDesc { size: [side; 2], format: Format::A8B8G8R8, ..Default::default() };
    (0..workload.texture_count()).map(|n| device.create_texture_with_data(&desc, &assets::texels(n, side))).collect()
}

/// An effect, with the handles that every workload needs.
struct Shading {
    effect: Effect,
    matrix: Parameter<Mat4>,
    map: Parameter<Texture>,
}

impl Shading {
    fn new(device: &Device, workload: Workload, number: u32) -> relume::Result<Self> {
        let effect = Effect::from_source(device, &shaders::effect(workload, number))?;
        Ok(Self { matrix: effect.parameter("world_view_proj")?, map: effect.texture_parameter("map0")?, effect })
    }

    fn all(device: &Device, workload: Workload) -> relume::Result<Vec<Self>> {
        (0..workload.effect_count()).map(|number| Self::new(device, workload, number)).collect()
    }
}
