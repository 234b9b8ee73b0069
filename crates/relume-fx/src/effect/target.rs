//! The left side of an assignment: the states of Direct3D 9's passes and samplers, and the names of their values.

use relume_types::*;

use super::{LightField, MaterialField, ObjectType, Scalar, ShaderKind, state_objects};

/// `D3DVERTEXTEXTURESAMPLER0`.
const FIRST_VERTEX_SAMPLER: u32 = 257;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Target {
    Render(RenderStateType),
    Stage(u8, TextureStageStateType),
    Sampler(Sampler, SamplerStateType),
    Transform(Transform),
    Light(u32, LightField),
    LightEnable(u32),
    Material(MaterialField),
    Fvf,
    Constants(Constants),
    Texture(Sampler),
    /// `Sampler[n] = <s>`.
    SamplerObject(Sampler),
    Shader(ShaderKind),
    /// A blend, depth-stencil or rasteriser state.
    StateObject(ObjectType),
    /// Direct3D 10's three filters in one.
    Filter(Sampler),
    /// `BlendEnable[n]`.
    BlendEnable(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Constants {
    pub kind: ShaderKind,
    pub scalar: Scalar,
    pub register: u32,
    pub most_rows: usize,
}

const LIGHT_FIELDS: &[(&str, LightField)] = &[
    ("type", LightField::Type),
    ("diffuse", LightField::Diffuse),
    ("specular", LightField::Specular),
    ("ambient", LightField::Ambient),
    ("position", LightField::Position),
    ("direction", LightField::Direction),
    ("range", LightField::Range),
    ("falloff", LightField::Falloff),
    ("attenuation0", LightField::Attenuation(0)),
    ("attenuation1", LightField::Attenuation(1)),
    ("attenuation2", LightField::Attenuation(2)),
    ("theta", LightField::Theta),
    ("phi", LightField::Phi),
];

const MATERIAL_FIELDS: &[(&str, MaterialField)] = &[
    ("diffuse", MaterialField::Diffuse),
    ("ambient", MaterialField::Ambient),
    ("specular", MaterialField::Specular),
    ("emissive", MaterialField::Emissive),
    ("power", MaterialField::Power),
];

const WRITE_MASKS: &[(&str, u32)] = &[("None", 0), ("All", 15)];

/// What follows `VertexShaderConstant`: the registers' type, and the most that are set.
const CONSTANT_SUFFIXES: &[(&str, (Scalar, usize))] = &[
    ("", (Scalar::Float, usize::MAX)),
    ("f", (Scalar::Float, usize::MAX)),
    ("i", (Scalar::Int, usize::MAX)),
    ("b", (Scalar::Bool, usize::MAX)),
    ("1", (Scalar::Float, 1)),
    ("2", (Scalar::Float, 2)),
    ("3", (Scalar::Float, 3)),
    ("4", (Scalar::Float, 4)),
];

/// Finds `name` in a table, in any letter case.
pub(super) fn look_up<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, value)| value)
}

impl Target {
    /// The state `name[index]` of a pass.
    pub fn of_pass(name: &str, index: u32) -> Result<Self, String> {
        let lower = name.to_ascii_lowercase();
        let below = |limit: usize| match u8::try_from(index) {
            Ok(index) if usize::from(index) < limit => Ok(index),
            _ if limit == 1 => Err(format!("`{name}` takes no index")),
            _ => Err(format!("the index of `{name}` goes up to {}", limit - 1)),
        };
        let sampler = || match index.checked_sub(FIRST_VERTEX_SAMPLER) {
            Some(slot @ 0..4) => Ok(Sampler::Vertex(slot)),
            _ => below(SAMPLERS_PER_STAGE as usize).map(|slot| Sampler::Pixel(slot.into())),
        };
        if let Some(target) = Self::unindexed(&lower) {
            return below(1).map(|_| target);
        }
        if let Some(state) = TextureStageStateType::from_name(name) {
            return Ok(Self::Stage(below(TEXTURE_STAGES)?, state));
        }
        if let Some(target) = Self::of_sampler(name) {
            return Ok(target.in_slot(sampler()?));
        }
        Ok(match &*lower {
            "sampler" => Self::SamplerObject(sampler()?),
            "worldtransform" if index == 0 => Self::Transform(Transform::World),
            "worldtransform" => Self::Transform(Transform::WorldMatrix(below(256)?)),
            "texturetransform" => Self::Transform(Transform::Texture(below(TEXTURE_STAGES)?)),
            "lightenable" => Self::LightEnable(index),
            _ => match lower.strip_prefix("light").and_then(|field| look_up(LIGHT_FIELDS, field)) {
                Some(field) => Self::Light(index, field),
                None => Self::constants(&lower, index).ok_or_else(|| format!("a pass has no state `{name}`"))?,
            },
        })
    }

