//! Regret rules written by users.

use std::sync::Arc;

use counterfold::cfr::{Algorithm, Decision, RegretRule, Solver};
use counterfold::game::Leduc;

use crate::common::assert_close;
use crate::compile;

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
