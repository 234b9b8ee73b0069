//! What `relume info` says of a mesh or a texture.

use std::collections::BTreeSet;
use std::path::Path;

use relume_app::Result;
use relume_assets::{Image, ImageKind, x};
use serde_json::{Value, json};

/// Counts are of what the file stores: a mesh that several frames show counts once.
pub fn mesh(path: &Path) -> Result<Value> {
    let scene = x::Scene::from_file(path)?;
    let total = |count: fn(&x::Mesh) -> usize| scene.meshes.iter().map(count).sum::<usize>();
    let bones: BTreeSet<_> = scene.meshes.iter().flat_map(|mesh| &mesh.bones).map(|bone| &bone.frame).collect();
    let materials = scene.meshes.iter().flat_map(|mesh| &mesh.materials);
    let textures: BTreeSet<_> = materials.filter_map(|material| material.texture.as_ref()).collect();
    // Through its shortest decimal form, so that 0.1 does not print as 0.10000000149011612.
    let shortest = |value: f32| value.to_string().parse::<f64>().ok();
    Ok(json!({
        "meshes": scene.meshes.len(),
        "frames": scene.frames.len(),
        "triangles": total(|mesh| mesh.triangles.len()),
        "vertices": total(|mesh| mesh.positions.len()),
        "materials": total(|mesh| mesh.materials.len()),
        "textures": textures,
        "bones": bones.len(),
        "animation_sets": scene.animation_sets.len(),
        "animation_names": scene.animation_sets.iter().map(|set| &set.name).collect::<Vec<_>>(),
        "bounds": scene.bounds().map(|corners| corners.map(|corner| corner.to_array().map(shortest))),
    }))
}

pub fn texture(path: &Path) -> Result<Value> {
    let image = Image::from_file(path)?;
    let [width, height, count] = image.size();
    let (kind, depth, layers) = match image.kind() {
        ImageKind::Flat => ("2d", 1, 1),
        ImageKind::Cube => ("cube", 1, count),
        ImageKind::Volume => ("volume", count, 1),
        ImageKind::Array => ("array", 1, count),
    };
    Ok(json!({
        "kind": kind,
        "width": width,
        "height": height,
        "depth": depth,
        "layers": layers,
        "mips": image.levels().len(),
        "format": image.stored_format(),
    }))
}
