//! Uncompressed texels to and from floats, driven by the format's list of fields.

use half::f16;

use crate::format::{Channel, Format, Number, Packing};

/// One channel's place in a texel.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub channel: Channel,
    pub shift: u32,
    bits: u32,
    number: Number,
}

pub(super) fn fields(format: Format) -> Vec<Field> {
    let layout = format.layout();
    let mut end = 0;
    let place = |&(channel, bits): &(Channel, u32)| {
        end += bits;
        Field { channel, shift: end - bits, bits, number: layout.number }
    };
    layout.fields.iter().map(place).collect()
}

impl Field {
    pub fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits)
    }

    /// The largest stored value, and the stored value that stands for 1.
    fn range(self) -> (f64, f64) {
        let max = f64::from(self.mask() >> u32::from(self.channel.is_signed()));
        (max, if self.number == Number::Int { 1.0 } else { max })
    }

    pub fn read(self, raw: u32) -> f32 {
        match (self.number, self.bits) {
            (Number::Float, 32) => f32::from_bits(raw),
            (Number::Float, 16) => f16::from_bits(raw as u16).to_f32(),
            // 10 and 11 bits: a half without its sign and its lowest bits.
            (Number::Float, bits) => f16::from_bits((raw << (15 - bits)) as u16).to_f32(),
            (number, bits) if self.channel.is_signed() => {
                let value = f64::from((raw << (32 - bits)).cast_signed() >> (32 - bits)) / self.range().1;
                (if number == Number::Int { value } else { value.max(-1.0) }) as f32
            }
            _ => (f64::from(raw) / self.range().1) as f32,
        }
    }

    fn write(self, value: f32) -> u32 {
        match (self.number, self.bits) {
            (Number::Float, 32) => value.to_bits(),
            (Number::Float, 16) => f16::from_f32(value).to_bits().into(),
            (Number::Float, bits) => {
                let dropped = 15 - bits;
                let half = u32::from(f16::from_f32(value.max(0.0).min(f16::MAX.to_f32())).to_bits() & 0x7FFF);
                ((half + (1 << (dropped - 1))) >> dropped).min(u32::from(f16::MAX.to_bits()) >> dropped)
            }
            (number, _) => {
                let (max, one) = self.range();
                let min = match (self.channel.is_signed(), number) {
                    (false, _) => 0.0,
                    (true, Number::Int) => -max - 1.0,
                    (true, _) => -max,
                };
                let scaled = (f64::from(value) * one).clamp(min, max);
                (scaled + 0.5_f64.copysign(scaled)) as i64 as u32 & self.mask()
            }
        }
    }
}

pub(super) fn decode(format: Format, bytes: &[u8]) -> Vec<[f32; 4]> {
    let mut fields = fields(format);
    fields.retain(|field| !field.channel.components().is_empty());
    let default = format.default_texel();
    let decode_texel = |stored: &[u8]| {
        let mut wide = [0; 16];
        wide[..stored.len()].copy_from_slice(stored);
        let bits = u128::from_le_bytes(wide);
        if format.layout().packing == Packing::SharedExponent {
            return decode_shared_exponent(bits as u32);
        }
        let mut texel = default;
        for field in &fields {
            texel[field.channel.components()].fill(field.read((bits >> field.shift) as u32 & field.mask()));
        }
        texel
    };
    bytes.chunks_exact(format.block_bytes() as usize).map(decode_texel).collect()
}

pub(super) fn encode(format: Format, texels: &[[f32; 4]]) -> Vec<u8> {
    if format.layout().packing == Packing::SharedExponent {
        return texels.iter().flat_map(|&texel| encode_shared_exponent(texel).to_le_bytes()).collect();
    }
    let (fields, size) = (fields(format), format.block_bytes() as usize);
    let mut bytes = Vec::with_capacity(texels.len() * size);
    for texel in texels {
        let stored = |field: &Field| match field.channel {
            Channel::X => field.mask(),
            Channel::S => 0,
            // The weights of Rec. 709, which D3DX uses.
            Channel::L => field.write(0.2125 * texel[0] + 0.7154 * texel[1] + 0.0721 * texel[2]),
            channel => field.write(texel[channel.components().start]),
        };
        let bits = fields.iter().fold(0, |bits, field| bits | u128::from(stored(field)) << field.shift);
        bytes.extend_from_slice(&bits.to_le_bytes()[..size]);
    }
    bytes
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
