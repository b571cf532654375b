//! Regret rules written by users.

use std::sync::Arc;

use counterfold::cfr::{Algorithm, BatchRule, Decision, PlayerUpdate, RegretRule, Solver, Updates};
use counterfold::game::Leduc;
use counterfold::train::{Destination, Limits, Plan, Run, Settings};
use counterfold::{Error, Result};

use crate::common::{Sandbox, assert_close};
use crate::compile;
use crate::plain::PlainCfr;
use crate::random_game::RandomGame;

/// Predictive CFR+, with the regrets kept in the rule's memory and a count of calls in their place.
struct Predictive;

impl RegretRule for Predictive {
    fn update(&self, decision: &mut Decision) {
        let value: f64 = decision.values.iter().zip(&*decision.strategy).map(|(v, p)| v * p).sum();
        for (action, &instant) in decision.instant.iter().enumerate() {
            assert_close(instant, decision.values[action] - value, 1e-12);
            decision.regrets[action] += 1.0;
            assert_eq!(decision.regrets[action], decision.iteration as f64);
            decision.memory[action] = (decision.memory[action] + instant).max(0.0);
            decision.strategy[action] = decision.memory[action] + instant;
        }
    }

    fn average_weight(&self, iteration: u64) -> f64 {
        (iteration * iteration) as f64
    }
}

#[test]
fn a_rule_of_ones_own_can_equal_a_built_in_one() {
    let tree = Arc::new(compile(&Leduc::default()));
    let mut built_in = Solver::new(tree.clone(), Algorithm::PredictiveCfrPlus).unwrap();
    let mut custom = Solver::with_rule(tree.clone(), Predictive);
    built_in.run(50);
    custom.run(50);
    for infoset in tree.infosets(0).chain(tree.infosets(1)) {
        assert_eq!(custom.current_strategy(infoset), built_in.current_strategy(infoset));
        assert_eq!(custom.regrets(infoset)[0], 50.0);
    }
    assert_close(custom.evaluation().nash_conv(), built_in.evaluation().nash_conv(), 1e-12);
}

#[test]
fn a_rule_that_gives_no_usable_weights_plays_uniformly() {
    struct Constant(f64);
    impl RegretRule for Constant {
        fn update(&self, decision: &mut Decision) {
            decision.strategy.fill(self.0);
        }
    }
    for weight in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        let mut solver = Solver::with_rule(compile(&Leduc::default()), Constant(weight));
        solver.run(3);
        // OpenSpiel's figure for uniform play.
        assert_close(solver.evaluation().exploitability(), 2.373_611_111_11, 1e-10);
    }
}

/// CFR+ on whole arrays. It fails once, at any iteration and player that it is given.
struct Clipped(Option<(u64, usize)>);

impl BatchRule for Clipped {
    fn update(&mut self, update: &mut PlayerUpdate) -> Result<()> {
        for (regret, instant) in update.regrets.iter_mut().zip(update.instant) {
            *regret = (*regret + instant).max(0.0);
        }
        update.strategy.copy_from_slice(update.regrets);
        update.average_weight = update.iteration as f64;
        let failure = self.0.take_if(|place| *place == (update.iteration, update.player));
        failure.map_or(Ok(()), |_| Err(Error::Failed("as planned".into())))
    }
}

fn run_of(game: RandomGame, updates: Updates, rule: Clipped) -> Run<'static> {
    let mut settings = Settings::new(Algorithm::Custom);
    settings.updates = updates;
    let mut run = Run::with_game(game, &settings, &Limits::default()).unwrap();
    run.set_rule(rule).unwrap();
    run
}

#[test]
fn a_rule_on_whole_arrays_follows_the_plain_path() {
    for seed in 0..24 {
        let game = RandomGame { seed, players: 1 + seed as usize % 3, depth: 5, most_actions: 4 };
        let updates = [Updates::Alternating, Updates::Simultaneous][seed as usize % 2];
        let mut run = run_of(game, updates, Clipped(None));
        let score = run.train(&Plan::iterations(6), None, &mut ()).unwrap().evaluation.unwrap();
        let plain = PlainCfr::run(&game, Algorithm::CfrPlus, updates, 6);
        for ((player, key), expected) in &plain.infosets {
            assert_close(run.regrets(*player, key).unwrap()[0], expected.regrets[0], 1e-9);
            assert_close(score.best_response[*player], plain.payoff(*player, true), 1e-9);
        }
    }
}

#[test]
fn a_run_whose_rule_fails_within_an_iteration_resumes_as_if_it_had_not() {
    let (game, plan) =
        (RandomGame { seed: 1, players: 3, depth: 6, most_actions: 3 }, Plan::iterations(8));
    let digest = |mut run: Run| run.train(&plan, None, &mut ()).unwrap().digest;
    for updates in [Updates::Alternating, Updates::Simultaneous] {
        let (sandbox, mut run) = (Sandbox::default(), run_of(game, updates, Clipped(Some((4, 1)))));
        assert!(run.train(&plan, None, &mut ()).is_err() && run.iterations() == 3);
        run.save(&Destination::create(sandbox.path("run.cfr")).unwrap()).unwrap();
        let mut resumed =
            Run::resume_with_game(sandbox.path("run.cfr"), game, &Limits::default()).unwrap();
        assert!(matches!(resumed.step(), Err(Error::Invalid(_))), "it needs its rule again");
        resumed.set_rule(Clipped(None)).unwrap();
        let unbroken = digest(run_of(game, updates, Clipped(None)));
        assert_eq!([digest(run), digest(resumed)], [unbroken; 2]);
    }
}
