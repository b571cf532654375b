//! Regret rules written by users.

use fearless_simd::{Simd, SimdBase, f64x8};

use super::kernels::expected;
use crate::tree::{ValueKernel, ValueTile, normalise};

/// A rule that turns the regrets of one information set into its next strategy.
///
/// This is CFR+:
///
/// ```
/// use counterfold::cfr::{Decision, RegretRule, Solver};
/// use counterfold::{game::Kuhn, tree::Tree};
///
/// struct Clipped;
///
/// impl RegretRule for Clipped {
///     fn update(&self, decision: &mut Decision) {
///         for (regret, instant) in decision.regrets.iter_mut().zip(decision.instant) {
///             *regret = (*regret + instant).max(0.0);
///         }
///         decision.strategy.copy_from_slice(decision.regrets);
///     }
///
///     fn average_weight(&self, iteration: u64) -> f64 {
///         iteration as f64
///     }
/// }
///
/// let mut solver = Solver::with_rule(Tree::compile(&Kuhn::default(), 1 << 30)?, Clipped);
/// solver.run(1000);
/// assert!(solver.evaluation().exploitability() < 1e-4);
/// # Ok::<(), counterfold::Error>(())
/// ```
pub trait RegretRule: Send + Sync {
    /// Updates one information set that has two actions or more. It is called once an iteration for
    /// each, in no set order and perhaps from several threads.
    fn update(&self, decision: &mut Decision);

    /// The weight in the average of the strategy played in `iteration`, counted from 1. It must be
    /// finite and not negative. By default all iterations weigh the same.
    fn average_weight(&self, _iteration: u64) -> f64 {
        1.0
    }
}

/// One information set in one iteration. Each slice has a number for each action.
#[derive(Debug)]
#[non_exhaustive]
pub struct Decision<'a> {
    /// The iteration, counted from 1.
    pub iteration: u64,
    /// The counterfactual value of each action.
    pub values: &'a [f64],
    /// This iteration's regrets: each action's value less that of the strategy just played.
    pub instant: &'a [f64],
    /// The cumulative regrets, which start at zero and which only the rule changes.
    pub regrets: &'a mut [f64],
    /// A second table for the rule's own use, which starts at zero.
    pub memory: &'a mut [f64],
    /// The strategy just played, to be replaced by weights for the next. Play is in proportion to
    /// the positive weights, and uniform if there are none or their sum is not finite.
    pub strategy: &'a mut [f64],
}

/// Shows a tile to a [`RegretRule`] lane by lane.
pub(super) struct LaneByLane<'a> {
    pub rule: &'a dyn RegretRule,
    pub iteration: u64,
}

impl ValueKernel<3> for LaneByLane<'_> {
    #[inline(always)]
    fn tile<S: Simd>(&self, simd: S, tile: ValueTile<3>, _tally: &mut f64x8<S>) -> f64x8<S> {
        let value = expected(simd, tile.tables[1], tile.values);
        self.update(tile, value.as_slice());
        value
    }
}

impl LaneByLane<'_> {
    /// The tables are the regrets, the strategy and the rule's memory.
    fn update(&self, mut tile: ValueTile<3>, set_values: &[f64]) {
        let actions = tile.values.len();
        let mut buffer = vec![0.0; 5 * actions];
        let (values, rest) = buffer.split_at_mut(actions);
        let (instant, own) = rest.split_at_mut(actions);
        for (lane, set_value) in set_values.iter().enumerate().take(tile.infosets) {
            for (action, row) in tile.values.iter().enumerate() {
                (values[action], instant[action]) = (row.0[lane], row.0[lane] - set_value);
            }
            let rows = tile.tables.iter().flat_map(|table| table.iter());
            own.iter_mut().zip(rows).for_each(|(number, row)| *number = row.0[lane]);
            let (regrets, rest) = own.split_at_mut(actions);
            let (strategy, memory) = rest.split_at_mut(actions);
            let iteration = self.iteration;
            self.rule.update(&mut Decision {
                iteration,
                values,
                instant,
                regrets,
                memory,
                strategy,
            });
            normalise(strategy);
            let rows = tile.tables.iter_mut().flat_map(|table| table.iter_mut());
            rows.zip(&*own).for_each(|(row, number)| row.0[lane] = *number);
        }
    }
}
