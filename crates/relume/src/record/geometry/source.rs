//! Where runs find a draw's vertices and indices: in an arena, or copied into the chunk.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Extent, guide_of};
use crate::Result;
use crate::error::unsupported;
use crate::gpu::Region;
use crate::plan::Step;
use crate::record::feed::{gather, limit};
use crate::record::ranges::Checked;
use crate::record::{Elements, Recorder};
use crate::resource::{BufferData, Indices, Resources};
use crate::state::State;
use crate::variant::geometry::{Guide, Job, Walk, binding};

/// All that runs need to fetch their vertices.
pub(super) struct Source {
    pub(super) walk: Walk,
    /// What the draw's jobs have in common.
    pub(super) job: Job,
    /// By binding.
    pub(super) regions: SmallVec<(u32, Region), 6>,
}

impl Source {
    pub(super) fn new(walk: Walk) -> Self {
        Self { walk, job: Job::default(), regions: SmallVec::new() }
    }
}

impl Recorder {
    /// Uploads or copies what the draw reads.
    pub(super) fn place_source(
        &mut self,
        state: &State,
        resources: &mut Resources,
        checked: &Checked,
        extent: Extent,
    ) -> Result<Source> {
        let draw = checked.draw;
        let mut source =
            Source::new(Walk { primitive: draw.primitive, guide: Guide::Sequence, is_instanced: draw.instances > 1 });
        source.job.primitives = draw.primitive.primitive_count(draw.count);
        let guide = match extent {
            Extent::Given => self.place_indices(state, resources, checked, &mut source)?,
            Extent::Written => {
                let (streamed, stride) = super::stream::drawn_stream(state, resources)?;
                (source.walk.guide, source.job.drawn) = (Guide::Progress, [state.streams[0].offset, stride, 0, 0]);
                Region::Buffer(streamed.progress.clone(), 0)
            }
        };
        source.regions.push((binding::GUIDE, guide));
        for index in 0..self.plan.input().feeds.len() {
            let (region, start, stride) = self.place_stream(state, resources, checked, index)?;
            source.regions.push((binding::STREAMS + index as u32, region));
            source.job.streams[index] = [(start / 4) as u32, stride / 4, 0, 0];
        }
        self.within_reach(self.tape.chunk.vertices.len() as u64)?;
        Ok(source)
    }

    fn place_indices(
        &mut self,
        state: &State,
        resources: &mut Resources,
        checked: &Checked,
        source: &mut Source,
    ) -> Result<Region> {
        let draw = checked.draw;
        let Some(indices) = draw.indices(state, resources) else { return Ok(Region::Chunk) };
        let (size, is_users) = (indices.format().size(), matches!(draw.elements, Elements::UserIndices(_)));
        if checked.cuts && (checked.has_cut_index || is_users) {
            self.copy_cut_strips(indices, draw.count, source)?;
            return Ok(Region::Chunk);
        }
        source.walk.guide = guide_of(indices.format());
        if let Elements::Indices { first, .. } = draw.elements
            && !self.streams(&mut resources.buffers[state.indices], draw.count * size)
        {
            let bytes = first * size..(first + draw.count) * size;
            let (region, start) = self.show(&mut resources.buffers[state.indices], size, bytes)?;
            source.job.first_index = start / size;
            return Ok(region);
        }
        let indices = draw.indices(state, resources).expect("the draw is indexed");
        source.walk.guide = Guide::Indices32;
        source.job.first_index = self.copy_words(draw.count.into(), (0..draw.count).map(|place| indices.get(place)))?;
        Ok(Region::Chunk)
    }

