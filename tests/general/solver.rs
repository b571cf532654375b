//! The fast engine against the plain one.

use std::sync::Arc;

use counterfold::Game;
use counterfold::cfr::{Algorithm, DcfrExponents, Exponents, Solver, Updates};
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
        if !algorithm.name().ends_with("dcfr+") {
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
fn every_rule_takes_other_values_for_the_exponents_that_it_has() {
    for (seed, algorithm) in (0..).zip(full_pass_algorithms().cycle().take(21)) {
        let own = algorithm.exponents();
        let (alpha, beta, gamma) =
            (own.alpha.and(Some(0.7)), own.beta.and(Some(-2.0)), own.gamma.and(Some(5.5)));
        let tuned = algorithm.with_exponents(Exponents { alpha, beta, gamma }).unwrap();
        assert_eq!(
            (tuned.name(), tuned.exponents()),
            (algorithm.name(), Exponents { alpha, beta, gamma })
        );
        assert_eq!(tuned.with_exponents(own).unwrap(), algorithm);
        let game = RandomGame { seed, players: 2, depth: 5, most_actions: 4 };
        assert_agrees(&game, tuned, Updates::Alternating, 10);
    }
}

#[test]
fn a_checkpoint_keeps_its_rule_and_exponents_on_each_engine() {
    let sandbox = crate::common::Sandbox::default();
    let river = "holdem -p board=KsTh7d4c2s -p oop=22+,KQ -p ip=99+,QJs";
    let tuned =
        ["leduc --gamma 2", "leduc --algorithm pdcfr+ --alpha 1", &format!("{river} --gamma 2")];
    for method in tuned.into_iter().chain(["leduc --algorithm mccfr-outcome"]) {
        let train =
            |method: &str, more| sandbox.json(&format!("train {method} {more}"))["digest"].take();
        let unbroken = train(method, "--iterations 20 --no-save");
        train(method, "--iterations 7 --out run.cfr --force");
        assert_eq!(sandbox.json("resume run.cfr --iterations 20")["digest"], unbroken, "{method}");
        assert_ne!(
            train(method.rsplit_once(" --").unwrap().0, "--iterations 20 --no-save"),
            unbroken
        );
    }
    sandbox.refuses("train kuhn --algorithm dcfr+ --beta 1", &["dcfr+ has no --beta"]);
}

#[test]
fn the_poker_engine_follows_the_general_one_under_predictive_dcfr_plus() {
    let sandbox = crate::common::Sandbox::default();
    let river = "holdem -p board=KsTh7d4c2s -p oop=KK:0.7,77:0.9,QJs:0.3 -p ip=AKs:0.6,99 -p cap=2";
    sandbox.text(&format!("convert {river} --out river.efg"));
    for method in ["pdcfr+", "pdcfr+ --alpha 1 --gamma 2"] {
        let [poker, general] = [river, "river.efg"].map(|game| {
            let run = sandbox
                .json(&format!("train {game} --algorithm {method} --iterations 8 --no-save"));
            run["exploitability"].as_f64().unwrap()
        });
        assert_close(poker, general, 1e-4 * general);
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
