//! Handles, and the tables in which a device keeps what they name.
//!
//! A new resource lives in its handle, so any thread can make one. The device adopts it at its first use, and from
//! then on names it by [`Id`]: binding it counts no references. Once the last handle is dropped, the device frees it
//! as soon as nothing has it bound.

use std::fmt;
use std::panic::Location;
use std::sync::Arc;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use parking_lot::Mutex;

use super::Factory;
use crate::{Error, Result};

/// An index into a table, and a serial number that no other live resource of the process has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Id(pub(super) u64);

impl Id {
    pub(crate) const NONE: Self = Self(0);

    fn new(index: usize) -> Self {
        static SERIAL: AtomicU32 = AtomicU32::new(0);
        Self(u64::from(SERIAL.fetch_add(2, Relaxed) | 1) << 32 | index as u64)
    }

    #[inline(always)]
    pub(crate) const fn is_none(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub(crate) const fn bits(self) -> u64 {
        self.0
    }

    #[inline(always)]
    const fn index(self) -> usize {
        self.0 as u32 as usize
    }
}

/// What a device keeps of one kind of resource.
pub(crate) trait Resource: Sized {
    /// What never changes.
    type Info;

    fn adopt(info: &Self::Info, contents: Vec<u8>) -> Self;

    /// Roughly the memory that it takes.
    fn bytes(info: &Self::Info) -> usize;
}

/// How messages speak of a resource.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub(crate) kind: &'static str,
    pub(crate) label: String,
    pub(crate) origin: &'static Location<'static>,
}

impl Name {
    #[track_caller]
    pub(crate) fn new(kind: &'static str, label: &str) -> Self {
        Self { kind, label: label.to_owned(), origin: Location::caller() }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { kind, label, origin } = self;
        let label = if label.is_empty() { String::new() } else { format!(" `{label}`") };
        write!(formatter, "the {kind}{label} created at {}:{}", origin.file(), origin.line())
    }
}

/// What a setter reads lies side by side.
#[repr(C)]
struct Shared<R: Resource> {
    id: AtomicU64,
    factory: Factory,
    info: R::Info,
    name: Name,
    /// The handles that exist. The table's reference is not one of them.
    handles: AtomicUsize,
    contents: Mutex<Vec<u8>>,
    /// Its entry among the resources that stand in the way of a reset.
    volatile: Option<u64>,
}

pub(crate) struct Handle<R: Resource>(Arc<Shared<R>>);

impl<R: Resource> Handle<R> {
    pub(crate) fn new(factory: &Factory, name: Name, info: R::Info, contents: Vec<u8>, volatile: bool) -> Self {
        let volatile = volatile.then(|| factory.add_volatile(name.clone()));
        let (id, handles) = (AtomicU64::new(0), AtomicUsize::new(1));
        Self(Arc::new(Shared {
            id,
            info,
            name,
            handles,
            contents: contents.into(),
            factory: factory.clone(),
            volatile,
        }))
    }

    /// Its id, or none before its first use.
    #[inline(always)]
    pub(crate) fn id(&self) -> Id {
        Id(self.0.id.load(Relaxed))
    }

    #[inline(always)]
    pub(crate) fn info(&self) -> &R::Info {
        &self.0.info
    }

    pub(crate) fn name(&self) -> &Name {
        &self.0.name
    }

    /// Whether no other handle names the resource.
    pub(crate) fn is_unique(&self) -> bool {
        self.0.handles.load(Acquire) == 1
    }

    fn share(shared: &Arc<Shared<R>>) -> Self {
        if shared.handles.fetch_add(1, Relaxed) == 0
            && let Some(entry) = shared.volatile
        {
            shared.factory.restore_volatile(entry, shared.name.clone());
        }
        Self(shared.clone())
    }
}

impl<R: Resource> Clone for Handle<R> {
    fn clone(&self) -> Self {
        Self::share(&self.0)
    }
}

impl<R: Resource> Drop for Handle<R> {
    fn drop(&mut self) {
        if self.0.handles.fetch_sub(1, AcqRel) == 1 {
            self.0.factory.release(self.id(), self.0.volatile);
        }
    }
}

impl<R: Resource> PartialEq for Handle<R> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<R: Resource> Eq for Handle<R> {}

