//! Text over the top left of a frame.

use relume::{Color, Device, FrameStats, Rect};
use relume_kit::{Font, FontDesc, RenderToSurface, Sprite, SpriteFlags, TextFormat};

use crate::Result;

/// The font's height and the margin, in logical pixels.
const HEIGHT: f32 = 16.0;
const MARGIN: f32 = 6.0;
const OUTLINE: Color = Color::rgba(0, 0, 0, 190);

/// Text to draw over a frame, and how many pixels a logical one has.
pub(crate) type Caption<'a> = Option<(&'a str, f32)>;

#[derive(Default)]
pub(crate) struct Overlay {
    /// Made when it is first needed, and again when the display's density changes.
    font: Option<(Font, f32)>,
    sprite: Sprite,
    /// The glyphs of the last frame.
    glyphs: u64,
}

impl Overlay {
    /// Draws on the back buffer, whatever targets and viewport the application left, and puts those back.
    pub fn draw(&mut self, device: &mut Device, caption: Caption) -> Result {
        self.glyphs = 0;
        let Some((text, scale)) = caption else { return Ok(()) };
        let (font, _) = match &mut self.font {
            Some(made) if made.1 == scale => made,
            slot => {
                let desc = FontDesc { height: (HEIGHT * scale).round() as i32, ..FontDesc::default() };
                slot.insert((Font::new(device, &desc)?, scale))
            }
        };
        let (mut screen, back_buffer) = (RenderToSurface::new(None), device.back_buffer());
        screen.begin_scene(device, &back_buffer)?;
        self.sprite.begin(device, SpriteFlags::ALPHA_BLEND)?;
        let (page, margin, rim) = (Rect::of_size(back_buffer.size()), (MARGIN * scale) as i32, scale.round() as i32);
        // A dark outline keeps the text readable on any background.
        let outline = [(-rim, 0), (rim, 0), (0, -rim), (0, rim), (rim, rim)].map(|offset| (offset, OUTLINE));
        for ((x, y), color) in outline.into_iter().chain([((0, 0), Color::WHITE)]) {
            let rect = Rect::new(margin + x, margin + y, page.right - margin + x, page.bottom);
            font.draw_text_with(device, &mut self.sprite, text, rect, TextFormat::WORD_BREAK, color)?;
        }
        self.glyphs = self.sprite.waiting() as u64;
        self.sprite.end(device)?;
        Ok(screen.end_scene(device)?)
    }

    /// The last frame's figures, less the one draw of the overlay itself.
    pub fn discount(&self, mut stats: FrameStats) -> FrameStats {
        let draws = self.glyphs.min(1);
        stats.draws = stats.draws.saturating_sub(draws);
        stats.draws_sent = stats.draws_sent.saturating_sub(draws);
        stats.triangles = stats.triangles.saturating_sub(2 * self.glyphs);
        stats.vertices = stats.vertices.saturating_sub(6 * self.glyphs);
        stats
    }
}
