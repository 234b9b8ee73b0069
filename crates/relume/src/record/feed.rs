//! Where the GPU finds a draw's vertices and indices: in an arena, or copied into the chunk.

use relume_types::Primitive;
use smallvec::SmallVec;

use super::Recorder;
use super::assembly::{append_list, corner_count, is_strip, list_of, native};
use super::draw::{Draw, Elements, Treatment};
use super::ranges::Checked;
use super::tape::{Joining, Place};
use crate::error::unsupported;
use crate::gpu::DrawArgs;
use crate::plan::{Companions, Feed, Step, Topology};
use crate::resource::{BufferData, Indices, Resources};
use crate::state::State;
use crate::variant::Points;
use crate::{IndexFormat, Result};

/// The most bytes that one draw may add to a chunk.
const MOST_COPIED_BYTES: u64 = 256 << 20;

/// The place and the offset of each slot from 1 on.
type Slots = SmallVec<(Place, u32), 2>;

/// What a draw binds and sends.
pub(super) struct Geometry {
    pub(super) vertices: Slots,
    pub(super) indices: Option<(Place, IndexFormat)>,
    pub(super) args: DrawArgs,
    pub(super) topology: Topology,
    pub(super) joining: Joining,
}

impl Recorder {
    /// Uploads or copies what the draw reads.
    #[inline]
    pub(super) fn feed(
        &mut self,
        state: &State,
        resources: &mut Resources,
        checked: &Checked,
        treatment: Treatment,
    ) -> Result<Geometry> {
        let draw = checked.draw;
        if treatment.companions != Companions::None
            || treatment.points != Points::Plain
                && (draw.is_indexed() || draw.instances > 1 || treatment.as_points || self.plan.input().is_instanced)
        {
            return self.take_apart(state, resources, checked, treatment);
        }
        let (vertices, shift, is_streamed) = self.place_vertices(state, resources, checked, treatment)?;
        let mut args = DrawArgs { count: draw.count, instances: draw.instances, first: 0, base_vertex: 0, record: 0 };
        let base = draw.base() + shift;
        if treatment.points != Points::Plain {
            (args.count, args.instances) = (4, draw.count);
            return Ok(Geometry {
                vertices,
                indices: None,
                args,
                topology: treatment.quads(),
                joining: Joining::Never,
            });
        }

        let restarts_wrongly =
            checked.has_cut_index && (self.gpu.is_opengl() || is_strip(draw.primitive) && !checked.cuts);
        let as_it_is = !(is_streamed || treatment.as_points || treatment.flat_last || restarts_wrongly);
        let mut primitives = native(draw.primitive).filter(|_| as_it_is);
        let mut indices = None;
        match draw.elements {
            Elements::Vertices { .. } => args.first = base as u32,
            Elements::Indices { first, .. } if primitives.is_some() => {
                let buffer = &mut resources.buffers[state.indices];
                let format = buffer.index_format();
                if self.streams(buffer, draw.count * format.size()) {
                    primitives = None;
                } else {
                    self.upload_buffer(buffer, format.size())?;
                    let home = buffer.home.as_ref().expect("it was just uploaded");
                    (indices, args.first, args.base_vertex) =
                        (Some((Place::Block(home.block), format)), home.first + first, base as i32);
                }
            }
            _ => primitives = None,
        }
        if primitives.is_none() {
            limit(12 * u64::from(draw.count))?;
            let list = &mut self.tape.chunk.indices;
            let start = list.len();
            checked.append_list(list, draw.indices(state, resources), base, treatment);
            indices = Some((Place::Chunk, IndexFormat::U32));
            (args.first, args.count, args.base_vertex) = (start as u32, (list.len() - start) as u32, 0);
        }
        let primitives = primitives.unwrap_or(list_of(treatment.corners(draw.primitive)));
        let strip_indices = indices.map(|(_, format)| format).filter(|_| primitives.is_strip());
        let joining = if primitives.is_strip() { Joining::Strips } else { Joining::Lists };
        Ok(Geometry {
            vertices,
            indices,
            args,
            topology: Topology { primitives, strip_indices, points: Points::Plain, companions: Companions::None },
            joining,
        })
    }

