//! Checking that a draw stays inside its buffers, and finding the vertices that it reads.

use std::ops::RangeInclusive;

use super::Recorder;
use super::assembly::is_strip;
use super::draw::{Draw, Elements};
use crate::plan::{Feed, Step};
use crate::resource::{Indices, Resources};
use crate::state::State;
use crate::{Conventions, Error, Result};

/// A draw whose ranges have been checked.
pub(super) struct Checked<'a> {
    pub(super) draw: &'a Draw<'a>,
    /// The numbers of the vertices that it reads.
    pub(super) vertices: RangeInclusive<u32>,
    /// Whether its largest possible index ends a strip, and whether that index may be among its own.
    pub(super) cuts: bool,
    pub(super) has_cut_index: bool,
}

impl Draw<'_> {
    /// What is added to an index, or to a place in the draw, to give a vertex's number.
    pub(super) fn base(&self) -> i64 {
        match self.elements {
            Elements::Vertices { first } => first.into(),
            Elements::Indices { base_vertex, .. } => base_vertex.into(),
            Elements::UserIndices(_) => 0,
        }
    }

    pub(super) fn indices<'a>(&'a self, state: &State, resources: &'a Resources) -> Option<Indices<'a>> {
        match self.elements {
            Elements::Vertices { .. } => None,
            Elements::Indices { first, .. } => {
                Some(resources.buffers[state.indices].indices(first..first + self.count))
            }
            Elements::UserIndices(indices) => Some(indices),
        }
    }

    /// The bytes of a stream from its offset on.
    pub(super) fn stream<'a>(&'a self, feed: &Feed, state: &State, resources: &'a Resources) -> Result<&'a [u8]> {
        let stream = state.streams[feed.stream];
        let bound = || {
            resources
                .buffers
                .get(stream.buffer)
                .map(|buffer| buffer.contents().get(stream.offset as usize..).unwrap_or_default())
        };
        (self.user_vertices.filter(|_| feed.stream == 0).or_else(bound)).ok_or_else(|| Error::NotBound {
            what: format!("buffer in stream {}", feed.stream),
            setter: "set_stream_source",
        })
    }

    /// The element of an instance stream for an instance.
    pub(super) fn element(&self, instance: u32, rate: u32) -> i64 {
        i64::from(self.first_instance) + i64::from(instance / rate)
    }
}

impl Recorder {
    /// In an arena, a draw that ran past its buffer would draw a neighbour's. Gives none if there is nothing to draw.
    #[inline]
    pub(super) fn check<'a>(
        &self,
        state: &State,
        resources: &mut Resources,
        draw: &'a Draw,
    ) -> Result<Option<Checked<'a>>> {
        let cuts = state.conventions == Conventions::Direct3D10 && is_strip(draw.primitive);
        let (mut has_cut_index, base) = (false, draw.base());
        let bounds = match draw.elements {
            Elements::Vertices { .. } => Some([0, draw.count - 1]),
            Elements::UserIndices(indices) => indices.bounds(cuts),
            Elements::Indices { first, .. } => {
                let not_bound = || Error::NotBound { what: "index buffer".to_owned(), setter: "set_indices" };
                let buffer = resources.buffers.get_mut(state.indices).ok_or_else(not_bound)?;
                let (format, end) = (buffer.index_format(), u64::from(first) + u64::from(draw.count));
                let (length, largest) = (buffer.info.size / format.size(), buffer.max_index);
                if end > length.into() {
                    let resource = format!("{}, which has {length} indices", resources.buffers.name(state.indices));
                    return Err(Error::OutOfRange {
                        what: format!("a draw of indices {first} to {}", end - 1),
                        resource,
                    });
                }
                has_cut_index = largest == format.cut();
                // The buffer's largest index nearly always settles it, without a look at those of the draw.
                let roughly = [0, largest].map(|index| base + i64::from(index));
                if !has_cut_index
                    && self.all_resident(state, resources)
                    && self.check_vertices(state, resources, draw, roughly).is_ok()
                {
                    Some([0, largest])
                } else {
                    resources.buffers[state.indices].index_bounds(first..end as u32, cuts)
                }
            }
        };
        let Some(bounds) = bounds else { return Ok(None) };
        let [least, most] = bounds.map(|index| base + i64::from(index));
        self.check_vertices(state, resources, draw, [least, most])
            .map_err(|overrun| overrun.into_error(state, resources, draw))?;
        Ok(Some(Checked { draw, vertices: least as u32..=most as u32, cuts, has_cut_index }))
    }

    #[inline]
    pub(super) fn all_resident(&self, state: &State, resources: &Resources) -> bool {
        let is_resident = |feed: &Feed| {
            resources.buffers.get(state.streams[feed.stream].buffer).is_some_and(|buffer| buffer.stale.is_empty())
        };
        self.plan.input().feeds.iter().all(|feed| feed.is_direct && is_resident(feed))
    }

    #[inline]
    fn check_vertices(
        &self,
        state: &State,
        resources: &Resources,
        draw: &Draw,
        [least, most]: [i64; 2],
    ) -> Result<(), Overrun> {
        if least < 0 || most > i32::MAX.into() {
            return Err(Overrun::Numbers(if least < 0 { least } else { most }));
        }
        for feed in &self.plan.input().feeds {
            let last = match feed.step {
                Step::Vertex => most,
                Step::Instances(rate) => draw.element(draw.instances - 1, rate),
            };
            let length = draw.stream(feed, state, resources).map_err(|error| Overrun::Unbound(error.into()))?.len();
            if (last as u64).saturating_mul(feed.stride.into()).saturating_add(feed.size.into()) > length as u64 {
                return Err(Overrun::Stream { stream: feed.stream, last, stride: feed.stride, length });
            }
        }
        Ok(())
    }
}

/// How a draw leaves its streams. Only one that is reported is put into words.
enum Overrun {
    Numbers(i64),
    Unbound(Box<Error>),
    Stream { stream: usize, last: i64, stride: u32, length: usize },
}

impl Overrun {
    #[cold]
    fn into_error(self, state: &State, resources: &Resources, draw: &Draw) -> Error {
        match self {
            Self::Unbound(error) => *error,
            Self::Numbers(vertex) => {
                Error::OutOfRange { what: format!("a draw of vertex {vertex}"), resource: "its streams".to_owned() }
            }
            Self::Stream { stream, last, stride, length } => {
                let name = match draw.user_vertices.filter(|_| stream == 0) {
                    Some(_) => "the vertices that were given".to_owned(),
                    None => resources.buffers.name(state.streams[stream].buffer).to_string(),
                };
                let what = format!("a draw of element {last}, with a stride of {stride},");
                Error::OutOfRange { what, resource: format!("{name}, with {length} bytes in stream {stream}") }
            }
        }
    }
}
