//! What each hand gets from its best pure strategy, for a best response.

use fearless_simd::{Level, f32x8, prelude::*};

use super::{
    BucketShowdown, CARDS, F32x8, PrefixSums, PureStrategies, ReachSums, Run, STRATEGIES, load,
    mix, widen,
};
use crate::poker::kernel::lanes::with_simd;

/// Where `weight` times each hand's value is added, by the hand's index.
pub(in crate::poker) struct BestValues<'a> {
    pub weight: f32,
    /// For the best pure strategies.
    pub best: &'a mut [F32x8],
    /// Unless empty, for the player's own mix of them.
    pub expected: &'a mut [F32x8],
}

#[derive(Default)]
pub(in crate::poker) struct SweepBuffers {
    reach: ReachSums,
    /// For each hand, the best value so far at a decision that takes several sweeps.
    leading: Vec<F32x8>,
}

/// A run whose hands read their values.
struct Reading<'a, S: Simd> {
    run: &'a Run,
    strategies: &'a PureStrategies<'a>,
    /// Whether the sweep goes on with the last one's decision.
    continues: bool,
    reach: &'a [F32x8],
    sums: &'a PrefixSums<'a, S>,
}

impl BucketShowdown {
    /// Adds each hand's value against the opponent's `reach` to `values`.
    pub(in crate::poker) fn best_values(
        &self,
        level: Level,
        reach: &[F32x8],
        sweeps: &[PureStrategies],
        mut values: BestValues,
        SweepBuffers { reach: totals, leading }: &mut SweepBuffers,
    ) {
        leading.resize(leading.len().max(self.hands.len()), F32x8::ZERO);
        with_simd!(level, simd => {
            self.sum_reach(simd, reach, totals);
            let mut continues = false;
            for strategies in sweeps {
                self.sweep(simd, strategies, totals, #[inline(always)] |run, sums| {
                    let reading = Reading { run: &self.runs[run], strategies, continues, reach, sums };
                    self.read(simd, reading, leading, &mut values);
                });
                continues = !strategies.ends_decision;
            }
        })
    }

    #[inline(always)]
    fn read<S: Simd>(
        &self,
        simd: S,
        Reading { run, strategies, continues, reach, sums }: Reading<S>,
        leading: &mut [F32x8],
        results: &mut BestValues,
    ) {
        let (bucket, hands) =
            (&strategies.coefficients[usize::from(run.bucket)], widen(&run.hands));
        let (tie, scale) = (bucket.tie(simd), f32x8::splat(simd, results.weight));
        for (hand, leading) in self.hands[hands.clone()].iter().zip(&mut leading[hands]) {
            let index = usize::from(hand.index);
            let same_hand = reach[index].get(simd);
            let [first, second] = hand.cards.map(|card| &sums.by_card[usize::from(card) % CARDS]);
            let mut values = sums.total;
            for strategy in 0..STRATEGIES {
                // Both cards remove the same hand, so it is put back once.
                let blocked = first[strategy].get(simd) + second[strategy].get(simd);
                values[strategy] = (values[strategy] - blocked) + same_hand * tie[strategy];
            }
            let mut best = if continues { values[0].max(leading.get(simd)) } else { values[0] };
            for value in &values[1..] {
                best = best.max(*value);
            }
            if strategies.ends_decision {
                results.best[index].add(simd, best * scale);
            } else {
                leading.set(best);
            }
            if let Some(expected) = results.expected.get_mut(index) {
                expected.add(simd, mix(values, load(simd, &bucket.probability)) * scale);
            }
        }
    }
}
