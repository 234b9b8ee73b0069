//! HLSL's operators, which work on each component.

use super::{Number, Numbers, Scalar, Type, Value};
use crate::syntax::{BinaryOp, Shape, UnaryOp};

/// The shape that two operands are brought to: a scalar is repeated, and the larger of two others truncated.
fn common_shape(a: Shape, b: Shape) -> Shape {
    match (a, b) {
        (one, other) | (other, one) if one.components() == 1 => other,
        (Shape::Matrix(rows, columns), Shape::Matrix(r, c)) => Shape::Matrix(rows.min(r), columns.min(c)),
        _ => std::cmp::min_by_key(a, b, |shape| shape.components()),
    }
}

/// Brings the operands to one shape, and applies `operation` to their components at each position.
pub(super) fn zip<const N: usize>(
    operands: [&Value; N],
    operation: impl Fn([Number; N]) -> Number,
) -> Result<Value, String> {
    let mut shape = Shape::Scalar;
    for operand in operands {
        shape = common_shape(shape, operand.numeric()?.1);
    }
    let mut columns: [Numbers; N] = std::array::from_fn(|_| Numbers::new());
    for (column, operand) in columns.iter_mut().zip(operands) {
        *column = operand.clone().convert(&Type::Numeric(operand.numeric()?.0, shape))?.numbers;
    }
    let numbers: Numbers = (0..shape.components()).map(|at| operation(columns.each_ref().map(|c| c[at]))).collect();
    let scalar = numbers.iter().map(|number| number.scalar()).max().unwrap_or(Scalar::Float);
    Ok(Value::filled(Type::Numeric(scalar, shape), numbers))
}

/// For `++` and `--`, gives the changed value.
pub(super) fn unary(op: UnaryOp, operand: &Value) -> Result<Value, String> {
    let with = |op, number: Number| binary(op, operand, &number.into());
    match op {
        UnaryOp::Plus => Ok(operand.clone()),
        UnaryOp::Negate => with(BinaryOp::Multiply, Number::Int(-1)),
        UnaryOp::Not => with(BinaryOp::Equal, Number::Int(0)),
        UnaryOp::BitNot => with(BinaryOp::BitXor, Number::Int(-1)),
        UnaryOp::PreIncrement | UnaryOp::PostIncrement => with(BinaryOp::Add, Number::Int(1)),
        UnaryOp::PreDecrement | UnaryOp::PostDecrement => with(BinaryOp::Subtract, Number::Int(1)),
    }
}

pub(super) fn binary(op: BinaryOp, left: &Value, right: &Value) -> Result<Value, String> {
    zip([left, right], |[a, b]| apply(op, a, b))
}

pub(super) fn select(condition: &Value, accept: &Value, reject: &Value) -> Result<Value, String> {
    zip([condition, accept, reject], |[condition, a, b]| {
        (if condition.to_bool() { a } else { b }).to(a.scalar().max(b.scalar()))
    })
}

/// An operator on two components. Whole numbers wrap, and divided by zero give all ones, as on a GPU.
pub(super) fn apply(op: BinaryOp, a: Number, b: Number) -> Number {
    let scalar = a.scalar().max(b.scalar()).max(Scalar::Int);
    // Every `int`, `uint` and `float` is exact as a double.
    let exact = |number: Number, scalar| match number.to(scalar) {
        Number::Uint(value) => f64::from(value),
        Number::Int(value) => value.into(),
        other => other.to_float().into(),
    };
    let (x, y) = (exact(a, scalar), exact(b, scalar));
    let arithmetic = |float: f64, whole: fn(i64, i64) -> Option<i64>| match scalar {
        Scalar::Float => Number::Float(float as f32),
        _ => Number::from_bits(scalar, whole(x as i64, y as i64).unwrap_or(-1) as u32),
    };
    let bits = |bits| Number::from_bits(if scalar == Scalar::Uint { scalar } else { Scalar::Int }, bits);
    match op {
        BinaryOp::Add => arithmetic(x + y, i64::checked_add),
        BinaryOp::Subtract => arithmetic(x - y, i64::checked_sub),
        BinaryOp::Multiply => arithmetic(x * y, |x, y| Some(x.wrapping_mul(y))),
        BinaryOp::Divide => arithmetic(x / y, i64::checked_div),
        BinaryOp::Remainder => arithmetic(x % y, i64::checked_rem),
        BinaryOp::ShiftLeft => bits(a.to_uint().wrapping_shl(b.to_uint())),
        BinaryOp::ShiftRight => bits((exact(a, a.scalar()) as i64 >> (b.to_uint() & 31)) as u32),
        BinaryOp::BitAnd => bits(a.to_uint() & b.to_uint()),
        BinaryOp::BitXor => bits(a.to_uint() ^ b.to_uint()),
        BinaryOp::BitOr => bits(a.to_uint() | b.to_uint()),
        BinaryOp::Less => Number::Bool(x < y),
        BinaryOp::Greater => Number::Bool(x > y),
        BinaryOp::LessEqual => Number::Bool(x <= y),
        BinaryOp::GreaterEqual => Number::Bool(x >= y),
        BinaryOp::Equal => Number::Bool(x == y),
        BinaryOp::NotEqual => Number::Bool(x != y),
        BinaryOp::And => Number::Bool(a.to_bool() && b.to_bool()),
        BinaryOp::Or => Number::Bool(a.to_bool() || b.to_bool()),
    }
}
