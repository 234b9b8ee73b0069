//! What a `.x` file holds. Axes are the file's own, which are left-handed.

use glam::{Mat4, Quat, Vec3};
use relume_types::{DeclType, Semantic};
use rustc_hash::FxHashMap;

/// A whole `.x` file. Every index in one that was read is in range; [`Scene::validate`] checks any other.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// The frames. A parent comes before its children.
    pub frames: Vec<Frame>,
    /// The meshes, each once, however many frames show it.
    pub meshes: Vec<Mesh>,
    /// Where the meshes are shown.
    pub instances: Vec<Instance>,
    /// The animation sets.
    pub animation_sets: Vec<AnimationSet>,
}

/// A node of the hierarchy.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "D3DXFRAME")]
pub struct Frame {
    /// The name, which may be empty.
    pub name: String,
    /// The index of the frame that holds this one.
    pub parent: Option<usize>,
    /// From this frame's space to its parent's.
    pub transform: Mat4,
}

/// A mesh in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instance {
    /// The index of the mesh.
    pub mesh: usize,
    /// The index of the frame that holds it, if one does.
    pub frame: Option<usize>,
}

/// A mesh as the file stores it, with its polygons cut into triangles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// The name, which may be empty.
    pub name: String,
    /// The vertices' positions.
    pub positions: Vec<Vec3>,
    /// Indices into `positions`.
    pub triangles: Vec<[u32; 3]>,
    /// Normals, which have indices of their own. Empty if the mesh has none.
    pub normals: Vec<Vec3>,
    /// Indices into `normals`, for each triangle. Empty if the mesh has no normals.
    pub normal_triangles: Vec<[u32; 3]>,
    /// Texture coordinates, colours, and the contents of `DeclData` and `FVFData`.
    pub attributes: Vec<Attribute>,
    /// The materials.
    pub materials: Vec<Material>,
    /// The subset of each triangle. A subset is drawn with the material of that index, if there is one.
    pub subsets: Vec<u32>,
    /// The bones that move the vertices.
    pub bones: Vec<Bone>,
}

/// One more value for each position of a mesh.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    /// What the values mean.
    pub semantic: Semantic,
    /// How each is stored.
    pub decl_type: DeclType,
    /// The values, with no padding.
    pub bytes: Vec<u8>,
}

/// How a subset looks.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "D3DXMATERIAL")]
pub struct Material {
    /// The name, which may be empty.
    pub name: String,
    /// The colours. The file has no ambient colour, so that is black, as in D3DX.
    pub colors: relume_types::Material,
    /// The texture's file, as the exporter wrote it. [`find_file`](crate::find_file) finds it.
    pub texture: Option<String>,
    /// The effect to draw with.
    pub effect: Option<EffectInstance>,
}

/// An effect's file, and values for its parameters.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "D3DXEFFECTINSTANCE")]
pub struct EffectInstance {
    /// The file, as the exporter wrote it.
    pub file: String,
    /// Parameters' names and values.
    pub parameters: Vec<(String, EffectValue)>,
}

/// The value of a parameter in an [`EffectInstance`].
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum EffectValue {
    Floats(Vec<f32>),
    String(String),
    Dword(u32),
}

/// A frame's pull on the vertices of a mesh.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "SkinWeights")]
pub struct Bone {
    /// The name of the frame, which a file does not always hold.
    pub frame: String,
    /// From the mesh's space to the frame's, in the pose that the mesh was bound in.
    pub offset: Mat4,
    /// Indices of positions, and their weights.
    pub weights: Vec<(u32, f32)>,
}

/// One named motion, such as a walk.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(alias = "ID3DXKeyframedAnimationSet")]
pub struct AnimationSet {
    /// The name, which may be empty.
    pub name: String,
    /// The frames that it moves.
    pub animations: Vec<Animation>,
}

/// The keys of one frame, each list in order of time. Keys that are matrices are split into the three lists.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Animation {
    /// The name of the frame.
    pub frame: String,
    /// The scale, which is applied first.
    pub scales: Vec<Key<Vec3>>,
    /// The rotation, as glam means it: files store its inverse.
    pub rotations: Vec<Key<Quat>>,
    /// The translation, which is applied last.
    pub translations: Vec<Key<Vec3>>,
}

/// A value at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key<T> {
    /// In seconds.
    pub time: f32,
    /// The value.
    pub value: T,
}

/// A mesh's vertices as a vertex buffer needs them, with one index for both position and normal.
#[derive(Clone, Debug, PartialEq)]
pub struct SplitVertices {
    /// For each vertex, its index in [`Mesh::positions`]. The file's vertices keep their places, and copies follow.
    pub sources: Vec<u32>,
    /// For each vertex, its normal. Empty if the mesh has none.
    pub normals: Vec<Vec3>,
    /// Indices of these vertices.
    pub triangles: Vec<[u32; 3]>,
}

impl Scene {
    /// For each frame, the transform from its space to the scene's.
    #[must_use]
    pub fn world_transforms(&self) -> Vec<Mat4> {
        let mut worlds: Vec<Mat4> = Vec::with_capacity(self.frames.len());
        for frame in &self.frames {
            worlds.push(frame.parent.map_or(frame.transform, |parent| worlds[parent] * frame.transform));
        }
        worlds
    }

    /// The lowest and highest corner of the box around all vertices in their frames, without skinning or animation.
    #[must_use]
    pub fn bounds(&self) -> Option<[Vec3; 2]> {
        let worlds = self.world_transforms();
        let points = self.instances.iter().flat_map(|instance| {
            let world = instance.frame.map_or(Mat4::IDENTITY, |frame| worlds[frame]);
            self.meshes[instance.mesh].positions.iter().map(move |&position| world.transform_point3(position))
        });
        points.map(|point| [point; 2]).reduce(|[min, max], [point, _]| [min.min(point), max.max(point)])
    }
}

impl Mesh {
    /// Copies each vertex that has different normals in different triangles.
    #[must_use]
    pub fn split_vertices(&self) -> SplitVertices {
        let mut sources: Vec<u32> = (0..self.positions.len() as u32).collect();
        let mut triangles = self.triangles.clone();
        let mut normals = vec![None; if self.normals.is_empty() { 0 } else { sources.len() }];
        let mut copies = FxHashMap::default();
        for (corner, &normal) in triangles.as_flattened_mut().iter_mut().zip(self.normal_triangles.as_flattened()) {
            let (source, normal) = (*corner, self.normals[normal as usize]);
            if *normals[source as usize].get_or_insert(normal) != normal {
                *corner = *copies.entry((source, normal.to_array().map(f32::to_bits))).or_insert_with(|| {
                    sources.push(source);
                    normals.push(Some(normal));
                    sources.len() as u32 - 1
                });
            }
        }
        SplitVertices { sources, normals: normals.into_iter().map(Option::unwrap_or_default).collect(), triangles }
    }
}

impl AnimationSet {
    /// The time of the last key, in seconds.
    #[must_use]
    #[doc(alias = "GetPeriod")]
    pub fn period(&self) -> f32 {
        fn end<T>(keys: &[Key<T>]) -> f32 {
            keys.last().map_or(0.0, |key| key.time)
        }
        let ends =
            |animation: &Animation| [end(&animation.scales), end(&animation.rotations), end(&animation.translations)];
        self.animations.iter().flat_map(ends).fold(0.0, f32::max)
    }
}
