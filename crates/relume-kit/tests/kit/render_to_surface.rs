use glam::camera::lh::proj::directx::perspective;
use glam::{Vec3, vec3};
use relume::*;
use relume_kit::{RenderToSurface, cube_face_view};

use crate::canvas::*;

#[test]
fn a_scene_leaves_targets_viewport_and_scissor_as_they_were() {
    let mut device = canvas(4, 1);
    let (viewport, scissor) = (Viewport::of_size([2, 1]), Rect::new(1, 0, 3, 1));
    device.set_viewport(viewport);
    device.set_scissor_rect(scissor);
    let large = device.create_render_target([16, 16], Format::A8R8G8B8, 1).unwrap();
    let mut offscreen = RenderToSurface::new(Some(Format::D24S8));
    offscreen.begin_scene(&mut device, &large).unwrap();
    device.clear(Clear::all(Color::GREEN)).unwrap();
    offscreen.end_scene(&mut device).unwrap();

    assert_eq!((device.get_viewport(), device.get_scissor_rect()), (viewport, scissor));
    assert_eq!(device.read_pixels(&large).unwrap().rgba, [0, 255, 0, 255].repeat(256));
    device.clear(Clear::all(Color::RED)).unwrap();
    assert_eq!(sketch(&mut device), ["RR.."]);
}

#[test]
fn a_managed_cube_gets_its_faces_and_keeps_them_through_a_reset() {
    let mut device = canvas(1, 1);
    let desc = TextureDesc { size: [2, 2], kind: TextureKind::Cube, format: Format::A8R8G8B8, ..Default::default() };
    let cube = device.create_texture(&desc).unwrap();
    let red = |face: CubeFace| 40 * face.to_raw() as u8;
    let mut offscreen = RenderToSurface::new(Some(Format::D24S8));
    let fill = |device: &mut Device, face| {
        Ok::<_, relume_kit::Error>(device.clear(Clear::all(Color::rgb(red(face), 0, 0)))?)
    };
    offscreen.draw_cube(&mut device, &cube, fill).unwrap();

    offscreen.on_lost_device();
    device.reset(&device.desc().clone()).unwrap();
    for &face in CubeFace::ALL {
        assert_eq!(device.read_pixels(&cube.face(face, 0).unwrap()).unwrap().rgba, [red(face), 0, 0, 255].repeat(4));
    }
}

#[test]
fn a_faces_camera_sees_a_direction_where_cube_sampling_reads_it() {
    // The directions of the point at u = 0.75, v = 0.625 on each face, by Direct3D's rules for cube maps.
    let directions = [
        vec3(1.0, -0.25, -0.5),
        vec3(-1.0, -0.25, 0.5),
        vec3(0.5, 1.0, 0.25),
        vec3(0.5, -1.0, -0.25),
        vec3(0.5, -0.25, 1.0),
        vec3(-0.5, -0.25, -1.0),
    ];
    for (&face, direction) in CubeFace::ALL.iter().zip(directions) {
        let to_clip = perspective(90f32.to_radians(), 1.0, 0.1, 9.0) * cube_face_view(face, Vec3::ONE);
        assert!(
            to_clip.project_point3(Vec3::ONE + direction).truncate().abs_diff_eq([0.5, -0.25].into(), 1e-5),
            "{face:?}"
        );
    }
}
