//! From a file to a texture.

use std::path::Path;

use relume::{Color, Factory, Format, Mips, Pool, Texture, TextureDesc, TextureKind, TextureUsage};

use super::{Image, ImageFilter, ImageKind};
use crate::Result;

/// The size that a texture gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TextureSize {
    /// The image's own.
    #[default]
    #[doc(alias = "D3DX_DEFAULT_NONPOW2")]
    FromFile,
    /// Each side is rounded up to a power of two, as `D3DXCreateTextureFromFile` does.
    #[doc(alias = "D3DX_DEFAULT")]
    PowerOfTwo,
    /// This width and height.
    Exact([u32; 2]),
}

/// What happens to an image on its way to a texture, in the order of these fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "D3DXCreateTextureFromFileEx")]
pub struct TextureOptions {
    /// Texels of exactly this colour become transparent black. The key for an opaque picture must be opaque.
    pub color_key: Option<Color>,
    /// The size to stretch it to.
    pub size: TextureSize,
    /// How it is stretched.
    pub filter: ImageFilter,
    /// The levels that it gets, or `None` for those of the file. Levels that the file has are kept.
    pub mips: Option<Mips>,
    /// How missing levels are made.
    pub mip_filter: ImageFilter,
    /// The format to convert it to, or `None` to keep the file's.
    pub format: Option<Format>,
    /// What writes the texture later.
    pub usage: TextureUsage,
    /// Where it lives.
    pub pool: Pool,
}

/// A managed texture of the file's size and format, with a full chain of mips.
impl Default for TextureOptions {
    fn default() -> Self {
        Self {
            color_key: None,
            size: TextureSize::FromFile,
            filter: ImageFilter::Triangle,
            mips: Some(Mips::Full),
            mip_filter: ImageFilter::Box,
            format: None,
            usage: TextureUsage::Static,
            pool: Pool::Managed,
        }
    }
}

/// Loads a `.dds`, BMP, PNG, JPEG or TGA file with the default [`TextureOptions`].
///
/// The file decides whether it is a 2D texture, a cube, a volume or an array.
///
/// # Errors
/// If the file cannot be read or is damaged, or the device cannot hold the texture.
#[doc(alias = "D3DXCreateTextureFromFile")]
#[doc(alias = "D3DXCreateCubeTextureFromFile", alias = "D3DXCreateVolumeTextureFromFile")]
#[track_caller]
pub fn texture_from_file(factory: &Factory, path: impl AsRef<Path>) -> Result<Texture> {
    texture_from_file_with(factory, path, &TextureOptions::default())
}

/// [`texture_from_file`] with options.
///
/// # Errors
/// As [`texture_from_file`] and [`texture_from_image`].
#[doc(alias = "D3DXCreateTextureFromFileEx")]
#[track_caller]
pub fn texture_from_file_with(factory: &Factory, path: impl AsRef<Path>, options: &TextureOptions) -> Result<Texture> {
    let path = path.as_ref();
    let image = options.apply(Image::from_file(path)?).map_err(|error| error.in_file(path))?;
    create(factory, &path.to_string_lossy(), &image, options)
}

/// [`texture_from_file_with`] for a file in memory.
///
/// # Errors
/// If the data is damaged, and as [`texture_from_image`].
#[doc(alias = "D3DXCreateTextureFromFileInMemory", alias = "D3DXCreateTextureFromFileInMemoryEx")]
#[track_caller]
pub fn texture_from_bytes(factory: &Factory, file: &[u8], options: &TextureOptions) -> Result<Texture> {
    texture_from_image(factory, Image::from_bytes(file)?, options)
}

/// Makes a texture of an image.
///
/// # Errors
/// If the options do not suit the image, or the device cannot hold the texture.
#[track_caller]
pub fn texture_from_image(factory: &Factory, image: Image, options: &TextureOptions) -> Result<Texture> {
    create(factory, "", &options.apply(image)?, options)
}

impl TextureOptions {
    fn apply(&self, mut image: Image) -> Result<Image, relume_assets::Error> {
        if let Some(key) = self.color_key {
            image = image.with_color_key(key)?;
        }
        let [width, height, count] = image.size();
        let size = match self.size {
            TextureSize::FromFile => image.size(),
            TextureSize::PowerOfTwo if image.kind() == ImageKind::Volume => image.size().map(u32::next_power_of_two),
            TextureSize::PowerOfTwo => [width.next_power_of_two(), height.next_power_of_two(), count],
            TextureSize::Exact([width, height]) => [width, height, count],
        };
        let levels = match self.mips {
            None => Some(image.levels().len() as u32),
            Some(Mips::One | Mips::Generated) => Some(1),
            Some(Mips::Levels(levels)) => Some(levels),
            Some(Mips::Full) => None,
        };
        image = image.resized(size, self.filter)?.with_mips(levels, self.mip_filter)?;
        let format = self.format.unwrap_or(image.format());
        image.converted(format)
    }
}

#[track_caller]
fn create(factory: &Factory, label: &str, image: &Image, options: &TextureOptions) -> Result<Texture> {
    let [width, height, count] = image.size();
    let kind = match image.kind() {
        ImageKind::Flat => TextureKind::D2,
        ImageKind::Cube if count == 6 => TextureKind::Cube,
        ImageKind::Cube => TextureKind::CubeArray(count / 6),
        ImageKind::Volume => TextureKind::Volume(count),
        ImageKind::Array => TextureKind::Array(count),
    };
    let mips =
        options.mips.filter(|&mips| mips == Mips::Generated).unwrap_or(Mips::Levels(image.levels().len() as u32));
    let (size, format, usage, pool) = ([width, height], image.format(), options.usage, options.pool);
    let desc = TextureDesc { label, size, kind, format, mips, usage, pool, ..TextureDesc::default() };
    Ok(factory.create_texture_with_data(&desc, &image.layer_by_layer())?)
}
