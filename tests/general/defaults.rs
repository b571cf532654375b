//! What a run does when it is told little, and what it counts.

use std::cell::Cell;

use counterfold::cfr::{Algorithm, DcfrExponents, Solver, Updates};
use counterfold::train::{Destination, Limits, Observer, Plan, Run, Settings, Stopped};
use counterfold::{Definition, Evaluation};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::common::{Sandbox, assert_close};
use crate::compile;
use crate::random_game::RandomGame;

fn turn() -> Definition {
    let game = Definition::new("holdem").unwrap().with_param("board", "Td9d6h2c");
    game.with_param("oop", "AdKd,TT,87s").with_param("ip", "AKs,JhJs,Ad9h").with_param("cap", 1)
}

fn start(game: &Definition, settings: &Settings) -> Run<'static> {
    Run::new(game, settings, &Limits::default()).unwrap()
}

#[test]
fn the_default_rule_is_dcfr_plus_on_the_poker_engine_alone_and_a_resumed_run_keeps_its_own() {
    let chosen = |game, settings| start(&game, &settings).settings().algorithm;
    assert_eq!(chosen(turn(), Settings::default()), Algorithm::DcfrPlus);
    assert_eq!(chosen(Definition::new("leduc").unwrap(), Settings::default()), Algorithm::CfrPlus);
    let mut simultaneous = Settings::default();
    simultaneous.updates = Updates::Simultaneous;
    assert_eq!(chosen(turn(), simultaneous), Algorithm::CfrPlus);

    let sandbox = Sandbox::default();
    let river = "holdem -p board=KsTh7d4c2s -p oop=22+,KQ -p ip=99+,QJs --iterations 2";
    assert_eq!(sandbox.json(&format!("train {river} --no-save"))["algorithm"], "dcfr+");
    sandbox.text(&format!("train {river} --algorithm cfr+ --out run.cfr"));
    assert_eq!(sandbox.json("resume run.cfr --iterations 4")["algorithm"], "cfr+");
}

#[test]
fn the_default_target_follows_the_scale_of_the_payoffs() {
    let sandbox = Sandbox::default();
    for (exponent, offset) in [(0, 0), (-4, 0), (-290, 0), (199, 0), (0, 1000)] {
        let [a, b, c, d] = [3, -1, -2, 1].map(|payoff| format!("{}e{exponent}", payoff + offset));
        sandbox.write("m.csv", format!("{a},{b}\n{c},{d}\n"));
        let (trained, scale) = (sandbox.json("train m.csv --no-save"), 10_f64.powi(exponent));
        let figure = |value: &serde_json::Value| value.as_f64().unwrap() / scale;
        assert_eq!(trained["stopped"], "target");
        assert_close(figure(&trained["target"]), 0.0025, 1e-12);
        // The value of a 2 by 2 game with no saddle point is (ad - bc) / (a - b - c + d).
        assert_close(figure(&trained["value"][0]), 1.0 / 7.0 + f64::from(offset), 0.005);
    }
}

fn nodes_after(game: &Definition, settings: &Settings, iterations: u64) -> u64 {
    let mut run = start(game, settings);
    run.train(&Plan::iterations(iterations), None, &mut ()).unwrap();
    run.history().last().unwrap().nodes_touched
}

#[test]
fn nodes_touched_has_one_unit_for_every_algorithm() {
    // Kuhn poker has 6 deals, each with 4 decisions of 2 actions, and each player makes a pass.
    let kuhn = Definition::new("kuhn").unwrap();
    assert_eq!(nodes_after(&kuhn, &Settings::new(Algorithm::Cfr), 10), 10 * 6 * 4 * 2 * 2);

    // Where only one player has a choice and chance has none, sampling leaves nothing out of that
    // player's pass: 2 actions, and the other's 1 after each. The other's pass follows one of the 2.
    let sandbox = Sandbox::default();
    sandbox.write("column.csv", "1\n2\n");
    let column = Definition::new(sandbox.path("column.csv").to_str().unwrap()).unwrap();
    assert_eq!(nodes_after(&column, &Settings::new(Algorithm::Cfr), 1), 4 + 4);
    assert_eq!(nodes_after(&column, &Settings::new(Algorithm::Mccfr), 1), 4 + 3);

    // The general engine counts by walking the game, and the poker engine by formula.
    let mut general = Settings::default();
    general.updates = Updates::Simultaneous;
    assert_eq!(nodes_after(&turn(), &Settings::default(), 3), nodes_after(&turn(), &general, 3));
}

