//! A texture's texels in memory, with all its faces and mip levels.

mod edit;
mod file;
mod resample;

use relume_types::{Format, texel};

pub use self::file::FileFormat;
pub use self::resample::Filter;
use crate::error::{Error, ErrorKind, Result};

/// The longest side of an image, in texels. It is Direct3D 11's limit.
pub const MAX_SIDE: u32 = 16_384;
/// The most layers in an array or slices in a volume. It is Direct3D 11's limit.
pub const MAX_LAYERS: u32 = 2048;

/// The shape of an [`Image`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageKind {
    /// One picture.
    Flat,
    /// Faces in the order +x, -x, +y, -y, +z, -z. An array of cubes has six for each.
    Cube,
    /// Slices, of which each mip level has half as many as the one before.
    Volume,
    /// Layers.
    Array,
}

impl ImageKind {
    /// The size of a mip level: its width, its height, and how many pictures it holds.
    pub(crate) fn level_size(self, [width, height, count]: [u32; 3], level: u32) -> [u32; 3] {
        let halve = |side: u32| side.checked_shr(level).unwrap_or(0).max(1);
        [halve(width), halve(height), if self == Self::Volume { halve(count) } else { count }]
    }

    /// The levels in a chain that ends at one texel.
    pub(crate) fn full_chain(self, [width, height, count]: [u32; 3]) -> u32 {
        width.max(height).max(if self == Self::Volume { count } else { 1 }).bit_width()
    }

    pub(crate) fn check_size(self, [width, height, count]: [u32; 3]) -> std::result::Result<(), ErrorKind> {
        let shown = format!("{width}x{height}x{count}");
        if width.max(height) > MAX_SIDE || count > MAX_LAYERS {
            let message = format!("an image of {shown} is past the limit of {MAX_SIDE}x{MAX_SIDE}x{MAX_LAYERS}");
            return Err(ErrorKind::TooLarge(message));
        }
        let problem = match self {
            _ if width == 0 || height == 0 || count == 0 => "an image has at least one texel",
            Self::Flat if count != 1 => "a flat image has one layer",
            Self::Cube if width != height || count % 6 != 0 => "a cube has six square faces",
            _ => return Ok(()),
        };
        Err(ErrorKind::Malformed(format!("{problem}, so it cannot be {shown}")))
    }
}

/// A texture's texels in memory, with all its faces, slices or layers and its mip levels.
///
/// ```
/// use relume_assets::{FileFormat, Filter, Image};
/// use relume_types::Format;
///
/// let stripes = Image::flat(Format::L8, 2, 2, vec![0, 200, 0, 200])?.with_mips(None, Filter::Box)?;
/// let read = Image::from_bytes(&stripes.to_bytes(FileFormat::Dds)?)?;
/// assert_eq!(read.levels()[1], [100]);
/// # Ok::<(), relume_assets::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    kind: ImageKind,
    format: Format,
    size: [u32; 3],
    levels: Vec<Vec<u8>>,
    stored_format: Option<String>,
}

impl Image {
    /// Makes an image from its mip levels, largest first.
    ///
    /// `size` is the width, the height, and the number of faces, slices or layers. Each level holds all of those,
    /// one after another, with no padding.
    ///
    /// # Errors
    /// If the size does not suit the kind or is past the limits, or a level has the wrong length.
    pub fn new(kind: ImageKind, format: Format, size: [u32; 3], levels: Vec<Vec<u8>>) -> Result<Self> {
        kind.check_size(size)?;
        let most = kind.full_chain(size);
        if !(1..=most as usize).contains(&levels.len()) {
            return Err(Error::invalid_call(format!("this image can have 1 to {most} levels, not {}", levels.len())));
        }
        for (level, bytes) in (0..).zip(&levels) {
            let [width, height, count] = kind.level_size(size, level);
            let (expected, actual) = (format.byte_size(width, height) * count as usize, bytes.len());
            if actual != expected {
                return Err(Error::invalid_call(format!("level {level} takes {expected} bytes, not {actual}")));
            }
        }
        Ok(Self { kind, format, size, levels, stored_format: None })
    }

    /// Makes one picture without mips.
    ///
    /// # Errors
    /// As [`Image::new`].
    pub fn flat(format: Format, width: u32, height: u32, bytes: Vec<u8>) -> Result<Self> {
        Self::new(ImageKind::Flat, format, [width, height, 1], vec![bytes])
    }

    /// Whether this is a picture, a cube, a volume or an array.
    #[must_use]
    pub fn kind(&self) -> ImageKind {
        self.kind
    }

    /// The format of the bytes in [`Image::levels`].
    #[must_use]
    pub fn format(&self) -> Format {
        self.format
    }

    /// What the file called its format, such as `P8`, `ATI2` or `DXGI_BC7_UNORM`.
    ///
    /// A layout that is no [`Format`], such as a palette, is expanded when it is read.
    #[must_use]
    pub fn stored_format(&self) -> &str {
        self.stored_format.as_deref().unwrap_or(self.format.name())
    }

    /// The top level's width, its height, and its number of faces, slices or layers.
    #[must_use]
    pub fn size(&self) -> [u32; 3] {
        self.size
    }

    /// [`Image::size`] for any mip level.
    #[must_use]
    pub fn level_size(&self, level: u32) -> [u32; 3] {
        self.kind.level_size(self.size, level)
    }

    /// The mip levels, largest first. Each holds all its faces, slices or layers.
    #[must_use]
    pub fn levels(&self) -> &[Vec<u8>] {
        &self.levels
    }

    /// The bytes of one face, slice or layer of one level, if the image has it.
    #[must_use]
    pub fn surface(&self, level: u32, index: u32) -> Option<&[u8]> {
        let [width, height, _] = self.level_size(level);
        self.levels.get(level as usize)?.chunks_exact(self.format.byte_size(width, height)).nth(index as usize)
    }

    /// All the bytes as a `.dds` file and the device order them: every level of one face or layer, then of the next.
    #[must_use]
    pub fn layer_by_layer(&self) -> Vec<u8> {
        let layers = if self.kind == ImageKind::Volume { 1 } else { self.size[2] as usize };
        let part =
            |layer| self.levels.iter().map(move |level| &level[level.len() / layers * layer..][..level.len() / layers]);
        (0..layers).flat_map(part).collect::<Vec<_>>().concat()
    }

    /// A whole level as RGBA, the way a sampler reads it.
    ///
    /// # Errors
    /// If the image has no such level.
    pub fn texels(&self, level: u32) -> Result<Vec<[f32; 4]>> {
        let missing = || Error::invalid_call(format!("the image has no level {level}"));
        let bytes = self.levels.get(level as usize).ok_or_else(missing)?;
        let [width, height, _] = self.level_size(level);
        let mut texels = Vec::new();
        for surface in bytes.chunks_exact(self.format.byte_size(width, height)) {
            texels.append(&mut texel::decode(self.format, surface, width, height)?);
        }
        Ok(texels)
    }

    pub(crate) fn stored_as(self, name: String) -> Self {
        Self { stored_format: Some(name), ..self }
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({:?}, {}, {:?}, {} levels)", self.kind, self.format, self.size, self.levels.len())
    }
}
