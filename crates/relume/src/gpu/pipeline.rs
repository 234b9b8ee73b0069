//! Pipelines, which whichever thread first needs them compiles.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use smallvec::SmallVec;

use super::{Gpu, VariantLayout};

/// A vertex and a pixel module, which every pipeline that differs only in fixed states shares.
pub(crate) struct Variant {
    label: String,
    source: Mutex<Option<[naga::Module; 2]>>,
    modules: OnceLock<[wgpu::ShaderModule; 2]>,
    pub(crate) layout: VariantLayout,
}

impl Variant {
    pub(crate) fn new(label: String, source: [naga::Module; 2], layout: VariantLayout) -> Self {
        Self { label, source: Mutex::new(Some(source)), modules: OnceLock::new(), layout }
    }

    fn modules(&self, gpu: &Gpu) -> &[wgpu::ShaderModule; 2] {
        self.modules.get_or_init(|| {
            self.source.lock().take().expect("modules are made once").map(|module| {
                let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
                gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(&self.label), source })
            })
        })
    }
}

/// The fixed states after the vertex stage.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Output {
    /// Its topology is the draw's to fill in.
    pub(crate) primitive: wgpu::PrimitiveState,
    pub(crate) depth_stencil: Option<wgpu::DepthStencilState>,
    pub(crate) multisample: wgpu::MultisampleState,
    pub(crate) targets: SmallVec<Option<wgpu::ColorTargetState>, 2>,
}

pub(crate) struct VertexLayout {
    pub(crate) stride: u32,
    pub(crate) step_mode: wgpu::VertexStepMode,
    pub(crate) attributes: Vec<wgpu::VertexAttribute>,
}

pub(crate) struct PipelineDesc {
    pub(crate) variant: Arc<Variant>,
    pub(crate) buffers: Vec<Option<VertexLayout>>,
    pub(crate) output: Output,
}

pub(crate) struct Pipeline {
    pub(crate) desc: PipelineDesc,
    compiled: OnceLock<wgpu::RenderPipeline>,
}

impl Pipeline {
    pub(crate) fn new(desc: PipelineDesc) -> Self {
        Self { desc, compiled: OnceLock::new() }
    }

    pub(super) fn get(&self, gpu: &Gpu) -> &wgpu::RenderPipeline {
        self.compiled.get_or_init(|| {
            #[cfg(all(unix, not(target_vendor = "apple")))]
            if gpu.is_opengl() && gpu.caps.driver.as_str() < "4.2" {
                return super::opengl::with_bindings(gpu, &self.desc.variant.layout.textures, || self.compile(gpu));
            }
            self.compile(gpu)
        })
    }

    fn compile(&self, gpu: &Gpu) -> wgpu::RenderPipeline {
        let PipelineDesc { variant, buffers, output } = &self.desc;
        let [vertex, pixel] = variant.modules(gpu);
        let layouts = buffers.iter().map(|layout| {
            layout.as_ref().map(|layout| wgpu::VertexBufferLayout {
                array_stride: layout.stride.into(),
                step_mode: layout.step_mode,
                attributes: &layout.attributes,
            })
        });
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&variant.label),
            layout: Some(&variant.layout.pipeline),
            vertex: wgpu::VertexState {
                module: vertex,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: &layouts.collect::<Vec<_>>(),
            },
            primitive: output.primitive,
            depth_stencil: output.depth_stencil.clone(),
            multisample: output.multisample,
            fragment: Some(wgpu::FragmentState {
                module: pixel,
                entry_point: Some("pixel"),
                compilation_options: Default::default(),
                targets: &output.targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
