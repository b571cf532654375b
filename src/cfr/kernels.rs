//! The arithmetic of an iteration, for eight information sets at once.

use fearless_simd::{f64x8, i64x8, prelude::*};

use super::Discounts;
use crate::tree::{Normaliser, ReachKernel, ReachTile, Row, ValueKernel, ValueTile};

/// Zeroes the regrets under `least` in size, which discounts are taking toward the denormal numbers,
/// on which arithmetic is slow.
pub(super) fn flush_tiny(regrets: &mut [f64], least: f64) {
    for regret in regrets {
        *regret = if regret.abs() < least { 0.0 } else { *regret };
    }
}

/// The value of a tile's information sets under `strategy`.
#[inline(always)]
pub(super) fn expected<S: Simd>(simd: S, strategy: &[Row], values: &[Row]) -> f64x8<S> {
    let mut sum = strategy[0].load(simd) * values[0].load(simd);
    for (probability, value) in strategy[1..].iter().zip(&values[1..]) {
        sum += probability.load(simd) * value.load(simd);
    }
    sum
}

#[inline(always)]
fn are_zero<S: Simd>(simd: S, rows: &[Row]) -> bool {
    let mut bits = i64x8::splat(simd, 0);
    for row in rows {
        bits |= row.load(simd).bitcast::<i64x8<S>>();
    }
    bits.simd_eq(0).all_true()
}

/// A built-in rule. It updates the regrets and the strategy.
pub(super) struct RegretMatching {
    pub discounts: Discounts,
    pub predictive: bool,
    /// Whether a tile is left as it is if all its values are zero, as where the others never go.
    pub skips_zeros: bool,
}

impl ValueKernel<2> for RegretMatching {
    #[inline(always)]
    fn tile<S: Simd>(&self, simd: S, tile: ValueTile<2>, _tally: &mut f64x8<S>) -> f64x8<S> {
        let [regrets, strategy] = tile.tables;
        let zero = f64x8::splat(simd, 0.0);
        let positive = f64x8::splat(simd, self.discounts.positive);
        let negative = f64x8::splat(simd, self.discounts.negative);
        if self.skips_zeros && are_zero(simd, tile.values) {
            return zero;
        }
        let value = expected(simd, strategy, tile.values);
        for ((regret, weight), action) in regrets.iter_mut().zip(&mut *strategy).zip(tile.values) {
            let instant = action.load(simd) - value;
            let sum = regret.load(simd) + instant;
            let discount = sum.bitcast::<i64x8<S>>().simd_lt(0).select(negative, positive);
            // Adding zero turns the -0 of a clipped regret into 0.
            let kept = sum * discount + zero;
            regret.store(kept);
            weight.store(if self.predictive { kept + instant } else { kept }.max(zero));
        }
        let normaliser = Normaliser::new(simd, strategy);
        for weight in strategy {
            weight.store(normaliser.probability(weight.load(simd)));
        }
        value
    }
}

/// Adds the reach just played to the sums, and replaces it by that of the new strategy.
pub(super) struct Averaging<'a> {
    pub strategy: &'a [Row],
    /// The factor on the old sums.
    pub keep: f64,
    /// The factor on the reach just played.
    pub weight: f64,
}

impl ReachKernel<1> for Averaging<'_> {
    #[inline(always)]
    fn tile<S: Simd>(&self, simd: S, tile: ReachTile<1>, above: f64x8<S>) {
        let [sums] = tile.tables;
        let strategy = &self.strategy[tile.rows];
        for ((reach, sum), probability) in tile.reach.iter_mut().zip(sums).zip(strategy) {
            sum.store(sum.load(simd) * self.keep + reach.load(simd) * self.weight);
            reach.store(above * probability.load(simd));
        }
    }
}
