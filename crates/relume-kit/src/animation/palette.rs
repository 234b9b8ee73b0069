//! Preparing a mesh for skinning on the GPU, which sees a limited palette of bones in each draw.

use glam::Vec4;
use relume::{DeclType, DeclUsage};
use rustc_hash::FxHashMap;

use super::SkinInfo;
use super::skin::Influence;
use crate::MeshData;
use crate::error::{Result, require};

/// The most bones in one draw: a vertex names each in one byte.
pub const MAX_PALETTE: u32 = 256;

const BONES_PER_VERTEX: usize = 4;

/// A mesh whose vertices carry their bones, for a vertex shader or for indexed vertex blending.
#[derive(Clone, Debug, PartialEq)]
pub struct BlendedMesh {
    /// The mesh. `BLENDINDICES` holds four places in the palette as `UByte4`, and `BLENDWEIGHT` the weights of the
    /// first three; the fourth has what they leave of 1. A subset has one material and one palette.
    pub mesh: MeshData,
    /// For each subset, the bones of its palette.
    #[doc(alias = "D3DXBONECOMBINATION")]
    pub palettes: Vec<Vec<u32>>,
}

/// The triangles of one draw.
struct Group {
    subset: u32,
    triangles: Vec<u32>,
    palette: Vec<u32>,
}

impl SkinInfo {
    /// Puts the four strongest bones of each vertex into it, and splits subsets that need more than `palette_size`.
    ///
    /// If all the bones fit, every palette is all of them in their order, so one array of matrices serves the mesh.
    ///
    /// # Errors
    /// If the size is past [`MAX_PALETTE`] or too small for one triangle, or a weight is for a vertex that the mesh lacks.
    #[doc(alias = "ConvertToIndexedBlendedMesh")]
    pub fn to_blended(&self, mesh: &MeshData, palette_size: u32) -> Result<BlendedMesh> {
        require!(
            (1..=MAX_PALETTE).contains(&palette_size),
            "a palette has 1 to {MAX_PALETTE} bones, not {palette_size}"
        );
        let influences = self.influences(mesh, BONES_PER_VERTEX)?;
        let bone_count =
            influences.iter().flatten().map(|&(bone, _)| bone + 1).fold(self.bones().len() as u32, u32::max);

        let mut groups = Vec::new();
        let subset_of = |triangle: &u32| mesh.subsets()[*triangle as usize];
        for triangles in mesh.triangles_by_subset().chunk_by(|a, b| subset_of(a) == subset_of(b)) {
            let whole = Group { subset: subset_of(&triangles[0]), triangles: triangles.to_vec(), palette: Vec::new() };
            if bone_count <= palette_size {
                groups.push(Group { palette: (0..bone_count).collect(), ..whole });
            } else {
                groups.append(&mut split(whole, mesh, &influences, palette_size as usize)?);
            }
        }
        assemble(mesh, &influences, groups)
    }
}

/// Fills one palette after another. Triangles go by their bones, which files list limb by limb.
fn split(whole: Group, mesh: &MeshData, influences: &[Vec<Influence>], size: usize) -> Result<Vec<Group>> {
    let bones_of = |triangle: u32| {
        let corners = mesh.triangles()[triangle as usize].map(|vertex| &influences[vertex as usize]);
        let mut bones: Vec<u32> = corners.into_iter().flatten().map(|&(bone, _)| bone).collect();
        bones.sort_unstable();
        bones.dedup();
        (bones, triangle)
    };
    let mut triangles: Vec<_> = whole.triangles.into_iter().map(bones_of).collect();
    triangles.sort_unstable();

    let mut groups: Vec<Group> = Vec::new();
    for (bones, triangle) in triangles {
        require!(bones.len() <= size, "triangle {triangle} needs {} bones, and a palette has {size}", bones.len());
        let lacking =
            |group: &Group| bones.iter().filter(|bone| !group.palette.contains(bone)).copied().collect::<Vec<_>>();
        match groups.last_mut().map(|group| (lacking(group), group)) {
            Some((lacking, group)) if group.palette.len() + lacking.len() <= size => {
                group.palette.extend(lacking);
                group.triangles.push(triangle);
            }
            _ => groups.push(Group { subset: whole.subset, triangles: vec![triangle], palette: bones }),
        }
    }
    Ok(groups)
}

/// Gives each group vertices of its own, since a bone has another place in each palette.
fn assemble(source: &MeshData, influences: &[Vec<Influence>], groups: Vec<Group>) -> Result<BlendedMesh> {
    let (mut sources, mut triangles, mut weights, mut places) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (subset, group) in (0..).zip(&groups) {
        let place_of: FxHashMap<u32, u8> = group.palette.iter().copied().zip(0..=u8::MAX).collect();
        let mut copies = FxHashMap::default();
        let mut copy = |vertex: u32| {
            *copies.entry(vertex).or_insert_with(|| {
                let pulls = &influences[vertex as usize];
                // A slot without weight repeats the strongest bone, so that rounding draws in no stranger.
                let slots: [_; 4] = std::array::from_fn(|slot| pulls.get(slot).copied().unwrap_or((pulls[0].0, 0.0)));
                places.push(Vec4::from(slots.map(|(bone, _)| f32::from(place_of[&bone]))));
                weights.push(Vec4::from(slots.map(|(_, weight)| weight)));
                sources.push(vertex);
                sources.len() as u32 - 1
            })
        };
        triangles
            .extend(group.triangles.iter().map(|&number| (source.triangles()[number as usize].map(&mut copy), subset)));
    }
    let mut mesh = source.clone();
    mesh.gather_vertices(&sources);
    mesh.set_triangles(triangles)?;
    mesh.replace_elements(&[(DeclUsage::BlendWeight, DeclType::Float3), (DeclUsage::BlendIndices, DeclType::UByte4)])?;
    mesh.write(DeclUsage::BlendWeight, 0, &weights)?;
    mesh.write(DeclUsage::BlendIndices, 0, &places)?;
    mesh.materials = groups.iter().map_while(|group| source.materials.get(group.subset as usize).cloned()).collect();
    Ok(BlendedMesh { mesh, palettes: groups.into_iter().map(|group| group.palette).collect() })
}
