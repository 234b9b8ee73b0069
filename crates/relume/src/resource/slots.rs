//! Texture parameters that keep their textures alive without counting references.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Relaxed, Release};

use super::{Factory, Id, Texture};
use crate::{Device, Result};

/// Keeps resources alive, as a binding does: it does not stand in the way of a reset.
#[derive(Clone, Debug)]
pub(crate) struct Holder {
    _ids: Arc<[AtomicU64]>,
}

impl Holder {
    pub(crate) fn new(factory: &Factory, ids: impl Iterator<Item = Id>) -> Self {
        let ids = ids.filter(|id| !id.is_none()).map(|id| AtomicU64::new(id.0)).collect();
        factory.add_holder(&ids);
        Self { _ids: ids }
    }
}

/// An effect's textures. Setting one is a plain store: the device looks here before it frees a texture.
pub(crate) struct TextureSlots {
    ids: Arc<[AtomicU64]>,
    /// The textures that had no id yet when they were set.
    unadopted: Vec<Option<Texture>>,
    factory: Factory,
}

impl TextureSlots {
    pub(crate) fn new(factory: &Factory, count: usize) -> Self {
        let ids: Arc<[_]> = (0..count).map(|_| AtomicU64::new(0)).collect();
        factory.add_holder(&ids);
        Self { ids, unadopted: vec![None; count], factory: factory.clone() }
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, slot: usize, texture: Option<&Texture>) {
        let id = texture.map_or(Id::NONE, |texture| texture.0.id());
        self.ids[slot].store(id.0, Release);
        if id.is_none() || self.unadopted[slot].is_some() {
            self.hold(slot, texture.filter(|_| id.is_none()));
        }
    }

    #[cold]
    fn hold(&mut self, slot: usize, texture: Option<&Texture>) {
        self.unadopted[slot] = texture.cloned();
    }

    pub(crate) fn copy(&mut self, slot: usize, from: &Self, from_slot: usize) {
        self.ids[slot].store(from.ids[from_slot].load(Relaxed), Release);
        self.unadopted[slot].clone_from(&from.unadopted[from_slot]);
    }

    /// The id to bind. A default-pool texture that a reset has taken is none.
    #[inline(always)]
    pub(crate) fn id(&mut self, slot: usize, device: &mut Device) -> Result<Id> {
        let id = Id(self.ids[slot].load(Relaxed));
        if device.resources.textures.get(id).is_some() { Ok(id) } else { self.adopt(slot, device) }
    }

    #[cold]
    fn adopt(&mut self, slot: usize, device: &mut Device) -> Result<Id> {
        let Some(texture) = &self.unadopted[slot] else { return Ok(Id::NONE) };
        let id = device.resources.textures.id_of(&texture.0)?;
        self.ids[slot].store(id.0, Release);
        self.unadopted[slot] = None;
        Ok(id)
    }

    pub(crate) fn get(&self, slot: usize, device: &Device) -> Option<Texture> {
        let adopted = || device.resources.textures.handle(Id(self.ids[slot].load(Relaxed))).map(Texture);
        self.unadopted[slot].clone().or_else(adopted)
    }
}

impl Clone for TextureSlots {
    fn clone(&self) -> Self {
        let copy = Self { unadopted: self.unadopted.clone(), ..Self::new(&self.factory, self.ids.len()) };
        copy.ids.iter().zip(&*self.ids).for_each(|(to, from)| to.store(from.load(Relaxed), Release));
        copy
    }
}
