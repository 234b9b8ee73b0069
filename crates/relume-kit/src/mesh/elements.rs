//! Reading and writing one element of every vertex, and what builds on that: cloning, transforming and joining.

use glam::{Mat3, Mat4, Vec4};
use relume::{DeclType, DeclUsage, Format, Semantic, VertexDeclaration, VertexElement, texel};

use super::{MAX_VERTICES, MeshData};
use crate::error::{Error, Result, require};

/// The texel format that starts with the same bits, so that one codec serves both.
const fn format_of(decl_type: DeclType) -> Format {
    use DeclType::*;
    match decl_type {
        Float1 => Format::R32F,
        Float2 => Format::G32R32F,
        Float3 => Format::R32G32B32F,
        Float4 => Format::A32B32G32R32F,
        Color => Format::A8R8G8B8,
        UByte4 => Format::R8G8B8A8Uint,
        UByte4N => Format::A8B8G8R8,
        Byte4 => Format::R8G8B8A8Sint,
        Byte4N => Format::Q8W8V8U8,
        Short2 | Short4 => Format::R16G16B16A16Sint,
        Short2N | Short4N => Format::Q16W16V16U16,
        UShort2 | UShort4 => Format::R16G16B16A16Uint,
        UShort2N | UShort4N => Format::A16B16G16R16,
        Half2 | Half4 => Format::A16B16G16R16F,
        UDec3 => Format::R10G10B10A2Uint,
        Dec3N => Format::A2W10V10U10,
        UDec4N => Format::A2B10G10R10,
        UInt1 | UInt2 | UInt3 | UInt4 => Format::R32G32B32A32Uint,
        Int1 | Int2 | Int3 | Int4 => Format::R32G32B32A32Sint,
    }
}

/// Packs elements one after another in stream 0.
pub(super) fn packed(elements: impl IntoIterator<Item = (Semantic, DeclType)>) -> Result<VertexDeclaration> {
    let mut end = 0;
    let place = |(semantic, decl_type): (Semantic, DeclType)| {
        let offset = end;
        end += decl_type.size();
        VertexElement { stream: 0, offset, decl_type, semantic, step_rate: None }
    };
    Ok(VertexDeclaration::new(elements.into_iter().map(place).collect::<Vec<_>>())?)
}

impl MeshData {
    /// One element of every vertex, as a shader reads it: components that it lacks are those of (0, 0, 0, 1).
    ///
    /// # Errors
    /// If the vertices have no such element.
    pub fn read(&self, usage: DeclUsage, index: u32) -> Result<Vec<Vec4>> {
        Ok(self.read_element(&self.element(usage, index)?))
    }

    /// Sets one element of every vertex, converting to its type.
    ///
    /// # Errors
    /// If the vertices have no such element, or there is not one value for each.
    pub fn write(&mut self, usage: DeclUsage, index: u32, values: &[Vec4]) -> Result<()> {
        let count = self.vertex_count();
        require!(values.len() == count as usize, "{} values were given for {count} vertices", values.len());
        self.write_element(&self.element(usage, index)?, values);
        Ok(())
    }

    /// Adds an element of zeros to the end of each vertex, unless one with that meaning is there.
    ///
    /// # Errors
    /// If the declaration has no room for it.
    pub fn add_element(&mut self, decl_type: DeclType, usage: DeclUsage, index: u32) -> Result<()> {
        if self.declaration.element(usage, index).is_none() {
            let added = VertexElement::new(0, self.declaration.vertex_size(0), decl_type, usage, index);
            *self = self.clone_as(VertexDeclaration::new([self.declaration.elements(), &[added]].concat())?)?;
        }
        Ok(())
    }

    /// Gives each of these usages one element of this type, and orders all as a flexible vertex format does.
    pub(crate) fn replace_elements(&mut self, added: &[(DeclUsage, DeclType)]) -> Result<()> {
        let is_kept =
            |element: &&VertexElement| added.iter().all(|&(usage, _)| element.semantic.usage() != Some(usage));
        let kept = self.declaration.elements().iter().filter(is_kept).map(|old| (old.semantic.clone(), old.decl_type));
        let mut elements: Vec<_> =
            kept.chain(added.iter().map(|&(usage, new)| (Semantic::new(usage, 0), new))).collect();
        elements.sort_by_key(|(semantic, _)| fvf_order(semantic));
        *self = self.clone_as(packed(elements)?)?;
        Ok(())
    }

    /// A copy with another declaration. Elements that both have are converted, and new ones are zero.
    ///
    /// # Errors
    /// As [`MeshData::new`].
    #[doc(alias = "CloneMesh", alias = "CloneMeshFVF")]
    pub fn clone_as(&self, declaration: VertexDeclaration) -> Result<Self> {
        let zeros = vec![0_u32; declaration.vertex_size(0) as usize / 4 * self.vertex_count() as usize];
        let mut clone = Self::new(declaration.clone(), &zeros, self.triangles.clone())?;
        clone.subsets.clone_from(&self.subsets);
        clone.materials.clone_from(&self.materials);
        for element in declaration.elements() {
            match self.declaration.find(&element.semantic) {
                Some(old) if old.decl_type == element.decl_type => clone.store(element, self.stored(old)),
                Some(old) => clone.write_element(element, &self.read_element(old)),
                None => {}
            }
        }
        Ok(clone)
    }

