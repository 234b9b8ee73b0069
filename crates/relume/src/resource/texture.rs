//! Textures and their surfaces.

use std::ops::Range;

use relume_types::{CubeFace, Format, Rect};

use super::{
    Factory, Handle, Id, Name, Pool, TextureData, TextureDesc, TextureInfo, TextureKind, TextureUsage, allocate,
};
use crate::error::invalid;
use crate::{Error, Result};

const MOST_TEXTURE_BYTES: u64 = 16 << 30;

/// A texture of any kind. A clone names the same texture, which is freed when nothing names or binds it.
///
/// ```
/// use relume::{Color, Device, DeviceDesc, TextureDesc};
///
/// let mut device = Device::new(&DeviceDesc::headless(64, 64))?;
/// let texels = [Color::WHITE, Color::BLACK, Color::BLACK, Color::WHITE];
/// let desc = TextureDesc { label: "checks", size: [2, 2], ..Default::default() };
/// let checks = device.create_texture_with_data(&desc, relume::bytemuck::cast_slice(&texels))?;
/// device.set_texture(0, &checks);
/// # Ok::<(), relume::Error>(())
/// ```
#[doc(alias = "IDirect3DTexture9", alias = "IDirect3DCubeTexture9", alias = "IDirect3DVolumeTexture9")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Texture(pub(crate) Handle<TextureData>);

impl Texture {
    /// The top level's width and height.
    pub fn size(&self) -> [u32; 2] {
        self.0.info().size
    }

    /// The format of its texels.
    pub fn format(&self) -> Format {
        self.0.info().format
    }

    /// How its images are arranged.
    pub fn kind(&self) -> TextureKind {
        self.0.info().kind
    }

    /// What writes it.
    pub fn usage(&self) -> TextureUsage {
        self.0.info().usage
    }

    /// Where it lives.
    pub fn pool(&self) -> Pool {
        self.0.info().pool
    }

    /// The samples in a pixel.
    pub fn samples(&self) -> u32 {
        self.0.info().samples
    }

    /// Its levels of detail. As in Direct3D, generated ones do not count.
    #[doc(alias = "GetLevelCount")]
    pub fn levels(&self) -> u32 {
        self.0.info().levels()
    }

    /// A level of a 2D texture.
    #[doc(alias = "GetSurfaceLevel")]
    pub fn surface(&self, level: u32) -> Result<Surface> {
        self.layer(0, level)
    }

    /// A level of a cube's face.
    #[doc(alias = "GetCubeMapSurface")]
    pub fn face(&self, face: CubeFace, level: u32) -> Result<Surface> {
        self.layer(face.to_raw(), level)
    }

    /// A level of an array's layer. For a volume, `layer` is the slice.
    pub fn layer(&self, layer: u32, level: u32) -> Result<Surface> {
        let info = self.0.info();
        if level >= info.levels() || layer >= info.kind.layers() * info.level_depth(level) {
            let resource = format!("{}, a {:?} with {} levels", self.0.name(), info.kind, info.levels());
            return Err(Error::OutOfRange { what: format!("level {level} of layer {layer}"), resource });
        }
        Ok(Surface { texture: self.clone(), level, layer, layers: 1 })
    }

    /// A level of several layers or faces, as one target. A geometry shader's `SV_RenderTargetArrayIndex` picks among
    /// them, and a clear clears them all. Every other use of the surface sees the first.
    #[doc(alias = "FirstArraySlice", alias = "ArraySize")]
    pub fn layers(&self, layers: Range<u32>, level: u32) -> Result<Surface> {
        if layers.is_empty() {
            return Err(invalid!("the range of layers {layers:?} of {} is empty", self.0.name()));
        }
        self.layer(layers.end - 1, level).map(|last| Surface {
            layer: layers.start,
            layers: layers.len() as u32,
            ..last
        })
    }
}

/// One image: a level of a texture, a render target or a depth-stencil buffer. It keeps its texture alive.
#[doc(alias = "IDirect3DSurface9")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Surface {
    pub(crate) texture: Texture,
    pub(crate) level: u32,
    pub(crate) layer: u32,
    pub(crate) layers: u32,
}

impl Surface {
    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        self.info().level_size(self.level)
    }

    /// The format of its pixels.
    pub fn format(&self) -> Format {
        self.info().format
    }

    /// The samples in a pixel.
    pub fn samples(&self) -> u32 {
        self.info().samples
    }

    /// The texture that it is part of.
    #[doc(alias = "GetContainer")]
    pub fn texture(&self) -> &Texture {
        &self.texture
    }

    pub(crate) fn info(&self) -> &TextureInfo {
        self.texture.0.info()
    }

    pub(crate) fn name(&self) -> &Name {
        self.texture.0.name()
    }

    /// `rect`, or else all of it, if that lies inside and cuts no compressed block.
    pub(crate) fn checked_rect(&self, rect: Option<Rect>) -> Result<Rect> {
        let whole = Rect::of_size(self.size());
        let rect = rect.unwrap_or(whole);
        let on_block = |edge: i32, last: i32| edge == last || edge % self.format().block_size() as i32 == 0;
        if rect.is_empty() {
            Err(invalid!("{rect:?} of {} is empty", self.name()))
        } else if rect.intersection(whole) != rect {
            let resource = format!("{}, whose level is {}x{}", self.name(), whole.right, whole.bottom);
            Err(Error::OutOfRange { what: format!("{rect:?}"), resource })
        } else if [(rect.left, 0), (rect.top, 0), (rect.right, whole.right), (rect.bottom, whole.bottom)]
            .into_iter()
            .all(|(edge, last)| on_block(edge, last))
        {
            Ok(rect)
        } else {
            Err(invalid!("{rect:?} cuts through the compressed blocks of {}", self.name()))
        }
    }
}

