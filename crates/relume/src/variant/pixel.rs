//! The pixel module: clipping, the shader, then the alpha test and fog.

use relume_fx::shader::{Scalar, Stage};
use relume_types::FogMode;

use super::hooks::Placed;
use super::link::{Link, Supply};
use super::{Encoding, Fog, comparison, find_port, narrowed, put, system, widened};

/// A member of the struct `Outputs`: its attribute, its type and its value.
type Output = (String, &'static str, String);

pub(super) fn write(pixel: &Placed, link: &Link) -> String {
    let mut out = String::new();
    if link.supplies.iter().any(|supply| matches!(supply, Supply::Builtin("primitive_index", _))) {
        put!(out, "enable primitive_index;");
    }
    out += &(pixel.preamble() + &pixel.wgsl());
    link.declare(&mut out);
    let outputs = outputs(pixel);
    if !outputs.is_empty() {
        put!(out, "struct Outputs {{");
        for (index, (attribute, ty, _)) in outputs.iter().enumerate() {
            put!(out, "{attribute} output{index}: {ty},");
        }
        put!(out, "}}");
    }

    put!(out, "@fragment fn pixel(varyings: Varyings,");
    for supply in &link.supplies {
        if let Supply::Builtin(name, ty) = supply {
            put!(out, "@builtin({name}) {name}: {ty},");
        }
    }
    put!(out, ") {} {{", if outputs.is_empty() { "" } else { "-> Outputs" });
    run(pixel, link, &mut out);
    // After the shader, so that its derivatives are still defined beside a clipped fragment.
    clip(pixel, link, &mut out);
    test_and_fog(pixel, link, &mut out);
    if !outputs.is_empty() {
        let values: Vec<_> = outputs.into_iter().map(|(.., value)| value).collect();
        put!(out, "return Outputs({});", values.join(", "));
    }
    put!(out, "}}");
    out
}

fn run(pixel: &Placed, link: &Link, out: &mut String) {
    if pixel.has_record() {
        put!(out, "record = varyings.record;");
    }
    if pixel.is_paged() {
        put!(out, "picks = varyings.picks;");
    }
    for (index, (port, supply)) in pixel.shader.entry.inputs.iter().zip(&link.supplies).enumerate() {
        let value = match supply {
            // `VPOS` counts whole pixels.
            Supply::Position if pixel.shader.model < 4 => narrowed("varyings.position - vec4f(0.5, 0.5, 0, 0)", port),
            Supply::Position => narrowed("varyings.position", port),
            Supply::Builtin(name, _) => narrowed(&format!("vec4({name})"), port),
            Supply::Value(value) => value.clone(),
        };
        put!(out, "{} = {value};", Stage::Pixel.input(index));
    }
    put!(out, "ps_main();");
}

fn clip(pixel: &Placed, link: &Link, out: &mut String) {
    let planes = (0..u32::from(pixel.key.features.clip_planes))
        .map(|plane| format!("dot(varyings.against_planes, state({}u)) < 0.0", system::CLIP_PLANES + plane));
    for condition in planes.chain(link.clipped.iter().cloned()) {
        put!(out, "if {condition} {{ discard; }}");
    }
}

/// Declares `color`, the first target's, after the states that apply to it alone.
fn test_and_fog(pixel: &Placed, link: &Link, out: &mut String) {
    let ports = &pixel.shader.entry.outputs;
    let Some(port) = find_port(ports, "SV_TARGET", 0) else { return };
    put!(out, "var color = {};", widened(&Stage::Pixel.output(port), &ports[port], Scalar::Float));
    put!(out, "let fog_and_alpha = state({}u);", system::FOG_COLOR_AND_ALPHA_REF);
    if let Some(test) = pixel.key.features.alpha_test {
        put!(out, "if !{} {{ discard; }}", comparison(test, "round(color.a * 255.0)", "fog_and_alpha.a", 1));
    }
    let visibility = match link.fog {
        Fog::Off => return,
        Fog::Vertex => "varyings.fog",
        Fog::TableByDepth(mode) => table_fog(mode, "varyings.position.z", out),
        Fog::TableByW(mode) => table_fog(mode, "1.0 / varyings.position.w", out),
    };
    put!(out, "color = vec4f(mix(fog_and_alpha.rgb, color.rgb, saturate({visibility})), color.a);");
}

/// How much of a fragment's colour is left at `depth`.
fn table_fog(mode: FogMode, depth: &str, out: &mut String) -> &'static str {
    put!(out, "let depth = {depth};\nlet fog = state({}u);\nlet thickness = depth * fog.z;", system::FOG);
    match mode {
        FogMode::None => "1.0",
        FogMode::Exp => "exp(-thickness)",
        FogMode::Exp2 => "exp(-thickness * thickness)",
        FogMode::Linear => "select((fog.y - depth) / (fog.y - fog.x), f32(depth < fog.y), fog.x == fog.y)",
    }
}

fn outputs(pixel: &Placed) -> Vec<Output> {
    let features = &pixel.key.features;
    let output = |(index, port): (usize, &relume_fx::shader::Port)| {
        let (value, target) = (Stage::Pixel.output(index), port.semantic.index());
        match port.semantic.name() {
            "SV_DEPTH" if features.no_depth_buffer => None,
            "SV_DEPTH" => Some(("@builtin(frag_depth)".to_owned(), "f32", format!("saturate({value})"))),
            "SV_COVERAGE" => Some(("@builtin(sample_mask)".to_owned(), "u32", value)),
            _ => {
                let scalar = (*features.targets.get(target as usize)?)?;
                let value = if (target, scalar) == (0, Scalar::Float) {
                    "color".to_owned()
                } else {
                    widened(&value, port, scalar)
                };
                let (value, scalar) = match features.encodings[target as usize] {
                    Encoding::Plain => (value, scalar),
                    Encoding::FloatBits => (format!("bitcast<vec4u>({value})"), Scalar::Uint),
                    Encoding::Rounded(format) => {
                        let [r, g, b, a] = format.channel_bits().map(|bits| (1 << bits.max(1)) - 1);
                        let steps = format!("vec4f({r}, {g}, {b}, {a})");
                        (format!("round({value} * {steps}) / {steps}"), scalar)
                    }
                };
                Some((format!("@location({target})"), scalar.wgsl(4), value))
            }
        }
    };
    pixel.shader.entry.outputs.iter().enumerate().filter_map(output).collect()
}