    /// Whether a draw takes these bytes of a buffer along, to spare it an upload.
    #[inline(always)]
    pub(super) fn streams(&self, buffer: &mut BufferData, bytes: u32) -> bool {
        let streams = !buffer.stale.is_empty()
            && bytes <= buffer.credit
            && (buffer.info.dynamic || buffer.last_chunk == self.tape.number);
        if streams {
            buffer.credit -= bytes;
        }
        streams
    }

    /// Gives the bindings, what to add to a vertex's number, and whether the draw is a small one in the chunk.
    #[inline]
    fn place_vertices(
        &mut self,
        state: &State,
        resources: &mut Resources,
        checked: &Checked,
        treatment: Treatment,
    ) -> Result<(Slots, i64, bool)> {
        let (draw, least, most) = (checked.draw, *checked.vertices.start(), *checked.vertices.end());
        // Direct3D's vertex ids leave the base out, and expanded points step by instance from 0.
        let counts_from_base = self.plan.program().reads_ids || treatment.points != Points::Plain;
        if let Some(&Feed { stream, stride, size, .. }) = self.plan.input().lone_feed().filter(|_| !counts_from_base) {
            let (bytes, source) = ((most - least) * stride + size, state.streams[stream]);
            let is_users = draw.user_vertices.is_some() && stream == 0;
            if is_users || self.streams(&mut resources.buffers[source.buffer], bytes) {
                limit(bytes.into())?;
                let elements =
                    &draw.stream(&self.plan.input().feeds[0], state, resources)?[least as usize * stride as usize..];
                let first = append_vertices(&mut self.tape.chunk.vertices, &elements[..bytes as usize], stride);
                return Ok(([(Place::Chunk, 0)].into_iter().collect(), i64::from(first) - i64::from(least), true));
            }
            let buffer = &mut resources.buffers[source.buffer];
            self.upload_buffer(buffer, stride)?;
            if let Some((block, first)) = buffer.locate(source.offset, stride) {
                return Ok(([(Place::Block(block), 0)].into_iter().collect(), first.into(), false));
            }
        }

        let origin = if counts_from_base {
            draw.base()
        } else if self.all_resident(state, resources) {
            0
        } else {
            least.into()
        };
        let mut places = SmallVec::new();
        for index in 0..self.plan.input().feeds.len() {
            let &Feed { stream, stride, step, is_direct, .. } = &self.plan.input().feeds[index];
            let (first, count, rate) = match step {
                Step::Vertex => (origin, (i64::from(most) - origin + 1) as u64, 1),
                Step::Instances(rate) => (draw.first_instance.into(), draw.instances.into(), rate),
            };
            let source = state.streams[stream];
            let in_place = is_direct
                && first >= 0
                && source.offset.is_multiple_of(4)
                && !(draw.user_vertices.is_some() && stream == 0);
            let bytes = count.saturating_mul(stride.into()).try_into().unwrap_or(u32::MAX);
            places.push(if in_place && !self.streams(&mut resources.buffers[source.buffer], bytes) {
                let buffer = &mut resources.buffers[source.buffer];
                self.upload_buffer(buffer, stride)?;
                let home = buffer.home.as_ref().expect("it was just uploaded");
                (Place::Block(home.block), home.offset + source.offset + first as u32 * stride)
            } else {
                let feed = &self.plan.input().feeds[index];
                let elements = (0..count).map(|element| first + element as i64 / i64::from(rate));
                gather(&mut self.tape.chunk.vertices, feed, draw.stream(feed, state, resources)?, count, elements)?
            });
        }
        Ok((places, -origin, false))
    }

