//! Binding textures, vertex formats, buffers and targets.

use relume_types::*;

use crate::error::invalid;
use crate::resource::{Handle, Id, Resource, Resources, SurfaceId, Table};
use crate::state::{Change, Dirty, Stream, Stride, VertexFormat, slot_of};
use crate::{Conventions, Device, IndexBuffer, Result, StreamFrequency, Surface, Texture, TextureUsage, VertexBuffer};

const MOST_CACHED_FVFS: usize = 256;

impl Device {
    /// Binds a texture to a sampler, or with `None` unbinds it. A plain number is one of the pixel stage's samplers.
    #[doc(alias = "SetTexture")]
    #[inline(always)]
    pub fn set_texture<'a>(&mut self, sampler: impl Into<Sampler>, texture: impl Into<Option<&'a Texture>>) {
        if let Some(slot) = self.slot(sampler.into())
            && let Some(id) = self.id_to_bind(|all| &mut all.textures, texture.into().map(|texture| &texture.0))
        {
            self.change(move || Change::Texture(slot, id));
        }
    }

    /// The texture that is bound to a sampler.
    #[doc(alias = "GetTexture")]
    pub fn get_texture(&self, sampler: impl Into<Sampler>) -> Option<Texture> {
        self.resources.textures.handle(self.state.textures[slot_of(sampler.into())? as usize]).map(Texture)
    }

    /// Describes the vertices of stream 0 by flags.
    #[doc(alias = "SetFVF")]
    #[inline]
    pub fn set_fvf(&mut self, fvf: Fvf) {
        if self.get_fvf() != Some(fvf) || self.recording.is_some() {
            self.change_fvf(fvf);
        }
    }

    fn change_fvf(&mut self, fvf: Fvf) {
        if self.declarations.len() > MOST_CACHED_FVFS {
            self.declarations.clear();
        }
        match self.declarations.get(&fvf).cloned().map_or_else(|| fvf.declaration(), Ok) {
            Ok(declaration) => {
                self.declarations.entry(fvf).or_insert_with(|| declaration.clone());
                self.apply(&Change::VertexFormat(Some(VertexFormat { declaration, fvf: Some(fvf) })));
            }
            Err(error) => self.defer(error.into()),
        }
    }

    /// The flags that describe vertices, unless a declaration does.
    #[doc(alias = "GetFVF")]
    #[inline]
    pub fn get_fvf(&self) -> Option<Fvf> {
        self.state.vertex_format.as_ref()?.fvf
    }

    /// Describes the vertices of all streams.
    #[doc(alias = "SetVertexDeclaration", alias = "IASetInputLayout")]
    #[inline]
    pub fn set_vertex_declaration(&mut self, declaration: &VertexDeclaration) {
        let is_set =
            self.state.declaration().is_some_and(|set| set.is_clone_of(declaration)) && self.get_fvf().is_none();
        if !is_set || self.recording.is_some() {
            self.apply(&Change::VertexFormat(Some(VertexFormat { declaration: declaration.clone(), fvf: None })));
        }
    }

    /// The declaration that is set, or that the flags come to.
    #[doc(alias = "GetVertexDeclaration")]
    pub fn get_vertex_declaration(&self) -> Option<VertexDeclaration> {
        self.state.declaration().cloned()
    }

    /// Binds a whole buffer to one of 16 streams, or with `None` unbinds it.
    ///
    /// The stride is the size of the type that the buffer was made from. If it was made empty, or from something
    /// smaller than a vertex such as bytes, the stride is the size that the declaration gives the stream.
    #[doc(alias = "SetStreamSource")]
    #[inline(always)]
    pub fn set_stream_source<'a>(&mut self, stream: u32, buffer: impl Into<Option<&'a VertexBuffer>>) {
        let buffer = buffer.into();
        self.bind_stream(stream, buffer, 0, Stride::of_type(buffer.map_or(0, |buffer| buffer.0.info().vertex_size)));
    }

    /// Binds a buffer from a byte on, with a stride in bytes. With a stride of 0, every vertex has the same element.
    #[doc(alias = "IASetVertexBuffers")]
    #[inline(always)]
    pub fn set_stream_source_at<'a>(
        &mut self,
        stream: u32,
        buffer: impl Into<Option<&'a VertexBuffer>>,
        offset: u32,
        stride: u32,
    ) {
        self.bind_stream(stream, buffer.into(), offset, Stride::exactly(stride));
    }

    #[inline(always)]
    fn bind_stream(&mut self, stream: u32, buffer: Option<&VertexBuffer>, offset: u32, stride: Stride) {
        if self.exists("stream", stream, MAX_STREAMS)
            && let Some(buffer) = self.id_to_bind(|all| &mut all.buffers, buffer.map(|buffer| &buffer.0))
        {
            self.change(move || Change::Stream(stream as u8, Stream { buffer, offset, stride }));
        }
    }

    /// A stream's buffer, offset and stride.
    #[doc(alias = "GetStreamSource")]
    pub fn get_stream_source(&self, stream: u32) -> Option<(VertexBuffer, u32, u32)> {
        let Stream { buffer, offset, stride } = *self.state.streams.get(stream as usize)?;
        let size = self.state.declaration().map_or(0, |declaration| declaration.vertex_size(stream));
        Some((VertexBuffer(self.resources.buffers.handle(buffer)?), offset, stride.for_vertices_of(size)))
    }

    /// Sets how a stream advances, for instancing.
    #[doc(alias = "SetStreamSourceFreq")]
    pub fn set_stream_source_freq(&mut self, stream: u32, frequency: StreamFrequency) {
        if self.exists("stream", stream, MAX_STREAMS) {
            self.apply(&Change::Frequency(stream as u8, frequency));
        }
    }

    /// How a stream advances.
    #[doc(alias = "GetStreamSourceFreq")]
    pub fn get_stream_source_freq(&self, stream: u32) -> StreamFrequency {
        self.state.frequencies.get(stream as usize).copied().unwrap_or_default()
    }

    /// Binds the index buffer, or with `None` unbinds it.
    #[doc(alias = "SetIndices", alias = "IASetIndexBuffer")]
    #[inline(always)]
    pub fn set_indices<'a>(&mut self, buffer: impl Into<Option<&'a IndexBuffer>>) {
        if let Some(id) = self.id_to_bind(|all| &mut all.buffers, buffer.into().map(|buffer| &buffer.0)) {
            self.change(move || Change::Indices(id));
        }
    }

    /// The index buffer.
    #[doc(alias = "GetIndices")]
    pub fn get_indices(&self) -> Option<IndexBuffer> {
        self.resources.buffers.handle(self.state.indices).map(IndexBuffer)
    }

    /// Sets a render target, or with `None` removes it. With Direct3D 9's conventions, setting target 0 also makes
    /// the viewport and the scissor rectangle cover it. Without any target, draws write depth and stencil alone.
    ///
    /// # Errors
    /// If the surface is not a render target of this device, or the index is not below `Caps::max_render_targets`.
    #[doc(alias = "SetRenderTarget", alias = "OMSetRenderTargets")]
    pub fn set_render_target<'a>(&mut self, index: u32, surface: impl Into<Option<&'a Surface>>) -> Result<()> {
        let (surface, count) = (surface.into(), self.recorder.gpu.caps.max_render_targets);
        if index >= count {
            return Err(invalid!("there is no render target {index}; the last is {}", count - 1));
        }
        self.state.targets[index as usize] = self.attachable(surface, TextureUsage::RenderTarget)?;
        if let (0, Some(surface), Conventions::Direct3D9) = (index, surface, self.state.conventions) {
            self.cover(surface);
        }
        Ok(())
    }

    pub(super) fn cover(&mut self, surface: &Surface) {
        self.state.apply(&Change::Viewport(Viewport::of_size(surface.size())));
        self.state.apply(&Change::Scissor(Rect::of_size(surface.size())));
    }

    /// A render target.
    #[doc(alias = "GetRenderTarget")]
    pub fn get_render_target(&self, index: u32) -> Option<Surface> {
        self.resources.surface((*self.state.targets.get(index as usize)?)?)
    }

    /// Sets the depth-stencil surface, or with `None` removes it. It may be larger than the render targets.
    ///
    /// # Errors
    /// If the surface is not a depth-stencil surface of this device.
    #[doc(alias = "SetDepthStencilSurface")]
    pub fn set_depth_stencil_surface<'a>(&mut self, surface: impl Into<Option<&'a Surface>>) -> Result<()> {
        self.state.depth = self.attachable(surface.into(), TextureUsage::DepthStencil)?;
        Ok(())
    }

    /// The depth-stencil surface.
    #[doc(alias = "GetDepthStencilSurface")]
    pub fn get_depth_stencil_surface(&self) -> Option<Surface> {
        self.resources.surface(self.state.depth?)
    }

    fn attachable(&mut self, surface: Option<&Surface>, usage: TextureUsage) -> Result<Option<SurfaceId>> {
        self.state.dirty |= Dirty::TARGETS;
        match surface {
            Some(surface) if surface.info().usage != usage => {
                Err(invalid!("{} lacks `TextureUsage::{usage:?}`", surface.name()))
            }
            _ => surface.map(|surface| self.surface_id(surface)).transpose(),
        }
    }

    pub(super) fn surface_id(&mut self, surface: &Surface) -> Result<SurfaceId> {
        self.id_of(|all| &mut all.textures, &surface.texture.0)?;
        self.resources.surface_id(surface)
    }

    /// None if the resource is another device's, which the next draw then says.
    #[inline(always)]
    pub(crate) fn id_to_bind<R: Resource>(
        &mut self,
        table: fn(&mut Resources) -> &mut Table<R>,
        handle: Option<&Handle<R>>,
    ) -> Option<Id> {
        let Some(handle) = handle else { return Some(Id::NONE) };
        table(&mut self.resources).known(handle).or_else(|| self.adopt_to_bind(table, handle))
    }

    #[cold]
    #[inline(never)]
    fn adopt_to_bind<R: Resource>(
        &mut self,
        table: fn(&mut Resources) -> &mut Table<R>,
        handle: &Handle<R>,
    ) -> Option<Id> {
        self.id_of(table, handle).map_err(|error| self.defer(error)).ok()
    }
}
