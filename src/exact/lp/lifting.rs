//! Exact solutions of square integer systems by Dixon's p-adic lifting.
//!
//! The matrix is factorised once, modulo a prime. Each cheap solve then gives one more digit of the
//! answer in that base, until the digits pin down the fractions. Elimination in fractions would
//! instead work on long numbers throughout.

use std::cell::Cell;

use dashu_base::{BitTest, DivRem, RemEuclid, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::Sparse;
use super::field::Residues;
use super::lu::Lu;
use crate::{Error, Result};

/// The most word operations spent on one program's exact arithmetic: a few minutes.
const MAX_WORK: u64 = 20_000_000_000;

/// The work done so far.
#[derive(Default)]
pub(super) struct Effort(Cell<u64>);

impl Effort {
    pub(super) fn spend(&self, work: usize) -> Result<()> {
        self.0.set(self.0.get().saturating_add(work as u64));
        if self.0.get() <= MAX_WORK { Ok(()) } else { Err(too_much_work()) }
    }
}

pub(super) fn too_much_work() -> Error {
    let cause = "the game is too large to solve exactly: its fractions grow too long";
    Error::TooLarge(cause.to_owned())
}

/// Fractions over one positive denominator.
pub(super) struct Fractions {
    pub(super) numerators: Vec<IBig>,
    pub(super) denominator: UBig,
}

/// Which side of the matrix the unknowns are on.
#[derive(Clone, Copy)]
pub(super) enum Unknowns {
    /// One for each column: the matrix times `x` is the target.
    Columns,
    /// One for each row: `y` times the matrix is the target.
    Rows,
}

/// A matrix that is not singular.
pub(super) struct System<'a> {
    columns: Vec<&'a Sparse<IBig>>,
    field: Residues,
    factors: Lu<Residues>,
    /// The machine words in the matrix and its factors.
    words: usize,
    effort: &'a Effort,
}

impl<'a> System<'a> {
    /// `None` if the matrix is singular modulo each of several large primes.
    pub(super) fn new(columns: Vec<&'a Sparse<IBig>>, effort: &'a Effort) -> Option<Self> {
        let (field, factors) = Residues::CHOICES.into_iter().find_map(|field| {
            let residues =
                columns.iter().map(|column| column.iter().map(move |(row, a)| (*row, field.of(a))));
            Some((field, Lu::new(field, residues)?))
        })?;
        let entries = columns.iter().flat_map(|column| column.iter());
        let words =
            entries.map(|(_, value)| 1 + value.bit_len() / 256).sum::<usize>() + factors.entries();
        Some(Self { columns, field, factors, words, effort })
    }

    pub(super) fn solve(&self, unknowns: Unknowns, target: &[IBig]) -> Result<Fractions> {
        let prime = self.field.0;
        let mut residual = target.to_vec();
        let (mut expansion, mut modulus) = (vec![UBig::ZERO; target.len()], UBig::ONE);
        let mut lifts = 0;
        loop {
            let batch = 2 + lifts / 3;
            for _ in 0..batch {
                self.effort.spend(self.words + target.len() * (1 + lifts / 16))?;
                let residues = residual.iter().map(|value| self.field.of(value)).collect();
                let digits = match unknowns {
                    Unknowns::Columns => self.factors.solve(residues),
                    Unknowns::Rows => self.factors.solve_transposed(residues),
                };
                expansion
                    .iter_mut()
                    .zip(&digits)
                    .for_each(|(sum, &digit)| *sum += &modulus * digit);
                modulus *= prime;
                let digits: Vec<IBig> = digits.into_iter().map(IBig::from).collect();
                self.subtract_product(unknowns, &digits, &mut residual);
                residual.iter_mut().for_each(|value| *value /= prime);
            }
            lifts += batch;
            self.effort.spend(lifts * lifts)?;
            if let Some(answer) =
                reconstruct(&expansion, &modulus).filter(|x| self.satisfies(unknowns, x, target))
            {
                return Ok(answer);
            }
        }
    }

    fn subtract_product(&self, unknowns: Unknowns, vector: &[IBig], from: &mut [IBig]) {
        for (column, entries) in self.columns.iter().enumerate() {
            for (row, value) in entries.iter() {
                let (factor, sum) = match unknowns {
                    Unknowns::Columns => (column, *row),
                    Unknowns::Rows => (*row, column),
                };
                if !vector[factor].is_zero() {
                    from[sum] -= value * &vector[factor];
                }
            }
        }
    }

    fn satisfies(&self, unknowns: Unknowns, answer: &Fractions, target: &[IBig]) -> bool {
        let mut rest: Vec<IBig> = target.iter().map(|value| value * &answer.denominator).collect();
        self.subtract_product(unknowns, &answer.numerators, &mut rest);
        rest.iter().all(IBig::is_zero)
    }
}

/// The short fractions that equal `residues`, if there are any. They share most of their
/// denominator, so few of them need Euclid's algorithm.
fn reconstruct(residues: &[UBig], modulus: &UBig) -> Option<Fractions> {
    let short = modulus.bit_len() / 2 - 1;
    let nearest_zero = |residue: UBig| {
        let residue = residue.rem_euclid(modulus);
        if &residue << 1 < *modulus { IBig::from(residue) } else { IBig::from(residue) - modulus }
    };
    let mut denominator = UBig::ONE;
    for residue in residues {
        let scaled = residue * &denominator % modulus;
        if nearest_zero(scaled.clone()).unsigned_abs().bit_len() > short {
            denominator *= small_denominator(scaled, modulus, short);
            if denominator.bit_len() > short {
                return None;
            }
        }
    }
    let numerators = residues.iter().map(|residue| nearest_zero(residue * &denominator)).collect();
    Some(Fractions { numerators, denominator })
}

/// The least multiplier that leaves `residue` with at most `short` bits: Euclid, stopped halfway.
fn small_denominator(residue: UBig, modulus: &UBig, short: usize) -> UBig {
    let (mut remainders, mut multipliers) = ((modulus.clone(), residue), (UBig::ZERO, UBig::ONE));
    while remainders.1.bit_len() > short {
        let (quotient, remainder) = remainders.0.div_rem(&remainders.1);
        remainders = (remainders.1, remainder);
        let next = multipliers.0 + quotient * &multipliers.1;
        multipliers = (multipliers.1, next);
    }
    multipliers.1
}
