//! A generated figure, in the form that a `.x` file is read into. It is 1.8 tall, and faces -z.

use std::f32::consts::TAU;

use glam::{Mat4, Vec2, Vec3, vec2, vec3};
use relume_demo_common::noise::smoothstep;
use relume_kit::assets::x::{Bone, Frame, Instance, Material, Mesh, Scene};
use relume_kit::math::catmull_rom;

/// The materials' colours.
const COLORS: [Vec3; 4] = [vec3(0.93, 0.72, 0.58), vec3(0.86, 0.27, 0.2), vec3(0.18, 0.28, 0.5), vec3(0.2, 0.14, 0.12)];
const SKIN: u32 = 0;
const SHIRT: u32 = 1;
const TROUSERS: u32 = 2;
const DARK: u32 = 3;

/// A level cut through a part of the body: its centre, its half width and half depth, and the material below it.
type Cut = ([f32; 3], [f32; 2], u32);

const TRUNK: &[Cut] = &[
    ([0.0, 1.8, 0.0], [0.0, 0.0], DARK),
    ([0.0, 1.78, 0.0], [0.065, 0.075], DARK),
    ([0.0, 1.73, 0.0], [0.095, 0.108], SKIN),
    ([0.0, 1.65, -0.005], [0.092, 0.105], SKIN),
    ([0.0, 1.57, -0.01], [0.058, 0.07], SKIN),
    ([0.0, 1.52, 0.0], [0.052, 0.055], SHIRT),
    ([0.0, 1.47, 0.0], [0.17, 0.085], SHIRT),
    ([0.0, 1.35, -0.005], [0.18, 0.115], SHIRT),
    ([0.0, 1.15, 0.0], [0.145, 0.1], SHIRT),
    ([0.0, 1.04, 0.0], [0.16, 0.105], TROUSERS),
    ([0.0, 0.92, 0.005], [0.165, 0.105], TROUSERS),
    ([0.0, 0.85, 0.0], [0.0, 0.0], TROUSERS),
];
const ARM: &[Cut] = &[
    ([0.18, 1.485, 0.0], [0.0, 0.0], SHIRT),
    ([0.2, 1.44, 0.0], [0.06, 0.06], SHIRT),
    ([0.23, 1.28, 0.0], [0.052, 0.055], SKIN),
    ([0.245, 1.16, 0.0], [0.04, 0.042], SKIN),
    ([0.25, 1.06, 0.0], [0.041, 0.043], SKIN),
    ([0.255, 0.92, 0.0], [0.026, 0.029], SKIN),
    ([0.255, 0.84, 0.0], [0.025, 0.046], SKIN),
    ([0.25, 0.76, 0.0], [0.0, 0.0], SKIN),
];
const LEG: &[Cut] = &[
    ([0.08, 1.02, 0.0], [0.0, 0.0], TROUSERS),
    ([0.085, 0.92, 0.0], [0.085, 0.095], TROUSERS),
    ([0.095, 0.72, 0.0], [0.076, 0.08], TROUSERS),
    ([0.1, 0.52, 0.0], [0.056, 0.06], TROUSERS),
    ([0.1, 0.36, 0.01], [0.057, 0.062], TROUSERS),
    ([0.1, 0.11, 0.0], [0.04, 0.044], DARK),
    ([0.1, 0.05, -0.045], [0.048, 0.11], DARK),
    ([0.1, 0.005, -0.05], [0.05, 0.125], DARK),
    ([0.1, 0.0, -0.05], [0.0, 0.0], DARK),
];
const EYE: &[Cut] = &[
    ([0.036, 1.695, -0.098], [0.0, 0.0], DARK),
    ([0.036, 1.68, -0.1], [0.012, 0.012], DARK),
    ([0.036, 1.665, -0.098], [0.0, 0.0], DARK),
];

const SIDES: u32 = 16;
/// The rings from one cut to the next.
const STEPS: u32 = 3;
/// How far above and below a joint its two bones share the vertices.
const JOINT_REACH: f32 = 0.06;

