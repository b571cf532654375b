//! The two kinds of number in which a basis is factorised: floats, and integers modulo a prime.

use dashu_base::{Sign, UnsignedAbs};
use dashu_int::IBig;

/// Arithmetic on numbers whose default is 0.
pub(super) trait Field: Copy {
    type Number: Copy + Default + PartialEq;

    fn multiply(self, a: Self::Number, b: Self::Number) -> Self::Number;
    /// `from - a * b`.
    fn subtract_product(self, from: Self::Number, a: Self::Number, b: Self::Number)
    -> Self::Number;
    fn invert(self, number: Self::Number) -> Self::Number;
    /// How safe the number is to divide by; 0 if it counts as zero.
    fn strength(self, number: Self::Number) -> f64;
}

#[derive(Clone, Copy)]
pub(super) struct Floats;

impl Field for Floats {
    type Number = f64;

    fn multiply(self, a: f64, b: f64) -> f64 {
        a * b
    }

    fn subtract_product(self, from: f64, a: f64, b: f64) -> f64 {
        from - a * b
    }

    fn invert(self, number: f64) -> f64 {
        1.0 / number
    }

    fn strength(self, number: f64) -> f64 {
        if number.abs() > 1e-14 { number.abs() } else { 0.0 }
    }
}

/// The integers modulo a prime below 2^32, so that a product fits in a `u64`.
#[derive(Clone, Copy)]
pub(super) struct Residues(pub(super) u64);

impl Residues {
    /// The largest such primes.
    pub(super) const CHOICES: [Self; 4] =
        [Self(4_294_967_291), Self(4_294_967_279), Self(4_294_967_231), Self(4_294_967_197)];

    pub(super) fn of(self, integer: &IBig) -> u64 {
        let remainder = integer.unsigned_abs() % self.0;
        if integer.sign() == Sign::Negative { (self.0 - remainder) % self.0 } else { remainder }
    }
}

impl Field for Residues {
    type Number = u64;

    fn multiply(self, a: u64, b: u64) -> u64 {
        a * b % self.0
    }

    fn subtract_product(self, from: u64, a: u64, b: u64) -> u64 {
        (from + (self.0 - a) * b) % self.0
    }

    /// By Fermat's little theorem, the power `p - 2`.
    fn invert(self, number: u64) -> u64 {
        (0..32).rev().fold(1, |power, bit| {
            let square = self.multiply(power, power);
            if (self.0 - 2) >> bit & 1 == 1 { self.multiply(square, number) } else { square }
        })
    }

    fn strength(self, number: u64) -> f64 {
        f64::from(number != 0)
    }
}
