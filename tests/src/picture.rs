//! Compares a picture with the expected one.

use image::{Rgba, RgbaImage};
use serde::Deserialize;

/// A picture passes if `share` of its compared pixels are within `levels` in red, green and blue.
#[derive(Clone, Copy, Deserialize)]
#[serde(default)]
pub(crate) struct Tolerance {
    levels: u8,
    share: f64,
}

impl Default for Tolerance {
    fn default() -> Self {
        Self { levels: 3, share: 0.99 }
    }
}

/// How far a pixel is from the expected one, unless that has no alpha and so is not compared.
fn distance(actual: &Rgba<u8>, expected: &Rgba<u8>) -> Option<u8> {
    (0..3).map(|channel| actual[channel].abs_diff(expected[channel])).max().filter(|_| expected[3] != 0)
}

impl Tolerance {
    /// Says how a picture fails, if it does. Both are of one size.
    pub(crate) fn fault(self, actual: &RgbaImage, expected: &RgbaImage) -> Option<String> {
        let distances: Vec<_> = actual.pixels().zip(expected.pixels()).filter_map(|(a, b)| distance(a, b)).collect();
        let (compared, worst) = (distances.len(), distances.iter().max()?);
        let wrong = distances.iter().filter(|&&distance| distance > self.levels).count();
        (((compared - wrong) as f64) < self.share * compared as f64)
            .then(|| format!("{wrong} of {compared} pixels are off by more than {}, at worst by {worst}", self.levels))
    }

    /// Black where the pictures agree, red where they do not, and grey where they are not compared.
    pub(crate) fn difference(self, actual: &RgbaImage, expected: &RgbaImage) -> RgbaImage {
        RgbaImage::from_fn(actual.width(), actual.height(), |x, y| match distance(&actual[(x, y)], &expected[(x, y)]) {
            None => Rgba([96, 96, 96, 255]),
            Some(distance) if distance <= self.levels => Rgba([0, 0, 0, 255]),
            Some(distance) => Rgba([128 + distance / 2, 0, 0, 255]),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_pixel_in_a_hundred_may_be_off_by_more_than_three() {
        let expected = RgbaImage::from_pixel(10, 10, Rgba([100, 100, 100, 255]));
        let mut actual = RgbaImage::from_pixel(10, 10, Rgba([103, 97, 100, 0]));
        actual[(0, 0)][2] = 104;
        assert_eq!(Tolerance::default().fault(&actual, &expected), None);
        actual[(1, 0)][1] = 90;
        let fault = Tolerance::default().fault(&actual, &expected);
        assert_eq!(fault.as_deref(), Some("2 of 100 pixels are off by more than 3, at worst by 10"));
    }

    #[test]
    fn pixels_without_alpha_are_not_compared() {
        let expected = RgbaImage::from_fn(2, 1, |x, _| Rgba([200 * x as u8, 0, 0, 255 * (1 - x as u8)]));
        assert_eq!(Tolerance::default().fault(&RgbaImage::new(2, 1), &expected), None);
    }
}
