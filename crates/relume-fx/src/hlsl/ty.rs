//! HLSL's types once their names are resolved, and the conversions between them.

use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use crate::syntax::{Ident, Modifiers, Object, Scalar, Shape, Trivia};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Ty {
    Void,
    Numeric(Scalar, Shape),
    Array(Rc<Ty>, usize),
    Struct(Rc<Struct>),
    /// An object, with the type between its angle brackets.
    Object(Object, Option<Rc<Ty>>),
}

#[derive(Debug)]
pub(super) struct Struct {
    /// Its position in [`Program::structs`](super::ir::Program::structs).
    pub id: usize,
    pub name: Arc<str>,
    pub fields: Vec<Field>,
    pub size: Size,
}

impl PartialEq for Struct {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub name: Arc<str>,
    pub ty: Ty,
    pub modifiers: Modifiers,
    pub semantic: Option<Ident>,
    pub trivia: Trivia,
    /// What the fields before it hold.
    pub offset: Size,
}

/// What a type holds when it is flattened.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Size {
    pub numbers: usize,
    pub objects: usize,
    /// The arrays and structs around its deepest part.
    pub depth: usize,
}

impl Ty {
    pub const BOOL: Ty = Ty::Numeric(Scalar::Bool, Shape::Scalar);
    pub const INT: Ty = Ty::Numeric(Scalar::Int, Shape::Scalar);
    pub const UINT: Ty = Ty::Numeric(Scalar::Uint, Shape::Scalar);
    pub const FLOAT: Ty = Ty::Numeric(Scalar::Float, Shape::Scalar);

    /// Any interface: no shader that uses one is translated.
    pub const INTERFACE: Ty = Ty::Object(Object::Other("interface"), None);

    /// A vector, or a scalar for a size of 1.
    pub fn vector(scalar: Scalar, size: usize) -> Ty {
        Ty::Numeric(scalar, if size == 1 { Shape::Scalar } else { Shape::Vector(size as u8) })
    }

    pub fn size(&self) -> Size {
        match self {
            Ty::Void => Size::default(),
            Ty::Numeric(_, shape) => Size { numbers: shape.components(), ..Size::default() },
            Ty::Object(..) => Size { objects: 1, ..Size::default() },
            Ty::Struct(definition) => definition.size,
            Ty::Array(element, count) => {
                let Size { numbers, objects, depth } = element.size();
                Size { numbers: numbers * count, objects: objects * count, depth: depth + 1 }
            }
        }
    }

    pub fn numbers(&self) -> usize {
        self.size().numbers
    }

    pub fn scalar(&self) -> Option<Scalar> {
        if let Ty::Numeric(scalar, _) = self { Some(*scalar) } else { None }
    }

    pub fn is_float(&self) -> bool {
        self.scalar().is_some_and(is_float)
    }

    pub fn is_matrix(&self) -> bool {
        matches!(self, Ty::Numeric(_, Shape::Matrix(..)))
    }

    /// Whether it is a scalar or a vector, which is what one register holds.
    pub fn is_row(&self) -> bool {
        matches!(self, Ty::Numeric(_, Shape::Scalar | Shape::Vector(_)))
    }

    /// What the channels of a texture with texels of this type hold.
    pub fn channel(&self) -> Scalar {
        match self.scalars().first() {
            Some(Scalar::Int) => Scalar::Int,
            Some(Scalar::Uint | Scalar::Bool) => Scalar::Uint,
            _ => Scalar::Float,
        }
    }

    /// The same shape with other components.
    pub fn with_scalar(&self, scalar: Scalar) -> Ty {
        if let Ty::Numeric(_, shape) = self { Ty::Numeric(scalar, *shape) } else { self.clone() }
    }

    /// The type inside all of its array sizes.
    pub fn innermost(&self) -> &Ty {
        if let Ty::Array(element, _) = self { element.innermost() } else { self }
    }

    /// What `[i]` gives, and how many there are.
    pub fn element(&self) -> Option<(Ty, usize)> {
        match *self {
            Ty::Array(ref element, count) => Some(((**element).clone(), count)),
            Ty::Numeric(scalar, Shape::Matrix(rows, columns)) => {
                Some((Ty::vector(scalar, columns.into()), rows.into()))
            }
            Ty::Numeric(scalar, shape) => Some((Ty::vector(scalar, 1), shape.components())),
            _ => None,
        }
    }

