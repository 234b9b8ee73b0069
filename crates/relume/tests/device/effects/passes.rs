use std::assert_matches;

use relume::*;

use super::{PLACE, cover, effect_of, painted, pixel};
use crate::rig::on_each_backend;

const SHADE: &str = "float4 shade(uniform float4 color) : COLOR { return color; }";

#[test]
fn a_technique_with_assembly_is_refused_and_the_next_one_draws() {
    on_each_backend(|device| {
        let text = format!(
            "{SHADE}\ntechnique Old {{ pass {{ PixelShader = asm {{ ps_1_1 mov r0, v0 }}; }} }}
            technique New {{ pass {{ PixelShader = compile ps_2_0 shade(1); }} }}"
        );
        let mut effect = Effect::from_source(device, &text).unwrap();
        let refusal = effect.validate_technique("Old").unwrap_err().to_string();
        assert!(refusal.contains("assembly shader at line 2"), "{refusal}");
        assert_matches!(effect.begin(device), Err(Error::InvalidTechnique { .. }));

        let (valid, _) = effect.valid_techniques().next().unwrap();
        effect.set_technique_index(valid).unwrap();
        assert_eq!(painted(device, &mut effect), [255; 4]);
    });
}

#[test]
fn tessellation_compute_and_class_linkage_are_refused_by_name() {
    let device = Device::new(&DeviceDesc::headless(4, 4)).unwrap();
    let text = format!(
        "{PLACE} interface Paint {{ float4 color(); }}; Paint paint;
        float4 linked() : SV_Target {{ return paint.color(); }}
        [numthreads(1, 1, 1)] void work() {{}}
        [domain(\"tri\")] float4 raise(float3 at : SV_DomainLocation) : SV_Position {{ return at.xyzz; }}
        technique11 Raised {{ pass {{ SetDomainShader(CompileShader(ds_5_0, raise())); }} }}
        technique11 Computed {{ pass {{ SetComputeShader(CompileShader(cs_5_0, work())); }} }}
        technique11 Linked {{ pass {{ SetPixelShader(CompileShader(ps_5_0, linked())); }} }}
        fxgroup Simple {{ technique11 Plain {{ pass {{ SetVertexShader(CompileShader(vs_5_0, place())); }} }} }}"
    );
    let effect = Effect::from_source(&device, &text).unwrap();
    for (technique, reason) in [("Raised", "tessellation"), ("Computed", "compute"), ("Linked", "class linkage")] {
        let refusal = effect.validate_technique(technique).unwrap_err().to_string();
        assert!(refusal.contains(reason), "{refusal}");
    }
    effect.validate_technique("Simple|Plain").unwrap();
}

#[test]
fn an_index_outside_a_shader_array_fails_until_it_is_put_right() {
    on_each_backend(|device| {
        let text = format!(
            "{SHADE} int pick;
            PixelShader all[] = {{ compile ps_2_0 shade(0), compile ps_2_0 shade(1) }};
            technique {{ pass {{ PixelShader = (all[pick]); }} }}"
        );
        let mut effect = Effect::from_source(device, &text).unwrap();
        effect.begin_pass(device, 0).unwrap();
        effect.set_value("pick", 2).unwrap();
        effect.commit_changes(device);
        device.set_fvf(Fvf::XYZ);
        assert_matches!(device.draw_primitive_up(Primitive::PointList, 1, &[[0.0_f32; 3]]), Err(Error::Effect(_)));

        effect.set_value("pick", 1).unwrap();
        effect.commit_changes(device);
        cover(device, 0.5);
        assert_eq!(pixel(device), [255; 4]);
    });
}

#[test]
fn calls_out_of_order_are_errors_and_change_nothing() {
    let device = &mut Device::new(&DeviceDesc::headless(4, 4)).unwrap();
    let mut effect = effect_of(device, "", "1");
    assert_matches!(effect.end_pass(device), Err(Error::EffectCall { .. }));
    assert_matches!(effect.end(device), Err(Error::EffectCall { .. }));
    assert_matches!(effect.begin_pass(device, 1), Err(Error::NoSuchPass { .. }));
    assert_matches!(effect.set_technique("None"), Err(Error::UnknownTechnique { .. }));

    effect.begin_pass(device, 0).unwrap();
    assert_matches!(effect.begin_pass(device, 0), Err(Error::EffectCall { .. }));
    assert_matches!(effect.begin(device), Err(Error::EffectCall { .. }));
    effect.end_pass(device).unwrap();
    assert_eq!(device.get_pixel_shader(), None);
    assert_eq!(painted(device, &mut effect), [255; 4]);
}

#[test]
fn parameters_set_transforms_light_colours_and_the_texture_factor() {
    let device = &mut Device::new(&DeviceDesc::headless(4, 4)).unwrap();
    let text = "float4x4 world; float4 color = { 1, 0.2, 0, 0.4 };
        technique { pass { WorldTransform[0] = <world>; LightDiffuse[1] = <color>; TextureFactor = <color>; } }";
    let mut effect = Effect::from_source(device, text).unwrap();
    let moved = glam::Mat4::from_translation(glam::Vec3::new(1.0, 2.0, 3.0));
    effect.set_value("world", moved).unwrap();
    effect.begin_pass(device, 0).unwrap();
    assert_eq!(device.get_transform(Transform::World), moved);
    assert_eq!(device.get_light(1).unwrap().diffuse.to_array(), [1.0, 0.2, 0.0, 0.4]);
    assert_eq!(device.render_states().texture_factor, Color(0x66FF_3300));
}
