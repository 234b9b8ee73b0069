//! What a device keeps of a buffer.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::buffer::BufferInfo;
use super::{IndexFormat, Resource};
use crate::gpu::Allocation;

/// After a write, draws may take this many bytes along before the buffer is uploaded instead. Copying that much
/// takes about as long as the upload, which may have to interrupt a render pass.
const STREAMING_CREDIT: u32 = 64 << 10;
/// Scanning this few indices is quicker than looking up the result.
const SHORT_SCAN: usize = 96;
const MOST_CACHED_BOUNDS: usize = 4096;

/// Where a buffer lies, while the GPU has it up to date.
#[derive(Clone, Copy)]
pub(crate) struct Ready {
    /// Its block and its stride, which one comparison checks.
    key: u64,
    /// The number of its first element in the block.
    first: u32,
}

impl Ready {
    pub(crate) const NOT: Self = Self { key: u64::MAX, first: 0 };

    #[inline]
    pub(crate) fn at(home: &Allocation) -> Self {
        Self { key: Self::key(home.block, home.stride), first: home.first }
    }

    #[inline(always)]
    fn key(block: u32, stride: u32) -> u64 {
        u64::from(stride) << 32 | u64::from(block)
    }

    /// The number of its first element, if it lies in this block with this stride.
    #[inline(always)]
    pub(crate) fn first_in(self, block: u32, stride: u32) -> Option<u32> {
        (self.key == Self::key(block, stride)).then_some(self.first)
    }
}

/// What a draw that joins a batch reads comes first, to share a cache line with the id.
#[repr(C)]
pub(crate) struct BufferData {
    /// What such a draw needs of `home`.
    pub(crate) ready: Ready,
    /// The last chunk that read or wrote `home`.
    pub(crate) last_chunk: u64,
    /// No index is larger.
    pub(crate) max_index: u32,
    pub(crate) info: BufferInfo,
    pub(crate) bytes: Vec<u8>,
    /// Its place in an arena, once it has been uploaded.
    pub(crate) home: Option<Allocation>,
    /// The bytes that are newer here than there.
    pub(crate) stale: Range<u32>,
    /// The bytes that draws may still take along.
    pub(crate) credit: u32,
    /// The least and the greatest index of the ranges that have been drawn.
    bounds: FxHashMap<(u32, u32, bool), Option<[u32; 2]>>,
    /// Once it has been a target of stream output.
    pub(crate) streamed: Option<Box<Streamed>>,
}

/// What stream output has done to a buffer.
pub(crate) struct Streamed {
    /// The GPU's note of where the output ends.
    pub(crate) progress: wgpu::Buffer,
    /// The word at which it ends if `end_is_exact`, and else one that it does not go past.
    pub(crate) end: u32,
    pub(crate) end_is_exact: bool,
    /// Whether the GPU has vertices that the CPU's copy lacks.
    pub(crate) is_newer: bool,
}

impl Resource for BufferData {
    type Info = BufferInfo;

    fn adopt(&info: &BufferInfo, bytes: Vec<u8>) -> Self {
        let bounds = FxHashMap::default();
        let mut buffer = Self {
            info,
            bytes,
            home: None,
            ready: Ready::NOT,
            stale: 0..0,
            credit: 0,
            last_chunk: 0,
            max_index: 0,
            bounds,
            streamed: None,
        };
        buffer.written(0..info.size);
        buffer
    }

    fn bytes(info: &BufferInfo) -> usize {
        info.size as usize
    }
}

impl BufferData {
    /// Takes note that some of `bytes` have changed.
    #[inline]
    pub(crate) fn written(&mut self, range: Range<u32>) {
        if range.is_empty() {
            return;
        } else if let Some(format) = self.info.index_format {
            self.note_indices(format, range.clone());
        }
        let Range { start, end } = if self.stale.is_empty() { range.clone() } else { self.stale.clone() };
        self.stale = start.min(range.start)..end.max(range.end);
        (self.credit, self.ready.key) = (STREAMING_CREDIT, Ready::NOT.key);
    }

    fn note_indices(&mut self, format: IndexFormat, bytes: Range<u32>) {
        let size = format.size();
        let indices = self.indices(bytes.start / size..bytes.end.div_ceil(size).min(self.info.size / size));
        let largest = indices.bounds(false).map_or(0, |[_, largest]| largest);
        self.max_index = if bytes == (0..self.info.size) { largest } else { self.max_index.max(largest) };
        self.bounds.clear();
    }

