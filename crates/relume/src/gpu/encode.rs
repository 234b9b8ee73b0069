//! Turning a chunk into a wgpu command buffer.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;
use wgpu::{BufferUsages, CommandEncoder, QuerySet, QueryType, RenderPass};

use super::bindings::create_group;
use super::chunk::*;
use super::{Gpu, color, index_format};
use crate::variant::Records;

/// Every section starts at a multiple of this, which suits all their uses.
const SECTION_ALIGNMENT: u64 = 512;
const SMALLEST_BUFFER: u64 = 256 << 10;
/// More than a chunk's records ever take, and less than any adapter's limit.
const RECORDS_BINDING: u64 = 16 << 20;

/// Where each section of a chunk starts in the GPU's copy. The records come first.
#[derive(Clone, Copy)]
struct Offsets {
    shared: u64,
    draws: u64,
    vertices: u64,
    uploads: u64,
}

/// One thread's means of encoding.
pub(super) struct Encoder {
    gpu: Arc<Gpu>,
    constants_layout: wgpu::BindGroupLayout,
    counting: wgpu::Buffer,
    /// The GPU's copy of the chunk, and the group that binds its constants. The queue orders each write to it after
    /// the chunk that this thread submitted before.
    copy: Option<(wgpu::Buffer, wgpu::BindGroup)>,
}

impl Encoder {
    pub(super) fn new(gpu: Arc<Gpu>, constants_layout: wgpu::BindGroupLayout, counting: wgpu::Buffer) -> Self {
        Self { gpu, constants_layout, counting, copy: None }
    }

    pub(super) fn encode(&mut self, chunk: &mut Chunk) -> wgpu::CommandBuffer {
        let (starts, end) = lay_out(chunk);
        let [_, shared, draws, vertices, indices, uploads] = starts;
        let offsets = Offsets { shared, draws, vertices, uploads };
        finish_draws(chunk, (indices / 4) as u32);
        self.upload(chunk, starts, end);
        let (buffer, constants) = self.copy.as_ref().expect("an upload makes it");
        let query_set = |ty, count: usize| {
            let descriptor = wgpu::QuerySetDescriptor { label: None, ty, count: count as u32 };
            (count > 0).then(|| self.gpu.device.create_query_set(&descriptor))
        };
        let job = Job {
            gpu: &self.gpu,
            counting: &self.counting,
            job_groups: chunk
                .job_groups
                .iter()
                .map(|group| group.create(&self.gpu, buffer, offsets.vertices))
                .collect(),
            counts: query_set(QueryType::Occlusion, chunk.counts.len()),
            timestamps: query_set(QueryType::Timestamp, chunk.timestamps.len()),
            chunk,
            buffer,
            constants,
            offsets,
        };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        job.run(&mut encoder);
        encoder.finish()
    }

    fn upload(&mut self, chunk: &Chunk, starts: [u64; 6], end: u64) {
        // A uniform binding has its full size wherever it starts.
        let needed = (end + u64::from(self.gpu.uniform_rows()) * 16).max(SMALLEST_BUFFER);
        let fits = |size| (needed..=RECORDS_BINDING.max(4 * needed)).contains(&size);
        if !self.copy.as_ref().is_some_and(|(buffer, _)| fits(buffer.size())) {
            self.copy = Some(self.create_copy(needed.next_power_of_two().min(self.gpu.limits.max_buffer_size)));
        }
        let (buffer, _) = self.copy.as_ref().expect("it was just made");
        if let Some(mut staging) =
            wgpu::BufferSize::new(end).and_then(|size| self.gpu.queue.write_buffer_with(buffer, 0, size))
        {
            for (section, start) in chunk.sections().into_iter().zip(starts) {
                staging.slice(start as usize..start as usize + section.len()).copy_from_slice(section);
            }
        }
    }

    fn create_copy(&self, size: u64) -> (wgpu::Buffer, wgpu::BindGroup) {
        let gpu = &self.gpu;
        let mut usages = gpu.geometry_usages() | BufferUsages::UNIFORM;
        usages.set(BufferUsages::INDIRECT, gpu.has_multi_draw());
        let buffer = gpu.buffer("recorded draws", size, usages);
        let uniform = u64::from(gpu.uniform_rows()) * 16;
        let records = if gpu.records() == Records::Storage { size.min(RECORDS_BINDING) } else { uniform };
        let entries = [(0, uniform), (1, records)].map(|(binding, size)| {
            let range = wgpu::BufferBinding { buffer: &buffer, offset: 0, size: wgpu::BufferSize::new(size) };
            wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::Buffer(range) }
        });
        let group = create_group(gpu, "constants", &self.constants_layout, &entries);
        (buffer, group)
    }
}

/// Where each of a chunk's sections starts in the GPU's copy, and where the last ends.
fn lay_out(chunk: &Chunk) -> ([u64; 6], u64) {
    let mut end = 0;
    let starts = chunk.sections().map(|section| {
        let start = end;
        end = (start + section.len() as u64).next_multiple_of(SECTION_ALIGNMENT);
        start
    });
    (starts, end)
}

