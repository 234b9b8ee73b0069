//! What lets a draw take the shortcut although the state has been touched.
//!
//! Each draw that goes the general way leaves a setup: all that it bound, under the state's fingerprint. A later draw
//! of the pass with that fingerprint binds the same again and works nothing out. That serves a program which goes back
//! and forth between states, and one whose effects set and restore them around every object.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Recorder;
use super::batch::{Batch, Route};
use super::tape::{DynamicStates, Place};
use super::textures::{Group, Samplings};
use crate::IndexFormat;
use crate::plan::Span;
use crate::resource::{Id, Resources};
use crate::state::{Regions, Registers, State};
use crate::variant::Channels;

/// A texture that is bound in the group, or that several samplings read.
#[derive(Clone, Copy)]
struct BoundTexture {
    /// Its sampling's place in the group.
    sampling: u8,
    slot: u8,
    id: Id,
    /// Any ordinary texture with these channels can take its place.
    like: Option<Channels>,
}

struct Setup {
    batch: Batch,
    program: u32,
    pipeline: usize,
    textures: SmallVec<BoundTexture, 4>,
    group: Group,
    page: Option<u32>,
    dynamic_states: DynamicStates,
}

/// The setups of the open pass, since the last change that the fingerprint does not cover.
#[derive(Default)]
pub(super) struct Setups {
    by_fingerprint: FxHashMap<u64, u32>,
    all: Vec<Setup>,
    /// Whether the plan has missed a change of textures.
    pub(super) have_run: bool,
}

impl Setups {
    #[inline]
    pub(super) fn clear(&mut self) {
        if !self.all.is_empty() {
            self.by_fingerprint.clear();
            self.all.clear();
        }
    }
}

impl Recorder {
    /// Keeps what the draw that opened the batch has bound.
    #[inline]
    pub(super) fn keep_setup(
        &mut self,
        state: &State,
        resources: &Resources,
        pipeline: usize,
        samplings: &Samplings,
        dynamic_states: DynamicStates,
    ) {
        let (batch, setups) = (&mut self.batch, &mut self.setups);
        let readers = (0..).zip(&self.plan.program().readers).zip(&samplings.keys);
        let textures = readers.filter(|((_, reader), _)| batch.bound_slots >> reader.slot & 1 != 0);
        let textures = textures.map(|((sampling, reader), key)| {
            let (slot, id) = (reader.slot, state.textures[reader.slot as usize]);
            // The general way must see the changes of a texture that could be paged, to promote it.
            let is_free = !reader.pageable && key.filtering.is_none() && !state.samplers[slot as usize].srgb_texture;
            let like = resources.textures.get(id).filter(|_| is_free).and_then(|texture| texture.ordinary_channels());
            BoundTexture { sampling, slot, id, like }
        });
        let textures = textures.collect();
        batch.setup = *setups.by_fingerprint.entry(state.fingerprint).or_insert(setups.all.len() as u32);
        let setup = Setup {
            batch: *batch,
            program: self.plan.program,
            pipeline,
            textures,
            group: self.tape.bound.textures.clone().expect("every draw binds a group"),
            page: self.tape.bound.page.filter(|_| batch.has_page),
            dynamic_states,
        };
        match setups.all.get_mut(batch.setup as usize) {
            Some(old) => *old = setup,
            None => setups.all.push(setup),
        }
    }

    /// Tells whether there is now an open batch that suits the state, but for its record and its paged textures.
    #[inline(never)]
    pub(super) fn catch_up(&mut self, state: &mut State, resources: &mut Resources) -> bool {
        let suits = if !state.dirty.is_empty() {
            false
        } else if self.batch.route != Route::Closed && self.batch.fingerprint == state.fingerprint {
            self.batch.room > 0 && self.keeps_constants(state) && self.follow_textures(state, resources)
        } else {
            self.resume(state, resources)
        };
        if !suits {
            self.batch.close();
        }
        suits
    }

