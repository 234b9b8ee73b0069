//! The trees' pictures. Each tree is grown in three dimensions from thousands of dabs, and seen from the side.
//!
//! A tree is one unit tall, with its foot at the origin; z points at the viewer.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, vec2, vec3};
use relume::{Color, Device, Texture};
use relume_demo_common::noise::{self, Random};

/// The pictures, side by side in the atlas.
pub const KINDS: u32 = 4;
const WIDTH: u32 = 384;
const HEIGHT: u32 = 512;
const BARK: Vec3 = vec3(0.33, 0.26, 0.2);

/// A tree with a round crown.
struct Broadleaf {
    /// The crown's half width and half height.
    crown: Vec2,
    clumps: u32,
    /// Each clump's colour lies between these.
    leaves: [Vec3; 2],
    bark: Vec3,
    trunk_radius: f32,
}

const OAK: Broadleaf = Broadleaf {
    crown: vec2(0.29, 0.33),
    clumps: 85,
    leaves: [vec3(0.24, 0.42, 0.13), vec3(0.47, 0.6, 0.19)],
    bark: BARK,
    trunk_radius: 0.028,
};
const MAPLE: Broadleaf = Broadleaf {
    crown: vec2(0.28, 0.32),
    clumps: 70,
    leaves: [vec3(0.8, 0.24, 0.09), vec3(0.98, 0.6, 0.14)],
    bark: BARK,
    trunk_radius: 0.022,
};
const BIRCH: Broadleaf = Broadleaf {
    crown: vec2(0.17, 0.33),
    clumps: 42,
    leaves: [vec3(0.62, 0.68, 0.18), vec3(0.96, 0.82, 0.25)],
    bark: vec3(0.85, 0.83, 0.76),
    trunk_radius: 0.014,
};

/// The colours and the normals of all kinds of tree.
pub struct Atlas {
    colors: Vec<Color>,
    normals: Vec<Color>,
}

impl Atlas {
    /// A picture's width over its height.
    pub const ASPECT: f32 = WIDTH as f32 / HEIGHT as f32;

    pub fn paint() -> Self {
        let size = (KINDS * WIDTH * HEIGHT) as usize;
        let mut atlas = Self { colors: vec![Color::TRANSPARENT; size], normals: vec![Color::rgb(128, 160, 240); size] };
        Painter::new(&mut atlas, 0, vec3(0.12, 0.24, 0.14)).spruce();
        for (kind, tree) in (1..).zip([OAK, MAPLE, BIRCH]) {
            Painter::new(&mut atlas, kind, 0.7 * tree.leaves[0]).broadleaf(&tree);
        }
        atlas
    }

    pub fn textures(&self, device: &Device) -> relume::Result<[Texture; 2]> {
        let texture = |label, texels| noise::texture(device, label, [KINDS * WIDTH, HEIGHT], texels);
        Ok([texture("tree colours", &self.colors)?, texture("tree normals", &self.normals)?])
    }

    /// Whether a tree hides a point of its quad, given as how far across and how far up.
    pub fn covers(&self, kind: u32, point: Vec2) -> bool {
        let texel = vec2(point.x * WIDTH as f32, (1.0 - point.y) * HEIGHT as f32);
        let inside = texel.min_element() >= 0.0 && texel.x < WIDTH as f32 && texel.y < HEIGHT as f32;
        inside && self.colors[Self::index(kind, texel.x as u32, texel.y as u32)].to_rgba()[3] > 0
    }

    fn index(kind: u32, x: u32, y: u32) -> usize {
        ((y * KINDS + kind) * WIDTH + x) as usize
    }
}

/// Paints one picture of the atlas, with a depth buffer.
struct Painter<'a> {
    atlas: &'a mut Atlas,
    kind: u32,
    nearest: Vec<f32>,
    random: Random,
}

impl<'a> Painter<'a> {
    /// Filtering mixes the clear texels into the outline, so they get a colour that suits it.
    fn new(atlas: &'a mut Atlas, kind: u32, outline: Vec3) -> Self {
        for y in 0..HEIGHT {
            atlas.colors[Atlas::index(kind, 0, y)..][..WIDTH as usize].fill(outline.extend(0.0).into());
        }
        Self { atlas, kind, nearest: vec![f32::MIN; (WIDTH * HEIGHT) as usize], random: Random(kind + 7) }
    }

