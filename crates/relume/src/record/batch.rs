//! The shortcut: a draw that differs from the last only in its record, its paged textures and its place in the same
//! buffers joins the run at once. It counts no references and hashes nothing.
//!
//! Each `join` either records exactly what [`Recorder::draw`] would, or tells that it has recorded nothing.

use relume_types::Primitive;
use smallvec::SmallVec;

use super::Recorder;
use super::assembly::{append_list, corner_count, is_strip};
use super::constants::{repeats_last, write_record};
use super::draw::Draw;
use super::feed::Geometry;
use super::tape::{Joining, Place};
use super::textures::Paged;
use crate::IndexFormat;
use crate::gpu::DrawArgs;
use crate::plan::Span;
use crate::resource::{BufferData, Indices, Resources};
use crate::state::{Regions, Registers, Row, State};

/// The draws that can join.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Route {
    #[default]
    Closed,
    /// From a block of vertices.
    Vertices(Primitive),
    /// From a block of vertices and a block of indices.
    Indexed(Primitive),
    /// From the chunk, as a list of primitives with this many corners.
    Streamed(u8),
}

#[derive(Default)]
pub(super) struct Batch {
    route: Route,
    /// How many more draws may join.
    room: u32,
    stride: u32,
    /// The bytes of a vertex that are read.
    vertex_size: u32,
    vertex_block: u32,
    index_block: u32,
    index_size: u32,
    /// The number of the next vertex in the chunk.
    next_vertex: u32,

    placement: u32,
    shared_regions: Regions,
    record_regions: Regions,
    spans: SmallVec<[Span; 4]>,
    page_rows: usize,
    /// The slots that the program reads, and those of them that are paged.
    slots: u32,
    paged_slots: u32,

    /// What the general way leaves here about the last draw.
    pub(super) record: u32,
    pub(super) records_in_reach: u32,
    pub(super) shared_block: u32,
    pub(super) paged: SmallVec<[Paged; 2]>,
    pub(super) page_words: [Row; 4],
}

impl Batch {
    #[inline]
    pub(super) fn close(&mut self) {
        self.route = Route::Closed;
    }
}

impl Recorder {
    /// Lets draws like the one just recorded join it.
    #[inline]
    pub(super) fn open_batch(&mut self, draw: &Draw, geometry: &Geometry, number: u32) {
        let Some(feed) = self.plan.input().lone_feed().filter(|feed| feed.stream == 0) else { return };
        let (batch, placement) = (&mut self.batch, &self.plan.programs.placements[number as usize]);
        batch.route = match (geometry.vertices[0], geometry.indices) {
            ((Place::Block(block), 0), None) => {
                batch.vertex_block = block;
                Route::Vertices(draw.primitive)
            }
            ((Place::Block(block), 0), Some((Place::Block(indices), format))) => {
                (batch.vertex_block, batch.index_block, batch.index_size) = (block, indices, format.size());
                Route::Indexed(draw.primitive)
            }
            ((Place::Chunk, 0), Some((Place::Chunk, _))) => {
                batch.next_vertex = self.tape.chunk.vertices.len() as u32 / feed.stride;
                Route::Streamed(corner_count(draw.primitive) as u8)
            }
            _ => return,
        };
        batch.room = self.tape.room(placement.layout.record_rows).min(batch.records_in_reach);
        (batch.stride, batch.vertex_size, batch.placement) = (feed.stride, feed.size, number);
        (batch.shared_regions, batch.record_regions) = (placement.shared_regions, placement.record_regions);
        batch.spans.clear();
        batch.spans.extend(placement.record.iter().cloned());
        batch.page_rows = placement.page_rows as usize;
        batch.slots = self.plan.program().slots;
        batch.paged_slots = batch.paged.iter().fold(0, |slots, paged| slots | 1 << paged.slot);
        // Two samplings may share a slot, and only one of them be paged.
        let readers = self.plan.program().readers.iter();
        if readers.filter(|reader| batch.paged_slots >> reader.slot & 1 != 0).count() != batch.paged.len() {
            batch.paged_slots = 0;
        }
    }

