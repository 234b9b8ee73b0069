use crate::effect::{Description, Number};

/// The components that `declarations` gives the parameter `x`.
fn x(declarations: &str) -> Result<Vec<f32>, String> {
    let effect = Description::from_wgsl("x.wgsl", &format!("/*fx {declarations} */")).map_err(|e| e.to_string())?;
    Ok(effect.numbers(effect.find("x").unwrap()).into_iter().map(Number::to_float).collect())
}

#[test]
fn expressions_have_the_values_that_hlsl_gives_them() {
    let cases: &[(&str, &[f32])] = &[
        ("float4 x = { 7 / 2, 7 / 2.0, -7 % 3, 1 << 4 };", &[3.0, 3.5, -1.0, 16.0]),
        ("int3 x = float4(1.9, -1.9, true, 9);", &[1.0, -1.0, 1.0]),
        ("bool2 x = float2(0, 0.5);", &[0.0, 1.0]),
        ("float3 x = 2;", &[2.0; 3]),
        ("float3 x = float4(1, 2, 3, 4).wzx * float4(1, 2, 3, 4);", &[4.0, 6.0, 3.0]),
        ("float2 x = float2(1, 5) > 2 ? 10 : float2(1, 2);", &[1.0, 10.0]),
        ("float2x2 x = (float2x2)float3x3(1, 2, 3, 4, 5, 6, 7, 8, 9);", &[1.0, 2.0, 4.0, 5.0]),
        ("float2 x = mul(float2(1, 10), float2x2(1, 2, 3, 4));", &[31.0, 42.0]),
        ("float2 x = mul(float2x2(1, 2, 3, 4), float2(1, 10));", &[21.0, 43.0]),
        ("static float2x3 m = { 1, 2, 3, 4, 5, 6 }; float3 x = { m._m10_m02, transpose(m)[1].y };", &[4.0, 3.0, 5.0]),
        ("float3 x = normalize(float3(0, 3, 4)) * length(float2(3, 4));", &[0.0, 3.0, 4.0]),
        (
            "float4 x = { pow(-2, 3), clamp(5, 0, 2), lerp(2, 4, 0.5), determinant(float2x2(1, 2, 3, 4)) };",
            &[8.0, 2.0, 3.0, -2.0],
        ),
        ("struct S { float2 a; int b; }; S x[] = { { 1, 2, 3.5 }, float3(4, 5, 6) };", &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]),
        ("static const int N = 2; typedef float Pair[N]; Pair x = (Pair)7;", &[7.0, 7.0]),
        ("float a = 3; static float twice = a * 2; float x = twice + 1;", &[7.0]),
    ];
    for (declarations, expected) in cases {
        assert_eq!(x(declarations).as_deref(), Ok(*expected), "{declarations}");
    }
}

#[test]
fn functions_loop_branch_and_write_their_out_arguments() {
    let declarations = "
        void swap(inout float2 v) { v.xy = v.yx; }
        float pick(float2 v) { return -1; }
        float pick(int n, float other = 5) { switch (n) { case 1: return 10; default: break; } return other; }
        float4 run() {
            float2 v = { 1, 2 };
            for (int i = 0; i < 9; i++) { if (i == 1) continue; else if (i == 4) break; swap(v); }
            return float4(v, pick(1) + pick(2), i);
        }
        float4 x = run();";
    assert_eq!(x(declarations).unwrap(), [2.0, 1.0, 15.0, 4.0]);
}

#[test]
fn runaway_evaluations_and_vast_types_are_refused() {
    assert!(x("int f() { for (;;) {} return 0; } int x = f();").unwrap_err().contains("steps"));
    assert!(x("int f() { return f(); } int x = f();").unwrap_err().contains("levels deep"));
    assert!(x("float4 x[4096][4096];").unwrap_err().contains("more than"));
}

#[test]
fn the_longest_sum_that_parses_has_a_value() {
    assert_eq!(x(&format!("float x = 1{};", " + 1".repeat(250))).unwrap(), [251.0]);
}

#[test]
fn a_list_must_fill_its_type() {
    assert!(x("float3 x = { 1, 2 };").unwrap_err().contains("`float3` has 3 components, but 2 are given"));
}
