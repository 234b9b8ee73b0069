//! Getters and state blocks.

use relume::glam::{Mat4, Vec4};
use relume::*;

use crate::rig::*;

fn device() -> Device {
    Device::new(&DeviceDesc::headless(4, 4)).unwrap()
}

#[test]
fn every_render_sampler_and_stage_state_reads_back() {
    let mut device = device();
    for raw in [1, 2, 0.5f32.to_bits()] {
        for state in RenderStateType::ALL.iter().filter_map(|&state| RenderState::from_raw(state, raw)) {
            device.set_render_state(state);
            assert_eq!(device.get_render_state(state.state_type()), state);
        }
        for state in SamplerStateType::ALL.iter().filter_map(|&state| SamplerState::from_raw(state, raw)) {
            device.set_sampler_state(Sampler::Vertex(3), state);
            assert_eq!(device.get_sampler_state(Sampler::Vertex(3), state.state_type()), state);
            assert_eq!(
                device.get_sampler_state(3, state.state_type()),
                SamplerStates::default().get(state.state_type())
            );
        }
        for state in TextureStageStateType::ALL.iter().filter_map(|&state| TextureStageState::from_raw(state, raw)) {
            device.set_texture_stage_state(7, state);
            assert_eq!(device.get_texture_stage_state(7, state.state_type()), state);
        }
    }
}

#[test]
fn fixed_function_values_and_constants_read_back() {
    let mut device = device();
    let (matrix, vector) = (Mat4::from_rotation_y(1.0), Vec4::new(1.0, 2.0, 3.0, 4.0));
    for transform in [Transform::World, Transform::WorldMatrix(255), Transform::Projection, Transform::Texture(7)] {
        device.set_transform(transform, matrix);
        assert_eq!(device.get_transform(transform), matrix);
    }
    let (material, light) = (Material { power: 9.0, ..Default::default() }, Light { range: 5.0, ..Default::default() });
    device.set_material(&material);
    device.set_light(1000, &light);
    device.light_enable(1000, true);
    device.set_clip_plane(5, vector);
    device.set_scissor_rect(Rect::new(1, 2, 3, 4));
    device.set_pixel_shader_constant_f(7, &[vector]);
    assert_eq!(device.get_material(), material);
    assert_eq!((device.get_light(1000), device.get_light(999)), (Some(light), None));
    assert!(device.get_light_enable(1000) && !device.get_light_enable(999));
    assert_eq!(device.get_clip_plane(5), vector);
    assert_eq!(device.get_scissor_rect(), Rect::new(1, 2, 3, 4));
    assert_eq!((device.get_pixel_shader_constant_f(7), device.get_vertex_shader_constant_f(7)), (vector, Vec4::ZERO));
}

#[test]
fn bound_resources_read_back_even_after_their_handles_are_dropped() {
    let mut device = device();
    let vertices = device.create_vertex_buffer(&[0u32; 8], Pool::Managed).unwrap();
    let indices = device.create_index_buffer(&[0u16; 3], Pool::Managed).unwrap();
    let target = device.create_render_target([2, 2], Format::A8R8G8B8, 1).unwrap();
    device.set_stream_source_at(2, &vertices, 4, 12);
    device.set_stream_source_freq(2, StreamFrequency::InstanceData(3));
    device.set_indices(&indices);
    device.set_fvf(CORNER);
    device.set_texture(5, &filled(&device, [3, 1], Pool::Managed, Color::GREEN));
    device.set_render_target(0, &target).unwrap();
    device.present().unwrap();

    assert_eq!(device.get_stream_source(2), Some((vertices, 4, 12)));
    assert_eq!(device.get_stream_source_freq(2), StreamFrequency::InstanceData(3));
    assert_eq!(device.get_indices(), Some(indices));
    assert_eq!(device.get_fvf(), Some(CORNER));
    assert_eq!((device.get_render_target(0), device.get_render_target(1)), (Some(target), None));
    assert_eq!(device.get_viewport(), Viewport::of_size([2, 2]), "a new target resets the viewport");
    let texture = device.get_texture(5).unwrap();
    assert_eq!(sketch(&mut device, &texture.surface(0).unwrap()), "GGG");
}

#[test]
fn each_type_of_state_block_restores_its_own_states() {
    let expected = [
        (StateBlockType::All, [true, true, true]),
        (StateBlockType::Pixel, [true, false, false]),
        (StateBlockType::Vertex, [false, true, false]),
    ];
    let mut device = device();
    for (block_type, restored) in expected {
        reset(&mut device).unwrap();
        let block = device.create_state_block(block_type);
        device.set_render_state(RenderState::ZWriteEnable(false));
        device.set_render_state(RenderState::Lighting(false));
        device.set_transform(Transform::View, Mat4::ZERO);
        device.apply_state_block(&block);
        let (states, view) = (device.render_states(), device.get_transform(Transform::View));
        assert_eq!([states.z_write_enable, states.lighting, view == Mat4::IDENTITY], restored, "{block_type:?}");
    }
}

#[test]
fn a_recorded_block_holds_what_was_set_and_recording_changes_nothing() {
    let mut device = device();
    device.begin_state_block().unwrap();
    assert!(device.begin_state_block().is_err());
    device.set_render_state(RenderState::AlphaRef(1));
    device.set_render_state(RenderState::AlphaRef(2));
    let mut block = device.end_state_block().unwrap();
    assert!(device.end_state_block().is_err());
    assert_eq!(device.render_states().alpha_ref, 0);

    device.set_render_state(RenderState::StencilRef(7));
    device.apply_state_block(&block);
    assert_eq!((device.render_states().alpha_ref, device.render_states().stencil_ref), (2, 7));

    device.set_render_state(RenderState::AlphaRef(3));
    device.capture_state_block(&mut block);
    device.set_render_state(RenderState::AlphaRef(4));
    device.set_render_state(RenderState::StencilRef(8));
    device.apply_state_block(&block);
    assert_eq!((device.render_states().alpha_ref, device.render_states().stencil_ref), (3, 8));
}

#[test]
fn a_block_keeps_its_texture_alive() {
    let mut device = device();
    device.set_texture(0, &filled(&device, [1, 1], Pool::Managed, Color::BLUE));
    let block = device.create_state_block(StateBlockType::All);
    device.set_texture(0, None);
    device.clear(Clear::all(Color::BLACK)).unwrap();
    device.present().unwrap();
    device.apply_state_block(&block);
    draw_quad(&mut device, &quad(WHOLE, 0.0, Color::WHITE));
    assert_eq!(screen(&mut device), "BBBB BBBB BBBB BBBB");
}
