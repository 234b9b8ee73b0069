//! How single constructs are written.

use super::{assert_has, attempt, wgsl};

/// The translation of a pixel shader of `profile` with the input `a`, after `globals`.
#[track_caller]
fn shader(profile: &str, globals: &str, body: &str) -> String {
    let pass = match profile {
        "ps_3_0" => "technique { pass { PixelShader = compile ps_3_0 main(); } }".to_owned(),
        _ => format!("technique11 {{ pass {{ SetPixelShader(CompileShader({profile}, main())); }} }}"),
    };
    wgsl(&format!("{globals}\nfloat4 main(float4 a : TEXCOORD) : SV_Target {{ {body} }}\n{pass}"))
}

#[track_caller]
fn assert_writes(profile: &str, cases: &[(&str, &str)]) {
    for (body, expected) in cases {
        assert_has(&shader(profile, "", body), &[expected]);
    }
}

#[test]
fn vectors_are_cut_and_scalars_spread() {
    assert_writes(
        "ps_3_0",
        &[
            ("float2 b = a; return b.x;", "let b = a.xy;"),
            ("return a.x;", "return vec4f(a.x);"),
            ("return (a.xyz * a.xy).xyxy;", "(a.xy * a.xy).xyxy"),
            ("return 2 * a + 1;", "return 2.0 * a + 1.0;"),
            ("int n = a.x; return n / 2;", "return vec4f(f32(n / 2));"),
            ("if (a.x) return 1; return 0;", "if a.x != 0.0 {"),
        ],
    );
}

#[test]
fn swizzles_and_matrix_elements_are_assigned() {
    assert_writes(
        "ps_3_0",
        &[
            ("a.yz = a.xx; return a;", "a = vec4f(a.x, a.xx, a.w);"),
            ("a.wx = a.xy; return a;", "a = vec4f(a.xy.y, a.yz, a.xy.x);"),
            ("float2x2 m = a; m._21 = 3; return m;", "m[1].x = 3.0;"),
        ],
    );
}

#[test]
fn mul_changes_sides_and_star_is_by_element() {
    let text = shader("ps_3_0", "float4x3 m; float2x2 p;", "return float4(mul(a, m), (p * p)._12) + mul(m, a.xyz);");
    assert_has(&text, &["m: mat4x3f", "params.m * a", "a.xyz * params.m", "params.p[0] * params.p[0]"]);
}

#[test]
fn side_effects_keep_their_order_and_are_never_skipped() {
    let text =
        shader("ps_3_0", "bool bump(inout float n) { return n++; }", "float n = 0; return n + (a.x && bump(n));");
    assert_has(&text, &["let before = *n;", "let temp = n;", "let result = bump(&n);"]);
    assert!(text.find("let temp = n;") < text.find("bump(&n)"));
}

#[test]
fn out_arguments_that_are_not_whole_variables_are_copied_back() {
    let text = shader("ps_3_0", "void set(out int n) { n = 2; }", "set(a.y); return a;");
    assert_has(&text, &["var n_arg: i32;", "set_(&n_arg);", "a.y = f32(n_arg);"]);
}

#[test]
fn variables_outlive_their_loop_or_case() {
    assert_writes(
        "ps_4_0",
        &[
            ("for (int i = 0; i < 2; i++); return i;", "var i = 0;\n    for (; i < 2; i++) {"),
            (
                "switch (a.x) { case 0: float y = 1; break; default: y = 2; return y; } return 0;",
                "var y: f32;\n    switch",
            ),
        ],
    );
}

#[test]
fn edges_follow_the_shader_model() {
    let body = "return sqrt(a) + round(a) + a / a.x;";
    assert_has(&shader("ps_3_0", "", body), &["sqrt(abs(a)) + floor(a + 0.5) + a * rcp(a.x)"]);
    assert_has(&shader("ps_4_0", "", body), &["sqrt(a) + round(a) + a / a.x"]);
    assert_writes(
        "ps_3_0",
        &[
            ("return pow(a.x, 2);", "pow(abs(a.x), 2.0)"),
            ("return pow(a.x, 3);", "odd_pow(a.x, 3.0)"),
            ("return pow(a.x, 7);", "pow(abs(a.x), 7.0)"),
            ("return pow(saturate(a.x), 3);", " vec4f(pow(saturate(a.x), 3.0))"),
            ("return clamp(a.x, 1, 0);", "min(max(a.x, 1.0), 0.0)"),
        ],
    );
}

#[test]
fn constants_that_wgsl_would_refuse_are_folded() {
    assert_writes(
        "ps_4_0",
        &[
            ("uint n = -1; return n;", "let n = 0xFFFFFFFFu;"),
            ("int n = 2147483647 + 1; return n;", "let n = -2147483648;"),
            ("return a + 1.0 / 0.0;", "float_from_bits(0x7F800000u)"),
            ("int n = a.x; return n << 33;", "n << 1u"),
        ],
    );
}

