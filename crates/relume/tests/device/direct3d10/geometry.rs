//! What geometry shaders draw.

use std::assert_matches;

use relume::glam::{Vec4, vec2};
use relume::*;

use super::*;
use crate::rig::{WHOLE, draw_quad, filled, quad, reset, screen};

const ALL_ROUTES: &[u32] = &[4, 12, 64];

const SQUARES: &str = "
    float size = 1;
    [maxvertexcount(MOST)]
    void expand(point Given v[1], inout TriangleStream<Shaded> strip) {
        if (v[0].color.a > 0) square(strip, v[0].at, size, v[0].color);
    }
    technique10 T { PASS(pass_on, GS(expand), paint) }";

#[test]
fn points_become_squares_whose_triangles_all_face_the_front() {
    on_each_route(ALL_ROUTES, SQUARES, |device, effect| {
        draw(device, &[given(3.0, 0.0, Color::RED), given(0.0, 3.0, Color::BLUE)]);
        effect.set_value("size", 2.0).unwrap();
        effect.commit_changes(device);
        draw(device, &[given(1.0, 1.0, Color::GREEN)]);
        assert_eq!(screen(device), "...R .GG. .GG. B...");

        wipe(device);
        device.set_render_state(RenderState::CullMode(Cull::Clockwise));
        draw(device, &[given(1.0, 1.0, Color::GREEN)]);
        device.set_render_state(RenderState::CullMode(Cull::CounterClockwise));
        assert_eq!(screen(device), EMPTY);
    });
}

#[test]
fn output_is_blended_in_the_order_of_the_primitives() {
    on_each_route(ALL_ROUTES, SQUARES, |device, _| {
        device.set_render_state(RenderState::AlphaBlendEnable(true));
        device.set_render_state(RenderState::DestBlend(Blend::InvSrcAlpha));
        // Each adds itself to half of what is there: 64, 160, 96, 80. Any other order is off by 4 or more.
        draw(device, &[64.0, 128.0, 16.0, 32.0].map(|red| Given { at: [0.0; 2], color: [red / 255.0, 0.0, 0.0, 0.5] }));
        let red = device.read_back_buffer().unwrap().pixel(0, 0)[0];
        assert!(red.abs_diff(80) <= 1, "{red}");
    });
}

#[test]
fn a_restart_ends_a_strip_and_drops_an_unfinished_triangle() {
    let source = "
        [maxvertexcount(MOST)]
        void expand(point Given v[1], inout TriangleStream<Shaded> strip) {
            square(strip, v[0].at, 2, float4(1, 0, 0, 1));
            strip.RestartStrip();
            strip.Append(place(float2(0, 4), 1));
            strip.Append(place(float2(4, 0), 1));
            strip.RestartStrip();
            strip.RestartStrip();
            square(strip, v[0].at + 1, 2, v[0].color);
        }
        technique10 T { PASS(pass_on, GS(expand), paint) }";
    on_each_route(&[10, 64], source, |device, _| {
        device.set_render_state(RenderState::CullMode(Cull::None));
        draw(device, &[given(0.0, 0.0, Color::GREEN), given(2.0, 2.0, Color::BLUE)]);
        assert_eq!(screen(device), "RR.. RGG. .GRR ..RB");
    });
}

#[test]
fn vertices_past_the_most_are_dropped() {
    let source = "
        int count;
        [maxvertexcount(MOST)]
        void expand(point Given v[1], inout TriangleStream<Shaded> strip) {
            for (int index = 0; index < count; index++) {
                strip.Append(place(float2(4 * (index % 2), index < MOST ? min(index / 2, 1) : 4), v[0].color));
            }
        }
        technique10 T { PASS(pass_on, GS(expand), paint) }";
    on_each_route(ALL_ROUTES, source, |device, effect| {
        effect.set_value("count", 70).unwrap();
        effect.commit_changes(device);
        draw(device, &[given(0.0, 0.0, Color::RED)]);
        assert_eq!(screen(device), "RRRR .... .... ....");
    });
}

