//! One triangle: the least that wgpu can draw, and the same through relume.

use relume::{Color, Device, Fvf, Pool, Primitive, RenderState, VertexBuffer};
use relume_bench::Gpu;

/// So small that pixels cost nothing.
pub const SIZE: [u32; 2] = [64, 64];
/// A corner of the target, with texture coordinates.
pub const VERTICES: [[f32; 5]; 3] =
    [[-1.0, -1.0, 0.5, 0.0, 0.0], [-1.0, -0.9, 0.5, 0.0, 1.0], [-0.9, -1.0, 0.5, 1.0, 0.0]];

const SHADERS: &str = "
    @vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4f(f32(i & 1), f32(i >> 1), 0.0, 1.0);
    }
    @fragment fn white() -> @location(0) vec4f { return vec4f(1.0); }";

/// Submits a bare wgpu triangle, and returns its target.
pub fn bare(gpu: &Gpu) -> wgpu::TextureView {
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let view = gpu.target(SIZE, format, wgpu::TextureUsages::COPY_SRC);
    let source = wgpu::ShaderSource::Wgsl(SHADERS.into());
    let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        multiview_mask: None,
        cache: None,
    });
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let color = wgpu::RenderPassColorAttachment {
        view: &view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
    let mut pass = encoder.begin_render_pass(&descriptor);
    pass.set_pipeline(&pipeline);
    pass.draw(0..3, 0..1);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
    view
}

/// Sets the states that draw [`VERTICES`] unlit.
pub fn set_states(device: &mut Device) {
    device.set_fvf(Fvf::XYZ | Fvf::TEX1);
    device.set_render_state(RenderState::Lighting(false));
}

/// Makes the triangle the device's stream, for as long as the buffer is kept.
pub fn bind(device: &mut Device) -> relume::Result<VertexBuffer> {
    let buffer = device.create_vertex_buffer(&VERTICES, Pool::Managed)?;
    set_states(device);
    device.set_stream_source(0, &buffer);
    device.clear(relume::Clear::all(Color::BLACK))?;
    Ok(buffer)
}

pub fn draw(device: &mut Device) -> relume::Result<()> {
    device.draw_primitive(Primitive::TriangleList, 0, 1)
}

/// An effect for the triangle, with `shaders` pixel shaders and a pass for each of them with each of `states`.
/// No driver's cache has seen its shaders.
pub fn effect(shaders: u32, states: &[String]) -> String {
    let salt = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_micros();
    let shader = |n| {
        format!(
            "@fragment fn shade{n}(v: Varyings) -> @location(0) vec4f {{ return tint * vec4f(v.texcoord0, 0.{salt}{n}, 1); }}\n"
        )
    };
    let pass = |n, states| format!("pass {{ VertexShader = transform; PixelShader = shade{n}; {states} }}\n");
    let passes: String = (0..shaders).flat_map(|n| states.iter().map(move |states| pass(n, states))).collect();
    let shaders: String = (0..shaders).map(shader).collect();
    format!(
        "@group(0) @binding(0) var<uniform> offset: vec4f;
         @group(0) @binding(1) var<uniform> tint: vec4f;
         struct Varyings {{ @builtin(position) clip: vec4f, @location(0) texcoord0: vec2f }}
         @vertex fn transform(@location(0) position: vec3f, @location(1) texcoord0: vec2f) -> Varyings {{
             return Varyings(vec4f(position, 1) + offset, texcoord0 * 0.{salt});
         }}
         {shaders}
         /*fx
         technique Main {{ {passes} }}
         */"
    )
}
