//! The rules of docs/lost-devices.md, one test for each.

use relume::glam::{Mat4, Vec4};
use relume::*;

use crate::rig::*;

const GREEN: &str = "GGGG GGGG GGGG GGGG";

/// Runs a test with a simulated loss and with a real one, on each backend.
fn with_each_loss(test: impl Fn(&mut Device, fn(&mut Device))) {
    on_each_backend(|device| test(device, Device::simulate_loss));
    on_each_backend(|device| test(device, Device::destroy_gpu_device));
}

fn events(device: &mut Device) -> Vec<DeviceEvent> {
    std::iter::from_fn(|| device.poll_event()).collect()
}

fn is_lost<T>(outcome: Result<T>) -> bool {
    matches!(outcome, Err(Error::DeviceLost))
}

#[test]
fn while_lost_draws_clears_and_state_changes_succeed_and_do_nothing() {
    with_each_loss(|device, lose| {
        lose(device);
        device.set_render_state(RenderState::ColorWriteEnable(ColorWrite::empty()));
        device.clear(Clear::all(Color::RED)).unwrap();
        draw_quad(device, &quad(WHOLE, 0.0, Color::RED));
        reset(device).unwrap();
        device.clear(Clear { color: None, ..Clear::all(Color::BLACK) }).unwrap();
        draw_quad(device, &quad(Rect::new(0, 0, 4, 1), 0.0, Color::GREEN));
        assert_eq!(screen(device), "GGGG .... .... ....");
    });
}

#[test]
fn what_is_created_or_written_while_lost_is_there_after_the_reset() {
    with_each_loss(|device, lose| {
        let texture = filled(device, [1, 1], Pool::Managed, Color::RED);
        let written = device.create_vertex_buffer(&quad(WHOLE, 0.0, Color::RED), Pool::Managed).unwrap();
        draw_texture(device, &texture, WHOLE);
        draw_buffer(device, &written, 0);
        device.present().unwrap();

        lose(device);
        device.write_surface(&texture.surface(0).unwrap(), None, &Color::BLUE.0.to_le_bytes()).unwrap();
        device
            .write_vertex_buffer(&written, 0, &quad(Rect::new(0, 1, 4, 2), 0.0, Color::GREEN), WriteMode::Plain)
            .unwrap();
        let created =
            device.create_vertex_buffer(&quad(Rect::new(0, 2, 4, 3), 0.0, Color::WHITE), Pool::Managed).unwrap();
        let dynamic = device.create_empty_vertex_buffer(&BufferDesc::dynamic(64)).unwrap();
        device.write_vertex_buffer(&dynamic, 0, &[0u32; 16], WriteMode::Discard).unwrap();
        drop(dynamic);
        reset(device).unwrap();

        device.clear(Clear::all(Color::BLACK)).unwrap();
        draw_texture(device, &texture, Rect::new(0, 0, 4, 1));
        draw_buffer(device, &written, 0);
        draw_buffer(device, &created, 0);
        assert_eq!(screen(device), "BBBB GGGG WWWW ....");
    });
}

#[test]
fn while_lost_present_validation_and_reading_the_screen_say_so() {
    with_each_loss(|device, lose| {
        assert_eq!(device.test_cooperative_level(), CooperativeLevel::Operational);
        lose(device);
        assert!(is_lost(device.present()));
        assert!(is_lost(device.validate_device()));
        assert!(is_lost(device.read_back_buffer()));
        assert_eq!(device.test_cooperative_level(), CooperativeLevel::ReadyForReset);
        reset(device).unwrap();
        assert_eq!(device.test_cooperative_level(), CooperativeLevel::Operational);
        device.present().unwrap();
    });
}

#[test]
fn reset_fails_while_default_pool_resources_live_and_names_each_with_its_line() {
    on_each_backend(|device| {
        let labelled = BufferDesc { label: "particles", ..BufferDesc::dynamic(64) };
        let buffer = (device.create_empty_vertex_buffer(&labelled).unwrap(), line!());
        let texture = (device.create_texture(&texture_desc([1, 1], Pool::Default)).unwrap(), line!());
        let target = (device.create_render_target([4, 4], Format::A8R8G8B8, 1).unwrap(), line!());
        let depth = (device.create_depth_stencil_surface([4, 4], Format::D24S8, 1).unwrap(), line!());
        let managed = (device.create_vertex_buffer(&[0u32], Pool::Managed).unwrap(), line!());

        let message = reset(device).unwrap_err().to_string();
        let names = |line: u32| message.contains(&format!("loss.rs:{line}"));
        assert!([buffer.1, texture.1, target.1, depth.1].into_iter().all(names), "{message}");
        assert!(message.contains("particles") && !names(managed.1), "{message}");
        drop((buffer, texture, target, depth));
        reset(device).unwrap();
    });
}

