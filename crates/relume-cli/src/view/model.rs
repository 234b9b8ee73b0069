//! A `.x` file, lit, textured and in motion.

use std::path::{Path, PathBuf};

use relume::glam::{Mat4, Vec3, Vec4, vec3};
use relume::{Color, Compare, Device, Factory, Fill, Light, LightType, RenderState};
use relume_app::{Frame, Result};
use relume_assets::{find_file, x};
use relume_kit::animation::{ModelOptions, Pose, Track};
use relume_kit::{AnimationController, Model};

use super::{Controls, RADIUS, Subject};

/// The moments of an animation set that are looked at to find the room that it takes.
const MOMENTS: u32 = 8;

pub struct ModelView {
    model: Model,
    controller: AnimationController,
    /// For each animation set, or for the rest pose if there is none: what centres the model and gives it its size.
    fits: Vec<Option<Mat4>>,
    texture_files: Vec<PathBuf>,
}

impl ModelView {
    pub fn load(factory: &Factory, path: &Path) -> Result<Self> {
        let (scene, folder) = (x::Scene::from_file(path)?, path.parent().unwrap_or(Path::new("")));
        if scene.meshes.iter().all(|mesh| mesh.triangles.is_empty()) {
            return Err(format!("{} has no triangles to show", path.display()).into());
        }
        let model =
            Model::from_scene(factory, &scene, &ModelOptions { texture_folder: Some(folder), ..Default::default() })?;
        let materials = scene.meshes.iter().flat_map(|mesh| &mesh.materials);
        let names: std::collections::BTreeSet<_> = materials.filter_map(|material| material.texture.as_ref()).collect();
        Ok(Self {
            controller: model.controller(),
            fits: vec![None; scene.animation_sets.len().max(1)],
            texture_files: names.into_iter().filter_map(|name| find_file(folder, name)).collect(),
            model,
        })
    }

    fn pose(&mut self, set: usize, time: f32) -> Pose {
        let mut track = Track::new(set);
        track.position = time.into();
        self.controller.tracks = vec![track];
        self.controller.pose()
    }

    fn fit(&mut self, set: usize) -> Result<Mat4> {
        if let Some(fit) = self.fits[set] {
            return Ok(fit);
        }
        let (period, mut boxes) = (self.controller.sets().get(set).map_or(0.0, x::AnimationSet::period), Vec::new());
        for moment in 0..MOMENTS {
            let pose = self.pose(set, period * moment as f32 / MOMENTS as f32);
            boxes.extend(self.model.bounding_box(&pose)?);
        }
        let bounds = boxes.into_iter().reduce(|all, next| all.union(next)).ok_or("the mesh has no triangles")?;
        let scale = 2.1 * RADIUS / bounds.min.distance(bounds.max).max(f32::MIN_POSITIVE);
        Ok(*self.fits[set].insert(Mat4::from_scale(Vec3::splat(scale)) * Mat4::from_translation(-bounds.center())))
    }
}

impl Subject for ModelView {
    fn choices(&self) -> (&'static str, Vec<String>) {
        let name = |(index, set): (usize, &x::AnimationSet)| {
            if set.name.is_empty() { index.to_string() } else { set.name.clone() }
        };
        ("animation", self.controller.sets().iter().enumerate().map(name).collect())
    }

    fn mode_help(&self) -> &'static str {
        "solid, both sides or wireframe    Drag: orbit"
    }

    fn other_files(&self) -> Vec<PathBuf> {
        self.texture_files.clone()
    }

    fn draw(&mut self, device: &mut Device, frame: &Frame, controls: &Controls) -> Result {
        let camera = &controls.camera;
        super::set_usual_states(device, camera.view(), camera.lens.projection(frame.aspect()));
        // The light shines over the viewer's left shoulder.
        let direction = camera.view().transpose().transform_vector3(vec3(0.4, -0.5, 0.77));
        let white = Vec4::new(0.8, 0.8, 0.8, 1.0);
        device
            .set_light(0, &Light { light_type: LightType::Directional, diffuse: white, direction, ..Light::default() });
        device.light_enable(0, true);
        let states = [
            RenderState::Lighting(true),
            RenderState::NormalizeNormals(true),
            RenderState::Ambient(Color::rgb(90, 90, 90)),
            RenderState::AlphaFunc(Compare::Greater),
            RenderState::AlphaRef(8),
            RenderState::CullMode(if controls.mode.is_multiple_of(3) {
                relume::Cull::CounterClockwise
            } else {
                relume::Cull::None
            }),
            RenderState::FillMode(if controls.mode % 3 == 2 { Fill::Wireframe } else { Fill::Solid }),
        ];
        states.into_iter().for_each(|state| device.set_render_state(state));

        let (world, pose) = (self.fit(controls.choice)?, self.pose(controls.choice, frame.time));
        self.model.for_each_batch(&pose, world, |batch| {
            // Leaves and hair are cut out by their textures' alpha. That of a material is often 0 by mistake.
            device.set_render_state(RenderState::AlphaTestEnable(batch.texture.is_some()));
            Ok(batch.draw_fixed_function(device)?)
        })
    }
}
