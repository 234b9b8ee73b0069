//! How a `.dds` header describes its texels, and the layouts that must be expanded because no [`Format`] has them.

use relume_types::{Format, texel};

use crate::error::{ErrorKind, Result};

const HAS_ALPHA: u32 = 0x1;
const ALPHA_ONLY: u32 = 0x2;
const FOUR_CC: u32 = 0x4;
const PALETTE: u32 = 0x20;
const RGB: u32 = 0x40;
const LUMINANCE: u32 = 0x2_0000;
const BUMP_LUMINANCE: u32 = 0x4_0000;
const BUMP: u32 = 0x8_0000;

/// Formats that a header names by four letters, or by their `D3DFORMAT` value. The first of each is the one written.
const CODES: [([u8; 4], Format); 19] = [
    (*b"DXT1", Format::Dxt1),
    (*b"DXT2", Format::Dxt2),
    (*b"DXT3", Format::Dxt3),
    (*b"DXT4", Format::Dxt4),
    (*b"DXT5", Format::Dxt5),
    (*b"ATI1", Format::Bc4),
    (*b"BC4U", Format::Bc4),
    (*b"BC4S", Format::Bc4Snorm),
    (*b"ATI2", Format::Bc5),
    (*b"BC5U", Format::Bc5),
    (*b"BC5S", Format::Bc5Snorm),
    ([36, 0, 0, 0], Format::A16B16G16R16),
    ([110, 0, 0, 0], Format::Q16W16V16U16),
    ([111, 0, 0, 0], Format::R16F),
    ([112, 0, 0, 0], Format::G16R16F),
    ([113, 0, 0, 0], Format::A16B16G16R16F),
    ([114, 0, 0, 0], Format::R32F),
    ([115, 0, 0, 0], Format::G32R32F),
    ([116, 0, 0, 0], Format::A32B32G32R32F),
];

/// `DDS_PIXELFORMAT`.
#[derive(Clone, Copy)]
pub(super) struct PixelFormat {
    flags: u32,
    code: [u8; 4],
    bits: u32,
    masks: [u32; 4],
}

/// How texels lie in the file.
pub(super) enum Storage {
    Direct(Format),
    /// Red, green, blue and alpha at masks that match no format.
    Masks {
        bytes: usize,
        masks: [u32; 4],
    },
    /// An index into RGBA colours, followed by a byte of alpha in `A8P8`.
    Palette {
        colors: Vec<[u8; 4]>,
        bytes: usize,
    },
    /// Four bytes for two texels. The positions are those of each texel's own value, then of the two they share.
    Pairs {
        own: [usize; 2],
        shared: [usize; 2],
        is_yuv: bool,
    },
}

const RGBG: Storage = Storage::Pairs { own: [1, 3], shared: [0, 2], is_yuv: false };
const GRGB: Storage = Storage::Pairs { own: [0, 2], shared: [1, 3], is_yuv: false };
const UYVY: Storage = Storage::Pairs { own: [1, 3], shared: [0, 2], is_yuv: true };
const YUY2: Storage = Storage::Pairs { own: [0, 2], shared: [1, 3], is_yuv: true };

type Described = std::result::Result<(Storage, String), ErrorKind>;

impl PixelFormat {
    pub const DX10: Self = Self::from_code(*b"DX10");

    const fn from_code(code: [u8; 4]) -> Self {
        Self { flags: FOUR_CC, code, bits: 0, masks: [0; 4] }
    }

    pub fn from_words(words: &[u32]) -> Self {
        let masks = [words[4], words[5], words[6], words[7]];
        // Some writers give a code and leave all the flags out.
        let flags = if words[1] == 0 && words[3] == 0 { FOUR_CC } else { words[1] };
        Self { flags, code: words[2].to_le_bytes(), bits: words[3], masks }
    }

    pub fn to_words(self) -> [u32; 8] {
        let [r, g, b, a] = self.masks;
        [32, self.flags, u32::from_le_bytes(self.code), self.bits, r, g, b, a]
    }

    pub fn is_dx10(self) -> bool {
        self.flags & FOUR_CC != 0 && self.code == Self::DX10.code
    }

    /// The storage and its name. `data` is what follows the header, which may start with a palette.
    pub fn storage(self, data: &[u8]) -> Described {
        if self.flags & FOUR_CC != 0 && self.code != [0; 4] {
            return self.coded_storage();
        }
        if self.flags & PALETTE != 0 {
            let colors = data.as_chunks().0.get(..256);
            let colors = colors.ok_or_else(|| ErrorKind::Malformed("the file ends inside its palette".into()))?;
            let (bytes, name) = if self.bits == 16 { (2, "A8P8") } else { (1, "P8") };
            return Ok((Storage::Palette { colors: colors.to_vec(), bytes }, name.into()));
        }
        self.masked_storage()
    }

