use relume::glam::{IVec4, Mat4, Vec3, Vec4};
use relume::*;

use super::{cover, pixel};
use crate::rig::{filled, on_each_backend, screen};

fn source(text: &str) -> EffectSource<'_> {
    EffectSource::Text { name: "lone.hlsl", text }
}

/// Compiles and sets the pixel shader `main`.
fn shade(device: &mut Device, text: &str) -> ConstantTable {
    let (shader, table) = PixelShader::load(device, source(text), "main", "ps_3_0", &Default::default()).unwrap();
    device.set_pixel_shader(&shader);
    table
}

#[test]
fn registers_read_the_constants_and_samplers_of_the_device() {
    on_each_backend(|device| {
        shade(
            device,
            "float step : register(c3); int count : register(i1); bool lit : register(b2); sampler map : register(s2);
            float4 main() : COLOR {
                float sum = 0;
                for (int i = 0; i < count; i++) sum += step;
                return float4(sum, lit, tex2D(map, 0).b, 1);
            }",
        );
        device.set_pixel_shader_constant_f(3, &[Vec4::splat(0.2)]);
        device.set_pixel_shader_constant_i(1, &[IVec4::new(3, 0, 1, 0)]);
        device.set_pixel_shader_constant_b(2, &[true]);
        device.set_texture(2, &filled(device, [1, 1], Pool::Managed, Color::BLUE));
        cover(device, 0.5);
        assert_eq!(pixel(device), [153, 255, 255, 255]);
    });
}

#[test]
fn constants_are_set_by_name_and_start_as_their_defaults() {
    on_each_backend(|device| {
        let text = "float red = 0.2; int2 rest; float4 main(uniform bool opaque) : COLOR { return float4(red, rest / 255.0, opaque); }";
        let mut table = shade(device, text);
        table.set_defaults(device);
        table.set_ints(device, "rest", &[7, 9]).unwrap();
        table.set(device, "opaque", true).unwrap();
        cover(device, 0.5);
        assert_eq!(pixel(device), [51, 7, 9, 255]);
        assert_eq!(device.get_pixel_shader_constant_f(table.registers("rest").unwrap().start).y, 9.0);
    });
}

#[test]
fn a_matrix_lies_transposed_in_its_registers() {
    on_each_backend(|device| {
        let text = "float4x4 move; float4 main(float4 position : POSITION) : POSITION { return mul(position, move); }";
        let (shader, mut table) =
            VertexShader::load(device, source(text), "main", "vs_2_0", &Default::default()).unwrap();
        device.set_vertex_shader(&shader);
        shade(device, "float4 main() : COLOR { return 1; }");
        let moved = Mat4::from_translation(Vec3::X * 1.75);
        table.set(device, "move", moved).unwrap();
        assert_eq!(device.get_vertex_shader_constant_f(0), moved.row(0));
        cover(device, 0.5);
        assert_eq!(screen(device), "..WW ..WW ..WW ..WW");
    });
}

#[test]
fn a_missing_entry_point_or_a_wrong_profile_is_named() {
    let device = Device::new(&DeviceDesc::headless(4, 4)).unwrap();
    let text = "float4 main() : COLOR { return 1; }";
    for (entry, profile, named) in [("other", "ps_2_0", "`other`"), ("main", "vs_2_0", "`vs_2_0`")] {
        let error = PixelShader::load(&device, source(text), entry, profile, &Default::default()).err().unwrap();
        assert!(error.to_string().contains(named), "{error}");
    }
}
