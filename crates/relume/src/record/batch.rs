//! The shortcut: a draw that differs from the last only in its record, its paged textures and its place in the same
//! buffers joins the run at once. It counts no references and hashes nothing.
//!
//! Each `join` either records what [`Recorder::draw`] would, or tells that it has recorded no draw.

use relume_types::{Primitive, SAMPLERS_PER_STAGE};

use super::Recorder;
use super::assembly::{append_list, corner_count, is_strip};
use super::constants::{repeats_last, write_record};
use super::draw::Draw;
use super::feed::Geometry;
use super::pages::Paged;
use super::tape::{Joining, Place};
use crate::IndexFormat;
use crate::gpu::DrawArgs;
use crate::resource::{BufferData, Indices, Resources, Table, TextureData};
use crate::state::{Dirty, Regions, State};
use crate::variant::MOST_PAGED;

/// The draws that can join.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Route {
    #[default]
    Closed,
    /// From a block of vertices.
    Vertices(Primitive),
    /// From a block of vertices and a block of indices.
    Indexed(Primitive),
    /// From the chunk, as a list of primitives with this many corners.
    Streamed(u8),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Batch {
    /// That of the state which it suits.
    pub(super) fingerprint: u64,
    /// Its number among the setups.
    pub(super) setup: u32,
    /// How many more draws may join.
    pub(super) room: u32,

    pub(super) route: Route,
    pub(super) stride: u32,
    /// The bytes of a vertex that are read.
    vertex_size: u32,
    pub(super) vertex_block: u32,
    pub(super) index_block: u32,
    pub(super) index_format: IndexFormat,
    /// The number of the next vertex in the chunk.
    pub(super) next_vertex: u32,

    pub(super) placement: u32,
    /// The kinds of fixed-function constants that it reads.
    pub(super) fixed_constants: Dirty,
    pub(super) shared_regions: Regions,
    record_regions: Regions,
    /// The address of a matrix, if the record has no other constant and at most one pick.
    lone_matrix: Option<u32>,
    pub(super) record: u32,
    pub(super) records_in_reach: u32,
    pub(super) shared_block: u32,

    /// The slots that the program reads: those whose textures are bound, and those that each record picks.
    pub(super) bound_slots: u32,
    pub(super) paged_slots: u32,
    pub(super) has_page: bool,
    pub(super) page_serial: u64,
    /// By slot.
    pub(super) paged: [Paged; SAMPLERS_PER_STAGE as usize],
    /// Each paged texture's index in the page.
    pub(super) picks: [u8; MOST_PAGED],
}

impl Batch {
    #[inline]
    pub(super) fn close(&mut self) {
        (self.route, self.room) = (Route::Closed, 0);
    }

    /// Whether nothing has been touched but what a record holds.
    #[inline(always)]
    fn suits(&self, state: &State) -> bool {
        let stale =
            (state.dirty | state.covered & self.fixed_constants).bits() | state.changed_textures & self.bound_slots;
        let differs = u64::from(stale) | self.fingerprint ^ state.fingerprint;
        differs == 0 && !state.registers.changed.intersects(self.shared_regions) && self.room > 0
    }

    /// The number of a stream's first vertex in the bound block, if it is there and reaches as far as `last_vertex`.
    #[inline(always)]
    fn locate(&self, vertices: &mut BufferData, offset: u32, last_vertex: u64, chunk: u64) -> Option<u32> {
        let first = vertices.resident_in(self.vertex_block, offset, self.stride)?;
        let end = u64::from(offset) + last_vertex * u64::from(self.stride) + u64::from(self.vertex_size);
        vertices.last_chunk = chunk;
        (end <= vertices.info.size.into()).then_some(first)
    }
}

