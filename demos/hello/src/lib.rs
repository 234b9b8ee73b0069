//! A line of text in changing colours: a font, a rectangle and one call.

use relume::{Clear, Color, Device, Rect};
use relume_app::{Application, Frame, Result};
use relume_demo_common::{Demo, noise};
use relume_kit::{Font, FontDesc, TextFormat};

/// The demo.
pub const DEMO: Demo =
    Demo::new("hello", "A line of text in changing colours", |device, _| Ok(Box::new(Hello::new(device)?)));

struct Hello {
    font: Font,
}

impl Hello {
    fn new(device: &Device) -> Result<Self> {
        let desc = FontDesc { height: 80, weight: FontDesc::BOLD, italic: true, ..Default::default() };
        Ok(Self { font: Font::new(device, &desc)? })
    }
}

impl Application for Hello {
    fn draw(&mut self, device: &mut Device, frame: &Frame) -> Result {
        // A new colour in every frame would strobe on a screen.
        let changes_a_second = if device.desc().window.is_some() { 2.0 } else { 60.0 };
        let change = (frame.time * changes_a_second).round() as i32;
        let color = Color(noise::hash(change.wrapping_add(1) as u32) | 0xFF00_0000);

        device.clear(Clear::all(Color::BLUE))?;
        let centered = TextFormat::CENTER | TextFormat::VCENTER;
        self.font.draw_text(device, "Here is Direct3D", Rect::of_size(frame.size), centered, color)?;
        Ok(())
    }
}
