//! The poker engine against known answers, through the command line.

#[path = "../common/mod.rs"]
pub mod common;

mod games;
mod long_runs;
mod no_limit;
mod no_limit_commands;
mod spots;

use serde_json::Value;

/// `f32` keeps about seven digits.
const RELATIVE_ERROR: f64 = 5e-7;

/// A path in the repository, as an argument.
fn own_file(path: &str) -> String {
    format!("'{}/{path}'", env!("CARGO_MANIFEST_DIR"))
}

fn answers(text: &str) -> Value {
    serde_json::from_str(text).expect("valid JSON")
}

fn number(value: &Value) -> f64 {
    value.as_f64().expect("a number")
}

/// Asserts that the run's two best responses bracket a value between `low` and `high`.
#[track_caller]
fn assert_brackets(run: &Value, low: f64, high: f64) {
    let (ceiling, floor) = (number(&run["best_response"][0]), -number(&run["best_response"][1]));
    assert!(floor <= high && low <= ceiling, "[{floor}, {ceiling}] misses [{low}, {high}]");
}
