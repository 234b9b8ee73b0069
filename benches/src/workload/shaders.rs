//! The workloads' WGSL. Effects and baselines share it, so they do the same arithmetic.
//!
//! Each file reads `params` (what a draw changes), `constants`, `map0`... and `smooth_wrap`, and leaves
//! their declarations to the implementation.

use super::Workload;
use super::assets::TABLE_LENGTH;

/// The types and entry points of a workload's `effect`-th effect.
pub fn body(workload: Workload, effect: u32) -> String {
    match workload {
        Workload::Same | Workload::Meshes | Workload::Materials | Workload::States => {
            include_str!("shaders/textured.wgsl").into()
        }
        Workload::Thrash | Workload::Scene => {
            format!("const EFFECT = {effect}.0;\n{}", include_str!("shaders/tinted.wgsl"))
        }
        Workload::Fat => {
            let terms: String = (0..TABLE_LENGTH).map(|k| format!("sum += constants.table[{k}];\n")).collect();
            let sum = format!("fn table_sum() -> vec4f {{\nvar sum = vec4f();\n{terms}return sum;\n}}");
            format!("const TABLE_LENGTH = {TABLE_LENGTH};\n{sum}\n{}", include_str!("shaders/fat.wgsl"))
        }
        Workload::Fixed => include_str!("shaders/lit.wgsl").into(),
        Workload::Up | Workload::Dynamic => include_str!("shaders/quad.wgsl").into(),
        Workload::Fill => include_str!("shaders/layer.wgsl").into(),
    }
}

pub const SAMPLER_BINDING: u32 = 0;
pub const CONSTANTS_BINDING: u32 = 1;
pub const PARAMS_BINDING: u32 = 2;
pub const FIRST_MAP_BINDING: u32 = 3;

/// The declarations of all but `params`. The textures go in `maps_group`, the rest in group 0.
pub fn declarations(workload: Workload, maps_group: u32) -> String {
    let mut text = format!("@group(0) @binding({SAMPLER_BINDING}) var smooth_wrap: sampler;\n");
    if matches!(workload, Workload::Fat | Workload::Fixed) {
        text += &format!("@group(0) @binding({CONSTANTS_BINDING}) var<uniform> constants: Constants;\n");
    }
    for map in 0..workload.textures_per_draw() {
        text += &format!("@group({maps_group}) @binding({}) var map{map}: texture_2d<f32>;\n", FIRST_MAP_BINDING + map);
    }
    text
}

/// A whole effect, in relume's format.
pub fn effect(workload: Workload, effect: u32) -> String {
    format!(
        "{}{}
        @group(0) @binding({PARAMS_BINDING}) var<uniform> params: Params;
        /*fx
        sampler smooth_wrap = sampler_state {{ MinFilter = Linear; MagFilter = Linear; AddressU = Wrap; AddressV = Wrap; }};
        technique Main {{ pass {{ VertexShader = transform; PixelShader = shade; }} }}
        */",
        declarations(workload, 1),
        body(workload, effect),
    )
}
