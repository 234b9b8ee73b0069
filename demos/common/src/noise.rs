//! Repeatable randomness, and textures painted with it.

use glam::{UVec2, Vec2, Vec4, uvec2, vec2};
use relume::{Color, Device, Format, Mips, Texture, TextureDesc};

/// Scrambles a number. It is the output function of O'Neill's PCG, which shaders can compute too.
pub fn hash(number: u32) -> u32 {
    let state = number.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
    let word = ((state >> ((state >> 28) + 4)) ^ state).wrapping_mul(277_803_737);
    (word >> 22) ^ word
}

/// A stream of random numbers that depends on its seed alone.
#[derive(Clone, Debug)]
pub struct Random(pub u32);

impl Random {
    /// The next number, between two bounds.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = hash(self.0);
        low + (high - low) * ((self.0 >> 8) as f32 / 16_777_216.0)
    }

    /// The next unit vector.
    pub fn direction(&mut self) -> glam::Vec3 {
        let z = self.between(-1.0, 1.0);
        (Vec2::from_angle(self.between(0.0, std::f32::consts::TAU)) * (1.0 - z * z).sqrt()).extend(z)
    }
}

/// Gradient noise from about -1 to 1, with `cells` bumps across a unit square that tiles. `cells` is a power of two.
pub fn noise(point: Vec2, cells: u32, seed: u32) -> f32 {
    let point = point * cells as f32;
    let (cell, within) = (point.floor().as_ivec2().as_uvec2(), point - point.floor());
    let slope = |corner: UVec2| {
        let lattice = cell.wrapping_add(corner) & (cells - 1);
        let bits = hash(lattice.x ^ hash(lattice.y ^ (seed << 16)));
        (vec2((bits & 0xFFFF) as f32, (bits >> 16) as f32) / 16384.0 - 2.0).dot(within - corner.as_vec2())
    };
    let ease = within * within * (3.0 - 2.0 * within);
    let row = |y| slope(uvec2(0, y)) * (1.0 - ease.x) + slope(uvec2(1, y)) * ease.x;
    row(0) * (1.0 - ease.y) + row(1) * ease.y
}

/// Octaves of [`noise`], each twice as fine and half as strong as the one before.
pub fn fractal(point: Vec2, cells: u32, octaves: u32, seed: u32) -> f32 {
    (0..octaves).map(|octave| noise(point, cells << octave, seed + octave) / (2 << octave) as f32).sum()
}

/// Like [`fractal`], but from 0 to 1, with sharp crests and smooth valleys.
pub fn ridges(point: Vec2, cells: u32, octaves: u32, seed: u32) -> f32 {
    let mut weight = 1.0;
    let crest = |octave| {
        let height = (1.0 - noise(point, cells << octave, seed + octave).abs()).powi(2) * weight;
        weight = (2.0 * height).min(1.0);
        height / (2 << octave) as f32
    };
    (0..octaves).map(crest).sum()
}

/// 0 at `from`, 1 at `to`, and smooth between.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let along = ((value - from) / (to - from)).clamp(0.0, 1.0);
    along * along * (3.0 - 2.0 * along)
}

/// Three fractals that tile, from coarse to fine, from which shaders make clouds, grass and stone.
pub fn fractals(device: &Device) -> relume::Result<Texture> {
    paint(device, "noise", 256, |at| {
        0.5 + Vec4::new(0.75 * fractal(at, 4, 6, 20), fractal(at, 8, 4, 30), fractal(at, 64, 2, 40), 0.5)
    })
}

/// Makes a square texture from the colour at each texture coordinate.
pub fn paint(device: &Device, label: &str, side: u32, color: impl Fn(Vec2) -> Vec4) -> relume::Result<Texture> {
    let texel = |index| Color::from(color((uvec2(index % side, index / side).as_vec2() + 0.5) / side as f32));
    texture(device, label, [side; 2], &(0..side * side).map(texel).collect::<Vec<_>>())
}

/// Makes a managed texture with mips from rows of texels.
pub fn texture(device: &Device, label: &str, size: [u32; 2], texels: &[Color]) -> relume::Result<Texture> {
    let desc = TextureDesc { label, size, format: Format::A8R8G8B8, mips: Mips::Generated, ..Default::default() };
    device.create_texture_with_data(&desc, relume::bytemuck::cast_slice(texels))
}
