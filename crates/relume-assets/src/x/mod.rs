//! The `.x` reader: text, binary, and both compressed forms.
//!
//! ```
//! use relume_assets::x::Scene;
//!
//! let scene = Scene::from_bytes(b"xof 0303txt 0032
//!     Mesh quad { 4; 0;0;0;, 0;1;0;, 1;1;0;, 1;0;0;; 1; 4; 0,1,2,3;; }")?;
//! assert_eq!(scene.meshes[0].triangles, [[0, 1, 2], [0, 2, 3]]);
//! # Ok::<(), relume_assets::Error>(())
//! ```
//!
//! Objects of the standard templates are read by their standard layout. Template declarations, and objects of other
//! templates, are skipped.

mod animation;
mod binary;
mod frame;
mod material;
mod mesh;
mod mszip;
mod parser;
mod scene;
mod text;
mod validate;

use std::path::Path;

use self::binary::BinaryLexer;
pub use self::frame::MAX_SHOWN_VERTICES;
pub use self::parser::MAX_DEPTH;
use self::parser::Parser;
pub use self::scene::*;
use self::text::TextLexer;
use crate::error::{Error, ErrorKind, Position, Result};

/// The most bytes that a `.x` file may hold, after inflation.
pub const MAX_BYTES: usize = 1 << 30;

/// `xof `, a version, an encoding and the size of floats: four bytes each.
const HEADER_BYTES: usize = 16;

impl Scene {
    /// Reads a `.x` file.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, or is past the limits.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        crate::path::read_with(path.as_ref(), Self::from_bytes)
    }

    /// Reads a `.x` file that is in memory.
    ///
    /// # Errors
    /// If the data is damaged, or is past the limits.
    pub fn from_bytes(file: &[u8]) -> Result<Self> {
        check_length(file.len(), 0)?;
        let text = encoding_rs::Encoding::for_bom(file).map(|(encoding, _)| encoding.decode(file).0);
        let file = text.as_deref().map_or(file, str::as_bytes);
        let start = file.len() - file.trim_ascii_start().len();
        let header = file[start..].first_chunk::<HEADER_BYTES>().filter(|header| header.starts_with(b"xof "));
        let header = header.ok_or_else(|| Error::malformed(0, "this is not a .x file: those start with `xof 0303`"))?;
        let unknown = |offset, what: &str| {
            let shown = header[offset..offset + 4].escape_ascii();
            Error::malformed(start + offset, format!("`{shown}` is not {what}"))
        };
        let float_bytes = match &header[12..] {
            b"0032" => 4,
            b"0064" => 8,
            _ => return Err(unknown(12, "a size of floats: 0032 or 0064")),
        };
        let body = start + HEADER_BYTES;
        match &header[8..12] {
            b"txt " => Parser::new(TextLexer::new(file, body)).scene(),
            b"bin " => Parser::new(BinaryLexer::new(file, body, float_bytes)).scene(),
            b"tzip" => Parser::new(TextLexer::new(&mszip::inflate(file, body)?, body)).scene(),
            b"bzip" => Parser::new(BinaryLexer::new(&mszip::inflate(file, body)?, body, float_bytes)).scene(),
            _ => Err(unknown(8, "an encoding: txt, bin, tzip or bzip")),
        }
    }
}

fn check_length(length: usize, offset: usize) -> Result<()> {
    if length <= MAX_BYTES {
        return Ok(());
    }
    Err(ErrorKind::TooLarge(format!("a .x file may hold at most {} MiB", MAX_BYTES >> 20)).at(Position::Byte(offset)))
}
