//! Locks, copies, fills and read-back.

use relume::bytemuck::{bytes_of, cast_slice, cast_slice_mut};
use relume::*;

use crate::rig::*;

fn row(index: i32) -> Rect {
    Rect::new(0, index, 4, index + 1)
}

#[test]
fn a_buffer_lock_reads_and_writes_its_range_alone() {
    on_each_backend(|device| {
        for pool in [Pool::Managed, Pool::Default, Pool::SystemMem] {
            let buffer = device.create_vertex_buffer(&[0u8, 1, 2, 3, 4, 5, 6, 7], pool).unwrap();
            device.lock_vertex_buffer(&buffer, 1..3, LockMode::Write).unwrap().copy_from_slice(&[10, 20]);
            device.lock_vertex_buffer(&buffer, 6..7, LockMode::ReadWrite).unwrap()[0] += 100;
            assert_eq!(
                *device.lock_vertex_buffer(&buffer, 0..8, LockMode::Read).unwrap(),
                [0, 10, 20, 3, 4, 5, 106, 7]
            );
            assert!(device.lock_vertex_buffer(&buffer, 4..9, LockMode::Read).is_err());
        }
    });
}

#[test]
fn a_draw_sees_a_buffer_as_it_was_before_later_locks() {
    on_each_backend(|device| {
        let corners = quad(row(0), 0.0, Color::RED);
        let size = size_of_val(&corners) as u32;
        let managed = device.create_vertex_buffer(&corners, Pool::Managed).unwrap();
        let dynamic = device.create_empty_vertex_buffer(&BufferDesc::dynamic(size)).unwrap();
        let steps = [
            (&managed, LockMode::Write, Color::RED),
            (&managed, LockMode::ReadWrite, Color::GREEN),
            (&dynamic, LockMode::Discard, Color::BLUE),
            (&dynamic, LockMode::Discard, Color::WHITE),
        ];
        for (index, (buffer, mode, color)) in (0..).zip(steps) {
            device.lock_vertex_buffer(buffer, 0..size, mode).unwrap().copy_from_slice(bytes_of(&quad(
                row(index),
                0.0,
                color,
            )));
            draw_buffer(device, buffer, 0);
        }
        assert_eq!(screen(device), "RRRR GGGG BBBB WWWW");
    });
}

#[test]
fn an_index_lock_changes_what_later_draws_fetch() {
    on_each_backend(|device| {
        let rows = [quad(row(0), 0.0, Color::RED), quad(row(2), 0.0, Color::GREEN)];
        let vertices = device.create_vertex_buffer(rows.as_flattened(), Pool::Managed).unwrap();
        let indices = device.create_index_buffer(&[0u16, 1, 2, 3], Pool::Managed).unwrap();
        device.set_fvf(CORNER);
        device.set_stream_source(0, &vertices);
        device.set_indices(&indices);
        device.draw_indexed_primitive(Primitive::TriangleStrip, 0, 0, 2).unwrap();
        cast_slice_mut::<u8, u16>(&mut device.lock_index_buffer(&indices, 0..8, LockMode::ReadWrite).unwrap())
            .iter_mut()
            .for_each(|index| *index += 4);
        device.draw_indexed_primitive(Primitive::TriangleStrip, 0, 0, 2).unwrap();
        assert_eq!(screen(device), "RRRR .... GGGG ....");
    });
}

#[test]
fn a_rectangle_of_one_level_of_one_face_is_locked_with_its_pitch() {
    on_each_backend(|device| {
        for pool in [Pool::Managed, Pool::Default, Pool::SystemMem] {
            let desc = TextureDesc { kind: TextureKind::Cube, mips: Mips::Full, ..texture_desc([8, 8], pool) };
            let cube = device.create_texture(&desc).unwrap();
            let face = cube.face(CubeFace::NegativeY, 1).unwrap();
            let mut lock = device.lock_rect(&face, Some(Rect::new(1, 2, 3, 4)), LockMode::Write).unwrap();
            let pitch = lock.pitch() as usize;
            lock[..8].copy_from_slice(cast_slice(&[Color::RED, Color::GREEN]));
            lock[pitch..pitch + 8].copy_from_slice(cast_slice(&[Color::BLUE, Color::WHITE]));
            drop(lock);
            assert_eq!(sketch(device, &face), ".... .... .RG. .BW.");
            assert_eq!(sketch(device, &cube.face(CubeFace::PositiveY, 1).unwrap()), ".... .... .... ....");
            assert_eq!(device.lock_rect(&face, Some(Rect::new(2, 3, 3, 4)), LockMode::Read).unwrap()[..4], [255; 4]);
            assert!(device.lock_rect(&face, Some(Rect::new(2, 2, 5, 4)), LockMode::Read).is_err());
        }
    });
}

#[test]
fn a_draw_sees_a_texture_as_it_was_before_later_locks() {
    on_each_backend(|device| {
        let texture = filled(device, [1, 1], Pool::Managed, Color::RED);
        for (index, next) in (0..).zip([Color::GREEN, Color::BLUE, Color::WHITE, Color::BLACK]) {
            draw_texture(device, &texture, row(index));
            device.lock_rect(&texture.surface(0).unwrap(), None, LockMode::Write).unwrap()[..4]
                .copy_from_slice(bytes_of(&next));
        }
        assert_eq!(screen(device), "RRRR GGGG BBBB WWWW");
    });
}

