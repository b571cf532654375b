//! `train`: each way to stop, and what it prints and logs.

use serde_json::{Value, json};

use crate::common::{Sandbox, assert_close};

fn number(document: &Value, key: &str) -> f64 {
    document[key].as_f64().unwrap_or_else(|| panic!("no number {key} in {document}"))
}

/// The columns of a log: iteration, seconds, nodes touched, exploitability.
fn log_rows(sandbox: &Sandbox, name: &str) -> Vec<Vec<f64>> {
    let log = String::from_utf8(sandbox.read(name)).unwrap();
    let rows = log.strip_prefix("iteration,seconds,nodes_touched,exploitability\n").unwrap();
    rows.lines().map(|row| row.split(',').map(|cell| cell.parse().unwrap()).collect()).collect()
}

#[test]
fn the_default_run_solves_kuhn_under_fresh_names() {
    let sandbox = Sandbox::default();
    let result = sandbox.json("train kuhn");
    assert_eq!(result["stopped"], "target");
    assert!(number(&result, "exploitability") <= 0.001);
    // Kuhn (1950): the first player loses 1/18.
    assert_close(result["value"][0].as_f64().unwrap(), -1.0 / 18.0, 0.002);
    assert_eq!(number(&result, "nash_conv"), 2.0 * number(&result, "exploitability"));
    assert_eq!(result.get("interval"), Some(&Value::Null));

    let again = sandbox.json("train kuhn");
    assert_eq!(again["digest"], result["digest"]);
    assert_ne!(again["checkpoint"], result["checkpoint"]);
    assert!(sandbox.path(result["checkpoint"].as_str().unwrap()).is_file());
    assert_eq!(std::fs::read_dir(sandbox.path("checkpoints")).unwrap().count(), 2);
}

#[test]
fn the_first_rule_met_wins() {
    let sandbox = Sandbox::default();
    let train = |rules: &str| sandbox.json(&format!("train leduc --no-save {rules}"));
    let counted = train("--iterations 37 --target 1e-9 --time 1h");
    assert_eq!((&counted["stopped"], &counted["iterations"]), (&json!("iterations"), &json!(37)));
    assert_eq!(counted.get("checkpoint"), Some(&Value::Null));
    assert_eq!(train("--time 50ms --iterations 1e15 --target 1e-15")["stopped"], "time");

    // With antes of 1, these three are one target.
    let reached = ["0.002", "2mbb", "0.1%"].map(|e| train(&format!("--target {e} --time 1h")));
    assert!(reached.iter().all(|run| run["stopped"] == "target"));
    assert!(reached.iter().all(|run| run["digest"] == reached[0]["digest"]));
    assert!(number(&reached[0], "exploitability_mbb") <= 2.0);
    assert!(!sandbox.path("checkpoints").exists());
}

#[test]
fn a_target_is_passed_by_little_and_measured_seldom() {
    let sandbox = Sandbox::default();
    for algorithm in ["cfr+", "dcfr"] {
        let line = format!("train leduc --no-save --algorithm {algorithm} --target 3e-4");
        let first = number(&sandbox.json(&format!("{line} --eval-every 1")), "iterations");
        let stopped = number(&sandbox.json(&format!("{line} --log log.csv --force")), "iterations");
        assert!(stopped <= 1.25 * first, "{algorithm}: {stopped} iterations for {first}");
        assert!(log_rows(&sandbox, "log.csv").len() as f64 <= stopped / 10.0);
    }
}

#[test]
fn watching_and_saving_never_change_the_tables() {
    let sandbox = Sandbox::default();
    for algorithm in ["cfr+", "pcfr+", "mccfr"] {
        let line = format!("train leduc --iterations 30 --algorithm {algorithm}");
        let plain = sandbox.json(&format!("{line} --no-save"));
        let watched = sandbox.json(&format!("{line} --eval-every 1 --checkpoint-every 0s"));
        assert_eq!(plain["digest"], watched["digest"], "{algorithm}");
    }
}

#[test]
fn a_resumed_run_continues_its_log() {
    let sandbox = Sandbox::default();
    sandbox.json("train leduc --iterations 25 --eval-every 10 --log log.csv --out run.cfr");
    // This one's rows are lost with its tables, as after a kill.
    sandbox.json("resume run.cfr --iterations 70 --eval-every 10 --log log.csv --no-save");
    let result = sandbox.json("resume run.cfr --iterations 40 --eval-every 10 --log log.csv");
    let rows = log_rows(&sandbox, "log.csv");
    assert_eq!(rows.iter().map(|row| row[0]).collect::<Vec<_>>(), [10.0, 20.0, 25.0, 30.0, 40.0]);
    assert!(rows.windows(2).all(|pair| pair[0][1] < pair[1][1] && pair[0][2] < pair[1][2]));
    assert_eq!(rows[4][3], number(&result, "exploitability"));
    sandbox.refuses("resume run.cfr --log run.cfr", &["--log"]);
    sandbox.refuses("train kuhn --log run.cfr", &["is a checkpoint"]);
}

