//! Recording: each draw becomes a small record in a chunk, and neighbours that share all else become one call.
//!
//! [`draw`] is the general way, which binds whatever differs from the last draw. A run of draws ends exactly when
//! something has to be bound. [`batch`] is the shortcut for a draw that can prove cheaply that nothing has, and
//! [`setup`] leads back to it after a change to a state that the pass has seen before.

mod assembly;
mod batch;
mod constants;
mod draw;
mod feed;
mod geometry;
mod pages;
mod passes;
mod ranges;
mod read_back;
mod residency;
mod setup;
mod stats;
mod tape;
mod textures;
mod utility;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

pub(crate) use draw::{Draw, Elements};
pub use stats::{Break, Breaks, FrameStats};
pub(crate) use utility::Blit;

use crate::gpu::{Allocation, Answer, Arenas, Bindings, Gpu, Submitter, Transfer};
use crate::plan::Plan;
use crate::resource::{Id, Resources};

const FRAMES_IN_FLIGHT: usize = 2;

/// All that a device has made on one wgpu device.
pub(crate) struct Recorder {
    batch: batch::Batch,
    setups: setup::Setups,
    tape: tape::Tape,
    plan: Plan,
    pages: pages::Pages,
    arenas: Arenas,
    bindings: Bindings,
    submitter: Submitter,
    utility: utility::Utility,
    geometry: geometry::Workspace,
    merging: bool,
    /// Whether `plan` follows some other state than the one that the next draw will bring.
    plan_is_foreign: bool,
    /// The occlusion queries that are open.
    occlusion: smallvec::SmallVec<Answer, 1>,
    /// The name of the pass, for graphics debuggers.
    marker: Option<Arc<str>>,
    /// How many chunks had been sent by the end of each frame in flight.
    frames: VecDeque<u64>,
    /// The vertices of a draw that is taken apart.
    corners: Vec<u32>,
    /// The last field, so that it outlives all that was made on it.
    pub(crate) gpu: Arc<Gpu>,
}

impl Recorder {
    pub(crate) fn new(gpu: Gpu, merging: bool) -> Self {
        let gpu = Arc::new(gpu);
        let bindings = Bindings::new(&gpu);
        Self {
            batch: batch::Batch::default(),
            setups: setup::Setups::default(),
            tape: tape::Tape::new(&gpu),
            plan: Plan::default(),
            pages: pages::Pages::default(),
            arenas: Arenas::default(),
            submitter: Submitter::new(&gpu, &bindings),
            utility: utility::Utility::default(),
            geometry: geometry::Workspace::default(),
            merging,
            plan_is_foreign: true,
            occlusion: Default::default(),
            marker: None,
            frames: VecDeque::new(),
            corners: Vec::new(),
            bindings,
            gpu,
        }
    }

    /// Makes the next draw of each state take the general way.
    fn forget_batches(&mut self) {
        self.batch.close();
        self.setups.clear();
    }

    /// Makes the next draw take the general way, and work everything out anew.
    fn forget_state(&mut self) {
        self.forget_batches();
        self.plan_is_foreign = true;
    }

    /// Goes on after a reset, with no query open.
    pub(crate) fn restart(&mut self, merging: bool) {
        self.occlusion.clear();
        self.merging = merging;
        self.forget_state();
    }

    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        self.tape.room(0) == 0
    }

    /// Sends what has been recorded on its way to the GPU.
    pub(crate) fn flush(&mut self, resources: &mut Resources) {
        self.end_pass(Break::Flush);
        self.pages.finish(&self.gpu, &mut self.bindings, resources, &mut self.tape.chunk);
        if !self.tape.chunk.is_empty() {
            self.submitter.send(&mut self.tape.chunk);
            self.tape.number += 1;
        }
        if self.plan.is_overgrown() {
            self.plan = Plan::default();
            self.forget_state();
        }
    }

    /// Frees what dropped resources had on the GPU. Nothing has been recorded since the last flush.
    pub(crate) fn free(&mut self, places: impl Iterator<Item = Allocation>, mut textures: Vec<Id>) {
        places.for_each(|place| self.arenas.free(place));
        if !textures.is_empty() {
            textures.sort_unstable();
            self.bindings.forget(|id| textures.binary_search(&id).is_ok());
        }
    }

    /// After a flush, waits until all that was sent is on wgpu's queue.
    pub(crate) fn await_submissions(&self) {
        self.submitter.await_submissions(self.submitter.sent());
    }

    /// After a flush, waits until the GPU has finished.
    pub(crate) fn await_idle(&mut self) {
        self.await_submissions();
        let start = Instant::now();
        self.gpu.wait(None);
        self.tape.stats.gpu_wait += start.elapsed();
    }

    /// After a flush, keeps the CPU from running far ahead, and gives the figures of the frame.
    pub(crate) fn end_frame(&mut self) -> FrameStats {
        self.frames.push_back(self.submitter.sent());
        if self.frames.len() > FRAMES_IN_FLIGHT {
            let chunks = self.frames.pop_front().unwrap_or_default();
            self.submitter.await_submissions(chunks);
            let start = Instant::now();
            self.submitter.await_gpu(chunks);
            self.tape.stats.gpu_wait += start.elapsed();
        }
        self.plan.programs.frame += 1;
        std::mem::take(&mut self.tape.stats)
    }

    #[inline]
    pub(crate) fn set_marker(&mut self, marker: &Arc<str>) {
        if self.gpu.shows_labels {
            self.marker = Some(marker.clone());
        }
    }

    /// Opens or closes an occlusion query.
    pub(crate) fn count_for(&mut self, answer: &Answer, open: bool) {
        self.forget_batches();
        self.tape.end_count();
        // A query that was dropped while it was open is held only here, once its chunks are done.
        self.occlusion.retain(|other| !Arc::ptr_eq(other, answer) && Arc::strong_count(other) > 1);
        self.occlusion.extend(open.then(|| answer.clone()));
    }

    /// Whether an answer waits for work that has not been sent.
    pub(crate) fn holds(&self, answer: &Answer) -> bool {
        let chunk = &self.tape.chunk;
        chunk
            .counts
            .iter()
            .flatten()
            .chain(&chunk.timestamps)
            .chain(&chunk.events)
            .any(|held| Arc::ptr_eq(held, answer))
    }

    pub(crate) fn mark_event(&mut self, answer: Answer) {
        self.tape.chunk.events.push(answer);
    }

    pub(crate) fn mark_time(&mut self, answer: Answer) {
        self.transfer(Transfer::Timestamp(self.tape.chunk.timestamps.len() as u32));
        self.tape.chunk.timestamps.push(answer);
    }
}
