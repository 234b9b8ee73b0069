//! Back buffers, and showing them in windows.

use crate::error::invalid;
use crate::gpu::Presenter;
use crate::{Device, DeviceDesc, Error, Factory, Result, Surface, TextureDesc, TextureUsage};

/// One more window for a device, with a back buffer of its own. It must be dropped before a reset.
#[doc(alias = "IDirect3DSwapChain9")]
pub struct SwapChain {
    pub(super) back_buffer: Surface,
    pub(super) presenter: Option<Presenter>,
}

impl SwapChain {
    /// The surface to set as a render target, and that [`Device::present_swap_chain`] shows.
    #[doc(alias = "GetBackBuffer")]
    pub fn back_buffer(&self) -> Surface {
        self.back_buffer.clone()
    }
}

impl std::fmt::Debug for SwapChain {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.back_buffer.name().fmt(formatter)
    }
}

/// The device's own swap chain, which shows nothing yet, and its depth buffer.
pub(super) fn own_targets(factory: &Factory, desc: &DeviceDesc) -> Result<(SwapChain, Option<Surface>)> {
    let depth_buffer = |format| {
        let like = TextureDesc { format, usage: TextureUsage::DepthStencil, ..back_buffer_desc(desc) };
        factory.new_texture("depth buffer", &like, None, false)?.surface(0)
    };
    let back_buffer = factory.new_texture("back buffer", &back_buffer_desc(desc), None, false)?.surface(0)?;
    Ok((SwapChain { back_buffer, presenter: None }, desc.depth_format.map(depth_buffer).transpose()?))
}

fn back_buffer_desc(desc: &DeviceDesc) -> TextureDesc<'static> {
    // A minimised window has no size.
    let size = desc.size.map(|side| side.max(desc.window.is_some().into()));
    TextureDesc {
        size,
        format: desc.format,
        samples: desc.samples,
        usage: TextureUsage::RenderTarget,
        ..Default::default()
    }
}

impl Device {
    /// The surface that [`Self::present`] shows. Its handles must be dropped before a reset.
    #[doc(alias = "GetBackBuffer")]
    pub fn back_buffer(&self) -> Surface {
        self.chain.back_buffer()
    }

    /// Ends a frame, and shows the back buffer if there is a window. It waits only if the GPU is two frames behind.
    ///
    /// # Errors
    /// [`Error::DeviceLost`], [`Error::OutOfMemory`], or the error of a wrong setter before it. A window that is
    /// hidden or changing size misses the frame, which is no error.
    #[doc(alias = "Present")]
    pub fn present(&mut self) -> Result<()> {
        let mut presenter = self.chain.presenter.take();
        let outcome = self.show(&self.back_buffer(), presenter.as_mut());
        self.chain.presenter = presenter;
        self.stats = self.recorder.end_frame();
        outcome
    }

    /// A swap chain with the window, size, format, samples and vsync of a description. It has no depth buffer.
    ///
    /// # Errors
    /// [`Error::DeviceLost`], [`Error::Window`], or why the back buffer cannot be had.
    #[doc(alias = "CreateAdditionalSwapChain")]
    #[track_caller]
    pub fn create_additional_swap_chain(&mut self, desc: &DeviceDesc) -> Result<SwapChain> {
        self.validate_device()?;
        let back_buffer = self.new_texture("swap chain", &back_buffer_desc(desc), None, true)?.surface(0)?;
        Ok(SwapChain { presenter: self.presenter(desc, &back_buffer)?, back_buffer })
    }

    /// Shows an additional swap chain's back buffer. It does not end the frame.
    ///
    /// # Errors
    /// As for [`Self::present`], and [`Error::WrongDevice`].
    pub fn present_swap_chain(&mut self, chain: &mut SwapChain) -> Result<()> {
        self.show(&chain.back_buffer, chain.presenter.as_mut())
    }

    pub(super) fn presenter(&self, desc: &DeviceDesc, back_buffer: &Surface) -> Result<Option<Presenter>> {
        if desc.window.is_some() && desc.format.is_integer() {
            return Err(invalid!("a window cannot show {}", desc.format.name()));
        }
        desc.window
            .as_ref()
            .map(|window| Presenter::new(&self.recorder.gpu, window, back_buffer.size(), desc.vsync))
            .transpose()
    }

    fn show(&mut self, back_buffer: &Surface, presenter: Option<&mut Presenter>) -> Result<()> {
        let surface = self.surface_id(back_buffer)?;
        let outcome = self.record(|device| {
            let Some(presenter) = presenter else { return Ok(()) };
            let picture = device.recorder.resolved(&mut device.resources, surface)?;
            device.recorder.flush(&mut device.resources);
            device.recorder.await_submissions();
            if device.is_lost() {
                return Err(Error::DeviceLost);
            }
            presenter.show(&device.recorder.gpu, device.resources.textures[picture.texture].on_gpu());
            Ok(())
        });
        self.send();
        self.validate_device().and(outcome)
    }
}
