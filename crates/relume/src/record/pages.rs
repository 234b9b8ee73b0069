//! Pages: small binding arrays, from which each draw picks its textures by indices in its record.

use super::Recorder;
use super::textures::Samplings;
use crate::gpu::{Bindings, Chunk, Gpu};
use crate::resource::{Id, Resources, Table, TextureData};
use crate::state::State;
use crate::variant::{Channels, MOST_PAGED, PAGE_SIZE};

/// The chunk's pages. Binding one counts as reading all its textures, so each pass starts its own.
#[derive(Default)]
pub(super) struct Pages {
    /// Each texture, and whether it is read as sRGB.
    members: Vec<(Id, bool)>,
    /// Where each page starts among them.
    starts: Vec<usize>,
    is_open: bool,
    /// That of the last page. No two have the same.
    serial: u64,
}

/// A sampling whose texture comes from the page.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Paged {
    /// Its sampler state.
    srgb: bool,
    /// Its place among the record's picks.
    byte: u8,
    channels: Channels,
}

impl Paged {
    /// What a texture in a page is marked with. Those that need another variant have another mark.
    #[inline(always)]
    fn tag(self, serial: u64) -> u64 {
        serial << 2 | self.channels as u64
    }
}

impl Pages {
    pub(super) fn close(&mut self) {
        self.is_open = false;
    }

    /// The index of the last page in the chunk.
    pub(super) fn last(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    /// The textures in the last page.
    fn used(&self) -> u32 {
        (self.members.len() - self.starts.last().unwrap_or(&0)) as u32
    }

    /// Has a page open with room for this many more.
    fn reserve(&mut self, count: u32) {
        if !std::mem::replace(&mut self.is_open, true) || self.used() + count > PAGE_SIZE {
            self.starts.push(self.members.len());
            self.serial += 1;
        }
    }

    /// A texture's index in the open page, which has room for it. `srgb` tells which view of it is read.
    fn add(&mut self, paged: Paged, (id, srgb): (Id, bool), texture: &mut TextureData) -> u8 {
        let entry = &mut texture.in_page[usize::from(paged.srgb)];
        if entry.0 != paged.tag(self.serial) {
            *entry = (paged.tag(self.serial), self.used() as u8);
            self.members.push((id, srgb));
        }
        entry.1
    }

    pub(super) fn finish(&mut self, gpu: &Gpu, bindings: &mut Bindings, resources: &mut Resources, chunk: &mut Chunk) {
        self.starts.push(self.members.len());
        for bounds in self.starts.windows(2) {
            let view = |id, srgb| resources.textures[id].on_gpu().sampled(srgb).clone();
            chunk.pages.push(bindings.page(gpu, &self.members[bounds[0]..bounds[1]], view));
        }
        self.members.clear();
        self.starts.clear();
    }
}

impl Recorder {
    /// Puts the paged textures in the page, and their indices in the batch's picks.
    #[inline]
    pub(super) fn fill_page(
        &mut self,
        state: &State,
        resources: &mut Resources,
        placement: u32,
        samplings: &mut Samplings,
    ) {
        let (batch, count) = (&mut self.batch, samplings.keys.iter().filter(|key| key.paged).count() as u32);
        (batch.paged_slots, batch.has_page) = (0, count > 0);
        if count == 0 {
            return;
        }
        self.pages.reserve(count);
        batch.page_serial = self.pages.serial;
        let placement = &self.plan.programs.placements[placement as usize];
        for (index, reader) in self.plan.program().readers.iter().enumerate() {
            let (key, binding, slot) = (samplings.keys[index], &mut samplings.bindings[index], reader.slot as usize);
            let Some(byte) = placement.layout.page_bytes[index].filter(|_| key.paged) else { continue };
            let member = (std::mem::take(&mut binding.texture), std::mem::take(&mut binding.srgb));
            let texture = &mut resources.textures[member.0];
            let (srgb, channels) = (state.samplers[slot].srgb_texture, texture.on_gpu().storage.channels);
            let paged = Paged { srgb, byte, channels };
            batch.picks[usize::from(byte)] = self.pages.add(paged, member, texture);
            batch.paged[slot] = paged;
            batch.paged_slots |= 1 << slot;
        }
    }

    /// Brings the batch's picks up to date, unless a texture needs another page, another pipeline or an upload.
    #[inline(always)]
    pub(super) fn pick_from_page(&mut self, state: &mut State, textures: &mut Table<TextureData>) -> bool {
        let mut slots = state.changed_textures & self.batch.paged_slots;
        while slots != 0 {
            let slot = slots.trailing_zeros() as usize % self.batch.paged.len();
            slots &= slots - 1;
            let (paged, id) = (self.batch.paged[slot], state.textures[slot]);
            let Some(texture) = textures.get_mut(id) else { return false };
            let index = match texture.in_page[usize::from(paged.srgb)] {
                (tag, index) if tag == paged.tag(self.batch.page_serial) => Some(index),
                _ => self.add_to_page(paged, id, texture),
            };
            let Some(index) = index else { return false };
            self.batch.picks[usize::from(paged.byte) % MOST_PAGED] = index;
        }
        state.changed_textures &= !self.batch.paged_slots;
        true
    }

    #[inline(never)]
    fn add_to_page(&mut self, paged: Paged, id: Id, texture: &mut TextureData) -> Option<u8> {
        let has_room = self.batch.page_serial == self.pages.serial && self.pages.used() < PAGE_SIZE;
        (has_room && !paged.srgb && texture.ordinary_channels() == Some(paged.channels)).then(|| {
            texture.last_chunk = self.tape.number;
            self.pages.add(paged, (id, false), texture)
        })
    }
}
