//! Buffers, textures and shaders: their handles, and what the CPU holds so that any GPU can be given them.

mod buffer;
mod buffer_data;
mod factory;
mod handle;
mod slots;
mod texture;
mod texture_data;
mod texture_desc;

use std::sync::Arc;

use relume_fx::shader::Shader;

pub use buffer::{BufferDesc, Index, IndexBuffer, IndexFormat, VertexBuffer};
pub(crate) use buffer_data::{BufferData, Indices, Ready, Streamed};
pub use factory::{Factory, Pool};
pub(crate) use handle::{Handle, Id, Name, Resource, Table};
pub(crate) use slots::{Holder, TextureSlots};
pub(crate) use texture::SurfaceId;
pub use texture::{Surface, Texture};
pub(crate) use texture_data::TextureData;
pub(crate) use texture_desc::TextureInfo;
pub use texture_desc::{Mips, TextureDesc, TextureKind, TextureUsage};

use crate::{Error, Result};

/// A device's resources.
pub(crate) struct Resources {
    pub(crate) buffers: Table<BufferData>,
    pub(crate) textures: Table<TextureData>,
    pub(crate) shaders: Table<ShaderData>,
    pub(crate) factory: Factory,
}

impl Resources {
    pub(crate) fn new(factory: &Factory) -> Self {
        Self {
            buffers: Table::new(factory),
            textures: Table::new(factory),
            shaders: Table::new(factory),
            factory: factory.clone(),
        }
    }

    pub(crate) fn surface_id(&mut self, surface: &Surface) -> Result<SurfaceId> {
        Ok(SurfaceId {
            texture: self.textures.id_of(&surface.texture.0)?,
            level: surface.level,
            layer: surface.layer,
            layers: surface.layers,
        })
    }

    pub(crate) fn surface(&self, SurfaceId { texture, level, layer, layers }: SurfaceId) -> Option<Surface> {
        Some(Surface { texture: Texture(self.textures.handle(texture)?), level, layer, layers })
    }

    pub(crate) fn contains(&self, id: Id) -> bool {
        self.buffers.get(id).is_some() || self.textures.get(id).is_some() || self.shaders.get(id).is_some()
    }

    /// Roughly the bytes that have been adopted in all.
    #[inline]
    pub(crate) fn adopted_bytes(&self) -> usize {
        self.buffers.adopted_bytes.wrapping_add(self.textures.adopted_bytes).wrapping_add(self.shaders.adopted_bytes)
    }
}

pub(crate) struct ShaderData(pub(crate) Arc<Shader>);

pub(crate) type ShaderHandle = Handle<ShaderData>;

impl Resource for ShaderData {
    type Info = Arc<Shader>;

    fn adopt(shader: &Arc<Shader>, _: Vec<u8>) -> Self {
        Self(shader.clone())
    }

    fn bytes(_: &Arc<Shader>) -> usize {
        64 << 10
    }
}

impl ShaderHandle {
    #[track_caller]
    pub(crate) fn create(factory: &Factory, shader: Arc<Shader>) -> Self {
        Self::new(factory, Name::new("shader", &shader.entry.name), shader, Vec::new(), false)
    }
}

/// `size` bytes that start with `contents` and end in zeros, or an error if they do not fit in memory.
fn allocate(name: &Name, size: usize, contents: &[u8]) -> Result<Vec<u8>> {
    let full = || Error::OutOfMemory { what: format!("the {size} bytes of {name}") };
    let mut bytes = bytemuck::allocation::try_zeroed_vec(size).map_err(|()| full())?;
    bytes[..contents.len()].copy_from_slice(contents);
    Ok(bytes)
}
