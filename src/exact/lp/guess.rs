//! The revised simplex method in floats. It only suggests a basis, so it may give up at any point.
//!
//! Games are highly degenerate, so the primal method runs with every basic variable nudged off
//! zero at random. The dual method, with the costs nudged in turn, then mends what taking those
//! nudges away breaks. Each round nudges less, and the last not at all.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Sparse;
use super::factors::{Coefficients, Factors, NEGLIGIBLE, dot, unit};

/// How far a variable or a gain may be on the wrong side of zero.
const TOLERANCE: f64 = 1e-10;
const SHORTEST_EDGE: f64 = 1e-4;
const WEAKEST_PIVOT: f64 = 1e-7;
/// The size of the nudges in each round.
const NUDGES: [f64; 3] = [1e-4, 1e-7, 0.0];
/// The size of a cost's nudge, against a variable's.
const COST_NUDGE: f64 = 1e-2;
/// The entries that all the pivots together may touch.
const MAX_WORK: usize = 1 << 36;

/// The basis at which the method stops, from the basis `start`, which is feasible or nearly so.
pub(super) fn basis(matrix: &Coefficients, start: &[usize]) -> Vec<usize> {
    let Some(mut simplex) = Simplex::new(matrix, start) else { return start.to_vec() };
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for size in NUDGES {
        if simplex.round(|| size * random.random_range(1.0..2.0)).is_none() {
            break;
        }
    }
    simplex.sound_basis
}

struct Simplex<'a> {
    matrix: &'a Coefficients,
    columns: &'a [Sparse<f64>],
    first_free: usize,
    target: Vec<f64>,
    /// The objective's coefficient for each variable.
    costs: Vec<f64>,
    basis: Vec<usize>,
    is_basic: Vec<bool>,
    /// The last basis that could be factorised.
    sound_basis: Vec<usize>,
    factors: Factors,
    /// The value of each basic variable.
    values: Vec<f64>,
    /// What a unit of each variable adds to the objective.
    gains: Vec<f64>,
    /// The squared length of each variable's edge, for steepest-edge pricing.
    lengths: Vec<f64>,
    /// The same for each place in the basis, in the dual method.
    dual_lengths: Vec<f64>,
    pivots_left: usize,
    work: usize,
}

impl<'a> Simplex<'a> {
    fn new(matrix: &'a Coefficients, start: &[usize]) -> Option<Self> {
        let columns = &matrix.columns;
        let mut is_basic = vec![false; columns.len()];
        start.iter().for_each(|&column| is_basic[column] = true);
        Some(Self {
            factors: Factors::new(columns, start)?,
            first_free: matrix.first_free,
            target: unit(0, start.len()),
            costs: unit(matrix.first_free, columns.len()),
            basis: start.to_vec(),
            sound_basis: start.to_vec(),
            values: Vec::new(),
            gains: Vec::new(),
            lengths: columns
                .iter()
                .map(|c| c.iter().map(|(_, a)| a * a).sum::<f64>() + 1.0)
                .collect(),
            dual_lengths: vec![1.0; start.len()],
            pivots_left: 50 * start.len() + 1000,
            work: 0,
            is_basic,
            columns,
            matrix,
        })
    }

    fn round(&mut self, mut nudge: impl FnMut() -> f64) -> Option<()> {
        let values = self.factors.solve(self.target.clone());
        for (&column, value) in self.basis.iter().zip(values).filter(|(c, _)| **c < self.first_free)
        {
            let nudge = nudge() - value.min(0.0);
            self.columns[column].iter().for_each(|&(row, value)| self.target[row] += nudge * value);
        }
        self.repeat(Self::primal_step)?;
        self.target = unit(0, self.basis.len());
        for column in (0..self.first_free).filter(|&column| !self.is_basic[column]) {
            self.costs[column] = -COST_NUDGE * nudge();
        }
        self.repeat(Self::dual_step)?;
        self.costs = unit(self.first_free, self.columns.len());
        Some(())
    }

    /// Takes steps until freshly computed numbers call for no more.
    fn repeat(&mut self, step: fn(&mut Self) -> Option<bool>) -> Option<()> {
        loop {
            self.refresh()?;
            while !self.factors.is_stale() && step(self)? {}
            if self.factors.is_fresh() {
                return Some(());
            }
        }
    }

    fn refresh(&mut self) -> Option<()> {
        self.factors = Factors::new(self.columns, &self.basis)?;
        self.sound_basis.clone_from(&self.basis);
        self.values = self.factors.solve(self.target.clone());
        let prices =
            self.factors.solve_transposed(self.basis.iter().map(|&c| self.costs[c]).collect());
        let charges = self.matrix.products(&prices, &self.is_basic).into_iter().enumerate();
        let gain = |(column, charge)| {
            if self.is_basic[column] { 0.0 } else { self.costs[column] - charge }
        };
        self.gains = charges.map(gain).collect();
        Some(())
    }

    /// How fast the basic variable at `place` falls as each other variable rises.
    fn tableau_row(&self, place: usize) -> Vec<f64> {
        self.matrix.tableau_row(&self.factors, place, &self.is_basic)
    }

    /// How fast each basic variable falls as variable `column` rises.
    fn tableau_column(&self, column: usize) -> Vec<f64> {
        self.factors.rates(&self.columns[column])
    }

