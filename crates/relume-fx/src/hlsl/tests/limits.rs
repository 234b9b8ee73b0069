//! Input past a limit is refused by name, and input at a limit fits the 2 MiB stack of a thread.

use super::preprocessor::archive;
use super::{assert_has, attempt, validate};
use crate::hlsl::{Input, translate};

fn in_function(body: &str) -> String {
    format!("float g(float x) {{ return x; }} float f(float x, float a[1]) {{ {body} return x; }}")
}

/// Each kind of nesting, `depth` levels deep.
fn nests(depth: usize) -> Vec<String> {
    let around =
        |open: &str, inside: &str, close: &str| format!("{}{inside}{}", open.repeat(depth), close.repeat(depth));
    let statements = [
        format!("x = {};", around("(", "x", ")")),
        format!("x = {};", around("g(", "x", ")")),
        format!("x = {};", around("pow(x, ", "x", ")")),
        format!("x = {};", around("float(", "x", ")")),
        format!("x = {};", around("a[", "0", "]")),
        format!("x = {};", around("- ", "x", "")),
        format!("x = {};", around("(int)", "x", "")),
        format!("x = {};", around("x ? 1 : ", "x", "")),
        format!("{};", around("x = ", "x", "")),
        format!("float y = {};", around("{", "x", "}")),
        around("{", "", "}"),
        around("if (x) ", "x = 1;", ""),
        around("for (int i = 0; i < 2; i++) ", "x++;", ""),
    ];
    let items = [
        around("#if 1\n", "", "#endif\n"),
        around("namespace n {", "", "}"),
        format!("#define M(x) x\nint v = {};", around("M(", "1", ")")),
    ];
    statements.iter().map(|statement| in_function(statement)).chain(items).collect()
}

/// Each kind of chain, `length` links long. A tree of them is as deep.
fn chains(length: usize) -> Vec<String> {
    let calls: String = (1..length / 3).map(|n| format!("float f{n}() {{ return f{}(); }}", n - 1)).collect();
    vec![
        in_function(&format!("x = x{};", " + x".repeat(length))),
        in_function(&format!("x = x{};", ".x".repeat(length))),
        in_function(&format!("if (x) x = 1; {}", "else if (x) x = 2;".repeat(length / 3))),
        format!("float f0() {{ return 1; }} {calls}"),
    ]
}

fn on_small_stack(run: fn()) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn nesting_ten_thousand_deep_is_refused() {
    on_small_stack(|| {
        let structs: String = (1..10_000).map(|n| format!("struct S{n} {{ S{} s; }};", n - 1)).collect();
        let types = [format!("struct S0 {{ float x; }}; {structs}"), format!("float a{};", "[1]".repeat(10_000))];
        for text in nests(10_000).into_iter().chain(chains(10_000)).chain(types) {
            let message = attempt(&text).unwrap_err().reports()[0].message.clone();
            assert!(message.contains("nesting") || message.contains("macros expand"), "{message}: {}", &text[..100]);
        }
    });
}

#[test]
fn nesting_near_the_limits_is_translated() {
    on_small_stack(|| {
        for text in nests(60).into_iter().chain(chains(250)) {
            validate(&attempt(&text).unwrap().wgsl, &text);
        }
    });
}

#[test]
fn a_macro_that_explodes_is_refused() {
    let doubling: String = (1..64).map(|n| format!("#define M{n} M{0} M{0}\n", n - 1)).collect();
    let pasting = format!("#define P(x) x##x\n#define Q(x) P(x)\n{}a{}", "Q(".repeat(60), ")".repeat(60));
    for text in [format!("{doubling}M63"), format!("#define M0\n{doubling}M63"), pasting] {
        assert_has(&attempt(&text).unwrap_err().to_string(), &["macros expand to more than"]);
    }
}

#[test]
fn includes_that_recur_or_multiply_are_refused() {
    let doubling = (0..40).map(|n| (format!("{n}"), format!("#include \"{0}\"\n#include \"{0}\"", n + 1).into_bytes()));
    let options =
        archive(doubling.chain([("40".into(), Vec::new()), ("self".into(), b"#include \"self\"".to_vec())]).collect());
    let refusal = |name: &str| translate(Input::File(name.as_ref()), &options).unwrap_err().to_string();
    assert_has(&refusal("self"), &["recursive include"]);
    assert_has(&refusal("0"), &["includes add up to more than"]);
}

#[test]
fn a_type_that_is_too_large_is_refused() {
    assert_has(&attempt("float4 a[60000][60000];").unwrap_err().to_string(), &["more than 65536 numbers"]);
}
