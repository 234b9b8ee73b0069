//! HLSL's intrinsic functions, as far as they have a meaning outside a shader.

use glam::{Mat4, Vec4};

use super::operators::{apply, binary, zip};
use super::{Number, Scalar, Type, Value};
use crate::syntax::{BinaryOp, Shape};

type Outcome = Result<Value, String>;

pub(super) fn call(name: &str, arguments: &[Value]) -> Outcome {
    let outcome = match arguments {
        [a] => of_one(name, a),
        [a, b] => of_two(name, a, b),
        [a, b, c] => of_three(name, a, b, c),
        _ => None,
    };
    outcome.unwrap_or_else(|| Err(format!("no function `{name}` takes {} arguments here", arguments.len())))
}

fn of_one(name: &str, a: &Value) -> Option<Outcome> {
    let test = |test: fn(f32) -> bool| zip([a], |[x]| Number::Bool(test(x.to_float())));
    let reinterpret = |scalar| zip([a], |[x]| Number::from_bits(scalar, x.to_bits()));
    Some(match name {
        "abs" => zip([a], |[x]| greater(x, apply(BinaryOp::Subtract, Number::Int(0), x))),
        "sign" => zip([a], |[x]| Number::Int(i32::from(x.to_float() > 0.0) - i32::from(x.to_float() < 0.0))),
        "all" => Ok(Number::Bool(a.numbers.iter().all(|x| x.to_bool())).into()),
        "any" => Ok(Number::Bool(a.numbers.iter().any(|x| x.to_bool())).into()),
        "isfinite" => test(f32::is_finite),
        "isinf" => test(f32::is_infinite),
        "isnan" => test(f32::is_nan),
        "asfloat" => reinterpret(Scalar::Float),
        "asint" => reinterpret(Scalar::Int),
        "asuint" => reinterpret(Scalar::Uint),
        "countbits" => zip([a], |[x]| Number::Uint(x.to_uint().count_ones())),
        "reversebits" => zip([a], |[x]| Number::Uint(x.to_uint().reverse_bits())),
        "length" => vectors([a], |[v]| v.length(), Some(Shape::Scalar)),
        "normalize" => vectors([a], |[v]| v.normalize_or_zero(), None),
        "D3DCOLORtoUBYTE4" => vectors([a], |[v]| (Vec4::new(v.z, v.y, v.x, v.w) * 255.001_95).trunc(), None),
        "transpose" => transpose(a),
        "determinant" => determinant(a),
        _ => {
            let function = float_function(name)?;
            floats([a], |[x]| function(x))
        }
    })
}

fn float_function(name: &str) -> Option<fn(f32) -> f32> {
    Some(match name {
        "acos" => f32::acos,
        "asin" => f32::asin,
        "atan" => f32::atan,
        "ceil" => f32::ceil,
        "cos" => f32::cos,
        "cosh" => f32::cosh,
        "degrees" => f32::to_degrees,
        "exp" => f32::exp,
        "exp2" => f32::exp2,
        "floor" => f32::floor,
        "frac" => |x| x - x.floor(),
        "log" => f32::ln,
        "log10" => f32::log10,
        "log2" => f32::log2,
        "radians" => f32::to_radians,
        "rcp" => f32::recip,
        "round" => |x| (x + 0.5).floor(),
        "rsqrt" => |x| x.sqrt().recip(),
        "saturate" => |x| x.clamp(0.0, 1.0),
        "sin" => f32::sin,
        "sinh" => f32::sinh,
        "sqrt" => f32::sqrt,
        "tan" => f32::tan,
        "tanh" => f32::tanh,
        "trunc" => f32::trunc,
        _ => return None,
    })
}

fn of_two(name: &str, a: &Value, b: &Value) -> Option<Outcome> {
    Some(match name {
        "min" => zip([a, b], |[x, y]| lesser(x, y)),
        "max" => zip([a, b], |[x, y]| greater(x, y)),
        "atan2" => floats([a, b], |[y, x]| y.atan2(x)),
        "fmod" => floats([a, b], |[x, y]| x % y),
        "ldexp" => floats([a, b], |[x, exponent]| x * exponent.exp2()),
        "pow" => floats([a, b], |[x, y]| x.abs().powf(y)),
        "step" => floats([a, b], |[edge, x]| f32::from(x >= edge)),
        "dot" => binary(BinaryOp::Multiply, a, b).map(|products| sum(products.numbers).into()),
        "distance" => vectors([a, b], |[u, v]| u.distance(v), Some(Shape::Scalar)),
        "cross" => vectors([a, b], |[u, v]| u.truncate().cross(v.truncate()).extend(0.0), Some(Shape::Vector(3))),
        "reflect" => vectors([a, b], |[ray, normal]| ray - 2.0 * ray.dot(normal) * normal, None),
        "dst" => vectors([a, b], |[u, v]| Vec4::new(1.0, u.y * v.y, u.z, v.w), None),
        "mul" => multiply(a, b),
        _ => return None,
    })
}