/// Gives the draws the form that the GPU reads. The chunk's own indices start at `first_index` of its copy.
fn finish_draws(chunk: &mut Chunk, first_index: u32) {
    let mut has_own_indices = false;
    for command in &chunk.commands {
        match *command {
            Command::Indices(ref memory, _) => has_own_indices = matches!(memory, Memory::Chunk),
            Command::Draws { ref range, indexed, indirect } => {
                let draws = &mut chunk.draws[range.start as usize..range.end as usize];
                if indexed && has_own_indices {
                    // In an indirect call, Mesa 22's lavapipe ignores the offset that indices were bound at.
                    draws.iter_mut().for_each(|draw| draw.first += first_index);
                } else if !indexed && indirect {
                    pack_unindexed(bytemuck::cast_slice_mut(draws));
                }
            }
            _ => {}
        }
    }
}

/// An indirect call without indices reads four words a draw, not five.
fn pack_unindexed(words: &mut [u32]) {
    for draw in 0..words.len() / 5 {
        let packed = [0, 1, 2, 4].map(|word| words[5 * draw + word]);
        words[4 * draw..][..4].copy_from_slice(&packed);
    }
}

struct Job<'a> {
    gpu: &'a Gpu,
    chunk: &'a Chunk,
    buffer: &'a wgpu::Buffer,
    constants: &'a wgpu::BindGroup,
    counting: &'a wgpu::Buffer,
    job_groups: Vec<wgpu::BindGroup>,
    offsets: Offsets,
    counts: Option<QuerySet>,
    timestamps: Option<QuerySet>,
}

