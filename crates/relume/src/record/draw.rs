//! The general way of a draw.

use relume_types::{Cull, Fill, Primitive, Rect, Viewport};

use super::assembly::{corner_count, native};
use super::geometry::Extent;
use super::tape::{DynamicStates, Joining, changes};
use super::textures::Samplings;
use super::{Break, Recorder};
use crate::error::invalid;
use crate::gpu::Command;
use crate::plan::{Companions, Topology};
use crate::resource::{Indices, Resources};
use crate::state::{Regions, State};
use crate::variant::Points;
use crate::{IndexFormat, Result};

/// Any call that draws.
#[derive(Clone, Copy)]
pub(crate) struct Draw<'a> {
    pub(crate) primitive: Primitive,
    /// Its vertices or indices, which make whole primitives.
    pub(crate) count: u32,
    pub(crate) elements: Elements<'a>,
    /// What takes the place of stream 0's buffer.
    pub(crate) user_vertices: Option<&'a [u8]>,
    pub(crate) instances: u32,
    pub(crate) first_instance: u32,
}

#[derive(Clone, Copy)]
pub(crate) enum Elements<'a> {
    Vertices { first: u32 },
    Indices { first: u32, base_vertex: i32 },
    UserIndices(Indices<'a>),
}

impl<'a> Draw<'a> {
    #[inline]
    pub(crate) fn new(primitive: Primitive, count: u32, elements: Elements<'a>) -> Self {
        Self { primitive, count, elements, user_vertices: None, instances: 1, first_instance: 0 }
    }

    pub(crate) fn is_indexed(&self) -> bool {
        !matches!(self.elements, Elements::Vertices { .. })
    }
}

/// What the states ask of a draw's primitives that wgpu cannot do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Treatment {
    pub(super) points: Points,
    /// Whether triangles are drawn as their vertices.
    pub(super) as_points: bool,
    pub(super) companions: Companions,
    /// Whether the vertex that flat shading takes must come last, as OpenGL has it.
    pub(super) flat_last: bool,
}

impl Recorder {
    pub(crate) fn draw(&mut self, state: &mut State, resources: &mut Resources, draw: &Draw) -> Result<()> {
        if self.record(state, resources, draw)? {
            self.tape.stats.count(draw.primitive, draw.count, draw.instances);
        }
        Ok(())
    }

    /// Tells whether there was anything to draw.
    pub(super) fn record(&mut self, state: &mut State, resources: &mut Resources, draw: &Draw) -> Result<bool> {
        if draw.count == 0 || draw.instances == 0 {
            return Ok(false);
        }
        self.follow(state, resources)?;
        if self.plan.program().needs_primitives {
            return self.record_primitives(state, resources, draw, Extent::Given);
        } else if self.geometry.has_streamed {
            self.fetch_what_is_copied(state, resources, draw)?;
        }
        let Some(checked) = self.check(state, resources, draw)? else { return Ok(false) };
        let scissor = state.drawable_rect().intersection(Rect::of_size(self.plan.targets.size));
        if scissor.is_empty() {
            return Ok(true);
        }
        let viewport = self.viewport(state)?;
        let treatment = self.treatment(state, draw.primitive);
        let merges = self.merges(treatment) && draw.instances == 1;
        if merges {
            self.plan.programs.count_texture_changes(self.plan.program, &state.textures);
        }
        let placement = self.plan.programs.placement(self.plan.program, merges);
        let mut samplings = self.samplings(state, resources, merges)?;
        let mut geometry = self.feed(state, resources, &checked, treatment)?;
        let pipeline = self.pipeline(placement, geometry.topology, &mut samplings)?;
        self.enter_pass(resources)?;

        // Nothing can fail from here on.
        let texture_layout = self.bind_pipeline(pipeline);
        self.fill_page(state, resources, placement, &mut samplings);
        self.bind_constants(state, placement, merges);
        self.bind_textures(resources, texture_layout, std::mem::take(&mut samplings.bindings));
        let has_record = self.plan.programs.placements[placement as usize].layout.record_rows > 0;
        self.tape.bind_geometry(&self.arenas, has_record, &geometry.vertices, geometry.indices);
        let dynamic_states = DynamicStates::new(viewport, scissor, &state.render);
        self.tape.set_dynamic_states(dynamic_states);
        self.tape.begin_count(&self.occlusion);
        geometry.args.record = self.batch.record;
        self.tape.draw(
            geometry.args,
            geometry.indices.is_some(),
            if merges { geometry.joining } else { Joining::Never },
        );
        (state.registers.changed, state.changed_textures) = (Regions::NONE, 0);
        if merges && !treatment.as_points && !treatment.flat_last && self.open_batch(state, draw, &geometry, placement)
        {
            self.keep_setup(state, resources, pipeline, &samplings, dynamic_states);
        }
        Ok(true)
    }

