//! Copying and filling surfaces. Each keeps its place among the draws, and ignores the viewport and the states.

use glam::Vec4;
use relume_types::{Filter, Format, Rect, texel};

use crate::error::{invalid, unsupported};
use crate::record::Blit;
use crate::variant::MAX_TARGETS;
use crate::{Clear, Device, Pool, Result, Surface, Texture};

impl Device {
    /// Copies the levels that two textures of one format and kind both have. The source may have larger ones too.
    ///
    /// # Errors
    /// If they do not fit together.
    #[doc(alias = "UpdateTexture")]
    pub fn update_texture(&mut self, source: &Texture, dest: &Texture) -> Result<()> {
        let (from, to) = (source.0.info(), dest.0.info());
        let is_top = |&level: &u32| (from.level_size(level), from.level_depth(level)) == (to.size, to.kind.depth());
        let top = (0..from.levels()).find(is_top).filter(|_| from.kind.layers() == to.kind.layers());
        let top =
            top.ok_or_else(|| invalid!("{} has no level with the shape of {}", source.0.name(), dest.0.name()))?;
        for level in 0..to.levels().min(from.levels() - top) {
            for layer in 0..to.kind.layers() * to.level_depth(level) {
                self.update_surface(&source.layer(layer, top + level)?, None, &dest.layer(layer, level)?, [0, 0])?;
            }
        }
        Ok(())
    }

    /// Copies a rectangle, or else all of a surface, to a point in another of the same format.
    ///
    /// # Errors
    /// If the formats differ, or the rectangle does not fit either surface.
    #[doc(alias = "UpdateSurface")]
    pub fn update_surface(
        &mut self,
        source: &Surface,
        rect: Option<Rect>,
        dest: &Surface,
        [x, y]: [u32; 2],
    ) -> Result<()> {
        if source.format() != dest.format() {
            return Err(invalid!("{} and {} differ in format; `stretch_rect` converts", source.name(), dest.name()));
        }
        let rect = source.checked_rect(rect)?;
        let (start, end) =
            (Rect::of_size([x, y]), Rect::of_size([x.saturating_add(rect.width()), y.saturating_add(rect.height())]));
        let dest_rect = dest.checked_rect(Some(Rect::new(start.right, start.bottom, end.right, end.bottom)))?;
        let (from, to) = (self.surface_id(source)?, self.surface_id(dest)?);
        let texels = self.read_texels(from, rect, source.format())?;
        self.write_texels(to, dest_rect, &texels)
    }

    /// Copies a rectangle, or else all of a surface, to any size and format. It resolves a multisampled source.
    ///
    /// # Errors
    /// If a rectangle does not fit, the source is in system memory, or the formats cannot be converted. Depth is
    /// copied only whole, between surfaces that are alike, and not on OpenGL.
    #[doc(alias = "StretchRect", alias = "ResolveSubresource", alias = "CopyResource")]
    pub fn stretch_rect(
        &mut self,
        source: &Surface,
        source_rect: Option<Rect>,
        dest: &Surface,
        dest_rect: Option<Rect>,
        filter: Filter,
    ) -> Result<()> {
        let from = Blit { rect: source.checked_rect(source_rect)?, surface: self.surface_id(source)? };
        let to = Blit { rect: dest.checked_rect(dest_rect)?, surface: self.surface_id(dest)? };
        let is_alike = source.format() == dest.format() && from.rect.size() == to.rect.size();
        let is_plain = |surface: &Surface| surface.info().is_target() && surface.samples() == 1;
        if source.info().pool == Pool::SystemMem {
            return Err(invalid!("{} is in system memory; use `update_surface`", source.name()));
        } else if (source.format().is_integer() || dest.format().is_integer())
            && !(is_alike && is_plain(source) && is_plain(dest))
        {
            return Err(unsupported!("stretching or converting integer texels"));
        }
        self.on_gpu(|device| {
            if dest.info().is_target() {
                return device.recorder.stretch(&mut device.resources, from, to, filter);
            }
            // The CPU holds the destination's texels, so they must come back from the GPU.
            let mut stretched = from;
            if from.rect.size() != to.rect.size() {
                let format = if source.format().is_compressed() { Format::A16B16G16R16F } else { source.format() };
                let surface = device.recorder.scratch_surface(&mut device.resources, to.rect.size(), format, 2)?;
                stretched = Blit { surface, rect: Rect::of_size(to.rect.size()) };
                device.recorder.stretch(&mut device.resources, from, stretched, filter)?;
            }
            let texels = device.read_texels(stretched.surface, stretched.rect, dest.format())?;
            device.write_texels(to.surface, to.rect, &texels)
        })
    }

    /// Fills a rectangle, or else all of a surface.
    ///
    /// # Errors
    /// If the rectangle does not fit, or the surface holds depth.
    #[doc(alias = "ColorFill")]
    pub fn color_fill(&mut self, surface: &Surface, rect: Option<Rect>, color: impl Into<Vec4>) -> Result<()> {
        let (rect, format, id, color) =
            (surface.checked_rect(rect)?, surface.format(), self.surface_id(surface)?, color.into());
        if format.is_depth() {
            return Err(invalid!("{} holds no colours; use `clear`", surface.name()));
        } else if surface.info().is_target() {
            let mut targets = [None; MAX_TARGETS];
            targets[0] = Some(id);
            return self.on_gpu(|device| {
                device.recorder.clear(&mut device.resources, (targets, None), false, &Clear::target(color), &[rect])
            });
        }
        let side = format.block_size();
        let block = texel::encode(format, &vec![color.to_array(); (side * side) as usize], side, side)?;
        self.write_texels(id, rect, &block.repeat(format.byte_size(rect.width(), rect.height()) / block.len()))
    }
}
