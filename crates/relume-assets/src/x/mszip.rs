//! MSZIP: deflate in blocks, each of which may copy from the output of those before it.

use zlib_rs::{Inflate, InflateFlush, Status};

use crate::error::{Error, Result};

/// A block can copy from this far back: 32 KiB.
const WINDOW_BITS: u8 = 15;
/// The stated length is trusted with memory only up to this many times the file's.
const USUAL_RATIO: usize = 16;

/// Inflates what follows the header, which ends at `body`. The result keeps the header, so that offsets still count it.
pub(super) fn inflate(file: &[u8], body: usize) -> Result<Vec<u8>> {
    let cut_short = || Error::malformed(file.len(), "the file ends inside its compressed data");
    let (total, mut rest) = file[body..].split_first_chunk().ok_or_else(cut_short)?;
    let total = u32::from_le_bytes(*total) as usize;
    super::check_length(total, body)?;
    let mut output = Vec::with_capacity(body + total.min(rest.len().saturating_mul(USUAL_RATIO)));
    output.extend(&file[..body]);
    let mut inflater = Inflate::new(false, WINDOW_BITS);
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
        let (earlier, room) = output.split_at_mut(start);
        inflater.reset(false);
        let window = &earlier[start.saturating_sub(1 << WINDOW_BITS).max(body)..];
        let status =
            inflater.set_dictionary(window).and_then(|_| inflater.decompress(deflated, room, InflateFlush::Finish));
        if status != Ok(Status::StreamEnd) || inflater.total_out() != size as u64 {
            return Err(damaged());
        }
    }
    Ok(output)
}
