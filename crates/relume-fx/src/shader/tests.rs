use super::*;

/// Cuts out an entry point, and has naga validate it with hooks that do nothing.
#[track_caller]
fn linked(text: &str, name: &str, stage: Stage) -> Shader {
    let entry = Module::parse("test.wgsl", text).unwrap().entry_point(name, stage).unwrap();
    let shader = Shader::new(entry, 3, |_| Storage { register: 0, transposed: true, as_floats: true }, |_| 0);
    let (mut wgsl, prefix) = (shader.wgsl(), stage.prefix());
    for constant in 0..shader.constants.len() {
        wgsl += &format!("fn {prefix}_row{constant}(row: u32) -> vec4u {{ return vec4u(row); }}\n");
    }
    for (index, call) in shader.entry.texture_calls.iter().enumerate() {
        let sampling = &shader.entry.samplings[call.sampling];
        let (arguments, result) = (call.declared_arguments(sampling), call.result(sampling));
        let offset = call.offset.as_deref().unwrap_or("0");
        wgsl += &format!(
            "fn {prefix}_call{index}({arguments}) -> {result} {{ const offset = {offset}; return {result}(); }}\n"
        );
    }
    wgsl += "fn gs_emit() {} fn gs_restart() {}";
    Module::parse("linked.wgsl", &wgsl).unwrap();
    shader
}

fn parameters(shader: &Shader) -> Vec<&str> {
    shader.entry.parameters.iter().map(|parameter| parameter.name.as_str()).collect()
}

fn samplings(shader: &Shader) -> Vec<String> {
    let name = |object: &Object| format!("{}{}", object.name, object.element.map_or_default(|at| at.to_string()));
    let pair = |each: &Sampling| format!("{}/{}", name(&each.texture), each.sampler.as_ref().map_or_default(name));
    shader.entry.samplings.iter().map(pair).collect()
}

fn semantics(ports: &[Port]) -> Vec<String> {
    ports.iter().map(|port| port.semantic.to_string()).collect()
}

const PARAMETERS: &str = "
    struct Light { direction: vec3f, on: u32, cone: array<vec4f, 2> }
    struct Params { world: mat4x3f, lights: array<Light, 3>, @size(16) time: f32, tint: vec4f }
    @group(0) @binding(0) var<uniform> params: Params;
    @group(0) @binding(1) var<uniform> count: i32;
";

fn reached(body: &str) -> Vec<String> {
    let text = format!("{PARAMETERS} @fragment fn main() -> @location(0) vec4f {{ {body} }}");
    parameters(&linked(&text, "main", Stage::Pixel)).into_iter().map(str::to_owned).collect()
}

#[test]
fn only_the_parameters_that_are_read_are_reached() {
    assert_eq!(reached("return params.lights[count].cone[1] * params.world[3].x;"), ["world", "lights", "count"]);
    assert_eq!(reached("let all = params; return all.tint;"), ["world", "lights", "time", "tint"]);
    assert_eq!(reached("/* params.time /* count */ count */ return params . tint; // count\n"), ["tint"]);
}

#[test]
fn locals_hide_globals_and_builtins() {
    assert_eq!(reached("{ let count = 1; let params = params.tint; return params * f32(count); }"), ["tint"]);
    assert_eq!(reached("for (var count = 0; count < 2; count++) { _ = count; } return vec4f();"), [""; 0]);
    assert_eq!(reached("for (var count = 0; count < 2; count++) {} return vec4f(f32(count));"), ["count"]);
    assert_eq!(reached("let min = 1; let u32 = 1.e-3; return params.lights[min].cone[min] * u32;"), ["lights"]);
}

#[test]
fn pointers_into_uniforms_become_values() {
    let body = "let p = &params.lights[1]; let q: ptr<uniform, vec4f> = &(*p).cone[0]; let r = (q);
        var x = 2.0; let y = &x; *y *= (*r).x * *&params.time; return *q * p.direction.x * *y;";
    assert_eq!(reached(body), ["lights", "time"]);
}

