//! What stands between the vertex shader and the rasteriser.

use relume_fx::shader::{Geometry, OutputTopology, Port, Shader, Stage};
use relume_types::Primitive;

use super::{Packing, STREAM_TARGETS, assembly};
use crate::Result;
use crate::variant::{find_port, put};

/// A geometry shader, and where its output goes.
pub(crate) struct GeometryStage {
    pub(crate) shader: Shader,
    pub(crate) output: Output,
    /// Whether it says which layer of the targets each primitive goes to.
    pub(crate) is_layered: bool,
    /// How its vertices lie in the scratch buffer.
    pub(crate) whole: Packing,
    streamed: [Packing; STREAM_TARGETS],
    has_position: bool,
}

impl GeometryStage {
    /// `bound` is what the stage has been set to. A vertex shader there only brings its stream-output declaration.
    pub(crate) fn new(vertex: &Shader, bound: Option<&Shader>, primitive: Primitive) -> Result<Self> {
        let own = bound.filter(|shader| shader.entry.stage != Stage::Vertex);
        let shader = own.cloned().map_or_else(|| pass_through(vertex, primitive), Ok)?;
        let declaration = bound.and_then(|shader| shader.stream_output.as_deref()).unwrap_or_default();
        let has = |name| find_port(&shader.entry.outputs, name, 0).is_some();
        Ok(Self {
            output: Output::of(&shader),
            is_layered: has("SV_RENDERTARGETARRAYINDEX"),
            whole: Packing::whole(&shader),
            streamed: Packing::parse(declaration, &shader)?,
            has_position: has("SV_POSITION"),
            shader,
        })
    }

    /// The stream-output slots that it writes, with what it writes there.
    pub(crate) fn streams(&self) -> impl Iterator<Item = (usize, &Packing)> {
        self.streamed.iter().enumerate().filter(|(_, packing)| packing.stride() > 0)
    }

    /// Whether it rightly has nothing for the rasteriser: it streams out without a position, or never emits.
    pub(crate) fn only_streams(&self) -> bool {
        !self.has_position && (self.streams().next().is_some() || self.shader.entry.outputs.is_empty())
    }
}

/// A geometry shader that emits what it is given, with the primitive's number, for draws that need this path but
/// have none.
fn pass_through(vertex: &Shader, primitive: Primitive) -> Result<Shader> {
    let (output, corners): (_, &[u32]) = match assembly::vertices(primitive) {
        1 => (OutputTopology::Points, &[0]),
        2 => (OutputTopology::LineStrip, &[0, 1]),
        4 => (OutputTopology::LineStrip, &[1, 2]),
        3 => (OutputTopology::TriangleStrip, &[0, 1, 2]),
        _ => (OutputTopology::TriangleStrip, &[0, 2, 4]),
    };
    let (ports, mut members, mut values) = (&vertex.entry.outputs, String::new(), String::new());
    for Port { semantic, scalar, components, .. } in ports {
        put!(members, "{semantic}: {},", scalar.wgsl(*components));
        put!(values, "vertex.{semantic},");
    }
    let mut text = format!("struct Given {{ {members} }}\n");
    if find_port(ports, "SV_PRIMITIVEID", 0).is_none() {
        members += "sv_primitiveid: u32";
        values += "number";
    }
    put!(text, "struct Emitted {{ {members} }}\nfn emit(vertex: Emitted) {{}}");
    put!(text, "fn pass_on(vertex: Given, number: u32) {{ emit(Emitted({values})); }}");
    put!(text, "fn main(vertices: array<Given, {}>, sv_primitiveid: u32) {{", assembly::vertices(primitive));
    for corner in corners {
        put!(text, "pass_on(vertices[{corner}], sv_primitiveid);");
    }
    let stage = Stage::Geometry(Geometry { output, max_vertices: corners.len() as u32, instances: 1 });
    Ok(Shader::from_wgsl(&(text + "}"), "main", stage, vertex.model, |_| 0, |_| 0)?)
}

/// The shape of a geometry shader's output.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Output {
    /// The vertices of a primitive.
    pub(crate) corners: u32,
    pub(crate) max_vertices: u32,
    /// The runs for each input primitive.
    pub(crate) instances: u32,
}

impl Output {
    pub(crate) fn of(shader: &Shader) -> Self {
        let Stage::Geometry(Geometry { output, max_vertices, instances }) = shader.entry.stage else {
            unreachable!("only geometry shaders are bound to the geometry stage");
        };
        let corners = match output {
            OutputTopology::Points => 1,
            OutputTopology::LineStrip => 2,
            OutputTopology::TriangleStrip => 3,
        };
        Self { corners, max_vertices, instances }
    }

    /// The most vertices that one run's strips have as a list.
    pub(crate) fn list_vertices(self) -> u32 {
        self.max_vertices.saturating_sub(self.corners - 1).max(1) * self.corners
    }
}