    /// Starts to compile the pipeline that a draw from static buffers would need.
    pub(crate) fn prepare(&mut self, state: &mut State, resources: &mut Resources, primitive: Primitive) -> Result<()> {
        self.follow(state, resources)?;
        if self.plan.program().needs_primitives {
            return self.prepare_primitives(state, resources, primitive);
        } else if self.plan.targets.samples == 0 {
            return Ok(());
        }
        let treatment = self.treatment(state, primitive);
        let merges = self.merges(treatment);
        let placement = self.plan.programs.placement(self.plan.program, merges);
        let mut samplings = self.samplings(state, resources, merges)?;
        let index_format = resources.buffers.get(state.indices).map(|buffer| buffer.index_format());
        self.pipeline(placement, treatment.topology(primitive, index_format), &mut samplings).map(drop)
    }

    /// Brings the plan and the program's textures up to date.
    #[inline]
    pub(super) fn follow(&mut self, state: &mut State, resources: &mut Resources) -> Result<()> {
        self.batch.close();
        if !state.dirty.is_empty() {
            self.setups.clear();
        }
        if std::mem::take(&mut self.setups.have_run) {
            state.changed_textures = u32::MAX;
        }
        state.dirty |= std::mem::take(&mut state.covered);
        loop {
            self.adopt(state);
            self.plan.update(&self.gpu, state, resources)?;
            if !self.refresh_textures(state, resources)? {
                return Ok(());
            }
        }
    }

    /// Makes the plan follow this state from now on.
    #[inline]
    pub(super) fn adopt(&mut self, state: &mut State) {
        if std::mem::take(&mut self.plan_is_foreign) {
            state.invalidate();
        }
    }

    #[inline]
    pub(super) fn viewport(&self, state: &State) -> Result<Viewport> {
        let mut viewport = state.viewport;
        if viewport.max_z <= viewport.min_z {
            // No change to a vertex can bias a depth that is the same for all.
            viewport.min_z += state.render.depth_bias;
            viewport.max_z = viewport.min_z;
        }
        if viewport.width.max(viewport.height) > self.gpu.caps.max_texture_size {
            return Err(invalid!("{viewport:?} is larger than any render target"));
        }
        // `max` and `min` turn NaN into a bound, which `clamp` does not.
        let within = |z: f32, least: f32| z.max(least).min(1.0);
        let min_z = within(viewport.min_z, 0.0);
        Ok(Viewport { min_z, max_z: within(viewport.max_z, min_z), ..viewport })
    }