    fn coded_storage(self) -> Described {
        let is_text = self.code.iter().all(|&byte| byte == b' ' || byte.is_ascii_graphic());
        let letters = is_text.then(|| self.code.escape_ascii().to_string());
        let known = CODES.iter().find(|(code, _)| *code == self.code).map(|&(_, format)| format);
        let storage = match (known, &self.code) {
            (Some(format), _) => Storage::Direct(format),
            (None, b"RGBG") => RGBG,
            (None, b"GRGB") => GRGB,
            (None, b"UYVY") => UYVY,
            (None, b"YUY2") => YUY2,
            (None, _) => {
                let shown = letters.unwrap_or_else(|| format!("D3DFORMAT {}", u32::from_le_bytes(self.code)));
                return Err(ErrorKind::Unsupported(format!("the format `{shown}`")));
            }
        };
        let name = letters.unwrap_or_else(|| storage.format().name().into());
        Ok((storage, name))
    }

    fn masked_storage(self) -> Described {
        let Self { flags, mut bits, masks: [r, g, b, mut a], .. } = self;
        if flags & (HAS_ALPHA | ALPHA_ONLY | BUMP) == 0 {
            a = 0;
        }
        // DirectXTex notes writers that count only the luminance of A8L8.
        if flags & LUMINANCE != 0 && (bits, a) == (8, 0xFF00) {
            bits = 16;
        }
        if !matches!(bits, 8 | 16 | 24 | 32) {
            return Err(ErrorKind::Unsupported(format!("a texel of {bits} bits")));
        }
        let texel = u32::MAX >> (32 - bits);
        let (letters, masks) = match flags {
            // Writers repeat the luminance mask three times, or put it outside the texel.
            _ if flags & LUMINANCE != 0 => ("L--A", [if r & texel == 0 { !a } else { r }, 0, 0, a]),
            _ if flags & BUMP_LUMINANCE != 0 => ("UVL-", [r, g, b, 0]),
            _ if flags & BUMP != 0 => (if a.count_ones() == 2 { "UVWA" } else { "UVWQ" }, [r, g, b, a]),
            _ if flags & (RGB | ALPHA_ONLY) == ALPHA_ONLY => {
                ("---A", [0, 0, 0, if a & texel == 0 { texel } else { a }])
            }
            _ => ("RGBA", swap_ten_bit_masks([r, g, b, a])),
        };
        let masks = masks.map(|mask| mask & texel);
        let name = name_of_masks(letters, masks, bits)
            .ok_or_else(|| ErrorKind::Malformed(format!("the channel masks {masks:08x?} describe no texel")))?;
        let bytes = bits as usize / 8;
        // D3DX has also written R32F as one full mask.
        let storage = match Format::from_name(if name == "R32" { "R32F" } else { &name }) {
            Some(format) => Storage::Direct(format),
            None if letters == "L--A" => Storage::Masks { bytes, masks: [masks[0], masks[0], masks[0], masks[3]] },
            None if letters.ends_with('A') && !letters.starts_with('U') => Storage::Masks { bytes, masks },
            None => return Err(ErrorKind::Unsupported(format!("the bump format {name}"))),
        };
        Ok((storage, name))
    }

    /// The description of a format in a header without the DX10 extension, if there is one.
    pub fn describing(format: Format) -> Option<Self> {
        if let Some(&(code, _)) = CODES.iter().find(|(_, known)| *known == format) {
            return Some(Self::from_code(code));
        }
        if !format.is_direct3d9() || format.is_depth() {
            return None;
        }
        // What is left is named for its channels, highest first.
        let name = format.name();
        let widths = name.split(char::is_alphabetic).filter_map(|digits| digits.parse::<u32>().ok());
        let (mut masks, mut shift) = ([0; 4], format.block_bytes() * 8);
        for (letter, width) in name.matches(char::is_alphabetic).zip(widths) {
            shift -= width;
            let slots = if format.is_signed() { ["U", "V", "WL", "QA"] } else { ["RL", "G", "B", "A"] };
            if let Some(slot) = slots.iter().position(|letters| letters.contains(letter)) {
                masks[slot] = ((1 << width) - 1) << shift;
            }
        }
        let alpha = if name.contains('A') { HAS_ALPHA } else { 0 };
        let flags = match (format.is_signed(), name.contains('L')) {
            _ if format == Format::A8 => ALPHA_ONLY,
            (true, true) => BUMP_LUMINANCE,
            (true, false) => BUMP | alpha,
            (false, true) => LUMINANCE | alpha,
            (false, false) => RGB | alpha,
        };
        let masks = if format.is_signed() { masks } else { swap_ten_bit_masks(masks) };
        Some(Self { flags, code: [0; 4], bits: format.block_bytes() * 8, masks })
    }
}

/// D3DX reads and writes 10:10:10:2 with its red and blue masks swapped, and other tools have followed it.
/// Source: the notes on legacy formats in DirectXTex's "DDS I/O Functions".
fn swap_ten_bit_masks([r, g, b, a]: [u32; 4]) -> [u32; 4] {
    if g == 0xF_FC00 && r | b == 0x3FF0_03FF { [b, g, r, a] } else { [r, g, b, a] }
}

