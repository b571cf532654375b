//! Exact solvers for the linear programs and complementarity problems of games.
//!
//! The simplex method runs in floats to find a basis that is probably optimal. That basis is then
//! solved exactly, and exact pivots go on from it until it is optimal beyond doubt.

mod factors;
mod field;
mod guess;
mod lemke;
mod lifting;
mod lu;
mod pivot;
mod whole;

use dashu_base::Gcd;
use dashu_int::UBig;
pub(super) use lemke::Problem;

use crate::{Rational, Result};

/// The entries that are not 0, with their indices.
type Sparse<T> = Vec<(usize, T)>;

/// Maximise variable `first_free`, such that the columns times the variables give (1, 0, 0, ...).
/// The variables before `first_free` may not be negative. The program is feasible and bounded.
pub(super) struct Program {
    pub(super) rows: usize,
    pub(super) columns: Vec<Sparse<Rational>>,
    pub(super) first_free: usize,
}

pub(super) struct Optimum {
    /// One for each column.
    pub(super) values: Vec<Rational>,
    /// The dual solution: one for each row.
    pub(super) prices: Vec<Rational>,
}

/// `start` is a basis that holds every free variable. It is feasible when the other variables are 0
/// but for those that `raised` gives a value, which lets the search start near the optimum.
pub(super) fn maximise(
    program: &Program,
    start: &[usize],
    raised: &[(usize, f64)],
) -> Result<Optimum> {
    pivot::finish(program, guess::basis(program, start, raised), start)
}

/// The least common multiple of the denominators.
pub(super) fn common_denominator<'a>(numbers: impl IntoIterator<Item = &'a Rational>) -> UBig {
    numbers.into_iter().fold(UBig::ONE, |common, number| {
        let denominator = number.0.denominator();
        denominator / (&common).gcd(denominator) * common
    })
}

#[cfg(test)]
mod tests;
