//! Macros, conditionals, includes, and files as people save them.

use std::path::Path;
use std::sync::Arc;

use super::{LIGHTING, assert_has, wgsl};
use crate::hlsl::{Input, Options, translate};

#[test]
fn macros_expand_by_the_rules_of_c() {
    let cases = [
        (
            "#define CAT(a, b) a##b\n#define N 1\n#define X(a) CAT(v, a)\nint X(N), CAT(v, N), CAT(, w);",
            "int v1, vN, w;",
        ),
        ("#define a b\n#define b a\nint a;", "int a;"),
        ("#define S(x) #x\nstring s = S( a  \"b\" );", r#"s = "a \"b\"";"#),
        ("#define F(x) x\n#define G F\nint G /* between */ (\ny), F;", "int y, F;"),
        ("#define F(x) x\nint2 v = F({ 1, 2 });", "v = { 1, 2 };"),
        ("#define P (1) \\\n + 2 // not a part\nint v = P;", "v = (1) + 2;"),
        ("\nint v = __LINE__;", "v = 2;"),
        ("#pragma pack_matrix(row_major)\nfloat2x2 m;", "row_major float2x2 m;"),
    ];
    for (text, expected) in cases {
        assert_has(&wgsl(text), &[expected]);
    }
}

#[test]
fn conditionals_pick_one_branch() {
    let text = "#define A 2\n#if defined B || A * 2 != 4\nit's \"skipped\n#if 1 / 0\n#endif\n#elif !B && defined(A)\nint yes;\n#else\nint no;\n#endif";
    assert_eq!(wgsl(text), "/*fx\nint yes;\n*/\n");
}

#[test]
fn includes_are_found_as_on_windows() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("fx/main.fx", "#include \"..\\COMMON\\a.FXH\"\n#include <../common/A.fxh>\nint last = MODE;"),
        ("Common/A.fxh", "#pragma once\n#include \"near.fxh\"\n#include \"root.fxh\"\n#include \"far.fxh\""),
        ("Common/near.fxh", "int near;"),
        ("fx/near.fxh", "int wrong;"),
        ("fx/root.fxh", "int root;"),
        ("lib/root.fxh", "int wrong;"),
        ("lib/far.fxh", "int far;"),
    ];
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let options = Options {
        defines: vec![("MODE".into(), "3".into())],
        include_dirs: vec![folder.path().join("lib")],
        resolver: None,
    };
    let effect = translate(Input::File(&folder.path().join("fx/main.fx")), &options).unwrap();
    assert_eq!(effect.wgsl, "/*fx\nint near;\nint root;\nint far;\nint last = 3;\n*/\n");
    assert_eq!(effect.files.len(), 5);
}

/// Options whose resolver holds `files`.
pub(super) fn archive(files: Vec<(String, Vec<u8>)>) -> Options {
    let read =
        move |path: &Path| files.iter().find(|(name, _)| Path::new(name) == path).map(|(_, bytes)| bytes.clone());
    Options { resolver: Some(Arc::new(read)), ..Options::default() }
}

#[test]
fn an_error_shows_its_line_and_the_include_chain() {
    let files =
        [("a.fx", "\n#include \"b.fxh\""), ("b.fxh", "#include \"c.fxh\""), ("c.fxh", "float f() { return lihgt; }")];
    let options = archive(files.map(|(name, text)| (name.into(), text.into())).to_vec());
    insta::assert_snapshot!(translate(Input::File("a.fx".as_ref()), &options).unwrap_err(), @r"
    error: `lihgt` is not declared
      --> c.fxh:1:20
      |
    1 | float f() { return lihgt; }
      |                    ^^^^^
      |
      = included from b.fxh:1
      = included from a.fx:2
    ");
}

#[test]
fn a_file_reads_alike_however_it_was_saved() {
    let read = |bytes: Vec<u8>| {
        translate(Input::File("a.fx".as_ref()), &archive(vec![("a.fx".into(), bytes)])).map(|effect| effect.wgsl)
    };
    let clean = read(LIGHTING.into()).unwrap();
    let marked = format!("\u{FEFF}{LIGHTING}");
    assert_eq!(read(marked.encode_utf16().flat_map(u16::to_le_bytes).collect()).unwrap(), clean);
    assert_eq!(read(marked.into()).unwrap(), clean);
    assert_eq!(read(LIGHTING.replace('\n', "\r\n").into()).unwrap(), clean);
    // A Shift-JIS character whose second byte is a backslash.
    assert_has(&read(b"// \x95\x5C\nint kept;".to_vec()).unwrap(), &["\nint kept;"]);
    assert_has(&read(b"\x01\x09\xFF\xFE\0\0".to_vec()).unwrap_err().to_string(), &["compiled effect"]);
}

#[test]
fn a_string_in_a_legacy_code_page_is_warned_of() {
    let options = archive(vec![("a.fx".into(), b"// caf\xE9\nstring s = \"caf\xE9\";".to_vec())]);
    let warnings = translate(Input::File("a.fx".as_ref()), &options).unwrap().warnings;
    assert_eq!(warnings.iter().map(|each| each.line).collect::<Vec<_>>(), [2]);
    assert_has(&warnings[0].message, &["not UTF-8"]);
}
