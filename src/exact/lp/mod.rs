//! Exact solvers for the linear programs and complementarity problems of games.
//!
//! The simplex method runs in floats, from an estimate if there is one, to find a basis that is
//! probably optimal. That basis is then solved exactly, and exact pivots go on from it until it is
//! optimal beyond doubt.

mod crossover;
mod factors;
mod field;
mod guess;
mod lemke;
mod lifting;
mod lu;
mod pivot;
mod whole;

pub(super) use crossover::Estimate;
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

/// `start` is a feasible basis that holds every free variable. An `estimate` only saves time.
pub(super) fn maximise(
    program: &Program,
    start: &[usize],
    estimate: Option<Estimate>,
) -> Result<Optimum> {
    let matrix = factors::Coefficients::of(program);
    let near = estimate.and_then(|estimate| crossover::basis(&matrix, estimate));
    pivot::finish(program, guess::basis(&matrix, near.as_deref().unwrap_or(start)), start)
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
