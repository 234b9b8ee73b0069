//! The states that a pipeline holds: rasterising, depth, stencil and blending.

use relume_fx::shader::Scalar;
use relume_types::{Blend, BlendOp, Compare, Fill, RenderStates, StencilOp};

use super::targets::{ColorFormat, Targets};
use crate::Result;
use crate::error::unsupported;
use crate::gpu::{Gpu, Output, blend_factor, blend_operation, compare_function, culled_face, stencil_operation};

pub(super) fn output(gpu: &Gpu, render: &RenderStates, targets: &Targets) -> Result<Output> {
    let used = targets.colors.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    let color = |index: usize| targets.colors[index].map(|color| color_target(render, index, color)).transpose();
    let multisampled = targets.samples > 1;
    Ok(Output {
        primitive: primitive(gpu, render)?,
        depth_stencil: targets.depth_format.map(|format| depth_stencil(gpu, render, format)).transpose()?,
        multisample: wgpu::MultisampleState {
            count: targets.samples,
            mask: if multisampled { render.multisample_mask.into() } else { !0 },
            alpha_to_coverage_enabled: multisampled && render.alpha_to_coverage_enable,
        },
        targets: (0..used).map(color).collect::<Result<_>>()?,
    })
}

fn primitive(gpu: &Gpu, render: &RenderStates) -> Result<wgpu::PrimitiveState> {
    let wireframe = render.fill_mode == Fill::Wireframe;
    if wireframe && !gpu.caps.wireframe {
        return Err(unsupported!("`Fill::Wireframe`, on this adapter,"));
    } else if !render.depth_clip_enable && !gpu.features.contains(wgpu::Features::DEPTH_CLIP_CONTROL) {
        return Err(unsupported!("`DepthClipEnable(false)`, on this adapter,"));
    }
    Ok(wgpu::PrimitiveState {
        front_face: if render.front_counter_clockwise { wgpu::FrontFace::Ccw } else { wgpu::FrontFace::Cw },
        cull_mode: culled_face(render.cull_mode, render.front_counter_clockwise),
        polygon_mode: if wireframe { wgpu::PolygonMode::Line } else { wgpu::PolygonMode::Fill },
        unclipped_depth: !render.depth_clip_enable,
        ..Default::default()
    })
}

fn depth_stencil(gpu: &Gpu, render: &RenderStates, format: wgpu::TextureFormat) -> Result<wgpu::DepthStencilState> {
    let finite = |value: f32| if value.is_finite() { value } else { 0.0 };
    let bias = wgpu::DepthBiasState {
        constant: render.depth_bias_units,
        slope_scale: finite(render.slope_scale_depth_bias),
        clamp: finite(render.depth_bias_clamp),
    };
    if bias.clamp != 0.0 && !gpu.downlevel.contains(wgpu::DownlevelFlags::DEPTH_BIAS_CLAMP) {
        return Err(unsupported!("`DepthBiasClamp`, on this adapter,"));
    }
    Ok(wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(render.z_enable && render.z_write_enable),
        depth_compare: Some(compare_function(if render.z_enable { render.z_func } else { Compare::Always })),
        stencil: if render.stencil_enable && format.has_stencil_aspect() {
            stencil(render)
        } else {
            Default::default()
        },
        bias,
    })
}

fn stencil(render: &RenderStates) -> wgpu::StencilState {
    let face = |test, operations: [StencilOp; 3]| {
        let [fail_op, depth_fail_op, pass_op] = operations.map(stencil_operation);
        wgpu::StencilFaceState { compare: compare_function(test), fail_op, depth_fail_op, pass_op }
    };
    let clockwise = face(render.stencil_func, [render.stencil_fail, render.stencil_z_fail, render.stencil_pass]);
    let other = match render.two_sided_stencil_mode {
        true => {
            face(render.ccw_stencil_func, [render.ccw_stencil_fail, render.ccw_stencil_z_fail, render.ccw_stencil_pass])
        }
        false => clockwise,
    };
    let (front, back) = if render.front_counter_clockwise { (other, clockwise) } else { (clockwise, other) };
    wgpu::StencilState {
        front,
        back,
        read_mask: render.stencil_mask & 0xFF,
        write_mask: render.stencil_write_mask & 0xFF,
    }
}

fn color_target(render: &RenderStates, index: usize, color: ColorFormat) -> Result<wgpu::ColorTargetState> {
    // Direct3D does not blend integers.
    let blends = render.alpha_blend_enable && render.blend_targets >> index & 1 != 0 && color.scalar == Scalar::Float;
    if blends && !color.blendable {
        return Err(unsupported!("blending into render target {index}, with its format on this adapter,"));
    }
    let asked = wgpu::ColorWrites::from_bits_truncate(render.color_writes()[index].bits().into());
    Ok(wgpu::ColorTargetState {
        format: color.format,
        blend: blends.then(|| blend(render)),
        write_mask: asked & color.channels,
    })
}

fn blend(render: &RenderStates) -> wgpu::BlendState {
    let color = component(render.src_blend, render.dest_blend, render.blend_op);
    let mut alpha = match render.separate_alpha_blend_enable {
        true => component(render.src_blend_alpha, render.dest_blend_alpha, render.blend_op_alpha),
        false => color,
    };
    // Direct3D 12 takes no colour as a factor of alpha. For alpha, these are the same.
    for factor in [&mut alpha.src_factor, &mut alpha.dst_factor] {
        use wgpu::BlendFactor::*;
        *factor = match *factor {
            Src => SrcAlpha,
            OneMinusSrc => OneMinusSrcAlpha,
            Dst => DstAlpha,
            OneMinusDst => OneMinusDstAlpha,
            SrcAlphaSaturated => One,
            other => other,
        };
    }
    wgpu::BlendState { color, alpha }
}

fn component(source: Blend, dest: Blend, op: BlendOp) -> wgpu::BlendComponent {
    let (source, dest) = match source {
        _ if matches!(op, BlendOp::Min | BlendOp::Max) => (Blend::One, Blend::One),
        Blend::BothSrcAlpha => (Blend::SrcAlpha, Blend::InvSrcAlpha),
        Blend::BothInvSrcAlpha => (Blend::InvSrcAlpha, Blend::SrcAlpha),
        _ => (source, dest),
    };
    wgpu::BlendComponent {
        src_factor: blend_factor(source),
        dst_factor: blend_factor(dest),
        operation: blend_operation(op),
    }
}
