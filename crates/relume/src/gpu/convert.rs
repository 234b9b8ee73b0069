//! Direct3D's enumerations as wgpu's.

use relume_fx::shader::Dimension;
use relume_types::{Address, Blend, BlendOp, Compare, Cull, DeclType, StencilOp};

use crate::IndexFormat;

pub(crate) const fn compare_function(compare: Compare) -> wgpu::CompareFunction {
    match compare {
        Compare::Never => wgpu::CompareFunction::Never,
        Compare::Less => wgpu::CompareFunction::Less,
        Compare::Equal => wgpu::CompareFunction::Equal,
        Compare::LessEqual => wgpu::CompareFunction::LessEqual,
        Compare::Greater => wgpu::CompareFunction::Greater,
        Compare::NotEqual => wgpu::CompareFunction::NotEqual,
        Compare::GreaterEqual => wgpu::CompareFunction::GreaterEqual,
        Compare::Always => wgpu::CompareFunction::Always,
    }
}

pub(crate) const fn stencil_operation(op: StencilOp) -> wgpu::StencilOperation {
    match op {
        StencilOp::Keep => wgpu::StencilOperation::Keep,
        StencilOp::Zero => wgpu::StencilOperation::Zero,
        StencilOp::Replace => wgpu::StencilOperation::Replace,
        StencilOp::IncrSat => wgpu::StencilOperation::IncrementClamp,
        StencilOp::DecrSat => wgpu::StencilOperation::DecrementClamp,
        StencilOp::Invert => wgpu::StencilOperation::Invert,
        StencilOp::Incr => wgpu::StencilOperation::IncrementWrap,
        StencilOp::Decr => wgpu::StencilOperation::DecrementWrap,
    }
}

pub(crate) const fn blend_factor(blend: Blend) -> wgpu::BlendFactor {
    match blend {
        Blend::Zero => wgpu::BlendFactor::Zero,
        Blend::One => wgpu::BlendFactor::One,
        Blend::SrcColor => wgpu::BlendFactor::Src,
        Blend::InvSrcColor => wgpu::BlendFactor::OneMinusSrc,
        Blend::SrcAlpha | Blend::BothSrcAlpha => wgpu::BlendFactor::SrcAlpha,
        Blend::InvSrcAlpha | Blend::BothInvSrcAlpha => wgpu::BlendFactor::OneMinusSrcAlpha,
        Blend::DestAlpha => wgpu::BlendFactor::DstAlpha,
        Blend::InvDestAlpha => wgpu::BlendFactor::OneMinusDstAlpha,
        Blend::DestColor => wgpu::BlendFactor::Dst,
        Blend::InvDestColor => wgpu::BlendFactor::OneMinusDst,
        Blend::SrcAlphaSat => wgpu::BlendFactor::SrcAlphaSaturated,
        Blend::BlendFactor => wgpu::BlendFactor::Constant,
        Blend::InvBlendFactor => wgpu::BlendFactor::OneMinusConstant,
    }
}

pub(crate) const fn blend_operation(op: BlendOp) -> wgpu::BlendOperation {
    match op {
        BlendOp::Add => wgpu::BlendOperation::Add,
        BlendOp::Subtract => wgpu::BlendOperation::Subtract,
        BlendOp::RevSubtract => wgpu::BlendOperation::ReverseSubtract,
        BlendOp::Min => wgpu::BlendOperation::Min,
        BlendOp::Max => wgpu::BlendOperation::Max,
    }
}

/// Direct3D names the winding to drop, and wgpu the face.
pub(crate) const fn culled_face(cull: Cull, front_counter_clockwise: bool) -> Option<wgpu::Face> {
    match (cull, front_counter_clockwise) {
        (Cull::None, _) => None,
        (Cull::Clockwise, false) | (Cull::CounterClockwise, true) => Some(wgpu::Face::Front),
        (Cull::Clockwise, true) | (Cull::CounterClockwise, false) => Some(wgpu::Face::Back),
    }
}

/// The variant carries out borders and single mirrors, over a sampler that clamps.
pub(crate) const fn address_mode(address: Address) -> wgpu::AddressMode {
    match address {
        Address::Wrap => wgpu::AddressMode::Repeat,
        Address::Mirror => wgpu::AddressMode::MirrorRepeat,
        Address::Clamp | Address::Border | Address::MirrorOnce => wgpu::AddressMode::ClampToEdge,
    }
}

pub(crate) const fn view_dimension(dimension: Dimension) -> wgpu::TextureViewDimension {
    match dimension {
        Dimension::D1 | Dimension::D2 => wgpu::TextureViewDimension::D2,
        Dimension::D2Array => wgpu::TextureViewDimension::D2Array,
        Dimension::D3 => wgpu::TextureViewDimension::D3,
        Dimension::Cube => wgpu::TextureViewDimension::Cube,
        Dimension::CubeArray => wgpu::TextureViewDimension::CubeArray,
    }
}

pub(crate) const fn index_format(format: IndexFormat) -> wgpu::IndexFormat {
    match format {
        IndexFormat::U16 => wgpu::IndexFormat::Uint16,
        IndexFormat::U32 => wgpu::IndexFormat::Uint32,
    }
}

/// The variant finishes the decoding of `Color`, `UDec3` and `Dec3N`.
pub(crate) const fn vertex_format(decl_type: DeclType) -> wgpu::VertexFormat {
    use wgpu::VertexFormat as W;
    match decl_type {
        DeclType::Float1 => W::Float32,
        DeclType::Float2 => W::Float32x2,
        DeclType::Float3 => W::Float32x3,
        DeclType::Float4 => W::Float32x4,
        DeclType::Color | DeclType::UByte4N => W::Unorm8x4,
        DeclType::UByte4 => W::Uint8x4,
        DeclType::Byte4 => W::Sint8x4,
        DeclType::Byte4N => W::Snorm8x4,
        DeclType::Short2 => W::Sint16x2,
        DeclType::Short4 => W::Sint16x4,
        DeclType::Short2N => W::Snorm16x2,
        DeclType::Short4N => W::Snorm16x4,
        DeclType::UShort2 => W::Uint16x2,
        DeclType::UShort4 => W::Uint16x4,
        DeclType::UShort2N => W::Unorm16x2,
        DeclType::UShort4N => W::Unorm16x4,
        DeclType::Half2 => W::Float16x2,
        DeclType::Half4 => W::Float16x4,
        DeclType::UInt1 | DeclType::UDec3 | DeclType::Dec3N => W::Uint32,
        DeclType::UInt2 => W::Uint32x2,
        DeclType::UInt3 => W::Uint32x3,
        DeclType::UInt4 => W::Uint32x4,
        DeclType::Int1 => W::Sint32,
        DeclType::Int2 => W::Sint32x2,
        DeclType::Int3 => W::Sint32x3,
        DeclType::Int4 => W::Sint32x4,
        DeclType::UDec4N => W::Unorm10_10_10_2,
    }
}

pub(crate) fn color(color: glam::Vec4) -> wgpu::Color {
    let [r, g, b, a] = color.as_dvec4().to_array();
    wgpu::Color { r, g, b, a }
}
