//! Intrinsics, with the results that Direct3D gives at their edges.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG10_2};

use super::Writer;
use super::helpers::{self, Helper};
use super::types::scalar_name;
use super::value::{Cost, Value};
use crate::hlsl::intrinsics::Intrinsic;
use crate::hlsl::ir::{Expr, ExprKind};
use crate::hlsl::ty::Ty;
use crate::syntax::{BinaryOp, Scalar, Shape};

/// The WGSL function that does the same as an intrinsic, where the names differ.
fn renamed(name: &str) -> &str {
    match name {
        "countbits" => "countOneBits",
        "ddx" => "dpdx",
        "ddx_coarse" => "dpdxCoarse",
        "ddx_fine" => "dpdxFine",
        "ddy" => "dpdy",
        "ddy_coarse" => "dpdyCoarse",
        "ddy_fine" => "dpdyFine",
        "faceforward" => "faceForward",
        "firstbithigh" => "firstLeadingBit",
        "firstbitlow" => "firstTrailingBit",
        "frac" => "fract",
        "lerp" => "mix",
        "reversebits" => "reverseBits",
        "rsqrt" => "inverseSqrt",
        _ => name,
    }
}

/// Whether an expression can be seen never to be negative, which spares it an `abs`.
fn is_not_negative(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Intrinsic(intrinsic, arguments) => match intrinsic.name {
            "abs" | "saturate" | "length" | "distance" | "frac" | "exp" | "exp2" | "sqrt" => true,
            "max" => arguments.iter().any(is_not_negative),
            _ => false,
        },
        ExprKind::Convert(from) | ExprKind::Swizzle(from, ..) if from.ty.is_float() => is_not_negative(from),
        _ => expr.is_always(|number| number >= 0.0),
    }
}

/// Whether `pow` keeps the sign of a base of `size` components. Microsoft's compiler multiplies out a whole
/// power when that takes no more than a `log`, a `mul` and an `exp` for each component (seen in its assembly).
fn is_odd_product(power: f64, size: usize) -> bool {
    let whole = power.abs() as u32;
    power.abs() % 2.0 == 1.0 && (whole.ilog2() + whole.count_ones() - 1) as usize <= 3 * size
}

/// Whether two constants are in order in every component.
fn are_ordered(low: &Expr, high: &Expr, order: fn(&f64, &f64) -> bool) -> bool {
    let both = low.value.as_deref().zip(high.value.as_deref());
    both.is_some_and(|(low, high)| low.iter().zip(high).all(|(low, high)| order(low, high)))
}