    /// A draw from the bound vertex and index buffers.
    #[inline(always)]
    pub(crate) fn join_indexed(
        &mut self,
        state: &mut State,
        resources: &mut Resources,
        primitive: Primitive,
        [first, count]: [u32; 2],
        base_vertex: i32,
    ) -> bool {
        if self.batch.route != Route::Indexed(primitive) || !self.admits(state) {
            return false;
        }
        let (batch, chunk, stream) = (&self.batch, self.tape.number, state.streams[0]);
        let is_as_wide = |indices: &&mut BufferData| indices.index_format().size() == batch.index_size;
        let Some(indices) = resources.buffers.get_mut(state.indices).filter(is_as_wide) else { return false };
        let Some(first_index) = indices.first_index_in(batch.index_block, batch.index_size) else { return false };
        let cut = if batch.index_size == 2 { IndexFormat::U16.cut() } else { IndexFormat::U32.cut() };
        let end = (u64::from(first) + u64::from(count)) * u64::from(batch.index_size);
        if end > indices.info.size.into() || indices.max_index == cut || base_vertex < 0 || count == 0 {
            return false;
        }
        let last_vertex = base_vertex as u64 + u64::from(indices.max_index);
        indices.last_chunk = chunk;

        let Some(vertices) = resources.buffers.get_mut(stream.buffer) else { return false };
        let Some(first_vertex) = batch.locate(vertices, stream.offset, last_vertex, chunk) else { return false };
        let args = DrawArgs {
            count,
            instances: 1,
            first: first_index + first,
            base_vertex: first_vertex as i32 + base_vertex,
            record: 0,
        };
        self.join(state, resources, primitive, args)
    }

    /// A draw from the bound vertex buffer.
    #[inline(always)]
    pub(crate) fn join_vertices(
        &mut self,
        state: &mut State,
        resources: &mut Resources,
        primitive: Primitive,
        [first, count]: [u32; 2],
    ) -> bool {
        let (stream, batch) = (state.streams[0], &self.batch);
        if !self.admits(state) || count == 0 {
            return false;
        }
        let Some(vertices) = resources.buffers.get_mut(stream.buffer) else { return false };
        if batch.route == Route::Vertices(primitive) {
            let last_vertex = u64::from(first) + u64::from(count) - 1;
            let Some(start) = batch.locate(vertices, stream.offset, last_vertex, self.tape.number) else {
                return false;
            };
            let args = DrawArgs { count, instances: 1, first: start + first, base_vertex: 0, record: 0 };
            return self.join(state, resources, primitive, args);
        }
        let start = u64::from(stream.offset) + u64::from(first) * u64::from(batch.stride);
        let length = u64::from(count) * u64::from(batch.stride);
        if !self.takes_streamed(primitive)
            || start + length > vertices.info.size.into()
            || !self.streams(vertices, length as u32)
        {
            return false;
        }
        let bytes = &resources.buffers[stream.buffer].bytes[start as usize..(start + length) as usize];
        self.join_streamed(state, resources, primitive, count, None, bytes)
    }

    /// A draw from the caller's memory, which holds whole vertices and no more than the draw can reach.
    #[inline(always)]
    pub(crate) fn join_user(
        &mut self,
        state: &mut State,
        resources: &Resources,
        primitive: Primitive,
        count: u32,
        indices: Option<Indices>,
        bytes: &[u8],
    ) -> bool {
        self.takes_streamed(primitive)
            && self.admits(state)
            && count > 0
            && self.join_streamed(state, resources, primitive, count, indices, bytes)
    }

    #[inline(always)]
    fn admits(&self, state: &State) -> bool {
        state.dirty.is_empty() && self.batch.room > 0
    }

    #[inline(always)]
    fn takes_streamed(&self, primitive: Primitive) -> bool {
        self.batch.route == Route::Streamed(corner_count(primitive) as u8) && self.tape.has_room_for_vertices()
    }

