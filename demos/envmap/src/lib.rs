//! A mesh that reflects its sky: a cube map, two techniques, parameters by name, and a default-pool buffer.

mod scenery;

use std::path::Path;

use glam::{Mat4, Vec3, vec2};
use relume::{
    BufferDesc, Clear, Color, DeclUsage, Device, Effect, Fvf, Primitive, Texture, TextureKind, VertexBuffer, WriteMode,
};
use relume_app::{Application, Frame, OrbitCamera, Result};
use relume_demo_common::{Demo, Settings, noise};
use relume_kit::mesh::Smoothing;
use relume_kit::{Mesh, MeshData};

/// The demo.
pub const DEMO: Demo = Demo {
    takes_cube: true,
    takes_mesh: true,
    ..Demo::new("envmap", "A mesh that reflects a cube-mapped sky", |device, settings| {
        Ok(Box::new(EnvMap::new(device, settings)?))
    })
};

const MODEL_RADIUS: f32 = 5.0;

struct EnvMap {
    effect: Effect,
    model: Mesh,
    /// One for each of the model's subsets.
    textures: Vec<Texture>,
    /// Centres the model and gives it its size.
    fit: Mat4,
    /// In the default pool, so it is gone while the device is lost.
    sky_quad: Option<VertexBuffer>,
    camera: OrbitCamera,
}

impl EnvMap {
    fn new(device: &Device, settings: &Settings) -> Result<Self> {
        let sky = match &settings.cube {
            Some(path) => Some(relume_kit::texture_from_file(device, path)?)
                .filter(|texture| texture.kind() == TextureKind::Cube)
                .ok_or_else(|| format!("{} is not a cube map", path.display()))?,
            None => scenery::sky(device)?,
        };
        let mut effect = settings.effect(device, relume_shaders::ENVMAP)?;
        effect.set_texture(effect.texture_parameter("environment_map")?, &sky);

        let (mut data, plain) = match &settings.mesh {
            Some(path) => (MeshData::from_x_file(path)?, noise::texture(device, "white", [1, 1], &[Color::WHITE])?),
            None => (scenery::teapot()?, scenery::glaze(device)?),
        };
        if data.declaration().element(DeclUsage::Normal, 0).is_none() {
            data.compute_normals(Smoothing::SharedPositions)?;
        }
        let bounds = data.bounding_sphere().ok_or("the mesh has no vertices")?;
        let fit = Mat4::from_scale(Vec3::splat(MODEL_RADIUS / bounds.radius)) * Mat4::from_translation(-bounds.center);
        let mut model = Mesh::new(device, &data)?;
        if let Some(folder) = settings.mesh.as_deref().and_then(Path::parent) {
            model.load_textures(device, folder);
        }
        let textures = (0..data.subset_count()).map(|subset| model.texture(subset).unwrap_or(&plain).clone()).collect();
        Ok(Self { effect, model, textures, fit, sky_quad: None, camera: OrbitCamera::new(13.0, 2.0) })
    }

    fn draw_model(&mut self, device: &mut Device) -> Result {
        self.effect.set_technique("envmapped")?;
        self.effect.begin_pass(device, 0)?;
        for (subset, texture) in (0..).zip(&self.textures) {
            self.effect.set_texture(self.effect.texture_parameter("diffuse_map")?, texture);
            self.effect.commit_changes(device);
            self.model.draw_subset(device, subset)?;
        }
        Ok(self.effect.end_pass(device)?)
    }

    fn draw_sky(&mut self, device: &mut Device) -> Result {
        device.set_fvf(Fvf::XYZ | Fvf::TEX1 | Fvf::texcoord_size(0, 3));
        device.set_stream_source(0, self.sky_quad.as_ref());
        self.effect.set_technique("environment")?;
        self.effect.begin_pass(device, 0)?;
        device.draw_primitive(Primitive::TriangleStrip, 0, 2)?;
        Ok(self.effect.end_pass(device)?)
    }
}

impl Application for EnvMap {
    fn on_lost_device(&mut self) {
        self.sky_quad = None;
    }

    fn on_reset_device(&mut self, device: &mut Device) -> Result {
        // Pixel centres lie on the viewport's top and left edges, so the quad reaches half a pixel past every edge.
        let [width, height] = device.desc().size;
        let reach = 1.0 + vec2(width as f32, height as f32).recip();
        let corners = [vec2(-1.0, -1.0), vec2(-1.0, 1.0), vec2(1.0, -1.0), vec2(1.0, 1.0)];
        let vertices = corners.map(|corner| [(corner * reach).extend(1.0); 2]);
        let buffer = device.create_empty_vertex_buffer(&BufferDesc::dynamic(size_of_val(&vertices) as u32))?;
        device.write_vertex_buffer(&buffer, 0, &vertices, WriteMode::Discard)?;
        self.sky_quad = Some(buffer);
        Ok(())
    }

    fn update(&mut self, frame: &Frame) -> Result {
        self.camera.update(frame);
        Ok(())
    }

    fn draw(&mut self, device: &mut Device, frame: &Frame) -> Result {
        let (eye, view_projection) = (self.camera.eye(), self.camera.view_projection(frame.aspect()));
        self.effect.set_value("eye", eye)?;
        self.effect.set_value("view_projection", view_projection)?;
        self.effect.set_value("world", Mat4::from_rotation_y(0.9 + 0.3 * frame.time) * self.fit)?;
        self.effect.set_value("inverse_sky", (view_projection * Mat4::from_translation(eye)).inverse())?;

        device.clear(Clear::all(Color::BLACK))?;
        self.draw_model(device)?;
        // Last, and at the far plane, so that the depth test spares the pixels that the model covers.
        self.draw_sky(device)
    }

    fn help(&self) -> String {
        OrbitCamera::HELP.into()
    }
}
