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
