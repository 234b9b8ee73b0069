//! Makes expressions, working out the value of each whose operands are constants.
//!
//! WGSL refuses a constant expression that overflows or leaves its domain, where HLSL wraps or gives an
//! infinity. Such an expression becomes a literal here; any other keeps the form in which it was written.

use super::intrinsics::Intrinsic;
use super::ir::{Expr, ExprKind};
use super::ty::{Ty, is_float};
use crate::syntax::{BinaryOp, Scalar, Shape, UnaryOp};

/// Spreading a scalar over more numbers than this is not folded.
const MAX_SPREAD: usize = 1024;
/// An element of a constant with more numbers than this is written as its value.
const LARGE_TABLE: usize = 256;

impl Expr {
    pub fn new(kind: ExprKind, ty: Ty) -> Expr {
        let has_effects = match &kind {
            ExprKind::Assign(..) | ExprKind::Let(..) | ExprKind::Append(..) | ExprKind::RestartStrip => true,
            ExprKind::Intrinsic(intrinsic, _) if intrinsic.name == "clip" => true,
            ExprKind::Index(_, index) if index.has_effects => true,
            _ => kind.operands().iter().any(|operand| operand.has_effects),
        };
        let mut expr = Expr { kind, ty, value: None, objects: Vec::new(), has_effects };
        if let Some(exact) = expr.exact_value() {
            let numbers: Vec<f64> = exact.iter().zip(expr.ty.scalars()).map(|(&number, to)| fit(number, to)).collect();
            let is_regular = |(exact, fitted): (&f64, &f64)| exact == fitted && fitted.is_finite();
            let converts_literal = matches!(&expr.kind, ExprKind::Convert(from) | ExprKind::Unary(UnaryOp::Negate, from)
                if matches!(from.kind, ExprKind::Literal));
            // naga neither works these out nor gives a type to their arguments if all are literals.
            let is_beyond_naga =
                matches!(expr.kind, ExprKind::Intrinsic(Intrinsic { name: "lerp" | "smoothstep", .. }, _));
            // naga copies the whole of a constant to take one element of it.
            let is_from_table = matches!(&expr.kind, ExprKind::Index(table, _) if table.ty.numbers() > LARGE_TABLE);
            if converts_literal || is_beyond_naga || is_from_table || !exact.iter().zip(&numbers).all(is_regular) {
                expr.kind = ExprKind::Literal;
            }
            expr.value = Some(numbers.into());
        }
        expr
    }

    pub fn constant(scalar: Scalar, number: f64) -> Expr {
        let value = Some([fit(number, scalar)].into());
        Expr { value, ..Expr::new(ExprKind::Literal, Ty::vector(scalar, 1)) }
    }

    /// The value before it is fitted to its type.
    fn exact_value(&self) -> Option<Vec<f64>> {
        let operands = self.kind.operands();
        let values: Vec<&[f64]> = operands.iter().map(|operand| operand.value.as_deref()).collect::<Option<_>>()?;
        let count = self.ty.numbers();
        let first = *values.first().filter(|_| count > 0)?;
        Some(match &self.kind {
            ExprKind::Member(base, field) => {
                let Ty::Struct(definition) = &base.ty else { return None };
                first[definition.fields[*field].offset.numbers..][..count].to_vec()
            }
            ExprKind::Index(_, index) => first.chunks(count).nth(index.value.as_ref()?[0] as usize)?.to_vec(),
            ExprKind::Swizzle(_, picks, _) => picks.iter().map(|&pick| first[pick]).collect(),
            ExprKind::Convert(_) if count > MAX_SPREAD && first.len() == 1 => return None,
            ExprKind::Convert(from) => {
                let scalars = from.ty.scalars();
                let picks = from.ty.picks(&self.ty).into_iter().zip(self.ty.scalars());
                picks.map(|(pick, to)| convert(first[pick], scalars[pick], to)).collect()
            }
            ExprKind::Build(_) => values.concat(),
            ExprKind::Flatten(_) => {
                let from = values.concat().into_iter().zip(operands.iter().flat_map(|operand| operand.ty.scalars()));
                from.zip(self.ty.scalars()).map(|((number, from), to)| convert(number, from, to)).collect()
            }
            ExprKind::Unary(op, _) => first.iter().map(|&number| unary(*op, number, &self.ty)).collect(),
            ExprKind::Binary(op, pair) => {
                let is_float = pair[0].ty.is_float();
                first.iter().zip(values[1]).map(|(&a, &b)| binary(*op, a, b, is_float)).collect::<Option<_>>()?
            }
            ExprKind::Select(_) => {
                (0..count).map(|at| values[if first[at % first.len()] != 0.0 { 1 } else { 2 }][at]).collect()
            }
            ExprKind::Intrinsic(intrinsic, _) => call(intrinsic, operands, &values, &self.ty)?,
            _ => return None,
        })
    }
}

