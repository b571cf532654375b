//! Tiles of 16 numbers, and moving data between their lanes.

use std::ops::{Add, Sub};

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, f32x16, prelude::*};

pub(crate) const LANES: usize = 16;

/// One number for each of 16 hands: a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Tile(pub [f32; LANES]);

/// The tiles that the kernels take through each step together. More would spread the cost of
/// reading the program further, but overflow the first-level cache.
pub(super) const STRIP: usize = 4;

pub(super) type Strip = [Tile; STRIP];

pub(crate) type Vector<S> = f32x16<S>;

impl Tile {
    pub(crate) const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    pub(crate) fn get<S: Simd>(&self, simd: S) -> Vector<S> {
        Vector::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub(crate) fn set<S: Simd>(&mut self, value: Vector<S>) {
        value.store_array(&mut self.0);
    }
}

#[inline(always)]
pub(super) fn add<S: Simd>(simd: S, tile: &mut Tile, value: Vector<S>) {
    tile.set(tile.get(simd) + value);
}

/// Whether no lane is above zero.
#[inline(always)]
pub(super) fn are_zero<S: Simd>(simd: S, tiles: &[Tile]) -> bool {
    let mut largest = Vector::splat(simd, 0.0);
    for tile in tiles {
        largest = largest.max(tile.get(simd));
    }
    !largest.simd_gt(0.0).any_true()
}

/// Copies as much of a strip as both sides have. A call to `memcpy` would cost more than the copy.
#[inline(always)]
pub(super) fn copy_strip(from: &[Tile], to: &mut [Tile]) {
    for tile in 0..STRIP {
        if let (Some(from), Some(to)) = (from.get(tile), to.get_mut(tile)) {
            *to = *from;
        }
    }
}

pub(in crate::poker) fn flat(tiles: &[Tile]) -> &[f32] {
    bytemuck::cast_slice(tiles)
}

pub(crate) fn flat_mut(tiles: &mut [Tile]) -> &mut [f32] {
    bytemuck::cast_slice_mut(tiles)
}

/// Runs `$body` compiled for `$level`. Unlike `dispatch!` it makes no SSE4.2 copy, which would
/// only lengthen the build.
macro_rules! with_simd {
    ($level:expr, $simd:ident => $body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        {
            with_simd!(@try $level, $simd => $body; as_avx512 as_avx2 as_sse2)
        }
        #[cfg(not(target_arch = "x86_64"))]
        {
            fearless_simd::dispatch!($level, $simd => $body)
        }
    }};
    (@try $level:expr, $simd:ident => $body:expr; $($token:ident)*) => {
        $(if let Some($simd) = $level.$token() {
            fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body)
        } else)* {
            unreachable!("every x86-64 processor has SSE2")
        }
    };
}
pub(crate) use with_simd;

/// Rounds to a multiple of about 1e-19, since decaying numbers would else become slow denormals.
#[inline(always)]
pub(crate) fn flush<V: Add<f32, Output = V> + Sub<f32, Output = V>>(value: V) -> V {
    const OFFSET: f32 = 1.0 / (1u64 << 40) as f32;
    (value + OFFSET) - OFFSET
}

/// Writes the transpose of the 16 rows that `row` gives into tile `at` of each of `columns`.
#[inline(always)]
pub(crate) fn transpose<'a, S: Simd, const WIDTH: usize>(
    simd: S,
    row: impl Fn(usize) -> &'a [f32; LANES],
    columns: &mut [[Tile; WIDTH]; LANES],
    at: usize,
) {
    let at = at % WIDTH;
    #[cfg(target_arch = "x86_64")]
    if let Level::Avx2(avx2) = simd.level() {
        // Interleaving across the halves of a register is slow on AVX2.
        for half in 0..2 {
            for (quarter, columns) in columns.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                let mut rows = [&[0.0; 4]; 8];
                for (i, own) in rows.iter_mut().enumerate() {
                    *own = &row(8 * half + i).as_chunks().0[quarter];
                }
                let turned = transpose_8_by_4(avx2, rows);
                for i in 0..4 {
                    turned[i].store_array(&mut columns[i][at].0.as_chunks_mut().0[half]);
                }
            }
        }
        return;
    }
    #[cfg(target_arch = "x86_64")]
    if let Level::Avx512(avx512) = simd.level() {
        let mut rows = [Vector::splat(avx512, 0.0); LANES];
        for (i, vector) in rows.iter_mut().enumerate() {
            *vector = Vector::load_array_ref(avx512, row(i));
        }
        let turned = transpose_16_by_16(avx512, rows);
        for i in 0..LANES {
            columns[i][at].set(turned[i]);
        }
        return;
    }
    let mut vectors = [Vector::splat(simd, 0.0); LANES];
    for (i, vector) in vectors.iter_mut().enumerate() {
        *vector = Vector::load_array_ref(simd, row(i));
    }
    // Four perfect shuffles of 16 rows make a transpose.
    let turned = shuffle(shuffle(shuffle(shuffle(vectors))));
    for i in 0..LANES {
        columns[i][at].set(turned[i]);
    }
}

