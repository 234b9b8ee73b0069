//! `StructuredBuffer` and `ByteAddressBuffer`, which are read as a `Buffer<uint>` of 32-bit words.

use super::intrinsics::call;
use super::{Checked, Checker, error, unsupported};
use crate::hlsl::ir::{Expr, ExprKind};
use crate::hlsl::ty::{Ty, is_float};
use crate::source::Span;
use crate::syntax::{BinaryOp, Ident, Object, Scalar, Shape};

/// The most words in an element: Direct3D 11's limit of 2,048 bytes.
const MAX_WORDS: usize = 512;

fn as_words(buffer: &Expr) -> Expr {
    Expr { ty: Ty::Object(Object::Buffer, Some(Ty::UINT.into())), ..buffer.clone() }
}

fn with_count(op: BinaryOp, value: Expr, count: usize, span: Span) -> Checked<Expr> {
    Expr::binary(op, value, Expr::constant(Scalar::Uint, count as f64), span)
}

fn element_of(buffer: &Expr, span: Span) -> Checked<Ty> {
    match &buffer.ty {
        Ty::Object(_, Some(element)) if element.numbers() <= MAX_WORDS && element.size().objects == 0 => {
            Ok((**element).clone())
        }
        _ => error(format!("a `StructuredBuffer` needs an element type of at most {MAX_WORDS} numbers"), span),
    }
}

/// For each number of a value, the word that holds it. Matrices are stored by columns unless `row_major`.
fn word_order(ty: &Ty, row_major: bool, order: &mut Vec<usize>) {
    let start = order.len();
    match *ty {
        Ty::Numeric(_, Shape::Matrix(rows, columns)) if !row_major => {
            let (rows, columns) = (usize::from(rows), usize::from(columns));
            order.extend((0..rows * columns).map(|at| start + at % columns * rows + at / columns));
        }
        Ty::Array(ref element, count) => (0..count).for_each(|_| word_order(element, row_major, order)),
        Ty::Struct(ref definition) => {
            definition.fields.iter().for_each(|field| word_order(&field.ty, field.modifiers.is_row_major(), order))
        }
        _ => order.extend(start..start + ty.numbers()),
    }
}

impl Checker<'_> {
    pub(super) fn structured_element(&mut self, buffer: &Expr, index: Expr, span: Span) -> Checked<Expr> {
        let element = element_of(buffer, span)?;
        let first = with_count(BinaryOp::Multiply, index.convert(&Ty::UINT, span)?, element.numbers(), span)?;
        self.read_words(buffer, first, element, span)
    }

    pub(super) fn buffer_method(
        &mut self,
        buffer: &Expr,
        name: &Ident,
        mut arguments: Vec<Expr>,
        span: Span,
    ) -> Checked<Expr> {
        let is_structured = matches!(buffer.ty, Ty::Object(Object::StructuredBuffer, _));
        match (&*name.name, arguments.len(), is_structured) {
            ("Load", 1, true) => self.structured_element(buffer, arguments.remove(0), span),
            ("Load" | "Load2" | "Load3" | "Load4", 1, false) => {
                let first = with_count(BinaryOp::Divide, arguments.remove(0).convert(&Ty::UINT, span)?, 4, span)?;
                self.read_words(buffer, first, Ty::vector(Scalar::Uint, name.name[4..].parse().unwrap_or(1)), span)
            }
            ("GetDimensions", 1, false) => {
                let bytes = with_count(BinaryOp::Multiply, self.texture_length(&as_words(buffer), span)?, 4, span)?;
                self.assign(None, arguments.remove(0), bytes, span)
            }
            ("GetDimensions", 2, true) => {
                let words = element_of(buffer, span)?.numbers();
                let values = [self.element_count(buffer, span)?, Expr::constant(Scalar::Uint, words as f64 * 4.0)];
                let steps =
                    arguments.into_iter().zip(values).map(|(output, value)| self.assign(None, output, value, span));
                steps.collect::<Checked<_>>().map(Expr::sequence)
            }
            (method, count, _) => {
                error(format!("`{}` has no method `{method}` of {count} arguments", buffer.ty), name.span)
            }
        }
    }

    pub(super) fn element_count(&mut self, buffer: &Expr, span: Span) -> Checked<Expr> {
        let words = element_of(buffer, span)?.numbers().max(1);
        with_count(BinaryOp::Divide, self.texture_length(&as_words(buffer), span)?, words, span)
    }

    fn read_words(&mut self, buffer: &Expr, first: Expr, ty: Ty, span: Span) -> Checked<Expr> {
        let (keep, first) = self.temporary("first_word", first);
        let (mut order, mut numbers) = (Vec::new(), Vec::new());
        word_order(&ty, false, &mut order);
        for (word, scalar) in order.into_iter().zip(ty.scalars()) {
            if scalar == Scalar::Double {
                return unsupported("a `double` in a buffer", span);
            }
            let bits =
                self.load_by_index(as_words(buffer), with_count(BinaryOp::Add, first.clone(), word, span)?, span)?;
            numbers.push(if is_float(scalar) { call("asfloat", vec![bits], span)? } else { bits });
        }
        Ok(Expr::sequence(vec![keep, Expr::new(ExprKind::Flatten(numbers), ty)]))
    }
}
