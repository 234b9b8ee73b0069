//! Conversions to the four-byte colour formats without floats. Every upload and read-back comes this way.

use super::{block, packed};
use crate::format::{Format, Number, Packing};

/// The byte order of a format with 8 bits each of red, green, blue, and alpha or padding.
#[derive(Clone, Copy)]
struct Order {
    blue_first: bool,
    opaque: bool,
}

const RGBA: Order = Order { blue_first: false, opaque: false };

fn order(format: Format) -> Option<Order> {
    let blue_first = match format {
        Format::A8R8G8B8 | Format::X8R8G8B8 | Format::A8R8G8B8Srgb | Format::X8R8G8B8Srgb => true,
        Format::A8B8G8R8 | Format::X8B8G8R8 | Format::A8B8G8R8Srgb => false,
        _ => return None,
    };
    Some(Order { blue_first, opaque: !format.has_alpha() })
}

/// `None` if the pair of formats has no integer path.
pub(super) fn convert(from: Format, bytes: &[u8], to: Format, width: u32, height: u32) -> Option<Vec<u8>> {
    let target = order(to)?;
    let (mut texels, source) = match order(from) {
        Some(source) => (bytes.as_chunks().0.to_vec(), source),
        None if from.is_compressed() => (block::decode_to_bytes(from, bytes, width, height)?, RGBA),
        None => (widen(from, bytes)?, RGBA),
    };
    reorder(&mut texels, source, target);
    Some(texels.into_flattened())
}

fn reorder(texels: &mut [[u8; 4]], source: Order, target: Order) {
    let alpha = if source.opaque || target.opaque { 0xFF00_0000 } else { 0 };
    let turn = if source.blue_first == target.blue_first { 0 } else { 16 };
    if alpha == 0 && turn == 0 {
        return;
    }
    for texel in texels {
        let bits = u32::from_le_bytes(*texel);
        *texel = (bits & 0xFF00_FF00 | (bits & 0x00FF_00FF).rotate_left(turn) | alpha).to_le_bytes();
    }
}

/// Expands a format of up to three bytes to RGBA bytes, through one small table for each channel.
fn widen(format: Format, bytes: &[u8]) -> Option<Vec<[u8; 4]>> {
    let (layout, size) = (format.layout(), format.block_bytes() as usize);
    let is_small = size < 4 && layout.fields.iter().all(|&(_, bits)| bits <= 8);
    if !is_small || layout.packing != Packing::Plain || layout.number != Number::Norm {
        return None;
    }
    let to_byte = |value: f32| (value * 255.0 + 0.5) as u8;
    let (default, stored) = (format.default_texel(), format.stored_components());
    let missing = u32::from_le_bytes(std::array::from_fn(|i| if stored[i] { 0 } else { to_byte(default[i]) }));
    let table = |field: packed::Field| {
        let entry = |raw| {
            let mut texel = [0; 4];
            texel[field.channel.components()].fill(to_byte(field.read(raw)));
            u32::from_le_bytes(texel)
        };
        (field.shift, field.mask(), (0..=field.mask()).map(entry).collect::<Vec<_>>())
    };
    let tables: Vec<_> = packed::fields(format).into_iter().map(table).collect();
    let widen_texel = |stored: &[u8]| {
        let bits = stored.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        let parts = tables.iter().map(|(shift, mask, table)| table[(bits >> shift & mask) as usize]);
        parts.fold(missing, |texel, part| texel | part).to_le_bytes()
    };
    Some(bytes.chunks_exact(size).map(widen_texel).collect())
}