#[test]
fn a_held_back_buffer_blocks_a_reset_but_a_binding_does_not() {
    on_each_backend(|device| {
        let back_buffer = device.back_buffer();
        assert!(reset(device).is_err());
        drop(back_buffer);
        reset(device).unwrap();

        device.set_texture(0, &filled(device, [1, 1], Pool::Default, Color::RED));
        device.set_render_target(0, &device.create_render_target([4, 4], Format::A8R8G8B8, 1).unwrap()).unwrap();
        reset(device).unwrap();
    });
}

#[test]
fn a_failed_reset_leaves_the_device_lost() {
    on_each_backend(|device| {
        let good = device.desc().clone();
        assert!(device.reset(&DeviceDesc { adapter: Some("no such adapter".into()), ..good.clone() }).is_err());
        assert_ne!(device.test_cooperative_level(), CooperativeLevel::Operational);
        assert!(is_lost(device.present()));
        device.reset(&good).unwrap();
        device.clear(Clear::all(Color::GREEN)).unwrap();
        assert_eq!(screen(device), GREEN);
    });
}

#[test]
fn after_a_reset_states_have_their_defaults() {
    on_each_backend(|device| {
        device.set_render_state(RenderState::CullMode(Cull::None));
        device.set_sampler_state(2, SamplerState::MagFilter(Filter::Linear));
        device.set_transform(Transform::View, Mat4::ZERO);
        device.set_viewport(Viewport::of_size([1, 1]));
        device.set_texture(0, &filled(device, [1, 1], Pool::Managed, Color::RED));
        reset(device).unwrap();
        assert_eq!(*device.render_states(), RenderStates::default());
        assert_eq!(device.get_sampler_state(2, SamplerStateType::MagFilter), SamplerState::MagFilter(Filter::Point));
        assert_eq!(device.get_transform(Transform::View), Mat4::IDENTITY);
        assert_eq!(device.get_viewport(), Viewport::of_size([4, 4]));
        assert_eq!(device.get_texture(0), None);
    });
}

/// Managed buffers, a managed texture and an effect with parameter values, which together draw green.
fn green_scene(device: &Device) -> impl FnMut(&mut Device) -> String + use<> {
    let source = "
        float4 tint; texture map; sampler s = sampler_state { Texture = <map>; };
        float4 shade(float2 uv : TEXCOORD0) : COLOR { return tint * tex2D(s, uv); }
        technique T { pass { PixelShader = compile ps_2_0 shade(); } }";
    let mut effect = Effect::from_source(device, source).unwrap();
    effect.set_value("tint", Vec4::new(0.0, 1.0, 1.0, 1.0)).unwrap();
    effect.set_texture(effect.texture_parameter("map").unwrap(), &filled(device, [1, 1], Pool::Managed, Color::YELLOW));
    let vertices = device.create_vertex_buffer(&quad(WHOLE, 0.0, Color::RED), Pool::Managed).unwrap();
    let indices = device.create_index_buffer(&[0u16, 1, 2, 2, 1, 3], Pool::Managed).unwrap();
    move |device| {
        device.clear(Clear::all(Color::BLACK)).unwrap();
        device.set_fvf(CORNER);
        device.set_stream_source(0, &vertices);
        device.set_indices(&indices);
        effect.begin_pass(device, 0).unwrap();
        device.draw_indexed_primitive(Primitive::TriangleList, 0, 0, 2).unwrap();
        effect.end_pass(device).unwrap();
        screen(device)
    }
}

#[test]
fn after_a_reset_managed_resources_and_effects_are_whole() {
    with_each_loss(|device, lose| {
        let mut draw = green_scene(device);
        assert_eq!(draw(device), GREEN);
        lose(device);
        reset(device).unwrap();
        assert_eq!(draw(device), GREEN);
    });
}

#[test]
fn reset_moves_a_program_to_every_backend_and_back() {
    on_each_backend(|device| {
        let (mut draw, home) = (green_scene(device), device.caps().backend);
        for backend in [vec![home], backends(), vec![home]].concat() {
            device.reset(&DeviceDesc { backend: Some(backend), ..device.desc().clone() }).unwrap();
            assert_eq!((device.caps().backend, draw(device)), (backend, GREEN.into()));
        }
    });
}

#[test]
fn reset_changes_size_format_multisampling_and_vsync() {
    on_each_backend(|device| {
        let format = Format::A16B16G16R16F;
        device.reset(&DeviceDesc { size: [3, 2], format, samples: 4, vsync: false, ..device.desc().clone() }).unwrap();
        let back_buffer = device.back_buffer();
        assert_eq!((back_buffer.size(), back_buffer.format(), back_buffer.texture().samples()), ([3, 2], format, 4));
        assert!(!device.desc().vsync);
        device.clear(Clear::all(Color::BLUE)).unwrap();
        assert_eq!(screen(device), "BBB BBB");
    });
}

