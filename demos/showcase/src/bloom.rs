//! Bloom: the scene goes to a target of floats, whose brightest parts are blurred and added back.

use glam::{UVec2, Vec2, vec2};
use relume::{Device, Effect, Filter, Format, Fvf, Primitive, Surface, Texture, TextureDesc, TextureUsage};
use relume_app::Result;

const FORMAT: Format = Format::A16B16G16R16F;
/// The glow is blurred at this height whatever the picture's, so that it always reaches as far.
const GLOW_HEIGHT: u32 = 150;

pub struct Bloom {
    effect: Effect,
    /// In the default pool.
    targets: Option<Targets>,
}

struct Targets {
    /// As large as the back buffer and with as many samples, so that the device's depth buffer fits it.
    canvas: Surface,
    scene: Texture,
    /// Each blur reads one and writes the other.
    glow: [Texture; 2],
}

impl Bloom {
    pub fn new(device: &Device) -> Result<Self> {
        Ok(Self { effect: crate::load_effect(device, "bloom.fx", include_str!("bloom.fx"))?, targets: None })
    }

    pub fn on_lost_device(&mut self) {
        self.targets = None;
    }

    pub fn on_reset_device(&mut self, device: &Device) -> Result {
        let (size, usage) = (device.desc().size, TextureUsage::RenderTarget);
        let texture = |label, size| {
            device.create_texture(&TextureDesc { label, size, format: FORMAT, usage, ..Default::default() })
        };
        let small = [(size[0] * GLOW_HEIGHT / size[1]).clamp(1, 8 * GLOW_HEIGHT), GLOW_HEIGHT];
        self.targets = Some(Targets {
            canvas: device.create_render_target(size, FORMAT, device.desc().samples)?,
            scene: texture("scene", size)?,
            glow: [texture("glow", small)?, texture("half-blurred glow", small)?],
        });
        Ok(())
    }

    /// Sends the draws that follow to the target of floats.
    pub fn begin(&self, device: &mut Device) -> Result {
        Ok(device.set_render_target(0, self.targets.as_ref().map(|targets| &targets.canvas))?)
    }

    /// Puts what was drawn, with its glow, in the back buffer.
    pub fn end(&mut self, device: &mut Device) -> Result {
        let Some(Targets { canvas, scene, glow: [glow, other] }) = &self.targets else { return Ok(()) };
        device.stretch_rect(canvas, None, &scene.surface(0)?, None, Filter::Point)?;
        let depth_buffer = device.get_depth_stencil_surface();
        device.set_depth_stencil_surface(None)?;

        let (effect, texel) = (&mut self.effect, UVec2::from(glow.size()).as_vec2().recip());
        effect.set_value("gStep", texel)?;
        filter(effect, device, "Bright", scene, &glow.surface(0)?)?;
        for reach in [1.0, 2.5] {
            for (step, source, target) in [(Vec2::X, glow, other), (Vec2::Y, other, glow)] {
                effect.set_value("gStep", reach * step * texel)?;
                filter(effect, device, "Blur", source, &target.surface(0)?)?;
            }
        }
        effect.set_texture(effect.texture_parameter("gGlow")?, glow);
        filter(effect, device, "Combine", scene, &device.back_buffer())?;
        Ok(device.set_depth_stencil_surface(depth_buffer.as_ref())?)
    }
}

/// Covers a target with a quad, and runs a technique's pixel shader on it.
fn filter(effect: &mut Effect, device: &mut Device, technique: &str, source: &Texture, target: &Surface) -> Result {
    device.set_render_target(0, target)?;
    effect.set_texture(effect.texture_parameter("gSource")?, source);
    effect.set_technique(technique)?;

    // The famous half pixel: it puts the centres of texels on those of pixels.
    let size = UVec2::from(target.size()).as_vec2();
    let corner = |uv: Vec2| [uv.x * size.x - 0.5, uv.y * size.y - 0.5, 0.0, 1.0, uv.x, uv.y];
    let quad = [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0)].map(corner);
    device.set_fvf(Fvf::XYZRHW | Fvf::TEX1);
    effect.begin_pass(device, 0)?;
    device.draw_primitive_up(Primitive::TriangleStrip, 2, &quad)?;
    Ok(effect.end_pass(device)?)
}
