//! A seeded sequence of valid draws, state changes and resource writes.

use fastrand::Rng;
use relume::bytemuck::{self, Pod, Zeroable};
use relume::glam::{Mat4, Quat, Vec3, Vec4, vec3};
use relume::*;

use crate::rig::{reset, texture_desc};

const FRAMES: usize = 4;
const STRETCHES_PER_FRAME: usize = 8;
const MESH_VERTICES: u32 = 12;
const RING_VERTICES: u32 = 90;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: Vec3,
    color: Color,
    uv: [f32; 2],
}

#[derive(Default)]
pub struct Outcome {
    pub pictures: Vec<Pixels>,
    pub draws: u64,
    pub sent: u64,
}

pub struct Scene<'a> {
    random: Rng,
    device: &'a mut Device,
    effect: Effect,
    pass: u32,
    meshes: Vec<(VertexBuffer, IndexBuffer)>,
    textures: Vec<Texture>,
    /// A render target, which draws sample while it is not drawn to.
    mirror: Texture,
    ring: VertexBuffer,
    ring_used: u32,
}

/// What may differ from one draw of a stretch to the next.
const CHANGES: [fn(&mut Scene) -> Result<()>; 14] = [
    |scene| scene.change_vector("tint"),
    |scene| scene.change_vector("shift"),
    |scene| scene.change_vector("palette[1]"),
    |scene| scene.change_texture("base"),
    |scene| scene.change_texture("detail"),
    |scene| scene.change_mesh(),
    |scene| scene.change_fixed_values(),
    |scene| scene.change_state(),
    |scene| scene.change_pass(),
    |scene| scene.restart_effect(),
    |scene| scene.change_rectangles(),
    |scene| scene.write_mesh(),
    |scene| scene.write_texture(),
    |scene| scene.replace_resources(),
];