    #[inline]
    pub(super) fn treatment(&self, state: &State, primitive: Primitive) -> Treatment {
        let (render, program, features) = (&state.render, self.plan.program(), self.plan.features());
        let as_points = render.fill_mode == Fill::Point && corner_count(primitive) == 3;
        if as_points || primitive == Primitive::PointList {
            let size = render.point_size.max(render.point_size_min).min(render.point_size_max);
            let culls = as_points && render.cull_mode != Cull::None && program.shaders[0].model < 4;
            let points = match program.shaders[0].model {
                4.. => Points::Plain,
                _ if render.point_sprite_enable => Points::Sprites,
                _ if program.writes_point_size || size != 1.0 || culls => Points::Squares,
                _ => Points::Plain,
            };
            let companions = if culls { Companions::Both(render.cull_mode) } else { Companions::None };
            return Treatment { points, as_points, companions, flat_last: false };
        }
        let is_wrapped =
            |(set, wrap): (usize, &relume_types::Wrap)| !wrap.is_empty() && program.coordinates >> set & 1 != 0;
        let wraps =
            features.wraps != [relume_types::Wrap::empty(); 16] && features.wraps.iter().enumerate().any(is_wrapped);
        let flat_last = self.gpu.is_opengl() && (features.flat || program.has_flat_inputs);
        let companions = if wraps { Companions::First } else { Companions::None };
        Treatment { points: Points::Plain, as_points, companions, flat_last }
    }

    /// A merged draw's instances are its records, so it can have none of its own.
    #[inline]
    fn merges(&self, treatment: Treatment) -> bool {
        let is_plain = treatment.points == Points::Plain && treatment.companions == Companions::None;
        self.merging && is_plain && !self.plan.program().reads_ids && !self.plan.input().is_instanced
    }

    #[inline]
    fn pipeline(&mut self, placement: u32, topology: Topology, samplings: &mut Samplings) -> Result<usize> {
        let key = self.plan.pipeline_key(placement, topology, samplings.keys.clone());
        if let Some(number) = self.plan.pipelines.find(&key) {
            return Ok(number);
        }
        let number = self.plan.add_pipeline(&self.gpu, &mut self.bindings, key)?;
        self.submitter.compile(&self.plan.pipelines.entry(number).pipeline);
        Ok(number)
    }

    /// Returns the number of its layout for the group of textures.
    #[inline]
    pub(super) fn bind_pipeline(&mut self, number: usize) -> u32 {
        self.bind_pipeline_of(self.plan.program, number)
    }

    #[inline]
    pub(super) fn bind_pipeline_of(&mut self, program: u32, number: usize) -> u32 {
        let (tape, entry) = (&mut self.tape, self.plan.pipelines.entry(number));
        if entry.in_chunk.0 != tape.number {
            entry.in_chunk = (tape.number, tape.chunk.pipelines.len() as u32);
            tape.chunk.pipelines.push(entry.pipeline.clone());
        }
        if changes(&mut tape.bound.pipeline, entry.in_chunk.1) {
            let cause = if changes(&mut tape.bound.program, program) { Break::Shaders } else { Break::States };
            if let Some(marker) = self.marker.take() {
                tape.command(cause, Command::Marker(marker));
            }
            tape.command(cause, Command::Pipeline(entry.in_chunk.1));
        }
        entry.texture_layout
    }
}

impl Treatment {
    /// How the GPU gets primitives from static buffers.
    pub(super) fn topology(self, primitive: Primitive, indices: Option<IndexFormat>) -> Topology {
        if self.points != Points::Plain {
            return self.quads();
        }
        let as_it_is =
            native(primitive).filter(|_| !(self.as_points || self.companions != Companions::None || self.flat_last));
        let primitives = as_it_is.unwrap_or(super::assembly::list_of(self.corners(primitive)));
        Topology {
            primitives,
            strip_indices: indices.filter(|_| primitives.is_strip()),
            points: self.points,
            companions: self.companions,
        }
    }
}

impl super::FrameStats {
    #[inline(always)]
    pub(super) fn count(&mut self, primitive: Primitive, count: u32, instances: u32) {
        let triangles = if corner_count(primitive) == 3 { primitive.primitive_count(count) } else { 0 };
        self.draws += 1;
        self.vertices = self.vertices.wrapping_add(u64::from(count) * u64::from(instances));
        self.triangles = self.triangles.wrapping_add(u64::from(triangles) * u64::from(instances));
    }
}
