//! A small device for the tests of sprites, text and lines, and ways to look at its picture.

use relume::*;

pub fn canvas(width: u32, height: u32) -> Device {
    let mut device = Device::new(&DeviceDesc::headless(width, height)).unwrap();
    device.clear(Clear::all(Color::BLACK)).unwrap();
    device
}

pub fn texture(device: &Device, size: [u32; 2], texels: &[Color]) -> Texture {
    let desc = TextureDesc { size, format: Format::A8R8G8B8, ..Default::default() };
    device.create_texture_with_data(&desc, bytemuck::cast_slice(texels)).unwrap()
}

/// The back buffer's rows, with a letter for each pure colour, `.` for black and `+` for any other.
pub fn sketch(device: &mut Device) -> Vec<String> {
    let letter = |pixel: &[u8]| match pixel[..3] {
        [0, 0, 0] => '.',
        [255, 0, 0] => 'R',
        [0, 255, 0] => 'G',
        [0, 0, 255] => 'B',
        [255, 255, 255] => 'W',
        _ => '+',
    };
    let pixels = device.read_back_buffer().unwrap();
    pixels.rgba.chunks(4 * pixels.width as usize).map(|row| row.chunks(4).map(letter).collect()).collect()
}

/// The smallest rectangle that holds every pixel that is not black.
pub fn inked(device: &mut Device) -> Rect {
    let mut bounds = Rect::new(i32::MAX, i32::MAX, 0, 0);
    for (y, row) in (0..).zip(sketch(device)) {
        if let (Some(first), Some(last)) = (row.find(|c| c != '.'), row.rfind(|c| c != '.')) {
            bounds =
                Rect::new(bounds.left.min(first as i32), bounds.top.min(y), bounds.right.max(last as i32 + 1), y + 1);
        }
    }
    bounds
}

/// Checks that `draw` gives one picture whatever the caller's states, before and after a loss, and changes no state.
pub fn assert_stands_alone(device: &mut Device, mut draw: impl FnMut(&mut Device)) {
    let mut picture = |device: &mut Device| {
        device.clear(Clear::all(Color::BLACK)).unwrap();
        draw(device);
        device.read_back_buffer().unwrap().rgba
    };
    let expected = picture(device);
    assert!(!inked(device).is_empty());

    let (bound, buffer) =
        (texture(device, [1, 1], &[Color::RED]), device.create_vertex_buffer(&[0f32; 9], Pool::Managed));
    device.set_texture(0, &bound);
    device.set_stream_source(0, &buffer.unwrap());
    device.set_fvf(Fvf::XYZ);
    device.set_render_state(RenderState::FillMode(Fill::Wireframe));
    device.set_render_state(RenderState::CullMode(Cull::Clockwise));
    device.set_render_state(RenderState::FogEnable(true));
    device.set_sampler_state(0, SamplerState::AddressU(Address::Border));
    device.set_texture_stage_state(1, TextureStageState::ColorOp(TextureOp::Subtract));
    device.set_transform(Transform::View, glam::Mat4::from_rotation_z(1.0));
    let before = states(device);
    assert!(picture(device) == expected, "the caller's states changed the picture");
    assert_eq!(states(device), before);

    lose_and_reset(device);
    assert!(picture(device) == expected, "a loss changed the picture");
}

pub fn lose_and_reset(device: &mut Device) {
    device.destroy_gpu_device();
    assert!(device.present().is_err());
    device.reset(&device.desc().clone()).unwrap();
}

fn states(device: &Device) -> String {
    let transforms =
        [Transform::World, Transform::View, Transform::Projection].map(|which| device.get_transform(which));
    let sampler: Vec<_> = SamplerStateType::ALL.iter().map(|&state| device.get_sampler_state(0, state)).collect();
    let stage =
        |stage| TextureStageStateType::ALL.iter().map(move |&state| device.get_texture_stage_state(stage, state));
    let stages: Vec<_> = stage(0).chain(stage(1)).collect();
    let bound = (device.get_texture(0), device.get_stream_source(0), device.get_fvf());
    format!("{:?}", (device.render_states(), transforms, sampler, stages, bound))
}
