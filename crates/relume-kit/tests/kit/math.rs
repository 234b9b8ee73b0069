use glam::camera::lh::{proj::directx::perspective, view::look_at_mat4};
use glam::{Mat4, Quat, Vec3, vec2, vec3};
use relume::Viewport;
use relume_kit::math::*;

fn camera() -> Mat4 {
    perspective(std::f32::consts::FRAC_PI_2, 2.0, 1.0, 100.0) * look_at_mat4(vec3(0.0, 0.0, -10.0), Vec3::ZERO, Vec3::Y)
}

#[test]
fn a_shadow_lands_where_the_light_s_ray_meets_the_plane() {
    let floor = Plane::from_points(Vec3::Y, vec3(0.0, 1.0, 1.0), vec3(1.0, 1.0, 0.0));
    let (light, point) = (vec3(0.0, 5.0, 0.0), vec3(1.0, 3.0, 2.0));
    assert_eq!(floor.intersect_line(light, point), Some(vec3(2.0, 1.0, 4.0)));
    assert_eq!(floor.shadow(light.extend(1.0)) * point.extend(1.0), glam::vec4(4.0, 2.0, 8.0, 2.0));
    assert_eq!(floor.intersect_line(light, light + Vec3::X), None);
    assert_eq!(floor.transform(Mat4::from_translation(Vec3::Y)).dot_coord(light), 3.0);
}

#[test]
fn a_picking_ray_passes_through_the_point_under_its_pixel() {
    let viewport = Viewport { x: 10, y: 20, width: 200, height: 100, min_z: 0.0, max_z: 1.0 };
    let point = vec3(10.0, 5.0, 0.0);
    let screen = project(point, &viewport, camera());
    assert!(screen.truncate().abs_diff_eq(vec2(160.0, 45.0), 1e-3), "{screen}");
    assert!(unproject(screen, &viewport, camera()).abs_diff_eq(point, 1e-3));
    let ray = Ray::through_pixel(screen.truncate(), &viewport, camera());
    assert!(ray.at(ray.origin.distance(point)).abs_diff_eq(point, 1e-3));
}

#[test]
fn rays_meet_only_what_is_ahead() {
    let ray = Ray { origin: vec3(0.0, 0.0, -5.0), direction: Vec3::Z * 2.0 };
    let (cube, ball) =
        (BoundingBox { min: -Vec3::ONE, max: Vec3::ONE }, BoundingSphere { center: Vec3::ZERO, radius: 1.0 });
    assert_eq!((ray.intersect_box(cube), ray.intersect_sphere(ball)), (Some(2.0), Some(2.0)));
    for miss in [Ray { direction: Vec3::NEG_Z, ..ray }, Ray { origin: vec3(2.0, 0.0, -5.0), ..ray }] {
        assert_eq!((miss.intersect_box(cube), miss.intersect_sphere(ball)), (None, None));
    }
}

#[test]
fn a_frustum_keeps_every_box_with_a_visible_corner() {
    let (frustum, mut rng) = (Frustum::from_matrix(camera()), fastrand::Rng::with_seed(1));
    let mut culled = 0;
    for _ in 0..1000 {
        let corner = Vec3::from_array(std::array::from_fn(|_| rng.f32() * 200.0 - 100.0));
        let clip = camera() * corner.extend(1.0);
        let is_visible = clip.x.abs() <= clip.w && clip.y.abs() <= clip.w && (0.0..=clip.w).contains(&clip.z);
        assert_eq!(frustum.contains(corner), is_visible);
        let is_kept = frustum.intersects_box(BoundingBox { min: corner, max: corner + 5.0 });
        assert!(is_kept || !is_visible);
        culled += u32::from(!is_kept);
    }
    assert!(culled > 300);
}

#[test]
fn squad_follows_an_even_turn() {
    let keys = [0.0, 0.5, 1.0, 1.5].map(Quat::from_rotation_y);
    assert!(squad(squad_setup(keys), 0.25).abs_diff_eq(Quat::from_rotation_y(0.625), 1e-4));
}

/// The matrices are those that D3DX's documentation prints, row by row.
#[test]
fn the_manual_s_table_gives_d3dx_s_matrices() {
    use glam::camera::lh::{proj::directx, view};

    let is =
        |ours: Mat4, rows: [[f32; 4]; 4]| assert!(ours.abs_diff_eq(Mat4::from_cols_array_2d(&rows), 1e-5), "{ours}");
    let (height, depth) = (1.0 / 0.4_f32.tan(), 100.0 / 98.0);
    is(
        directx::perspective(0.8, 2.0, 2.0, 100.0),
        [[height / 2.0, 0.0, 0.0, 0.0], [0.0, height, 0.0, 0.0], [0.0, 0.0, depth, 1.0], [0.0, 0.0, -2.0 * depth, 0.0]],
    );
    is(
        directx::orthographic(0.0, 4.0, 0.0, 2.0, 1.0, 11.0),
        [[0.5, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 0.1, 0.0], [-1.0, -1.0, -0.1, 1.0]],
    );
    let looking_along_x = [[0.0, 0.0, 1.0, 0.0], [0.0, 1.0, 0.0, 0.0], [-1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 5.0, 1.0]];
    is(view::look_at_mat4(Vec3::NEG_X * 5.0, Vec3::ZERO, Vec3::Y), looking_along_x);
    let quarter_turn = [[0.0, 0.0, -1.0, 0.0], [0.0, 1.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0]];
    is(Mat4::from_rotation_y(std::f32::consts::FRAC_PI_2), quarter_turn);

    // D3DX rolls first, then pitches, then yaws.
    let turns = Mat4::from_rotation_y(0.3) * Mat4::from_rotation_x(0.5) * Mat4::from_rotation_z(0.7);
    is(Mat4::from_euler(glam::EulerRot::YXZ, 0.3, 0.5, 0.7), turns.to_cols_array_2d());
}
