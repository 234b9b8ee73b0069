use fastrand::Rng;
use relume_fx::shader::Dimension;
use relume_types::*;

use super::{PixelKey, VertexKey};
use crate::Conventions;
use crate::state::{Change, State};
use crate::variant::check_shaders;

fn pick<T: Copy>(rng: &mut Rng, values: &[T]) -> T {
    values[rng.usize(..values.len())]
}

fn random_state(rng: &mut Rng) -> Box<State> {
    let mut state = State::new(Conventions::Direct3D9);
    for &state_type in RenderStateType::ALL {
        let raw = pick(rng, &[0, 0, 1, 1, 2, 3, 255, 256]);
        RenderState::from_raw(state_type, raw).map(|value| state.render.set(value));
    }
    for stage in &mut state.stages {
        for &state_type in TextureStageStateType::ALL {
            let raw = match state_type {
                TextureStageStateType::ColorOp | TextureStageStateType::AlphaOp => rng.u32(1..27),
                TextureStageStateType::TexCoordIndex => rng.u32(..3) | (rng.u32(..9).saturating_sub(4) << 16),
                TextureStageStateType::TextureTransformFlags => rng.u32(..5) | (rng.u32(..2) << 8),
                _ => rng.u32(..7) | (rng.u32(..4) << 4),
            };
            stage.set(TextureStageState::from_raw(state_type, raw).unwrap());
        }
    }
    for index in 0..rng.u32(..10) {
        state.apply(&Change::Light(index, Light { light_type: pick(rng, LightType::ALL), ..Light::default() }));
        state.apply(&Change::LightEnable(index, true));
    }
    state
}

fn random_declaration(rng: &mut Rng) -> VertexDeclaration {
    use DeclUsage::*;
    let mut semantics = vec![(pick(rng, &[Position, Position, Position, PositionT]), 0)];
    let firsts = [Normal, Color, TexCoord, BlendWeight, BlendIndices, PointSize].map(|usage| (usage, 0));
    let seconds = [Position, Normal, Color, TexCoord].map(|usage| (usage, 1));
    semantics.extend(firsts.into_iter().chain(seconds).filter(|_| rng.bool()));
    let element = |(usage, index)| VertexElement::new(0, 0, pick(rng, &DeclType::ALL[..6]), usage, index);
    VertexDeclaration::new(semantics.into_iter().map(element).collect::<Vec<_>>()).unwrap()
}

#[test]
fn any_state_gives_shaders_that_link() {
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let state = random_state(rng);
        let dimensions = [None, Some(Dimension::D2), Some(Dimension::D3), Some(Dimension::Cube)];
        let pixel = PixelKey::new(&state, std::array::from_fn(|_| pick(rng, &dimensions))).shader().unwrap();
        let vertex = VertexKey::new(&state, &random_declaration(rng), false).shader().unwrap();
        check_shaders(Some(&vertex), Some(&pixel)).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
}

#[test]
fn states_that_nothing_reads_leave_the_keys_alone() {
    let position = VertexElement::new(0, 0, DeclType::Float3, DeclUsage::Position, 0);
    let declaration = VertexDeclaration::new([position]).unwrap();
    let keys = |state: &State| (VertexKey::new(state, &declaration, true), PixelKey::new(state, [None; 8]));
    let mut state = State::new(Conventions::Direct3D9);
    let before = keys(&state);
    state.render.normalize_normals = true;
    state.render.color_vertex = false;
    state.render.fog_vertex_mode = FogMode::Exp;
    state.stages[0].color_arg0 = TextureArg::TFACTOR;
    state.stages[0].tex_coord_index = TexGen::SphereMap.into();
    state.stages[2].color_op = TextureOp::Add;
    assert_eq!(keys(&state), before);
    state.render.fog_enable = true;
    assert_ne!(keys(&state), before);
}