#[test]
fn lost_and_reset_events_come_once_each_and_in_order() {
    with_each_loss(|device, lose| {
        assert_eq!(events(device), []);
        lose(device);
        lose(device);
        assert!(is_lost(device.present()) && is_lost(device.present()));
        assert_eq!(events(device), [DeviceEvent::Lost]);

        let blocker = device.create_render_target([1, 1], Format::A8R8G8B8, 1).unwrap();
        assert!(reset(device).is_err());
        assert_eq!(events(device), []);
        drop(blocker);
        reset(device).unwrap();
        assert_eq!(events(device), [DeviceEvent::Reset]);

        device.request_reset();
        reset(device).unwrap();
        assert_eq!(events(device), [DeviceEvent::Lost, DeviceEvent::Reset]);
    });
}

#[test]
fn a_loss_can_be_placed_at_the_nth_call() {
    on_each_backend(|device| {
        device.simulate_loss_at(3);
        let levels = [(); 3].map(|()| {
            draw_quad(device, &quad(WHOLE, 0.0, Color::RED));
            device.test_cooperative_level() == CooperativeLevel::Operational
        });
        assert_eq!(levels, [true, true, false]);
    });
}

#[test]
fn asking_for_too_much_memory_is_an_error_that_can_be_handled() {
    on_each_backend(|device| {
        let side = device.caps().max_texture_size;
        let kind = TextureKind::Array(device.caps().max_array_layers);
        for pool in [Pool::Managed, Pool::Default] {
            let huge = TextureDesc { kind, format: Format::A32B32G32R32F, ..texture_desc([side; 2], pool) };
            assert!(device.create_texture(&huge).and_then(|texture| device.preload(&texture)).is_err());
        }
        device.clear(Clear::all(Color::GREEN)).unwrap();
        assert_eq!(screen(device), GREEN);
    });
}

#[test]
fn a_resource_that_a_recorded_draw_uses_may_be_dropped() {
    on_each_backend(|device| {
        for (row, color) in (0..).zip([Color::RED, Color::GREEN, Color::BLUE, Color::WHITE]) {
            let corners = quad(Rect::new(0, row, 4, row + 1), 0.0, Color::WHITE);
            device.set_texture(0, &filled(device, [1, 1], Pool::Default, color));
            draw_buffer(device, &device.create_vertex_buffer(&corners, Pool::Default).unwrap(), 0);
        }
        device.set_texture(0, None);
        device.set_stream_source(0, None);
        assert_eq!(screen(device), "RRRR GGGG BBBB WWWW");
    });
}

#[test]
fn an_additional_swap_chain_has_its_own_back_buffer_blocks_a_reset_and_cannot_be_made_while_lost() {
    with_each_loss(|device, lose| {
        let desc = DeviceDesc::headless(2, 1);
        let (mut chain, line) = (device.create_additional_swap_chain(&desc).unwrap(), line!());
        device.set_render_target(0, &chain.back_buffer()).unwrap();
        draw_quad(device, &quad(WHOLE, 0.0, Color::GREEN));
        device.present_swap_chain(&mut chain).unwrap();
        assert_eq!([sketch(device, &chain.back_buffer()), screen(device)], ["GG", ".... .... .... ...."]);

        lose(device);
        assert!(is_lost(device.create_additional_swap_chain(&desc)) && is_lost(device.present_swap_chain(&mut chain)));
        assert!(reset(device).unwrap_err().to_string().contains(&format!("swap chain created at {}:{line}", file!())));
        drop(chain);
        reset(device).unwrap();
    });
}

#[test]
fn the_cooperative_level_tells_lost_from_ready_for_reset() {
    on_each_backend(|device| {
        device.simulate_loss_for(std::time::Duration::from_secs(3600));
        assert_eq!(device.test_cooperative_level(), CooperativeLevel::Lost);
        assert!(is_lost(reset(device)));
        device.simulate_loss_for(std::time::Duration::ZERO);
        assert_eq!(device.test_cooperative_level(), CooperativeLevel::ReadyForReset);
        reset(device).unwrap();
    });
}

#[test]
fn arenas_caches_and_rings_stay_bounded_in_a_program_that_never_presents() {
    on_each_backend(|device| {
        let mut reserved = Vec::new();
        for round in 0..600 {
            let corners = vec![quad(WHOLE, 0.0, Color::WHITE); 4096];
            device.set_texture(0, &filled(device, [256, 256], Pool::Managed, Color::GREEN));
            draw_buffer(device, &device.create_vertex_buffer(corners.as_flattened(), Pool::Managed).unwrap(), 0);
            if round % 100 == 99 {
                reserved.extend(
                    device.wgpu_device().generate_allocator_report().map(|report| report.total_allocated_bytes),
                );
            }
        }
        // The rounds make 430 MB in all. OpenGL and Metal do not report their memory.
        assert!(reserved.iter().all(|&bytes| bytes < 250 << 20), "{reserved:?}");
        assert_eq!(screen(device), GREEN);
    });
}
