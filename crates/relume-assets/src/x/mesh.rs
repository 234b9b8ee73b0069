//! `Mesh` and the objects inside it.

use glam::Vec4;
use relume_types::{Color, DeclType, DeclUsage, Fvf, Semantic};

use super::parser::{Lexer, Object, Parser, text};
use super::{Attribute, Bone, Mesh};
use crate::error::Result;

const IN_MESH: &[&str] =
    &["MeshNormals", "MeshTextureCoords", "MeshVertexColors", "MeshMaterialList", "SkinWeights", "DeclData", "FVFData"];

/// What a vertex declaration has room for, beside position, normal, and blend weights and indices.
const MAX_ATTRIBUTES: usize = 60;

/// Polygons cut into fans, as D3DX cuts them. Points and lines give no triangle.
struct Faces {
    triangles: Vec<[u32; 3]>,
    /// How many triangles each polygon gave.
    fan_sizes: Vec<u32>,
}

impl<'a, L: Lexer<'a>> Parser<'a, L> {
    pub fn mesh(&mut self, object: Object<'a>) -> Result<Mesh> {
        let positions = self.array(3, Self::vector)?;
        let Faces { triangles, fan_sizes } = self.faces(positions.len(), "vertices")?;
        let subsets = vec![0; triangles.len()];
        let mut mesh = Mesh { name: text(object.name), positions, triangles, subsets, ..Mesh::default() };
        let mut parts = 0;
        self.children(IN_MESH, |parser, child| {
            // Each of these costs as much as the whole mesh, however short it is.
            parts += usize::from(!child.is("SkinWeights"));
            if parts > MAX_ATTRIBUTES {
                return Err(parser.malformed("the mesh repeats its parts"));
            }
            match child {
                _ if child.is("MeshMaterialList") => return parser.material_list(&mut mesh, &fan_sizes),
                _ if child.is("MeshNormals") => parser.normals(&mut mesh, &fan_sizes)?,
                _ if child.is("MeshTextureCoords") => parser.texture_coordinates(&mut mesh)?,
                _ if child.is("MeshVertexColors") => parser.vertex_colors(&mut mesh)?,
                _ if child.is("SkinWeights") => mesh.bones.push(parser.bone(mesh.positions.len())?),
                _ if child.is("DeclData") => parser.declaration_data(&mut mesh)?,
                _ => parser.fvf_data(&mut mesh)?,
            }
            parser.finish()
        })?;
        Ok(mesh)
    }

    fn faces(&mut self, limit: usize, what: &str) -> Result<Faces> {
        let count = self.count(1)?;
        let mut triangles = Vec::with_capacity(count);
        let fan_sizes = self.repeat(count, |parser| {
            let corners = parser.integer()?;
            let mut triangle = [0; 3];
            for corner in 0..corners as usize {
                triangle[corner.min(2)] = parser.index(limit, what)?;
                if corner >= 2 {
                    triangles.push(triangle);
                    triangle[1] = triangle[2];
                }
            }
            Ok(corners.saturating_sub(2))
        })?;
        Ok(Faces { triangles, fan_sizes })
    }

    fn normals(&mut self, mesh: &mut Mesh, fan_sizes: &[u32]) -> Result<()> {
        let normals = self.array(3, Self::vector)?;
        let faces = self.faces(normals.len(), "normals")?;
        mesh.normal_triangles = match faces.fan_sizes.len() {
            _ if faces.fan_sizes == fan_sizes => faces.triangles,
            0 if normals.is_empty() => Vec::new(),
            0 if normals.len() == mesh.positions.len() => mesh.triangles.clone(),
            _ => return Err(self.malformed("the faces of the normals do not match those of the mesh")),
        };
        mesh.normals = normals;
        Ok(())
    }

    fn texture_coordinates(&mut self, mesh: &mut Mesh) -> Result<()> {
        let (count, vertices) = (self.count(2)?, mesh.positions.len());
        if count == 0 {
            return Ok(());
        }
        if count < vertices {
            return Err(self.malformed(format!("{count} texture coordinates are too few for {vertices} vertices")));
        }
        let coordinates = self.repeat(count, |parser| Ok(parser.floats::<2>()?.map(f32::to_le_bytes)))?;
        let bytes = coordinates[..vertices].as_flattened().as_flattened().to_vec();
        self.add(
            mesh,
            Attribute { semantic: Semantic::new(DeclUsage::TexCoord, 0), decl_type: DeclType::Float2, bytes },
        )
    }

    fn vertex_colors(&mut self, mesh: &mut Mesh) -> Result<()> {
        let mut colors = vec![Color::WHITE.0.to_le_bytes(); mesh.positions.len()];
        for _ in 0..self.count(5)? {
            let vertex = self.index(colors.len(), "vertices")?;
            colors[vertex as usize] = Color::from(Vec4::from(self.floats()?)).0.to_le_bytes();
        }
        let semantic = Semantic::new(DeclUsage::Color, 0);
        self.add(mesh, Attribute { semantic, decl_type: DeclType::Color, bytes: colors.into_flattened() })
    }

    fn material_list(&mut self, mesh: &mut Mesh, fan_sizes: &[u32]) -> Result<()> {
        let declared = self.integer()? as usize;
        let listed = self.array(1, |parser| parser.index(declared.max(1), "materials"))?;
        // A short list means that its last entry goes on; the SDK's own tiger.x relies on that.
        let of_faces = listed.iter().copied().chain(std::iter::repeat(listed.last().copied().unwrap_or(0)));
        let of_triangles =
            of_faces.zip(fan_sizes).flat_map(|(subset, &size)| std::iter::repeat_n(subset, size as usize));
        mesh.subsets = of_triangles.collect();
        mesh.materials.clear();
        self.children(&["Material"], |parser, child| {
            mesh.materials.push(parser.material(child)?);
            Ok(())
        })
    }

    fn bone(&mut self, vertex_count: usize) -> Result<Bone> {
        let frame = self.string()?;
        let mut weights = self.array(2, |parser| Ok((parser.index(vertex_count, "vertices")?, 0.0)))?;
        for (_, weight) in &mut weights {
            *weight = self.float()?;
        }
        Ok(Bone { frame, weights, offset: self.matrix()? })
    }

    fn declaration_data(&mut self, mesh: &mut Mesh) -> Result<()> {
        let elements = self.array(4, |parser| {
            let (decl_type, _method, usage, index) =
                (parser.integer()?, parser.integer()?, parser.integer()?, parser.integer()?);
            let known = DeclType::from_raw(decl_type).zip(DeclUsage::from_raw(usage));
            let unknown = || parser.malformed(format!("no vertex element has type {decl_type} and usage {usage}"));
            known.map(|(decl_type, usage)| (Semantic::new(usage, index), decl_type)).ok_or_else(unknown)
        })?;
        self.interleaved(mesh, elements)
    }

    fn fvf_data(&mut self, mesh: &mut Mesh) -> Result<()> {
        let declaration = Fvf(self.integer()?).declaration().map_err(|error| self.malformed(error.to_string()))?;
        let elements = declaration.elements().iter().map(|element| (element.semantic.clone(), element.decl_type));
        self.interleaved(mesh, elements.collect())
    }

    /// Reads whole vertices as `DWORD`s, and gives each element an attribute of its own.
    fn interleaved(&mut self, mesh: &mut Mesh, mut elements: Vec<(Semantic, DeclType)>) -> Result<()> {
        let sizes = |elements: &[(Semantic, DeclType)]| {
            let stride: usize = elements.iter().map(|(_, decl_type)| decl_type.size() as usize).sum();
            (stride, (stride / 4).saturating_mul(mesh.positions.len()))
        };
        let count = self.count(1)?;
        // A format may name the position and the normal, and leave their values to the mesh, as the SDK's skullocc.x does.
        if count < sizes(&elements).1 {
            let own = [DeclUsage::Position, DeclUsage::Normal].map(|usage| Semantic::new(usage, 0));
            elements.retain(|(semantic, _)| !own.contains(semantic));
        }
        let (stride, needed) = sizes(&elements);
        if count != needed {
            return Err(self.malformed(format!("these vertices take {needed} DWORDs, and not {count}")));
        }
        let data = self.repeat(count, |parser| parser.integer().map(u32::to_le_bytes))?.into_flattened();
        let mut offset = 0;
        for (semantic, decl_type) in elements {
            let range = offset..offset + decl_type.size() as usize;
            offset = range.end;
            let bytes = data.chunks_exact(stride).flat_map(|vertex| &vertex[range.clone()]).copied().collect();
            self.add(mesh, Attribute { semantic, decl_type, bytes })?;
        }
        Ok(())
    }

    /// Adds an attribute, under the next free index if its own is taken: a second `MeshTextureCoords` is a second set.
    fn add(&self, mesh: &mut Mesh, mut attribute: Attribute) -> Result<()> {
        if mesh.attributes.len() == MAX_ATTRIBUTES {
            return Err(self.malformed(format!("a vertex has room for only {MAX_ATTRIBUTES} more values")));
        }
        while mesh.attributes.iter().any(|other| other.semantic == attribute.semantic) {
            attribute.semantic = Semantic::named(attribute.semantic.name(), attribute.semantic.index().wrapping_add(1));
        }
        mesh.attributes.push(attribute);
        Ok(())
    }
}
