//! Finds the `/*fx ... */` comment in WGSL.

use std::ops::Range;

/// The text inside each block. WGSL's comments nest, and it has no strings to hide one in.
pub(super) fn blocks(wgsl: &str) -> Vec<Range<usize>> {
    let bytes = wgsl.as_bytes();
    let (mut blocks, mut at, mut depth, mut opened) = (Vec::new(), 0, 0_usize, 0);
    while let Some(pair) = bytes.get(at..at + 2) {
        match pair {
            b"//" if depth == 0 => at += wgsl[at..].find(['\n', '\r']).unwrap_or(wgsl.len()),
            b"/*" => {
                at += 2;
                opened = if depth == 0 { at } else { opened };
                depth += 1;
            }
            b"*/" if depth > 0 => {
                depth -= 1;
                if depth == 0 && matches!(bytes[opened..at], [b'f', b'x', space, ..] if space.is_ascii_whitespace()) {
                    blocks.push(opened + 2..at);
                }
                at += 2;
            }
            _ => at += 1,
        }
    }
    blocks
}
