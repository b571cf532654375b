//! Exact best responses, straight from a solver's tables.

use fearless_simd::{Level, Select, Simd, SimdBase, f64x8};

use super::Tree;
use super::passes::{ReachKernel, ReachTile, ValueKernel, ValueTile};
use super::row::Row;
use crate::Evaluation;

impl Tree {
    /// Scores the profile that plays in proportion to each player's `weights`, and uniformly where
    /// they are all zero. `inputs` is working space.
    pub(crate) fn score(&self, level: Level, weights: &[&[Row]], inputs: &mut [Row]) -> Evaluation {
        for (form, weights) in self.player_forms.iter().zip(weights) {
            form.forward_pass(level, inputs, [], &Proportional(weights));
        }
        let passes = self
            .player_forms
            .iter()
            .map(|form| form.backward_pass(level, inputs, [], &BestResponse));
        let (value, best_response) =
            passes.map(|best| (best.value - best.tally, best.value)).unzip();
        Evaluation { value, best_response }
    }
}

/// Turns weights that are not negative into probabilities, which are equal where all are zero.
pub(crate) struct Normaliser<S: Simd> {
    /// One in the lanes whose weights are all zero.
    padding: f64x8<S>,
    total: f64x8<S>,
}

impl<S: Simd> Normaliser<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, weights: &[Row]) -> Self {
        let mut total = weights[0].load(simd);
        for weight in &weights[1..] {
            total += weight.load(simd);
        }
        let (has_any, each) = (total.simd_gt(0.0), |number| f64x8::splat(simd, number));
        let padding = has_any.select(each(0.0), each(1.0));
        Self { padding, total: has_any.select(total, each(weights.len() as f64)) }
    }

    #[inline(always)]
    pub(crate) fn probability(&self, weight: f64x8<S>) -> f64x8<S> {
        (weight + self.padding) / self.total
    }
}

struct Proportional<'a>(&'a [Row]);

impl ReachKernel<0> for Proportional<'_> {
    #[inline(always)]
    fn tile<S: Simd>(&self, simd: S, tile: ReachTile<0>, above: f64x8<S>) {
        let weights = &self.0[tile.rows];
        let normaliser = Normaliser::new(simd, weights);
        for (reach, weight) in tile.reach.iter_mut().zip(weights) {
            reach.store(above * normaliser.probability(weight.load(simd)));
        }
    }
}

/// Takes the best action everywhere. What a best response gains is the sum, over the player's
/// sequences, of its own reach times how far that action falls short of the best. So tallying that
/// gives the profile's value too, with no second pass.
struct BestResponse;

impl ValueKernel<0> for BestResponse {
    #[inline(always)]
    fn tile<S: Simd>(&self, simd: S, tile: ValueTile<0>, gain: &mut f64x8<S>) -> f64x8<S> {
        let mut best = tile.values[0].load(simd);
        for value in &tile.values[1..] {
            let value = value.load(simd);
            best = value.simd_gt(best).select(value, best);
        }
        for (reach, value) in tile.reach.iter().zip(tile.values) {
            *gain += reach.load(simd) * (best - value.load(simd));
        }
        best
    }
}
