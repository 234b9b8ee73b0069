//! The `.dds` container: a header, then every mip level of one face before those of the next.
//!
//! `ddsfile` is not used because it knows neither bump formats, palettes nor free-form masks.

mod pixels;

use relume_types::Format;

use self::pixels::{PixelFormat, Storage};
use crate::error::{Error, ErrorKind, Position, Result};
use crate::image::{Image, ImageKind};

pub(crate) const MAGIC: &[u8] = b"DDS ";

// The header's fields, as indices of 32-bit words from the start of the file.
const SIZE: usize = 1;
const FLAGS: usize = 2;
const HEIGHT: usize = 3;
const WIDTH: usize = 4;
const PITCH: usize = 5;
const DEPTH: usize = 6;
const MIP_COUNT: usize = 7;
const PIXEL_FORMAT: usize = 19;
const CAPS: usize = 27;
const CAPS2: usize = 28;
const HEADER_WORDS: usize = 32;
// The DX10 header that may follow.
const DXGI_FORMAT: usize = 32;
const DIMENSION: usize = 33;
const MISC_FLAGS: usize = 34;
const ARRAY_SIZE: usize = 35;
const DX10_HEADER_WORDS: usize = 37;

const FLAGS_REQUIRED: u32 = 0x1007;
const FLAG_PITCH: u32 = 0x8;
const FLAG_MIP_COUNT: u32 = 0x2_0000;
const FLAG_LINEAR_SIZE: u32 = 0x8_0000;
const FLAG_DEPTH: u32 = 0x80_0000;
const CAPS_COMPLEX: u32 = 0x8;
const CAPS_TEXTURE: u32 = 0x1000;
const CAPS_MIPMAP: u32 = 0x40_0000;
const CAPS2_CUBE: u32 = 0x200;
const CAPS2_FIRST_FACE: u32 = 0x400;
const CAPS2_ALL_FACES: u32 = 0xFC00;
const CAPS2_VOLUME: u32 = 0x20_0000;
const DIMENSION_2D: u32 = 3;
const DIMENSION_3D: u32 = 4;
const MISC_CUBE: u32 = 0x4;

/// What the headers say about the data behind them.
struct Header {
    kind: ImageKind,
    size: [u32; 3],
    claimed_levels: u32,
    /// For each face or layer, whether the file holds it. Direct3D 9 let a cube leave faces out.
    layers: Vec<bool>,
    storage: Storage,
    format_name: String,
    data_start: usize,
}

pub(crate) fn read(file: &[u8]) -> Result<Image> {
    let mut header = Header::read(file)?;
    let mut data = &file[header.data_start..];
    // Some writers count a cube's faces where the header wants the number of cubes.
    if (header.kind, header.size[2]) == (ImageKind::Cube, 36) && header.fit(data.len()).is_err() {
        (header.size[2], header.layers) = (6, vec![true; 6]);
    }
    let (level_count, row_alignment) =
        header.fit(data.len()).map_err(|message| Error::malformed(file.len(), message))?;
    let format = header.storage.format();
    let mut levels = vec![Vec::new(); level_count as usize];
    for &is_stored in &header.layers {
        for (level, bytes) in (0..).zip(&mut levels) {
            let [width, height, _] = header.kind.level_size(header.size, level);
            if !is_stored {
                bytes.resize(bytes.len() + format.byte_size(width, height), 0);
                continue;
            }
            let (pitch, rows) = header.rows(level);
            let padded = pitch.next_multiple_of(row_alignment);
            let stored;
            (stored, data) = data.split_at(padded * rows);
            for row in stored.chunks_exact(padded) {
                header.storage.expand_row(&row[..pitch], width, bytes)?;
            }
        }
    }
    Ok(Image::new(header.kind, format, header.size, levels)?.stored_as(header.format_name))
}

fn words<const N: usize>(file: &[u8]) -> Result<[u32; N]> {
    let words = file.as_chunks().0.first_chunk::<N>();
    Ok(words.ok_or_else(|| Error::malformed(file.len(), "the file ends inside its header"))?.map(u32::from_le_bytes))
}

fn at_word(word: usize) -> impl Fn(ErrorKind) -> Error {
    move |kind| kind.at(Position::Byte(word * 4))
}

impl Header {
    fn read(file: &[u8]) -> Result<Self> {
        let header = words::<HEADER_WORDS>(file)?;
        let pixel_format = PixelFormat::from_words(&header[PIXEL_FORMAT..]);
        let dx10 = pixel_format.is_dx10().then(|| words::<DX10_HEADER_WORDS>(file)).transpose()?;
        let (storage, format_name) = match dx10 {
            Some(dx10) => Storage::from_dxgi(dx10[DXGI_FORMAT]).map_err(at_word(DXGI_FORMAT))?,
            None => pixel_format.storage(&file[HEADER_WORDS * 4..]).map_err(at_word(PIXEL_FORMAT))?,
        };
        let data_start =
            if dx10.is_some() { DX10_HEADER_WORDS * 4 } else { HEADER_WORDS * 4 + storage.palette_bytes() };

        let (kind, count) = match dx10 {
            Some(dx10) if dx10[DIMENSION] == DIMENSION_3D => (ImageKind::Volume, header[DEPTH].max(1)),
            Some(dx10) if dx10[MISC_FLAGS] & MISC_CUBE != 0 => {
                (ImageKind::Cube, dx10[ARRAY_SIZE].max(1).saturating_mul(6))
            }
            Some(dx10) if dx10[ARRAY_SIZE] > 1 => (ImageKind::Array, dx10[ARRAY_SIZE]),
            None if header[CAPS2] & CAPS2_CUBE != 0 => (ImageKind::Cube, 6),
            None if header[CAPS2] & CAPS2_VOLUME != 0 || (header[FLAGS] & FLAG_DEPTH != 0 && header[DEPTH] > 1) => {
                (ImageKind::Volume, header[DEPTH].max(1))
            }
            _ => (ImageKind::Flat, 1),
        };
        // The writer of a 1D texture may leave its height 0.
        let size = [header[WIDTH], header[HEIGHT].max(dx10.is_some().into()), count];
        kind.check_size(size).map_err(at_word(HEIGHT))?;

        let faces = header[CAPS2] & CAPS2_ALL_FACES;
        let layers = match kind {
            ImageKind::Volume => vec![true],
            ImageKind::Cube if dx10.is_none() && faces != 0 => {
                (0..6).map(|face| faces & CAPS2_FIRST_FACE << face != 0).collect()
            }
            _ => vec![true; count as usize],
        };
        Ok(Self { kind, size, claimed_levels: header[MIP_COUNT].max(1), layers, storage, format_name, data_start })
    }

