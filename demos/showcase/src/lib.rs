//! A small game, written as it would have been for Direct3D 9: click the gems in a courtyard at sunset.
//!
//! A frame draws the sun's shadow map, the courtyard, its mirror image in the pool through the stencil buffer, a
//! bloom, and the score. The lanterns use the fixed-function pipeline, and the rest two `.fx` files.

mod bloom;
mod courtyard;
mod gems;
mod lanterns;
mod world;

use glam::Vec3;
use relume::{Color, Device, Effect, EffectOptions, EffectSource, Rect};
use relume_app::{Application, Frame, OrbitCamera, Result};
use relume_demo_common::Demo;
use relume_kit::{Font, FontDesc, TextFormat};

use crate::bloom::Bloom;
use crate::gems::Gems;
use crate::world::World;

/// The demo.
pub const DEMO: Demo =
    Demo::new("showcase", "A small game: shadows, a stencil mirror, bloom, picking and text", |device, _| {
        Ok(Box::new(Showcase::new(device)?))
    });

struct Showcase {
    world: World,
    gems: Gems,
    bloom: Bloom,
    font: Font,
    camera: OrbitCamera,
}

impl Showcase {
    fn new(device: &Device) -> Result<Self> {
        Ok(Self {
            world: World::new(device)?,
            gems: Gems::new(device)?,
            bloom: Bloom::new(device)?,
            font: Font::new(device, &FontDesc { height: 24, weight: FontDesc::BOLD, ..Default::default() })?,
            camera: OrbitCamera { target: Vec3::Y * 2.6, angle: 4.4, ..OrbitCamera::new(19.0, 1.3) },
        })
    }

    fn draw_score(&mut self, device: &mut Device, size: [u32; 2]) -> Result {
        let text = match self.gems.left() {
            0 => "All found. Click to play again".to_owned(),
            left => format!("Gems to find: {left}"),
        };
        let page = Rect::of_size(size);
        for (offset, color) in [(2, Color::rgba(0, 0, 0, 150)), (0, Color::rgb(255, 232, 190))] {
            let rect = Rect { right: page.right - 16 + offset, bottom: page.bottom - 12 + offset, ..page };
            self.font.draw_text(device, &text, rect, TextFormat::RIGHT | TextFormat::BOTTOM, color)?;
        }
        Ok(())
    }
}

impl Application for Showcase {
    fn on_lost_device(&mut self) {
        self.world.on_lost_device();
        self.bloom.on_lost_device();
    }

    fn on_reset_device(&mut self, device: &mut Device) -> Result {
        self.world.on_reset_device(device)?;
        self.bloom.on_reset_device(device)
    }

    fn update(&mut self, frame: &Frame) -> Result {
        self.camera.update(frame);
        // Stay above the floor.
        self.camera.height = self.camera.height.max(1.0 - self.camera.target.y);
        self.gems.update(frame, self.camera.view_projection(frame.aspect()));
        Ok(())
    }

    fn draw(&mut self, device: &mut Device, frame: &Frame) -> Result {
        self.bloom.begin(device)?;
        self.world.draw(device, &self.gems, &self.camera, frame)?;
        self.bloom.end(device)?;
        self.draw_score(device, frame.size)
    }

    fn help(&self) -> String {
        format!("Click: take a gem    {}", OrbitCamera::HELP)
    }
}

/// Loads an effect that is compiled into the program. Its errors speak of it by `name`.
fn load_effect(device: &Device, name: &str, text: &str) -> relume::Result<Effect> {
    Effect::load(device, EffectSource::Text { name, text }, &EffectOptions::default())
}
