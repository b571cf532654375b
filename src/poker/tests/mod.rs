//! Small games for the vector engine, and what must hold on all of them.

mod agreement;
mod long_runs;
mod placement;

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::best_response::evaluation;
use super::public_tree::{FirstRound, PublicTree};
use super::*;
use crate::Evaluation;
use crate::cfr::Algorithm;
use crate::engine::{Engine, Iterate};
use crate::format::no_limit;
use crate::format::poker::Spot;
use crate::game::poker::betting::Betting;
use crate::game::poker::cards::{Card, CardSet};
use crate::game::poker::count::choose;
use crate::game::poker::rules::{Ranking, Round};
use crate::game::poker::symmetry::SuitGroup;

pub(super) fn algorithms() -> [Algorithm; 7] {
    use Algorithm::*;
    [
        CfrPlus,
        Cfr,
        Linear,
        Dcfr(Default::default()),
        DcfrPlus,
        PredictiveCfrPlus,
        PredictiveDcfrPlus,
    ]
}

/// A small game. Its chips are irregular, so that few regrets tie at zero.
pub(crate) fn random_rules(seed: u64) -> Rules {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    loop {
        let (ranks, suits) = (random.random_range(1..=6), random.random_range(1..=4));
        let deck: CardSet =
            (0..ranks * suits).map(|i| Card::new(12 - i / suits, 3 - i % suits)).collect();
        let private_cards = random.random_range(1..=2);
        let rounds: Vec<Round> = (0..random.random_range(1..=4))
            .map(|round| Round {
                board_cards: [0, 1, 1, 2, 3]
                    [random.random_range(0..if round == 0 { 2 } else { 5 })],
                bet: random.random_range(0.5..4.0),
                cap: random.random_range(0..=4),
                opener: random.random_range(0..2),
            })
            .collect();
        let (mut left, mut histories) = (deck.len(), 1.0);
        let deals =
            [private_cards; 2].into_iter().chain(rounds.iter().map(|round| round.board_cards));
        for cards in deals {
            histories *= if cards <= left { choose(left, cards) as f64 } else { f64::INFINITY };
            left = left.saturating_sub(cards);
        }
        histories *= rounds.iter().map(|round| 2.0 * round.cap as f64 + 1.0).product::<f64>();
        if !(500.0..60_000.0).contains(&histories) {
            continue;
        }
        let ante = random.random_range(0.5..2.0);
        let blinds = [[1.0, 1.0], [1.0, 0.43], [0.37, 1.0]][random.random_range(0..3)];
        return Rules {
            blinds: blinds.map(|blind| blind * ante).to_vec(),
            big_blind: ante,
            rounds,
            deck,
            private_cards,
            board: Vec::new(),
            ranges: vec![None; 2],
            ranking: Ranking::Standard,
            no_limit: None,
            rake: None,
        };
    }
}

pub(super) fn spot(board: &str, oop: &str, ip: &str, cap: &str) -> Rules {
    let [board, oop, ip, cap, pot] = [board, oop, ip, cap, "37.1"].map(Some);
    Spot { board, oop, ip, cap, pot, ..Spot::default() }.rules().unwrap()
}

