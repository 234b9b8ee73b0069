//! Direct3D 10's state objects, in terms of Direct3D 9's states. Most of their values have the same numbers.

use relume_types::RenderStateType as R;
use relume_types::*;

use super::target::{Target, look_up};
use super::{ObjectType, State};

/// The states of an object: Direct3D 10's name, if it has one, and the default.
type Table = &'static [(&'static str, RenderState)];

const BLEND: Table = &[
    ("", RenderState::AlphaBlendEnable(false)),
    ("", RenderState::BlendTargets(0)),
    ("", RenderState::SeparateAlphaBlendEnable(true)),
    ("AlphaToCoverageEnable", RenderState::AlphaToCoverageEnable(false)),
    ("SrcBlend", RenderState::SrcBlend(Blend::One)),
    ("DestBlend", RenderState::DestBlend(Blend::Zero)),
    ("BlendOp", RenderState::BlendOp(BlendOp::Add)),
    ("SrcBlendAlpha", RenderState::SrcBlendAlpha(Blend::One)),
    ("DestBlendAlpha", RenderState::DestBlendAlpha(Blend::Zero)),
    ("BlendOpAlpha", RenderState::BlendOpAlpha(BlendOp::Add)),
    ("", RenderState::ColorWriteEnable(ColorWrite::all())),
    ("", RenderState::ColorWriteEnable1(ColorWrite::all())),
    ("", RenderState::ColorWriteEnable2(ColorWrite::all())),
    ("", RenderState::ColorWriteEnable3(ColorWrite::all())),
    ("", RenderState::ColorWriteEnable4(ColorWrite::all())),
    ("", RenderState::ColorWriteEnable5(ColorWrite::all())),
    ("", RenderState::ColorWriteEnable6(ColorWrite::all())),
    ("", RenderState::ColorWriteEnable7(ColorWrite::all())),
];
/// How many render targets there are. [`BLEND`] ends with the write mask of each.
const TARGETS: usize = 8;

const DEPTH_STENCIL: Table = &[
    ("DepthEnable", RenderState::ZEnable(true)),
    ("DepthWriteMask", RenderState::ZWriteEnable(true)),
    ("DepthFunc", RenderState::ZFunc(Compare::Less)),
    ("StencilEnable", RenderState::StencilEnable(false)),
    ("StencilReadMask", RenderState::StencilMask(0xFF)),
    ("StencilWriteMask", RenderState::StencilWriteMask(0xFF)),
    ("", RenderState::TwoSidedStencilMode(true)),
    ("FrontFaceStencilFail", RenderState::StencilFail(StencilOp::Keep)),
    ("FrontFaceStencilDepthFail", RenderState::StencilZFail(StencilOp::Keep)),
    ("FrontFaceStencilPass", RenderState::StencilPass(StencilOp::Keep)),
    ("FrontFaceStencilFunc", RenderState::StencilFunc(Compare::Always)),
    ("BackFaceStencilFail", RenderState::CcwStencilFail(StencilOp::Keep)),
    ("BackFaceStencilDepthFail", RenderState::CcwStencilZFail(StencilOp::Keep)),
    ("BackFaceStencilPass", RenderState::CcwStencilPass(StencilOp::Keep)),
    ("BackFaceStencilFunc", RenderState::CcwStencilFunc(Compare::Always)),
];

const RASTERIZER: Table = &[
    ("FillMode", RenderState::FillMode(Fill::Solid)),
    ("CullMode", RenderState::CullMode(Cull::CounterClockwise)),
    ("FrontCounterClockwise", RenderState::FrontCounterClockwise(false)),
    ("DepthBias", RenderState::DepthBiasUnits(0)),
    ("DepthBiasClamp", RenderState::DepthBiasClamp(0.0)),
    ("SlopeScaledDepthBias", RenderState::SlopeScaleDepthBias(0.0)),
    ("DepthClipEnable", RenderState::DepthClipEnable(true)),
    ("ScissorEnable", RenderState::ScissorTestEnable(false)),
    ("MultisampleEnable", RenderState::MultisampleAntialias(false)),
    ("AntialiasedLineEnable", RenderState::AntialiasedLineEnable(false)),
];

