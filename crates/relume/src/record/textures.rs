//! The textures of a draw: in a bind group, or picked from a page by an index in its record.

use smallvec::SmallVec;

use super::tape::changes;
use super::{Break, Recorder};
use crate::error::invalid;
use crate::gpu::{Bindings, Chunk, Command, Gpu, Spot, TextureBinding, Transfer};
use crate::plan;
use crate::resource::{Id, Resources};
use crate::state::State;
use crate::variant::{Channels, PAGE_SIZE, SamplingKey};
use crate::{Error, Pool, Result};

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

impl Pages {
    pub(super) fn close(&mut self) {
        self.is_open = false;
    }

    /// Has a page open with room for this many more, and returns its index in the chunk.
    fn reserve(&mut self, count: usize) -> u32 {
        let used = self.members.len() - self.starts.last().unwrap_or(&0);
        if !std::mem::replace(&mut self.is_open, true) || used + count > PAGE_SIZE as usize {
            self.starts.push(self.members.len());
            self.serial += 1;
        }
        self.starts.len() as u32 - 1
    }

    /// What a texture in the open page is marked with. Those that need another variant have another mark.
    fn tag(&self, channels: Channels) -> u64 {
        self.serial << 2 | channels as u64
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

/// A sampling whose texture comes from the page.
#[derive(Clone, Copy, Debug)]
pub(super) struct Paged {
    pub(super) slot: u8,
    /// Its sampler state.
    pub(super) srgb: bool,
    /// Its word among the record's page rows.
    pub(super) word: u8,
    pub(super) tag: u64,
}

#[derive(Default)]
pub(super) struct Samplings {
    pub(super) keys: SmallVec<[SamplingKey; 4]>,
    pub(super) bindings: SmallVec<[TextureBinding; 4]>,
}

impl Recorder {
    /// Brings the program's textures up to date. Tells whether that took draws, which leave the plan foreign.
    #[inline]
    pub(super) fn refresh_textures(&mut self, state: &State, resources: &mut Resources) -> Result<bool> {
        let (mut slots, mut drew) = (self.plan.program().slots, false);
        while slots != 0 {
            let slot = slots.trailing_zeros() as usize;
            slots &= slots - 1;
            let id = state.textures[slot];
            let Some(texture) = resources.textures.get(id) else { continue };
            if texture.info.pool == Pool::SystemMem {
                let name = resources.textures.name(id);
                return Err(invalid!(
                    "{name} is in system memory; copy it to another with `update_texture` to draw with it"
                ));
            } else if texture.info.is_target() && state.targets.iter().flatten().any(|target| target.texture == id) {
                return Err(Error::target_is_sampled(resources.textures.name(id), slot as u8));
            }
            let lacks_mips = texture.mips_stale;
            self.upload_texture(resources, id)?;
            if lacks_mips {
                self.generate_mips(resources, id)?;
                drew = true;
            }
            if state.samplers[slot].srgb_texture {
                self.refresh_srgb_twin(resources, id)?;
            }
        }
        Ok(drew)
    }

    fn refresh_srgb_twin(&mut self, resources: &mut Resources, id: Id) -> Result<()> {
        let (info, texture) = (resources.textures[id].info, resources.textures[id].on_gpu());
        if texture.has_srgb_view || !texture.has_srgb_format() || !texture.srgb_twin_stale || !texture.can_be_sampled {
            return Ok(());
        }
        let (twin, storage) = (texture.srgb_twin(&self.gpu, &info)?, texture.storage);
        let original = texture.texture.clone();
        texture.srgb_twin_stale = false;
        for (level, layer) in (0..info.gpu_levels)
            .flat_map(|level| (0..info.kind.layers() * info.level_depth(level)).map(move |layer| (level, layer)))
        {
            let [from, to] =
                [&original, &twin].map(|texture| Spot { texture: texture.clone(), level, origin: [0, 0, layer] });
            let (size, data) = (info.level_size(level), &resources.textures[id]);
            // OpenGL copies through a framebuffer, which takes neither blocks nor slices.
            if data.bytes.is_empty() || info.generates_mips {
                self.transfer(Transfer::CopyTexture { from, to, size });
            } else {
                self.send_image(
                    to,
                    &info,
                    &storage,
                    &data.read(level, layer, relume_types::Rect::of_size(size)),
                    size,
                )?;
            }
        }
        Ok(())
    }

    /// What the program's samplings come to. Its textures are up to date.
    #[inline]
    pub(super) fn samplings(&self, state: &State, resources: &Resources, merges: bool) -> Result<Samplings> {
        let mut samplings = Samplings::default();
        for reader in &self.plan.program().readers {
            let (slot, id) = (reader.slot as usize, state.textures[reader.slot as usize]);
            let bound = resources.textures.get(id).and_then(|texture| Some((id, &texture.info, texture.gpu.as_ref()?)));
            let (key, binding) = bound
                .map_or(Ok(Default::default()), |texture| {
                    plan::bind(reader, &state.samplers[slot], texture, merges && reader.paged)
                })
                .map_err(|how| invalid!("a shader reads {} {how}", resources.textures.name(id)))?;
            samplings.keys.push(key);
            samplings.bindings.push(binding);
        }
        Ok(samplings)
    }

    /// Puts the paged textures in the page, and their indices in the batch's page words.
    #[inline]
    pub(super) fn fill_page(
        &mut self,
        state: &State,
        resources: &mut Resources,
        placement: u32,
        samplings: &mut Samplings,
    ) {
        self.batch.paged.clear();
        let count = samplings.keys.iter().filter(|key| key.paged).count();
        if count == 0 {
            return;
        }
        let page = self.pages.reserve(count);
        let placement = &self.plan.programs.placements[placement as usize];
        let first_word = 4 * (placement.layout.record_rows - placement.page_rows);
        for (index, reader) in self.plan.program().readers.iter().enumerate() {
            let (key, binding) = (samplings.keys[index], &mut samplings.bindings[index]);
            let Some(word) = placement.layout.page_words[index].filter(|_| key.paged) else { continue };
            let (id, srgb) = (std::mem::take(&mut binding.texture), std::mem::take(&mut binding.srgb));
            let texture = &mut resources.textures[id];
            let paged = Paged {
                slot: reader.slot,
                srgb: state.samplers[reader.slot as usize].srgb_texture,
                word: (word - first_word) as u8,
                tag: self.pages.tag(texture.on_gpu().storage.channels),
            };
            let entry = &mut texture.in_page[usize::from(paged.srgb)];
            if entry.0 != paged.tag {
                *entry = (paged.tag, (self.pages.members.len() - self.pages.starts[page as usize]) as u32);
                self.pages.members.push((id, srgb));
            }
            self.batch.page_words.as_flattened_mut()[paged.word as usize] = entry.1;
            self.batch.paged.push(paged);
        }
    }

    #[inline]
    pub(super) fn bind_textures(
        &mut self,
        resources: &mut Resources,
        layout: u32,
        bindings: SmallVec<[TextureBinding; 4]>,
    ) {
        let key = (layout, bindings);
        if self.tape.bound.textures.as_ref() != Some(&key) {
            let view = |id, srgb| resources.textures[id].on_gpu().sampled(srgb).clone();
            self.tape.command(Break::Textures, Command::Textures(self.bindings.group(&self.gpu, &key, view)));
            self.tape.bound.textures = Some(key);
        }
        let page = self.pages.starts.len().wrapping_sub(1) as u32;
        if !self.batch.paged.is_empty() && changes(&mut self.tape.bound.page, page) {
            self.tape.command(Break::Textures, Command::Page(page));
        }
    }
}
