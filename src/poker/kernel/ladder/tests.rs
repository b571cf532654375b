//! The ladder against comparing every pair of items, on every instruction set that the machine has.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::poker::kernel::octet::PROBLEMS;
use crate::system::simd::levels;

const KINDS: usize = 3;
/// The first choice has ten options, and the second five.
const ENDS_CHOICE: [bool; 3] = [false, true, true];

struct Case {
    entrants: Vec<Entrant>,
    weights: Vec<Octet>,
    rates: Vec<Rates>,
}

impl Case {
    fn new(seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let pairs = (55..64).flat_map(|high| (55..high).map(move |low| [low, high]));
        let mut entrant = |(place, tags)| {
            let (rank, kind) = (random.random_range(0..5), random.random_range(0..KINDS as u16));
            Entrant { rank, kind, tags, place }
        };
        let mut entrants: Vec<_> = (0..).zip(pairs).map(&mut entrant).collect();
        entrants.sort_by_key(|entrant| (entrant.rank, entrant.kind));
        let mut octet = |least| Octet(std::array::from_fn(|_| random.random_range(least..1.0)));
        let weights = entrants.iter().map(|_| octet(0.0)).collect();
        let mut options = || std::array::from_fn(|_| octet(-1.0));
        let rates = |_| Rates { low: options(), step: options(), chance: options() };
        Self { entrants, weights, rates: (0..ENDS_CHOICE.len() * KINDS).map(rates).collect() }
    }

    fn menus(&self) -> Vec<Menu<'_>> {
        let menus = self.rates.chunks(KINDS).zip(ENDS_CHOICE);
        menus.map(|(rates, ends_choice)| Menu { rates, ends_choice }).collect()
    }

    /// The value of each menu's options in turn.
    fn values(&self, taker: &Entrant, lane: usize) -> Vec<f32> {
        let value = |index: usize| {
            let met = self.entrants.iter();
            let met = met.filter(|giver| giver.tags.iter().all(|tag| !taker.tags.contains(tag)));
            let worth = |giver: &Entrant| {
                let rates = &self.rates[index / OPTIONS * KINDS + usize::from(giver.kind)];
                let [low, step] = [rates.low, rates.step].map(|rate| rate[index % OPTIONS].0[lane]);
                let steps = f32::from(taker.rank.cmp(&giver.rank) as i8 + 1);
                self.weights[usize::from(giver.place)].0[lane] * (low + steps * step)
            };
            met.map(worth).sum()
        };
        (0..ENDS_CHOICE.len() * OPTIONS).map(value).collect()
    }

    fn expected(&self, taker: &Entrant, lane: usize) -> f32 {
        let rates = self.rates.iter().skip(taker.kind.into()).step_by(KINDS);
        let chances = rates.flat_map(|rates| rates.chance).map(|chance| chance.0[lane]);
        chances.zip(self.values(taker, lane)).map(|(chance, value)| chance * value).sum()
    }
}

#[track_caller]
fn assert_close(found: f32, plain: f32, level: &str) {
    assert!((found - plain).abs() < 2e-4, "{level}: {found} against {plain}");
}

#[test]
fn a_climb_finds_each_items_best_and_expected_value() {
    for (seed, (name, level)) in (0..6).zip(levels().into_iter().cycle()) {
        let case = Case::new(seed);
        let [mut best, mut expected] = [(); 2].map(|()| vec![Octet::ZERO; case.entrants.len()]);
        let tally = Tally { weight: 0.5, best: &mut best, expected: &mut expected };
        let ladder = Ladder::new(&case.entrants);
        ladder.climb(level, &case.weights, &case.menus(), tally, &mut Foothold::default());
        for (taker, lane) in case.entrants.iter().flat_map(|e| (0..PROBLEMS).map(move |l| (e, l))) {
            let (values, place) = (case.values(taker, lane), usize::from(taker.place));
            let most = |choice: &[f32]| choice.iter().copied().fold(f32::MIN, f32::max);
            let plain: f32 = values.chunks(2 * OPTIONS).map(most).sum();
            assert_close(best[place].0[lane], 0.5 * plain, name);
            assert_close(expected[place].0[lane], 0.5 * case.expected(taker, lane), name);
        }
    }
}

#[test]
fn an_appraisal_adds_up_each_kinds_values() {
    let mut found = Appraisal::default();
    for (seed, (name, level)) in (0..6).zip(levels().into_iter().cycle()) {
        let case = Case::new(seed);
        let counts: Vec<_> = (0..case.entrants.len()).map(|at| (at % 4) as f32 / 3.0).collect();
        let (ladder, mut expected) = (Ladder::new(&case.entrants), case.weights.clone());
        let weights = (&case.weights[..], &ladder.census(&counts));
        ladder.appraise(level, weights, (&case.menus(), KINDS), &mut expected, &mut found);
        for (kind, lane) in (0..KINDS).flat_map(|kind| (0..PROBLEMS).map(move |l| (kind, l))) {
            let (mut sums, mut mass) = ([0.0; ENDS_CHOICE.len() * OPTIONS], 0.0);
            for taker in case.entrants.iter().filter(|taker| usize::from(taker.kind) == kind) {
                let place = usize::from(taker.place);
                assert_close(expected[place].0[lane], case.expected(taker, lane), name);
                let values = sums.iter_mut().zip(case.values(taker, lane));
                values.for_each(|(sum, value)| *sum += counts[place] * value);
                mass += case.weights[place].0[lane];
            }
            assert_close(found.masses[kind].0[lane], mass, name);
            let options = found.options.iter().skip(kind).step_by(KINDS).flatten();
            options.zip(sums).for_each(|(option, sum)| assert_close(option.0[lane], sum, name));
        }
    }
}
