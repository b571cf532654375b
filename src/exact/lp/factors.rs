//! A basis in floats that follows the pivots without being factorised after each.

use super::field::Floats;
use super::lu::Lu;
use super::{Program, Sparse};
use crate::Rational;

/// A rate below this is rounding error.
pub(super) const NEGLIGIBLE: f64 = 1e-13;
/// Coefficients are about 1; an outlier acts the same when cut to this, and spoils less.
const LARGEST: f64 = 1e7;
/// The most pivots between factorisations.
const MAX_UPDATES: usize = 100;

/// A program's columns in floats, and the rows of those whose variables may not be negative.
pub(super) struct Coefficients {
    pub(super) columns: Vec<Sparse<f64>>,
    rows: Vec<Sparse<f64>>,
    pub(super) first_free: usize,
}

impl Coefficients {
    pub(super) fn of(program: &Program) -> Self {
        let columns: Vec<_> = program.columns.iter().map(|column| rounded(column)).collect();
        let mut rows = vec![Vec::new(); program.rows];
        for (column, entries) in columns.iter().enumerate().take(program.first_free) {
            entries.iter().for_each(|&(row, value)| rows[row].push((column, value)));
        }
        Self { columns, rows, first_free: program.first_free }
    }

    /// How fast the basic variable at `place` falls as each variable outside the basis rises.
    pub(super) fn tableau_row(
        &self,
        factors: &Factors,
        place: usize,
        is_basic: &[bool],
    ) -> Vec<f64> {
        self.products(&factors.solve_transposed(unit(place, self.rows.len())), is_basic)
    }

    /// The product of `weights` with each column outside the basis.
    pub(super) fn products(&self, weights: &[f64], is_basic: &[bool]) -> Vec<f64> {
        let mut rates = vec![0.0; self.first_free];
        for (row, weight) in self.rows.iter().zip(weights).filter(|(_, w)| w.abs() > NEGLIGIBLE) {
            row.iter().for_each(|&(column, value)| rates[column] += weight * value);
        }
        rates
            .iter_mut()
            .zip(is_basic)
            .for_each(|(rate, &basic)| *rate = if basic { 0.0 } else { *rate });
        rates
    }
}

/// The LU factors of an earlier basis, and the pivots since.
pub(super) struct Factors {
    lu: Lu<Floats>,
    updates: Vec<Update>,
    size: usize,
}

/// One pivot: the entering column, in terms of the basis before it.
struct Update {
    place: usize,
    pivot: f64,
    others: Sparse<f64>,
}

impl Factors {
    /// `None` if the columns that `basis` lists are singular.
    pub(super) fn new(columns: &[Sparse<f64>], basis: &[usize]) -> Option<Self> {
        let lu = Lu::new(Floats, basis.iter().map(|&column| columns[column].iter().copied()))?;
        Some(Self { lu, updates: Vec::new(), size: basis.len() })
    }

    pub(super) fn is_fresh(&self) -> bool {
        self.updates.is_empty()
    }

    /// Whether it is time to factorise again.
    pub(super) fn is_stale(&self) -> bool {
        self.updates.len() >= MAX_UPDATES
    }

    /// About how many numbers one solve touches.
    pub(super) fn entries(&self) -> usize {
        self.lu.entries()
    }

    /// The weights of the basic columns that add up to `target`.
    pub(super) fn solve(&self, target: Vec<f64>) -> Vec<f64> {
        let mut solution = self.lu.solve(target);
        for Update { place, pivot, others } in &self.updates {
            let step = solution[*place] / pivot;
            solution[*place] = step;
            if step.abs() > NEGLIGIBLE {
                others.iter().for_each(|&(other, value)| solution[other] -= value * step);
            }
        }
        solution
    }

    /// How fast each basic variable falls as the variable of `column` rises.
    pub(super) fn rates(&self, column: &[(usize, f64)]) -> Vec<f64> {
        let mut dense = vec![0.0; self.size];
        column.iter().for_each(|&(row, value)| dense[row] = value);
        self.solve(dense)
    }

    /// The weights of the rows whose products with the basic columns are `target`.
    pub(super) fn solve_transposed(&self, mut target: Vec<f64>) -> Vec<f64> {
        for Update { place, pivot, others } in self.updates.iter().rev() {
            target[*place] = (target[*place] - dot(others, &target)) / pivot;
        }
        self.lu.solve_transposed(target)
    }

    /// Puts the column with these [`rates`](Self::rates) at `place` in the basis.
    pub(super) fn replace(&mut self, place: usize, rates: &[f64]) {
        let others = rates.iter().copied().enumerate();
        let others = others.filter(|&(at, rate)| at != place && rate.abs() > NEGLIGIBLE);
        self.updates.push(Update { place, pivot: rates[place], others: others.collect() });
    }
}

pub(super) fn dot(sparse: &[(usize, f64)], dense: &[f64]) -> f64 {
    sparse.iter().map(|&(index, value)| value * dense[index]).sum()
}

pub(super) fn rounded(column: &[(usize, Rational)]) -> Sparse<f64> {
    column.iter().map(|(row, value)| (*row, value.to_f64().clamp(-LARGEST, LARGEST))).collect()
}

pub(super) fn unit(index: usize, size: usize) -> Vec<f64> {
    let mut vector = vec![0.0; size];
    vector[index] = 1.0;
    vector
}