#[test]
fn a_transposed_matrix_takes_as_many_rows_as_it_has() {
    let text = format!("{PARAMETERS} @fragment fn main() -> @location(0) vec4f {{ return params.world[0].xyzz; }}");
    assert_eq!(linked(&text, "main", Stage::Pixel).constants[0].rows, 3);
}

#[test]
fn a_function_is_copied_for_each_texture() {
    let shader = linked(
        "@group(0) @binding(0) var a: texture_2d<f32>; @group(0) @binding(1) var b: texture_2d<f32>;
         @group(0) @binding(2) var s: sampler; @group(0) @binding(3) var t: sampler;
         @group(0) @binding(4) var ids: texture_2d<u32>;
         fn inner(a: texture_2d<f32>, t: sampler) -> vec4f {
             const step = 1;
             return textureSample(a, t, array<vec2f, 1>(vec2(0.5))[0], vec2(step, -1),);
         }
         fn outer(scale: f32, image: texture_2d<f32>) -> vec4f { return inner(image, (t)) * scale; }
         @fragment fn main() -> @location(0) vec4f {
             let size = textureDimensions(b) + textureLoad(ids, vec2u(), 0u).xy;
             return outer(1, a) + outer(2, b) + inner(b, s) + textureGather(1, b, s, vec2f(size));
         }",
        "main",
        Stage::Pixel,
    );
    assert_eq!(samplings(&shader), ["b/s", "a/t", "b/t", "ids/"]);
}

#[test]
fn a_computed_index_reaches_every_element() {
    let shader = linked(
        "enable wgpu_binding_array;
         @group(0) @binding(0) var maps_texture: binding_array<texture_2d<f32>, 2>;
         @group(0) @binding(1) var maps: binding_array<sampler, 2>;
         @group(0) @binding(2) var others: binding_array<texture_2d<f32>, 4>;
         fn tex2d(t: texture_2d<f32>, s: sampler) -> vec4f { return textureSample(t, s, vec2f()); }
         @fragment fn main(@location(0) @interpolate(flat) i: i32) -> @location(0) vec4f {
             return tex2d(maps_texture[i], maps[i]) + tex2d(others[3], maps[1]);
         }",
        "main",
        Stage::Pixel,
    );
    assert_eq!(samplings(&shader), ["maps_texture0/maps0", "maps_texture1/maps1", "others3/maps1"]);
}

#[test]
fn ports_take_their_semantics_from_names_and_builtins() {
    let shader = linked(
        "struct In { @location(3) Position: vec3f, @builtin(instance_index) i: u32 }
         struct Out { @builtin(position) @invariant clip: vec4f, @location(0) @interpolate(flat) sample_: i32 }
         @vertex fn main(v: In, @location(0) texcoord12: vec2f) -> Out { return Out(); }",
        "main",
        Stage::Vertex,
    );
    assert_eq!(semantics(&shader.entry.inputs), ["POSITION0", "SV_INSTANCEID0", "TEXCOORD12"]);
    assert_eq!(semantics(&shader.entry.outputs), ["SV_POSITION0", "SAMPLE0"]);
}

#[test]
fn a_geometry_shader_is_a_plain_function() {
    let shader = linked(
        "struct In { position: vec3f } struct Out { sv_position: vec4f, color0: vec4f }
         fn emit(v: Out) {} fn restart_strip() {}
         fn expand(sv_primitiveid: u32, v: array<In, 2>) {
             emit(Out(vec4f(v[1].position, 1), vec4f(f32(sv_primitiveid)))); restart_strip();
         }",
        "expand",
        Stage::Geometry(Geometry { output: OutputTopology::Points, max_vertices: 1, instances: 1 }),
    );
    assert_eq!(shader.entry.input_vertices, 2);
    assert_eq!(semantics(&shader.entry.outputs), ["SV_POSITION0", "COLOR0"]);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let error = Module::parse("a.wgsl", "fn f() {\n  let x = y;\n}").unwrap_err();
    assert_eq!((error.reports()[0].file.as_str(), error.reports()[0].line), ("a.wgsl", 2));

    let text = "@group(0) @binding(0) var<storage> data: array<vec4f>;
        @fragment fn bad() -> @location(0) vec4f { return data[0]; }
        @fragment fn good() {}";
    let module = Module::parse("a.wgsl", text).unwrap();
    assert!(module.entry_point("good", Stage::Pixel).is_ok());
    let message = |name, stage| module.entry_point(name, stage).unwrap_err().to_string();
    assert!(message("bad", Stage::Pixel).contains("`data` is a storage buffer"));
    assert!(message("good", Stage::Vertex).contains("marked `@fragment`"));
    assert!(message("absent", Stage::Vertex).contains("no function of that name"));
}