#[test]
fn a_shader_that_emits_nothing_draws_nothing() {
    let clear = |x| Given { at: [x, 0.0], color: [1.0, 1.0, 1.0, 0.0] };
    on_each_route(ALL_ROUTES, SQUARES, |device, _| {
        draw(device, &[clear(0.0), given(1.0, 0.0, Color::RED), clear(2.0), given(3.0, 0.0, Color::BLUE)]);
        assert_eq!(screen(device), ".R.B .... .... ....");
        // What the last draw emitted must not come back.
        wipe(device);
        draw(device, &[clear(0.0), clear(1.0)]);
        assert_eq!(screen(device), EMPTY);
    });
    let never = "[maxvertexcount(MOST)] void drop(point Given v[1], inout TriangleStream<Shaded> strip) {}
        technique10 T { PASS(pass_on, GS(drop), paint) }";
    on_each_route(&[3], never, |device, _| {
        draw(device, &[given(0.0, 0.0, Color::RED)]);
        assert_eq!(screen(device), EMPTY);
    });
}

#[test]
fn lines_and_points_come_out_of_lines_and_triangles() {
    let source = "
        [maxvertexcount(MOST)]
        void twice(line Given v[2], inout LineStream<Shaded> strip) {
            for (int copy = 0; copy < 2; copy++) {
                strip.Append(place(v[0].at + float2(0, 2 * copy), v[copy].color));
                strip.Append(place(v[1].at + float2(0, 2 * copy), v[copy].color));
                strip.RestartStrip();
            }
        }
        [maxvertexcount(MOST)]
        void corners(triangle Given v[3], inout PointStream<Shaded> points) {
            for (int corner = 0; corner < 3; corner++) points.Append(project(v[corner]));
        }
        technique10 T { PASS(pass_on, GS(twice), paint) PASS(pass_on, GS(corners), paint) }";
    on_each_route(&[4, 64], source, |device, effect| {
        device.set_primitive_topology(Primitive::LineList);
        draw(device, &[given(0.0, 0.5, Color::RED), given(4.0, 0.5, Color::GREEN)]);
        effect.apply(device, 1).unwrap();
        device.set_primitive_topology(Primitive::TriangleList);
        draw(device, &[given(0.5, 1.5, Color::BLUE), given(3.5, 1.5, Color::WHITE), given(1.5, 3.5, Color::RED)]);
        assert_eq!(screen(device), "RRRR B..W GGGG .R..");
    });
}

#[test]
fn the_primitive_id_restarts_with_each_instance_and_reaches_the_pixel_shader() {
    let source = "
        struct Row { uint row : ROW; };
        struct Numbered { float4 position : SV_Position; uint id : SV_PrimitiveID; };
        Row number(uint instance : SV_InstanceID) { Row result = { instance }; return result; }
        [maxvertexcount(MOST)]
        void expand(line Row v[2], uint id : SV_PrimitiveID, inout TriangleStream<Numbered> strip) {
            for (int corner = 0; corner < 4; corner++) {
                Numbered result = { place(float2(id + corner % 2, v[0].row + corner / 2), 0).position, id + v[1].row };
                strip.Append(result);
            }
        }
        float4 show(Numbered v) : SV_Target { return float4(v.id % 3 == uint3(0, 1, 2), 1); }
        technique10 T { PASS(number, GS(expand), show) }";
    on_each_route(ALL_ROUTES, source, |device, _| {
        device.set_primitive_topology(Primitive::LineStrip);
        device.draw_instanced(5, 3, 7, 0).unwrap();
        assert_eq!(screen(device), "RGBR GBRG BRGB ....");
    });
}