impl Writer<'_> {
    pub(super) fn intrinsic(&mut self, intrinsic: &Intrinsic, arguments: &[Expr], ty: &Ty) -> Value {
        let name = intrinsic.name;
        let values = self.operands_by(arguments, |writer, position, argument| match (name, position) {
            ("lerp", 2) => writer.unspread(argument),
            _ => writer.expr(argument),
        });
        self.apply(name, arguments, values, ty)
    }

    fn apply(&mut self, name: &str, arguments: &[Expr], mut values: Vec<Value>, ty: &Ty) -> Value {
        match name {
            "mul" => self.product(values.swap_remove(1), values.swap_remove(0), ty),
            "all" | "any" => self.reduce(name, values.swap_remove(0)),
            "transpose" | "determinant" if values[0].ty.is_wgsl_matrix() => Value::call(name, &values, ty),
            "determinant" => values.swap_remove(0),
            "transpose" => {
                let (rows, columns) = size(&values[0].ty, true);
                let picks: Vec<_> = (0..rows * columns).map(|at| at % rows * columns + at / rows).collect();
                self.pick(values.swap_remove(0), &picks, ty)
            }
            _ => self.by_rows(values, ty, |writer, row, ty| writer.on_row(name, arguments, row, ty)),
        }
    }

    fn on_row(&mut self, name: &str, arguments: &[Expr], mut x: Vec<Value>, ty: &Ty) -> Value {
        if let Some(helper) = self.helper_for(name, arguments, x[0].ty.numbers()) {
            let of = if matches!(name, "lit" | "dst") { Ty::FLOAT } else { x[0].ty.clone() };
            return self.helper(helper, &of, &x, ty);
        }
        let call = |function: &str, arguments: &[Value]| Value::call(function, arguments, ty);
        let infix = |left: &Value, op, right: &Value| Value::infix(op, left, right, ty);
        let float = |number: f64| Value::number(Scalar::Float, number);
        let (own, is_scalar) = (x[0].ty.clone(), x[0].ty.numbers() == 1);
        match name {
            "ddx" | "ddy" | "ddx_coarse" | "ddx_fine" | "ddy_coarse" | "ddy_fine" | "fwidth"
                if !self.has_derivatives =>
            {
                self.literal(ty, &[])
            }
            "log" | "log10" if self.is_legacy => {
                let binary = self.helper(&helpers::LOG2, ty, &x, ty);
                infix(&binary, BinaryOp::Multiply, &float(if name == "log" { LN_2 } else { LOG10_2 }))
            }
            "log10" => infix(&call("log2", &x), BinaryOp::Multiply, &float(LOG10_2)),
            "sqrt" if self.is_legacy && !is_not_negative(&arguments[0]) => call(name, &[call("abs", &x)]),
            "pow" if !is_not_negative(&arguments[0]) => call(name, &[call("abs", &x[..1]), x.swap_remove(1)]),
            "asin" if self.is_legacy => {
                infix(&float(FRAC_PI_2), BinaryOp::Subtract, &self.helper(&helpers::ACOS, ty, &x, ty))
            }
            "round" if self.is_legacy || arguments[0].value.is_some() => {
                call("floor", &[infix(&x[0], BinaryOp::Add, &float(0.5))])
            }
            "clamp" if !are_ordered(&arguments[1], &arguments[2], f64::le) => {
                call("min", &[call("max", &x[..2]), x.swap_remove(2)])
            }
            "rcp" => infix(&float(1.0), BinaryOp::Divide, &x[0]),
            "fmod" => infix(&x[0], BinaryOp::Remainder, &x[1]),
            "mad" | "fma" => infix(&infix(&x[0], BinaryOp::Multiply, &x[1]), BinaryOp::Add, &x[2]),
            "ldexp" => infix(&x[0], BinaryOp::Multiply, &call("exp2", &x[1..])),
            "dot" if is_scalar => infix(&x[0], BinaryOp::Multiply, &x[1]),
            "normalize" if is_scalar => call("sign", &x),
            "sign" if own.scalar() == Some(Scalar::Uint) => {
                let is_positive = self.cast(x.swap_remove(0), Scalar::Bool);
                self.cast(is_positive, Scalar::Int)
            }
            "sign" => self.cast(Value::call(name, &x, &own), Scalar::Int),
            "asfloat" | "asint" | "asuint" if own.scalar().map(scalar_name) == ty.scalar().map(scalar_name) => {
                x.swap_remove(0)
            }
            "asfloat" | "asint" | "asuint" => {
                let typed = if arguments[0].value.is_some() {
                    Value::call(&self.type_name(&own), &x, &own)
                } else {
                    x.swap_remove(0)
                };
                call(&format!("bitcast<{}>", self.type_name(ty)), &[typed])
            }
            "frexp" if arguments[1].is_always(|is_exponent| is_exponent == 0.0) => {
                call(name, &x[..1]).suffixed(".fract", ty)
            }
            "frexp" => self.cast(call(name, &x[..1]).suffixed(".exp", &ty.with_scalar(Scalar::Int)), Scalar::Float),
            "f16tof32" | "f32tof16" => self.halves(x.swap_remove(0), ty),
            // The factor is Microsoft's, from the intrinsic's documentation and its compiler's output.
            "D3DCOLORtoUBYTE4" => {
                let scaled = Value::infix(BinaryOp::Multiply, &x[0].suffixed(".zyxw", &own), &float(255.001953), &own);
                self.cast(scaled, Scalar::Int)
            }
            _ => call(renamed(name), &x),
        }
    }

    fn helper_for(&self, name: &str, arguments: &[Expr], size: usize) -> Option<&'static Helper> {
        Some(match name {
            "rcp" if self.is_legacy => &helpers::RCP,
            "acos" if self.is_legacy => &helpers::ACOS,
            "atan2" if self.is_legacy => &helpers::ATAN2,
            "fmod" if self.is_legacy && !arguments[1].is_always(|divisor| divisor != 0.0) => &helpers::FMOD,
            "rsqrt" if self.is_legacy => &helpers::RSQRT,
            "log2" if self.is_legacy => &helpers::LOG2,
            "normalize" if size > 1 && (self.is_legacy || arguments[0].value.is_some()) => &helpers::NORMALIZE,
            "pow" if arguments[1].is_always(|power| is_odd_product(power, size)) && !is_not_negative(&arguments[0]) => {
                &helpers::ODD_POW
            }
            "pow"
                if !arguments[1].is_always(|power| power > 0.0) && (self.is_legacy || arguments[1].value.is_some()) =>
            {
                &helpers::POW
            }
            "smoothstep" if !are_ordered(&arguments[0], &arguments[1], f64::lt) => &helpers::SMOOTHSTEP,
            "faceforward" if size == 1 => &helpers::FACEFORWARD,
            "reflect" if size == 1 => &helpers::REFLECT,
            "refract" if size == 1 => &helpers::REFRACT,
            "lit" => &helpers::LIT,
            "dst" => &helpers::DST,
            "isnan" => &helpers::ISNAN,
            "isinf" => &helpers::ISINF,
            "isfinite" => &helpers::ISFINITE,
            _ => return None,
        })
    }

    /// `lerp` by Direct3D's formula, for a result that is cut to an integer. `mix(4, 4, t)` may be just under 4.
    pub(super) fn exact_lerp(&mut self, arguments: &[Expr], ty: &Ty) -> Value {
        let mut values = self.operands(arguments);
        let start = self.repeatable(values.remove(0));
        let distance = Value::infix(BinaryOp::Subtract, &values[0], &start, ty);
        Value::infix(BinaryOp::Add, &start, &Value::infix(BinaryOp::Multiply, &values[1], &distance, ty), ty)
    }

    /// Converts each component to or from the bits of a 16-bit float.
    fn halves(&mut self, value: Value, ty: &Ty) -> Value {
        let value = self.repeatable(value);
        let scalar = Ty::vector(ty.scalar().unwrap_or(Scalar::Float), 1);
        let mut parts = Vec::new();
        for component in 0..ty.numbers() {
            let each = self.swizzle(&value, &[component]).text;
            let text = if ty.is_float() {
                format!("unpack2x16float({each}).x")
            } else {
                format!("pack2x16float(vec2f({each}, 0.0))")
            };
            parts.push(Value::new(text, &scalar, Cost::Computed));
        }
        self.construct(ty, &parts)
    }

    /// `all` or `any`.
    fn reduce(&mut self, name: &str, value: Value) -> Value {
        if !value.ty.is_matrix() {
            return if value.ty.numbers() == 1 { value } else { Value::call(name, &[value], &Ty::BOOL) };
        }
        let value = self.repeatable(value);
        let rows: Vec<_> = self.parts(&value).into_iter().map(|row| self.reduce(name, row)).collect();
        let rows = self.construct(&Ty::vector(Scalar::Bool, rows.len()), &rows);
        self.reduce(name, rows)
    }

    pub(super) fn clip(&mut self, argument: &Expr) {
        let (value, zero) = (self.expr(argument), self.literal(&argument.ty, &[]));
        let negative = self.operate(BinaryOp::Less, value, zero, &argument.ty.with_scalar(Scalar::Bool));
        let condition = self.reduce("any", negative);
        self.braces(&format!("if {}", condition.text), |writer| writer.line("discard;"));
    }

    /// `mul(left, right)`. WGSL sees the transpose of each matrix, so the operands change places.
    fn product(&mut self, right: Value, left: Value, ty: &Ty) -> Value {
        if [&left, &right].iter().all(|side| side.ty.is_row() || side.ty.is_wgsl_matrix()) {
            return Value::infix(BinaryOp::Multiply, &right, &left, ty);
        }
        let ((_, inner), (_, columns)) = (size(&left.ty, true), size(&right.ty, false));
        let (left, right) = (self.pieces(left), self.pieces(right));
        let scalar = ty.scalar().unwrap_or(Scalar::Float);
        let (line, number) = (Ty::vector(scalar, inner), Ty::vector(scalar, 1));
        let mut entries = Vec::new();
        for (row, column) in left.chunks(inner).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let column: Vec<_> = right[column..].iter().step_by(columns).cloned().collect();
            let pair = [self.assemble(&line, row), self.assemble(&line, &column)];
            let entry = if inner == 1 {
                Value::infix(BinaryOp::Multiply, &pair[0], &pair[1], &number)
            } else {
                Value::call("dot", &pair, &number)
            };
            entries.extend(self.pieces_used_once(entry));
        }
        self.assemble(ty, &entries)
    }
}

/// Rows and columns. A vector is one row or one column.
fn size(ty: &Ty, as_row: bool) -> (usize, usize) {
    match *ty {
        Ty::Numeric(_, Shape::Matrix(rows, columns)) => (rows.into(), columns.into()),
        _ if as_row => (1, ty.numbers()),
        _ => (ty.numbers(), 1),
    }
}
