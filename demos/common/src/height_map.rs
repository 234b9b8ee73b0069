//! Terrain as a square of heights.

use glam::{FloatExt, Vec2, uvec2};
use relume_kit::mesh::Smoothing;
use relume_kit::{MeshData, shapes};

/// Heights at the vertices of a square grid. A place on it is a texture coordinate, from 0 to 1.
#[derive(Debug)]
pub struct HeightMap {
    side: u32,
    heights: Vec<f32>,
}

impl HeightMap {
    /// Takes the height at each of `side` by `side` places.
    pub fn new(side: u32, height: impl Fn(Vec2) -> f32) -> Self {
        let place = |index| uvec2(index % side, index / side).as_vec2() / (side - 1) as f32;
        Self { side, heights: (0..side * side).map(place).map(height).collect() }
    }

    /// The height between vertices. Past an edge, it is the edge's.
    pub fn height(&self, place: Vec2) -> f32 {
        let point = place.clamp(Vec2::ZERO, Vec2::ONE) * (self.side - 1) as f32;
        let cell = point.as_uvec2().min(uvec2(self.side - 2, self.side - 2));
        let within = point - cell.as_vec2();
        let row = |y: u32| {
            let first = (y * self.side + cell.x) as usize;
            self.heights[first].lerp(self.heights[first + 1], within.x)
        };
        row(cell.y).lerp(row(cell.y + 1), within.y)
    }

    /// The surface, with normals and texture coordinates. `spread` gives the world's x and z for a place.
    pub fn mesh(&self, spread: impl Fn(Vec2) -> Vec2) -> relume_kit::Result<MeshData> {
        let mut mesh = shapes::grid(self.side, self.side, 1.0)?;
        for (vertex, &height) in mesh.vertices_mut::<shapes::TexturedVertex>()?.iter_mut().zip(&self.heights) {
            let ground = spread(vertex.tex_coord);
            vertex.position = glam::vec3(ground.x, height, ground.y);
        }
        mesh.compute_normals(Smoothing::default())?;
        Ok(mesh)
    }
}
