//! What each pure strategy is worth to all the hands of a bucket together, for training.
//!
//! A sum over a run's hands needs only their cards, so the work for each hand is shared by all the
//! pure strategies.

use fearless_simd::{Level, f32x8, prelude::*};

use super::{
    BucketShowdown, CARDS, Coefficients, F32x8, PrefixSums, PureStrategies, ReachSums, STRATEGIES,
    load, mix, widen, zeroed,
};
use crate::poker::kernel::lanes::with_simd;

/// The weight of each of the player's own hands, and its totals for each share and run.
pub(in crate::poker) struct OwnWeights {
    hands: Vec<f32>,
    shares: Vec<f32>,
    runs: Vec<f32>,
    buckets: usize,
}

/// The results of [`BucketShowdown::bucket_values`], and room to find them.
#[derive(Default)]
pub(in crate::poker) struct BucketValues {
    /// The weighted values of each pure strategy, laid out `[sweep][bucket]`.
    pub strategies: Vec<[F32x8; STRATEGIES]>,
    /// The opponent's reach in each bucket.
    pub reach: Vec<F32x8>,
    totals: ReachSums,
    mixed: MixedTerms,
}

/// The terms of the hands' values, under the player's own mix of the pure strategies.
#[derive(Default)]
struct MixedTerms {
    shares: Vec<F32x8>,
    runs: Vec<RunTerms>,
}

#[derive(Clone, Copy, Default)]
struct RunTerms {
    total: F32x8,
    tie: F32x8,
    /// The sum of each hand's own weight times the opponent's reach with the same hand.
    same_hands: F32x8,
}

impl BucketShowdown {
    /// `weights` are by the hands' indices.
    pub(in crate::poker) fn own_weights(&self, weights: &[f32]) -> OwnWeights {
        let hands: Vec<_> =
            self.hands.iter().map(|hand| weights[usize::from(hand.index)]).collect();
        let mut shares = vec![0.0; self.cards.len()];
        for (hand, weight) in self.hands.iter().zip(&hands) {
            hand.shares.iter().for_each(|&share| shares[usize::from(share)] += weight);
        }
        let runs = self.runs.iter().map(|run| hands[widen(&run.hands)].iter().sum()).collect();
        let buckets = self.runs.iter().map(|run| usize::from(run.bucket) + 1).fold(0, usize::max);
        OwnWeights { hands, shares, runs, buckets }
    }

    /// Finds each bucket's values against the opponent's `reach`. Sets `expected`, by the hands'
    /// indices, to each hand's value under the player's own mix of the pure strategies.
    pub(in crate::poker) fn bucket_values(
        &self,
        level: Level,
        reach: &[F32x8],
        own: &OwnWeights,
        sweeps: &[PureStrategies],
        expected: &mut [F32x8],
        results: &mut BucketValues,
    ) {
        let BucketValues { strategies: values, reach: by_bucket, totals, mixed } = results;
        with_simd!(level, simd => {
            values.clear();
            values.resize(sweeps.len() * own.buckets, [F32x8::ZERO; STRATEGIES]);
            self.sum_reach(simd, reach, totals);
            let by_bucket = zeroed(by_bucket, own.buckets);
            for (run, total) in self.runs.iter().zip(&totals.runs) {
                by_bucket[usize::from(run.bucket)].add(simd, total.get(simd));
            }
            self.begin(simd, reach, own, mixed);
            for (strategies, values) in sweeps.iter().zip(values.chunks_mut(own.buckets.max(1))) {
                self.sweep(simd, strategies, totals, #[inline(always)] |run, sums| {
                    let bucket = usize::from(self.runs[run].bucket);
                    let coefficients = &strategies.coefficients[bucket];
                    let found = self.run_values(simd, run, own, coefficients, sums, mixed);
                    for strategy in 0..STRATEGIES {
                        values[bucket][strategy].add(simd, found[strategy]);
                    }
                });
            }
            self.finish(simd, reach, mixed, expected);
        })
    }

    #[inline(always)]
    fn begin<S: Simd>(&self, simd: S, reach: &[F32x8], own: &OwnWeights, mixed: &mut MixedTerms) {
        zeroed(&mut mixed.shares, self.cards.len());
        mixed.runs.clear();
        for run in &self.runs {
            let (hands, mut sum) = (widen(&run.hands), f32x8::splat(simd, 0.0));
            for (hand, &weight) in self.hands[hands.clone()].iter().zip(&own.hands[hands]) {
                sum += reach[usize::from(hand.index)].get(simd) * weight;
            }
            mixed.runs.push(RunTerms { same_hands: F32x8::of(sum), ..RunTerms::default() });
        }
    }

    /// The weighted values of a run. Adds its terms to `mixed`.
    #[inline(always)]
    fn run_values<S: Simd>(
        &self,
        simd: S,
        run: usize,
        own: &OwnWeights,
        coefficients: &Coefficients,
        sums: &PrefixSums<S>,
        mixed: &mut MixedTerms,
    ) -> [f32x8<S>; STRATEGIES] {
        let (probabilities, tie) = (load(simd, &coefficients.probability), coefficients.tie(simd));
        let (terms, mut values) = (&mut mixed.runs[run], sums.total);
        terms.total.add(simd, mix(sums.total, probabilities));
        terms.tie.add(simd, mix(tie, probabilities));
        for strategy in 0..STRATEGIES {
            // Both cards remove the same hand, so it is put back once.
            values[strategy] =
                values[strategy] * own.runs[run] + terms.same_hands.get(simd) * tie[strategy];
        }
        let shares = widen(&self.runs[run].shares);
        let weighted = self.cards[shares.clone()].iter().zip(&own.shares[shares.clone()]);
        for ((&card, &weight), term) in weighted.zip(&mut mixed.shares[shares]) {
            let blocked = load(simd, &sums.by_card[usize::from(card) % CARDS]);
            term.add(simd, mix(blocked, probabilities));
            for strategy in 0..STRATEGIES {
                values[strategy] -= blocked[strategy] * weight;
            }
        }
        values
    }

    #[inline(always)]
    fn finish<S: Simd>(
        &self,
        simd: S,
        reach: &[F32x8],
        mixed: &MixedTerms,
        expected: &mut [F32x8],
    ) {
        for (run, terms) in self.runs.iter().zip(&mixed.runs) {
            let (total, tie) = (terms.total.get(simd), terms.tie.get(simd));
            for hand in &self.hands[widen(&run.hands)] {
                let index = usize::from(hand.index);
                let [first, second] = hand.shares.map(|share| &mixed.shares[usize::from(share)]);
                let blocked = first.get(simd) + second.get(simd);
                expected[index].set((total - blocked) + reach[index].get(simd) * tie);
            }
        }
    }
}
