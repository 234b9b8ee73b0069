//! Typed handles to parameters, and the Rust types that parameters take.

use std::fmt;
use std::marker::PhantomData;

use bytemuck::Pod;
use glam::{Affine3A, IVec2, IVec3, IVec4, Mat2, Mat3, Mat4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};
use relume_fx::effect::{Scalar, Shape, Type};

use crate::{Color, Texture};

/// A parameter of an effect, or a part of one, whose type has been checked. `T` is a [`ParameterValue`], a slice
/// of those, or [`Texture`].
#[doc(alias = "D3DXHANDLE")]
pub struct Parameter<T: ?Sized> {
    pub(super) place: Place,
    pub(super) value: PhantomData<fn(&T)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub bit: u64,
    /// Its effect's key. It is one more if setting takes more than a copy and the dirty bit.
    pub key: u32,
    /// Its first word, or its texture's slot.
    pub start: u32,
    pub parameter: u32,
    /// The length of an array that takes slices; otherwise 1.
    pub count: u32,
    /// The rows and columns of a matrix that keeps only a corner of a `Mat4`.
    pub corner: Option<(u8, u8)>,
}

impl<T: ?Sized> Clone for Parameter<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Parameter<T> {}

impl<T: ?Sized> fmt::Debug for Parameter<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Parameter<{}>({})", std::any::type_name::<T>(), self.place.parameter)
    }
}

/// What a [`Parameter`] can be a handle to.
pub trait ParameterType {
    /// Whether a parameter of type `ty` holds exactly this.
    fn fits(ty: &Type) -> bool;

    /// The rows and columns that a parameter of type `ty` keeps, if it holds only a corner of this.
    #[doc(hidden)]
    fn corner(_ty: &Type) -> Option<(u8, u8)> {
        None
    }

    /// How many values a handle takes at once.
    #[doc(hidden)]
    fn count(_ty: &Type) -> u32 {
        1
    }
}

/// A value that a parameter can be set to.
///
/// | Rust | HLSL |
/// |---|---|
/// | `f32`, `Vec2`, `Vec3`, `Vec4` | `float` to `float4` |
/// | `i32`, `u32`, `IVec2` to `UVec4` | `int` to `int4`, `uint` to `uint4` |
/// | `bool` | `bool` |
/// | [`Color`] | `float4` |
/// | `Mat4` | `float4x4`, or any smaller matrix, which keeps the upper left corner |
/// | `Mat2`, `Mat3`, `Affine3A` | `float2x2`, `float3x3`, `float4x3` |
/// | `[T; N]` | an array, a vector or a matrix of N of those |
/// | a [`ParameterStruct`] | a struct of the same size |
pub trait ParameterValue: ParameterType + Copy {
    /// Its number of 32-bit components.
    const WORDS: usize;

    /// Writes its components, which are as many as `words` holds.
    fn write(self, words: &mut [u32]);

    /// Reads it from exactly its components.
    fn read(words: &[u32]) -> Self;
}

/// A Rust struct whose bytes are an HLSL struct's: 32-bit components in order, without padding, and a `bool` as a
/// `u32` that is 0 or 1.
///
/// ```
/// #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
/// #[repr(C)]
/// struct Wave { direction: [f32; 2], height: f32 }
///
/// impl relume::ParameterStruct for Wave {}
/// ```
pub trait ParameterStruct: Pod {}

impl<T: ParameterStruct> ParameterType for T {
    fn fits(ty: &Type) -> bool {
        matches!(ty, Type::Struct(_)) && ty.is_numeric() && 4 * ty.components() == size_of::<T>()
    }
}

impl<T: ParameterStruct> ParameterValue for T {
    const WORDS: usize = size_of::<T>() / 4;

    #[inline(always)]
    fn write(self, words: &mut [u32]) {
        bytemuck::cast_slice_mut(words).copy_from_slice(bytemuck::bytes_of(&self));
    }

    fn read(words: &[u32]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(words))
    }
}

