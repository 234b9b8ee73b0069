use std::assert_matches;

use relume::bytemuck::{self, Pod, Zeroable};
use relume::glam::{Mat4, Vec3, Vec4};
use relume::*;

use super::{cover, effect_of, painted, pixel, source_of};
use crate::rig::{filled, on_each_backend};

const LIGHTS: &str = "struct Light { float3 color; bool on; int level; }; Light lights[2];";

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Lamp {
    color: [f32; 3],
    on: u32,
    level: i32,
}

impl ParameterStruct for Lamp {}

fn in_pool(device: &Device, pool: &EffectPool, text: &str) -> Result<Effect> {
    let options = EffectOptions { pool: Some(pool.clone()), ..Default::default() };
    Effect::load(device, EffectSource::Text { name: "pooled.fx", text }, &options)
}

#[test]
fn a_struct_takes_packed_bytes_a_rust_struct_or_a_path() {
    on_each_backend(|device| {
        let color = "float4(lights[1].on ? lights[1].color : 0, lights[1].level) / 255";
        let mut effect = effect_of(device, LIGHTS, color);
        let lamp = Lamp { color: [1.0, 2.0, 3.0], on: 1, level: 4 };
        effect.set_bytes("lights", bytemuck::bytes_of(&[Lamp::zeroed(), lamp])).unwrap();
        assert_eq!(painted(device, &mut effect), [1, 2, 3, 4]);

        let second = effect.parameter::<Lamp>("lights[1]").unwrap();
        effect.set(second, Lamp { level: 9, ..lamp });
        effect.set_value("lights[1].color", Vec3::new(6.0, 7.0, 8.0)).unwrap();
        assert_eq!(painted(device, &mut effect), [6, 7, 8, 9]);
        assert_eq!(effect.get(second).unwrap(), Lamp { color: [6.0, 7.0, 8.0], on: 1, level: 9 });
    });
}

#[test]
fn getters_give_initial_values_and_what_was_set() {
    let device = Device::new(&DeviceDesc::headless(4, 4)).unwrap();
    let globals =
        r#"string title = "A" "B"; int2 counts = { 2 + 1, 4 }; float2x2 turn : Turn <float most = 2;>; texture map;"#;
    let mut effect = effect_of(&device, globals, "0");
    assert_eq!(effect.get_string("title").unwrap(), "AB");
    assert_eq!(effect.get_floats("counts").unwrap(), [3.0, 4.0]);

    let turn = effect.parameter_by_semantic::<Mat4>("TURN").unwrap();
    effect.set(turn, Mat4::from_cols_array(&std::array::from_fn(|at| at as f32)));
    assert_eq!(effect.get_ints("turn").unwrap(), [0, 1, 4, 5]);
    assert_eq!(effect.description().parameters()[2].annotation("most").unwrap().floats(), [2.0]);

    let (map, texture) = (effect.texture_parameter("map").unwrap(), filled(&device, [1, 1], Pool::Managed, Color::RED));
    effect.set_texture(map, &texture);
    assert_eq!(effect.get_texture(&device, map).unwrap(), Some(texture));
}

#[test]
fn a_clone_takes_the_same_handles_and_keeps_its_own_values() {
    on_each_backend(|device| {
        let mut first = effect_of(device, "float4 tint = { 1, 0, 0, 1 };", "tint");
        let (tint, mut second) = (first.parameter("tint").unwrap(), first.clone());
        second.set(tint, Color::GREEN);
        assert_eq!(painted(device, &mut first), [255, 0, 0, 255]);
        assert_eq!(painted(device, &mut second), [0, 255, 0, 255]);
    });
}

#[test]
fn a_pool_shares_only_what_is_declared_shared() {
    on_each_backend(|device| {
        let pool = EffectPool::new();
        let globals =
            "shared float red = 1; float green; shared texture map; sampler s = sampler_state { Texture = <map>; };";
        let text = source_of(globals, "float4(red, green, tex2D(s, 0).b, 1)");
        let mut first = in_pool(device, &pool, &text).unwrap();
        let mut second = in_pool(device, &pool, &text.replace("red = 1", "red = 0")).unwrap();
        assert_eq!(painted(device, &mut second), [255, 0, 0, 255]);

        first.set_value("red", 0.2_f32).unwrap();
        first.set_value("green", 1.0_f32).unwrap();
        first.set_texture(first.parameter("map").unwrap(), &filled(device, [1, 1], Pool::Managed, Color::BLUE));
        assert_eq!(second.get_floats("red").unwrap(), [0.2]);
        assert_eq!(painted(device, &mut second), [51, 0, 255, 255]);
        assert_matches!(in_pool(device, &pool, "shared int red;"), Err(Error::ParameterType { .. }));
    });
}

#[test]
fn the_hundredth_parameter_is_committed_like_the_first() {
    on_each_backend(|device| {
        let globals: String = (0..100).map(|index| format!("float p{index};")).collect();
        let mut effect = effect_of(device, &globals, "float4(p0, p70, p99, 1)");
        effect.begin_pass(device, 0).unwrap();
        for (name, expected) in [("p99", [0, 0, 255, 255]), ("p0", [255, 0, 255, 255]), ("p70", [255; 4])] {
            effect.set(effect.parameter(name).unwrap(), 1.0_f32);
            effect.commit_changes(device);
            cover(device, 0.5);
            assert_eq!(pixel(device), expected);
        }
    });
}

#[test]
fn a_wrong_name_type_size_or_handle_is_an_error() {
    let mut device = Device::new(&DeviceDesc::headless(4, 4)).unwrap();
    let [mut effect, other] = ["float4 tint;"; 2].map(|globals| effect_of(&device, globals, "tint"));
    assert_matches!(effect.parameter::<Vec4>("Tint"), Err(Error::UnknownParameter { .. }));
    assert_matches!(effect.parameter::<Mat4>("tint"), Err(Error::ParameterType { .. }));
    assert_matches!(effect.set_bytes("tint", &[1; 20]), Err(Error::ParameterType { .. }));

    effect.set(other.parameter("tint").unwrap(), Vec4::ONE);
    assert_matches!(effect.begin_pass(&mut device, 0), Err(Error::ForeignParameter { .. }));
    assert_eq!(painted(&mut device, &mut effect), [0; 4]);
}
