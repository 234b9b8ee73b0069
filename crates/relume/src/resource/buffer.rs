//! Vertex and index buffers.

use bytemuck::Pod;

use super::{BufferData, Factory, Handle, Name, Pool, allocate};
use crate::Result;
use crate::error::{invalid, unsupported};

/// A buffer that starts as zeros.
#[derive(Clone, Copy, Debug, Default)]
pub struct BufferDesc<'a> {
    /// Names it in errors.
    pub label: &'a str,
    /// Its length in bytes.
    pub size: u32,
    /// Where it lives.
    pub pool: Pool,
    /// Tells that it will be written often, so that small draws take their data along.
    #[doc(alias = "D3DUSAGE_DYNAMIC")]
    pub dynamic: bool,
}

impl BufferDesc<'_> {
    /// A dynamic buffer in the default pool.
    pub fn dynamic(size: u32) -> Self {
        Self { size, pool: Pool::Default, dynamic: true, ..Self::default() }
    }
}

/// The width of an index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum IndexFormat {
    /// 16 bits.
    #[default]
    #[doc(alias = "D3DFMT_INDEX16")]
    U16,
    /// 32 bits.
    #[doc(alias = "D3DFMT_INDEX32")]
    U32,
}

impl IndexFormat {
    /// The bytes of an index.
    #[inline]
    pub const fn size(self) -> u32 {
        match self {
            Self::U16 => 2,
            Self::U32 => 4,
        }
    }

    /// The index that cuts a strip in Direct3D 10, and in wgpu.
    #[inline]
    pub(crate) const fn cut(self) -> u32 {
        u32::MAX >> (32 - 8 * self.size())
    }
}

/// `u16` or `u32`.
pub trait Index: Pod {
    /// Its width.
    const FORMAT: IndexFormat;
}

impl Index for u16 {
    const FORMAT: IndexFormat = IndexFormat::U16;
}

impl Index for u32 {
    const FORMAT: IndexFormat = IndexFormat::U32;
}

/// Vertices. A clone names the same buffer, which is freed when nothing names or binds it.
#[doc(alias = "IDirect3DVertexBuffer9")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VertexBuffer(pub(crate) Handle<BufferData>);

/// Indices. A clone names the same buffer, which is freed when nothing names or binds it.
#[doc(alias = "IDirect3DIndexBuffer9")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IndexBuffer(pub(crate) Handle<BufferData>);

impl VertexBuffer {
    /// Its length in bytes.
    pub fn size(&self) -> u32 {
        self.0.info().size
    }

    /// Where it lives.
    pub fn pool(&self) -> Pool {
        self.0.info().pool
    }
}

impl IndexBuffer {
    /// Its length in bytes.
    pub fn size(&self) -> u32 {
        self.0.info().size
    }

    /// Where it lives.
    pub fn pool(&self) -> Pool {
        self.0.info().pool
    }

    /// The width of its indices.
    pub fn format(&self) -> IndexFormat {
        self.0.info().index_format.expect("an index buffer has a format")
    }
}

impl Factory {
    /// A buffer with these vertices.
    #[doc(alias = "CreateVertexBuffer")]
    #[track_caller]
    pub fn create_vertex_buffer<V: Pod>(&self, vertices: &[V], pool: Pool) -> Result<VertexBuffer> {
        let contents = bytemuck::cast_slice(vertices);
        self.create_buffer(&holding(contents, pool), None, size_of::<V>() as u32, contents).map(VertexBuffer)
    }

    /// A buffer with these indices.
    #[doc(alias = "CreateIndexBuffer")]
    #[track_caller]
    pub fn create_index_buffer<I: Index>(&self, indices: &[I], pool: Pool) -> Result<IndexBuffer> {
        let contents = bytemuck::cast_slice(indices);
        self.create_buffer(&holding(contents, pool), Some(I::FORMAT), 0, contents).map(IndexBuffer)
    }

    /// A vertex buffer to be written later.
    #[track_caller]
    pub fn create_empty_vertex_buffer(&self, desc: &BufferDesc) -> Result<VertexBuffer> {
        self.create_buffer(desc, None, 0, &[]).map(VertexBuffer)
    }

    /// An index buffer to be written later.
    #[track_caller]
    pub fn create_empty_index_buffer(&self, desc: &BufferDesc, format: IndexFormat) -> Result<IndexBuffer> {
        self.create_buffer(desc, Some(format), 0, &[]).map(IndexBuffer)
    }

    #[track_caller]
    fn create_buffer(
        &self,
        desc: &BufferDesc,
        index_format: Option<IndexFormat>,
        vertex_size: u32,
        contents: &[u8],
    ) -> Result<Handle<BufferData>> {
        let name = Name::new(if index_format.is_some() { "index buffer" } else { "vertex buffer" }, desc.label);
        let (size, limit) = (desc.size, self.caps().max_buffer_size);
        if size == 0 {
            return Err(invalid!("{name} is empty"));
        } else if u64::from(size) > limit {
            return Err(unsupported!("{name}, with more than {limit} bytes,"));
        }
        // Uploads are of whole words.
        let bytes = allocate(&name, size.next_multiple_of(4) as usize, contents)?;
        let info = BufferInfo { size, pool: desc.pool, vertex_size, index_format, dynamic: desc.dynamic };
        Ok(Handle::new(self, name, info, bytes, desc.pool == Pool::Default))
    }
}

fn holding(contents: &[u8], pool: Pool) -> BufferDesc<'static> {
    BufferDesc { size: contents.len().try_into().unwrap_or(u32::MAX), pool, ..Default::default() }
}

#[derive(Clone, Copy)]
pub(crate) struct BufferInfo {
    pub(crate) size: u32,
    /// The size of the type that it was made from, or 0.
    pub(crate) vertex_size: u32,
    pub(crate) index_format: Option<IndexFormat>,
    pub(crate) dynamic: bool,
    pub(crate) pool: Pool,
}
