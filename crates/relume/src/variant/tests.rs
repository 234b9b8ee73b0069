//! Seeded variants, through each of naga's writers with the tiers that its backend has.

use fastrand::Rng;
use naga::back::{glsl, spv};
use naga::valid::ModuleInfo;
use relume_fx::shader::{Dimension, Geometry, OutputTopology, Sampling, Stage, TextureKind};
use relume_types::{DeclType, FogMode, Format, Primitive, Wrap};

use super::geometry::{Assembly, Guide, Packing, Route, Shaders, Walk};
use super::*;

const SHADERS: &str = include_str!("tests.wgsl");

fn shader(entry: &str, stage: Stage, model: u32) -> Shader {
    Shader::from_wgsl(SHADERS, entry, stage, model, |_| 0, |_| 0).unwrap()
}

pub(super) fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn random_sampling(rng: &mut Rng, sampling: &Sampling, model: u32, gathers: bool) -> SamplingKey {
    let shadow_map = model < 4 && (sampling.dimension, sampling.kind) == (Dimension::D2, TextureKind::Float);
    let is_drawable =
        sampling.kind == TextureKind::Float && sampling.dimension != Dimension::D3 && !sampling.multisampled;
    let source = match rng.u8(..6) {
        0 => Source::Missing,
        1 => Source::Unfilterable,
        2 if shadow_map => Source::ComparedDepth,
        3 if is_drawable && gathers => Source::FloatBits(pick(rng, &[1, 2, 4])),
        _ if sampling.kind == TextureKind::Depth && !sampling.comparison => Source::Unfilterable,
        _ => Source::Declared,
    };
    let is_cube = matches!(sampling.dimension, Dimension::Cube | Dimension::CubeArray);
    let axes = if is_cube || sampling.sampler.is_none() { 0 } else { sampling.dimension.coordinates() as usize };
    let modes = [Addressing::BySampler, Addressing::Border, Addressing::MirrorOnce];
    let addressing = std::array::from_fn(|axis| if axis < axes { pick(rng, &modes) } else { Addressing::BySampler });
    let border_format = addressing.contains(&Addressing::Border).then(|| pick(rng, Format::ALL));
    let filtering =
        Filtering { smooth: [(); 3].map(|()| rng.bool()), anisotropic: rng.bool(), levels: [0, rng.u8(..3)] };
    SamplingKey {
        source,
        channels: pick(rng, &[Channels::Rgba, Channels::Rgba, Channels::R111, Channels::Rg11, Channels::Rrrr]),
        addressing,
        border_format,
        filtering: (border_format.is_some() || is_cube && source == Source::Declared).then_some(filtering),
        lod_bias: rng.bool(),
        comparison: Some(pick(rng, Compare::ALL)),
        paged: false,
    }
}

fn random_features(rng: &mut Rng) -> Features {
    let mode = pick(rng, FogMode::ALL);
    Features {
        alpha_test: rng.bool().then(|| pick(rng, Compare::ALL)),
        fog: pick(rng, &[Fog::Off, Fog::Vertex, Fog::TableByDepth(mode), Fog::TableByW(mode)]),
        clip_planes: rng.u8(..=6),
        flat: rng.bool(),
        depth_bias: rng.bool(),
        no_depth_buffer: rng.bool(),
        unclipped_depth: rng.bool(),
        targets: [(); MAX_TARGETS].map(|()| pick(rng, &[None, Some(Scalar::Float), Some(Scalar::Uint)])),
        ..Features::default()
    }
}

fn random_variant(rng: &mut Rng, vertex: &Shader, pixel: &Shader, opengl: bool) -> (Layout, VariantKey) {
    let (mut layout, mut key) = check::plain(&[vertex, pixel]);
    key.opengl = opengl;
    key.features = random_features(rng);
    key.records = pick(rng, &[Records::Storage, Records::Uniform(1024)]);
    for attribute in key.attributes.iter_mut().flatten() {
        attribute.decl_type = pick(rng, DeclType::ALL);
    }
    let samplings: Vec<_> = vertex.entry.samplings.iter().chain(&pixel.entry.samplings).collect();
    let gathers = !opengl || key.records == Records::Storage;
    key.samplings = samplings.iter().map(|sampling| random_sampling(rng, sampling, pixel.model, gathers)).collect();
    if rng.u8(..4) == 0 {
        key.features.wraps = [(); 16].map(|()| Wrap::from_bits_truncate(rng.u8(..)));
        return (layout, key);
    }
    key.points = pick(rng, &[Points::Plain, Points::Squares, Points::Sprites]);
    layout.record_rows = 64;
    for place in layout.constants.iter_mut().filter(|_| rng.bool()) {
        *place = Place::Record(1);
    }
    for (number, sampling) in samplings.iter().enumerate().skip(vertex.slots.len()) {
        let plain =
            (sampling.dimension, sampling.kind, sampling.multisampled) == (Dimension::D2, TextureKind::Float, false);
        let bindless = !opengl && key.records == Records::Storage;
        key.samplings[number].paged = plain && bindless && key.samplings[number].source == Source::Declared;
        layout.page_bytes[number] = Some(number as u8);
    }
    (layout, key)
}

