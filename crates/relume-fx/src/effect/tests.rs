use glam::{Mat4, Vec4};
use relume_types::*;

use super::*;

const SHADERS: &str = "
    struct Light { direction: vec3f, on: u32 }
    struct Params { world: mat4x3f, weights: array<vec4f, 2>, lights: array<Light, 2>, filter_: vec4f, count: i32 }
    @group(0) @binding(0) var<uniform> params: Params;
    @group(0) @binding(1) var diffuse: texture_2d<f32>;
    @group(0) @binding(2) var first: sampler;
    @group(0) @binding(3) var second: sampler;
    @group(0) @binding(4) var second_texture: texture_2d<f32>;
    @vertex fn place() -> @builtin(position) vec4f {
        return vec4f(params.world[3] * params.weights[params.count].x, f32(params.lights[1].on));
    }
    @fragment fn tint() -> @location(0) vec4f { return params.filter_; }
    @fragment fn textured() -> @location(0) vec4f {
        return textureSample(diffuse, first, vec2f()) + textureSample(second_texture, second, vec2f());
    }
";

fn load(block: &str) -> Result<Description, crate::Error> {
    Description::from_wgsl("test.wgsl", &format!("/*fx\n{block}\n*/{SHADERS}"))
}

fn resolve(effect: &Description, values: &[Row]) -> Result<Resolved, crate::Error> {
    let mut resolved = Resolved::default();
    effect.resolve(&effect.techniques()[0].passes[0], values, &mut resolved).map(|()| resolved)
}

/// The states of the first pass of `block`.
fn states(block: &str) -> Vec<State> {
    let effect = load(block).unwrap();
    resolve(&effect, effect.initial_values()).unwrap().states
}

fn pass(body: &str) -> Vec<State> {
    states(&format!("technique {{ pass {{ {body} }} }}"))
}

/// The first register and the contents of the upload of `name`.
fn uploaded(block: &str, name: &str) -> (u32, Vec<[f32; 4]>) {
    let effect = load(&format!("{block} technique {{ pass {{ VertexShader = place; }} }}")).unwrap();
    let parameter = effect.find(name).unwrap().parameter as u32;
    let upload =
        effect.programs().flat_map(|(_, program)| &program.uploads).find(|each| each.parameter == parameter).unwrap();
    (upload.register, bytemuck::cast_slice(upload.rows(effect.initial_values(), &mut Vec::new())).to_vec())
}

