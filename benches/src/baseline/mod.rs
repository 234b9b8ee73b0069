//! The workloads in hand-written wgpu: one thread, and one draw call for each draw.
//!
//! These are what relume is measured against, so they are as fast as that style allows. Nothing is bound
//! twice, parameters are written straight into staging buffers that stay allocated, and a frame is
//! submitted in chunks when that is faster.

mod assets;
mod chunk;
mod frames;
pub mod gpu;
mod pipelines;

use std::rc::Rc;

use bytemuck::Pod;
use glam::Mat4;
use relume::Tier;

use self::assets::Assets;
use self::frames::Baseline;
use self::gpu::Gpu;
use crate::workload::{draws, scene};
use crate::{Renderer, Workload};

/// How a draw's parameters reach the shaders.
#[derive(Clone, Copy, PartialEq)]
enum Method {
    /// A uniform buffer with a dynamic offset, which is what most ports do.
    Offsets,
    /// Immediate data, also known as push constants.
    Immediates,
    /// A storage array, indexed by the draw's first instance.
    Storage,
    /// There are no parameters: each draw brings four vertices.
    Vertices,
}

impl Method {
    const fn name(self) -> &'static str {
        match self {
            Self::Offsets => "wgpu-offsets",
            Self::Immediates => "wgpu-immediates",
            Self::Storage => "wgpu-storage",
            Self::Vertices => "wgpu-calls",
        }
    }

    fn suits(self, gpu: &Gpu, tier: Tier, workload: Workload, record_size: usize) -> bool {
        // wgpu 31 gives every binding the same slot on NVIDIA's OpenGL 3.3, so only one of each kind works there.
        let uniforms =
            u32::from(matches!(workload, Workload::Fat | Workload::Fixed)) + u32::from(self == Self::Offsets);
        let info = gpu.adapter.get_info();
        let has_one_slot = info.backend == wgpu::Backend::Gl && info.driver_info.as_str() < "4.2";
        match self {
            _ if has_one_slot && uniforms.max(workload.textures_per_draw()) > 1 => false,
            Self::Vertices => workload.draws_quads(),
            _ if workload.draws_quads() => false,
            Self::Offsets => true,
            Self::Immediates => gpu.max_immediate_size() >= record_size,
            Self::Storage => tier >= Tier::Storage,
        }
    }
}

/// What a draw binds, as indices.
#[derive(Clone, Copy, Default)]
struct Draw {
    pipeline: usize,
    mesh: usize,
    texture: usize,
}

/// A workload's draws as functions of their number. Each workload has its own type, so they are inlined.
#[derive(Clone)]
struct Script<D, R> {
    draw: D,
    /// From the draw's number and the camera's matrix to the data that only this draw reads.
    record: R,
}

/// The baselines that an adapter with that best tier can run.
pub fn all<'a>(gpu: &'a Gpu, tier: Tier, workload: Workload, count: u32) -> Vec<Box<dyn Renderer + 'a>> {
    let assets = Rc::new(Assets::new(gpu, workload, count));
    let plain = |_| Draw::default();
    let textured = |i| Draw { pipeline: 0, mesh: draws::mesh(i), texture: draws::texture(i) };
    let matrix = |i, view_projection: Mat4| view_projection * draws::world(i);
    match workload {
        Workload::Same | Workload::Fat => with(assets, tier, plain, matrix),
        Workload::Meshes => with(assets, tier, |i| Draw { mesh: draws::mesh(i), ..Draw::default() }, matrix),
        Workload::Materials => with(assets, tier, textured, matrix),
        Workload::States => with(assets, tier, move |i| Draw { pipeline: draws::state(i), ..textured(i) }, matrix),
        Workload::Thrash => with(assets, tier, move |i| Draw { pipeline: draws::effect(i), ..textured(i) }, matrix),
        Workload::Fixed => with(assets, tier, textured, |i, _| draws::world(i)),
        Workload::Up | Workload::Dynamic => with(assets, tier, plain, |i, _| draws::quad(i)),
        Workload::Fill => {
            with(assets, tier, |i| Draw { texture: draws::layer_texture(i), ..Draw::default() }, draws::layer)
        }
        Workload::Scene => {
            let objects: Rc<[_]> = scene::objects(count).into();
            let placed = Rc::clone(&objects);
            let draw = move |i| {
                let scene::Object { effect, mesh, texture, .. } = objects[i as usize];
                Draw { pipeline: effect, mesh, texture }
            };
            with(assets, tier, draw, move |i, view_projection| view_projection * placed[i as usize].world())
        }
    }
}

fn with<'a, T: Pod>(
    assets: Rc<Assets<'a>>,
    tier: Tier,
    draw: impl Fn(u32) -> Draw + Clone + 'a,
    record: impl Fn(u32, Mat4) -> T + Clone + 'a,
) -> Vec<Box<dyn Renderer + 'a>> {
    let script = Script { draw, record };
    [Method::Offsets, Method::Immediates, Method::Storage, Method::Vertices]
        .into_iter()
        .filter(|method| method.suits(assets.gpu, tier, assets.workload, size_of::<T>()))
        .map(|method| Box::new(Baseline::new(Rc::clone(&assets), method, script.clone())) as _)
        .collect()
}
