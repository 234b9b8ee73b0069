//! The techniques with geometry shaders, against their twins without.

use relume::{DeviceDesc, Tier};
use relume_app::Key;
use relume_app::testing::{Tolerance, assert_same};

use crate::{BACKENDS, SIZE, STEP, Scene, TIME, picture_at};

#[test]
fn expanded_trees_match_instanced_ones() {
    for &backend in BACKENDS {
        let [instanced, expanded] = ["Instanced", "Expanded"].map(|technique| {
            let mut scene = Scene::new("trees", Some(technique));
            scene.settings.count = Some(300);
            picture_at(&mut scene.start(backend), TIME)
        });
        assert_same(
            &expanded,
            &instanced,
            &format!("trees-expanded-{backend}"),
            Tolerance::Pixels { levels: 1, share: 0.999 },
        );
    }
}

#[test]
fn the_streamed_fire_matches_the_point_sprites_after_births_and_deaths() {
    for &backend in BACKENDS {
        let [sprites, streamed] = ["PointSprites", "StreamOutput"].map(|technique| {
            let mut runner = Scene::new("fire", Some(technique)).start(backend);
            [0.0, 1.0, 2.5].into_iter().try_for_each(|time| runner.frame(time, STEP)).unwrap();
            picture_at(&mut runner, 3.0)
        });
        assert_same(&streamed, &sprites, &format!("fire-streamed-{backend}"), Tolerance::CLOSE);
    }
}

#[test]
fn on_the_uniform_tier_the_key_passes_over_a_technique_with_a_geometry_shader() {
    let scene = Scene::new("fire", None);
    let mut runner = scene.start_on(DeviceDesc { tier: Some(Tier::Uniform), ..scene.desc(BACKENDS[0], SIZE) });
    let before = picture_at(&mut runner, TIME);
    runner.input().set_key(Key::KeyT, true);
    assert_eq!(picture_at(&mut runner, TIME), before);
}
