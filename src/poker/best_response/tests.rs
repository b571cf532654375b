use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use super::*;
use crate::Result;
use crate::format::{acpc, poker::HOLDEM};
use crate::game::poker::cards::CardSet;
use crate::game::poker::rules::Rules;
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::tests::{assert_alike, random_rules, stakes};
use crate::poker::{Locks, Policy, PublicState, Simple, Tile};
use crate::watch::Watch;

fn small_holdem(rounds: &str) -> Rules {
    let text = HOLDEM
        .replace("Ranks = 13", "Ranks = 5")
        .replace("Suits = 4", "Suits = 2")
        .replace("3 4 4 4", "2 1 0 1");
    acpc::parse(&text.replace("Rounds = 4", rounds), "small.game").unwrap()
}

fn score(rules: &Rules, policy: &dyn Policy, sample: Option<Sample>) -> Score {
    scoring(rules, policy).run(sample).unwrap().unwrap()
}

pub(in crate::poker) fn scoring<'a>(rules: &'a Rules, policy: &'a dyn Policy) -> Scoring<'a> {
    Scoring { rules, policy, original: None, by_round: false, identity: None, watch: Watch::NONE }
}

/// Holds both players to `policy` before `round`.
struct LockedBefore<'a> {
    policy: &'a dyn Policy,
    round: usize,
}

impl Locks for LockedBefore<'_> {
    fn symmetry(&self) -> SuitGroup {
        self.policy.symmetry()
    }

    fn touches(&self, state: &PublicState, _: usize) -> bool {
        state.line.round < self.round
    }

    fn rows(&self, at: &PublicState, player: usize, hands: &[CardSet], rows: &mut [Option<f32>]) {
        let mut played = vec![0.0; rows.len()];
        self.policy.rows(at, player, hands, &mut played).unwrap();
        rows.iter_mut().zip(played).for_each(|(row, played)| *row = Some(played));
    }
}

/// The expected parts come from best responses under locks, which take another path through the kernels.
#[test]
fn the_rounds_from_one_on_lose_what_a_response_that_is_locked_until_then_gains() {
    for rules in (0..60).map(random_rules).filter(|rules| rules.private_cards == 2) {
        let policy = &crate::poker::abstraction::tests::trained(&rules, 4, 10).policy().unwrap();
        let split = Scoring { by_round: true, ..scoring(&rules, policy) };
        let parts = split.run(None).unwrap().unwrap().by_round.unwrap();
        assert_eq!(parts.len(), rules.rounds.len());
        for round in 0..parts.len() {
            let locked = evaluate_under(&rules, policy, Some(&LockedBefore { policy, round }));
            let gap = parts[round..].iter().sum::<f64>() - locked.unwrap().exploitability();
            assert!(gap.abs() < 1e-5 * stakes(&rules), "{rules:?}: {parts:?}");
        }
    }
}

#[test]
fn a_sampled_split_is_near_the_exact_one_and_leaves_the_total_alone() {
    let (rules, sample) = (small_holdem("Rounds = 4"), Some(Sample { flops: 40, seed: 1 }));
    let split = Scoring { by_round: true, ..scoring(&rules, &Simple::Uniform) };
    let [exact, sampled] = [None, sample].map(|sample| split.run(sample).unwrap().unwrap());
    assert_eq!(sampled.evaluation, score(&rules, &Simple::Uniform, sample).evaluation);
    for (exact_part, part) in exact.by_round.unwrap().into_iter().zip(sampled.by_round.unwrap()) {
        assert!((part - exact_part).abs() < 0.05 * exact.evaluation.exploitability());
    }
}

#[test]
fn flop_by_flop_equals_one_walk() {
    for rounds in ["Rounds = 1", "Rounds = 4"] {
        let rules = small_holdem(rounds);
        let whole = evaluate(&rules, &Simple::Uniform).unwrap();
        for sample in [None, Some(Sample { flops: 1000, seed: 1 })] {
            let score = score(&rules, &Simple::Uniform, sample);
            assert_eq!((&score.evaluation, score.intervals), (&whole, None));
        }
    }
}

