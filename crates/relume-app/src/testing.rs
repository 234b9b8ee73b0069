//! Render tests: draw without a window, and compare with a PNG file.
//!
//! ```no_run
//! use relume::{Clear, Color, DeviceDesc};
//! use relume_app::testing::{Tolerance, assert_matches, render_with};
//!
//! let picture = render_with(&DeviceDesc::headless(64, 64), |device| Ok(device.clear(Clear::all(Color::RED))?))?;
//! assert_matches(&picture, "tests/red.png", Tolerance::CLOSE);
//! # Ok::<(), relume_app::Error>(())
//! ```
//!
//! With `RELUME_UPDATE=1` in the environment, [`assert_matches`] writes the references that are missing or differ.

use std::path::{Path, PathBuf};

use image::{Rgb, RgbImage};
use relume::{Device, DeviceDesc};

use crate::{Application, Options, Picture, Result, headless};

/// How far two pictures may differ, in levels of 255.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tolerance {
    /// Enough pixels are close in every channel.
    Pixels {
        /// The largest difference that counts as close.
        levels: u8,
        /// The least share of close pixels, from 0 to 1.
        share: f64,
    },
    /// The averages of 8×8 blocks are close. This suits lines, whose exact pixels each driver chooses.
    Blocks {
        /// The largest mean difference, over all blocks and channels.
        levels: f64,
    },
}

impl Tolerance {
    /// No pixel differs.
    pub const EXACT: Self = Self::Pixels { levels: 0, share: 1.0 };
    /// 99% of the pixels are within 3 levels, which allows for another driver's rounding and edges.
    pub const CLOSE: Self = Self::Pixels { levels: 3, share: 0.99 };

    /// Compares two pictures. The error says how far apart they are.
    pub fn check(self, actual: &Picture, expected: &Picture) -> Result<(), String> {
        if actual.size() != expected.size() {
            return Err(format!("it is {actual:?}, and should be {expected:?}"));
        }
        match self {
            Self::Pixels { levels, share } => {
                let pairs = actual.pixels().iter().zip(expected.pixels());
                let close = pairs.filter(|(a, b)| a == b || distance(**a, **b) <= levels).count();
                let found = close as f64 / actual.pixels().len() as f64;
                let (percent, least) = (100.0 * found, 100.0 * share);
                let complaint = || format!("{percent:.3}% of its pixels are within {levels} levels, not {least}%");
                (found >= share).ok_or_else(complaint)
            }
            Self::Blocks { levels } => {
                let found = block_distance(actual, expected);
                let complaint = || format!("its 8x8 blocks differ by {found:.2} levels, and may by {levels}");
                (found <= levels).ok_or_else(complaint)
            }
        }
    }
}

/// Runs an application headless, without statistics, and returns its last frame.
pub fn render<A: Application>(options: &Options, create: impl FnOnce(&mut Device) -> Result<A>) -> Result<Picture> {
    headless::run(&Options { no_stats: true, ..options.clone() }, create)
}

/// Runs a closure on a new device, and returns what it drew to the back buffer.
pub fn render_with(desc: &DeviceDesc, draw: impl FnOnce(&mut Device) -> Result) -> Result<Picture> {
    let mut device = Device::new(desc)?;
    draw(&mut device)?;
    device.present()?;
    Ok(device.read_back_buffer()?.into())
}

/// Compares a picture with a PNG file. If `RELUME_UPDATE` is `1`, a file that is missing or differs is written.
///
/// # Panics
/// If the file cannot be read, or as [`assert_same`] does.
#[track_caller]
pub fn assert_matches(actual: &Picture, reference: impl AsRef<Path>, tolerance: Tolerance) {
    let path = reference.as_ref();
    let expected = Picture::load(path);
    if std::env::var_os("RELUME_UPDATE").is_some_and(|value| value == "1") {
        if !expected.is_ok_and(|expected| tolerance.check(actual, &expected).is_ok()) {
            actual.save(path).expect("the reference should be writable");
        }
        return;
    }
    match expected {
        Ok(expected) => {
            assert_same(actual, &expected, &path.file_stem().unwrap_or_default().to_string_lossy(), tolerance)
        }
        Err(error) => panic!("{error}\nto write the reference, run with RELUME_UPDATE=1"),
    }
}