#[test]
fn deep_nesting_is_refused_and_what_is_allowed_fits_a_small_stack() {
    let bodies = |levels: usize, operators: usize| {
        [
            format!("if x.x > 0 {{}} {}", "else if x.y > 0 {}".repeat(levels)),
            format!("_ = x{};", " + x".repeat(operators)),
            format!("_ = x{};", ".yx".repeat(operators)),
            format!("_ = {}x;", " -".repeat(operators)),
        ]
    };
    let parse = |body: &str| Module::parse("test.wgsl", &format!("fn f(x: vec2f) {{ {body} }}"));
    let run = move || {
        for body in bodies(10_000, 10_000).into_iter().chain(["(".repeat(10_000), "{".repeat(10_000)]) {
            assert!(parse(&body).unwrap_err().reports()[0].message.contains("nesting is more than"));
        }
        for body in bodies(250, 2040).into_iter().chain(["if x.x > 0 {} else {}".repeat(300)]) {
            parse(&body).unwrap();
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn a_long_chain_of_declarations_is_refused_and_what_is_allowed_fits_a_small_stack() {
    let kinds = [
        ("const @ = # + 1;", "const @ = 0;", "_ = d0;"),
        ("alias @ = #;", "alias @ = f32;", "_ = d0(1);"),
        ("fn @() { #(); }", "fn @() {}", "d0();"),
    ];
    let run = move || {
        for ((link, end, statement), is_reversed) in kinds.into_iter().flat_map(|kind| [(kind, false), (kind, true)]) {
            let parse = |last: usize| {
                let text = |n| if n == last { end } else { link };
                let line = |n| text(n).replace('@', &format!("d{n}")).replace('#', &format!("d{}", n + 1));
                let mut lines: Vec<_> = (0..=last).map(line).collect();
                if is_reversed {
                    lines.reverse();
                }
                Module::parse("test.wgsl", &format!("@fragment fn main() {{ {statement} }} {}", lines.concat()))
            };
            for last in [511, 20_000] {
                assert!(parse(last).unwrap_err().reports()[0].message.contains("chain of more than 512"), "{link}");
            }
            parse(510).unwrap().entry_point("main", Stage::Pixel).unwrap();
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn text_that_is_no_wgsl_is_an_error() {
    for text in ["<", "}", "@", "@a(", "/* /*", "fn f() { ) ; ] }", "fn", "var<", "fn f() { f(); }", "\u{E9}<>"] {
        assert!(Module::parse("test.wgsl", text).is_err(), "{text}");
    }
}

#[test]
fn random_tokens_are_refused_without_a_panic() {
    let words: Vec<_> = "fn struct var const alias array a b < > ( ) { } [ ] ; , : . = @ 1".split(' ').collect();
    let mut rng = fastrand::Rng::with_seed(0);
    // Only in a file with this many declarations are chains looked for.
    let many: String = (0..513).map(|n| format!("const c{n} = a;")).collect();
    for round in 0..20_000 {
        let text: Vec<_> = (0..rng.usize(..12)).map(|_| words[rng.usize(..words.len())]).collect();
        let text = format!("?; {} {}", if round % 100 == 0 { &many } else { "" }, text.join(" "));
        assert!(Module::parse("test.wgsl", &text).is_err(), "{text}");
    }
}
