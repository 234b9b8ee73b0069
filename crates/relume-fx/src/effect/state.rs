//! What a pass sets on a device, and how the value of an assignment becomes that.

use glam::{Mat4, Vec4};
use relume_types::*;

use super::link::{BOOL_REGISTERS, INT_REGISTERS};
use super::target::{Constants, Target};
use super::{Number, ObjectId, ObjectType, Row, Scalar, Shape, Type, Upload};
use crate::evaluate::{At, Evaluated, Fault, Value};
use crate::shader::Stage;
use crate::source::Span;

/// A programmable stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum ShaderKind {
    Vertex,
    Pixel,
    Geometry,
}

impl ShaderKind {
    /// One of the stage's sampler slots. A geometry shader shares the vertex stage's.
    pub fn sampler(self, slot: u32) -> Sampler {
        if self == Self::Pixel { Sampler::Pixel(slot) } else { Sampler::Vertex(slot) }
    }

    /// Whether a profile such as `vs_2_0` is one of this stage.
    pub(super) fn has_profile(self, profile: &str) -> bool {
        profile.get(..1).is_some_and(|letter| letter.eq_ignore_ascii_case(&self.object_type().name()[..1]))
    }

    pub(super) fn object_type(self) -> ObjectType {
        match self {
            Self::Vertex => ObjectType::VertexShader,
            Self::Pixel => ObjectType::PixelShader,
            Self::Geometry => ObjectType::GeometryShader,
        }
    }
}

impl From<Stage> for ShaderKind {
    fn from(stage: Stage) -> Self {
        match stage {
            Stage::Vertex => Self::Vertex,
            Stage::Pixel => Self::Pixel,
            Stage::Geometry(_) => Self::Geometry,
        }
    }
}

/// One thing that a pass sets. Its indices are in range.
#[derive(Clone, Debug, PartialEq)]
pub enum State {
    /// A render state.
    Render(RenderState),
    /// A state of a texture stage.
    Stage(u8, TextureStageState),
    /// A state of a sampler.
    Sampler(Sampler, SamplerState),
    /// A texture parameter, or none.
    Texture(Sampler, ObjectId),
    /// A fixed-function transform.
    Transform(Transform, Mat4),
    /// One field of a light.
    Light(u32, LightField, Vec4),
    /// Whether a light shines.
    LightEnable(u32, bool),
    /// One field of the material.
    Material(MaterialField, Vec4),
    /// The vertex format.
    Fvf(Fvf),
    /// A shader, or none.
    Shader(ShaderKind, ObjectId),
    /// One register.
    Constant(ShaderKind, u32, Row),
    /// The registers that hold a parameter.
    Upload(ShaderKind, Upload),
}

/// A field of [`Light`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is the field of that name")]
pub enum LightField {
    Type,
    Diffuse,
    Specular,
    Ambient,
    Position,
    Direction,
    Range,
    Falloff,
    Attenuation(u8),
    Theta,
    Phi,
}

impl LightField {
    /// Sets this field from as many of `value`'s components as it has.
    pub fn set(self, light: &mut Light, value: Vec4) {
        match self {
            Self::Type => light.light_type = LightType::from_raw(value.x as u32).unwrap_or(light.light_type),
            Self::Diffuse => light.diffuse = value,
            Self::Specular => light.specular = value,
            Self::Ambient => light.ambient = value,
            Self::Position => light.position = value.truncate(),
            Self::Direction => light.direction = value.truncate(),
            Self::Range => light.range = value.x,
            Self::Falloff => light.falloff = value.x,
            Self::Attenuation(term) => light.attenuation[usize::from(term).min(2)] = value.x,
            Self::Theta => light.theta = value.x,
            Self::Phi => light.phi = value.x,
        }
    }
}

/// A field of [`Material`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is the field of that name")]
pub enum MaterialField {
    Diffuse,
    Ambient,
    Specular,
    Emissive,
    Power,
}

impl MaterialField {
    /// Sets this field from as many of `value`'s components as it has.
    pub fn set(self, material: &mut Material, value: Vec4) {
        match self {
            Self::Diffuse => material.diffuse = value,
            Self::Ambient => material.ambient = value,
            Self::Specular => material.specular = value,
            Self::Emissive => material.emissive = value,
            Self::Power => material.power = value.x,
        }
    }
}

/// The object of type `kind` that a value names. Zero is `NULL`.
pub(super) fn object(value: &Value, kind: ObjectType, span: Span) -> Evaluated<ObjectId> {
    let family = |kind: ObjectType| match kind {
        _ if kind.is_texture() => ObjectType::Texture(None),
        ObjectType::Sampler(_) | ObjectType::ComparisonSampler => ObjectType::Sampler(None),
        other => other,
    };
    match (&value.ty, &*value.numbers) {
        (&Type::Object(given), [id]) if family(given) == family(kind) => Ok(ObjectId(id.to_uint())),
        (Type::Numeric(..), [zero]) if !zero.to_bool() => Ok(ObjectId::NULL),
        (given, _) => Err(Fault::new(format!("expected a `{}`, found `{given}`", kind.name()), span)),
    }
}

