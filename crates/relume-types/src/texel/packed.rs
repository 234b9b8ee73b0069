//! Uncompressed texels to and from floats, driven by the format's list of fields.

use super::field::{fields, sampled_fields};
use super::words::{self, BATCH, in_batches};
use crate::format::{Channel, Format, Packing};

pub(super) fn decode(format: Format, bytes: &[u8]) -> Vec<[f32; 4]> {
    let size = format.block_bytes() as usize;
    let (mut batch, mut texels) = (Batch::new(format.default_texel()), Vec::with_capacity(bytes.len() / size));
    for bytes in bytes.chunks(BATCH * size) {
        batch.read(format, size, bytes);
        texels.extend((0..bytes.len() / size).map(|index| batch.texel(index)));
    }
    texels
}

pub(super) fn encode(format: Format, texels: &[[f32; 4]]) -> Vec<u8> {
    let (mut batch, size) = (Batch::new([0.0; 4]), format.block_bytes() as usize);
    in_batches(texels, 1, size, |texels, bytes| {
        batch.set_texels(texels.iter().copied());
        batch.write(format, size, bytes);
    })
}

/// [`decode`], then [`encode`], without holding the whole image as floats.
pub(super) fn convert(from: Format, bytes: &[u8], to: Format) -> Vec<u8> {
    let [from_size, to_size] = [from, to].map(|format| format.block_bytes() as usize);
    let mut batch = Batch::new(from.default_texel());
    in_batches(bytes, from_size, to_size, |source, target| {
        batch.read(from, from_size, source);
        batch.write(to, to_size, target);
    })
}

/// Texels as an array each of red, green, blue and alpha.
struct Batch([[f32; BATCH]; 4]);

impl Batch {
    fn new(texel: [f32; 4]) -> Self {
        Self(texel.map(|value| [value; BATCH]))
    }

    fn texel(&self, index: usize) -> [f32; 4] {
        let [r, g, b, a] = &self.0;
        [r[index], g[index], b[index], a[index]]
    }

    fn set_texels(&mut self, texels: impl Iterator<Item = [f32; 4]>) {
        let [r, g, b, a] = &mut self.0;
        (0..BATCH).zip(texels).for_each(|(index, texel)| [r[index], g[index], b[index], a[index]] = texel);
    }

    /// Reads texels of `size` bytes. Components that the format lacks are left as they are.
    fn read(&mut self, format: Format, size: usize, bytes: &[u8]) {
        let words = &mut [0; BATCH][..bytes.len() / size];
        if format.layout().packing == Packing::SharedExponent {
            words::load(bytes, size, 0, words);
            return self.set_texels(words.iter().copied().map(decode_shared_exponent));
        }
        for index in 0..size.div_ceil(4) {
            words::load(bytes, size, index, words);
            for field in sampled_fields(format).filter(|field| field.word == index) {
                let [first, others @ ..] = &mut self.0[field.channel.components()] else { continue };
                field.read(words, &mut first[..words.len()]);
                others.fill(*first);
            }
        }
    }

    /// Fills `bytes` with texels of `size` bytes.
    fn write(&self, format: Format, size: usize, bytes: &mut [u8]) {
        let count = bytes.len() / size;
        if format.layout().packing == Packing::SharedExponent {
            let texels = bytes.as_chunks_mut().0.iter_mut().enumerate();
            return texels.for_each(|(index, texel)| *texel = encode_shared_exponent(self.texel(index)).to_le_bytes());
        }
        for index in 0..size.div_ceil(4) {
            let words = &mut [0; BATCH][..count];
            for field in fields(format).filter(|field| field.word == index) {
                match field.channel {
                    Channel::X => words.iter_mut().for_each(|word| *word |= field.mask() << field.shift),
                    Channel::S => {}
                    Channel::L => field.write(&self.luminance()[..count], words),
                    channel => field.write(&self.0[channel.components().start][..count], words),
                }
            }
            words::store(words, size, index, bytes);
        }
    }

    /// With the weights of Rec. 709, which D3DX uses.
    fn luminance(&self) -> [f32; BATCH] {
        let [r, g, b, _] = &self.0;
        std::array::from_fn(|index| 0.2125 * r[index] + 0.7154 * g[index] + 0.0721 * b[index])
    }
}

/// What one unit of a 9-bit mantissa is worth, under an exponent biased by 15.
fn mantissa_unit(exponent: u32) -> f32 {
    2_f32.powi(exponent.cast_signed() - 24)
}

fn decode_shared_exponent(bits: u32) -> [f32; 4] {
    let [r, g, b] = [0, 9, 18].map(|shift| (bits >> shift & 511) as f32 * mantissa_unit(bits >> 27));
    [r, g, b, 1.0]
}

fn encode_shared_exponent([r, g, b, _]: [f32; 4]) -> u32 {
    let largest = r.max(g).max(b);
    let exponent = (0..31).find(|&exponent| largest < 511.5 * mantissa_unit(exponent)).unwrap_or(31);
    let [r, g, b] = [r, g, b].map(|value| ((value / mantissa_unit(exponent)).round() as u32).min(511));
    r | g << 9 | b << 18 | exponent << 27
}
