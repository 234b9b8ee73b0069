//! Clears, stretches and generated mips. Where wgpu has no command for one, it is a draw with a state of its own.

use std::sync::{Arc, LazyLock};

use glam::{Vec2, vec2};
use relume_fx::shader::{Shader, Stage};
use relume_types::*;
use rustc_hash::FxHashMap;

use super::{Draw, Elements, Recorder};
use crate::error::unsupported;
use crate::gpu::{Gpu, Transfer};
use crate::resource::{Id, Resources, ShaderHandle, SurfaceId, TextureInfo, TextureKind};
use crate::state::{File, State, Stride, VertexFormat};
use crate::variant::{Encoding, MAX_TARGETS};
use crate::{Clear, Conventions, Result, Surface};

/// Past this many scratch textures, they are all let go.
const MOST_SCRATCH_TEXTURES: usize = 32;

/// The vertex shader, then the pixel shaders that fill and stretch. Model 3 clamps nothing and has default channels.
static SHADERS: LazyLock<[Arc<Shader>; 3]> = LazyLock::new(|| {
    [("place", Stage::Vertex), ("fill", Stage::Pixel), ("stretch", Stage::Pixel)]
        .map(|(entry, stage)| Shader::from_wgsl(include_str!("utility.wgsl"), entry, stage, 3, |_| 0, |_| 0))
        .map(|shader| Arc::new(shader.expect("the device's own shaders are valid")))
});

#[derive(Default)]
pub(super) struct Utility {
    state: Option<Box<State>>,
    shaders: Option<[ShaderHandle; 3]>,
    /// By size, format and purpose.
    surfaces: FxHashMap<([u32; 2], Format, u8), Surface>,
    /// By target, size and format.
    stand_ins: FxHashMap<(usize, [u32; 2], wgpu::TextureFormat), (wgpu::Texture, wgpu::TextureView)>,
}

/// A rectangle of a surface.
#[derive(Clone, Copy)]
pub(crate) struct Blit {
    pub(crate) surface: SurfaceId,
    pub(crate) rect: Rect,
}

impl Utility {
    pub(super) fn stand_in(
        &mut self,
        gpu: &Gpu,
        target: usize,
        like: &TextureInfo,
        format: wgpu::TextureFormat,
    ) -> Result<(wgpu::Texture, wgpu::TextureView)> {
        let key = (target, like.size, format);
        if !self.stand_ins.contains_key(&key) {
            if self.stand_ins.len() >= MOST_SCRATCH_TEXTURES {
                self.stand_ins.clear();
            }
            let texture = gpu.scratch_texture(like, format)?;
            self.stand_ins.insert(key, (texture.clone(), texture.create_view(&Default::default())));
        }
        Ok(self.stand_ins[&key].clone())
    }
}

impl Recorder {
    /// A target of the recorder's own. Those that are needed at once have different purposes.
    pub(crate) fn scratch_surface(
        &mut self,
        resources: &mut Resources,
        size: [u32; 2],
        format: Format,
        purpose: u8,
    ) -> Result<SurfaceId> {
        let surfaces = &mut self.utility.surfaces;
        if !surfaces.contains_key(&(size, format, purpose)) {
            if surfaces.len() >= MOST_SCRATCH_TEXTURES {
                surfaces.clear();
            }
            surfaces.insert(
                (size, format, purpose),
                resources.factory.create_own_target("scratch surface", size, format, 1)?,
            );
        }
        let surface = resources.surface_id(&surfaces[&(size, format, purpose)])?;
        self.upload_texture(resources, surface.texture)?;
        Ok(surface)
    }

