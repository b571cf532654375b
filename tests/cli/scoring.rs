//! `exploitability` on checkpoints and on the simple strategies.

use crate::common::{Sandbox, assert_close};

#[test]
fn a_checkpoint_scores_as_its_run_did() {
    let sandbox = Sandbox::default();
    for method in ["", "--algorithm mccfr"] {
        let trained =
            sandbox.json(&format!("train leduc --iterations 40 --out a.cfr --force {method}"));
        let scored = sandbox.json("exploitability a.cfr");
        for key in ["value", "best_response", "nash_conv", "exploitability", "epsilon"] {
            assert!(!scored[key].is_null() && scored[key] == trained[key], "{key}");
        }
    }
    sandbox.json("exploitability a.cfr --game leduc -p ranks=3");
    sandbox.refuses("exploitability a.cfr --game kuhn", &["leduc"]);
}

#[test]
fn the_simple_strategies_score_as_worked_by_hand_in_kuhn() {
    let sandbox = Sandbox::default();
    // Uniform is OpenSpiel's figure. Betting takes the ante from always-fold. Against always-call,
    // bet only the king: (2 + 0 - 1) / 3. Against always-raise, fold the jack: the same.
    for (strategy, expected) in [
        ("uniform", 11.0 / 24.0),
        ("always-fold", 1.0),
        ("always-call", 1.0 / 3.0),
        ("always-raise", 1.0 / 3.0),
    ] {
        let score = sandbox.json(&format!("exploitability {strategy} --game kuhn"));
        assert_close(score["exploitability"].as_f64().unwrap(), expected, 1e-12);
    }
    let folded = sandbox.json("exploitability always-fold --game leduc");
    assert_close(folded["exploitability_mbb"].as_f64().unwrap(), 1000.0, 1e-9);
}

#[test]
fn a_strategy_that_makes_no_sense_is_explained() {
    let sandbox = Sandbox::default();
    sandbox.refuses("exploitability uniform", &["--game"]);
    sandbox.refuses("exploitability always-cal --game kuhn", &["did you mean `always-call`"]);
    sandbox.refuses("exploitability always-fold --game goofspiel", &["poker"]);
    sandbox.refuses("exploitability uniform --game kuhn --sample 1", &["--sample 2"]);
    sandbox.json("exploitability uniform --game kuhn --sample 1e3");
    sandbox.refuses("exploitability gone.cfr", &["gone.cfr", "no such"]);
}
