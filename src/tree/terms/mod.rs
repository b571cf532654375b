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
//!
//! In a large game, two other forms each do the work of several terms. Inputs that have the same
//! pattern, such as the hands that beat all eight of a tile, are added up first, as a [`Sum`]. Inputs
//! that each serve one lane, such as the values of the next sets, go side by side, as a [`Gather`].

mod build;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(super) use build::{Coefficient, Coefficients};
use fearless_simd::{Simd, SimdBase, f64x8};

use super::budget::bytes;
use super::row::{LANES, Row};
use crate::system::simd::prefetch;

/// The most inputs of a [`Sum`].
const ADDENDS: usize = 4;

/// In a large game the inputs of short rows lie far apart. So a row with at most this many sums
/// prefetches the first input of two sums that are well ahead.
const FEW_SUMS: u32 = 8;
const SUMS_AHEAD: Range<usize> = 32..34;

/// `N` inputs and their pattern. Input 0 is always zero, and fills the places that are left over.
#[derive(Clone, Copy)]
struct Term<const N: usize> {
    inputs: [u32; N],
    /// The first position of its weights.
    pattern: u32,
}

/// The sum of its inputs, times the pattern.
type Sum = Term<ADDENDS>;
/// An input for each lane, times that lane's weight.
type Gather = Term<LANES>;
/// Two plain terms, which keep two running sums going.
type Pair = [Term<1>; 2];

/// Where a row starts in each list of terms.
#[derive(Clone, Copy, Default)]
struct Starts {
    sums: u32,
    gathers: u32,
    pairs: u32,
}

/// Row `r` adds up the terms from `starts[r]` to `starts[r + 1]`.
///
/// Invariants: `starts` never falls, and ends at the lists' lengths; every term's pattern starts a
/// row of `patterns`; and the terms of rows up to `r` have inputs below `inputs_read[r]`.
pub(super) struct Terms {
    starts: Vec<Starts>,
    sums: Vec<Sum>,
    gathers: Vec<Gather>,
    pairs: Vec<Pair>,
    inputs_read: Vec<u32>,
    /// Rows of weights: zeros, then a one in each lane in turn, then the rest.
    patterns: Vec<Row>,
    /// Where weights seldom repeat, as in a random matrix, a pattern for each would be wasteful.
    /// So the terms from pair `first_scaled` on, which starts a row, also have a factor each.
    scales: Vec<[f64; 2]>,
    first_scaled: usize,
}

impl Terms {
    /// The cost of a run of rows, in plain terms.
    pub(super) fn cost(&self, rows: &Range<usize>) -> usize {
        let before = |row: usize| {
            let Starts { sums, gathers, pairs } = self.starts[row];
            2 * sums as usize + 4 * gathers as usize + 2 * pairs as usize
        };
        before(rows.end) - before(rows.start)
    }

    /// Sets the `values` of the rows from the `first` on.
    #[inline(always)]
    pub(super) fn apply<S: Simd>(&self, simd: S, first: usize, inputs: &[f64], values: &mut [Row]) {
        let starts = &self.starts[first..=first + values.len()];
        let inputs = &inputs[..self.inputs_read[first + values.len() - 1] as usize];
        let operands = Operands { inputs, patterns: &self.patterns };
        let mut sums = &self.sums[starts[0].sums as usize..];
        let mut gathers = &self.gathers[starts[0].gathers as usize..];
        let mut pairs = &self.pairs[starts[0].pairs as usize..];
        let is_combined = !sums.is_empty() || !gathers.is_empty();
        for (value, [start, end]) in values.iter_mut().zip(starts.array_windows()) {
            let (mut even, mut odd) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 0.0));
            if is_combined {
                if end.sums - start.sums <= FEW_SUMS
                    && let Some([first, second]) = sums.get(SUMS_AHEAD)
                {
                    prefetch(inputs.as_ptr().wrapping_add(first.inputs[0] as usize));
                    prefetch(inputs.as_ptr().wrapping_add(second.inputs[0] as usize));
                }
                for sum in take(&mut sums, end.sums - start.sums) {
                    let (weights, [a, b, c, d]) = operands.of(simd, sum);
                    even += weights * ((a + b) + (c + d));
                }
                for gather in take(&mut gathers, end.gathers - start.gathers) {
                    let (weights, inputs) = operands.of(simd, gather);
                    odd += weights * Row(inputs).load(simd);
                }
            }
            let pairs = take(&mut pairs, end.pairs - start.pairs);
            if let Some(first) = (start.pairs as usize).checked_sub(self.first_scaled) {
                for ([left, right], scales) in pairs.iter().zip(&self.scales[first..]) {
                    let (left, right) = (operands.of(simd, left), operands.of(simd, right));
                    even += left.0 * (left.1[0] * scales[0]);
                    odd += right.0 * (right.1[0] * scales[1]);
                }
            } else {
                for [left, right] in pairs {
                    let (left, right) = (operands.of(simd, left), operands.of(simd, right));
                    even += left.0 * left.1[0];
                    odd += right.0 * right.1[0];
                }
            }
            value.store(even + odd);
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let rows = bytes(&self.starts) + bytes(&self.inputs_read);
        let terms = bytes(&self.sums) + bytes(&self.gathers) + bytes(&self.pairs);
        rows + terms + bytes(&self.patterns) + bytes(&self.scales)
    }
}

#[inline(always)]
fn take<'a, T>(list: &mut &'a [T], count: u32) -> &'a [T] {
    let (front, rest) = list.split_at(count as usize);
    *list = rest;
    front
}

/// What the terms of some rows refer to. The inputs reach as far as those rows read.
struct Operands<'a> {
    inputs: &'a [f64],
    patterns: &'a [Row],
}

impl Operands<'_> {
    /// The weights and inputs of a term of one of the rows.
    #[inline(always)]
    fn of<S: Simd, const N: usize>(&self, simd: S, term: &Term<N>) -> (f64x8<S>, [f64; N]) {
        let mut inputs = [0.0; N];
        // SAFETY: the term lies in one of the rows given to `Terms::apply`, which checked that
        // `inputs` covers them. The invariants of `Terms` put its pattern in bounds.
        unsafe {
            for (input, &index) in inputs.iter_mut().zip(&term.inputs) {
                *input = *self.inputs.get_unchecked(index as usize);
            }
            let weights = self.patterns.as_ptr().cast::<f64>().add(term.pattern as usize);
            ((*weights.cast::<Row>()).load(simd), inputs)
        }
    }
}
