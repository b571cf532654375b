//! Whole games, against `answers/poker.json`: the University of Alberta's CFR+ solver, brute
//! force and an exact LP.

use serde_json::Value;

use crate::common::{Sandbox, assert_close, shared};
use crate::{RELATIVE_ERROR, answers, assert_brackets, number, own_file};

/// Each reference game as a `GAME` argument, with its answers. Other people's games may be absent.
fn references() -> Vec<(String, Value)> {
    let games = answers(include_str!("answers/poker.json")).as_array().unwrap().clone();
    let argument = |name: &str| match name.strip_prefix("../") {
        Some(public) => shared(public).map(|path| format!("'{}'", path.display())),
        None if name.ends_with(".game") => Some(own_file(&format!("tests/poker/answers/{name}"))),
        None => Some(name.to_owned()),
    };
    let found = |game: Value| Some((argument(game["game"].as_str().unwrap())?, game));
    games.into_iter().filter_map(found).collect()
}

fn assert_reaches_its_value(name: &str, options: &str) {
    let (game, known) = references().into_iter().find(|(game, _)| game.contains(name)).expect(name);
    let run = Sandbox::default().json(&format!("train {game} {options} --no-save"));
    assert_eq!(run["stopped"], "target", "{game}");
    assert_brackets(&run, number(&known["value"][0]), number(&known["value"][1]));
}

#[test]
fn best_responses_to_uniform_play_match() {
    for (game, known) in references() {
        let score = Sandbox::default().json(&format!("exploitability uniform --game {game}"));
        for player in 0..2 {
            let expected = number(&known["uniform_best_response"][player]);
            assert_close(
                number(&score["best_response"][player]),
                expected,
                RELATIVE_ERROR * expected,
            );
        }
    }
}

#[test]
fn every_algorithm_reaches_the_value_of_leduc() {
    for algorithm in ["cfr+", "cfr", "linear", "dcfr", "dcfr+", "pcfr+", "pdcfr+"] {
        assert_reaches_its_value("leduc", &format!("--algorithm {algorithm} --target 3mbb"));
    }
}

#[test]
fn short_games_reach_their_values() {
    assert_reaches_its_value("one-round", "--target 0.05mbb");
    assert_reaches_its_value("short-flop", "--algorithm dcfr --target 1mbb");
    assert_reaches_its_value("short-flop", "--algorithm dcfr --target 1mbb --precision i16");
}

#[test]
#[ignore = "takes half a minute"]
fn rhode_island_reaches_its_value() {
    assert_reaches_its_value("rhode-island", "--algorithm dcfr --target 1mbb");
}

#[test]
#[ignore = "takes a minute and 1.5 GB in a release build"]
fn flop_holdem_reaches_its_value() {
    assert_reaches_its_value("flop-holdem", "--algorithm dcfr --target 1mbb");
}

/// The counts after suit symmetry are from a separate count by brute force.
#[test]
fn the_engine_stores_each_canonical_pair_once() {
    for (game, pairs) in [
        ("rhode-island", 9_842_820u64),
        ("flop-holdem", 180_154_429),
        ("holdem", 35_888_449_446_577),
    ] {
        assert_eq!(Sandbox::default().json(&format!("info {game}"))["entries"], pairs, "{game}");
    }
}
