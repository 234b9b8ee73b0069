//! A ring of fire: point sprites from a dynamic buffer, and what a lost device asks of a program.
//!
//! A particle never changes after its birth, as the vertex shader works out where it is from its age. The program
//! only adds the newborn and drops the dead. The technique `PointSprites` does that on the CPU, and writes the living
//! to a buffer in the default pool, which must be dropped before a reset and made again after it.
//! `StreamOutput` does it on the GPU, with geometry shaders.

mod particles;
mod streamed;
mod terrain;

use glam::{Vec3, vec3};
use relume::{BufferDesc, Clear, Color, Device, Effect, Primitive, VertexBuffer, VertexDeclaration, WriteMode};
use relume_app::{Application, Frame, FreeCamera, Lens, Result};
use relume_demo_common::{Demo, Settings, Techniques};

use crate::particles::{Emitter, Particle, Particles};
use crate::streamed::StreamedParticles;
use crate::terrain::Terrain;

/// The demo.
pub const DEMO: Demo = Demo {
    count: Some(("particles at most", 1..=1_000_000)),
    techniques: &["PointSprites", "StreamOutput"],
    ..Demo::new("fire", "Particles from a dynamic buffer, or from stream output, over a terrain", |device, settings| {
        Ok(Box::new(Fire::new(device, settings)?))
    })
};

const BACKGROUND: Color = Color::rgb(0x66, 0x66, 0x66);
/// The middle of the ring.
const RING: Vec3 = vec3(55.0, 45.0, 55.0);

struct Fire {
    terrain: Terrain,
    emitter: Emitter,
    particles: Particles,
    declaration: VertexDeclaration,
    /// In the default pool, so it is `None` while the device is lost.
    buffer: Option<VertexBuffer>,
    /// Made when its technique is first drawn, and again after a loss.
    streamed: Option<StreamedParticles>,
    effect: Effect,
    techniques: Techniques,
    camera: FreeCamera,
}

impl Fire {
    fn new(device: &Device, settings: &Settings) -> Result<Self> {
        let emitter = Emitter::new(settings.count.unwrap_or(Emitter::CLASSIC_COUNT));
        let mut effect = settings.effect(device, relume_shaders::FIRE)?;
        effect.set_texture(effect.texture_parameter("flame")?, &particles::flame_texture(device)?);
        effect.set_value("ring", RING)?;
        effect.set_value("size_scale", emitter.size_scale())?;
        Ok(Self {
            terrain: Terrain::new(device, settings)?,
            emitter,
            particles: Particles::default(),
            declaration: Particle::declaration()?,
            buffer: None,
            streamed: None,
            effect,
            techniques: Techniques::new(DEMO.techniques, settings),
            camera: FreeCamera {
                lens: Lens { near: 0.01, ..Lens::default() },
                ..FreeCamera::new(vec3(55.0, 50.0, 25.0))
            },
        })
    }

    fn draw_point_sprites(&mut self, device: &mut Device, time: f32) -> Result {
        let Some(buffer) = &self.buffer else { return Ok(()) };
        let living = self.particles.advance(&self.emitter, time);
        device.set_vertex_declaration(&self.declaration);
        device.set_stream_source(0, buffer);

        self.effect.set_technique("PointSprites")?;
        for pass in 0..self.effect.begin(device)? {
            self.effect.begin_pass(device, pass)?;
            // `Discard` gives up the old contents, so the write never waits for the GPU to finish with them.
            device.write_vertex_buffer(buffer, 0, living, WriteMode::Discard)?;
            device.draw_primitive(Primitive::PointList, 0, living.len() as u32)?;
            self.effect.end_pass(device)?;
        }
        Ok(self.effect.end(device)?)
    }

    fn draw_streamed(&mut self, device: &mut Device, time: f32) -> Result {
        let streamed = match &mut self.streamed {
            Some(streamed) => streamed,
            none => none.insert(StreamedParticles::new(device, &self.emitter)?),
        };
        streamed.draw(device, &mut self.effect, &self.emitter, time)
    }
}

impl Application for Fire {
    fn on_lost_device(&mut self) {
        (self.buffer, self.streamed) = (None, None);
    }

    fn on_reset_device(&mut self, device: &mut Device) -> Result {
        let size = self.emitter.capacity * size_of::<Particle>() as u32;
        self.buffer =
            Some(device.create_empty_vertex_buffer(&BufferDesc { label: "particles", ..BufferDesc::dynamic(size) })?);
        Ok(())
    }

    fn update(&mut self, frame: &Frame) -> Result {
        self.camera.update(frame);
        self.techniques.update(frame, &self.effect);
        Ok(())
    }

    fn draw(&mut self, device: &mut Device, frame: &Frame) -> Result {
        device.clear(Clear::all(BACKGROUND))?;
        self.terrain.draw(device, &self.camera, frame)?;

        self.effect.set_value("view_projection", self.camera.view_projection(frame.aspect()))?;
        self.effect.set_value("eye", self.camera.eye)?;
        self.effect.set_value("viewport", glam::UVec2::from(frame.size).as_vec2())?;
        self.effect.set_value("time", frame.time)?;
        match self.techniques.current() {
            "PointSprites" => self.draw_point_sprites(device, frame.time),
            _ => self.draw_streamed(device, frame.time),
        }
    }

    fn help(&self) -> String {
        format!("{}    {}", FreeCamera::HELP, self.techniques)
    }
}
