//! `relume check`, `port` and `info` on effects, run as a user runs them.

use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

const TINT: &str = r#"// Paints everything in one colour.
#include "Common\Place.fxh"
float4 tint : DIFFUSE <string UIName = "Tint";> = { 1, 0.1, 0, OPACITY };
float4 shade() : COLOR { return tint; }
technique Flat { pass Only { VertexShader = compile vs_2_0 place(); PixelShader = compile ps_2_0 shade(); } }
"#;
const PLACE: &str = "float4 place(float4 position : POSITION) : POSITION { return position; }";
const OPTIONS: &str = "-I lib -D OPACITY=0.5";

struct Folder(TempDir);

struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir_all(folder.0.path().join("lib/common")).unwrap();
        folder.write("lib/common/place.fxh", PLACE);
        folder.write("tint.fx", TINT);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn run(&self, line: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_relume"));
        let output = command.args(line.split(' ')).current_dir(&self.0).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    fn output_of(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!((run.status, &*run.err), (0, ""));
        run.out
    }
}

impl Run {
    #[track_caller]
    fn assert_failed(&self, status: i32, phrases: &[&str]) {
        assert_eq!(self.status, status, "{}", self.err);
        for phrase in phrases {
            assert!(self.err.contains(phrase), "`{phrase}` is not in\n{}", self.err);
        }
    }
}

#[test]
fn check_passes_a_sound_effect() {
    assert_eq!(Folder::new().output_of(&format!("check tint.fx {OPTIONS}")), "tint.fx: ok, 1 technique, 1 pass\n");
}

#[test]
fn check_goes_on_after_a_bad_file() {
    let folder = Folder::new();
    folder.write("bad.fx", "float f() {\n  return x;\n}");
    let run = folder.run(&format!("check bad.fx absent.fx tint.fx {OPTIONS}"));
    run.assert_failed(1, &["`x` is not declared", "bad.fx:2:10", "cannot read `absent.fx`", "2 of 3 effects"]);
    assert!(run.out.starts_with("tint.fx: ok"));
}

#[test]
fn check_names_a_technique_that_cannot_run() {
    let folder = Folder::new();
    folder.write("old.fx", "technique Old { pass { PixelShader = asm { ps_1_1 mov r0, v0 }; } } technique New {}");
    folder.run("check old.fx").assert_failed(1, &["`Old`", "assembly shader at line 1"]);
}

#[test]
fn a_wrong_call_has_status_2() {
    let folder = Folder::new();
    folder.run("check").assert_failed(2, &["<FILE>"]);
    folder.run("check tint.fx -D 1=2").assert_failed(2, &["a macro's name"]);
}

#[test]
fn a_ported_effect_stands_alone_and_has_the_same_outline() {
    let folder = Folder::new();
    folder.output_of(&format!("port tint.fx -o tint.wgsl {OPTIONS}"));
    assert!(folder.read("tint.wgsl").starts_with("// Paints everything in one colour."));
    assert_eq!(folder.read("tint.wgsl"), folder.output_of(&format!("port tint.fx {OPTIONS}")));
    folder.output_of("check tint.wgsl");
    assert_eq!(folder.output_of("info tint.wgsl"), folder.output_of(&format!("info tint.fx {OPTIONS}")));
}

#[test]
fn port_loses_no_file() {
    let folder = Folder::new();
    folder.run(&format!("port tint.fx -o ./tint.fx {OPTIONS}")).assert_failed(2, &["is a source"]);
    folder.run(&format!("port tint.fx -o lib/common/place.fxh {OPTIONS}")).assert_failed(2, &["is a source"]);
    folder.write("tint.wgsl", "kept");
    folder.run("port tint.fx -o tint.wgsl").assert_failed(1, &["cannot find the include"]);
    assert_eq!(["tint.fx", "lib/common/place.fxh", "tint.wgsl"].map(|name| folder.read(name)), [TINT, PLACE, "kept"]);
}

#[test]
fn info_lists_parameters_and_techniques() {
    let folder = Folder::new();
    let facts: Value = serde_json::from_str(&folder.output_of(&format!("info tint.fx --json {OPTIONS}"))).unwrap();
    let (tint, flat) = (&facts["parameters"][0], &facts["techniques"][0]);
    assert_eq!([&tint["name"], &tint["type"], &tint["annotations"]["UIName"]], ["tint", "float4", "Tint"]);
    assert_eq!(tint["value"], json!([1, 0.1, 0, 0.5]));
    assert_eq!([&flat["name"], &flat["passes"][0]["name"]], ["Flat", "Only"]);
    assert_eq!(
        folder.output_of(&format!("info tint.fx {OPTIONS}")),
        "float4 tint : DIFFUSE <UIName = \"Tint\"> = 1, 0.1, 0, 0.5\n\ntechnique Flat\n  pass Only: vs_2_0, ps_2_0\n"
    );
}
