//! Lemke's method: pivots along a path on which each variable or its partner is zero.
//!
//! A tie in the ratio test is broken lexicographically, as if the target were nudged by ever
//! smaller amounts, so the path never cycles. It is first followed in floats, and only its end is
//! solved exactly. If rounding led it astray, it is followed in exact arithmetic.

use dashu_int::IBig;
use rustc_hash::FxHashSet;

use super::Sparse;
use super::factors::{Factors, rounded};
use super::lifting::{Fractions, Unknowns};
use super::pivot::compare_ratios;
use super::whole::{Whole, broken, dense};
use crate::{Error, Rational, Result};

/// Floats that differ by less than this are taken as tied.
const TOLERANCE: f64 = 1e-10;
const WEAKEST_PIVOT: f64 = 1e-8;
/// The numbers that all the pivots in floats may touch: about a minute.
const MAX_WORK: usize = 1 << 35;

/// Find values for which the columns times the variables give `target`, and `finish` is zero.
///
/// With `pairs` equal to `n`, variable `i` below `n` has the partner `n + i`, and one of the two must
/// be zero. Variable `2n` drives the path, and `2n + 1` is `finish`. None of these may be negative;
/// all later variables are free.
pub(in crate::exact) struct Problem {
    pub columns: Vec<Sparse<Rational>>,
    pub pairs: usize,
    pub target: Sparse<Rational>,
    /// Directions in which the target is nudged, each infinitely less than the one before. Under
    /// them, `start` must be the only solution with the driver at zero.
    pub nudges: [Sparse<Rational>; 2],
    /// A feasible basis with one of each pair, `finish` and the free variables.
    pub start: Vec<usize>,
}

impl Problem {
    fn finish(&self) -> usize {
        2 * self.pairs + 1
    }

    /// The basis at the end of the path, or `None` once `leaving` cannot say which place of the
    /// basis the entering variable takes.
    fn follow(
        &self,
        mut leaving: impl FnMut(&[usize], usize) -> Result<Option<usize>>,
    ) -> Result<Option<Vec<usize>>> {
        let (mut basis, mut entering) = (self.start.clone(), 2 * self.pairs);
        while let Some(place) = leaving(&basis, entering)? {
            entering = match std::mem::replace(&mut basis[place], entering) {
                left if left == self.finish() => return Ok(Some(basis)),
                left if left == 2 * self.pairs => break,
                left => (left + self.pairs) % (2 * self.pairs),
            };
        }
        Ok(None)
    }

    /// The value of each variable at the end of the path in floats, if that is exactly a solution.
    pub(in crate::exact) fn solve_by_floats(&self) -> Result<Option<Vec<Rational>>> {
        let Some(mut path) = FloatPath::new(self) else { return Ok(None) };
        let Some(basis) = self.follow(|basis, entering| path.step(basis, entering))? else {
            return Ok(None);
        };
        let values = match self.values(&self.whole()?, &basis) {
            Err(Error::Failed(_)) => return Ok(None),
            values => values?,
        };
        Ok((!values[..self.finish()].iter().any(Rational::is_negative)).then_some(values))
    }

    /// The value of each variable at the end of the path.
    pub(in crate::exact) fn solve_exactly(&self) -> Result<Vec<Rational>> {
        let whole = self.whole()?;
        let basis = self.follow(|basis, entering| self.exact_step(&whole, basis, entering))?;
        self.values(&whole, &basis.ok_or_else(|| broken("no end to Lemke's path"))?)
    }

    /// The columns, followed by the target and its nudges.
    fn whole(&self) -> Result<Whole> {
        Whole::new(&[&self.columns[..], std::slice::from_ref(&self.target), &self.nudges].concat())
    }

    fn values(&self, whole: &Whole, basis: &[usize]) -> Result<Vec<Rational>> {
        let target = self.columns.len();
        let scaled = dense(&whole.columns[target], basis.len());
        let mut basic = whole.system(basis)?.solve(Unknowns::Columns, &scaled)?;
        basic.denominator *= &whole.scales[target];
        Ok(whole.unscaled(basis, basic))
    }