/// Passes on the states that assigning `value` to `target` sets. Targets that take objects set none here.
pub(super) fn states(target: Target, value: &Value, span: Span, emit: &mut impl FnMut(State)) -> Evaluated<()> {
    if !value.ty.is_numeric() || value.numbers.is_empty() {
        return Err(Fault::new(format!("this state takes numbers, not `{}`", value.ty), span));
    }
    let first = value.numbers[0];
    let invalid = |name: &str| Fault::of_value(format!("{first} is not a value of `{name}`"), span);
    emit(match target {
        // Microsoft's compiler lets this through, and authors who write it mean `None`.
        Target::Render(RenderStateType::CullMode) if !first.to_bool() => {
            State::Render(RenderState::CullMode(Cull::None))
        }
        Target::Render(state) => State::Render(
            RenderState::from_raw(state, raw(value, state.value_kind())).ok_or_else(|| invalid(state.name()))?,
        ),
        Target::Stage(stage, state) => State::Stage(
            stage,
            TextureStageState::from_raw(state, raw(value, state.value_kind())).ok_or_else(|| invalid(state.name()))?,
        ),
        Target::Sampler(slot, SamplerStateType::BorderColor) => {
            State::Sampler(slot, SamplerState::BorderColor(color(value)))
        }
        Target::Sampler(slot, state) => State::Sampler(
            slot,
            SamplerState::from_raw(state, raw(value, state.value_kind())).ok_or_else(|| invalid(state.name()))?,
        ),
        Target::Transform(transform) => State::Transform(transform, matrix(value).at(span)?),
        Target::Light(_, LightField::Type) if LightType::from_raw(first.to_uint()).is_none() => {
            return Err(invalid("LightType"));
        }
        Target::Light(index, field @ (LightField::Diffuse | LightField::Specular | LightField::Ambient)) => {
            State::Light(index, field, color(value))
        }
        Target::Light(index, field) => State::Light(index, field, vector(value)),
        Target::LightEnable(index) => State::LightEnable(index, first.to_bool()),
        Target::Material(MaterialField::Power) => State::Material(MaterialField::Power, vector(value)),
        Target::Material(field) => State::Material(field, color(value)),
        Target::Fvf => State::Fvf(Fvf(first.to_uint())),
        Target::Constants(constants) => return registers(constants, value, emit).at(span),
        _ => return super::state_objects::states(target, first.to_uint(), emit).ok_or_else(|| invalid("this state")),
    });
    Ok(())
}

/// The 32 bits that Direct3D's setter would be given.
fn raw(value: &Value, kind: ValueKind) -> u32 {
    let first = value.numbers[0];
    match kind {
        ValueKind::Bool => first.to_bool().into(),
        ValueKind::Float => first.to_float().to_bits(),
        ValueKind::Color => Color::from(color(value)).0,
        ValueKind::Integer => first.to_uint(),
    }
}

/// A scalar is repeated, and a missing fourth component is 1.
fn vector(value: &Value) -> Vec4 {
    match *value.numbers {
        [one] => Vec4::splat(one.to_float()),
        ref all => Vec4::from_array(std::array::from_fn(|at| all.get(at).map_or(f32::from(at == 3), |x| x.to_float()))),
    }
}

/// A lone number is a `D3DCOLOR`, and a vector is red, green, blue and alpha.
fn color(value: &Value) -> Vec4 {
    match *value.numbers {
        [packed] => Color(packed.to_uint()).into(),
        _ => vector(value),
    }
}

/// A smaller matrix fills a corner of the identity.
fn matrix(value: &Value) -> Result<Mat4, String> {
    let columns = match value.ty {
        Type::Numeric(_, Shape::Matrix(_, columns)) => columns.into(),
        _ if value.numbers.len() == 16 => 4,
        _ => return Err(format!("a transform is a matrix, not `{}`", value.ty)),
    };
    let mut matrix = Mat4::IDENTITY;
    for (at, number) in value.numbers.iter().enumerate() {
        matrix.col_mut(at / columns)[at % columns] = number.to_float();
    }
    Ok(matrix)
}

/// `VertexShaderConstant[n]` and its kin. A matrix arrives transposed, as assembly shaders expect it.
fn registers(constants: Constants, value: &Value, emit: &mut impl FnMut(State)) -> Result<(), String> {
    let Constants { kind, scalar, register, most_rows } = constants;
    let file = match scalar {
        Scalar::Float => 0..INT_REGISTERS.start,
        Scalar::Bool => BOOL_REGISTERS,
        Scalar::Int | Scalar::Uint => INT_REGISTERS,
    };
    let numbers = &value.numbers;
    // The rows of a group are interleaved: lane `k` of row `r` is the group's number `k * rows + r`.
    let (group, rows) = match *value.ty.innermost() {
        _ if scalar == Scalar::Bool => (1, 1),
        Type::Numeric(_, shape @ Shape::Matrix(_, columns)) => (shape.components(), columns.into()),
        Type::Numeric(_, Shape::Vector(size)) => (size.into(), 1),
        _ => (4, 1),
    };
    let lanes = |group: &[Number], row: usize| -> Row {
        std::array::from_fn(|lane| group.get(lane * rows + row).map_or(0, |number| number.to(scalar).to_bits()))
    };
    let all = numbers.chunks(group).flat_map(|group| (0..rows).map(move |row| (group, row)));
    for (register, (group, row)) in (file.start.saturating_add(register)..u32::MAX).zip(all).take(most_rows) {
        if !file.contains(&register) {
            return Err(format!("the value goes past the last of the {} registers", file.len()));
        }
        emit(State::Constant(kind, register, lanes(group, row)));
    }
    Ok(())
}
