//! Writing, locking and reading the texels of surfaces.

use std::fmt;
use std::ops::{Deref, DerefMut, Range};

use relume_types::{Format, Rect, texel};

use crate::error::invalid;
use crate::resource::SurfaceId;
use crate::state::Dirty;
use crate::{Device, Error, LockMode, Pool, Result, Surface, Texture};

/// A picture with eight bits a channel.
#[derive(Clone, PartialEq, Eq)]
pub struct Pixels {
    /// Its columns.
    pub width: u32,
    /// Its rows.
    pub height: u32,
    /// Red, green, blue and alpha of each pixel, from the top left.
    pub rgba: Vec<u8>,
}

impl Pixels {
    /// A pixel's red, green, blue and alpha.
    ///
    /// # Panics
    /// If it lies outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        assert!(x < self.width && y < self.height, "({x}, {y}) is outside {self:?}");
        self.rgba.as_chunks().0[y as usize * self.width as usize + x as usize]
    }
}

impl std::fmt::Debug for Pixels {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "a picture of {}x{}", self.width, self.height)
    }
}

/// The texels of a rectangle, from its top left to its bottom right. Dropping it unlocks them.
#[doc(alias = "D3DLOCKED_RECT")]
pub struct SurfaceLock<'a> {
    device: &'a mut Device,
    surface: SurfaceId,
    rect: Rect,
    texels: Locked,
    pitch: u32,
    is_written: bool,
}

impl fmt::Debug for SurfaceLock<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("SurfaceLock")
            .field("rect", &self.rect)
            .field("pitch", &self.pitch)
            .finish_non_exhaustive()
    }
}

enum Locked {
    /// Among the texture's own bytes.
    InPlace(Range<usize>),
    /// Fetched from a target.
    Copy(Vec<u8>),
}

impl SurfaceLock<'_> {
    /// The bytes from the start of one row, of texels or of compressed blocks, to that of the next.
    pub fn pitch(&self) -> u32 {
        self.pitch
    }
}

impl Deref for SurfaceLock<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match &self.texels {
            Locked::InPlace(range) => &self.device.resources.textures[self.surface.texture].bytes[range.clone()],
            Locked::Copy(bytes) => bytes,
        }
    }
}

impl DerefMut for SurfaceLock<'_> {
    fn deref_mut(&mut self) -> &mut [u8] {
        self.is_written = true;
        match &mut self.texels {
            Locked::InPlace(range) => &mut self.device.resources.textures[self.surface.texture].bytes[range.clone()],
            Locked::Copy(bytes) => bytes,
        }
    }
}

impl Drop for SurfaceLock<'_> {
    fn drop(&mut self) {
        match &self.texels {
            _ if !self.is_written => {}
            Locked::InPlace(_) => self.device.mark_written(self.surface, self.rect),
            Locked::Copy(bytes) => {
                if let Err(error) = self.device.write_texels(self.surface, self.rect, bytes) {
                    self.device.defer(error);
                }
            }
        }
    }
}

/// Without a rectangle, each call takes the whole surface. Texels are in the surface's format, in packed rows.
///
/// Reading a render target waits for the GPU, and fails with [`Error::DeviceLost`] while the device is lost. Writes
/// never wait, and earlier draws keep what they had.
impl Device {
    /// Copies texels into a surface.
    pub fn write_surface(&mut self, surface: &Surface, rect: Option<Rect>, texels: &[u8]) -> Result<()> {
        let rect = surface.checked_rect(rect)?;
        let size = surface.format().byte_size(rect.width(), rect.height());
        if texels.len() != size {
            return Err(invalid!("{rect:?} of {} takes {size} bytes, not {}", surface.name(), texels.len()));
        }
        let surface = self.surface_id(surface)?;
        self.write_texels(surface, rect, texels)
    }

    /// Copies all the slices of a level into a volume.
    #[doc(alias = "LockBox")]
    pub fn write_volume(&mut self, volume: &Texture, level: u32, texels: &[u8]) -> Result<()> {
        let [width, height] = volume.surface(level)?.size();
        let (slices, size) = (volume.0.info().level_depth(level), volume.format().byte_size(width, height));
        if texels.len() != slices as usize * size {
            return Err(invalid!(
                "level {level} of {volume:?} takes {slices} slices of {size} bytes, not {} bytes",
                texels.len()
            ));
        }
        (0..)
            .zip(texels.chunks(size))
            .try_for_each(|(slice, image)| self.write_surface(&volume.layer(slice, level)?, None, image))
    }

