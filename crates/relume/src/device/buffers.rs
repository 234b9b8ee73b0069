//! Writing and locking buffers.

use std::fmt;
use std::ops::{Deref, DerefMut, Range};

use bytemuck::Pod;

use crate::resource::{BufferData, Handle};
use crate::{Device, Error, IndexBuffer, Result, VertexBuffer};

/// What a program promises about a write.
///
/// No mode waits for the GPU, and in each, earlier draws keep what they had and the rest of the buffer stays. So a
/// broken promise does no harm. Only a buffer that stream output has written must first be read back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum WriteMode {
    /// Nothing.
    #[default]
    Plain,
    /// Later draws will not read the old contents.
    #[doc(alias = "D3DLOCK_DISCARD")]
    Discard,
    /// Earlier draws did not read these bytes.
    #[doc(alias = "D3DLOCK_NOOVERWRITE")]
    NoOverwrite,
}

/// What a program will do with a lock. What is said of [`WriteMode`] holds here too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum LockMode {
    /// Read.
    #[doc(alias = "D3DLOCK_READONLY")]
    Read,
    /// Write some of it.
    Write,
    /// Read and write.
    #[default]
    ReadWrite,
    /// Write all that later draws read. A render target's old pixels are then not fetched.
    Discard,
    /// Write what earlier draws did not read.
    NoOverwrite,
}

/// Bytes of a buffer. Dropping it unlocks them.
pub struct BufferLock<'a> {
    buffer: &'a mut BufferData,
    range: Range<u32>,
    is_written: bool,
}

impl fmt::Debug for BufferLock<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("BufferLock").field("range", &self.range).finish_non_exhaustive()
    }
}

impl Deref for BufferLock<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.buffer.bytes[self.range.start as usize..self.range.end as usize]
    }
}

impl DerefMut for BufferLock<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        self.is_written = true;
        &mut self.buffer.bytes[self.range.start as usize..self.range.end as usize]
    }
}

impl Drop for BufferLock<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.is_written {
            self.buffer.written(self.range.clone());
        }
    }
}

/// Offsets and ranges count bytes. Each call fails with [`Error::OutOfRange`] or [`Error::WrongDevice`].
impl Device {
    /// Copies vertices into a buffer.
    #[doc(alias = "UpdateSubresource")]
    #[inline(always)]
    pub fn write_vertex_buffer<V: Pod>(
        &mut self,
        buffer: &VertexBuffer,
        offset: u32,
        vertices: &[V],
        _: WriteMode,
    ) -> Result<()> {
        self.write_buffer(&buffer.0, offset, bytemuck::cast_slice(vertices))
    }

    /// Copies indices into a buffer.
    #[inline]
    pub fn write_index_buffer<I: Pod>(
        &mut self,
        buffer: &IndexBuffer,
        offset: u32,
        indices: &[I],
        _: WriteMode,
    ) -> Result<()> {
        self.write_buffer(&buffer.0, offset, bytemuck::cast_slice(indices))
    }

    /// Gives some bytes of a vertex buffer to read and write.
    #[doc(alias = "Lock", alias = "Map")]
    #[inline]
    pub fn lock_vertex_buffer(
        &mut self,
        buffer: &VertexBuffer,
        range: Range<u32>,
        _: LockMode,
    ) -> Result<BufferLock<'_>> {
        self.lock_buffer(&buffer.0, range)
    }

    /// Gives some bytes of an index buffer to read and write.
    #[inline]
    pub fn lock_index_buffer(
        &mut self,
        buffer: &IndexBuffer,
        range: Range<u32>,
        _: LockMode,
    ) -> Result<BufferLock<'_>> {
        self.lock_buffer(&buffer.0, range)
    }

    #[inline(always)]
    fn write_buffer(&mut self, buffer: &Handle<BufferData>, offset: u32, bytes: &[u8]) -> Result<()> {
        let (start, end) = (u64::from(offset), u64::from(offset) + bytes.len() as u64);
        let data = self.buffer_with(buffer, start..end)?;
        data.bytes[start as usize..end as usize].copy_from_slice(bytes);
        data.written(offset..end as u32);
        Ok(())
    }

    #[inline(always)]
    fn lock_buffer(&mut self, buffer: &Handle<BufferData>, range: Range<u32>) -> Result<BufferLock<'_>> {
        let buffer = self.buffer_with(buffer, range.start.into()..range.end.into())?;
        Ok(BufferLock { buffer, range, is_written: false })
    }

    /// A buffer that has these bytes, and whose copy on the CPU is up to date.
    #[inline(always)]
    fn buffer_with(&mut self, buffer: &Handle<BufferData>, range: Range<u64>) -> Result<&mut BufferData> {
        if range.start > range.end || range.end > buffer.info().size.into() {
            return Err(out_of_range(buffer, range));
        }
        let id = buffer.id();
        if self.resources.buffers.get(id).is_none_or(BufferData::is_newer_on_gpu) {
            return self.fetch_buffer(buffer);
        }
        Ok(&mut self.resources.buffers[id])
    }

    #[cold]
    fn fetch_buffer(&mut self, buffer: &Handle<BufferData>) -> Result<&mut BufferData> {
        let id = self.id_of(|all| &mut all.buffers, buffer)?;
        if self.resources.buffers[id].is_newer_on_gpu() {
            self.fetch_streamed(id)?;
        }
        Ok(&mut self.resources.buffers[id])
    }
}

#[cold]
fn out_of_range(buffer: &Handle<BufferData>, range: Range<u64>) -> Error {
    let resource = format!("{}, which has {} bytes", buffer.name(), buffer.info().size);
    Error::OutOfRange { what: format!("the range {range:?}"), resource }
}