#[test]
fn parameters_are_stored_as_a_uniform_buffer_allows() {
    let globals = "struct S { bool on; float2 v[2]; }; float x; S s; int3x2 m; float w[3];";
    let text = shader("ps_4_0", globals, "S copy = s; return x + copy.on + m[1].y + w[a.x];");
    assert_has(&text, &["on: u32", "m: array<vec4i, 3>", "unpack_S(params.s)", "params.w[i32(a.x)].x"]);
}

#[test]
fn samplers_go_through_arguments_structs_and_arrays() {
    let globals = "struct Layer { sampler s; float scale; }; sampler maps[2];
        sampler same(sampler s) { return s; }
        float4 read(Layer layer, float3 p) { return texCUBE(same(layer.s), p) * layer.scale; }";
    let text = shader("ps_3_0", globals, "Layer layer = { maps[a.w], 2 }; return read(layer, a);");
    assert_has(
        &text,
        &["layer_s_texture: texture_cube<f32>", "switch choice {", "(maps_1_texture, maps_1, layer, a.xyz)"],
    );
}

#[test]
fn texture_objects_have_their_methods() {
    let globals = "Texture2D<float> t; Texture2DMS<uint2> ms; StructuredBuffer<float2> list; SamplerComparisonState c;";
    let body = "uint w, h, n; ms.GetDimensions(w, h, n);
        return t.SampleCmpLevelZero(c, a, a.z, int2(1, 0)) + ms.Load(a, 1).y + list[w].y + ms.sample[2][a.xy].x;";
    assert_has(
        &shader("ps_5_0", globals, body),
        &[
            "textureSampleCompareLevel(t, c, a.xy, a.z, vec2i(1, 0))",
            "n = textureNumSamples(ms);",
            "textureLoad(ms, vec2i(a.xy), 2)",
            "var ms: texture_multisampled_2d<u32>;",
            "bitcast<f32>(textureLoad(list, i32(first_word + 1u), 0).x)",
        ],
    );
}

#[test]
fn overloads_defaults_methods_and_namespaces_resolve() {
    let globals = "float f(float2 v) { return 2; } float f(float3 v, float k = 5) { return k; }
        namespace n { static const float K = 2; float g() { return K; } }
        struct Counter { float n; void add(float by) { n += by * one(); } float one() { return 1; } };";
    let text = shader("ps_4_0", globals, "Counter c = { 0 }; c.add(n::g()); return f(a.xyz) + c.n;");
    assert_has(&text, &["f_1(a.xyz, 5.0)", "Counter_add(&c, n_g());", "this_.n += by * ", "return K;"]);
}

#[test]
fn names_that_clash_in_wgsl_keep_their_meaning() {
    let text = shader("ps_3_0", "float loop, loop_, __x;", "float length = loop + loop_ + __x; return length;");
    assert_has(
        &text,
        &["let length_ = params.loop_v1 + params.loop_ + params.u__x;", "loop <string WgslName = \"loop_v1\";>"],
    );
}

#[test]
fn comments_and_strings_cannot_end_or_open_the_block() {
    let text = wgsl("// /*fx \u{2028} nonsense\nstring s = \"*/ /*\"; /* a /* b */ // */ c\ntechnique { pass {} }");
    assert_eq!((text.matches("/*").count(), text.matches("*/").count()), (1, 1), "{text}");
}

#[test]
fn what_cannot_run_is_named_and_spares_the_other_techniques() {
    let text =
        "RWBuffer<float> out_; float4 bad() : SV_Target { return out_[0]; } float4 good() : SV_Target { return 1; }
        technique11 A { pass { SetPixelShader(CompileShader(ps_5_0, bad())); } }
        technique11 B { pass { SetHullShader(CompileShader(hs_5_0, good())); } }
        technique C { pass { PixelShader = asm { ps_1_1 mov r0, v0 }; } }
        technique11 D { pass { SetPixelShader(CompileShader(ps_5_0, good())); } }";
    assert_has(
        &wgsl(text),
        &["Unsupported(\"`RWBuffer` at line 1 of test.fx\")", "CompileShader(ps_5_0, good_main())"],
    );
    let warnings: Vec<_> = attempt(text).unwrap().warnings.into_iter().map(|each| (each.line, each.message)).collect();
    let expected = [(1, "`RWBuffer`"), (3, "tessellation"), (4, "assembly shader")];
    assert_eq!(warnings, expected.map(|(line, what)| (line, format!("{what} is not supported"))));
}