    /// Gives the texels of a rectangle to read and write.
    #[doc(alias = "LockRect")]
    pub fn lock_rect(&mut self, surface: &Surface, rect: Option<Rect>, mode: LockMode) -> Result<SurfaceLock<'_>> {
        let (rect, format, id) = (surface.checked_rect(rect)?, surface.format(), self.surface_id(surface)?);
        let (texels, width) = if !surface.info().is_target() {
            let mut rows = self.resources.textures[id.texture].rows(id.level, id.layer, rect);
            let first = rows.next().unwrap_or_default();
            (Locked::InPlace(first.start..rows.last().unwrap_or(first).end), surface.size()[0])
        } else if mode == LockMode::Discard || mode == LockMode::Write && self.is_lost() {
            (Locked::Copy(vec![0; format.byte_size(rect.width(), rect.height())]), rect.width())
        } else {
            (Locked::Copy(self.read_texels(id, rect, format)?), rect.width())
        };
        Ok(SurfaceLock { device: self, surface: id, rect, texels, pitch: format.row_pitch(width), is_written: false })
    }

    /// A surface's texels. The samples of a multisampled one are averaged.
    #[doc(alias = "GetRenderTargetData")]
    pub fn read_surface(&mut self, surface: &Surface) -> Result<Vec<u8>> {
        let id = self.surface_id(surface)?;
        self.read_texels(id, Rect::of_size(surface.size()), surface.format())
    }

    /// A surface of any format, as eight bits a channel.
    pub fn read_pixels(&mut self, surface: &Surface) -> Result<Pixels> {
        let (id, [width, height]) = (self.surface_id(surface)?, surface.size());
        let format = if surface.format().is_srgb() { Format::A8B8G8R8Srgb } else { Format::A8B8G8R8 };
        Ok(Pixels { width, height, rgba: self.read_texels(id, Rect::of_size([width, height]), format)? })
    }

    /// The back buffer, which keeps its picture after `present`.
    #[doc(alias = "GetFrontBufferData")]
    pub fn read_back_buffer(&mut self) -> Result<Pixels> {
        self.read_pixels(&self.back_buffer())
    }

    /// Uploads a texture now, so that its first draw does not, and tells if there is no room for it.
    #[doc(alias = "PreLoad")]
    pub fn preload(&mut self, texture: &Texture) -> Result<()> {
        let id = self.id_of(|all| &mut all.textures, &texture.0)?;
        match texture.pool() {
            Pool::SystemMem => Ok(()),
            _ => self.on_gpu(|device| device.recorder.upload_texture(&mut device.resources, id)),
        }
    }

    pub(super) fn read_texels(&mut self, surface: SurfaceId, rect: Rect, format: Format) -> Result<Vec<u8>> {
        let texture = &self.resources.textures[surface.texture];
        let (stored, bytes) = if !texture.info.is_target() {
            (texture.info.format, texture.read(surface.level, surface.layer, rect))
        } else if self.is_lost() {
            return Err(Error::DeviceLost);
        } else {
            self.recorder
                .read_target(&mut self.resources, surface, rect)
                .map(|(stored, bytes)| (stored, bytes.into()))?
        };
        Ok(if stored == format {
            bytes.into_owned()
        } else {
            texel::convert(stored, &bytes, format, rect.width(), rect.height())?
        })
    }

    pub(super) fn write_texels(&mut self, surface: SurfaceId, rect: Rect, texels: &[u8]) -> Result<()> {
        let texture = &mut self.resources.textures[surface.texture];
        if texture.info.format.is_depth() || texture.info.samples > 1 {
            return Err(invalid!("only draws can write {}", self.resources.textures.name(surface.texture)));
        } else if texture.info.is_target() {
            return self.on_gpu(|device| device.recorder.write_target(&mut device.resources, surface, rect, texels));
        }
        let rows = texels.chunks(texture.info.format.row_pitch(rect.width()) as usize);
        texture
            .rows(surface.level, surface.layer, rect)
            .zip(rows)
            .for_each(|(place, row)| texture.bytes[place].copy_from_slice(row));
        self.mark_written(surface, rect);
        Ok(())
    }

    fn mark_written(&mut self, surface: SurfaceId, rect: Rect) {
        self.resources.textures[surface.texture].written(surface.level, surface.layer, rect);
        self.state.dirty |= Dirty::SAMPLERS;
    }
}
