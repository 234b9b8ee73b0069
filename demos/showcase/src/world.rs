//! The passes that draw the world: its shadow map, itself, and its image in the pool.

use std::f32::consts::FRAC_PI_2;

use glam::camera::lh::{proj::directx, view};
use glam::{Mat4, Vec3, vec3};
use relume::{
    Clear, Color, Cull, Device, Effect, Format, Fvf, Primitive, RenderState, Texture, TextureDesc, TextureUsage,
};
use relume_app::{Frame, OrbitCamera, Result};
use relume_demo_common::noise;
use relume_kit::math::Plane;
use relume_kit::{Mesh, RenderToSurface, shapes};

use crate::courtyard::{Courtyard, Object, POOL_RADIUS, WATER_LEVEL};
use crate::gems::Gems;
use crate::lanterns::Lanterns;

/// The direction to the sun.
pub const SUN: Vec3 = vec3(0.642, 0.2, 0.74);
const SHADOW_SIDE: u32 = 1024;
/// The pool's pixels have this value in the stencil buffer.
const POOL: u32 = 1;

pub struct World {
    effect: Effect,
    courtyard: Courtyard,
    lanterns: Lanterns,
    water: Mesh,
    /// In the default pool, as is the depth buffer that `offscreen` keeps.
    shadow_map: Option<Texture>,
    offscreen: RenderToSurface,
}

/// Where the world is seen from.
#[derive(Clone, Copy)]
struct View {
    view: Mat4,
    projection: Mat4,
}

impl World {
    pub fn new(device: &Device) -> Result<Self> {
        let mut effect = crate::load_effect(device, "world.fx", include_str!("world.fx"))?;
        let sun_view = view::look_to_mat4(40.0 * SUN, -SUN, Vec3::Y);
        effect.set_value("gSunViewProj", directx::orthographic(-16.0, 16.0, -6.0, 14.0, 10.0, 130.0) * sun_view)?;
        effect.set_value("gSun", SUN)?;
        effect.set_value("gShadowSide", SHADOW_SIDE as f32)?;
        effect.set_value("gLanterns", Lanterns::GLOBES)?;
        effect.set_texture(effect.texture_parameter("gNoise")?, &noise::fractals(device)?);

        // The polygon faces +z, so it is laid flat.
        let mut water = shapes::polygon(POOL_RADIUS * std::f32::consts::TAU / 64.0, 64)?;
        water.transform(Mat4::from_translation(WATER_LEVEL * Vec3::Y) * Mat4::from_rotation_x(-FRAC_PI_2));
        Ok(Self {
            effect,
            courtyard: Courtyard::new(device)?,
            lanterns: Lanterns::new(device)?,
            water: Mesh::new(device, &water)?,
            shadow_map: None,
            offscreen: RenderToSurface::new(Some(Format::D24S8)),
        })
    }

    pub fn on_lost_device(&mut self) {
        self.shadow_map = None;
        self.offscreen.on_lost_device();
    }

    pub fn on_reset_device(&mut self, device: &Device) -> Result {
        let (size, format, usage) = ([SHADOW_SIDE; 2], Format::R32F, TextureUsage::RenderTarget);
        let texture =
            device.create_texture(&TextureDesc { label: "shadow map", size, format, usage, ..Default::default() })?;
        self.effect.set_texture(self.effect.texture_parameter("gShadowMap")?, &texture);
        self.shadow_map = Some(texture);
        Ok(())
    }