    /// Writes what [`Guide::CutStrips`] reads.
    fn copy_cut_strips(&mut self, indices: Indices, count: u32, source: &mut Source) -> Result<()> {
        let base = self.copy_words(count.into(), (0..count).map(|place| indices.get(place)))?;
        let (mut first, mut table) = (0, Vec::new());
        for end in (0..count).filter(|&place| indices.get(place) == indices.format().cut()).chain([count]) {
            let primitives = source.walk.primitive.primitive_count(end - first);
            table.extend((0..primitives).flat_map(|n| [base + first, n, primitives]));
            first = end + 1;
        }
        (source.walk.guide, source.job.primitives) = (Guide::CutStrips, table.len() as u32 / 3);
        source.job.first_index = self.copy_words(table.len() as u64, table.into_iter())?;
        Ok(())
    }

    /// Adds words to the chunk's vertices, and gives the number of the first.
    fn copy_words(&mut self, count: u64, words: impl Iterator<Item = u32>) -> Result<u32> {
        limit(4 * count)?;
        let vertices = &mut self.tape.chunk.vertices;
        let first = vertices.len().div_ceil(4);
        vertices.resize(4 * first, 0);
        vertices.extend(words.flat_map(u32::to_ne_bytes));
        Ok(first as u32)
    }

    /// Gives a feed's region, the byte there of the draw's element 0, which may lie before its start, and the stride.
    fn place_stream(
        &mut self,
        state: &State,
        resources: &mut Resources,
        checked: &Checked,
        index: usize,
    ) -> Result<(Region, i64, u32)> {
        let (draw, feed) = (checked.draw, &self.plan.input().feeds[index]);
        let (origin, first, last) = match feed.step {
            Step::Vertex => (draw.base(), i64::from(*checked.vertices.start()), i64::from(*checked.vertices.end())),
            Step::Instances(rate) => {
                (draw.element(0, rate), draw.element(0, rate), draw.element(draw.instances - 1, rate))
            }
        };
        let (stream, stride) = (state.streams[feed.stream], feed.stride);
        if draw.user_vertices.is_none() || feed.stream != 0 {
            let byte_of = |element: i64| stream.offset + element as u32 * stride;
            let (bytes, buffer) = (byte_of(first)..byte_of(last) + feed.size, &mut resources.buffers[stream.buffer]);
            if (stream.offset | stride).is_multiple_of(4) && !self.streams(buffer, bytes.len() as u32) {
                let (region, start) = self.show(buffer, stride.max(4), bytes)?;
                return Ok((region, i64::from(start) + (origin - first) * i64::from(stride), stride));
            } else if buffer.is_newer_on_gpu() {
                let name = resources.buffers.name(stream.buffer);
                return Err(unsupported!(
                    "reading {name} at an offset or a stride that is no multiple of 4, after stream output,"
                ));
            }
        }
        let (bytes, count) = (draw.stream(feed, state, resources)?, (last - first + 1) as u64);
        let (_, start) = gather(&mut self.tape.chunk.vertices, feed, bytes, count, first..=last)?;
        Ok((Region::Chunk, i64::from(start) + (origin - first) * i64::from(feed.gpu_stride()), feed.gpu_stride()))
    }

    /// Uploads a buffer, and gives a region with these bytes of it and where they start there.
    fn show(&mut self, buffer: &mut BufferData, stride: u32, bytes: Range<u32>) -> Result<(Region, u32)> {
        self.upload_buffer(buffer, stride)?;
        let home = buffer.home.as_ref().expect("it was just uploaded");
        let (block, start) = (self.arenas.buffer(home.block), home.offset + bytes.start);
        // Draws that see a whole block can share their bind group.
        let is_whole = block.size() <= self.gpu.storage_reach();
        let skipped = if is_whole { 0 } else { start - start % self.gpu.limits.min_storage_buffer_offset_alignment };
        self.within_reach((home.offset + bytes.end - skipped).into())?;
        Ok((Region::Buffer(block.clone(), skipped.into()), start - skipped))
    }

    pub(super) fn within_reach(&self, bytes: u64) -> Result<()> {
        let reach = self.gpu.storage_reach();
        if bytes > reach {
            return Err(unsupported!(
                "more than {} MB of a buffer in the geometry stage, on this adapter,",
                reach >> 20
            ));
        }
        Ok(())
    }
}
