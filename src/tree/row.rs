//! The unit of the solver's tables: one number for each of eight information sets.

use fearless_simd::{Simd, SimdBase, f64x8};

pub(crate) const LANES: usize = 8;

/// One action of each information set of a tile. It fills a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub(crate) struct Row(pub [f64; LANES]);

const _: () = assert!(size_of::<Row>() == size_of::<[f64; LANES]>());

// SAFETY: a row is eight floats with no padding, as asserted above, and zero bits are a float.
unsafe impl bytemuck::Zeroable for Row {}
// SAFETY: as above, and every pattern of bits is a float.
unsafe impl bytemuck::Pod for Row {}

impl Row {
    pub(crate) const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> f64x8<S> {
        f64x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub(crate) fn store<S: Simd>(&mut self, vector: f64x8<S>) {
        vector.store_array(&mut self.0);
    }
}

/// A table as plain numbers, indexed by *position*: the row times [`LANES`], plus the lane.
#[inline(always)]
pub(crate) fn flat(rows: &[Row]) -> &[f64] {
    bytemuck::cast_slice(rows)
}

#[inline(always)]
pub(crate) fn flat_mut(rows: &mut [Row]) -> &mut [f64] {
    bytemuck::cast_slice_mut(rows)
}
