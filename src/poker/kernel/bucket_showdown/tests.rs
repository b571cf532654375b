//! The bucketed showdown against comparing every pair of hands, on every instruction set that the machine has.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::poker::kernel::f32x8::LINE_LANES;
use crate::system::simd::levels;

const BUCKETS: usize = 3;
/// The first decision has ten strategies, and the second five.
const ENDS_DECISION: [bool; 3] = [false, true, true];

struct Case {
    hands: Vec<RankedHand>,
    reach: Vec<F32x8>,
    coefficients: Vec<Coefficients>,
}

impl Case {
    fn new(seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let pairs = (55..64).flat_map(|high| (55..high).map(move |low| [low, high]));
        let mut hand = |(index, cards)| {
            let (strength, bucket) =
                (random.random_range(0..5), random.random_range(0..BUCKETS as u16));
            RankedHand { strength, bucket, cards, index }
        };
        let mut hands: Vec<_> = (0..).zip(pairs).map(&mut hand).collect();
        hands.sort_by_key(|hand| (hand.strength, hand.bucket));
        let mut vector = |least| F32x8(std::array::from_fn(|_| random.random_range(least..1.0)));
        let reach = hands.iter().map(|_| vector(0.0)).collect();
        let mut strategies = || std::array::from_fn(|_| vector(-1.0));
        let coefficients =
            |_| Coefficients { low: strategies(), step: strategies(), probability: strategies() };
        Self {
            hands,
            reach,
            coefficients: (0..ENDS_DECISION.len() * BUCKETS).map(coefficients).collect(),
        }
    }

    fn sweeps(&self) -> Vec<PureStrategies<'_>> {
        let sweeps = self.coefficients.chunks(BUCKETS).zip(ENDS_DECISION);
        sweeps
            .map(|(coefficients, ends_decision)| PureStrategies { coefficients, ends_decision })
            .collect()
    }

    /// The value of each sweep's strategies in turn.
    fn values(&self, own: &RankedHand, lane: usize) -> Vec<f32> {
        let value = |index: usize| {
            let met = self.hands.iter();
            let met = met.filter(|other| other.cards.iter().all(|card| !own.cards.contains(card)));
            let paid = |other: &RankedHand| {
                let coefficients =
                    &self.coefficients[index / STRATEGIES * BUCKETS + usize::from(other.bucket)];
                let [low, step] = [coefficients.low, coefficients.step]
                    .map(|factor| factor[index % STRATEGIES].0[lane]);
                let steps = f32::from(own.strength.cmp(&other.strength) as i8 + 1);
                self.reach[usize::from(other.index)].0[lane] * (low + steps * step)
            };
            met.map(paid).sum()
        };
        (0..ENDS_DECISION.len() * STRATEGIES).map(value).collect()
    }

    fn expected(&self, own: &RankedHand, lane: usize) -> f32 {
        let coefficients = self.coefficients.iter().skip(own.bucket.into()).step_by(BUCKETS);
        let probabilities = coefficients
            .flat_map(|coefficients| coefficients.probability)
            .map(|probability| probability.0[lane]);
        probabilities
            .zip(self.values(own, lane))
            .map(|(probability, value)| probability * value)
            .sum()
    }
}

#[track_caller]
fn assert_close(found: f32, plain: f32, level: &str) {
    assert!((found - plain).abs() < 2e-4, "{level}: {found} against {plain}");
}

#[test]
fn each_hand_gets_its_best_and_expected_value() {
    for (seed, (name, level)) in (0..6).zip(levels().into_iter().cycle()) {
        let case = Case::new(seed);
        let [mut best, mut expected] = [(); 2].map(|()| vec![F32x8::ZERO; case.hands.len()]);
        let values = BestValues { weight: 0.5, best: &mut best, expected: &mut expected };
        let showdown = BucketShowdown::new(&case.hands);
        showdown.best_values(
            level,
            &case.reach,
            &case.sweeps(),
            values,
            &mut SweepBuffers::default(),
        );
        for (own, lane) in case.hands.iter().flat_map(|e| (0..LINE_LANES).map(move |l| (e, l))) {
            let (values, index) = (case.values(own, lane), usize::from(own.index));
            let most = |decision: &[f32]| decision.iter().copied().fold(f32::MIN, f32::max);
            let plain: f32 = values.chunks(2 * STRATEGIES).map(most).sum();
            assert_close(best[index].0[lane], 0.5 * plain, name);
            assert_close(expected[index].0[lane], 0.5 * case.expected(own, lane), name);
        }
    }
}

#[test]
fn each_bucket_gets_the_sum_of_its_hands_values() {
    let mut found = BucketValues::default();
    for (seed, (name, level)) in (0..6).zip(levels().into_iter().cycle()) {
        let case = Case::new(seed);
        let weights: Vec<_> = (0..case.hands.len()).map(|at| (at % 4) as f32 / 3.0).collect();
        let (showdown, mut expected) = (BucketShowdown::new(&case.hands), case.reach.clone());
        let own = showdown.own_weights(&weights);
        showdown.bucket_values(level, &case.reach, &own, &case.sweeps(), &mut expected, &mut found);
        for (bucket, lane) in
            (0..BUCKETS).flat_map(|bucket| (0..LINE_LANES).map(move |l| (bucket, l)))
        {
            let (mut sums, mut reach) = ([0.0; ENDS_DECISION.len() * STRATEGIES], 0.0);
            for own in case.hands.iter().filter(|own| usize::from(own.bucket) == bucket) {
                let index = usize::from(own.index);
                assert_close(expected[index].0[lane], case.expected(own, lane), name);
                let values = sums.iter_mut().zip(case.values(own, lane));
                values.for_each(|(sum, value)| *sum += weights[index] * value);
                reach += case.reach[index].0[lane];
            }
            assert_close(found.reach[bucket].0[lane], reach, name);
            let strategies = found.strategies.iter().skip(bucket).step_by(BUCKETS).flatten();
            strategies
                .zip(sums)
                .for_each(|(strategy, sum)| assert_close(strategy.0[lane], sum, name));
        }
    }
}