    fn exact_step(&self, whole: &Whole, basis: &[usize], entering: usize) -> Result<Option<usize>> {
        let system = whole.system(basis)?;
        let solve = |column: &[(usize, IBig)]| -> Result<Fractions> {
            system.solve(Unknowns::Columns, &dense(column, basis.len()))
        };
        let rates = solve(&whole.columns[entering])?.numerators;
        let falls = |&place: &usize| basis[place] <= self.finish() && rates[place] > IBig::ZERO;
        let mut tied: Vec<usize> = (0..basis.len()).filter(falls).collect();
        // The rows of an inverse differ, so the unit vectors settle whatever the nudges leave.
        let units = (0..basis.len()).map(|row| vec![(row, IBig::ONE)]);
        for target in whole.columns[self.columns.len()..].iter().cloned().chain(units) {
            if tied.len() < 2 {
                break;
            }
            let values = solve(&target)?.numerators;
            let order = |a: usize, b: usize| compare_ratios(&values, &rates, a, b);
            let least = tied.iter().copied().min_by(|&a, &b| order(a, b)).unwrap_or_default();
            tied.retain(|&place| order(place, least).is_eq());
            if let Some(&end) = tied.iter().find(|&&place| basis[place] == self.finish()) {
                return Ok(Some(end));
            }
        }
        Ok(tied.first().copied())
    }
}

/// The path in floats.
struct FloatPath {
    columns: Vec<Sparse<f64>>,
    finish: usize,
    /// The target and its nudges, and what each makes of the basic variables.
    targets: [Sparse<f64>; 3],
    values: [Vec<f64>; 3],
    factors: Factors,
    /// A hash of each basis so far. Only rounding can bring the path back to one.
    visited: FxHashSet<u64>,
    work: usize,
}

impl FloatPath {
    fn new(problem: &Problem) -> Option<Self> {
        let columns: Vec<_> = problem.columns.iter().map(|column| rounded(column)).collect();
        let factors = Factors::new(&columns, &problem.start)?;
        let targets = [&problem.target, &problem.nudges[0], &problem.nudges[1]].map(|t| rounded(t));
        let values = targets.each_ref().map(|target| factors.rates(target));
        let (finish, visited) = (problem.finish(), FxHashSet::default());
        Some(Self { columns, finish, targets, values, factors, visited, work: 0 })
    }

    fn step(&mut self, basis: &[usize], entering: usize) -> Result<Option<usize>> {
        self.work += 4 * self.factors.entries() + 16 * basis.len();
        if self.work > MAX_WORK {
            let cause = "the game is too large to solve exactly: Lemke's path is too long";
            return Err(Error::TooLarge(cause.to_owned()));
        }
        let hash = |&column: &usize| xxhash_rust::xxh3::xxh3_64(&(column as u64).to_le_bytes());
        let is_new = self.visited.insert(basis.iter().map(hash).fold(0, |all, one| all ^ one));
        Ok(if is_new { self.pivot(basis, entering) } else { None })
    }

    fn pivot(&mut self, basis: &[usize], entering: usize) -> Option<usize> {
        if self.factors.is_stale() {
            self.factors = Factors::new(&self.columns, basis)?;
            self.values = self.targets.each_ref().map(|target| self.factors.rates(target));
        }
        let rates = self.factors.rates(&self.columns[entering]);
        let largest = rates.iter().fold(1.0, |largest: f64, rate| largest.max(rate.abs()));
        let weakest = WEAKEST_PIVOT.max(largest * TOLERANCE);
        let falls = |&place: &usize| basis[place] <= self.finish && rates[place] > weakest;
        let mut tied: Vec<usize> = (0..basis.len()).filter(falls).collect();
        for (level, values) in self.values.iter().enumerate() {
            let room =
                |place: usize| if level == 0 { values[place].max(0.0) } else { values[place] };
            let steps = tied.iter().map(|&place| (room(place) + TOLERANCE) / rates[place]);
            let longest = steps.fold(f64::INFINITY, f64::min);
            tied.retain(|&place| room(place) / rates[place] <= longest);
            if let Some(&end) = tied.iter().find(|&&place| basis[place] == self.finish) {
                return Some(end);
            }
        }
        let place = tied.into_iter().max_by(|&a, &b| rates[a].total_cmp(&rates[b]))?;
        for values in &mut self.values {
            let is_zero = values[place].abs() < TOLERANCE;
            let step = if is_zero { 0.0 } else { values[place] / rates[place] };
            values.iter_mut().zip(&rates).for_each(|(value, rate)| *value -= step * rate);
            values[place] = step;
        }
        self.factors.replace(place, &rates);
        Some(place)
    }
}
