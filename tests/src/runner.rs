//! Finds cases, and plays them on every core.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use image::RgbaImage;
use relume::{Device, DeviceDesc, Format};
use walkdir::WalkDir;

use crate::case::{Case, read_json};
use crate::player::{Paths, Player};
use crate::{Error, Result};

/// More devices than this mostly wait for each other.
const MAX_THREADS: usize = 8;

/// How cases are played.
#[derive(Clone, Debug)]
pub struct Options {
    /// The backend, adapter and tier. A case decides the size and the formats.
    pub device: DeviceDesc,
    /// The folder that `corpus:` paths start from.
    pub corpus: Option<PathBuf>,
    /// The folder for the pictures of failed cases.
    pub out: PathBuf,
    /// Makes a device from its description.
    pub open: fn(&DeviceDesc) -> relume::Result<Device>,
}

impl Default for Options {
    fn default() -> Self {
        Self { device: DeviceDesc::default(), corpus: None, out: "target/conformance".into(), open: Device::new }
    }
}

/// A case that did not pass.
#[derive(Debug)]
pub struct Failure<'a> {
    /// Its file.
    pub case: &'a Path,
    /// What went wrong.
    pub error: Error,
}

impl fmt::Display for Failure<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "FAILED {}: {}", self.case.display(), self.error)
    }
}

/// The cases under some paths, in order. A JSON file in a folder is a case unless it holds a list, of calls to include.
///
/// # Errors
/// If a path cannot be read, or holds no case.
pub fn find_cases(paths: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>> {
    let mut cases = Vec::new();
    for path in paths {
        let before = cases.len();
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let file = entry?.into_path();
            let is_list = || read_json::<Vec<serde::de::IgnoredAny>>(&file).is_ok();
            if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) && !is_list() {
                cases.push(file);
            }
        }
        if cases.len() == before {
            return Err(format!("there is no case at {}", path.as_ref().display()).into());
        }
    }
    Ok(cases)
}

/// Plays cases, calls `report` for each that fails, and tells how many did.
///
/// # Errors
/// If there is no such device as the options ask for.
pub fn run(cases: &[PathBuf], options: &Options, report: impl Fn(Failure) + Sync) -> Result<usize> {
    let (next, failed) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = |device| {
        let mut device = Some(device);
        while let Some(case) = cases.get(next.fetch_add(1, Relaxed)) {
            let outcome = catch_unwind(AssertUnwindSafe(|| check(case, &mut device, options)));
            if let Err(error) = outcome.unwrap_or_else(|_| Err("panicked".into())) {
                // One failure must not cause the next.
                device = None;
                failed.fetch_add(1, Relaxed);
                report(Failure { case, error });
            }
        }
    };
    let threads = std::thread::available_parallelism()?.get().min(MAX_THREADS).min(cases.len());
    let devices = (0..threads).map(|_| (options.open)(&describe([1, 1], options))).collect::<Result<Vec<_>, _>>()?;
    std::thread::scope(|scope| {
        for device in devices {
            scope.spawn(|| work(device));
        }
    });
    Ok(failed.into_inner())
}

fn describe(size: [u32; 2], options: &Options) -> DeviceDesc {
    DeviceDesc { size, format: Format::A8R8G8B8, depth_format: Some(Format::D24S8), ..options.device.clone() }
}

fn check(path: &Path, device: &mut Option<Device>, options: &Options) -> Result<()> {
    let case: Case = read_json(path)?;
    let desc = describe(case.size, options);
    // A reset brings back the default state, and is far quicker than a new device.
    let device = match device {
        Some(device) => device.reset(&desc).map(|()| device)?,
        None => device.insert((options.open)(&desc)?),
    };
    let paths = Paths { folder: path.parent().unwrap_or(path), corpus: options.corpus.as_deref() };
    let pixels = Player::play(device, paths, &case.calls)?;
    let mut actual = RgbaImage::from_vec(pixels.width, pixels.height, pixels.rgba).ok_or("too few pixels came back")?;
    actual.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);

    let save = |picture: &RgbaImage, extension| -> Result<PathBuf> {
        let folder = options.out.join(paths.folder.file_name().unwrap_or_default());
        std::fs::create_dir_all(&folder)?;
        let file = folder.join(path.file_name().unwrap_or_default()).with_extension(extension);
        picture.save(&file)?;
        Ok(file)
    };
    let fault = match image::open(path.with_extension("png")).map(|picture| picture.into_rgba8()) {
        Err(error) => format!("the expected picture: {error}"),
        Ok(expected) if expected.dimensions() != actual.dimensions() => "the expected picture has another size".into(),
        Ok(expected) => {
            let Some(fault) = case.tolerance.fault(&actual, &expected) else { return Ok(()) };
            save(&case.tolerance.difference(&actual, &expected), "difference.png")?;
            fault
        }
    };
    Err(format!("{fault}; see {}", save(&actual, "png")?.display()).into())
}
