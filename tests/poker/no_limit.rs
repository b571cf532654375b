//! No-limit spots, against `answers/no-limit.json`: b-inary/postflop-solver, a separate program in
//! 64-bit Python, and a closed form.

use serde_json::Value;

use crate::common::{Sandbox, assert_close, shared, shared_json};
use crate::{answers, assert_brackets, number, own_file};

fn spots() -> Vec<Value> {
    let all = answers(include_str!("answers/no-limit.json"));
    all["spots"].as_array().unwrap().iter().chain([&all["closed_form"]]).cloned().collect()
}

/// The spot as a `GAME` argument with its parameters.
fn game(spot: &Value) -> String {
    let text = |value: &Value| match value.as_str() {
        Some(file) if file.starts_with('@') => {
            format!("@{}", shared(&file[1..]).unwrap().display())
        }
        typed => typed.map_or(value.to_string(), String::from),
    };
    let keys = "board pot stack oop ip bets raises rake rake_cap force_all_in".split(' ');
    let mut params: Vec<_> =
        keys.filter_map(|key| Some(format!("{key}={}", text(spot.get(key)?)))).collect();
    for street in ["flop", "turn", "river"] {
        for (key, sizes) in spot[street].as_object().into_iter().flatten() {
            let (player, kind) = key.split_at(key.find('_').map_or(0, |at| at + 1));
            params.push(format!("{player}{street}_{kind}={}", text(sizes)));
        }
    }
    params.iter().fold("nl-holdem".into(), |game, param| format!("{game} -p '{param}'"))
}

fn assert_tree_and_uniform_play(spot: &Value) {
    let (sandbox, game) = (Sandbox::default(), game(spot));
    let info = sandbox.json(&format!("info {game} --tree"));
    let found = [&info["decisions"], &info["terminals"]];
    assert_eq!(found, [&spot["decisions"], &spot["terminals"]], "{}", spot["name"]);
    assert_eq!(info["lines"].as_array().unwrap().len(), spot["terminals"]);
    let score = sandbox.json(&format!("exploitability uniform --game {game}"));
    // The answers are good to 0.0001 chips, and `f32` to about seven digits.
    let expected = number(&spot["uniform_exploitability"]);
    assert_close(number(&score["exploitability"]), expected, 1e-4 + 2e-7 * expected);
    for (player, key) in ["uniform_value_oop", "uniform_value_ip"].into_iter().enumerate() {
        let known = spot[key].as_f64();
        known.inspect(|&value| assert_close(number(&score["value"][player]), value, 1e-4));
    }
    assert!(score["exploitability_mbb"].is_null());
}

fn assert_reaches_its_value(spot: &Value, target: &str) {
    let run = Sandbox::default().json(&format!("train {} --target {target} --no-save", game(spot)));
    let (value, error) = (number(&spot["value_oop"]), number(&spot["value_error"]));
    assert_eq!(run["stopped"], "target", "{}", spot["name"]);
    let Some(other) = spot["value_ip"].as_f64() else {
        // The closed form's error is far below what `f32` can show.
        return assert_brackets(&run, value - error.max(2e-5), value + error.max(2e-5));
    };
    // With a rake, best responses bound nothing.
    let error = error + 2.0 * number(&run["exploitability"]);
    assert_close(number(&run["value"][0]), value, error);
    assert_close(number(&run["value"][1]), other, error);
}

#[test]
fn every_spot_has_its_tree_and_its_score_under_uniform_play() {
    spots().iter().for_each(assert_tree_and_uniform_play);
}

#[test]
fn rivers_and_small_turns_reach_their_values() {
    for spot in spots().iter().filter(|spot| number(&spot["peer_memory_mb"]) < 10.0) {
        assert_reaches_its_value(spot, if spot["turn"].is_null() { "0.002%" } else { "0.03%" });
    }
}

#[test]
#[ignore = "takes a minute in a release build"]
fn the_large_spots_reach_their_values() {
    for spot in spots().iter().filter(|spot| number(&spot["peer_memory_mb"]) >= 10.0) {
        assert_reaches_its_value(spot, "0.1%");
    }
}

/// The answers are from a separate solver in NumPy.
#[test]
fn the_endgames_of_libratus_have_their_trees_and_values() {
    let Some(endgames) = shared_json("reference/libratus.json") else { return };
    for spot in endgames["spots"].as_array().unwrap() {
        assert_tree_and_uniform_play(spot);
        if !spot["value_oop"].is_null() {
            assert_reaches_its_value(spot, "0.02%");
        }
    }
}

#[test]
fn the_polar_river_bluffs_and_calls_as_its_closed_form_says() {
    let (sandbox, params) = (Sandbox::default(), own_file("games/spots/river-polar.toml"));
    sandbox.text(&format!("train nl-holdem --params {params} --target 0.0005% --out run.cfr"));
    let (opening, facing) =
        (sandbox.json("query run.cfr"), sandbox.json("query run.cfr --history b75"));
    assert_eq!(opening["actions"], serde_json::json!(["check", "bet 75"]));
    // A third of the range is AA, which always bets, and 44 bluffs 3/14 of the time.
    assert_close(number(&opening["probabilities"][1]), 1.0 / 3.0 + 2.0 / 3.0 * 3.0 / 14.0, 1e-3);
    assert_close(number(&facing["probabilities"][1]), 4.0 / 7.0, 1e-3);
}

#[test]
fn the_shipped_spots_are_those_with_known_trees() {
    for (file, decisions) in [("turn-single-raised", 272), ("flop-three-bet", 144)] {
        let params = own_file(&format!("games/spots/{file}.toml"));
        assert_eq!(
            Sandbox::default().json(&format!("info nl-holdem --params {params}"))["decisions"],
            decisions
        );
    }
}

/// Worked by hand: with no betting, kings beat queens for a pot of 40, less a rake of 5% or its cap.
#[test]
fn limit_subgames_take_a_rake_too() {
    for (rake, won) in [("-p rake=5%", 18.0), ("-p rake=0.05 -p rake_cap=1.5", 18.5)] {
        let game = format!("holdem -p board=2c3d7h8sJc -p cap=0 -p oop=KK -p ip=QQ {rake}");
        let score = Sandbox::default().json(&format!("exploitability uniform --game {game}"));
        assert_close(number(&score["value"][0]), won, 1e-5);
        assert_close(number(&score["value"][1]), -20.0, 1e-5);
    }
}