pub(super) fn write_glsl(module: &naga::Module, info: &ModuleInfo, version: u16) {
    let entry = &module.entry_points[0];
    let options = glsl::Options { version: glsl::Version::Desktop(version), ..Default::default() };
    let pipeline =
        glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
    let mut text = String::new();
    glsl::Writer::new(&mut text, module, info, &options, &pipeline, Default::default()).unwrap().write().unwrap();
    assert!(version > 330 || !text.contains("textureGather"), "OpenGL 3.3 has no gather");
}

pub(super) fn write_others(module: &naga::Module, info: &ModuleInfo) {
    spv::write_vec(module, info, &spv::Options::default(), None).unwrap();
    write_msl_and_hlsl(module, info);
}

fn write_msl_and_hlsl(module: &naga::Module, info: &ModuleInfo) {
    use naga::back::{hlsl, msl};

    let options = msl::Options { lang_version: (2, 4), ..Default::default() };
    let (_, translation) = msl::write_string(module, info, &options, &Default::default()).unwrap();
    translation.entry_point_names[0].as_ref().unwrap();
    let (options, pipeline) = Default::default();
    let reflection = hlsl::Writer::new(String::new(), &options, &pipeline).write(module, info, None).unwrap();
    reflection.entry_point_names[0].as_ref().unwrap();
}

#[test]
fn every_writer_takes_random_variants() {
    let pairs =
        [("lit", "textured", 2), ("lit", "textured", 3), ("generated", "objects", 4), ("generated", "nothing", 4)]
            .map(|(vertex, pixel, model)| (shader(vertex, Stage::Vertex, model), shader(pixel, Stage::Pixel, model)));
    for seed in 0..96 {
        let mut rng = Rng::with_seed(seed);
        let (vertex, pixel) = &pairs[seed as usize % pairs.len()];
        let opengl = rng.bool();
        let (layout, key) = random_variant(&mut rng, vertex, pixel, opengl);
        for module in build(vertex, pixel, &layout, &key).unwrap_or_else(|error| panic!("seed {seed}: {error}")) {
            let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).unwrap();
            match (opengl, key.records) {
                (true, Records::Storage) => write_glsl(&module, &info, 430),
                (true, Records::Uniform(_)) => write_glsl(&module, &info, 330),
                (false, _) => write_others(&module, &info),
            }
        }
    }
}

#[test]
fn every_writer_takes_geometry_shaders() {
    let (vertex, pixel) = (shader("lit", Stage::Vertex, 4), shader("textured", Stage::Pixel, 4));
    let mut rng = Rng::with_seed(0);
    for &primitive in Primitive::ALL {
        let output =
            pick(&mut rng, &[OutputTopology::Points, OutputTopology::LineStrip, OutputTopology::TriangleStrip]);
        let geometry = match primitive.vertex_count(1) {
            3 => shader("layered", Stage::Geometry(Geometry { output, max_vertices: 6, instances: 2 }), 4),
            _ => geometry::GeometryStage::new(&vertex, None, primitive).unwrap().shader,
        };
        let (layout, mut key) = check::plain(&[&vertex, &geometry, &pixel]);
        key.attributes.iter_mut().flatten().for_each(|attribute| attribute.decl_type = pick(&mut rng, DeclType::ALL));
        let guides = [Guide::Sequence, Guide::Indices16, Guide::Indices32, Guide::CutStrips, Guide::Progress];
        let assembly = Assembly {
            walk: Walk { primitive, guide: pick(&mut rng, &guides), is_instanced: rng.bool() },
            elements: [(0, 0), (1, 4), (2, 8)].into_iter().collect(),
            step_rates: [None, Some(1), Some(2)].into_iter().collect(),
        };
        let shaders = Shaders { vertex: &vertex, geometry: &geometry, pixel: &pixel };
        let [packing, ..] = Packing::parse("SV_Position.xy; $SKIP.x; 0: color", &geometry).unwrap();
        assert_eq!(packing.stride(), 6);
        let stream = geometry::build_stream(shaders, &layout, &key, &assembly, &packing).unwrap();
        key.opengl = true;
        let routes = [Route::InVertexStage, Route::Quads, Route::Replay];
        let modules = routes.map(|route| geometry::build(shaders, &layout, &key, &assembly, route).unwrap());
        for module in modules.iter().flatten().chain([&stream]) {
            let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module).unwrap();
            write_glsl(module, &info, 430);
            write_others(module, &info);
        }
    }
}

#[test]
fn a_check_names_a_vertex_shader_without_a_position() {
    check_shaders(None, Some(&shader("textured", Stage::Pixel, 3))).unwrap();
    let error = check_shaders(Some(&shader("unplaced", Stage::Vertex, 4)), None).unwrap_err();
    assert!(error.to_string().contains("`unplaced`, which outputs no position"), "{error}");
}

#[test]
fn only_short_vectors_get_explicit_zeros() {
    let text = "vec4f(vec3f(), 1) + vec2<bool>() + my_vec3f() + vec4f() + vec3f(x) + f()";
    assert_eq!(
        with_explicit_zeros(text),
        "vec4f(vec3f(0), 1) + vec2<bool>(false) + my_vec3f() + vec4f() + vec3f(x) + f()"
    );
}
