use std::assert_matches;

use glam::{Mat4, Quat, Vec3, vec3, vec4};
use relume_assets::x::*;
use relume_assets::{Error, ErrorKind, Position};

use crate::x_files::{SAMPLE, encodings};

const TRIANGLE: &str = "3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;;";

fn read(body: &str) -> Result<Scene, Error> {
    Scene::from_bytes(format!("xof 0303txt 0032\n{body}").as_bytes())
}

fn sample() -> Scene {
    read(SAMPLE).unwrap()
}

#[test]
fn every_encoding_gives_the_same_scene() {
    for (name, file) in encodings(SAMPLE) {
        assert_eq!(Scene::from_bytes(&file).unwrap_or_else(|error| panic!("{name}: {error}")), sample(), "{name}");
    }
}

#[test]
fn frames_place_their_meshes() {
    let scene = sample();
    let frames: Vec<_> = scene.frames.iter().map(|frame| (&*frame.name, frame.parent)).collect();
    assert_eq!(frames, [("Root", None), ("Arm", Some(0))]);
    assert_eq!(scene.instances, [Instance { mesh: 0, frame: Some(1) }]);
    assert_eq!(scene.bounds(), Some([vec3(10.0, 1.0, -3.0), vec3(12.0, 3.0, 0.0)]));
}

#[test]
fn polygons_become_fans_and_normals_keep_their_own_faces() {
    let mesh = &sample().meshes[0];
    assert_eq!((&*mesh.triangles, &*mesh.subsets), (&[[0, 1, 2], [0, 2, 3], [1, 4, 2]][..], &[1, 1, 0][..]));
    let split = mesh.split_vertices();
    assert_eq!((split.sources, split.triangles[2]), (vec![0, 1, 2, 3, 4, 1, 2], [5, 4, 6]));
    assert_eq!((split.normals[1], split.normals[5]), (Vec3::NEG_Z, Vec3::Y));
}

#[test]
fn each_kind_of_vertex_data_becomes_an_attribute() {
    let last_values = |attribute: &Attribute| {
        let size = attribute.decl_type.size() as usize;
        (attribute.semantic.to_string(), attribute.bytes[4 * size..].to_vec())
    };
    let expected = [
        ("TEXCOORD0", [0.5_f32.to_le_bytes(); 2].concat()),
        ("COLOR0", vec![0, 255, 0, 255]),
        ("PSIZE0", 2_f32.to_le_bytes().into()),
        ("COLOR1", vec![5, 0, 0, 0]),
    ];
    let found: Vec<_> = sample().meshes[0].attributes.iter().map(last_values).collect();
    assert_eq!(found, expected.map(|(semantic, bytes)| (semantic.to_owned(), bytes)));
}

#[test]
fn materials_and_bones_have_their_values() {
    let mesh = &sample().meshes[0];
    let Material { name, colors, texture, effect } = &mesh.materials[0];
    assert_eq!((&**name, texture.as_deref()), ("Red", Some(r"maps\red.bmp")));
    assert_eq!((colors.diffuse, colors.power, colors.emissive.z), (vec4(1.0, 0.0, 0.0, 0.5), 8.0, 0.125));
    let values: Vec<_> = effect.as_ref().unwrap().parameters.iter().map(|(_, value)| value.clone()).collect();
    assert_eq!(
        values,
        [EffectValue::Floats(vec![0.5, 0.75]), EffectValue::Dword(3), EffectValue::String("n.dds".into())]
    );
    let offset = Mat4::from_translation(Vec3::NEG_Y);
    assert_eq!(mesh.bones, [Bone { frame: "Arm".into(), offset, weights: vec![(1, 0.25), (4, 1.0)] }]);
}

#[test]
fn keys_are_sorted_in_seconds_and_matrices_are_split() {
    let set = &sample().animation_sets[0];
    let [arm, root] = &set.animations[..] else { panic!("{set:?}") };
    assert_eq!((&*set.name, set.period(), &*arm.frame, &*root.frame), ("Wave", 2.0, "Arm", "Root"));
    assert_eq!(arm.translations, [Key { time: 0.0, value: Vec3::Y }, Key { time: 1.0, value: 2.0 * Vec3::Y }]);
    assert_eq!(arm.rotations[1].value, Quat::from_xyzw(0.5, 0.5, 0.5, 0.5).inverse());
    assert_eq!((root.scales[0].value, root.translations[0].value), (Vec3::splat(3.0), vec3(7.0, 8.0, 9.0)));
}

