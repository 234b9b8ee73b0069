use std::assert_matches;

use relume_assets::{ErrorKind, FileFormat, Image, ImageKind};
use relume_types::Format;

const ALPHA: u32 = 0x1;
const FOUR_CC: u32 = 0x4;
const PALETTE: u32 = 0x20;
const RGB: u32 = 0x40;
const LUMINANCE: u32 = 0x2_0000;
const BUMP: u32 = 0x8_0000;

// Places in the header, in words.
const MIP_COUNT: usize = 7;
const CAPS2: usize = 28;

/// A file whose pixel format starts with `format`: flags, a FourCC, the bits in a texel and four masks.
fn dds([width, height]: [u32; 2], format: &[u32], more: &[(usize, u32)], data: &[u8]) -> Vec<u8> {
    let mut header = [0; 32];
    header[..5].copy_from_slice(&[code(b"DDS "), 124, 0x1007, height, width]);
    header[20..][..format.len()].copy_from_slice(format);
    more.iter().for_each(|&(word, value)| header[word] = value);
    header.iter().flat_map(|word| word.to_le_bytes()).chain(data.iter().copied()).collect()
}

fn code(letters: &[u8; 4]) -> u32 {
    u32::from_le_bytes(*letters)
}

fn luminance(size: [u32; 2], more: &[(usize, u32)], data: &[u8]) -> Image {
    Image::from_bytes(&dds(size, &[LUMINANCE, 0, 8, 0xFF], more, data)).unwrap()
}

/// An image of noise with two levels.
pub fn noise(kind: ImageKind, format: Format, [width, height, count]: [u32; 3]) -> Image {
    let mut random = fastrand::Rng::with_seed(1);
    let level = |level: u32| {
        let count = if kind == ImageKind::Volume { count >> level } else { count };
        (0..format.byte_size(width >> level, height >> level) * count as usize).map(|_| random.u8(..)).collect()
    };
    Image::new(kind, format, [width, height, count], [0, 1].map(level).into()).unwrap()
}

#[test]
fn legacy_headers_give_their_texels() {
    let palette = [&[0; 4][..], &[10, 20, 30, 40], &[0; 254 * 4]].concat();
    let cases: [(_, &[u32], &[u8], _); _] = [
        ("R8G8B8", &[RGB, 0, 24, 0xFF_0000, 0xFF00, 0xFF], &[1, 2, 3], [3, 2, 1, 255]),
        ("B8G8R8", &[RGB, 0, 24, 0xFF, 0xFF00, 0xFF_0000], &[1, 2, 3], [1, 2, 3, 255]),
        ("X8R8G8B8", &[RGB, 0, 32, 0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000], &[1, 2, 3, 4], [3, 2, 1, 255]),
        ("X4R4G4B4", &[RGB, 0, 16, 0xF00, 0xF0, 0xF], &[0x21, 0x43], [0x33, 0x22, 0x11, 255]),
        ("A8R3G3B2", &[RGB | ALPHA, 0, 16, 0xE0, 0x1C, 0x3, 0xFF00], &[0xE1, 9], [255, 0, 85, 9]),
        ("A2B10G10R10", &[RGB | ALPHA, 0, 32, 0x3FF << 20, 0xF_FC00, 0x3FF, 3 << 30], &[255, 3, 0, 0], [255, 0, 0, 0]),
        ("A4L4", &[LUMINANCE | ALPHA, 0, 8, 0xF, 0, 0, 0xF0], &[0x21], [0x11, 0x11, 0x11, 0x22]),
        ("V8U8", &[BUMP, 0, 16, 0xFF, 0xFF00], &[127, 0], [255, 0, 255, 255]),
        ("P8", &[PALETTE, 0, 8], &[&palette[..], &[1]].concat(), [10, 20, 30, 40]),
        ("A8P8", &[PALETTE | ALPHA, 0, 16], &[&palette[..], &[1, 99]].concat(), [10, 20, 30, 99]),
        ("YUY2", &[FOUR_CC, code(b"YUY2")], &[235, 128, 16, 128], [255, 255, 255, 255]),
        ("DXT1", &[FOUR_CC, code(b"DXT1")], &[0, 0xF8, 0, 0, 0, 0, 0, 0], [255, 0, 0, 255]),
        ("DXT1", &[0, code(b"DXT1")], &[0, 0xF8, 0, 0, 0, 0, 0, 0], [255, 0, 0, 255]),
    ];
    for (name, format, data, expected) in cases {
        let image =
            Image::from_bytes(&dds([1, 1], format, &[], data)).unwrap_or_else(|error| panic!("{name}: {error}"));
        let texel = image.texels(0).unwrap()[0].map(|value| (value * 255.0).round() as u8);
        assert_eq!((image.stored_format(), texel), (name, expected));
    }
}

