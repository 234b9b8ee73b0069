//! Reading and writing the texels of any [`Format`].
//!
//! Images are rows of texels, or of 4×4 blocks, with no padding. Values are taken as stored: no function here applies
//! the sRGB curve or undoes premultiplied alpha.
//!
//! ```
//! use relume_types::{Format, texel};
//!
//! let red = 0xF800_u16.to_le_bytes();
//! assert_eq!(texel::decode(Format::R5G6B5, &red, 1, 1)?, [[1.0, 0.0, 0.0, 1.0]]);
//! assert_eq!(texel::convert(Format::R5G6B5, &red, Format::A8R8G8B8, 1, 1)?, [0, 0, 255, 255]);
//! # Ok::<(), texel::TexelError>(())
//! ```

mod block;
mod field;
mod lookup;
mod packed;
mod reorder;
#[cfg(test)]
mod tests;
mod words;

use crate::format::Format;

/// Why texels could not be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TexelError {
    /// The bytes are not one image of the given size.
    #[error("a {width}x{height} image in {format} takes {expected} bytes, but {actual} were given")]
    #[allow(missing_docs)]
    ByteCount { format: Format, width: u32, height: u32, expected: usize, actual: usize },
    /// The texels are not one image of the given size.
    #[error("a {width}x{height} image cannot be made of {actual} texels")]
    #[allow(missing_docs)]
    TexelCount { width: u32, height: u32, actual: usize },
    /// relume has no compressor for the format.
    #[error("{0} can be read but not written; choose an uncompressed format, DXT1 to DXT5, or unsigned BC4 or BC5")]
    NoEncoder(Format),
}

/// Reads an image as RGBA, the way a sampler does: what the format lacks comes from [`Format::default_texel`].
///
/// # Errors
/// If `bytes` is not [`Format::byte_size`] long.
pub fn decode(format: Format, bytes: &[u8], width: u32, height: u32) -> Result<Vec<[f32; 4]>, TexelError> {
    check_size(format, bytes, width, height)?;
    Ok(if format.is_compressed() { block::decode(format, bytes, width, height) } else { packed::decode(format, bytes) })
}

/// Writes RGBA texels in a format, rounded to the nearest value and clamped to its range.
///
/// # Errors
/// If there are not `width * height` texels, or the format is BC6H, BC7, or signed BC4 or BC5.
pub fn encode(format: Format, texels: &[[f32; 4]], width: u32, height: u32) -> Result<Vec<u8>, TexelError> {
    if texels.len() as u64 != u64::from(width) * u64::from(height) {
        return Err(TexelError::TexelCount { width, height, actual: texels.len() });
    }
    if format.is_compressed() {
        block::encode(format, &packed::encode(Format::A8B8G8R8, texels), width, height)
    } else {
        Ok(packed::encode(format, texels))
    }
}

/// Whether [`encode`] can write the format.
#[must_use]
pub fn can_encode(format: Format) -> bool {
    !format.is_compressed() || block::compressor(format).is_some()
}

/// Rewrites an image in another format: what [`decode`] and then [`encode`] give, in less time and memory.
///
/// # Errors
/// Those of [`decode`] and [`encode`].
pub fn convert(from: Format, bytes: &[u8], to: Format, width: u32, height: u32) -> Result<Vec<u8>, TexelError> {
    check_size(from, bytes, width, height)?;
    if from == to {
        return Ok(bytes.to_vec());
    }
    if to.is_compressed() {
        return block::encode(to, &convert(from, bytes, Format::A8B8G8R8, width, height)?, width, height);
    }
    if !from.is_compressed() {
        return Ok(convert_uncompressed(from, bytes, to));
    }
    Ok(match block::decode_to_bytes(from, bytes, width, height) {
        Some(rgba) if to == Format::A8B8G8R8 => rgba.into_flattened(),
        Some(rgba) => convert_uncompressed(Format::A8B8G8R8, rgba.as_flattened(), to),
        None => packed::encode(to, &block::decode(from, bytes, width, height)),
    })
}

/// Takes the fastest way that suits the formats. All give the same bytes.
fn convert_uncompressed(from: Format, bytes: &[u8], to: Format) -> Vec<u8> {
    reorder::convert(from, bytes, to)
        .or_else(|| lookup::convert(from, bytes, to))
        .unwrap_or_else(|| packed::convert(from, bytes, to))
}

fn check_size(format: Format, bytes: &[u8], width: u32, height: u32) -> Result<(), TexelError> {
    let (expected, actual) = (format.byte_size(width, height), bytes.len());
    if expected == actual { Ok(()) } else { Err(TexelError::ByteCount { format, width, height, expected, actual }) }
}