    /// Clears rectangles, which lie inside the targets. A depth surface has the size and the samples of the others.
    pub(crate) fn clear(
        &mut self,
        resources: &mut Resources,
        (targets, depth): ([Option<SurfaceId>; MAX_TARGETS], Option<SurfaceId>),
        srgb: bool,
        clear: &Clear,
        rects: &[Rect],
    ) -> Result<()> {
        self.with_own_state(resources, |recorder, state, resources| {
            (state.targets, state.depth, state.render.srgb_write_enable) = (targets, depth, srgb);
            recorder.plan.aim(&recorder.gpu, state, resources, false)?;
            let is_plain = recorder.plan.targets.colors.iter().flatten().all(|color| color.encoding == Encoding::Plain);
            if is_plain && rects.contains(&Rect::of_size(recorder.plan.targets.size)) {
                return recorder.begin_pass(resources, clear);
            }
            let (render, z) = (&mut state.render, clear.depth.unwrap_or_default());
            (render.z_func, render.z_write_enable) = (Compare::Always, clear.depth.is_some());
            (render.stencil_enable, render.stencil_pass) = (clear.stencil.is_some(), StencilOp::Replace);
            render.stencil_ref = clear.stencil.unwrap_or_default();
            state.registers.write(File::Pixel.address(0), &[bytemuck::cast(clear.color.unwrap_or_default())]);
            state.shaders[1] = recorder.own_shader(resources, 1)?;
            if clear.color.is_none() {
                state.render.set_color_writes(ColorWrite::empty());
            }
            rects.iter().try_for_each(|&rect| recorder.cover(state, resources, rect, z, [Vec2::ZERO; 2]))
        })
    }

    /// Copies between surfaces, of which the second is a target, with any change of size and format.
    pub(crate) fn stretch(&mut self, resources: &mut Resources, from: Blit, to: Blit, filter: Filter) -> Result<()> {
        let [source, dest] = [from, to].map(|blit| resources.textures[blit.surface.texture].info);
        let is_whole = |blit: Blit, info: &TextureInfo| blit.rect.size() == info.level_size(blit.surface.level);
        let is_alike = source.format == dest.format && from.rect.size() == to.rect.size();
        let is_other = from.surface.texture != to.surface.texture;
        self.upload_texture(resources, from.surface.texture)?;
        if source.format.is_depth() || dest.format.is_depth() {
            let fits = is_alike
                && is_other
                && is_whole(from, &source)
                && is_whole(to, &dest)
                && source.samples == dest.samples;
            if !fits || self.gpu.is_opengl() {
                return Err(unsupported!(
                    "copying depth on OpenGL, or other than whole between surfaces that are alike,"
                ));
            }
            return self.copy(resources, from, to);
        }
        if is_alike && dest.samples == 1 && source.samples > 1 && is_whole(from, &source) && is_whole(to, &dest) {
            return self.resolve(resources, from.surface, to.surface);
        }
        let mut from = Blit { surface: self.resolved(resources, from.surface)?, ..from };
        if is_alike && dest.samples == 1 && is_other && source.is_target() {
            return self.copy(resources, from, to);
        }
        // A shader sees a whole texture, and must not see the one that it draws to.
        if source.kind != TextureKind::D2 || source.gpu_levels > 1 || from.surface.texture == to.surface.texture {
            from = self.set_apart(resources, from)?;
        }
        self.draw_stretched(resources, from, to, filter)
    }

    /// Makes each level of a texture from the one above it.
    pub(crate) fn generate_mips(&mut self, resources: &mut Resources, texture: Id) -> Result<()> {
        let info = resources.textures[texture].info;
        let whole = |level, layer| Blit {
            surface: SurfaceId::new(texture, level, layer),
            rect: Rect::of_size(info.level_size(level)),
        };
        for (layer, level) in
            (0..info.kind.layers()).flat_map(|layer| (1..info.gpu_levels).map(move |level| (layer, level)))
        {
            let above = self.set_apart(resources, whole(level - 1, layer))?;
            self.draw_stretched(resources, above, whole(level, layer), Filter::Linear)?;
        }
        self.end_pass(super::Break::Transfer);
        resources.textures[texture].mips_stale = false;
        Ok(())
    }

    /// A copy of a rectangle, as a texture of its own.
    pub(super) fn set_apart(&mut self, resources: &mut Resources, from: Blit) -> Result<Blit> {
        let texture = &mut resources.textures[from.surface.texture];
        let (info, stored) = (texture.info, texture.on_gpu().storage.texels);
        // Only what the GPU draws to is sure to have a format that it can copy into a target.
        let is_drawn = info.is_target() || info.generates_mips;
        let format = if is_drawn { stored } else { Format::A16B16G16R16F };
        let to = Blit {
            surface: self.scratch_surface(resources, from.rect.size(), format, 1)?,
            rect: Rect::of_size(from.rect.size()),
        };
        if is_drawn {
            self.copy(resources, from, to)?;
        } else {
            let image =
                resources.textures[from.surface.texture].read(from.surface.level, from.surface.layer, from.rect);
            let image = texel::convert(info.format, &image, format, from.rect.width(), from.rect.height())?;
            self.write_target(resources, to.surface, to.rect, &image)?;
        }
        Ok(to)
    }

