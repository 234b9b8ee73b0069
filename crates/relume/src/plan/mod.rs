//! What the state comes to: the shaders that run, the places of their constants, and the pipeline.
//!
//! Each part is worked out again only when [`Dirty`] says so, and is then known by a small number. Finding a draw's
//! pipeline is one lookup of those numbers.

mod features;
mod geometry;
mod input;
mod output;
mod pipelines;
mod placement;
mod program;
mod sampling;
mod shaders;
mod targets;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub(crate) use input::{Feed, Input, Step};
pub(crate) use pipelines::{Companions, Topology};
pub(crate) use placement::{Placement, Span};
pub(crate) use program::{Program, Reader};
pub(crate) use sampling::bind;
pub(crate) use targets::Targets;

use crate::Result;
use crate::gpu::{Gpu, Output};
use crate::resource::{Id, Resources};
use crate::state::{Dirty, Row, State};
use crate::variant::{Features, system};

type Numbered<T> = IndexSet<T, FxBuildHasher>;

/// Past this many entries in all, the caches start anew.
const MOST_ENTRIES: usize = 32 << 10;

#[derive(Default)]
pub(crate) struct Plan {
    shaders: shaders::Shaders,
    pub(crate) programs: program::Programs,
    inputs: input::Inputs,
    feature_sets: Numbered<Features>,
    outputs: Numbered<Output>,
    pub(crate) pipelines: pipelines::Pipelines,
    geometry: geometry::Geometry,

    /// The parts that the last [`Self::update`] came to.
    pub(crate) program: u32,
    input: u32,
    features: u32,
    output: u32,
    pub(crate) targets: Targets,
    pub(crate) system_rows: [Row; system::SAMPLINGS as usize],
    fixed_vertex_stage: bool,
    samples_depth: bool,
}

impl Plan {
    /// Catches up with the state. After an error it is as stale as before.
    #[inline]
    pub(crate) fn update(&mut self, gpu: &Gpu, state: &mut State, resources: &Resources) -> Result<()> {
        self.shaders.note(state, resources);
        if state.dirty.intersects(Dirty::SHADERS | Dirty::FIXED_KEYS) {
            let stages = self.shaders.stages(state, resources)?;
            if std::mem::replace(&mut self.fixed_vertex_stage, stages.fixed[0]) != stages.fixed[0] {
                state.dirty |= Dirty::FEATURES | Dirty::SYSTEM_CONSTANTS;
            }
            self.program = self.programs.find(gpu, &stages)?;
        }
        if self.program().is_fixed {
            self.shaders.write_constants(state);
        }
        let depth = state.depth.map_or(Id::NONE, |surface| surface.texture);
        let is_depth = |reader: &Reader| state.textures[reader.slot as usize] == depth;
        let samples_depth = !depth.is_none() && self.program().readers.iter().any(is_depth);
        if std::mem::replace(&mut self.samples_depth, samples_depth) != samples_depth {
            state.dirty |= Dirty::TARGETS;
        }
        if state.dirty.intersects(Dirty::INPUT | Dirty::SHADERS | Dirty::FIXED_KEYS) {
            self.input = self.inputs.find(gpu, state, self.program, &self.programs[self.program])?;
        }
        if state.dirty.contains(Dirty::TARGETS) {
            self.aim(gpu, state, resources, samples_depth)?;
        }
        if state.dirty.intersects(Dirty::FEATURES | Dirty::TARGETS | Dirty::INPUT) {
            let features = features::features(state, &self.targets, self.fixed_vertex_stage);
            self.features = self.feature_sets.insert_full(features).0 as u32;
        }
        if state.dirty.intersects(Dirty::OUTPUT | Dirty::TARGETS) {
            self.output = self.outputs.insert_full(output::output(gpu, &state.render, &self.targets)?).0 as u32;
        }
        if state.dirty.contains(Dirty::SYSTEM_CONSTANTS) {
            self.system_rows = features::system_rows(state, self.fixed_vertex_stage);
        }
        state.dirty = Dirty::empty();
        Ok(())
    }

    /// Brings the fixed-function constants alone up to date.
    pub(crate) fn write_fixed_constants(&mut self, state: &mut State) {
        self.shaders.stale |= state.covered;
        state.covered -= Dirty::ALL_FIXED_CONSTANTS;
        self.shaders.write_constants(state);
    }

    /// Works out the attachments alone.
    pub(crate) fn aim(&mut self, gpu: &Gpu, state: &State, resources: &Resources, samples_depth: bool) -> Result<()> {
        let targets = Targets::new(gpu, state, resources, samples_depth)?;
        let serial = self.targets.serial + u64::from(targets.attachments != self.targets.attachments);
        self.targets = Targets { serial, ..targets };
        Ok(())
    }

    #[inline]
    pub(crate) fn program(&self) -> &Program {
        &self.programs[self.program]
    }

    #[inline]
    pub(crate) fn input(&self) -> &Input {
        &self.inputs[self.input]
    }

    #[inline]
    pub(crate) fn features(&self) -> &Features {
        &self.feature_sets[self.features as usize]
    }

    pub(crate) fn is_overgrown(&self) -> bool {
        let parts = self.shaders.len() + self.inputs.len() + self.feature_sets.len() + self.outputs.len();
        parts + self.programs.len() + self.pipelines.len() + self.geometry.len() > MOST_ENTRIES
    }
}
