//! Direct3D 10's state objects, and its way of applying a pass.

use relume::glam::Vec4;
use relume::*;

use super::{PLACE, cover, pixel};
use crate::rig::on_each_backend;

/// An effect that paints `tint`, with a pass for each of `calls`.
#[track_caller]
fn effect_of(device: &Device, objects: &str, calls: &[&str]) -> Effect {
    let shaders = "SetVertexShader(CompileShader(vs_4_0, place())); SetPixelShader(CompileShader(ps_4_0, shade()));";
    let passes: String = calls.iter().map(|call| format!("pass {{ {shaders} {call}; }}")).collect();
    let text = format!(
        "{objects} {PLACE} float4 tint; float4 shade() : SV_Target {{ return tint; }} technique10 {{ {passes} }}"
    );
    Effect::from_source(device, &text).unwrap()
}

#[track_caller]
fn paint(device: &mut Device, effect: &mut Effect, pass: u32, tint: impl Into<Vec4>, z: f32) -> [u8; 4] {
    effect.set_value("tint", tint.into()).unwrap();
    effect.apply(device, pass).unwrap();
    cover(device, z);
    pixel(device)
}

#[test]
fn a_blend_state_stays_until_another_replaces_all_of_it() {
    on_each_backend(|device| {
        let add = "BlendState add { BlendEnable[0] = true; SrcBlend = BLEND_FACTOR; DestBlend = ONE; RenderTargetWriteMask[0] = 3; };";
        let calls = ["SetBlendState(add, float4(0.2, 0.4, 1, 1), ~0)", "", "SetBlendState(NULL, 0, ~0)"];
        let effect = &mut effect_of(device, add, &calls);
        assert_eq!(paint(device, effect, 0, Color::WHITE, 0.5), [51, 102, 0, 255]);
        assert_eq!(paint(device, effect, 1, Color::WHITE, 0.5), [102, 204, 0, 255]);
        assert_eq!(paint(device, effect, 2, Color::BLUE, 0.5), [0, 0, 255, 255]);
    });
}

#[test]
fn a_depth_stencil_state_tests_and_writes() {
    on_each_backend(|device| {
        let objects =
            "DepthStencilState mark { DepthWriteMask = ZERO; StencilEnable = true; FrontFaceStencilPass = REPLACE; };
            DepthStencilState marked { DepthEnable = false; StencilEnable = true; FrontFaceStencilFunc = EQUAL; };";
        let calls =
            ["mark, 5", "marked, 4", "marked, 5", "NULL, 0"].map(|state| format!("SetDepthStencilState({state})"));
        let effect = &mut effect_of(device, objects, &calls.each_ref().map(String::as_str));
        assert_eq!(paint(device, effect, 0, Color::RED, 0.25), [255, 0, 0, 255]);
        assert_eq!(paint(device, effect, 1, Color::GREEN, 0.0), [255, 0, 0, 255]);
        assert_eq!(paint(device, effect, 2, Color::BLUE, 0.0), [0, 0, 255, 255]);
        assert_eq!(paint(device, effect, 3, Color::WHITE, 0.5), [255; 4]);
        // Direct3D 10's default function is `LESS`.
        assert_eq!(paint(device, effect, 3, Color::RED, 0.5), [255; 4]);
    });
}

#[test]
fn a_rasteriser_state_culls_by_its_own_front() {
    on_each_backend(|device| {
        let objects = "RasterizerState all[] = { { CullMode = FRONT; }, { FrontCounterClockwise = true; },
            { CullMode = FRONT; FrontCounterClockwise = true; } }; int pick;";
        let effect = &mut effect_of(device, objects, &["SetRasterizerState(all[pick])"]);
        for (pick, expected) in [(0, [0, 0, 0, 255]), (1, [0, 0, 0, 255]), (2, [255; 4])] {
            effect.set_value("pick", pick).unwrap();
            assert_eq!(paint(device, effect, 0, Color::WHITE, 0.5), expected);
        }
    });
}