    /// Moves the mesh: its positions, normals, tangents and binormals. The winding of its triangles is kept.
    pub fn transform(&mut self, matrix: Mat4) {
        let linear = Mat3::from_mat4(matrix);
        for element in self.declaration.clone().elements() {
            let turn = match element.semantic.usage() {
                Some(DeclUsage::Position) => None,
                Some(DeclUsage::Normal) => Some(linear.inverse_or_zero().transpose()),
                Some(DeclUsage::Tangent | DeclUsage::Binormal) => Some(linear),
                _ => continue,
            };
            let mut values = self.read_element(element);
            for value in &mut values {
                let xyz = value.truncate();
                let moved = turn.map_or(matrix.transform_point3(xyz), |turn| (turn * xyz).normalize_or(xyz));
                *value = moved.extend(value.w);
            }
            self.write_element(element, &values);
        }
    }

    /// Joins meshes. The result has every element of any of them, and each mesh's subsets follow those before it.
    ///
    /// Vertices that had no colour are white, and their other new elements are zero.
    ///
    /// # Errors
    /// If there is no mesh, or the result is past the limits.
    #[doc(alias = "D3DXConcatenateMeshes")]
    pub fn concatenate(meshes: &[Self]) -> Result<Self> {
        require!(!meshes.is_empty(), "there are no meshes to join");
        let total: u64 = meshes.iter().map(|mesh| u64::from(mesh.vertex_count())).sum();
        require!(total <= MAX_VERTICES.into(), "a mesh of {total} vertices is past the limit of {MAX_VERTICES}");
        let mut joined = Self::new::<u32>(common_declaration(meshes)?, &[], Vec::new())?;
        let (diffuse, mut first_subset) = (Semantic::new(DeclUsage::Color, 0), 0_u32);
        for mesh in meshes {
            let mut part = mesh.clone_as(joined.declaration.clone())?;
            if let (None, Some(color)) = (mesh.declaration.find(&diffuse), joined.declaration.find(&diffuse)) {
                part.write_element(color, &vec![Vec4::ONE; mesh.vertex_count() as usize]);
            }
            let first_vertex = joined.vertex_count();
            joined.vertices.append(&mut part.vertices);
            joined.triangles.extend(part.triangles.iter().map(|triangle| triangle.map(|index| index + first_vertex)));
            joined.subsets.extend(part.subsets.iter().map(|subset| subset.saturating_add(first_subset)));
            if !part.materials.is_empty() {
                joined.pad_materials(first_subset)?;
                joined.materials.append(&mut part.materials);
            }
            first_subset = first_subset.saturating_add(mesh.subset_count());
        }
        Ok(joined)
    }

    fn element(&self, usage: DeclUsage, index: u32) -> Result<VertexElement> {
        self.declaration.element(usage, index).cloned().ok_or(Error::MissingElement(Semantic::new(usage, index)))
    }

    /// The bytes of an element in each vertex.
    fn stored(&self, element: &VertexElement) -> impl Iterator<Item = &[u8]> {
        let range = element.offset as usize..element.end() as usize;
        self.vertex_bytes().chunks_exact(self.stride * 4).map(move |vertex| &vertex[range.clone()])
    }

    /// Copies the start of each value into an element of each vertex.
    pub(super) fn store<'a>(&mut self, element: &VertexElement, values: impl Iterator<Item = &'a [u8]>) {
        let (offset, size) = (element.offset as usize, element.decl_type.size() as usize);
        let vertices = bytemuck::cast_slice_mut::<_, u8>(&mut self.vertices).chunks_exact_mut(self.stride * 4);
        vertices.zip(values).for_each(|(vertex, value)| vertex[offset..][..size].copy_from_slice(&value[..size]));
    }

    pub(super) fn read_element(&self, element: &VertexElement) -> Vec<Vec4> {
        let (format, components) = (format_of(element.decl_type), element.decl_type.components() as usize);
        let mut bytes = vec![0; format.byte_size(1, self.vertex_count())];
        for (texel, stored) in bytes.chunks_exact_mut(format.block_bytes() as usize).zip(self.stored(element)) {
            texel[..stored.len()].copy_from_slice(stored);
        }
        let texels = texel::decode(format, &bytes, 1, self.vertex_count()).expect("the bytes were sized for it");
        let complete = |mut texel: [f32; 4]| {
            texel[components..].copy_from_slice(&Vec4::W.to_array()[components..]);
            Vec4::from(texel)
        };
        texels.into_iter().map(complete).collect()
    }

    fn write_element(&mut self, element: &VertexElement, values: &[Vec4]) {
        let format = format_of(element.decl_type);
        let bytes = texel::encode(format, bytemuck::cast_slice(values), 1, self.vertex_count());
        self.store(element, bytes.expect("one value for each vertex").chunks_exact(format.block_bytes() as usize));
    }
}

/// Every semantic of any of the meshes, each with its widest type.
fn common_declaration(meshes: &[MeshData]) -> Result<VertexDeclaration> {
    let mut elements: Vec<(Semantic, DeclType)> = Vec::new();
    for element in meshes.iter().flat_map(|mesh| mesh.declaration.elements()) {
        match elements.iter_mut().find(|(semantic, _)| *semantic == element.semantic) {
            Some((_, known)) if known.size() < element.decl_type.size() => *known = element.decl_type,
            Some(_) => {}
            None => elements.push((element.semantic.clone(), element.decl_type)),
        }
    }
    elements.sort_by_key(|(semantic, _)| fvf_order(semantic));
    packed(elements)
}

/// Sorts elements as a flexible vertex format does, so that a loaded mesh fits the vertex types of old programs.
pub(super) fn fvf_order(semantic: &Semantic) -> (usize, u32) {
    use DeclUsage::*;
    let order = [Position, BlendWeight, BlendIndices, Normal, PointSize, Color, TexCoord, Tangent, Binormal];
    (order.iter().position(|&usage| semantic.usage() == Some(usage)).unwrap_or(order.len()), semantic.index())
}