    /// Copies each vertex of each primitive of each instance: for points that become quads, and for `WRAPn`.
    #[cold]
    fn take_apart(
        &mut self,
        state: &State,
        resources: &Resources,
        checked: &Checked,
        treatment: Treatment,
    ) -> Result<Geometry> {
        let (draw, size) = (checked.draw, corner_count(checked.draw.primitive));
        limit((12 * u64::from(draw.count)).saturating_mul(draw.instances.into()))?;
        self.corners.clear();
        checked.append_list(&mut self.corners, draw.indices(state, resources), draw.base(), treatment);
        let (corners, count) = (&self.corners, self.corners.len() as u32 * draw.instances);
        let mut vertices = SmallVec::new();
        for set in 0..=treatment.companions.count() {
            for feed in &self.plan.input().feeds {
                let places =
                    (0..draw.instances).flat_map(|instance| (0..corners.len()).map(move |place| (instance, place)));
                let elements = places.map(|(instance, place)| match feed.step {
                    Step::Instances(rate) => draw.element(instance, rate),
                    Step::Vertex => corners[treatment.companion(set, place, size)].into(),
                });
                vertices.push(gather(
                    &mut self.tape.chunk.vertices,
                    feed,
                    draw.stream(feed, state, resources)?,
                    count.into(),
                    elements,
                )?);
            }
        }
        let (count, instances) = if treatment.points == Points::Plain { (count, 1) } else { (4, count) };
        let topology = treatment.topology(draw.primitive, None);
        let args = DrawArgs { count, instances, first: 0, base_vertex: 0, record: 0 };
        Ok(Geometry { vertices, indices: None, args, topology, joining: Joining::Never })
    }
}

impl Checked<'_> {
    /// Appends the draw's primitives as a list of indices, with `base` added to each.
    fn append_list(&self, list: &mut Vec<u32>, indices: Option<Indices>, base: i64, treatment: Treatment) {
        let (Draw { primitive, count, .. }, base, start) = (*self.draw, base as u32, list.len());
        match indices {
            None => append_list(list, primitive, count, |place| base + place),
            Some(indices) => {
                let is_cut = |&place: &u32| indices.get(place) == indices.format().cut();
                let mut first = 0;
                for end in (0..if self.cuts { count } else { 0 }).filter(is_cut).chain([count]) {
                    append_list(list, primitive, end - first, |place| base.wrapping_add(indices.get(first + place)));
                    first = end + 1;
                }
            }
        }
        if treatment.flat_last {
            list[start..].chunks_exact_mut(corner_count(primitive)).for_each(|corners| corners.rotate_left(1));
        }
    }
}

impl Treatment {
    pub(super) fn corners(self, primitive: Primitive) -> usize {
        if self.as_points { 1 } else { corner_count(primitive) }
    }

    /// In a list of primitives with `size` corners, the place of a vertex itself, as set 0, or of a companion of it.
    fn companion(self, set: usize, place: usize, size: usize) -> usize {
        let corner = match self.companions {
            Companions::First if set > 0 && self.flat_last => size - 1,
            Companions::First if set > 0 => 0,
            _ => (place + set) % size,
        };
        place / size * size + corner
    }

    pub(super) fn quads(self) -> Topology {
        Topology {
            primitives: wgpu::PrimitiveTopology::TriangleStrip,
            strip_indices: None,
            points: self.points,
            companions: self.companions,
        }
    }
}

/// Appends whole vertices at a multiple of their stride, and gives the number of the first.
#[inline]
fn append_vertices(vertices: &mut Vec<u8>, bytes: &[u8], stride: u32) -> u32 {
    let first = (vertices.len() as u32).div_ceil(stride);
    vertices.resize((first * stride) as usize, 0);
    vertices.extend_from_slice(bytes);
    vertices.resize(vertices.len().next_multiple_of(stride as usize), 0);
    first
}

/// Copies some elements of a stream. Those before its start are never read, and stay zeros.
pub(super) fn gather(
    vertices: &mut Vec<u8>,
    feed: &Feed,
    stream: &[u8],
    count: u64,
    elements: impl Iterator<Item = i64>,
) -> Result<(Place, u32)> {
    let (start, size, pitch) = (vertices.len().next_multiple_of(4), feed.size as usize, feed.gpu_stride() as usize);
    limit(start as u64 + count * pitch as u64)?;
    vertices.resize(start + count as usize * pitch, 0);
    for (copy, element) in vertices[start..].chunks_exact_mut(pitch).zip(elements).filter(|&(_, element)| element >= 0)
    {
        copy[..size].copy_from_slice(&stream[element as usize * feed.stride as usize..][..size]);
    }
    Ok((Place::Chunk, start as u32))
}

#[inline]
pub(super) fn limit(bytes: u64) -> Result<()> {
    if bytes > MOST_COPIED_BYTES {
        return Err(unsupported!("a draw for which more than {} MB must be copied", MOST_COPIED_BYTES >> 20));
    }
    Ok(())
}
