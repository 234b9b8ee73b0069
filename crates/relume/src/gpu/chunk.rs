//! A stretch of recorded work, which one thread encodes and submits.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use relume_types::{Color, Rect, Viewport};
use smallvec::SmallVec;

use super::{JobGroup, Page, Pipeline, StreamJob};
use crate::IndexFormat;
use crate::state::Row;

/// The most records that one binding of them reaches.
pub(crate) const MOST_RECORDS: u32 = 1 << 16;

/// One draw as an indexed indirect call reads it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct DrawArgs {
    /// Indices, or vertices in a draw without them.
    pub(crate) count: u32,
    pub(crate) instances: u32,
    pub(crate) first: u32,
    pub(crate) base_vertex: i32,
    /// The first instance, which in a merged draw is the number of its record.
    pub(crate) record: u32,
}

/// Where vertices or indices are.
pub(crate) enum Memory {
    Block(wgpu::Buffer),
    /// Among the chunk's own.
    Chunk,
    /// In the buffer that counts from 0, from which an instance learns its record's number.
    Counting,
}

/// A place in a texture.
#[derive(Clone)]
pub(crate) struct Spot {
    pub(crate) texture: wgpu::Texture,
    pub(crate) level: u32,
    /// The column, the row, and the layer or slice.
    pub(crate) origin: [u32; 3],
}

impl Spot {
    pub(crate) fn info(&self) -> wgpu::TexelCopyTextureInfo<'_> {
        let [x, y, z] = self.origin;
        wgpu::TexelCopyTextureInfo {
            mip_level: self.level,
            origin: wgpu::Origin3d { x, y, z },
            ..self.texture.as_image_copy()
        }
    }
}

pub(crate) const fn extent([width, height]: [u32; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}

/// Work outside a render pass. Ranges and offsets count in the chunk's uploads.
pub(crate) enum Transfer {
    WriteBuffer {
        from: Range<u64>,
        to: wgpu::Buffer,
        offset: u64,
    },
    WriteTexture {
        from: u64,
        pitch: u32,
        to: Spot,
        size: [u32; 2],
    },
    CopyTexture {
        from: Spot,
        to: Spot,
        size: [u32; 2],
    },
    ReadTexture {
        from: Spot,
        to: wgpu::Buffer,
        pitch: u32,
        size: [u32; 2],
    },
    ReadBuffer {
        from: wgpu::Buffer,
        to: wgpu::Buffer,
    },
    Resolve {
        from: wgpu::TextureView,
        to: wgpu::TextureView,
    },
    /// Has a geometry shader write to a buffer.
    Stream(Box<StreamJob>),
    /// Writes one of the chunk's timestamps.
    Timestamp(u32),
}

pub(crate) struct ColorTarget {
    pub(crate) view: wgpu::TextureView,
    pub(crate) clear: Option<Vec4>,
}

pub(crate) struct DepthTarget {
    pub(crate) view: wgpu::TextureView,
    pub(crate) clear_depth: Option<f32>,
    pub(crate) clear_stencil: Option<u32>,
    pub(crate) read_only: bool,
}

pub(crate) struct Pass {
    pub(crate) colors: SmallVec<Option<ColorTarget>, 4>,
    pub(crate) depth: Option<DepthTarget>,
    /// Its share of the chunk's commands.
    pub(crate) commands: Range<usize>,
}

#[expect(clippy::large_enum_variant, reason = "a box would be an allocation in every frame")]
pub(crate) enum Step {
    Transfer(Transfer),
    Pass(Pass),
}

/// Work inside a render pass.
pub(crate) enum Command {
    /// One of the chunk's pipelines.
    Pipeline(u32),
    /// The first row of the shared block, and that of the records in reach.
    Constants {
        shared: u32,
        records: u32,
    },
    Textures(wgpu::BindGroup),
    /// One of the chunk's pages.
    Page(u32),
    Vertices {
        slot: u32,
        memory: Memory,
        offset: u32,
    },
    Indices(Memory, IndexFormat),
    Viewport(Viewport),
    Scissor(Rect),
    StencilReference(u32),
    BlendFactor(Color),
    /// Some of the chunk's draws.
    Draws {
        range: Range<u32>,
        indexed: bool,
        indirect: bool,
    },
    /// One of the chunk's job groups, and the row of the job among the shared blocks.
    Job {
        group: u32,
        row: u32,
    },
    /// A draw whose arguments the GPU has written.
    DrawWritten(wgpu::Buffer),
    /// One of the chunk's occlusion counts.
    BeginCount(u32),
    EndCount,
    Marker(Arc<str>),
}

/// A query's result. It is complete when no chunk and no callback holds it any more.
pub(crate) type Answer = Arc<AtomicU64>;

#[derive(Default)]
pub(crate) struct Chunk {
    pub(crate) records: Vec<Row>,
    pub(crate) draws: Vec<DrawArgs>,
    pub(crate) vertices: Vec<u8>,
    pub(crate) indices: Vec<u32>,
    pub(crate) shared: Vec<Row>,
    pub(crate) uploads: Vec<u8>,
    /// Uploads to resources that no step before them reads, which need not interrupt a pass.
    pub(crate) prologue: Vec<Transfer>,
    pub(crate) steps: Vec<Step>,
    pub(crate) commands: Vec<Command>,
    pub(crate) pipelines: Vec<Arc<Pipeline>>,
    pub(crate) pages: Vec<Arc<Page>>,
    pub(crate) job_groups: Vec<JobGroup>,
    /// For each occlusion count, the queries that were open.
    pub(crate) counts: Vec<SmallVec<Answer, 1>>,
    pub(crate) timestamps: Vec<Answer>,
    pub(crate) events: Vec<Answer>,
}

/// A chunk that has grown past this gives its memory back.
const MOST_KEPT_BYTES: usize = 16 << 20;

impl Chunk {
    pub(crate) fn is_empty(&self) -> bool {
        self.prologue.is_empty() && self.steps.is_empty() && self.events.is_empty()
    }

    /// What the GPU needs a copy of, in the order in which it lies there.
    pub(super) fn sections(&self) -> [&[u8]; 6] {
        use bytemuck::cast_slice as bytes;
        [
            bytes(&self.records),
            bytes(&self.shared),
            bytes(&self.draws),
            &self.vertices,
            bytes(&self.indices),
            &self.uploads,
        ]
    }

    pub(crate) fn bytes(&self) -> usize {
        self.sections().iter().map(|section| section.len()).sum()
    }

    /// Empties it for another use.
    pub(super) fn clear(&mut self) {
        if self.bytes() > MOST_KEPT_BYTES {
            *self = Self::default();
        }
        macro_rules! clear {
            ($($list:ident)*) => {{
                let Self { $($list),* } = self;
                $($list.clear();)*
            }};
        }
        clear!(records draws vertices indices shared uploads prologue steps commands pipelines pages job_groups counts timestamps events);
    }
}
