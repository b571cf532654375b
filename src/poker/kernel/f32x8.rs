//! Eight numbers, for the kernels whose lanes run across betting lines and not across hands.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x8, prelude::*};

/// The lines that are run at once. Sixteen would overflow the registers of AVX2.
pub(crate) const LINE_LANES: usize = 8;

/// One number for each line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct F32x8(pub [f32; LINE_LANES]);

impl F32x8 {
    pub(crate) const ZERO: Self = Self([0.0; LINE_LANES]);

    #[inline(always)]
    pub(super) fn of<S: Simd>(value: f32x8<S>) -> Self {
        let mut vector = Self::ZERO;
        vector.set(value);
        vector
    }

    #[inline(always)]
    pub(crate) fn get<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub(crate) fn set<S: Simd>(&mut self, value: f32x8<S>) {
        value.store_array(&mut self.0);
    }

    #[inline(always)]
    pub(crate) fn add<S: Simd>(&mut self, simd: S, value: f32x8<S>) {
        self.set(self.get(simd) + value);
    }
}

/// Makes `vectors` this many zeros.
pub(crate) fn zeroed(vectors: &mut Vec<F32x8>, length: usize) -> &mut [F32x8] {
    vectors.clear();
    vectors.resize(length, F32x8::ZERO);
    vectors
}