    fn unindexed(lower: &str) -> Option<Self> {
        Some(match lower {
            "vertexshader" => Self::Shader(ShaderKind::Vertex),
            "pixelshader" => Self::Shader(ShaderKind::Pixel),
            "geometryshader" => Self::Shader(ShaderKind::Geometry),
            "viewtransform" => Self::Transform(Transform::View),
            "projectiontransform" => Self::Transform(Transform::Projection),
            "fvf" => Self::Fvf,
            _ => match lower.strip_prefix("material") {
                Some(field) => Self::Material(look_up(MATERIAL_FIELDS, field)?),
                None => RenderStateType::from_name(lower).map(Self::Render).or(state_objects::pass_state(lower))?,
            },
        })
    }

    fn constants(lower: &str, register: u32) -> Option<Self> {
        let (stage, suffix) = lower.split_once("shaderconstant")?;
        let kind = look_up(&[("vertex", ShaderKind::Vertex), ("pixel", ShaderKind::Pixel)], stage)?;
        let (scalar, most_rows) = look_up(CONSTANT_SUFFIXES, suffix)?;
        Some(Self::Constants(Constants { kind, scalar, register, most_rows }))
    }

    /// A state of a sampler, in slot 0 until [`Self::in_slot`] moves it.
    pub fn of_sampler(name: &str) -> Option<Self> {
        let slot = Sampler::Pixel(0);
        let others = [
            ("Texture", Self::Texture(slot)),
            ("Filter", Self::Filter(slot)),
            ("MipLodBias", Self::Sampler(slot, SamplerStateType::MipMapLodBias)),
        ];
        SamplerStateType::from_name(name).map(|state| Self::Sampler(slot, state)).or(look_up(&others, name))
    }

    pub fn in_slot(self, slot: Sampler) -> Self {
        match self {
            Self::Sampler(_, state) => Self::Sampler(slot, state),
            Self::Texture(_) => Self::Texture(slot),
            Self::Filter(_) => Self::Filter(slot),
            other => other,
        }
    }

    /// The type of object that it takes, if it takes no numbers.
    pub fn object_type(self) -> Option<ObjectType> {
        match self {
            Self::Texture(_) => Some(ObjectType::Texture(None)),
            Self::SamplerObject(_) => Some(ObjectType::Sampler(None)),
            Self::Shader(kind) => Some(kind.object_type()),
            Self::StateObject(kind) => Some(kind),
            _ => None,
        }
    }

    /// The number of a value such as `InvSrcAlpha`, which may keep Direct3D's prefix.
    pub fn value_named(self, name: &str) -> Option<u32> {
        let has_prefix = name.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("D3D"));
        let shortened = name.match_indices('_').filter(|_| has_prefix).map(|(at, _)| &name[at + 1..]);
        std::iter::once(name).chain(shortened).find_map(|name| self.bare_value_named(name))
    }

    fn bare_value_named(self, name: &str) -> Option<u32> {
        let direct3d9 = match self {
            // No GPU has had a w-buffer for decades, and Direct3D then uses the z-buffer.
            Self::Render(RenderStateType::ZEnable) if name.eq_ignore_ascii_case("UseW") => Some(1),
            Self::Render(RenderStateType::ClipPlaneEnable) => clip_plane(name),
            // MonoGame's effects write these.
            Self::Render(RenderStateType::ColorWriteEnable) if let Some(mask) = look_up(WRITE_MASKS, name) => {
                Some(mask)
            }
            Self::Render(state) => state.value_named(name),
            Self::Stage(_, state) => state.value_named(name),
            Self::Sampler(_, state) => state.value_named(name),
            Self::Light(_, LightField::Type) => LightType::from_name(name).map(LightType::to_raw),
            Self::Fvf => fvf(name).map(|fvf| fvf.0),
            _ => None,
        };
        direct3d9.or_else(|| state_objects::value_named(self, name))
    }
}

fn clip_plane(name: &str) -> Option<u32> {
    let plane: u32 = name.to_ascii_lowercase().strip_prefix("clipplane")?.parse().ok()?;
    (plane < 6).then(|| 1 << plane)
}

/// Effects write `D3DFVF_TEXCOORDSIZE3(0)` as `TexCoordSize3_0`.
fn fvf(name: &str) -> Option<Fvf> {
    Fvf::from_name(name).or_else(|| Fvf::from_name(&(name.replacen('_', "(", 1) + ")")))
}
