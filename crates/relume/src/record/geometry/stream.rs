//! Compute passes that write what runs emit to a buffer, and the buffers that stream output has written.

use std::sync::Arc;

use smallvec::SmallVec;
use wgpu::BufferUsages;

use super::{Extent, Work};
use crate::error::invalid;
use crate::gpu::{Region, StreamJob, StreamPipelines, Transfer};
use crate::plan::Feed;
use crate::record::{Draw, Elements, Recorder};
use crate::resource::{Id, Resources, Streamed};
use crate::state::State;
use crate::variant::Points;
use crate::variant::geometry::{GROUP_SIZE, Job, MOST_RUNS, Packing, Progress, STREAM_TARGETS, binding};
use crate::{Error, Result};

/// The means to write a draw's output with one packing.
pub(super) struct Writer {
    pipelines: Arc<StreamPipelines>,
    layout: wgpu::BindGroupLayout,
    counts: wgpu::Buffer,
    /// The most words that one run writes.
    pub(super) words_per_run: u32,
}

impl Recorder {
    /// Readies a buffer for stream output, which starts at a word or else goes on where the last ended.
    pub(crate) fn open_stream_target(&mut self, resources: &mut Resources, id: Id, start: Option<u32>) -> Result<()> {
        if resources.buffers[id].streamed.is_none() {
            let size = resources.buffers[id].info.size;
            self.within_reach(size.into())?;
            let (home, progress) = (self.arenas.allocate_alone(&self.gpu, size)?, self.progress_buffer());
            if resources.buffers[id].home.is_some() {
                self.flush(resources);
            }
            let buffer = &mut resources.buffers[id];
            self.free(buffer.evict().into_iter(), Vec::new());
            buffer.home = Some(home);
            buffer.streamed = Some(Box::new(Streamed { progress, end: 0, end_is_exact: true, is_newer: false }));
            self.geometry.has_streamed = true;
        }
        if let (Some(start), Some(streamed)) = (start, &mut resources.buffers[id].streamed) {
            (streamed.end, streamed.end_is_exact) = (start, true);
        }
        Ok(())
    }

    /// Draws the vertices that stream output has written to stream 0's buffer.
    pub(crate) fn draw_auto(&mut self, state: &mut State, resources: &mut Resources) -> Result<()> {
        let (streamed, stride) = drawn_stream(state, resources)?;
        let (primitive, vertices) =
            (state.topology, (4 * streamed.end).saturating_sub(state.streams[0].offset) / stride);
        let count = primitive.vertex_count(primitive.primitive_count(vertices));
        let draw = Draw::new(primitive, count, Elements::Vertices { first: 0 });
        if streamed.end_is_exact || count == 0 {
            return self.draw(state, resources, &draw);
        }
        self.follow(state, resources)?;
        self.tape.stats.draws += u64::from(self.record_primitives(state, resources, &draw, Extent::Written)?);
        Ok(())
    }

    /// Waits for what stream output has written to a buffer, and puts it in the CPU's copy.
    pub(crate) fn fetch_streamed(&mut self, resources: &mut Resources, id: Id) -> Result<()> {
        let home = resources.buffers[id].home.as_ref().expect("a target of stream output has a block");
        let from = self.arenas.buffer(home.block).clone();
        let bytes = self.read_back(resources, from.size(), |to| Transfer::ReadBuffer { from, to })?;
        let buffer = &mut resources.buffers[id];
        buffer.bytes.copy_from_slice(&bytes);
        buffer.streamed.iter_mut().for_each(|streamed| streamed.is_newer = false);
        Ok(())
    }

    /// Before a draw without a geometry stage, fetches the streamed vertices that the CPU will have to rearrange.
    #[inline(never)]
    pub(in crate::record) fn fetch_what_is_copied(
        &mut self,
        state: &mut State,
        resources: &mut Resources,
        draw: &Draw,
    ) -> Result<()> {
        loop {
            let treatment = self.treatment(state, draw.primitive);
            let has_copies =
                draw.is_indexed() || draw.instances > 1 || treatment.as_points || self.plan.input().is_instanced;
            let starts_outside = self.plan.program().reads_ids && draw.base() < 0;
            let copies_all =
                treatment.companions.count() > 0 || treatment.points != Points::Plain && has_copies || starts_outside;
            let needed = |feed: &Feed| {
                let stream = state.streams[feed.stream];
                let is_copied = copies_all || !feed.is_direct || !stream.offset.is_multiple_of(4);
                (is_copied && resources.buffers.get(stream.buffer)?.is_newer_on_gpu()).then_some(stream.buffer)
            };
            let Some(id) = self.plan.input().feeds.iter().find_map(needed) else { return Ok(()) };
            self.fetch_streamed(resources, id)?;
            self.follow(state, resources)?;
        }
    }

