//! Conversions, which take values apart into numbers and put them together again.

use std::rc::Rc;

use super::Writer;
use super::types::scalar_name;
use super::value::{Cost, Value};
use crate::hlsl::ty::Ty;
use crate::syntax::{BinaryOp, Scalar};

/// One number: a component of a scalar or a vector.
#[derive(Clone)]
pub(super) struct Piece {
    row: Rc<Value>,
    component: usize,
}

impl Piece {
    pub fn zero(scalar: Scalar) -> Self {
        Self { row: Rc::new(Value::number(scalar, 0.0)), component: 0 }
    }
}

impl Writer<'_> {
    pub(super) fn convert(&mut self, value: Value, to: &Ty) -> Value {
        if value.ty == *to || to.numbers() == 0 {
            return if to.numbers() == 0 { Value::nothing() } else { value };
        }
        if let Some(scalar) = to.scalar().filter(|_| value.ty.is_row() && to.is_row()) {
            let kept: Vec<_> = (0..to.numbers().min(value.ty.numbers())).collect();
            let cut = self.swizzle(&value, &kept);
            let cast = self.cast(cut, scalar);
            return self.construct(to, &[cast]);
        }
        if self.type_name(&value.ty) == self.type_name(to) {
            return Value { ty: to.clone(), ..value };
        }
        let picks = value.ty.picks(to);
        if !(value.ty.is_wgsl_matrix() && to.is_wgsl_matrix()) {
            return self.pick(value, &picks, to);
        }
        let (from, result) = (self.type_name(&value.ty), self.type_name(to));
        let stem = format!("top_left_{}", &result[3..6]);
        let function = self.support(&format!("{from} to {result}"), &stem, |writer, name| {
            let cut = writer.pick(Value::new("m", &value.ty, Cost::Fixed), &picks, to);
            writer.braces(&format!("fn {name}(m: {from}) -> {result}"), |writer| {
                writer.line(format!("return {};", cut.text))
            });
        });
        Value::call(&function, &[value], to)
    }

    /// Changes the type of the components of a scalar or a vector.
    pub(super) fn cast(&mut self, row: Value, to: Scalar) -> Value {
        let ty = row.ty.with_scalar(to);
        if row.ty.scalar().map(scalar_name) == Some(scalar_name(to)) {
            Value { ty, ..row }
        } else if to == Scalar::Bool {
            Value::infix(BinaryOp::NotEqual, &row, &self.literal(&row.ty, &[]), &ty)
        } else {
            Value::call(&self.type_name(&ty), &[row], &ty)
        }
    }

    /// Components of a scalar or a vector.
    pub(super) fn swizzle(&mut self, row: &Value, components: &[usize]) -> Value {
        let ty = Ty::vector(row.ty.scalar().unwrap_or(Scalar::Float), components.len());
        if row.ty.numbers() == 1 || components.iter().copied().eq(0..row.ty.numbers()) {
            return self.construct(&ty, std::slice::from_ref(row));
        }
        let letters = components.iter().map(|&component| &row.letters.all()[component..=component]);
        Value { letters: row.letters, ..row.suffixed(&std::iter::once(".").chain(letters).collect::<String>(), &ty) }
    }

    /// A `ty` made of the numbers of `value` at `picks`.
    pub(super) fn pick(&mut self, value: Value, picks: &[usize], ty: &Ty) -> Value {
        let pieces = self.pieces(value);
        self.assemble(ty, &picks.iter().map(|&pick| pieces[pick].clone()).collect::<Vec<_>>())
    }

    /// The fields, elements or rows of a value, but for fields that hold no numbers.
    pub(super) fn parts(&self, value: &Value) -> Vec<Value> {
        let parts = value.ty.parts().into_iter().enumerate().filter(|(_, ty)| ty.numbers() > 0);
        let suffix = |position: usize| match &value.ty {
            Ty::Struct(definition) => format!(".{}", self.structs[definition.id].fields[position]),
            _ => format!("[{position}]"),
        };
        parts.map(|(position, ty)| value.suffixed(&suffix(position), &ty)).collect()
    }

    pub(super) fn pieces(&mut self, value: Value) -> Vec<Piece> {
        if value.is_nothing() {
            return Vec::new();
        }
        let value = self.repeatable(value);
        if value.ty.is_row() {
            let row = Rc::new(value);
            return (0..row.ty.numbers()).map(|component| Piece { row: row.clone(), component }).collect();
        }
        self.parts(&value).into_iter().flat_map(|part| self.pieces(part)).collect()
    }

    /// As [`pieces`](Self::pieces), for a value each of whose numbers is used once.
    pub(super) fn pieces_used_once(&mut self, value: Value) -> Vec<Piece> {
        let is_scalar = value.ty.is_row() && value.ty.numbers() == 1;
        self.pieces(if is_scalar { Value { cost: Cost::Variable, ..value } } else { value })
    }

    /// Puts pieces together, naming neighbours from one vector with one swizzle.
    pub(super) fn assemble(&mut self, ty: &Ty, mut pieces: &[Piece]) -> Value {
        let mut parts = Vec::new();
        if let Some(scalar) = ty.scalar().filter(|_| ty.is_row()) {
            for run in pieces.chunk_by(|a, b| Rc::ptr_eq(&a.row, &b.row)) {
                let part = self.swizzle(&run[0].row, &run.iter().map(|piece| piece.component).collect::<Vec<_>>());
                parts.push(self.cast(part, scalar));
            }
        } else {
            for part in ty.parts().iter().filter(|part| part.numbers() > 0) {
                parts.push(self.assemble(part, pieces.split_off(..part.numbers()).unwrap_or_default()));
            }
        }
        let assembled = self.construct(ty, &parts);
        if parts.is_empty() { Value::nothing() } else { assembled }
    }

    /// Applies `each` to scalars and vectors, or to the rows of matrices. A scalar goes with every row.
    pub(super) fn by_rows(
        &mut self,
        operands: Vec<Value>,
        ty: &Ty,
        each: impl Fn(&mut Self, Vec<Value>, &Ty) -> Value,
    ) -> Value {
        let Some((row, count)) = ty.element().filter(|_| ty.is_matrix()) else { return each(self, operands, ty) };
        let operands: Vec<_> = operands.into_iter().map(|operand| self.repeatable(operand)).collect();
        let mut rows = Vec::new();
        for index in 0..count {
            let at = |operand: &Value| {
                if operand.ty.is_matrix() { self.parts(operand).swap_remove(index) } else { operand.clone() }
            };
            let operands = operands.iter().map(at).collect();
            rows.push(each(self, operands, &row));
        }
        self.construct(ty, &rows)
    }
}
