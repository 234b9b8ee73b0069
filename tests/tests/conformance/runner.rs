//! The runner's command line, on cases that should fail.

use std::path::Path;
use std::process::Command;

use image::{Rgba, RgbaImage};

const CLEAR_RED: &str = r#"{"call": "Clear", "flags": ["TARGET"], "color": "0xFFFF0000"}"#;

/// Writes a case that expects a red picture.
fn write_case(folder: &Path, name: &str, calls: &str) {
    std::fs::write(folder.join(name).with_extension("json"), format!(r#"{{"size": [4, 4], "calls": [{calls}]}}"#))
        .unwrap();
    RgbaImage::from_pixel(4, 4, Rgba([255, 0, 0, 255])).save(folder.join(name).with_extension("png")).unwrap();
}

#[test]
fn failures_are_named_counted_and_drawn() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("topic");
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("shared.json"), format!("\u{FEFF}[{CLEAR_RED}]")).unwrap();
    std::fs::write(folder.join("loop.json"), r#"[{"call": "Include", "path": "loop.json"}]"#).unwrap();
    write_case(&folder, "right", r#"{"call": "Include", "path": "SHARED.json"}"#);
    write_case(&folder, "blue", &CLEAR_RED.replace("FF0000", "0000FF"));
    write_case(&folder, "misspelt", r#"{"call": "SetRenderState", "state": "CULLMODE", "value": "BOTH"}"#);
    write_case(&folder, "endless", r#"{"call": "Include", "path": "loop.json"}"#);

    let output =
        Command::new(env!("CARGO_BIN_EXE_relume-conformance")).arg("topic").current_dir(&root).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(text.lines().last(), Some("1 passed, 3 failed"));
    assert!(text.contains("blue.json: 16 of 16 pixels are off"), "{text}");
    assert!(text.contains("misspelt.json: call 0 (SetRenderState): unknown name `BOTH`"), "{text}");
    assert!(text.contains("includes nest more than 16 deep"), "{text}");
    let pictures = root.path().join("target/conformance/topic");
    assert_eq!(image::open(pictures.join("blue.png")).unwrap().into_rgba8()[(0, 0)], Rgba([0, 0, 255, 255]));
    assert!(pictures.join("blue.difference.png").exists());
}
