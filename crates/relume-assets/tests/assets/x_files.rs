//! One scene with every standard template, and writers for each encoding of it.

use miniz_oxide::deflate::core::{CompressorOxide, TDEFLFlush, compress_to_output, create_comp_flags_from_zip_params};

/// The sample, in tokens that white space parts. A float has a point and an integer has none.
pub const SAMPLE: &str = r#"
    Header { 1 0 1 }
    AnimTicksPerSecond { 10 }
    Material Red { 1.0 0.0 0.0 0.5  8.0  0.25 0.25 0.25  0.0 0.0 0.125
        TextureFileName { "maps\\red.bmp" }
        EffectInstance { "lit.fx"
            EffectParamFloats { "tint" 2 0.5 0.75 } EffectParamDWord { "lights" 3 } EffectParamString { "map" "n.dds" } } }
    Unknown Thing { 3 1.5 "text" Nested { 1 } { Red } }
    Frame Root {
        FrameTransformMatrix { 1.0 0.0 0.0 0.0  0.0 1.0 0.0 0.0  0.0 0.0 1.0 0.0  10.0 0.0 0.0 1.0 }
        Frame Arm {
            FrameTransformMatrix { 2.0 0.0 0.0 0.0  0.0 2.0 0.0 0.0  0.0 0.0 2.0 0.0  0.0 1.0 0.0 1.0 }
            Mesh Roof {
                5  0.0 0.0 0.0  0.0 1.0 0.0  1.0 1.0 0.0  1.0 0.0 0.0  0.5 1.0 -1.5
                2  4 0 1 2 3  3 1 4 2
                MeshNormals { 2  0.0 0.0 -1.0  0.0 1.0 0.0  2  4 0 0 0 0  3 1 1 1 }
                MeshTextureCoords { 5  0.0 1.0  0.0 0.0  1.0 0.0  1.0 1.0  0.5 0.5 }
                MeshVertexColors { 1  4 0.0 1.0 0.0 1.0 }
                MeshMaterialList { 2 2 1 0 { Red } Material { 0.0 0.0 1.0 1.0  0.0  0.0 0.0 0.0  0.0 0.0 0.0 } }
                DeclData { 1  0 0 4 0  5 1065353216 0 0 0 1073741824 }
                FVFData { 128 5 1 2 3 4 5 }
                XSkinMeshHeader { 1 1 1 }
                SkinWeights { "Arm" 2 1 4 0.25 1.0
                    1.0 0.0 0.0 0.0  0.0 1.0 0.0 0.0  0.0 0.0 1.0 0.0  0.0 -1.0 0.0 1.0 }
            }
        }
    }
    AnimationSet Wave {
        Animation { { Arm }
            AnimationOptions { 1 0 }
            AnimationKey { 0 2  0 4 1.0 0.0 0.0 0.0  20 4 0.5 0.5 0.5 0.5 }
            AnimationKey { 1 1  0 3 2.0 2.0 2.0 }
            AnimationKey { 2 2  10 3 0.0 2.0 0.0  0 3 0.0 1.0 0.0 } }
        Animation { AnimationKey { 4 1  5 16  3.0 0.0 0.0 0.0  0.0 3.0 0.0 0.0  0.0 0.0 3.0 0.0  7.0 8.0 9.0 1.0 } { Root } }
    }"#;

const TEMPLATE: &str = "template Unknown {\n <3d82ab5e-62da-11cf-ab39-0020af71e433>\n array DWORD n[3];\n [...]\n}\n";

/// The tokens in each encoding, with its name.
pub fn encodings(tokens: &str) -> Vec<(&'static str, Vec<u8>)> {
    let file = |kind: &'static str, body: Vec<u8>| (kind, [b"xof 0303", kind.as_bytes(), &body].concat());
    vec![
        file("txt 0032", text(tokens)),
        file("txt 0064", text(tokens)),
        file("bin 0032", binary(tokens, false)),
        file("bin 0064", binary(tokens, true)),
        file("tzip0032", mszip(&text(tokens))),
        file("bzip0032", mszip(&binary(tokens, false))),
        file("bzip0064", mszip(&binary(tokens, true))),
    ]
}

fn text(tokens: &str) -> Vec<u8> {
    let spell = |token: &str| match token.as_bytes()[0] {
        b'{' | b'}' => format!("{token}\n"),
        b'A'..=b'Z' => format!("{token} "),
        _ => format!("{token};"),
    };
    format!("\n{TEMPLATE}{}", tokens.split_whitespace().map(spell).collect::<String>().trim_end()).into()
}

fn binary(tokens: &str, has_doubles: bool) -> Vec<u8> {
    let record =
        |code: u16, count: usize, data: &[u8]| [&code.to_le_bytes(), &(count as u32).to_le_bytes()[..], data].concat();
    let number_kind = |token: &str| token.parse::<f64>().is_ok().then(|| token.contains('.'));
    // A declaration: `template Unknown { <GUID> DWORD n; }`.
    let mut file = [&[31, 0], &record(1, 7, b"Unknown")[..], &[10, 0, 5, 0], &[7; 16], &[41, 0]].concat();
    file.extend([&record(1, 1, b"n")[..], &[20, 0, 11, 0]].concat());

    let tokens: Vec<_> = tokens.split_whitespace().collect();
    for run in tokens.chunk_by(|a, b| number_kind(a).is_some() && number_kind(a) == number_kind(b)) {
        let list = |code, bytes: &dyn Fn(f64) -> Vec<u8>| {
            record(code, run.len(), &run.iter().flat_map(|token| bytes(token.parse().unwrap())).collect::<Vec<_>>())
        };
        file.extend(match (run[0], number_kind(run[0])) {
            (_, Some(false)) => list(6, &|number| (number as u32).to_le_bytes().into()),
            (_, Some(true)) if has_doubles => list(7, &|number| number.to_le_bytes().into()),
            (_, Some(true)) => list(7, &|number| (number as f32).to_le_bytes().into()),
            ("{", _) => vec![10, 0],
            ("}", _) => vec![11, 0],
            (word, _) => match word.strip_circumfix('"', '"') {
                Some(string) => [record(2, string.len(), string.as_bytes()), vec![20, 0]].concat(),
                None => record(1, word.len(), word.as_bytes()),
            },
        });
    }
    file
}

/// Small blocks from one compressor, so that each copies from those before it.
fn mszip(body: &[u8]) -> Vec<u8> {
    const EMPTY_LAST_BLOCK: [u8; 2] = [3, 0];
    let mut compressor = CompressorOxide::new(create_comp_flags_from_zip_params(6, -15, 0));
    let mut file = (16 + body.len() as u32).to_le_bytes().to_vec();
    for chunk in body.chunks(400) {
        let mut block = b"CK".to_vec();
        compress_to_output(&mut compressor, chunk, TDEFLFlush::Sync, |bytes| {
            block.extend(bytes);
            true
        });
        block.extend(EMPTY_LAST_BLOCK);
        file.extend([chunk.len(), block.len()].into_iter().flat_map(|length| (length as u16).to_le_bytes()));
        file.extend(block);
    }
    file
}