impl Scene<'_> {
    pub fn play(device: &mut Device, seed: u64) -> Result<Outcome> {
        reset(device)?;
        let mirror = TextureDesc { usage: TextureUsage::RenderTarget, ..texture_desc([32, 32], Pool::Default) };
        let mut scene = Scene {
            random: Rng::with_seed(seed),
            effect: Effect::from_source(device, include_str!("effect.fx"))?,
            pass: 0,
            meshes: Vec::new(),
            textures: Vec::new(),
            mirror: device.create_texture(&mirror)?,
            ring: device
                .create_empty_vertex_buffer(&BufferDesc::dynamic(RING_VERTICES * size_of::<Vertex>() as u32))?,
            ring_used: 0,
            device,
        };
        (0..6).try_for_each(|_| scene.add_resources())?;
        scene.device.set_fvf(Fvf::XYZ | Fvf::DIFFUSE | Fvf::TEX1);
        scene.device.set_render_state(RenderState::Lighting(false));
        scene.device.set_render_state(RenderState::AlphaFunc(Compare::Greater));
        scene.device.set_render_state(RenderState::SrcBlend(Blend::SrcAlpha));
        scene.device.set_render_state(RenderState::DestBlend(Blend::InvSrcAlpha));
        scene.device.set_texture_stage_state(1, TextureStageState::ColorOp(TextureOp::AddSigned));
        scene.device.set_texture_stage_state(1, TextureStageState::ColorArg1(TextureArg::TFACTOR));
        scene.effect.begin_unsaved(scene.device)?;
        scene.effect.begin_pass(scene.device, 0)?;

        let mut outcome = Outcome::default();
        for _ in 0..FRAMES {
            scene.device.clear(Clear::all(Color::BLACK))?;
            (0..STRETCHES_PER_FRAME).try_for_each(|_| scene.stretch())?;
            scene.device.present()?;
            outcome.pictures.push(scene.device.read_back_buffer()?);
            outcome.draws += scene.device.stats().draws;
            outcome.sent += scene.device.stats().draws_sent;
        }
        Ok(outcome)
    }

    /// Draws of one kind, between which a few things change often and any other now and then.
    fn stretch(&mut self) -> Result<()> {
        let to_mirror = self.random.u32(..5) == 0;
        if to_mirror {
            self.bind_texture("base", None)?;
            self.bind_texture("detail", None)?;
            self.device.set_render_target(0, &self.mirror.surface(0)?)?;
        } else {
            self.textures.push(self.mirror.clone());
        }
        self.change_pass()?;
        self.change_texture("base")?;
        self.change_mesh()?;
        let often: Vec<_> = CHANGES[..10].iter().filter(|_| self.random.u32(..5) == 0).collect();
        let (kind, primitive) = (self.random.u32(..6), self.primitive());
        let variety = self.random.u32(1..3);
        for _ in 0..self.random.u32(..160) {
            let seldom = CHANGES.get(self.random.usize(..20 * CHANGES.len()));
            often.iter().copied().chain(seldom).try_for_each(|change| change(self))?;
            if self.random.u32(..8) > 0 {
                self.change_world()?;
            }
            self.effect.commit_changes(self.device);
            self.draw(kind, primitive, variety)?;
        }
        self.textures.retain(|texture| *texture != self.mirror);
        self.device.set_render_target(0, &self.device.back_buffer())?;
        match self.random.u32(..8) {
            0 => self.device.flush(),
            1 => self.device.clear_rects(Clear::all(Color::BLUE), &[Rect::new(8, 8, 24, 16)]),
            _ => Ok(()),
        }
    }

    fn draw(&mut self, kind: u32, primitive: Primitive, variety: u32) -> Result<()> {
        let (start, count) = (3 * self.random.u32(..variety), 2 - self.random.u32(..variety));
        let (vertices, indices) = (self.vertices(6), [0u16, 2, 1, 4, 3, 2]);
        match kind {
            0 | 1 => self.device.draw_indexed_primitive(primitive, start as i32, 3 * kind, count),
            2 => self.device.draw_primitive(primitive, start, count),
            3 => self.device.draw_primitive_up(primitive, count, &vertices),
            4 => self.device.draw_indexed_primitive_up(primitive, count, &indices, &vertices),
            _ => {
                let first = self.ring_used % RING_VERTICES;
                let mode = if first == 0 { WriteMode::Discard } else { WriteMode::NoOverwrite };
                self.ring_used += 6;
                self.device.write_vertex_buffer(&self.ring, first * size_of::<Vertex>() as u32, &vertices, mode)?;
                self.device.set_stream_source(0, &self.ring);
                self.device.draw_primitive(primitive, first, count)
            }
        }
    }

    fn primitive(&mut self) -> Primitive {
        if self.random.bool() { Primitive::TriangleList } else { Primitive::ALL[self.random.usize(..6)] }
    }

    fn vector(&mut self) -> Vec4 {
        [(); 4].map(|()| self.random.f32()).into()
    }

    fn vertices(&mut self, count: u32) -> Vec<Vertex> {
        let vertex = |_| {
            let (position, uv) = (self.vector().truncate() - 0.5, [self.random.f32(), self.random.f32()]);
            Vertex { position, color: Color(self.random.u32(..)), uv }
        };
        (0..count).map(vertex).collect()
    }

    fn indices(&mut self) -> [u32; 12] {
        [(); 12].map(|()| self.random.u32(..MESH_VERTICES - 3))
    }

    fn add_resources(&mut self) -> Result<()> {
        let (vertices, indices) = (self.vertices(MESH_VERTICES), self.indices());
        let indices = match self.random.u32(..4) {
            0 => self.device.create_index_buffer(&indices, Pool::Default)?,
            _ => self.device.create_index_buffer(&indices.map(|index| index as u16), Pool::Managed)?,
        };
        self.meshes.push((self.device.create_vertex_buffer(&vertices, Pool::Managed)?, indices));
        let format =
            [Format::L8, Format::R5G6B5, Format::Dxt1].get(self.random.usize(..8)).copied().unwrap_or(Format::A8R8G8B8);
        let texels: Vec<_> = (0..format.byte_size(4, 4)).map(|_| self.random.u8(..)).collect();
        let desc = TextureDesc { format, ..texture_desc([4, 4], Pool::Managed) };
        self.textures.insert(0, self.device.create_texture_with_data(&desc, &texels)?);
        Ok(())
    }

    /// Drops resources that recorded draws still use.
    fn replace_resources(&mut self) -> Result<()> {
        self.meshes.remove(0);
        self.textures.remove(5);
        self.add_resources()
    }

    fn change_world(&mut self) -> Result<()> {
        let (at, turn) = (self.vector(), Quat::from_rotation_z(6.0 * self.random.f32()));
        let world = Mat4::from_scale_rotation_translation(
            Vec3::splat(0.3),
            turn,
            vec3(2.0 * at.x - 1.0, 2.0 * at.y - 1.0, at.z),
        );
        self.device.set_transform(Transform::World, world);
        self.effect.set_value("world", world)
    }

    fn change_vector(&mut self, name: &str) -> Result<()> {
        let value = self.vector();
        self.effect.set_value(name, value)
    }

    fn change_fixed_values(&mut self) -> Result<()> {
        let emissive = self.vector();
        match self.random.bool() {
            true => self.device.set_render_state(RenderState::TextureFactor(Color(self.random.u32(..)))),
            false => self.device.set_material(&Material { emissive, ..Material::default() }),
        }
        Ok(())
    }

    fn change_texture(&mut self, name: &str) -> Result<()> {
        let texture = self.random.choice(&self.textures).cloned();
        self.bind_texture(name, texture.as_ref())
    }

    /// For the passes with shaders, and for the one without.
    fn bind_texture(&mut self, name: &str, texture: Option<&Texture>) -> Result<()> {
        self.effect.set_texture(self.effect.texture_parameter(name)?, texture);
        self.device.set_texture(u32::from(name != "base"), texture);
        Ok(())
    }

    fn change_mesh(&mut self) -> Result<()> {
        let (vertices, indices) = &self.meshes[self.random.usize(..self.meshes.len())];
        self.device.set_stream_source(0, vertices);
        self.device.set_indices(indices);
        Ok(())
    }

    fn change_pass(&mut self) -> Result<()> {
        self.effect.end_pass(self.device)?;
        self.pass = self.random.u32(..4);
        self.effect.begin_pass(self.device, self.pass)
    }

    /// Puts back what the passes have set, and sets it again.
    fn restart_effect(&mut self) -> Result<()> {
        self.effect.end(self.device)?;
        self.effect.begin(self.device)?;
        self.effect.begin_pass(self.device, self.pass)
    }

    fn change_state(&mut self) -> Result<()> {
        let (on, device) = (self.random.bool(), &mut *self.device);
        match self.random.u32(..9) {
            0 | 1 => device.set_render_state(RenderState::AlphaBlendEnable(on)),
            2 => device.set_render_state(RenderState::CullMode(if on { Cull::None } else { Cull::Clockwise })),
            3 => device.set_render_state(RenderState::AlphaRef(if on { 40 } else { 120 })),
            4 => device.set_render_state(RenderState::AlphaTestEnable(on)),
            5 => device.set_render_state(RenderState::ScissorTestEnable(on)),
            6 => device.set_render_state(RenderState::Lighting(on)),
            7 => device.set_fvf(Fvf::XYZ | Fvf::TEX1 | if on { Fvf::DIFFUSE } else { Fvf::SPECULAR }),
            _ => device.set_sampler_state(0, SamplerState::MagFilter(if on { Filter::Linear } else { Filter::Point })),
        }
        Ok(())
    }

    fn change_rectangles(&mut self) -> Result<()> {
        let left = self.random.u32(..16);
        match self.random.bool() {
            true => self.device.set_scissor_rect(Rect::new(left as i32, 4, 60, 60)),
            false => self.device.set_viewport(Viewport { x: left, ..Viewport::of_size([16, 32]) }),
        }
        Ok(())
    }

    fn write_mesh(&mut self) -> Result<()> {
        let (first, new_vertices) = (self.random.u32(..MESH_VERTICES - 3), self.vertices(3));
        let (vertices, indices) = &self.meshes[self.random.usize(..self.meshes.len())];
        self.device.write_vertex_buffer(
            vertices,
            first * size_of::<Vertex>() as u32,
            &new_vertices,
            WriteMode::Plain,
        )?;
        self.device.write_index_buffer(indices, 0, &[self.random.u8(..8)], WriteMode::Plain)
    }

    fn write_texture(&mut self) -> Result<()> {
        let (surface, byte) = (self.textures[self.random.usize(..6)].surface(0)?, self.random.u8(..));
        self.device.lock_rect(&surface, None, LockMode::Write)?[..6].copy_from_slice(bytemuck::bytes_of(&[byte; 6]));
        Ok(())
    }
}
