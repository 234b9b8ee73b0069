//! Draws with a geometry stage. Each is a number of *runs*, one for each primitive, which `variant/geometry` explains.
//!
//! [`source`] shows the runs their vertices, [`stream`] has them write to buffers, and [`raster`] draws what they emit.

mod raster;
mod source;
mod stream;

use std::ops::Range;
use std::sync::Arc;

use relume_types::{Primitive, Rect};
use smallvec::SmallVec;

use self::source::Source;
use super::textures::Samplings;
use super::{Draw, Recorder};
use crate::error::unsupported;
use crate::gpu::{JobGroup, Region};
use crate::resource::Resources;
use crate::state::{Regions, State};
use crate::variant::Points;
use crate::variant::geometry::{GeometryStage, Guide, Job, Walk};
use crate::{IndexFormat, Result, Tier};

/// The buffers that compute passes work in. Each is made when it is first needed.
#[derive(Default)]
pub(super) struct Workspace {
    /// Whether any buffer has been a target of stream output.
    pub(super) has_streamed: bool,
    counts: Option<wgpu::Buffer>,
    /// What waits to be drawn, and its progress.
    scratch: Option<[wgpu::Buffer; 2]>,
}

/// Who knows how many vertices a draw has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Given,
    /// The GPU. The draw's count is only the most that there can be.
    Written,
}

/// A draw whose vertices have been placed.
struct Work {
    stage: Arc<GeometryStage>,
    source: Source,
    samplings: Samplings,
    runs: u32,
}

impl Recorder {
    /// As [`Self::record`], once the plan follows the state.
    #[inline(never)]
    pub(super) fn record_primitives(
        &mut self,
        state: &mut State,
        resources: &mut Resources,
        draw: &Draw,
        extent: Extent,
    ) -> Result<bool> {
        let stage = self.geometry_stage(state, draw.primitive)?;
        let Some(checked) = self.check(state, resources, draw)? else { return Ok(false) };
        let source = self.place_source(state, resources, &checked, extent)?;
        let runs =
            source.job.primitives.checked_mul(draw.instances).and_then(|runs| runs.checked_mul(stage.output.instances));
        let runs =
            runs.ok_or_else(|| unsupported!("a draw that runs its geometry shader more than {} times", u32::MAX))?;
        if runs == 0 {
            return Ok(false);
        }
        let work = Work { stage, source, samplings: self.samplings(state, resources, false)?, runs };
        let streams = self.plan_streams(state, resources, &work)?;
        let raster = self.rasterises(state, &work.stage).then(|| self.plan_raster(state, &work)).transpose()?;
        for stream in streams {
            self.stream_out(state, resources, &work, stream)?;
        }
        if let Some(raster) = raster {
            self.rasterise(state, resources, &work, &raster)?;
        }
        (state.registers.changed, state.changed_textures) = (Regions::NONE, 0);
        Ok(true)
    }

    /// Starts to compile the pipeline that rasterises a small draw, indexed if there is an index buffer.
    pub(super) fn prepare_primitives(
        &mut self,
        state: &State,
        resources: &Resources,
        primitive: Primitive,
    ) -> Result<()> {
        let stage = self.geometry_stage(state, primitive)?;
        let guide =
            resources.buffers.get(state.indices).map_or(Guide::Sequence, |buffer| guide_of(buffer.index_format()));
        let source = Source::new(Walk { primitive, guide, is_instanced: false });
        let work = Work { stage, source, samplings: self.samplings(state, resources, false)?, runs: 1 };
        self.rasterises(state, &work.stage).then(|| self.plan_raster(state, &work)).transpose().map(drop)
    }

    fn geometry_stage(&mut self, state: &State, primitive: Primitive) -> Result<Arc<GeometryStage>> {
        if self.gpu.tier == Tier::Uniform {
            return Err(unsupported!("a draw that needs the geometry stage, on the `uniform` tier,"));
        }
        let stage = self.plan.geometry_stage(primitive)?;
        let emitted =
            [Primitive::PointList, Primitive::LineList, Primitive::TriangleList][stage.output.corners as usize - 1];
        let treatment = self.treatment(state, emitted);
        if treatment.points != Points::Plain || treatment.as_points || treatment.companions.count() > 0 {
            return Err(unsupported!("sized points, `Fill::Point` or `WRAPn` in a draw that needs the geometry stage"));
        }
        Ok(stage)
    }

    /// Programs turn the rasteriser off by having no pixel shader and no depth or stencil test.
    fn rasterises(&self, state: &State, stage: &GeometryStage) -> bool {
        let (render, targets) = (&state.render, &self.plan.targets);
        let tests = targets.depth_format.is_some() && (render.z_enable || render.stencil_enable);
        let shows = tests || self.plan.program().targets != 0 || !self.occlusion.is_empty();
        shows && !stage.only_streams() && !self.scissor(state).is_empty()
    }

    fn scissor(&self, state: &State) -> Rect {
        state.drawable_rect().intersection(Rect::of_size(self.plan.targets.size))
    }

    /// Adds a job and its group to the chunk, and gives the group's index and the job's row.
    fn add_job(&mut self, job: &Job, layout: &wgpu::BindGroupLayout, regions: SmallVec<(u32, Region), 6>) -> [u32; 2] {
        let (chunk, group) = (&mut self.tape.chunk, JobGroup { layout: layout.clone(), regions });
        if chunk.job_groups.last() != Some(&group) {
            chunk.job_groups.push(group);
        }
        let row = chunk.shared.len().next_multiple_of(self.gpu.uniform_alignment());
        chunk.shared.resize(row, [0; 4]);
        chunk.shared.extend_from_slice(bytemuck::cast_slice(std::slice::from_ref(job)));
        [chunk.job_groups.len() as u32 - 1, row as u32]
    }
}

impl Work {
    /// The draw split into jobs of at most so many runs.
    fn jobs(&self, most: u32) -> impl Iterator<Item = Job> {
        let job = move |runs: Range<u32>| Job { first_run: runs.start, runs: runs.len() as u32, ..self.source.job };
        (0..self.runs).step_by(most as usize).map(move |first| job(first..first.saturating_add(most).min(self.runs)))
    }
}

const fn guide_of(format: IndexFormat) -> Guide {
    match format {
        IndexFormat::U16 => Guide::Indices16,
        IndexFormat::U32 => Guide::Indices32,
    }
}
