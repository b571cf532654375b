//! Eight numbers, for the kernels whose lanes run across problems and not across hands.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x8, prelude::*};

/// The problems that are solved at once. Sixteen would overflow the registers of AVX2.
pub(crate) const PROBLEMS: usize = 8;

/// One number for each problem.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Octet(pub [f32; PROBLEMS]);

impl Octet {
    pub(crate) const ZERO: Self = Self([0.0; PROBLEMS]);

    #[inline(always)]
    pub(super) fn of<S: Simd>(value: f32x8<S>) -> Self {
        let mut octet = Self::ZERO;
        octet.set(value);
        octet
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

/// Makes `octets` this many zeros.
pub(crate) fn zeroed(octets: &mut Vec<Octet>, length: usize) -> &mut [Octet] {
    octets.clear();
    octets.resize(length, Octet::ZERO);
    octets
}
