use std::f32::consts::FRAC_PI_2;

use glam::{Mat4, Quat, Vec3, vec3};
use relume_kit::animation::*;

fn keys<T>(keys: impl IntoIterator<Item = (f32, T)>) -> Vec<Key<T>> {
    keys.into_iter().map(|(time, value)| Key { time, value }).collect()
}

/// An arm with a hand one unit along x. `Slide` moves the arm from x = 0 to 8 in 4 seconds, `Hold` keeps it at
/// x = 100, and `Turn` turns it a quarter about z in 2 seconds.
fn controller() -> AnimationController {
    let frame =
        |name: &str, parent, x| Frame { name: name.into(), parent, transform: Mat4::from_translation(Vec3::X * x) };
    let hierarchy = Hierarchy::new(vec![frame("arm", None, -5.0), frame("hand", Some(0), 1.0)]).unwrap();
    let set = |name: &str, translations, rotations| {
        let arm = Animation { frame: "arm".into(), translations, rotations, ..Default::default() };
        AnimationSet { name: name.into(), animations: vec![Animation { frame: "tail".into(), ..arm.clone() }, arm] }
    };
    let sets = vec![
        set("Slide", keys([(0.0, Vec3::ZERO), (4.0, Vec3::X * 8.0)]), vec![]),
        set("Hold", keys([(0.0, Vec3::X * 100.0)]), vec![]),
        set("Turn", vec![], keys([(0.0, Quat::IDENTITY), (2.0, -Quat::from_rotation_z(FRAC_PI_2))])),
    ];
    AnimationController::new(&hierarchy, sets)
}

fn arm_x(controller: &AnimationController) -> f32 {
    controller.pose().transforms()[0].w_axis.x
}

#[test]
fn each_playback_ends_in_its_own_way() {
    for (playback, after, before) in
        [(Playback::Loop, 2.0, 6.0), (Playback::Once, 8.0, 0.0), (Playback::PingPong, 6.0, 2.0)]
    {
        let mut controller = controller();
        controller.tracks[0].playback = playback;
        controller.advance_time(5.0);
        assert_eq!(arm_x(&controller), after, "{playback:?}");
        controller.tracks[0].speed = -2.0;
        controller.advance_time(3.0);
        assert_eq!(arm_x(&controller), before, "{playback:?}");
    }
}

#[test]
fn a_rotation_takes_the_short_way_carries_its_children_and_keeps_the_rest_translation() {
    let mut controller = controller();
    controller.tracks = vec![Track::new(controller.find_set("Turn").unwrap())];
    controller.advance_time(1.0);
    let hand = controller.pose().world_transforms(Mat4::from_translation(Vec3::Z))[1].transform_point3(Vec3::ZERO);
    assert!(hand.abs_diff_eq(vec3(-5.0 + 0.5_f32.sqrt(), 0.5_f32.sqrt(), 1.0), 1e-5), "{hand}");
}

#[test]
fn tracks_are_averaged_by_weight_and_then_by_priority() {
    let mut controller = controller();
    controller.tracks.push(Track::new(1));
    controller.tracks[0].weight = 3.0;
    assert_eq!(arm_x(&controller), 25.0);
    controller.tracks[1].priority = Priority::High;
    controller.priority_blend = 0.5;
    assert_eq!(arm_x(&controller), 50.0);
    controller.tracks[0].enabled = false;
    assert_eq!(arm_x(&controller), 100.0);
    controller.tracks[1].set = 99;
    assert_eq!(arm_x(&controller), -5.0);
}

#[test]
fn a_cross_fade_hands_over_steadily_and_leaves_no_tracks_behind() {
    let mut controller = controller();
    controller.tracks[0].speed = 0.0;
    controller.cross_fade(1, 2.0);
    let steps = [0.5, 0.5, 9.0].map(|seconds| {
        controller.advance_time(seconds);
        arm_x(&controller).round()
    });
    assert_eq!(steps, [25.0, 50.0, 100.0]);
    (0..100).for_each(|_| _ = controller.cross_fade(0, 1.0));
    assert_eq!(controller.tracks.len(), 2);
}

#[test]
fn wrong_names_and_parents_are_errors() {
    let message = controller().find_set("Jump").unwrap_err().to_string();
    assert_eq!(message, r#"there is no animation set `Jump`; the sets are ["Slide", "Hold", "Turn"]"#);
    assert!(Hierarchy::new(vec![Frame { name: "loop".into(), parent: Some(0), transform: Mat4::IDENTITY }]).is_err());
}