#[test]
fn reflection_lists_the_block_then_the_wgsl() {
    let effect =
        load(r#"string title = "a\x2A/b"; shared float4 filter : TINT <string UIName = title; int2 r = {1, 2};>;"#)
            .unwrap();
    let listed: Vec<_> = effect.parameters().iter().map(|each| format!("{} {}", each.ty, each.name)).collect();
    let expected = "string title, float4 filter, float4x3 world, float4[2] weights, Light[2] lights, int count, \
                    sampler first, sampler second, Texture2D diffuse";
    assert_eq!(listed.join(", "), expected);
    let filter = effect.by_semantic("tint").unwrap();
    assert!(filter.shared);
    assert_eq!(filter.annotation("uiname").unwrap().as_str(), Some("a*/b"));
    assert_eq!(filter.annotation("r").unwrap().floats(), [1.0, 2.0]);
    assert_eq!(effect.string(effect.find("title").unwrap()), Some("a*/b"));
    assert_eq!(effect.find("lights[1].on").unwrap().words().start, effect.find("lights").unwrap().words().start + 7);
    for path in ["lights[2]", "lights[", "lights[0].off", "lights[0]x", ""] {
        assert!(effect.find(path).is_none(), "{path}");
    }
}

#[test]
fn small_constants_come_first_and_keep_clear_of_registers() {
    assert_eq!(uploaded("", "count").0, 0);
    assert_eq!(uploaded("float weights[2] : register(c0) = { 3, 4 };", "count").0, 2);
    assert_eq!(
        uploaded("float weights[2] = { 3, 4 };", "weights"),
        (1, vec![[3.0, 0.0, 0.0, 0.0], [4.0, 0.0, 0.0, 0.0]])
    );
}

#[test]
fn a_parameter_with_a_register_lies_as_in_direct3d() {
    let world = "float4x3 world : register(ps, c1) : register(vs, c8) = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 };";
    assert_eq!(
        uploaded(world, "world"),
        (8, vec![[1.0, 4.0, 7.0, 10.0], [2.0, 5.0, 8.0, 11.0], [3.0, 6.0, 9.0, 12.0]])
    );
    assert_eq!(uploaded(&format!("row_major {world}"), "world").1[3], [10.0, 11.0, 12.0, 0.0]);
    assert_eq!(uploaded("int count : register(c5) = 2;", "count"), (5, vec![[2.0, 0.0, 0.0, 0.0]]));
    assert_eq!(uploaded("int count : register(i1);", "count").0, INT_REGISTERS.start + 1);
}

#[test]
fn samplers_bring_their_states_and_textures() {
    let block = "sampler first = sampler_state { AddressU = Clamp; }; sampler second : register(s0);
                 technique { pass { PixelShader = textured; } }";
    let effect = load(block).unwrap();
    let diffuse = effect.texture(effect.find("diffuse").unwrap()).unwrap();
    let slot = Sampler::Pixel(1);
    assert_eq!(
        states(block)[1..],
        [State::Sampler(slot, SamplerState::AddressU(Address::Clamp)), State::Texture(slot, diffuse)]
    );
}

#[test]
fn filter_sets_three_states_and_no_others_below_shader_model_4() {
    let block = "sampler first = sampler_state { Filter = Linear; }; technique { pass { PixelShader = textured; } }";
    let filters = [SamplerState::MinFilter, SamplerState::MagFilter, SamplerState::MipFilter];
    let mut set = states(block);
    set.retain(|state| matches!(state, State::Sampler(..)));
    assert_eq!(set, filters.map(|state| State::Sampler(Sampler::Pixel(0), state(Filter::Linear))));
}

#[test]
fn states_take_the_spellings_of_microsofts_compiler() {
    use RenderState as R;
    let cases = [
        ("CULLMODE = d3dcull_cw;", State::Render(R::CullMode(Cull::Clockwise))),
        ("CullMode = 0;", State::Render(R::CullMode(Cull::None))),
        ("ZEnable = FALSE;", State::Render(R::ZEnable(false))),
        ("FogStart = 10;", State::Render(R::FogStart(10.0))),
        ("ColorWriteEnable = Red | 4;", State::Render(R::ColorWriteEnable(ColorWrite::RED | ColorWrite::BLUE))),
        ("ClipPlaneEnable = ClipPlane0 | ClipPlane3;", State::Render(R::ClipPlaneEnable(9))),
        ("TextureFactor = 0xFF102030;", State::Render(R::TextureFactor(Color(0xFF10_2030)))),
        ("FogColor = float4(1, 0, 0, 1);", State::Render(R::FogColor(Color::RED))),
        (
            "ColorArg1[2] = Texture | Complement;",
            State::Stage(2, TextureStageState::ColorArg1(TextureArg::TEXTURE.complement())),
        ),
        ("MinFilter[258] = Linear;", State::Sampler(Sampler::Vertex(1), SamplerState::MinFilter(Filter::Linear))),
        ("Texture[1] = NULL;", State::Texture(Sampler::Pixel(1), ObjectId::NULL)),
        ("FVF = XYZ | Tex1 | TexCoordSize3_0;", State::Fvf(Fvf::XYZ | Fvf::TEX1 | Fvf::texcoord_size(0, 3))),
        ("LightDiffuse[1] = 0xFF0000FF;", State::Light(1, LightField::Diffuse, Vec4::new(0.0, 0.0, 1.0, 1.0))),
        (
            "ViewTransform = {1,0,0,0, 0,1,0,0, 0,0,1,0, 5,0,0,1};",
            State::Transform(Transform::View, Mat4::from_translation(5.0 * glam::Vec3::X)),
        ),
        (
            "PixelShaderConstantI[2] = { 3, 0, 1, 0 };",
            State::Constant(ShaderKind::Pixel, INT_REGISTERS.start + 2, [3, 0, 1, 0]),
        ),
    ];
    for (body, expected) in cases {
        assert_eq!(pass(body), [expected], "{body}");
    }
}

#[test]
fn only_states_that_read_parameters_depend_on_them() {
    let effect = load(
        "int choice; PixelShader list[2] = { tint, compile ps_2_0 textured() };
         technique { pass { AlphaRef = (2 + 3); PixelShader = (list[choice]); } }",
    )
    .unwrap();
    let mut values = effect.initial_values().to_vec();
    let resolved = resolve(&effect, &values).unwrap();
    assert_eq!(resolved.inputs, [0]);
    assert!(resolved.triggers.iter().all(|&(_, state)| state != 0));
    let choice = effect.find("choice").unwrap().words().start;
    values.as_flattened_mut()[choice] = 1;
    let State::Shader(_, shader) = resolve(&effect, &values).unwrap().states[1] else { panic!("no shader") };
    assert_eq!(effect.program(shader).unwrap().profile, "ps_2_0");
    values.as_flattened_mut()[choice] = 2;
    assert!(resolve(&effect, &values).unwrap_err().to_string().contains("index 2 is outside `PixelShader[2]`"));
}

#[test]
fn state_objects_set_all_their_states() {
    let states = states(
        "BlendState add { BlendEnable[1] = true; DestBlend = INV_SRC_ALPHA; RenderTargetWriteMask[1] = 1; };
         RasterizerState flipped { CullMode = Back; FrontCounterClockwise = true; };
         SamplerState first { Filter = MIN_POINT_MAG_LINEAR_MIP_POINT; };
         technique10 { pass {
             SetBlendState(add, float4(0, 0, 0, 0), 0xFFFFFFFF); SetRasterizerState(flipped); SetDepthStencilState(NULL, 3);
             SetPixelShader(CompileShader(ps_4_0, textured())); SetHullShader(NULL);
         } }",
    );
    use RenderState::*;
    let render = [
        AlphaBlendEnable(true),
        BlendTargets(2),
        DestBlend(Blend::InvSrcAlpha),
        ColorWriteEnable1(ColorWrite::RED),
        CullMode(Cull::Clockwise),
        ZFunc(Compare::Less),
        StencilRef(3),
    ];
    let sampler = [
        SamplerState::MinFilter(Filter::Point),
        SamplerState::MagFilter(Filter::Linear),
        SamplerState::AddressU(Address::Clamp),
    ];
    for state in
        render.map(State::Render).into_iter().chain(sampler.map(|state| State::Sampler(Sampler::Pixel(0), state)))
    {
        assert!(states.contains(&state), "{state:?}");
    }
}

#[test]
fn what_cannot_run_spoils_only_its_technique() {
    let effect = load(
        r#"int n; PixelShader list[2] = { tint, Unsupported("assembly") };
           BlendState two { BlendEnable[0] = 1; BlendEnable[1] = 1; SrcBlend[0] = ONE; SrcBlend[1] = ZERO; };
           technique A { pass { PixelShader = (list[n]); } }
           technique B { pass { PixelShader = (list[0]); } }
           technique11 C { pass { SetComputeShader(CompileShader(cs_5_0, run())); } }
           technique11 D { pass { BlendState = two; } }"#,
    )
    .unwrap();
    let reasons: Vec<_> = effect.techniques().iter().map(Technique::unsupported).collect();
    let blend = Some("a different blend formula for each render target");
    assert_eq!(reasons, [Some("assembly"), None, Some("a compute shader"), blend]);
}

#[test]
fn errors_give_the_line_and_come_together() {
    let error =
        load("technique { pass {\nCullMode = Sideways;\nColorOp[8] = Add;\nVertexShader = nowhere; } }").unwrap_err();
    let reports: Vec<_> = error.reports().iter().map(|report| (report.line, &*report.message)).collect();
    let expected = [
        (3, "unknown name `Sideways`"),
        (4, "the index of `ColorOp` goes up to 7"),
        (5, "the WGSL has no function `nowhere`"),
    ];
    assert_eq!(reports, expected);
    assert!(error.to_string().contains("CullMode = Sideways;"));
    assert!(load("float weights[3];").unwrap_err().to_string().contains("of 3 rows, but its twin in the WGSL has 2"));
}

#[test]
fn a_block_inside_another_comment_is_none() {
    let error = Description::from_wgsl("none.wgsl", "// /*fx a */\n/* /*fx b */ */ /*fxaa */").unwrap_err();
    assert!(error.to_string().contains("has no `/*fx ... */` block"));
}

#[test]
fn damaged_blocks_never_panic() {
    let block = "struct S { float2 a ; sampler s ; } ; S s [ 2 ] ; int n = 1 ; float4x3 m : register ( c4 ) ; string t = \"x\" ; \
                 PixelShader l [ 2 ] = { tint , NULL } ; BlendState b { BlendEnable [ 0 ] = n ; } ; \
                 technique { pass { PixelShader = ( l [ n ] ) ; WorldTransform [ 1 ] = m ; AlphaRef = mul ( m , 2 ) . _11 ; \
                 VertexShaderConstant [ 4095 ] = { 1 , n } ; Sampler [ 0 ] = s [ 1 ] . s ; BlendState = b ; } }";
    let words: Vec<_> = block.split(' ').collect();
    assert!(load(block).is_ok());
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let mut damaged = words.clone();
        damaged[random.usize(..words.len())] = words[random.usize(..words.len())];
        if let Ok(effect) = load(&damaged.join(" "))
            && effect.techniques().first().is_some_and(|technique| !technique.passes.is_empty())
        {
            _ = resolve(&effect, effect.initial_values());
        }
    }
}
