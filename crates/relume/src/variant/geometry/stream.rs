//! How emitted vertices lie in a buffer, and the WGSL that puts them there.

use relume_fx::shader::{Port, Scalar, Shader};
use relume_types::Semantic;

use super::Output;
use crate::variant::{carrier, find_port, put, widened};
use crate::{Error, Result};

/// The runs in a workgroup.
pub(crate) const GROUP_SIZE: u32 = 128;
/// The runs of one job, whose workgroups' counts one workgroup sums.
pub(crate) const MOST_RUNS: u32 = GROUP_SIZE.pow(3);
/// The buffers that stream output can write at once.
pub(crate) const STREAM_TARGETS: usize = 4;
/// Direct3D 10's greatest stride of a stream-output buffer, in words.
const MAX_STRIDE: usize = 512;

/// The words of a written vertex: each a component of an output port, or a gap that is left as it was.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Packing(Vec<Option<(usize, u32)>>);

impl Packing {
    /// Every component of every output.
    pub(crate) fn whole(shader: &Shader) -> Self {
        let components =
            |(index, port): (usize, &Port)| (0..port.components).map(move |component| Some((index, component)));
        Self(shader.entry.outputs.iter().enumerate().flat_map(components).collect())
    }

    /// Reads the declaration that `ConstructGSWithSO` takes, such as `"POSITION.xyz; $SKIP.x; 1: SIZE"`. It gives a
    /// packing for each buffer, which is empty if nothing is written there.
    pub(crate) fn parse(declaration: &str, shader: &Shader) -> Result<[Self; STREAM_TARGETS]> {
        let refuse = |why: String| Error::BadStreamOutput { declaration: declaration.to_owned(), why };
        let mut packings: [Self; STREAM_TARGETS] = Default::default();
        for entry in declaration.split(';').map(str::trim).filter(|entry| !entry.is_empty()) {
            let (slot, entry) = entry.split_once(':').unwrap_or(("0", entry));
            let packing = slot.trim().parse().ok().and_then(|slot: usize| packings.get_mut(slot));
            let Self(words) = packing.ok_or_else(|| refuse(format!("there is no buffer `{}`", slot.trim())))?;
            words.extend(Self::entry(entry, &shader.entry.outputs).map_err(refuse)?);
            if words.len() > MAX_STRIDE {
                return Err(refuse(format!("a vertex has at most {MAX_STRIDE} components")));
            }
        }
        Ok(packings)
    }

    fn entry(text: &str, outputs: &[Port]) -> Result<Vec<Option<(usize, u32)>>, String> {
        let (name, mask) = text.split_once('.').unwrap_or((text, ""));
        let component = |letter: char| "xyzwrgba".find(letter.to_ascii_lowercase()).map(|at| at as u32 % 4);
        let mask: Vec<_> =
            mask.trim().chars().map(component).collect::<Option<_>>().ok_or(format!("`{mask}` is no mask"))?;
        let semantic = Semantic::parse(name.trim());
        if semantic.name() == "$SKIP" {
            return Ok(vec![None; if mask.is_empty() { 4 } else { mask.len() }]);
        }
        let port = find_port(outputs, semantic.name(), semantic.index())
            .ok_or(format!("the shader has no output {semantic}"))?;
        let mask = if mask.is_empty() { (0..outputs[port].components).collect() } else { mask };
        Ok(mask.into_iter().map(|component| Some((port, component))).collect())
    }

    /// The words of a vertex.
    pub(crate) fn stride(&self) -> u32 {
        self.0.len() as u32
    }
}

/// The compute entry points, and the hooks through which a run emits.
pub(super) fn write(shader: &Shader, packing: &Packing) -> String {
    let Output { corners, max_vertices, .. } = Output::of(shader);
    let (stride, entry) = (packing.stride(), &shader.entry);
    let (mut values, mut stores) = (String::new(), String::new());
    for (word, source) in packing.0.iter().enumerate() {
        let Some((index, component)) = *source else {
            values += "0u, ";
            continue;
        };
        let port = &entry.outputs[index];
        values += &format!("bitcast<u32>({}[{component}]), ", widened(&entry.stage.output(index), port, port.scalar));
        put!(stores, "written[at + {word}u] = vertex.words[{word}];");
    }
    // `Packed` is no alias, for which naga would define an array's constructor twice in HLSL.
    format!(
        "const GROUP_SIZE = {GROUP_SIZE}u;\nconst CORNERS = {corners}u;\nconst MAX_VERTICES = {max_vertices}u;\n\
         const STRIDE = {stride}u;\nstruct Packed {{ words: array<u32, STRIDE> }}\n\
         fn packed() -> Packed {{ return Packed(array({values})); }}\n\
         fn write_vertex(at: u32, vertex: Packed) {{\n{stores}}}\n{}",
        include_str!("stream.wgsl")
    )
}

/// The output ports, and `fn read_back`, which fills them from a vertex that was written whole.
pub(super) fn reader(shader: &Shader) -> String {
    let (mut out, mut loads, mut word) = (String::new(), String::new(), 0);
    for (index, port) in shader.entry.outputs.iter().enumerate() {
        let (name, ty) = (shader.entry.stage.output(index), port.wgsl_type());
        let words: Vec<_> = (word..word + port.components).map(|word| format!("written[at + {word}u]")).collect();
        let (bits, carrier) = (Scalar::Uint.wgsl(port.components), carrier(port.scalar).wgsl(port.components));
        put!(out, "var<private> {name}: {ty};");
        put!(loads, "{name} = {ty}(bitcast<{carrier}>({bits}({})));", words.join(", "));
        word += port.components;
    }
    out + &format!("fn read_back(vertex: u32) {{\nlet at = vertex * {word}u;\n{loads}}}\n")
}
