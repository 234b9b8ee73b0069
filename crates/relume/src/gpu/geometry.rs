//! The group that a geometry stage binds, and the compute passes that write its output to a buffer.
//! `variant/geometry` has the table of bindings.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use smallvec::SmallVec;
use wgpu::{BindGroupLayoutEntry, BufferBindingType, ShaderStages};

use super::Gpu;
use super::bindings::{create_group, create_layout};
use crate::Result;
use crate::error::unsupported;
use crate::variant::geometry::{GROUP_SIZE, Job, binding};

/// What a storage binding shows: as much as it can, from its start on.
#[derive(Clone, PartialEq)]
pub(crate) enum Region {
    /// A buffer, from a byte on.
    Buffer(wgpu::Buffer, u64),
    /// The chunk's vertices.
    Chunk,
}

/// A bind group that is made when the chunk is encoded, since only then does its GPU copy exist.
#[derive(Clone, PartialEq)]
pub(crate) struct JobGroup {
    pub(crate) layout: wgpu::BindGroupLayout,
    /// By binding.
    pub(crate) regions: SmallVec<(u32, Region), 6>,
}

impl JobGroup {
    /// The layout for runs that read so many streams, in the vertex stage or in compute shaders that write.
    pub(crate) fn layout(gpu: &Gpu, streams: u32, writes: bool) -> Result<wgpu::BindGroupLayout> {
        let visibility = if writes { ShaderStages::COMPUTE } else { ShaderStages::VERTEX };
        let entry = |binding, ty| {
            let has_dynamic_offset = ty == BufferBindingType::Uniform;
            let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
            BindGroupLayoutEntry { binding, visibility, ty, count: None }
        };
        let storage = |binding, read_only| entry(binding, BufferBindingType::Storage { read_only });
        let mut entries = vec![entry(binding::JOB, BufferBindingType::Uniform), storage(binding::GUIDE, true)];
        entries.extend((0..streams).map(|stream| storage(binding::STREAMS + stream, true)));
        if writes {
            entries
                .extend([binding::OUTPUT, binding::PROGRESS, binding::COUNTS].map(|binding| storage(binding, false)));
        }
        // The records count as one, where the job does not.
        let limits = &gpu.limits;
        let most = if writes {
            limits.max_storage_buffers_per_shader_stage
        } else {
            limits.max_storage_buffers_in_vertex_stage
        };
        if entries.len() > most as usize {
            return Err(unsupported!("a geometry stage after {streams} vertex streams, on this adapter,"));
        }
        Ok(create_layout(gpu, &entries))
    }

    /// `vertices` is where that section starts in the chunk's copy.
    pub(super) fn create(&self, gpu: &Gpu, chunk: &wgpu::Buffer, vertices: u64) -> wgpu::BindGroup {
        let entry = |binding, buffer, offset, size| {
            let range = wgpu::BufferBinding { buffer, offset, size: wgpu::BufferSize::new(size) };
            wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::Buffer(range) }
        };
        let mut entries = vec![entry(binding::JOB, chunk, 0, size_of::<Job>() as u64)];
        for (binding, region) in &self.regions {
            let (buffer, offset) = match region {
                Region::Buffer(buffer, offset) => (buffer, *offset),
                Region::Chunk => (chunk, vertices),
            };
            entries.push(entry(*binding, buffer, offset, (buffer.size() - offset).min(gpu.storage_reach())));
        }
        create_group(gpu, "geometry stage", &self.layout, &entries)
    }
}

impl Gpu {
    /// The most bytes that a storage binding shows.
    pub(crate) fn storage_reach(&self) -> u64 {
        self.limits.max_storage_buffer_binding_size & !3
    }
}

/// The pipelines `count`, `sum` and `fill`, which whichever thread first needs them compiles.
pub(crate) struct StreamPipelines {
    label: String,
    source: Mutex<Option<naga::Module>>,
    layout: wgpu::PipelineLayout,
    compiled: OnceLock<[wgpu::ComputePipeline; 3]>,
    /// The number of its layout for the group of textures.
    pub(crate) texture_layout: u32,
}

impl StreamPipelines {
    pub(crate) fn new(
        label: String,
        source: naga::Module,
        super::VariantLayout { pipeline: layout, group: texture_layout, .. }: super::VariantLayout,
    ) -> Self {
        Self { label, source: Mutex::new(Some(source)), layout, compiled: OnceLock::new(), texture_layout }
    }

    fn get(&self, gpu: &Gpu) -> &[wgpu::ComputePipeline; 3] {
        self.compiled.get_or_init(|| {
            let source = wgpu::ShaderSource::Naga(Cow::Owned(self.source.lock().take().expect("they are made once")));
            let label = Some(self.label.as_str());
            let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
            ["count", "sum", "fill"].map(|entry_point| {
                gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label,
                    layout: Some(&self.layout),
                    module,
                    entry_point: Some(entry_point),
                    compilation_options: Default::default(),
                    cache: None,
                })
            })
        })
    }
}

/// One job's compute pass.
pub(crate) struct StreamJob {
    pub(crate) pipelines: Arc<StreamPipelines>,
    pub(crate) textures: wgpu::BindGroup,
    /// One of the chunk's job groups.
    pub(crate) group: u32,
    /// The rows of the constants and of the job, among the chunk's shared blocks.
    pub(crate) rows: [u32; 2],
    pub(crate) runs: u32,
}

impl StreamJob {
    /// `shared` is where that section starts in the chunk's copy.
    pub(super) fn encode(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        [constants, job]: [&wgpu::BindGroup; 2],
        shared: u32,
    ) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, constants, &[shared + 16 * self.rows[0]]);
        pass.set_bind_group(1, &self.textures, &[]);
        pass.set_bind_group(3, job, &[shared + 16 * self.rows[1]]);
        let groups = self.runs.div_ceil(GROUP_SIZE);
        for (pipeline, groups) in self.pipelines.get(gpu).iter().zip([groups, 1, groups]) {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(groups, 1, 1);
        }
    }
}
