//! A system's columns multiplied up to whole numbers, which is what exact solving takes.

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::lifting::{Effort, Fractions, System, too_much_work};
use super::{Sparse, common_denominator};
use crate::{Error, Rational, Result};

/// The most bits in all the scaled coefficients.
const MAX_BITS: usize = 2_000_000_000;

pub(super) struct Whole {
    pub(super) columns: Vec<Sparse<IBig>>,
    /// What each column was multiplied by.
    pub(super) scales: Vec<UBig>,
    pub(super) effort: Effort,
}

impl Whole {
    pub(super) fn new(exact: &[Sparse<Rational>]) -> Result<Self> {
        let (mut columns, mut scales, mut bits) = (Vec::new(), Vec::new(), 0);
        for column in exact {
            let scale = common_denominator(column.iter().map(|(_, value)| value));
            bits += scale.bit_len() * column.len();
            if bits > MAX_BITS {
                return Err(too_much_work());
            }
            let scaled = |value: &Rational| &scale / value.0.denominator() * value.0.numerator();
            columns.push(column.iter().map(|(row, value)| (*row, scaled(value))).collect());
            scales.push(scale);
        }
        Ok(Self { columns, scales, effort: Effort::default() })
    }

    /// The square system of the columns that `basis` lists.
    pub(super) fn system(&self, basis: &[usize]) -> Result<System<'_>> {
        let matrix = basis.iter().map(|&column| &self.columns[column]).collect();
        System::new(matrix, &self.effort).ok_or_else(|| broken("a singular basis"))
    }

    /// Every variable's value in the unscaled system, from those of the basic ones in this.
    pub(super) fn unscaled(&self, basis: &[usize], basic: Fractions) -> Vec<Rational> {
        let mut values = vec![Rational::ZERO; self.columns.len()];
        for (&column, value) in basis.iter().zip(basic.numerators) {
            let scaled = value * &self.scales[column];
            values[column] = Rational(RBig::from_parts(scaled, basic.denominator.clone()));
        }
        values
    }
}

pub(super) fn dense(entries: &[(usize, IBig)], size: usize) -> Vec<IBig> {
    let mut vector = vec![IBig::ZERO; size];
    entries.iter().for_each(|(index, value)| vector[*index] = value.clone());
    vector
}

/// The failure that theory rules out.
pub(super) fn broken(finding: &str) -> Error {
    Error::Failed(format!("exact pivoting found {finding}; please report this game"))
}
