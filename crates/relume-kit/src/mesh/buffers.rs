//! A mesh on the device.

use std::ops::Range;
use std::path::Path;

use relume::{Device, Factory, IndexBuffer, Pool, Primitive, Texture, VertexBuffer, VertexDeclaration};

use super::{MeshData, MeshMaterial, TextureFolder};
use crate::error::{Result, require};

/// A mesh in managed buffers, with its materials and their textures. A lost device needs no care.
///
/// ```
/// use relume::{Device, DeviceDesc};
/// use relume_kit::{Mesh, shapes};
///
/// let mut device = Device::new(&DeviceDesc::headless(64, 64))?;
/// let ball = Mesh::new(&device, &shapes::sphere(0.5, 16, 8)?)?;
/// ball.draw_subset(&mut device, 0)?;
/// device.present()?;
/// assert_eq!(device.stats().triangles, 224);
/// # Ok::<(), relume_kit::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "ID3DXMesh")]
pub struct Mesh {
    declaration: VertexDeclaration,
    vertices: VertexBuffer,
    indices: IndexBuffer,
    /// Each subset that has triangles, in order, and where they are in `indices`.
    subsets: Vec<(u32, Range<u32>)>,
    materials: Vec<MeshMaterial>,
    textures: Vec<Option<Texture>>,
}

impl Mesh {
    /// Copies a mesh to buffers, with the triangles of each subset together. It has no textures yet.
    ///
    /// # Errors
    /// If the mesh has no triangles, or is too large for the device.
    #[track_caller]
    pub fn new(factory: &Factory, data: &MeshData) -> Result<Self> {
        require!(data.triangle_count() > 0, "the mesh has no triangles to draw");
        let order = data.triangles_by_subset();
        let subset_of = |triangle: &u32| data.subsets()[*triangle as usize];
        let mut subsets = Vec::<(u32, Range<u32>)>::new();
        for run in order.chunk_by(|a, b| subset_of(a) == subset_of(b)) {
            let start = subsets.last().map_or(0, |(_, triangles)| triangles.end);
            subsets.push((subset_of(&run[0]), start..start + run.len() as u32));
        }
        let indices = order.iter().flat_map(|&triangle| data.triangles()[triangle as usize]);
        let indices = if data.vertex_count() <= u16::MAX.into() {
            factory.create_index_buffer(&indices.map(|index| index as u16).collect::<Vec<_>>(), Pool::Managed)?
        } else {
            factory.create_index_buffer(&indices.collect::<Vec<_>>(), Pool::Managed)?
        };
        Ok(Self {
            declaration: data.declaration().clone(),
            vertices: factory.create_vertex_buffer(data.vertex_bytes(), Pool::Managed)?,
            indices,
            subsets,
            materials: data.materials.clone(),
            textures: vec![None; data.materials.len()],
        })
    }

    /// Reads a `.x` file as [`MeshData::from_x_file`] does, and loads the textures beside it.
    ///
    /// # Errors
    /// As [`MeshData::from_x_file`] and [`Mesh::new`].
    #[doc(alias = "D3DXLoadMeshFromX")]
    #[track_caller]
    pub fn from_x_file(factory: &Factory, path: impl AsRef<Path>) -> Result<Self> {
        let mut mesh = Self::new(factory, &MeshData::from_x_file(&path)?)?;
        mesh.take_textures(&mut TextureFolder::beside(factory, path.as_ref()));
        Ok(mesh)
    }

    /// Loads the textures that the materials name, finding them as [`find_file`](relume_assets::find_file) does.
    ///
    /// One that is missing or damaged is left out, with a warning in the log.
    pub fn load_textures(&mut self, factory: &Factory, folder: impl AsRef<Path>) {
        self.take_textures(&mut TextureFolder::new(factory, folder.as_ref()));
    }

    pub(crate) fn take_textures(&mut self, folder: &mut TextureFolder) {
        self.textures = self.materials.iter().map(|material| folder.load(material.texture.as_deref()?)).collect();
    }

    /// The subsets that have triangles, in order.
    pub fn subsets(&self) -> impl ExactSizeIterator<Item = u32> + Clone {
        self.subsets.iter().map(|&(subset, _)| subset)
    }

    /// A subset's material. A shape has none.
    #[must_use]
    pub fn material(&self, subset: u32) -> Option<&MeshMaterial> {
        self.materials.get(subset as usize)
    }

    /// A subset's texture, if its material names one and that was loaded.
    #[must_use]
    pub fn texture(&self, subset: u32) -> Option<&Texture> {
        self.textures.get(subset as usize)?.as_ref()
    }

    /// The layout of a vertex.
    #[must_use]
    pub fn declaration(&self) -> &VertexDeclaration {
        &self.declaration
    }

    /// The vertices, for drawing them in another way, such as instanced.
    #[must_use]
    #[doc(alias = "GetVertexBuffer")]
    pub fn vertex_buffer(&self) -> &VertexBuffer {
        &self.vertices
    }

    /// The triangle list. [`Mesh::triangles`] says where each subset is in it.
    #[must_use]
    #[doc(alias = "GetIndexBuffer")]
    pub fn index_buffer(&self) -> &IndexBuffer {
        &self.indices
    }

    /// The numbers of a subset's triangles in the index buffer.
    #[must_use]
    #[doc(alias = "GetAttributeTable")]
    pub fn triangles(&self, subset: u32) -> Range<u32> {
        let found = self.subsets.binary_search_by_key(&subset, |&(subset, _)| subset);
        found.map_or(0..0, |index| self.subsets[index].1.clone())
    }

    /// Draws a subset with the device's present states. One without triangles draws nothing.
    ///
    /// As in D3DX, the mesh's declaration, stream 0 and indices stay set afterwards.
    ///
    /// # Errors
    /// Those of a draw.
    #[doc(alias = "DrawSubset")]
    pub fn draw_subset(&self, device: &mut Device, subset: u32) -> Result<()> {
        self.draw_triangles(device, self.triangles(subset))
    }

    /// Draws all subsets with one call, as [`Mesh::draw_subset`] draws one. It sets no material and no texture.
    ///
    /// # Errors
    /// Those of a draw.
    pub fn draw(&self, device: &mut Device) -> Result<()> {
        self.draw_triangles(device, 0..self.subsets.last().map_or(0, |(_, triangles)| triangles.end))
    }

    fn draw_triangles(&self, device: &mut Device, triangles: Range<u32>) -> Result<()> {
        if triangles.is_empty() {
            return Ok(());
        }
        device.set_vertex_declaration(&self.declaration);
        device.set_stream_source_at(0, &self.vertices, 0, self.declaration.vertex_size(0));
        device.set_indices(&self.indices);
        Ok(device.draw_indexed_primitive(Primitive::TriangleList, 0, 3 * triangles.start, triangles.len() as u32)?)
    }
}