#[test]
fn macros_that_are_constants_keep_their_names() {
    let globals = "#define COUNT 2 // at most\n#define TINT float3(1, 0, COUNT)\n#define SUM 1 + 2\n#define SIZE 4
        #define DOUBLE (k * 2)\nfloat w[SIZE];";
    let body = "{ const float k = 1; a.x = DOUBLE; } { const float k = 2; a.y = DOUBLE; } a.rgb *= TINT;
        return a * SUM + w[COUNT];";
    let text = shader("ps_3_0", globals, body);
    let constants = "const COUNT: i32 = 2; // at most\nconst TINT = vec3f(1.0, 0.0, 2.0);\nconst DOUBLE: f32 = 2.0;";
    assert_has(
        &text,
        &[
            constants,
            "a.x = DOUBLE;",
            "a.y = k * 2.0;",
            "a = vec4f(a.rgb * TINT, a.a);",
            "a * 1.0 + 2.0 + params.w[COUNT].x",
        ],
    );
    assert!(!text.contains("SIZE"), "{text}");
}

#[test]
fn a_count_after_unroll_ends_the_loop() {
    let limit = "if rounds == 4 { break; }";
    let has_limit = |heading: &str, body: &str| {
        shader("ps_4_0", "", &format!("[unroll(4)] {heading} {body} return a;")).contains(limit)
    };
    assert!(has_limit("for (int i = 0; i < 8; i++)", "a++;"));
    assert!(has_limit("for (int i = 0; i < a.x; i++)", "a++;"));
    assert!(has_limit("for (int i = 0; i < 4; i++)", "i -= a.x;"));
    assert!(has_limit("while (a.x)", "a--;"));
    assert!(!has_limit("for (int i = 0; i < 4; i++)", "a++;"));
}

#[test]
fn a_float_counter_runs_as_often_as_its_sum_says() {
    assert_writes(
        "ps_3_0",
        &[
            ("for (float i = 0; i < 1; i += 1.0 / 12) a++; return a;", "i < 1.0416667;"),
            ("for (float i = 0; i < 1; i += 0.1) a++; return a;", "i < 1.0;"),
            ("for (float i = 1; i >= 0; i -= 0.25) a++; return a;", "i >= 0.0;"),
        ],
    );
}

#[test]
fn a_large_literal_is_unsigned_only_in_hexadecimal() {
    assert_writes(
        "ps_4_0",
        &[
            ("return a * 0xFFFFFFFF;", "a * 4294967300.0"),
            ("return a * 4294967295;", "a * -1.0"),
            ("return a * 10000000000;", "a * 10000000000.0"),
        ],
    );
}

#[test]
fn an_integer_input_of_direct3d_9_is_rounded() {
    let text = "float4 rows[4]; float4 main(int row : BLENDINDICES) : POSITION { return rows[row]; }
        VertexShader shader = compile vs_2_0 main();";
    assert_has(&wgsl(text), &["i32(round(input.blendindices))"]);
}

#[test]
fn a_count_from_lerp_is_exact_between_equal_ends() {
    assert_writes("ps_3_0", &[("int n = lerp(a.x, a.y, a.z); return n;", "i32(a.x + a.z * (a.y - a.x))")]);
}

#[test]
fn a_table_may_be_longer_than_a_constructor() {
    let table = format!("static const int table[] = {{ {} 9 }};", "7, ".repeat(2047));
    let text = shader("ps_4_0", &table, "return a * table[a.x] * table[2047];");
    assert_has(&text, &["elements[2047] = 9;", "f32(table[i32(a.x)]) * 9.0"]);
}

#[test]
fn the_level_of_detail_comes_from_derivatives() {
    let text =
        shader("ps_4_1", "Texture2D map; SamplerState s;", "return map.CalculateLevelOfDetailUnclamped(s, a.xy);");
    assert_has(&text, &["a.xy * vec2f(textureDimensions(map))", "log2(max(length(dpdx(texel)), length(dpdy(texel))))"]);
}

#[test]
fn a_loop_of_direct3d_9_ends_after_255_rounds_unless_it_is_constant() {
    assert_writes(
        "ps_3_0",
        &[
            ("int n = a.x; for (int i = 0; i < n; i++) a++; return a;", "i < min(n, 255);"),
            ("int n = a.x; for (int i = 1; i <= n; i += 2) a++; return a;", "i <= min(n, 509);"),
            ("for (int i = 0; i < 300; i++) a++; return a;", "i < 300; i++) {\n        a +="),
            ("while (a.x) a++; return a;", "if rounds == 255 { break; }"),
            ("do a++; while (a.x); return a;", "if rounds == 256 { break; }"),
        ],
    );
    assert_writes("ps_4_0", &[("while (a.x) a++; return a;", "while a.x != 0.0 {\n        a +=")]);
}
