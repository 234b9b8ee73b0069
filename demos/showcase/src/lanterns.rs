//! Props without shaders: transforms, lights and materials of the fixed-function pipeline.

use glam::{Mat4, Vec3, Vec4, vec3, vec4};
use relume::{Blend, Color, Device, Light, LightType, Material, RenderState, Transform};
use relume_app::Result;
use relume_kit::{Mesh, MeshData, shapes};

use crate::courtyard::{Object, drum};
use crate::world::SUN;

const HEIGHT: f32 = 2.5;
const FLAME: Vec4 = vec4(1.0, 0.62, 0.26, 1.0);
const BRONZE: Vec4 = vec4(0.2, 0.13, 0.08, 1.0);

pub struct Lanterns {
    /// Both have the middle of the globe as their origin.
    post: Mesh,
    globe: Mesh,
}

impl Lanterns {
    /// Where the lights are.
    pub const GLOBES: [Vec3; 4] =
        [vec3(-10.2, HEIGHT, 1.5), vec3(7.4, HEIGHT, -7.2), vec3(-5.2, HEIGHT, 9.0), vec3(10.1, HEIGHT, 2.2)];

    pub fn new(device: &Device) -> Result<Self> {
        let post = [
            drum([0.36, 0.12], -HEIGHT, 0.3)?,
            drum([0.09, 0.06], 0.3 - HEIGHT, HEIGHT - 0.75)?,
            drum([0.06, 0.26], -0.45, 0.22)?,
            drum([0.4, 0.02], 0.24, 0.26)?,
        ];
        let post = Mesh::new(device, &MeshData::concatenate(&post)?)?;
        Ok(Self { post, globe: Mesh::new(device, &shapes::sphere(0.3, 16, 8)?)? })
    }

    /// For the shadow map.
    pub fn posts(&self) -> impl Iterator<Item = Object<'_>> {
        Self::GLOBES.into_iter().map(|place| Object::stone(&self.post, Mat4::from_translation(place)))
    }

    pub fn draw(&self, device: &mut Device, view: Mat4, projection: Mat4) -> Result {
        device.set_transform(Transform::View, view);
        device.set_transform(Transform::Projection, projection);
        device.set_render_state(RenderState::Ambient(Color::rgb(50, 55, 80)));
        device.set_light(0, &Light { diffuse: FLAME, direction: -SUN, ..Light::default() });
        device.light_enable(0, true);
        for (index, position) in (1..).zip(Self::GLOBES) {
            let point =
                Light { light_type: LightType::Point, range: 4.0, attenuation: [0.2, 0.3, 0.0], ..Light::default() };
            device.set_light(index, &Light { diffuse: FLAME, position, ..point });
            device.light_enable(index, true);
        }

        let bronze = Material { diffuse: BRONZE, ambient: BRONZE, ..Material::default() };
        device.set_material(&bronze);
        draw_at_each(device, &self.post)?;

        // Fixed function's colours end at 1, so the globes are added to themselves until they are bright enough to bloom.
        device.set_material(&Material { emissive: FLAME, ..Material::default() });
        device.set_render_state(RenderState::AlphaBlendEnable(true));
        device.set_render_state(RenderState::DestBlend(Blend::One));
        (0..3).try_for_each(|_| draw_at_each(device, &self.globe))?;
        device.set_render_state(RenderState::AlphaBlendEnable(false));
        Ok(())
    }
}

fn draw_at_each(device: &mut Device, mesh: &Mesh) -> Result {
    for place in Lanterns::GLOBES {
        device.set_transform(Transform::World, Mat4::from_translation(place));
        mesh.draw(device)?;
    }
    Ok(())
}
