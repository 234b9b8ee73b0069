//! Waves made in a vertex shader: the smallest complete use of buffers and an effect.
//!
//! The grid never changes. Each frame sets two parameters, and the shader in `waves.wgsl` does the rest.

use glam::{Mat4, Vec3};
use relume::{Clear, Color, Device, Effect, Fvf, IndexBuffer, Parameter, Pool, Primitive, VertexBuffer};
use relume_app::{Application, Frame, OrbitCamera, Result};
use relume_demo_common::{Demo, Settings, Techniques};
use relume_kit::shapes;

/// The demo.
pub const DEMO: Demo = Demo {
    count: Some(("vertices on a side", 2..=2048)),
    techniques: &["Wireframe", "Solid"],
    ..Demo::new("waves", "A grid that a vertex shader moves and colours", |device, settings| {
        Ok(Box::new(Waves::new(device, settings)?))
    })
};

struct Waves {
    vertices: VertexBuffer,
    indices: IndexBuffer,
    triangles: u32,
    effect: Effect,
    view_projection: Parameter<Mat4>,
    time: Parameter<f32>,
    techniques: Techniques,
    camera: OrbitCamera,
}

impl Waves {
    fn new(device: &Device, settings: &Settings) -> Result<Self> {
        let side = settings.count.unwrap_or(100);
        let grid = shapes::grid(side, side, 0.5)?;
        let positions: Vec<Vec3> = grid.positions().collect();
        let effect = settings.effect(device, relume_shaders::WAVES)?;
        Ok(Self {
            // Managed buffers and effects come back by themselves after a lost device.
            vertices: device.create_vertex_buffer(&positions, Pool::Managed)?,
            indices: device.create_index_buffer(grid.indices(), Pool::Managed)?,
            triangles: grid.triangle_count(),
            // A handle checks the name and the type once, so that setting it cannot fail.
            view_projection: effect.parameter("view_projection")?,
            time: effect.parameter("time")?,
            effect,
            techniques: Techniques::new(DEMO.techniques, settings),
            camera: OrbitCamera::new(25.0, 15.0),
        })
    }
}

impl Application for Waves {
    fn update(&mut self, frame: &Frame) -> Result {
        self.camera.update(frame);
        self.techniques.update(frame, &self.effect);
        Ok(())
    }

    fn draw(&mut self, device: &mut Device, frame: &Frame) -> Result {
        device.clear(Clear::all(Color::BLACK))?;
        device.set_fvf(Fvf::XYZ);
        device.set_stream_source(0, &self.vertices);
        device.set_indices(&self.indices);

        self.effect.set_technique(self.techniques.current())?;
        self.effect.set(self.view_projection, self.camera.view_projection(frame.aspect()));
        self.effect.set(self.time, frame.time);

        // `begin` saves the states that the passes change, such as the fill mode, and `end` restores them.
        for pass in 0..self.effect.begin(device)? {
            self.effect.begin_pass(device, pass)?;
            device.draw_indexed_primitive(Primitive::TriangleList, 0, 0, self.triangles)?;
            self.effect.end_pass(device)?;
        }
        Ok(self.effect.end(device)?)
    }

    fn help(&self) -> String {
        format!("{}    {}", OrbitCamera::HELP, self.techniques)
    }
}