    /// A writer for each buffer that the draw streams out to. As in Direct3D, an empty slot takes nothing.
    pub(super) fn plan_streams(
        &mut self,
        state: &State,
        resources: &Resources,
        work: &Work,
    ) -> Result<SmallVec<(Id, Writer), STREAM_TARGETS>> {
        let mut streams = SmallVec::new();
        for (slot, packing) in work.stage.streams().filter(|&(slot, _)| !state.stream_targets[slot].is_none()) {
            let id = state.stream_targets[slot];
            if let Some(feed) = self.plan.input().feeds.iter().find(|feed| state.streams[feed.stream].buffer == id) {
                let name = resources.buffers.name(id);
                return Err(invalid!(
                    "{name} is both stream-output target {slot} and the source of stream {}",
                    feed.stream
                ));
            } else if state.stream_targets[..slot].contains(&id) {
                return Err(invalid!("{} is set as two stream-output targets", resources.buffers.name(id)));
            } else if work.source.job.drawn[1] != 0 && state.streams[0].buffer == id {
                return Err(invalid!("`draw_auto` cannot write to {}, which it draws", resources.buffers.name(id)));
            }
            streams.push((id, self.writer(work, packing)?));
        }
        Ok(streams)
    }

    pub(super) fn stream_out(
        &mut self,
        state: &State,
        resources: &mut Resources,
        work: &Work,
        (id, writer): (Id, Writer),
    ) -> Result<()> {
        let buffer = &mut resources.buffers[id];
        self.upload_buffer(buffer, 4)?;
        let (Some(home), Some(streamed)) = (&buffer.home, &mut buffer.streamed) else {
            unreachable!("a buffer is opened as it is bound");
        };
        let (output, capacity) =
            ([self.arenas.buffer(home.block).clone(), streamed.progress.clone()], buffer.info.size / 4);
        let mut start = if streamed.end_is_exact { streamed.end } else { Job::APPEND };
        streamed.end = streamed.end.saturating_add(work.runs.saturating_mul(writer.words_per_run)).min(capacity);
        (streamed.end_is_exact, streamed.is_newer) = (false, true);
        for job in work.jobs(MOST_RUNS) {
            let job = Job { start: std::mem::replace(&mut start, Job::APPEND), capacity, ..job };
            self.write(state, resources, work, &writer, &job, &output);
        }
        Ok(())
    }

    pub(super) fn writer(&mut self, work: &Work, packing: &Packing) -> Result<Writer> {
        let (gpu, Work { stage, source, samplings, .. }) = (&*self.gpu, work);
        let pipelines =
            self.plan.stream_pipelines((gpu, &mut self.bindings), stage, source.walk, packing, &samplings.keys)?;
        let size = 4 * u64::from(GROUP_SIZE.pow(2) + MOST_RUNS);
        let create = || {
            gpu.allocate("the counts of primitives", |_| gpu.buffer("primitive counts", size, BufferUsages::STORAGE))
        };
        let counts = self.geometry.counts.clone().map_or_else(create, Ok)?;
        self.geometry.counts = Some(counts.clone());
        let words_per_run = stage.output.list_vertices() * packing.stride();
        Ok(Writer { pipelines, layout: self.plan.job_layout(gpu, None)?, counts, words_per_run })
    }

    /// Adds the compute pass of a job, which writes to a buffer and to its progress.
    pub(super) fn write(
        &mut self,
        state: &State,
        resources: &mut Resources,
        work: &Work,
        writer: &Writer,
        job: &Job,
        [output, progress]: &[wgpu::Buffer; 2],
    ) {
        let mut regions = work.source.regions.clone();
        let written = [(binding::OUTPUT, output), (binding::PROGRESS, progress), (binding::COUNTS, &writer.counts)];
        regions.extend(written.map(|(binding, buffer)| (binding, Region::Buffer(buffer.clone(), 0))));
        let placement = self.plan.programs.placement(self.plan.program, false);
        let constants = self.shared_block(state, placement, false);
        let [group, row] = self.add_job(job, &writer.layout, regions);
        let view = |id, srgb| resources.textures[id].on_gpu().sampled(srgb).clone();
        let textures =
            self.bindings.group(&self.gpu, &(writer.pipelines.texture_layout, work.samplings.bindings.clone()), view);
        let pass =
            StreamJob { pipelines: writer.pipelines.clone(), textures, group, rows: [constants, row], runs: job.runs };
        self.transfer(Transfer::Stream(Box::new(pass)));
    }

    pub(super) fn progress_buffer(&self) -> wgpu::Buffer {
        self.gpu.buffer("stream progress", size_of::<Progress>() as u64, BufferUsages::STORAGE | BufferUsages::INDIRECT)
    }
}

/// What stream output has done to stream 0's buffer, and that stream's stride.
pub(super) fn drawn_stream<'a>(state: &State, resources: &'a Resources) -> Result<(&'a Streamed, u32)> {
    let stream = state.streams[0];
    let not_bound = || Error::NotBound { what: "buffer in stream 0".to_owned(), setter: "set_stream_source" };
    let buffer = resources.buffers.get(stream.buffer).ok_or_else(not_bound)?;
    let name = resources.buffers.name(stream.buffer);
    match (&buffer.streamed, stream.stride.for_vertices_of(state.declaration().map_or(0, |all| all.vertex_size(0)))) {
        (None, _) => {
            Err(invalid!("`draw_auto` draws what stream output has written, and {name} has not been its target"))
        }
        (_, 0) => Err(invalid!("`draw_auto` cannot count the vertices of {name} with a stride of 0")),
        (Some(streamed), stride) => Ok((streamed, stride)),
    }
}
