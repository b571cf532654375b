//! Exact and sampled best responses.

use crate::common::{Sandbox, assert_close};
use crate::{number, with_small_game};

// The figures for hold'em are those of Johanson, Waugh, Bowling and Zinkevich (2011), with decimals
// recomputed independently.
fn assert_exact(strategy: &str, mbb: f64) {
    let score = Sandbox::default().json(&format!("exploitability {strategy} --game holdem"));
    assert_close(number(&score["exploitability_mbb"]), mbb, 0.002);
    assert!(score["interval"].is_null());
}

fn assert_holds(line: &str, chips: f64) {
    let score = with_small_game().json(line);
    let [low, high] = [0, 1].map(|end| number(&score["interval"][end]));
    assert!(
        (low..=high).contains(&chips) && (low..=high).contains(&number(&score["exploitability"])),
        "{score}"
    );
}

#[test]
#[ignore = "takes minutes; run it with --release"]
fn always_fold_loses_the_blinds() {
    assert_exact("always-fold", 750.0);
}

#[test]
#[ignore = "takes minutes; run it with --release"]
fn always_call_has_its_published_exploitability() {
    assert_exact("always-call", 1163.476);
}

#[test]
#[ignore = "takes minutes; run it with --release"]
fn always_raise_has_its_published_exploitability() {
    assert_exact("always-raise", 3697.693);
}

#[test]
#[ignore = "takes minutes; run it with --release"]
fn a_sample_holds_the_published_exploitability_of_uniform_play() {
    assert_holds("exploitability uniform --game holdem --sample 6", 34.66322);
}

#[test]
fn a_sample_holds_the_exact_figure() {
    let exact = with_small_game().json("exploitability uniform --game small.game");
    assert_holds(
        "exploitability uniform --game small.game --sample 20",
        number(&exact["exploitability"]),
    );
}

#[test]
fn a_sample_depends_on_its_seed_alone() {
    let sandbox = with_small_game();
    sandbox.json("train small.game --iterations 3 --out run.cfr");
    let sample =
        |options| sandbox.json(&format!("exploitability run.cfr --sample 5 --losses 0 {options}"));
    assert_eq!(sample("--seed 7 --threads 1"), sample("--seed 7 --threads 3"));
    assert_ne!(sample("--seed 7")["interval"], sample("--seed 8")["interval"]);
    sandbox.refuses("exploitability run.cfr --sample 1", &["--sample"]);
}
