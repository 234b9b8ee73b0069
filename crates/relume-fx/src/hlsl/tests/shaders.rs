//! Shaders without an effect.

use super::{assert_has, validate};
use crate::Error;
use crate::effect::Description;
use crate::hlsl::{Input, Options, translate_shader};

fn shader(text: &str, entry: &str, profile: &str) -> Result<String, Error> {
    let wgsl = translate_shader(Input::Text { name: "test.hlsl", text }, entry, profile, &Options::default())?.wgsl;
    validate(&wgsl, text);
    Description::from_wgsl("test.wgsl", &wgsl)?;
    Ok(wgsl)
}

#[test]
fn constants_take_the_first_gap_from_the_largest_down() {
    let text = "float small; float4 unused; float4 kept : register(c1); float4x3 tall; row_major float2x4 wide;
        float4 main(float4 p : POSITION, uniform float given) : POSITION { return mul(p, tall).x * small * wide[1] * given; }";
    assert_has(
        &shader(text, "main", "vs_2_0").unwrap(),
        &[
            "tall : register(c2);",
            "wide : register(c5);",
            "small : register(c0);",
            "given : register(c7);",
            "float4 unused;",
        ],
    );
}

#[test]
fn a_shader_that_cannot_be_made_is_an_error() {
    let text = "float4 main() : COLOR { return noise(1); }";
    assert_eq!(shader(text, "other", "ps_2_0").unwrap_err().reports()[0].message, "there is no function `other`");
    assert_eq!(shader(text, "main", "ps_2_0").unwrap_err().reports()[0].message, "`noise` is not supported");
}

#[test]
fn a_typedef_or_a_member_gives_a_matrix_its_order() {
    let text =
        "typedef row_major float4x3 Tall; Tall tall; struct Pair { row_major float3x2 m; }; Pair pair; float4x2 two[1];
        float4 main() : COLOR { return tall._11 + pair.m._11 + two[0]._11; }";
    assert_has(
        &shader(text, "main", "ps_2_0").unwrap(),
        &["row_major Tall tall : register(c0);", "row_major Pair pair : register(c4);", "two: array<mat4x2f, 1>"],
    );
}

#[test]
fn a_register_that_cannot_have_the_usual_layout_is_warned_of() {
    for (declaration, warnings) in [("int2x2 m", 1), ("float3x2 m[2]", 1), ("row_major int2x2 m", 0), ("float3x2 m", 0)]
    {
        let translation = super::attempt(&format!("{declaration} : register(c0);")).unwrap();
        assert_eq!(translation.warnings.len(), warnings, "{declaration}");
    }
}

#[test]
fn an_array_of_samplers_takes_the_first_slots() {
    let text = "sampler one, many[8]; float4 main() : COLOR { return tex2D(one, 0) + tex2D(many[2], 0); }";
    let effect = Description::from_wgsl("test.wgsl", &shader(text, "main", "ps_2_0").unwrap()).unwrap();
    assert_eq!(effect.programs().next().unwrap().1.shader.slots, [3, 2]);
}
