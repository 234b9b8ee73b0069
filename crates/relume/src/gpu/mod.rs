//! Everything that touches wgpu. A loss discards all of it.

mod arena;
mod bindings;
mod chunk;
mod convert;
mod encode;
mod formats;
mod geometry;
mod open;
#[cfg(all(unix, not(target_vendor = "apple")))]
mod opengl;
mod pipeline;
mod presenter;
mod submit;
mod texture;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

pub(crate) use arena::{Allocation, Arenas};
pub(crate) use bindings::{Bindings, GroupKey, Page, SamplerKey, TextureBinding, VariantLayout};
pub(crate) use chunk::*;
pub(crate) use convert::*;
pub(crate) use formats::{Formats, Storage};
pub(crate) use geometry::{JobGroup, Region, StreamJob, StreamPipelines};
pub(crate) use open::all_caps;
pub(crate) use pipeline::{Output, Pipeline, PipelineDesc, Variant, VertexLayout};
pub(crate) use presenter::Presenter;
pub(crate) use submit::Submitter;
pub(crate) use texture::GpuTexture;

use crate::variant::Records;
use crate::{Backend, Caps, Error, Result, Tier};

/// One wgpu device, and what relume has found out about it.
pub(crate) struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) adapter: wgpu::Adapter,
    /// None for a device of the caller's.
    instance: Option<wgpu::Instance>,
    pub(crate) caps: Caps,
    pub(crate) tier: Tier,
    pub(crate) features: wgpu::Features,
    pub(crate) limits: wgpu::Limits,
    pub(crate) downlevel: wgpu::DownlevelFlags,
    pub(crate) formats: Arc<Formats>,
    pub(crate) health: Arc<Health>,
    /// Whether labels reach graphics debuggers: in a debug build, or with `WGPU_DEBUG=1`.
    pub(crate) shows_labels: bool,
    /// The last field, so that its handles are the last to go.
    closer: open::Closer,
}

/// What wgpu reports from any thread.
#[derive(Default)]
pub(crate) struct Health {
    lost: AtomicBool,
    error: Mutex<Option<Error>>,
}

impl Health {
    pub(crate) fn is_lost(&self) -> bool {
        self.lost.load(Ordering::Acquire)
    }

    pub(crate) fn set_lost(&self) {
        self.lost.store(true, Ordering::Release);
    }

    /// Keeps the first error: later ones mostly follow from it.
    fn report(&self, error: wgpu::Error) {
        self.error.lock().get_or_insert_with(|| described(error, "the frame"));
    }

    /// Fails if the device is lost, or once for work that wgpu has refused.
    pub(crate) fn check(&self) -> Result<()> {
        let error = self.error.lock().take();
        if self.is_lost() { Err(Error::DeviceLost) } else { error.map_or(Ok(()), Err) }
    }
}

fn described(error: wgpu::Error, what: impl ToString) -> Error {
    match error {
        wgpu::Error::OutOfMemory { .. } => Error::OutOfMemory { what: what.to_string() },
        _ => Error::Gpu(error.to_string()),
    }
}

/// The most bytes of a uniform binding that relume uses.
const MOST_UNIFORM_BYTES: u32 = 64 << 10;

impl Gpu {
    pub(crate) fn is_opengl(&self) -> bool {
        self.caps.backend == Backend::Gl
    }

    /// The rows of a uniform binding.
    pub(crate) fn uniform_rows(&self) -> u32 {
        self.limits.max_uniform_buffer_binding_size.min(MOST_UNIFORM_BYTES.into()) as u32 / 16
    }

    /// The rows to which a uniform binding's start is aligned.
    pub(crate) fn uniform_alignment(&self) -> usize {
        self.limits.min_uniform_buffer_offset_alignment.div_ceil(16) as usize
    }

    pub(crate) fn records(&self) -> Records {
        if self.tier == Tier::Uniform { Records::Uniform(self.uniform_rows()) } else { Records::Storage }
    }

    /// Whether one call can send draws of different meshes. wgpu's OpenGL backend would only loop over them.
    pub(crate) fn has_multi_draw(&self) -> bool {
        self.tier > Tier::Uniform
            && !self.is_opengl()
            && self.features.contains(wgpu::Features::INDIRECT_FIRST_INSTANCE)
    }

    /// Creates something large, and tells at once if there is no room for it.
    pub(crate) fn allocate<T>(&self, what: impl ToString, create: impl FnOnce(&wgpu::Device) -> T) -> Result<T> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let created = create(&self.device);
        pollster::block_on(scope.pop()).map_or(Ok(created), |error| Err(described(error, what)))
    }

    pub(crate) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// The usages of memory that holds vertices or indices.
    fn geometry_usages(&self) -> wgpu::BufferUsages {
        use wgpu::BufferUsages as Usages;
        let storage = if self.tier == Tier::Uniform { Usages::empty() } else { Usages::STORAGE };
        Usages::VERTEX | Usages::INDEX | Usages::COPY_SRC | Usages::COPY_DST | storage
    }

    /// Waits for a submission, or for all of them.
    pub(crate) fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) {
        self.poll(wgpu::PollType::Wait { submission_index, timeout: None });
    }

    pub(crate) fn poll(&self, how: wgpu::PollType) {
        if let Err(error) = self.device.poll(how) {
            log::debug!("polling the device failed: {error}");
        }
    }
}