    #[inline(always)]
    fn join(&mut self, state: &mut State, resources: &Resources, primitive: Primitive, args: DrawArgs) -> bool {
        let joins = self.join_record(state, resources, false);
        if joins {
            let joining = if is_strip(primitive) { Joining::Strips } else { Joining::Lists };
            self.tape.extend_run(DrawArgs { record: self.batch.record, ..args }, joining);
            self.tape.stats.count(primitive, args.count, 1);
        }
        joins
    }

    #[inline(always)]
    fn join_streamed(
        &mut self,
        state: &mut State,
        resources: &Resources,
        primitive: Primitive,
        count: u32,
        indices: Option<Indices>,
        bytes: &[u8],
    ) -> bool {
        if !self.join_record(state, resources, true) {
            return false;
        }
        let (batch, chunk) = (&mut self.batch, &mut self.tape.chunk);
        let (base, first) = (batch.next_vertex, chunk.indices.len() as u32);
        chunk.vertices.extend_from_slice(bytes);
        match indices {
            None => append_list(&mut chunk.indices, primitive, count, |place| base + place),
            Some(indices) => append_list(&mut chunk.indices, primitive, count, |place| base + indices.get(place)),
        }
        batch.next_vertex += if indices.is_none() { count } else { bytes.len() as u32 / batch.stride };
        let args = DrawArgs {
            count: chunk.indices.len() as u32 - first,
            instances: 1,
            first,
            base_vertex: 0,
            record: batch.record,
        };
        self.tape.extend_run(args, Joining::Lists);
        self.tape.stats.count(primitive, count, 1);
        true
    }

    /// Writes the draw's record, if nothing else of its constants and textures has changed.
    #[inline(always)]
    fn join_record(&mut self, state: &mut State, resources: &Resources, may_repeat: bool) -> bool {
        let (changed, textures) = (state.registers.changed, state.changed_textures & self.batch.slots);
        if changed.intersects(self.batch.shared_regions) && !self.shared_is_unchanged(&state.registers) {
            return false;
        }
        let batch = &mut self.batch;
        if textures != 0 {
            if textures & !batch.paged_slots != 0 {
                return false;
            }
            for paged in &batch.paged {
                let Some(texture) = resources.textures.get(state.textures[paged.slot as usize % 32]) else {
                    return false;
                };
                let (tag, index) = texture.in_page[usize::from(paged.srgb)];
                if tag != paged.tag {
                    return false;
                }
                batch.page_words.as_flattened_mut()[paged.word as usize % 16] = index;
            }
            state.changed_textures &= !textures;
        }
        if textures != 0 || changed.intersects(batch.record_regions) {
            let records = &mut self.tape.chunk.records;
            let start = records.len();
            write_record(records, &state.registers, &batch.spans, &batch.page_words[..batch.page_rows]);
            batch.record += u32::from(!(may_repeat && repeats_last(records, (records.len() - start) as u32)));
        }
        state.registers.changed = Regions::NONE;
        batch.room -= 1;
        true
    }

    /// Programs often set a parameter to the value that it has.
    #[inline(never)]
    fn shared_is_unchanged(&self, registers: &Registers) -> bool {
        let placement = &self.plan.programs.placements[self.batch.placement as usize];
        let only_record = !registers.changed.intersects(placement.shared_regions.without(placement.record_regions));
        let block = &self.tape.chunk.shared[self.batch.shared_block as usize..];
        let is_unchanged = |span: &Span| block[span.row as usize..].starts_with(registers.read(span.addresses.clone()));
        if only_record { &placement.doubtful } else { &placement.shared }.iter().all(is_unchanged)
    }
}

impl Batch {
    /// The number of a stream's first vertex in the bound block, if it is there and reaches as far as `last_vertex`.
    #[inline(always)]
    fn locate(&self, vertices: &mut BufferData, offset: u32, last_vertex: u64, chunk: u64) -> Option<u32> {
        let first = vertices.resident_in(self.vertex_block, offset, self.stride)?;
        let end = u64::from(offset) + last_vertex * u64::from(self.stride) + u64::from(self.vertex_size);
        vertices.last_chunk = chunk;
        (end <= vertices.info.size.into()).then_some(first)
    }
}