pub(super) const SAMPLER_DEFAULTS: &[SamplerState] = &[
    SamplerState::AddressU(Address::Clamp),
    SamplerState::AddressV(Address::Clamp),
    SamplerState::AddressW(Address::Clamp),
    SamplerState::BorderColor(glam::Vec4::ZERO),
    SamplerState::MagFilter(Filter::Linear),
    SamplerState::MinFilter(Filter::Linear),
    SamplerState::MipFilter(Filter::Linear),
    SamplerState::MipMapLodBias(0.0),
    SamplerState::MaxMipLevel(0),
    SamplerState::MaxAnisotropy(16),
    SamplerState::SrgbTexture(false),
    SamplerState::ComparisonFunc(Compare::Never),
    SamplerState::MinLod(0.0),
    SamplerState::MaxLod(f32::MAX),
];

/// `D3D10_FILTER`: a bit each for linear minification, magnification and mip filtering.
const FILTERS: &[(&str, u32)] = &[
    ("MIN_MAG_MIP_POINT", 0x00),
    ("MIN_MAG_POINT_MIP_LINEAR", 0x01),
    ("MIN_POINT_MAG_LINEAR_MIP_POINT", 0x04),
    ("MIN_POINT_MAG_MIP_LINEAR", 0x05),
    ("MIN_LINEAR_MAG_MIP_POINT", 0x10),
    ("MIN_LINEAR_MAG_POINT_MIP_LINEAR", 0x11),
    ("MIN_MAG_LINEAR_MIP_POINT", 0x14),
    ("MIN_MAG_MIP_LINEAR", 0x15),
    ("ANISOTROPIC", ANISOTROPIC),
];
const ANISOTROPIC: u32 = 0x55;
/// Whether a sampler compares follows from how the shader declares it.
const COMPARISON: u32 = 0x80;

fn table(kind: ObjectType) -> Table {
    match kind {
        ObjectType::BlendState => BLEND,
        ObjectType::DepthStencilState => DEPTH_STENCIL,
        ObjectType::RasterizerState => RASTERIZER,
        _ => &[],
    }
}

/// Every state that an object sets, with its default.
pub(super) fn defaults(kind: ObjectType) -> impl Iterator<Item = RenderState> {
    table(kind).iter().map(|&(_, state)| state)
}

/// The state `name[index]` of an object. All render targets blend by one formula, whatever its index.
pub(super) fn target(kind: ObjectType, name: &str, index: u32) -> Option<Target> {
    let is = |known: &str| kind == ObjectType::BlendState && known.eq_ignore_ascii_case(name);
    match index as usize {
        TARGETS.. => None,
        _ if is("BlendEnable") => Some(Target::BlendEnable(index)),
        target if is("RenderTargetWriteMask") => {
            Some(Target::Render(BLEND[BLEND.len() - TARGETS + target].1.state_type()))
        }
        _ => look_up(table(kind), name).map(|state| Target::Render(state.state_type())),
    }
}

/// What Direct3D 10 adds to a pass's assignments.
pub(super) fn pass_state(name: &str) -> Option<Target> {
    let states = [
        ("BlendState", Target::StateObject(ObjectType::BlendState)),
        ("DepthStencilState", Target::StateObject(ObjectType::DepthStencilState)),
        ("RasterizerState", Target::StateObject(ObjectType::RasterizerState)),
        ("AB_BlendFactor", Target::Render(R::BlendFactor)),
        ("AB_SampleMask", Target::Render(R::MultisampleMask)),
        ("DS_StencilRef", Target::Render(R::StencilRef)),
    ];
    look_up(&states, name)
}

