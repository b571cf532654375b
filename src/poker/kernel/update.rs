//! The update of one player's tables in one round, for one strip of hands.

use fearless_simd::{i32x16, prelude::*};

use super::cell::{Cell, Rounding};
use super::decision::{unrolled, with_width};
use super::lanes::{Strip, Tile, Vector, add};
use super::matching::play;
use super::prefetch::Prefetch;
use super::strip::{Strategy, StripLayout, expected, locks_of};

/// What one iteration multiplies the tables by.
#[derive(Clone, Copy, Debug)]
pub(in crate::poker) struct Discounting {
    /// The factor on positive regrets.
    pub positive: f32,
    /// The factor on negative regrets.
    pub negative: f32,
    /// The factor on the average, before the player's reach is added.
    pub keep: f32,
    pub rounding: Rounding,
}

/// The first half of the update of one strip, from the first decision on.
pub(super) struct AverageUpdate<'a, R, A> {
    pub strategy: Strategy<'a, R>,
    pub average: &'a mut [A],
    pub discounting: Discounting,
    /// By sequence: the player's reach, which is given for the empty one.
    pub reach: &'a mut [Strip],
    /// By sequence: receives the probability of its last action.
    pub played: &'a mut [Strip],
}

impl<R: Cell, A: Cell> AverageUpdate<'_, R, A> {
    /// Finds the current strategy, and adds its reach of each sequence to the average. Meanwhile it
    /// fetches as many cells from further `ahead`.
    #[inline(always)]
    pub(super) fn run<S: Simd>(self, simd: S, spare: &mut [Tile], ahead: &mut Prefetch) {
        let Self { strategy, average, discounting, reach, played } = self;
        let Strategy { layout, weights, locks } = strategy;
        let (keep, dither, mut next) = (discounting.keep, discounting.rounding.dither, *ahead);
        for &decision in layout.decisions {
            unrolled!(decision, locks, spare, probabilities => {
                let (parent, own) = decision.strips(reach, probabilities.len());
                let (_, played) = decision.strips(played, own.len());
                for tile in layout.tiles() {
                    let cells = layout.cells(decision, own.len(), tile);
                    let (weights, average) = (&weights[cells.clone()], &mut average[cells.clone()]);
                    next.pass_cells::<R>(own.len());
                    play(simd, weights, locks_of(locks, cells), probabilities);
                    let entering = parent[tile].get(simd);
                    for action in 0..own.len() {
                        let reached = entering * probabilities[action].get(simd);
                        played[action][tile] = probabilities[action];
                        own[action][tile].set(reached);
                        let sum = average[action].load(simd) * keep + reached;
                        average[action].store(sum, dither);
                    }
                }
            });
        }
        *ahead = next;
    }
}

/// The second half, from the last decision back.
pub(super) struct RegretUpdate<'a, R> {
    pub layout: StripLayout<'a>,
    pub regrets: &'a mut [R],
    /// For a predictive rule, the weights to play by. They become the new regrets plus the latest.
    pub prediction: &'a mut [R],
    pub discounting: Discounting,
    /// By sequence: the probability of its last action.
    pub played: &'a mut [Strip],
    /// By sequence: what it is worth before the player's later decisions.
    pub values: &'a mut [Strip],
}

impl<R: Cell> RegretUpdate<'_, R> {
    /// Takes the values up, and adds each action's regret. Meanwhile it fetches as many cells of the
    /// regrets and the average that are updated `next`.
    #[inline(always)]
    pub(super) fn run<const PREDICTIVE: bool, S: Simd>(self, simd: S, mut next: [Prefetch; 2]) {
        let Self { layout, regrets, prediction, discounting, played, values } = self;
        let positive = Vector::splat(simd, discounting.positive);
        let negative = Vector::splat(simd, discounting.negative);
        let dither = discounting.rounding.dither;
        for &decision in layout.decisions.iter().rev() {
            with_width!(decision, actions => {
                let (parent, own) = decision.strips(values, actions);
                let (_, played) = decision.strips(played, actions);
                for tile in layout.tiles() {
                    let cells = layout.cells(decision, actions, tile);
                    let regrets = &mut regrets[cells.clone()];
                    let prediction = if PREDICTIVE { &mut prediction[cells] } else { &mut [] };
                    layout.prefetch(prediction);
                    next[0].pass_cells::<R>(actions);
                    next[1].pass_cells::<R>(actions);
                    let value = expected(simd, |action| &played[action][tile], own, tile);
                    for action in 0..actions {
                        let latest = own[action][tile].get(simd) - value;
                        let sum = regrets[action].load(simd) + latest;
                        let is_negative = sum.bitcast::<i32x16<S>>().simd_lt(0);
                        let updated = sum * is_negative.select(negative, positive);
                        regrets[action].store(updated, dither);
                        if PREDICTIVE {
                            prediction[action].store(updated + latest, dither);
                        }
                    }
                    add(simd, &mut parent[tile], value);
                }
            });
        }
    }
}
