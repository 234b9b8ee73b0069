//! The draw list of `scene`, sorted as a game would sort it: by render target, then by effect.

use std::ops::Range;

use glam::{Mat4, Vec2, vec2};

use super::draws::{hash, place};

pub const MESHES: u32 = 1000;
pub const TEXTURES: u32 = 4000;
pub const EFFECTS: u32 = 30;
/// Render targets beside the back buffer. Target `n` is sampled as texture `TEXTURES + n`.
pub const TARGETS: u32 = 8;
pub const TARGET_SIZE: [u32; 2] = [256, 256];

#[derive(Clone, Copy)]
pub struct Object {
    pub effect: usize,
    pub mesh: usize,
    pub texture: usize,
    centre: Vec2,
    half_size: f32,
}

impl Object {
    #[inline(always)]
    pub fn world(&self) -> Mat4 {
        place(self.centre, Vec2::splat(self.half_size))
    }
}

/// The draws of each target, and last those of the back buffer, which gets half of them.
pub fn passes(draws: u32) -> Vec<Range<u32>> {
    let share = draws / (2 * TARGETS);
    (0..=TARGETS).map(|pass| pass * share..if pass == TARGETS { draws } else { (pass + 1) * share }).collect()
}

pub fn objects(draws: u32) -> Vec<Object> {
    let of_pass = |(pass, draws): (u32, Range<u32>)| draws.clone().map(move |i| object(i, pass, &draws));
    (0..).zip(passes(draws)).flat_map(of_pass).collect()
}

fn object(i: u32, pass: u32, draws: &Range<u32>) -> Object {
    let (nth, count) = (i - draws.start, draws.end - draws.start);
    let side = (count - 1).isqrt() + 1;
    let samples_a_target = pass > 0 && nth.is_multiple_of(8);
    // 1237 is prime, so the textures come in a shuffled order and none repeats early.
    let texture = if samples_a_target { TEXTURES + nth / 8 % pass } else { i * 1237 % TEXTURES };
    Object {
        effect: (nth * EFFECTS / count) as usize,
        mesh: (hash(i) % MESHES) as usize,
        texture: texture as usize,
        centre: (vec2((nth % side) as f32, (nth / side) as f32) * 2.0 + 1.0) / side as f32 - 1.0,
        half_size: 0.8 / side as f32,
    }
}