/// A small no-limit game. Among them are wide decisions, all-ins on every street, donks and rake.
pub(super) fn random_no_limit(seed: u64) -> Rules {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut pick = |options: &[&'static str]| options[random.random_range(0..options.len())];
    loop {
        let board = ["Ks7s2s", "QhJh2h2c", "Td9d6h2c", "KsTh7d4c2s"][seed as usize % 4];
        let params = [
            ("board", board),
            ("pot", pick(&["37", "10.3", "101"])),
            ("stack", pick(&["23", "61.7", "150", "433"])),
            ("oop", pick(&["AsQh,AsQd", "AcKc,8h8d:0.37", "AA:0.61,5c4c,Ac5d"])),
            ("ip", pick(&["KhKd,9c8c:0.43", "AhKh,3c3d", "AdQd,AcQc,6c6d:0.7"])),
            ("bets", pick(&["61%", "a", "31%,a", "e", ""])),
            ("river_bets", pick(&["17%,29%,53%,79%,127%,a", "43%,97%,a", "71%"])),
            ("raises", pick(&["a", "2.7x,a", "", "37%,83%,a"])),
            ("river_donks", pick(&["", "23%"])),
            ("rake", pick(&["0", "7%"])),
            ("rake_cap", pick(&["3", "1000"])),
            ("force_all_in", pick(&["0", "0.2"])),
        ];
        let given = |key: &str| params.iter().find(|pair| pair.0 == key).map(|pair| pair.1);
        let rules = no_limit::rules(&given).unwrap();
        let counts = rules.counts().unwrap();
        if (30..150_000).contains(&counts.pairs) && counts.decisions < 400 {
            return rules;
        }
    }
}

/// Subgames with weights, lopsided suits, hands that the board can wipe out, and long rounds.
fn spots() -> [Rules; 5] {
    [
        spot("Td9d6h2c", "AA,AdKd:0.001,87s:0.5", "TT,AKo:0.25,7h6s", "2"),
        spot("QhJh2h2c", "AKs,33", "AKs,T9s,QQ", "3"),
        spot("KsTh7d4c", "AsAh", "AdKd,QJs", "4"),
        spot("KsTh7d4c2s", "22+,AK", "99+,A2s+,QJ:0.3", "40"),
        spot("Ks7s2s", "AsQh,AsQd,AsQc", "KK", "1"),
    ]
}

pub(super) fn first_round(rules: &Rules) -> FirstRound {
    FirstRound::new(PublicTree::new(rules, Start::of(rules)))
}

pub(super) fn trained(rules: &Rules, options: &Options, iterations: u64) -> Solver {
    let mut solver = Solver::new(rules, options, None, &Placement::default()).unwrap();
    (0..iterations).for_each(|_| solver.iterate().unwrap());
    solver
}

pub(super) fn chunks(solver: &mut Solver) -> Vec<Vec<u8>> {
    let mut chunks = vec![Vec::new(); solver.chunk_count()];
    for (index, bytes) in chunks.iter_mut().enumerate() {
        solver.save_chunk(index, bytes).unwrap();
    }
    chunks
}

pub(super) fn saved(rules: &Rules, solver: &mut Solver, iterate: Iterate) -> Saved {
    let chunks = chunks(solver);
    let read = Box::new(move |index: usize| Ok(chunks[index].clone()));
    let tables = SavedTables { options: solver.options(), state: solver.save_state(), read };
    Saved::new(rules, None, tables, iterate).unwrap()
}

#[track_caller]
pub(crate) fn assert_alike(ours: &Evaluation, theirs: &Evaluation, tolerance: f64, context: &str) {
    let numbers = |score: &Evaluation| [score.value.clone(), score.best_response.clone()].concat();
    for (one, other) in numbers(ours).into_iter().zip(numbers(theirs)) {
        assert!((one - other).abs() <= tolerance, "{context}: {ours:?} against {theirs:?}");
    }
}

/// The most that a player can lose, which rounding errors are relative to.
pub(crate) fn stakes(rules: &Rules) -> f64 {
    let limit = rules.rounds.iter().map(|round| round.bet * round.cap as f64).sum();
    let bets = Betting::new(rules).behind(rules).map_or(limit, |stack| stack.to_f64());
    bets + rules.blinds[0].max(rules.blinds[1])
}

pub(super) fn every_storage() -> impl Iterator<Item = Options> + Clone {
    let algorithms = [Algorithm::Dcfr(Default::default()), Algorithm::PredictiveCfrPlus];
    let both = |algorithm| {
        [Precision::F32, Precision::I16].map(|precision| Options { algorithm, precision })
    };
    algorithms.into_iter().flat_map(both)
}

#[test]
fn every_instruction_set_and_thread_count_gives_the_same_bits() {
    let limit = spot("QhJh2h2c", "22+,A2+,K9s+", "55+,A8+,KT+,QJ:0.5", "4");
    let games = std::iter::repeat_n(limit, 4).chain((0..8).map(random_no_limit));
    for (rules, options) in games.zip(every_storage().cycle()) {
        let run = |level, threads| {
            let mut tree = first_round(&rules).tree;
            tree.level = level;
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                let mut solver = Solver::on(tree, &options, None, &Placement::default()).unwrap();
                (0..5).for_each(|_| solver.iterate().unwrap());
                (solver.evaluate().unwrap(), chunks(&mut solver))
            })
        };
        let expected = run(crate::system::simd::level(), 1);
        for (index, (name, level)) in crate::system::simd::levels().into_iter().enumerate() {
            assert!(run(level, 2 + index) == expected, "{name}, {options:?}");
        }
    }
}

fn no_limit_spot(params: &[(&'static str, &'static str)]) -> Rules {
    no_limit::rules(&|key| params.iter().find(|pair| pair.0 == key).map(|pair| pair.1)).unwrap()
}

#[test]
fn more_threads_than_rivers_share_each_river_and_give_the_same_bits() {
    let no_limit = [("board", "Qs8s4s2s"), ("stack", "900"), ("bets", "33%,a"), ("raises", "3x")];
    for rules in [spot("Qs8s4s2s", "random", "random", "4"), no_limit_spot(&no_limit)] {
        let run = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                let mut solver = trained(&rules, &Options::default(), 12);
                (solver.evaluate().unwrap(), chunks(&mut solver))
            })
        };
        assert!(run(64) == run(1));
    }
}