#[test]
fn the_method_options_reach_the_engine() {
    let sandbox = Sandbox::default();
    let train =
        |method: &str| sandbox.json(&format!("train leduc --no-save --iterations 20 {method}"));
    // Brown and Sandholm (2019): Linear CFR is DCFR with all three exponents 1.
    let as_linear = train("--algorithm dcfr --alpha 1 --beta 1 --gamma 1");
    let linear = train("--algorithm linear");
    assert_close(number(&as_linear, "nash_conv"), number(&linear, "nash_conv"), 1e-9);
    assert_ne!(train("--updates simultaneous")["digest"], train("")["digest"]);
    let seeded = |seed| train(&format!("--algorithm mccfr --seed {seed}"))["digest"].clone();
    assert_ne!(seeded(1), seeded(2));
    assert_eq!(seeded(1), seeded(1));
}

#[test]
fn bad_options_are_refused_before_any_file_is_made() {
    let sandbox = Sandbox::default();
    for (options, phrase) in [
        ("--algorithm cfrr", "cfr+"),
        ("--alpha 2", "--algorithm dcfr"),
        ("--algorithm dcfr --gamma nan", "gamma"),
        ("--target 1mbb", "poker"),
        ("--target 0", "above zero"),
        ("--time soon", "30s"),
        ("--iterations 1.5", "whole number"),
        ("--eval-every 0", "1 or more"),
        ("--threads 0", "--threads"),
        ("--memory lots", "8G"),
        ("--precision i16", "poker engine"),
        ("--no-save --out run.cfr", "--no-save"),
    ] {
        sandbox.refuses(&format!("train goofspiel {options}"), &[phrase]);
    }
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 0);
}

#[test]
fn a_game_that_cannot_fit_is_refused_or_sampled() {
    let sandbox = Sandbox::default();
    sandbox.refuses("train goofspiel -p cards=13 --memory 20M", &["20.0 MiB", "mccfr"]);
    sandbox.refuses("train holdem", &["TiB"]);

    let sampled = "train goofspiel -p cards=7 --memory 30M --algorithm mccfr --no-save";
    let (result, notes) = sandbox.expect_status(&format!("{sampled} --iterations 2 --json"), 0);
    assert!(notes.contains("not computed"), "{notes}");
    let result: Value = serde_json::from_str(&result).unwrap();
    assert_eq!(result.get("exploitability"), Some(&Value::Null));
    sandbox.refuses(&format!("{sampled} --target 0.1"), &["--iterations"]);
}

#[test]
fn three_players_get_nash_conv_and_a_warning() {
    let line = "train kuhn -p players=3 --iterations 50 --no-save";
    let (text, notes) = Sandbox::default().expect_status(line, 0);
    assert!(text.contains("NashConv") && text.contains("Player 3") && text.contains("chips"));
    assert!(notes.contains("two-player constant-sum"), "{notes}");
}

#[test]
fn a_trace_shows_the_first_step_as_worked_by_hand() {
    let sandbox = Sandbox::default();
    let result = sandbox.json("train kuhn --algorithm cfr --trace --no-save --iterations 2");
    let sets = |step: usize| result["trace"][step]["infosets"].as_array().unwrap();
    let king = |step| sets(step).iter().find(|set| set["infoset"] == "2pb").unwrap();
    // Facing a bet with the king: chance deals it with 1/3 and the other bets with 1/2, so folding
    // is worth -1/6 and calling 2/6, against 1/12 for the even mix.
    assert_eq!(king(0)["strategy"], json!([0.5, 0.5]));
    for (key, expected) in [("values", [-1.0 / 6.0, 1.0 / 3.0]), ("regrets", [-0.25, 0.25])] {
        for (action, expected) in expected.into_iter().enumerate() {
            assert_close(king(0)[key][action].as_f64().unwrap(), expected, 1e-12);
        }
    }
    assert_eq!(king(1)["strategy"], json!([0.0, 1.0]));
    assert!(sandbox.text("train kuhn --trace --no-save").contains("Iteration 10\n"));
    sandbox.refuses("train leduc --trace", &["tiny"]);
}
