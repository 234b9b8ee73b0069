//! Validation of shaders without a GPU.

use relume_fx::shader::{Scalar, Shader, Stage, TextureKind};
use relume_types::DeclType;

use super::{
    Attribute, Features, Layout, MAX_TARGETS, Place, Points, Records, SamplingKey, Source, VariantKey, system,
};
use crate::Result;

/// Links a pass's shaders as a draw would, and validates the result. It needs no GPU.
///
/// The draw has every texture and vertex element that the shaders read, and default states.
/// A stage without a shader is left out of the check.
///
/// # Errors
/// [`Error::Unsupported`](crate::Error::Unsupported), if the shaders cannot be drawn with.
pub fn check_shaders(vertex: Option<&Shader>, pixel: Option<&Shader>) -> Result<()> {
    let vertex =
        or_stand_in(vertex, Stage::Vertex, "@vertex fn main() -> @builtin(position) vec4f { return vec4f(); }");
    let pixel = or_stand_in(pixel, Stage::Pixel, "@fragment fn main() {}");
    let (layout, key) = plain(&[&vertex, &pixel]);
    super::build(&vertex, &pixel, &layout, &key).map(drop)
}

fn or_stand_in(shader: Option<&Shader>, stage: Stage, text: &str) -> Shader {
    let stand_in = || Shader::from_wgsl(text, "main", stage, 3, |_| 0, |_| 0).expect("the stand-in is valid");
    shader.cloned().unwrap_or_else(stand_in)
}

/// The layout and key of an unmerged draw with default states. The first shader is the vertex shader.
pub(super) fn plain(shaders: &[&Shader]) -> (Layout, VariantKey) {
    let samplings = || shaders.iter().flat_map(|shader| &shader.entry.samplings);
    let mut layout = Layout {
        page_words: samplings().map(|_| None).collect(),
        shared_rows: system::SAMPLINGS + 2 * samplings().count() as u32,
        ..Layout::default()
    };
    for constant in shaders.iter().flat_map(|shader| &shader.constants) {
        layout.constants.push(Place::Shared(layout.shared_rows));
        layout.shared_rows += constant.rows;
    }
    let mut locations = 0..;
    let mut attribute = || Some(Attribute { location: locations.next()?, decl_type: DeclType::Float4 });
    let source = |kind, compared: bool| {
        if kind == TextureKind::Depth && !compared { Source::Unfilterable } else { Source::Declared }
    };
    let key = VariantKey {
        attributes: (shaders[0].entry.inputs.iter())
            .map(
                |port| if matches!(port.semantic.name(), "SV_VERTEXID" | "SV_INSTANCEID") { None } else { attribute() },
            )
            .collect(),
        samplings: samplings()
            .map(|sampling| SamplingKey {
                source: source(sampling.kind, sampling.comparison),
                ..SamplingKey::default()
            })
            .collect(),
        features: Features { targets: [Some(Scalar::Float); MAX_TARGETS], ..Features::default() },
        points: Points::Plain,
        records: Records::Storage,
        opengl: false,
    };
    (layout, key)
}
