//! Stream output and `draw_auto`.

use std::assert_matches;

use relume::*;

use super::*;
use crate::rig::{reset, screen};

/// Vertex n is written n % 3 times.
const REPEATED: &str = "
    struct Number { uint n : N; };
    Number number(uint id : SV_VertexID) { Number result = { id }; return result; }
    [maxvertexcount(2)]
    void repeat(point Number v[1], inout PointStream<Number> words) {
        for (uint copy = 0; copy < v[0].n % 3; copy++) words.Append(v[0]);
    }
    technique10 T { STREAM(number, GS(repeat), \"N.x\") }";

/// The first pass moves points a pixel to the right, and drops those that leave. The others draw them.
const MOVING: &str = "
    [maxvertexcount(1)]
    void move(point Given v[1], inout PointStream<Given> points) {
        Given moved = v[0];
        moved.at.x += 1;
        if (moved.at.x < 4) points.Append(moved);
    }
    [maxvertexcount(MOST)]
    void expand(point Given v[1], inout TriangleStream<Shaded> strip) { square(strip, v[0].at - 0.5, 1, v[0].color); }
    technique10 T {
        STREAM(pass_on, GS(move), \"PLACE.xy; COLOR\")
        PASS(pass_on, GS(expand), paint)
        PASS(project, NULL, paint)
    }";

const X: u32 = UNWRITTEN;

fn stop_streaming(device: &mut Device) {
    device.set_stream_output_target(0, None, StreamOffset::At(0)).unwrap();
}

/// Moves three points once, and leaves them in stream 0: red at (1, 0), green at (3, 1) and blue at (2, 2).
fn stream_points(device: &mut Device) -> VertexBuffer {
    let buffer = stream_to(device, 0, 60);
    draw(device, &[given(0.5, 0.5, Color::RED), given(2.5, 1.5, Color::GREEN), given(1.5, 2.5, Color::BLUE)]);
    stop_streaming(device);
    device.set_stream_source(0, &buffer);
    buffer
}

#[test]
fn output_is_packed_in_order_across_workgroups_and_jobs() {
    on_each_backend(|device| {
        apply(device, REPEATED);
        device.set_render_target(0, None).unwrap();
        // One job takes 2,097,152 runs.
        let buffer = stream_to(device, 0, 2_100_002);
        device.draw(2_100_000, 0).unwrap();
        let words = words(device, &buffer);
        let (triples, rest) = words.as_chunks();
        assert!((0..).step_by(3).zip(triples).all(|(n, &triple)| triple == [n + 1, n + 2, n + 2]));
        assert_eq!(rest, [X, X]);
    });
}

#[test]
fn draws_append_from_the_offset_until_the_buffer_is_full() {
    on_each_backend(|device| {
        apply(device, REPEATED);
        let buffer = stream_to(device, 0, 8);
        device.set_stream_output_target(0, &buffer, StreamOffset::At(4)).unwrap();
        assert_eq!(device.get_stream_output_target(0).as_ref(), Some(&buffer));
        device.draw(3, 0).unwrap();
        device.draw(2, 0).unwrap();
        assert_eq!(words(device, &buffer), [X, 1, 2, 2, 1, X, X, X]);

        stop_streaming(device);
        device.draw(3, 0).unwrap();
        device.write_vertex_buffer(&buffer, 8, &[7u32], WriteMode::Plain).unwrap();
        device.set_stream_output_target(0, &buffer, StreamOffset::Append).unwrap();
        device.draw(100, 0).unwrap();
        assert_eq!(words(device, &buffer), [X, 1, 7, 2, 1, 1, 2, 2]);
    });
}

#[test]
fn strips_are_written_as_lists_of_whole_primitives() {
    let source = "
        struct Number { uint n : N; };
        [maxvertexcount(5)]
        void strip(point Given v[1], inout TriangleStream<Number> words) {
            for (uint n = 0; n < 5; n++) { Number result = { n }; words.Append(result); }
        }
        technique10 T { STREAM(pass_on, GS(strip), \"N.x\") }";
    on_each_backend(|device| {
        apply(device, source);
        let buffer = stream_to(device, 0, 14);
        draw(device, &[Given::zeroed(); 2]);
        assert_eq!(words(device, &buffer), [0, 1, 2, 1, 3, 2, 2, 3, 4, 0, 1, 2, X, X]);
    });
}

#[test]
fn a_declaration_picks_components_gaps_and_buffers() {
    let source = "
        void count(uint id : SV_VertexID, out uint4 a : A, out uint b : B2) { a = 10 * id + uint4(1, 2, 3, 4); b = id + 5; }
        technique10 T { STREAM(count, CompileShader(vs_4_0, count()), \"a.yz; $SKIP.x; 1:B2.x; 0:A.w\") }";
    on_each_backend(|device| {
        apply(device, source);
        let [first, second] = [(0, 8), (1, 3)].map(|(slot, words)| stream_to(device, slot, words));
        device.draw(2, 0).unwrap();
        assert_eq!(words(device, &first), [2, 3, X, 4, 12, 13, X, 14]);
        assert_eq!(words(device, &second), [5, 6, X]);
    });
}

#[test]
fn draw_auto_draws_what_is_left_after_each_step() {
    on_each_route(&[4, 64], MOVING, |device, effect| {
        let mut from = stream_points(device);
        let mut to = stream_to(device, 0, 60);
        for expected in ["..R. .... ...B ....", "...R .... .... ....", EMPTY] {
            effect.apply(device, 0).unwrap();
            device.set_stream_output_target(0, &to, StreamOffset::At(0)).unwrap();
            device.draw_auto().unwrap();
            stop_streaming(device);
            std::mem::swap(&mut from, &mut to);
            device.set_stream_source(0, &from);
            for pass in [1, 2] {
                wipe(device);
                effect.apply(device, pass).unwrap();
                device.draw_auto().unwrap();
                assert_eq!(screen(device), expected);
            }
        }
    });
}

#[test]
fn draw_auto_starts_at_the_offset_of_the_stream_and_forgets_a_restarted_buffer() {
    on_each_route(&[4], MOVING, |device, effect| {
        let buffer = stream_points(device);
        effect.apply(device, 2).unwrap();
        device.set_stream_source_at(0, &buffer, 24, 24);
        device.draw_auto().unwrap();
        assert_eq!(screen(device), ".... ...G ..B. ....");

        wipe(device);
        device.set_stream_output_target(0, &buffer, StreamOffset::At(0)).unwrap();
        stop_streaming(device);
        device.draw_auto().unwrap();
        assert_eq!(screen(device), EMPTY);
    });
}

#[test]
fn ordinary_draws_read_what_was_streamed_out() {
    on_each_route(&[4], MOVING, |device, effect| {
        stream_points(device);
        effect.apply(device, 2).unwrap();
        device.draw(2, 1).unwrap();
        assert_eq!(screen(device), ".... ...G ..B. ....");

        // The GPU has no step rate of 2, so the CPU needs these vertices.
        wipe(device);
        let (at, color) = (element(1, 0, DeclType::Float2, "PLACE"), element(0, 8, DeclType::Float4, "COLOR"));
        set_layout(device, [at.per_instance(1), color.per_instance(2)]);
        bind(device, 1, &[0.5_f32, 1.5, 2.5, 3.5].map(|x| [x, 3.5]));
        device.draw_instanced(1, 4, 0, 0).unwrap();
        assert_eq!(screen(device), ".... .... .... RRGG");
    });
}

#[test]
fn a_buffer_that_has_been_drawn_can_become_a_target_while_a_pass_also_rasterises() {
    let source = "technique10 T {
        PASS(project, NULL, paint)
        PASS(project, ConstructGSWithSO(CompileShader(vs_4_0, project()), \"SV_Position.xy\"), paint)
    }";
    on_each_backend(|device| {
        let mut effect = apply(device, source);
        let buffer = device.create_vertex_buffer(&[given(0.5, 0.5, Color::RED)], Pool::Default).unwrap();
        device.set_stream_source(0, &buffer);
        device.draw(1, 0).unwrap();
        device.set_stream_output_target(0, &buffer, StreamOffset::At(0)).unwrap();
        effect.apply(device, 1).unwrap();
        draw(device, &[given(2.5, 3.5, Color::GREEN)]);
        assert_eq!(screen(device), "R... .... .... ..G.");
        assert_eq!(words(device, &buffer), [0.25, -0.75, 1.0, 0.0, 0.0, 1.0].map(f32::to_bits));
    });
}

#[test]
fn a_loss_takes_the_buffers_and_streaming_starts_anew() {
    on_each_route(&[4], MOVING, |device, effect| {
        let buffer = stream_points(device);
        device.simulate_loss();
        device.set_stream_output_target(0, &buffer, StreamOffset::Append).unwrap();
        device.draw_auto().unwrap();
        assert_eq!(words(device, &buffer).len(), 60);
        assert_matches!(reset(device), Err(Error::ResourcesAlive { .. }));
        drop(buffer);
        reset(device).unwrap();
        assert_eq!(device.get_stream_output_target(0), None);

        ready(device);
        effect.apply(device, 0).unwrap();
        stream_points(device);
        effect.apply(device, 1).unwrap();
        device.draw_auto().unwrap();
        assert_eq!(screen(device), ".R.. ...G ..B. ....");
    });
}

#[test]
fn wrong_calls_are_refused_by_name() {
    on_each_route(&[4], MOVING, |device, _| {
        let says = |outcome: Result<()>, words| {
            assert!(outcome.as_ref().is_err_and(|error| error.to_string().contains(words)), "{outcome:?}")
        };
        says(device.draw_auto(), "buffer in stream 0");
        let managed = device.create_vertex_buffer(&[0u32; 6], Pool::Managed).unwrap();
        says(device.set_stream_output_target(0, &managed, StreamOffset::At(0)), "`Pool::Default`");
        device.set_stream_source(0, &managed);
        says(device.draw_auto(), "has not been its target");

        let buffer = stream_points(device);
        says(device.set_stream_output_target(4, &buffer, StreamOffset::At(0)), "no stream-output target 4");
        says(device.set_stream_output_target(0, &buffer, StreamOffset::At(2)), "multiple of 4");
        says(device.set_stream_output_target(0, &buffer, StreamOffset::At(244)), "past the end");
        device.set_stream_output_target(0, &buffer, StreamOffset::Append).unwrap();
        says(device.draw(1, 0), "both stream-output target 0 and the source of stream 0");

        apply(device, "technique10 T { STREAM(pass_on, CompileShader(vs_4_0, pass_on()), \"SIZE.x\") }");
        says(device.draw(1, 0), "no output SIZE0");
    });
}
