//! From text to glyphs on whole pixels.

use std::sync::Arc;

use cosmic_text::{
    Align, AttrsList, BufferLine, CacheKey, Ellipsize, EllipsizeHeightLimit, Hinting, LayoutLine, LineEnding, Shaping,
    SubpixelBin, Wrap,
};
use glam::{IVec2, ivec2};
use relume::Rect;
use rustc_hash::FxHashMap;

use super::TextFormat;
use super::faces::Faces;

/// The distance between tab stops, in spaces.
const TAB_WIDTH: u16 = 8;
/// The cache starts again when it holds this many bytes of text.
const CACHED_BYTES: usize = 1 << 17;

pub(super) struct Glyph {
    pub(super) key: CacheKey,
    /// Its pen position, from the left end of the baseline.
    pub(super) pen: IVec2,
}

pub(super) struct TextLine {
    pub(super) width: u32,
    pub(super) glyphs: Vec<Glyph>,
}

/// Lays text out, and remembers it: most text is drawn again in the next frame.
#[derive(Default)]
pub(super) struct Layouts {
    cache: FxHashMap<(String, TextFormat, Option<u32>), Arc<[TextLine]>>,
    bytes: usize,
}

impl Layouts {
    pub(super) fn get(&mut self, faces: &mut Faces, text: &str, rect: Rect, format: TextFormat) -> Arc<[TextLine]> {
        let fits_width = format.intersects(TextFormat::WORD_BREAK | TextFormat::END_ELLIPSIS);
        let width = Some(rect.width()).filter(|&width| fits_width && width > 0);
        let key = (text.to_owned(), format, width);
        if let Some(lines) = self.cache.get(&key) {
            return lines.clone();
        }
        let mut lines = lay_out(faces, text, format, width);
        let lacks_glyphs = lines.iter().flat_map(|line| &line.glyphs).any(|glyph| glyph.key.glyph_id == 0);
        if lacks_glyphs && faces.add_installed() {
            lines = lay_out(faces, text, format, width);
        }
        if self.bytes > CACHED_BYTES {
            *self = Self::default();
        }
        self.bytes += text.len() + 1;
        self.cache.insert(key, lines.clone());
        lines
    }
}

fn lay_out(faces: &mut Faces, text: &str, format: TextFormat, width: Option<u32>) -> Arc<[TextLine]> {
    let (wrap, ellipsize) = if format.contains(TextFormat::WORD_BREAK) && !format.contains(TextFormat::SINGLE_LINE) {
        (Wrap::WordOrGlyph, Ellipsize::None)
    } else if format.contains(TextFormat::END_ELLIPSIS) {
        (Wrap::None, Ellipsize::End(EllipsizeHeightLimit::Lines(1)))
    } else {
        (Wrap::None, Ellipsize::None)
    };
    let direction = if format.contains(TextFormat::RTL_READING) { "\u{200F}" } else { "" };
    let width = width.map(|width| width as f32);
    let mut lines = Vec::new();
    for paragraph in printable(text, format).lines() {
        let attrs = AttrsList::new(&faces.attrs.as_attrs());
        let mut shaper = BufferLine::new([direction, paragraph].concat(), LineEnding::None, attrs, Shaping::Advanced);
        shaper.set_align(Some(Align::Left));
        let laid =
            shaper.layout(&mut faces.system, faces.em, width, wrap, ellipsize, None, TAB_WIDTH, Hinting::Disabled);
        lines.extend(laid.iter().map(|line| snap(line, faces.embolden)));
    }
    lines.into()
}

/// The text with `\n` for every kind of line break, and without other control characters.
fn printable(text: &str, format: TextFormat) -> String {
    let line_break = if format.contains(TextFormat::SINGLE_LINE) { ' ' } else { '\n' };
    let tab = if format.contains(TextFormat::EXPAND_TABS) { '\t' } else { ' ' };
    let replace = |character: char| match character {
        '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some(line_break),
        '\t' => Some(tab),
        _ => Some(character).filter(|character| !character.is_control()),
    };
    text.replace("\r\n", "\n").chars().filter_map(replace).collect()
}

/// Moves each glyph to the nearest pixel, so that it needs one picture and that picture stays sharp.
fn snap(line: &LayoutLine, embolden: u32) -> TextLine {
    let left = line.glyphs.iter().map(|glyph| glyph.x).reduce(f32::min).unwrap_or(0.0);
    let glyphs = line.glyphs.iter().map(|glyph| {
        let key = glyph.physical((0.0, 0.0), 1.0).cache_key;
        let (x, y) = (glyph.x - left + glyph.x_offset * glyph.font_size, glyph.y - glyph.y_offset * glyph.font_size);
        Glyph {
            key: CacheKey { x_bin: SubpixelBin::Zero, y_bin: SubpixelBin::Zero, ..key },
            pen: ivec2(x.round() as i32, y.round() as i32),
        }
    });
    TextLine { width: (line.w.ceil() as u32).saturating_add(embolden), glyphs: glyphs.collect() }
}

/// The part of `rect` that a block of this size takes when it is aligned there. It may stick out.
pub(super) fn align([width, height]: [u32; 2], rect: Rect, format: TextFormat) -> Rect {
    let place = |start: i32, end: i32, length: u32, centered: TextFormat, at_end: TextFormat| {
        let spare = i64::from(end) - i64::from(start) - i64::from(length);
        let skip = match (format.contains(centered), format.contains(at_end)) {
            (true, _) => spare.div_euclid(2),
            (false, true) => spare,
            (false, false) => 0,
        };
        let start = (i64::from(start) + skip).clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        (start, start.saturating_add_unsigned(length))
    };
    let (left, right) = place(rect.left, rect.right, width, TextFormat::CENTER, TextFormat::RIGHT);
    let (top, bottom) = place(rect.top, rect.bottom, height, TextFormat::VCENTER, TextFormat::BOTTOM);
    Rect::new(left, top, right, bottom)
}
