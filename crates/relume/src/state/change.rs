//! One state with its value, so that setters, state blocks and effects all change state the same way.

use std::mem::replace;

use glam::{Mat4, Vec4};
use relume_types::*;

use super::fingerprint::Covered;
use super::{ACTIVE_LIGHTS, Dirty, Row, ShaderStage, State, Stream, StreamFrequency, VertexFormat};
use crate::resource::Id;

/// A state and a value for it. Its indices are in range.
#[derive(Clone, Debug)]
pub(crate) enum Change {
    Render(RenderState),
    Sampler(u8, SamplerState),
    Stage(u8, TextureStageState),
    Texture(u8, Id),
    Shader(ShaderStage, Id),
    /// The row at an address of the register memory.
    Constant(u32, Row),
    Transform(Transform, Mat4),
    Material(Material),
    Light(u32, Light),
    LightEnable(u32, bool),
    ClipPlane(u8, Vec4),
    Viewport(Viewport),
    Scissor(Rect),
    VertexFormat(Option<VertexFormat>),
    Stream(u8, Stream),
    Frequency(u8, StreamFrequency),
    Indices(Id),
}

/// A state without a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum StateKey {
    Render(RenderStateType),
    Sampler(u8, SamplerStateType),
    Stage(u8, TextureStageStateType),
    Texture(u8),
    Shader(ShaderStage),
    Constant(u32),
    Transform(Transform),
    Material,
    Light(u32),
    LightEnable(u32),
    ClipPlane(u8),
    Viewport,
    Scissor,
    VertexFormat,
    Stream(u8),
    Frequency(u8),
    Indices,
}

impl Change {
    pub(crate) fn key(&self) -> StateKey {
        match *self {
            Self::Render(state) => StateKey::Render(state.state_type()),
            Self::Sampler(slot, state) => StateKey::Sampler(slot, state.state_type()),
            Self::Stage(stage, state) => StateKey::Stage(stage, state.state_type()),
            Self::Texture(slot, _) => StateKey::Texture(slot),
            Self::Shader(stage, _) => StateKey::Shader(stage),
            Self::Constant(address, _) => StateKey::Constant(address),
            Self::Transform(transform, _) => StateKey::Transform(transform),
            Self::Material(_) => StateKey::Material,
            Self::Light(index, _) => StateKey::Light(index),
            Self::LightEnable(index, _) => StateKey::LightEnable(index),
            Self::ClipPlane(index, _) => StateKey::ClipPlane(index),
            Self::Viewport(_) => StateKey::Viewport,
            Self::Scissor(_) => StateKey::Scissor,
            Self::VertexFormat(_) => StateKey::VertexFormat,
            Self::Stream(stream, _) => StateKey::Stream(stream),
            Self::Frequency(stream, _) => StateKey::Frequency(stream),
            Self::Indices(_) => StateKey::Indices,
        }
    }

    /// The same without its resource.
    pub(crate) fn unbound(&self) -> Self {
        match *self {
            Self::Texture(slot, _) => Self::Texture(slot, Id::NONE),
            Self::Shader(stage, _) => Self::Shader(stage, Id::NONE),
            Self::Indices(_) => Self::Indices(Id::NONE),
            Self::Stream(index, stream) => Self::Stream(index, Stream { buffer: Id::NONE, ..stream }),
            _ => self.clone(),
        }
    }

    /// The resource that it binds.
    pub(crate) fn resource(&self) -> Id {
        match *self {
            Self::Texture(_, id) | Self::Shader(_, id) | Self::Indices(id) => id,
            Self::Stream(_, stream) => stream.buffer,
            _ => Id::NONE,
        }
    }
}

impl State {
    /// A state's present value.
    #[inline]
    pub(crate) fn get(&self, key: StateKey) -> Change {
        match key {
            StateKey::Render(state) => Change::Render(self.render.get(state)),
            StateKey::Sampler(slot, state) => Change::Sampler(slot, self.samplers[slot as usize].get(state)),
            StateKey::Stage(stage, state) => Change::Stage(stage, self.stages[stage as usize].get(state)),
            StateKey::Texture(slot) => Change::Texture(slot, self.textures[slot as usize]),
            StateKey::Shader(stage) => Change::Shader(stage, self.shaders[stage as usize]),
            StateKey::Constant(address) => Change::Constant(address, self.registers.read(address..address + 1)[0]),
            StateKey::Transform(transform) => Change::Transform(transform, self.transform(transform)),
            StateKey::Material => Change::Material(self.material),
            StateKey::Light(index) => Change::Light(index, self.lights.get(&index).copied().unwrap_or_default()),
            StateKey::LightEnable(index) => Change::LightEnable(index, self.enabled_lights.contains(&index)),
            StateKey::ClipPlane(index) => Change::ClipPlane(index, self.clip_planes[index as usize]),
            StateKey::Viewport => Change::Viewport(self.viewport),
            StateKey::Scissor => Change::Scissor(self.scissor),
            StateKey::VertexFormat => Change::VertexFormat(self.vertex_format.clone()),
            StateKey::Stream(stream) => Change::Stream(stream, self.streams[stream as usize]),
            StateKey::Frequency(stream) => Change::Frequency(stream, self.frequencies[stream as usize]),
            StateKey::Indices => Change::Indices(self.indices),
        }
    }

    pub(crate) fn transform(&self, transform: Transform) -> Mat4 {
        match transform {
            Transform::World => self.registers.world(0),
            Transform::WorldMatrix(index) => self.registers.world(index),
            Transform::View => self.view,
            Transform::Projection => self.projection,
            Transform::Texture(stage) => self.texture_matrices[stage as usize],
        }
    }