    fn resume(&mut self, state: &mut State, resources: &mut Resources) -> bool {
        let Some(&number) = self.setups.by_fingerprint.get(&state.fingerprint) else { return false };
        self.batch = self.setups.all[number as usize].batch;
        (state.registers.changed, state.changed_textures) = (Regions::ALL, u32::MAX);
        let record_rows = self.plan.programs.placements[self.batch.placement as usize].layout.record_rows;
        let room = self.tape.room(record_rows);
        if room == 0 || !self.keeps_constants(state) || !self.pick_from_page(state, &mut resources.textures) {
            return false;
        }
        let Setup { program, pipeline, page, dynamic_states, .. } = self.setups.all[number as usize];
        self.bind_pipeline_of(program, pipeline);
        self.bind_record(&state.registers, self.batch.placement);
        self.batch.room = room.min(self.batch.records_in_reach.saturating_add(1));
        state.registers.changed = Regions::NONE;
        if !self.follow_textures(state, resources) {
            return false;
        }
        self.tape.bind_page(page);
        self.bind_route(record_rows > 0);
        self.tape.set_dynamic_states(dynamic_states);
        true
    }

    /// Whether the constants that the batch shares have the values that it has bound.
    #[inline]
    fn keeps_constants(&mut self, state: &mut State) -> bool {
        if state.covered.intersects(self.batch.fixed_constants) {
            self.plan.write_fixed_constants(state);
        }
        !state.registers.changed.intersects(self.batch.shared_regions) || self.shared_is_unchanged(&state.registers)
    }

    /// Programs often set a parameter to the value that it has.
    fn shared_is_unchanged(&self, registers: &Registers) -> bool {
        let placement = &self.plan.programs.placements[self.batch.placement as usize];
        let only_record = !registers.changed.intersects(placement.shared_regions.without(placement.record_regions));
        let block = &self.tape.chunk.shared[self.batch.shared_block as usize..];
        let is_unchanged = |span: &Span| block[span.row as usize..].starts_with(registers.read(span.addresses.clone()));
        if only_record { &placement.doubtful } else { &placement.shared }.iter().all(is_unchanged)
    }

    /// Binds the batch's group with the state's textures, unless one of them needs another pipeline or an upload.
    #[inline]
    fn follow_textures(&mut self, state: &mut State, resources: &mut Resources) -> bool {
        let setup = &mut self.setups.all[self.batch.setup as usize];
        let is_new = |bound: &BoundTexture| state.textures[bound.slot as usize] != bound.id;
        if setup.textures.iter().any(is_new) {
            let fits = |bound: &BoundTexture| {
                let texture = resources.textures.get(state.textures[bound.slot as usize]);
                bound.like.is_some() && texture.and_then(|texture| texture.ordinary_channels()) == bound.like
            };
            if !setup.textures.iter().all(|bound| !is_new(bound) || fits(bound)) || self.tape.room(0) == 0 {
                return false;
            }
            for bound in setup.textures.iter_mut().filter(|bound| is_new(bound)) {
                bound.id = state.textures[bound.slot as usize];
                setup.group.key.1[bound.sampling as usize].texture = bound.id;
                resources.textures[bound.id].last_chunk = self.tape.number;
            }
            setup.group.find(&self.gpu, &mut self.bindings, resources);
        }
        self.tape.bind_group(&setup.group);
        state.changed_textures &= !self.batch.bound_slots;
        self.setups.have_run = true;
        true
    }

    /// Binds the buffers that the batch draws from.
    fn bind_route(&mut self, has_record: bool) {
        let (batch, tape) = (&mut self.batch, &mut self.tape);
        let (vertices, indices) = match batch.route {
            Route::Closed | Route::Vertices(_) => (Place::Block(batch.vertex_block), None),
            Route::Indexed(_) => {
                (Place::Block(batch.vertex_block), Some((Place::Block(batch.index_block), batch.index_format)))
            }
            Route::Streamed(_) => {
                batch.next_vertex = (tape.chunk.vertices.len() as u32).div_ceil(batch.stride);
                tape.chunk.vertices.resize((batch.next_vertex * batch.stride) as usize, 0);
                (Place::Chunk, Some((Place::Chunk, IndexFormat::U32)))
            }
        };
        tape.bind_geometry(&self.arenas, has_record, &[(vertices, 0)], indices);
        tape.continue_run(indices.is_some());
    }
}
