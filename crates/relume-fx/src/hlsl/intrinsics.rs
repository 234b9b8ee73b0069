//! The intrinsic functions that compute a value: how each is typed, and what it gives for constants.

/// How an intrinsic's arguments are converted, and what it returns.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Signature {
    /// Floats of a common shape, to the same.
    Floats,
    /// Numbers of a common type, to the same.
    Numbers,
    /// Integers, to the same.
    Integers,
    /// Numbers of any type to the same shape of `int`.
    Sign,
    /// Floats to the same shape of `bool`.
    Test,
    /// Anything numeric to one `bool`.
    AllOrAny,
    /// Float vectors of a common size, to the same.
    Vectors,
    /// Float vectors of a common size, to one float.
    Measure,
    /// Float vectors of the first size, to a float vector of the second.
    Fixed(usize, usize),
    /// Typed by rules of its own.
    Special,
}

pub(super) struct Intrinsic {
    pub name: &'static str,
    pub arity: usize,
    pub signature: Signature,
    /// Its value for one component of each argument, if it works component by component.
    pub each: Option<fn(&[f64]) -> f64>,
}

const fn each(name: &'static str, arity: usize, signature: Signature, each: fn(&[f64]) -> f64) -> Intrinsic {
    Intrinsic { name, arity, signature, each: Some(each) }
}

const fn other(name: &'static str, arity: usize, signature: Signature) -> Intrinsic {
    Intrinsic { name, arity, signature, each: None }
}

use Signature::*;

static INTRINSICS: &[Intrinsic] = &[
    each("abs", 1, Numbers, |x| x[0].abs()),
    each("acos", 1, Floats, |x| x[0].acos()),
    other("all", 1, AllOrAny),
    other("any", 1, AllOrAny),
    other("asfloat", 1, Special),
    each("asin", 1, Floats, |x| x[0].asin()),
    other("asint", 1, Special),
    other("asuint", 1, Special),
    each("atan", 1, Floats, |x| x[0].atan()),
    each("atan2", 2, Floats, |x| x[0].atan2(x[1])),
    each("ceil", 1, Floats, |x| x[0].ceil()),
    each("clamp", 3, Numbers, |x| x[0].max(x[1]).min(x[2])),
    other("clip", 1, Special),
    each("cos", 1, Floats, |x| x[0].cos()),
    each("cosh", 1, Floats, |x| x[0].cosh()),
    each("countbits", 1, Integers, |x| (x[0] as i64 as u32).count_ones().into()),
    other("cross", 2, Fixed(3, 3)),
    other("D3DCOLORtoUBYTE4", 1, Special),
    each("ddx", 1, Floats, |_| 0.0),
    each("ddx_coarse", 1, Floats, |_| 0.0),
    each("ddx_fine", 1, Floats, |_| 0.0),
    each("ddy", 1, Floats, |_| 0.0),
    each("ddy_coarse", 1, Floats, |_| 0.0),
    each("ddy_fine", 1, Floats, |_| 0.0),
    each("degrees", 1, Floats, |x| x[0].to_degrees()),
    other("determinant", 1, Special),
    other("distance", 2, Measure),
    other("dot", 2, Special),
    other("dst", 2, Fixed(4, 4)),
    each("exp", 1, Floats, |x| x[0].exp()),
    each("exp2", 1, Floats, |x| x[0].exp2()),
    other("f16tof32", 1, Special),
    other("f32tof16", 1, Special),
    other("faceforward", 3, Vectors),
    other("firstbithigh", 1, Integers),
    other("firstbitlow", 1, Integers),
    each("floor", 1, Floats, |x| x[0].floor()),
    each("fma", 3, Floats, |x| x[0] * x[1] + x[2]),
    each("fmod", 2, Floats, |x| x[0] % x[1]),
    each("frac", 1, Floats, |x| x[0] - x[0].floor()),
    other("frexp", 2, Special),
    each("fwidth", 1, Floats, |_| 0.0),
    each("isfinite", 1, Test, |x| x[0].is_finite().into()),
    each("isinf", 1, Test, |x| x[0].is_infinite().into()),
    each("isnan", 1, Test, |x| x[0].is_nan().into()),
    each("ldexp", 2, Floats, |x| x[0] * x[1].exp2()),
    other("length", 1, Measure),
    each("lerp", 3, Floats, |x| x[0] + (x[1] - x[0]) * x[2]),
    other("lit", 3, Fixed(1, 4)),
    each("log", 1, Floats, |x| x[0].ln()),
    each("log10", 1, Floats, |x| x[0].log10()),
    each("log2", 1, Floats, |x| x[0].log2()),
    each("mad", 3, Numbers, |x| x[0] * x[1] + x[2]),
    each("max", 2, Numbers, |x| x[0].max(x[1])),
    each("min", 2, Numbers, |x| x[0].min(x[1])),
    other("modf", 2, Special),
    other("mul", 2, Special),
    other("normalize", 1, Vectors),
    each("pow", 2, Floats, |x| x[0].powf(x[1])),
    each("radians", 1, Floats, |x| x[0].to_radians()),
    each("rcp", 1, Floats, |x| x[0].recip()),
    other("reflect", 2, Vectors),
    other("refract", 3, Special),
    other("reversebits", 1, Integers),
    each("round", 1, Floats, |x| (x[0] + 0.5).floor()),
    each("rsqrt", 1, Floats, |x| x[0].sqrt().recip()),
    each("saturate", 1, Floats, |x| if x[0] > 0.0 { x[0].min(1.0) } else { 0.0 }),
    each("sign", 1, Sign, |x| f64::from(x[0] > 0.0) - f64::from(x[0] < 0.0)),
    each("sin", 1, Floats, |x| x[0].sin()),
    other("sincos", 3, Special),
    each("sinh", 1, Floats, |x| x[0].sinh()),
    each("smoothstep", 3, Floats, |x| {
        let t = ((x[2] - x[0]) / (x[1] - x[0])).clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    }),
    each("sqrt", 1, Floats, |x| x[0].sqrt()),
    each("step", 2, Floats, |x| (x[1] >= x[0]).into()),
    each("tan", 1, Floats, |x| x[0].tan()),
    each("tanh", 1, Floats, |x| x[0].tanh()),
    other("transpose", 1, Special),
    each("trunc", 1, Floats, |x| x[0].trunc()),
];

/// The beginnings of the names of the intrinsics that have no translation.
const UNSUPPORTED: &[&str] = &[
    "abort",
    "AllMemoryBarrier",
    "asdouble",
    "CheckAccessFullyMapped",
    "DeviceMemoryBarrier",
    "errorf",
    "EvaluateAttribute",
    "GetRenderTargetSample",
    "GroupMemoryBarrier",
    "Interlocked",
    "msad4",
    "noise",
    "printf",
    "Process2DQuadTessFactors",
    "ProcessIsolineTessFactors",
    "ProcessQuadTessFactors",
    "ProcessTriTessFactors",
];

pub(super) fn find(name: &str) -> Option<&'static Intrinsic> {
    INTRINSICS.iter().find(|intrinsic| intrinsic.name == name)
}

pub(super) fn is_unsupported(name: &str) -> bool {
    UNSUPPORTED.iter().any(|start| name.starts_with(start))
}
