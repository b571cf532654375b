//! Plugs a regret rule into the general engine: `cargo run --release --example custom_rule`.

use std::sync::Arc;

use counterfold::cfr::{Algorithm, Decision, RegretRule, Solver};
use counterfold::game::Leduc;
use counterfold::tree::Tree;

/// CFR+ that predicts the next regret by a moving average of the past ones.
struct Momentum {
    decay: f64,
}

impl RegretRule for Momentum {
    fn update(&self, decision: &mut Decision) {
        for (action, instant) in decision.instant.iter().enumerate() {
            let regret = (decision.regrets[action] + instant).max(0.0);
            let prediction = self.decay * decision.memory[action] + (1.0 - self.decay) * instant;
            decision.regrets[action] = regret;
            decision.memory[action] = prediction;
            decision.strategy[action] = regret + prediction;
        }
    }

    fn average_weight(&self, iteration: u64) -> f64 {
        (iteration as f64).powi(2)
    }
}

fn main() -> counterfold::Result<()> {
    let tree = Arc::new(Tree::compile(&Leduc::default(), 1 << 30)?);
    let mut solvers = [
        Solver::new(tree.clone(), Algorithm::CfrPlus)?,
        Solver::with_rule(tree, Momentum { decay: 0.5 }),
    ];
    println!("{:>10} {:>10} {:>10}", "iterations", "cfr+", "momentum");
    for iterations in [10, 100, 1000] {
        let [built_in, custom] = solvers.each_mut().map(|solver| {
            solver.run(iterations - solver.iterations());
            solver.evaluation().exploitability()
        });
        println!("{iterations:>10} {built_in:>10.2e} {custom:>10.2e}");
    }
    Ok(())
}
