//! The vertex module: attributes in, the shader, and Direct3D's rules for positions and points.

use relume_fx::shader::{Scalar, Stage};

use relume_types::Cull;

use super::hooks::Placed;
use super::link::Link;
use super::{Points, attributes, put, system};

pub(super) fn write(vertex: &Placed, link: &Link) -> String {
    let (key, inputs) = (vertex.key, &vertex.shader.entry.inputs);
    let wraps = key.features.wraps.iter().any(|wrap| !wrap.is_empty());
    let mut out = vertex.preamble() + &vertex.wgsl();
    link.declare(&mut out);

    put!(out, "@vertex fn vertex(");
    let companions = if key.features.point_cull.is_some() { 2 } else { u32::from(wraps) };
    (0..=companions).for_each(|set| attributes::declare(key, set * key.attribute_count(), &mut out));
    let first_statements = declare_indices(vertex, &mut out);
    put!(out, ") -> Varyings {{\n{first_statements}");

    let wrapping = if wraps { run_first_vertex(vertex, &mut out) } else { String::new() };
    let culling = key.features.point_cull.map(|cull| run_other_corners(vertex, link, cull, &mut out));
    attributes::fill(inputs, key, 0, &mut out);
    put!(out, "vs_main();\n{wrapping}{}", culling.unwrap_or_default());
    finish(vertex, link, &mut out);
    put!(out, "}}");
    out
}

/// Declares the arguments that say which draw, instance and vertex this is, and gives the statements that read them.
fn declare_indices(vertex: &Placed, out: &mut String) -> String {
    let reads = |name| vertex.shader.entry.inputs.iter().any(|port| port.semantic.name() == name);
    let mut statements = String::new();
    if vertex.key.points == Points::Plain {
        for (semantic, builtin, name) in
            [("SV_VERTEXID", "vertex_index", "vertex_id"), ("SV_INSTANCEID", "instance_index", "instance_id")]
        {
            if reads(semantic) {
                put!(out, "@builtin({builtin}) {name}: u32,");
            }
        }
    } else {
        put!(out, "@builtin(vertex_index) corner_index: u32,");
        if reads("SV_VERTEXID") {
            put!(out, "@builtin(instance_index) vertex_id: u32,");
        }
        put!(
            statements,
            "let instance_id = 0u;\nlet corner = vec2f(vec2u(corner_index, corner_index >> 1) & vec2u(1));"
        );
    }
    if vertex.layout.record_rows > 0 {
        put!(out, "@location({}) draw: u32,", vertex.key.draw_location());
        put!(statements, "record = draw * {}u;", vertex.layout.record_rows);
    }
    statements
}

/// Runs the shader for the primitive's first vertex, and gives the statements that later move each
/// wrapped coordinate to within a half of that vertex's.
fn run_first_vertex(vertex: &Placed, out: &mut String) -> String {
    let (key, entry) = (vertex.key, &vertex.shader.entry);
    attributes::fill(&entry.inputs, key, key.attribute_count(), out);
    put!(out, "vs_main();\nvs_reset();");
    let mut wrapping = String::new();
    for (index, port) in entry.outputs.iter().enumerate() {
        let is_coordinate = port.semantic.name() == "TEXCOORD" && port.scalar == Scalar::Float;
        let Some(wrap) = key.features.wraps.get(port.semantic.index() as usize).filter(|_| is_coordinate) else {
            continue;
        };
        for component in (0..port.components).filter(|component| wrap.bits() >> component & 1 != 0) {
            let subscript = if port.components == 1 { String::new() } else { format!("[{component}]") };
            let value = Stage::Vertex.output(index) + &subscript;
            put!(out, "let first{index}_{component} = {value};");
            put!(wrapping, "{value} -= round({value} - first{index}_{component});");
        }
    }
    wrapping
}

/// Runs the shader for the other corners of a point's triangle, and gives the statement that later drops the point
/// if they wind that way.
fn run_other_corners(vertex: &Placed, link: &Link, cull: Cull, out: &mut String) -> String {
    for set in 1..=2 {
        attributes::fill(&vertex.shader.entry.inputs, vertex.key, set * vertex.key.attribute_count(), out);
        put!(out, "vs_main();\nlet corner{set} = {}.xyw;\nvs_reset();", link.position);
    }
    let test = if cull == Cull::Clockwise { "<" } else { ">" };
    let outside = link.gather("vec4f(2, 2, 2, 1)");
    format!("if dot({}.xyw, cross(corner1, corner2)) {test} 0.0 {{ return {outside}; }}", link.position)
}

/// Adjusts the position that the shaders gave, and returns the varyings.
pub(super) fn finish(vertex: &Placed, link: &Link, out: &mut String) {
    let features = &vertex.key.features;
    put!(out, "var position = {};", link.position);
    put!(out, "let viewport = state({}u);", system::VIEWPORT);
    put!(out, "let point_and_bias = state({}u);", system::POINT_AND_BIAS);
    put!(out, "var shift = viewport.zw;");
    if vertex.key.points != Points::Plain {
        let size = link.output("PSIZE", 0, Scalar::Float).unwrap_or("point_and_bias".to_owned());
        put!(out, "let size = min(max({size}.x, point_and_bias.y), point_and_bias.z);");
        put!(out, "shift += (corner * 2.0 - 1.0) * vec2f(size, -size) * viewport.xy;");
    }
    put!(out, "position = vec4f(position.xy + shift * position.w, position.zw);");
    if features.depth_bias {
        // Direct3D biases after it clips, so the bias must not push a vertex out of the volume.
        put!(out, "let biased = position.z + point_and_bias.w * position.w;");
        put!(out, "position.z = clamp(biased, min(position.z, 0.0), max(position.z, position.w));");
    }
    if features.unclipped_depth {
        put!(out, "position.z = saturate(position.z / position.w) * position.w;");
    }
    put!(out, "return {};", link.gather("position"));
}