/// Spells masks as Direct3D 9 would, such as `X1R5G5B5`. `None` if they are empty, overlap or have holes.
fn name_of_masks(letters: &str, masks: [u32; 4], bits: u32) -> Option<String> {
    let mut fields: Vec<_> = masks.into_iter().zip(letters.chars()).filter(|&(mask, _)| mask != 0).collect();
    fields.sort_unstable_by(|a, b| b.cmp(a));
    let padding = |width| if width == 0 { String::new() } else { format!("X{width}") };
    let (mut name, mut top) = (String::new(), bits);
    for &(mask, letter) in &fields {
        let (shift, width) = (mask.trailing_zeros(), mask.count_ones());
        if (mask >> shift).trailing_ones() != width {
            return None;
        }
        name += &format!("{}{letter}{width}", padding(top.checked_sub(shift + width)?));
        top = shift;
    }
    (!fields.is_empty()).then(|| name + &padding(top))
}

impl Storage {
    pub fn from_dxgi(code: u32) -> Described {
        let (storage, name) = match (code, Format::from_dxgi(code)) {
            (_, Some(format)) => (Self::Direct(format), format.dxgi_name().unwrap_or_default()),
            (68, _) => (RGBG, "R8G8_B8G8_UNORM"),
            (69, _) => (GRGB, "G8R8_G8B8_UNORM"),
            (107, _) => (YUY2, "YUY2"),
            (191, _) => (Self::Masks { bytes: 2, masks: [0xF000, 0xF00, 0xF0, 0xF] }, "A4B4G4R4_UNORM"),
            _ => return Err(ErrorKind::Unsupported(format!("DXGI_FORMAT {code}"))),
        };
        Ok((storage, format!("DXGI_{name}")))
    }

    /// The format of the expanded texels.
    pub fn format(&self) -> Format {
        match self {
            Self::Direct(format) => *format,
            Self::Masks { masks, .. } if masks.iter().any(|mask| mask.count_ones() > 8) => Format::A16B16G16R16,
            Self::Masks { masks: [.., 0], .. } | Self::Pairs { .. } => Format::X8R8G8B8,
            Self::Masks { .. } | Self::Palette { .. } => Format::A8R8G8B8,
        }
    }

    pub fn palette_bytes(&self) -> usize {
        if let Self::Palette { colors, .. } = self { colors.len() * 4 } else { 0 }
    }

    pub fn row_bytes(&self, width: u32) -> usize {
        match self {
            Self::Direct(format) => format.row_pitch(width) as usize,
            Self::Masks { bytes, .. } | Self::Palette { bytes, .. } => width as usize * bytes,
            Self::Pairs { .. } => width.div_ceil(2) as usize * 4,
        }
    }

    /// Appends one stored row to `out`, in [`Storage::format`].
    pub fn expand_row(&self, row: &[u8], width: u32, out: &mut Vec<u8>) -> Result<()> {
        let unit = |byte: u8| f32::from(byte) / 255.0;
        let texels: Vec<_> = match self {
            Self::Direct(_) => {
                out.extend_from_slice(row);
                return Ok(());
            }
            Self::Masks { bytes, masks } => row.chunks_exact(*bytes).map(|texel| unmask(texel, *masks)).collect(),
            Self::Palette { colors, bytes } => {
                let look_up = |texel: &[u8]| {
                    let [r, g, b, a] = colors[usize::from(texel[0])];
                    [r, g, b, texel.get(1).copied().unwrap_or(a)].map(unit)
                };
                row.chunks_exact(*bytes).map(look_up).collect()
            }
            Self::Pairs { own, shared, is_yuv } => {
                let texel = |x: usize| {
                    let [first, own, second] = [shared[0], own[x % 2], shared[1]].map(|at| unit(row[x / 2 * 4 + at]));
                    if *is_yuv { from_yuv(own, first, second) } else { [first, own, second, 1.0] }
                };
                (0..width as usize).map(texel).collect()
            }
        };
        out.append(&mut texel::encode(self.format(), &texels, width, 1)?);
        Ok(())
    }
}

fn unmask(texel: &[u8], masks: [u32; 4]) -> [f32; 4] {
    let bits = texel.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
    std::array::from_fn(|channel| match masks[channel] {
        0 => f32::from(channel == 3),
        mask => (bits & mask) as f32 / mask as f32,
    })
}

/// Studio-range BT.601.
fn from_yuv(y: f32, u: f32, v: f32) -> [f32; 4] {
    let (y, u, v) = (1.164 * (y - 16.0 / 255.0), u - 128.0 / 255.0, v - 128.0 / 255.0);
    [y + 1.596 * v, y - 0.392 * u - 0.813 * v, y + 2.017 * u, 1.0]
}
