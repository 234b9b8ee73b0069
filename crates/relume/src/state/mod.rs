//! The state that calls set and draws read. It is plain data, which names resources by [`Id`].

mod change;
mod dirty;
mod fingerprint;
mod registers;

use std::collections::BTreeMap;

use glam::{Mat4, Vec4};
use relume_types::*;

pub(crate) use change::{Change, StateKey};
pub(crate) use dirty::Dirty;
pub(crate) use registers::*;

use crate::Conventions;
use crate::resource::{Id, SurfaceId};
use crate::variant::MAX_TARGETS;
use crate::variant::geometry::STREAM_TARGETS;

/// The pixel stage's samplers, then the vertex stage's.
pub(crate) const SLOTS: usize = 2 * SAMPLERS_PER_STAGE as usize;
pub(crate) const CLIP_PLANES: usize = 6;
/// How many lights can be enabled at once.
pub(crate) const ACTIVE_LIGHTS: usize = 8;

/// A sampler's index among the [`SLOTS`], if it exists.
#[inline(always)]
pub(crate) const fn slot_of(sampler: Sampler) -> Option<u8> {
    match sampler {
        Sampler::Pixel(index @ 0..SAMPLERS_PER_STAGE) => Some(index as u8),
        Sampler::Vertex(index @ 0..SAMPLERS_PER_STAGE) => Some((SAMPLERS_PER_STAGE + index) as u8),
        _ => None,
    }
}

/// A programmable stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ShaderStage {
    Vertex,
    Pixel,
    Geometry,
}

