//! The ground, where the trees stand on it, and their shadows.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use relume::{Color, Device, Texture};
use relume_demo_common::HeightMap;
use relume_demo_common::noise::{self, Random, fractal, ridges, smoothstep};
use relume_kit::MeshData;

use crate::foliage::{Atlas, KINDS};

/// The direction to the sun.
pub const SUN: Vec3 = vec3(-0.78, 0.48, -0.4);
/// The width of the square about the origin in which trees cast shadows.
pub const SHADE_EXTENT: f32 = 160.0;
/// From the origin to the ground's edge. A million trees fit within it.
const REACH: f32 = 3600.0;
/// The middle and the radius of the clearing in which the camera circles the first four trees.
const CLEARING: (Vec2, f32) = (vec2(1.5, 8.0), 36.0);

/// One element of the instance stream.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Tree {
    position: Vec3,
    /// Sixteenths of a unit.
    height: u8,
    /// Its picture in the atlas.
    kind: u8,
    tint: u8,
    /// Where in the wind's cycle it starts.
    phase: u8,
}

/// A meadow among hills.
pub struct Landscape(HeightMap);

impl Landscape {
    pub fn new() -> Self {
        Self(HeightMap::new(193, |place| {
            let ground = spread(place);
            let distance = ground.length();
            let hills = smoothstep(45.0, 420.0, distance) * (20.0 + 70.0 * fractal(ground / 4096.0, 16, 3, 3));
            hills + smoothstep(500.0, 2600.0, distance) * 620.0 * ridges(ground / 8192.0, 4, 5, 11)
        }))
    }

    pub fn mesh(&self) -> relume_kit::Result<MeshData> {
        self.0.mesh(spread)
    }

    /// The four trees of the classic scene, then a forest that spirals outwards, so that near trees are drawn first.
    pub fn plant(&self, count: u32) -> Vec<Tree> {
        let first = [(-5.5, 5.0, 150, 0), (-1.5, 5.0, 104, 2), (5.5, 15.0, 165, 1), (1.5, 9.0, 140, 3)];
        let tree = |(x, z, height, kind)| Tree { position: vec3(x, 0.0, z), height, kind, tint: 128, phase: kind * 60 };
        first.map(tree).into_iter().chain((0..).map(|index| self.forest_tree(index))).take(count as usize).collect()
    }

    fn forest_tree(&self, index: u32) -> Tree {
        // Steps of the golden angle cover a disc evenly, as a sunflower's seeds do.
        let angle = (f64::from(index) * std::f64::consts::PI * (3.0 - 5f64.sqrt())) % std::f64::consts::TAU;
        let radius = (CLEARING.1.powi(2) + 11.0 * index as f32).sqrt();
        let mut random = Random(index);
        let ground = CLEARING.0 + Vec2::from_angle(angle as f32) * radius + 2.5 * random.direction().xy();
        // Trees of a kind stand together, and spruces take the heights.
        let height = self.0.height(place_of(ground));
        let grove = 1.3 + 2.2 * noise::noise(ground / 4096.0, 32, 5) + random.between(-1.3, 1.3) - height / 160.0;
        Tree {
            position: vec3(ground.x, height - 0.2, ground.y),
            height: random.between(85.0, 175.0) as u8,
            kind: (grove as u8).min(KINDS as u8 - 1),
            tint: random.between(0.0, 256.0) as u8,
            phase: random.between(0.0, 256.0) as u8,
        }
    }
}

/// The world's x and z at a place of the height map. Its vertices crowd about the origin, where the camera is.
fn spread(place: Vec2) -> Vec2 {
    let centred = vec2(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y);
    centred * centred.abs() * REACH
}

/// The inverse of [`spread`].
fn place_of(ground: Vec2) -> Vec2 {
    let centred = ground.signum() * (ground.abs() / REACH).map(f32::sqrt);
    vec2(1.0 + centred.x, 1.0 - centred.y) / 2.0
}

/// How much sun reaches the ground near the origin: the outline of each tree there, laid down away from the sun.
pub fn shade_map(device: &Device, trees: &[Tree], atlas: &Atlas) -> relume::Result<Texture> {
    const SIDE: u32 = 512;
    let texels_per_unit = SIDE as f32 / SHADE_EXTENT;
    let mut light = vec![1.0f32; (SIDE * SIDE) as usize];
    for tree in trees.iter().filter(|tree| tree.position.xz().abs().max_element() < SHADE_EXTENT * 0.6) {
        let height = f32::from(tree.height) / 16.0 * texels_per_unit;
        let foot = tree.position.xz() * texels_per_unit + SIDE as f32 / 2.0;
        let up = -SUN.xz() / SUN.y * height;
        let across = up.perp().normalize() * height * Atlas::ASPECT;
        let (middle, reach) = (foot + up / 2.0, (up.abs() + across.abs()) / 2.0);
        let [low, high] =
            [middle - reach, middle + reach].map(|corner| corner.min(Vec2::splat(SIDE as f32)).as_uvec2());
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let covered = |&(dx, dy): &(f32, f32)| {
                let offset = vec2(x as f32 + dx, y as f32 + dy) - foot;
                let on_tree =
                    vec2(offset.dot(across) / across.length_squared() + 0.5, offset.dot(up) / up.length_squared());
                atlas.covers(tree.kind.into(), on_tree)
            };
            let hits = [(0.1, 0.3), (0.7, 0.1), (0.3, 0.9), (0.9, 0.7)].into_iter().filter(covered).count();
            light[(y * SIDE + x) as usize] *= 1.0 - 0.22 * hits as f32;
        }
    }
    let texels: Vec<_> = light.into_iter().map(|light| Color::from(glam::Vec4::splat(light))).collect();
    noise::texture(device, "shade", [SIDE; 2], &texels)
}
