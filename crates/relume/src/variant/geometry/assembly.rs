//! Direct3D's input assembler in WGSL, and `fn run(number: u32)`, which takes a primitive through both shaders.

use relume_fx::shader::Stage;
use relume_types::{DeclType, Primitive};

use super::{Assembly, Guide, Output, Progress, Walk, binding};
use crate::variant::hooks::Placed;
use crate::variant::{attributes, find_port, narrowed, put, widened};
use crate::{Error, Result};

/// The vertices that a geometry shader gets for one primitive.
pub(super) fn vertices(primitive: Primitive) -> u32 {
    primitive.vertex_count(1)
}

/// Both shaders with their hooks, and `run`. The caller supplies `gs_emit` and `gs_restart`.
pub(super) fn write(vertex: &Placed, geometry: &Placed, assembly: &Assembly) -> Result<String> {
    let (entry, primitive) = (&geometry.shader.entry, assembly.walk.primitive);
    if entry.input_vertices != vertices(primitive) {
        return Err(Error::WrongPrimitive { shader: entry.name.clone(), expected: entry.input_vertices, primitive });
    }
    let mut out = vertex.preamble() + &vertex.wgsl() + &geometry.wgsl() + include_str!("job.wgsl");
    declare_buffers(assembly, &mut out);
    shade_vertex(vertex, assembly, &mut out);

    put!(out, "fn run(number: u32) {{");
    find_primitive(assembly.walk, Output::of(geometry.shader).instances, &mut out);
    for (corner, place) in places(primitive).iter().enumerate() {
        put!(out, "shade_vertex(first + ({place}), instance);");
        for (index, input) in entry.inputs.iter().enumerate() {
            let outputs = &vertex.shader.entry.outputs;
            let value = find_port(outputs, input.semantic.name(), input.semantic.index())
                .map_or("vec4f()".to_owned(), |port| {
                    widened(&Stage::Vertex.output(port), &outputs[port], input.scalar)
                });
            put!(out, "{}[{corner}] = {};", entry.stage.input(index), narrowed(&value, input));
        }
    }
    put!(out, "gs_main();\n}}");
    Ok(out)
}

fn declare_buffers(assembly: &Assembly, out: &mut String) {
    put!(out, "@group(3) @binding({}) var<storage> guide: array<u32>;", binding::GUIDE);
    for stream in 0..assembly.step_rates.len() as u32 {
        put!(out, "@group(3) @binding({}) var<storage> stream{stream}: array<u32>;", binding::STREAMS + stream);
    }
}

/// Declares the run's `instance`, and that it has primitive `n` of the `primitives` that start at the place `first`.
fn find_primitive(walk: Walk, runs_each: u32, out: &mut String) {
    put!(out, "gs_instance = number % {runs_each}u;\ngs_primitive = number / {runs_each}u;");
    if walk.is_instanced {
        put!(out, "let instance = gs_primitive / job.primitives;\ngs_primitive -= instance * job.primitives;");
    } else {
        put!(out, "let instance = 0u;");
    }
    let [first, n, primitives] = match walk.guide {
        Guide::CutStrips => [0, 1, 2].map(|word| format!("guide[job.first_index + 3u * gs_primitive + {word}u]")),
        Guide::Progress => ["0u".to_owned(), "gs_primitive".to_owned(), written_primitives(walk.primitive)],
        _ => ["job.first_index", "gs_primitive", "job.primitives"].map(str::to_owned),
    };
    put!(out, "let first = {first};\nlet n = {n};\nlet odd = n & 1u;\nlet primitives = {primitives};");
    if walk.guide == Guide::Progress {
        put!(out, "if n >= primitives {{ return; }}");
    }
}

fn written_primitives(primitive: Primitive) -> String {
    let step = primitive.vertex_count(2) - vertices(primitive);
    let lead = vertices(primitive) - step;
    let end = std::mem::offset_of!(Progress, end) / 4;
    let written = format!("(max(4u * guide[{end}], job.drawn.x) - job.drawn.x) / job.drawn.y");
    format!("(max({written}, {lead}u) - {lead}u) / {step}u")
}