    pub fn draw(&mut self, device: &mut Device, gems: &Gems, camera: &OrbitCamera, frame: &Frame) -> Result {
        self.effect.set_value("gTime", frame.time)?;
        self.draw_shadow_map(device, gems, frame.time)?;

        let direct = View { view: camera.view(), projection: camera.lens.projection(frame.aspect()) };
        device.clear(Clear::all(Color::BLACK))?;
        self.draw_standing_things(device, gems, direct, frame.time)?;
        draw_objects(&mut self.effect, device, "Floor", [self.courtyard.floor()])?;
        self.draw_sky(device, "Sky")?;

        // Mark the pixels where the pool is seen, and draw the world again within them, upside down.
        self.draw_water(device, "MarkPool")?;
        let mirror = Plane::from_point_normal(WATER_LEVEL * Vec3::Y, Vec3::Y).reflection();
        let mirrored = View { view: direct.view * mirror, ..direct };
        device.set_render_state(RenderState::StencilEnable(true));
        device.set_render_state(RenderState::StencilFunc(relume::Compare::Equal));
        device.set_render_state(RenderState::StencilRef(POOL));
        self.look(mirrored)?;
        self.draw_sky(device, "SkyOverEverything")?;
        // A mirror turns clockwise into counter-clockwise.
        device.set_render_state(RenderState::CullMode(Cull::Clockwise));
        self.draw_standing_things(device, gems, mirrored, frame.time)?;
        device.set_render_state(RenderState::CullMode(Cull::CounterClockwise));

        self.look(direct)?;
        self.draw_water(device, "Water")?;
        device.set_render_state(RenderState::StencilEnable(false));
        Ok(())
    }

    fn draw_shadow_map(&mut self, device: &mut Device, gems: &Gems, time: f32) -> Result {
        let Some(shadow_map) = &self.shadow_map else { return Ok(()) };
        self.offscreen.begin_scene(device, &shadow_map.surface(0)?)?;
        device.clear(Clear::all(Color::WHITE))?;
        let casters = self.courtyard.objects(time).chain(gems.objects()).chain(self.lanterns.posts());
        draw_objects(&mut self.effect, device, "Depth", casters)?;
        Ok(self.offscreen.end_scene(device)?)
    }

    /// All that rises above the floor, and so shows in the pool.
    fn draw_standing_things(&mut self, device: &mut Device, gems: &Gems, view: View, time: f32) -> Result {
        self.look(view)?;
        draw_objects(&mut self.effect, device, "Solid", self.courtyard.objects(time))?;
        draw_objects(&mut self.effect, device, "Gem", gems.objects())?;
        self.lanterns.draw(device, view.view, view.projection)
    }

    fn look(&mut self, View { view, projection }: View) -> Result {
        let eye = view.inverse().w_axis.truncate();
        self.effect.set_value("gEye", eye)?;
        self.effect.set_value("gViewProj", projection * view)?;
        Ok(self.effect.set_value("gClipToRay", (projection * view * Mat4::from_translation(eye)).inverse())?)
    }

    fn draw_sky(&mut self, device: &mut Device, technique: &str) -> Result {
        self.effect.set_technique(technique)?;
        self.effect.begin_pass(device, 0)?;
        device.set_fvf(Fvf::XYZ);
        let past_the_screen = [vec3(-2.0, -2.0, 1.0), vec3(-2.0, 5.0, 1.0), vec3(5.0, -2.0, 1.0)];
        device.draw_primitive_up(Primitive::TriangleList, 1, &past_the_screen)?;
        Ok(self.effect.end_pass(device)?)
    }

    fn draw_water(&mut self, device: &mut Device, technique: &str) -> Result {
        draw_objects(&mut self.effect, device, technique, [Object::stone(&self.water, Mat4::IDENTITY)])
    }
}

/// One draw for each object, which the device merges.
fn draw_objects<'a>(
    effect: &mut Effect,
    device: &mut Device,
    technique: &str,
    objects: impl IntoIterator<Item = Object<'a>>,
) -> Result {
    let (world, color) = (effect.parameter("gWorld")?, effect.parameter("gColor")?);
    effect.set_technique(technique)?;
    effect.begin_pass(device, 0)?;
    for object in objects {
        effect.set(world, object.world);
        effect.set(color, object.color);
        effect.commit_changes(device);
        object.mesh.draw(device)?;
    }
    Ok(effect.end_pass(device)?)
}
