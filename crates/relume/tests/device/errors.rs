//! Wrong calls give errors that name their cause, and leave the device working.

use std::assert_matches;

use relume::glam::{Mat4, Vec4};
use relume::*;

use crate::rig::*;

#[test]
fn no_adapter_and_an_unknown_backend_are_named() {
    let desc = DeviceDesc { adapter: Some("Voodoo 2".into()), ..DeviceDesc::headless(4, 4) };
    let error = Device::new(&desc).unwrap_err();
    assert!(matches!(error, Error::NoAdapter { .. }) && error.to_string().contains("Voodoo 2"), "{error}");
    assert_matches!("glide".parse::<Backend>(), Err(Error::UnknownBackend(name)) if name == "glide");
}

#[test]
fn a_draw_past_a_buffers_end_names_the_buffer_and_draws_nothing() {
    on_each_backend(|device| {
        let corners = quad(Rect::new(0, 0, 4, 1), 0.0, Color::RED);
        let (buffer, line) = (device.create_vertex_buffer(&corners, Pool::Managed).unwrap(), line!());
        let neighbour = device.create_vertex_buffer(&quad(WHOLE, 0.0, Color::BLUE), Pool::Managed).unwrap();
        draw_buffer(device, &buffer, 0);
        draw_buffer(device, &neighbour, 0);
        device.clear(Clear::all(Color::BLACK)).unwrap();
        device.set_indices(&device.create_index_buffer(&[0u16, 1, 2, 4], Pool::Managed).unwrap());
        // Each comes after a good draw, which it could otherwise join.
        let wrong: [fn(&mut Device) -> Result<()>; 4] = [
            |device| device.draw_primitive(Primitive::TriangleStrip, 1, 2),
            |device| device.draw_primitive(Primitive::TriangleStrip, u32::MAX, 2),
            |device| device.draw_indexed_primitive(Primitive::TriangleStrip, 0, 0, 2),
            |device| device.draw_indexed_primitive(Primitive::TriangleStrip, 0, 2, 1),
        ];
        for (index, draw) in wrong.into_iter().enumerate() {
            draw_buffer(device, &buffer, 0);
            let error = draw(device).unwrap_err();
            assert_matches!(error, Error::OutOfRange { .. });
            assert!(index % 2 == 1 || error.to_string().contains(&format!("errors.rs:{line}")), "{error}");
        }
        assert_eq!(screen(device), "RRRR .... .... ....");
    });
}

#[test]
fn a_draw_names_what_is_not_bound() {
    on_each_backend(|device| {
        let missing = |outcome: Result<()>| outcome.unwrap_err().to_string();
        assert!(missing(device.draw_primitive(Primitive::TriangleList, 0, 1)).contains("set_fvf"));
        device.set_fvf(CORNER);
        assert!(missing(device.draw_primitive(Primitive::TriangleList, 0, 1)).contains("set_stream_source"));
        assert!(missing(device.draw_indexed_primitive(Primitive::TriangleList, 0, 0, 1)).contains("set_indices"));
    });
}

#[test]
fn a_parameter_of_another_type_or_name_is_refused() {
    let device = Device::new(&DeviceDesc::headless(4, 4)).unwrap();
    let mut effect = Effect::from_source(&device, "float4 tint; technique { pass {} }").unwrap();
    let error = effect.parameter::<Mat4>("tint").unwrap_err();
    assert!(matches!(error, Error::ParameterType { .. }) && error.to_string().contains("Mat4"), "{error}");
    assert_matches!(effect.set_value("tnit", Vec4::ONE), Err(Error::UnknownParameter { .. }));
}

#[test]
fn devices_work_side_by_side_and_refuse_each_others_resources() {
    let [mut first, mut second] = [(); 2].map(|()| Device::new(&DeviceDesc::headless(4, 4)).unwrap());
    let texture = filled(&first, [1, 1], Pool::Managed, Color::GREEN);
    first.clear(Clear::all(Color::BLACK)).unwrap();
    draw_texture(&mut first, &texture, WHOLE);
    second.set_texture(0, &texture);
    assert_matches!(second.clear(Clear::all(Color::RED)), Err(Error::WrongDevice { .. }));
    second.clear(Clear::all(Color::BLUE)).unwrap();
    assert_eq!([screen(&mut first), screen(&mut second)], ["GGGG GGGG GGGG GGGG", "BBBB BBBB BBBB BBBB"]);
}
