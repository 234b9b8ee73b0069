//! `relume demo` and `relume view` without a window, and what `relume info` says of the same files.

use std::assert_matches;
use std::path::Path;
use std::process::{Command, Output};

use relume::{Color, Format};
use relume_app::Picture;
use relume_assets::{Filter, Image};
use serde_json::{Value, json};
use tempfile::tempdir;

/// A square that faces the viewer's camera and rises, with a texture that is named as on Windows.
const MESH: &str = r#"xof 0303txt 0032
    Frame sign { Mesh { 4; -1;-1;0;, -1;1;0;, 1;1;0;, 1;-1;0;; 1; 4; 0,1,2,3;;
        MeshTextureCoords { 4; 0;1;, 0;0;, 1;0;, 1;1;; }
        MeshMaterialList { 1; 1; 0;; Material { 1;1;1;1;; 0; 0;0;0;; 0;0;0;; TextureFilename { "C:\\Art\\GREEN.DDS"; } } } } }
    AnimationSet Rise { Animation { { sign } AnimationKey { 2; 2; 0; 3; 0,0,0;;, 4800; 3; 0,4,0;;; } } }"#;

const EFFECT: &str = r#"
    float4x4 anything : WorldViewProjection;
    texture picture <string ResourceName = "Green.dds";>;
    sampler reader = sampler_state { Texture = <picture>; };
    float4 place(float4 position : POSITION, inout float2 uv : TEXCOORD) : POSITION { return mul(position, anything); }
    float4 read(float2 uv : TEXCOORD) : COLOR { return tex2D(reader, uv); }
    float4 paint() : COLOR { return float4(1, 0, 0, 1); }
    technique Textured { pass { VertexShader = compile vs_2_0 place(); PixelShader = compile ps_2_0 read(); } }
    technique Red { pass { VertexShader = compile vs_2_0 place(); PixelShader = compile ps_2_0 paint(); } }"#;

const BACKGROUND: [u8; 3] = [52, 58, 68];

fn relume(folder: &Path, line: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_relume")).current_dir(folder).args(line.split(' ')).output().unwrap()
}

/// The picture whose path a command prints.
fn picture(folder: &Path, line: &str) -> Picture {
    let output = relume(folder, &format!("{line} --headless --size 80x60"));
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    Picture::load(String::from_utf8(output.stdout).unwrap().trim_end()).unwrap()
}

fn folder_of_files() -> tempfile::TempDir {
    let folder = tempdir().unwrap();
    let green = Image::flat(Format::A8R8G8B8, 4, 4, Color::GREEN.0.to_le_bytes().repeat(16)).unwrap();
    green.with_mips(None, Filter::Box).unwrap().save(folder.path().join("green.dds")).unwrap();
    std::fs::write(folder.path().join("sign.x"), MESH).unwrap();
    std::fs::write(folder.path().join("two.fx"), EFFECT).unwrap();
    folder
}

#[test]
fn a_headless_demo_shows_its_time_whatever_frames_and_losses_led_there() {
    let folder = tempdir().unwrap();
    let run = |options: &str| picture(folder.path(), &format!("demo waves --count 30 {options}"));
    let plain = run("--no-stats --time 1.5");
    assert_eq!(run("--no-stats --time 1.5 --frames 5 --lose-device-at 2,5 --out deep/er.png"), plain);
    assert!(folder.path().join("deep/er.png").exists());
    assert_ne!(run("--no-stats --time 1"), plain);

    let with_statistics = run("--time 1.5");
    assert_ne!(with_statistics, plain);
    assert_eq!(run("--time 1.5"), with_statistics);
}

#[test]
#[cfg_attr(any(windows, target_vendor = "apple"), ignore = "needs Vulkan and OpenGL")]
fn a_demo_that_switches_ends_as_one_that_started_there() {
    let folder = tempdir().unwrap();
    let run = |options: &str| picture(folder.path(), &format!("demo waves --count 30 --frames 4 {options}"));
    // The statistics name the backend.
    assert_eq!(run("--backend vulkan --switch-to gl"), run("--backend gl"));
    assert_eq!(run("--backend vulkan --switch-to gl,vulkan"), run("--backend vulkan"));
}

#[test]
fn the_viewer_shows_effects_meshes_and_textures() {
    let folder = folder_of_files();
    let view = |line: &str| picture(folder.path(), &format!("view {line} --no-stats"));
    for (line, middle) in [("two.fx", [0, 255, 0]), ("two.fx --technique red", [255, 0, 0]), ("green.dds", [0, 255, 0])]
    {
        let picture = view(line);
        assert_eq!((picture.pixel(40, 30), picture.pixel(1, 1)), (middle, BACKGROUND), "{line}");
    }
    assert_matches!(view("sign.x --time 0.45").pixel(40, 30), [0, 100..=255, 0]);
    assert_eq!(view("sign.x --time 0").pixel(40, 30), BACKGROUND);
}

#[test]
fn info_describes_meshes_and_textures() {
    let folder = folder_of_files();
    let info = |file: &str| -> Value {
        serde_json::from_slice(&relume(folder.path(), &format!("info {file} --json")).stdout).unwrap()
    };
    let texture =
        json!({"kind": "2d", "width": 4, "height": 4, "depth": 1, "layers": 1, "mips": 3, "format": "A8R8G8B8"});
    assert_eq!(info("green.dds"), texture);
    let mesh = info("sign.x");
    let counts =
        ["triangles", "vertices", "materials", "bones", "animation_sets"].map(|key| mesh[key].as_u64().unwrap());
    assert_eq!((counts, &mesh["bounds"]), ([2, 4, 1, 0, 1], &json!([[-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]])));
}

#[test]
fn a_bad_file_exits_with_1_and_a_wrong_call_with_2() {
    let folder = folder_of_files();
    std::fs::write(folder.path().join("cut.x"), &MESH[..120]).unwrap();
    let cases = [
        ("view cut.x", 1, "cut.x: line 3"),
        ("view absent.dds", 1, "absent.dds"),
        ("view two.fx --technique Blue", 2, "Textured, Red"),
        ("view two.fx --animation Red", 2, "--animation"),
        ("demo envmap --cube green.dds", 1, "green.dds is not a cube map"),
        ("demo wives", 2, "waves"),
        ("demo waves --count 1", 2, "from 2 to"),
        ("demo hello --mesh sign.x", 2, "takes no --mesh"),
        ("demo waves --backend glide", 2, "no backend `glide`"),
    ];
    for (line, status, words) in cases {
        let output = relume(folder.path(), &format!("{line} --headless"));
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && message.contains(words),
            "{line}: {}, {message}",
            output.status
        );
    }
}
