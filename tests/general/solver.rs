//! The fast engine against the plain one.

use std::sync::Arc;

use counterfold::Game;
use counterfold::cfr::{Algorithm, DcfrExponents, Solver, Updates};
use counterfold::game::Kuhn;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::common::assert_close;
use crate::plain::{PlainCfr, proportional};
use crate::random_game::RandomGame;
use crate::{compile, full_pass_algorithms};

#[track_caller]
fn assert_all_close(actual: &[f64], expected: &[f64]) {
    assert_eq!(actual.len(), expected.len());
    actual.iter().zip(expected).for_each(|(&a, &e)| assert_close(a, e, 1e-9));
}

fn assert_agrees(game: &impl Game, algorithm: Algorithm, updates: Updates, iterations: u32) {
    let plain = PlainCfr::run(game, algorithm, updates, iterations);
    let tree = Arc::new(compile(game));
    let mut solver = Solver::new(tree.clone(), algorithm).unwrap().with_updates(updates);
    solver.run(iterations.into());
    assert_eq!(tree.census().infosets.iter().sum::<u64>(), plain.infosets.len() as u64);
    for ((player, key), expected) in &plain.infosets {
        let infoset = tree.find(*player, key).unwrap();
        assert_all_close(&solver.current_strategy(infoset), &expected.strategy);
        assert_all_close(&solver.average_strategy(infoset), &proportional(&expected.sums));
        // DCFR+ applies each discount one iteration sooner than its paper.
        if algorithm != Algorithm::DcfrPlus {
            assert_all_close(&solver.regrets(infoset), &expected.regrets);
        }
    }
    let evaluation = solver.evaluation();
    for player in 0..game.players() {
        assert_close(evaluation.value[player], plain.payoff(player, false), 1e-9);
        assert_close(evaluation.best_response[player], plain.payoff(player, true), 1e-9);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_games_follow_the_plain_path(
        seed: u64,
        players in 1..=4_usize,
        algorithm in prop::sample::select(full_pass_algorithms().collect::<Vec<_>>()),
        updates in prop::sample::select(vec![Updates::Alternating, Updates::Simultaneous]),
    ) {
        assert_agrees(&RandomGame { seed, players, depth: 6, most_actions: 4 }, algorithm, updates, 6);
    }
}

#[test]
fn dcfr_takes_any_exponents() {
    let algorithm = Algorithm::Dcfr(DcfrExponents { alpha: 0.7, beta: -2.0, gamma: 5.5 });
    for seed in 0..8 {
        let game = RandomGame { seed, players: 2, depth: 5, most_actions: 4 };
        assert_agrees(&game, algorithm, Updates::Alternating, 10);
    }
}

#[test]
fn wide_games_whose_payoffs_never_repeat_follow_the_plain_path() {
    // Too many different payoffs for the engine's dictionaries.
    let is_wide = |game: &RandomGame| {
        let tree = counterfold::tree::Tree::compile(game, 64 << 20);
        tree.is_ok_and(|tree| {
            tree.census().terminals > 80_000 && !tree.census().infosets.contains(&0)
        })
    };
    let games = (0..).map(|seed| RandomGame { seed, players: 2, depth: 2, most_actions: 450 });
    let game = games.into_iter().find(is_wide).unwrap();
    assert_agrees(&game, Algorithm::CfrPlus, Updates::Alternating, 2);
}

#[test]
fn the_current_strategy_is_scored_apart_from_the_average() {
    let mut solver = Solver::new(compile(&Kuhn::default()), Algorithm::PredictiveCfrPlus).unwrap();
    // OpenSpiel's figure for uniform play.
    assert_close(solver.current_evaluation().exploitability(), 11.0 / 24.0, 1e-12);
    solver.step();
    assert_close(solver.evaluation().exploitability(), 11.0 / 24.0, 1e-12);
    solver.run(500);
    assert_close(solver.current_evaluation().value[0], -1.0 / 18.0, 1e-9);
}

#[test]
fn bad_settings_are_refused() {
    let refusal = |algorithm| Solver::new(compile(&Kuhn::default()), algorithm).unwrap_err();
    let dcfr = |alpha, gamma| Algorithm::Dcfr(DcfrExponents { alpha, beta: 0.0, gamma });
    assert!(refusal(dcfr(f64::NAN, 2.0)).to_string().contains("alpha"));
    assert!(refusal(dcfr(1.5, -1.0)).to_string().contains("gamma"));
    assert!(refusal(Algorithm::Mccfr).to_string().contains("`Mccfr`"));
    assert!("dcrf".parse::<Algorithm>().unwrap_err().to_string().contains("`dcfr`"));
    for &algorithm in Algorithm::ALL {
        assert_eq!(algorithm.to_string().to_uppercase().parse::<Algorithm>().unwrap(), algorithm);
    }
}
