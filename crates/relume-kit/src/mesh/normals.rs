//! Normals and tangent frames.

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::{Vec3, Vec4};
use relume::{DeclType, DeclUsage};
use rustc_hash::FxHashMap;

use super::MeshData;
use crate::error::Result;

/// Which triangles a normal is averaged over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Smoothing {
    /// Those that use the vertex, so that split vertices stay creases. `D3DXComputeNormals` without adjacency.
    #[default]
    SharedVertices,
    /// Those that use any vertex at the same place, so that seams vanish. `D3DXComputeNormals` with adjacency.
    SharedPositions,
}

impl MeshData {
    /// Sets each normal to the mean of its triangles', weighted by their angles. Adds the element if it is missing.
    ///
    /// # Errors
    /// If the declaration has no room for a normal.
    #[doc(alias = "D3DXComputeNormals")]
    pub fn compute_normals(&mut self, smoothing: Smoothing) -> Result<()> {
        let groups = match smoothing {
            Smoothing::SharedVertices => (0..self.vertex_count()).collect(),
            Smoothing::SharedPositions => self.point_representatives(0.0),
        };
        let mut sums = vec![Vec3::ZERO; groups.len()];
        for &[a, b, c] in &self.triangles {
            for corner in [[a, b, c], [b, c, a], [c, a, b]] {
                let [here, next, last] = corner.map(|vertex| self.position(vertex));
                let (normal, cosine) = ((next - here).cross(last - here), (next - here).dot(last - here));
                if let Some(direction) = normal.try_normalize() {
                    sums[groups[corner[0] as usize] as usize] += direction * normal.length().atan2(cosine);
                }
            }
        }
        let normals: Vec<_> =
            groups.iter().map(|&group| sums[group as usize].normalize_or_zero().extend(0.0)).collect();
        self.add_element(DeclType::Float3, DeclUsage::Normal, 0)?;
        self.write(DeclUsage::Normal, 0, &normals)
    }

    /// Sets `TANGENT0` and `BINORMAL0` to the directions in which u and v of a set of texture coordinates grow.
    ///
    /// The frames are MikkTSpace's, which normal maps are baked for. Missing elements are added, and a tangent of four
    /// floats gets the frame's handedness in w. A vertex that needs two frames, as on a mirror seam, is copied; the
    /// result gives the vertex that each came from.
    ///
    /// # Errors
    /// If the mesh has no normals, or not that set of coordinates.
    #[doc(alias = "D3DXComputeTangent", alias = "D3DXComputeTangentFrameEx")]
    pub fn compute_tangents(&mut self, tex_coord_index: u32) -> Result<Vec<u32>> {
        let mut corners = Corners {
            normals: self.read(DeclUsage::Normal, 0)?,
            tex_coords: self.read(DeclUsage::TexCoord, tex_coord_index)?,
            tangents: vec![[Vec4::X + Vec4::W; 3]; self.triangles.len()],
            mesh: self,
        };
        // Its error type has no values.
        let _ = bevy_mikktspace::generate_tangents(&mut corners);
        let Corners { normals, tangents: of_corners, .. } = corners;
        self.add_element(DeclType::Float3, DeclUsage::Tangent, 0)?;
        self.add_element(DeclType::Float3, DeclUsage::Binormal, 0)?;

        let mut sources: Vec<_> = (0..self.vertex_count()).collect();
        let (mut tangents, mut copies) = (vec![None; sources.len()], FxHashMap::default());
        for (vertex, &tangent) in self.triangles.as_flattened_mut().iter_mut().zip(of_corners.as_flattened()) {
            if *tangents[*vertex as usize].get_or_insert(tangent) != tangent {
                *vertex = *copies.entry((*vertex, tangent.to_array().map(f32::to_bits))).or_insert_with(|| {
                    sources.push(*vertex);
                    tangents.push(Some(tangent));
                    sources.len() as u32 - 1
                });
            }
        }
        self.gather_vertices(&sources);

        let tangents: Vec<_> = tangents.into_iter().map(Option::unwrap_or_default).collect();
        let binormal = |(&source, tangent): (&u32, &Vec4)| {
            (normals[source as usize].truncate().cross(tangent.truncate()) * tangent.w).extend(0.0)
        };
        self.write(DeclUsage::Tangent, 0, &tangents)?;
        self.write(DeclUsage::Binormal, 0, &sources.iter().zip(&tangents).map(binormal).collect::<Vec<_>>())?;
        Ok(sources)
    }
}

/// A mesh as MikkTSpace sees it.
struct Corners<'a> {
    mesh: &'a MeshData,
    normals: Vec<Vec4>,
    tex_coords: Vec<Vec4>,
    tangents: Vec<[Vec4; 3]>,
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.tangents.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.position(self.mesh.triangles[face][corner]).into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.normals[self.mesh.triangles[face][corner] as usize].truncate().normalize_or_zero().into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.tex_coords[self.mesh.triangles[face][corner] as usize].truncate().truncate().into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        if let Some(space) = space {
            self.tangents[face][corner] = space.tangent_encoded().into();
        }
    }
}