    /// Whether there was a step to take.
    fn primal_step(&mut self) -> Option<bool> {
        let improving = self.gains.iter().enumerate().filter(|&(_, &gain)| gain > TOLERANCE);
        let slopes = improving.map(|(column, gain)| (column, gain * gain / self.lengths[column]));
        let Some(entering) = greatest(slopes) else { return Some(false) };
        let column = self.tableau_column(entering);
        let bounded = (0..column.len()).filter(|&place| self.basis[place] < self.first_free);
        let Some(place) =
            first_to_block(bounded.map(|place| (place, self.values[place], column[place])))
        else {
            // The program is bounded, so this gain is rounding error.
            self.gains[entering] = 0.0;
            return Some(true);
        };
        self.values[place] = self.values[place].max(0.0);
        let row = self.tableau_row(place);
        self.update_lengths(self.basis[place], column[place], &row, &column);
        self.pivot(place, entering, &row, column)
    }

    fn dual_step(&mut self) -> Option<bool> {
        let bounded = (0..self.basis.len()).filter(|&place| self.basis[place] < self.first_free);
        let short = bounded.filter(|&place| self.values[place] < -TOLERANCE);
        let slopes =
            short.map(|place| (place, self.values[place].powi(2) / self.dual_lengths[place]));
        let Some(place) = greatest(slopes) else { return Some(false) };
        let weights = self.factors.solve_transposed(unit(place, self.basis.len()));
        let row = self.matrix.products(&weights, &self.is_basic);
        let Some(entering) = first_to_block(
            (0..row.len()).map(|column| (column, -self.gains[column], -row[column])),
        ) else {
            // The program is feasible, so this shortfall is rounding error.
            self.values[place] = 0.0;
            return Some(true);
        };
        self.gains[entering] = self.gains[entering].min(0.0);
        let column = self.tableau_column(entering);
        self.update_dual_lengths(place, weights, &column);
        self.pivot(place, entering, &row, column)
    }

    fn pivot(
        &mut self,
        place: usize,
        entering: usize,
        row: &[f64],
        column: Vec<f64>,
    ) -> Option<bool> {
        self.pivots_left = self.pivots_left.checked_sub(1)?;
        self.work += 4 * self.factors.entries() + 4 * self.columns.len();
        let (pivot, leaving) = (column[place], self.basis[place]);
        if self.work > MAX_WORK || !pivot.is_normal() {
            return None;
        }
        let (step, price) = (self.values[place] / pivot, self.gains[entering] / pivot);
        self.values.iter_mut().zip(&column).for_each(|(value, rate)| *value -= step * rate);
        self.gains.iter_mut().zip(row).for_each(|(gain, rate)| *gain -= price * rate);
        (self.values[place], self.gains[entering], self.gains[leaving]) = (step, 0.0, -price);
        (self.basis[place], self.is_basic[entering], self.is_basic[leaving]) =
            (entering, true, false);
        self.factors.replace(place, &column);
        Some(true)
    }

    /// Forrest and Goldfarb's recurrence. `weights` is the row of the basis's inverse at `place`.
    fn update_dual_lengths(&mut self, place: usize, weights: Vec<f64>, column: &[f64]) {
        let leaving_length: f64 = weights.iter().map(|weight| weight * weight).sum();
        let overlaps = self.factors.solve(weights);
        for ((length, rate), overlap) in self.dual_lengths.iter_mut().zip(column).zip(overlaps) {
            let ratio = rate / column[place];
            *length = (*length + ratio * (ratio * leaving_length - 2.0 * overlap))
                .max(ratio * ratio)
                .max(SHORTEST_EDGE);
        }
        self.dual_lengths[place] = leaving_length / column[place].powi(2);
    }

    /// Goldfarb and Reid's recurrence.
    fn update_lengths(&mut self, leaving: usize, pivot: f64, row: &[f64], column: &[f64]) {
        let entering_length = 1.0 + column.iter().map(|rate| rate * rate).sum::<f64>();
        let overlap = self.factors.solve_transposed(column.to_vec());
        for (other, rate) in row.iter().enumerate().filter(|(_, rate)| rate.abs() > NEGLIGIBLE) {
            let ratio = rate / pivot;
            let change =
                ratio * (ratio * entering_length - 2.0 * dot(&self.columns[other], &overlap));
            self.lengths[other] = (self.lengths[other] + change).max(1.0 + ratio * ratio);
            self.work += self.columns[other].len();
        }
        self.lengths[leaving] = entering_length / (pivot * pivot);
    }
}

/// Harris's ratio test over `(index, room, rate)`: of those that run out of room about first,
/// the one with the strongest rate.
pub(super) fn first_to_block(candidates: impl Iterator<Item = (usize, f64, f64)>) -> Option<usize> {
    let blocking: Vec<_> = candidates.filter(|&(_, _, rate)| rate > WEAKEST_PIVOT).collect();
    let steps = blocking.iter().map(|&(_, room, rate)| (room.max(0.0) + TOLERANCE) / rate);
    let longest = steps.fold(f64::INFINITY, f64::min);
    let in_time = blocking.into_iter().filter(|&(_, room, rate)| room / rate <= longest);
    greatest(in_time.map(|(index, _, rate)| (index, rate)))
}

fn greatest(scores: impl Iterator<Item = (usize, f64)>) -> Option<usize> {
    scores.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}
