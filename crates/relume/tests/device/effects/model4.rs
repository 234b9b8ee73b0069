//! The language of shader models 4 and 5. Each shader returns its results as bytes.

use relume::bytemuck::cast_slice;
use relume::*;

use super::{PLACE, cover, painted, pixel};
use crate::rig::{filled, on_each_backend, texture_desc};

/// The pixel shader's `body` returns four numbers from 0 to 255.
#[track_caller]
fn effect_of(device: &Device, globals: &str, body: &str) -> Effect {
    let text = format!(
        "{globals}\n{PLACE} float4 bytes(float4 at, bool front) {{ {body} }}
        float4 shade(float4 at : SV_Position, bool front : SV_IsFrontFace) : SV_Target {{ return bytes(at, front) / 255; }}
        technique11 {{ pass {{
            SetVertexShader(CompileShader(vs_5_0, place()));
            SetPixelShader(CompileShader(ps_5_0, shade()));
        }} }}"
    );
    Effect::from_source(device, &text).unwrap()
}

fn set_texture(effect: &mut Effect, name: &str, texture: &Texture) {
    effect.set_texture(effect.parameter(name).unwrap(), texture);
}

#[test]
fn integers_are_exact_and_have_bits() {
    on_each_backend(|device| {
        let body =
            "return float4(big & 0xFF, (big >> 24) ^ 3, negative >> 1 == -4 ? -negative % 4 : 0, countbits(big));";
        let mut effect = effect_of(device, "uint big = 0x80000011; int negative = -7;", body);
        assert_eq!(painted(device, &mut effect), [0x11, 0x83, 3, 3]);
    });
}

#[test]
fn a_switch_shares_labels_and_has_a_default() {
    on_each_backend(|device| {
        let pick = "int first; int pick(int n) { switch (n) { case 0: case 1: return 10; case 2: break; default: return 30; } return 20; }";
        let mut effect =
            effect_of(device, pick, "return float4(pick(first), pick(first + 1), pick(first + 2), pick(first + 3));");
        assert_eq!(painted(device, &mut effect), [10, 10, 20, 30]);
    });
}

#[test]
fn members_of_buffers_are_parameters_whatever_their_offsets() {
    on_each_backend(|device| {
        let globals = "cbuffer Frame : register(b2) { float a : packoffset(c1.y); int2 b : packoffset(c0); } tbuffer More { float c[3]; };";
        let mut effect = effect_of(device, globals, "return float4(a, b, c[b.x]);");
        effect.set_floats("a", &[1.0]).unwrap();
        effect.set_ints("b", &[2, 3]).unwrap();
        effect.set_floats("c", &[0.0, 0.0, 4.0]).unwrap();
        assert_eq!(painted(device, &mut effect), [1, 2, 3, 4]);
    });
}

#[test]
fn texture_objects_are_sampled_loaded_and_measured() {
    on_each_backend(|device| {
        let body = "uint width, height; map.GetDimensions(width, height);
            return float4(map.Sample(smooth, 0.5).r * 255, map.Load(int3(1, 0, 0)).r * 255, map[uint2(0, 0)].r * 255, width * 10 + height);";
        let mut effect = effect_of(device, "Texture2D map; SamplerState smooth;", body);
        let texels = [Color::rgb(20, 0, 0), Color::rgb(100, 0, 0)];
        let map = device.create_texture_with_data(&texture_desc([2, 1], Pool::Managed), cast_slice(&texels)).unwrap();
        set_texture(&mut effect, "map", &map);
        assert_eq!(painted(device, &mut effect), [60, 100, 20, 21]);
    });
}

#[test]
fn layers_and_elements_of_arrays_are_picked_at_run_time() {
    on_each_backend(|device| {
        let globals = "Texture2DArray layers; Texture2D maps[2]; SamplerState s; int which = 1;";
        let mut effect = effect_of(
            device,
            globals,
            "return (layers.Sample(s, float3(0, 0, which)) + maps[which].Sample(s, 0)) * 255;",
        );
        let desc = TextureDesc { kind: TextureKind::Array(2), ..texture_desc([1, 1], Pool::Managed) };
        set_texture(
            &mut effect,
            "layers",
            &device.create_texture_with_data(&desc, cast_slice(&[Color::WHITE, Color::RED])).unwrap(),
        );
        set_texture(&mut effect, "maps[1]", &filled(device, [1, 1], Pool::Managed, Color::BLUE));
        assert_eq!(painted(device, &mut effect), [255, 0, 255, 255]);
    });
}

