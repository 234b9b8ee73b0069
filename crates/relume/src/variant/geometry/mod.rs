//! Variants with a geometry shader, which wgpu has no stage for.
//!
//! One *run* fetches a primitive's vertices from storage buffers, and calls the vertex shader for each and then the
//! geometry shader. There are three ways to use what runs emit:
//!
//! | module | does |
//! |---|---|
//! | [`Route::InVertexStage`], [`Route::Quads`] | each vertex of the draw repeats a run, and keeps one emitted vertex |
//! | [`build_stream`] | compute shaders write the runs' primitives to a buffer, in order and without gaps |
//! | [`Route::Replay`] | draws a buffer that was written so |
//!
//! Constants and samplings are numbered through the vertex shader's, the geometry shader's, then the pixel shader's.
//! Draws have no record. Group 3 holds:
//!
//! | binding | holds |
//! |---|---|
//! | 0 | the [`Job`] |
//! | 1 | what the [`Guide`] reads |
//! | 2 to 4 | in compute shaders: the buffer that they write, its [`Progress`], and the runs' counts |
//! | 5 + n | stream n of the [`Assembly`] |

mod assembly;
mod raster;
mod stage;
mod stream;

use bytemuck::{Pod, Zeroable};
use relume_fx::shader::Shader;
use relume_types::{MAX_STREAMS, Primitive};
use smallvec::SmallVec;

pub(crate) use raster::Route;
pub(crate) use stage::{GeometryStage, Output};
pub(crate) use stream::{GROUP_SIZE, MOST_RUNS, Packing, STREAM_TARGETS};

use super::hooks::Placed;
use super::link::Link;
use super::{Layout, VariantKey, compile, pixel};
use crate::Result;

/// The bindings of group 3.
pub(crate) mod binding {
    pub(crate) const JOB: u32 = 0;
    pub(crate) const GUIDE: u32 = 1;
    pub(crate) const OUTPUT: u32 = 2;
    pub(crate) const PROGRESS: u32 = 3;
    pub(crate) const COUNTS: u32 = 4;
    pub(crate) const STREAMS: u32 = 5;
}

/// What says which vertices a draw has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Guide {
    Sequence,
    Indices16,
    Indices32,
    /// Indices that cut strips. Each primitive has three words: the place of its strip's first index, its number in
    /// the strip, and the strip's primitives. The indices are 32 bits wide.
    CutStrips,
    /// The [`Progress`] of stream 0's buffer: as many vertices as stream output has written there.
    Progress,
}

/// How a run's number becomes a primitive of the draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Walk {
    pub(crate) primitive: Primitive,
    pub(crate) guide: Guide,
    pub(crate) is_instanced: bool,
}

/// How a run finds its vertices.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Assembly {
    pub(crate) walk: Walk,
    /// The stream and the byte offset of each attribute, by its location.
    pub(crate) elements: SmallVec<(u8, u16), 8>,
    /// For each stream, how many instances share an element, or `None` if it steps by vertex.
    pub(crate) step_rates: SmallVec<Option<u32>, 2>,
}

/// The runs of one draw or dispatch. `job.wgsl` declares the same.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Job {
    pub(crate) first_run: u32,
    pub(crate) runs: u32,
    /// Of one instance. With [`Guide::Progress`], the most that there can be.
    pub(crate) primitives: u32,
    /// The place in the guide at which the draw starts.
    pub(crate) first_index: u32,
    /// The layer that is being drawn, and how many the target has.
    pub(crate) layer: u32,
    pub(crate) layers: u32,
    /// The word of the output buffer at which to start, or [`Job::APPEND`].
    pub(crate) start: u32,
    /// The words that the output buffer holds.
    pub(crate) capacity: u32,
    /// For each stream, the word at which the draw's element 0 would lie, and the words from one to the next.
    pub(crate) streams: [[u32; 4]; MAX_STREAMS],
    /// With [`Guide::Progress`], stream 0's offset and stride in bytes.
    pub(crate) drawn: [u32; 4],
}

impl Job {
    /// Go on where the last output to the buffer ended.
    pub(crate) const APPEND: u32 = u32::MAX;
}

/// What stream output has written to a buffer. It stays on the GPU, and starts as an indirect draw's arguments.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Progress {
    /// The vertices of the last job, then 1, 0 and 0.
    draw: [u32; 4],
    /// The words at which the last job's output starts and ends.
    start: u32,
    end: u32,
}

/// The shaders of a draw.
#[derive(Clone, Copy)]
pub(crate) struct Shaders<'a> {
    pub(crate) vertex: &'a Shader,
    pub(crate) geometry: &'a Shader,
    pub(crate) pixel: &'a Shader,
}

/// The vertex and the pixel module that rasterise a geometry shader's output.
pub(crate) fn build(
    shaders: Shaders,
    layout: &Layout,
    key: &VariantKey,
    assembly: &Assembly,
    route: Route,
) -> Result<[naga::Module; 2]> {
    let vertex = Placed::first(shaders.vertex, layout, key);
    let geometry = vertex.then(shaders.geometry);
    let pixel = geometry.then(shaders.pixel);
    let link = Link::new(shaders.geometry, &pixel)?;
    let text = raster::write(&vertex, &geometry, &link, assembly, route)?;
    Ok([compile(&text, shaders.geometry)?, compile(&pixel::write(&pixel, &link), shaders.pixel)?])
}

/// The module whose entry points `count`, `sum` and `fill` write a geometry shader's output to a buffer.
pub(crate) fn build_stream(
    shaders: Shaders,
    layout: &Layout,
    key: &VariantKey,
    assembly: &Assembly,
    packing: &Packing,
) -> Result<naga::Module> {
    let vertex = Placed::first(shaders.vertex, layout, key);
    let geometry = vertex.then(shaders.geometry);
    compile(
        &(assembly::write(&vertex, &geometry, assembly)? + &stream::write(shaders.geometry, packing)),
        shaders.geometry,
    )
}