impl Recorder {
    /// Lets draws like the one just recorded join it. Tells whether any can.
    #[inline]
    pub(super) fn open_batch(&mut self, state: &State, draw: &Draw, geometry: &Geometry, number: u32) -> bool {
        let Some(feed) = self.plan.input().lone_feed().filter(|feed| feed.stream == 0) else { return false };
        let (batch, placement) = (&mut self.batch, &self.plan.programs.placements[number as usize]);
        batch.route = match (geometry.vertices[0], geometry.indices) {
            ((Place::Block(block), 0), None) => {
                batch.vertex_block = block;
                Route::Vertices(draw.primitive)
            }
            ((Place::Block(block), 0), Some((Place::Block(indices), format))) => {
                (batch.vertex_block, batch.index_block, batch.index_format) = (block, indices, format);
                Route::Indexed(draw.primitive)
            }
            ((Place::Chunk, 0), Some((Place::Chunk, _))) => {
                batch.next_vertex = self.tape.chunk.vertices.len() as u32 / feed.stride;
                Route::Streamed(corner_count(draw.primitive) as u8)
            }
            _ => return false,
        };
        let program = self.plan.program();
        batch.room = self.tape.room(placement.layout.record_rows).min(batch.records_in_reach);
        (batch.fingerprint, batch.placement) = (state.fingerprint, number);
        (batch.stride, batch.vertex_size) = (feed.stride, feed.size);
        (batch.shared_regions, batch.record_regions) = (placement.shared_regions, placement.record_regions);
        batch.fixed_constants = if program.is_fixed { Dirty::ALL_FIXED_CONSTANTS } else { Dirty::empty() };
        batch.lone_matrix = match &placement.record[..] {
            [span] if span.addresses.len() == 4 && placement.picks == u8::from(batch.has_page) => {
                Some(span.addresses.start)
            }
            _ => None,
        };
        // Of two samplings that share a slot, only one may be paged.
        batch.paged_slots &= !program.shared_slots;
        batch.bound_slots = program.slots & !batch.paged_slots;
        true
    }