    fn copy(&mut self, resources: &mut Resources, from: Blit, to: Blit) -> Result<()> {
        self.upload_texture(resources, to.surface.texture)?;
        resources.textures[to.surface.texture].changed();
        let size = from.rect.size();
        let [from, to] = [from, to].map(|Blit { surface, rect }| {
            resources.textures[surface.texture].on_gpu().spot(surface, [rect.left, rect.top])
        });
        self.transfer(Transfer::CopyTexture { from: from?, to: to?, size });
        Ok(())
    }

    fn draw_stretched(&mut self, resources: &mut Resources, from: Blit, to: Blit, filter: Filter) -> Result<()> {
        let size = Vec2::from(resources.textures[from.surface.texture].info.size.map(|side| side as f32));
        let corners = [(from.rect.left, from.rect.top), (from.rect.right, from.rect.bottom)]
            .map(|(x, y)| vec2(x as f32, y as f32) / size);
        self.with_own_state(resources, |recorder, state, resources| {
            (state.targets[0], state.textures[0]) = (Some(to.surface), from.surface.texture);
            (state.samplers[0].min_filter, state.samplers[0].mag_filter) = (filter, filter);
            state.shaders[1] = recorder.own_shader(resources, 2)?;
            recorder.cover(state, resources, to.rect, 0.0, corners)
        })
    }

    /// Draws a rectangle at a depth, with texture coordinates from one corner to the other.
    fn cover(
        &mut self,
        state: &mut State,
        resources: &mut Resources,
        rect: Rect,
        z: f32,
        [from, to]: [Vec2; 2],
    ) -> Result<()> {
        static DECLARATION: LazyLock<VertexDeclaration> = LazyLock::new(|| {
            let element = |offset, usage| VertexElement::new(0, offset, DeclType::Float2, usage, 0);
            VertexDeclaration::new([element(0, DeclUsage::Position), element(8, DeclUsage::TexCoord)])
                .expect("it is valid")
        });
        state.shaders[0] = self.own_shader(resources, 0)?;
        state.vertex_format = Some(VertexFormat { declaration: DECLARATION.clone(), fvf: None });
        state.streams[0].stride = Stride::exactly(16);
        state.viewport =
            Viewport { x: rect.left as u32, y: rect.top as u32, min_z: z, max_z: z, ..Viewport::of_size(rect.size()) };
        state.invalidate();
        // One triangle, of which the viewport is a corner.
        let vertices = [vec2(0.0, 0.0), vec2(2.0, 0.0), vec2(0.0, 2.0)]
            .map(|at| [vec2(2.0, -2.0) * at + vec2(-1.0, 1.0), from + (to - from) * at]);
        let draw = Draw::new(Primitive::TriangleList, 3, Elements::Vertices { first: 0 });
        self.record(state, resources, &Draw { user_vertices: Some(bytemuck::cast_slice(&vertices)), ..draw }).map(drop)
    }

    fn own_shader(&mut self, resources: &mut Resources, index: usize) -> Result<Id> {
        let create = || SHADERS.clone().map(|shader| ShaderHandle::create(&resources.factory, shader));
        resources.shaders.id_of(&self.utility.shaders.get_or_insert_with(create)[index])
    }

    /// Works with default states, out of sight of occlusion queries.
    fn with_own_state(
        &mut self,
        resources: &mut Resources,
        work: impl FnOnce(&mut Self, &mut State, &mut Resources) -> Result<()>,
    ) -> Result<()> {
        let mut state = self.utility.state.take().unwrap_or_else(|| State::new(Conventions::Direct3D10));
        (state.render, state.targets, state.depth, state.textures[0]) = Default::default();
        self.tape.end_count();
        let (queries, merging) = (std::mem::take(&mut self.occlusion), std::mem::take(&mut self.merging));
        let outcome = work(self, &mut state, resources);
        (self.occlusion, self.merging, self.utility.state) = (queries, merging, Some(state));
        self.forget_state();
        outcome
    }
}
