//! The pipeline of each combination of parts, and the variants that pipelines share.

use std::sync::Arc;

use relume_types::{Cull, Wrap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wgpu::{PrimitiveTopology, VertexStepMode};

use super::{Plan, Step, sampling};
use crate::error::unsupported;
use crate::gpu::{Bindings, Gpu, Output, Pipeline, PipelineDesc, Variant, VertexLayout, index_format};
use crate::variant::geometry::{Route, Walk};
use crate::variant::{self, Encoding, Fog, Points, SamplingKey, VariantKey};
use crate::{IndexFormat, Result};

/// How the GPU gets a draw's primitives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Topology {
    pub(crate) primitives: PrimitiveTopology,
    /// The indices of an indexed strip.
    pub(crate) strip_indices: Option<IndexFormat>,
    pub(crate) points: Points,
    pub(crate) companions: Companions,
}

/// The other vertices of its primitive whose attributes come with each vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Companions {
    None,
    /// The first, for `WRAPn`.
    First,
    /// The next and the one after it, so that `Fill::Point` can drop the triangles of this winding.
    Both(Cull),
}

impl Companions {
    pub(crate) const fn count(self) -> usize {
        match self {
            Self::None => 0,
            Self::First => 1,
            Self::Both(_) => 2,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PipelineKey {
    /// The numbers of the placement, the input, the features and the output.
    parts: u128,
    topology: Topology,
    samplings: SmallVec<SamplingKey, 4>,
    pub(super) geometry: Option<(Walk, Route)>,
}

pub(crate) struct Entry {
    pub(crate) pipeline: Arc<Pipeline>,
    pub(crate) texture_layout: u32,
    /// The last chunk that used it, and its index there.
    pub(crate) in_chunk: (u64, u32),
}

#[derive(Default)]
pub(crate) struct Pipelines {
    entries: indexmap::IndexMap<PipelineKey, Entry, rustc_hash::FxBuildHasher>,
    /// By the number of the placement.
    variants: FxHashMap<(u32, VariantKey), Arc<Variant>>,
}

impl Pipelines {
    #[inline]
    pub(crate) fn entry(&mut self, number: usize) -> &mut Entry {
        &mut self.entries[number]
    }

    #[inline]
    pub(crate) fn find(&self, key: &PipelineKey) -> Option<usize> {
        self.entries.get_index_of(key)
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }
}

impl Plan {
    #[inline]
    pub(crate) fn pipeline_key(
        &self,
        placement: u32,
        topology: Topology,
        samplings: SmallVec<SamplingKey, 4>,
    ) -> PipelineKey {
        PipelineKey {
            parts: bytemuck::cast([placement, self.input, self.features, self.output]),
            topology,
            samplings,
            geometry: None,
        }
    }

    /// Describes the pipeline for a key of the present state, and returns its number. It is compiled later.
    #[cold]
    pub(crate) fn add_pipeline(&mut self, gpu: &Gpu, bindings: &mut Bindings, key: PipelineKey) -> Result<usize> {
        let [placement, ..]: [u32; 4] = bytemuck::cast(key.parts);
        let variant_key = self.variant_key(gpu, &key);
        let has_record = self.programs.placements[placement as usize].layout.record_rows > 0;
        let buffers = self.vertex_layouts(gpu, key.topology, &variant_key, has_record)?;
        check_targets(gpu, &self.output_for(key.topology))?;
        let variant = self.variant(gpu, bindings, (placement, variant_key))?;
        Ok(self.insert_pipeline(key, variant, buffers))
    }

    pub(super) fn insert_pipeline(
        &mut self,
        key: PipelineKey,
        variant: Arc<Variant>,
        buffers: Vec<Option<VertexLayout>>,
    ) -> usize {
        let texture_layout = variant.layout.group;
        let pipeline =
            Arc::new(Pipeline::new(PipelineDesc { variant, buffers, output: self.output_for(key.topology) }));
        self.pipelines.entries.insert_full(key, Entry { pipeline, texture_layout, in_chunk: (0, 0) }).0
    }

    /// Leaves out the states that make no difference to this program, so that more pipelines share a variant.
    pub(super) fn variant_key(&self, gpu: &Gpu, key: &PipelineKey) -> VariantKey {
        let (program, mut features) = (self.program(), *self.features());
        let pixel = &program.shaders[1];
        if let Companions::Both(cull) = key.topology.companions {
            features.point_cull = Some(cull);
        }
        if key.topology.companions != Companions::First {
            features.wraps = [Wrap::empty(); 16];
        }
        if pixel.model >= 3 {
            features.fog = Fog::Off;
        }
        features.flat &= pixel.model < 4;
        features.no_depth_buffer &= pixel.entry.outputs.iter().any(|port| port.semantic.name() == "SV_DEPTH");
        for (index, target) in features.targets.iter_mut().enumerate() {
            target.take_if(|_| program.targets >> index & 1 == 0);
        }
        for (encoding, target) in features.encodings.iter_mut().zip(&self.outputs[self.output as usize].targets) {
            // Direct3D rounds after it blends, which a shader cannot.
            if target.as_ref().is_some_and(|target| target.blend.is_some()) {
                *encoding = Encoding::Plain;
            }
        }
        VariantKey {
            attributes: self.input().attributes.clone(),
            samplings: key.samplings.clone(),
            features,
            points: key.topology.points,
            records: gpu.records(),
            opengl: gpu.is_opengl(),
        }
    }

    fn variant(&mut self, gpu: &Gpu, bindings: &mut Bindings, key: (u32, VariantKey)) -> Result<Arc<Variant>> {
        if let Some(variant) = self.pipelines.variants.get(&key) {
            return Ok(variant.clone());
        }
        let (program, layout) = (self.program(), &self.programs.placements[key.0 as usize].layout);
        let [vertex, pixel] = &program.shaders;
        let label = format!("{} and {}", vertex.entry.name, pixel.entry.name);
        let modules = variant::build(vertex, pixel, layout, &key.1)?;
        let entries = sampling::layout_entries(&program.readers, &key.1.samplings);
        let paged = key.1.samplings.iter().any(|sampling| sampling.paged);
        let variant = Arc::new(Variant::new(label, modules, bindings.layout(gpu, entries, paged)));
        self.pipelines.variants.insert(key, variant.clone());
        Ok(variant)
    }

    /// Slot 0 counts the records. The streams follow it, and again for each companion.
    fn vertex_layouts(
        &self,
        gpu: &Gpu,
        topology: Topology,
        key: &VariantKey,
        has_record: bool,
    ) -> Result<Vec<Option<VertexLayout>>> {
        let counting = wgpu::VertexAttribute {
            format: wgpu::VertexFormat::Uint32,
            offset: 0,
            shader_location: key.draw_location(),
        };
        let mut layouts = vec![has_record.then(|| VertexLayout {
            stride: 4,
            step_mode: VertexStepMode::Instance,
            attributes: vec![counting],
        })];
        for set in 0..=topology.companions.count() as u32 {
            for feed in &self.input().feeds {
                let by_vertex = topology.points == Points::Plain && feed.step == Step::Vertex;
                let mut attributes = feed.attributes.clone();
                attributes.iter_mut().for_each(|attribute| attribute.shader_location += set * key.attribute_count());
                let step_mode = if by_vertex { VertexStepMode::Vertex } else { VertexStepMode::Instance };
                layouts.push(Some(VertexLayout { stride: feed.gpu_stride(), step_mode, attributes }));
            }
        }
        let (streams, attributes) =
            (layouts.len(), layouts.iter().flatten().map(|layout| layout.attributes.len()).sum::<usize>());
        if streams > gpu.limits.max_vertex_buffers as usize || attributes > gpu.limits.max_vertex_attributes as usize {
            return Err(unsupported!(
                "a draw that needs {attributes} attributes from {streams} buffers, on this adapter,"
            ));
        }
        Ok(layouts)
    }

    fn output_for(&self, topology: Topology) -> Output {
        let (mut output, written) = (self.outputs[self.output as usize].clone(), self.program().targets);
        output.primitive.topology = topology.primitives;
        output.primitive.strip_index_format = topology.strip_indices.map(index_format);
        let triangles =
            matches!(topology.primitives, PrimitiveTopology::TriangleList | PrimitiveTopology::TriangleStrip);
        if !triangles || topology.points != Points::Plain {
            (output.primitive.cull_mode, output.primitive.polygon_mode) = (None, wgpu::PolygonMode::Fill);
            if let Some(depth) = &mut output.depth_stencil {
                depth.bias = Default::default();
            }
        }
        for (index, target) in output.targets.iter_mut().enumerate() {
            if let Some(target) = target.as_mut().filter(|_| written >> index & 1 == 0) {
                (target.blend, target.write_mask) = (None, wgpu::ColorWrites::empty());
            }
        }
        let first = output.targets.first().and_then(Option::as_ref).filter(|_| written & 1 != 0);
        output.multisample.alpha_to_coverage_enabled &= first.is_some_and(|target| target.format.components() == 4);
        output
    }
}

/// OpenGL 3.3 has one write mask and one way of blending for all targets.
fn check_targets(gpu: &Gpu, output: &Output) -> Result<()> {
    let states: Vec<_> = output.targets.iter().flatten().map(|target| (target.blend, target.write_mask)).collect();
    if states.windows(2).all(|pair| pair[0] == pair[1])
        || gpu.downlevel.contains(wgpu::DownlevelFlags::INDEPENDENT_BLEND)
    {
        return Ok(());
    }
    Err(unsupported!("writing different channels of several render targets, or blending only some, on this adapter,"))
}
