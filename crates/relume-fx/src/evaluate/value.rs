//! Values, and HLSL's conversions between them.

use std::fmt;

use smallvec::SmallVec;

use super::{Scalar, Type};
use crate::syntax::Shape;

/// One component of a value. It displays as a literal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// A `bool`.
    Bool(bool),
    /// An `int`.
    Int(i32),
    /// A `uint`.
    Uint(u32),
    /// A `float`.
    Float(f32),
}

impl Number {
    /// The number of type `scalar` that is stored as `bits`.
    #[inline]
    pub fn from_bits(scalar: Scalar, bits: u32) -> Self {
        match scalar {
            Scalar::Bool => Self::Bool(bits != 0),
            Scalar::Int => Self::Int(bits.cast_signed()),
            Scalar::Uint => Self::Uint(bits),
            Scalar::Float => Self::Float(f32::from_bits(bits)),
        }
    }

    /// How it is stored.
    #[inline]
    pub fn to_bits(self) -> u32 {
        match self {
            Self::Bool(value) => value.into(),
            Self::Int(value) => value.cast_unsigned(),
            Self::Uint(value) => value,
            Self::Float(value) => value.to_bits(),
        }
    }

    /// Converts it as a cast does: a float is cut towards zero, and all but zero is true.
    #[inline]
    #[must_use]
    pub fn to(self, scalar: Scalar) -> Self {
        match scalar {
            Scalar::Bool => Self::Bool(self.to_bool()),
            Scalar::Int => Self::Int(self.to_int()),
            Scalar::Uint => Self::Uint(self.to_uint()),
            Scalar::Float => Self::Float(self.to_float()),
        }
    }

    /// It as a `float`.
    #[inline]
    pub fn to_float(self) -> f32 {
        match self {
            Self::Bool(value) => u8::from(value).into(),
            Self::Int(value) => value as f32,
            Self::Uint(value) => value as f32,
            Self::Float(value) => value,
        }
    }

    /// It as an `int`.
    #[inline]
    pub fn to_int(self) -> i32 {
        match self {
            Self::Float(value) => value as i32,
            whole => whole.to_bits().cast_signed(),
        }
    }

    /// It as a `uint`.
    #[inline]
    pub fn to_uint(self) -> u32 {
        match self {
            Self::Float(value) => value as u32,
            whole => whole.to_bits(),
        }
    }

    /// Whether it is other than zero.
    #[inline]
    pub fn to_bool(self) -> bool {
        self.to_float() != 0.0
    }

    pub(crate) fn scalar(self) -> Scalar {
        match self {
            Self::Bool(_) => Scalar::Bool,
            Self::Int(_) => Scalar::Int,
            Self::Uint(_) => Scalar::Uint,
            Self::Float(_) => Scalar::Float,
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Uint(value) => value.fmt(f),
            Self::Float(value) => value.fmt(f),
        }
    }
}

pub(crate) type Numbers = SmallVec<Number, 16>;

/// A value of any type, flattened. A matrix goes row by row, and an object is a `Uint` that names it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Value {
    pub ty: Type,
    pub numbers: Numbers,
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self { ty: Type::Numeric(number.scalar(), Shape::Scalar), numbers: [number].into() }
    }
}

impl Value {
    /// Fills `ty` with `numbers`, converting each. Where they run out, the rest is zero.
    pub fn filled(ty: Type, numbers: impl IntoIterator<Item = Number>) -> Self {
        let (mut source, mut numbers) = (numbers.into_iter().fuse(), Numbers::new());
        ty.for_each_component(|scalar| {
            numbers.push(source.next().unwrap_or(Number::Int(0)).to(scalar.unwrap_or(Scalar::Uint)));
        });
        Self { ty, numbers }
    }

    /// Reads a value from the start of `words`.
    pub fn from_words(ty: Type, words: &[u32]) -> Self {
        let mut numbers = Numbers::new();
        ty.for_each_component(|scalar| {
            numbers.push(Number::from_bits(scalar.unwrap_or(Scalar::Uint), words[numbers.len()]));
        });
        Self { ty, numbers }
    }

    pub fn floats(shape: Shape, floats: impl IntoIterator<Item = f32>) -> Self {
        Self::filled(Type::Numeric(Scalar::Float, shape), floats.into_iter().map(Number::Float))
    }

    pub fn numeric(&self) -> Result<(Scalar, Shape), String> {
        match self.ty {
            Type::Numeric(scalar, shape) => Ok((scalar, shape)),
            _ => Err(format!("expected a number, a vector or a matrix, found `{}`", self.ty)),
        }
    }

    /// The first component of a numeric value: what is left when it is truncated to a scalar.
    pub fn first(&self) -> Result<Number, String> {
        self.numeric().map(|_| self.numbers[0])
    }

    /// Converts as a cast does: a scalar is repeated, and anything larger is truncated.
    pub fn convert(self, ty: &Type) -> Result<Self, String> {
        let numbers = self.numbers.iter().copied();
        match (&self.ty, ty) {
            _ if self.ty == *ty => Ok(self),
            _ if !self.ty.is_numeric() || !ty.is_numeric() => Err(self.mismatch(ty)),
            _ if numbers.len() == 1 => Ok(Self::filled(ty.clone(), numbers.cycle())),
            (
                &Type::Numeric(_, Shape::Matrix(rows, columns)),
                &Type::Numeric(_, Shape::Matrix(to_rows, to_columns)),
            ) => {
                if to_rows > rows || to_columns > columns {
                    return Err(self.mismatch(ty));
                }
                let kept = self.numbers.chunks(columns.into()).flat_map(|row| &row[..to_columns.into()]);
                Ok(Self::filled(ty.clone(), kept.copied()))
            }
            _ if numbers.len() >= ty.components() => Ok(Self::filled(ty.clone(), numbers)),
            _ => Err(self.mismatch(ty)),
        }
    }

    fn mismatch(&self, ty: &Type) -> String {
        format!("cannot convert `{}` to `{ty}`", self.ty)
    }
}
