//! Losing the device and resetting it.
//!
//! A real loss, a simulated one and a move to another backend are the same thing: the recorder is replaced by one on
//! a new wgpu device, and each resource is uploaded again from the CPU's copy at its next use.

use std::time::{Duration, Instant};

use super::swap_chain::own_targets;
use crate::error::unsupported;
use crate::gpu::Gpu;
use crate::record::Recorder;
use crate::state::{Dirty, State};
use crate::{Conventions, Device, DeviceDesc, Error, Result};

/// How long after a loss that left no adapter it is worth trying again.
const RETRY_PAUSE: Duration = Duration::from_millis(250);

/// Whether a device can draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CooperativeLevel {
    /// It can.
    Operational,
    /// It is lost, and a reset would fail for now.
    #[doc(alias = "D3DERR_DEVICELOST")]
    Lost,
    /// It is lost, and can be reset.
    #[doc(alias = "D3DERR_DEVICENOTRESET")]
    ReadyForReset,
}

/// What [`Device::poll_event`] tells. They take turns, starting with `Lost`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DeviceEvent {
    /// Drop what lies in the default pool.
    #[doc(alias = "OnLostDevice")]
    Lost,
    /// Make it again, and set the states.
    #[doc(alias = "OnResetDevice")]
    Reset,
}

#[derive(Default)]
pub(super) struct Loss {
    /// Whether the device needs a reset although its wgpu device may be sound.
    needs_reset: bool,
    not_before: Option<Instant>,
    /// The calls until a simulated loss, if one is planned.
    countdown: u64,
    pub(super) resets: u64,
    events_told: u64,
}

impl Loss {
    #[inline]
    pub(super) fn is_planned(&self) -> bool {
        self.countdown > 0
    }
}

impl Device {
    /// Whether the device can draw, and if not, whether it can be reset.
    #[doc(alias = "TestCooperativeLevel")]
    pub fn test_cooperative_level(&self) -> CooperativeLevel {
        match self.loss.not_before {
            _ if !self.is_lost() => CooperativeLevel::Operational,
            Some(time) if Instant::now() < time => CooperativeLevel::Lost,
            _ => CooperativeLevel::ReadyForReset,
        }
    }

    /// Checks that the device can draw. Any mix of states draws in one pass, so there are no passes to count.
    ///
    /// # Errors
    /// [`Error::DeviceLost`], or [`Error::OutOfMemory`] if the GPU had no room for earlier work.
    #[doc(alias = "ValidateDevice")]
    pub fn validate_device(&self) -> Result<()> {
        if self.is_lost() { Err(Error::DeviceLost) } else { self.recorder.gpu.health.check() }
    }

    /// The next event that has not been told. Every reset has a loss before it, also one that only changes the size.
    pub fn poll_event(&mut self) -> Option<DeviceEvent> {
        let (told, happened) = (self.loss.events_told, 2 * self.loss.resets + u64::from(self.is_lost()));
        self.loss.events_told += u64::from(told < happened);
        (told < happened).then_some([DeviceEvent::Lost, DeviceEvent::Reset][told as usize % 2])
    }

