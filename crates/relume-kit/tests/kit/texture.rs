use relume::*;
use relume_kit::texture::*;

use crate::canvas::*;

fn grey(width: u32, levels: &[u8]) -> Image {
    Image::flat(Format::L8, width, levels.len() as u32 / width, levels.into()).unwrap()
}

#[test]
fn every_kind_of_texture_is_loaded_kept_through_a_loss_and_saved() {
    let (mut device, folder, mut random) = (canvas(1, 1), tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(2));
    let cases = [
        (ImageKind::Flat, Format::Dxt1, [13, 7, 1], TextureKind::D2),
        (ImageKind::Cube, Format::R5G6B5, [4, 4, 6], TextureKind::Cube),
        (ImageKind::Volume, Format::V8U8, [4, 2, 8], TextureKind::Volume(8)),
        (ImageKind::Array, Format::A8R8G8B8, [4, 4, 3], TextureKind::Array(3)),
    ];
    for (kind, format, size, expected) in cases {
        let texels = (0..format.byte_size(size[0], size[1]) * size[2] as usize).map(|_| random.u8(..)).collect();
        let (image, path) = (Image::new(kind, format, size, vec![texels]).unwrap(), folder.path().join("noise.dds"));
        image.save(&path).unwrap();
        let texture = texture_from_file(&device, &path).unwrap();
        assert_eq!((texture.kind(), texture.format()), (expected, format));

        lose_and_reset(&mut device);
        save_texture(&mut device, &texture, &path).unwrap();
        assert!(Image::from_file(&path).unwrap().levels() == image.with_mips(None, ImageFilter::Box).unwrap().levels());
    }
}

#[test]
fn options_choose_the_size_the_levels_and_the_format() {
    let (device, usual) = (canvas(1, 1), TextureOptions::default());
    let cases = [
        (usual, ([5, 3], 3, Format::L8)),
        (TextureOptions { mips: None, ..usual }, ([5, 3], 1, Format::L8)),
        (TextureOptions { size: TextureSize::PowerOfTwo, ..usual }, ([8, 4], 4, Format::L8)),
        (
            TextureOptions { size: TextureSize::Exact([2, 9]), mips: Some(Mips::Levels(2)), ..usual },
            ([2, 9], 2, Format::L8),
        ),
        (TextureOptions { format: Some(Format::Dxt5), ..usual }, ([5, 3], 3, Format::Dxt5)),
        (TextureOptions { color_key: Some(Color::BLACK), ..usual }, ([5, 3], 3, Format::A8R8G8B8)),
    ];
    for (options, expected) in cases {
        let texture = texture_from_image(&device, grey(5, &[9; 15]), &options).unwrap();
        assert_eq!((texture.size(), texture.levels(), texture.format()), expected, "{options:?}");
    }
}

#[test]
fn a_surface_takes_an_image_in_a_rectangle_and_mips_are_made_again() {
    let mut device = canvas(1, 1);
    let texture = texture_from_image(&device, grey(4, &[0; 4]), &TextureOptions::default()).unwrap();
    let (top, right_half) = (texture.surface(0).unwrap(), Rect::new(2, 0, 4, 1));
    load_surface(&mut device, &top, Some(right_half), grey(1, &[200]), ImageFilter::Point, None).unwrap();
    filter_texture(&mut device, &texture, ImageFilter::Box).unwrap();
    assert_eq!(image_of_texture(&mut device, &texture).unwrap().levels(), [&[0, 0, 200, 200][..], &[0, 200], &[100]]);
}

#[test]
fn the_back_buffer_is_saved_as_a_picture() {
    let (mut device, folder) = (canvas(3, 2), tempfile::tempdir().unwrap());
    device.clear(Clear::all(Color::YELLOW)).unwrap();
    let (surface, path) = (device.back_buffer(), folder.path().join("shot.png"));
    save_surface(&mut device, &surface, &path).unwrap();
    assert_eq!(Image::from_file(&path).unwrap().texels(0).unwrap(), [[1.0, 1.0, 0.0, 1.0]; 6]);
    assert!(save_surface(&mut device, &surface, "shot.gif").unwrap_err().to_string().starts_with("shot.gif: "));
}
