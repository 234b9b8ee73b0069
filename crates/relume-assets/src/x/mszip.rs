//! MSZIP: deflate in blocks, each of which may copy from the output of those before it.

use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress};

use crate::error::{Error, Result};

/// Inflates what follows the header, which ends at `body`. The result keeps the header, so that offsets still count it.
pub(super) fn inflate(file: &[u8], body: usize) -> Result<Vec<u8>> {
    let cut_short = || Error::malformed(file.len(), "the file ends inside its compressed data");
    let (total, mut rest) = file[body..].split_first_chunk().ok_or_else(cut_short)?;
    let total = u32::from_le_bytes(*total) as usize;
    super::check_length(total, body)?;
    let mut output = file[..body].to_vec();
    let mut inflater = Box::<DecompressorOxide>::default();
    // Writers differ on whether the total counts the header, so blocks are read for as long as they come.
    while output.len() < total || rest.get(4..6) == Some(b"CK") {
        let offset = file.len() - rest.len();
        let (&[a, b, c, d], after_sizes) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let block;
        (block, rest) = after_sizes.split_at_checked(u16::from_le_bytes([c, d]).into()).ok_or_else(cut_short)?;
        let damaged = || Error::malformed(offset, "this compressed block is damaged");
        let deflated = block.strip_prefix(b"CK").ok_or_else(damaged)?;
        let (start, size) = (output.len(), usize::from(u16::from_le_bytes([a, b])));
        super::check_length(start + size, offset)?;
        output.resize(start + size, 0);
        inflater.init();
        let flags = TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
        let (status, _, written) = decompress(&mut inflater, deflated, &mut output, start, flags);
        if status != TINFLStatus::Done || written != size {
            return Err(damaged());
        }
    }
    Ok(output)
}
