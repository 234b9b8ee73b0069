//! Validation of shaders without a GPU.

use relume_fx::effect::{Description, Pass, ShaderKind, Technique};
use relume_fx::shader::{Scalar, Shader, Stage, TextureKind};
use relume_types::{DeclType, Primitive};

use super::geometry::{self, Assembly, GeometryStage, Guide, Route, Shaders, Walk};
use super::{
    Attribute, Features, Layout, MAX_TARGETS, Place, Points, Records, SamplingKey, Source, VariantKey, system,
};
use crate::{Error, Result};

/// Links the shaders of each of a technique's passes as a draw would, and validates the result. It needs no GPU.
///
/// The draw has every texture and vertex element that the shaders read, and default states. Each shader that a pass
/// may pick from an array is checked.
///
/// ```
/// use relume_fx::effect::Description;
///
/// let effect = Description::from_wgsl("red.wgsl", "
///     @fragment fn red() -> @location(0) vec4f { return vec4f(1, 0, 0, 1); }
///     /*fx technique Red { pass { PixelShader = red; } } */
/// ")?;
/// relume::check_technique(&effect, &effect.techniques()[0])?;
/// # Ok::<(), relume::Error>(())
/// ```
///
/// # Errors
/// [`Error::InvalidTechnique`], with what no device could run.
pub fn check_technique(effect: &Description, technique: &Technique) -> Result<()> {
    technique.passes.iter().try_for_each(|pass| check_pass(effect, pass)).map_err(|error| Error::InvalidTechnique {
        effect: effect.name().to_owned(),
        technique: technique.name.clone(),
        what: if let Error::Unsupported { what } = error { what } else { format!("its pass, in which {error},") },
    })
}

fn check_pass(effect: &Description, pass: &Pass) -> Result<()> {
    if let Some(what) = pass.unsupported.clone() {
        return Err(Error::Unsupported { what });
    }
    let stages = [ShaderKind::Vertex, ShaderKind::Geometry, ShaderKind::Pixel].map(|kind| {
        let programs = pass.shaders.iter().filter_map(|&id| effect.program(id));
        programs.filter(|program| program.kind == kind).map(|program| &*program.shader).collect::<Vec<_>>()
    });
    // Stages link by semantic whatever they hold, so each shader is tried once and not with every other.
    (0..stages.iter().map(Vec::len).max().unwrap_or(0)).try_for_each(|index| {
        match stages.each_ref().map(|shaders| shaders.get(index).or(shaders.first()).copied()) {
            [vertex, None, pixel] => check_shaders(vertex, pixel),
            [vertex, Some(geometry), pixel] => check_with_geometry(vertex, geometry, pixel),
        }
    })
}

/// A stage without a shader is left out of the check.
pub(crate) fn check_shaders(vertex: Option<&Shader>, pixel: Option<&Shader>) -> Result<()> {
    let (vertex, pixel) = (or_stand_in(vertex, Stage::Vertex), or_stand_in(pixel, Stage::Pixel));
    let (layout, key) = plain(&[&vertex, &pixel]);
    super::build(&vertex, &pixel, &layout, &key).map(drop)
}

fn check_with_geometry(vertex: Option<&Shader>, bound: &Shader, pixel: Option<&Shader>) -> Result<()> {
    let vertex = &or_stand_in(vertex.or((bound.entry.stage == Stage::Vertex).then_some(bound)), Stage::Vertex);
    let takes = |primitive: &Primitive| primitive.vertex_count(1) == bound.entry.input_vertices;
    let primitive = Primitive::ALL.iter().copied().find(takes).unwrap_or(Primitive::PointList);
    let stage = GeometryStage::new(vertex, Some(bound), primitive)?;
    let shaders = Shaders { vertex, geometry: &stage.shader, pixel: &or_stand_in(pixel, Stage::Pixel) };
    let (layout, key) = plain(&[vertex, shaders.geometry, shaders.pixel]);
    let assembly = Assembly {
        walk: Walk { primitive, guide: Guide::Sequence, is_instanced: false },
        elements: key.attributes.iter().flatten().map(|_| (0, 0)).collect(),
        step_rates: [None].into_iter().collect(),
    };
    for (_, packing) in stage.streams() {
        geometry::build_stream(shaders, &layout, &key, &assembly, packing)?;
    }
    if !stage.only_streams() {
        geometry::build(shaders, &layout, &key, &assembly, Route::InVertexStage)?;
    }
    Ok(())
}

fn or_stand_in(shader: Option<&Shader>, stage: Stage) -> Shader {
    let text = match stage {
        Stage::Pixel => "@fragment fn main() {}",
        _ => "@vertex fn main() -> @builtin(position) vec4f { return vec4f(); }",
    };
    let stand_in = || Shader::from_wgsl(text, "main", stage, 3, |_| 0, |_| 0).expect("the stand-in is valid");
    shader.cloned().unwrap_or_else(stand_in)
}

/// The layout and key of an unmerged draw with default states. The first shader is the vertex shader.
pub(super) fn plain(shaders: &[&Shader]) -> (Layout, VariantKey) {
    let samplings = || shaders.iter().flat_map(|shader| &shader.entry.samplings);
    let mut layout = Layout {
        page_bytes: samplings().map(|_| None).collect(),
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
