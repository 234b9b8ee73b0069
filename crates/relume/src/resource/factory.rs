//! The part of a device that any thread can use.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Acquire;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::{Id, Name};
use crate::gpu::{Formats, Gpu};
use crate::{Caps, Tier};

/// Where a resource lives, and so whether it survives a reset.
#[doc(alias = "D3DPOOL")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Pool {
    /// On the GPU. It must be dropped before a reset, and made again after it.
    Default,
    /// On the GPU, and restored after a reset.
    #[default]
    Managed,
    /// On the CPU, as the source of updates. Such a texture cannot be sampled.
    SystemMem,
}

/// Creates a device's resources, on any thread. A [`Device`](crate::Device) dereferences to its own.
///
/// ```
/// use relume::{Device, DeviceDesc, Pool};
///
/// let mut device = Device::new(&DeviceDesc::headless(64, 64))?;
/// let factory = device.factory().clone();
/// let loader = std::thread::spawn(move || factory.create_index_buffer(&[0u16, 1, 2], Pool::Managed));
/// let indices = loader.join().unwrap()?;
/// device.set_indices(&indices);
/// # Ok::<(), relume::Error>(())
/// ```
#[derive(Clone)]
pub struct Factory(Arc<Mutex<Registry>>);

struct Registry {
    caps: Caps,
    tier: Tier,
    formats: Arc<Formats>,
    /// The resources that must be dropped before a reset, oldest first.
    volatile: BTreeMap<u64, Name>,
    next_volatile: u64,
    /// The adopted resources whose last handle has gone.
    released: Vec<Id>,
    /// The texture parameters of effects.
    holders: Vec<Weak<[AtomicU64]>>,
}

impl Factory {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let (caps, tier, formats) = (gpu.caps.clone(), gpu.tier, gpu.formats.clone());
        let (volatile, released, holders) = Default::default();
        Self(Arc::new(Mutex::new(Registry { caps, tier, formats, volatile, next_volatile: 0, released, holders })))
    }

    /// The device's adapter, and what it can do.
    pub fn caps(&self) -> Caps {
        self.0.lock().caps.clone()
    }

    /// The tier that the device works with, which may be below the adapter's best.
    pub fn tier(&self) -> Tier {
        self.0.lock().tier
    }

    pub(crate) fn formats(&self) -> Arc<Formats> {
        self.0.lock().formats.clone()
    }

    pub(crate) fn set_adapter(&self, gpu: &Gpu) {
        let mut registry = self.0.lock();
        (registry.caps, registry.tier, registry.formats) = (gpu.caps.clone(), gpu.tier, gpu.formats.clone());
    }

    pub(crate) fn add_volatile(&self, name: Name) -> u64 {
        let mut registry = self.0.lock();
        let entry = registry.next_volatile;
        registry.next_volatile += 1;
        registry.volatile.insert(entry, name);
        entry
    }

    pub(super) fn restore_volatile(&self, entry: u64, name: Name) {
        self.0.lock().volatile.insert(entry, name);
    }

    pub(crate) fn volatile_resources(&self) -> Vec<String> {
        self.0.lock().volatile.values().map(Name::to_string).collect()
    }

    pub(super) fn release(&self, id: Id, volatile: Option<u64>) {
        let mut registry = self.0.lock();
        if let Some(entry) = volatile {
            registry.volatile.remove(&entry);
        }
        registry.released.extend(Some(id).filter(|id| !id.is_none()));
    }

    /// Moves the ids of the resources that have lost their last handle.
    pub(crate) fn take_released(&self, into: &mut Vec<Id>) {
        into.append(&mut self.0.lock().released);
    }

    pub(super) fn add_holder(&self, ids: &Arc<[AtomicU64]>) {
        let holders = &mut self.0.lock().holders;
        if holders.len() == holders.capacity() {
            holders.retain(|holder| holder.strong_count() > 0);
        }
        holders.push(Arc::downgrade(ids));
    }

    /// Visits the textures that effects have as parameters.
    pub(crate) fn for_each_held(&self, mut visit: impl FnMut(Id)) {
        for ids in self.0.lock().holders.iter().filter_map(Weak::upgrade) {
            ids.iter().for_each(|id| visit(Id(id.load(Acquire))));
        }
    }
}

impl PartialEq for Factory {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Factory {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Factory").finish_non_exhaustive()
    }
}