/// A surface of an adopted texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SurfaceId {
    pub(crate) texture: Id,
    pub(crate) level: u32,
    /// The face, the layer or the slice.
    pub(crate) layer: u32,
    /// How many follow from there on, itself included, for a geometry shader to draw to.
    pub(crate) layers: u32,
}

impl SurfaceId {
    pub(crate) const fn new(texture: Id, level: u32, layer: u32) -> Self {
        Self { texture, level, layer, layers: 1 }
    }

    /// One of its layers, if it has so many.
    pub(crate) fn nth(self, layer: u32) -> Option<Self> {
        (layer < self.layers).then_some(Self { layer: self.layer + layer, ..self })
    }
}

impl Factory {
    /// A texture that starts as zeros.
    #[doc(alias = "CreateTexture", alias = "CreateCubeTexture", alias = "CreateVolumeTexture")]
    #[track_caller]
    pub fn create_texture(&self, desc: &TextureDesc) -> Result<Texture> {
        self.new_texture("texture", desc, None, true)
    }

    /// A texture with its texels, in the order of a `.dds` file: all the levels of each layer in turn, with rows
    /// tightly packed. Generated levels are left out.
    #[track_caller]
    pub fn create_texture_with_data(&self, desc: &TextureDesc, texels: &[u8]) -> Result<Texture> {
        self.new_texture("texture", desc, Some(texels), true)
    }

    /// A surface to draw to, in the default pool.
    #[doc(alias = "CreateRenderTarget")]
    #[track_caller]
    pub fn create_render_target(&self, size: [u32; 2], format: Format, samples: u32) -> Result<Surface> {
        let desc = TextureDesc { size, format, samples, usage: TextureUsage::RenderTarget, ..Default::default() };
        self.new_texture("render target", &desc, None, true)?.surface(0)
    }

    /// A depth-stencil buffer, in the default pool.
    #[doc(alias = "CreateDepthStencilSurface")]
    #[track_caller]
    pub fn create_depth_stencil_surface(&self, size: [u32; 2], format: Format, samples: u32) -> Result<Surface> {
        let desc = TextureDesc { size, format, samples, usage: TextureUsage::DepthStencil, ..Default::default() };
        self.new_texture("depth-stencil surface", &desc, None, true)?.surface(0)
    }

    /// A surface to lock and to copy.
    #[doc(alias = "CreateOffscreenPlainSurface")]
    #[track_caller]
    pub fn create_offscreen_plain_surface(&self, size: [u32; 2], format: Format, pool: Pool) -> Result<Surface> {
        self.new_texture("surface", &TextureDesc { size, format, pool, ..Default::default() }, None, true)?.surface(0)
    }

    /// A target of the device's own, which does not stand in the way of a reset.
    #[track_caller]
    pub(crate) fn create_own_target(
        &self,
        kind: &'static str,
        size: [u32; 2],
        format: Format,
        samples: u32,
    ) -> Result<Surface> {
        let usage = if format.is_depth() { TextureUsage::DepthStencil } else { TextureUsage::RenderTarget };
        self.new_texture(kind, &TextureDesc { size, format, samples, usage, ..Default::default() }, None, false)?
            .surface(0)
    }

    #[track_caller]
    pub(crate) fn new_texture(
        &self,
        kind: &'static str,
        desc: &TextureDesc,
        texels: Option<&[u8]>,
        users: bool,
    ) -> Result<Texture> {
        let name = Name::new(kind, desc.label);
        let info = TextureInfo::new(desc, &name, &self.caps(), &self.formats())?;
        let size = info.byte_size();
        let contents = match texels {
            // OpenGL does not tell when a texture does not fit, and some systems promise any amount of memory.
            _ if size as u64 > MOST_TEXTURE_BYTES => {
                return Err(Error::OutOfMemory { what: format!("the {size} bytes of {name}") });
            }
            Some(_) if info.format.is_depth() || info.samples > 1 => {
                return Err(invalid!("only draws can write {name}"));
            }
            Some(texels) if texels.len() != size => {
                return Err(invalid!("{name} takes {size} bytes, not {}", texels.len()));
            }
            None if info.is_target() => Vec::new(),
            _ => allocate(&name, size, texels.unwrap_or_default())?,
        };
        Ok(Texture(Handle::new(self, name, info, contents, users && info.pool == Pool::Default)))
    }
}
