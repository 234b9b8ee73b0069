//! A baseline's shaders, pipelines and bind groups.
//!
//! Group 0 holds what lasts for a pass. Group 1 holds all that changes between draws, so that a draw never
//! binds more than one group.

use wgpu::{BindingResource, BindingType, BufferBindingType, ShaderStages};

use super::Method;
use super::assets::Assets;
use super::gpu::{COLOR_FORMAT, DEPTH_FORMAT};
use crate::Workload;
use crate::workload::draws::{STATES, State};
use crate::workload::shaders::{self, CONSTANTS_BINDING, FIRST_MAP_BINDING, PARAMS_BINDING, SAMPLER_BINDING};

pub struct Pipelines {
    pub method: Method,
    pub all: Vec<wgpu::RenderPipeline>,
    /// The bytes from one draw's record to the next.
    pub stride: usize,
    /// Group 1 for each texture, when it holds nothing else.
    pub texture_groups: Vec<wgpu::BindGroup>,
    record_size: usize,
    entries: [Vec<wgpu::BindGroupLayoutEntry>; 2],
    layouts: [wgpu::BindGroupLayout; 2],
}

impl Pipelines {
    pub fn new(assets: &Assets, method: Method, record_size: usize) -> Self {
        let (device, workload) = (&assets.gpu.device, assets.workload);
        let entries = layout_entries(assets, method, record_size);
        let layouts = entries
            .each_ref()
            .map(|entries| device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries }));
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &layouts.each_ref().map(Some)[..if entries[1].is_empty() { 1 } else { 2 }],
            immediate_size: if method == Method::Immediates { record_size as u32 } else { 0 },
        });
        let states = match workload {
            Workload::States => &STATES[..],
            Workload::Up | Workload::Dynamic | Workload::Fill => &[State { blends: true, culls: true }],
            _ => &[State { blends: false, culls: true }],
        };
        let mut all = Vec::new();
        for effect in 0..workload.effect_count() {
            let source = wgpu::ShaderSource::Wgsl(source(workload, method, effect).into());
            let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
            all.extend(states.iter().map(|&state| pipeline(assets, &layout, &module, state)));
        }
        let alignment = if method == Method::Offsets { device.limits().min_uniform_buffer_offset_alignment } else { 1 };
        let stride = record_size.next_multiple_of(alignment as usize);
        let mut pipelines = Self { method, all, stride, texture_groups: Vec::new(), record_size, entries, layouts };
        if method != Method::Offsets && maps_group(workload) == 1 {
            let group = |texture| pipelines.bind_group(assets, 1, None, texture);
            pipelines.texture_groups = (0..assets.textures.len()).map(group).collect();
        }
        pipelines
    }

    pub fn bind_group(
        &self,
        assets: &Assets,
        index: usize,
        records: Option<&wgpu::Buffer>,
        texture: usize,
    ) -> wgpu::BindGroup {
        let size = wgpu::BufferSize::new(self.record_size as u64).filter(|_| self.method == Method::Offsets);
        let entry = |&wgpu::BindGroupLayoutEntry { binding, .. }| {
            let resource = match binding {
                SAMPLER_BINDING => BindingResource::Sampler(&assets.sampler),
                CONSTANTS_BINDING => assets.constants.as_ref()?.as_entire_binding(),
                PARAMS_BINDING => BindingResource::Buffer(wgpu::BufferBinding { buffer: records?, offset: 0, size }),
                map => {
                    let texture = (texture + (map - FIRST_MAP_BINDING) as usize) % assets.textures.len();
                    BindingResource::TextureView(&assets.textures[texture])
                }
            };
            Some(wgpu::BindGroupEntry { binding, resource })
        };
        let entries: Vec<_> = self.entries[index].iter().filter_map(entry).collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &self.layouts[index], entries: &entries };
        assets.gpu.device.create_bind_group(&descriptor)
    }
}

fn maps_group(workload: Workload) -> u32 {
    (workload.texture_count() > 1).into()
}

