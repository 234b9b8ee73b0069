//! What the demos draw.

use relume::Tier;
use relume::glam::vec2;
use relume_app::testing::{Tolerance, assert_matches, assert_same};
use relume_app::{Key, MouseButton, Picture};

use crate::{BACKENDS, SIZE, Scene, TIME, picture_at};

/// Two implementations of Direct3D 9 differ by 1.6 on the wireframes, and waves that are one frame late by 2.6.
const LINES: Tolerance = Tolerance::Blocks { levels: 2.0 };

fn path_of(name: &str) -> String {
    format!("{}/tests/demos/pictures/{name}.png", env!("CARGO_MANIFEST_DIR"))
}

/// The `direct3d-` pictures were drawn by an implementation of Direct3D 9, so `RELUME_UPDATE` leaves them alone.
#[test]
fn waves_and_meshes_match_direct3d() {
    let cases = [
        ("waves", None, 0.0, "direct3d-waves-0", LINES),
        ("waves", None, 1.5, "direct3d-waves-1.5", LINES),
        ("waves", Some("Solid"), 0.0, "direct3d-waves-solid-0", Tolerance::CLOSE),
        ("meshes", None, 0.0, "direct3d-meshes", LINES),
    ];
    for (demo, technique, time, name, tolerance) in cases {
        let (scene, expected) = (Scene::new(demo, technique), Picture::load(path_of(name)).unwrap());
        for &backend in BACKENDS {
            let picture = picture_at(&mut scene.start_on(scene.desc(backend, expected.size())), time);
            assert_same(&picture, &expected, &format!("{name}-{backend}"), tolerance);
        }
    }
}

#[test]
fn every_other_scene_draws_its_picture_on_every_backend() {
    for scene in Scene::all().filter(|scene| !["waves", "waves-solid", "meshes"].contains(&&*scene.name())) {
        for &backend in BACKENDS {
            println!("{} on {backend}", scene.name());
            assert_matches(&scene.picture(backend), path_of(&scene.name()), LINES);
        }
    }
}

#[test]
fn every_fx_file_draws_what_its_wgsl_twin_draws() {
    for mut scene in Scene::all() {
        let from_wgsl = scene.picture(BACKENDS[0]);
        scene.settings.fx = true;
        let from_fx = picture_at(&mut scene.start(BACKENDS[0]), TIME);
        assert_same(
            &from_fx,
            &from_wgsl,
            &format!("{}-fx", scene.name()),
            Tolerance::Pixels { levels: 1, share: 0.999 },
        );
    }
}

#[test]
fn the_direct3d_9_demos_run_on_the_lowest_tier() {
    for scene in ["waves", "meshes", "trees", "fire", "skinning"].map(|demo| Scene::new(demo, None)) {
        let desc = relume::DeviceDesc { tier: Some(Tier::Uniform), ..scene.desc(BACKENDS[0], SIZE) };
        let (lowest, best) = (picture_at(&mut scene.start_on(desc), TIME), scene.picture(BACKENDS[0]));
        assert_same(&lowest, &best, &format!("{}-uniform", scene.name()), Tolerance::CLOSE);
    }
}

#[test]
fn the_meshes_are_29_draws_that_merge() {
    let mut runner = Scene::new("meshes", None).start(BACKENDS[0]);
    picture_at(&mut runner, TIME);
    let stats = runner.device().stats();
    assert_eq!(stats.draws, 29);
    assert!(stats.draws_sent <= 3, "{} draws were sent", stats.draws_sent);
}

#[test]
fn keys_and_the_mouse_change_the_picture() {
    let mut runner = Scene::new("waves", None).start(BACKENDS[0]);
    let wireframe = picture_at(&mut runner, TIME);
    runner.input().set_key(Key::KeyT, true);
    let solid = picture_at(&mut runner, TIME);
    assert_ne!(solid, wireframe);
    assert_eq!(solid, Scene::new("waves", Some("Solid")).picture(BACKENDS[0]));

    runner.input().move_mouse(vec2(0.0, 0.0), 1.0);
    runner.input().set_button(MouseButton::Left, true);
    runner.input().move_mouse(vec2(30.0, 0.0), 1.0);
    assert_ne!(picture_at(&mut runner, TIME), solid);
}

#[test]
fn a_click_on_a_gem_takes_it_and_a_click_elsewhere_does_nothing() {
    let mut runner = Scene::new("showcase", None).start(BACKENDS[0]);
    let mut click = |x, y| {
        runner.input().move_mouse(vec2(x as f32, y as f32), 1.0);
        runner.input().set_button(MouseButton::Left, true);
        runner.input().set_button(MouseButton::Left, false);
        picture_at(&mut runner, TIME)
    };
    let before = click(5, 5);
    assert_eq!(before, Scene::new("showcase", None).picture(BACKENDS[0]));

    let pinkness = |picture: &Picture, (x, y)| {
        let [red, green, blue] = picture.pixel(x, y).map(i32::from);
        red + blue - 2 * green
    };
    let pixels = (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| (x, y)));
    let on_gem = pixels.filter(|&(x, y)| before.pixel(x, y)[1] > 110).max_by_key(|&at| pinkness(&before, at)).unwrap();
    let after = click(on_gem.0, on_gem.1);
    assert!(pinkness(&before, on_gem) > 150 && pinkness(&after, on_gem) < 60, "{on_gem:?}");
}
