//! The poker engine against known answers, through the command line.

#[path = "../common/mod.rs"]
pub mod common;

mod games;
mod spots;

use serde_json::Value;

/// `f32` keeps about seven digits.
const RELATIVE_ERROR: f64 = 5e-7;

fn number(value: &Value) -> f64 {
    value.as_f64().expect("a number")
}

/// Asserts that the run's two best responses bracket a value between `low` and `high`.
#[track_caller]
fn assert_brackets(run: &Value, low: f64, high: f64) {
    let (ceiling, floor) = (number(&run["best_response"][0]), -number(&run["best_response"][1]));
    assert!(floor <= high && low <= ceiling, "[{floor}, {ceiling}] misses [{low}, {high}]");
}
