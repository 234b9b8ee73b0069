//! How the vertex streams feed a vertex shader.

use relume_fx::shader::Port;
use relume_types::{DeclUsage, MAX_STREAMS, VertexDeclaration, VertexElement};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Numbered, Program};
use crate::error::unsupported;
use crate::gpu::{Gpu, vertex_format};
use crate::state::{Dirty, State};
use crate::variant::Attribute;
use crate::{Error, Result, StreamFrequency};

/// When a stream moves on to its next element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Vertex,
    /// After this many instances.
    Instances(u32),
}

/// A stream that the shader reads.
pub(crate) struct Feed {
    pub(crate) stream: usize,
    pub(crate) stride: u32,
    /// The bytes of an element that are read.
    pub(crate) size: u32,
    pub(crate) step: Step,
    /// Whether the GPU can read it as it lies. If not, its elements are copied `size` bytes apart.
    pub(crate) is_direct: bool,
    pub(crate) attributes: Vec<wgpu::VertexAttribute>,
}

impl Feed {
    #[inline]
    pub(crate) fn gpu_stride(&self) -> u32 {
        if self.is_direct { self.stride } else { self.size }
    }
}

#[derive(Default)]
pub(crate) struct Input {
    pub(crate) feeds: Vec<Feed>,
    pub(crate) attributes: SmallVec<Option<Attribute>, 8>,
    pub(crate) is_instanced: bool,
}

/// A declaration, with the stride and the step of each stream up to its last.
#[derive(PartialEq, Eq, Hash)]
struct Streams {
    declaration: Option<VertexDeclaration>,
    streams: SmallVec<(u32, Step), 4>,
}

#[derive(Default)]
pub(super) struct Inputs {
    streams: Numbered<Streams>,
    present_streams: u32,
    /// By the numbers of the streams and of the program.
    numbers: FxHashMap<[u32; 2], u32>,
    inputs: Vec<Input>,
}

impl Inputs {
    #[inline]
    pub(super) fn find(&mut self, gpu: &Gpu, state: &State, number: u32, program: &Program) -> Result<u32> {
        if state.dirty.contains(Dirty::INPUT) {
            self.present_streams = self.streams.insert_full(Streams::new(state)).0 as u32;
        }
        let key = [self.present_streams, number];
        if let Some(&number) = self.numbers.get(&key) {
            return Ok(number);
        }
        self.inputs.push(Input::new(gpu, &self.streams[key[0] as usize], &program.shaders[0].entry.inputs)?);
        Ok(*self.numbers.entry(key).or_insert(self.inputs.len() as u32 - 1))
    }

    pub(super) fn len(&self) -> usize {
        self.streams.len() + self.inputs.len()
    }
}

impl std::ops::Index<u32> for Inputs {
    type Output = Input;

    #[inline]
    fn index(&self, number: u32) -> &Input {
        &self.inputs[number as usize]
    }
}

impl Streams {
    fn new(state: &State) -> Self {
        let mut needs = [(0, None); MAX_STREAMS];
        for element in state.declaration().map_or(&[][..], VertexDeclaration::elements) {
            let need = &mut needs[element.stream as usize];
            *need = (element.end().max(need.0), element.step_rate);
        }
        let used = needs.iter().rposition(|&(size, _)| size > 0).map_or(0, |last| last + 1);
        let describe = |(index, &(size, step_rate)): (usize, &(u32, Option<u32>))| {
            let step = match (step_rate, state.frequencies[index]) {
                (Some(0), _) | (None, StreamFrequency::InstanceData(0)) => Step::Instances(u32::MAX),
                (Some(rate), _) | (None, StreamFrequency::InstanceData(rate)) => Step::Instances(rate),
                (None, _) => Step::Vertex,
            };
            (state.streams[index].stride.for_vertices_of(size), step)
        };
        Self {
            declaration: state.declaration().cloned(),
            streams: needs[..used].iter().enumerate().map(describe).collect(),
        }
    }

    fn element_for(&self, port: &Port) -> Result<Option<&VertexElement>> {
        if matches!(port.semantic.name(), "SV_VERTEXID" | "SV_INSTANCEID") {
            return Ok(None);
        }
        let declaration = self.declaration.as_ref().ok_or_else(Error::no_declaration)?;
        let position = || declaration.element(DeclUsage::Position, 0).filter(|_| port.semantic.name() == "SV_POSITION");
        Ok(declaration.find(&port.semantic).or_else(position))
    }
}

impl Input {
    #[cold]
    fn new(gpu: &Gpu, streams: &Streams, ports: &[Port]) -> Result<Self> {
        let (mut input, mut location) = (Self::default(), 0);
        for port in ports {
            let element = streams.element_for(port)?;
            input.attributes.push(element.map(|element| Attribute { location, decl_type: element.decl_type }));
            if let Some(element) = element {
                input.add(element, location, streams);
                location += 1;
            }
        }
        for feed in &mut input.feeds {
            // A stride of 0 means "tightly packed" to OpenGL.
            let fits = (feed.size..=gpu.limits.max_vertex_buffer_array_stride).contains(&feed.stride);
            feed.is_direct = fits && feed.stride % 4 == 0 && matches!(feed.step, Step::Vertex | Step::Instances(1));
            input.is_instanced |= feed.step != Step::Vertex;
            if feed.size > gpu.limits.max_vertex_buffer_array_stride {
                return Err(unsupported!("a vertex of {} bytes, on this adapter,", feed.size));
            }
        }
        Ok(input)
    }

    fn add(&mut self, element: &VertexElement, shader_location: u32, streams: &Streams) {
        let stream = element.stream as usize;
        let index = self.feeds.iter().position(|feed| feed.stream == stream).unwrap_or_else(|| {
            let (stride, step) = streams.streams[stream];
            self.feeds.push(Feed { stream, stride, size: 0, step, is_direct: false, attributes: Vec::new() });
            self.feeds.len() - 1
        });
        let (feed, format) = (&mut self.feeds[index], vertex_format(element.decl_type));
        feed.size = feed.size.max(element.end());
        feed.attributes.push(wgpu::VertexAttribute { format, offset: element.offset.into(), shader_location });
    }

    /// The only stream, if there is just one and it is of the usual kind.
    #[inline]
    pub(crate) fn lone_feed(&self) -> Option<&Feed> {
        match &self.feeds[..] {
            [feed] if feed.is_direct && feed.step == Step::Vertex => Some(feed),
            _ => None,
        }
    }
}
