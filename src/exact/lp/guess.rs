//! The revised simplex method in floats. It only suggests a basis, so it may give up at any point.
//!
//! Games are highly degenerate, so the primal method runs with every basic variable nudged off
//! zero at random. The dual method then mends what taking the nudges away breaks.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::field::Floats;
use super::lu::Lu;
use super::{Program, Sparse};

/// How far a variable or a gain may be on the wrong side of zero.
const TOLERANCE: f64 = 1e-10;
const WEAKEST_PIVOT: f64 = 1e-7;
const NEGLIGIBLE: f64 = 1e-13;
/// The size of the nudges in each round.
const NUDGES: [f64; 2] = [1e-4, 1e-7];
/// Coefficients are about 1; an outlier acts the same when cut to this, and spoils less.
const LARGEST: f64 = 1e7;
/// The most pivots between factorisations.
const MAX_UPDATES: usize = 100;
/// The entries that all the pivots together may touch.
const MAX_WORK: usize = 1 << 36;

/// The basis at which the method stops, from the feasible basis `start`.
pub(super) fn basis(program: &Program, start: &[usize]) -> Vec<usize> {
    let Some(mut simplex) = Simplex::new(program, start) else { return start.to_vec() };
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for size in NUDGES {
        if simplex.round(|| size * random.random_range(1.0..2.0)).is_none() {
            break;
        }
    }
    simplex.sound_basis
}

struct Simplex {
    columns: Vec<Sparse<f64>>,
    rows: Vec<Sparse<f64>>,
    first_free: usize,
    target: Vec<f64>,
    basis: Vec<usize>,
    is_basic: Vec<bool>,
    /// The last basis that could be factorised.
    sound_basis: Vec<usize>,
    factors: Lu<Floats>,
    updates: Vec<Update>,
    /// The value of each basic variable.
    values: Vec<f64>,
    /// What a unit of each variable adds to the objective.
    gains: Vec<f64>,
    /// The squared length of each variable's edge, for steepest-edge pricing.
    lengths: Vec<f64>,
    pivots_left: usize,
    work: usize,
}

/// A pivot since the last factorisation: the entering column, in terms of the basis before it.
struct Update {
    place: usize,
    pivot: f64,
    others: Sparse<f64>,
}

impl Simplex {
    fn new(program: &Program, start: &[usize]) -> Option<Self> {
        let round = |column: &Sparse<crate::Rational>| {
            column
                .iter()
                .map(|(row, value)| (*row, value.to_f64().clamp(-LARGEST, LARGEST)))
                .collect()
        };
        let columns: Vec<Sparse<f64>> = program.columns.iter().map(round).collect();
        let mut rows = vec![Vec::new(); program.rows];
        for (column, entries) in columns.iter().enumerate().take(program.first_free) {
            entries.iter().for_each(|&(row, value)| rows[row].push((column, value)));
        }
        let mut is_basic = vec![false; columns.len()];
        start.iter().for_each(|&column| is_basic[column] = true);
        Some(Self {
            factors: factorise(&columns, start)?,
            first_free: program.first_free,
            target: unit(0, rows.len()),
            basis: start.to_vec(),
            sound_basis: start.to_vec(),
            updates: Vec::new(),
            values: Vec::new(),
            gains: Vec::new(),
            lengths: columns
                .iter()
                .map(|c| c.iter().map(|(_, a)| a * a).sum::<f64>() + 1.0)
                .collect(),
            pivots_left: 50 * rows.len() + 1000,
            work: 0,
            is_basic,
            columns,
            rows,
        })
    }

    fn round(&mut self, mut nudge: impl FnMut() -> f64) -> Option<()> {
        for &column in self.basis.iter().filter(|&&column| column < self.first_free) {
            let nudge = nudge();
            self.columns[column].iter().for_each(|&(row, value)| self.target[row] += nudge * value);
        }
        self.repeat(Self::primal_step)?;
        self.target = unit(0, self.rows.len());
        self.repeat(Self::dual_step)
    }

    /// Takes steps until freshly computed numbers call for no more.
    fn repeat(&mut self, step: fn(&mut Self) -> Option<bool>) -> Option<()> {
        loop {
            self.refresh()?;
            while self.updates.len() < MAX_UPDATES && step(self)? {}
            if self.updates.is_empty() {
                return Some(());
            }
        }
    }

    fn refresh(&mut self) -> Option<()> {
        self.factors = factorise(&self.columns, &self.basis)?;
        self.sound_basis.clone_from(&self.basis);
        self.updates.clear();
        self.values = self.solve(self.target.clone());
        let objective = self.basis.iter().position(|&column| column == self.first_free)?;
        self.gains = self.tableau_row(objective).iter().map(|rate| -rate).collect();
        Some(())
    }

