//! Showing a back buffer in a window.

use wgpu::CurrentSurfaceTexture;
use wgpu::util::{TextureBlitter, TextureBlitterBuilder};

use super::{Gpu, GpuTexture};
use crate::error::unsupported;
use crate::{Error, Result, Window};

pub(crate) struct Presenter {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    blitter: TextureBlitter,
}

impl Presenter {
    pub(crate) fn new(gpu: &Gpu, window: &Window, size: [u32; 2], vsync: bool) -> Result<Self> {
        let instance =
            gpu.instance.as_ref().ok_or_else(|| unsupported!("a window, on a wgpu device of the caller's,"))?;
        let surface = instance.create_surface(window.clone()).map_err(|error| Error::Window(error.to_string()))?;
        let config = surface.get_default_config(&gpu.adapter, size[0], size[1]);
        let mut config = config.ok_or_else(|| Error::Window(format!("{} cannot reach it", gpu.caps.adapter)))?;
        // A back buffer holds what the display is to get, so nothing must encode it again.
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        config.format = formats.into_iter().find(|format| plain.contains(format)).unwrap_or(config.format);
        let blitter = TextureBlitterBuilder::new(&gpu.device, config.format).build();
        let mut presenter = Self { surface, config, configured: false, blitter };
        presenter.resize(size, vsync);
        Ok(presenter)
    }

    pub(crate) fn resize(&mut self, size: [u32; 2], vsync: bool) {
        [self.config.width, self.config.height] = size;
        self.config.present_mode = if vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        self.configured = false;
    }

    /// Shows a texture whose drawing is on the queue. A window that cannot take it now misses the frame.
    pub(crate) fn show(&mut self, gpu: &Gpu, picture: &mut GpuTexture) {
        // The window may change size or vanish at any moment, and wgpu reports that as an error.
        let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let frame = self.acquire(gpu).or_else(|| if self.configured { None } else { self.acquire(gpu) });
        if let Some(error) = pollster::block_on(scope.pop()) {
            log::debug!("the window missed a frame: {error}");
        }
        let Some(frame) = frame else { return };
        let srgb = self.config.format.has_srgb_suffix() && picture.has_srgb_view && picture.has_srgb_format();
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.blitter.copy(
            &gpu.device,
            &mut encoder,
            picture.sampled(srgb),
            &frame.texture.create_view(&Default::default()),
        );
        gpu.queue.submit([encoder.finish()]);
        gpu.queue.present(frame);
    }

    fn acquire(&mut self, gpu: &Gpu) -> Option<wgpu::SurfaceTexture> {
        if !std::mem::replace(&mut self.configured, true) {
            self.surface.configure(&gpu.device, &self.config);
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => return Some(frame),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                self.configured = false
            }
        }
        None
    }
}
