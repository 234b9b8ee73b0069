//! A forest in one draw: a quad in one stream, and a position for each tree in another.
//!
//! The technique `Instanced` repeats the quad, as Direct3D 9 does it. `Expanded` draws the positions as
//! points, and a geometry shader makes the same quads, as Direct3D 10 does it.

mod foliage;
mod landscape;

use glam::{Vec2, vec2, vec3};
use relume::{
    Clear, Color, DeclType, DeclUsage, Device, Effect, Fvf, IndexBuffer, Pool, Primitive, StreamFrequency,
    VertexBuffer, VertexDeclaration, VertexElement,
};
use relume_app::{Application, Frame, OrbitCamera, Result};
use relume_demo_common::{Demo, Settings, Techniques, noise};
use relume_kit::Mesh;

use crate::foliage::Atlas;
use crate::landscape::Landscape;

/// The demo.
pub const DEMO: Demo = Demo {
    count: Some(("trees", 1..=1_000_000)),
    techniques: &["Instanced", "Expanded"],
    ..Demo::new("trees", "Billboards in one instanced draw, or made by a geometry shader", |device, settings| {
        Ok(Box::new(Trees::new(device, settings)?))
    })
};

/// A strip: how far across a tree each corner is, and how far up.
const QUAD: [Vec2; 4] = [vec2(0.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 0.0), vec2(1.0, 1.0)];

struct Trees {
    quad: VertexBuffer,
    quad_indices: IndexBuffer,
    trees: VertexBuffer,
    count: u32,
    quad_and_trees: VertexDeclaration,
    trees_alone: VertexDeclaration,
    ground: Mesh,
    effect: Effect,
    techniques: Techniques,
    camera: OrbitCamera,
}

impl Trees {
    fn new(device: &Device, settings: &Settings) -> Result<Self> {
        let count = settings.count.unwrap_or(4);
        let (atlas, landscape) = (Atlas::paint(), Landscape::new());
        let trees = landscape.plant(count);

        let mut effect = settings.effect(device, relume_shaders::TREES)?;
        let [colors, normals] = atlas.textures(device)?;
        let shade = landscape::shade_map(device, &trees, &atlas)?;
        let textures =
            [("colors", colors), ("normals", normals), ("shade", shade), ("noise_map", noise::fractals(device)?)];
        for (name, texture) in &textures {
            effect.set_texture(effect.texture_parameter(name)?, texture);
        }
        effect.set_value("sun", landscape::SUN)?;
        effect.set_value("shade_extent", landscape::SHADE_EXTENT)?;

        let corner = VertexElement::new(0, 0, DeclType::Float2, DeclUsage::Position, 0);
        let position = VertexElement::new(1, 0, DeclType::Float3, DeclUsage::TexCoord, 1);
        let traits = VertexElement::new(1, 12, DeclType::UByte4N, DeclUsage::TexCoord, 2);
        Ok(Self {
            quad: device.create_vertex_buffer(&QUAD, Pool::Managed)?,
            // Direct3D 9 instances only indexed draws.
            quad_indices: device.create_index_buffer(&[0u16, 1, 2, 3], Pool::Managed)?,
            trees: device.create_vertex_buffer(&trees, Pool::Managed)?,
            count,
            quad_and_trees: VertexDeclaration::new([corner, position.clone(), traits.clone()])?,
            trees_alone: VertexDeclaration::new([position, traits])?,
            ground: Mesh::new(device, &landscape.mesh()?)?,
            effect,
            techniques: Techniques::new(DEMO.techniques, settings),
            camera: OrbitCamera { target: vec3(1.5, 4.2, 8.0), angle: 4.96, ..OrbitCamera::new(23.0, 0.6) },
        })
    }

    fn draw_instances(&self, device: &mut Device) -> Result {
        device.set_vertex_declaration(&self.quad_and_trees);
        device.set_indices(&self.quad_indices);
        device.set_stream_source(0, &self.quad);
        device.set_stream_source(1, &self.trees);
        // The quad is drawn `count` times, and stream 1 steps once for each time.
        device.set_stream_source_freq(0, StreamFrequency::IndexedData(self.count));
        device.set_stream_source_freq(1, StreamFrequency::InstanceData(1));
        device.draw_indexed_primitive(Primitive::TriangleStrip, 0, 0, 2)?;
        device.set_stream_source_freq(0, StreamFrequency::PerVertex);
        device.set_stream_source_freq(1, StreamFrequency::PerVertex);
        Ok(())
    }

    fn draw_points(&self, device: &mut Device) -> Result {
        device.set_vertex_declaration(&self.trees_alone);
        device.set_stream_source(1, &self.trees);
        Ok(device.draw_primitive(Primitive::PointList, 0, self.count)?)
    }

    fn draw_sky(&self, device: &mut Device) -> Result {
        device.set_fvf(Fvf::XYZ);
        // It reaches past the screen, whose top and left edges run through the middle of pixels.
        let corners = QUAD.map(|corner| (4.0 * corner - 2.0).extend(1.0));
        Ok(device.draw_primitive_up(Primitive::TriangleStrip, 2, &corners)?)
    }

    fn draw_with(&mut self, device: &mut Device, technique: &str, draw: fn(&Self, &mut Device) -> Result) -> Result {
        self.effect.set_technique(technique)?;
        for pass in 0..self.effect.begin(device)? {
            self.effect.begin_pass(device, pass)?;
            draw(self, device)?;
            self.effect.end_pass(device)?;
        }
        Ok(self.effect.end(device)?)
    }
}

impl Application for Trees {
    fn update(&mut self, frame: &Frame) -> Result {
        self.camera.update(frame);
        // Stay above the meadow.
        self.camera.height = self.camera.height.max(1.0 - self.camera.target.y);
        self.techniques.update(frame, &self.effect);
        Ok(())
    }

    fn draw(&mut self, device: &mut Device, frame: &Frame) -> Result {
        let (eye, view_projection) = (self.camera.eye(), self.camera.view_projection(frame.aspect()));
        self.effect.set_value("view_projection", view_projection)?;
        self.effect.set_value("clip_to_ray", (view_projection * glam::Mat4::from_translation(eye)).inverse())?;
        self.effect.set_value("eye", eye)?;
        self.effect.set_value("time", frame.time)?;

        // Near things go first, so that the depth test saves shading what they hide.
        device.clear(Clear::all(Color::BLACK))?;
        match self.techniques.current() {
            "Instanced" => self.draw_with(device, "Instanced", Self::draw_instances)?,
            other => self.draw_with(device, other, Self::draw_points)?,
        }
        self.draw_with(device, "Ground", |this, device| Ok(this.ground.draw(device)?))?;
        self.draw_with(device, "Sky", Self::draw_sky)
    }

    fn help(&self) -> String {
        format!("{}    {}", OrbitCamera::HELP, self.techniques)
    }
}
