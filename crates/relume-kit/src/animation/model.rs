//! A whole `.x` file on the device: its frames, its meshes and its animations.

use std::path::Path;

use glam::Mat4;
use relume::{DeclUsage, Device, Factory, Material, RenderState, Texture, Transform, VertexBlend};
use relume_assets::x;

use super::{AnimationController, BlendedMesh, Hierarchy, MAX_PALETTE, Pose, SkinInfo};
use crate::Mesh;
use crate::error::{Result, require};
use crate::math::BoundingBox;
use crate::mesh::{MeshMaterial, Smoothing, TextureFolder, read_scene};

/// How a [`Model`] is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModelOptions<'a> {
    /// The most matrices in a [`Batch`]: the length of your vertex shader's array. Twelve suffice for any mesh.
    pub palette_size: u32,
    /// Where the textures are. Without it, a file's are those beside it, and a scene in memory has none.
    pub texture_folder: Option<&'a Path>,
}

impl Default for ModelOptions<'_> {
    fn default() -> Self {
        Self { palette_size: MAX_PALETTE, texture_folder: None }
    }
}

/// Meshes in a hierarchy of frames, with their skins, textures and animations. A lost device needs no care.
///
/// Every mesh has normals and the elements of a [`BlendedMesh`], so one vertex shader draws them all. One without bones
/// has a palette of one matrix.
#[derive(Clone, Debug)]
#[doc(alias = "D3DXLoadMeshHierarchyFromX", alias = "D3DXMESHCONTAINER")]
pub struct Model {
    hierarchy: Hierarchy,
    controller: AnimationController,
    /// By the scene's meshes. One without triangles has none.
    parts: Vec<Option<Part>>,
    instances: Vec<x::Instance>,
}

#[derive(Clone, Debug)]
struct Part {
    mesh: Mesh,
    palettes: Vec<Vec<u32>>,
    joints: Vec<Joint>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Joint {
    /// The frame and the bone's offset. Without a frame, the vertices stay with their mesh.
    binding: Option<(usize, Mat4)>,
    /// Around the vertices that it moves, in the mesh's space.
    bounds: Option<BoundingBox>,
}

/// One draw of a [`Model`]: set what your effect needs from it, then call [`Batch::draw`].
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    /// The mesh.
    pub mesh: &'a Mesh,
    /// The subset of it.
    pub subset: u32,
    /// Its material.
    pub material: &'a MeshMaterial,
    /// Its texture.
    pub texture: Option<&'a Texture>,
    /// For each of its bones, the transform from the mesh's space to the world's.
    pub palette: &'a [Mat4],
}

impl Model {
    /// Reads a `.x` file with the default [`ModelOptions`].
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, or holds no mesh. A missing texture is only a warning in the log.
    pub fn from_x_file(factory: &Factory, path: impl AsRef<Path>) -> Result<Self> {
        Self::from_x_file_with(factory, path, &ModelOptions::default())
    }

    /// [`Model::from_x_file`] with options.
    ///
    /// # Errors
    /// As [`Model::from_x_file`] and [`SkinInfo::to_blended`].
    pub fn from_x_file_with(factory: &Factory, path: impl AsRef<Path>, options: &ModelOptions) -> Result<Self> {
        let path = relume_assets::respell(path);
        let options = ModelOptions { texture_folder: options.texture_folder.or(path.parent()), ..*options };
        Self::from_scene(factory, &read_scene(&path)?, &options)
    }

    /// Makes a model of a file that has been read, or of a scene that you have built.
    ///
    /// # Errors
    /// If an index in the scene is out of range, and as [`SkinInfo::to_blended`].
    pub fn from_scene(factory: &Factory, scene: &x::Scene, options: &ModelOptions) -> Result<Self> {
        scene.validate()?;
        let hierarchy = Hierarchy::new(scene.frames.clone())?;
        let mut textures = options.texture_folder.map(|folder| TextureFolder::new(factory, folder));
        let mut parts = Vec::new();
        for mesh in &scene.meshes {
            let part = (!mesh.triangles.is_empty()).then(|| Part::new(factory, mesh, &hierarchy, options.palette_size));
            if let (Some(part), Some(textures)) = (parts.push_mut(part.transpose()?), &mut textures) {
                part.mesh.take_textures(textures);
            }
        }
        let controller = AnimationController::new(&hierarchy, scene.animation_sets.clone());
        Ok(Self { hierarchy, controller, parts, instances: scene.instances.clone() })
    }

    /// Its frames.
    #[must_use]
    pub fn hierarchy(&self) -> &Hierarchy {
        &self.hierarchy
    }

    /// A new controller with the model's animation sets, which plays the first.
    #[must_use]
    pub fn controller(&self) -> AnimationController {
        self.controller.clone()
    }

    /// A box that holds the model in a pose. `None` if it has no triangles.
    ///
    /// # Errors
    /// If the pose is of a hierarchy with another number of frames.
    #[doc(alias = "D3DXFrameCalculateBoundingSphere")]
    pub fn bounding_box(&self, pose: &Pose) -> Result<Option<BoundingBox>> {
        let boxes = self.posed(pose, Mat4::IDENTITY)?.flat_map(|(part, matrices)| {
            part.joints.iter().zip(matrices).filter_map(|(joint, matrix)| Some(joint.bounds?.transform(matrix)))
        });
        Ok(boxes.reduce(BoundingBox::union))
    }

