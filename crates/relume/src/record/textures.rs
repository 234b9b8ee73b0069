//! The textures of a draw: bringing them up to date, and binding those that are not paged.

use smallvec::SmallVec;

use super::Recorder;
use crate::error::invalid;
use crate::gpu::{Bindings, Gpu, GroupKey, Spot, TextureBinding, Transfer};
use crate::plan;
use crate::resource::{Id, Resources};
use crate::state::State;
use crate::variant::SamplingKey;
use crate::{Error, Pool, Result};

/// A group of textures, and what is in it.
#[derive(Clone)]
pub(super) struct Group {
    pub(super) key: GroupKey,
    pub(super) group: wgpu::BindGroup,
}

impl Group {
    /// Follows a change of the key.
    pub(super) fn find(&mut self, gpu: &Gpu, bindings: &mut Bindings, resources: &mut Resources) {
        self.group = group_for(&self.key, gpu, bindings, resources);
    }
}

fn group_for(key: &GroupKey, gpu: &Gpu, bindings: &mut Bindings, resources: &mut Resources) -> wgpu::BindGroup {
    bindings.group(gpu, key, |id, srgb| resources.textures[id].on_gpu().sampled(srgb).clone())
}

#[derive(Default)]
pub(super) struct Samplings {
    pub(super) keys: SmallVec<SamplingKey, 4>,
    pub(super) bindings: SmallVec<TextureBinding, 4>,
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

    #[inline]
    pub(super) fn bind_textures(
        &mut self,
        resources: &mut Resources,
        layout: u32,
        bindings: SmallVec<TextureBinding, 4>,
    ) {
        let key = (layout, bindings);
        if self.tape.bound.textures.as_ref().is_none_or(|bound| bound.key != key) {
            self.tape.bind_group(&Group { group: group_for(&key, &self.gpu, &mut self.bindings, resources), key });
        }
        self.tape.bind_page(self.batch.has_page.then(|| self.pages.last()));
    }
}
