//! The chunk that is being written, what its open pass has bound, and the run of draws at its end.

use relume_types::{Color, Rect, Viewport};
use smallvec::SmallVec;

use super::{Break, FrameStats};
use crate::IndexFormat;
use crate::gpu::{Answer, Arenas, Chunk, Command, DrawArgs, Gpu, GroupKey, MOST_RECORDS, Memory};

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

/// What the open pass has bound.
#[derive(Default)]
pub(super) struct Bound {
    pub(super) program: Option<u32>,
    pub(super) pipeline: Option<u32>,
    /// The first row of the shared block, and that of the records in reach.
    pub(super) constants: Option<[u32; 2]>,
    pub(super) textures: Option<GroupKey>,
    pub(super) page: Option<u32>,
    vertices: SmallVec<[Option<(Place, u32)>; 4]>,
    indices: Option<(Place, IndexFormat)>,
    viewport: Option<Viewport>,
    scissor: Option<Rect>,
    stencil_reference: u32,
    blend_factor: Option<Color>,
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
        if joining == Joining::Never || indexed != self.run_is_indexed {
            self.end_run(if joining == Joining::Never { Break::Unmergeable } else { Break::Buffers });
        }
        self.run_is_indexed = indexed;
        if self.run_start == self.chunk.draws.len() {
            self.chunk.draws.push(args);
        } else {
            self.extend_run(args, joining);
        }
        if joining == Joining::Never {
            self.end_run(Break::Unmergeable);
        }
    }

    /// Adds a draw of one instance to a run that has begun.
    #[inline(always)]
    pub(super) fn extend_run(&mut self, args: DrawArgs, joining: Joining) {
        if let Some(last) = self.chunk.draws.last_mut()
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

    #[inline]
    pub(super) fn bind_vertices(&mut self, arenas: &Arenas, slot: usize, place: Place, offset: u32) {
        if self.bound.vertices.len() <= slot {
            self.bound.vertices.resize(slot + 1, None);
        }
        if changes(&mut self.bound.vertices[slot], (place, offset)) {
            self.command(Break::Buffers, Command::Vertices { slot: slot as u32, memory: place.memory(arenas), offset });
        }
    }

    #[inline]
    pub(super) fn bind_indices(&mut self, arenas: &Arenas, place: Place, format: IndexFormat) {
        if changes(&mut self.bound.indices, (place, format)) {
            self.command(Break::Buffers, Command::Indices(place.memory(arenas), format));
        }
    }

    #[inline]
    pub(super) fn set_dynamic_states(
        &mut self,
        viewport: Viewport,
        scissor: Rect,
        stencil_reference: u32,
        blend_factor: Color,
    ) {
        if changes(&mut self.bound.viewport, viewport) {
            self.command(Break::Viewport, Command::Viewport(viewport));
        }
        if changes(&mut self.bound.scissor, scissor) {
            self.command(Break::Viewport, Command::Scissor(scissor));
        }
        if std::mem::replace(&mut self.bound.stencil_reference, stencil_reference) != stencil_reference {
            self.command(Break::Viewport, Command::StencilReference(stencil_reference));
        }
        if changes(&mut self.bound.blend_factor, blend_factor) {
            self.command(Break::Viewport, Command::BlendFactor(blend_factor));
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