impl Job<'_> {
    fn run(&self, encoder: &mut CommandEncoder) {
        self.chunk.prologue.iter().for_each(|transfer| self.transfer(encoder, transfer));
        for step in &self.chunk.steps {
            match step {
                Step::Transfer(transfer) => self.transfer(encoder, transfer),
                Step::Pass(pass) => self.pass(encoder, pass),
            }
        }
        if let Some(set) = &self.counts {
            self.answer(encoder, set, self.chunk.counts.clone(), 1.0);
        }
        if let Some(set) = &self.timestamps {
            let askers = self.chunk.timestamps.iter().map(|answer| [answer.clone()].into()).collect();
            self.answer(encoder, set, askers, self.gpu.queue.get_timestamp_period().into());
        }
        if !self.chunk.events.is_empty() {
            let events = self.chunk.events.clone();
            encoder.on_submitted_work_done(move || drop(events));
        }
    }

    fn transfer(&self, encoder: &mut CommandEncoder, transfer: &Transfer) {
        let rows = |buffer, offset, pitch| {
            let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(pitch), rows_per_image: None };
            wgpu::TexelCopyBufferInfo { buffer, layout }
        };
        let uploads = self.offsets.uploads;
        match transfer {
            Transfer::WriteBuffer { from, to, offset } => {
                encoder.copy_buffer_to_buffer(self.buffer, uploads + from.start, to, *offset, from.end - from.start);
            }
            Transfer::WriteTexture { from, pitch, to, size } => {
                encoder.copy_buffer_to_texture(rows(self.buffer, uploads + from, *pitch), to.info(), extent(*size));
            }
            Transfer::CopyTexture { from, to, size } => {
                encoder.copy_texture_to_texture(from.info(), to.info(), extent(*size))
            }
            Transfer::ReadTexture { from, to, pitch, size } => {
                encoder.copy_texture_to_buffer(from.info(), rows(to, 0, *pitch), extent(*size));
            }
            Transfer::ReadBuffer { from, to } => encoder.copy_buffer_to_buffer(from, 0, to, 0, to.size()),
            Transfer::Stream(job) => {
                let groups = [self.constants, &self.job_groups[job.group as usize]];
                job.encode(self.gpu, encoder, groups, self.offsets.shared as u32);
            }
            Transfer::Resolve { from, to } => {
                let target = wgpu::RenderPassColorAttachment { resolve_target: Some(to), ..attachment(from, None) };
                encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                    color_attachments: &[Some(target)],
                    ..Default::default()
                });
            }
            Transfer::Timestamp(index) => {
                encoder.write_timestamp(self.timestamps.as_ref().expect("the chunk has some"), *index)
            }
        }
    }

    fn pass(&self, encoder: &mut CommandEncoder, pass: &Pass) {
        let colors = pass
            .colors
            .iter()
            .map(|target| target.as_ref().map(|target| attachment(&target.view, target.clear.map(color))));
        let depth_stencil_attachment = pass.depth.as_ref().map(|depth| {
            let has_stencil = depth.view.texture().format().has_stencil_aspect();
            wgpu::RenderPassDepthStencilAttachment {
                view: &depth.view,
                depth_ops: (!depth.read_only).then(|| operations(depth.clear_depth)),
                stencil_ops: (has_stencil && !depth.read_only).then(|| operations(depth.clear_stencil)),
            }
        });
        let mut encoder = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &colors.collect::<SmallVec<_, 4>>(),
            depth_stencil_attachment,
            occlusion_query_set: self.counts.as_ref(),
            ..Default::default()
        });
        self.chunk.commands[pass.commands.clone()].iter().for_each(|command| self.command(&mut encoder, command));
    }

    fn command(&self, pass: &mut RenderPass, command: &Command) {
        match *command {
            Command::Pipeline(index) => pass.set_pipeline(self.chunk.pipelines[index as usize].get(self.gpu)),
            Command::Constants { shared, records } => {
                let offsets = [self.offsets.shared as u32 + 16 * shared, 16 * records];
                let dynamic = if self.gpu.records() == Records::Storage { 1 } else { 2 };
                pass.set_bind_group(0, self.constants, &offsets[..dynamic]);
            }
            Command::Textures(ref group) => pass.set_bind_group(1, group, &[]),
            Command::Page(index) => pass.set_bind_group(2, self.chunk.pages[index as usize].group(self.gpu), &[]),
            Command::Vertices { slot, ref memory, offset } => {
                pass.set_vertex_buffer(slot, self.slice(memory, self.offsets.vertices, offset));
            }
            Command::Indices(ref memory, format) => {
                pass.set_index_buffer(self.slice(memory, 0, 0), index_format(format));
            }
            Command::Viewport(viewport) => {
                let [x, y, width, height] =
                    [viewport.x, viewport.y, viewport.width, viewport.height].map(|pixels| pixels as f32);
                pass.set_viewport(x, y, width, height, viewport.min_z, viewport.max_z);
            }
            Command::Scissor(rect) => {
                pass.set_scissor_rect(rect.left as u32, rect.top as u32, rect.width(), rect.height())
            }
            Command::StencilReference(reference) => pass.set_stencil_reference(reference),
            Command::BlendFactor(factor) => pass.set_blend_constant(color(factor.into())),
            Command::Draws { ref range, indexed, indirect } => self.draws(pass, range, indexed, indirect),
            Command::Job { group, row } => {
                pass.set_bind_group(3, &self.job_groups[group as usize], &[self.offsets.shared as u32 + 16 * row]);
            }
            Command::DrawWritten(ref arguments) => pass.draw_indirect(arguments, 0),
            Command::BeginCount(index) => pass.begin_occlusion_query(index),
            Command::EndCount => pass.end_occlusion_query(),
            Command::Marker(ref name) => pass.insert_debug_marker(name),
        }
    }

    fn slice<'a>(&'a self, memory: &'a Memory, section: u64, offset: u32) -> wgpu::BufferSlice<'a> {
        match memory {
            Memory::Block(buffer) => buffer.slice(u64::from(offset)..),
            Memory::Chunk => self.buffer.slice(section + u64::from(offset)..),
            Memory::Counting => self.counting.slice(..),
        }
    }

    fn draws(&self, pass: &mut RenderPass, range: &Range<u32>, indexed: bool, indirect: bool) {
        let offset = self.offsets.draws + u64::from(range.start) * size_of::<DrawArgs>() as u64;
        match (indirect, indexed) {
            (true, true) => pass.multi_draw_indexed_indirect(self.buffer, offset, range.len() as u32),
            (true, false) => pass.multi_draw_indirect(self.buffer, offset, range.len() as u32),
            (false, _) => {
                for draw in &self.chunk.draws[range.start as usize..range.end as usize] {
                    let (elements, instances) =
                        (draw.first..draw.first + draw.count, draw.record..draw.record + draw.instances);
                    if indexed {
                        pass.draw_indexed(elements, draw.base_vertex, instances)
                    } else {
                        pass.draw(elements, instances)
                    }
                }
            }
        }
    }

    /// Adds each result of a query set, scaled, to the queries that asked for it.
    fn answer(&self, encoder: &mut CommandEncoder, set: &QuerySet, askers: Vec<SmallVec<Answer, 1>>, scale: f64) {
        let size = askers.len() as u64 * u64::from(wgpu::QUERY_SIZE);
        let resolved = self.gpu.buffer("query results", size, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        let readable = self.gpu.buffer("query results", size, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        encoder.resolve_query_set(set, 0..askers.len() as u32, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &readable, 0, size);
        encoder.map_buffer_on_submit(&readable.clone(), wgpu::MapMode::Read, .., move |_| {
            let Ok(results) = readable.get_mapped_range(..) else { return };
            for (&result, answers) in results.as_chunks().0.iter().zip(askers) {
                let value = (u64::from_ne_bytes(result) as f64 * scale) as u64;
                answers.iter().for_each(|answer| _ = answer.fetch_add(value, Relaxed));
            }
        });
    }
}

fn attachment(view: &wgpu::TextureView, clear: Option<wgpu::Color>) -> wgpu::RenderPassColorAttachment<'_> {
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: operations(clear) }
}

fn operations<V>(clear: Option<V>) -> wgpu::Operations<V> {
    wgpu::Operations { load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear), store: wgpu::StoreOp::Store }
}