/// How a vertex stream advances.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum StreamFrequency {
    /// With each vertex.
    #[default]
    PerVertex,
    /// With each vertex. On stream 0, it makes indexed draws repeat for this many instances.
    #[doc(alias = "D3DSTREAMSOURCE_INDEXEDDATA")]
    IndexedData(u32),
    /// Once in this many instances.
    #[doc(alias = "D3DSTREAMSOURCE_INSTANCEDATA")]
    InstanceData(u32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stream {
    pub(crate) buffer: Id,
    pub(crate) offset: u32,
    pub(crate) stride: Stride,
}

/// The bytes from one element of a stream to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stride(u64);

impl Stride {
    const GUESSED: u64 = 1 << 32;

    #[inline(always)]
    pub(crate) const fn exactly(bytes: u32) -> Self {
        Self(bytes as u64)
    }

    /// The size of the type that a buffer was made from. If that is too small to be a vertex, the vertices are packed.
    #[inline(always)]
    pub(crate) const fn of_type(bytes: u32) -> Self {
        Self(bytes as u64 | Self::GUESSED)
    }

    pub(crate) fn for_vertices_of(self, size: u32) -> u32 {
        if self.0 & Self::GUESSED == 0 { self.0 as u32 } else { size.max(self.0 as u32) }
    }
}

/// A vertex declaration, and the flexible vertex format that it came from.
#[derive(Clone, Debug)]
pub(crate) struct VertexFormat {
    pub(crate) declaration: VertexDeclaration,
    pub(crate) fvf: Option<Fvf>,
}

pub(crate) struct State {
    /// What has changed since the plan last followed the state.
    pub(crate) dirty: Dirty,
    /// More of that, which shows in the fingerprint or in the fixed-function constants, so that a batch can follow it.
    pub(crate) covered: Dirty,
    pub(crate) fingerprint: u64,
    /// A bit for each slot whose texture has changed since the last draw.
    pub(crate) changed_textures: u32,
    pub(crate) registers: Registers,
    pub(crate) streams: [Stream; MAX_STREAMS],
    pub(crate) frequencies: [StreamFrequency; MAX_STREAMS],
    pub(crate) indices: Id,
    pub(crate) vertex_format: Option<VertexFormat>,
    /// Whether that has positions in pixels.
    pub(crate) is_pretransformed: bool,
    pub(crate) shaders: [Id; 3],
    pub(crate) textures: [Id; SLOTS],
    pub(crate) samplers: [SamplerStates; SLOTS],
    pub(crate) render: RenderStates,
    pub(crate) stages: [TextureStageStates; TEXTURE_STAGES],
    pub(crate) view: Mat4,
    pub(crate) projection: Mat4,
    pub(crate) texture_matrices: [Mat4; TEXTURE_STAGES],
    pub(crate) material: Material,
    pub(crate) lights: BTreeMap<u32, Light>,
    /// The indices of the enabled lights: those that shine in order, then those that came too late. All are in `lights`.
    pub(crate) enabled_lights: Vec<u32>,
    pub(crate) clip_planes: [Vec4; CLIP_PLANES],
    pub(crate) viewport: Viewport,
    pub(crate) scissor: Rect,
    pub(crate) targets: [Option<SurfaceId>; MAX_TARGETS],
    pub(crate) depth: Option<SurfaceId>,
    pub(crate) stream_targets: [Id; STREAM_TARGETS],
    /// What Direct3D 10's draws make.
    pub(crate) topology: Primitive,
    pub(crate) conventions: Conventions,
}

impl State {
    /// Direct3D's defaults, with no targets.
    pub(crate) fn new(conventions: Conventions) -> Box<Self> {
        let (mut render, mut sampler) = (RenderStates::default(), SamplerStates::default());
        if conventions == Conventions::Direct3D10 {
            render.z_func = Compare::Less;
            [sampler.address_u, sampler.address_v, sampler.address_w] = [Address::Clamp; 3];
            [sampler.mag_filter, sampler.min_filter, sampler.mip_filter] = [Filter::Linear; 3];
        }
        Box::new(Self {
            dirty: Dirty::all(),
            covered: Dirty::empty(),
            fingerprint: 0,
            changed_textures: u32::MAX,
            registers: Registers::new(),
            streams: Default::default(),
            frequencies: Default::default(),
            indices: Id::NONE,
            vertex_format: None,
            is_pretransformed: false,
            shaders: [Id::NONE; 3],
            textures: [Id::NONE; SLOTS],
            samplers: [sampler; SLOTS],
            render,
            stages: std::array::from_fn(TextureStageStates::of_stage),
            view: Mat4::IDENTITY,
            projection: Mat4::IDENTITY,
            texture_matrices: [Mat4::IDENTITY; TEXTURE_STAGES],
            material: Material::default(),
            lights: BTreeMap::new(),
            enabled_lights: Vec::new(),
            clip_planes: [Vec4::ZERO; CLIP_PLANES],
            viewport: Viewport::of_size([0, 0]),
            scissor: Rect::default(),
            targets: [None; MAX_TARGETS],
            depth: None,
            stream_targets: Default::default(),
            topology: Primitive::TriangleList,
            conventions,
        })
    }

    /// Makes the next draw derive everything anew.
    pub(crate) fn invalidate(&mut self) {
        self.dirty = Dirty::all();
        self.changed_textures = u32::MAX;
        self.registers.changed = Regions::ALL;
    }

    pub(crate) fn declaration(&self) -> Option<&VertexDeclaration> {
        self.vertex_format.as_ref().map(|format| &format.declaration)
    }

    /// The lights that shine: the first eight of those enabled.
    pub(crate) fn active_lights(&self) -> impl Iterator<Item = &Light> {
        self.enabled_lights.iter().take(ACTIVE_LIGHTS).filter_map(|index| self.lights.get(index))
    }

    /// The pixels that draws and clears may touch.
    pub(crate) fn drawable_rect(&self) -> Rect {
        let viewport = self.viewport.rect();
        if self.render.scissor_test_enable { viewport.intersection(self.scissor) } else { viewport }
    }

    /// Whether stream output has a buffer to write to.
    pub(crate) fn streams_out(&self) -> bool {
        self.stream_targets.iter().any(|buffer| !buffer.is_none())
    }

    /// Every resource that is bound.
    pub(crate) fn resources(&self) -> impl Iterator<Item = Id> {
        let surfaces = self.targets.iter().chain([&self.depth]).flatten().map(|surface| surface.texture);
        let buffers = self.streams.iter().map(|stream| stream.buffer).chain([self.indices]).chain(self.stream_targets);
        surfaces.chain(buffers).chain(self.shaders).chain(self.textures)
    }
}
