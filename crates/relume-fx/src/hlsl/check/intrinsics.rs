//! The types of calls of intrinsics.

use super::expressions::common_type;
use super::{Checked, Checker, error};
use crate::hlsl::intrinsics::{self, Intrinsic, Signature};
use crate::hlsl::ir::{Expr, ExprKind};
use crate::hlsl::ty::{Ty, is_float};
use crate::source::Span;
use crate::syntax::{BinaryOp, Scalar, Shape};

impl Checker<'_> {
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: &'static Intrinsic,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Checked<Expr> {
        self.body.has_effects |= intrinsic.name == "clip";
        match intrinsic.name {
            "sincos" | "modf" | "frexp" => self.with_outputs(intrinsic.name, arguments, span),
            "mul" => product(intrinsic, arguments, span),
            _ => apply(intrinsic, arguments, span),
        }
    }

    /// Spells an intrinsic that has `out` parameters as assignments.
    fn with_outputs(&mut self, name: &str, mut outputs: Vec<Expr>, span: Span) -> Checked<Expr> {
        let input = outputs.remove(0);
        input.numeric(span)?;
        let (keep, x) =
            self.temporary(if name == "sincos" { "angle" } else { "number" }, input.with_scalar(Scalar::Float));
        let of = |name: &str, argument: Expr| call(name, vec![argument], span);
        let (values, result) = match name {
            "sincos" => (vec![of("sin", x.clone())?, of("cos", x)?], None),
            "modf" => {
                let whole = of("trunc", x.clone())?;
                (vec![whole.clone()], Some(Expr::binary(BinaryOp::Subtract, x, whole, span)?))
            }
            _ => {
                let part = |which: f64| {
                    let kind = intrinsics::find("frexp")
                        .map(|frexp| ExprKind::Intrinsic(frexp, vec![x.clone(), Expr::constant(Scalar::Bool, which)]));
                    Expr::new(kind.unwrap_or(ExprKind::Literal), x.ty.clone())
                };
                (vec![part(1.0)], Some(part(0.0)))
            }
        };
        let mut steps = vec![keep];
        for (output, value) in outputs.into_iter().zip(values) {
            steps.push(self.assign(None, output, value, span)?);
        }
        steps.push(result.unwrap_or_else(|| Expr::new(ExprKind::Literal, Ty::Void)));
        Ok(Expr::sequence(steps))
    }
}

pub(super) fn call(name: &str, arguments: Vec<Expr>, span: Span) -> Checked<Expr> {
    match intrinsics::find(name) {
        Some(intrinsic) => apply(intrinsic, arguments, span),
        None => error(format!("there is no function `{name}`"), span),
    }
}

fn apply(intrinsic: &'static Intrinsic, arguments: Vec<Expr>, span: Span) -> Checked<Expr> {
    let is_refract = intrinsic.name == "refract";
    let (scalar, shape) = common_type(&arguments[..if is_refract { 2 } else { arguments.len() }], span)?;
    let Some((parameter, result)) = signature(intrinsic, scalar, shape) else {
        return error(format!("`{}` cannot take `{}`", intrinsic.name, Ty::Numeric(scalar, shape)), span);
    };
    let converted = arguments.into_iter().enumerate().map(|(position, argument)| {
        argument.convert(if is_refract && position == 2 { &Ty::FLOAT } else { &parameter }, span)
    });
    Ok(Expr::new(ExprKind::Intrinsic(intrinsic, converted.collect::<Checked<_>>()?), result))
}

