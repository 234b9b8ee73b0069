//! The chunk that is being written, what its open pass has bound, and the run of draws at its end.

use relume_types::{Color, Rect, RenderStates, Viewport};
use smallvec::SmallVec;

use super::textures::Group;
use super::{Break, FrameStats};
use crate::IndexFormat;
use crate::gpu::{Answer, Arenas, Chunk, Command, DrawArgs, Gpu, MOST_RECORDS, Memory};

/// A chunk is sent when it has this much, so that other threads encode it while the next is recorded.
const MOST_DRAWS: usize = 16 << 10;
const MOST_COMMANDS: usize = 6 << 10;
const MOST_BYTES: usize = 4 << 20;
const MOST_VERTEX_BYTES: usize = 1 << 20;
/// The slack leaves room for one more record of any size, with its padding.
const MOST_RECORD_ROWS: usize = MOST_RECORDS as usize - 1024;
/// wgpu's query sets hold 4,096.
pub(super) const MOST_QUERIES: usize = 4000;
/// Fewer draws than this are sent one by one.
const LEAST_INDIRECT: u32 = 4;

/// Where vertices or indices lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Block(u32),
    Chunk,
    Counting,
}

impl Place {
    fn memory(self, arenas: &Arenas) -> Memory {
        match self {
            Self::Block(block) => Memory::Block(arenas.buffer(block).clone()),
            Self::Chunk => Memory::Chunk,
            Self::Counting => Memory::Counting,
        }
    }
}

/// The states that are not part of a pipeline.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct DynamicStates {
    viewport: Viewport,
    scissor: Rect,
    stencil_reference: u32,
    blend_factor: Color,
}

impl DynamicStates {
    #[inline]
    pub(super) fn new(viewport: Viewport, scissor: Rect, render: &RenderStates) -> Self {
        Self { viewport, scissor, stencil_reference: render.stencil_ref & 0xFF, blend_factor: render.blend_factor }
    }
}

/// What the open pass has bound.
#[derive(Default)]
pub(super) struct Bound {
    pub(super) program: Option<u32>,
    pub(super) pipeline: Option<u32>,
    /// The first row of the shared block, and that of the records in reach.
    pub(super) constants: Option<[u32; 2]>,
    pub(super) textures: Option<Group>,
    pub(super) page: Option<u32>,
    vertices: SmallVec<Option<(Place, u32)>, 4>,
    indices: Option<(Place, IndexFormat)>,
    dynamic_states: Option<DynamicStates>,
    is_counting: bool,
}

/// How a draw may become part of the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Joining {
    Never,
    /// As one more instance.
    Strips,
    /// Also as more primitives.
    Lists,
}

pub(super) struct Tape {
    pub(super) chunk: Chunk,
    /// The chunk's number, from 1.
    pub(super) number: u64,
    pub(super) bound: Bound,
    pub(super) pass: Option<super::passes::OpenPass>,
    /// The first draw of the run.
    pub(super) run_start: usize,
    run_is_indexed: bool,
    multi_draw: bool,
    pub(super) stats: FrameStats,
}

