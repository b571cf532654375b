//! The vertices of a best-response polytope, `{x >= 0 : Mx <= 1}`, by exact pivoting.
//!
//! A vertex is known by its labels: the variables, slacks included, that are zero there. With the
//! lexicographic ratio test the feasible bases form a connected graph that holds every vertex, even
//! a degenerate one, and a depth-first walk visits them all.

use std::cmp::Ordering;

use dashu_base::BitTest;
use dashu_int::IBig;
use dashu_ratio::RBig;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lp::common_denominator;
use crate::{Error, Rational, Result};

/// The most word operations spent on one polytope: about a minute.
const MAX_WORK: usize = 2_000_000_000;

/// A set of variables, one bit each: the coordinates first, and then a slack for each row.
pub(super) type Labels = u128;

/// Each basic variable times `determinant` is its row's last number, less the products of the others
/// with the nonbasic variables. All are whole numbers.
#[derive(Clone)]
pub(super) struct Polytope {
    rows: Vec<Vec<IBig>>,
    determinant: IBig,
    basic: Vec<usize>,
    nonbasic: Vec<usize>,
}

pub(super) struct Vertex {
    pub(super) labels: Labels,
    /// The nonbasic variables of one of its bases.
    nonbasic: Labels,
}

impl Polytope {
    /// The polytope of a player whose opponent gets `payoffs`, with a row for each of its replies.
    pub(super) fn new(payoffs: &[Vec<&Rational>]) -> Self {
        let all = || payoffs.iter().flatten().copied();
        let scale = Rational(common_denominator(all()).into());
        let least = all().min().cloned().unwrap_or_default();
        // Positive payoffs keep the polytope bounded, and leave the best responses as they are.
        let whole = |payoff: &&Rational| ((*payoff - &least) * &scale).0.numerator() + IBig::ONE;
        let rows = payoffs.iter().map(|row| row.iter().map(whole).chain([IBig::ONE]).collect());
        let size = payoffs[0].len();
        Self {
            rows: rows.collect(),
            determinant: IBig::ONE,
            basic: (size..size + payoffs.len()).collect(),
            nonbasic: (0..size).collect(),
        }
    }

    /// Every vertex but the origin.
    pub(super) fn vertices(mut self) -> Result<Vec<Vertex>> {
        let size = self.nonbasic.len();
        let mut nonbasic = bits(self.nonbasic.iter().copied());
        let (mut seen, mut found) = (FxHashSet::from_iter([nonbasic]), FxHashMap::default());
        // The pivots that led here. Making one again undoes it.
        let mut path: Vec<(usize, usize)> = Vec::new();
        let (mut first_untried, mut work) = (0, 0);
        loop {
            let after = |(row, column): (usize, usize)| {
                nonbasic ^ bits([self.basic[row], self.nonbasic[column]])
            };
            let mut edges = (first_untried..size).filter_map(|c| Some((self.blocking_row(c)?, c)));
            let onward = edges.find(|&edge| seen.insert(after(edge)));
            let Some((row, column)) = onward.or_else(|| path.pop()) else { break };
            nonbasic = after((row, column));
            self.pivot(row, column);
            first_untried = if onward.is_some() { 0 } else { column + 1 };
            if onward.is_some() {
                path.push((row, column));
                let zeros =
                    self.basic.iter().zip(&self.rows).filter(|(_, row)| row[size].is_zero());
                found.entry(nonbasic | bits(zeros.map(|zero| *zero.0))).or_insert(nonbasic);
            }
            work += size * self.rows.len() * (1 + self.determinant.bit_len() / 256).pow(2);
            if work > MAX_WORK {
                let cause = "listing every equilibrium takes too long; use simpler payoffs";
                return Err(Error::TooLarge(cause.to_owned()));
            }
        }
        Ok(found.into_iter().map(|(labels, nonbasic)| Vertex { labels, nonbasic }).collect())
    }

    /// The coordinates of a vertex, up to a common factor.
    pub(super) fn coordinates(mut self, vertex: &Vertex) -> Vec<Rational> {
        let size = self.nonbasic.len();
        let is_nonbasic = |variable: usize| vertex.nonbasic >> variable & 1 == 1;
        for column in (0..size).filter(|&variable| !is_nonbasic(variable)) {
            let fits =
                |&row: &usize| is_nonbasic(self.basic[row]) && !self.rows[row][column].is_zero();
            self.pivot((0..self.rows.len()).find(fits).expect("a basis is not singular"), column);
        }
        let mut coordinates = vec![Rational::ZERO; size];
        for (&variable, row) in self.basic.iter().zip(&self.rows).filter(|(v, _)| **v < size) {
            coordinates[variable] = Rational(RBig::from(row[size].clone()));
        }
        coordinates
    }

    /// The row whose variable first falls to zero as that of `column` rises.
    fn blocking_row(&self, column: usize) -> Option<usize> {
        let (rows, size) = (&self.rows, self.nonbasic.len());
        let compare = |a: usize, b: usize| {
            let ratio = |at: usize| {
                (&rows[a][at] * &rows[b][column]).cmp(&(&rows[b][at] * &rows[a][column]))
            };
            // A tie is broken as if each row's bound were raised by far less than the one before.
            let by_slack = |slack: usize| match self.nonbasic.iter().position(|&v| v == slack) {
                Some(at) => ratio(at),
                None => (self.basic[a] == slack).cmp(&(self.basic[b] == slack)),
            };
            ratio(size).then_with(|| {
                let mut orders = (size..size + rows.len()).map(by_slack);
                orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
            })
        };
        (0..rows.len()).filter(|&row| rows[row][column] > IBig::ZERO).min_by(|&a, &b| compare(a, b))
    }

    /// Integer pivoting: every division by the old determinant is exact.
    fn pivot(&mut self, row: usize, column: usize) {
        let mut source = std::mem::take(&mut self.rows[row]);
        for other in self.rows.iter_mut().filter(|other| !other.is_empty()) {
            let factor = std::mem::take(&mut other[column]);
            for (at, number) in other.iter_mut().enumerate().filter(|&(at, _)| at != column) {
                *number = (&*number * &source[column] - &factor * &source[at]) / &self.determinant;
            }
            other[column] = -factor;
        }
        std::mem::swap(&mut self.determinant, &mut source[column]);
        self.rows[row] = source;
        std::mem::swap(&mut self.basic[row], &mut self.nonbasic[column]);
    }
}

fn bits(variables: impl IntoIterator<Item = usize>) -> Labels {
    variables.into_iter().fold(0, |bits, variable| bits | 1 << variable)
}