#[test]
fn every_format_and_kind_comes_back_as_it_was_written() {
    use ImageKind::*;
    let shapes = [(Flat, [13, 7, 1]), (Cube, [6, 6, 6]), (Volume, [4, 5, 3]), (Array, [5, 2, 3]), (Cube, [2, 2, 12])];
    for &format in Format::ALL.iter().filter(|format| !format.is_depth()) {
        let needs_dx10 = |&(kind, size): &(ImageKind, [u32; 3])| kind == Array || size[2] == 12;
        for (kind, size) in shapes.into_iter().filter(|shape| format.to_dxgi().is_some() || !needs_dx10(shape)) {
            let image = noise(kind, format, size);
            let read = Image::from_bytes(&image.to_bytes(FileFormat::Dds).unwrap()).unwrap();
            assert_eq!((read.kind(), read.size()), (kind, size), "{format}");
            assert!(read.levels() == image.levels(), "{image:?}");
            assert_eq!(read.format().to_dxgi(), format.to_dxgi());
            assert!(read.format() == format || needs_dx10(&(kind, size)), "{format} came back as {read:?}");
        }
    }
}

#[test]
fn each_face_has_all_its_levels_before_the_next_and_absent_faces_are_black() {
    let cube = luminance([2, 2], &[(MIP_COUNT, 2), (CAPS2, 0x200 | 0x400 | 0x1000)], &[1, 1, 1, 1, 2, 3, 3, 3, 3, 4]);
    assert_eq!((cube.surface(0, 2), &*cube.levels()[1]), (Some(&[3; 4][..]), &[2, 0, 4, 0, 0, 0][..]));
}

#[test]
fn padded_rows_and_overstated_chains_are_understood() {
    assert_eq!(luminance([3, 2], &[], &[1, 2, 3, 0, 4, 5, 6, 0]).levels(), [[1, 2, 3, 4, 5, 6]]);
    assert_eq!(luminance([2, 2], &[(MIP_COUNT, 9)], &[1; 5]).levels().len(), 2);
    assert_eq!(luminance([4, 1], &[(MIP_COUNT, 3)], &[1; 6]).levels().len(), 2);
}

#[test]
fn a_cube_may_give_its_six_faces_as_its_array_size() {
    // DXGI_FORMAT_A4B4G4R4_UNORM, two dimensions, a cube, the array size and no flags; then a texel for each face.
    let rest: Vec<u8> =
        [191_u32, 3, 4, 6, 0].into_iter().flat_map(u32::to_le_bytes).chain([0x0F, 0xF0].repeat(6)).collect();
    let cube = Image::from_bytes(&dds([1, 1], &[FOUR_CC, code(b"DX10")], &[], &rest)).unwrap();
    assert_eq!((cube.kind(), cube.texels(0).unwrap()), (ImageKind::Cube, vec![[1.0, 0.0, 0.0, 1.0]; 6]));
}

#[test]
fn unknown_formats_and_huge_sizes_are_named() {
    let error = Image::from_bytes(&dds([4, 4], &[FOUR_CC, code(b"PTC4")], &[], &[0; 8])).unwrap_err();
    assert_eq!(error.to_string(), "byte 76: the format `PTC4` is not supported");
    let error = Image::from_bytes(&dds([1 << 20, 1], &[FOUR_CC, code(b"DXT1")], &[], &[])).unwrap_err();
    assert_matches!(error.kind(), ErrorKind::TooLarge(_));
}
