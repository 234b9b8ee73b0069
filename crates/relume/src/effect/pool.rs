//! `shared` parameters. Each effect keeps a copy, which it renews at a commit if the pool has moved on.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};

use parking_lot::Mutex;
use relume_fx::effect::{ObjectId, Type};

use super::handle::Place;
use super::values::Values;
use crate::resource::TextureSlots;
use crate::{Device, Error, Factory, Result, Texture};

/// Holds the parameters that effects declare `shared`: setting one in any effect sets it in all.
///
/// The first effect to declare a parameter gives it its initial value. A clone is the same pool.
#[doc(alias = "ID3DXEffectPool", alias = "D3DXCreateEffectPool")]
#[derive(Clone, Default)]
pub struct EffectPool(Arc<Shared>);

impl fmt::Debug for EffectPool {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("EffectPool").finish_non_exhaustive()
    }
}

impl EffectPool {
    /// An empty pool, for [`EffectOptions::pool`](crate::EffectOptions::pool).
    pub fn new() -> Self {
        Self::default()
    }
}

#[derive(Default)]
struct Shared {
    /// Counts the changes. It only grows while `entries` is locked.
    version: AtomicU64,
    entries: Mutex<Vec<Entry>>,
}

struct Entry {
    name: String,
    ty: Type,
    /// The pool's version at its last change.
    version: u64,
    /// Its numbers; empty if it holds objects.
    words: Vec<u32>,
    textures: TextureSlots,
    factory: Factory,
}

/// An effect's ties to its pool.
#[derive(Clone)]
pub(super) struct Link {
    pool: EffectPool,
    /// The version that the effect's copies have.
    seen: u64,
    /// In the order of the parameters.
    members: Arc<[Member]>,
}

struct Member {
    parameter: u32,
    entry: usize,
    first_word: usize,
    textures: Vec<ObjectId>,
}

impl Link {
    fn member(&self, parameter: u32) -> Option<&Member> {
        self.members.binary_search_by_key(&parameter, |member| member.parameter).ok().map(|at| &self.members[at])
    }

    fn change(&self, parameter: u32, change: impl FnOnce(&Member, &mut Entry)) {
        if let Some(member) = self.member(parameter) {
            let entry = &mut self.pool.0.entries.lock()[member.entry];
            change(member, entry);
            entry.version = self.pool.0.version.fetch_add(1, Release) + 1;
        }
    }
}

impl Member {
    /// Where one of the effect's textures lies in the entry.
    fn slot(&self, texture: Place) -> usize {
        self.textures.iter().position(|id| id.index() == texture.start as usize).unwrap_or_default()
    }

    fn words(&self, of_effect: Range<usize>) -> Range<usize> {
        of_effect.start - self.first_word..of_effect.end - self.first_word
    }
}

impl Values {
    pub(super) fn join(&mut self, pool: &EffectPool, factory: &Factory) -> Result<()> {
        let (mut entries, mut members) = (pool.0.entries.lock(), Vec::new());
        for (index, parameter) in self.description.parameters().iter().enumerate().filter(|(_, each)| each.shared) {
            let (part, name) = (self.description.whole(index), &parameter.name);
            let textures = self.description.textures(part);
            let entry = entries.iter().position(|entry| entry.name == *name).unwrap_or_else(|| {
                let words =
                    if part.ty.is_numeric() { self.rows.as_flattened()[part.words()].to_vec() } else { Vec::new() };
                let (version, textures) =
                    (pool.0.version.fetch_add(1, Release) + 1, TextureSlots::new(factory, textures.len()));
                entries.push(Entry {
                    name: name.clone(),
                    ty: part.ty.clone(),
                    version,
                    words,
                    textures,
                    factory: factory.clone(),
                });
                entries.len() - 1
            });
            if entries[entry].ty != *part.ty {
                return Err(self.wrong_type(name, part, format!("the pool's `{}`", entries[entry].ty)));
            }
            if entries[entry].factory != *factory {
                return Err(Error::WrongDevice { resource: "the effect pool".to_owned() });
            }
            members.push(Member { parameter: index as u32, entry, first_word: part.words().start, textures });
        }
        self.link = Some(Link { pool: pool.clone(), seen: 0, members: members.into() });
        Ok(())
    }

    /// Takes over what any effect of the pool has set.
    #[inline(always)]
    pub(super) fn pull_shared(&mut self) {
        if self.link.as_ref().is_some_and(|link| link.pool.0.version.load(Acquire) != link.seen) {
            self.pull_changes();
        }
    }

    #[cold]
    fn pull_changes(&mut self) {
        let Some(mut link) = self.link.take() else { return };
        let entries = link.pool.0.entries.lock();
        for member in link.members.iter().filter(|member| entries[member.entry].version > link.seen) {
            let Entry { words, textures, .. } = &entries[member.entry];
            self.rows.as_flattened_mut()[member.first_word..][..words.len()].copy_from_slice(words);
            for (slot, id) in member.textures.iter().enumerate() {
                self.textures.copy(id.index(), textures, slot);
            }
            self.mark(member.parameter);
        }
        link.seen = link.pool.0.version.load(Acquire);
        drop(entries);
        self.link = Some(link);
    }

    pub(super) fn share_words(&self, parameter: u32, words: Range<usize>) {
        let Some(link) = &self.link else { return };
        link.change(parameter, |member, entry| {
            if let Some(shared) = entry.words.get_mut(member.words(words.clone())) {
                shared.copy_from_slice(&self.rows.as_flattened()[words]);
            }
        });
    }

    pub(super) fn share_texture(&self, place: Place, texture: Option<&Texture>) {
        let Some(link) = &self.link else { return };
        link.change(place.parameter, |member, entry| entry.textures.set(member.slot(place), texture));
    }

    pub(super) fn shared_words(&self, parameter: u32, words: Range<usize>) -> Option<Vec<u32>> {
        let link = self.link.as_ref()?;
        let member = link.member(parameter)?;
        link.pool.0.entries.lock()[member.entry].words.get(member.words(words)).map(<[u32]>::to_vec)
    }

    pub(super) fn texture(&self, place: Place, device: &Device) -> Option<Texture> {
        match self.link.as_ref().and_then(|link| Some((link, link.member(place.parameter)?))) {
            Some((link, member)) => link.pool.0.entries.lock()[member.entry].textures.get(member.slot(place), device),
            None => self.textures.get(place.start as usize, device),
        }
    }
}