    /// Draws it with the fixed-function pipeline, by [`Batch::draw_fixed_function`]. The lights are the caller's.
    ///
    /// # Errors
    /// As [`Model::for_each_batch`], and those of a draw.
    pub fn draw(&self, device: &mut Device, pose: &Pose, world: Mat4) -> Result<()> {
        self.for_each_batch(pose, world, |batch| batch.draw_fixed_function(device))
    }

    /// Calls `visit` for each draw that the model takes in a pose, when `world` places it.
    ///
    /// # Errors
    /// If the pose is of a hierarchy with another number of frames, and the first that `visit` returns.
    pub fn for_each_batch<E: From<crate::Error>>(
        &self,
        pose: &Pose,
        world: Mat4,
        mut visit: impl FnMut(Batch) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut palette = Vec::new();
        for (Part { mesh, palettes, .. }, matrices) in self.posed(pose, world)? {
            for (subset, bones) in (0..).zip(palettes) {
                palette.clear();
                palette.extend(bones.iter().map(|&bone| matrices[bone as usize]));
                let material = mesh.material(subset).expect("each subset of a file's mesh has a material");
                visit(Batch { mesh, subset, material, texture: mesh.texture(subset), palette: &palette })?;
            }
        }
        Ok(())
    }

    /// Each mesh in each of its places, with a matrix for each of its joints.
    fn posed(&self, pose: &Pose, world: Mat4) -> Result<impl Iterator<Item = (&Part, Vec<Mat4>)>> {
        let (given, needed) = (pose.transforms().len(), self.hierarchy.frames().len());
        require!(given == needed, "the pose is of {given} frames, and the model has {needed}");
        let worlds = pose.world_transforms(world);
        Ok(self.instances.iter().filter_map(move |instance| {
            let (part, own) =
                (self.parts[instance.mesh].as_ref()?, instance.frame.map_or(world, |frame| worlds[frame]));
            let matrix = |joint: &Joint| joint.binding.map_or(own, |(frame, offset)| worlds[frame] * offset);
            Some((part, part.joints.iter().map(matrix).collect()))
        }))
    }
}

impl Part {
    fn new(factory: &Factory, mesh: &x::Mesh, hierarchy: &Hierarchy, palette_size: u32) -> Result<Self> {
        let (mut data, skin) = SkinInfo::from_x_mesh(mesh)?;
        if data.declaration().element(DeclUsage::Normal, 0).is_none() {
            data.compute_normals(Smoothing::SharedVertices)?;
        }
        let bind = |bone: &x::Bone| Joint {
            binding: hierarchy.find(&bone.frame).map(|frame| (frame, bone.offset)),
            bounds: None,
        };
        let mut joints: Vec<_> = skin.bones().iter().map(bind).chain([Joint::default()]).collect();
        for (position, influences) in data.positions().zip(skin.influences(&data, usize::MAX)?) {
            let point = BoundingBox { min: position, max: position };
            for (bone, _) in influences {
                let bounds = &mut joints[bone as usize].bounds;
                *bounds = Some(bounds.map_or(point, |bounds| bounds.union(point)));
            }
        }
        let BlendedMesh { mesh, palettes } = skin.to_blended(&data, palette_size)?;
        Ok(Self { mesh: Mesh::new(factory, &mesh)?, palettes, joints })
    }
}

impl Batch<'_> {
    /// Draws it with the device's present states.
    ///
    /// # Errors
    /// Those of a draw.
    pub fn draw(&self, device: &mut Device) -> Result<()> {
        self.mesh.draw_subset(device, self.subset)
    }

    /// Draws it with indexed vertex blending, its material, and its texture in stage 0, and puts those states back.
    ///
    /// A `.x` file has no ambient colour, so the diffuse one stands in, as in the DirectX SDK's samples.
    ///
    /// # Errors
    /// Those of a draw.
    pub fn draw_fixed_function(&self, device: &mut Device) -> Result<()> {
        let slots = (0..=u8::MAX).map(Transform::WorldMatrix).take(self.palette.len());
        let matrices: Vec<_> = slots.clone().map(|slot| device.get_transform(slot)).collect();
        let (material, texture, states) = (device.get_material(), device.get_texture(0), device.render_states());
        let blending = (states.vertex_blend, states.indexed_vertex_blend_enable);
        let set = |device: &mut Device, matrices: &[Mat4], material, texture: Option<&Texture>, (blend, is_indexed)| {
            slots.clone().zip(matrices).for_each(|(slot, &matrix)| device.set_transform(slot, matrix));
            device.set_material(&material);
            device.set_texture(0, texture);
            device.set_render_state(RenderState::VertexBlend(blend));
            device.set_render_state(RenderState::IndexedVertexBlendEnable(is_indexed));
        };
        let colors = Material { ambient: self.material.colors.diffuse, ..self.material.colors };
        let own =
            if self.palette.len() > 1 { (VertexBlend::ThreeWeights, true) } else { (VertexBlend::Disable, false) };
        set(device, self.palette, colors, self.texture, own);
        let drawn = self.draw(device);
        set(device, &matrices, material, texture.as_ref(), blending);
        drawn
    }
}