#[test]
fn update_texture_copies_the_levels_that_both_have() {
    on_each_backend(|device| {
        let with_mips = |size, pool| TextureDesc { mips: Mips::Full, ..texture_desc(size, pool) };
        let levels = [vec![Color::RED; 16], vec![Color::GREEN; 4], vec![Color::BLUE]].concat();
        let source = device.create_texture_with_data(&with_mips([4, 4], Pool::SystemMem), cast_slice(&levels)).unwrap();
        let smaller = device.create_texture(&with_mips([2, 2], Pool::Default)).unwrap();
        device.update_texture(&source, &smaller).unwrap();
        draw_texture(device, &smaller, row(0));
        assert_eq!(screen(device), "GGGG .... .... ....");
        assert_eq!(sketch(device, &smaller.surface(1).unwrap()), "B");

        let other_format = TextureDesc { format: Format::R5G6B5, ..with_mips([4, 4], Pool::Default) };
        assert!(device.update_texture(&source, &device.create_texture(&other_format).unwrap()).is_err());
    });
}

#[test]
fn update_surface_copies_a_rectangle_to_a_point() {
    on_each_backend(|device| {
        let texels = [Color::RED, Color::GREEN, Color::BLUE, Color::WHITE];
        let source =
            device.create_texture_with_data(&texture_desc([2, 2], Pool::SystemMem), cast_slice(&texels)).unwrap();
        let (source, texture) = (source.surface(0).unwrap(), filled(device, [4, 4], Pool::Default, Color::BLACK));
        let target = texture.surface(0).unwrap();
        device.update_surface(&source, None, &target, [0, 0]).unwrap();
        device.update_surface(&source, Some(Rect::new(1, 0, 2, 2)), &target, [3, 2]).unwrap();
        assert!(device.update_surface(&source, None, &target, [3, 3]).is_err());
        draw_texture(device, &texture, WHOLE);
        assert_eq!(screen(device), "RG.. BW.. ...G ...W");
    });
}

#[test]
fn color_fill_keeps_its_place_among_draws_and_ignores_the_viewport() {
    on_each_backend(|device| {
        draw_quad(device, &quad(WHOLE, 0.0, Color::RED));
        device.set_viewport(Viewport::of_size([4, 2]));
        device.color_fill(&device.back_buffer(), Some(Rect::new(1, 1, 3, 4)), Color::GREEN).unwrap();
        draw_quad(device, &quad(Rect::new(2, 0, 4, 2), 0.0, Color::BLUE));
        assert_eq!(screen(device), "RRBB RGBB RGGR RGGR");

        let plain = device.create_offscreen_plain_surface([2, 1], Format::A8R8G8B8, Pool::Default).unwrap();
        device.color_fill(&plain, None, Color(0x8011_2233)).unwrap();
        assert_eq!(device.read_surface(&plain).unwrap(), [0x33, 0x22, 0x11, 0x80].repeat(2));
    });
}

#[test]
fn a_target_is_read_back_in_its_own_format() {
    let formats: [(Format, &[u8]); 6] = [
        (Format::A8R8G8B8, &[0, 0, 255, 255]),
        (Format::A8B8G8R8, &[255, 0, 0, 255]),
        (Format::R5G6B5, &0xF800u16.to_le_bytes()),
        (Format::A2R10G10B10, &0xFFF0_0000u32.to_le_bytes()),
        (Format::G16R16F, &[0, 0x3C, 0, 0]),
        (Format::R32F, &1f32.to_le_bytes()),
    ];
    on_each_backend(|device| {
        for (format, red) in formats {
            // Rows of 67 texels are no multiple of the 256 bytes that wgpu copies.
            let target = device.create_render_target([67, 3], format, 1).unwrap();
            device.set_render_target(0, &target).unwrap();
            device.clear(Clear::target(Color::RED)).unwrap();
            assert!(device.read_surface(&target).unwrap() == red.repeat(201), "{format:?}");
            // A channel that a format lacks reads as 1.
            let green = if format == Format::R32F { 255 } else { 0 };
            assert_eq!(device.read_pixels(&target).unwrap().rgba[..2], [255, green], "{format:?}");
        }
    });
}

#[test]
fn multisampling_shades_edges_and_resolves_through_stretch_rect() {
    on_each_backend(|device| {
        let (smooth, depth) = (
            device.create_render_target([4, 4], Format::A8R8G8B8, 4).unwrap(),
            device.create_depth_stencil_surface([4, 4], Format::D24S8, 4).unwrap(),
        );
        device.set_render_target(0, &smooth).unwrap();
        device.set_depth_stencil_surface(&depth).unwrap();
        device.clear(Clear::all(Color::BLACK)).unwrap();
        let mut corners = quad(Rect::new(0, 0, 2, 4), 0.0, Color::WHITE);
        corners.iter_mut().for_each(|corner| corner.position[0] += 0.5);
        draw_quad(device, &corners);

        device.stretch_rect(&smooth, None, &device.back_buffer(), None, Filter::None).unwrap();
        assert_eq!(screen(device), "+W+. +W+. +W+. +W+.");
        assert!(device.read_pixels(&smooth).unwrap().rgba[0].abs_diff(128) <= 1);
    });
}

#[test]
fn a_depth_buffer_with_another_sample_count_is_refused() {
    on_each_backend(|device| {
        let smooth = device.create_render_target([4, 4], Format::A8R8G8B8, 4).unwrap();
        device.set_fvf(CORNER);
        let drawn = device
            .set_render_target(0, &smooth)
            .and_then(|()| device.draw_primitive_up(Primitive::TriangleStrip, 2, &quad(WHOLE, 0.0, Color::RED)));
        assert!(drawn.unwrap_err().to_string().contains("sample"));
    });
}
