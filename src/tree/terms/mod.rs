//! One player's action values as a sparse linear map.
//!
//! An action's counterfactual value is a sum of products. Each terminal history that the action ends
//! in adds its payoff, times the probability that chance allows it, times the other players' reach.
//! Each of the player's information sets that comes next adds its own value. The reaches and values
//! change in every iteration, and are the *inputs*; their coefficients are fixed by the game. A
//! *term* is one input times a row of eight coefficients, one for each set of a tile. Such a row is
//! a *pattern*. Few patterns differ, so each is stored once and a term only names its own.
//!
//! For example, in Kuhn poker player 1 calls a bet with card 0, 1 or 2, which are three lanes of one
//! row. Each deal has probability 1/6, and a showdown wins or loses 2. With `b0`, `b1` and `b2` for
//! player 2's reach of that bet with each card, the row's values are three terms:
//!
//! ```text
//! b0 * [0, 2/6, 2/6]  +  b1 * [-2/6, 0, 2/6]  +  b2 * [-2/6, -2/6, 0]
//! ```

mod build;

use std::ops::Range;

pub(super) use build::{Coefficient, Coefficients};
use fearless_simd::{Simd, SimdBase, f64x8};

use super::budget::bytes;
use super::row::Row;

/// The default term adds nothing.
#[derive(Clone, Copy, Default)]
struct Term {
    input: u32,
    /// The first position of its weights.
    pattern: u32,
}

/// Row `r` sums `pairs[starts[r]..starts[r + 1]]`. Pairs keep two running sums going.
///
/// Invariants: `starts` never falls, and ends at the number of pairs; every term's
/// pattern starts a row of `patterns`; and the terms of rows up to `r` have inputs below
/// `inputs_read[r]`.
pub(super) struct Terms {
    starts: Vec<u32>,
    pairs: Vec<[Term; 2]>,
    inputs_read: Vec<u32>,
    /// Rows of weights: zeros, then a one in each lane in turn, then the rest.
    patterns: Vec<Row>,
    /// Where weights seldom repeat, as in a random matrix, a pattern for each would be wasteful.
    /// So the terms from pair `first_scaled` on, which starts a row, also have a factor each.
    scales: Vec<[f64; 2]>,
    first_scaled: usize,
}

impl Terms {
    /// The number of terms in a run of rows.
    pub(super) fn count(&self, rows: &Range<usize>) -> usize {
        2 * (self.starts[rows.end] - self.starts[rows.start]) as usize
    }

    /// Applies a run of rows, which is not empty, to `inputs`.
    #[inline(always)]
    pub(super) fn apply<'a>(&'a self, rows: Range<usize>, inputs: &'a [f64]) -> Values<'a> {
        Values {
            inputs: &inputs[..self.inputs_read[rows.end - 1] as usize],
            start: self.starts[rows.start] as usize,
            ends: self.starts[rows.start + 1..=rows.end].iter(),
            pairs: &self.pairs,
            patterns: &self.patterns,
            scales: &self.scales,
            first_scaled: self.first_scaled,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let rows = bytes(&self.starts) + bytes(&self.inputs_read);
        rows + bytes(&self.pairs) + bytes(&self.patterns) + bytes(&self.scales)
    }
}

/// Gives the values of a run of rows, one row at a time.
pub(super) struct Values<'a> {
    inputs: &'a [f64],
    start: usize,
    ends: std::slice::Iter<'a, u32>,
    pairs: &'a [[Term; 2]],
    patterns: &'a [Row],
    scales: &'a [[f64; 2]],
    first_scaled: usize,
}

impl Values<'_> {
    #[inline(always)]
    pub(super) fn next_row<S: Simd>(&mut self, simd: S) -> f64x8<S> {
        let end = self.ends.next().map_or(self.start, |&end| end as usize);
        let row = std::mem::replace(&mut self.start, end)..end;
        let (mut even, mut odd) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 0.0));
        if row.start < self.first_scaled {
            for pair in row {
                let [first, second] = self.operands(pair);
                even += first.0.load(simd) * first.1;
                odd += second.0.load(simd) * second.1;
            }
        } else {
            for pair in row {
                let ([first, second], scales) =
                    (self.operands(pair), self.scales[pair - self.first_scaled]);
                even += first.0.load(simd) * (first.1 * scales[0]);
                odd += second.0.load(simd) * (second.1 * scales[1]);
            }
        }
        even + odd
    }

    /// The weights and inputs of a pair of one of the rows.
    #[inline(always)]
    fn operands(&self, pair: usize) -> [(&Row, f64); 2] {
        // SAFETY: `pair` lies in one of the rows given to `Terms::apply`, which checked that
        // `inputs` covers them. The invariants of `Terms` put the other indices in bounds.
        unsafe {
            let [first, second] = *self.pairs.get_unchecked(pair);
            let weights = self.patterns.as_ptr().cast::<f64>();
            [
                (
                    &*weights.add(first.pattern as usize).cast(),
                    *self.inputs.get_unchecked(first.input as usize),
                ),
                (
                    &*weights.add(second.pattern as usize).cast(),
                    *self.inputs.get_unchecked(second.input as usize),
                ),
            ]
        }
    }
}