/// The type of an intrinsic's parameters and of its result, given the type in which its arguments meet.
fn signature(intrinsic: &Intrinsic, scalar: Scalar, shape: Shape) -> Option<(Ty, Ty)> {
    let float = if is_float(scalar) { scalar } else { Scalar::Float };
    let number = scalar.max(Scalar::Int);
    let shaped = |from: Scalar, to: Scalar| Some((Ty::Numeric(from, shape), Ty::Numeric(to, shape)));
    let vector =
        |scalar: Scalar| (!matches!(shape, Shape::Matrix(2.., 2..))).then(|| Ty::vector(scalar, shape.components()));
    match (intrinsic.signature, intrinsic.name, shape) {
        (Signature::Floats, ..) => shaped(float, float),
        (Signature::Numbers, ..) => shaped(number, number),
        (Signature::Integers, ..) if is_float(scalar) => shaped(Scalar::Uint, Scalar::Uint),
        (Signature::Integers, ..) => shaped(number, number),
        (Signature::Sign, ..) => shaped(number, Scalar::Int),
        (Signature::Test, ..) => shaped(float, Scalar::Bool),
        (Signature::AllOrAny, ..) => Some((Ty::Numeric(Scalar::Bool, shape), Ty::BOOL)),
        (Signature::Vectors, ..) | (_, "refract", _) => vector(float).map(|vector| (vector.clone(), vector)),
        (Signature::Measure, ..) => Some((vector(float)?, Ty::vector(float, 1))),
        (Signature::Fixed(from, to), ..) => Some((Ty::vector(float, from), Ty::vector(float, to))),
        (_, "dot", _) => Some((vector(number)?, Ty::vector(number, 1))),
        (_, "asfloat", _) => shaped(number, Scalar::Float),
        (_, "asint", _) => shaped(number, Scalar::Int),
        (_, "asuint", _) => shaped(number, Scalar::Uint),
        (_, "f16tof32", _) => shaped(Scalar::Uint, Scalar::Float),
        (_, "f32tof16", _) => shaped(Scalar::Float, Scalar::Uint),
        (_, "clip", _) => Some((Ty::Numeric(float, shape), Ty::Void)),
        (_, "D3DCOLORtoUBYTE4", _) => Some((Ty::vector(Scalar::Float, 4), Ty::vector(Scalar::Int, 4))),
        (_, "transpose", Shape::Matrix(rows, columns)) => {
            Some((Ty::Numeric(scalar, shape), Ty::Numeric(scalar, Shape::Matrix(columns, rows))))
        }
        (_, "transpose", Shape::Scalar) => shaped(scalar, scalar),
        (_, "determinant", Shape::Matrix(rows @ 2.., columns @ 2..)) => {
            Some((Ty::Numeric(float, Shape::Matrix(rows.min(columns), rows.min(columns))), Ty::vector(float, 1)))
        }
        (_, "determinant", Shape::Scalar | Shape::Matrix(..)) => Some((Ty::vector(float, 1), Ty::vector(float, 1))),
        _ => None,
    }
}

/// `mul`. A vector is a row on the left and a column on the right, and the longer inner size is cut.
fn product(mul: &'static Intrinsic, arguments: Vec<Expr>, span: Span) -> Checked<Expr> {
    let Ok([left, right]) = <[Expr; 2]>::try_from(arguments) else { return error("`mul` takes 2 arguments", span) };
    let ((left_scalar, left_shape), (right_scalar, right_shape)) = (left.numeric(span)?, right.numeric(span)?);
    let scalar = left_scalar.max(right_scalar).max(Scalar::Int);
    let shapes = match (left_shape, right_shape) {
        (Shape::Scalar, _) | (_, Shape::Scalar) => return Expr::binary(BinaryOp::Multiply, left, right, span),
        (Shape::Vector(a), Shape::Vector(b)) => {
            let ty = Ty::vector(scalar, a.min(b).into());
            return call("dot", vec![left.converted(&ty), right.converted(&ty)], span);
        }
        (Shape::Vector(size), Shape::Matrix(rows, columns)) => {
            [Shape::Vector(size.min(rows)), Shape::Matrix(size.min(rows), columns), Shape::Vector(columns)]
        }
        (Shape::Matrix(rows, columns), Shape::Vector(size)) => {
            [Shape::Matrix(rows, size.min(columns)), Shape::Vector(size.min(columns)), Shape::Vector(rows)]
        }
        (Shape::Matrix(rows, a), Shape::Matrix(b, columns)) => {
            [Shape::Matrix(rows, a.min(b)), Shape::Matrix(a.min(b), columns), Shape::Matrix(rows, columns)]
        }
    };
    let [left_ty, right_ty, result] = shapes.map(|shape| Ty::Numeric(scalar, shape));
    Ok(Expr::new(ExprKind::Intrinsic(mul, vec![left.converted(&left_ty), right.converted(&right_ty)]), result))
}
