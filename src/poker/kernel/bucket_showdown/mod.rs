//! The [showdown sweep](super::showdown) for an opponent who plays by buckets, with a betting line
//! in each lane.
//!
//! All hands of a bucket bet alike, so one sweep can value a player's whole *pure strategy* for the
//! round, such as "bet, and fold if raised", in place of one showdown. Against that strategy, each
//! unit of the opponent's reach in a bucket pays `low` to a weaker hand, `low + step` to an equal one
//! and `low + 2 * step` to a stronger one. The sweep first adds all the reach times `low` to its
//! totals. Then it goes up the tie groups, and adds a group's reach times `step` once before it reads
//! that group's hands and once after. Cards are removed as in the other sweep.
//!
//! For example, we have 1 in the pot and bet 1, and a bucket folds half the time and else calls. It
//! pays 0.5 * 1 - 0.5 * 2 = -0.5 to a weaker hand, 0.5 to an equal one and 1.5 to a stronger one. So
//! its `low` is -0.5 and its `step` is 1.
//!
//! Hands of one strength and bucket are added up once for all the pure strategies, and nothing needs
//! transposing, which makes this several times faster than the other sweep.

mod best_values;
mod bucket_values;
#[cfg(test)]
mod tests;

use std::ops::Range;

use fearless_simd::{f32x8, prelude::*};

use super::f32x8::{F32x8, zeroed};

pub(in crate::poker) use best_values::{BestValues, SweepBuffers};
pub(in crate::poker) use bucket_values::{BucketValues, OwnWeights};

/// The pure strategies that one sweep values.
pub(in crate::poker) const STRATEGIES: usize = 5;
/// Every card's number is below this.
const CARDS: usize = 64;

/// One bucket's numbers, for each pure strategy.
#[derive(Clone, Copy, Default)]
pub(in crate::poker) struct Coefficients {
    pub low: [F32x8; STRATEGIES],
    pub step: [F32x8; STRATEGIES],
    /// How often the player's own hands in this bucket play the strategy.
    pub probability: [F32x8; STRATEGIES],
}

impl Coefficients {
    /// What the bucket pays to an equal hand.
    #[inline(always)]
    fn tie<S: Simd>(&self, simd: S) -> [f32x8<S>; STRATEGIES] {
        let mut tie = load(simd, &self.low);
        for (tie, step) in tie.iter_mut().zip(&self.step) {
            *tie += step.get(simd);
        }
        tie
    }
}

/// A hand, as it is given to [`BucketShowdown::new`].
#[derive(Clone, Copy, Debug)]
pub(in crate::poker) struct RankedHand {
    pub strength: u32,
    pub bucket: u16,
    /// Two different cards. No other hand has both.
    pub cards: [u8; 2],
    /// Where its reach is read and its values are added.
    pub index: u16,
}

#[derive(Clone, Copy)]
struct Hand {
    cards: [u8; 2],
    index: u16,
    /// Its run's shares for the two cards.
    shares: [u16; 2],
}

/// Hands of one strength and bucket. Each card among them has a *share*: their reach with that card.
struct Run {
    bucket: u16,
    hands: Range<u16>,
    shares: Range<u16>,
    ends_tie_group: bool,
}

/// Up to 32,767 hands, from the weakest up.
pub(in crate::poker) struct BucketShowdown {
    hands: Vec<Hand>,
    runs: Vec<Run>,
    /// The card of each share.
    cards: Vec<u8>,
}

/// The pure strategies of one sweep. They all start at the same first decision of the player.
pub(in crate::poker) struct PureStrategies<'a> {
    /// By bucket.
    pub coefficients: &'a [Coefficients],
    /// Whether they are the last of that decision. Otherwise the next sweep has more.
    pub ends_decision: bool,
}

/// The opponent's reach, added up for each share and run.
#[derive(Default)]
struct ReachSums {
    shares: Vec<F32x8>,
    runs: Vec<F32x8>,
}

/// What the opponent's hands pay at this point of the sweep, for each pure strategy: all of them,
/// and those with each card.
struct PrefixSums<'a, S: Simd> {
    total: [f32x8<S>; STRATEGIES],
    by_card: &'a mut [[F32x8; STRATEGIES]; CARDS],
}

