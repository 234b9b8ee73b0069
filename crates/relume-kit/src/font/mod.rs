//! Text: faces, layout, a texture of glyphs, and sprites to draw them.

mod atlas;
mod faces;
mod layout;

use std::fmt;

use glam::{IVec2, ivec2};
use relume::{Color, Compare, Device, Factory, Rect, RenderState};

use crate::error::require;
use crate::{Result, Sprite, SpriteDesc, SpriteFlags};
use atlas::{Atlas, Cell};
use faces::Faces;
use layout::{Layouts, TextLine};

const MAX_HEIGHT: u32 = 1024;

/// Where a font's outlines come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FontFace<'a> {
    /// DejaVu Sans, which is embedded and so the same on every machine.
    #[default]
    Sans,
    /// DejaVu Sans Mono, also embedded.
    Monospace,
    /// The installed family of this name. Where there is none, `Sans` stands in, with a warning in the log.
    System(&'a str),
    /// The bytes of a `.ttf`, `.otf` or `.ttc` file.
    Data(&'a [u8]),
}

/// What a [`Font`] looks like.
#[doc(alias = "D3DXFONT_DESC")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FontDesc<'a> {
    /// The typeface.
    pub face: FontFace<'a>,
    /// The height of a line in pixels or, if negative, that of the em square. From 1 to 1,024 either way.
    pub height: i32,
    /// From 100 to 900. The nearest weight that the family has is taken.
    pub weight: u16,
    /// Whether it slants.
    pub italic: bool,
    /// Whether installed fonts supply the characters that the face and the embedded fonts lack.
    /// They are loaded when the first such character comes.
    pub system_fallback: bool,
}

impl FontDesc<'_> {
    /// The usual weight.
    #[doc(alias = "FW_NORMAL")]
    pub const NORMAL: u16 = 400;
    /// The weight of bold type.
    #[doc(alias = "FW_BOLD")]
    pub const BOLD: u16 = 700;
}

impl Default for FontDesc<'_> {
    fn default() -> Self {
        Self { face: FontFace::Sans, height: 16, weight: Self::NORMAL, italic: false, system_fallback: true }
    }
}

bitflags::bitflags! {
    /// How text lies in its rectangle: `DrawText`'s `DT_` flags. With none, it starts at the top left.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct TextFormat: u32 {
        /// Centres each line.
        const CENTER = 0x1;
        /// Ends each line at the right edge.
        const RIGHT = 0x2;
        /// Centres the lines between top and bottom.
        const VCENTER = 0x4;
        /// Ends the last line at the bottom edge.
        const BOTTOM = 0x8;
        /// Breaks lines between words to fit the width, and inside a word that is wider by itself.
        const WORD_BREAK = 0x10;
        /// Draws line breaks as spaces, and does not wrap.
        const SINGLE_LINE = 0x20;
        /// Moves a tab to the next multiple of eight spaces. Without it, a tab is a space.
        const EXPAND_TABS = 0x40;
        /// Also draws what lies outside the rectangle.
        const NO_CLIP = 0x100;
        /// Ends a line that is too wide, and does not wrap, with an ellipsis.
        const END_ELLIPSIS = 0x8000;
        /// Reads each paragraph from right to left. Without it, a paragraph's first letter decides.
        const RTL_READING = 0x20000;
    }
}

/// Draws and measures text in any script. A lost device needs no care.
///
/// ```
/// use relume::{Color, Device, DeviceDesc, Rect};
/// use relume_kit::{Font, FontDesc, TextFormat};
///
/// let mut device = Device::new(&DeviceDesc::headless(320, 200))?;
/// let mut font = Font::new(&device, &FontDesc { height: 24, italic: true, ..Default::default() })?;
///
/// let centered = TextFormat::CENTER | TextFormat::VCENTER;
/// let taken = font.draw_text(&mut device, "Game\nover", Rect::of_size([320, 200]), centered, Color::WHITE)?;
/// assert_eq!((taken.top, taken.bottom), (76, 124));
/// # Ok::<(), relume_kit::Error>(())
/// ```
#[doc(alias = "ID3DXFont")]
pub struct Font {
    faces: Faces,
    layouts: Layouts,
    atlas: Atlas,
    sprite: Sprite,
}

impl fmt::Debug for Font {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Font").finish_non_exhaustive()
    }
}

impl Font {
    /// Loads a font.
    #[doc(alias = "D3DXCreateFont", alias = "D3DXCreateFontIndirect")]
    pub fn new(factory: &Factory, desc: &FontDesc) -> Result<Self> {
        let height = desc.height.unsigned_abs();
        require!((1..=MAX_HEIGHT).contains(&height), "a font is from 1 to {MAX_HEIGHT} pixels high, not {height}");
        let faces = Faces::new(desc)?;
        // Room for the printable ASCII characters.
        let atlas = Atlas::new(factory, (10 * faces.line_height).clamp(128, 1024))?;
        Ok(Self { faces, layouts: Layouts::default(), atlas, sprite: Sprite::new() })
    }