    /// Sets a state. Inlined into a setter, all but one arm falls away. Unoptimised, each would take stack.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn apply(&mut self, change: &Change) {
        let stale = match *change {
            Change::Render(state) => return self.render.set(state).map_or((), |old| self.cover_render([old, state])),
            // Its 32 bits are not all of it.
            Change::Sampler(slot, state @ SamplerState::BorderColor(_)) => {
                when(self.samplers[slot as usize].set(state).is_some(), Dirty::SAMPLERS)
            }
            Change::Sampler(slot, state) => {
                let old = self.samplers[slot as usize].set(state);
                return old.map_or((), |old| self.cover_sampler(slot, [old, state]));
            }
            Change::Stage(stage, state) => {
                return self.stages[stage as usize].set(state).map_or((), |old| self.cover_stage(stage, [old, state]));
            }
            Change::Texture(slot, id) => {
                let old = replace(&mut self.textures[slot as usize], id);
                self.changed_textures |= u32::from(old != id) << slot;
                return self.cover(
                    Covered::HasTexture(slot),
                    [old, id].map(|id| id.is_none().into()),
                    Dirty::FIXED_KEYS,
                );
            }
            Change::Shader(stage, id) => {
                let old = replace(&mut self.shaders[stage as usize], id);
                return self.cover(Covered::Shader(stage), [old, id].map(Id::bits), Dirty::SHADERS);
            }
            Change::Constant(address, row) => return self.registers.write(address, &[row]),
            Change::Transform(transform, ref matrix) => self.set_transform(transform, matrix),
            Change::Material(material) => update(&mut self.material, material, Dirty::MATERIAL),
            Change::Light(index, light) => self.set_light(index, light),
            Change::LightEnable(index, enable) => self.enable_light(index, enable),
            Change::ClipPlane(index, plane) => {
                update(&mut self.clip_planes[index as usize], plane, Dirty::SYSTEM_CONSTANTS)
            }
            Change::Viewport(viewport) => {
                update(&mut self.viewport, viewport, Dirty::DYNAMIC | Dirty::SYSTEM_CONSTANTS | Dirty::FIXED_CONSTANTS)
            }
            Change::Scissor(rect) => update(&mut self.scissor, rect, Dirty::DYNAMIC),
            Change::VertexFormat(ref format) => return self.set_vertex_format(format.as_ref()),
            Change::Stream(index, stream) => {
                let old = replace(&mut self.streams[index as usize], stream);
                return self.cover(Covered::Stride(index), [old.stride.0, stream.stride.0], Dirty::INPUT);
            }
            Change::Frequency(index, frequency) => {
                update(&mut self.frequencies[index as usize], frequency, Dirty::INPUT)
            }
            Change::Indices(id) => return self.indices = id,
        };
        if Dirty::ALL_FIXED_CONSTANTS.contains(stale) { self.covered |= stale } else { self.dirty |= stale }
    }

    #[inline(always)]
    fn set_transform(&mut self, transform: Transform, matrix: &Mat4) -> Dirty {
        // Clip planes are kept in camera space, and the projection decides what table fog measures.
        let camera = Dirty::FIXED_CONSTANTS | Dirty::SYSTEM_CONSTANTS;
        match transform {
            Transform::World => self.registers.set_world(0, matrix),
            Transform::WorldMatrix(index) => self.registers.set_world(index, matrix),
            Transform::View => return update(&mut self.view, *matrix, camera | Dirty::LIGHTS),
            Transform::Projection => return update(&mut self.projection, *matrix, camera | Dirty::FEATURES),
            Transform::Texture(stage) => {
                return update(&mut self.texture_matrices[stage as usize], *matrix, Dirty::FIXED_CONSTANTS);
            }
        }
        Dirty::empty()
    }

    fn set_light(&mut self, index: u32, light: Light) -> Dirty {
        match self.lights.insert(index, light) {
            Some(old) if old.light_type == light.light_type => when(old != light, Dirty::LIGHTS),
            _ => Dirty::LIGHTS | Dirty::FIXED_KEYS,
        }
    }

    fn enable_light(&mut self, index: u32, enable: bool) -> Dirty {
        self.lights.entry(index).or_default();
        let enabled = &mut self.enabled_lights;
        match (enabled.iter().position(|&other| other == index), enable) {
            (None, true) => enabled.push(index),
            (Some(position), false) => drop(enabled.remove(position)),
            _ => return Dirty::empty(),
        }
        let shining = enabled.len().min(ACTIVE_LIGHTS);
        enabled[..shining].sort_unstable();
        Dirty::LIGHTS | Dirty::FIXED_KEYS
    }

    fn set_vertex_format(&mut self, format: Option<&VertexFormat>) {
        if let (Some(old), Some(new)) = (&mut self.vertex_format, format)
            && (old.declaration.is_clone_of(&new.declaration) || old.declaration == new.declaration)
        {
            return old.fvf = new.fvf;
        }
        let old = replace(&mut self.vertex_format, format.cloned());
        self.is_pretransformed = format.is_some_and(|format| format.declaration.is_pretransformed());
        self.cover_declaration([old.as_ref(), format].map(|format| format.map(|format| &format.declaration)));
    }
}

#[inline(always)]
fn when(changed: bool, stale: Dirty) -> Dirty {
    if changed { stale } else { Dirty::empty() }
}

#[inline(always)]
fn update<T: PartialEq + Copy>(state: &mut T, value: T, stale: Dirty) -> Dirty {
    when(replace(state, value) != value, stale)
}
