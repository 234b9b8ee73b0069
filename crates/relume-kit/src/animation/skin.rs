//! Which bones move each vertex, and skinning on the CPU.

use glam::{Mat3, Mat4};
use relume::DeclUsage;
use relume_assets::x;

use super::Bone;
use crate::MeshData;
use crate::error::{Result, require};

/// The bones of a mesh, and their pull on its vertices.
///
/// One more bone follows the last, with the index `bones().len()`: it holds the vertices that no other moves.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(alias = "ID3DXSkinInfo")]
pub struct SkinInfo {
    bones: Vec<Bone>,
}

/// A bone's index and its weight.
pub(super) type Influence = (u32, f32);

impl SkinInfo {
    /// Takes bones whose weights are for the vertices of a [`MeshData`].
    #[must_use]
    #[doc(alias = "D3DXCreateSkinInfo")]
    pub fn new(bones: Vec<Bone>) -> Self {
        Self { bones }
    }

    /// One mesh of a file, in its own space, with its bones.
    ///
    /// # Errors
    /// If an index in the mesh is out of range, or it is past the limits.
    #[doc(alias = "D3DXLoadSkinMeshFromXof")]
    pub fn from_x_mesh(mesh: &x::Mesh) -> Result<(MeshData, Self)> {
        mesh.validate()?;
        let (data, sources) = MeshData::from_x_mesh(mesh)?;
        Ok((data, Self::new(mesh.bones.clone()).remapped(&sources)))
    }

    /// The bones.
    #[must_use]
    #[doc(alias = "GetBoneName", alias = "GetBoneOffsetMatrix", alias = "GetBoneInfluence")]
    pub fn bones(&self) -> &[Bone] {
        &self.bones
    }

    /// Follows a mesh whose vertices have moved or been copied. `sources` has the old number of each vertex.
    #[must_use]
    #[doc(alias = "Remap")]
    pub fn remapped(mut self, sources: &[u32]) -> Self {
        let mut moves: Vec<(u32, u32)> = sources.iter().copied().zip(0..).collect();
        moves.sort_unstable();
        let copies = |&(old, weight): &(u32, f32)| {
            let from_first = moves[moves.partition_point(|&(source, _)| source < old)..].iter();
            from_first.take_while(move |&&(source, _)| source == old).map(move |&(_, new)| (new, weight))
        };
        self.bones.iter_mut().for_each(|bone| bone.weights = bone.weights.iter().flat_map(copies).collect());
        self
    }

    /// A copy of a mesh that is skinned on the CPU, as for picking. Every weight counts, however many a vertex has.
    ///
    /// `matrices` has each bone's `world * offset`. Vertices that no bone moves take the one after those, if given.
    ///
    /// # Errors
    /// If there are fewer matrices than bones, or a weight is for a vertex that the mesh lacks.
    #[doc(alias = "UpdateSkinnedMesh")]
    pub fn skinned(&self, mesh: &MeshData, matrices: &[Mat4]) -> Result<MeshData> {
        let bones = self.bones.len();
        require!(matrices.len() >= bones, "{} matrices were given for {bones} bones", matrices.len());
        let pull =
            |&(bone, weight): &Influence| matrices.get(bone as usize).unwrap_or(&Mat4::IDENTITY).mul_scalar(weight);
        let blended: Vec<Mat4> =
            self.influences(mesh, usize::MAX)?.iter().map(|all| all.iter().map(pull).sum()).collect();

        let mut skinned = mesh.clone();
        for usage in [DeclUsage::Position, DeclUsage::Normal, DeclUsage::Tangent, DeclUsage::Binormal] {
            let Ok(mut values) = mesh.read(usage, 0) else { continue };
            for (value, matrix) in values.iter_mut().zip(&blended) {
                let turned = Mat3::from_mat4(*matrix) * value.truncate();
                let is_point = usage == DeclUsage::Position;
                *value = if is_point { turned + matrix.w_axis.truncate() } else { turned.normalize_or_zero() }
                    .extend(value.w);
            }
            skinned.write(usage, 0, &values)?;
        }
        Ok(skinned)
    }

    /// For each vertex, its `most` strongest bones in that order, with weights that sum to 1.
    pub(super) fn influences(&self, mesh: &MeshData, most: usize) -> Result<Vec<Vec<Influence>>> {
        let count = mesh.vertex_count();
        let mut vertices = vec![Vec::new(); count as usize];
        for (index, bone) in (0..).zip(&self.bones) {
            for &(vertex, weight) in bone.weights.iter().filter(|(_, weight)| weight.is_normal() && *weight > 0.0) {
                require!(vertex < count, "the bone `{}` moves vertex {vertex}, and the mesh has {count}", bone.frame);
                vertices[vertex as usize].push((index, weight));
            }
        }
        for influences in &mut vertices {
            if influences.is_empty() {
                influences.push((self.bones.len() as u32, 1.0));
            }
            influences.sort_by(|a, b| b.1.total_cmp(&a.1));
            influences.truncate(most);
            let total: f32 = influences.iter().map(|&(_, weight)| weight).sum();
            influences.iter_mut().for_each(|(_, weight)| *weight /= total);
        }
        Ok(vertices)
    }
}