/// A walk over a saved strategy sweeps every river, where the solver has a table of all-ins.
#[test]
fn all_ins_from_their_table_equal_those_swept_on_each_river() {
    for board in ["Ks7s2s", "Td9d6h", "8h8d3c"] {
        let ranges = [("oop", "99+,AQs+,76s:0.3,KQo"), ("ip", "TT-77,AJs+:0.6,T9s,AKo")];
        let sizes = [("board", board), ("stack", "130"), ("bets", "a"), ("raises", "")];
        let rules = no_limit_spot(&[&ranges[..], &sizes].concat());
        let mut solver = trained(&rules, &Options::default(), 5);
        let swept = evaluate(&rules, &saved(&rules, &mut solver, Iterate::Average)).unwrap();
        assert_alike(&solver.evaluate().unwrap().unwrap(), &swept, 1e-7 * stakes(&rules), board);
    }
}

#[test]
fn a_loaded_solver_goes_on_as_the_saved_one_does() {
    for (seed, options) in (100..124).zip(every_storage().cycle()) {
        let rules = random_rules(seed);
        let mut unbroken = trained(&rules, &options, 30);
        let mut resumed = trained(&rules, &options, 0);
        resumed.load_state(30, &[]).unwrap();
        for (index, bytes) in chunks(&mut unbroken).iter().enumerate() {
            resumed.load_chunk(index, bytes).unwrap();
        }
        for solver in [&mut unbroken, &mut resumed] {
            (0..5).for_each(|_| solver.iterate().unwrap());
        }
        assert!(chunks(&mut unbroken) == chunks(&mut resumed), "seed {seed}");
    }
}

#[test]
fn the_saved_strategy_scores_as_the_tables_do() {
    let games = (200..224).map(random_rules).chain(spots()).chain((0..8).map(random_no_limit));
    for (index, (rules, options)) in games.zip(every_storage().cycle()).enumerate() {
        let mut solver = trained(&rules, &options, 7);
        let saved = saved(&rules, &mut solver, Iterate::Average);
        // With no symmetry the walk asks about every board and hand in its real suits.
        let start = Start { symmetry: SuitGroup::TRIVIAL, ..Start::of(&rules) };
        let walked =
            Walk::new(&rules, start, Question::evaluation(&rules, &saved)).unwrap().run().unwrap();
        let expected = solver.evaluate().unwrap().unwrap();
        assert_alike(
            &evaluation(walked),
            &expected,
            1e-6 * stakes(&rules),
            &format!("game {index}"),
        );
    }
}

#[test]
fn the_estimate_counts_the_entries_that_are_saved() {
    let options = Options::default();
    for rules in (300..330).map(random_rules).chain(spots()).chain((8..16).map(random_no_limit)) {
        let saved: usize = chunks(&mut trained(&rules, &options, 0)).iter().map(Vec::len).sum();
        assert_eq!(
            estimate(&rules, &options, None, this_rank()).entries,
            saved as u128 / 8,
            "{rules:?}"
        );
    }
}

#[test]
fn sixteen_bits_converge_as_thirty_two_do() {
    let rules = spot("KsTh7d4c2s", "22+,A2+,K9+", "55+,A8+,KT+,QJ,T9s", "4");
    for algorithm in algorithms() {
        let [full, half] = [Precision::F32, Precision::I16].map(|precision| {
            let mut solver = trained(&rules, &Options { algorithm, precision }, 300);
            solver.evaluate().unwrap().unwrap().exploitability()
        });
        assert!(half < 1.5 * full, "{algorithm}: {half} against {full}");
    }
}

#[test]
fn tables_of_another_no_limit_tree_are_refused() {
    let rules = |bets| no_limit_spot(&[("board", "KsTh7d4c2s"), ("bets", bets)]);
    let [mut saved, mut other] =
        ["66%", "67%"].map(|bets| trained(&rules(bets), &Options::default(), 0));
    assert_eq!(chunks(&mut saved), chunks(&mut other));
    assert!(other.load_state(0, &saved.save_state()).is_err());
    assert!(saved.load_state(0, &saved.save_state()).is_ok());
}

#[test]
fn chunks_of_the_wrong_shape_are_refused() {
    let mut solver = trained(&spots()[0], &Options::default(), 1);
    let mut bytes = chunks(&mut solver).swap_remove(1);
    assert!(solver.load_chunk(1, &bytes[4..]).is_err());
    assert!(solver.load_chunk(solver.chunk_count(), &bytes).is_err());
    bytes[..4].copy_from_slice(&f32::NAN.to_le_bytes());
    assert!(solver.load_chunk(1, &bytes).is_err());
}
