//! The simplex method in exact integers, from any basis.
//!
//! The dual method first makes the basis feasible, under costs that are lowered until it is dual
//! feasible; the primal method then makes it optimal. After a pivot that makes no progress, both
//! follow Bland's rule of the least index, so neither can cycle.

use std::cmp::Ordering;

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::lifting::{Effort, Fractions, System, Unknowns, too_much_work};
use super::{Optimum, Program, Sparse, common_denominator};
use crate::{Error, Rational, Result};

/// The most bits in all the coefficients, once each column is scaled to whole numbers.
const MAX_BITS: usize = 2_000_000_000;

/// Goes on from the basis `guess` or, if that is singular, from `start`.
pub(super) fn finish(program: &Program, guess: Vec<usize>, start: &[usize]) -> Result<Optimum> {
    let whole = Whole::new(program)?;
    let mut basis = whole.basis(guess).or_else(|_| whole.basis(start.to_vec()))?;
    let mut costs = vec![IBig::ZERO; whole.columns.len()];
    costs[program.first_free] = whole.scales[program.first_free].clone().into();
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

/// The program with each column multiplied up to whole numbers.
struct Whole {
    columns: Vec<Sparse<IBig>>,
    scales: Vec<UBig>,
    first_free: usize,
    entries: usize,
    effort: Effort,
}

struct Basis<'a> {
    program: &'a Whole,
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

impl Whole {
    fn new(program: &Program) -> Result<Self> {
        let (mut columns, mut scales, mut bits) = (Vec::new(), Vec::new(), 0);
        for column in &program.columns {
            let scale = common_denominator(column.iter().map(|(_, value)| value));
            bits += scale.bit_len() * column.len();
            if bits > MAX_BITS {
                return Err(too_much_work());
            }
            let scaled = |value: &Rational| &scale / value.0.denominator() * value.0.numerator();
            columns
                .push(column.iter().map(|(row, value)| (*row, scaled(value))).collect::<Vec<_>>());
            scales.push(scale);
        }
        let entries = columns.iter().map(Vec::len).sum();
        Ok(Self {
            columns,
            scales,
            first_free: program.first_free,
            entries,
            effort: Effort::default(),
        })
    }

    fn basis(&self, columns: Vec<usize>) -> Result<Basis<'_>> {
        let matrix = columns.iter().map(|&column| &self.columns[column]).collect();
        let system = System::new(matrix, &self.effort).ok_or_else(|| broken("a singular basis"))?;
        let values = system.solve(Unknowns::Columns, &dense(&[(0, IBig::ONE)], columns.len()))?;
        Ok(Basis { program: self, columns, system, values })
    }

    /// The product of `weights` with each column whose variable may not be negative.
    fn products(&self, weights: &Fractions) -> Result<Vec<IBig>> {
        self.effort.spend(self.entries * (1 + weights.denominator.bit_len() / 256))?;
        let product = |column: &Sparse<IBig>| {
            column.iter().map(|(row, value)| value * &weights.numerators[*row]).sum()
        };
        Ok(self.columns[..self.first_free].iter().map(product).collect())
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
            false => improving.max_by_key(|&column| &gains[column] / &self.program.scales[column]),
        };
        let Some(entering) = entering else { return Ok(None) };
        let column = dense(&self.program.columns[entering], self.columns.len());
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
        let fraction = |above: IBig, below: &UBig| Rational(RBig::from_parts(above, below.clone()));
        let mut values = vec![Rational::ZERO; self.program.columns.len()];
        for (&column, value) in self.columns.iter().zip(self.values.numerators) {
            values[column] =
                fraction(value * &self.program.scales[column], &self.values.denominator);
        }
        let Fractions { numerators, denominator } = prices;
        Optimum {
            values,
            prices: numerators.into_iter().map(|price| fraction(price, &denominator)).collect(),
        }
    }
}

/// Orders `above[a] / below[a]` and `above[b] / below[b]`, whose denominators have the same sign.
fn compare_ratios(above: &[IBig], below: &[IBig], a: usize, b: usize) -> Ordering {
    (&above[a] * &below[b]).cmp(&(&above[b] * &below[a]))
}

fn dense(entries: &[(usize, IBig)], size: usize) -> Vec<IBig> {
    let mut vector = vec![IBig::ZERO; size];
    entries.iter().for_each(|(index, value)| vector[*index] = value.clone());
    vector
}

fn broken(finding: &str) -> Error {
    Error::Failed(format!("the simplex method found {finding}; please report this game"))
}
