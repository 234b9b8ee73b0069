//! Figures that walk, run and wave: one model, a controller that blends two tracks, and skinning in a vertex shader.

mod figure;
mod motions;

use glam::{Mat4, Vec3, vec3};
use relume::{Clear, Color, Device, Effect, Parameter, Texture};
use relume_app::{Application, Frame, OrbitCamera, Result};
use relume_demo_common::{Demo, Settings, noise};
use relume_kit::animation::{ModelOptions, Pose, Track};
use relume_kit::math::Plane;
use relume_kit::{AnimationController, Model};

/// The demo.
pub const DEMO: Demo = Demo {
    count: Some(("figures", 1..=10_000)),
    takes_mesh: true,
    ..Demo::new("skinning", "Skinned figures that blend from one animation to the next", |device, settings| {
        Ok(Box::new(Skinning::new(device, settings)?))
    })
};

/// The length of the effect's array of matrices.
const PALETTE_SIZE: u32 = 32;
/// A model's longest side, and the distance between two figures.
const SIZE: f32 = 8.0;
const SPACING: f32 = 6.0;
/// The seconds that each animation set has, and the last of them, in which the next one takes over.
const TURN: f32 = 4.0;
const FADE: f32 = 1.0;
const SUN: Vec3 = vec3(-0.6, 0.72, -0.35);
const FLOOR: Color = Color::rgb(176, 188, 206);

struct Skinning {
    effect: Effect,
    palette: Parameter<[Mat4]>,
    color: Parameter<glam::Vec4>,
    diffuse_map: Parameter<Texture>,
    white: Texture,
    model: Model,
    controller: AnimationController,
    /// Where each figure stands.
    worlds: Vec<Mat4>,
    camera: OrbitCamera,
}

impl Skinning {
    fn new(device: &Device, settings: &Settings) -> Result<Self> {
        let options = ModelOptions { palette_size: PALETTE_SIZE, ..Default::default() };
        let model = match &settings.mesh {
            Some(path) => Model::from_x_file_with(device, path, &options)?,
            None => Model::from_scene(device, &figure::scene(), &options)?,
        };
        let controller = model.controller();
        let bounds = model.bounding_box(&controller.pose())?.ok_or("the mesh has no triangles")?;
        let scale = SIZE / (bounds.max - bounds.min).max_element();
        let stand =
            Mat4::from_scale(Vec3::splat(scale)) * Mat4::from_translation(-bounds.center().with_y(bounds.min.y));

        let count = settings.count.unwrap_or(3);
        let columns = count.isqrt().max(3).min(count);
        let place = |figure: u32| {
            let cell = vec3((figure % columns) as f32 - (columns - 1) as f32 / 2.0, 0.0, (figure / columns) as f32);
            Mat4::from_translation(cell * SPACING) * stand
        };
        let mut effect = settings.effect(device, relume_shaders::SKINNING)?;
        effect.set_value("sun", SUN)?;
        effect.set_value("shadow", Plane::from_point_normal(Vec3::ZERO, Vec3::Y).shadow(SUN.extend(0.0)))?;
        Ok(Self {
            palette: effect.parameter("palette")?,
            color: effect.parameter("color")?,
            diffuse_map: effect.texture_parameter("diffuse_map")?,
            white: noise::texture(device, "white", [1, 1], &[Color::WHITE])?,
            worlds: (0..count).map(place).collect(),
            camera: OrbitCamera { target: Vec3::Y * 3.5, angle: 4.1, ..OrbitCamera::new(19.0, 4.0) },
            effect,
            model,
            controller,
        })
    }

    /// The pose at a moment of a round through all the sets. It depends on nothing else, so any frame can be drawn first.
    fn pose(&mut self, time: f32) -> Pose {
        let (sets, turn) = (self.controller.sets().len().max(1) as i64, (time / TURN).floor() as i64);
        let next_share = noise::smoothstep(TURN - FADE, TURN, time.rem_euclid(TURN));
        let track = |(turn, weight): (i64, f32)| {
            let mut track = Track::new(turn.rem_euclid(sets) as usize);
            (track.position, track.weight) = (time.into(), weight);
            track
        };
        self.controller.tracks = [(turn, 1.0 - next_share), (turn.saturating_add(1), next_share)].map(track).into();
        self.controller.pose()
    }
}

impl Application for Skinning {
    fn update(&mut self, frame: &Frame) -> Result {
        self.camera.update(frame);
        Ok(())
    }

    fn draw(&mut self, device: &mut Device, frame: &Frame) -> Result {
        // Each figure is a little more than one set ahead of the one before.
        let poses: Vec<_> = (0..self.worlds.len()).map(|n| self.pose(frame.time + n as f32 * (TURN + 0.2))).collect();
        let Self { effect, .. } = self;
        effect.set_value("view_projection", self.camera.view_projection(frame.aspect()))?;

        device.clear(Clear::all(FLOOR))?;
        for pass in 0..2 {
            effect.begin_pass(device, pass)?;
            for (pose, &world) in poses.iter().zip(&self.worlds) {
                self.model.for_each_batch(pose, world, |batch| {
                    effect.set_array(self.palette, batch.palette);
                    effect.set(self.color, batch.material.colors.diffuse);
                    effect.set_texture(self.diffuse_map, batch.texture.unwrap_or(&self.white));
                    effect.commit_changes(device);
                    batch.draw(device)
                })?;
            }
            effect.end_pass(device)?;
        }
        Ok(())
    }

    fn help(&self) -> String {
        OrbitCamera::HELP.into()
    }
}
