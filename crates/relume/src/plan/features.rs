//! The states that variants carry out, and the constants that they read for it.

use glam::{Vec4, vec4};
use relume_types::{Compare, FogMode, Shade, Wrap};

use super::Targets;
use crate::Conventions;
use crate::state::{CLIP_PLANES, Row, State};
use crate::variant::{Features, Fog, system};

pub(super) fn features(state: &State, targets: &Targets, fixed_vertex_stage: bool) -> Features {
    let render = &state.render;
    let tests_depth = render.z_enable && targets.depth_format.is_some();
    Features {
        alpha_test: Some(render.alpha_func).filter(|&test| render.alpha_test_enable && test != Compare::Always),
        fog: fog(state),
        clip_planes: if state.is_pretransformed { 0 } else { enabled_planes(state).count() as u8 },
        flat: render.shade_mode == Shade::Flat,
        depth_bias: render.depth_bias != 0.0 && tests_depth,
        no_depth_buffer: targets.depth_format.is_none() || targets.attachments.depth_read_only,
        unclipped_depth: state.is_pretransformed && !tests_depth,
        targets: targets.colors.map(|color| color.map(|color| color.scalar)),
        encodings: targets.colors.map(|color| color.map_or_default(|color| color.encoding)),
        point_cull: None,
        wraps: if fixed_vertex_stage { wraps_by_stage(state) } else { render.wraps() },
    }
}

fn fog(state: &State) -> Fog {
    match state.render.fog_table_mode {
        _ if !state.render.fog_enable => Fog::Off,
        FogMode::None => Fog::Vertex,
        // Microsoft's "Pixel Fog (Direct3D 9)": an affine projection turns eye-relative fog into fog by depth.
        mode if state.projection.row(3) == Vec4::W => Fog::TableByDepth(mode),
        mode => Fog::TableByW(mode),
    }
}

/// `WRAPn` counts a vertex's sets of coordinates, and the fixed-function stage writes one for each texture stage.
fn wraps_by_stage(state: &State) -> [Wrap; 16] {
    let by_set = state.render.wraps();
    std::array::from_fn(|stage| {
        let set = state.stages.get(stage).map(|stage| stage.tex_coord_index.set as usize);
        set.and_then(|set| by_set.get(set).copied()).unwrap_or_default()
    })
}

fn enabled_planes(state: &State) -> impl Iterator<Item = Vec4> {
    (0..CLIP_PLANES)
        .filter(|plane| state.render.clip_plane_enable >> plane & 1 != 0)
        .map(|plane| state.clip_planes[plane])
}

pub(super) fn system_rows(state: &State, fixed_vertex_stage: bool) -> [Row; system::SAMPLINGS as usize] {
    let (render, viewport) = (&state.render, &state.viewport);
    let mut rows = [Vec4::ZERO; system::SAMPLINGS as usize];
    let mut set = |row: u32, value| rows[row as usize] = value;

    // Direct3D 9 puts pixel centres on whole coordinates, and wgpu on halves. Clip space is two units across.
    // Source: Microsoft's "Directly Mapping Texels to Pixels (Direct3D 9)".
    let [x, y] = [viewport.width, viewport.height].map(|pixels| 1.0 / pixels.max(1) as f32);
    let shift = f32::from(state.conventions == Conventions::Direct3D9);
    set(system::VIEWPORT, vec4(x, y, shift * x, -shift * y));

    let range = viewport.max_z - viewport.min_z;
    // Where the range is empty, the viewport takes the bias.
    let bias = if range > 0.0 { render.depth_bias / range } else { 0.0 };
    set(system::POINT_AND_BIAS, vec4(render.point_size, render.point_size_min, render.point_size_max, bias));
    set(system::FOG_COLOR_AND_ALPHA_REF, Vec4::from(render.fog_color).with_w((render.alpha_ref & 0xFF) as f32));
    set(system::FOG, vec4(render.fog_start, render.fog_end, render.fog_density, 0.0));

    // A plane is in clip space for a vertex shader, and in world space for fixed function.
    for (row, plane) in (system::CLIP_PLANES..).zip(enabled_planes(state)) {
        let in_camera_space = || (state.view.as_dmat4().inverse().transpose() * plane.as_dvec4()).as_vec4();
        set(row, if fixed_vertex_stage { in_camera_space() } else { plane });
    }
    bytemuck::cast(rows)
}
