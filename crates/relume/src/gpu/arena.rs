//! Large buffers that many meshes share, so that a change of mesh is a change of offsets.

use offset_allocator::Allocator;

use super::Gpu;
use crate::Result;

/// Blocks double from the first size to the last. A buffer of more than a quarter of that gets a block of its own.
const FIRST_BLOCK: u32 = 4 << 20;
const LARGEST_BLOCK: u32 = 64 << 20;
const ALLOCATIONS_PER_BLOCK: u32 = 32 << 10;
/// Copies start and end on words.
const WORD: u32 = wgpu::COPY_BUFFER_ALIGNMENT as u32;

/// A buffer's place in a block.
pub(crate) struct Allocation {
    pub(crate) block: u32,
    /// The first byte, which is `first` elements of `stride` bytes into the block.
    pub(crate) offset: u32,
    pub(crate) first: u32,
    pub(crate) stride: u32,
    share: Option<offset_allocator::Allocation>,
}

struct Block {
    buffer: wgpu::Buffer,
    /// Counts in words. A block with one tenant has none.
    allocator: Option<Allocator>,
    tenants: u32,
}

#[derive(Default)]
pub(crate) struct Arenas {
    blocks: Vec<Option<Block>>,
}

impl Arenas {
    /// Room for `size` bytes, starting on a whole number of elements of `stride` bytes.
    pub(crate) fn allocate(&mut self, gpu: &Gpu, size: u32, stride: u32) -> Result<Allocation> {
        let alignment = stride.next_multiple_of(WORD);
        let words = size.div_ceil(WORD) + alignment / WORD - 1;
        let (block, share) = if words * WORD > LARGEST_BLOCK / 4 {
            (self.add_block(gpu, words * WORD, None)?, None)
        } else {
            self.share(gpu, words).map(|(block, share)| (block, Some(share)))?
        };
        self.blocks[block].as_mut().expect("the block was just found").tenants += 1;
        let offset = share.map_or(0, |share| (share.offset * WORD).next_multiple_of(alignment));
        Ok(Allocation { block: block as u32, offset, first: offset / stride, stride, share })
    }

    /// A block for one buffer that shaders write. wgpu lets them read no other part of it meanwhile.
    pub(crate) fn allocate_alone(&mut self, gpu: &Gpu, size: u32) -> Result<Allocation> {
        let block = self.add_block(gpu, size.next_multiple_of(WORD), None)?;
        self.blocks[block].as_mut().expect("the block was just made").tenants = 1;
        Ok(Allocation { block: block as u32, offset: 0, first: 0, stride: WORD, share: None })
    }

    fn share(&mut self, gpu: &Gpu, words: u32) -> Result<(usize, offset_allocator::Allocation)> {
        let mut size = FIRST_BLOCK;
        for (index, block) in self.blocks.iter_mut().enumerate() {
            let Some(allocator) = block.as_mut().and_then(|block| block.allocator.as_mut()) else { continue };
            if let Some(share) = allocator.allocate(words) {
                return Ok((index, share));
            }
            size = (2 * size).min(LARGEST_BLOCK);
        }
        let size = size.max((2 * words * WORD).next_power_of_two());
        let mut allocator = Allocator::with_max_allocs(size / WORD, ALLOCATIONS_PER_BLOCK);
        let share = allocator.allocate(words).expect("the block is twice as large");
        Ok((self.add_block(gpu, size, Some(allocator))?, share))
    }

    fn add_block(&mut self, gpu: &Gpu, size: u32, allocator: Option<Allocator>) -> Result<usize> {
        let create = |_: &_| gpu.buffer("vertices and indices", size.into(), gpu.geometry_usages());
        let buffer = gpu.allocate(format_args!("{size} bytes of vertices and indices"), create)?;
        let index = self.blocks.iter().position(Option::is_none).unwrap_or_else(|| {
            self.blocks.push(None);
            self.blocks.len() - 1
        });
        self.blocks[index] = Some(Block { buffer, allocator, tenants: 0 });
        Ok(index)
    }

    /// Frees a place between chunks. Its next tenant's upload is then ordered after every draw that read it.
    pub(crate) fn free(&mut self, allocation: Allocation) {
        let slot = &mut self.blocks[allocation.block as usize];
        let block = slot.as_mut().expect("a block outlives its tenants");
        block.tenants -= 1;
        if let (Some(allocator), Some(share)) = (&mut block.allocator, allocation.share) {
            allocator.free(share);
        }
        // The smallest block stays, or a program with one short-lived buffer would make a block for each.
        if block.tenants == 0 && (block.allocator.is_none() || block.buffer.size() > FIRST_BLOCK.into()) {
            *slot = None;
        }
    }

    pub(crate) fn buffer(&self, block: u32) -> &wgpu::Buffer {
        &self.blocks[block as usize].as_ref().expect("a block outlives its tenants").buffer
    }
}