#[inline(always)]
fn shuffle<S: Simd>(rows: [Vector<S>; LANES]) -> [Vector<S>; LANES] {
    let mut mixed = rows;
    for i in 0..LANES / 2 {
        (mixed[2 * i], mixed[2 * i + 1]) = rows[i].interleave(rows[i + LANES / 2]);
    }
    mixed
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn transpose_8_by_4(
        avx2: Avx2,
        rows: [&[f32; 4]; 8],
    ) -> [fearless_simd::f32x8<fearless_simd::Avx2>; 4] {
        use std::arch::x86_64::*;
        let half = |i: usize| __m128::from(fearless_simd::f32x4::load_array_ref(avx2, rows[i]));
        let pair = |i: usize| _mm256_set_m128(half(i + 4), half(i));
        let (a, b, c, d) = (pair(0), pair(1), pair(2), pair(3));
        let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
        let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
        [
            _mm256_shuffle_ps::<0x44>(ab_low, cd_low).simd_into(avx2),
            _mm256_shuffle_ps::<0xee>(ab_low, cd_low).simd_into(avx2),
            _mm256_shuffle_ps::<0x44>(ab_high, cd_high).simd_into(avx2),
            _mm256_shuffle_ps::<0xee>(ab_high, cd_high).simd_into(avx2),
        ]
    }
);

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn transpose_16_by_16(
        avx512: Avx512,
        rows: [Vector<fearless_simd::Avx512>; LANES],
    ) -> [Vector<fearless_simd::Avx512>; LANES] {
        use std::arch::x86_64::*;
        // Shuffles within blocks of four lanes run at twice the rate of those across them.
        let mut blocks = [[_mm512_setzero_ps(); 4]; 4];
        for (i, four) in rows.as_chunks::<4>().0.iter().enumerate() {
            let (a, b, c, d) = (four[0].into(), four[1].into(), four[2].into(), four[3].into());
            let (ab_low, ab_high) = (_mm512_unpacklo_ps(a, b), _mm512_unpackhi_ps(a, b));
            let (cd_low, cd_high) = (_mm512_unpacklo_ps(c, d), _mm512_unpackhi_ps(c, d));
            blocks[0][i] = _mm512_shuffle_ps::<0x44>(ab_low, cd_low);
            blocks[1][i] = _mm512_shuffle_ps::<0xee>(ab_low, cd_low);
            blocks[2][i] = _mm512_shuffle_ps::<0x44>(ab_high, cd_high);
            blocks[3][i] = _mm512_shuffle_ps::<0xee>(ab_high, cd_high);
        }
        let mut turned = rows;
        for (i, &[a, b, c, d]) in blocks.iter().enumerate() {
            let (ab_low, ab_high) =
                (_mm512_shuffle_f32x4::<0x44>(a, b), _mm512_shuffle_f32x4::<0xee>(a, b));
            let (cd_low, cd_high) =
                (_mm512_shuffle_f32x4::<0x44>(c, d), _mm512_shuffle_f32x4::<0xee>(c, d));
            turned[i] = _mm512_shuffle_f32x4::<0x88>(ab_low, cd_low).simd_into(avx512);
            turned[i + 4] = _mm512_shuffle_f32x4::<0xdd>(ab_low, cd_low).simd_into(avx512);
            turned[i + 8] = _mm512_shuffle_f32x4::<0x88>(ab_high, cd_high).simd_into(avx512);
            turned[i + 12] = _mm512_shuffle_f32x4::<0xdd>(ab_high, cd_high).simd_into(avx512);
        }
        turned
    }
);

/// Turns rows of `width` numbers, one for each hand, into tiles laid out `[tile][column]`.
/// `rows` must cover whole tiles, and 16 numbers more.
pub(in crate::poker) fn to_tiles(level: Level, rows: &[f32], width: usize, tiles: &mut [Tile]) {
    with_simd!(level, simd => {
        let mut columns = [[Tile::ZERO]; LANES];
        for (index, tile) in tiles.chunks_exact_mut(width).enumerate() {
            for (left, part) in tile.chunks_mut(LANES).enumerate() {
                let rows = &rows[(index * width + left) * LANES..];
                transpose(simd, |hand| &rows[hand * width..].as_chunks().0[0], &mut columns, 0);
                part.copy_from_slice(&columns.as_flattened()[..part.len()]);
            }
        }
    })
}
