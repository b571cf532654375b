//! How a table stores a tile: as `f32`, or in 16 bits.
//!
//! A 16-bit code is five bits of exponent and the leading bits of the mantissa, for magnitudes from
//! 2^-31 to 2. Hands whose regrets differ a thousandfold thus keep the same relative precision, and
//! no scale is stored. Stores round up or down by a dither that changes each iteration, so updates
//! smaller than the last bit still add up.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{i16x16, i32x16, prelude::*};

use super::lanes::{LANES, Tile, Vector, flush};

/// The bits of 2^-31, the least magnitude of a 16-bit code.
const LEAST: i32 = 96 << 23;
/// The bits of 2^-15, which an unsigned code of 0 stands for.
const MIDDLE: i32 = 112 << 23;

/// How one iteration rounds what it stores.
#[derive(Clone, Copy, Debug)]
pub(in crate::poker) struct Rounding {
    /// For 16-bit codes, a fraction of the last bit, in 13 bits.
    pub dither: i32,
    /// For floats, whether to clear those that are decaying into denormals.
    pub flush: bool,
}

pub(super) trait Cell: Pod {
    fn load<S: Simd>(&self, simd: S) -> Vector<S>;

    /// The same, except that a negative number may come back as any bits with the sign set.
    #[inline(always)]
    fn load_weight<S: Simd>(&self, simd: S) -> Vector<S> {
        self.load(simd)
    }

    fn store<S: Simd>(&mut self, value: Vector<S>, dither: i32);

    /// Clears the floats that are decaying into denormals. No code is ever that small.
    #[inline(always)]
    fn flush<S: Simd>(_simd: S, _cells: &mut [Self]) {}
}

impl Cell for Tile {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> Vector<S> {
        self.get(simd)
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, value: Vector<S>, _dither: i32) {
        self.set(value);
    }

    #[inline(always)]
    fn flush<S: Simd>(simd: S, cells: &mut [Self]) {
        for cell in cells {
            cell.set(flush(cell.get(simd)));
        }
    }
}

/// A sign, five bits of exponent and ten of mantissa.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Signed([i16; LANES]);

impl Cell for Signed {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> Vector<S> {
        const SIGN_AND_CODE: i32 = i32::MIN | 0x7fff << 13;
        ((widen(simd, &self.0) << 13) & SIGN_AND_CODE | LEAST).bitcast()
    }

    #[inline(always)]
    fn load_weight<S: Simd>(&self, simd: S) -> Vector<S> {
        (widen(simd, &self.0) << 13 | LEAST).bitcast()
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, value: Vector<S>, dither: i32) {
        let bits: i32x16<S> = value.bitcast();
        let magnitude = narrow(((bits & i32::MAX) + (dither - LEAST)) >> 13).max(0);
        (magnitude | narrow(bits) & i16::MIN).store_array(&mut self.0);
    }
}

/// Five bits of exponent and eleven of mantissa, as a signed offset from [`MIDDLE`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Unsigned([i16; LANES]);

impl Cell for Unsigned {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> Vector<S> {
        ((widen(simd, &self.0) << 12) + MIDDLE).bitcast()
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, value: Vector<S>, dither: i32) {
        let bits: i32x16<S> = value.bitcast();
        narrow((bits + (dither / 2 - MIDDLE)) >> 12).store_array(&mut self.0);
    }
}

#[inline(always)]
fn widen<S: Simd>(simd: S, codes: &[i16; LANES]) -> i32x16<S> {
    let (low, high) = i16x16::load_array_ref(simd, codes).widen();
    low.combine(high)
}

/// Saturates, which clamps a code to its range.
#[inline(always)]
fn narrow<S: Simd>(wide: i32x16<S>) -> i16x16<S> {
    #[cfg(target_arch = "x86_64")]
    if let fearless_simd::Level::Avx512(avx512) = wide.simd.level() {
        // One instruction, where splitting and packing take three.
        return i16x16::load_array_ref(wide.simd, &narrow_at_once(avx512, wide.into()));
    }
    let (low, high) = wide.split();
    low.saturating_narrow(high)
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn narrow_at_once(avx512: Avx512, wide: [i32; LANES]) -> [i16; LANES] {
        bytemuck::cast(std::arch::x86_64::_mm512_cvtsepi32_epi16(bytemuck::cast(wide)))
    }
);

/// The kind of cell in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::poker) enum Format {
    Float,
    Signed,
    Unsigned,
}

impl Format {
    pub(in crate::poker) fn cell_bytes(self) -> usize {
        if self == Self::Float { size_of::<Tile>() } else { size_of::<Signed>() }
    }

    /// The number that one lane's little-endian `bytes` stand for.
    pub(in crate::poker) fn decode(self, bytes: &[u8]) -> f32 {
        let code = || i32::from(i16::from_le_bytes([bytes[0], bytes[1]]));
        match self {
            Self::Float => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
            Self::Signed => {
                f32::from_bits((code() & i32::MIN | (code() & 0x7fff) << 13 | LEAST) as u32)
            }
            Self::Unsigned => f32::from_bits(((code() << 12) + MIDDLE) as u32),
        }
    }
}

/// Cells to read.
#[derive(Clone, Copy)]
pub(in crate::poker) struct Column<'a> {
    pub format: Format,
    pub bytes: &'a [u8],
}

impl<'a> Column<'a> {
    pub(in crate::poker) fn of_tiles(tiles: &'a [Tile]) -> Self {
        Self { format: Format::Float, bytes: bytemuck::cast_slice(tiles) }
    }
}