#[test]
fn buffer_objects_read_a_texture_one_texel_high() {
    on_each_backend(|device| {
        let globals =
            "Buffer<uint> words; struct Pair { uint a; int b; }; StructuredBuffer<Pair> pairs; ByteAddressBuffer raw;";
        let mut effect =
            effect_of(device, globals, "return float4(words.Load(1), pairs[1].a, pairs[1].b, raw.Load(0));");
        let desc = TextureDesc { format: Format::R32Uint, ..texture_desc([4, 1], Pool::Managed) };
        let words = device.create_texture_with_data(&desc, cast_slice(&[5_u32, 6, 7, 8])).unwrap();
        ["words", "pairs", "raw"].into_iter().for_each(|name| set_texture(&mut effect, name, &words));
        assert_eq!(painted(device, &mut effect), [6, 7, 8, 5]);
    });
}

#[test]
fn a_comparison_sampler_compares_with_a_depth_texture() {
    on_each_backend(|device| {
        let desc = TextureDesc {
            format: Format::D32F,
            usage: TextureUsage::DepthStencil,
            ..texture_desc([4, 4], Pool::Default)
        };
        let depth = device.create_texture(&desc).unwrap();
        let own = device.get_depth_stencil_surface();
        device.set_depth_stencil_surface(&depth.surface(0).unwrap()).unwrap();
        device.clear(Clear::depth(0.5)).unwrap();
        device.set_depth_stencil_surface(own.as_ref()).unwrap();

        let globals = "Texture2D shadow; SamplerComparisonState nearer { Filter = COMPARISON_MIN_MAG_MIP_POINT; ComparisonFunc = LESS; };";
        let body = "return float4(shadow.SampleCmp(nearer, 0.5, 0.4), shadow.SampleCmpLevelZero(nearer, 0.5, 0.6), 0, 1) * 255;";
        let mut effect = effect_of(device, globals, body);
        set_texture(&mut effect, "shadow", &depth);
        assert_eq!(painted(device, &mut effect), [255, 0, 0, 255]);
    });
}

#[test]
fn the_position_of_a_pixel_is_its_centre() {
    on_each_backend(|device| {
        let mut effect = effect_of(device, "", "return float4(at.xyz * 10, front);");
        assert_eq!(painted(device, &mut effect), [15, 15, 5, 1]);
    });
}

#[test]
fn interpolation_follows_its_modifiers() {
    on_each_backend(|device| {
        // The pixel lies 3/8 of the way from vertex 0, whose w is 1, to vertex 2, whose w is 3.
        let text = "struct Varyings { float4 at : SV_Position; float smooth : A; noperspective float even : B; nointerpolation float first : C; };
            Varyings place(uint id : SV_VertexID) {
                float w = id == 2 ? 3 : 1;
                Varyings result = { float4(id == 2 ? 1 : -1, id == 1 ? 99 : id ? 0 : -99, 0, 1) * w, id == 2, id == 2, id + 7 };
                return result;
            }
            float4 shade(Varyings v) : SV_Target { return float4(v.smooth * 240, v.even * 240, v.first, 255) / 255; }
            technique10 { pass { SetVertexShader(CompileShader(vs_4_0, place())); SetPixelShader(CompileShader(ps_4_0, shade())); } }";
        device.reset(&DeviceDesc { conventions: Conventions::Direct3D10, ..device.desc().clone() }).unwrap();
        device.clear(Clear::all(Color::BLACK)).unwrap();
        Effect::from_source(device, text).unwrap().apply(device, 0).unwrap();
        cover(device, 0.5);
        assert_eq!(pixel(device), [40, 90, 7, 255]);
    });
}
