//! The code of the texture stages.

use relume_fx::shader::{Dimension, Shader, Stage};
use relume_types::{ArgSource, TextureArg, TextureOp};

use super::pixel_key::{Operation, PixelKey, StageKey};
use crate::Result;
use crate::variant::put;

/// The device knows this function: with a depth texture, z is the depth to compare with.
const WITH_DEPTH: &str = "fn with_depth(p: vec3f) -> vec2f { return p.xy; }\n";

impl PixelKey {
    pub(crate) fn shader(&self) -> Result<Shader> {
        let (mut globals, mut inputs, mut body) = (WITH_DEPTH.to_owned(), String::new(), String::new());
        let mut previous = None;
        for (index, stage) in self.stages.iter().flatten().enumerate() {
            if let Some(dimension) = stage.texture {
                declare_texture(index, dimension, &mut globals);
                put!(inputs, "@location({}) texcoord{index}: vec4f,", index + 2);
            }
            sample(index, stage, previous, &mut body);
            combine(index, stage, previous, &mut body);
            previous = Some(stage);
        }
        if self.adds_specular {
            put!(body, "current = vec4f(saturate(current.rgb + color1.rgb), current.a);");
        }
        // An input is interpolated whether or not it is read.
        if body.contains("color1") {
            put!(inputs, "@location(1) color1: vec4f,");
        }
        let code = format!(
            "{globals}@fragment fn main(@location(0) color0: vec4f,\n{inputs}) -> @location(0) vec4f {{\n\
             var current = color0;\nvar temp = vec4f();\n{body}return current;\n}}"
        );
        super::compile(&code, Stage::Pixel)
    }
}

fn declare_texture(index: usize, dimension: Dimension, out: &mut String) {
    let ty = match dimension {
        Dimension::D3 => "texture_3d",
        Dimension::Cube | Dimension::CubeArray => "texture_cube",
        Dimension::D1 | Dimension::D2 | Dimension::D2Array => "texture_2d",
    };
    put!(out, "@group(1) @binding({index}) var texture{index}: {ty}<f32>;");
    put!(out, "@group(2) @binding({index}) var sampler{index}: sampler;");
}

/// Declares `texel{index}`.
fn sample(index: usize, stage: &StageKey, previous: Option<&StageKey>, out: &mut String) {
    let Some(dimension) = stage.texture else {
        put!(out, "let texel{index} = vec4f(0, 0, 0, 1);");
        return;
    };
    let mut at = format!("texcoord{index}.xyz");
    if stage.projected {
        // A vertex shader that writes no w leaves it zero.
        at += &format!(" / select(texcoord{index}.w, 1.0, texcoord{index}.w == 0.0)");
    }
    let mut scale = String::new();
    if let Some(op @ (TextureOp::BumpEnvMap | TextureOp::BumpEnvMapLuminance)) = previous.map(|stage| stage.color.op) {
        let (texel, bump) = (format!("texel{}", index - 1), format!("constants.bump{}", index - 1));
        at += &format!(" + vec3f({texel}.x * {bump}.matrix.xy + {texel}.y * {bump}.matrix.zw, 0)");
        if op == TextureOp::BumpEnvMapLuminance {
            scale = format!(" * saturate(dot(vec2f({texel}.z, 1), {bump}.luminance_scale_and_offset))");
        }
    }
    if !matches!(dimension, Dimension::D3 | Dimension::Cube | Dimension::CubeArray) {
        at = format!("with_depth({at})");
    }
    put!(out, "let texel{index} = textureSample(texture{index}, sampler{index}, {at}){scale};");
}

fn combine(index: usize, stage: &StageKey, previous: Option<&StageKey>, out: &mut String) {
    match previous.filter(|_| stage.texture.is_some()).map_or([false; 2], StageKey::premodulates) {
        [false, false] => put!(out, "let current{index} = current;"),
        [color, alpha] => {
            let channels = format!("vec4({color}, {color}, {color}, {alpha})");
            put!(out, "let current{index} = current * select(vec4f(1), texel{index}, {channels});");
        }
    }
    let result = if stage.writes_temp { "temp" } else { "current" };
    let value = |operation| match formula(operation, index) {
        Some(formula) => format!("saturate({formula})"),
        None => result.to_owned(),
    };
    put!(out, "{result} = vec4f({}.rgb, {}.a);", value(&stage.color), value(&stage.alpha));
}

/// An operation on all four channels, as D3DTEXTUREOP's page gives it. Some have no result.
fn formula(operation: &Operation, stage: usize) -> Option<String> {
    use TextureOp::*;
    let [c, a, b] = operation.args.map(|arg| argument(arg, stage));
    Some(match operation.op {
        Disable | BumpEnvMap | BumpEnvMapLuminance => return None,
        SelectArg1 | Premodulate => a,
        SelectArg2 => b,
        Modulate => format!("{a} * {b}"),
        Modulate2X => format!("{a} * {b} * 2.0"),
        Modulate4X => format!("{a} * {b} * 4.0"),
        Add => format!("{a} + {b}"),
        AddSigned => format!("{a} + {b} - 0.5"),
        AddSigned2X => format!("({a} + {b} - 0.5) * 2.0"),
        Subtract => format!("{a} - {b}"),
        AddSmooth => format!("{a} + {b} * (1.0 - {a})"),
        BlendDiffuseAlpha => format!("mix({b}, {a}, color0.a)"),
        BlendTextureAlpha => format!("mix({b}, {a}, texel{stage}.a)"),
        BlendFactorAlpha => format!("mix({b}, {a}, constants.texture_factor.a)"),
        BlendCurrentAlpha => format!("mix({b}, {a}, current{stage}.a)"),
        BlendTextureAlphaPm => format!("{a} + {b} * (1.0 - texel{stage}.a)"),
        ModulateAlphaAddColor => format!("{a} + {a}.a * {b}"),
        ModulateColorAddAlpha => format!("{a} * {b} + {a}.a"),
        ModulateInvAlphaAddColor => format!("(1.0 - {a}.a) * {b} + {a}"),
        ModulateInvColorAddAlpha => format!("(1.0 - {a}) * {b} + {a}.a"),
        DotProduct3 => format!("vec4f(4.0 * dot({a}.rgb - 0.5, {b}.rgb - 0.5))"),
        MultiplyAdd => format!("{c} + {a} * {b}"),
        Lerp => format!("mix({b}, {a}, {c})"),
    })
}

fn argument(arg: TextureArg, stage: usize) -> String {
    let color = match arg.source {
        ArgSource::Diffuse => "color0".to_owned(),
        ArgSource::Specular => "color1".to_owned(),
        ArgSource::Current => format!("current{stage}"),
        ArgSource::Temp => "temp".to_owned(),
        ArgSource::Texture => format!("texel{stage}"),
        ArgSource::TFactor => "constants.texture_factor".to_owned(),
        ArgSource::Constant => format!("constants.stage_constant{stage}"),
    };
    let color = if arg.alpha_replicate { color + ".aaaa" } else { color };
    if arg.complement { format!("(1.0 - {color})") } else { color }
}
