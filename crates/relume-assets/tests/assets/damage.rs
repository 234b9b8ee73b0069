//! Truncated and corrupted files: an error with a position, no panic, and memory in proportion to the file.

use relume_assets::x::Scene;
use relume_assets::{Error, FileFormat, Image, ImageKind};
use relume_types::Format;

use crate::dds::noise;
use crate::x_files::{SAMPLE, encodings};

/// What a decoder may take for its tables and windows, however short the file.
const WORKING_BYTES: u64 = 1 << 20;

/// Reads a file, checks how that went, and returns what was read.
fn attempt<T>(name: &str, file: &[u8], bytes_per_byte: u64, read: impl Fn(&[u8]) -> Result<T, Error>) -> Option<T> {
    let mut outcome = None;
    let most = allocation_counter::measure(|| outcome = Some(read(file))).bytes_max;
    assert!(most <= WORKING_BYTES + bytes_per_byte * file.len() as u64, "{name}: {most} bytes for {file:?}");
    outcome?.inspect_err(|error| assert!(error.position().is_some(), "{name}: `{error}` has no position")).ok()
}

/// Copies with a few bytes changed, with a word set to an awkward number, or with a stretch repeated or cut out.
fn corruptions(file: &[u8], count: usize) -> impl Iterator<Item = Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(6);
    (0..count).map(move |_| {
        let mut copy = file.to_vec();
        for _ in 0..random.usize(1..4) {
            // Headers decide the most, so they are hit the most.
            let reach = if random.bool() { copy.len().min(150) } else { copy.len() };
            let at = random.usize(..reach.max(1)).min(copy.len());
            let end = |length: usize| copy.len().min(at + length);
            let awkward = random.choice([0, 1, 255, 16_000, 65_535, 1 << 31, u32::MAX]).unwrap();
            let (end, new) = match random.u8(..6) {
                0 => (end(1), vec![random.u8(..)]),
                1 => (end(1), vec![random.choice(*b"{}\"<>;-.#0e9").unwrap()]),
                2 => (end(4), awkward.to_le_bytes().into()),
                3 => (at, awkward.to_string().into()),
                4 => (at, copy[at..end(random.usize(..40))].to_vec()),
                _ => (end(random.usize(..20)), Vec::new()),
            };
            copy.splice(at..end, new);
        }
        copy
    })
}

fn images() -> Vec<(String, FileFormat, Vec<u8>)> {
    let flat = |format| noise(ImageKind::Flat, format, [9, 6, 1]);
    let files = [
        (FileFormat::Dds, flat(Format::R5G6B5)),
        (FileFormat::Dds, noise(ImageKind::Cube, Format::Dxt1, [4, 4, 6])),
        (FileFormat::Dds, noise(ImageKind::Volume, Format::V8U8, [4, 4, 2])),
        (FileFormat::Dds, noise(ImageKind::Array, Format::Bc7, [4, 4, 3])),
        (FileFormat::Bmp, flat(Format::X8R8G8B8)),
        (FileFormat::Jpeg, flat(Format::X8R8G8B8)),
        (FileFormat::Png, flat(Format::A8R8G8B8)),
        (FileFormat::Tga, flat(Format::A8R8G8B8)),
    ];
    files.map(|(format, image)| (format!("{image:?} as {format:?}"), format, image.to_bytes(format).unwrap())).into()
}

#[test]
fn a_mesh_that_is_cut_inside_an_object_is_an_error() {
    for (name, file) in encodings(SAMPLE) {
        let whole = Scene::from_bytes(&file).unwrap();
        let read = |length| attempt(name, &file[..length], 64, Scene::from_bytes);
        let accepted: Vec<_> = (0..file.len()).filter_map(read).collect();
        // A cut between two of the file's seven outermost objects leaves a valid file, with or without a last byte.
        assert!(accepted.len() <= if name.contains("zip") { 0 } else { 2 * 7 + 1 }, "{name}: {}", accepted.len());
        assert!(accepted.iter().all(|scene| scene.meshes.is_empty() || scene.meshes == whole.meshes), "{name}");
    }
}

#[test]
fn a_corrupted_mesh_is_an_error_or_has_every_index_in_range() {
    for (name, file) in encodings(SAMPLE) {
        for scene in corruptions(&file, 2000).filter_map(|file| attempt(name, &file, 64, Scene::from_bytes)) {
            scene.validate().unwrap_or_else(|error| panic!("{name}: {error}"));
        }
    }
}

#[test]
fn a_truncated_image_is_an_error_unless_its_texels_are_all_there() {
    for (name, _, file) in images() {
        let whole = Image::from_bytes(&file).unwrap();
        for length in 0..file.len() {
            if let Some(image) = attempt(&name, &file[..length], 16, Image::from_bytes) {
                assert!(whole.levels().starts_with(image.levels()), "{name}, cut to {length} of {}", file.len());
            }
        }
    }
}

#[test]
fn a_corrupted_image_is_an_error_or_can_be_decoded() {
    for (name, format, file) in images() {
        // What the best compression of each format can stand for.
        let bytes_per_byte = match format {
            FileFormat::Dds => 64,
            FileFormat::Bmp | FileFormat::Tga => 4 << 10,
            FileFormat::Jpeg | FileFormat::Png => 128 << 10,
        };
        for image in
            corruptions(&file, 1500).filter_map(|file| attempt(&name, &file, bytes_per_byte, Image::from_bytes))
        {
            let last = image.levels().len() as u32 - 1;
            assert_eq!(image.texels(last).unwrap().len() as u32, image.level_size(last).iter().product::<u32>());
        }
    }
}
