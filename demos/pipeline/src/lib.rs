//! Direct3D 10's stages side by side: interpolation, a geometry shader, and blending.
//!
//! The calls are Direct3D 10's too. A pass is applied and never ended, an input layout names its semantics, and a
//! draw counts vertices, not primitives.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4, vec3};
use relume::{
    Clear, Color, Conventions, DeclType, Device, Effect, Pool, Primitive, VertexBuffer, VertexDeclaration,
    VertexElement,
};
use relume_app::{Application, Frame, OrbitCamera, Result};
use relume_demo_common::{Demo, Settings};
use relume_kit::{Mesh, shapes};

/// The demo.
pub const DEMO: Demo = Demo {
    conventions: Conventions::Direct3D10,
    ..Demo::new("pipeline", "Direct3D 10's stages: interpolation, a geometry shader, blending", |device, settings| {
        Ok(Box::new(Pipeline::new(device, settings)?))
    })
};

/// The passes of the effect's one technique.
const INTERPOLATE: u32 = 0;
const SHATTER: u32 = 1;
const BLEND: u32 = 2;

const PRIMARIES: [Vec3; 3] = [vec3(1.0, 0.1, 0.1), vec3(0.1, 1.0, 0.1), vec3(0.1, 0.25, 1.0)];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: Vec3,
    color: [f32; 4],
}

struct Pipeline {
    /// A triangle of three colours, then a translucent one of each.
    triangles: VertexBuffer,
    layout: VertexDeclaration,
    ball: Mesh,
    effect: Effect,
    camera: OrbitCamera,
}

impl Pipeline {
    fn new(device: &Device, settings: &Settings) -> Result<Self> {
        let mut vertices = triangle(Vec3::ZERO, 2.4, PRIMARIES.map(|color| color.extend(1.0))).to_vec();
        for (index, color) in PRIMARIES.into_iter().enumerate() {
            vertices.extend(triangle(0.7 * spoke(index), 1.8, [color.extend(0.55); 3]));
        }
        Ok(Self {
            triangles: device.create_vertex_buffer(&vertices, Pool::Managed)?,
            layout: VertexDeclaration::new([
                VertexElement::named(0, 0, DeclType::Float3, "POSITION"),
                VertexElement::named(0, 12, DeclType::Float4, "COLOR"),
            ])?,
            ball: Mesh::new(device, &shapes::sphere(2.0, 28, 18)?)?,
            effect: settings.effect(device, relume_shaders::PIPELINE)?,
            camera: OrbitCamera { angle: 1.5 * PI, ..OrbitCamera::new(15.5, 2.0) },
        })
    }

    fn apply(&mut self, device: &mut Device, pass: u32, x: f32, turn: Mat4) -> Result {
        self.effect.set_value("world", Mat4::from_translation(x * Vec3::X) * turn)?;
        Ok(self.effect.apply(device, pass)?)
    }

    fn draw_triangles(&self, device: &mut Device, vertices: u32, start: u32) -> Result {
        device.set_vertex_declaration(&self.layout);
        device.set_stream_source(0, &self.triangles);
        device.set_primitive_topology(Primitive::TriangleList);
        Ok(device.draw(vertices, start)?)
    }
}

impl Application for Pipeline {
    fn update(&mut self, frame: &Frame) -> Result {
        self.camera.update(frame);
        Ok(())
    }

    fn draw(&mut self, device: &mut Device, frame: &Frame) -> Result {
        device.clear(Clear::all(Color::rgb(24, 26, 34)))?;
        self.effect.set_value("view_projection", self.camera.view_projection(frame.aspect()))?;
        self.effect.set_value("time", frame.time)?;
        let turn = 0.3 * frame.time;

        self.apply(device, INTERPOLATE, -5.6, Mat4::from_rotation_z(turn))?;
        self.draw_triangles(device, 3, 0)?;

        self.apply(device, SHATTER, 0.0, Mat4::from_rotation_y(turn) * Mat4::from_rotation_x(FRAC_PI_2))?;
        self.ball.draw(device)?;

        self.apply(device, BLEND, 5.6, Mat4::from_rotation_z(-turn))?;
        self.draw_triangles(device, 9, 3)
    }

    fn help(&self) -> String {
        OrbitCamera::HELP.into()
    }
}

fn triangle(center: Vec3, radius: f32, colors: [Vec4; 3]) -> [Vertex; 3] {
    std::array::from_fn(|corner| Vertex { position: center + radius * spoke(corner), color: colors[corner].into() })
}

/// The direction from a triangle's centre to a corner.
fn spoke(corner: usize) -> Vec3 {
    Vec2::from_angle(FRAC_PI_2 - corner as f32 * TAU / 3.0).extend(0.0)
}