/// At 95%, more than 5 misses in 40 has a chance of 1.4%.
#[test]
fn intervals_hold_the_exact_figures() {
    for rounds in ["Rounds = 2", "Rounds = 4"] {
        let rules = small_holdem(rounds);
        let trained = crate::poker::abstraction::tests::trained(&rules, 4, 20).policy().unwrap();
        for policy in [&Simple::Uniform as &dyn Policy, &trained] {
            let exact = evaluate(&rules, policy).unwrap();
            let (mut misses, mut total) = ([0; 2], 0.0);
            for seed in 0..40 {
                let score = score(&rules, policy, Some(Sample { flops: 8, seed }));
                let Intervals { exploitability, value } = score.intervals.unwrap();
                let misses_of = |[low, high]: [f64; 2], exact: f64| {
                    usize::from(exact < low - 1e-5 || high + 1e-5 < exact)
                };
                misses[0] += misses_of(exploitability, exact.exploitability());
                misses[1] += misses_of(value, exact.value[0]);
                total += score.evaluation.exploitability();
            }
            assert!(misses[0] <= 5 && misses[1] <= 5, "{rounds}: {misses:?}");
            let ratio = total / 40.0 / exact.exploitability();
            assert!((ratio - 1.0).abs() < 0.1, "{rounds}: {ratio}");
        }
    }
}

#[test]
fn a_stopped_pass_goes_on_where_it_left_off() {
    let (rules, identity) = (small_holdem("Rounds = 4"), format!("test {}", std::process::id()));
    let (first, latest) = (OnceLock::new(), AtomicU64::new(0));
    let run = |progress: &(dyn Fn(u64, u64) + Sync), limit| {
        let watch = Watch { progress, is_stopped: &|| latest.load(SeqCst) >= limit, ..Watch::NONE };
        Scoring { identity: Some(&identity), watch, ..scoring(&rules, &Simple::Uniform) }
            .run(None)
            .unwrap()
    };
    assert!(run(&|done, _| latest.store(done, SeqCst), 5).is_none());
    let resumed = run(&|done, _| _ = first.set(done), u64::MAX).unwrap();
    assert_eq!(first.get(), Some(&latest.load(SeqCst)));
    assert_eq!(resumed.evaluation, evaluate(&rules, &Simple::Uniform).unwrap());
}

/// Hides a policy's buckets, and unless it `has_tiles` its quick way to fill them.
struct Plain<'a> {
    policy: &'a dyn Policy,
    has_tiles: bool,
}

impl Policy for Plain<'_> {
    fn symmetry(&self) -> SuitGroup {
        self.policy.symmetry()
    }

    fn rows(
        &self,
        at: &PublicState,
        player: usize,
        hands: &[CardSet],
        rows: &mut [f32],
    ) -> Result<()> {
        self.policy.rows(at, player, hands, rows)
    }

    fn tiles(
        &self,
        at: &PublicState,
        player: usize,
        hands: &[CardSet],
        to: &mut [Tile],
    ) -> Result<bool> {
        Ok(self.has_tiles && self.policy.tiles(at, player, hands, to)?)
    }
}

#[test]
fn tiles_and_buckets_say_what_rows_do() {
    let mut long = small_holdem("Rounds = 4");
    // Rows of more than 16 entries, and decisions that take more than one sweep.
    (long.rounds[1].cap, long.rounds[3].cap) = (6, 6);
    let random = (0..60).map(random_rules).filter(|rules| rules.private_cards == 2);
    for rules in random.chain([long]) {
        let trained = crate::poker::abstraction::tests::trained(&rules, 4, 10).policy().unwrap();
        for policy in [&Simple::AlwaysRaise as &dyn Policy, &Simple::AlwaysFold, &trained] {
            let [rows, tiles] = [false, true]
                .map(|has_tiles| evaluate(&rules, &Plain { policy, has_tiles }).unwrap());
            assert_eq!(rows, tiles);
            let buckets = evaluate(&rules, policy).unwrap();
            assert_alike(&buckets, &rows, 1e-6 * stakes(&rules), &format!("{rules:?}"));
        }
    }
}
