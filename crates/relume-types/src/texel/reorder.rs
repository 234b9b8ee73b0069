//! Conversions among the four-byte colour formats, which only move bytes. Most uploads and read-backs come this way.

use crate::format::Format;

/// `None` unless the format has 8 bits each of red, green, blue, and alpha or padding.
fn is_blue_first(format: Format) -> Option<bool> {
    match format {
        Format::A8R8G8B8 | Format::X8R8G8B8 | Format::A8R8G8B8Srgb | Format::X8R8G8B8Srgb => Some(true),
        Format::A8B8G8R8 | Format::X8B8G8R8 | Format::A8B8G8R8Srgb => Some(false),
        _ => None,
    }
}

/// `None` if either format is of another kind.
pub(super) fn convert(from: Format, bytes: &[u8], to: Format) -> Option<Vec<u8>> {
    let turn = if is_blue_first(from)? == is_blue_first(to)? { 0 } else { 16 };
    let alpha = if from.has_alpha() && to.has_alpha() { 0 } else { 0xFF00_0000 };
    let reorder = |&texel: &[u8; 4]| {
        let bits = u32::from_le_bytes(texel);
        (bits & 0xFF00_FF00 | (bits & 0x00FF_00FF).rotate_left(turn) | alpha).to_le_bytes()
    };
    Some(bytes.as_chunks().0.iter().map(reorder).collect::<Vec<_>>().into_flattened())
}