/// The places in the draw of primitive `n`'s vertices. Each triangle of a strip starts with its leading vertex and
/// has the first one's winding, as in Direct3D 10.
fn places(primitive: Primitive) -> Vec<String> {
    let listed = |places: &[&str]| places.iter().map(|&place| place.to_owned()).collect();
    let consecutive = |step: u32| (0..vertices(primitive)).map(|corner| format!("{step}u * n + {corner}u")).collect();
    match primitive {
        Primitive::LineStrip | Primitive::LineStripAdj => consecutive(1),
        Primitive::TriangleStrip => listed(&["n", "n + 1u + odd", "n + 2u - odd"]),
        Primitive::TriangleFan => listed(&["n + 1u", "n + 2u", "0u"]),
        Primitive::TriangleStripAdj => {
            let before = "select(2u * n - 2u, 1u, n == 0u)";
            let after = "2u * n + select(6u, 5u, n + 1u == primitives)";
            let outer = "2u * n + 3u";
            let [first, last] =
                [[before, outer], [outer, before]].map(|[even, odd]| format!("select({even}, {odd}, odd == 1u)"));
            listed(&["2u * n", &first, "2u * (n + 1u + odd)", after, "2u * (n + 2u - odd)", &last])
        }
        list => consecutive(vertices(list)),
    }
}

/// Writes `fn shade_vertex`, which fetches the vertex at a place in the guide and runs the vertex shader.
fn shade_vertex(vertex: &Placed, assembly: &Assembly, out: &mut String) {
    put!(out, "fn shade_vertex(at: u32, instance_id: u32) {{");
    let vertex_id = match assembly.walk.guide {
        Guide::Sequence | Guide::Progress => "at",
        Guide::Indices16 => "(guide[at / 2u] >> (at % 2u * 16u)) & 0xFFFFu",
        Guide::Indices32 | Guide::CutStrips => "guide[at]",
    };
    put!(out, "let vertex_id = {vertex_id};");
    for (stream, step_rate) in assembly.step_rates.iter().enumerate() {
        let element = step_rate.map_or("vertex_id".to_owned(), |rate| format!("(instance_id / {rate}u)"));
        put!(out, "let start{stream} = job.streams[{stream}].x + {element} * job.streams[{stream}].y;");
    }
    for attribute in vertex.key.attributes.iter().flatten() {
        let (location, decl_type) = (attribute.location, attribute.decl_type);
        let (stream, offset) = assembly.elements[location as usize];
        let (first, size) = (u32::from(offset) / 4, decl_type.size() / 4);
        let words: String = (0..4)
            .map(|word| {
                if word < size { format!("stream{stream}[start{stream} + {}u], ", first + word) } else { "0u, ".into() }
            })
            .collect();
        put!(out, "let words{location} = vec4u({words});");
        put!(out, "let element{location} = {};", unpacked(decl_type, &format!("words{location}")));
    }
    attributes::fill(&vertex.shader.entry.inputs, vertex.key, 0, out);
    put!(out, "vs_reset();\nvs_main();\n}}");
}

/// What wgpu would hand a vertex shader for an element's words.
fn unpacked(decl_type: DeclType, words: &str) -> String {
    use DeclType::*;
    let pairs = |unpack: &str| format!("vec4f({unpack}({words}.x), {unpack}({words}.y))");
    let all = match decl_type {
        Float1 | Float2 | Float3 | Float4 => format!("bitcast<vec4f>({words})"),
        Int1 | Int2 | Int3 | Int4 => format!("bitcast<vec4i>({words})"),
        UInt1 | UInt2 | UInt3 | UInt4 | UDec3 | Dec3N => words.to_owned(),
        Color | UByte4N => format!("unpack4x8unorm({words}.x)"),
        Byte4N => format!("unpack4x8snorm({words}.x)"),
        UByte4 => format!("(({words}.xxxx >> vec4u(0, 8, 16, 24)) & vec4u(255))"),
        Byte4 => format!("(bitcast<vec4i>({words}.xxxx << vec4u(24, 16, 8, 0)) >> vec4u(24))"),
        UShort2 | UShort4 => format!("(({words}.xxyy >> vec4u(0, 16, 0, 16)) & vec4u(65535))"),
        Short2 | Short4 => format!("(bitcast<vec4i>({words}.xxyy << vec4u(16, 0, 16, 0)) >> vec4u(16))"),
        UShort2N | UShort4N => pairs("unpack2x16unorm"),
        Short2N | Short4N => pairs("unpack2x16snorm"),
        Half2 | Half4 => pairs("unpack2x16float"),
        UDec4N => format!("(vec4f(({words}.xxxx >> vec4u(0, 10, 20, 30)) & vec4u(1023)) / vec4f(1023, 1023, 1023, 3))"),
    };
    let scalar = attributes::fetched_as(decl_type);
    if decl_type.components() == 4 { all } else { format!("{}({all}.xyz, 1)", scalar.wgsl(4)) }
}