    /// The name of the family in use.
    pub fn family(&self) -> &str {
        &self.faces.family
    }

    /// The pixels from one line to the next.
    #[doc(alias = "GetTextMetrics")]
    pub fn line_height(&self) -> u32 {
        self.faces.line_height
    }

    /// The pixels from the top of a line to its baseline.
    pub fn ascent(&self) -> u32 {
        self.faces.ascent
    }

    /// The rectangle that the text would take, unclipped. A `rect` without width does not wrap it.
    #[doc(alias = "DT_CALCRECT")]
    pub fn measure(&mut self, text: &str, rect: Rect, format: TextFormat) -> Rect {
        let lines = self.layouts.get(&mut self.faces, text, rect, format);
        self.block(&lines, rect, format)
    }

    /// Draws text with one draw call, over whatever is there, and leaves the device's states as they were.
    /// Returns what [`measure`](Self::measure) does.
    #[doc(alias = "DrawText")]
    pub fn draw_text(
        &mut self,
        device: &mut Device,
        text: &str,
        rect: Rect,
        format: TextFormat,
        color: Color,
    ) -> Result<Rect> {
        let on_top = |device: &mut Device| device.set_render_state(RenderState::ZFunc(Compare::Always));
        self.sprite.begin_with(device, SpriteFlags::ALPHA_BLEND, on_top)?;
        let mut sprite = std::mem::take(&mut self.sprite);
        let block = self.draw_text_with(device, &mut sprite, text, rect, format, color);
        self.sprite = sprite;
        self.sprite.end(device)?;
        block
    }

    /// Adds the text's glyphs to an open batch of sprites, under its transform. Many strings then share one draw.
    pub fn draw_text_with(
        &mut self,
        device: &mut Device,
        sprite: &mut Sprite,
        text: &str,
        rect: Rect,
        format: TextFormat,
        color: Color,
    ) -> Result<Rect> {
        let lines = self.layouts.get(&mut self.faces, text, rect, format);
        let block = self.block(&lines, rect, format);
        let clip = (!format.contains(TextFormat::NO_CLIP)).then_some(rect);
        let mut baseline = block.top.saturating_add_unsigned(self.faces.ascent);
        for line in lines.iter() {
            let start = ivec2(layout::align([line.width, 0], rect, format).left, baseline);
            for glyph in &line.glyphs {
                if let Some(cell) = self.atlas.cell(device, &mut self.faces, glyph.key)?
                    && let Some(desc) = glyph_sprite(cell, start.saturating_add(glyph.pen), clip, color)
                {
                    sprite.draw(&self.atlas.texture, &desc)?;
                }
            }
            baseline = baseline.saturating_add_unsigned(self.faces.line_height);
        }
        Ok(block)
    }

    /// Rasterises the text's glyphs now, so that the frame which first shows them does not have to.
    #[doc(alias = "PreloadText")]
    pub fn preload_text(&mut self, device: &mut Device, text: &str) -> Result<()> {
        let lines = self.layouts.get(&mut self.faces, text, Rect::default(), TextFormat::empty());
        let mut glyphs = lines.iter().flat_map(|line| &line.glyphs);
        glyphs.try_for_each(|glyph| self.atlas.cell(device, &mut self.faces, glyph.key).map(drop))
    }

    fn block(&self, lines: &[TextLine], rect: Rect, format: TextFormat) -> Rect {
        let width = lines.iter().map(|line| line.width).max().unwrap_or(0);
        layout::align([width, self.faces.line_height.saturating_mul(lines.len() as u32)], rect, format)
    }
}

/// The part of a glyph that `clip` leaves, if any.
fn glyph_sprite(cell: Cell, pen: IVec2, clip: Option<Rect>, color: Color) -> Option<SpriteDesc> {
    let corner = pen.saturating_add(cell.offset);
    let end = corner.saturating_add_unsigned(cell.source.size().into());
    let whole = Rect::new(corner.x, corner.y, end.x, end.y);
    let seen = Some(whole.intersection(clip.unwrap_or(whole))).filter(|seen| !seen.is_empty())?;
    let (left, top) = (cell.source.left + (seen.left - corner.x), cell.source.top + (seen.top - corner.y));
    Some(SpriteDesc {
        source: Some(Rect::new(left, top, left + seen.width() as i32, top + seen.height() as i32)),
        color: if cell.colored { Color(color.0 | 0x00FF_FFFF) } else { color },
        ..SpriteDesc::at(seen.left as f32, seen.top as f32)
    })
}
