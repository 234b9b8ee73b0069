//! Effects and lone shaders, where the conformance cases cannot reach: reflection, pools, errors, Direct3D 10.

mod model4;
mod parameters;
mod passes;
mod shaders;
mod state_objects;

use relume::*;

const PLACE: &str = "float4 place(float4 position : POSITION) : SV_Position { return position; }";

/// An effect of Direct3D 9 whose pixel shader returns `color`.
#[track_caller]
fn effect_of(device: &Device, globals: &str, color: &str) -> Effect {
    Effect::from_source(device, &source_of(globals, color)).unwrap()
}

fn source_of(globals: &str, color: &str) -> String {
    format!(
        "{globals}\n{PLACE} float4 shade() : COLOR {{ return {color}; }}
        technique {{ pass {{ VertexShader = compile vs_3_0 place(); PixelShader = compile ps_3_0 shade(); }} }}"
    )
}

/// Draws a clockwise triangle over the whole target, at depth `z`.
#[track_caller]
fn cover(device: &mut Device, z: f32) {
    device.set_fvf(Fvf::XYZ);
    device.draw_primitive_up(Primitive::TriangleList, 1, &[[-2.0, -2.0, z], [-2.0, 6.0, z], [6.0, -2.0, z]]).unwrap();
}

fn pixel(device: &mut Device) -> [u8; 4] {
    device.read_back_buffer().unwrap().pixel(1, 1)
}

/// The colour that the effect's first pass draws.
#[track_caller]
fn painted(device: &mut Device, effect: &mut Effect) -> [u8; 4] {
    device.clear(Clear::all(Color::BLACK)).unwrap();
    effect.begin_pass(device, 0).unwrap();
    cover(device, 0.5);
    effect.end_pass(device).unwrap();
    pixel(device)
}