impl Tape {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let (chunk, bound, stats) = Default::default();
        Self {
            chunk,
            number: 1,
            bound,
            pass: None,
            run_start: 0,
            run_is_indexed: false,
            multi_draw: gpu.has_multi_draw(),
            stats,
        }
    }

    /// How many more draws with records of this size the chunk takes.
    #[inline]
    pub(super) fn room(&self, record_rows: u32) -> u32 {
        let chunk = &self.chunk;
        let is_full = chunk.commands.len() + chunk.steps.len() + chunk.prologue.len() + chunk.events.len()
            > MOST_COMMANDS
            || chunk.counts.len().max(chunk.timestamps.len()) > MOST_QUERIES
            || chunk.bytes() > MOST_BYTES
            || !self.has_room_for_vertices();
        let records = MOST_RECORD_ROWS.saturating_sub(chunk.records.len()) as u32 / record_rows.max(1);
        if is_full { 0 } else { records.min(MOST_DRAWS.saturating_sub(chunk.draws.len()) as u32) }
    }

    #[inline]
    pub(super) fn has_room_for_vertices(&self) -> bool {
        self.chunk.vertices.len() < MOST_VERTEX_BYTES
    }

    /// Ends the run, and adds a command after it.
    #[inline]
    pub(super) fn command(&mut self, cause: Break, command: Command) {
        self.end_run(cause);
        self.chunk.commands.push(command);
    }

    #[inline]
    pub(super) fn end_run(&mut self, cause: Break) {
        let range = self.run_start as u32..self.chunk.draws.len() as u32;
        if !range.is_empty() {
            let indirect = self.multi_draw && range.len() as u32 >= LEAST_INDIRECT;
            self.stats.draws_sent += if indirect { 1 } else { range.len() as u64 };
            self.stats.breaks.0[cause as usize] += 1;
            self.run_start = self.chunk.draws.len();
            self.chunk.commands.push(Command::Draws { range, indexed: self.run_is_indexed, indirect });
        }
    }

    /// Adds a draw that needs nothing else bound.
    #[inline]
    pub(super) fn draw(&mut self, args: DrawArgs, indexed: bool, joining: Joining) {
        if joining == Joining::Never {
            self.end_run(Break::Unmergeable);
        }
        self.continue_run(indexed);
        self.extend_run(args, joining);
        if joining == Joining::Never {
            self.end_run(Break::Unmergeable);
        }
    }

    /// Has a run of draws with indices, or one without.
    #[inline]
    pub(super) fn continue_run(&mut self, indexed: bool) {
        if indexed != self.run_is_indexed {
            self.end_run(Break::Buffers);
            self.run_is_indexed = indexed;
        }
    }

    /// Adds a draw to the run. Unless it is the first, it has one instance.
    #[inline(always)]
    pub(super) fn extend_run(&mut self, args: DrawArgs, joining: Joining) {
        if self.chunk.draws.len() > self.run_start
            && let Some(last) = self.chunk.draws.last_mut()
            && last.base_vertex == args.base_vertex
        {
            if (last.first, last.count, last.record + last.instances) == (args.first, args.count, args.record) {
                return last.instances += 1;
            } else if joining == Joining::Lists
                && (last.first + last.count, last.record, last.instances) == (args.first, args.record, 1)
            {
                return last.count += args.count;
            }
        }
        self.chunk.draws.push(args);
    }

    /// As [`Self::extend_run`], for indices that have just been added to the chunk's, which no two draws share.
    #[inline(always)]
    pub(super) fn extend_list(&mut self, first: u32, count: u32, record: u32) {
        match self.chunk.draws.get_mut(self.run_start..) {
            Some([.., last]) if last.record == record && last.first + last.count == first => last.count += count,
            _ => self.chunk.draws.push(DrawArgs { count, instances: 1, first, base_vertex: 0, record }),
        }
    }

    /// Slot 0 counts the records, and the streams follow it.
    #[inline]
    pub(super) fn bind_geometry(
        &mut self,
        arenas: &Arenas,
        has_record: bool,
        vertices: &[(Place, u32)],
        indices: Option<(Place, IndexFormat)>,
    ) {
        if self.bound.vertices.len() <= vertices.len() {
            self.bound.vertices.resize(vertices.len() + 1, None);
        }
        if has_record {
            self.bind_vertices(arenas, 0, (Place::Counting, 0));
        }
        (1..).zip(vertices).for_each(|(slot, &source)| self.bind_vertices(arenas, slot, source));
        if let Some((place, format)) = indices.filter(|&indices| changes(&mut self.bound.indices, indices)) {
            self.command(Break::Buffers, Command::Indices(place.memory(arenas), format));
        }
    }

    #[inline(always)]
    fn bind_vertices(&mut self, arenas: &Arenas, slot: u32, (place, offset): (Place, u32)) {
        if changes(&mut self.bound.vertices[slot as usize], (place, offset)) {
            self.command(Break::Buffers, Command::Vertices { slot, memory: place.memory(arenas), offset });
        }
    }

    #[inline]
    pub(super) fn bind_group(&mut self, group: &Group) {
        if self.bound.textures.as_ref().is_none_or(|bound| bound.group != group.group) {
            self.command(Break::Textures, Command::Textures(group.group.clone()));
            self.bound.textures = Some(group.clone());
        }
    }

    #[inline]
    pub(super) fn bind_page(&mut self, page: Option<u32>) {
        if let Some(page) = page.filter(|&page| changes(&mut self.bound.page, page)) {
            self.command(Break::Textures, Command::Page(page));
        }
    }

    #[inline]
    pub(super) fn set_dynamic_states(&mut self, new: DynamicStates) {
        let old = self.bound.dynamic_states.replace(new);
        if old.is_none_or(|old| old.viewport != new.viewport) {
            self.command(Break::Viewport, Command::Viewport(new.viewport));
        }
        if old.is_none_or(|old| old.scissor != new.scissor) {
            self.command(Break::Viewport, Command::Scissor(new.scissor));
        }
        if old.map_or(0, |old| old.stencil_reference) != new.stencil_reference {
            self.command(Break::Viewport, Command::StencilReference(new.stencil_reference));
        }
        if old.is_none_or(|old| old.blend_factor != new.blend_factor) {
            self.command(Break::Viewport, Command::BlendFactor(new.blend_factor));
        }
    }

    /// Counts the pixels of the draws that follow, for these queries.
    #[inline]
    pub(super) fn begin_count(&mut self, queries: &[Answer]) {
        if !queries.is_empty() && !std::mem::replace(&mut self.bound.is_counting, true) {
            self.command(Break::Query, Command::BeginCount(self.chunk.counts.len() as u32));
            self.chunk.counts.push(queries.into());
        }
    }

    pub(super) fn end_count(&mut self) {
        if std::mem::take(&mut self.bound.is_counting) {
            self.command(Break::Query, Command::EndCount);
        }
    }
}

/// Stores a value, and tells whether another was there.
#[inline(always)]
pub(super) fn changes<T: PartialEq + Copy>(bound: &mut Option<T>, value: T) -> bool {
    bound.replace(value) != Some(value)
}
