//! One frame after another, through losses, resizes and moves between backends.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use relume::{Backend, CooperativeLevel, Device, DeviceDesc, DeviceEvent};

use crate::options::Upset;
use crate::overlay::{Caption, Overlay};
use crate::{Application, Frame, Input, Picture, Result, statistics};

/// How often a frame is tried before the device counts as lost for good, and the pause while it cannot be reset.
const ATTEMPTS: u32 = 200;
const PAUSE: Duration = Duration::from_millis(50);

/// An application with its device. [`run`](crate::run) drives one; so can a test, or a loop of your own.
///
/// ```
/// # use relume::{Clear, Color, Device, DeviceDesc};
/// # use relume_app::{Application, Frame, Result, Runner};
/// # struct Blue;
/// # impl Application for Blue {
/// #     fn draw(&mut self, device: &mut Device, _: &Frame) -> Result { Ok(device.clear(Clear::all(Color::BLUE))?) }
/// # }
/// let mut runner = Runner::new(DeviceDesc::headless(8, 8), |_| Ok(Blue))?;
/// runner.device().simulate_loss();
/// runner.frame(0.0, 1.0 / 60.0)?;
/// assert_eq!(runner.picture()?.pixel(4, 4), [0, 0, 255]);
/// # Ok::<(), relume_app::Error>(())
/// ```
pub struct Runner<A> {
    application: A,
    device: Device,
    /// What the next reset asks for.
    desc: DeviceDesc,
    input: Input,
    overlay: Overlay,
    time: f32,
    delta: f32,
    frames: u64,
    resets: u64,
    upsets: VecDeque<(u64, Upset)>,
}

impl<A> fmt::Debug for Runner<A> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Runner")
            .field("device", &self.device)
            .field("time", &self.time)
            .field("frames", &self.frames)
            .finish_non_exhaustive()
    }
}

impl<A: Application> Runner<A> {
    /// Makes a device, and an application on it.
    pub fn new(desc: DeviceDesc, create: impl FnOnce(&mut Device) -> Result<A>) -> Result<Self> {
        Self::on(Device::new(&desc)?, create)
    }

    /// As [`Self::new`], on a device that has been made already.
    ///
    /// # Errors
    /// Those of the application.
    pub fn on(mut device: Device, create: impl FnOnce(&mut Device) -> Result<A>) -> Result<Self> {
        let desc = device.desc().clone();
        let mut application = create(&mut device)?;
        application.check_device_caps(&device.caps())?;
        application.on_reset_device(&mut device)?;
        let (input, overlay, upsets) = Default::default();
        Ok(Self { application, device, desc, input, overlay, time: 0.0, delta: 0.0, frames: 0, resets: 0, upsets })
    }

    /// The application.
    pub fn application(&mut self) -> &mut A {
        &mut self.application
    }

    /// The device.
    pub fn device(&mut self) -> &mut Device {
        &mut self.device
    }

    /// The input that the next frame will see.
    pub fn input(&mut self) -> &mut Input {
        &mut self.input
    }

    /// The frames that have been run.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The times that the device has been reset.
    pub fn resets(&self) -> u64 {
        self.resets
    }

    /// Updates the application, draws it and presents. A lost device is reset, and the frame drawn again.
    pub fn frame(&mut self, time: f32, delta: f32) -> Result {
        self.update(time, delta)?;
        self.show(None)
    }

    /// What the last frame drew.
    pub fn picture(&mut self) -> Result<Picture> {
        self.picture_with(None)
    }

    /// Resets the device with changed settings. If they cannot be had, the old ones stay.
    pub fn reset_with(&mut self, change: impl FnOnce(&mut DeviceDesc)) -> Result {
        let before = self.desc.clone();
        change(&mut self.desc);
        self.device.request_reset();
        let outcome = self.reset();
        if outcome.is_err() {
            // The next frame resets again.
            self.desc = before;
            self.device.request_reset();
        }
        outcome
    }

    /// Moves to the best adapter of a backend, at its best tier.
    pub fn switch_to(&mut self, backend: Backend) -> Result {
        self.reset_with(|desc| (desc.backend, desc.adapter, desc.tier) = (Some(backend), None, None))?;
        log::info!("moved to {backend}, on {}", self.device.caps().adapter);
        Ok(())
    }

