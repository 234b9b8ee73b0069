use std::assert_matches;

use super::*;

fn random_image(rng: &mut fastrand::Rng, format: Format, width: u32, height: u32) -> Vec<u8> {
    (0..format.byte_size(width, height)).map(|_| rng.u8(..)).collect()
}

#[test]
fn every_format_is_found_by_its_names() {
    for &format in Format::ALL {
        assert_eq!(Format::from_name(&format.name().to_lowercase()), Some(format));
        if let (Some(code), Some(name)) = (format.to_dxgi(), format.dxgi_name()) {
            assert_eq!(Format::from_dxgi(code), Some(format));
            assert_eq!(Format::from_name(&format!("DXGI_FORMAT_{name}")), Some(format));
        }
    }
    assert_eq!(Format::from_dxgi(27), Some(Format::A8B8G8R8), "R8G8B8A8_TYPELESS");
}

#[test]
fn missing_channels_take_their_api_s_defaults() {
    let read = |format, bytes: &[u8]| decode(format, bytes, 1, 1).unwrap()[0];
    assert_eq!(read(Format::R32F, &0.5_f32.to_le_bytes()), [0.5, 1.0, 1.0, 1.0]);
    assert_eq!(read(Format::V8U8, &[127, 0x80]), [1.0, -1.0, 1.0, 1.0]);
    assert_eq!(read(Format::A8, &[51]), [0.0, 0.0, 0.0, 0.2]);
    assert_eq!(read(Format::A8L8, &[51, 0]), [0.2, 0.2, 0.2, 0.0]);
    assert_eq!(read(Format::R8, &[51]), [0.2, 0.0, 0.0, 1.0]);
    assert_eq!(read(Format::R8G8Sint, &[0x80, 7]), [-128.0, 7.0, 0.0, 1.0]);
    assert_eq!(read(Format::R11G11B10F, &(15_u32 << 6 | 16 << 27).to_le_bytes()), [1.0, 0.0, 2.0, 1.0]);
}

#[test]
fn uncompressed_values_survive_a_round_trip() {
    let mut rng = fastrand::Rng::with_seed(1);
    for &format in Format::ALL.iter().filter(|format| !format.is_compressed()) {
        let mut texels = decode(format, &random_image(&mut rng, format, 64, 1), 64, 1).unwrap();
        texels.retain(|texel| texel.iter().all(|value| value.is_finite()));
        let count = texels.len() as u32;
        let again = decode(format, &encode(format, &texels, count, 1).unwrap(), count, 1).unwrap();
        assert_eq!(again, texels, "{format}");
    }
}

#[test]
fn converting_is_decoding_then_encoding() {
    let mut rng = fastrand::Rng::with_seed(2);
    for &from in Format::ALL {
        for &to in Format::ALL.iter().filter(|&&to| to != from) {
            // More than one batch, but little to compress, which is slow.
            let (width, height) = if to.is_compressed() { (5, 3) } else { (19, 7) };
            let bytes = random_image(&mut rng, from, width, height);
            let by_floats = encode(to, &decode(from, &bytes, width, height).unwrap(), width, height);
            assert_eq!(convert(from, &bytes, to, width, height), by_floats, "{from} to {to}");
        }
    }
}

#[test]
fn tables_agree_with_floats() {
    let (mut rng, mut pairs) = (fastrand::Rng::with_seed(3), 0);
    for &from in Format::ALL.iter().filter(|format| !format.is_compressed()) {
        let bytes = random_image(&mut rng, from, 300, 1);
        for &to in Format::ALL.iter().filter(|&&to| lookup::suits(from, to)) {
            assert_eq!(lookup::by_tables(from, &bytes, to), packed::convert(from, &bytes, to), "{from} to {to}");
            pairs += 1;
        }
    }
    assert!(pairs > 1000, "{pairs}");
}

#[test]
fn values_are_clamped_and_ties_round_away_from_zero() {
    let write = |format, texel| encode(format, &[texel], 1, 1).unwrap();
    assert_eq!(write(Format::R8G8B8A8Uint, [0.5, 2.5, 2.499_999_8, 300.0]), [1, 3, 2, 255]);
    assert_eq!(write(Format::R8G8B8A8Sint, [-0.5, -2.5, -300.0, f32::NAN]), [0xFF, 0xFD, 0x80, 0]);
    assert_eq!(write(Format::A8B8G8R8, [0.5, -1.0, f32::INFINITY, f32::NAN]), [128, 0, 255, 0]);
    assert_eq!(write(Format::V8U8, [-2.0, 2.0, 0.0, 0.0]), [0x81, 127]);
    assert_eq!(write(Format::D32, [1.0; 4]), [255; 4]);
}

#[test]
fn no_field_lies_across_two_words() {
    for &format in Format::ALL {
        assert!(field::fields(format).all(|field| field.shift + field.bits <= 32), "{format}");
    }
}

#[test]
fn compression_keeps_a_gradient_of_odd_size() {
    let ramp: Vec<_> = (0..35).map(|i| [(i % 7) as f32 / 24.0, 0.5, 0.25, 1.0]).collect();
    for &format in Format::ALL.iter().filter(|&&format| format.is_compressed() && can_encode(format)) {
        let again = decode(format, &encode(format, &ramp, 7, 5).unwrap(), 7, 5).unwrap();
        assert!(again.iter().zip(&ramp).all(|(a, b)| (a[0] - b[0]).abs() < 0.04), "{format}");
    }
    assert_eq!(encode(Format::Bc7, &ramp, 7, 5), Err(TexelError::NoEncoder(Format::Bc7)));
}

#[test]
fn a_wrong_length_is_an_error() {
    assert_matches!(decode(Format::Dxt1, &[0; 8], 5, 4), Err(TexelError::ByteCount { expected: 16, .. }));
    assert_matches!(encode(Format::L8, &[], u32::MAX, 2), Err(TexelError::TexelCount { .. }));
}
