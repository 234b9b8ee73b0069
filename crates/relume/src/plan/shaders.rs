//! Which shaders run: the program's own, or fixed-function ones in their place.

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::sync::{Arc, LazyLock};

use relume_fx::shader::{Shader, Stage};
use relume_types::{DeclUsage, TEXTURE_STAGES, VertexDeclaration};
use rustc_hash::FxHashMap;

use super::sampling::dimension;
use crate::error::invalid;
use crate::fixed::{self, PixelKey, VertexKey};
use crate::resource::Resources;
use crate::state::{Dirty, ShaderStage, State};
use crate::{Error, Result};

/// In Direct3D 10, a draw without a pixel shader writes only depth and stencil.
static NO_PIXEL_SHADER: LazyLock<Arc<Shader>> = LazyLock::new(|| {
    Arc::new(Shader::from_wgsl("@fragment fn none() {}", "none", Stage::Pixel, 4, |_| 0, |_| 0).expect("it is valid"))
});

/// The vertex shader and the pixel shader of a draw, and what lies between them.
pub(super) struct Stages<'a> {
    pub(super) shaders: [&'a Arc<Shader>; 2],
    pub(super) fixed: [bool; 2],
    pub(super) geometry: Option<&'a Arc<Shader>>,
}

pub(super) struct Shaders {
    vertex_shaders: FxHashMap<VertexKey, Arc<Shader>>,
    pixel_shaders: FxHashMap<PixelKey, Arc<Shader>>,
    /// Those for the present state, once a draw has needed them. The first is for a pixel shader of the program's.
    vertex: [Option<Arc<Shader>>; 2],
    pixel: Option<Arc<Shader>>,
    dimensions: [Option<relume_fx::shader::Dimension>; TEXTURE_STAGES],
    /// The constants that have changed while shaders ran.
    pub(super) stale: Dirty,
}

impl Default for Shaders {
    fn default() -> Self {
        let (vertex_shaders, pixel_shaders, vertex, pixel, dimensions) = Default::default();
        Self { vertex_shaders, pixel_shaders, vertex, pixel, dimensions, stale: Dirty::all() }
    }
}

impl Shaders {
    /// Takes note of what has changed, so that it can wait until a draw uses fixed function.
    #[inline]
    pub(super) fn note(&mut self, state: &mut State, resources: &Resources) {
        let mut changed = state.changed_textures as u8;
        while changed != 0 {
            let stage = changed.trailing_zeros() as usize;
            let now = resources.textures.get(state.textures[stage]).map(|texture| dimension(texture.info.kind));
            if std::mem::replace(&mut self.dimensions[stage], now) != now {
                state.dirty |= Dirty::FIXED_KEYS;
            }
            changed &= changed - 1;
        }
        if state.dirty.contains(Dirty::FIXED_KEYS) {
            (self.vertex, self.pixel) = Default::default();
        }
        self.stale |= state.dirty;
    }

    #[inline]
    pub(super) fn write_constants(&mut self, state: &mut State) {
        fixed::write_constants(state, std::mem::replace(&mut self.stale, Dirty::empty()));
    }

    #[inline]
    pub(super) fn stages<'a>(&'a mut self, state: &State, resources: &'a Resources) -> Result<Stages<'a>> {
        let own = |stage| resources.shaders.get(state.shaders[stage as usize]).map(|shader| &shader.0);
        // Pre-transformed vertices go past the vertex stage, whatever shader is set.
        let vertex = own(ShaderStage::Vertex).filter(|_| !state.is_pretransformed);
        let depth_only = || vertex.filter(|shader| shader.model >= 4).map(|_| &*NO_PIXEL_SHADER);
        let pixel = own(ShaderStage::Pixel).or_else(depth_only);
        // Direct3D 9's pipeline has no geometry stage, so text and sprites can follow any pass of Direct3D 10's.
        let geometry = own(ShaderStage::Geometry).filter(|_| vertex.is_some_and(|shader| shader.model >= 4));
        let fixed = [vertex.is_none(), pixel.is_none()];
        let vertex = match (vertex, &mut self.vertex[usize::from(fixed[1])]) {
            (Some(shader), _) => shader,
            (None, Some(shader)) => shader,
            (None, unknown) => {
                let key = VertexKey::new(state, positioned(state.declaration())?, fixed[1]);
                unknown.insert(generated(&mut self.vertex_shaders, key, VertexKey::shader)?)
            }
        };
        let pixel = match (pixel, &mut self.pixel) {
            (Some(shader), _) => shader,
            (None, Some(shader)) => shader,
            (None, unknown) => {
                let key = PixelKey::new(state, self.dimensions);
                unknown.insert(generated(&mut self.pixel_shaders, key, PixelKey::shader)?)
            }
        };
        Ok(Stages { shaders: [vertex, pixel], fixed, geometry })
    }

    pub(super) fn len(&self) -> usize {
        self.vertex_shaders.len() + self.pixel_shaders.len()
    }
}

fn positioned(declaration: Option<&VertexDeclaration>) -> Result<&VertexDeclaration> {
    let declaration = declaration.ok_or_else(Error::no_declaration)?;
    match declaration.is_pretransformed() || declaration.element(DeclUsage::Position, 0).is_some() {
        true => Ok(declaration),
        false => Err(invalid!("the fixed-function pipeline needs vertices with a position")),
    }
}

fn generated<K: Eq + Hash>(
    cache: &mut FxHashMap<K, Arc<Shader>>,
    key: K,
    generate: fn(&K) -> Result<Shader>,
) -> Result<Arc<Shader>> {
    Ok(match cache.entry(key) {
        Entry::Occupied(entry) => entry.get().clone(),
        Entry::Vacant(entry) => {
            let shader = Arc::new(generate(entry.key())?);
            entry.insert(shader).clone()
        }
    })
}
