//! The calls on textures and targets.

use relume::{CubeFace, Filter, Format, Mips, Rect, Surface, TextureDesc, TextureKind, TextureUsage};
use relume_assets::{Image, ImageKind};

use super::{Player, pool};
use crate::Result;
use crate::case::{CreateTexture, StretchRect};
use crate::value::{Word, known, rect};

/// The id of the device's own target and depth buffer.
const BACK_BUFFER: &str = "backbuffer";

impl Player<'_> {
    pub(super) fn create_texture(&mut self, call: CreateTexture) -> Result<()> {
        let (kind, size) = match (call.kind.as_str(), &call.size[..]) {
            ("2D", &[width, height, ..]) => (TextureKind::D2, [width, height]),
            ("CUBE", &[width, height, ..]) => (TextureKind::Cube, [width, height]),
            ("VOLUME", &[width, height, depth]) => (TextureKind::Volume(depth), [width, height]),
            (kind, size) => return Err(format!("there is no {kind} texture of size {size:?}").into()),
        };
        let flags = call.usage.unwrap_or_default();
        let usages = [
            ("RENDERTARGET", TextureUsage::RenderTarget),
            ("DEPTHSTENCIL", TextureUsage::DepthStencil),
            ("DYNAMIC", TextureUsage::Dynamic),
        ];
        let desc = TextureDesc {
            label: &call.id,
            size,
            kind,
            format: known(&call.format, Format::from_name)?,
            mips: if flags.has("AUTOGENMIPMAP") {
                Mips::Generated
            } else {
                Mips::Levels(call.levels.len().max(1) as u32)
            },
            usage: usages.iter().find(|(flag, _)| flags.has(flag)).map_or(TextureUsage::Static, |&(_, usage)| usage),
            pool: pool(call.pool, &flags)?,
            ..TextureDesc::default()
        };
        let levels: Vec<_> = call.levels.into_iter().map(|texels| texels.0).collect();
        self.add_texture(&desc, &levels)
    }

    pub(super) fn load_texture(&mut self, id: String, path: &str) -> Result<()> {
        let image = Image::from_file(self.paths.resolve(path)?)?;
        let [width, height, count] = image.size();
        let kind = match image.kind() {
            ImageKind::Flat => TextureKind::D2,
            ImageKind::Cube => TextureKind::Cube,
            ImageKind::Volume => TextureKind::Volume(count),
            ImageKind::Array => return Err("Direct3D 9 has no texture arrays".into()),
        };
        let (size, format, mips) = ([width, height], image.format(), Mips::Levels(image.levels().len() as u32));
        self.add_texture(
            &TextureDesc { label: &id, size, kind, format, mips, ..TextureDesc::default() },
            image.levels(),
        )
    }

    /// Each of `levels` holds all of a cube's faces.
    fn add_texture(&mut self, desc: &TextureDesc, levels: &[Vec<u8>]) -> Result<()> {
        let faces = face_count(desc.kind);
        let face = |index| levels.iter().map(move |level| &level[level.len() / faces * index..][..level.len() / faces]);
        let texture = match levels {
            [] => self.device.create_texture(desc)?,
            _ => self.device.create_texture_with_data(desc, &(0..faces).flat_map(face).collect::<Vec<_>>().concat())?,
        };
        self.textures.add(desc.label.to_owned(), texture);
        Ok(())
    }

    pub(super) fn write_texture(&mut self, id: &str, level: u32, rect: Option<Rect>, data: &[u8]) -> Result<()> {
        let texture = self.textures.get(id)?;
        if let TextureKind::Volume(_) = texture.kind() {
            return match rect {
                None => Ok(self.device.write_volume(texture, level, data)?),
                Some(_) => Err("a volume is written a whole level at a time".into()),
            };
        }
        let length = data.len().div_ceil(face_count(texture.kind())).max(1);
        for (layer, texels) in (0..).zip(data.chunks(length)) {
            self.device.write_surface(&texture.layer(layer, level)?, rect, texels)?;
        }
        Ok(())
    }

    pub(super) fn set_render_target(&mut self, index: u32, id: Option<String>, face: Word) -> Result<()> {
        let face = face.bits(&|name| CubeFace::from_name(name).map(CubeFace::to_raw))?;
        let surface = id.map(|id| self.surface(&id, face)).transpose()?;
        Ok(self.device.set_render_target(index, surface.as_ref())?)
    }

    pub(super) fn set_depth_stencil_surface(&mut self, id: Option<&str>) -> Result<()> {
        let surface = match id {
            Some(BACK_BUFFER) => self.depth_buffer.clone(),
            _ => id.map(|id| self.surface(id, 0)).transpose()?,
        };
        Ok(self.device.set_depth_stencil_surface(surface.as_ref())?)
    }

    pub(super) fn stretch_rect(&mut self, call: StretchRect) -> Result<()> {
        let (source, dest) = (self.surface(&call.source, 0)?, self.surface(&call.dest, 0)?);
        let filter = known(&call.filter, Filter::from_name)?;
        Ok(self.device.stretch_rect(&source, call.source_rect.map(rect), &dest, call.dest_rect.map(rect), filter)?)
    }

    fn surface(&mut self, id: &str, face: u32) -> Result<Surface> {
        Ok(if id == BACK_BUFFER { self.device.back_buffer() } else { self.textures.get(id)?.layer(face, 0)? })
    }
}

fn face_count(kind: TextureKind) -> usize {
    if kind == TextureKind::Cube { CubeFace::ALL.len() } else { 1 }
}
