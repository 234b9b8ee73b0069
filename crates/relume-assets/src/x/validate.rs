//! Checking a scene that was built or changed in code. One that was read from a file needs no check.

use super::{Mesh, Scene};
use crate::error::{Error, Result};

impl Scene {
    /// Checks that every index is in range, and that each mesh's lists have lengths that fit together.
    ///
    /// # Errors
    /// The first fault, with the name of its frame or mesh.
    pub fn validate(&self) -> Result<()> {
        let mut frames = self.frames.iter().enumerate();
        if let Some((_, frame)) = frames.find(|(index, frame)| frame.parent.is_some_and(|parent| parent >= *index)) {
            return Err(Error::invalid_call(format!("the frame `{}` must come after its parent", frame.name)));
        }
        let (frames, meshes) = (self.frames.len(), self.meshes.len());
        if let Some(stray) = self.instances.iter().find(|at| at.mesh >= meshes || at.frame >= Some(frames)) {
            return Err(Error::invalid_call(format!(
                "{stray:?} is out of range for {meshes} meshes and {frames} frames"
            )));
        }
        self.meshes.iter().try_for_each(Mesh::validate)
    }
}

impl Mesh {
    /// [`Scene::validate`] for one mesh.
    ///
    /// # Errors
    /// The first fault.
    pub fn validate(&self) -> Result<()> {
        let are_below =
            |triangles: &[[u32; 3]], count| triangles.as_flattened().iter().all(|&at| (at as usize) < count);
        let (vertices, triangles) = (self.positions.len(), self.triangles.len());
        let mut weights = self.bones.iter().flat_map(|bone| &bone.weights);
        let fault = if !are_below(&self.triangles, vertices) || weights.any(|&(at, _)| at as usize >= vertices) {
            "has an index past its positions"
        } else if !are_below(&self.normal_triangles, self.normals.len()) {
            "has an index past its normals"
        } else if self.subsets.len() != triangles {
            "needs a subset for each triangle"
        } else if !self.normals.is_empty() && self.normal_triangles.len() != triangles {
            "needs a triangle of normals for each triangle"
        } else if self.attributes.iter().any(|column| column.bytes.len() != vertices * column.decl_type.size() as usize)
        {
            "needs a value of each attribute for each position"
        } else {
            return Ok(());
        };
        Err(Error::invalid_call(format!("the mesh `{}` {fault}", self.name)))
    }
}