#[test]
fn a_first_release_checkpoint_counts_nodes_as_a_new_run_does() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/checkpoints/samples/general.cfr");
    let old = Run::resume(path, &Limits::default()).unwrap();
    let last = old.history().last().unwrap();
    let new = nodes_after(old.definition().unwrap(), old.settings(), last.iteration);
    assert_eq!(last.nodes_touched, new);
}

/// Interrupts once it has been asked this many times.
struct Countdown(Cell<u32>);

impl Observer for Countdown {
    fn interrupted(&self) -> bool {
        self.0.replace(self.0.get().saturating_sub(1)) == 0
    }
}

#[test]
fn mccfr_stops_inside_an_iteration_and_resumes_as_if_it_had_not() {
    let (sandbox, mut limits) = (Sandbox::default(), Limits::default());
    limits.memory = Some(64 << 20);
    let game = Definition::new("goofspiel").unwrap().with_param("cards", 7);
    let start = || Run::new(&game, &Settings::new(Algorithm::Mccfr), &limits).unwrap();
    let unbroken = start().train(&Plan::iterations(3), None, &mut ()).unwrap();

    // An iteration has 2 x 7! plays, so it asks several times. The loop itself asks once before each.
    let (destination, mut run) = (Destination::create(sandbox.path("run.cfr")).unwrap(), start());
    let cut =
        run.train(&Plan::iterations(3), Some(&destination), &mut Countdown(12.into())).unwrap();
    assert_eq!((cut.stopped, cut.iterations), (Stopped::Interrupted, 1));
    for mut run in [Run::resume(destination.path(), &limits).unwrap(), run] {
        assert_eq!(run.train(&Plan::iterations(3), None, &mut ()).unwrap().digest, unbroken.digest);
    }

    // With 13 cards, an iteration would take hours.
    let line = "train goofspiel -p cards=13 --algorithm mccfr --memory 64M --time 10ms --no-save";
    let timed = sandbox.json(line);
    assert_eq!((&timed["stopped"], &timed["iterations"]), (&"time".into(), &0.into()));
}

fn is_finite(evaluation: &Evaluation) -> bool {
    evaluation.value.iter().chain(&evaluation.best_response).all(|figure| figure.is_finite())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

    #[test]
    fn no_accepted_exponents_give_nan(
        seed in 0..1000_u64,
        [alpha, beta] in prop::array::uniform2(prop::sample::select(
            &[f64::MIN, -1000.0, -150.0, -2.0, 0.0, 0.5, 3.0, 1000.0, f64::MAX][..]
        )),
        gamma in prop::sample::select(&[0.0, 1e-300, 2.0, 32.0][..]),
    ) {
        let tree = compile(&RandomGame { seed, players: 2, depth: 4, most_actions: 3 });
        let algorithm = Algorithm::Dcfr(DcfrExponents { alpha, beta, gamma });
        if let Ok(mut solver) = Solver::new(tree, algorithm) {
            solver.run(200);
            prop_assert!(is_finite(&solver.evaluation()) && is_finite(&solver.current_evaluation()));
        }
    }
}

#[test]
fn no_algorithm_gives_nan_at_either_end_of_the_range_of_payoffs() {
    let sandbox = Sandbox::default();
    for matrix in
        ["1e200,-1e200\n-1e200,1e-300\n", "3e-320,-1e-320\n-2e-320,1e-320\n", "0,0\n0,0\n"]
    {
        sandbox.write("m.csv", matrix);
        let game = Definition::new(sandbox.path("m.csv").to_str().unwrap()).unwrap();
        for &algorithm in Algorithm::ALL.iter().chain([&Algorithm::MccfrOutcome]) {
            let outcome = start(&game, &Settings::new(algorithm)).train(
                &Plan::iterations(300),
                None,
                &mut (),
            );
            assert!(is_finite(&outcome.unwrap().evaluation.unwrap()), "{algorithm} on {matrix}");
        }
    }
}