#[test]
fn text_reads_alike_however_it_was_saved() {
    let clean = format!("xof 0303txt 0032\n// café\nFrame Café {{ # note\nMesh {{ {TRIANGLE} }} }}\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{FEFF}{clean}").encode_utf16().flat_map(bytes).collect();
    let variants: [Vec<u8>; 7] = [
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        format!("\u{FEFF}{clean}").into(),
        format!("\n{clean}\u{1A}\0").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        encoding_rs::WINDOWS_1252.encode(&clean).0.into(),
    ];
    let expected = Scene::from_bytes(clean.as_bytes()).unwrap();
    assert_eq!(expected.frames[0].name, "Café");
    for (index, variant) in variants.iter().enumerate() {
        assert_eq!(Scene::from_bytes(variant).unwrap(), expected, "variant {index}");
    }
}

#[test]
fn numbers_are_read_as_exporters_print_them() {
    let scene = read("Mesh { 3; 1e2;-.5;+3.;, -1.#IND00;1.5E-001;0.1234567890123456789;, 007;-0;1.#QNAN0;; 0;; }");
    let expected = [vec3(100.0, -0.5, 3.0), vec3(0.0, 0.15, 0.123_456_79), vec3(7.0, 0.0, 0.0)];
    assert_eq!(scene.unwrap().meshes[0].positions, expected);
}

#[test]
fn a_reference_may_come_first_and_shares_its_mesh() {
    let scene =
        read(&format!("Frame 1st {{ {{Box 01}} }} Frame {{ {{ Box 01 }} }} Mesh Box 01 {{ {TRIANGLE} }}")).unwrap();
    assert_eq!(scene.meshes.len(), 1);
    assert_eq!(scene.instances, [0, 1].map(|frame| Instance { mesh: 0, frame: Some(frame) }));
}

#[test]
fn a_short_material_list_goes_on_with_its_last_entry() {
    let scene = read("Mesh { 1; 0;0;0;; 3; 3;0,0,0;, 3;0,0,0;, 3;0,0,0;; MeshMaterialList { 2; 2; 0,1;; } }");
    assert_eq!(scene.unwrap().meshes[0].subsets, [0, 1, 1]);
}

#[test]
fn fvf_data_may_leave_out_the_position_that_its_format_names() {
    let scene = read(&format!("Mesh {{ {TRIANGLE} FVFData {{ 66; 3; 1,2,3; }} }}")).unwrap();
    let [Attribute { semantic, bytes, .. }] = &scene.meshes[0].attributes[..] else { panic!("{scene:?}") };
    assert_eq!((&*semantic.to_string(), bytes[8]), ("COLOR0", 3));
}

#[test]
fn an_error_names_its_cause_and_its_place() {
    let cases = [
        ("Mesh {\n 1; 0;0;0;; 1; 3;0,0,7;; }", "line 3, column 22: index 7 is out of range for 1 vertices"),
        ("Mesh { 4000000000; }", "line 2, column 8: the file is too short for 4000000000 elements here"),
        ("Frame { { Gone } }", "line 2, column 16: no object in the file is named `Gone`"),
        ("PatchMesh { 0; 0; }", "line 2, column 11: the template `PatchMesh` is not supported"),
    ];
    for (body, message) in cases {
        assert_eq!(read(body).unwrap_err().to_string(), message);
    }
    assert_eq!(Scene::from_bytes(b"xof 0303zip 0032").unwrap_err().position(), Some(Position::Byte(8)));
}

#[test]
fn files_that_stand_for_too_much_are_refused() {
    let doubling = (0..40).map(|n| format!("Frame F{} {{ {{F{n}}} {{F{n}}} }}\n", n + 1));
    let bodies = [
        "Frame { ".repeat(10_000),
        "Frame A { {B} } Frame B { {A} }".into(),
        format!("Frame F0 {{ }} {}", doubling.collect::<String>()),
        format!("Mesh M {{ 20000; {} 0; }} Frame {{ {} }}", "0;0;0;,".repeat(20_000), "{M}".repeat(20_000)),
    ];
    for body in bodies {
        let error = read(&body).unwrap_err();
        assert_matches!(error.kind(), ErrorKind::TooLarge(_));
    }
}

#[test]
fn a_scene_that_was_changed_in_code_can_be_checked() {
    let changes: [fn(&mut Scene); 6] = [
        |scene| scene.frames[0].parent = Some(1),
        |scene| scene.instances[0].frame = Some(2),
        |scene| scene.meshes[0].triangles[0][0] = 5,
        |scene| scene.meshes[0].normals.truncate(1),
        |scene| scene.meshes[0].subsets.clear(),
        |scene| scene.meshes[0].attributes[0].bytes.clear(),
    ];
    for (index, change) in changes.iter().enumerate() {
        let mut scene = sample();
        change(&mut scene);
        assert!(scene.validate().is_err(), "change {index}");
    }
}
