//! Meshes from `.x` files.

use std::path::Path;

use glam::{Mat4, Vec4};
use relume::{DeclType, DeclUsage, Material, Semantic};
use relume_assets::x;

use super::elements::{fvf_order, packed};
use super::{MAX_VERTICES, MeshData, MeshMaterial};
use crate::error::{Result, require};

/// The most subsets that can have materials.
const MAX_MATERIALS: u32 = 1 << 20;

/// The grey that D3DX gives a mesh without materials.
fn default_material() -> MeshMaterial {
    let grey = Vec4::new(0.5, 0.5, 0.5, 1.0);
    let colors = Material { diffuse: grey, specular: grey, ambient: Vec4::W, emissive: Vec4::W, power: 0.0 };
    MeshMaterial { name: String::new(), colors, texture: None, effect: None }
}

/// Reads a `.x` file that must have something to draw.
pub(crate) fn read_scene(path: &Path) -> Result<x::Scene> {
    let scene = x::Scene::from_file(path)?;
    require!(!scene.instances.is_empty(), "{} holds no mesh", path.display());
    Ok(scene)
}

impl MeshData {
    /// Reads a `.x` file as one mesh, with each of its meshes moved by its frames. Every subset has a material.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, or holds no mesh.
    #[doc(alias = "D3DXLoadMeshFromX")]
    pub fn from_x_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_scene(&read_scene(path.as_ref())?)
    }

    /// [`MeshData::from_x_file`] for a file in memory.
    ///
    /// # Errors
    /// If the data is damaged, or holds no mesh.
    #[doc(alias = "D3DXLoadMeshFromXInMemory")]
    pub fn from_x_bytes(file: &[u8]) -> Result<Self> {
        Self::from_scene(&x::Scene::from_bytes(file)?)
    }

    /// [`MeshData::from_x_file`] for a file that has been read.
    ///
    /// # Errors
    /// If the scene holds no mesh, or more vertices than one mesh can.
    pub fn from_scene(scene: &x::Scene) -> Result<Self> {
        require!(!scene.instances.is_empty(), "the .x file holds no mesh");
        scene.validate()?;
        let meshes = scene.meshes.iter().map(|mesh| Ok(Self::from_x_mesh(mesh)?.0)).collect::<Result<Vec<_>>>()?;
        let size = |mesh: &Self| u64::from(mesh.vertex_count().max(mesh.triangle_count() / 2));
        let total: u64 = scene.instances.iter().map(|instance| size(&meshes[instance.mesh])).sum();
        require!(total <= MAX_VERTICES.into(), "the .x file shows more than a mesh of {MAX_VERTICES} vertices can");
        let worlds = scene.world_transforms();
        let place = |instance: &x::Instance| {
            let mut mesh = meshes[instance.mesh].clone();
            if let Some(world) = instance.frame.map(|frame| worlds[frame]).filter(|&world| world != Mat4::IDENTITY) {
                mesh.transform(world);
            }
            mesh
        };
        Self::concatenate(&scene.instances.iter().map(place).collect::<Vec<_>>())
    }

    /// One mesh of a file, and for each of its vertices the index that the file's bones know it by.
    pub(crate) fn from_x_mesh(mesh: &x::Mesh) -> Result<(Self, Vec<u32>)> {
        let x::SplitVertices { sources, normals, triangles } = mesh.split_vertices();
        let (position, normal) = (Semantic::new(DeclUsage::Position, 0), Semantic::new(DeclUsage::Normal, 0));
        let mut columns = vec![(position, DeclType::Float3, bytemuck::cast_slice(&mesh.positions), true)];
        if !normals.is_empty() {
            columns.push((normal, DeclType::Float3, bytemuck::cast_slice::<_, u8>(&normals), false));
        }
        for x::Attribute { semantic, decl_type, bytes } in &mesh.attributes {
            if columns.iter().all(|(known, ..)| known != semantic) {
                columns.push((semantic.clone(), *decl_type, bytes, true));
            }
        }
        columns.sort_by_key(|(semantic, ..)| fvf_order(semantic));

        let declaration = packed(columns.iter().map(|(semantic, decl_type, ..)| (semantic.clone(), *decl_type)))?;
        let zeros = vec![0_u32; declaration.vertex_size(0) as usize / 4 * sources.len()];
        let mut data = Self::new(declaration.clone(), &zeros, triangles)?;
        for (element, &(_, decl_type, bytes, is_by_source)) in declaration.elements().iter().zip(&columns) {
            let rows = (0..).zip(&sources).map(|(vertex, &source)| if is_by_source { source } else { vertex });
            data.store(element, rows.map(|row| &bytes[row as usize * decl_type.size() as usize..]));
        }
        data.subsets.clone_from(&mesh.subsets);
        data.materials.clone_from(&mesh.materials);
        data.pad_materials(data.subset_count())?;
        Ok((data, sources))
    }

    /// One more than the highest subset that has a triangle or a material.
    #[must_use]
    pub fn subset_count(&self) -> u32 {
        self.subsets.iter().max().map_or(0, |subset| subset.saturating_add(1)).max(self.materials.len() as u32)
    }

    pub(super) fn pad_materials(&mut self, count: u32) -> Result<()> {
        require!(count <= MAX_MATERIALS, "a mesh of {count} materials is past the limit of {MAX_MATERIALS}");
        self.materials.resize(count as usize, default_material());
        Ok(())
    }
}