/// The pass states that a `Set...` call's arguments go to.
pub(super) fn call_arguments(name: &str) -> Option<&'static [&'static str]> {
    let calls: [(_, &[_]); 10] = [
        ("SetVertexShader", &["VertexShader"]),
        ("SetGeometryShader", &["GeometryShader"]),
        ("SetPixelShader", &["PixelShader"]),
        ("SetHullShader", &["HullShader"]),
        ("SetDomainShader", &["DomainShader"]),
        ("SetComputeShader", &["ComputeShader"]),
        ("SetBlendState", &["BlendState", "AB_BlendFactor", "AB_SampleMask"]),
        ("SetDepthStencilState", &["DepthStencilState", "DS_StencilRef"]),
        ("SetRasterizerState", &["RasterizerState"]),
        ("GenerateMips", &["GenerateMips"]),
    ];
    look_up(&calls, name)
}

pub(super) fn value_named(target: Target, name: &str) -> Option<u32> {
    match target {
        // These are the numbers of `CW` and `CCW`, which is right while clockwise is the front.
        Target::Render(R::CullMode) => look_up(&[("Front", 2), ("Back", 3)], name),
        Target::Render(R::ZWriteEnable) => look_up(&[("Zero", 0), ("All", 1)], name),
        Target::Filter(_) => match name.to_ascii_uppercase().strip_prefix("COMPARISON_") {
            Some(name) => look_up(FILTERS, name).map(|filter| filter | COMPARISON),
            // In `fx_2_0`, Microsoft's compiler takes one of Direct3D 9's filters for all three.
            None => look_up(FILTERS, name).or(look_up(&[("Point", 0x00), ("Linear", 0x15)], name)),
        },
        _ => None,
    }
}

pub(super) fn is_blend_formula(target: Target) -> bool {
    matches!(
        target,
        Target::Render(
            R::SrcBlend | R::DestBlend | R::BlendOp | R::SrcBlendAlpha | R::DestBlendAlpha | R::BlendOpAlpha
        )
    )
}

/// Whether a name is one of the blend factors that read a pixel shader's second colour.
pub(super) fn is_dual_source(name: &str) -> bool {
    name.to_ascii_uppercase().contains("SRC1_")
}

/// Passes on the states of the targets that only Direct3D 10 has, or gives `None` for a wrong value.
pub(super) fn states(target: Target, value: u32, emit: &mut impl FnMut(State)) -> Option<()> {
    match target {
        Target::Filter(slot) => {
            let (_, bits) = FILTERS.iter().find(|&&(_, bits)| bits == value & !COMPARISON)?;
            let filter = |bit: u32| if bits & bit == 0 { Filter::Point } else { Filter::Linear };
            let area = |bit| if *bits == ANISOTROPIC { Filter::Anisotropic } else { filter(bit) };
            let states = [
                SamplerState::MinFilter(area(0x10)),
                SamplerState::MagFilter(area(4)),
                SamplerState::MipFilter(filter(1)),
            ];
            states.into_iter().for_each(|state| emit(State::Sampler(slot, state)));
        }
        Target::BlendEnable(index) => emit(State::Render(RenderState::BlendTargets(u32::from(value != 0) << index))),
        _ => return None,
    }
    Some(())
}

/// Adds one of an object's states to those before it.
pub(super) fn accumulate(states: &mut RenderStates, state: RenderState) {
    match state {
        RenderState::BlendTargets(target) => {
            states.blend_targets |= target;
            states.alpha_blend_enable = states.blend_targets != 0;
        }
        other => _ = states.set(other),
    }
}

/// Turns a rasteriser state's front and back into windings.
pub(super) fn finish(states: &mut RenderStates) {
    states.cull_mode = match states.cull_mode {
        Cull::Clockwise if states.front_counter_clockwise => Cull::CounterClockwise,
        Cull::CounterClockwise if states.front_counter_clockwise => Cull::Clockwise,
        other => other,
    };
}
