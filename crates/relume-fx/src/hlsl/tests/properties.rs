//! Seeded random programs: whatever the translator accepts is valid WGSL, and nothing makes it panic.

use fastrand::Rng;

use super::{LIGHTING, SPRITES, attempt, validate};
use crate::source::Sources;
use crate::syntax::lex;

const ROUNDS: u64 = 600;

#[test]
fn mutated_effects_are_refused_or_valid() {
    let mut accepted = 0;
    for seed in 0..ROUNDS {
        let mut random = Rng::with_seed(seed);
        let mut sources = Sources::default();
        let whole = sources.add("", if random.bool() { LIGHTING } else { SPRITES }, None);
        let mut words: Vec<_> =
            lex(&sources, whole).iter().map(|token| (token.breaks > 0, token.kind, sources.text(token.span))).collect();
        for _ in 0..random.usize(1..3) {
            let at = random.usize(..words.len());
            let kin: Vec<_> = words.iter().filter(|word| word.1 == words[at].1).map(|word| word.2).collect();
            match random.u8(..6) {
                0 => _ = words.remove(at),
                1 => words.insert(at, words[random.usize(..words.len())]),
                _ => words[at].2 = kin[random.usize(..kin.len())],
            }
        }
        let text: String =
            words.iter().flat_map(|&(on_new_line, _, word)| [if on_new_line { "\n" } else { " " }, word]).collect();
        if let Ok(effect) = attempt(&text) {
            validate(&effect.wgsl, &text);
            accepted += 1;
        }
    }
    assert!(accepted > ROUNDS / 20, "only {accepted} were accepted");
}

const TYPES: &str = "float float float2 float3 float4 float4 half3 int int3 uint uint4 bool bool2 float1 float2x2 float4x4 \
    float3x2 int2x2 bool2x2 float1x3 float3x1 float1x1 Pair List";
const NUMBERS: &str = "0 1 2 -1 3 33 0.0 0.5 -2.5 1e38 1e-40 2147483647 0xFFFFFFFF 7u true false";
const BINARY: &str = "+ - * / % < > <= == != && || & | ^ << >>";
const OF_ONE: &str = "- ! ~ abs acos all any asfloat asin asint asuint ceil cosh countbits D3DCOLORtoUBYTE4 ddx degrees \
    determinant exp exp2 f16tof32 f32tof16 firstbithigh firstbitlow floor frac fwidth isnan isinf length log log10 log2 \
    normalize rcp reversebits round rsqrt saturate sign sinh sqrt tan transpose trunc";
const OF_TWO: &str = "atan2 cross distance dot dst fmod ldexp max min mul mul mul pow reflect step";
const OF_THREE: &str = "clamp faceforward lerp lit mad refract smoothstep";
const PARTS: &str = ".x .x .yx .zxy .xxxx ._11 ._m10_m01 [0] [1] [(int)u0] .first .second";

/// Makes expressions and statements without regard to their types.
struct Generator(Rng);

impl Generator {
    fn pick(&mut self, words: &'static str) -> &'static str {
        self.0.choice(words.split_whitespace().collect::<Vec<_>>()).unwrap()
    }

    fn place(&mut self) -> String {
        format!("{}{}", self.pick("v0 v1 v2 s0"), if self.0.bool() { self.pick(PARTS) } else { "" })
    }

    fn expr(&mut self, depth: u8) -> String {
        let inner = |generator: &mut Self| generator.expr(depth.saturating_sub(1));
        match self.0.u8(..if depth == 0 { 3 } else { 16 }) {
            0 => self.pick(NUMBERS).to_owned(),
            1 => self.pick("u0 u1 u2[1] u2[(int)u0] c0 c1").to_owned(),
            2 => self.place(),
            3..=5 => format!("({} {} {})", inner(self), self.pick(BINARY), inner(self)),
            6 | 7 => format!("{}({})", self.pick(OF_ONE), inner(self)),
            8 => format!("{}({}, {})", self.pick(OF_TWO), inner(self), inner(self)),
            9 => format!("{}({}, {}, {})", self.pick(OF_THREE), inner(self), inner(self), inner(self)),
            10 => format!("(({}) {})", self.pick(TYPES), inner(self)),
            11 => format!("({}){}", inner(self), self.pick(PARTS)),
            12 => format!("({} ? {} : {})", inner(self), inner(self), inner(self)),
            13 => {
                format!("{}({}, {})", self.pick("float2 int2 uint4 bool2 float2x2 float1x2"), inner(self), inner(self))
            }
            14 => format!("{}({}, {})", self.pick("change modf frexp"), inner(self), self.place()),
            _ if self.0.bool() => {
                format!("({} {}= {})", self.place(), self.pick("+ * / % << &").repeat(self.0.usize(..2)), inner(self))
            }
            _ => format!("{}++", self.place()),
        }
    }

    fn statement(&mut self) -> String {
        let depth = self.0.u8(1..4);
        let (a, b) = (self.expr(depth), self.expr(1));
        match self.0.u8(..8) {
            0 => format!("if ({b}) v0 = 0; else if ({a}) discard;"),
            1 => format!("for (; {b}; {a}) continue;"),
            2 => format!("do clip({a}); while ({b});"),
            3 | 4 => format!("{} kept = {a};", self.pick(TYPES)),
            _ => format!("return any({a});"),
        }
    }

    fn effect(&mut self) -> String {
        let mut text = "struct Pair { int first; bool3 second; }; typedef float2 List[2];\n".to_owned();
        let variables = ["u0", "u1", "u2[2]", "static s0", "static const c0", "static const c1", "v0", "v1", "v2"];
        for (position, variable) in variables.into_iter().enumerate() {
            let ((storage, name), ty) = (variable.rsplit_once(' ').unwrap_or(("", variable)), self.pick(TYPES));
            if position == 6 {
                text += &format!(
                    "float change(float x, inout {} y) {{ return x; }}\nfloat4 main() : SV_Target {{\n",
                    self.pick(TYPES)
                );
            }
            let value = format!("({} {} {})", self.pick(NUMBERS), self.pick("+ * /"), self.pick(NUMBERS));
            text += &if position < 3 {
                format!("{ty} {name};\n")
            } else {
                format!("{storage} {ty} {name} = ({ty}){value};\n")
            };
        }
        format!(
            "{text}{}\nreturn 0; }}\nPixelShader shader = compile {} main();",
            self.statement(),
            self.pick("ps_3_0 ps_5_0")
        )
    }
}

#[test]
fn random_expressions_are_refused_or_valid() {
    let mut accepted = 0;
    for seed in 0..2 * ROUNDS {
        let text = Generator(Rng::with_seed(seed)).effect();
        if let Ok(effect) = attempt(&text) {
            validate(&effect.wgsl, &text);
            accepted += 1;
        }
    }
    assert!(accepted > ROUNDS / 5, "only {accepted} were accepted");
}

#[test]
fn every_intrinsic_takes_literals() {
    let lists = [(OF_ONE, "N"), (OF_TWO, "N, 2.0"), (OF_THREE, "N, 2.0, 0.75")];
    for (name, arguments) in
        lists.into_iter().flat_map(|(names, list)| names.split_whitespace().map(move |name| (name, list)))
    {
        for first in ["1", "0.5", "float3(1, 0, 0.5)"] {
            let text = format!("float4 f(float4 a) {{ return a.x * {name}({}).x; }}", arguments.replace('N', first));
            match attempt(&text) {
                Ok(effect) => validate(&effect.wgsl, &text),
                Err(error) => assert_ne!(first, "1", "{error}"),
            }
        }
    }
}
