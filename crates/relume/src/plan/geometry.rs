//! The pipelines of draws with a geometry stage. They fetch their own vertices, and never merge.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use relume_types::Primitive;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Plan, Step, Topology, sampling};
use crate::Result;
use crate::gpu::{Bindings, Gpu, JobGroup, StreamPipelines, Variant, VariantLayout};
use crate::variant::geometry::{self, Assembly, GeometryStage, Packing, Route, Shaders, Walk};
use crate::variant::{Features, Layout, Points, SamplingKey, VariantKey};

type Samplings = SmallVec<SamplingKey, 4>;

#[derive(Default)]
pub(super) struct Geometry {
    /// By the number of the program, and the vertices of a primitive.
    stages: FxHashMap<[u32; 2], Arc<GeometryStage>>,
    /// By the number of streams, and whether they write.
    layouts: FxHashMap<(u32, bool), wgpu::BindGroupLayout>,
    /// These go by the number of the input, which implies the program.
    variants: FxHashMap<(u32, VariantKey, Walk, Route), Arc<Variant>>,
    streams: FxHashMap<(u32, Samplings, Walk, Packing), Arc<StreamPipelines>>,
}

impl Geometry {
    pub(super) fn len(&self) -> usize {
        self.stages.len() + self.streams.len()
    }
}

impl Plan {
    pub(crate) fn geometry_stage(&mut self, primitive: Primitive) -> Result<Arc<GeometryStage>> {
        let key = [self.program, primitive.vertex_count(1)];
        if !self.geometry.stages.contains_key(&key) {
            let program = self.program();
            let stage = GeometryStage::new(&program.shaders[0], program.geometry.as_deref(), primitive)?;
            self.geometry.stages.insert(key, Arc::new(stage));
        }
        Ok(self.geometry.stages[&key].clone())
    }

    /// The layout of the job's group, for a draw by that route or else for a compute pass.
    pub(crate) fn job_layout(&mut self, gpu: &Gpu, route: Option<Route>) -> Result<wgpu::BindGroupLayout> {
        let key = (if route == Some(Route::Replay) { 1 } else { self.input().feeds.len() as u32 }, route.is_none());
        Ok(match self.geometry.layouts.entry(key) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(JobGroup::layout(gpu, key.0, key.1)?).clone(),
        })
    }

    /// The number of the pipeline that rasterises the stage's output, and whether it is new.
    pub(crate) fn raster_pipeline(
        &mut self,
        (gpu, bindings): (&Gpu, &mut Bindings),
        stage: &GeometryStage,
        (walk, route): (Walk, Route),
        primitives: wgpu::PrimitiveTopology,
        samplings: &Samplings,
    ) -> Result<(usize, bool)> {
        let placement = self.programs.placement(self.program, false);
        let mut key = self.pipeline_key(placement, plain(primitives), samplings.clone());
        key.geometry = Some((walk, route));
        if let Some(number) = self.pipelines.find(&key) {
            return Ok((number, false));
        }
        let parts = (self.input, self.variant_key(gpu, &key), walk, route);
        if !self.geometry.variants.contains_key(&parts) {
            let modules =
                geometry::build(self.shaders(stage), self.layout(placement), &parts.1, &self.assembly(walk), route)?;
            let layout = self.pipeline_layout(gpu, bindings, Some(route), samplings)?;
            let variant = Variant::new(stage.shader.entry.name.clone(), modules, layout);
            self.geometry.variants.insert(parts.clone(), Arc::new(variant));
        }
        Ok((self.insert_pipeline(key, self.geometry.variants[&parts].clone(), Vec::new()), true))
    }

    /// The pipelines that write the stage's output to a buffer.
    pub(crate) fn stream_pipelines(
        &mut self,
        (gpu, bindings): (&Gpu, &mut Bindings),
        stage: &GeometryStage,
        walk: Walk,
        packing: &Packing,
        samplings: &Samplings,
    ) -> Result<Arc<StreamPipelines>> {
        let parts = (self.input, samplings.clone(), walk, packing.clone());
        if let Some(pipelines) = self.geometry.streams.get(&parts) {
            return Ok(pipelines.clone());
        }
        let placement = self.programs.placement(self.program, false);
        let key = self.pipeline_key(placement, plain(wgpu::PrimitiveTopology::PointList), samplings.clone());
        let key = VariantKey { features: Features::default(), ..self.variant_key(gpu, &key) };
        let module =
            geometry::build_stream(self.shaders(stage), self.layout(placement), &key, &self.assembly(walk), packing)?;
        let layout = self.pipeline_layout(gpu, bindings, None, samplings)?;
        let pipelines = Arc::new(StreamPipelines::new(stage.shader.entry.name.clone(), module, layout));
        self.geometry.streams.insert(parts, pipelines.clone());
        Ok(pipelines)
    }

    fn pipeline_layout(
        &mut self,
        gpu: &Gpu,
        bindings: &mut Bindings,
        route: Option<Route>,
        samplings: &Samplings,
    ) -> Result<VariantLayout> {
        let mut entries = sampling::layout_entries(&self.program().readers, samplings);
        for entry in entries.iter_mut().filter(|entry| entry.visibility == wgpu::ShaderStages::VERTEX) {
            entry.visibility |= wgpu::ShaderStages::COMPUTE;
        }
        Ok(bindings.layout_with_job(gpu, entries, &self.job_layout(gpu, route)?))
    }

    fn shaders<'a>(&'a self, stage: &'a GeometryStage) -> Shaders<'a> {
        let [vertex, pixel] = &self.program().shaders;
        Shaders { vertex, geometry: &stage.shader, pixel }
    }

    fn layout(&self, placement: u32) -> &Layout {
        &self.programs.placements[placement as usize].layout
    }

    fn assembly(&self, walk: Walk) -> Assembly {
        let feeds = &self.input().feeds;
        let mut elements = SmallVec::new();
        elements.resize(feeds.iter().map(|feed| feed.attributes.len()).sum(), (0, 0));
        for (stream, feed) in (0..).zip(feeds) {
            for attribute in &feed.attributes {
                elements[attribute.shader_location as usize] = (stream, attribute.offset as u16);
            }
        }
        let step_rates = feeds.iter().map(|feed| if let Step::Instances(rate) = feed.step { Some(rate) } else { None });
        Assembly { walk, elements, step_rates: step_rates.collect() }
    }
}

fn plain(primitives: wgpu::PrimitiveTopology) -> Topology {
    Topology { primitives, strip_indices: None, points: Points::Plain, companions: super::Companions::None }
}
