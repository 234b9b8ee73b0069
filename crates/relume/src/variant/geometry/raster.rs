//! Vertex modules that hand a geometry shader's output to the rasteriser.

use relume_fx::shader::Scalar;

use super::{Assembly, Output, assembly, binding, stream};
use crate::Result;
use crate::variant::hooks::Placed;
use crate::variant::link::Link;
use crate::variant::{put, vertex};

/// How a draw's vertices find the vertices that were emitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Route {
    /// The draw is a list with [`Output::list_vertices`] for each run.
    InVertexStage,
    /// The draw is a strip of four vertices with an instance for each run, since a shader that emits at most four
    /// can make only one strip of triangles. The output must name no layer.
    Quads,
    /// The draw is a list of what was written with [`Packing::whole`](super::Packing::whole), bound as stream 0.
    Replay,
}

pub(super) fn write(
    vertex: &Placed,
    geometry: &Placed,
    link: &Link,
    assembly: &Assembly,
    route: Route,
) -> Result<String> {
    let output = Output::of(geometry.shader);
    let mut out = match route {
        Route::Replay => vertex.preamble() + include_str!("job.wgsl"),
        Route::InVertexStage | Route::Quads => assembly::write(vertex, geometry, assembly)?,
    };
    let body = match route {
        Route::InVertexStage => keep_from_list(geometry, link, output, &mut out),
        Route::Quads => keep_from_quad(geometry, output, &mut out),
        Route::Replay => replay(geometry, link, output, &mut out),
    };
    link.declare(&mut out);
    put!(out, "var<private> found: bool;\nvar<private> layer: u32;");
    put!(
        out,
        "@vertex fn vertex(@builtin(vertex_index) slot: u32, @builtin(instance_index) instance: u32) -> Varyings {{"
    );
    // OpenGL takes flat values from a primitive's last vertex, so there the leading one comes last.
    put!(
        out,
        "let primitive = slot / {0}u;\nlet corner_index = (slot + {1}u) % {0}u;",
        output.corners,
        u32::from(vertex.key.opengl && link.has_flat())
    );
    out += &body;
    // A layer that the target lacks is its first. All of a primitive's vertices agree on leaving it out.
    put!(out, "if !found || select(0u, layer, layer < job.layers) != job.layer {{");
    put!(out, "var outside: Varyings;\noutside.position = vec4f(2.0, 2.0, 2.0, 1.0);\nreturn outside;\n}}");
    vertex::finish(vertex, link, &mut out);
    Ok(out + "}\n")
}

/// Declares a copy of each output, and gives the statements that fill the copies and that bring them back.
fn declare_copies(geometry: &Placed, out: &mut String) -> [String; 2] {
    let entry = &geometry.shader.entry;
    let [mut keep, mut restore] = [String::new(), String::new()];
    for (index, port) in entry.outputs.iter().enumerate() {
        put!(out, "var<private> kept{index}: {};", port.wgsl_type());
        put!(keep, "kept{index} = {};", entry.stage.output(index));
        put!(restore, "{} = kept{index};", entry.stage.output(index));
    }
    put!(out, "var<private> emitted: u32;\nvar<private> strip_length: u32;\nvar<private> wanted: u32;");
    [keep, restore]
}

fn layer_of_output(link: &Link) -> String {
    link.output("SV_RENDERTARGETARRAYINDEX", 0, Scalar::Uint).map_or("0u".to_owned(), |layer| layer + ".x")
}

/// `wanted` is the primitive to keep a vertex of, counted from the start of the open strip.
fn keep_from_list(geometry: &Placed, link: &Link, output: Output, out: &mut String) -> String {
    let [keep, restore] = declare_copies(geometry, out);
    let Output { corners, max_vertices, .. } = output;
    let corner = if corners == 3 {
        "select(wanted_corner, (3u - wanted_corner) % 3u, wanted % 2u == 1u)"
    } else {
        "wanted_corner"
    };
    let (layer, lead) = (layer_of_output(link), corners - 1);
    put!(
        out,
        "var<private> wanted_corner: u32;
        fn gs_emit() {{
            if found || emitted == {max_vertices}u {{ return; }}
            if strip_length == wanted {{ layer = {layer}; }}
            if strip_length == wanted + {corner} {{ {keep} }}
            found = strip_length == wanted + {lead}u;
            strip_length++;
            emitted++;
        }}
        fn gs_restart() {{
            wanted -= max(strip_length, {lead}u) - {lead}u;
            strip_length = 0u;
        }}"
    );
    let primitives = output.list_vertices() / corners;
    format!(
        "wanted = primitive % {primitives}u;\nwanted_corner = corner_index;\n\
         run(job.first_run + primitive / {primitives}u);\n{restore}"
    )
}

/// `wanted` is the vertex of the strip to keep. A strip of three gives its last twice.
fn keep_from_quad(geometry: &Placed, output: Output, out: &mut String) -> String {
    let [keep, restore] = declare_copies(geometry, out);
    let max_vertices = output.max_vertices;
    put!(
        out,
        "fn gs_emit() {{
            if emitted == {max_vertices}u {{ return; }}
            if strip_length <= wanted {{ {keep} }}
            strip_length++;
            emitted++;
            found = strip_length >= 3u;
        }}
        fn gs_restart() {{
            strip_length = 0u;
            if found {{ emitted = {max_vertices}u; }}
        }}"
    );
    format!("wanted = slot;\nrun(job.first_run + instance);\n{restore}")
}

fn replay(geometry: &Placed, link: &Link, output: Output, out: &mut String) -> String {
    put!(out, "@group(3) @binding({}) var<storage> written: array<u32>;", binding::STREAMS);
    *out += &stream::reader(geometry.shader);
    let (corners, layer) = (output.corners, layer_of_output(link));
    format!(
        "found = true;\nread_back(primitive * {corners}u);\nlayer = {layer};\n\
         read_back(primitive * {corners}u + corner_index);\n"
    )
}
