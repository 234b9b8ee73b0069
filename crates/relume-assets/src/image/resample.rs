//! Separable resampling in three dimensions.
//!
//! The `image` crate's filters clamp to 0..1 and have no third axis, which rules out bump maps, floats and volumes.

use glam::Vec4;

/// How texels are combined when an image changes size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(alias = "D3DX_FILTER")]
pub enum Filter {
    /// No stretching: the image is cropped, or padded with transparent black.
    None,
    /// The nearest texel.
    Point,
    /// The mean of the area that the new texel covers. D3DX's default for mips.
    #[default]
    Box,
    /// A tent as wide as the larger of the two texels. D3DX's default for resizing.
    #[doc(alias = "Linear")]
    Triangle,
}

impl Filter {
    /// The old texels that make up new texel `index`, with weights that sum to 1.
    fn taps(self, index: usize, old: usize, new: usize) -> Vec<(usize, f32)> {
        let scale = old as f64 / new as f64;
        let center = (index as f64 + 0.5) * scale;
        let reach = match self {
            Self::None => return (index < old).then_some((index, 1.0)).into_iter().collect(),
            Self::Point => return vec![(center as usize, 1.0)],
            Self::Box => scale / 2.0,
            Self::Triangle => scale.max(1.0),
        };
        let weight = |texel: usize| match texel as f64 {
            left if self == Self::Box => (left + 1.0).min(center + reach) - left.max(center - reach),
            left => 1.0 - (left + 0.5 - center).abs() / reach,
        };
        let texels = (center - reach) as usize..old.min((center + reach).ceil() as usize);
        let taps = texels.map(|texel| (texel, weight(texel))).filter(|&(_, weight)| weight > 0.0);
        let total: f64 = taps.clone().map(|(_, weight)| weight).sum();
        taps.map(|(texel, weight)| (texel, (weight / total) as f32)).collect()
    }

    /// The taps turned round: for each old texel, the new ones that it goes into, with its weight in them.
    fn shares(self, old: usize, new: usize) -> Vec<Vec<(usize, f32)>> {
        let mut shares = vec![Vec::new(); old];
        for index in 0..new {
            self.taps(index, old, new).into_iter().for_each(|(tap, weight)| shares[tap].push((index, weight)));
        }
        shares
    }
}

/// Resamples an image that comes in strips of whole rows, so that it is never held at its old size.
pub(super) fn resample(
    strips: impl IntoIterator<Item = impl AsRef<[[f32; 4]]>>,
    from: [u32; 3],
    to: [u32; 3],
    filter: Filter,
) -> Vec<[f32; 4]> {
    let [[old_width, old_height, old_depth], [width, height, depth]] =
        [from, to].map(|size| size.map(|side| side as usize));
    let columns: Vec<_> = (0..width).map(|index| filter.taps(index, old_width, width)).collect();
    let rows = filter.shares(old_height, height);
    let mut slices = vec![[0.0; 4]; width * height * old_depth];
    let (mut row, mut rows_read) = (vec![[0.0; 4]; width], 0);
    for strip in strips {
        for old_row in strip.as_ref().chunks_exact(old_width) {
            for (texel, taps) in row.iter_mut().zip(&columns) {
                let add = |sum, &(tap, weight): &(usize, f32)| sum + Vec4::from(old_row[tap]) * weight;
                *texel = taps.iter().fold(Vec4::ZERO, add).into();
            }
            spread(&row, &rows[rows_read % old_height], &mut slices[rows_read / old_height * width * height..]);
            rows_read += 1;
        }
    }
    if depth == old_depth {
        return slices;
    }
    let mut volume = vec![[0.0; 4]; width * height * depth];
    for (slice, shares) in slices.chunks_exact(width * height).zip(filter.shares(old_depth, depth)) {
        spread(slice, &shares, &mut volume);
    }
    volume
}

/// Adds an old row or slice to the new ones that have a share of it.
fn spread(run: &[[f32; 4]], shares: &[(usize, f32)], sums: &mut [[f32; 4]]) {
    for &(index, weight) in shares {
        for (sum, value) in sums[index * run.len()..].as_flattened_mut().iter_mut().zip(run.as_flattened()) {
            *sum += value * weight;
        }
    }
}