#[test]
fn flat_values_come_from_the_leading_vertex_of_each_triangle() {
    let source = "
        struct Flat { float4 position : SV_Position; nointerpolation float4 color : COLOR; };
        [maxvertexcount(MOST)]
        void expand(point Given v[1], inout TriangleStream<Flat> strip) {
            for (int corner = 0; corner < 4; corner++) {
                Flat result = { place(float2(4.25 * (corner % 2), 4.25 * (corner / 2)), 0).position, corner == int4(0, 1, 2, 3) };
                strip.Append(result);
            }
        }
        float4 show(Flat v) : SV_Target { return v.color; }
        technique10 T { PASS(pass_on, GS(expand), show) }";
    on_each_route(ALL_ROUTES, source, |device, _| {
        draw(device, &[given(0.0, 0.0, Color::BLACK)]);
        assert_eq!(screen(device), "RRRR RRRG RRGG RGGG");
    });
}

#[test]
fn each_stage_has_its_own_parameters_and_textures() {
    let source = "
        Texture2D first, second, third;
        SamplerState smooth;
        float2 shift, second_shift;
        float4 tint;
        Given tinted(Given v) { v.at += shift; v.color = first.Load(0); return v; }
        [maxvertexcount(MOST)]
        void expand(point Given v[1], inout TriangleStream<Shaded> strip) {
            square(strip, v[0].at + second_shift, 1, v[0].color + second.SampleLevel(smooth, 0.5, 0));
        }
        float4 show(Shaded v) : SV_Target { return tint * (v.color + third.Sample(smooth, 0.5)); }
        technique10 T { PASS(tinted, GS(expand), show) }";
    on_each_route(ALL_ROUTES, source, |device, effect| {
        for (name, color) in [("first", [16, 0, 0]), ("second", [0, 32, 0]), ("third", [0, 0, 64])] {
            let texture = filled(device, [1, 1], Pool::Managed, Color::rgb(color[0], color[1], color[2]));
            effect.set_texture(effect.texture_parameter(name).unwrap(), &texture);
        }
        effect.set_value("shift", vec2(1.0, 0.0)).unwrap();
        effect.set_value("second_shift", vec2(0.0, 2.0)).unwrap();
        effect.set_value("tint", Vec4::splat(2.0)).unwrap();
        effect.apply(device, 0).unwrap();
        draw(device, &[given(0.0, 0.0, Color::BLACK)]);
        assert_eq!(screen(device), ".... .... .+.. ....");
        assert_eq!(device.read_back_buffer().unwrap().pixel(1, 2)[..3], [32, 64, 128]);
    });
}

#[test]
fn an_instanced_shader_runs_several_times_for_each_primitive() {
    let source = "
        [instance(3)] [maxvertexcount(MOST)]
        void expand(point Given v[1], uint copy : SV_GSInstanceID, inout TriangleStream<Shaded> strip) {
            square(strip, v[0].at + float2(copy, 0), 1, v[0].color);
        }
        technique11 T { PASS(pass_on, CompileShader(gs_5_0, expand()), paint) }";
    on_each_route(ALL_ROUTES, source, |device, _| {
        draw(device, &[given(0.0, 1.0, Color::RED), given(2.0, 1.0, Color::BLUE)]);
        assert_eq!(screen(device), ".... RRBB .... ....");
    });
}

#[test]
fn a_draw_too_large_for_the_scratch_buffer_is_split_and_keeps_its_order() {
    on_each_route(&[128], SQUARES, |device, _| {
        // A run may emit 126 triangles of 96 bytes, so 32 MB hold 2,774 runs. These straddle the seams.
        let mut points = vec![Given::zeroed(); 6000];
        for (index, x, color) in [(0, 0.0, Color::RED), (2773, 1.0, Color::RED), (2774, 2.0, Color::GREEN)] {
            points[index] = given(x, 0.0, color);
        }
        (points[5], points[5999]) = (given(3.0, 0.0, Color::RED), given(3.0, 0.0, Color::BLUE));
        let query = device.create_query(QueryType::Occlusion).unwrap();
        device.begin_query(&query).unwrap();
        draw(device, &points);
        device.end_query(&query).unwrap();
        device.present().unwrap();
        assert_eq!(screen(device), "RRGB .... .... ....");
        assert_eq!((device.stats().draws, device.stats().draws_sent), (1, 3));
        assert_eq!(device.query_data(&query, true).unwrap(), Some(QueryData::AnyPassed(true)));
    });
}

