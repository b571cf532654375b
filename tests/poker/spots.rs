//! Hold'em subgames, against `answers/holdem-spots.json`, which is from b-inary/postflop-solver.

use serde_json::Value;

use crate::common::{Sandbox, assert_close};
use crate::{answers, assert_brackets, number};

/// The named spot as a `GAME` argument with its parameters, and its answers.
fn spot(name: &str) -> (String, Value) {
    let spots = answers(include_str!("answers/holdem-spots.json"));
    let spot = spots["spots"]
        .as_array()
        .unwrap()
        .iter()
        .find(|spot| spot["name"] == name)
        .unwrap()
        .clone();
    let [board, oop, ip] = ["board", "oop", "ip"].map(|key| spot[key].as_str().unwrap());
    (format!("holdem -p board={board} -p pot={} -p oop={oop} -p ip={ip}", spot["pot"]), spot)
}

fn assert_reaches_its_value(name: &str, target: &str) {
    let (game, known) = spot(name);
    let run = Sandbox::default()
        .json(&format!("train {game} --algorithm dcfr --target {target} --no-save"));
    let (value, error) = (number(&known["value_oop"]), number(&known["value_error"]));
    assert_eq!(run["stopped"], "target", "{name}");
    assert_brackets(&run, value - error, value + error);
}

#[test]
fn uniform_play_is_as_exploitable_as_known() {
    for name in ["river-wide", "turn-wide", "turn-paired", "flop-narrow", "flop-wide"] {
        let (game, known) = spot(name);
        let score = Sandbox::default().json(&format!("exploitability uniform --game {game}"));
        // The reference is good to about 0.0001 chips.
        assert_close(
            number(&score["exploitability"]),
            number(&known["uniform_exploitability"]),
            1e-4,
        );
    }
}

#[test]
fn river_and_turn_spots_reach_their_values() {
    assert_reaches_its_value("river-wide", "0.002%");
    assert_reaches_its_value("turn-paired", "0.02%");
    assert_reaches_its_value("turn-wide", "0.3%");
}

#[test]
#[ignore = "takes a minute and 3.6 GB in a release build"]
fn flop_narrow_reaches_its_value() {
    assert_reaches_its_value("flop-narrow", "0.5%");
}

/// Worked by hand: with no betting, the pot of 40 goes to the better hand. Kings meet aces with
/// weight 0.001 and queens with weight 1.
#[test]
fn a_tiny_weight_counts_exactly() {
    let game = "holdem -p board=2c3d7h8sJc -p cap=0 -p oop=KK -p ip=AA:0.001,QQ";
    let score = Sandbox::default().json(&format!("exploitability uniform --game {game}"));
    assert_close(number(&score["value"][0]), 20.0 * 0.999 / 1.001, 1e-5);
}

/// AsKd can never be dealt against AsAh, so however light the rest are, the game is that without it.
#[test]
fn a_hand_that_is_never_dealt_changes_nothing() {
    let sandbox = Sandbox::default();
    for options in ["", "--buckets 2000"] {
        let score = |ip: &str| {
            let game = format!("holdem -p board=KsTh7d4c2s -p cap=1 -p oop=AsAh -p ip={ip}");
            let run = sandbox.json(&format!("train {game} {options} --iterations 2000 --no-save"));
            [&run["value"][0], &run["best_response"][0], &run["best_response"][1]].map(number)
        };
        let light = "AsKd,QsQh:0.000000001,3s3h:0.000000001,KhKc:0.000000001";
        for (found, plain) in score(light).into_iter().zip(score("QsQh,3s3h,KhKc")) {
            assert_close(found, plain, 0.02);
        }
    }
}