impl BucketShowdown {
    /// `ranked` is in rising order of strength, and best also of bucket.
    pub(in crate::poker) fn new(ranked: &[RankedHand]) -> Self {
        let (mut runs, mut cards) = (Vec::new(), Vec::with_capacity(ranked.len()));
        let mut hands = Vec::with_capacity(ranked.len());
        // One more than the latest share of each card.
        let mut latest = [0u16; CARDS];
        let key = |hand: &RankedHand| (hand.strength, hand.bucket);
        for run in ranked.chunk_by(|one, next| key(one) == key(next)) {
            let (first_hand, first_share) = (hands.len() as u16, cards.len() as u16);
            for hand in run {
                let shares = hand.cards.map(|card| {
                    let latest = &mut latest[usize::from(card)];
                    if *latest <= first_share {
                        cards.push(card);
                        *latest = cards.len() as u16;
                    }
                    *latest - 1
                });
                hands.push(Hand { cards: hand.cards, index: hand.index, shares });
            }
            let next = ranked.get(hands.len());
            runs.push(Run {
                bucket: run[0].bucket,
                hands: first_hand..hands.len() as u16,
                shares: first_share..cards.len() as u16,
                ends_tie_group: next.is_none_or(|next| next.strength != run[0].strength),
            });
        }
        Self { hands, runs, cards }
    }

    /// Shows `read` each run, by number, with what all the hands pay to those of its strength.
    #[inline(always)]
    fn sweep<S: Simd>(
        &self,
        simd: S,
        strategies: &PureStrategies,
        reach: &ReachSums,
        mut read: impl FnMut(usize, &PrefixSums<S>),
    ) {
        let by_card = &mut [[F32x8::ZERO; STRATEGIES]; CARDS];
        let sums = &mut PrefixSums { total: [f32x8::splat(simd, 0.0); STRATEGIES], by_card };
        let low = |bucket: usize| &strategies.coefficients[bucket].low;
        let step = |bucket: usize| &strategies.coefficients[bucket].step;
        self.add_runs(simd, 0..self.runs.len(), low, reach, sums);
        let mut first = 0;
        for last in (0..self.runs.len()).filter(|&run| self.runs[run].ends_tie_group) {
            self.add_runs(simd, first..last + 1, step, reach, sums);
            for run in first..last + 1 {
                read(run, sums);
            }
            if last + 1 < self.runs.len() {
                self.add_runs(simd, first..last + 1, step, reach, sums);
            }
            first = last + 1;
        }
    }

    #[inline(always)]
    fn sum_reach<S: Simd>(&self, simd: S, reach: &[F32x8], sums: &mut ReachSums) {
        let shares = zeroed(&mut sums.shares, self.cards.len());
        sums.runs.resize(self.runs.len(), F32x8::ZERO);
        for (run, total) in self.runs.iter().zip(&mut sums.runs) {
            let mut sum = f32x8::splat(simd, 0.0);
            for hand in &self.hands[widen(&run.hands)] {
                let reach = reach[usize::from(hand.index)].get(simd);
                sum += reach;
                shares[usize::from(hand.shares[0])].add(simd, reach);
                shares[usize::from(hand.shares[1])].add(simd, reach);
            }
            total.set(sum);
        }
    }

    /// Adds the reach of `runs`, times their buckets' `factors`, to `sums`.
    #[inline(always)]
    fn add_runs<'a, S: Simd>(
        &self,
        simd: S,
        runs: Range<usize>,
        factors: impl Fn(usize) -> &'a [F32x8; STRATEGIES],
        reach: &ReachSums,
        sums: &mut PrefixSums<S>,
    ) {
        for (run, whole) in self.runs[runs.clone()].iter().zip(&reach.runs[runs]) {
            let factors = load(simd, factors(run.bucket.into()));
            for (total, factor) in sums.total.iter_mut().zip(&factors) {
                *total += whole.get(simd) * *factor;
            }
            let shares = widen(&run.shares);
            for (&card, share) in self.cards[shares.clone()].iter().zip(&reach.shares[shares]) {
                let (sums, share) = (&mut sums.by_card[usize::from(card) % CARDS], share.get(simd));
                for strategy in 0..STRATEGIES {
                    sums[strategy].add(simd, share * factors[strategy]);
                }
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, stored: &[F32x8; STRATEGIES]) -> [f32x8<S>; STRATEGIES] {
    let mut vectors = [f32x8::splat(simd, 0.0); STRATEGIES];
    for strategy in 0..STRATEGIES {
        vectors[strategy] = stored[strategy].get(simd);
    }
    vectors
}

#[inline(always)]
fn mix<S: Simd>(values: [f32x8<S>; STRATEGIES], weights: [f32x8<S>; STRATEGIES]) -> f32x8<S> {
    let mut mean = values[0] * weights[0];
    for strategy in 1..STRATEGIES {
        mean += values[strategy] * weights[strategy];
    }
    mean
}

#[inline(always)]
fn widen(range: &Range<u16>) -> Range<usize> {
    range.start.into()..range.end.into()
}
