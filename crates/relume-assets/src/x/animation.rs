//! `AnimationSet` and the objects inside it.

use glam::{Mat4, Quat, Vec3};

use super::parser::{Child, Lexer, Object, Parser, text};
use super::{Animation, AnimationSet, Key};
use crate::error::Result;

/// What D3DX assumes in a file without `AnimTicksPerSecond`. It is 3ds Max's clock.
const DEFAULT_TICKS_PER_SECOND: f32 = 4800.0;

/// Collects animation sets. Their times are in ticks until the whole file is read, since the rate may come last.
#[derive(Default)]
pub(super) struct AnimationReader {
    /// Each set, with the rate that was in force at its end.
    sets: Vec<(AnimationSet, Option<f32>)>,
    /// Animations outside any set, as DirectX 5's tools wrote them.
    loose: Vec<Animation>,
    ticks_per_second: Option<f32>,
}

impl AnimationReader {
    pub fn ticks_per_second<'a>(&mut self, parser: &mut Parser<'a, impl Lexer<'a>>) -> Result<()> {
        self.ticks_per_second = Some(parser.float()?).filter(|&rate| rate > 0.0);
        parser.finish()
    }

    pub fn set<'a>(&mut self, parser: &mut Parser<'a, impl Lexer<'a>>, object: Object<'a>) -> Result<()> {
        let mut set = AnimationSet { name: text(object.name), animations: Vec::new() };
        parser.children(&["Animation", "AnimTicksPerSecond"], |parser, child| match child.is("Animation") {
            true => parser.animation().map(|animation| set.animations.push(animation)),
            false => self.ticks_per_second(parser),
        })?;
        self.sets.push((set, self.ticks_per_second));
        Ok(())
    }

    pub fn loose_animation<'a>(&mut self, parser: &mut Parser<'a, impl Lexer<'a>>) -> Result<()> {
        parser.animation().map(|animation| self.loose.push(animation))
    }

    pub fn into_sets(mut self) -> Vec<AnimationSet> {
        // Where there are sets, loose animations are there for the sets to refer to.
        if self.sets.is_empty() && !self.loose.is_empty() {
            self.sets.push((AnimationSet { name: String::new(), animations: self.loose }, None));
        }
        let to_seconds = |(mut set, rate): (AnimationSet, Option<f32>)| {
            let rate = rate.or(self.ticks_per_second).unwrap_or(DEFAULT_TICKS_PER_SECOND);
            for animation in &mut set.animations {
                put_in_order(&mut animation.scales, rate);
                put_in_order(&mut animation.rotations, rate);
                put_in_order(&mut animation.translations, rate);
            }
            set
        };
        self.sets.into_iter().map(to_seconds).collect()
    }
}

fn put_in_order<T>(keys: &mut [Key<T>], ticks_per_second: f32) {
    keys.iter_mut().for_each(|key| key.time /= ticks_per_second);
    keys.sort_by(|a, b| a.time.total_cmp(&b.time));
}

impl<'a, L: Lexer<'a>> Parser<'a, L> {
    fn animation(&mut self) -> Result<Animation> {
        let mut animation = Animation::default();
        while let Some(child) = self.child()? {
            match child {
                // The frame is looked up when the animation plays, and may be in another file.
                Child::Reference(frame) => animation.frame = text(frame),
                Child::Object(_) => self.enter(child, &["AnimationKey", "Frame"], &mut |parser, child| {
                    if child.is("AnimationKey") {
                        return parser.keys(&mut animation);
                    }
                    animation.frame = text(child.name);
                    parser.place(child, None)
                })?,
            }
        }
        Ok(animation)
    }

    fn keys(&mut self, animation: &mut Animation) -> Result<()> {
        let kind = self.integer()?;
        // The reference gives matrices the type 3, and D3DX writes 4.
        let values = [4, 3, 3, 16, 16].get(kind as usize).copied();
        let values = values.ok_or_else(|| self.malformed(format!("{kind} is not a type of animation key")))?;
        for _ in 0..self.count(5)? {
            // A DWORD, but scenes that start before frame 0 are exported with negative times.
            let ticks = self.number()?;
            let time = if ticks > f64::from(i32::MAX) { (ticks as u32).cast_signed() as f32 } else { ticks as f32 };
            let given = self.integer()?;
            if given != values {
                return Err(self.malformed(format!("a key of type {kind} has {values} values, and not {given}")));
            }
            match kind {
                0 => {
                    let [w, x, y, z] = self.floats()?;
                    animation.rotations.push(Key { time, value: unit(Quat::from_xyzw(-x, -y, -z, w)) });
                }
                1 => animation.scales.push(Key { time, value: self.vector()? }),
                2 => animation.translations.push(Key { time, value: self.vector()? }),
                _ => {
                    let (scale, rotation, translation) = decompose(self.matrix()?);
                    animation.scales.push(Key { time, value: scale });
                    animation.rotations.push(Key { time, value: rotation });
                    animation.translations.push(Key { time, value: translation });
                }
            }
        }
        self.finish()
    }
}

/// A key that scales to nothing has no rotation to find, and gets none in place of NaN.
fn decompose(matrix: Mat4) -> (Vec3, Quat, Vec3) {
    let (scale, rotation, translation) = glam::Affine3A::from_mat4(matrix).to_scale_rotation_translation();
    (scale, unit(rotation), translation)
}

fn unit(rotation: Quat) -> Quat {
    glam::Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}
