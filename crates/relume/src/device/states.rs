//! Render, sampler and stage states, and what the fixed-function pipeline reads.

use glam::{Mat4, Vec4};
use relume_types::*;

use crate::Device;
use crate::error::invalid;
use crate::state::{CLIP_PLANES, Change, slot_of};

impl Device {
    /// Sets a render state.
    #[doc(alias = "SetRenderState")]
    #[inline(always)]
    pub fn set_render_state(&mut self, state: RenderState) {
        self.change(move || Change::Render(state));
    }

    /// A render state with its value.
    #[doc(alias = "GetRenderState")]
    pub fn get_render_state(&self, state: RenderStateType) -> RenderState {
        self.state.render.get(state)
    }

    /// Every render state.
    pub fn render_states(&self) -> &RenderStates {
        &self.state.render
    }

    /// Sets a state of a sampler. A plain number is one of the pixel stage's.
    #[doc(alias = "SetSamplerState")]
    #[inline(always)]
    pub fn set_sampler_state(&mut self, sampler: impl Into<Sampler>, state: SamplerState) {
        if let Some(slot) = self.slot(sampler.into()) {
            self.change(move || Change::Sampler(slot, state));
        }
    }

    /// A sampler's state with its value. A sampler that does not exist has the defaults.
    #[doc(alias = "GetSamplerState")]
    pub fn get_sampler_state(&self, sampler: impl Into<Sampler>, state: SamplerStateType) -> SamplerState {
        slot_of(sampler.into()).map_or_default(|slot| self.state.samplers[slot as usize]).get(state)
    }

    /// Sets a state of one of the eight texture stages.
    #[doc(alias = "SetTextureStageState")]
    #[inline(always)]
    pub fn set_texture_stage_state(&mut self, stage: u32, state: TextureStageState) {
        if self.exists("texture stage", stage, TEXTURE_STAGES) {
            self.change(move || Change::Stage(stage as u8, state));
        }
    }

    /// A texture stage's state with its value. A stage that does not exist has the defaults.
    #[doc(alias = "GetTextureStageState")]
    pub fn get_texture_stage_state(&self, stage: u32, state: TextureStageStateType) -> TextureStageState {
        self.state.stages.get(stage as usize).copied().unwrap_or_default().get(state)
    }

    /// Sets a matrix of the fixed-function pipeline.
    #[doc(alias = "SetTransform")]
    #[inline(always)]
    pub fn set_transform(&mut self, transform: Transform, matrix: Mat4) {
        if !matches!(transform, Transform::Texture(stage) if !self.exists("texture stage", stage.into(), TEXTURE_STAGES))
        {
            self.change(move || Change::Transform(transform, matrix));
        }
    }

    /// A matrix of the fixed-function pipeline.
    #[doc(alias = "GetTransform")]
    pub fn get_transform(&self, transform: Transform) -> Mat4 {
        match transform {
            Transform::Texture(stage) if usize::from(stage) >= TEXTURE_STAGES => Mat4::IDENTITY,
            _ => self.state.transform(transform),
        }
    }

    /// Makes a transform apply `matrix` first, then what it applied before.
    #[doc(alias = "MultiplyTransform")]
    pub fn multiply_transform(&mut self, transform: Transform, matrix: Mat4) {
        self.set_transform(transform, self.get_transform(transform) * matrix);
    }

    /// Sets what lit vertices reflect.
    #[doc(alias = "SetMaterial")]
    #[inline]
    pub fn set_material(&mut self, material: &Material) {
        self.apply(&Change::Material(*material));
    }

    /// What lit vertices reflect.
    #[doc(alias = "GetMaterial")]
    pub fn get_material(&self) -> Material {
        self.state.material
    }

    /// Defines a light. Any index will do.
    #[doc(alias = "SetLight")]
    pub fn set_light(&mut self, index: u32, light: &Light) {
        self.apply(&Change::Light(index, *light));
    }

    /// A light that has been defined or enabled.
    #[doc(alias = "GetLight")]
    pub fn get_light(&self, index: u32) -> Option<Light> {
        self.state.lights.get(&index).copied()
    }

    /// Turns a light on or off. If more than eight are on, those that were turned on first shine.
    #[doc(alias = "LightEnable")]
    pub fn light_enable(&mut self, index: u32, enable: bool) {
        self.apply(&Change::LightEnable(index, enable));
    }

    /// Whether a light is on.
    #[doc(alias = "GetLightEnable")]
    pub fn get_light_enable(&self, index: u32) -> bool {
        self.state.enabled_lights.contains(&index)
    }

    /// Sets one of six planes: in world space for fixed function, and in clip space for a vertex shader.
    #[doc(alias = "SetClipPlane")]
    pub fn set_clip_plane(&mut self, index: u32, plane: Vec4) {
        if self.exists("clip plane", index, CLIP_PLANES) {
            self.apply(&Change::ClipPlane(index as u8, plane));
        }
    }

    /// A clip plane. One that does not exist is zero.
    #[doc(alias = "GetClipPlane")]
    pub fn get_clip_plane(&self, index: u32) -> Vec4 {
        self.state.clip_planes.get(index as usize).copied().unwrap_or_default()
    }

    /// Sets the part of the target that clip space maps to, and that draws and clears may touch.
    #[doc(alias = "SetViewport")]
    pub fn set_viewport(&mut self, viewport: Viewport) {
        self.apply(&Change::Viewport(viewport));
    }

    /// The viewport.
    #[doc(alias = "GetViewport")]
    pub fn get_viewport(&self) -> Viewport {
        self.state.viewport
    }

    /// Sets what draws and clears may touch while `ScissorTestEnable` is on.
    #[doc(alias = "SetScissorRect")]
    pub fn set_scissor_rect(&mut self, rect: Rect) {
        self.apply(&Change::Scissor(rect));
    }

    /// The scissor rectangle.
    #[doc(alias = "GetScissorRect")]
    pub fn get_scissor_rect(&self) -> Rect {
        self.state.scissor
    }

    #[inline(always)]
    pub(super) fn slot(&mut self, sampler: Sampler) -> Option<u8> {
        let (Sampler::Pixel(index) | Sampler::Vertex(index)) = sampler;
        self.exists("sampler", index, SAMPLERS_PER_STAGE as usize).then(|| slot_of(sampler))?
    }

    /// Whether an index is in range. If not, the next draw says so.
    #[inline(always)]
    pub(super) fn exists(&mut self, what: &str, index: u32, count: usize) -> bool {
        #[cold]
        fn refuse(device: &mut Device, what: &str, index: u32, count: usize) {
            device.defer(invalid!("there is no {what} {index}; the last is {}", count - 1));
        }
        let exists = (index as usize) < count;
        if !exists {
            refuse(self, what, index, count);
        }
        exists
    }
}
