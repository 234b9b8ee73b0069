//! The device states that sprites, text and lines are drawn with.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, vec3};
use relume::*;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    pub(crate) position: Vec3,
    pub(crate) color: Color,
    pub(crate) uv: [f32; 2],
}

/// The two triangles of a quad whose corners go round it.
pub(crate) fn triangles([a, b, c, d]: [Vertex; 4]) -> [Vertex; 6] {
    [a, b, c, a, c, d]
}

pub(crate) fn draw_triangles(device: &mut Device, vertices: &[Vertex]) -> Result<()> {
    device.draw_primitive_up(Primitive::TriangleList, (vertices.len() / 3) as u32, vertices)
}

/// Calls `set_states`, and returns a block that undoes it.
pub(crate) fn set_undoably(device: &mut Device, set_states: impl Fn(&mut Device)) -> Result<StateBlock> {
    // Recording tells the block which states matter, and capturing gives it their present values.
    device.begin_state_block()?;
    set_states(device);
    let mut undo = device.end_state_block()?;
    device.capture_state_block(&mut undo);
    set_states(device);
    Ok(undo)
}

/// Sets what the draws themselves change, or cannot do without.
pub(crate) fn set_input(device: &mut Device) {
    device.set_fvf(Fvf::XYZ | Fvf::DIFFUSE | Fvf::TEX1);
    device.set_stream_source(0, None);
    device.set_stream_source_freq(0, StreamFrequency::PerVertex);
    device.set_texture(0, None);
}

/// Sets the states that the documentation of `ID3DXSprite::Begin` lists. Depth and scissor stay the caller's.
pub(crate) fn set_shading(device: &mut Device, blend: bool) {
    device.set_vertex_shader(None);
    device.set_pixel_shader(None);
    for state in RENDER_STATES {
        device.set_render_state(state);
    }
    device.set_render_state(RenderState::AlphaBlendEnable(blend));
    device.set_render_state(RenderState::AlphaTestEnable(blend));
    for state in FIRST_STAGE {
        device.set_texture_stage_state(0, state);
    }
    device.set_texture_stage_state(1, TextureStageState::ColorOp(TextureOp::Disable));
    device.set_texture_stage_state(1, TextureStageState::AlphaOp(TextureOp::Disable));
    for state in SAMPLER_STATES {
        device.set_sampler_state(0, state);
    }
}

/// Sets transforms under which whole coordinates are the corners of the render target's pixels.
pub(crate) fn set_pixel_space(device: &mut Device) {
    let Viewport { x, y, width, height, min_z, max_z } = device.get_viewport();
    let half_pixel = if device.desc().conventions == Conventions::Direct3D9 { 0.5 } else { 0.0 };
    let depths = if max_z == min_z { 1.0 } else { max_z - min_z };
    let scale = vec3(2.0 / width.max(1) as f32, -2.0 / height.max(1) as f32, 1.0 / depths);
    let top_left = vec3(x as f32 + half_pixel, y as f32 + half_pixel, min_z);
    let projection = Mat4::from_translation(vec3(-1.0, 1.0, 0.0) - top_left * scale) * Mat4::from_scale(scale);
    device.set_transform(Transform::World, Mat4::IDENTITY);
    device.set_transform(Transform::View, Mat4::IDENTITY);
    device.set_transform(Transform::Projection, projection);
}

const RENDER_STATES: [RenderState; 22] = [
    RenderState::AlphaFunc(Compare::Greater),
    RenderState::AlphaRef(0),
    RenderState::AlphaToCoverageEnable(false),
    RenderState::BlendOp(BlendOp::Add),
    RenderState::BlendTargets(0xFF),
    RenderState::ClipPlaneEnable(0),
    RenderState::Clipping(true),
    RenderState::ColorWriteEnable(ColorWrite::all()),
    RenderState::CullMode(Cull::None),
    RenderState::DestBlend(Blend::InvSrcAlpha),
    RenderState::FillMode(Fill::Solid),
    RenderState::FogEnable(false),
    RenderState::IndexedVertexBlendEnable(false),
    RenderState::Lighting(false),
    RenderState::SeparateAlphaBlendEnable(false),
    RenderState::ShadeMode(Shade::Gouraud),
    RenderState::SpecularEnable(false),
    RenderState::SrcBlend(Blend::SrcAlpha),
    RenderState::SrgbWriteEnable(false),
    RenderState::StencilEnable(false),
    RenderState::VertexBlend(VertexBlend::Disable),
    RenderState::Wrap0(Wrap::empty()),
];

const FIRST_STAGE: [TextureStageState; 9] = [
    TextureStageState::ColorOp(TextureOp::Modulate),
    TextureStageState::ColorArg1(TextureArg::TEXTURE),
    TextureStageState::ColorArg2(TextureArg::DIFFUSE),
    TextureStageState::AlphaOp(TextureOp::Modulate),
    TextureStageState::AlphaArg1(TextureArg::TEXTURE),
    TextureStageState::AlphaArg2(TextureArg::DIFFUSE),
    TextureStageState::ResultArg(TextureArg::CURRENT),
    TextureStageState::TexCoordIndex(TexCoordIndex { set: 0, generate: TexGen::PassThru }),
    TextureStageState::TextureTransformFlags(TextureTransform { count: 0, projected: false }),
];

const SAMPLER_STATES: [SamplerState; 10] = [
    SamplerState::AddressU(Address::Clamp),
    SamplerState::AddressV(Address::Clamp),
    SamplerState::MagFilter(Filter::Linear),
    SamplerState::MinFilter(Filter::Linear),
    SamplerState::MipFilter(Filter::Linear),
    SamplerState::MaxMipLevel(0),
    SamplerState::MipMapLodBias(0.0),
    SamplerState::MinLod(0.0),
    SamplerState::MaxLod(f32::MAX),
    SamplerState::SrgbTexture(false),
];
