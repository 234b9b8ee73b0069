//! Sending recorded work, taking in new resources, and freeing dropped ones.

use rustc_hash::FxHashSet;

use crate::resource::{Handle, Id, Resource, Resources, Table};
use crate::{Device, Result};

/// The resources that a program may take into use before the device looks for dropped ones, if it never presents.
const BYTES_BETWEEN_LOOKS: usize = 32 << 20;

impl Device {
    /// Puts all that has been recorded on the GPU's queue, without waiting for it to be drawn.
    ///
    /// # Errors
    /// [`Error::DeviceLost`](crate::Error::DeviceLost), or [`Error::OutOfMemory`](crate::Error::OutOfMemory).
    #[doc(alias = "Flush")]
    pub fn flush(&mut self) -> Result<()> {
        self.send();
        self.recorder.await_submissions();
        self.validate_device()
    }

    /// Waits until the GPU has done all that has been recorded.
    ///
    /// # Errors
    /// As for [`Self::flush`].
    pub fn wait_idle(&mut self) -> Result<()> {
        self.send();
        self.recorder.await_idle();
        self.validate_device()
    }

    pub(super) fn send(&mut self) {
        self.recorder.flush(&mut self.resources);
        self.free_dropped(false);
    }

    #[inline]
    pub(super) fn has_grown(&self) -> bool {
        self.resources.adopted_bytes().wrapping_sub(self.adopted_bytes_at_last_look) > BYTES_BETWEEN_LOOKS
    }

    /// The id of a resource of the table that `table` picks.
    #[inline(always)]
    pub(crate) fn id_of<R: Resource>(
        &mut self,
        table: fn(&mut Resources) -> &mut Table<R>,
        handle: &Handle<R>,
    ) -> Result<Id> {
        table(&mut self.resources).known(handle).map_or_else(|| self.adopt(table, handle), Ok)
    }

    #[cold]
    fn adopt<R: Resource>(&mut self, table: fn(&mut Resources) -> &mut Table<R>, handle: &Handle<R>) -> Result<Id> {
        if self.has_grown() {
            self.send();
        }
        table(&mut self.resources).id_of(handle)
    }

    /// Right after a flush, frees what has no handle and is not bound. At a reset, bindings keep nothing in the
    /// default pool.
    pub(super) fn free_dropped(&mut self, resetting: bool) {
        self.adopted_bytes_at_last_look = self.resources.adopted_bytes();
        self.resources.factory.take_released(&mut self.unowned);
        if self.unowned.is_empty() {
            return;
        }
        // A resource that has had a new handle since may be listed twice.
        self.unowned.sort_unstable();
        self.unowned.dedup();
        let mut bound = FxHashSet::default();
        let mut note = |id| _ = self.unowned.binary_search(&id).map(|_| bound.insert(id));
        let recorded = self.recording.iter().flat_map(|recording| recording.changes());
        let kept = self.saved.changes.iter().map(|(_, change)| change).chain(recorded);
        self.state.resources().chain(kept.map(|change| change.resource())).for_each(&mut note);
        self.resources.factory.for_each_held(note);

        let Resources { buffers, textures, shaders, .. } = &mut self.resources;
        let (mut places, mut freed_textures) = (Vec::new(), Vec::new());
        self.unowned.retain(|&id| {
            let stays = bound.contains(&id) && !(resetting && (buffers.is_volatile(id) || textures.is_volatile(id)));
            if !stays {
                places.extend(buffers.remove_unowned(id).and_then(|mut buffer| buffer.evict()));
                freed_textures.extend(textures.remove_unowned(id).map(|_| id));
                shaders.remove_unowned(id);
            }
            stays
        });
        self.recorder.free(places.into_iter(), freed_textures);
    }
}
