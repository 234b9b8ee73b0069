//! Martin Newell's teapot: four tubes of Bézier patches, each a cross-section swept along a curve.

use glam::{Vec2, Vec3, vec2, vec3};

use super::{Vertex, lattice, ring_edge, shape};
use crate::error::Result;
use crate::mesh::{MeshData, Smoothing};

/// Radius and height, from the rim to the middle of the base.
#[rustfmt::skip]
const BODY: [[f32; 2]; 13] = [
    [1.4, 2.4], [1.3375, 2.53125], [1.4375, 2.53125], [1.5, 2.4], [1.75, 1.875], [2.0, 1.35], [2.0, 0.9],
    [2.0, 0.45], [1.5, 0.225], [1.5, 0.15], [1.5, 0.075], [1.425, 0.0], [0.0, 0.0],
];
const LID: [[f32; 2]; 7] = [[0.0, 3.15], [0.8, 3.15], [0.0, 2.85], [0.2, 2.7], [0.4, 2.55], [1.3, 2.55], [1.3, 2.4]];

/// The x and y of two opposite sides of a tube, then how far its control points stand out in z.
#[rustfmt::skip]
const HANDLE: [[f32; 5]; 7] = [
    [-1.6, 2.025, -1.5, 2.25, 0.3], [-2.3, 2.025, -2.5, 2.25, 0.3], [-2.7, 2.025, -3.0, 2.25, 0.3],
    [-2.7, 1.8, -3.0, 1.8, 0.3],
    [-2.7, 1.575, -3.0, 1.35, 0.3], [-2.5, 1.125, -2.65, 0.9375, 0.3], [-2.0, 0.9, -1.9, 0.6, 0.3],
];
#[rustfmt::skip]
const SPOUT: [[f32; 5]; 7] = [
    [1.7, 1.425, 1.7, 0.6, 0.66], [2.6, 1.425, 3.1, 0.825, 0.66], [2.3, 2.1, 2.4, 2.025, 0.25],
    [2.7, 2.4, 3.3, 2.4, 0.25],
    [2.8, 2.475, 3.525, 2.49375, 0.25], [2.9, 2.475, 3.45, 2.5125, 0.15], [2.8, 2.4, 3.2, 2.4, 0.15],
];

/// D3DX cuts each patch six ways, halves Newell's sizes, and puts this point at the origin.
const STEPS: usize = 6;
const CENTER: Vec3 = vec3(0.021_127, 0.869_322, 0.0);

/// The Utah teapot, in the size and place of D3DX's: two units wide, upright along y, with its spout towards +x.
#[doc(alias = "D3DXCreateTeapot")]
pub fn teapot() -> Result<MeshData> {
    let tubes: [Vec<_>; 4] =
        [BODY.map(circle).into(), LID.map(circle).into(), HANDLE.map(oval).into(), SPOUT.map(oval).into()];
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for sections in &tubes {
        let (first, around) = (positions.len() as u32, sections[0].len());
        let along = |point: usize| bezier_chain(&sections.iter().map(|section| section[point]).collect::<Vec<_>>());
        let lines: Vec<_> = (0..around).map(along).collect();
        let (rings, around) = (lines[0].len() as u32, around as u32);
        positions.extend(lattice(rings, around).map(|(ring, point)| lines[point as usize][ring as usize]));
        // All the points of a ring of no radius are one vertex.
        let merged = |index: u32| {
            let ring_start = index - (index - first) % around;
            if positions[index as usize] == positions[ring_start as usize] { ring_start } else { index }
        };
        for (ring, point) in lattice(rings - 1, around) {
            let [[a, b], [c, d]] =
                [ring, ring + 1].map(|ring| ring_edge(first + ring * around, point, around).map(merged));
            triangles.extend([[a, c, b], [b, c, d]].into_iter().filter(|[a, b, c]| a != b && b != c && c != a));
        }
    }
    let vertices = positions.iter().map(|&position| Vertex { position: position / 2.0 - CENTER, normal: Vec3::ZERO });
    let mut mesh = shape(vertices, triangles.into_iter())?;
    mesh.compute_normals(Smoothing::SharedVertices)?;
    mesh.optimize();
    Ok(mesh)
}

fn circle([radius, height]: [f32; 2]) -> Vec<Vec3> {
    let quarter = [vec2(1.0, 0.0), vec2(1.0, -0.56), vec2(0.56, -1.0)];
    let controls = [Vec2::X, Vec2::NEG_Y, Vec2::NEG_X, Vec2::Y].map(|turn| quarter.map(|point| turn.rotate(point)));
    let mut points = closed_chain(controls.as_flattened().iter().map(|xz| vec3(xz.x * radius, 0.0, xz.y * radius)));
    points.iter_mut().for_each(|point| point.y = height);
    points
}

fn oval([x1, y1, x2, y2, z]: [f32; 5]) -> Vec<Vec3> {
    let (first, second, out) = (vec3(x1, y1, 0.0), vec3(x2, y2, 0.0), Vec3::Z * z);
    closed_chain([first, first - out, second - out, second, second + out, first + out].into_iter())
}

fn closed_chain(controls: impl Iterator<Item = Vec3> + Clone) -> Vec<Vec3> {
    let mut points = bezier_chain(&controls.clone().chain(controls.take(1)).collect::<Vec<_>>());
    points.pop();
    points
}

/// Points along cubic curves, of which each starts at the last control point of the one before.
fn bezier_chain(controls: &[Vec3]) -> Vec<Vec3> {
    let curve = |c: &[Vec3]| -> [Vec3; STEPS] {
        std::array::from_fn(|step| {
            let (t, s) = (step as f32 / STEPS as f32, 1.0 - step as f32 / STEPS as f32);
            c[0] * s * s * s + (c[1] * s + c[2] * t) * 3.0 * s * t + c[3] * t * t * t
        })
    };
    controls.windows(4).step_by(3).flat_map(curve).chain(controls.last().copied()).collect()
}
