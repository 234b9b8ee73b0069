//! The game: gems circle the pool, and a click takes the one under the pointer.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Mat4, Quat, Vec2, Vec3, vec3};
use relume::{Device, Viewport};
use relume_app::{Frame, MouseButton, Result};
use relume_kit::math::Ray;
use relume_kit::{Mesh, MeshData, shapes};

use crate::courtyard::Object;

const COLORS: [Vec3; 3] = [vec3(0.05, 0.55, 1.0), vec3(1.0, 0.07, 0.3), vec3(0.1, 1.0, 0.35)];
const COUNT: usize = 6;

pub struct Gems {
    /// Kept in memory, for picking.
    shape: MeshData,
    mesh: Mesh,
    taken: [bool; COUNT],
    pointed_at: Option<usize>,
    time: f32,
}

impl Gems {
    pub fn new(device: &Device) -> Result<Self> {
        // A sphere of two stacks is a double pyramid.
        let mut shape = shapes::sphere(0.42, 6, 2)?;
        shape.transform(Mat4::from_scale(vec3(1.0, 1.6, 1.0)) * Mat4::from_rotation_x(FRAC_PI_2));
        Ok(Self { mesh: Mesh::new(device, &shape)?, shape, taken: [false; COUNT], pointed_at: None, time: 0.0 })
    }

    pub fn update(&mut self, frame: &Frame, view_projection: Mat4) {
        self.time = frame.time;
        let ray_through = |pixel| Ray::through_pixel(pixel, &Viewport::of_size(frame.size), view_projection);
        self.pointed_at = frame.input.mouse_position().and_then(|pixel| self.pick(ray_through(pixel)));
        if frame.input.was_clicked(MouseButton::Left) {
            match self.pointed_at {
                Some(gem) => self.taken[gem] = true,
                None if self.left() == 0 => self.taken = [false; COUNT],
                None => {}
            }
        }
    }

    pub fn left(&self) -> usize {
        self.placed().count()
    }

    pub fn objects(&self) -> impl Iterator<Item = Object<'_>> {
        self.placed().map(|(gem, world)| {
            let shine = if self.pointed_at == Some(gem) { 0.6 } else { 0.0 };
            Object { mesh: &self.mesh, world, color: (COLORS[gem % COLORS.len()] + shine).extend(0.0) }
        })
    }

    /// The nearest gem that a ray meets. The ray goes to each gem's space, where the triangles are.
    fn pick(&self, ray: Ray) -> Option<usize> {
        let hit = |(gem, world): (usize, Mat4)| Some((gem, self.shape.intersect(ray.transform(world.inverse()))?));
        self.placed().filter_map(hit).min_by(|a, b| a.1.at.distance.total_cmp(&b.1.at.distance)).map(|(gem, _)| gem)
    }

    /// The gems that are left, and where they are.
    fn placed(&self) -> impl Iterator<Item = (usize, Mat4)> {
        (0..COUNT).filter(|&gem| !self.taken[gem]).map(|gem| {
            let phase = TAU * gem as f32 / COUNT as f32;
            let around = 5.5 * Vec2::from_angle(phase + 0.15 * self.time);
            let place = vec3(around.x, 2.0 + 0.5 * (1.1 * self.time + 2.0 * phase).sin(), around.y);
            (gem, Mat4::from_rotation_translation(Quat::from_rotation_y(self.time + phase), place))
        })
    }
}
