//! A frame's transform between its keys, and the mean of several.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};

use super::{Animation, Key};

/// A transform as a scale, then a rotation, then a translation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Srt {
    scale: Vec3,
    rotation: Quat,
    translation: Vec3,
}

impl Srt {
    pub(super) fn of(matrix: Mat4) -> Self {
        let (scale, rotation, translation) = Affine3A::from_mat4(matrix).to_scale_rotation_translation();
        Self { scale, rotation: unit(rotation.into()), translation }
    }

    /// An animation's value at a time. What it has no keys for stays as in `self`.
    pub(super) fn animated(self, animation: &Animation, time: f32) -> Self {
        Self {
            scale: sample(&animation.scales, time, Vec3::lerp).unwrap_or(self.scale),
            rotation: sample(&animation.rotations, time, Quat::slerp).unwrap_or(self.rotation),
            translation: sample(&animation.translations, time, Vec3::lerp).unwrap_or(self.translation),
        }
    }
}

/// Before the first key and after the last, the value is theirs.
fn sample<T: Copy>(keys: &[Key<T>], time: f32, mix: impl Fn(T, T, f32) -> T) -> Option<T> {
    match keys.split_at(keys.partition_point(|key| key.time <= time)) {
        ([.., from], [to, ..]) => Some(mix(from.value, to.value, (time - from.time) / (to.time - from.time))),
        ([.., key], []) | ([], [key, ..]) => Some(key.value),
        ([], []) => None,
    }
}

fn unit(rotation: Vec4) -> Quat {
    rotation.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

/// A weighted sum of transforms.
#[derive(Clone, Copy, Default)]
pub(super) struct Blend {
    scale: Vec3,
    rotation: Vec4,
    translation: Vec3,
    weight: f32,
}

impl Blend {
    pub(super) fn add(&mut self, srt: Srt, weight: f32) {
        let rotation = Vec4::from(srt.rotation);
        // A quaternion and its negative are one rotation, and the nearer of the two gives the shorter way.
        self.rotation += rotation * weight.copysign(self.rotation.dot(rotation));
        self.scale += srt.scale * weight;
        self.translation += srt.translation * weight;
        self.weight += weight;
    }

    /// The weighted mean, if anything was added.
    pub(super) fn mean(self) -> Option<Srt> {
        let Self { scale, rotation, translation, weight } = self;
        (weight > 0.0).then(|| Srt {
            scale: scale / weight,
            rotation: unit(rotation),
            translation: translation / weight,
        })
    }
}

impl From<Srt> for Mat4 {
    fn from(srt: Srt) -> Self {
        Self::from_scale_rotation_translation(srt.scale, srt.rotation, srt.translation)
    }
}
