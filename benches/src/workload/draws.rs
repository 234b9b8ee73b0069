//! What draw `i` of a frame uses. Every implementation calls these inside its timed loop.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec4, vec2, vec4};
use relume::Color;

/// How many meshes, and how many textures, the lattice's draws pick from.
pub const CHOICES: u32 = 64;
pub const THRASH_EFFECTS: u32 = 16;
/// The draws between two changes of state in `states`.
pub const STATE_RUN: u32 = 16;

const HALF_SIZE: Vec2 = vec2(0.0015, 0.0025);

/// Knuth's multiplicative hash, as 16 bits.
#[inline(always)]
pub fn hash(i: u32) -> u32 {
    i.wrapping_mul(2_654_435_761) >> 16
}

#[inline(always)]
pub fn mesh(i: u32) -> usize {
    (hash(i) % CHOICES) as usize
}

#[inline(always)]
pub fn texture(i: u32) -> usize {
    ((hash(i) >> 6) % CHOICES) as usize
}

#[inline(always)]
pub fn effect(i: u32) -> usize {
    (i % THRASH_EFFECTS) as usize
}

/// An index into [`STATES`].
#[inline(always)]
pub fn state(i: u32) -> usize {
    (i / STATE_RUN) as usize % STATES.len()
}

#[derive(Clone, Copy)]
pub struct State {
    pub blends: bool,
    pub culls: bool,
}

pub const STATES: [State; 4] = [
    State { blends: false, culls: true },
    State { blends: true, culls: true },
    State { blends: false, culls: false },
    State { blends: true, culls: false },
];

/// The identity, hidden from the optimiser, so that each draw pays for a real product of matrices.
pub fn view_projection() -> Mat4 {
    std::hint::black_box(Mat4::IDENTITY)
}

/// The world matrix of a cube in a lattice of 400 by 250.
#[inline(always)]
pub fn world(i: u32) -> Mat4 {
    place(cell(i), HALF_SIZE)
}

#[inline(always)]
fn cell(i: u32) -> Vec2 {
    (vec2((i % 400) as f32, (i / 400 % 250) as f32) + 0.5) * vec2(0.005, 0.008) - 1.0
}

#[inline(always)]
pub fn place(centre: Vec2, half_size: Vec2) -> Mat4 {
    Mat4::from_cols(Vec4::X * half_size.x, Vec4::Y * half_size.y, Vec4::Z * 0.01, vec4(centre.x, centre.y, 0.5, 1.0))
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct QuadVertex {
    position: [f32; 3],
    color: Color,
    uv: [f32; 2],
}

/// A strip of two triangles in the lattice's cell.
#[inline(always)]
pub fn quad(i: u32) -> [QuadVertex; 4] {
    let (low, high) = (cell(i) - HALF_SIZE, cell(i) + HALF_SIZE);
    let color = Color(0xC080_8080 | hash(i) << 4);
    let corner = |x, y, uv| QuadVertex { position: [x, y, 0.5], color, uv };
    [
        corner(low.x, low.y, [0.0, 0.0]),
        corner(low.x, high.y, [0.0, 1.0]),
        corner(high.x, low.y, [1.0, 0.0]),
        corner(high.x, high.y, [1.0, 1.0]),
    ]
}

/// The parameters of one layer of `fill`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Layer {
    pub matrix: Mat4,
    /// The direction to the light, and the specular power.
    pub light: Vec4,
    pub color: Vec4,
    pub ambient: Vec4,
    pub tint: Vec4,
}

pub fn layer(i: u32, view_projection: Mat4) -> Layer {
    let t = (i % 64) as f32 / 64.0;
    Layer {
        matrix: view_projection * place(Vec2::ZERO, Vec2::ONE),
        light: vec4(if i.is_multiple_of(2) { -0.36 } else { 0.36 }, 0.48, 0.8, 8.0 + 16.0 * t),
        color: vec4(1.0, 1.0 - t / 2.0, 0.75, 0.0),
        ambient: vec4(0.25, 0.25, 0.25 + t / 4.0, 0.0),
        tint: vec4(1.0 - t / 4.0, 1.0, 0.5 + t / 2.0, 0.125),
    }
}

/// The first of a layer's four textures, which follow one another.
pub fn layer_texture(i: u32) -> usize {
    (4 * i % CHOICES) as usize
}