fn of_three(name: &str, a: &Value, b: &Value, c: &Value) -> Option<Outcome> {
    Some(match name {
        "clamp" => zip([a, b, c], |[x, low, high]| lesser(greater(x, low), high)),
        "mad" => binary(BinaryOp::Multiply, a, b).and_then(|product| binary(BinaryOp::Add, &product, c)),
        "lerp" => floats([a, b, c], |[x, y, t]| x + (y - x) * t),
        "smoothstep" => floats([a, b, c], |[low, high, x]| {
            let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }),
        "faceforward" => vectors([a, b, c], |[n, ray, normal]| if ray.dot(normal) < 0.0 { n } else { -n }, None),
        "refract" => vectors([a, b, c], |[ray, normal, eta]| refract(ray, normal, eta.x), None),
        "lit" => vectors([a, b, c], |[l, h, power]| lit(l.x, h.x, power.x), Some(Shape::Vector(4))),
        _ => return None,
    })
}

fn lesser(x: Number, y: Number) -> Number {
    (if apply(BinaryOp::Less, y, x).to_bool() { y } else { x }).to(x.scalar().max(y.scalar()))
}

fn greater(x: Number, y: Number) -> Number {
    (if apply(BinaryOp::Greater, y, x).to_bool() { y } else { x }).to(x.scalar().max(y.scalar()))
}

fn sum(terms: impl IntoIterator<Item = Number>) -> Number {
    terms.into_iter().fold(Number::Int(0), |sum, term| apply(BinaryOp::Add, sum, term))
}

fn floats<const N: usize>(operands: [&Value; N], function: impl Fn([f32; N]) -> f32) -> Outcome {
    zip(operands, |numbers| Number::Float(function(numbers.map(Number::to_float))))
}

/// Applies `function` to the operands as vectors of one length, padded with zeros. Without a `shape`, the result
/// has that length too.
fn vectors<const N: usize, R>(operands: [&Value; N], function: impl Fn([Vec4; N]) -> R, shape: Option<Shape>) -> Outcome
where
    Vec4: std::ops::Mul<R, Output = Vec4>,
{
    let common = floats(operands, |_| 0.0)?;
    let mut vectors = [Vec4::ZERO; N];
    for (vector, operand) in vectors.iter_mut().zip(operands) {
        let numbers = operand.clone().convert(&common.ty)?.numbers;
        vector.as_mut().iter_mut().zip(numbers).for_each(|(lane, number)| *lane = number.to_float());
    }
    Ok(Value::floats(shape.unwrap_or(common.numeric()?.1), (Vec4::ONE * function(vectors)).to_array()))
}

fn refract(ray: Vec4, normal: Vec4, eta: f32) -> Vec4 {
    let cosine = ray.dot(normal);
    let k = 1.0 - eta * eta * (1.0 - cosine * cosine);
    if k < 0.0 { Vec4::ZERO } else { eta * ray - (eta * cosine + k.sqrt()) * normal }
}

fn lit(n_dot_l: f32, n_dot_h: f32, power: f32) -> Vec4 {
    let specular = if n_dot_l < 0.0 || n_dot_h < 0.0 { 0.0 } else { n_dot_h.powf(power) };
    Vec4::new(1.0, n_dot_l.max(0.0), specular, 1.0)
}

fn transpose(matrix: &Value) -> Outcome {
    let (scalar, Shape::Matrix(rows, columns)) = matrix.numeric()? else {
        return Err(format!("`transpose` takes a matrix, not `{}`", matrix.ty));
    };
    let column = |column| matrix.numbers.iter().copied().skip(column).step_by(columns.into());
    Ok(Value::filled(Type::Numeric(scalar, Shape::Matrix(columns, rows)), (0..columns.into()).flat_map(column)))
}

fn determinant(matrix: &Value) -> Outcome {
    let size = match matrix.numeric()?.1 {
        Shape::Matrix(rows, columns) if rows == columns => usize::from(rows),
        _ => return Err(format!("`determinant` takes a square matrix, not `{}`", matrix.ty)),
    };
    let mut padded = Mat4::IDENTITY;
    for (at, number) in matrix.numbers.iter().enumerate() {
        padded.col_mut(at / size)[at % size] = number.to_float();
    }
    Ok(Number::Float(padded.determinant()).into())
}

/// `mul`: a vector is a row on the left and a column on the right.
fn multiply(a: &Value, b: &Value) -> Outcome {
    let ((left, left_shape), (right, right_shape)) = (a.numeric()?, b.numeric()?);
    let (shape, [rows, left_columns, right_rows, columns]) = match (left_shape, right_shape) {
        (Shape::Scalar, _) | (_, Shape::Scalar) => return binary(BinaryOp::Multiply, a, b),
        (Shape::Vector(n), Shape::Vector(m)) => (Shape::Scalar, [1, n, m, 1]),
        (Shape::Vector(n), Shape::Matrix(m, columns)) => (Shape::Vector(columns), [1, n, m, columns]),
        (Shape::Matrix(rows, n), Shape::Vector(m)) => (Shape::Vector(rows), [rows, n, m, 1]),
        (Shape::Matrix(rows, n), Shape::Matrix(m, columns)) => (Shape::Matrix(rows, columns), [rows, n, m, columns]),
    };
    let element = |at: u8| {
        let (row, column) = (at / columns, at % columns);
        sum((0..left_columns.min(right_rows)).map(|k| {
            let (x, y) = (usize::from(row * left_columns + k), usize::from(k * columns + column));
            apply(BinaryOp::Multiply, a.numbers[x], b.numbers[y])
        }))
    };
    Ok(Value::filled(Type::Numeric(left.max(right), shape), (0..rows * columns).map(element)))
}
