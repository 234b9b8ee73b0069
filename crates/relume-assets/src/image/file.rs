//! Images from and to files. Everything but `.dds` goes through the `image` crate.

use std::io::Cursor;
use std::path::Path;

use ::image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};
use relume_types::{Format, texel};

use super::{Image, ImageKind};
use crate::error::{Error, ErrorKind, Position, Result};
use crate::{dds, path};

/// A kind of image file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "D3DXIMAGE_FILEFORMAT")]
#[allow(missing_docs)]
pub enum FileFormat {
    Bmp,
    Dds,
    Jpeg,
    Png,
    Tga,
}

impl FileFormat {
    /// The format that a path's extension names, in any letter case.
    #[must_use]
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "bmp" => Some(Self::Bmp),
            "dds" => Some(Self::Dds),
            "jpg" | "jpeg" => Some(Self::Jpeg),
            "png" => Some(Self::Png),
            "tga" => Some(Self::Tga),
            _ => None,
        }
    }
}

impl Image {
    /// Reads a `.dds`, BMP, PNG, JPEG or TGA file. Its contents say which, and not its name.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged or is past the limits.
    #[doc(alias = "D3DXGetImageInfoFromFile")]
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        path::read_with(path.as_ref(), Self::from_bytes)
    }

    /// Reads a file that is in memory.
    ///
    /// # Errors
    /// If the data is damaged or is past the limits.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        if bytes.starts_with(dds::MAGIC) {
            return dds::read(bytes);
        }
        let picture = decode_picture(bytes)?;
        let (width, height) = (picture.width(), picture.height());
        if let Some(texels) = bmp_with_alpha(bytes, width as usize, height as usize) {
            return Self::flat(Format::A8R8G8B8, width, height, texels);
        }
        let words = |words: &[u16]| words.iter().flat_map(|word| word.to_le_bytes()).collect();
        // The last of each row is the format that D3DX chooses.
        let (texels, decoded, format) = match picture.color() {
            ColorType::L8 => (picture.into_bytes(), Format::L8, Format::L8),
            ColorType::La8 => (picture.into_bytes(), Format::A8L8, Format::A8L8),
            ColorType::L16 => (words(&picture.into_luma16()), Format::L16, Format::L16),
            ColorType::Rgb8 => (picture.into_rgba8().into_raw(), Format::X8B8G8R8, Format::X8R8G8B8),
            ColorType::Rgba8 => (picture.into_bytes(), Format::A8B8G8R8, Format::A8R8G8B8),
            _ => (words(&picture.into_rgba16()), Format::A16B16G16R16, Format::A16B16G16R16),
        };
        Self::flat(decoded, width, height, texels)?.converted(format)
    }

    /// Writes a file of the kind that the path's extension names.
    ///
    /// # Errors
    /// If the extension is unknown or the file cannot be written, and as [`Image::to_bytes`].
    #[doc(alias = "D3DXSaveTextureToFile")]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let unknown = || Error::invalid_call("the name must end in .bmp, .dds, .jpg, .png or .tga");
        let bytes = FileFormat::from_path(path).ok_or_else(unknown).and_then(|format| self.to_bytes(format));
        bytes.and_then(|bytes| Ok(std::fs::write(path, bytes)?)).map_err(|error| error.in_file(path))
    }

    /// Writes a file in memory. A `.dds` file keeps everything; the others keep the top level, with 8 bits a channel.
    ///
    /// # Errors
    /// If the file format cannot hold the image: only `.dds` has cubes, volumes and arrays.
    pub fn to_bytes(&self, format: FileFormat) -> Result<Vec<u8>> {
        let codec = match format {
            FileFormat::Dds => return dds::write(self),
            _ if self.kind != ImageKind::Flat => {
                return Err(Error::invalid_call("only a .dds file can hold a cube, a volume or an array"));
            }
            FileFormat::Bmp => ImageFormat::Bmp,
            FileFormat::Jpeg => ImageFormat::Jpeg,
            FileFormat::Png => ImageFormat::Png,
            FileFormat::Tga => ImageFormat::Tga,
        };
        let [width, height, _] = self.size;
        let mut texels = texel::convert(self.format, &self.levels[0], Format::A8B8G8R8, width, height)?;
        let color = if self.format.has_alpha() && format != FileFormat::Jpeg {
            ColorType::Rgba8
        } else {
            texels = texels.as_chunks().0.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
            ColorType::Rgb8
        };
        let mut file = Cursor::new(Vec::new());
        ::image::write_buffer_with_format(&mut file, &texels, width, height, color, codec)
            .map_err(|error| Error::invalid_call(error.to_string()))?;
        Ok(file.into_inner())
    }
}

