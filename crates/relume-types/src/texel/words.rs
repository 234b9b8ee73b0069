//! Uncompressed texels of any size to and from 32-bit words, a batch at a time.

/// The texels worked on together: enough to pay for choosing a loop, and few enough to stay in the nearest cache.
pub(super) const BATCH: usize = 128;

/// Copies word `index` out of each texel of `size` bytes.
pub(super) fn load(bytes: &[u8], size: usize, index: usize, words: &mut [u32]) {
    fn load<const BYTES: usize>(texels: impl Iterator<Item = [u8; BYTES]>, words: &mut [u32]) {
        for (word, texel) in words.iter_mut().zip(texels) {
            let mut padded = [0; 4];
            padded[..BYTES].copy_from_slice(&texel);
            *word = u32::from_le_bytes(padded);
        }
    }
    match size {
        1 => load::<1>(bytes.as_chunks().0.iter().copied(), words),
        2 => load::<2>(bytes.as_chunks().0.iter().copied(), words),
        3 => load::<3>(bytes.as_chunks().0.iter().copied(), words),
        4 => load::<4>(bytes.as_chunks().0.iter().copied(), words),
        _ => load::<4>(bytes.as_chunks().0.chunks_exact(size / 4).map(|texel| texel[index]), words),
    }
}

/// Copies words into place `index` of each texel of `size` bytes.
pub(super) fn store(words: &[u32], size: usize, index: usize, bytes: &mut [u8]) {
    fn store<'a, const BYTES: usize>(words: &[u32], texels: impl Iterator<Item = &'a mut [u8; BYTES]>) {
        texels.zip(words).for_each(|(texel, word)| texel.copy_from_slice(&word.to_le_bytes()[..BYTES]));
    }
    match size {
        1 => store::<1>(words, bytes.as_chunks_mut().0.iter_mut()),
        2 => store::<2>(words, bytes.as_chunks_mut().0.iter_mut()),
        3 => store::<3>(words, bytes.as_chunks_mut().0.iter_mut()),
        4 => store::<4>(words, bytes.as_chunks_mut().0.iter_mut()),
        _ => store::<4>(words, bytes.as_chunks_mut().0.chunks_exact_mut(size / 4).map(|texel| &mut texel[index])),
    }
}

/// Makes texels of `size` bytes from texels that take `per_texel` items of `source`, a batch at a time.
pub(super) fn in_batches<T>(
    source: &[T],
    per_texel: usize,
    size: usize,
    mut convert: impl FnMut(&[T], &mut [u8]),
) -> Vec<u8> {
    let mut bytes = vec![0; source.len() / per_texel * size];
    source.chunks(BATCH * per_texel).zip(bytes.chunks_mut(BATCH * size)).for_each(|(from, to)| convert(from, to));
    bytes
}