/// Compares two pictures.
///
/// # Panics
/// If they differ by more than the tolerance. Both, and an image of the difference, are first saved under `name` in
/// the folder `render-failures` of the build, such as `target/debug/render-failures`.
#[track_caller]
pub fn assert_same(actual: &Picture, expected: &Picture, name: &str, tolerance: Tolerance) {
    let Err(complaint) = tolerance.check(actual, expected) else { return };
    match save_evidence(actual, expected, name) {
        Ok(folder) => panic!("the picture `{name}` differs: {complaint}\nsee {name}.*.png in {}", folder.display()),
        Err(error) => panic!("the picture `{name}` differs: {complaint}\n{error}"),
    }
}

fn save_evidence(actual: &Picture, expected: &Picture, name: &str) -> Result<PathBuf> {
    // A test program lies in target/PROFILE/deps.
    let mut folder = std::env::current_exe()?;
    folder.pop();
    folder.set_file_name("render-failures");
    for (kind, picture) in [("actual", actual), ("expected", expected), ("difference", &difference(actual, expected))] {
        picture.save(folder.join(format!("{name}.{kind}.png")))?;
    }
    Ok(folder)
}

/// Black where the pictures agree, and brighter the more they differ. Magenta is outside the expected one.
fn difference(actual: &Picture, expected: &Picture) -> Picture {
    let [width, height] = actual.size();
    Picture(RgbImage::from_fn(width, height, |x, y| match expected.0.get_pixel_checked(x, y) {
        Some(other) => Rgb([distance(actual.pixel(x, y), other.0).saturating_mul(16); 3]),
        None => Rgb([255, 0, 255]),
    }))
}

fn distance(a: [u8; 3], b: [u8; 3]) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

/// The mean absolute difference of the averages of 8×8 blocks. A block that the edge cuts weighs less.
fn block_distance(a: &Picture, b: &Picture) -> f64 {
    let [width, height] = a.size().map(|side| side as usize);
    let columns = width.div_ceil(8);
    let mut sums = vec![[0i32; 3]; columns * height.div_ceil(8)];
    for (index, (a, b)) in a.pixels().iter().zip(b.pixels()).enumerate() {
        let sum = &mut sums[index / width / 8 * columns + index % width / 8];
        for channel in 0..3 {
            sum[channel] += i32::from(a[channel]) - i32::from(b[channel]);
        }
    }
    sums.as_flattened().iter().map(|sum| f64::from(sum.abs())).sum::<f64>() / (3 * width * height) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grey(level: impl Fn(u32, u32) -> u8) -> Picture {
        Picture(RgbImage::from_fn(16, 16, |x, y| Rgb([level(x, y); 3])))
    }

    #[test]
    fn pixels_may_stray_up_to_the_share() {
        let strays = |count| grey(move |x, y| if y == 0 && x < count { 4 } else { 3 });
        assert!(Tolerance::CLOSE.check(&strays(2), &grey(|_, _| 0)).is_ok());
        assert!(Tolerance::CLOSE.check(&strays(3), &grey(|_, _| 0)).is_err());
    }

    #[test]
    fn blocks_forgive_a_line_that_moves_within_them() {
        let line = |column| grey(move |x, _| if x == column { 160 } else { 0 });
        assert_eq!(block_distance(&line(1), &line(2)), 0.0);
        assert_eq!(block_distance(&line(7), &line(8)), 20.0);
    }

    #[test]
    fn a_failure_leaves_a_difference_image() {
        let (actual, expected) = (grey(|x, _| x as u8), grey(|_, _| 0));
        let failure = std::panic::catch_unwind(|| assert_same(&actual, &expected, "on-purpose", Tolerance::EXACT));
        let message = failure.unwrap_err().downcast::<String>().unwrap();
        let folder = Path::new(message.split_once(".png in ").unwrap().1);
        assert_eq!(Picture::load(folder.join("on-purpose.difference.png")).unwrap().pixel(2, 0), [32; 3]);
    }
}
