use std::assert_matches;

use glam::camera::lh::{proj::directx::orthographic, view::look_at_mat4};
use glam::{Mat4, Vec3, vec3};
use relume::*;
use relume_kit::{Error, Sprite, SpriteDesc, SpriteFlags};

use crate::canvas::*;

const QUARTERS: [Color; 4] = [Color::RED, Color::GREEN, Color::BLUE, Color::WHITE];

fn batch(device: &mut Device, flags: SpriteFlags, transform: Mat4, sprites: &[(&Texture, SpriteDesc)]) {
    let mut sprite = Sprite::new();
    sprite.set_transform(transform);
    sprite.begin(device, flags).unwrap();
    sprites.iter().for_each(|(texture, desc)| sprite.draw(texture, desc).unwrap());
    sprite.end(device).unwrap();
}

#[test]
fn texels_land_on_pixels_under_both_conventions_and_in_any_viewport() {
    for conventions in [Conventions::Direct3D9, Conventions::Direct3D10] {
        let mut device = Device::new(&DeviceDesc { conventions, ..DeviceDesc::headless(8, 4) }).unwrap();
        device.clear(Clear::all(Color::BLACK)).unwrap();
        device.set_viewport(Viewport { x: 1, y: 1, ..Viewport::of_size([7, 3]) });
        let quarters = texture(&device, [2, 2], &QUARTERS);
        let tinted =
            SpriteDesc { source: Some(Rect::new(1, 1, 2, 2)), color: Color::GREEN, ..SpriteDesc::at(6.0, 3.0) };
        batch(
            &mut device,
            SpriteFlags::empty(),
            Mat4::IDENTITY,
            &[(&quarters, SpriteDesc::at(2.0, 1.0)), (&quarters, tinted)],
        );
        assert_eq!(sketch(&mut device), ["........", "..RG....", "..BW....", "......G."]);
    }
}

#[test]
fn the_transform_turns_a_sprite_about_its_centre() {
    let mut device = canvas(4, 4);
    let quarters = texture(&device, [2, 2], &QUARTERS);
    let turn = Mat4::from_translation(vec3(2.0, 2.0, 0.0)) * Mat4::from_rotation_z(std::f32::consts::FRAC_PI_2);
    batch(
        &mut device,
        SpriteFlags::empty(),
        turn,
        &[(&quarters, SpriteDesc { center: vec3(1.0, 1.0, 0.0), ..Default::default() })],
    );
    assert_eq!(sketch(&mut device), ["....", ".BR.", ".WG.", "...."]);
}

#[test]
fn the_sort_order_decides_what_ends_on_top() {
    let mut device = canvas(1, 1);
    device.set_render_state(RenderState::ZEnable(false));
    let [red, green] = [Color::RED, Color::GREEN].map(|color| texture(&device, [1, 1], &[color]));
    let at = |z: f32| SpriteDesc { position: Vec3::Z * z, ..Default::default() };
    let orders = [
        (SpriteFlags::empty(), [0.1, 0.2, 0.3], "R"),
        (SpriteFlags::SORT_TEXTURE, [0.1, 0.2, 0.3], "G"),
        (SpriteFlags::SORT_DEPTH_BACK_TO_FRONT, [0.2, 0.1, 0.3], "G"),
        (SpriteFlags::SORT_DEPTH_FRONT_TO_BACK, [0.2, 0.3, 0.1], "G"),
        (SpriteFlags::SORT_DEPTH_BACK_TO_FRONT | SpriteFlags::SORT_TEXTURE, [0.2, 0.3, 0.1], "R"),
    ];
    for (flags, [a, b, c], top) in orders {
        batch(&mut device, flags, Mat4::IDENTITY, &[(&red, at(a)), (&green, at(b)), (&red, at(c))]);
        assert_eq!(sketch(&mut device), [top], "{flags:?}");
    }
}

#[test]
fn a_billboard_faces_a_camera_that_would_see_it_edge_on() {
    let mut device = canvas(8, 8);
    let white = texture(&device, [4, 2], &[Color::WHITE; 8]);
    device.set_transform(Transform::View, look_at_mat4(Vec3::X * 5.0, Vec3::ZERO, Vec3::Y));
    device.set_transform(Transform::Projection, orthographic(-4.0, 4.0, -4.0, 4.0, 0.0, 10.0));
    let sprites = [(&white, SpriteDesc { center: vec3(2.25, 0.75, 0.0), ..Default::default() })];
    batch(&mut device, SpriteFlags::OBJECT_SPACE, Mat4::IDENTITY, &sprites);
    assert!(inked(&mut device).is_empty());
    batch(&mut device, SpriteFlags::OBJECT_SPACE | SpriteFlags::BILLBOARD, Mat4::IDENTITY, &sprites);
    assert_eq!(inked(&mut device), Rect::new(2, 3, 6, 5));
}

#[test]
fn ten_thousand_sprites_are_one_draw() {
    let mut device = canvas(100, 100);
    let white = texture(&device, [1, 1], &[Color::WHITE]);
    let sprites: Vec<_> = (0..10_000).map(|n| (&white, SpriteDesc::at((n % 100) as f32, (n / 100) as f32))).collect();
    batch(&mut device, SpriteFlags::ALPHA_BLEND, Mat4::IDENTITY, &sprites);
    device.present().unwrap();
    assert_eq!((device.stats().draws_sent, device.stats().triangles), (1, 20_000));
    assert_eq!(sketch(&mut device).concat(), "W".repeat(10_000));
}

#[test]
fn sprites_keep_the_callers_state_and_survive_a_loss() {
    let mut device = canvas(8, 8);
    let (quarters, mut sprite) = (texture(&device, [2, 2], &QUARTERS), Sprite::new());
    sprite.set_transform(Mat4::from_scale(Vec3::splat(3.0)));
    assert_stands_alone(&mut device, |device| {
        sprite.begin(device, SpriteFlags::ALPHA_BLEND).unwrap();
        sprite.draw(&quarters, &SpriteDesc::default()).unwrap();
        sprite.end(device).unwrap();
    });
}

#[test]
fn calls_out_of_order_are_errors() {
    let (mut device, mut sprite) = (canvas(1, 1), Sprite::new());
    assert_matches!(sprite.end(&mut device), Err(Error::NotBegun { .. }));
    sprite.begin(&mut device, SpriteFlags::empty()).unwrap();
    assert_matches!(sprite.begin(&mut device, SpriteFlags::empty()), Err(Error::AlreadyBegun { .. }));
}
