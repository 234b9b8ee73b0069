//! Drawing what runs emit, job by job and layer by layer.

use relume_types::{Fill, Viewport};
use wgpu::{BufferUsages, PrimitiveTopology};

use super::Work;
use super::stream::Writer;
use crate::Result;
use crate::error::unsupported;
use crate::gpu::{Command, DrawArgs, Region};
use crate::record::assembly::list_of;
use crate::record::tape::{DynamicStates, Joining, MOST_QUERIES};
use crate::record::{Break, Recorder};
use crate::resource::Resources;
use crate::state::State;
use crate::variant::geometry::{Job, MOST_RUNS, Output, Route, binding};

/// The scratch buffer grows up to this. A draw that may emit more is split.
const MOST_SCRATCH_BYTES: u64 = 32 << 20;
/// In the vertex stage, a run is repeated for each vertex that it may emit. The compute passes repeat it twice and
/// write and read each vertex, so they gain only past this many.
const ALWAYS_REPEATED: u32 = 6;
/// They also interrupt the render pass, so a small draw repeats runs with up to this many vertices.
const SOMETIMES_REPEATED: u32 = 48;
const SMALL_DRAW_VERTICES: u64 = 64 << 10;

/// How a draw's output reaches the rasteriser.
pub(super) struct Raster {
    route: Route,
    pipeline: usize,
    layout: wgpu::BindGroupLayout,
    viewport: Viewport,
    layers: u32,
    runs_per_job: u32,
    /// With [`Route::Replay`]: what fills the scratch buffer, that buffer, and its progress.
    replayed: Option<(Writer, [wgpu::Buffer; 2])>,
}

impl Recorder {
    pub(super) fn plan_raster(&mut self, state: &State, work: &Work) -> Result<Raster> {
        let Work { stage, source, samplings, runs } = work;
        let (viewport, layers) = (self.viewport(state)?, if stage.is_layered { self.plan.targets.layers() } else { 1 });
        let route = self.route(state, stage.output, *runs, layers);
        let primitives = if route == Route::Quads {
            PrimitiveTopology::TriangleStrip
        } else {
            list_of(stage.output.corners as usize)
        };
        let context = (&*self.gpu, &mut self.bindings);
        let (pipeline, is_new) =
            self.plan.raster_pipeline(context, stage, (source.walk, route), primitives, &samplings.keys)?;
        if is_new {
            self.submitter.compile(&self.plan.pipelines.entry(pipeline).pipeline);
        }
        let (mut runs_per_job, mut replayed) = (MOST_RUNS, None);
        if route == Route::Replay {
            let writer = self.writer(work, &stage.whole)?;
            let bytes_per_run = 4 * u64::from(writer.words_per_run);
            let scratch = self.scratch(u64::from(*runs) * bytes_per_run)?;
            runs_per_job = runs_per_job.min((scratch[0].size() / bytes_per_run) as u32);
            replayed = Some((writer, scratch));
        }
        // Each pass has a count of its own. A chunk that is not full has room for these.
        let (passes, most) = (u64::from(runs.div_ceil(runs_per_job)) * u64::from(layers), wgpu::QUERY_SET_MAX_QUERIES);
        if !self.occlusion.is_empty() && passes + self.tape.chunk.counts.len().min(MOST_QUERIES) as u64 > most.into() {
            return Err(unsupported!("an occlusion query around a draw that takes {passes} render passes"));
        }
        Ok(Raster {
            route,
            pipeline,
            layout: self.plan.job_layout(&self.gpu, Some(route))?,
            viewport,
            layers,
            runs_per_job,
            replayed,
        })
    }

    fn route(&self, state: &State, output: Output, runs: u32, layers: u32) -> Route {
        // A strip cannot put OpenGL's flat vertex last, nor hide the edges of a triangle that was not emitted.
        let suits_strips = layers == 1
            && state.render.fill_mode == Fill::Solid
            && !self.treatment(state, relume_types::Primitive::TriangleList).flat_last;
        let repeats = output.list_vertices() * layers;
        let is_small = u64::from(runs) * u64::from(repeats) <= SMALL_DRAW_VERTICES;
        if (output.corners, output.max_vertices) == (3, 4) && suits_strips {
            Route::Quads
        } else if repeats <= ALWAYS_REPEATED || is_small && output.list_vertices() <= SOMETIMES_REPEATED {
            Route::InVertexStage
        } else {
            Route::Replay
        }
    }

    /// The scratch buffer and its progress, with room for so many bytes if it can have that.
    fn scratch(&mut self, bytes: u64) -> Result<[wgpu::Buffer; 2]> {
        let (gpu, size) = (&self.gpu, bytes.min(MOST_SCRATCH_BYTES).next_power_of_two());
        if let Some(scratch) = self.geometry.scratch.as_ref().filter(|[buffer, _]| buffer.size() >= size) {
            return Ok(scratch.clone());
        }
        let buffer = gpu
            .allocate("a geometry shader's output", |_| gpu.buffer("emitted vertices", size, BufferUsages::STORAGE))?;
        Ok(self.geometry.scratch.insert([buffer, self.progress_buffer()]).clone())
    }

    pub(super) fn rasterise(
        &mut self,
        state: &State,
        resources: &mut Resources,
        work: &Work,
        raster: &Raster,
    ) -> Result<()> {
        let (whole, layers) = (self.plan.targets.attachments, raster.layers);
        for job in work.jobs(raster.runs_per_job) {
            if let Some((writer, scratch)) = &raster.replayed {
                self.write(
                    state,
                    resources,
                    work,
                    writer,
                    &Job { capacity: scratch[0].size() as u32 / 4, ..job },
                    scratch,
                );
            }
            for layer in 0..layers {
                self.plan.targets.turn_to_layer(&whole, layer);
                let outcome = self.draw_job(state, resources, work, raster, &Job { layer, layers, ..job });
                self.plan.targets.turn_to_layer(&whole, 0);
                outcome?;
            }
        }
        Ok(())
    }

    fn draw_job(
        &mut self,
        state: &State,
        resources: &mut Resources,
        work: &Work,
        raster: &Raster,
        job: &Job,
    ) -> Result<()> {
        self.enter_pass(resources)?;
        let texture_layout = self.bind_pipeline(raster.pipeline);
        let placement = self.plan.programs.placement(self.plan.program, false);
        self.bind_constants(state, placement, false);
        self.batch.has_page = false;
        self.bind_textures(resources, texture_layout, work.samplings.bindings.clone());
        self.tape.set_dynamic_states(DynamicStates::new(raster.viewport, self.scissor(state), &state.render));
        self.tape.begin_count(&self.occlusion);

        let regions = raster.replayed.as_ref().map_or_else(
            || work.source.regions.clone(),
            |(_, [scratch, _])| {
                [(binding::GUIDE, Region::Chunk), (binding::STREAMS, Region::Buffer(scratch.clone(), 0))]
                    .into_iter()
                    .collect()
            },
        );
        let [group, row] = self.add_job(job, &raster.layout, regions);
        self.tape.command(Break::Unmergeable, Command::Job { group, row });
        if let Some((_, [_, progress])) = &raster.replayed {
            self.tape.command(Break::Unmergeable, Command::DrawWritten(progress.clone()));
            self.tape.stats.draws_sent += 1;
        } else {
            let (count, instances) = if raster.route == Route::Quads {
                (4, job.runs)
            } else {
                (job.runs * work.stage.output.list_vertices(), 1)
            };
            self.tape.draw(DrawArgs { count, instances, first: 0, base_vertex: 0, record: 0 }, false, Joining::Never);
        }
        Ok(())
    }
}
