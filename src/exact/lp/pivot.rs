//! The simplex method in exact integers, from any basis.
//!
//! The dual method first makes the basis feasible, under costs that are lowered until it is dual
//! feasible; the primal method then makes it optimal. After a pivot that makes no progress, both
//! follow Bland's rule of the least index, so neither can cycle.

use std::cmp::Ordering;

use dashu_base::BitTest;
use dashu_int::IBig;
use dashu_ratio::RBig;

use super::lifting::{Fractions, System, Unknowns};
use super::whole::{Whole, broken, dense};
use super::{Optimum, Program, Sparse};
use crate::{Rational, Result};

/// Goes on from the basis `guess` or, if that is singular, from `start`.
pub(super) fn finish(program: &Program, guess: Vec<usize>, start: &[usize]) -> Result<Optimum> {
    let entries = program.columns.iter().map(Vec::len).sum();
    let scaled =
        Scaled { whole: Whole::new(&program.columns)?, first_free: program.first_free, entries };
    let mut basis = scaled.basis(guess).or_else(|_| scaled.basis(start.to_vec()))?;
    let mut costs = vec![IBig::ZERO; program.columns.len()];
    costs[program.first_free] = scaled.whole.scales[program.first_free].clone().into();
    if basis.shortfalls().next().is_some() {
        let lowered = basis.lowered(&costs)?;
        let mut stalled = false;
        while let Some(pivot) = basis.dual_pivot(&lowered, stalled)? {
            (basis, stalled) = (basis.after(&pivot)?, pivot.stalls);
        }
    }
    let mut prices = basis.prices(&costs)?;
    let mut stalled = false;
    while let Some(pivot) = basis.primal_pivot(&costs, &prices, stalled)? {
        (basis, stalled) = (basis.after(&pivot)?, pivot.stalls);
        prices = basis.prices(&costs)?;
    }
    Ok(basis.optimum(prices))
}

/// The program in whole numbers.
struct Scaled {
    whole: Whole,
    first_free: usize,
    entries: usize,
}

struct Basis<'a> {
    program: &'a Scaled,
    columns: Vec<usize>,
    system: System<'a>,
    values: Fractions,
}

struct Pivot {
    place: usize,
    entering: usize,
    /// Whether it leaves the objective where it was.
    stalls: bool,
}

impl Scaled {
    fn basis(&self, columns: Vec<usize>) -> Result<Basis<'_>> {
        let system = self.whole.system(&columns)?;
        let values = system.solve(Unknowns::Columns, &dense(&[(0, IBig::ONE)], columns.len()))?;
        Ok(Basis { program: self, columns, system, values })
    }

    /// The product of `weights` with each column whose variable may not be negative.
    fn products(&self, weights: &Fractions) -> Result<Vec<IBig>> {
        self.whole.effort.spend(self.entries * (1 + weights.denominator.bit_len() / 256))?;
        let product = |column: &Sparse<IBig>| {
            column.iter().map(|(row, value)| value * &weights.numerators[*row]).sum()
        };
        Ok(self.whole.columns[..self.first_free].iter().map(product).collect())
    }

    /// What a unit of each such variable adds to the objective, times the prices' denominator.
    fn gains(&self, costs: &[IBig], prices: &Fractions) -> Result<Vec<IBig>> {
        let charges = self.products(prices)?.into_iter().zip(costs);
        Ok(charges.map(|(charge, cost)| cost * &prices.denominator - charge).collect())
    }
}

impl Basis<'_> {
    fn after(mut self, pivot: &Pivot) -> Result<Self> {
        self.columns[pivot.place] = pivot.entering;
        self.program.basis(self.columns)
    }

    fn prices(&self, costs: &[IBig]) -> Result<Fractions> {
        let basic: Vec<IBig> = self.columns.iter().map(|&column| costs[column].clone()).collect();
        self.system.solve(Unknowns::Rows, &basic)
    }

    /// The places of the variables that may not be negative.
    fn bounded(&self) -> impl Iterator<Item = usize> {
        (0..self.columns.len()).filter(|&place| self.columns[place] < self.program.first_free)
    }

    fn shortfalls(&self) -> impl Iterator<Item = usize> {
        self.bounded().filter(|&place| self.values.numerators[place] < IBig::ZERO)
    }

    /// A multiple of `costs`, lowered so that no variable has anything to gain here.
    fn lowered(&self, costs: &[IBig]) -> Result<Vec<IBig>> {
        let prices = self.prices(costs)?;
        let mut lowered: Vec<IBig> = costs.iter().map(|cost| cost * &prices.denominator).collect();
        for (cost, gain) in lowered.iter_mut().zip(self.program.gains(costs, &prices)?) {
            *cost -= gain.max(IBig::ZERO);
        }
        Ok(lowered)
    }

    fn dual_pivot(&self, costs: &[IBig], stalled: bool) -> Result<Option<Pivot>> {
        let place = match stalled {
            true => self.shortfalls().min_by_key(|&place| self.columns[place]),
            false => self.shortfalls().min_by_key(|&place| &self.values.numerators[place]),
        };
        let Some(place) = place else { return Ok(None) };
        let gains = self.program.gains(costs, &self.prices(costs)?)?;
        let unit = dense(&[(place, IBig::ONE)], self.columns.len());
        let rates = self.program.products(&self.system.solve(Unknowns::Rows, &unit)?)?;
        let raising = (0..rates.len()).filter(|&column| rates[column] < IBig::ZERO);
        let entering = raising.min_by(|&a, &b| compare_ratios(&gains, &rates, a, b));
        let entering = entering.ok_or_else(|| broken("no feasible point"))?;
        Ok(Some(Pivot { place, entering, stalls: gains[entering].is_zero() }))
    }

    fn primal_pivot(
        &self,
        costs: &[IBig],
        prices: &Fractions,
        stalled: bool,
    ) -> Result<Option<Pivot>> {
        let gains = self.program.gains(costs, prices)?;
        let mut improving = (0..gains.len()).filter(|&column| gains[column] > IBig::ZERO);
        let entering = match stalled {
            true => improving.next(),
            false => {
                improving.max_by_key(|&column| &gains[column] / &self.program.whole.scales[column])
            }
        };
        let Some(entering) = entering else { return Ok(None) };
        let column = dense(&self.program.whole.columns[entering], self.columns.len());
        let (values, rates) =
            (&self.values.numerators, self.system.solve(Unknowns::Columns, &column)?.numerators);
        let falling = self.bounded().filter(|&place| rates[place] > IBig::ZERO);
        let place = falling.min_by(|&a, &b| {
            compare_ratios(values, &rates, a, b).then(self.columns[a].cmp(&self.columns[b]))
        });
        let place = place.ok_or_else(|| broken("no bound"))?;
        Ok(Some(Pivot { place, entering, stalls: values[place].is_zero() }))
    }

    fn optimum(self, prices: Fractions) -> Optimum {
        let price = |above| Rational(RBig::from_parts(above, prices.denominator.clone()));
        Optimum {
            values: self.program.whole.unscaled(&self.columns, self.values),
            prices: prices.numerators.into_iter().map(price).collect(),
        }
    }
}

/// Orders `above[a] / below[a]` and `above[b] / below[b]`, whose denominators have the same sign.
pub(super) fn compare_ratios(above: &[IBig], below: &[IBig], a: usize, b: usize) -> Ordering {
    (&above[a] * &below[b]).cmp(&(&above[b] * &below[a]))
}