    fn spruce(&mut self) {
        self.limb(Vec3::ZERO, 0.97 * Vec3::Y, [0.018, 0.002], BARK);
        for bough in 0..190 {
            // Boughs come in whorls, and those near the top are short and point up.
            let level = (bough / 10) as f32 / 19.0 + self.random.between(0.0, 0.025);
            let length = (0.29 * (1.0 - level) + 0.008) * self.random.between(0.7, 1.05);
            let heading = Vec2::from_angle(bough as f32 * 0.382 * TAU);
            let outward = vec3(heading.x, 0.0, heading.y);
            for _ in 0..(length * 1300.0) as u32 {
                let along = self.random.between(0.02, 1.0).sqrt();
                let droop = along * (level - 0.85 + 0.35 * along * along);
                let spray = self.random.direction() * vec3(1.0, 0.45, 1.0) * length * 0.22 * (1.1 - along);
                let center = (0.2 + 0.79 * level + droop * length) * Vec3::Y + outward * length * along + spray;
                let color = vec3(0.06, 0.14, 0.1).lerp(vec3(0.27, 0.45, 0.22), along.powi(3));
                let normal = outward + Vec3::Y * (0.4 + 30.0 * spray.y) + 0.4 * self.random.direction();
                let lie = (outward.xy() + vec2(0.0, -0.7) + 0.6 * self.random.direction().xy()).normalize_or(Vec2::Y);
                self.dab(center, lie * 0.009, 0.25, color, normal);
            }
        }
    }

    fn broadleaf(&mut self, tree: &Broadleaf) {
        let middle = (0.92 - tree.crown.y) * Vec3::Y;
        let top = middle + vec3(0.015, 0.15, 0.0);
        self.limb(Vec3::ZERO, top, [tree.trunk_radius, 0.005], tree.bark);
        for _ in 0..tree.clumps {
            let outward = self.random.direction();
            let depth = self.random.between(0.2, 1.0).sqrt();
            let clump = middle + outward * depth * tree.crown.xyx();
            let fork = top * ((clump.y - 0.6 * clump.xz().length()) / top.y).clamp(0.3, 1.0);
            self.limb(fork, clump, [0.3 * tree.trunk_radius, 0.0015], tree.bark);

            let radius = self.random.between(0.04, 0.07);
            let color = tree.leaves[0].lerp(tree.leaves[1], self.random.between(0.0, 1.0));
            for _ in 0..230 {
                let side = self.random.direction();
                let center = clump + side * vec3(1.0, 0.72, 1.0) * radius * self.random.between(0.4, 1.05);
                // Leaves deep in the crown, or under their clump, see less of the sky.
                let openness = (0.45 + 0.55 * depth) * (0.82 + 0.22 * side.y) * self.random.between(0.85, 1.15);
                let normal = outward + 0.8 * side + 0.45 * self.random.direction();
                let lie = Vec2::from_angle(self.random.between(0.0, TAU));
                self.dab(center, lie * 0.0075, 0.55, color * openness, normal);
            }
        }
    }

    /// A tapering stem, made of streaks of bark.
    fn limb(&mut self, from: Vec3, to: Vec3, radii: [f32; 2], bark: Vec3) {
        let lie = (to - from).xy().normalize_or(Vec2::Y);
        let streaks = (from.distance(to) * (150.0 + 150_000.0 * radii[0])) as u32;
        for streak in 0..streaks {
            let along = streak as f32 / streaks as f32;
            let flare = 1.0 + 0.7 * (-30.0 * from.lerp(to, along).y).exp();
            let across = self.random.between(-1.0, 1.0);
            let normal = (lie.perp() * across).extend((1.0 - across * across).sqrt());
            let center = from.lerp(to, along) + normal * radii[0].lerp(radii[1], along) * flare;
            let color = bark * self.random.between(0.6, 1.1) * (1.0 - 0.6 * center.y);
            self.dab(center, lie * 0.01, 0.22, color, normal);
        }
    }

    /// An ellipse that reaches `axis` from its centre, and `slimness` times as far sideways.
    fn dab(&mut self, center: Vec3, axis: Vec2, slimness: f32, color: Vec3, normal: Vec3) {
        let middle = vec2(center.x * HEIGHT as f32 + WIDTH as f32 / 2.0, (1.0 - center.y) * HEIGHT as f32);
        let axis = vec2(axis.x, -axis.y) * HEIGHT as f32;
        let low = (middle - axis.length()).as_uvec2();
        let high = (middle + axis.length() + 1.0).min(vec2(WIDTH as f32, HEIGHT as f32)).as_uvec2();
        let (color, normal) = (color.extend(1.0).into(), (0.5 + 0.5 * normal.normalize_or(Vec3::Z)).extend(1.0).into());
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let offset = vec2(x as f32, y as f32) + 0.5 - middle;
            let on_ellipse = vec2(offset.dot(axis), offset.perp_dot(axis) / slimness) / axis.length_squared();
            let nearest = &mut self.nearest[(y * WIDTH + x) as usize];
            if on_ellipse.length_squared() <= 1.0 && center.z > *nearest {
                *nearest = center.z;
                let index = Atlas::index(self.kind, x, y);
                (self.atlas.colors[index], self.atlas.normals[index]) = (color, normal);
            }
        }
    }
}
