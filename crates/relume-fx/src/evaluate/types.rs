//! The types of parameters and values.

use std::fmt;
use std::sync::Arc;

use super::Number;
use crate::syntax::{self, Object, Shape};

/// The type of one 32-bit component. `half` and `double` are stored as `float`.
///
/// In an operation on two of them, the later one wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    /// 0 or 1.
    Bool,
    /// `i32`.
    Int,
    /// `u32`.
    Uint,
    /// `f32`.
    Float,
}

impl From<syntax::Scalar> for Scalar {
    fn from(scalar: syntax::Scalar) -> Self {
        match scalar {
            syntax::Scalar::Bool => Self::Bool,
            syntax::Scalar::Int => Self::Int,
            syntax::Scalar::Uint => Self::Uint,
            syntax::Scalar::Half | syntax::Scalar::Float | syntax::Scalar::Double => Self::Float,
        }
    }
}

/// A Direct3D type. It displays as HLSL writes it.
#[doc(alias = "D3DXPARAMETER_TYPE", alias = "D3DXPARAMETER_CLASS")]
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// A scalar, a vector or a matrix.
    Numeric(Scalar, Shape),
    /// A string, texture, sampler, shader or state object.
    Object(Object),
    /// The element type and the number of elements.
    Array(Arc<Type>, u32),
    /// A struct.
    Struct(Arc<Struct>),
}

/// A struct type.
#[derive(Debug)]
pub struct Struct {
    name: String,
    members: Vec<Member>,
    size: Size,
}

/// A member of a struct.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// What follows its colon.
    pub semantic: Option<String>,
}

/// How large a type is. Structs keep theirs, since a few lines can nest them into something vast.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Size {
    pub components: usize,
    /// Its members and elements at all depths, and their components: the cost of walking it.
    pub parts: usize,
    pub depth: usize,
}

impl Struct {
    pub(crate) fn new(name: String, members: Vec<Member>) -> Self {
        let add = |sum: Size, member: Size| Size {
            components: sum.components.saturating_add(member.components),
            parts: sum.parts.saturating_add(member.parts),
            depth: sum.depth.max(member.depth + 1),
        };
        let size = members.iter().map(|member| member.ty.size()).fold(Size { parts: 1, ..Size::default() }, add);
        Self { name, members, size }
    }

    /// Its name, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its members, in order.
    pub fn members(&self) -> &[Member] {
        &self.members
    }
}

/// Structs of two effects are the same type if their members are.
impl PartialEq for Struct {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.members == other.members
    }
}

impl Type {
    /// The number of 32-bit components. An object counts as one.
    pub fn components(&self) -> usize {
        self.size().components
    }

    pub(crate) fn size(&self) -> Size {
        match self {
            Self::Numeric(_, shape) => Size { components: shape.components(), parts: shape.components(), depth: 0 },
            Self::Object(_) => Size { components: 1, parts: 1, depth: 0 },
            Self::Struct(definition) => definition.size,
            Self::Array(element, count) => {
                let (Size { components, parts, depth }, count) = (element.size(), *count as usize);
                Size {
                    components: components.saturating_mul(count),
                    parts: parts.saturating_mul(count),
                    depth: depth + 1,
                }
            }
        }
    }

    /// The type itself or, for an array of any depth, its innermost elements'.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::Array(element, _) => element.innermost(),
            _ => self,
        }
    }

    /// Whether it holds numbers and nothing else.
    pub fn is_numeric(&self) -> bool {
        match self.innermost() {
            Self::Struct(definition) => definition.members.iter().all(|member| member.ty.is_numeric()),
            other => matches!(other, Self::Numeric(..)),
        }
    }

    /// Calls `visit` with each numeric or object part, in order.
    pub fn for_each_leaf<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        match self {
            Self::Array(element, count) => (0..*count).for_each(|_| element.for_each_leaf(visit)),
            Self::Struct(definition) => definition.members.iter().for_each(|member| member.ty.for_each_leaf(visit)),
            leaf => visit(leaf),
        }
    }

    /// Calls `visit` with the type of each component, in order; `None` is an object.
    pub fn for_each_component(&self, mut visit: impl FnMut(Option<Scalar>)) {
        self.for_each_leaf(&mut |leaf| match *leaf {
            Self::Numeric(scalar, shape) => (0..shape.components()).for_each(|_| visit(Some(scalar))),
            _ => visit(None),
        });
    }

    /// The numbers of a value that is stored as `words`. Its objects are left out.
    pub fn numbers(&self, words: &[u32]) -> Vec<Number> {
        let (mut words, mut numbers) = (words.iter(), Vec::new());
        self.for_each_component(|of| {
            numbers.extend(of.zip(words.next()).map(|(of, &bits)| Number::from_bits(of, bits)))
        });
        numbers
    }

    /// A member's first component and its type.
    pub(crate) fn member(&self, name: &str) -> Option<(usize, &Self)> {
        let Self::Struct(definition) = self else { return None };
        let index = definition.members.iter().position(|member| member.name == name)?;
        let offset = definition.members[..index].iter().map(|member| member.ty.components()).sum();
        Some((offset, &definition.members[index].ty))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numeric(scalar, shape) => {
                f.write_str(["bool", "int", "uint", "float"][*scalar as usize])?;
                match shape {
                    Shape::Scalar => Ok(()),
                    Shape::Vector(size) => write!(f, "{size}"),
                    Shape::Matrix(rows, columns) => write!(f, "{rows}x{columns}"),
                }
            }
            Self::Object(object) => f.write_str(object.name()),
            Self::Struct(definition) if definition.name.is_empty() => f.write_str("struct"),
            Self::Struct(definition) => f.write_str(&definition.name),
            Self::Array(..) => {
                let mut ty = self;
                write!(f, "{}", self.innermost())?;
                while let Self::Array(element, count) = ty {
                    write!(f, "[{count}]")?;
                    ty = element;
                }
                Ok(())
            }
        }
    }
}
