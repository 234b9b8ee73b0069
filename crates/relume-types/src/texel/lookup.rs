//! Conversions from formats of small fields, through one table for each field. The float path fills the tables.

use super::field::{Field, sampled_fields};
use super::packed;
use super::words::{self, BATCH, in_batches};
use crate::format::{Format, Packing};

const ENTRIES: usize = 256;

/// `None` if the formats do not suit tables, or the image is too small to pay for filling them.
pub(super) fn convert(from: Format, bytes: &[u8], to: Format) -> Option<Vec<u8>> {
    let texels = bytes.len() / from.block_bytes() as usize;
    (texels >= 8 * ENTRIES && suits(from, to)).then(|| by_tables(from, bytes, to))
}

/// Whether texels fit a word, and each field of `to` depends on just one small field of `from`.
pub(super) fn suits(from: Format, to: Format) -> bool {
    let is_word = |format: Format| format.layout().packing == Packing::Plain && format.block_bytes() <= 4;
    is_word(from) && is_word(to) && !to.is_luminance() && sampled_fields(from).all(|field| field.bits <= 8)
}

pub(super) fn by_tables(from: Format, bytes: &[u8], to: Format) -> Vec<u8> {
    let [from_size, to_size] = [from, to].map(|format| format.block_bytes() as usize);
    let converted = |field: Field| {
        let mut words: [u32; ENTRIES] = std::array::from_fn(|raw| (raw as u32 & field.mask()) << field.shift);
        let mut texels = vec![0; ENTRIES * from_size];
        words::store(&words, from_size, 0, &mut texels);
        words::load(&packed::convert(from, &texels, to), to_size, 0, &mut words);
        words
    };
    // A field that is 0 is written as 0, so the entries of different tables combine by OR.
    let tables: Vec<_> = sampled_fields(from).map(|field| (field.shift, converted(field))).collect();
    in_batches(bytes, from_size, to_size, |source, target| {
        let words = &mut [0; BATCH][..source.len() / from_size];
        words::load(source, from_size, 0, words);
        // With a count that it knows, the compiler unrolls the loop over the tables.
        match &tables[..] {
            [a] => look_up([a], words),
            [a, b] => look_up([a, b], words),
            [a, b, c] => look_up([a, b, c], words),
            all => look_up([&all[0], &all[1], &all[2], &all[3]], words),
        }
        words::store(words, to_size, 0, target);
    })
}

/// Each table comes with the shift of its field. A narrow field's entries repeat, so it needs no mask.
fn look_up<const FIELDS: usize>(tables: [&(u32, [u32; ENTRIES]); FIELDS], words: &mut [u32]) {
    for word in words {
        *word = tables.iter().fold(0, |bits, (shift, table)| bits | table[(*word >> shift) as usize % ENTRIES]);
    }
}
