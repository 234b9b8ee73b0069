//! What is made before the clock starts: meshes, textures and the parameters that no draw changes.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec4, vec3, vec4};

pub const CUBE_TRIANGLES: u32 = 12;
/// With the matrix, these vectors are the 2 KB that `fat` reads.
pub const TABLE_LENGTH: usize = 124;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    position: [f32; 3],
    uv: [f32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LitVertex {
    position: [f32; 3],
    normal: [f32; 3],
    uv: [f32; 2],
}

/// The corners of a cube. Each mesh has its own texture coordinates, so that a wrong mesh shows.
pub fn vertices(mesh: u32) -> [Vertex; 8] {
    std::array::from_fn(|corner| {
        let [x, y, z] = [0, 1, 2].map(|axis| (corner >> axis & 1) as f32);
        Vertex { position: (vec3(x, y, z) * 2.0 - 1.0).into(), uv: [x / 2.0 + mesh as f32 / 128.0, y / 2.0 + z / 4.0] }
    })
}

pub fn lit_vertices(mesh: u32) -> [LitVertex; 8] {
    vertices(mesh).map(|Vertex { position, uv }| LitVertex { position, normal: position, uv })
}

/// A cube's triangles, clockwise from outside. Each mesh starts at another face.
pub fn indices(mesh: u32) -> Vec<u16> {
    let mut faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 4, 6, 2], [1, 3, 7, 5], [2, 6, 7, 3], [0, 1, 5, 4]];
    faces.rotate_left(mesh as usize % 6);
    faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).collect()
}

/// A translucent gradient in RGBA, in a colour of the texture's own.
pub fn texels(texture: u32, side: u32) -> Vec<u8> {
    let texel = move |x: u32, y: u32| {
        let red = 32 + texture * 53 % 96 + 2 * x;
        let green = 32 + texture * 29 % 96 + 2 * y;
        let blue = 160 + texture % 31 + (x + y) / 2;
        [red, green, blue, 128 + texture % 64 + x].map(|channel| channel as u8)
    };
    (0..side).flat_map(|y| (0..side).flat_map(move |x| texel(x, y))).collect()
}

/// The vectors that `fat` adds up. They are binary fractions, so the sum is the same in any order.
pub fn table() -> [Vec4; TABLE_LENGTH] {
    std::array::from_fn(|k| vec4(k as f32 / 8192.0, (k % 16) as f32 / 1024.0, 1.0 / 128.0, 1.0 / 128.0))
}

/// The camera, light and material of `fixed`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Stage {
    pub view: Mat4,
    pub projection: Mat4,
    pub to_light: Vec4,
    pub diffuse: Vec4,
    pub ambient: Vec4,
    pub material: Vec4,
}

/// The light is so strong that a corner is saturated or in shadow. Rounding in the lighting formula,
/// which Direct3D leaves open, then cannot change a pixel.
pub const STAGE: Stage = Stage {
    view: Mat4::IDENTITY,
    projection: Mat4::IDENTITY,
    to_light: vec4(-0.36, 0.48, -0.8, 0.0),
    diffuse: vec4(64.0, 64.0, 0.0, 1.0),
    ambient: vec4(0.25, 0.5, 1.0, 1.0),
    material: vec4(1.0, 1.0, 0.5, 1.0),
};