    /// A draw from the bound vertex and index buffers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn join_indexed(
        &mut self,
        state: &mut State,
        resources: &mut Resources,
        primitive: Primitive,
        [first, count]: [u32; 2],
        base_vertex: i32,
    ) -> bool {
        if base_vertex < 0
            || count == 0
            || !self.admits(state, resources)
            || self.batch.route != Route::Indexed(primitive)
        {
            return false;
        }
        let (batch, chunk, stream) = (&self.batch, self.tape.number, state.streams[0]);
        let Some(indices) = resources.buffers.get_mut(state.indices) else { return false };
        let index_size = batch.index_format.size();
        let Some(first_index) = indices.ready.first_in(batch.index_block, index_size) else { return false };
        let end = (u64::from(first) + u64::from(count)) * u64::from(index_size);
        if end > indices.info.size.into() || indices.max_index == batch.index_format.cut() {
            return false;
        }
        let last_vertex = base_vertex as u64 + u64::from(indices.max_index);
        indices.last_chunk = chunk;

        let Some(vertices) = resources.buffers.get_mut(stream.buffer) else { return false };
        let Some(first_vertex) = batch.locate(vertices, stream.offset, last_vertex, chunk) else { return false };
        let (first, base_vertex) = (first_index + first, first_vertex as i32 + base_vertex);
        self.join(state, resources, primitive, DrawArgs { count, instances: 1, first, base_vertex, record: 0 })
    }

    /// A draw from the bound vertex buffer.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn join_vertices(
        &mut self,
        state: &mut State,
        resources: &mut Resources,
        primitive: Primitive,
        [first, count]: [u32; 2],
    ) -> bool {
        if count == 0 || !self.admits(state, resources) {
            return false;
        }
        let (stream, batch) = (state.streams[0], &self.batch);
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
        let joins = self.takes_streamed(primitive)
            && start + length <= vertices.info.size.into()
            && self.streams(vertices, length as u32)
            && self.join_record(state, &mut resources.textures, true);
        if joins {
            self.append_streamed(primitive, count, None, &vertices.bytes[start as usize..(start + length) as usize]);
        }
        joins
    }

    /// A draw from the caller's memory, which holds whole vertices and no more than the draw can reach.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn join_user(
        &mut self,
        state: &mut State,
        resources: &mut Resources,
        primitive: Primitive,
        count: u32,
        indices: Option<Indices>,
        bytes: &[u8],
    ) -> bool {
        let joins = count > 0
            && self.admits(state, resources)
            && self.takes_streamed(primitive)
            && self.join_record(state, &mut resources.textures, true);
        if joins {
            self.append_streamed(primitive, count, indices, bytes);
        }
        joins
    }

    #[inline(always)]
    fn admits(&mut self, state: &mut State, resources: &mut Resources) -> bool {
        self.batch.suits(state) || self.catch_up(state, resources)
    }

    #[inline(always)]
    fn takes_streamed(&self, primitive: Primitive) -> bool {
        self.batch.route == Route::Streamed(corner_count(primitive) as u8) && self.tape.has_room_for_vertices()
    }

    #[inline(always)]
    fn join(&mut self, state: &mut State, resources: &mut Resources, primitive: Primitive, args: DrawArgs) -> bool {
        let joins = self.join_record(state, &mut resources.textures, false);
        if joins {
            let joining = if is_strip(primitive) { Joining::Strips } else { Joining::Lists };
            self.tape.extend_run(DrawArgs { record: self.batch.record, ..args }, joining);
            self.tape.stats.count(primitive, args.count, 1);
        }
        joins
    }

    #[inline(always)]
    fn append_streamed(&mut self, primitive: Primitive, count: u32, indices: Option<Indices>, bytes: &[u8]) {
        let (batch, chunk) = (&mut self.batch, &mut self.tape.chunk);
        let (base, first) = (batch.next_vertex, chunk.indices.len() as u32);
        append_bytes(&mut chunk.vertices, bytes);
        match indices {
            None => append_list(&mut chunk.indices, primitive, count, |place| base + place),
            Some(indices) => append_list(&mut chunk.indices, primitive, count, |place| base + indices.get(place)),
        }
        batch.next_vertex += if indices.is_none() { count } else { bytes.len() as u32 / batch.stride };
        let listed = chunk.indices.len() as u32 - first;
        self.tape.extend_list(first, listed, batch.record);
        self.tape.stats.count(primitive, count, 1);
    }

    /// Writes the draw's record, unless a texture cannot go in the page.
    #[inline(always)]
    fn join_record(&mut self, state: &mut State, textures: &mut Table<TextureData>, may_repeat: bool) -> bool {
        let has_new_textures = state.changed_textures & self.batch.paged_slots != 0;
        if has_new_textures && !self.pick_from_page(state, textures) {
            return false;
        }
        let (batch, records) = (&mut self.batch, &mut self.tape.chunk.records);
        if has_new_textures || state.registers.changed.intersects(batch.record_regions) {
            let start = records.len();
            match batch.lone_matrix {
                // A copy of a known length is a few moves, and one of any length is a call.
                Some(address) => {
                    records.extend_from_slice(state.registers.matrix(address));
                    if batch.has_page {
                        // A load wider than the store before it would wait for that to reach the cache.
                        records.push([batch.picks[0].into(), 0, 0, 0]);
                    }
                }
                None => {
                    let placement = &self.plan.programs.placements[batch.placement as usize];
                    write_record(records, &state.registers, placement, batch.picks);
                }
            }
            batch.record += u32::from(!(may_repeat && repeats_last(records, (records.len() - start) as u32)));
        }
        state.registers.changed = Regions::NONE;
        batch.room -= 1;
        true
    }
}

/// The quads of interface code have vertices of a few sizes, and a copy of a known length saves a call.
#[inline(always)]
fn append_bytes(to: &mut Vec<u8>, bytes: &[u8]) {
    match bytes.len() {
        96 => to.extend_from_slice(&bytes[..96]),
        112 => to.extend_from_slice(&bytes[..112]),
        _ => to.extend_from_slice(bytes),
    }
}
