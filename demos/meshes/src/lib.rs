//! Many objects in one pass, drawn the naive way: set a matrix, commit, draw.
//!
//! The device merges those draws. Run it with `--count 100000`, and compare the draws made with the draws sent.

use std::f32::consts::FRAC_PI_2;

use glam::{Mat4, Vec3, vec3};
use relume::{Clear, Color, Device, Effect, Parameter};
use relume_app::{Application, Frame, OrbitCamera, Result};
use relume_demo_common::{Demo, Settings, Techniques};
use relume_kit::{Mesh, shapes};

/// The demo.
pub const DEMO: Demo = Demo {
    count: Some(("columns", 0..=1_000_000)),
    techniques: &["Wireframe", "Lit"],
    ..Demo::new("meshes", "Columns and spheres, a draw each, which the device merges", |device, settings| {
        Ok(Box::new(Meshes::new(device, settings)?))
    })
};

/// The columns of the classic scene: two rows of seven.
const CLASSIC_COUNT: u32 = 14;

struct Meshes {
    grid: Mesh,
    cylinder: Mesh,
    sphere: Mesh,
    /// Where each column stands.
    columns: Vec<Vec3>,
    effect: Effect,
    world: Parameter<Mat4>,
    color: Parameter<Vec3>,
    techniques: Techniques,
    camera: OrbitCamera,
}

impl Meshes {
    fn new(device: &Device, settings: &Settings) -> Result<Self> {
        let effect = settings.effect(device, relume_shaders::MESHES)?;
        Ok(Self {
            grid: Mesh::new(device, &shapes::grid(100, 100, 1.0)?)?,
            cylinder: Mesh::new(device, &shapes::cylinder(1.0, 1.0, 6.0, 20, 20)?)?,
            sphere: Mesh::new(device, &shapes::sphere(1.0, 20, 20)?)?,
            columns: lay_out(settings.count.unwrap_or(CLASSIC_COUNT)),
            world: effect.parameter("world")?,
            color: effect.parameter("color")?,
            effect,
            techniques: Techniques::new(DEMO.techniques, settings),
            camera: OrbitCamera::new(40.0, 16.0),
        })
    }

    fn draw_objects(&mut self, device: &mut Device) -> Result {
        let mut draw = |mesh: &Mesh, world, color| {
            self.effect.set(self.world, world);
            self.effect.set(self.color, color);
            // Inside a pass, new values reach the device only when they are committed.
            self.effect.commit_changes(device);
            mesh.draw(device)
        };
        draw(&self.grid, Mat4::IDENTITY, vec3(0.36, 0.42, 0.48))?;
        // The cylinder lies along z, so it is turned upright first.
        let upright = Mat4::from_translation(3.0 * Vec3::Y) * Mat4::from_rotation_x(FRAC_PI_2);
        for &foot in &self.columns {
            draw(&self.cylinder, Mat4::from_translation(foot) * upright, vec3(0.92, 0.88, 0.8))?;
        }
        for &foot in &self.columns {
            draw(&self.sphere, Mat4::from_translation(foot + 7.5 * Vec3::Y), vec3(1.0, 0.7, 0.15))?;
        }
        Ok(())
    }
}

impl Application for Meshes {
    fn update(&mut self, frame: &Frame) -> Result {
        self.camera.update(frame);
        self.techniques.update(frame, &self.effect);
        Ok(())
    }

    fn draw(&mut self, device: &mut Device, frame: &Frame) -> Result {
        device.clear(Clear::all(Color::RED))?;
        self.effect.set_technique(self.techniques.current())?;
        // What is set once a frame may as well be set by name.
        self.effect.set_value("view_projection", self.camera.view_projection(frame.aspect()))?;
        self.effect.set_value("eye", self.camera.eye())?;

        for pass in 0..self.effect.begin(device)? {
            self.effect.begin_pass(device, pass)?;
            self.draw_objects(device)?;
            self.effect.end_pass(device)?;
        }
        Ok(self.effect.end(device)?)
    }

    fn help(&self) -> String {
        format!("{}    {}", OrbitCamera::HELP, self.techniques)
    }
}

/// Places columns in a field about the origin, 20 apart in x and 10 in z, about as wide as it is long.
fn lay_out(count: u32) -> Vec<Vec3> {
    let across = ((count / 2).isqrt() & !1).max(2);
    let along = count.div_ceil(across);
    let centred = |index: u32, of: u32| index as f32 - (of - 1) as f32 / 2.0;
    (0..count).map(|n| vec3(20.0 * centred(n % across, across), 0.0, 10.0 * centred(n / across, along))).collect()
}
