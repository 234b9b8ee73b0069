//! A mesh in memory: its vertices, triangles, subsets and materials.

use std::ops::Range;

use bytemuck::Pod;
use glam::Vec3;
use relume::{DeclType, DeclUsage, VertexDeclaration};

use super::MeshMaterial;
use crate::error::{Error, Result, require};

/// The most vertices in one mesh.
pub const MAX_VERTICES: u32 = 1 << 26;

/// A triangle mesh in memory, with any vertex declaration.
///
/// ```
/// use relume_kit::shapes;
/// use relume::Fvf;
///
/// let mut mesh = shapes::cuboid(1.0, 1.0, 1.0)?.clone_as(Fvf::XYZ.declaration()?)?;
/// mesh.weld(&Default::default());
/// assert_eq!(mesh.vertex_count(), 8);
/// # Ok::<(), relume_kit::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "ID3DXMesh")]
pub struct MeshData {
    pub(super) declaration: VertexDeclaration,
    /// Words, so that the vertices can be viewed as the caller's own type.
    pub(super) vertices: Vec<u32>,
    pub(super) triangles: Vec<[u32; 3]>,
    pub(super) subsets: Vec<u32>,
    /// The words in a vertex, and the first word of its position.
    pub(super) stride: usize,
    position_at: usize,
    /// The material of each subset. A shape has none.
    pub materials: Vec<MeshMaterial>,
}

/// A run of triangles in one subset.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias = "D3DXATTRIBUTERANGE")]
pub struct AttributeRange {
    /// The subset.
    pub subset: u32,
    /// The triangles' numbers.
    pub triangles: Range<u32>,
}

impl MeshData {
    /// Makes a mesh with all its triangles in subset 0. `vertices` may be of your own vertex type, or bytes.
    ///
    /// # Errors
    /// If the declaration has no position of three or four floats or uses a stream but 0, if `vertices` is not a whole
    /// number of vertices, or if an index is out of range.
    #[doc(alias = "D3DXCreateMesh", alias = "D3DXCreateMeshFVF")]
    pub fn new<V: Pod>(declaration: VertexDeclaration, vertices: &[V], triangles: Vec<[u32; 3]>) -> Result<Self> {
        require!(declaration.elements().iter().all(|element| element.stream == 0), "a mesh has only stream 0");
        let position = declaration.element(DeclUsage::Position, 0);
        let position = position.filter(|element| matches!(element.decl_type, DeclType::Float3 | DeclType::Float4));
        let position =
            position.ok_or_else(|| Error::InvalidCall("a mesh needs a POSITION0 of 3 or 4 floats".into()))?;
        let (size, bytes) = (declaration.vertex_size(0) as usize, size_of_val(vertices));
        let is_whole = (size_of::<V>() == size || size_of::<V>() <= 4) && bytes.is_multiple_of(size);
        require!(is_whole, "the declaration's vertices take {size} bytes, and those given take {}", size_of::<V>());
        let count = bytes / size;
        require!(count <= MAX_VERTICES as usize, "a mesh of {count} vertices is past the limit of {MAX_VERTICES}");
        check_indices(&triangles, count)?;
        Ok(Self {
            position_at: position.offset as usize / 4,
            stride: size / 4,
            declaration,
            vertices: bytemuck::pod_collect_to_vec(vertices),
            subsets: vec![0; triangles.len()],
            triangles,
            materials: Vec::new(),
        })
    }

    /// The layout of a vertex.
    #[must_use]
    pub fn declaration(&self) -> &VertexDeclaration {
        &self.declaration
    }

    /// The number of vertices.
    #[must_use]
    #[doc(alias = "GetNumVertices")]
    pub fn vertex_count(&self) -> u32 {
        (self.vertices.len() / self.stride) as u32
    }

    /// The number of triangles.
    #[must_use]
    #[doc(alias = "GetNumFaces")]
    pub fn triangle_count(&self) -> u32 {
        self.triangles.len() as u32
    }

