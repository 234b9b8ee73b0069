//! Whatever befalls the device, a run shows the same pictures.

use relume::Backend;
use relume_app::testing::{Tolerance, assert_same};

use crate::{BACKENDS, SIZE, STEP, Scene, TIME, picture_at, times};

/// Something befalls each frame. Where there are two backends, the run spends half of its frames on each.
#[test]
fn every_demo_survives_losses_at_any_call_and_moves_between_backends() {
    let mut random = fastrand::Rng::with_seed(5);
    for scene in Scene::all() {
        let calm: Vec<_> = BACKENDS.iter().map(|&backend| scene.calm_run(backend)).collect();
        let (mut runner, mut on) = (scene.start(BACKENDS[0]), 0);
        for (frame, time) in times().enumerate() {
            let resets = runner.resets();
            match frame % 4 {
                // Before the first frame, the number of its draws is not known yet.
                0 | 2 => {
                    let calls = runner.device().stats().draws + 2;
                    runner.device().simulate_loss_at(random.u64(1..=calls));
                }
                1 => runner.device().destroy_gpu_device(),
                _ => {
                    on = (on + 1) % BACKENDS.len();
                    runner.switch_to(BACKENDS[on]).unwrap();
                }
            }
            let name = format!("{}-{}-upset-{frame}", scene.name(), BACKENDS[on]);
            assert_same(&picture_at(&mut runner, time), &calm[on][frame], &name, Tolerance::EXACT);
            assert_eq!((runner.resets(), runner.device().caps().backend), (resets + 1, BACKENDS[on]), "{name}");
        }
    }
}

#[test]
fn every_demo_survives_a_resize() {
    for scene in Scene::all() {
        let mut runner = scene.start_on(scene.desc(BACKENDS[0], [1, 37]));
        picture_at(&mut runner, TIME - STEP);
        runner.reset_with(|desc| desc.size = SIZE).unwrap();
        let name = format!("{}-resized", scene.name());
        assert_same(&picture_at(&mut runner, TIME), &scene.picture(BACKENDS[0]), &name, Tolerance::EXACT);
    }
}

#[test]
fn a_move_that_fails_leaves_the_demo_running() {
    let scene = Scene::new("fire", None);
    let mut runner = scene.start(BACKENDS[0]);
    let foreign = if cfg!(windows) { Backend::Metal } else { Backend::Dx12 };
    assert!(runner.switch_to(foreign).is_err());
    assert_eq!(picture_at(&mut runner, TIME), scene.picture(BACKENDS[0]));
}
