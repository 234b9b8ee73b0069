//! Whatever befalls the device, a run ends in the same picture.

use relume::{Backend, Device};
use relume_app::testing::{Tolerance, assert_same};

use crate::{BACKENDS, SIZE, STEP, Scene, TIME, picture_at};

/// Runs frames that end at [`TIME`], losing the device before each, and compares each with a run that is left alone.
fn survives(kind: &str, losses: u32, lose: impl Fn(&mut Device, &mut fastrand::Rng)) {
    let mut random = fastrand::Rng::with_seed(5);
    for scene in Scene::all() {
        for &backend in BACKENDS {
            let times = (0..=losses).rev().map(|left| TIME - left as f32 * STEP);
            let mut runner = scene.start(backend);
            let calm: Vec<_> = times.clone().map(|time| picture_at(&mut runner, time)).collect();

            runner = scene.start(backend);
            for (frame, (time, expected)) in times.zip(&calm).enumerate() {
                lose(runner.device(), &mut random);
                let name = format!("{}-{backend}-{kind}-loss-{frame}", scene.name());
                assert_same(&picture_at(&mut runner, time), expected, &name, Tolerance::EXACT);
            }
            assert!(runner.resets() >= u64::from(losses / 3), "{} was reset {} times", scene.name(), runner.resets());
        }
    }
}

#[test]
fn every_demo_survives_simulated_losses_at_any_call() {
    // Most frames have few calls, and some have dozens.
    survives("simulated", 20, |device, random| {
        let most = [3, 3, 7, 32][random.usize(..4)];
        device.simulate_loss_at(random.u32(1..=most).into());
    });
}

#[test]
fn every_demo_survives_real_losses() {
    survives("real", 6, |device, random| {
        if random.u8(..4) > 0 {
            device.destroy_gpu_device();
        }
    });
}

#[test]
fn every_demo_survives_a_resize() {
    for scene in Scene::all() {
        let expected = picture_at(&mut scene.start(BACKENDS[0]), TIME);
        let mut runner = scene.start_on(scene.desc(BACKENDS[0], [1, 37]));
        picture_at(&mut runner, TIME - STEP);
        runner.reset_with(|desc| desc.size = SIZE).unwrap();
        assert_same(&picture_at(&mut runner, TIME), &expected, &format!("{}-resized", scene.name()), Tolerance::EXACT);
    }
}

#[test]
#[cfg_attr(any(windows, target_vendor = "apple"), ignore = "needs Vulkan and OpenGL")]
fn every_demo_moves_from_vulkan_to_opengl_and_back() {
    for scene in Scene::all() {
        let mut runner = scene.start(Backend::Vulkan);
        picture_at(&mut runner, TIME - 2.0 * STEP);
        for (backend, time) in [(Backend::Gl, TIME - STEP), (Backend::Vulkan, TIME)] {
            runner.switch_to(backend).unwrap();
            assert_eq!(runner.device().caps().backend, backend);
            let (moved, native) = (picture_at(&mut runner, time), picture_at(&mut scene.start(backend), time));
            assert_same(&moved, &native, &format!("{}-moved-to-{backend}", scene.name()), Tolerance::EXACT);
        }
    }
}

#[test]
fn a_move_that_fails_leaves_the_demo_running() {
    let mut runner = Scene::new("fire", None).start(BACKENDS[0]);
    let before = picture_at(&mut runner, TIME);
    let foreign = if cfg!(windows) { Backend::Metal } else { Backend::Dx12 };
    assert!(runner.switch_to(foreign).is_err());
    assert_eq!(picture_at(&mut runner, TIME), before);
}