    /// The types of the fields, elements, rows or components that it is made of.
    pub fn parts(&self) -> Vec<Ty> {
        match self {
            Ty::Struct(definition) => definition.fields.iter().map(|field| field.ty.clone()).collect(),
            _ => self.element().map_or_default(|(element, count)| vec![element; count]),
        }
    }

    /// The type of each number in it, in order.
    pub fn scalars(&self) -> Vec<Scalar> {
        match self {
            Ty::Numeric(scalar, shape) => vec![*scalar; shape.components()],
            Ty::Array(element, count) => element.scalars().repeat(*count),
            _ => self.parts().iter().flat_map(Ty::scalars).collect(),
        }
    }

    /// Whether a value of this type may become a `target` without a cast, or with one.
    pub fn converts_to(&self, target: &Ty, by_cast: bool) -> bool {
        let (from, to) = (self.size(), target.size());
        match (self, target) {
            _ if self == target => true,
            (Ty::Void, _) | (_, Ty::Void) => false,
            (Ty::Struct(_), _) if *target == Ty::INTERFACE => true,
            (Ty::Object(from, _), Ty::Object(to, _)) => match (from, to) {
                (Object::Sampler(_) | Object::ComparisonSampler, Object::Sampler(_) | Object::ComparisonSampler) => {
                    true
                }
                (Object::Texture(from), Object::Texture(to)) => from == to || from.is_none() || to.is_none(),
                _ => from == to,
            },
            (Ty::Numeric(..), Ty::Numeric(..)) if from.numbers == 1 || to.numbers == 1 => true,
            (Ty::Numeric(_, Shape::Matrix(rows, columns)), Ty::Numeric(_, Shape::Matrix(to_rows, to_columns))) => {
                rows >= to_rows && columns >= to_columns
            }
            (Ty::Numeric(_, a), Ty::Numeric(_, b)) if is_line(*a) && is_line(*b) => from.numbers >= to.numbers,
            (Ty::Numeric(..), Ty::Numeric(..)) => from.numbers == to.numbers,
            (Ty::Numeric(..), _) if from.numbers == 1 && by_cast => true,
            _ if by_cast || (target.is_row() && from.objects == 0) => {
                from.numbers >= to.numbers && from.objects >= to.objects
            }
            _ => from.numbers == to.numbers && from.objects == to.objects,
        }
    }

    /// For each number of `target`, the number of this type that a conversion puts there.
    pub fn picks(&self, target: &Ty) -> Vec<usize> {
        let (from, to) = (self.numbers(), target.numbers());
        match (self, target) {
            _ if from == 1 => vec![0; to],
            (&Ty::Numeric(_, Shape::Matrix(_, wide)), &Ty::Numeric(_, Shape::Matrix(_, narrow))) => (0..to)
                .map(|index| index / usize::from(narrow) * usize::from(wide) + index % usize::from(narrow))
                .collect(),
            _ => (0..to).collect(),
        }
    }
}

pub(super) fn is_float(scalar: Scalar) -> bool {
    scalar >= Scalar::Half
}

/// Whether its components lie in one row or one column.
fn is_line(shape: Shape) -> bool {
    !matches!(shape, Shape::Matrix(2.., 2..))
}

/// The shape in which an operator meets two operands: a scalar spreads, and otherwise the larger is cut.
pub(super) fn common_shape(left: Shape, right: Shape) -> Option<Shape> {
    Some(match (left, right) {
        (Shape::Scalar, shape) | (shape, Shape::Scalar) => shape,
        (one, shape) | (shape, one) if one.components() == 1 => shape,
        (Shape::Matrix(a, b), Shape::Matrix(c, d)) => Shape::Matrix(a.min(c), b.min(d)),
        _ if left.components() == right.components() => left,
        _ if is_line(left) && is_line(right) => std::cmp::min_by_key(left, right, |shape| shape.components()),
        _ => return None,
    })
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ty::Void => f.write_str("void"),
            Ty::Numeric(scalar, Shape::Scalar) => f.write_str(scalar.name()),
            Ty::Numeric(scalar, Shape::Vector(size)) => write!(f, "{}{size}", scalar.name()),
            Ty::Numeric(scalar, Shape::Matrix(rows, columns)) => write!(f, "{}{rows}x{columns}", scalar.name()),
            Ty::Struct(definition) => f.write_str(&definition.name),
            Ty::Object(object, _) => f.write_str(object.name()),
            Ty::Array(element, count) => {
                let inner = element.to_string();
                let (name, sizes) = inner.split_at(inner.find('[').unwrap_or(inner.len()));
                write!(f, "{name}[{count}]{sizes}")
            }
        }
    }
}
