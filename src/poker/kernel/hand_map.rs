//! Moving numbers between two orders of the hands.

use fearless_simd::{Level, f32x4, prelude::*};

use super::lanes::{LANES, Tile, Vector, flat, with_simd};

/// The rows that move together.
pub(in crate::poker) const QUAD: usize = 4;

/// Adding this and taking it off again rounds to a multiple of 2^-47.
const OFFSET: f32 = 1.0 / (1u32 << 23) as f32;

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

    /// Gathers four rows that lie side by side in `from` into four rows of tiles, one after another.
    pub(in crate::poker) fn gather_four(
        &self,
        level: Level,
        from: &[[f32; QUAD]],
        to: &mut [Tile],
    ) {
        let (from, tiles) = (&from[..self.bound], self.indices.len());
        let (first, rest) = to.split_at_mut(tiles);
        let (second, rest) = rest.split_at_mut(tiles);
        let (third, rest) = rest.split_at_mut(tiles);
        let rows = first.iter_mut().zip(second).zip(third.iter_mut().zip(rest));
        with_simd!(level, simd => for (((a, b), (c, d)), indices) in rows.zip(&self.indices) {
            let mut to = [a, b, c, d];
            for (quarter, indices) in indices.as_chunks::<QUAD>().0.iter().enumerate() {
                let mut hands = [f32x4::splat(simd, 0.0); QUAD];
                for (hand, &index) in hands.iter_mut().zip(indices) {
                    // SAFETY: every index is below `bound`, the length of `from`.
                    *hand = f32x4::load_array_ref(simd, unsafe { from.get_unchecked(usize::from(index)) });
                }
                for (row, part) in to.iter_mut().zip(transposed(hands)) {
                    part.store_array(&mut row.0.as_chunks_mut().0[quarter]);
                }
            }
        })
    }

    /// Scatters the first four rows of `values` into `sums`, where they lie side by side.
    pub(in crate::poker) fn scatter_four(
        &self,
        level: Level,
        values: &[Tile],
        sizes: &[Tile],
        weight: f32,
        sums: &mut [[f64; QUAD]],
    ) {
        let (sums, tiles) = (&mut sums[..self.bound], self.indices.len());
        let values: [_; QUAD] = std::array::from_fn(|row| &values[row * tiles..][..tiles]);
        with_simd!(level, simd => for (tile, (indices, sizes)) in self.indices.iter().zip(sizes).enumerate() {
            let mut terms = [Tile::ZERO; QUAD];
            for (terms, values) in terms.iter_mut().zip(values) {
                terms.set((Vector::splat(simd, weight) * sizes.get(simd) * values[tile].get(simd) + OFFSET) - OFFSET);
            }
            for (quarter, indices) in indices.as_chunks::<QUAD>().0.iter().enumerate() {
                let mut rows = [f32x4::splat(simd, 0.0); QUAD];
                for (row, terms) in rows.iter_mut().zip(&terms) {
                    *row = f32x4::load_array_ref(simd, &terms.0.as_chunks().0[quarter]);
                }
                for (hand, &index) in transposed(rows).into_iter().zip(indices) {
                    // SAFETY: every index is below `bound`, the length of `sums`.
                    let sums = unsafe { sums.get_unchecked_mut(usize::from(index)) };
                    let (low, high) = hand.widen();
                    (fearless_simd::f64x4::load_array_ref(simd, sums) + low.combine(high)).store_array(sums);
                }
            }
        })
    }
}

#[inline(always)]
fn transposed<S: Simd>([a, b, c, d]: [f32x4<S>; QUAD]) -> [f32x4<S>; QUAD] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (a.interleave(c), b.interleave(d));
    let ((first, second), (third, fourth)) =
        (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
    [first, second, third, fourth]
}