    /// Moves to the next backend that works here and that the application accepts, if there is one.
    pub(crate) fn switch_to_next(&mut self) {
        let current = self.device.caps().backend;
        let onward = Backend::ALL.iter().cycle().skip_while(|&&backend| backend != current).skip(1);
        let mut refusals = String::new();
        for &backend in onward.take(Backend::ALL.len() - 1) {
            match self.switch_to(backend) {
                Ok(()) => return,
                Err(error) => refusals += &format!("\n  {backend}: {error}"),
            }
        }
        log::warn!("staying on {current}, as no other backend works:{refusals}");
    }

    /// The last frame's counts and the device, a line each.
    pub(crate) fn counts(&self) -> [String; 3] {
        statistics::counts(self.overlay.discount(self.device.stats()), &self.device)
    }

    pub(crate) fn lose_device(&mut self) {
        log::info!("losing the device");
        self.device.destroy_gpu_device();
    }

    pub(crate) fn plan(&mut self, upsets: Vec<(u64, Upset)>) {
        self.upsets = upsets.into();
    }

    /// Says so if the run ended before all that was planned had happened.
    pub(crate) fn warn_of_unmet_plans(&self) {
        if let Some((frame, _)) = self.upsets.front() {
            log::warn!("nothing happened at frame {frame}, as the last frame was {}; raise --frames", self.frames);
        }
    }

    pub(crate) fn update(&mut self, time: f32, delta: f32) -> Result {
        (self.time, self.delta) = (time, delta);
        self.frames += 1;
        while let Some((_, upset)) = self.upsets.pop_front_if(|(frame, _)| *frame <= self.frames) {
            match upset {
                Upset::Loss => self.lose_device(),
                Upset::Switch(backend) => self.switch_to(backend)?,
            }
        }
        let outcome = self.application.update(&Frame { time, delta, size: self.desc.size, input: &self.input });
        self.input.end_frame();
        outcome
    }

    pub(crate) fn show(&mut self, caption: Caption) -> Result {
        self.despite_losses(|runner| runner.draw(caption))
    }

    /// Reads the last frame, which had this caption. A loss takes the frame with it, so then it is drawn again.
    pub(crate) fn picture_with(&mut self, caption: Caption) -> Result<Picture> {
        let resets = self.resets;
        self.despite_losses(|runner| {
            if runner.resets != resets {
                runner.draw(caption)?;
            }
            Ok(runner.device.read_back_buffer()?.into())
        })
    }

    fn draw(&mut self, caption: Caption) -> Result {
        let frame = Frame { time: self.time, delta: self.delta, size: self.desc.size, input: &self.input };
        self.application.draw(&mut self.device, &frame)?;
        self.overlay.draw(&mut self.device, caption)?;
        Ok(self.device.present()?)
    }

    /// Does `work` on an operational device, starting again whenever the device is lost under it.
    fn despite_losses<T>(&mut self, mut work: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        for _ in 0..ATTEMPTS {
            let outcome = match self.device.test_cooperative_level() {
                CooperativeLevel::Operational => work(self).map(Some),
                CooperativeLevel::ReadyForReset => self.reset().map(|()| None),
                CooperativeLevel::Lost => {
                    std::thread::sleep(PAUSE);
                    Ok(None)
                }
            };
            match outcome {
                Ok(Some(value)) => return Ok(value),
                Err(error) if !matches!(error.downcast_ref(), Some(relume::Error::DeviceLost)) => return Err(error),
                _ => {}
            }
        }
        Err(relume::Error::DeviceLost.into())
    }

    fn reset(&mut self) -> Result {
        self.deliver_events()?;
        self.device.reset(&self.desc)?;
        self.resets += 1;
        self.deliver_events()?;
        self.application.check_device_caps(&self.device.caps())
    }

    fn deliver_events(&mut self) -> Result {
        while let Some(event) = self.device.poll_event() {
            match event {
                DeviceEvent::Lost => self.application.on_lost_device(),
                DeviceEvent::Reset => self.application.on_reset_device(&mut self.device)?,
            }
        }
        Ok(())
    }
}