#[test]
fn a_draw_sees_its_vertices_as_they_were_and_keeps_its_place_among_others() {
    on_each_route(ALL_ROUTES, SQUARES, |device, _| {
        let buffer = device.create_empty_vertex_buffer(&BufferDesc::dynamic(24)).unwrap();
        for (x, color) in [(0.0, Color::RED), (1.0, Color::GREEN), (2.0, Color::GREEN)] {
            device.write_vertex_buffer(&buffer, 0, &[given(x, 0.0, color)], WriteMode::Discard).unwrap();
            device.set_stream_source(0, &buffer);
            device.draw(1, 0).unwrap();
        }
        device.clear_rects(Clear::target(Color::WHITE), &[Rect::new(1, 0, 4, 1)]).unwrap();
        let points = [given(0.0, 0.0, Color::BLACK), given(3.0, 0.0, Color::BLUE)];
        device.draw_indexed_primitive_up(Primitive::PointList, 1, &[1u16], &points).unwrap();
        device.draw_primitive_up(Primitive::PointList, 1, &[given(2.0, 0.0, Color::GREEN)]).unwrap();
        assert_eq!(screen(device), "RWGB .... .... ....");
    });
}

#[test]
fn fixed_function_draws_pass_the_geometry_shader_by() {
    on_each_route(&[4], SQUARES, |device, _| {
        device.set_vertex_shader(None);
        device.set_pixel_shader(None);
        draw_quad(device, &quad(Rect { right: 9, bottom: 9, ..WHOLE }, 0.0, Color::GREEN));
        assert_eq!(screen(device), "GGGG GGGG GGGG GGGG");
    });
}

#[test]
fn drawing_goes_on_after_a_loss_between_two_draws() {
    on_each_route(&[4, 64], SQUARES, |device, effect| {
        let points = [given(0.0, 0.0, Color::RED), given(1.0, 1.0, Color::BLUE)];
        let buffer = device.create_vertex_buffer(&points, Pool::Managed).unwrap();
        for lose in [Device::simulate_loss, Device::destroy_gpu_device] {
            device.set_stream_source(0, &buffer);
            device.draw(1, 0).unwrap();
            lose(device);
            device.draw(1, 1).unwrap();
            assert_matches!(device.present(), Err(Error::DeviceLost));

            reset(device).unwrap();
            ready(device);
            effect.apply(device, 0).unwrap();
            device.set_stream_source(0, &buffer);
            device.draw(2, 0).unwrap();
            assert_eq!(screen(device), "R... .B.. .... ....");
        }
    });
}

#[test]
fn the_wrong_primitive_is_refused_by_name() {
    on_each_route(&[4, 64], SQUARES, |device, _| {
        bind(device, 0, &[given(0.0, 0.0, Color::RED); 2]);
        let error = device.draw_primitive(Primitive::LineList, 0, 1).unwrap_err();
        assert!(
            matches!(&error, Error::WrongPrimitive { shader, expected: 1, .. } if shader.starts_with("expand")),
            "{error}"
        );
        assert_matches!(device.draw(3, 0), Err(Error::OutOfRange { .. }));
        assert_eq!(screen(device), EMPTY);
    });
}

#[test]
fn the_uniform_tier_refuses_only_the_techniques_with_a_geometry_shader() {
    on_each_backend(|device| {
        let source = format!("#define MOST 4\n{SQUARES} technique10 Plain {{ PASS(project, NULL, paint) }}");
        let (mut effect, best) = (load(device, &source), device.desc().clone());
        device.reset(&DeviceDesc { tier: Some(Tier::Uniform), ..best.clone() }).unwrap();
        let error = effect.validate_technique("T").unwrap_err().to_string();
        assert!(error.contains("a geometry shader on the `uniform` tier"), "{error}");
        assert_matches!(effect.apply(device, 0), Err(Error::InvalidTechnique { .. }));
        assert_eq!(effect.valid_techniques().map(|(index, _)| index).collect::<Vec<_>>(), [1]);

        ready(device);
        effect.set_technique("Plain").unwrap();
        effect.apply(device, 0).unwrap();
        draw(device, &[given(0.5, 0.5, Color::RED)]);
        assert_eq!(screen(device), "R... .... .... ....");
        device.reset(&best).unwrap();
        effect.validate_technique("T").unwrap();
    });
}