    /// Leaves the GPU, as at a loss, and returns the place that it had there.
    pub(crate) fn evict(&mut self) -> Option<Allocation> {
        (self.stale, self.last_chunk, self.streamed) = (0..self.info.size, 0, None);
        self.ready = Ready::NOT;
        self.home.take()
    }

    #[inline(always)]
    pub(crate) fn is_newer_on_gpu(&self) -> bool {
        self.streamed.as_ref().is_some_and(|streamed| streamed.is_newer)
    }

    /// Its bytes, without the padding after them.
    #[inline]
    pub(crate) fn contents(&self) -> &[u8] {
        &self.bytes[..self.info.size as usize]
    }

    /// Its block, and the number there of the element at `offset`, if that lies at a multiple of `stride`.
    #[inline(always)]
    pub(crate) fn locate(&self, offset: u32, stride: u32) -> Option<(u32, u32)> {
        let home = self.home.as_ref()?;
        if offset == 0 && stride == home.stride {
            return Some((home.block, home.first));
        }
        let start = home.offset.checked_add(offset)?;
        start.is_multiple_of(stride).then(|| (home.block, start / stride))
    }

    /// As [`Self::locate`], if it is up to date and in this block.
    #[inline(always)]
    pub(crate) fn resident_in(&self, block: u32, offset: u32, stride: u32) -> Option<u32> {
        let anywhere = || self.locate(offset, stride).filter(|place| place.0 == block && self.stale.is_empty());
        self.ready.first_in(block, stride).filter(|_| offset == 0).or_else(|| anywhere().map(|place| place.1))
    }

    #[inline]
    pub(crate) fn index_format(&self) -> IndexFormat {
        self.info.index_format.expect("only index buffers are bound as indices")
    }

    /// Some of an index buffer's indices.
    pub(crate) fn indices(&self, range: Range<u32>) -> Indices<'_> {
        let format = self.index_format();
        let size = format.size() as usize;
        Indices::new(format, &self.bytes[range.start as usize * size..range.end as usize * size])
    }

    /// [`Indices::bounds`] of a range, remembered until the next write.
    pub(crate) fn index_bounds(&mut self, range: Range<u32>, cuts: bool) -> Option<[u32; 2]> {
        if range.len() <= SHORT_SCAN {
            return self.indices(range).bounds(cuts);
        }
        let key = (range.start, range.end, cuts);
        if let Some(&bounds) = self.bounds.get(&key) {
            return bounds;
        }
        if self.bounds.len() == MOST_CACHED_BOUNDS {
            self.bounds.clear();
        }
        let bounds = self.indices(range).bounds(cuts);
        self.bounds.insert(key, bounds);
        bounds
    }
}

/// Indices of either width, at any alignment.
#[derive(Clone, Copy)]
pub(crate) enum Indices<'a> {
    U16(&'a [[u8; 2]]),
    U32(&'a [[u8; 4]]),
}

impl<'a> Indices<'a> {
    pub(crate) fn new(format: IndexFormat, bytes: &'a [u8]) -> Self {
        match format {
            IndexFormat::U16 => Self::U16(bytes.as_chunks().0),
            IndexFormat::U32 => Self::U32(bytes.as_chunks().0),
        }
    }

    pub(crate) fn format(self) -> IndexFormat {
        match self {
            Self::U16(_) => IndexFormat::U16,
            Self::U32(_) => IndexFormat::U32,
        }
    }

    #[inline(always)]
    pub(crate) fn get(self, position: u32) -> u32 {
        match self {
            Self::U16(indices) => u16::from_ne_bytes(indices[position as usize]).into(),
            Self::U32(indices) => u32::from_ne_bytes(indices[position as usize]),
        }
    }

    /// The least and the greatest, if there are any. With `cuts`, those that cut a strip do not count.
    pub(crate) fn bounds(self, cuts: bool) -> Option<[u32; 2]> {
        let cut = self.format().cut();
        let widen = |[least, most]: [u32; 2], index: u32| match cuts && index == cut {
            true => [least, most],
            false => [least.min(index), most.max(index)],
        };
        let [least, most] = match self {
            Self::U16(indices) => indices.iter().map(|&index| u16::from_ne_bytes(index).into()).fold([cut, 0], widen),
            Self::U32(indices) => indices.iter().map(|&index| u32::from_ne_bytes(index)).fold([cut, 0], widen),
        };
        (least <= most).then_some([least, most])
    }
}
