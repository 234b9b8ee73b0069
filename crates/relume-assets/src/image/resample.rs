//! Separable resampling in three dimensions.
//!
//! The `image` crate's filters clamp to 0..1 and have no third axis, which rules out bump maps, floats and volumes.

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
}

pub(super) fn resample(mut texels: Vec<[f32; 4]>, from: [u32; 3], to: [u32; 3], filter: Filter) -> Vec<[f32; 4]> {
    // The distance between neighbours along the axis in hand.
    let mut step = 1;
    for (old, new) in from.into_iter().zip(to).map(|(old, new)| (old as usize, new as usize)) {
        if old != new {
            texels = resample_axis(&texels, step, old, new, filter);
        }
        step *= new;
    }
    texels
}

fn resample_axis(texels: &[[f32; 4]], step: usize, old: usize, new: usize, filter: Filter) -> Vec<[f32; 4]> {
    let taps: Vec<_> = (0..new).map(|index| filter.taps(index, old, new)).collect();
    let mut result = vec![[0.0; 4]; texels.len() / old * new];
    for (source, target) in texels.chunks_exact(step * old).zip(result.chunks_exact_mut(step * new)) {
        for (run, taps) in target.chunks_exact_mut(step).zip(&taps) {
            for &(tap, weight) in taps {
                for (sum, value) in run.as_flattened_mut().iter_mut().zip(source[tap * step..].as_flattened()) {
                    *sum += value * weight;
                }
            }
        }
    }
    result
}