fn layout_entries(assets: &Assets, method: Method, record_size: usize) -> [Vec<wgpu::BindGroupLayoutEntry>; 2] {
    let workload = assets.workload;
    let entry = |binding, visibility, ty| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    // With a least size in the layout, wgpu need not check the buffer at each draw.
    let buffer = |ty, has_dynamic_offset, size| BindingType::Buffer {
        ty,
        has_dynamic_offset,
        min_binding_size: wgpu::BufferSize::new(size),
    };
    let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    let mut groups = [vec![entry(SAMPLER_BINDING, ShaderStages::FRAGMENT, sampler)], Vec::new()];
    if let Some(constants) = &assets.constants {
        let ty = buffer(BufferBindingType::Uniform, false, constants.size());
        groups[0].push(entry(CONSTANTS_BINDING, ShaderStages::VERTEX, ty));
    }
    let readers = if workload == Workload::Fill { ShaderStages::VERTEX_FRAGMENT } else { ShaderStages::VERTEX };
    let records = |ty, dynamic| entry(PARAMS_BINDING, readers, buffer(ty, dynamic, record_size as u64));
    match method {
        Method::Offsets => groups[1].push(records(BufferBindingType::Uniform, true)),
        Method::Storage => groups[0].push(records(BufferBindingType::Storage { read_only: true }, false)),
        Method::Immediates | Method::Vertices => {}
    }
    let texture = BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let map = |map| entry(FIRST_MAP_BINDING + map, ShaderStages::FRAGMENT, texture);
    groups[maps_group(workload) as usize].extend((0..workload.textures_per_draw()).map(map));
    groups
}

fn source(workload: Workload, method: Method, effect: u32) -> String {
    let body = shaders::body(workload, effect);
    let shaders = match method {
        Method::Offsets => format!("@group(1) @binding({PARAMS_BINDING}) var<uniform> params: Params;\n{body}"),
        Method::Immediates => format!("var<immediate> params: Params;\n{body}"),
        Method::Storage => {
            format!("@group(0) @binding({PARAMS_BINDING}) var<storage> records: array<Params>;\n{}", indexed(&body))
        }
        Method::Vertices => body,
    };
    shaders::declarations(workload, maps_group(workload)) + &shaders
}

/// Makes shaders read `records[draw]` for `params`. A pixel shader that needs the index gets it as a varying.
fn indexed(body: &str) -> String {
    let (vertex, pixel) = body.split_at(body.find("@fragment").unwrap_or(body.len()));
    let mut vertex = vertex
        .replace("(v: Vertex)", "(v: Vertex, @builtin(instance_index) draw: u32)")
        .replace("params.", "records[draw].");
    if pixel.contains("params.") {
        vertex = vertex
            .replace("struct Varyings {", "struct Varyings { @location(1) @interpolate(flat) draw: u32,")
            .replace("return Varyings(", "return Varyings(draw, ");
    }
    vertex + &pixel.replace("params.", "records[v.draw].")
}

fn pipeline(
    assets: &Assets,
    layout: &wgpu::PipelineLayout,
    module: &wgpu::ShaderModule,
    state: State,
) -> wgpu::RenderPipeline {
    use wgpu::PrimitiveTopology::{TriangleList, TriangleStrip};
    let (topology, attributes): (_, &[_]) = match assets.workload {
        Workload::Fixed => (TriangleList, &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2]),
        Workload::Up | Workload::Dynamic => {
            (TriangleStrip, &wgpu::vertex_attr_array![0 => Float32x3, 1 => Unorm8x4, 2 => Float32x2])
        }
        _ => (TriangleList, &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x2]),
    };
    let array_stride = attributes.iter().map(|attribute| attribute.format.size()).sum();
    let over = wgpu::BlendState::ALPHA_BLENDING.color;
    assets.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout { array_stride, step_mode: Default::default(), attributes })],
        },
        primitive: wgpu::PrimitiveState {
            topology,
            front_face: wgpu::FrontFace::Cw,
            cull_mode: state.culls.then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::LessEqual),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                blend: state.blends.then_some(wgpu::BlendState { color: over, alpha: over }),
                ..COLOR_FORMAT.into()
            })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