/// Wraps an integer to 32 bits, and lets a float overflow to infinity.
fn fit(number: f64, scalar: Scalar) -> f64 {
    match scalar {
        Scalar::Bool => (number != 0.0).into(),
        Scalar::Int => (number as i64 as i32).into(),
        Scalar::Uint => (number as i64 as u32).into(),
        _ if (number as f32).is_finite() => number,
        _ => (number as f32).into(),
    }
}

fn convert(number: f64, from: Scalar, to: Scalar) -> f64 {
    match to {
        Scalar::Bool => fit(number, to),
        Scalar::Int if is_float(from) => (number as i32).into(),
        Scalar::Uint if is_float(from) => (number as u32).into(),
        _ => number,
    }
}

fn unary(op: UnaryOp, number: f64, ty: &Ty) -> f64 {
    match op {
        UnaryOp::Not => (number == 0.0).into(),
        UnaryOp::BitNot if ty.scalar() == Some(Scalar::Uint) => (!(number as u32)).into(),
        UnaryOp::BitNot => (!(number as i32)).into(),
        _ => -number,
    }
}

fn binary(op: BinaryOp, left: f64, right: f64, is_float: bool) -> Option<f64> {
    if !is_float {
        let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
        let result = op.on_integers(left as i64, if is_shift { right as i64 & 31 } else { right as i64 })?;
        // Past 53 bits an f64 would lose the low ones, which are those that wrapping keeps.
        return Some(if result.unsigned_abs() >> 33 == 0 { result } else { result & 0xFFFF_FFFF | 1 << 32 } as f64);
    }
    Some(match op {
        BinaryOp::Multiply => left * right,
        BinaryOp::Divide => left / right,
        BinaryOp::Remainder => left % right,
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        _ => match left.partial_cmp(&right) {
            Some(order) => op.on_integers(order as i64, 0)? as f64,
            None => (op == BinaryOp::NotEqual).into(),
        },
    })
}

fn call(intrinsic: &Intrinsic, operands: &[Expr], values: &[&[f64]], result: &Ty) -> Option<Vec<f64>> {
    if let Some(each) = intrinsic.each {
        let at = |index: usize| each(&values.iter().map(|value| value[index]).collect::<Vec<_>>());
        return Some((0..result.numbers()).map(at).collect());
    }
    let (a, b) = (values[0], values[values.len() - 1]);
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let columns = if let Ty::Numeric(_, Shape::Matrix(_, columns)) = operands[0].ty { columns.into() } else { a.len() };
    Some(match intrinsic.name {
        "all" => vec![a.iter().all(|&each| each != 0.0).into()],
        "any" => vec![a.iter().any(|&each| each != 0.0).into()],
        "dot" => vec![dot(a, b)],
        "length" => vec![dot(a, a).sqrt()],
        "distance" => vec![a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()],
        "normalize" => a.iter().map(|each| each / dot(a, a).sqrt().max(f64::MIN_POSITIVE)).collect(),
        "cross" => [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i]).to_vec(),
        "transpose" => (0..columns).flat_map(|column| a[column..].iter().step_by(columns).copied()).collect(),
        "mul" => {
            let wide = b.len() / columns;
            let entry = move |row: &[f64], column: usize| (0..columns).map(|k| row[k] * b[k * wide + column]).sum();
            a.chunks(columns).flat_map(|row| (0..wide).map(move |column| entry(row, column))).collect()
        }
        "asfloat" | "asint" | "asuint" => {
            let bits = |&number: &f64| {
                if operands[0].ty.is_float() { (number as f32).to_bits() } else { number as i64 as u32 }
            };
            let read = |bits: u32| match result.scalar() {
                Some(Scalar::Int) => f64::from(bits as i32),
                Some(Scalar::Uint) => bits.into(),
                _ => f32::from_bits(bits).into(),
            };
            a.iter().map(bits).map(read).collect()
        }
        _ => return None,
    })
}
