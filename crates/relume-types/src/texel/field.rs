//! One channel's bits to and from floats. Each kind of number has a loop of its own, which the compiler vectorises.

use half::f16;
use half::slice::HalfFloatSliceExt;

use super::words::BATCH;
use crate::format::{Channel, Format, Number};

/// One channel's place in a texel. No field lies across two 32-bit words.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub channel: Channel,
    pub word: usize,
    pub shift: u32,
    pub bits: u32,
    number: Number,
}

pub(super) fn fields(format: Format) -> impl Iterator<Item = Field> + Clone {
    let layout = format.layout();
    layout.fields.iter().scan(0, |end, &(channel, bits)| {
        let start = std::mem::replace(end, *end + bits);
        Some(Field { channel, word: start as usize / 32, shift: start % 32, bits, number: layout.number })
    })
}

/// The fields that a sampler reads.
pub(super) fn sampled_fields(format: Format) -> impl Iterator<Item = Field> + Clone {
    fields(format).filter(|field| !field.channel.components().is_empty())
}

impl Field {
    pub fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits)
    }

    /// The smallest and the largest stored value, and the stored value that stands for 1.
    fn range(self) -> [f64; 3] {
        let max = f64::from(self.mask() >> u32::from(self.channel.is_signed()));
        let (min, one) = if self.number == Number::Int { (-max - 1.0, 1.0) } else { (-max, max) };
        [if self.channel.is_signed() { min } else { 0.0 }, max, one]
    }

    /// Reads this field from each of a batch of words.
    pub fn read(self, words: &[u32], values: &mut [f32]) {
        let (raw, bits) = (|word: u32| word >> self.shift & self.mask(), self.bits);
        let [min, _, one] = self.range();
        match (self.number, bits) {
            (Number::Float, 32) => fill(values, words, f32::from_bits),
            (Number::Float, _) => {
                let halves = &mut [f16::ZERO; BATCH][..words.len()];
                fill(halves, words, |word| f16::from_bits((raw(word) << self.dropped_bits()) as u16));
                halves.convert_to_f32_slice(values);
            }
            _ if self.channel.is_signed() => {
                let signed = |word: u32| (word << (32 - bits - self.shift)).cast_signed() >> (32 - bits);
                fill(values, words, |word| (signed(word) as f32).max(min as f32) / one as f32);
            }
            // An `f32` holds these exactly, and SIMD converts only signed integers.
            (_, ..=24) => fill(values, words, |word| raw(word).cast_signed() as f32 / one as f32),
            _ => fill(values, words, |word| (f64::from(word) / one) as f32),
        }
    }

    /// Writes this field into each of a batch of words, where its bits are still 0.
    pub fn write(self, values: &[f32], words: &mut [u32]) {
        let [min, max, one] = self.range();
        let scaled = |value: f32| f64::from(value) * one;
        match (self.number, self.bits) {
            (Number::Float, 32) => self.insert(words, values, f32::to_bits),
            (Number::Float, 16) => {
                let halves = &mut [f16::ZERO; BATCH][..values.len()];
                halves.convert_from_f32_slice(values);
                self.insert(words, halves, |half| half.to_bits().into());
            }
            (Number::Float, _) => self.insert(words, values, |value| {
                let dropped = self.dropped_bits();
                let half = u32::from(f16::from_f32(value.max(0.0).min(f16::MAX.to_f32())).to_bits() & 0x7FFF);
                ((half + (1 << (dropped - 1))) >> dropped).min(u32::from(f16::MAX.to_bits()) >> dropped)
            }),
            _ if self.channel.is_signed() => self.insert(words, values, |value| {
                if value < 0.0 { round(-scaled(value), -min).wrapping_neg() } else { round(scaled(value), max) }
            }),
            _ => self.insert(words, values, |value| round(scaled(value), max)),
        }
    }

    /// Floats of 10 and 11 bits are halves without the sign and this many of the lowest bits.
    fn dropped_bits(self) -> u32 {
        15_u32.saturating_sub(self.bits)
    }

    fn insert<T: Copy>(self, words: &mut [u32], values: &[T], raw: impl Fn(T) -> u32) {
        words.iter_mut().zip(values).for_each(|(word, &value)| *word |= (raw(value) & self.mask()) << self.shift);
    }
}

fn fill<T>(values: &mut [T], words: &[u32], read: impl Fn(u32) -> T) {
    values.iter_mut().zip(words).for_each(|(value, &word)| *value = read(word));
}

/// The nearest integer from 0 to `max`. Ties go up, and NaN gives 0.
fn round(value: f64, max: f64) -> u32 {
    // A cast would not vectorise. Adding this leaves the nearest integer, with ties to even, in the lowest bits.
    const NO_FRACTION: f64 = (1_u64 << 52) as f64;
    let value = if value > 0.0 { value } else { 0.0 };
    let value = if value < max { value } else { max };
    let sum = value + NO_FRACTION;
    let tie_went_down = value - (sum - NO_FRACTION) == 0.5;
    (sum.to_bits() + u64::from(tie_went_down)) as u32
}