/// Each line gives a type, the parameters that it fits, and its conversions to and from plain words.
macro_rules! values {
    ($($value:ty: $scalar:pat, $shape:pat, $words:literal, $to:expr, $from:expr $(, $corner:ident)?;)*) => {$(
        impl ParameterType for $value {
            fn fits(ty: &Type) -> bool {
                matches!(ty, Type::Numeric($scalar, $shape))
            }

            $(fn corner(ty: &Type) -> Option<(u8, u8)> {
                $corner(ty)
            })?
        }

        impl ParameterValue for $value {
            const WORDS: usize = $words;

            #[inline(always)]
            fn write(self, words: &mut [u32]) {
                words.copy_from_slice(&bytemuck::cast::<_, [u32; $words]>($to(self)));
            }

            fn read(words: &[u32]) -> Self {
                $from(bytemuck::pod_read_unaligned(bytemuck::cast_slice(words)))
            }
        }
    )*};
}

use Scalar::{Bool, Float, Int, Uint};
use Shape::{Matrix, Vector};
use std::convert::identity as same;

values! {
    f32: Float, Shape::Scalar | Vector(1), 1, same, same;
    Vec2: Float, Vector(2), 2, same, same;
    Vec3: Float, Vector(3), 3, same, same;
    Vec4: Float, Vector(4), 4, same, same;
    i32: Int | Uint, Shape::Scalar | Vector(1), 1, same, same;
    IVec2: Int | Uint, Vector(2), 2, same, same;
    IVec3: Int | Uint, Vector(3), 3, same, same;
    IVec4: Int | Uint, Vector(4), 4, same, same;
    u32: Int | Uint, Shape::Scalar | Vector(1), 1, same, same;
    UVec2: Int | Uint, Vector(2), 2, same, same;
    UVec3: Int | Uint, Vector(3), 3, same, same;
    UVec4: Int | Uint, Vector(4), 4, same, same;
    bool: Bool, Shape::Scalar | Vector(1), 1, u32::from, |word: u32| word != 0;
    Color: Float, Vector(4), 4, Vec4::from, |color: Vec4| color.into();
    Mat2: Float, Matrix(2, 2), 4, same, same;
    Mat3: Float, Matrix(3, 3), 9, same, same;
    Mat4: Float, Matrix(4, 4), 16, same, same, smaller_matrix;
    Affine3A: Float, Matrix(4, 3), 12, |a: Affine3A| a.to_cols_array(), |a| Affine3A::from_cols_array(&a);
}

fn smaller_matrix(ty: &Type) -> Option<(u8, u8)> {
    match *ty {
        Type::Numeric(Float, Matrix(rows, columns)) if (rows, columns) != (4, 4) => Some((rows, columns)),
        _ => None,
    }
}

impl<T: ParameterValue, const N: usize> ParameterType for [T; N] {
    fn fits(ty: &Type) -> bool {
        match *ty {
            Type::Array(ref element, count) => count as usize == N && T::fits(element),
            Type::Numeric(of, Vector(size)) => usize::from(size) == N && T::fits(&Type::Numeric(of, Shape::Scalar)),
            Type::Numeric(of, Matrix(rows, size)) => {
                usize::from(rows) == N && T::fits(&Type::Numeric(of, Vector(size)))
            }
            _ => false,
        }
    }
}

impl<T: ParameterValue, const N: usize> ParameterValue for [T; N] {
    const WORDS: usize = N * T::WORDS;

    #[inline(always)]
    fn write(self, words: &mut [u32]) {
        write_all(&self, words);
    }

    fn read(words: &[u32]) -> Self {
        std::array::from_fn(|index| T::read(&words[index * T::WORDS..][..T::WORDS]))
    }
}

#[inline(always)]
pub(super) fn write_all<T: ParameterValue>(values: &[T], words: &mut [u32]) {
    values.iter().zip(words.chunks_exact_mut(T::WORDS)).for_each(|(value, words)| value.write(words));
}

/// The elements of an array. As in Direct3D, anything else is an array of one.
fn elements(ty: &Type) -> (&Type, u32) {
    match ty {
        Type::Array(element, count) => (element, *count),
        single => (single, 1),
    }
}

impl<T: ParameterValue> ParameterType for [T] {
    fn fits(ty: &Type) -> bool {
        T::fits(elements(ty).0)
    }

    fn corner(ty: &Type) -> Option<(u8, u8)> {
        T::corner(elements(ty).0)
    }

    fn count(ty: &Type) -> u32 {
        elements(ty).1
    }
}

impl ParameterType for Texture {
    fn fits(ty: &Type) -> bool {
        matches!(ty, Type::Object(object) if object.is_texture())
    }
}