    /// Makes the device operational, with a new back buffer and default states. The description may name another
    /// window, adapter or backend. Managed resources, shaders and effects stay whole.
    ///
    /// ```
    /// use relume::{Device, DeviceDesc, Error};
    ///
    /// let desc = DeviceDesc::headless(64, 64);
    /// let mut device = Device::new(&desc)?;
    /// device.simulate_loss();
    /// assert!(matches!(device.present(), Err(Error::DeviceLost)));
    /// device.reset(&desc)?;
    /// device.present()?;
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::ResourcesAlive`], [`Error::DeviceLost`] at [`CooperativeLevel::Lost`], or those of [`Self::new`].
    /// After any of them the device is lost.
    #[doc(alias = "Reset", alias = "ResizeBuffers")]
    pub fn reset(&mut self, desc: &DeviceDesc) -> Result<()> {
        self.request_reset();
        if self.test_cooperative_level() == CooperativeLevel::Lost {
            return Err(Error::DeviceLost);
        }
        let mut resources = self.volatile_resources();
        let held = [Some(&self.chain.back_buffer), self.depth_buffer.as_ref()]
            .into_iter()
            .flatten()
            .filter(|own| !own.texture.0.is_unique());
        resources.extend(held.map(|own| format!("each handle to the device's {}", own.name().kind)));
        if !resources.is_empty() {
            return Err(Error::ResourcesAlive { resources });
        }

        self.recorder.flush(&mut self.resources);
        (self.state, self.saved.changes, self.recording, self.deferred) =
            (State::new(desc.conventions), Vec::new(), None, None);
        if self.recorder.gpu.health.is_lost() || !self.desc.shares_gpu_with(desc) {
            self.replace_gpu(desc)?;
        }
        let presenter = self.chain.presenter.take();
        (self.chain, self.depth_buffer) = own_targets(self.factory(), desc)?;
        self.chain.presenter = presenter;
        self.free_dropped(true);
        self.recorder.restart(desc.merging);
        self.start(desc)?;
        self.loss = Loss { needs_reset: false, not_before: None, resets: self.loss.resets + 1, ..self.loss };
        Ok(())
    }

    fn replace_gpu(&mut self, desc: &DeviceDesc) -> Result<()> {
        // A window takes one surface at a time.
        self.chain.presenter = None;
        let (old, stays) = (&self.recorder.gpu, self.desc.shares_gpu_with(desc));
        let gpu = match old.is_borrowed() {
            true if stays => Gpu::borrow(old.adapter.clone(), old.device.clone(), old.queue.clone(), desc.tier),
            true => Err(unsupported!("moving a device that was made on the caller's wgpu device")),
            // The adapter that was asked for may have gone with the loss.
            false if stays => Gpu::open(desc).or_else(|_| Gpu::open(&desc.on_any_adapter())),
            false => Gpu::open(desc),
        };
        let gpu = gpu.inspect_err(|_| self.loss.not_before = stays.then(|| Instant::now() + RETRY_PAUSE))?;
        self.resources.buffers.iter_mut().for_each(|buffer| _ = buffer.evict());
        self.resources.textures.iter_mut().for_each(|texture| texture.evict());
        self.set_adapter(&gpu);
        self.recorder = Recorder::new(gpu, desc.merging);
        self.desc = DeviceDesc { full_screen: self.desc.full_screen, ..desc.clone() };
        Ok(())
    }

    /// Connects the window, and binds the device's own targets.
    pub(super) fn start(&mut self, desc: &DeviceDesc) -> Result<()> {
        if desc.full_screen != self.desc.full_screen
            && let Some(window) = &desc.window
        {
            let set_full_screen = window.set_full_screen.as_ref();
            set_full_screen.ok_or_else(|| unsupported!("full screen, without `Window::on_full_screen`,"))?(
                desc.full_screen,
            );
        }
        self.desc = desc.clone();
        match &mut self.chain.presenter {
            Some(presenter) if !desc.format.is_integer() => presenter.resize(self.chain.back_buffer.size(), desc.vsync),
            _ => self.chain.presenter = self.presenter(desc, &self.chain.back_buffer)?,
        }
        self.state.render.z_enable = self.depth_buffer.is_some() || desc.conventions == Conventions::Direct3D10;
        self.set_render_target(0, &self.back_buffer())?;
        self.cover(&self.back_buffer());
        self.set_depth_stencil_surface(self.depth_buffer.clone().as_ref())
    }

    /// Treats the device as lost until the next reset, as before a change of size. The events come as for a loss.
    pub fn request_reset(&mut self) {
        self.loss.needs_reset = true;
        self.state.dirty |= Dirty::DEVICE;
    }

    /// Loses the device, to test a program's recovery. All that is on the GPU goes with it.
    pub fn simulate_loss(&mut self) {
        self.recorder.gpu.health.set_lost();
        self.request_reset();
    }

    /// As [`Self::simulate_loss`], and for a while it cannot be reset.
    pub fn simulate_loss_for(&mut self, time: Duration) {
        self.simulate_loss();
        self.loss.not_before = Instant::now().checked_add(time);
    }

    /// Simulates a loss just before the n-th draw, clear or present from now, counting from 1. Zero plans none.
    pub fn simulate_loss_at(&mut self, call: u64) {
        self.loss.countdown = call;
        self.state.dirty |= Dirty::DEVICE;
    }

    /// Destroys the wgpu device, which then reports a real loss.
    pub fn destroy_gpu_device(&mut self) {
        let gpu = &self.recorder.gpu;
        self.recorder.await_submissions();
        gpu.device.destroy();
        // wgpu tells of the loss once the work in flight has ended, and only the device's owner.
        gpu.wait(None);
        if gpu.is_borrowed() {
            gpu.health.set_lost();
        }
        self.state.dirty |= Dirty::DEVICE;
    }

    #[inline]
    pub(super) fn is_lost(&self) -> bool {
        self.loss.needs_reset || self.recorder.gpu.health.is_lost()
    }

    #[inline]
    pub(super) fn count_call(&mut self) {
        if self.loss.countdown == 1 {
            self.simulate_loss();
        }
        self.loss.countdown = self.loss.countdown.saturating_sub(1);
    }
}

#[cfg(test)]
mod tests {
    use crate::{Clear, Color, Device, DeviceDesc};

    #[test]
    fn a_real_loss_leads_to_another_adapter_if_the_old_one_has_gone() {
        let mut device = Device::new(&DeviceDesc::headless(1, 1)).unwrap();
        // No test can unplug an adapter, so the device is told that it was opened on one that does not exist.
        device.desc.adapter = Some("unplugged".into());
        device.destroy_gpu_device();
        device.reset(&device.desc().clone()).unwrap();
        device.clear(Clear::all(Color::BLUE)).unwrap();
        assert_eq!(device.read_back_buffer().unwrap().rgba, [0, 0, 255, 255]);
    }
}
