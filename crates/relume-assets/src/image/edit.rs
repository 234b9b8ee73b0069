//! What D3DX does to an image between the file and the texture.

use std::sync::LazyLock;

use relume_types::{Color, Format, texel};

use super::resample::resample;
use super::{Filter, Image, ImageKind};
use crate::error::{Error, Result};

impl Image {
    /// Rewrites every level in another format.
    ///
    /// # Errors
    /// If relume cannot compress to the format; see [`texel::can_encode`].
    pub fn converted(self, format: Format) -> Result<Self> {
        if format == self.format {
            return Ok(self);
        }
        let mut levels = Vec::new();
        for (level, bytes) in (0..).zip(&self.levels) {
            let [width, height, _] = self.level_size(level);
            let surfaces = bytes.chunks_exact(self.format.byte_size(width, height));
            let converted = surfaces.map(|surface| Ok(texel::convert(self.format, surface, format, width, height)?));
            levels.push(converted.collect::<Result<Vec<_>>>()?.concat());
        }
        Self::new(self.kind, format, self.size, levels)
    }

    /// Replaces each texel of exactly this colour with transparent black. The result is in `A8R8G8B8`, or its sRGB twin.
    ///
    /// Alpha counts, as in D3DX: the key for an opaque picture must be opaque.
    ///
    /// # Errors
    /// As [`Image::converted`].
    #[doc(alias = "ColorKey")]
    pub fn with_color_key(self, key: Color) -> Result<Self> {
        let format = if self.format.is_srgb() { Format::A8R8G8B8Srgb } else { Format::A8R8G8B8 };
        let mut image = self.converted(format)?;
        let texels = image.levels.iter_mut().flat_map(|level| level.as_chunks_mut().0);
        texels.filter(|texel| **texel == key.0.to_le_bytes()).for_each(|texel| *texel = [0; 4]);
        Ok(image)
    }

    /// Stretches the top level to another size, and drops the others. Only a volume's third size can change.
    ///
    /// # Errors
    /// If the size does not suit the image's kind or is past the limits.
    pub fn resized(self, size: [u32; 3], filter: Filter) -> Result<Self> {
        if size == self.size {
            return Ok(self);
        }
        self.kind.check_size(size)?;
        if self.kind != ImageKind::Volume && size[2] != self.size[2] {
            return Err(Error::invalid_call("resizing cannot change the number of faces or layers"));
        }
        let format = self.writable_format();
        let texels = resample(self.linear_strips(0), self.size, size, filter);
        Self::new(self.kind, format, size, vec![encode_linear(format, &texels, size)?])
    }

    /// Gives the image `count` levels, or a chain down to one texel. Levels that it has are kept.
    ///
    /// An image that relume cannot compress again, such as BC7, is expanded if it needs new levels.
    ///
    /// # Errors
    /// If `count` is 0.
    #[doc(alias = "D3DXFilterTexture")]
    pub fn with_mips(mut self, count: Option<u32>, filter: Filter) -> Result<Self> {
        let count = count.unwrap_or(u32::MAX).min(self.kind.full_chain(self.size));
        if count == 0 {
            return Err(Error::invalid_call("an image has at least one level; `None` asks for all of them"));
        }
        self.levels.truncate(count as usize);
        let last = self.levels.len() as u32 - 1;
        if last + 1 == count {
            return Ok(self);
        }
        let format = self.writable_format();
        let mut image = self.converted(format)?;
        let mut texels = Vec::new();
        for level in last + 1..count {
            let (above, size) = (image.level_size(level - 1), image.level_size(level));
            texels = if level == last + 1 {
                resample(image.linear_strips(last), above, size, filter)
            } else {
                resample([texels], above, size, filter)
            };
            image.levels.push(encode_linear(format, &texels, size)?);
        }
        Ok(image)
    }

    /// The image's format if relume can write it, or else an uncompressed one that loses nothing.
    fn writable_format(&self) -> Format {
        match self.format {
            format if texel::can_encode(format) => format,
            Format::Bc7 => Format::A8B8G8R8,
            Format::Bc7Srgb => Format::A8B8G8R8Srgb,
            _ => Format::A16B16G16R16F,
        }
    }

    /// A level, one row of blocks at a time. The sRGB curve is taken off, so that filtering averages light.
    fn linear_strips(&self, level: u32) -> impl Iterator<Item = Vec<[f32; 4]>> {
        let (format, [width, height, _]) = (self.format, self.level_size(level));
        let strips = self.levels[level as usize].chunks_exact(format.row_pitch(width) as usize);
        let tops = (0..height).step_by(format.block_size() as usize).cycle();
        strips.zip(tops).map(move |(bytes, top)| {
            let rows = format.block_size().min(height - top);
            let mut texels = texel::decode(format, bytes, width, rows).expect("the strip was sized for it");
            if format.is_srgb() {
                let linear = &*LINEAR_OF_SRGB;
                map_colors(&mut texels, |c| linear[usize::from((c * 255.0 + 0.5) as u8)]);
            }
            texels
        })
    }
}

/// Every sRGB format decodes to 8 bits a channel.
static LINEAR_OF_SRGB: LazyLock<[f32; 256]> = LazyLock::new(|| {
    let linear = |c: f32| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
    std::array::from_fn(|byte| linear(byte as f32 / 255.0))
});

fn encode_linear(format: Format, texels: &[[f32; 4]], [width, height, _]: [u32; 3]) -> Result<Vec<u8>> {
    let mut texels = std::borrow::Cow::from(texels);
    if format.is_srgb() {
        map_colors(texels.to_mut(), |c| if c <= 0.003_130_8 { c * 12.92 } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 });
    }
    let mut bytes = Vec::new();
    for surface in texels.chunks_exact(width as usize * height as usize) {
        bytes.append(&mut texel::encode(format, surface, width, height)?);
    }
    Ok(bytes)
}

fn map_colors(texels: &mut [[f32; 4]], curve: impl Fn(f32) -> f32) {
    texels.iter_mut().flat_map(|texel| &mut texel[..3]).for_each(|value| *value = curve(*value));
}
