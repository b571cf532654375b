//! Every figure here is from an exact best response, which knows nothing of re-solving.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::*;
use crate::Evaluation;
use crate::cfr::Algorithm;
use crate::engine::{Engine, Iterate};
use crate::format::{acpc, poker::HOLDEM};
use crate::poker::abstraction::tests::trained;
use crate::poker::best_response::tests::scoring;
use crate::poker::best_response::{Intervals, Original, Sample, Score, Scoring};
use crate::poker::tests::{assert_alike, random_no_limit, random_rules, saved, stakes};
use crate::poker::{Options, Placement, Simple, Solver, evaluate};

/// Plays at random, by weights that are raised to a `power`. A high one makes it nearly pure.
struct Random {
    seed: u64,
    power: i32,
}

impl Policy for Random {
    fn symmetry(&self) -> SuitGroup {
        SuitGroup::TRIVIAL
    }

    fn rows(&self, at: &PublicState, seat: usize, hands: &[CardSet], to: &mut [f32]) -> Result<()> {
        for (hand, row) in hands.iter().zip(to.chunks_mut(at.betting.entries(seat).max(1))) {
            for (entry, weight) in row.iter_mut().enumerate() {
                let key = [hand.0, at.board.0, at.line.index as u64, (2 * entry + seat) as u64];
                let hash = xxh3_64_with_seed(bytemuck::cast_slice(&key), self.seed);
                *weight = ((hash % 100 + 1) as f32 / 100.0).powi(self.power);
            }
            for entries in at.betting.decisions[seat].iter().map(|decision| decision.entries()) {
                let total: f32 = row[entries.clone()].iter().sum();
                row[entries].iter_mut().for_each(|weight| *weight /= total);
            }
        }
        Ok(())
    }
}

/// A policy for each seat, and no symmetry.
struct Seated<'a>([&'a dyn Policy; 2]);

impl Policy for Seated<'_> {
    fn symmetry(&self) -> SuitGroup {
        SuitGroup::TRIVIAL
    }

    fn rows(&self, at: &PublicState, seat: usize, hands: &[CardSet], to: &mut [f32]) -> Result<()> {
        self.0[seat].rows(at, seat, hands, to)
    }
}

fn resolved<'a>(resolver: &'a Resolver, stored: &'a dyn Policy) -> Resolved<'a> {
    Resolved { resolver, stored, is_stopped: &|| false }
}

fn score(rules: &Rules, stored: &dyn Policy, round: usize) -> Evaluation {
    evaluate(rules, &resolved(&Resolver::new(rules, round, 1 << 26), stored)).unwrap()
}

/// Limit and no-limit games, each with a round to re-solve.
fn games(count: u64) -> impl Iterator<Item = (Rules, usize)> {
    let no_limit = (0..count / 4).map(|seed| Rules { rake: None, ..random_no_limit(seed) });
    let all = (0..count).map(random_rules).chain(no_limit).filter(|rules| rules.rounds.len() > 1);
    all.enumerate().map(|(index, rules)| {
        let round = 1 + index % (rules.rounds.len() - 1);
        (rules, round)
    })
}

/// Neither seat may give up more than before, beyond a ten-thousandth of the stakes.
#[track_caller]
fn assert_safe(rules: &Rules, stored: &dyn Policy, round: usize) -> [f64; 2] {
    let (before, after) = (evaluate(rules, stored).unwrap(), score(rules, stored, round));
    for (old, new) in before.best_response.iter().zip(&after.best_response) {
        assert!(new - old <= 1e-4 * stakes(rules), "{old} to {new} from {round}: {rules:?}");
    }
    [before.exploitability(), after.exploitability()]
}

#[test]
fn poor_strategies_never_get_worse_and_on_the_whole_get_far_better() {
    let mut ratios = Vec::new();
    for (seed, (rules, round)) in (0..).zip(games(40)) {
        let simple = [Simple::Uniform, Simple::AlwaysCall, Simple::AlwaysRaise, Simple::AlwaysFold];
        assert_safe(&rules, &simple[seed as usize % 4], round);
        let random = Random { seed, power: [1, 4, 12][seed as usize % 3] };
        let [before, after] = assert_safe(&rules, &random, round);
        ratios.extend((before > 1e-3 * stakes(&rules)).then_some(after / before));
    }
    assert!(ratios.len() > 20 && ratios.iter().sum::<f64>() < 0.75 * ratios.len() as f64);
}