    /// The unpadded length of a row in a level, and the rows in one layer of it.
    fn rows(&self, level: u32) -> (usize, usize) {
        let [width, height, count] = self.kind.level_size(self.size, level);
        let slices = if self.kind == ImageKind::Volume { count } else { 1 };
        (self.storage.row_bytes(width), (self.storage.format().rows(height) * slices) as usize)
    }

    /// Settles how many levels `available` bytes hold, and the multiple that their rows are padded to.
    fn fit(&self, available: usize) -> std::result::Result<(u32, usize), String> {
        let layers = self.layers.iter().filter(|&&is_stored| is_stored).count() as u64;
        let needed = |levels: u32, alignment: usize| {
            let rows = (0..levels).map(|level| self.rows(level));
            layers * rows.map(|(pitch, rows)| pitch.next_multiple_of(alignment) as u64 * rows as u64).sum::<u64>()
        };
        let (available, levels) = (available as u64, self.claimed_levels.min(self.kind.full_chain(self.size)));
        if levels < self.claimed_levels && layers > 1 && needed(levels, 1) != available {
            return Err(format!("the header claims {} mip levels where only {levels} can exist", self.claimed_levels));
        }
        // DirectDraw's tools padded rows to four bytes, and the header's pitch cannot be trusted to say so.
        if needed(levels, 4) == available {
            return Ok((levels, 4));
        }
        if needed(levels, 1) <= available {
            return Ok((levels, 1));
        }
        // Some writers claim a whole chain and store less of it.
        let stored = (1..levels).find(|&levels| layers == 1 && needed(levels, 1) == available);
        let message = || format!("the file ends after {available} of the {} bytes of its texels", needed(levels, 1));
        stored.map(|levels| (levels, 1)).ok_or_else(message)
    }
}

pub(crate) fn write(image: &Image) -> Result<Vec<u8>> {
    let (kind, format, [width, height, count]) = (image.kind(), image.format(), image.size());
    let levels = image.levels().len() as u32;
    let is_array = kind == ImageKind::Array || (kind == ImageKind::Cube && count > 6);
    let legacy = PixelFormat::describing(format).filter(|_| !is_array);
    let only = |condition: bool, bits: u32| if condition { bits } else { 0 };
    let (is_cube, is_volume) = (kind == ImageKind::Cube, kind == ImageKind::Volume);

    let mut header = vec![0; HEADER_WORDS];
    let (pitch_flag, pitch) = match format.is_compressed() {
        true => (FLAG_LINEAR_SIZE, format.byte_size(width, height) as u32),
        false => (FLAG_PITCH, format.row_pitch(width)),
    };
    header[SIZE] = 124;
    header[FLAGS] = FLAGS_REQUIRED | pitch_flag | only(levels > 1, FLAG_MIP_COUNT) | only(is_volume, FLAG_DEPTH);
    header[HEIGHT] = height;
    header[WIDTH] = width;
    header[PITCH] = pitch;
    header[DEPTH] = only(is_volume, count);
    header[MIP_COUNT] = levels;
    header[PIXEL_FORMAT..CAPS].copy_from_slice(&legacy.unwrap_or(PixelFormat::DX10).to_words());
    header[CAPS] =
        CAPS_TEXTURE | only(levels > 1, CAPS_MIPMAP) | only(levels > 1 || is_cube || is_volume, CAPS_COMPLEX);
    header[CAPS2] = only(is_cube, CAPS2_CUBE | CAPS2_ALL_FACES) | only(is_volume, CAPS2_VOLUME);
    if legacy.is_none() {
        let array_size = if is_volume { 1 } else { count / if is_cube { 6 } else { 1 } };
        let dimension = if is_volume { DIMENSION_3D } else { DIMENSION_2D };
        header.extend([dxgi_code(format)?, dimension, only(is_cube, MISC_CUBE), array_size, 0]);
    }

    let header: Vec<u8> = header[1..].iter().flat_map(|word| word.to_le_bytes()).collect();
    Ok([MAGIC, &header, &image.layer_by_layer()].concat())
}

fn dxgi_code(format: Format) -> Result<u32> {
    let unsupported = || ErrorKind::Unsupported(format!("a .dds file of this kind in {format}, which DXGI lacks,"));
    Ok(format.to_dxgi().ok_or_else(unsupported)?)
}
