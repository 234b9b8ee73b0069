mod machine;

use fastrand::Rng;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::*;
use crate::variant::tests::{pick, write_glsl, write_others};

fn validate(module: &Module) -> ModuleInfo {
    Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module).unwrap()
}

/// A module whose `x` differs from pixel to pixel.
fn parse(functions: &str, body: &str) -> Module {
    let text = format!(
        "var<private> g: i32;
        fn tex(at: i32) -> i32 {{ return i32(fwidth(f32(at))); }}
        {functions}
        fn shade(x: i32) -> i32 {{ var a = x; var b = 1; var c = 2; {body} return a + b * 3 + c * 5; }}
        @fragment fn main(@location(0) x: f32) -> @location(0) i32 {{ let color = shade(i32(x)); return color + g; }}"
    );
    naga::front::wgsl::parse_str(&text).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)))
}

/// Statements on the variables `a`, `b`, `c` and `g`, with at most `depth` levels of nesting.
fn random_block(rng: &mut Rng, depth: u32, jumps: &[&str], calls: &[&str]) -> String {
    let statement = |_| {
        let [to, from] = [(); 2].map(|()| pick(rng, &["a", "b", "b", "c", "c", "g"]));
        let test = format!("{} % 3 < {}", pick(rng, &["x", "a", "b", "c", "g"]), rng.u8(1..3));
        let (choice, number) = (rng.u8(..if depth == 0 { 6 } else { 13 }), rng.u8(..9));
        let (jump, call) = (pick(rng, jumps), pick(rng, calls));
        let mut inner = |more: &[&str]| random_block(rng, depth - 1, &[jumps, more].concat(), calls);
        let in_loop = ["break;", "break;", "continue;", "continue;"];
        match choice {
            0 => format!("{to} = {number};"),
            1 | 2 => format!("{to} = ({to} * 2 + {from} + {number}) % 101;"),
            3 => format!("{{ let v = {from}; {to} = ({call} + {number}) % 101; }}"),
            4 => format!("if {test} {{ {jump} }}"),
            5 => format!("if {test} && tex({from}) > 3 {{ {to} += 1; }}"),
            6 => format!("if {test} {{ {} {jump} }}", inner(&[])),
            7 | 8 => format!("if {test} {{ {} }} else {{ {} }}", inner(&[]), inner(&[])),
            9 => format!("for (var i = 0; i < 3; i++) {{ {} }}", inner(&in_loop)),
            10 => format!("for (var i = {from} % 4; i < 3; i++) {{ {} }}", inner(&in_loop)),
            11 => format!(
                "{{ var i = 0; loop {{ {} continuing {{ i++; break if i > {from} % 3; }} }} }}",
                inner(&in_loop)
            ),
            _ => {
                let [first, second, third] = [(); 3].map(|()| inner(&["break;"]));
                format!("switch {from} % 4 {{ case 0, 2 {{ {first} }} default {{ {second} }} case 1 {{ {third} }} }}")
            }
        }
    };
    (0..2).map(statement).collect()
}

#[test]
fn random_shaders_keep_their_quads_and_their_results() {
    let mut mended = 0;
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let jumps = ["return a;", "return b + 7;", if seed % 3 == 0 { "discard;" } else { "return c;" }];
        let inner = random_block(rng, 1 + seed as u32 % 2, &jumps, &["tex(v)", "v"]).replace("c =", "*p =");
        let helper = format!(
            "fn f(x: i32, p: ptr<function, i32>) -> i32 {{ var a = x; var b = 1; let c = *p; {inner} return b; }}"
        );
        let body = random_block(rng, 1 + seed as u32 % 3, &jumps, &["tex(v)", "f(v, &b)", "f(1, &c)"]);
        let helper = helper.replace("c +=", "*p +=");
        let original = parse(&helper, &body);
        let mut module = original.clone();
        keep_together(&mut module);
        let info = validate(&module);
        if seed % 8 == 0 {
            write_glsl(&module, &info, 330);
            write_others(&module, &info);
        }
        for _ in 0..6 {
            let input = [(); 4].map(|()| rng.i32(0..12));
            let (before, after) = (machine::run(&original, input), machine::run(&module, input));
            assert_eq!(after.results, before.results, "seed {seed}, {input:?}:\n{helper}\n{body}");
            assert!(!after.parted, "seed {seed}, {input:?}:\n{helper}\n{body}");
            mended += u32::from(before.parted);
        }
    }
    assert!(mended > 500, "only {mended} runs had the fault");
}