/// Solving against the expected range alone is worst here: that range says nothing of a best response.
#[test]
fn a_good_seat_stays_good_whatever_it_expects_of_the_other() {
    for (seed, (rules, round)) in (0..).zip(games(24)) {
        let options = Options { algorithm: Algorithm::DcfrPlus, ..Options::default() };
        let mut solver = Solver::new(&rules, &options, None, &Placement::default()).unwrap();
        (0..300).for_each(|_| solver.iterate().unwrap());
        let (good, poor) =
            (saved(&rules, &mut solver, Iterate::Average), Random { seed, power: 12 });
        assert_safe(&rules, &good, round);
        assert_safe(&rules, &Seated([&good, &poor]), round);
    }
}

#[test]
fn it_is_one_strategy_whatever_the_threads_the_cache_and_the_names_of_the_suits() {
    for (rules, round) in games(12) {
        let expected = score(&rules, &Simple::Uniform, round);
        let resolver = Resolver::new(&rules, round, 4 * BASE_BYTES);
        let policy = resolved(&resolver, &Simple::Uniform);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        assert_eq!(pool.install(|| evaluate(&rules, &policy)).unwrap(), expected);
        let on_every_board = evaluate(&rules, &Seated([&policy; 2])).unwrap();
        assert_alike(&on_every_board, &expected, 1e-5 * stakes(&rules), &format!("{rules:?}"));
    }
}

#[test]
fn a_stopped_solve_fails_and_leaves_nothing_behind() {
    let (rules, round) = games(12).next().unwrap();
    let resolver = Resolver::new(&rules, round, 1 << 26);
    let policy = resolved(&resolver, &Simple::Uniform);
    assert!(evaluate(&rules, &Resolved { is_stopped: &|| true, ..policy }).is_err());
    assert_eq!(evaluate(&rules, &policy).unwrap(), score(&rules, &Simple::Uniform, round));
}

/// The exact score of a small game that is re-solved from `round`, and its estimates from 30 seeds.
fn sampled(rules: &Rules, stored: &dyn Policy, round: usize) -> (Evaluation, Vec<Score>) {
    let resolver = Resolver::new(rules, round, usize::MAX);
    let (policy, original) = (&resolved(&resolver, stored), Original { policy: stored, round });
    let scoring = Scoring { original: Some(original), ..scoring(rules, policy) };
    let estimate = |seed| scoring.run(Some(Sample { flops: 12, seed })).unwrap().unwrap();
    (evaluate(rules, policy).unwrap(), (0..30).map(estimate).collect())
}

fn four_rounds() -> Rules {
    let deck = HOLDEM.replace("Ranks = 13", "Ranks = 4").replace("Suits = 4", "Suits = 2");
    let text = deck.replace("3 4 4 4", "1 1 0 1").replace("0 3 1 1", "0 2 1 0");
    acpc::parse(&text, "small.game").unwrap()
}

/// At 95%, more than 4 misses in 30 has a chance of 1.6%.
#[test]
fn sampled_intervals_hold_the_exact_figures_of_a_trained_strategy() {
    let rules = &four_rounds();
    let stored = &trained(rules, 2, 20).policy().unwrap();
    for round in 1..4 {
        let (exact, scores) = sampled(rules, stored, round);
        let misses = |ends: fn(Intervals) -> [f64; 2], exact: f64| {
            let all = scores.iter().map(|score| ends(score.intervals.unwrap()));
            all.filter(|&[low, high]| exact < low || high < exact).count()
        };
        assert!(misses(|of| of.exploitability, exact.exploitability()) <= 4, "{round}");
        assert!(misses(|of| of.value, exact.value[0]) <= 4, "{round}");
    }
}

#[test]
fn sampled_figures_are_those_of_the_re_solve_and_not_of_the_stored_strategy() {
    let rules = &four_rounds();
    let before = evaluate(rules, &Simple::Uniform).unwrap().exploitability();
    for round in 1..4 {
        let (exact, scores) = sampled(rules, &Simple::Uniform, round);
        for figure in [Evaluation::exploitability, |of: &Evaluation| of.value[0]] {
            let mean = scores.iter().map(|score| figure(&score.evaluation)).sum::<f64>() / 30.0;
            let gain = before - exact.exploitability();
            assert!((mean - figure(&exact)).abs() < gain / 3.0, "{round}: {mean}, {exact:?}");
        }
    }
}
