//! What an application gives the frame, and what it gets.

use relume::{Caps, Device};

use crate::{Input, Result};

/// A program that draws frames. Only [`draw`](Self::draw) is required.
#[doc(alias = "D3DApp", alias = "CD3DApplication", alias = "DXUT")]
pub trait Application {
    /// Refuses an adapter that lacks something. Called at the start, and after each reset.
    fn check_device_caps(&self, _caps: &Caps) -> Result {
        Ok(())
    }

    /// Drops everything in the default pool. Called before each reset, which a resize causes too.
    #[doc(alias = "OnLostDevice")]
    fn on_lost_device(&mut self) {}

    /// Makes what lives in the default pool, and sets lasting states. Called at the start, and after each reset.
    #[doc(alias = "OnResetDevice")]
    fn on_reset_device(&mut self, _device: &mut Device) -> Result {
        Ok(())
    }

    /// Reads the input and moves the scene. Called once for each frame.
    #[doc(alias = "OnFrameMove")]
    fn update(&mut self, _frame: &Frame) -> Result {
        Ok(())
    }

    /// Draws the scene, which the frame then presents. If the device is lost on the way, it is called again after
    /// the reset, with no update in between.
    #[doc(alias = "OnFrameRender")]
    fn draw(&mut self, device: &mut Device, frame: &Frame) -> Result;

    /// Lines to show below the statistics, such as the application's keys.
    fn help(&self) -> String {
        String::new()
    }
}

impl<A: Application + ?Sized> Application for Box<A> {
    fn check_device_caps(&self, caps: &Caps) -> Result {
        (**self).check_device_caps(caps)
    }

    fn on_lost_device(&mut self) {
        (**self).on_lost_device();
    }

    fn on_reset_device(&mut self, device: &mut Device) -> Result {
        (**self).on_reset_device(device)
    }

    fn update(&mut self, frame: &Frame) -> Result {
        (**self).update(frame)
    }

    fn draw(&mut self, device: &mut Device, frame: &Frame) -> Result {
        (**self).draw(device, frame)
    }

    fn help(&self) -> String {
        (**self).help()
    }
}

/// The clock, the size and the input of one frame.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// The moment to show, in seconds. A headless run may start at any time, a negative one too.
    pub time: f32,
    /// The seconds since the frame before.
    pub delta: f32,
    /// The back buffer's width and height, in pixels.
    pub size: [u32; 2],
    /// The keyboard and the mouse.
    pub input: &'a Input,
}

impl Frame<'_> {
    /// The back buffer's width over its height.
    pub fn aspect(&self) -> f32 {
        self.size[0] as f32 / self.size[1] as f32
    }
}
