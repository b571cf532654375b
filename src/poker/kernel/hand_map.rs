//! Moving numbers between two orders of the hands.

use super::lanes::{LANES, Tile, flat};

/// For each lane of a row of tiles, an index into another row.
#[derive(Default)]
pub(in crate::poker) struct HandMap {
    indices: Vec<[u16; LANES]>,
    /// Invariant: every index is below this.
    bound: usize,
}

impl HandMap {
    /// The last tile is padded with index 0.
    pub(in crate::poker) fn new(mut indices: Vec<u16>) -> Self {
        indices.resize(indices.len().next_multiple_of(LANES), 0);
        let bound = indices.iter().copied().max().map_or(0, |most| usize::from(most) + 1);
        Self { indices: indices.as_chunks().0.to_vec(), bound }
    }

    #[cfg(any(test, feature = "cuda"))]
    pub(in crate::poker) fn indices(&self) -> &[u16] {
        self.indices.as_flattened()
    }

    /// Sets `to[i] = from[self[i]]`.
    pub(in crate::poker) fn gather(&self, from: &[Tile], to: &mut [Tile]) {
        let from = &flat(from)[..self.bound];
        for (tile, indices) in to.iter_mut().zip(&self.indices) {
            // Whole words keep the compiler from assembling vectors lane by lane, which is slower.
            let (from, pairs): (&[u32], &mut [u64; 8]) =
                (bytemuck::cast_slice(from), bytemuck::cast_mut(tile));
            let indices: &[u32; 8] = &bytemuck::cast(*indices);
            for (pair, &both) in pairs.iter_mut().zip(indices) {
                // SAFETY: every index is below `bound`, the length of `from`.
                let at = |index: u32| u64::from(unsafe { *from.get_unchecked(index as usize) });
                *pair = at(both & 0xffff) | at(both >> 16) << 32;
            }
        }
    }

    /// Adds `weight * sizes[i] * values[i]` to `sums[self[i]]`.
    ///
    /// Each term is first rounded to a multiple of 2^-47. While the sums stay below 64 every
    /// addition is then exact, so the order in which boards, threads or machines add cannot matter.
    pub(in crate::poker) fn scatter(
        &self,
        values: &[Tile],
        sizes: &[Tile],
        weight: f32,
        sums: &mut [f64],
    ) {
        const OFFSET: f32 = 1.0 / (1u32 << 23) as f32;
        let sums = &mut sums[..self.bound];
        for ((values, sizes), indices) in values.iter().zip(sizes).zip(&self.indices) {
            let term = |i: usize| f64::from((weight * sizes.0[i] * values.0[i] + OFFSET) - OFFSET);
            let terms: [f64; LANES] = std::array::from_fn(term);
            // Hiding the terms keeps their arithmetic in vectors, apart from the scalar additions.
            for (term, &index) in std::hint::black_box(&terms).iter().zip(indices) {
                // SAFETY: every index is below `bound`, the length of `sums`.
                unsafe { *sums.get_unchecked_mut(usize::from(index)) += term };
            }
        }
    }
}
