//! The figure's animation sets, sampled into keys as an exporter would.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use relume_kit::animation::{Animation, AnimationSet, Frame, Key};

const KEYS: u32 = 24;
/// One period for all, so that the legs of two sets are in step while they are blended.
const PERIOD: f32 = 1.0;

/// A joint's rotation and how far it rises, from its name, its side (1 for the left) and the phase in radians.
type Motion = fn(&str, f32, f32) -> (Quat, f32);

pub fn sets(frames: &[Frame]) -> Vec<AnimationSet> {
    let motions: [(&str, Motion); 3] = [
        ("Walk", |joint, side, phase| stride(joint, side, phase, 0.0)),
        ("Run", |joint, side, phase| stride(joint, side, phase, 1.0)),
        ("Wave", wave),
    ];
    let set = |(name, motion): (&str, Motion)| AnimationSet {
        name: name.into(),
        animations: frames.iter().map(|frame| sample(frame, motion)).collect(),
    };
    motions.map(set).into()
}

fn sample(frame: &Frame, motion: Motion) -> Animation {
    let (side, joint) = frame.name.split_once(' ').unwrap_or(("", &frame.name));
    let mut animation = Animation { frame: frame.name.clone(), ..Default::default() };
    for part in (0..=KEYS).map(|key| key as f32 / KEYS as f32) {
        let (time, (rotation, rise)) =
            (part * PERIOD, motion(joint, if side == "right" { -1.0 } else { 1.0 }, part * TAU));
        animation.rotations.push(Key { time, value: rotation });
        animation.translations.push(Key { time, value: frame.transform.w_axis.truncate() + Vec3::Y * rise });
    }
    animation
}

/// A walk at a `haste` of 0, and a run at 1. A positive turn about x swings a hanging limb forwards.
fn stride(joint: &str, side: f32, phase: f32, haste: f32) -> (Quat, f32) {
    let (ahead, swinging) = (side * phase.sin(), side * (phase + 0.5).cos());
    let pitch = match joint {
        "thigh" => (0.42 + 0.3 * haste) * ahead + 0.08 + 0.2 * haste,
        "knee" => -0.1 - 0.3 * haste - (0.9 + 0.7 * haste) * (0.5 + 0.5 * swinging).powi(2),
        "ankle" => 0.15 * ahead,
        "shoulder" => -(0.35 + 0.4 * haste) * ahead,
        "elbow" => 0.35 + 1.1 * haste - 0.2 * ahead,
        "chest" => return (Quat::from_rotation_y(0.2 * ahead) * Quat::from_rotation_x(-0.03 - 0.2 * haste), 0.0),
        "head" => return (Quat::from_rotation_y(-0.12 * ahead), 0.0),
        _ => return (Quat::from_rotation_y(-0.08 * ahead), (0.07 * haste - 0.05) * ahead * ahead - 0.03 * haste),
    };
    (Quat::from_rotation_x(pitch), 0.0)
}

fn wave(joint: &str, side: f32, phase: f32) -> (Quat, f32) {
    let roll = match joint {
        "shoulder" if side < 0.0 => -1.7 - 0.1 * phase.sin(),
        "elbow" if side < 0.0 => -1.1 - 0.45 * phase.sin(),
        "chest" => -0.05,
        "head" => 0.1 + 0.04 * phase.sin(),
        "thigh" => 0.04 * side,
        _ => 0.0,
    };
    (Quat::from_rotation_z(roll), 0.0)
}
