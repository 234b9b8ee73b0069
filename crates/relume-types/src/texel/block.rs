//! Block-compressed images, on `bcdec_rs` and `texpresso`.

use super::TexelError;
use crate::format::{Format, Packing};

type ByteDecoder = fn(&[u8], &mut [u8], usize);

/// The decoder of a format whose blocks hold 8-bit RGBA.
fn byte_decoder(format: Format) -> Option<ByteDecoder> {
    match format.layout().packing {
        Packing::Bc1 => Some(bcdec_rs::bc1),
        Packing::Bc2 => Some(bcdec_rs::bc2),
        Packing::Bc3 => Some(bcdec_rs::bc3),
        Packing::Bc7 => Some(bcdec_rs::bc7),
        _ => None,
    }
}

/// Decodes to RGBA bytes, if that loses nothing.
pub(super) fn decode_to_bytes(format: Format, bytes: &[u8], width: u32, height: u32) -> Option<Vec<[u8; 4]>> {
    let decoder = byte_decoder(format)?;
    Some(untile(format, bytes, width, height, |block| {
        let mut texels = [[0; 4]; 16];
        decoder(block, texels.as_flattened_mut(), 16);
        texels
    }))
}

pub(super) fn decode(format: Format, bytes: &[u8], width: u32, height: u32) -> Vec<[f32; 4]> {
    if let Some(texels) = decode_to_bytes(format, bytes, width, height) {
        return texels.into_iter().map(|texel| texel.map(|byte| f32::from(byte) / 255.0)).collect();
    }
    let channels = format.layout().fields.len();
    let decoder = match format.layout().packing {
        Packing::Bc4 => bcdec_rs::bc4_float,
        Packing::Bc5 => bcdec_rs::bc5_float,
        _ => bcdec_rs::bc6h_float,
    };
    untile(format, bytes, width, height, |block| {
        let mut values = [0.0; 16 * 3];
        decoder(block, &mut values, 4 * channels, format.is_signed());
        std::array::from_fn(|index| {
            let mut texel = format.default_texel();
            texel[..channels].copy_from_slice(&values[index * channels..][..channels]);
            texel
        })
    })
}

/// Lays decoded blocks out as rows, dropping what hangs over the right and bottom edges.
fn untile<T: Copy + Default>(
    format: Format,
    bytes: &[u8],
    width: u32,
    height: u32,
    decode_block: impl Fn(&[u8]) -> [T; 16],
) -> Vec<T> {
    let (width, height) = (width as usize, height as usize);
    let mut image = vec![T::default(); width * height];
    let blocks_across = width.div_ceil(4);
    for (index, block) in bytes.chunks_exact(format.block_bytes() as usize).enumerate() {
        let (left, top) = (index % blocks_across * 4, index / blocks_across * 4);
        let columns = (width - left).min(4);
        for (y, row) in (top..height).zip(decode_block(block).as_chunks::<4>().0) {
            image[y * width + left..][..columns].copy_from_slice(&row[..columns]);
        }
    }
    image
}

pub(super) fn compressor(format: Format) -> Option<texpresso::Format> {
    match format.layout().packing {
        _ if format.is_signed() => None,
        Packing::Bc1 => Some(texpresso::Format::Bc1),
        Packing::Bc2 => Some(texpresso::Format::Bc2),
        Packing::Bc3 => Some(texpresso::Format::Bc3),
        Packing::Bc4 => Some(texpresso::Format::Bc4),
        Packing::Bc5 => Some(texpresso::Format::Bc5),
        _ => None,
    }
}

pub(super) fn encode(format: Format, rgba: &[u8], width: u32, height: u32) -> Result<Vec<u8>, TexelError> {
    let compressor = compressor(format).ok_or(TexelError::NoEncoder(format))?;
    let mut bytes = vec![0; format.byte_size(width, height)];
    if !bytes.is_empty() {
        // Compression happens while a program loads, so take the fast fit.
        let params = texpresso::Params { algorithm: texpresso::Algorithm::RangeFit, ..Default::default() };
        compressor.compress(rgba, width as usize, height as usize, params, &mut bytes);
    }
    Ok(bytes)
}
