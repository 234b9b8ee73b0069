//! What a wrong file is told.

use super::attempt;
use crate::effect::Description;
use crate::hlsl::{Input, Options};

#[test]
fn each_mistake_is_named() {
    let cases = [
        ("float4 f() { return x; }", "`x` is not declared"),
        ("flaot x;", "unknown type `flaot`"),
        ("float x; float x;", "`x` is declared twice"),
        ("float4 f(float2 v) { return v; }", "cannot convert `float2` to `float4`"),
        ("float f(float2 v) { return v.z; }", "`float2` has no member `z`"),
        ("float3 v = { 1, 2 };", "`float3` has 3 components, but 2 are given"),
        ("void f(float2 v) { v.xx = 1; }", "this cannot be assigned to"),
        ("void f() { const int n = 1; n++; }", "`n` is a constant"),
        ("void f(float3 v) {} void g(float2 v) { f(v); }", "`f` cannot be called with (float2)"),
        ("float f() { return lerp(1, 2); }", "`lerp` takes 3 arguments, not 2"),
        ("float f() { return f(); }", "HLSL allows no recursion"),
        ("void f() { break; }", "there is no loop to leave here"),
        ("int n; float a[n];", "expected a constant that is 1 or more"),
        ("float4 f(float x) : COLOR { return x; } PixelShader s = compile ps_2_0 f();", "`x` needs a semantic"),
        ("float4 f() : COLOR { return 1; } PixelShader s = compile ps_9 f();", "unknown profile `ps_9`"),
        ("float x; /* open", "this comment has no `*/`"),
        ("#if 1\nfloat x;", "this conditional has no `#endif`"),
        ("#error no such mode", "#error no such mode"),
    ];
    for (text, message) in cases {
        assert_eq!(attempt(text).unwrap_err().reports()[0].message, message, "{text}");
    }
}

#[test]
fn several_errors_come_from_one_run() {
    let places =
        |text| attempt(text).unwrap_err().reports().iter().map(|each| (each.line, each.column)).collect::<Vec<_>>();
    assert_eq!(places("void f() {\n  int a = ;\n  int b = );\n}\nfloat 3;"), [(2, 11), (3, 11), (5, 7)]);
    assert_eq!(places("void f() {\n  int a = x;\n  a = y;\n}"), [(2, 11), (3, 7)]);
}

#[test]
fn a_wrong_state_is_shown_in_the_hlsl() {
    for state in ["CullMode = Nune", "VertexShader = compile ps_2_0 f()"] {
        let text = format!("float4 f() : COLOR {{ return 1; }}\ntechnique {{ pass {{ {state}; }} }}");
        let error = Description::load(Input::Text { name: "test.fx", text: &text }, &Options::default()).unwrap_err();
        assert_eq!((&*error.reports()[0].file, error.reports()[0].line), ("test.fx", 2), "{error}");
    }
}