#[test]
fn pixels_that_run_along_compute_the_coordinates() {
    let double = "fn double(v: i32) -> i32 { if v > 2 { return v + v; } return 2 * v; }";
    for body in [
        "if x > 2 { a *= 2; b = tex(a); }",
        "if x < 3 { return 0; } a = double(a); b = tex(a);",
        "if x < 3 { discard; } b = tex(2 * a);",
        "if x == 4 { for (var i = 0; i < x; i++) { a++; } b = tex(a); }",
        "for (var i = 0; i < 1; i++) { if x != 4 { break; } a *= 2; b = tex(a); }",
        "switch x { case 1 { a *= 2; b = tex(a); } default {} }",
    ] {
        let mut module = parse(double, body);
        assert!(keep_together(&mut module), "{body}");
        assert_eq!(machine::run(&module, [1, 2, 3, 4]).samples, [[2, 4, 6, 8]], "{body}");
    }
}

#[test]
fn a_pixel_that_runs_along_cannot_hang() {
    for body in [
        "if x > 0 { while b < 9 { b += x; } c = tex(b); }",
        "if x == 0 { discard; } while b < 9 { b += tex(x); }",
        "for (var i = 0; i < 2; i += 0) { b += tex(1); if b > x { break; } }",
        "for (var i = 0; i < 2; i++) { i = 0; b += tex(1); if b > x { break; } }",
        "loop { b += tex(1); if b > x { return b; } }",
    ] {
        let mut module = parse("", body);
        let expected = machine::run(&module, [0, 1, 2, 3]).results;
        assert!(keep_together(&mut module), "{body}");
        assert_eq!(machine::run(&module, [0, 1, 2, 3]).results, expected, "{body}");
    }
}

#[test]
fn a_loop_ends_with_its_short_count_or_with_its_last_pixel() {
    for (count, rounds) in [(8, 8), (100_000, 4)] {
        let mut module =
            parse("", &format!("for (var i = 0; i < {count}; i++) {{ b = tex(i); if b == x {{ break; }} }}"));
        assert!(keep_together(&mut module));
        assert_eq!(machine::run(&module, [0, 1, 2, 3]).samples.len(), rounds);
    }
}

#[test]
fn shaders_whose_quads_stay_whole_are_untouched() {
    let functions = "@group(0) @binding(0) var<uniform> n: i32; fn half(v: i32) -> i32 { return v / 2; }";
    for body in [
        "if n > 0 { b = tex(x); } else { return 0; } c = tex(b);",
        "a = half(x); for (var i = 0; i < half(n); i++) { if x > i { c++; } b += tex(x + i); }",
        "for (var i = 0; i < n; i++) { b += tex(x); if x > i { continue; } c++; }",
        "b = tex(x); if b > 0 { return 1; } if x > 1 { discard; } while a < 9 { a++; }",
        "if x > 0 { a = 2; } else { a = 3; } b = tex(a);",
        "a = n; switch a { case 0 { discard; } default { b = tex(x); } }",
    ] {
        let mut module = parse(functions, body);
        let before = format!("{module:?}");
        assert!(!keep_together(&mut module), "{body}");
        assert_eq!(format!("{module:?}"), before);
    }
}

#[test]
fn a_flat_varying_is_the_same_across_a_quad() {
    for (interpolation, parts) in [("flat", false), ("linear", true)] {
        let text = format!(
            "struct Varyings {{ @location(0) x: f32, @location(1) @interpolate({interpolation}) record: f32 }}
            var<private> record: f32;
            fn shade(x: f32) -> f32 {{ if record > 0 {{ return dpdx(x); }} return 0; }}
            @fragment fn main(v: Varyings) -> @location(0) f32 {{ record = v.record; return shade(v.x); }}"
        );
        assert_eq!(keep_together(&mut naga::front::wgsl::parse_str(&text).unwrap()), parts);
    }
}