/// The figure, with its animation sets.
pub fn scene() -> Scene {
    let mut figure = Figure::default();
    let hips = figure.joint("hips", None, vec3(0.0, 1.0, 0.0));
    let chest = figure.joint("chest", Some(hips), vec3(0.0, 1.15, 0.0));
    let head = figure.joint("head", Some(chest), vec3(0.0, 1.54, 0.0));
    figure.tube(TRUNK, 1.0, head, &[(1.54, chest), (1.15, hips)]);
    for (side, x) in [("left", 1.0), ("right", -1.0)] {
        let shoulder = figure.joint(&format!("{side} shoulder"), Some(chest), vec3(0.2 * x, 1.43, 0.0));
        let elbow = figure.joint(&format!("{side} elbow"), Some(shoulder), vec3(0.245 * x, 1.16, 0.0));
        let thigh = figure.joint(&format!("{side} thigh"), Some(hips), vec3(0.085 * x, 0.94, 0.0));
        let knee = figure.joint(&format!("{side} knee"), Some(thigh), vec3(0.1 * x, 0.52, 0.0));
        let ankle = figure.joint(&format!("{side} ankle"), Some(knee), vec3(0.1 * x, 0.1, 0.0));
        figure.tube(ARM, x, shoulder, &[(1.16, elbow)]);
        figure.tube(LEG, x, hips, &[(0.94, thigh), (0.52, knee), (0.13, ankle)]);
        figure.tube(EYE, x, head, &[]);
    }
    let material = |color: Vec3| {
        let colors = relume::Material { diffuse: color.extend(1.0), ..Default::default() };
        Material { name: String::new(), colors, texture: None, effect: None }
    };
    Scene {
        animation_sets: crate::motions::sets(&figure.frames),
        frames: figure.frames,
        meshes: vec![Mesh { materials: COLORS.map(material).into(), ..figure.mesh }],
        instances: vec![Instance { mesh: 0, frame: None }],
    }
}

/// A figure under construction. Each frame is the bone of the same index.
#[derive(Default)]
struct Figure {
    frames: Vec<Frame>,
    mesh: Mesh,
}

impl Figure {
    fn joint(&mut self, name: &str, parent: Option<usize>, place: Vec3) -> usize {
        let world = Mat4::from_translation(place);
        let transform = parent.map_or(world, |parent| self.mesh.bones[parent].offset * world);
        self.frames.push(Frame { name: name.into(), parent, transform });
        self.mesh.bones.push(Bone { frame: name.into(), offset: world.inverse(), weights: Vec::new() });
        self.frames.len() - 1
    }

    /// Adds a smooth tube through cuts, top first. `top` moves it down to the first of `joints`, each of which is a
    /// height and the bone below it. `mirror` is -1 for the other side of the body.
    fn tube(&mut self, cuts: &[Cut], mirror: f32, top: usize, joints: &[(f32, usize)]) {
        let last = cuts.len() - 1;
        for ring in 0..=last as u32 * STEPS {
            let (at, along) = ((ring / STEPS) as usize, (ring % STEPS) as f32 / STEPS as f32);
            let near = [at.saturating_sub(1), at, at + 1, at + 2].map(|cut| cuts[cut.min(last)]);
            let center = catmull_rom(near.map(|cut| Vec3::from(cut.0)), along) * vec3(mirror, 1.0, 1.0);
            let radii = catmull_rom(near.map(|cut| Vec2::from(cut.1)), along).max(vec2(0.0, 0.0));

            let first = self.mesh.positions.len() as u32;
            for side in 0..SIDES {
                let out = Vec2::from_angle(TAU * side as f32 / SIDES as f32) * radii;
                self.vertex(center + vec3(out.x, 0.0, out.y), top, joints);
                if at < last {
                    let (a, b) = (first + side, first + (side + 1) % SIDES);
                    self.mesh.triangles.extend([[a, b, a + SIDES], [a + SIDES, b, b + SIDES]]);
                    self.mesh.subsets.extend([cuts[at].2; 2]);
                }
            }
        }
    }

    fn vertex(&mut self, position: Vec3, top: usize, joints: &[(f32, usize)]) {
        let vertex = self.mesh.positions.len() as u32;
        let (mut bone, mut weight) = (top, 1.0);
        for &(height, below) in joints {
            let passed_on = weight * (1.0 - smoothstep(height - JOINT_REACH, height + JOINT_REACH, position.y));
            self.mesh.bones[bone].weights.push((vertex, weight - passed_on));
            (bone, weight) = (below, passed_on);
        }
        self.mesh.bones[bone].weights.push((vertex, weight));
        self.mesh.positions.push(position);
    }
}