/// The most texels that one byte of a file can hold, so that a damaged size is refused before it is allocated.
fn texels_per_byte(codec: ImageFormat) -> u64 {
    match codec {
        // Deflate's 1,032 to 1, at one bit a texel.
        ImageFormat::Png => 1032 * 8,
        // One bit for each block of 8 by 8, with room for subsampling.
        ImageFormat::Jpeg => 1024,
        // Runs of 255 texels in two bytes, and rows that end early.
        _ => 256,
    }
}

fn decode_picture(bytes: &[u8]) -> Result<DynamicImage> {
    // TGA has no signature, so it is whatever has no other's.
    let codec =
        ::image::guess_format(bytes).ok().filter(|&codec| codec != ImageFormat::Ico).unwrap_or(ImageFormat::Tga);
    if !codec.reading_enabled() {
        return Err(ErrorKind::Unsupported(format!("the {codec:?} image format")).at(Position::Byte(0)));
    }
    if codec == ImageFormat::Jpeg && jpeg_is_cut_short(bytes) {
        return Err(Error::malformed(bytes.len(), "the file ends inside its picture"));
    }
    let mut cursor = Cursor::new(bytes);
    let mut reader = ImageReader::with_format(&mut cursor, codec);
    reader.limits(Limits::default());
    let decoded = reader.into_decoder().map(|decoder| {
        let (width, height) = decoder.dimensions();
        ImageKind::Flat.check_size([width, height, 1])?;
        if u64::from(width) * u64::from(height) > bytes.len() as u64 * texels_per_byte(codec) {
            return Err(ErrorKind::Malformed(format!("the file is too short for {width}x{height} texels")));
        }
        DynamicImage::from_decoder(decoder).map_err(|error| ErrorKind::Malformed(error.to_string()))
    });
    let bad_header = |error| match codec {
        ImageFormat::Tga => Err(ErrorKind::Malformed("this is not a DDS, BMP, PNG, JPEG or TGA file".into())),
        _ => Err(ErrorKind::Malformed(format!("{error}"))),
    };
    decoded.unwrap_or_else(bad_header).map_err(|kind| kind.at(Position::Byte(cursor.position() as usize)))
}

/// Whether no end marker follows the segments of the header. The decoder would fill the rest with grey.
fn jpeg_is_cut_short(file: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xDA;
    const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
    // A segment may hold a thumbnail, which has an end marker of its own.
    let mut rest = &file[2..];
    while let &[0xFF, marker @ 0xC0..=0xFE, high, low, ..] = rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    !rest.windows(2).rev().any(|marker| marker == END_OF_IMAGE)
}

/// The texels of a plain 32-bit BMP whose spare byte is in use. D3DX reads that byte as alpha; `image` drops it.
fn bmp_with_alpha(file: &[u8], width: usize, height: usize) -> Option<Vec<u8>> {
    let field = |offset: usize| file.get(offset..)?.first_chunk().map(|&bytes| i32::from_le_bytes(bytes));
    let (bits, compression) = (field(26)? >> 16, field(30)?);
    if !file.starts_with(b"BM") || bits != 32 || compression != 0 {
        return None;
    }
    let data = file.get(usize::try_from(field(10)?).ok()?..)?.get(..width * height * 4)?;
    let mut rows: Vec<_> = data.chunks_exact(width * 4).collect();
    if field(22)? > 0 {
        rows.reverse();
    }
    data.iter().skip(3).step_by(4).any(|&alpha| alpha != 0).then(|| rows.concat())
}
