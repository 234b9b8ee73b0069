//! Unary, binary and conditional operators.

use super::value::{Cost, Value};
use super::{Writer, helpers};
use crate::hlsl::ir::{Expr, ExprKind};
use crate::hlsl::ty::Ty;
use crate::syntax::{BinaryOp, Scalar, UnaryOp};

/// Whether WGSL lets the operator take a scalar beside a vector.
pub(super) fn is_arithmetic(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Add | Subtract | Multiply | Divide | Remainder)
}

impl Expr {
    /// Whether it is one number in every component.
    pub(super) fn is_spread(&self) -> bool {
        match (&self.kind, &self.value) {
            (ExprKind::Convert(from), _) => from.ty.numbers() == 1,
            (ExprKind::Literal, Some(numbers)) => numbers.iter().all(|number| *number == numbers[0]),
            _ => false,
        }
    }
}

impl Writer<'_> {
    /// The value of `expr`, left as a scalar if it is one that was spread.
    pub(super) fn unspread(&mut self, expr: &Expr) -> Value {
        let scalar = Ty::vector(expr.ty.scalar().unwrap_or(Scalar::Float), 1);
        match (&expr.kind, &expr.value) {
            _ if !expr.is_spread() => self.expr(expr),
            (ExprKind::Convert(from), _) => {
                let value = self.expr(from);
                self.convert(value, &scalar)
            }
            (_, numbers) => self.literal(&scalar, numbers.as_deref().unwrap_or_default()),
        }
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: &Expr) -> Value {
        let value = self.expr(operand);
        self.by_rows(vec![value], &operand.ty, |writer, mut row, ty| match op {
            UnaryOp::Not => row.swap_remove(0).prefixed("!"),
            UnaryOp::BitNot => row.swap_remove(0).prefixed("~"),
            _ if ty.scalar() == Some(Scalar::Uint) => {
                writer.operate(BinaryOp::Subtract, Value::number(Scalar::Uint, 0.0), row.swap_remove(0), ty)
            }
            _ => row.swap_remove(0).prefixed("-"),
        })
    }

    pub(super) fn binary(&mut self, op: BinaryOp, pair: &[Expr; 2], ty: &Ty) -> Value {
        // One side keeps the full shape.
        let narrow = pair.iter().rposition(Expr::is_spread).filter(|_| is_arithmetic(op));
        let mut values = self.operands_by(pair, |writer, position, operand| match position {
            1 => writer.right_operand(op, operand, narrow == Some(1)),
            _ if narrow == Some(0) => writer.unspread(operand),
            _ => writer.expr(operand),
        });
        let (right, left) = (values.swap_remove(1), values.swap_remove(0));
        let effective = self.effective(op, &pair[1]);
        if effective != op && pair[0].is_always(|number| number == 1.0) && right.ty.numbers() == ty.numbers() {
            return right;
        }
        self.operate(effective, left, right, ty)
    }

    /// Direct3D 9 divides by multiplying with a reciprocal, and zero times even an infinite one is zero.
    pub(super) fn effective(&self, op: BinaryOp, right: &Expr) -> BinaryOp {
        let by_reciprocal =
            op == BinaryOp::Divide && self.is_legacy && right.ty.is_float() && !right.is_always(|number| number != 0.0);
        if by_reciprocal { BinaryOp::Multiply } else { op }
    }

    /// The right operand for the [`effective`](Self::effective) operator.
    pub(super) fn right_operand(&mut self, op: BinaryOp, right: &Expr, unspread: bool) -> Value {
        let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
        let amount = right.ty.with_scalar(Scalar::Uint);
        if let Some(numbers) = right.value.as_ref().filter(|_| is_shift) {
            return self
                .literal(&amount, &numbers.iter().map(|&number| (number as i64 & 31) as f64).collect::<Vec<_>>());
        }
        let value = if unspread { self.unspread(right) } else { self.expr(right) };
        if self.effective(op, right) != op {
            let ty = value.ty.clone();
            return self.by_rows(vec![value], &ty, |writer, row, ty| writer.helper(&helpers::RCP, ty, &row, ty));
        }
        if is_shift { self.convert(value, &amount) } else { value }
    }

    pub(super) fn operate(&mut self, op: BinaryOp, left: Value, right: Value, ty: &Ty) -> Value {
        let matrices = [&left, &right].iter().filter(|side| side.ty.is_matrix()).count();
        if ty.is_wgsl_matrix()
            && matches!((op, matrices), (BinaryOp::Add | BinaryOp::Subtract, 2) | (BinaryOp::Multiply, 1))
        {
            return Value::infix(op, &left, &right, ty);
        }
        self.by_rows(vec![left, right], ty, |_, sides, ty| {
            let op = match op {
                BinaryOp::And if ty.numbers() > 1 => BinaryOp::BitAnd,
                BinaryOp::Or if ty.numbers() > 1 => BinaryOp::BitOr,
                _ => op,
            };
            Value::infix(op, &sides[0], &sides[1], ty)
        })
    }

    pub(super) fn select(&mut self, three: &[Expr; 3], ty: &Ty) -> Value {
        let mut values = self.operands(three);
        if ty.scalar().is_some() {
            values.reverse();
            return self.by_rows(values, ty, |_, row, ty| Value::call("select", &row, ty));
        }
        let name = self.names.made_up_local("chosen");
        let chosen = self.scratch(name, ty, Some(&values[2]));
        self.braces(&format!("if {}", values[0].text), |writer| {
            writer.line(format!("{} = {};", chosen.text, values[1].text))
        });
        Value { cost: Cost::Fixed, ..chosen }
    }
}
