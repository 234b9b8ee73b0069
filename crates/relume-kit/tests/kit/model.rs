use glam::{Mat4, vec3};
use relume::*;
use relume_kit::animation::ModelOptions;
use relume_kit::assets::{Image, x};
use relume_kit::{Mesh, MeshData, Model, shapes};

use crate::canvas::*;

/// In clip space, on a canvas 8 wide: a red strip over pixels 1 and 2, whose right end a bone pulls 4 pixels to the right
/// in a second, and below it a textured pixel that a frame carries as far.
const FILE: &str = r#"xof 0303txt 0032
    AnimTicksPerSecond { 1; }
    Frame Pull { Frame {
        FrameTransformMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,-1,0,1;; }
        Mesh { 4; -.875;.5;0;, -.875;1.5;0;, -.625;1.5;0;, -.625;.5;0;; 1; 4;0,1,2,3;;
            MeshTextureCoords { 4; 0;0;, 0;0;, 0;0;, 0;0;; }
            MeshMaterialList { 1; 1; 0;; Material { 1;1;1;1;; 0; 0;0;0;; 0;0;0;; TextureFilename { "C:\\Art\\GREEN.png"; } } } } } }
    Mesh { 4; -.875;.5;0;, -.875;1.5;0;, -.375;1.5;0;, -.375;.5;0;; 1; 4;0,1,2,3;;
        MeshMaterialList { 1; 1; 0;; Material { 1;0;0;1;; 0; 0;0;0;; 0;0;0;; TextureFilename { "gone.png"; } } }
        SkinWeights { "Pull"; 2; 2,3; 1,1; 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1;; }
        SkinWeights { "Frameless"; 1; 0; 1; 9,0,0,0, 0,9,0,0, 0,0,9,0, 0,0,0,1;; } }
    AnimationSet Stretch { Animation { { Pull } AnimationKey { 2; 2; 0;3;0,0,0;;, 2;3;2,0,0;;; } } }"#;

fn folder_with_file() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("strip.x"), FILE).unwrap();
    Image::flat(Format::X8R8G8B8, 1, 1, vec![0, 255, 0, 0]).unwrap().save(folder.path().join("green.png")).unwrap();
    folder
}

#[test]
fn bones_and_frames_move_a_model_on_the_gpu_before_and_after_a_loss() {
    let (mut device, folder) = (canvas(8, 2), folder_with_file());
    let model = Model::from_x_file(&device, folder.path().join("STRIP.X")).unwrap();
    let mut controller = model.controller();
    for expected in [[".RR.....", ".G......"], [".RRRRRR.", ".....G.."]] {
        device.clear(Clear::all(Color::BLACK)).unwrap();
        device.set_render_state(RenderState::Ambient(Color::WHITE));
        let before = format!("{:?}", (device.render_states(), device.get_material()));
        model.draw(&mut device, &controller.pose(), Mat4::IDENTITY).unwrap();
        assert_eq!(sketch(&mut device), expected);
        assert_eq!(format!("{:?}", (device.render_states(), device.get_material())), before);
        assert_eq!((device.get_transform(Transform::World), device.get_texture(0)), (Mat4::IDENTITY, None));

        controller.advance_time(1.0);
        lose_and_reset(&mut device);
    }
}

#[test]
fn a_model_s_box_follows_its_pose() {
    let (device, scene) = (canvas(1, 1), x::Scene::from_bytes(FILE.as_bytes()).unwrap());
    let model = Model::from_scene(&device, &scene, &ModelOptions::default()).unwrap();
    let mut controller = model.controller();
    controller.advance_time(1.0);
    let bounds = model.bounding_box(&controller.pose()).unwrap().unwrap();
    assert_eq!((bounds.min, bounds.max), (vec3(-0.875, -0.5, 0.0), vec3(0.625, 1.5, 0.0)));

    let empty = Model::from_scene(&device, &x::Scene::default(), &ModelOptions::default()).unwrap();
    assert!(empty.bounding_box(&controller.pose()).is_err());
}

#[test]
fn a_file_s_mesh_has_the_textures_that_can_be_found() {
    let (device, folder) = (canvas(1, 1), folder_with_file());
    let mesh = Mesh::from_x_file(&device, folder.path().join("strip.x")).unwrap();
    assert_eq!(mesh.subsets().map(|subset| mesh.texture(subset).is_some()).collect::<Vec<_>>(), [true, false]);
    assert_eq!(mesh.material(1).unwrap().texture.as_deref(), Some("gone.png"));
}

#[test]
fn a_subset_draws_its_own_triangles_with_short_or_long_indices() {
    for unused in [0, 70_000] {
        let (mut device, mut strip) = (canvas(4, 1), shapes::grid(2, 5, 0.5).unwrap());
        let upright = Mat4::from_scale(vec3(1.0, 8.0, 1.0)) * Mat4::from_rotation_x(-90_f32.to_radians());
        strip.transform(Mat4::from_translation(vec3(-0.25, 0.0, 0.5)) * upright);
        strip.subsets_mut().copy_from_slice(&[7, 7, 0, 0, 7, 7, 0, 0]);
        let padding = MeshData::new(Fvf::XYZ.declaration().unwrap(), &vec![[0_f32; 3]; unused], vec![]).unwrap();
        let mesh = Mesh::new(&device, &MeshData::concatenate(&[padding, strip]).unwrap()).unwrap();

        device.set_render_state(RenderState::Lighting(false));
        [3, 7].into_iter().for_each(|subset| mesh.draw_subset(&mut device, subset).unwrap());
        assert_eq!(sketch(&mut device), ["W.W."]);
        mesh.draw(&mut device).unwrap();
        assert_eq!(sketch(&mut device), ["WWWW"]);
    }
}