    fn solve(&self, target: Vec<f64>) -> Vec<f64> {
        let mut solution = self.factors.solve(target);
        for Update { place, pivot, others } in &self.updates {
            let step = solution[*place] / pivot;
            solution[*place] = step;
            if step.abs() > NEGLIGIBLE {
                others.iter().for_each(|&(other, value)| solution[other] -= value * step);
            }
        }
        solution
    }

    fn solve_transposed(&self, mut target: Vec<f64>) -> Vec<f64> {
        for Update { place, pivot, others } in self.updates.iter().rev() {
            target[*place] = (target[*place] - dot(others, &target)) / pivot;
        }
        self.factors.solve_transposed(target)
    }

    /// How fast the basic variable at `place` falls as each other variable rises.
    fn tableau_row(&self, place: usize) -> Vec<f64> {
        let weights = self.solve_transposed(unit(place, self.rows.len()));
        let mut rates = vec![0.0; self.first_free];
        for (row, weight) in self.rows.iter().zip(weights).filter(|(_, w)| w.abs() > NEGLIGIBLE) {
            row.iter().for_each(|&(column, value)| rates[column] += weight * value);
        }
        rates
            .iter_mut()
            .zip(&self.is_basic)
            .filter(|(_, basic)| **basic)
            .for_each(|(rate, _)| *rate = 0.0);
        rates
    }

    /// How fast each basic variable falls as variable `column` rises.
    fn tableau_column(&self, column: usize) -> Vec<f64> {
        let mut dense = vec![0.0; self.rows.len()];
        self.columns[column].iter().for_each(|&(row, value)| dense[row] = value);
        self.solve(dense)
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
        self.pivot(place, entering, &self.tableau_row(place), column)
    }

    fn dual_step(&mut self) -> Option<bool> {
        let bounded = (0..self.basis.len()).filter(|&place| self.basis[place] < self.first_free);
        let shortfalls = bounded.map(|place| (place, -self.values[place]));
        let Some(place) = greatest(shortfalls.filter(|&(_, short)| short > TOLERANCE)) else {
            return Some(false);
        };
        let row = self.tableau_row(place);
        let Some(entering) = first_to_block(
            (0..row.len()).map(|column| (column, -self.gains[column], -row[column])),
        ) else {
            // The program is feasible, so this shortfall is rounding error.
            self.values[place] = 0.0;
            return Some(true);
        };
        self.gains[entering] = self.gains[entering].min(0.0);
        self.pivot(place, entering, &row, self.tableau_column(entering))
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
        self.update_lengths(leaving, pivot, row, &column);
        let (step, price) = (self.values[place] / pivot, self.gains[entering] / pivot);
        self.values.iter_mut().zip(&column).for_each(|(value, rate)| *value -= step * rate);
        self.gains.iter_mut().zip(row).for_each(|(gain, rate)| *gain -= price * rate);
        (self.values[place], self.gains[entering], self.gains[leaving]) = (step, 0.0, -price);
        (self.basis[place], self.is_basic[entering], self.is_basic[leaving]) =
            (entering, true, false);
        let others = column
            .into_iter()
            .enumerate()
            .filter(|&(at, rate)| at != place && rate.abs() > NEGLIGIBLE);
        self.updates.push(Update { place, pivot, others: others.collect() });
        Some(true)
    }

    /// Goldfarb and Reid's recurrence.
    fn update_lengths(&mut self, leaving: usize, pivot: f64, row: &[f64], column: &[f64]) {
        let entering_length = 1.0 + column.iter().map(|rate| rate * rate).sum::<f64>();
        let overlap = self.solve_transposed(column.to_vec());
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
fn first_to_block(candidates: impl Iterator<Item = (usize, f64, f64)>) -> Option<usize> {
    let blocking: Vec<_> = candidates.filter(|&(_, _, rate)| rate > WEAKEST_PIVOT).collect();
    let steps = blocking.iter().map(|&(_, room, rate)| (room.max(0.0) + TOLERANCE) / rate);
    let longest = steps.fold(f64::INFINITY, f64::min);
    let in_time = blocking.into_iter().filter(|&(_, room, rate)| room / rate <= longest);
    greatest(in_time.map(|(index, _, rate)| (index, rate)))
}

fn greatest(scores: impl Iterator<Item = (usize, f64)>) -> Option<usize> {
    scores.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}

fn factorise(columns: &[Sparse<f64>], basis: &[usize]) -> Option<Lu<Floats>> {
    Lu::new(Floats, basis.iter().map(|&column| columns[column].iter().copied()))
}

fn dot(sparse: &[(usize, f64)], dense: &[f64]) -> f64 {
    sparse.iter().map(|&(index, value)| value * dense[index]).sum()
}

fn unit(index: usize, size: usize) -> Vec<f64> {
    let mut vector = vec![0.0; size];
    vector[index] = 1.0;
    vector
}
