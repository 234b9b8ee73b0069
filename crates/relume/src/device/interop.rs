//! Living beside other wgpu code.

use crate::error::unsupported;
use crate::gpu::{Formats, Gpu, GpuTexture};
use crate::{Device, DeviceDesc, Error, Mips, Pool, Result, Texture, TextureDesc, TextureKind, TextureUsage};

/// relume records its work and submits it later. Call [`Self::flush`] before submitting wgpu work that must follow it.
impl Device {
    /// A device on the caller's wgpu device. Of the description, it takes the back buffer and the tier, if one is given.
    ///
    /// The tier is the best that the device's features and limits allow. The error and loss callbacks stay the
    /// caller's, and a window is the caller's to present to.
    ///
    /// # Errors
    /// [`Error::Unsupported`] for a tier that the device lacks or a window, or why the back buffer cannot be had.
    pub fn on_wgpu(
        adapter: &wgpu::Adapter,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        desc: &DeviceDesc,
    ) -> Result<Self> {
        Self::on(Gpu::borrow(adapter.clone(), device.clone(), queue.clone(), desc.tier)?, desc)
    }

    /// The wgpu device, until the next reset. Its `queue` is the one that relume submits to.
    pub fn wgpu_device(&self) -> &wgpu::Device {
        &self.recorder.gpu.device
    }

    /// A 2D texture of the same wgpu device, as a render target or a depth-stencil surface in the default pool.
    ///
    /// It needs the usage `RENDER_ATTACHMENT`. Sampling it takes `TEXTURE_BINDING` too, and reading or copying it
    /// `COPY_SRC` and `COPY_DST`.
    ///
    /// # Errors
    /// [`Error::DeviceLost`], or [`Error::Unsupported`] for a format, a shape or usages that do not fit.
    #[track_caller]
    pub fn texture_from_wgpu(&mut self, texture: &wgpu::Texture) -> Result<Texture> {
        self.validate_device()?;
        let refusal =
            || unsupported!("a {:?} {:?} texture with {:?}", texture.dimension(), texture.format(), texture.usage());
        let is_target = texture.usage().contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
            && texture.dimension() == wgpu::TextureDimension::D2;
        let format = Formats::format_of(texture.format()).filter(|_| is_target).ok_or_else(refusal)?;
        let desc = TextureDesc {
            size: [texture.width(), texture.height()],
            kind: match texture.depth_or_array_layers() {
                1 => TextureKind::D2,
                layers => TextureKind::Array(layers),
            },
            mips: Mips::Levels(texture.mip_level_count()),
            usage: if format.is_depth() { TextureUsage::DepthStencil } else { TextureUsage::RenderTarget },
            samples: texture.sample_count(),
            format,
            ..Default::default()
        };
        let wrapped = self.new_texture("texture from wgpu", &desc, None, true)?;
        let storage = self.formats().fit(wrapped.0.info(), format).ok_or_else(refusal)?;
        let id = self.id_of(|all| &mut all.textures, &wrapped.0)?;
        self.resources.textures[id].gpu = Some(GpuTexture::wrap(texture.clone(), wrapped.0.info(), storage));
        Ok(wrapped)
    }

    /// A texture as wgpu has it, with all that has been recorded on the queue. It can be sampled and copied.
    ///
    /// Its wgpu format may be wider than its own. After a reset, ask again.
    ///
    /// # Errors
    /// [`Error::DeviceLost`], [`Error::OutOfMemory`], or [`Error::Unsupported`] for one in system memory.
    pub fn wgpu_texture(&mut self, texture: &Texture) -> Result<wgpu::Texture> {
        if texture.pool() == Pool::SystemMem {
            return Err(unsupported!("{}, which is in system memory, as a wgpu texture", texture.0.name()));
        }
        self.preload(texture)?;
        let id = texture.0.id();
        if self.resources.textures[id].mips_stale {
            self.on_gpu(|device| device.recorder.generate_mips(&mut device.resources, id))?;
        }
        self.flush()?;
        self.resources.textures[id].gpu.as_ref().map(|gpu| gpu.texture.clone()).ok_or(Error::DeviceLost)
    }
}
