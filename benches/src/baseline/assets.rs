//! The resources of a workload, which its baselines share.

use std::ops::Range;

use wgpu::{BufferUsages, TextureUsages};

use super::gpu::{COLOR_FORMAT, DEPTH_FORMAT, Gpu};
use crate::Workload;
use crate::workload::{SIZE, assets, scene};

pub struct Mesh {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
}

pub struct Target {
    pub color: wgpu::TextureView,
    pub depth: wgpu::TextureView,
    pub draws: Range<u32>,
}

pub struct Assets<'a> {
    pub gpu: &'a Gpu,
    pub workload: Workload,
    pub draws: u32,
    pub meshes: Vec<Mesh>,
    pub textures: Vec<wgpu::TextureView>,
    pub sampler: wgpu::Sampler,
    /// The parameters that no draw changes.
    pub constants: Option<wgpu::Buffer>,
    /// In the order of drawing, so the back buffer is last.
    pub targets: Vec<Target>,
}

impl<'a> Assets<'a> {
    pub fn new(gpu: &'a Gpu, workload: Workload, draws: u32) -> Self {
        let targets = targets(gpu, workload, draws);
        let side = workload.texture_side();
        let textures = (0..workload.texture_count()).map(|n| gpu.texture_of([side; 2], &assets::texels(n, side)));
        let sampled_targets = targets[..targets.len() - 1].iter().map(|target| target.color.clone());
        Self {
            gpu,
            workload,
            draws,
            meshes: (0..workload.mesh_count()).map(|number| mesh(gpu, workload, number)).collect(),
            textures: textures.chain(sampled_targets).collect(),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: wgpu::AddressMode::Repeat,
                address_mode_v: wgpu::AddressMode::Repeat,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            constants: match workload {
                Workload::Fat => Some(gpu.buffer_of(&assets::table(), BufferUsages::UNIFORM)),
                Workload::Fixed => Some(gpu.buffer_of(&[assets::STAGE], BufferUsages::UNIFORM)),
                _ => None,
            },
            targets,
        }
    }

    pub fn back_buffer(&self) -> &wgpu::Texture {
        self.targets[self.targets.len() - 1].color.texture()
    }
}

fn mesh(gpu: &Gpu, workload: Workload, number: u32) -> Mesh {
    let vertices = match workload {
        Workload::Fixed => gpu.buffer_of(&assets::lit_vertices(number), BufferUsages::VERTEX),
        _ => gpu.buffer_of(&assets::vertices(number), BufferUsages::VERTEX),
    };
    Mesh { vertices, indices: gpu.buffer_of(&assets::indices(number), BufferUsages::INDEX) }
}

fn targets(gpu: &Gpu, workload: Workload, draws: u32) -> Vec<Target> {
    let depth = |size| gpu.target(size, DEPTH_FORMAT, TextureUsages::empty());
    let back_buffer =
        |draws| Target { color: gpu.target(SIZE, COLOR_FORMAT, TextureUsages::COPY_SRC), depth: depth(SIZE), draws };
    if workload != Workload::Scene {
        return vec![back_buffer(0..draws)];
    }
    let (mut passes, shared_depth) = (scene::passes(draws), depth(scene::TARGET_SIZE));
    let last = passes.pop().map(back_buffer);
    let sampled = |draws| Target {
        color: gpu.target(scene::TARGET_SIZE, COLOR_FORMAT, TextureUsages::TEXTURE_BINDING),
        depth: shared_depth.clone(),
        draws,
    };
    passes.into_iter().map(sampled).chain(last).collect()
}
