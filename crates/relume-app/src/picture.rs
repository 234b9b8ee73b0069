//! Pictures as a window shows them, and their files.

use std::path::Path;

use image::{ImageFormat, RgbImage};
use relume::Pixels;

use crate::Result;

/// A picture as a window shows it: red, green and blue, without alpha.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture(pub(crate) RgbImage);

impl Picture {
    /// Reads a PNG file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let image = image::open(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        Ok(Self(image.into_rgb8()))
    }

    /// Writes a PNG file, and makes its folder if need be.
    pub fn save(&self, path: impl AsRef<Path>) -> Result {
        let path = path.as_ref();
        let write = || -> Result {
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            Ok(self.0.save_with_format(path, ImageFormat::Png)?)
        };
        write().map_err(|error| format!("cannot write {}: {error}", path.display()).into())
    }

    /// The width and the height.
    pub fn size(&self) -> [u32; 2] {
        self.0.dimensions().into()
    }

    /// One pixel's red, green and blue.
    ///
    /// # Panics
    /// If the pixel is outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 3] {
        self.0[(x, y)].0
    }

    /// All pixels, row by row from the top.
    pub fn pixels(&self) -> &[[u8; 3]] {
        self.0.as_chunks().0
    }
}

impl From<Pixels> for Picture {
    fn from(pixels: Pixels) -> Self {
        let mut image = RgbImage::new(pixels.width, pixels.height);
        for (to, [red, green, blue, _]) in image.as_chunks_mut().0.iter_mut().zip(pixels.rgba.as_chunks().0) {
            *to = [*red, *green, *blue];
        }
        Self(image)
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Picture({}x{})", self.0.width(), self.0.height())
    }
}
