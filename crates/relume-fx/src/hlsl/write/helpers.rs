//! Small WGSL functions that stand for what HLSL has and WGSL lacks. Each is written once for each type.
//!
//! In shader models 1 to 3 zero times infinity is zero. WGSL has no such product, so the operations that
//! can give an infinity give a large number in its place, far enough from overflow to be scaled.

use super::Writer;
use super::value::Value;
use crate::hlsl::ty::Ty;
use crate::syntax::Scalar;

/// A function in whose text `$N` is its name, `$T` its type, and `$U` and `$B` that shape of `u32` and of `bool`.
pub(super) struct Helper {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! helpers {
    ($($constant:ident $name:literal $text:literal)*) => {
        $(pub(super) static $constant: Helper = Helper { name: $name, text: $text };)*
    };
}

helpers! {
    RCP "rcp" "// 1 / x, kept finite so that zero times it is zero, as in Direct3D 9.
fn $N(x: $T) -> $T {
    return clamp(1.0 / x, $T(-1e30), $T(1e30));
}"
    RSQRT "rsqrt" "// Direct3D 9 ignores the sign, and zero times the result is zero.
fn $N(x: $T) -> $T {
    return min(inverseSqrt(abs(x)), $T(1e30));
}"
    LOG2 "finite_log2" "// Direct3D 9 ignores the sign, and zero times the result is zero.
fn $N(x: $T) -> $T {
    return select(log2(abs(x)), $T(-1e30), x == $T(0.0));
}"
    POW "finite_pow" "// Direct3D 9 ignores the sign of x, and zero to the power of zero is one.
fn $N(x: $T, y: $T) -> $T {
    return exp2(min(y * select(log2(abs(x)), $T(-1e30), x == $T(0.0)), $T(100.0)));
}"
    ODD_POW "odd_pow" "// An odd power, which keeps the sign of x.
fn $N(x: $T, y: $T) -> $T {
    let size = min(pow(abs(x), y), $T(1e30));
    return select(size, -size, x < $T(0.0));
}"
    FMOD "fmod" "// x % y, but zero where y is zero, as in Direct3D 9.
fn $N(x: $T, y: $T) -> $T {
    let quotient = x * clamp(1.0 / y, $T(-1e30), $T(1e30));
    return (quotient - trunc(quotient)) * y;
}"
    ATAN2 "atan2_or_zero" "// In Direct3D 9 the angle of the origin is zero.
fn $N(y: $T, x: $T) -> $T {
    return select(atan2(y, x), $T(0.0), abs(x) + abs(y) == $T(0.0));
}"
    ACOS "finite_acos" "// Direct3D 9's polynomial (Abramowitz and Stegun 4.4.45), which has values outside -1..1 too.
fn $N(x: $T) -> $T {
    let a = abs(x);
    let angle = sqrt(abs(1.0 - a)) * (1.5707288 + a * (-0.2121144 + a * (0.074261 - 0.0187293 * a)));
    return select(angle, 3.1415927 - angle, x < $T(0.0));
}"
    NORMALIZE "normalize_or_zero" "// In Direct3D 9 a zero vector stays zero.
fn $N(v: $T) -> $T {
    return v * min(inverseSqrt(dot(v, v)), 1e30);
}"
    SMOOTHSTEP "smooth_step" "// As smoothstep, but the edges may be in either order.
fn $N(start: $T, end: $T, x: $T) -> $T {
    let t = saturate((x - start) * clamp(1.0 / (end - start), $T(-1e30), $T(1e30)));
    return t * t * (3.0 - 2.0 * t);
}"
    LIT "lit" "fn $N(n_dot_l: f32, n_dot_h: f32, power: f32) -> vec4f {
    let specular = select(0.0, pow(n_dot_h, power), n_dot_l > 0.0 && n_dot_h > 0.0);
    return vec4f(1.0, max(n_dot_l, 0.0), specular, 1.0);
}"
    DST "dst" "fn $N(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(1.0, a.y * b.y, a.z, b.w);
}"
    FACEFORWARD "faceforward" "fn $N(normal: f32, incident: f32, reference: f32) -> f32 {
    return select(-normal, normal, incident * reference < 0.0);
}"
    REFLECT "reflect_scalar" "fn $N(incident: f32, normal: f32) -> f32 {
    return incident - 2.0 * incident * normal * normal;
}"
    REFRACT "refract_scalar" "fn $N(incident: f32, normal: f32, ratio: f32) -> f32 {
    return refract(vec2f(incident, 0.0), vec2f(normal, 0.0), ratio).x;
}"
    FROM_BITS "float_from_bits" "// WGSL has no constants for infinity and NaN.
fn $N(bits: u32) -> f32 {
    return bitcast<f32>(bits);
}"
    ISNAN "isnan" "fn $N(x: $T) -> $B {
    return (bitcast<$U>(x) & $U(0x7FFFFFFF)) > $U(0x7F800000);
}"
    ISINF "isinf" "fn $N(x: $T) -> $B {
    return (bitcast<$U>(x) & $U(0x7FFFFFFF)) == $U(0x7F800000);
}"
    ISFINITE "isfinite" "fn $N(x: $T) -> $B {
    return (bitcast<$U>(x) & $U(0x7FFFFFFF)) < $U(0x7F800000);
}"
}

impl Writer<'_> {
    /// Calls a helper for the type `of`.
    pub(super) fn helper(&mut self, helper: &Helper, of: &Ty, arguments: &[Value], result: &Ty) -> Value {
        let size = of.numbers();
        let stem = if size == 1 { helper.name.to_owned() } else { format!("{}_vec{size}", helper.name) };
        let name = self.support(&stem, &stem, |writer, name| {
            let mut text = helper.text.replace("$N", name);
            // A scalar constant needs no constructor.
            while let Some((before, rest)) = text.split_once("$T(").filter(|_| size == 1) {
                text = before.to_owned() + &rest.replacen(')', "", 1);
            }
            for (mark, scalar) in [("$T", Scalar::Float), ("$U", Scalar::Uint), ("$B", Scalar::Bool)] {
                text = text.replace(mark, &writer.type_name(&of.with_scalar(scalar)));
            }
            writer.line(text);
        });
        Value::call(&name, arguments, result)
    }

    /// The name of a supporting function or struct. The first time that `purpose` is met, `write` writes it.
    pub(super) fn support(&mut self, purpose: &str, stem: &str, write: impl FnOnce(&mut Self, &str)) -> String {
        if let Some(name) = self.made.get(purpose) {
            return name.clone();
        }
        let name = self.names.made_up_global(stem);
        self.made.insert(purpose.to_owned(), name.clone());
        let ((), text) = self.capture(|writer| writer.scoped(|writer| write(writer, &name)));
        self.support.push(text);
        name
    }

    /// Declares, once, a function whose name the effect format gives a meaning.
    pub(super) fn convention(&mut self, name: &'static str, text: &str) -> &'static str {
        if self.made.insert(name.to_owned(), name.to_owned()).is_none() {
            self.support.push(format!("{text}\n"));
        }
        name
    }
}