    /// The vertices, as a vertex buffer holds them.
    #[must_use]
    pub fn vertex_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.vertices)
    }

    /// The vertices as your own type.
    ///
    /// # Errors
    /// If the type's size is not the declaration's, or it is aligned to more than four bytes.
    pub fn vertices<V: Pod>(&self) -> Result<&[V]> {
        self.check_vertex_type::<V>()?;
        Ok(bytemuck::cast_slice(&self.vertices))
    }

    /// The vertices as your own type, to change.
    ///
    /// # Errors
    /// As [`MeshData::vertices`].
    #[doc(alias = "LockVertexBuffer")]
    pub fn vertices_mut<V: Pod>(&mut self) -> Result<&mut [V]> {
        self.check_vertex_type::<V>()?;
        Ok(bytemuck::cast_slice_mut(&mut self.vertices))
    }

    fn check_vertex_type<V>(&self) -> Result<()> {
        let (name, size) = (std::any::type_name::<V>(), self.stride * 4);
        require!(size_of::<V>() == size, "the mesh's vertices take {size} bytes, and `{name}` {}", size_of::<V>());
        require!(align_of::<V>() <= 4, "`{name}` is aligned to more than 4 bytes; use `[f32; 4]` in place of `Vec4`");
        Ok(())
    }

    /// The position of each vertex.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Vec3> + Clone {
        (0..self.vertex_count()).map(|vertex| self.position(vertex))
    }

    pub(super) fn position(&self, vertex: u32) -> Vec3 {
        Vec3::from_slice(bytemuck::cast_slice(&self.vertex(vertex)[self.position_at..]))
    }

    pub(super) fn vertex(&self, vertex: u32) -> &[u32] {
        &self.vertices[vertex as usize * self.stride..][..self.stride]
    }

    /// The three vertices of each triangle.
    #[must_use]
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// Replaces the triangles, each of which comes with its subset.
    ///
    /// # Errors
    /// If an index is out of range.
    #[doc(alias = "LockIndexBuffer")]
    pub fn set_triangles(&mut self, triangles: impl IntoIterator<Item = ([u32; 3], u32)>) -> Result<()> {
        let (triangles, subsets): (Vec<_>, Vec<_>) = triangles.into_iter().unzip();
        check_indices(&triangles, self.vertex_count() as usize)?;
        (self.triangles, self.subsets) = (triangles, subsets);
        Ok(())
    }

    /// The triangles as an index buffer holds them.
    #[must_use]
    pub fn indices(&self) -> &[u32] {
        self.triangles.as_flattened()
    }

    /// The subset of each triangle.
    #[must_use]
    pub fn subsets(&self) -> &[u32] {
        &self.subsets
    }

    /// The subset of each triangle, to change.
    #[doc(alias = "LockAttributeBuffer")]
    pub fn subsets_mut(&mut self) -> &mut [u32] {
        &mut self.subsets
    }

    /// The runs of triangles in one subset. After [`MeshData::optimize`] each subset has one.
    #[must_use]
    #[doc(alias = "GetAttributeTable")]
    pub fn attribute_table(&self) -> Vec<AttributeRange> {
        let mut end = 0;
        let range = |run: &[u32]| {
            let start = end;
            end += run.len() as u32;
            AttributeRange { subset: run[0], triangles: start..end }
        };
        self.subsets.chunk_by(u32::eq).map(range).collect()
    }

    /// Makes the mesh's vertices copies of those in `sources`, in that order. The caller renumbers the triangles.
    pub(crate) fn gather_vertices(&mut self, sources: &[u32]) {
        self.vertices = sources.iter().flat_map(|&source| self.vertex(source)).copied().collect();
    }
}

fn check_indices(triangles: &[[u32; 3]], vertex_count: usize) -> Result<()> {
    let needed = triangles.as_flattened().iter().max().map_or(0, |&index| index as usize + 1);
    require!(needed <= vertex_count, "index {} is out of range for {vertex_count} vertices", needed - 1);
    Ok(())
}
