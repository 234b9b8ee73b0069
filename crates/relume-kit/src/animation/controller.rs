//! From time to a pose: tracks that play animation sets, and their blend.

use std::sync::Arc;

use super::keys::{Blend, Srt};
use super::{AnimationSet, Hierarchy, Pose, Priority, Track};
use crate::{Error, Result};

/// Plays animation sets on tracks, and blends them into a pose. A clone shares the keys, and has its own tracks.
///
/// ```
/// use glam::{Mat4, Vec3};
/// use relume_kit::animation::*;
///
/// let lift = Hierarchy::new(vec![Frame { name: "lift".into(), parent: None, transform: Mat4::IDENTITY }])?;
/// let translations = vec![Key { time: 0.0, value: Vec3::ZERO }, Key { time: 4.0, value: Vec3::Y * 8.0 }];
/// let animations = vec![Animation { frame: "lift".into(), translations, ..Default::default() }];
///
/// let mut controller = AnimationController::new(&lift, vec![AnimationSet { name: "Up".into(), animations }]);
/// controller.advance_time(1.0);
/// assert_eq!(controller.pose().transforms()[0].w_axis.y, 2.0);
/// # Ok::<(), relume_kit::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "ID3DXAnimationController", alias = "CloneAnimationController")]
pub struct AnimationController {
    /// What is playing. At first one track loops the first set.
    pub tracks: Vec<Track>,
    /// The share of the high-priority tracks, from 0 to 1, in a frame that tracks of both priorities move. At first 1.
    #[doc(alias = "SetPriorityBlend")]
    pub priority_blend: f32,
    shared: Arc<Shared>,
}

#[derive(Debug)]
struct Shared {
    hierarchy: Hierarchy,
    rest: Vec<Srt>,
    sets: Vec<AnimationSet>,
    /// For each set, its period and the frame of each of its animations.
    bindings: Vec<(f32, Vec<Option<usize>>)>,
}

impl AnimationController {
    /// Binds animations to frames by name. Those of frames that the hierarchy lacks move nothing.
    #[must_use]
    #[doc(alias = "D3DXCreateAnimationController", alias = "RegisterAnimationSet")]
    pub fn new(hierarchy: &Hierarchy, sets: Vec<AnimationSet>) -> Self {
        let bind = |set: &AnimationSet| {
            (set.period(), set.animations.iter().map(|animation| hierarchy.find(&animation.frame)).collect())
        };
        let bindings = sets.iter().map(bind).collect();
        let rest = hierarchy.frames().iter().map(|frame| Srt::of(frame.transform)).collect();
        let tracks = if sets.is_empty() { Vec::new() } else { vec![Track::new(0)] };
        Self {
            tracks,
            priority_blend: 1.0,
            shared: Arc::new(Shared { hierarchy: hierarchy.clone(), rest, sets, bindings }),
        }
    }

    /// The animation sets, in the order that they were given.
    #[must_use]
    #[doc(alias = "GetAnimationSet")]
    pub fn sets(&self) -> &[AnimationSet] {
        &self.shared.sets
    }

    /// The index of the first set of this name.
    ///
    /// # Errors
    /// If there is none; the message lists the names.
    #[doc(alias = "GetAnimationSetByName")]
    pub fn find_set(&self, name: &str) -> Result<usize> {
        self.sets().iter().position(|set| set.name == name).ok_or_else(|| {
            let names: Vec<_> = self.sets().iter().map(|set| &set.name).collect();
            Error::InvalidCall(format!("there is no animation set `{name}`; the sets are {names:?}"))
        })
    }

    /// Starts a set on a track that gains its weight over some seconds, while all others lose theirs.
    ///
    /// Tracks that have no weight left are dropped. The new track is the last.
    pub fn cross_fade(&mut self, set: usize, seconds: f32) -> &mut Track {
        self.tracks.iter_mut().for_each(|track| track.ramp_weight(0.0, if track.weight > 0.0 { seconds } else { 0.0 }));
        self.tracks.retain(|track| !track.is_silent());
        let mut track = Track::new(set);
        track.weight = 0.0;
        track.ramp_weight(1.0, seconds);
        self.tracks.push_mut(track)
    }

    /// Moves every track on.
    #[doc(alias = "AdvanceTime")]
    pub fn advance_time(&mut self, seconds: f32) {
        self.tracks.iter_mut().for_each(|track| track.advance(seconds));
    }

    /// The weighted mean of the tracks, frame by frame. A frame that none of them moves is at rest.
    #[must_use]
    pub fn pose(&self) -> Pose {
        let Shared { hierarchy, rest, sets, bindings } = &*self.shared;
        let mut blends = vec![[Blend::default(); 2]; rest.len()];
        for track in self.tracks.iter().filter(|track| track.enabled && track.weight > 0.0) {
            let Some((period, frames)) = bindings.get(track.set) else { continue };
            let (time, group) = (track.periodic_position(*period), usize::from(track.priority == Priority::High));
            for (animation, &frame) in sets[track.set].animations.iter().zip(frames) {
                if let Some(frame) = frame {
                    blends[frame][group].add(rest[frame].animated(animation, time), track.weight);
                }
            }
        }
        let mut pose = hierarchy.rest_pose();
        for (transform, groups) in pose.transforms_mut().iter_mut().zip(blends) {
            if let Some(srt) = self.mix_priorities(groups.map(Blend::mean)) {
                *transform = srt.into();
            }
        }
        pose
    }

    fn mix_priorities(&self, groups: [Option<Srt>; 2]) -> Option<Srt> {
        let [Some(low), Some(high)] = groups else { return groups[0].or(groups[1]) };
        let (mut both, share) = (Blend::default(), self.priority_blend.clamp(0.0, 1.0));
        both.add(low, 1.0 - share);
        both.add(high, share);
        both.mean()
    }
}