impl<R: Resource> std::hash::Hash for Handle<R> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl<R: Resource> fmt::Debug for Handle<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self.name(), formatter)
    }
}

/// What the smallest resource counts as, for its share of tables and caches.
const LEAST_BYTES: usize = 4 << 10;

/// The id and the start of the resource share a cache line.
#[repr(C, align(64))]
struct Entry<R: Resource> {
    id: Id,
    resource: R,
    shared: Arc<Shared<R>>,
}

pub(crate) struct Table<R: Resource> {
    entries: Vec<Option<Entry<R>>>,
    vacant: Vec<usize>,
    factory: Factory,
    pub(super) adopted_bytes: usize,
}

impl<R: Resource> Table<R> {
    pub(crate) fn new(factory: &Factory) -> Self {
        Self { entries: Vec::new(), vacant: Vec::new(), factory: factory.clone(), adopted_bytes: 0 }
    }

    /// A handle's id, for which the resource is adopted if this is its first use.
    #[inline(always)]
    pub(crate) fn id_of(&mut self, handle: &Handle<R>) -> Result<Id> {
        self.known(handle).map_or_else(|| self.adopt(handle), Ok)
    }

    /// A handle's id, if the resource is here.
    #[inline(always)]
    pub(crate) fn known(&self, handle: &Handle<R>) -> Option<Id> {
        // What has been adopted stays for as long as it has a handle.
        Some(handle.id()).filter(|id| !id.is_none() && handle.0.factory == self.factory)
    }

    #[cold]
    fn adopt(&mut self, Handle(shared): &Handle<R>) -> Result<Id> {
        if shared.factory != self.factory {
            return Err(Error::WrongDevice { resource: shared.name.to_string() });
        }
        let index = self.vacant.pop().unwrap_or(self.entries.len());
        self.entries.resize_with(self.entries.len().max(index + 1), || None);
        let id = Id::new(index);
        shared.id.store(id.0, Relaxed);
        self.adopted_bytes = self.adopted_bytes.wrapping_add(R::bytes(&shared.info).max(LEAST_BYTES));
        let resource = R::adopt(&shared.info, std::mem::take(&mut *shared.contents.lock()));
        self.entries[index] = Some(Entry { id, shared: shared.clone(), resource });
        Ok(id)
    }

    #[inline(always)]
    fn entry(&self, id: Id) -> Option<&Entry<R>> {
        self.entries.get(id.index())?.as_ref().filter(|entry| entry.id == id)
    }

    #[inline(always)]
    pub(crate) fn get(&self, id: Id) -> Option<&R> {
        self.entry(id).map(|entry| &entry.resource)
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, id: Id) -> Option<&mut R> {
        self.entries.get_mut(id.index())?.as_mut().filter(|entry| entry.id == id).map(|entry| &mut entry.resource)
    }

    /// A new handle to a resource, even if the last has been dropped.
    pub(crate) fn handle(&self, id: Id) -> Option<Handle<R>> {
        self.entry(id).map(|entry| Handle::share(&entry.shared))
    }

    /// The name of a resource that is in the table.
    pub(crate) fn name(&self, id: Id) -> &Name {
        &self.entry(id).expect("bound resources stay in the table").shared.name
    }

    /// Takes a resource out, unless it has a handle.
    pub(crate) fn remove_unowned(&mut self, id: Id) -> Option<R> {
        self.entry(id).filter(|entry| entry.shared.handles.load(Acquire) == 0)?;
        self.vacant.push(id.index());
        self.entries[id.index()].take().map(|entry| entry.resource)
    }

    /// Whether it is here and lies in the default pool.
    pub(crate) fn is_volatile(&self, id: Id) -> bool {
        self.entry(id).is_some_and(|entry| entry.shared.volatile.is_some())
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut R> {
        self.entries.iter_mut().flatten().map(|entry| &mut entry.resource)
    }
}

impl<R: Resource> std::ops::Index<Id> for Table<R> {
    type Output = R;

    #[inline(always)]
    fn index(&self, id: Id) -> &R {
        self.get(id).expect("bound resources stay in the table")
    }
}

impl<R: Resource> std::ops::IndexMut<Id> for Table<R> {
    #[inline(always)]
    fn index_mut(&mut self, id: Id) -> &mut R {
        self.get_mut(id).expect("bound resources stay in the table")
    }
}
