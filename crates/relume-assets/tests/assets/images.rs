use relume_assets::{FileFormat, Filter, Image, ImageKind};
use relume_types::{Color, Format};

fn row(format: Format, colors: &[Color]) -> Image {
    Image::flat(format, colors.len() as u32, 1, bytemuck::cast_slice(colors).to_vec()).unwrap()
}

#[test]
fn lossless_files_keep_colours_and_alpha() {
    let translucent = row(Format::A8R8G8B8, &[Color::RED, Color::rgba(1, 2, 3, 4), Color::BLUE]);
    for image in [translucent, row(Format::X8R8G8B8, &[Color::RED, Color::GREEN])] {
        for format in [FileFormat::Bmp, FileFormat::Png, FileFormat::Tga] {
            assert!(Image::from_bytes(&image.to_bytes(format).unwrap()).unwrap() == image, "{format:?}, {image:?}");
        }
    }
}

#[test]
fn a_jpeg_keeps_a_plain_colour() {
    let file = row(Format::X8R8G8B8, &[Color::rgb(255, 128, 0); 9]).to_bytes(FileFormat::Jpeg).unwrap();
    let texel = glam::Vec4::from(Image::from_bytes(&file).unwrap().texels(0).unwrap()[8]);
    assert!(texel.abs_diff_eq(glam::vec4(1.0, 0.5, 0.0, 1.0), 0.02), "{texel}");
}

#[test]
fn the_spare_byte_of_a_bmp_is_alpha_only_if_it_is_used() {
    let read = |spare: u8| {
        let fields = [58, 0, 54, 40, 1, 1, 32 << 16 | 1, 0, 4, 0, 0, 0, 0].map(u32::to_le_bytes);
        Image::from_bytes(&[b"BM", fields.as_flattened(), &[0, 0, 255, spare]].concat()).unwrap().texels(0).unwrap()[0]
    };
    assert_eq!([read(0), read(51)], [[1.0, 0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 0.2]]);
}

#[test]
fn a_colour_key_clears_only_its_colour() {
    let keyed = row(Format::X8R8G8B8, &[Color(0xFF_00FF), Color(0xFF_00FE)]).with_color_key(Color(0xFFFF_00FF));
    assert!(keyed.unwrap() == row(Format::A8R8G8B8, &[Color(0), Color(0xFFFF_00FE)]));
}

#[test]
fn mips_average_odd_sizes_volumes_and_light() {
    let last = |image: Image| image.with_mips(None, Filter::Box).unwrap().levels().last().unwrap().clone();
    assert_eq!(last(Image::flat(Format::L8, 3, 1, vec![0, 30, 90]).unwrap()), [40]);
    assert_eq!(last(Image::new(ImageKind::Volume, Format::L8, [1, 1, 2], vec![vec![0, 90]]).unwrap()), [45]);
    assert_eq!(last(Image::new(ImageKind::Array, Format::L8, [2, 1, 2], vec![vec![0, 2, 8, 6]]).unwrap()), [1, 7]);
    assert_eq!(last(row(Format::A8R8G8B8Srgb, &[Color::BLACK, Color::WHITE])), [188, 188, 188, 255]);
}

#[test]
fn each_filter_stretches_in_its_own_way() {
    let stretched = |filter| Image::flat(Format::L8, 2, 1, vec![40, 80]).unwrap().resized([4, 1, 1], filter).unwrap();
    assert_eq!(stretched(Filter::None).levels(), [[40, 80, 0, 0]]);
    assert_eq!(stretched(Filter::Point).levels(), [[40, 40, 80, 80]]);
    assert_eq!(stretched(Filter::Triangle).levels(), [[40, 50, 70, 80]]);
}

#[test]
fn compressed_layers_of_odd_size_are_filtered_as_their_texels_are() {
    let mut rng = fastrand::Rng::with_seed(1);
    let blocks = (0..Format::Bc7.byte_size(7, 6) * 3).map(|_| rng.u8(..)).collect();
    let image = Image::new(ImageKind::Array, Format::Bc7, [7, 6, 3], vec![blocks]).unwrap();
    let expanded = image.clone().converted(Format::A8B8G8R8).unwrap();
    let resized = |image: Image| image.resized([5, 9, 3], Filter::Triangle).unwrap();
    assert!(resized(image) == resized(expanded));
}