#[test]
fn shaders_without_an_effect_keep_their_registers_apart() {
    let own = "
        Texture2D near : register(t0), far : register(t0);
        float2 shift : register(c0), second_shift : register(c0);
        Given tinted(Given v) { v.at += shift; v.color = near.Load(0); return v; }
        [maxvertexcount(4)]
        void expand(point Given v[1], inout TriangleStream<Shaded> strip) {
            square(strip, v[0].at + second_shift, 1, v[0].color + far.Load(0));
        }";
    let text = &format!("{}{own}", include_str!("common.fx"));
    on_each_backend(|device| {
        let (source, options) = (|| EffectSource::Text { name: "own.hlsl", text }, &EffectOptions::default());
        let (vertex, mut first) = VertexShader::load(device, source(), "tinted", "vs_4_0", options).unwrap();
        let (geometry, mut second) = GeometryShader::load(device, source(), "expand", "gs_4_0", options).unwrap();
        let (pixel, _) = PixelShader::load(device, source(), "paint", "ps_4_0", options).unwrap();
        first.set(device, "shift", vec2(1.0, 0.0)).unwrap();
        second.set(device, "second_shift", vec2(0.0, 2.0)).unwrap();
        for (table, name, color) in [(&first, "near", Color::rgb(255, 255, 0)), (&second, "far", Color::BLUE)] {
            device.set_texture(table.sampler(name).unwrap(), &filled(device, [1, 1], Pool::Managed, color));
        }
        assert_matches!(geometry.with_stream_output(device, "SIZE"), Err(Error::BadStreamOutput { .. }));
        device.set_vertex_shader(&vertex);
        device.set_geometry_shader(&geometry.with_stream_output(device, "SV_Position.x").unwrap());
        device.set_pixel_shader(&pixel);
        let buffer = stream_to(device, 0, 6);
        draw(device, &[given(0.0, 0.0, Color::BLACK)]);
        assert_eq!(screen(device), ".... .... .W.. ....");
        assert_eq!(words(device, &buffer), [-0.5, 0.0, -0.5, 0.0, 0.0, -0.5].map(f32::to_bits));
    });
}

#[test]
fn preparing_a_pass_reports_what_its_draw_would() {
    on_each_route(&[4, 64], SQUARES, |device, effect| {
        assert_matches!(effect.prepare(device, Primitive::LineList), Err(Error::WrongPrimitive { .. }));
        effect.prepare(device, Primitive::PointList).unwrap();
        draw(device, &[given(1.0, 0.0, Color::RED)]);
        assert_eq!(screen(device), ".R.. .... .... ....");
    });
}

#[test]
fn several_streams_and_a_model_3_vertex_shader_fail_only_their_techniques() {
    let source = "
        [maxvertexcount(2)]
        void fork(point Given v[1], inout PointStream<Given> one, inout PointStream<Given> other) {
            one.Append(v[0]);
            other.Append(v[0]);
        }
        [maxvertexcount(1)] void copy(point Shaded v[1], inout PointStream<Shaded> points) { points.Append(v[0]); }
        technique11 Forked { PASS(pass_on, CompileShader(gs_5_0, fork()), paint) }
        technique10 Mixed { pass { SetVertexShader(CompileShader(vs_3_0, project())); SetGeometryShader(GS(copy)); } }
        technique10 Plain { PASS(project, GS(copy), paint) }";
    let effect = load(&Device::new(&DeviceDesc::headless(1, 1)).unwrap(), source);
    for (technique, reason) in [("Forked", "streams"), ("Mixed", "below model 4")] {
        let error = effect.validate_technique(technique).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
    effect.validate_technique("Plain").unwrap();
}
