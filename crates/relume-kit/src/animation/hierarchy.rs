//! A tree of named frames, and the poses that it takes.

use std::sync::Arc;

use glam::Mat4;
use rustc_hash::FxHashMap;

use super::Frame;
use crate::error::{Result, require};

/// A tree of named frames, each with its transform at rest. A clone is cheap.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "D3DXFRAME")]
pub struct Hierarchy(Arc<Tree>);

#[derive(Debug, PartialEq)]
struct Tree {
    frames: Vec<Frame>,
    by_name: FxHashMap<String, usize>,
}

impl Hierarchy {
    /// Takes frames, which are known by their indices from then on.
    ///
    /// # Errors
    /// If a frame does not come after its parent.
    pub fn new(frames: Vec<Frame>) -> Result<Self> {
        let mut by_name = FxHashMap::default();
        for (index, Frame { name, parent, .. }) in frames.iter().enumerate() {
            require!(parent.is_none_or(|parent| parent < index), "frame {index}, `{name}`, must come after its parent");
            if !name.is_empty() {
                by_name.entry(name.clone()).or_insert(index);
            }
        }
        Ok(Self(Arc::new(Tree { frames, by_name })))
    }

    /// The frames. A parent comes before its children.
    #[must_use]
    pub fn frames(&self) -> &[Frame] {
        &self.0.frames
    }

    /// The index of the first frame of this name.
    #[must_use]
    #[doc(alias = "D3DXFrameFind")]
    pub fn find(&self, name: &str) -> Option<usize> {
        self.0.by_name.get(name).copied()
    }

    /// The pose without any animation.
    #[must_use]
    pub fn rest_pose(&self) -> Pose {
        Pose { hierarchy: self.clone(), transforms: self.frames().iter().map(|frame| frame.transform).collect() }
    }
}

/// A transform for each frame of a [`Hierarchy`].
///
/// ```
/// use glam::{Mat4, Vec3};
/// use relume_kit::animation::{Frame, Hierarchy};
///
/// let link = |name: &str, parent| Frame { name: name.into(), parent, transform: Mat4::from_translation(Vec3::X) };
/// let mut pose = Hierarchy::new(vec![link("arm", None), link("hand", Some(0))])?.rest_pose();
/// pose.transforms_mut()[0] *= Mat4::from_scale(Vec3::splat(3.0));
/// assert_eq!(pose.world_transforms(Mat4::IDENTITY)[1].w_axis.x, 4.0);
/// # Ok::<(), relume_kit::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    hierarchy: Hierarchy,
    transforms: Vec<Mat4>,
}

impl Pose {
    /// The frames that it moves.
    #[must_use]
    pub fn hierarchy(&self) -> &Hierarchy {
        &self.hierarchy
    }

    /// For each frame, the transform from its space to its parent's.
    #[must_use]
    pub fn transforms(&self) -> &[Mat4] {
        &self.transforms
    }

    /// [`Pose::transforms`], to change: to turn a head, or aim a turret.
    pub fn transforms_mut(&mut self) -> &mut [Mat4] {
        &mut self.transforms
    }

    /// For each frame, the transform from its space to the world's, when `world` places the whole hierarchy.
    #[must_use]
    #[doc(alias = "UpdateFrameMatrices")]
    pub fn world_transforms(&self, world: Mat4) -> Vec<Mat4> {
        let mut worlds: Vec<Mat4> = Vec::with_capacity(self.transforms.len());
        for (frame, &transform) in self.hierarchy.frames().iter().zip(&self.transforms) {
            worlds.push(frame.parent.map_or(world, |parent| worlds[parent]) * transform);
        }
        worlds
    }
}
