//! The calls that a program makes. Each checks its arguments, then changes the state or has the recorder do the work.

mod bindings;
mod buffers;
mod clear;
mod constants;
mod copies;
mod desc;
mod draw;
mod interop;
mod loss;
mod query;
mod saved;
mod state_block;
mod states;
mod stream_output;
mod surfaces;
mod swap_chain;
mod upkeep;

use std::fmt;

pub use buffers::{BufferLock, LockMode, WriteMode};
pub use clear::Clear;
pub use desc::{Conventions, DeviceDesc, Window};
pub use loss::{CooperativeLevel, DeviceEvent};
pub use query::{Query, QueryData, QueryType};
use relume_types::{Fvf, VertexDeclaration};
use rustc_hash::FxHashMap;
pub(crate) use saved::SaveScope;
pub use state_block::{StateBlock, StateBlockType};
pub use stream_output::StreamOffset;
pub use surfaces::{Pixels, SurfaceLock};
pub use swap_chain::SwapChain;

use crate::gpu::Gpu;
use crate::record::Recorder;
use crate::resource::{Id, Resources};
use crate::state::{Change, Dirty, State};
use crate::{Error, Factory, FrameStats, Result, Surface};

/// Holds the state, and draws with it. It dereferences to its [`Factory`], which creates resources.
///
/// A setter returns nothing. If it is given something wrong it changes nothing, and the next draw, clear or present
/// returns the error in place of doing its work.
///
/// ```
/// use relume::{Clear, Color, Device, DeviceDesc};
///
/// let mut device = Device::new(&DeviceDesc::headless(320, 240))?;
/// device.clear(Clear::all(Color::RED))?;
/// device.present()?;
/// assert_eq!(device.read_back_buffer()?.pixel(0, 0), [255, 0, 0, 255]);
/// # Ok::<(), relume::Error>(())
/// ```
#[doc(alias = "IDirect3DDevice9", alias = "ID3D10Device")]
pub struct Device {
    pub(crate) state: Box<State>,
    pub(crate) resources: Resources,
    /// Declared before the recorder, so that the window's surface is dropped first.
    chain: SwapChain,
    recorder: Recorder,
    depth_buffer: Option<Surface>,
    desc: DeviceDesc,
    /// The state block that setters write to, in place of the state.
    recording: Option<Box<state_block::Recording>>,
    saved: saved::SavedStates,
    /// Whether the program sets shader constants itself, so that effects must put them back.
    pub(crate) constants_in_use: bool,
    deferred: Option<Error>,
    loss: loss::Loss,
    /// Resources that have no handle, but were still bound at the last look.
    unowned: Vec<Id>,
    adopted_bytes_at_last_look: usize,
    declarations: FxHashMap<Fvf, VertexDeclaration>,
    stats: FrameStats,
}

impl Device {
    /// Opens a device on the best adapter that fits.
    ///
    /// # Errors
    /// [`Error::NoAdapter`], [`Error::UnknownBackend`] for `WGPU_BACKEND`, or why the back buffer cannot be had.
    #[doc(alias = "CreateDevice")]
    pub fn new(desc: &DeviceDesc) -> Result<Self> {
        Self::on(Gpu::open(desc)?, desc)
    }

    fn on(gpu: Gpu, desc: &DeviceDesc) -> Result<Self> {
        let factory = Factory::new(&gpu);
        let (chain, depth_buffer) = swap_chain::own_targets(&factory, desc)?;
        let mut device = Self {
            state: State::new(desc.conventions),
            resources: Resources::new(&factory),
            recorder: Recorder::new(gpu, desc.merging),
            desc: DeviceDesc { full_screen: false, ..desc.clone() },
            chain,
            depth_buffer,
            recording: None,
            saved: Default::default(),
            constants_in_use: false,
            deferred: None,
            loss: Default::default(),
            unowned: Vec::new(),
            adopted_bytes_at_last_look: 0,
            declarations: Default::default(),
            stats: Default::default(),
        };
        device.start(desc)?;
        Ok(device)
    }

    /// What it was made or last reset with.
    #[doc(alias = "GetCreationParameters")]
    pub fn desc(&self) -> &DeviceDesc {
        &self.desc
    }

    /// Creates its resources. A clone can go to another thread.
    #[inline]
    pub fn factory(&self) -> &Factory {
        &self.resources.factory
    }

    /// The figures of the last frame that was presented.
    pub fn stats(&self) -> FrameStats {
        self.stats
    }

    #[inline(always)]
    pub(crate) fn apply(&mut self, change: &Change) {
        match &mut self.recording {
            None => self.state.apply(change),
            Some(recording) => recording.add(change.clone()),
        }
    }

    /// As [`Self::apply`]. Outside a recording, the change is never built in memory.
    #[inline(always)]
    pub(crate) fn change(&mut self, change: impl FnOnce() -> Change) {
        #[cold]
        #[inline(never)]
        fn add(recording: &mut state_block::Recording, change: impl FnOnce() -> Change) {
            recording.add(change());
        }
        match &mut self.recording {
            None => self.state.apply(&change()),
            Some(recording) => add(recording, change),
        }
    }

    /// Keeps the first error of a call that returns none, for the next call that does.
    #[cold]
    pub(crate) fn defer(&mut self, error: Error) {
        self.deferred.get_or_insert(error);
        self.state.dirty |= Dirty::DEVICE;
    }

    #[inline]
    pub(crate) fn set_marker(&mut self, marker: &std::sync::Arc<str>) {
        self.recorder.set_marker(marker);
    }

    /// Does the work of a draw or a clear, unless the device is lost or a setter has failed.
    #[inline]
    fn record(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.count_call();
        let outcome = match self.deferred.take() {
            _ if self.is_lost() => Ok(()),
            Some(error) => Err(error),
            None => self.on_gpu(work),
        };
        if self.loss.is_planned() {
            // Draws that take the shortcut would not be counted.
            self.state.dirty |= Dirty::DEVICE;
        }
        outcome
    }

    /// Does work that adds to the chunk, unless the device is lost.
    #[inline]
    fn on_gpu(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.is_lost() {
            return Ok(());
        } else if self.recorder.is_full() || self.has_grown() {
            self.send();
        }
        work(self)
    }
}

impl std::ops::Deref for Device {
    type Target = Factory;

    fn deref(&self) -> &Factory {
        self.factory()
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Device").field("desc", &self.desc).field("caps", &self.caps()).finish_non_exhaustive()
    }
}
