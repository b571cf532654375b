//! `--resolve` in each command, and `--by-street`.

use counterfold::Definition;
use counterfold::strategy::{Format, Spot, Strategy};
use counterfold::train::Limits;
use serde_json::Value;

use crate::common::{Sandbox, assert_close};
use crate::number;

const TURN: &str =
    "holdem -p board=Ks9s4d2c -p oop=AA,99,QsJs,8s7s,A4s -p ip=KQ,AsTs,TT,65s -p cap=2";

fn with_a_poor_run(game: &str) -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.json(&format!("train {game} --iterations 4 --out run.cfr"));
    sandbox
}

/// The expected figures come from the general engine, which reads the export key by key.
#[test]
fn an_export_of_a_re_solving_strategy_has_its_score() {
    let (sandbox, leduc) = (with_a_poor_run("leduc"), Definition::new("leduc").unwrap());
    let stored = Strategy::open(sandbox.path("run.cfr"), Some(&leduc), &Limits::default()).unwrap();
    let (strategy, mut text) = (stored.resolving("2").unwrap(), Vec::new());
    strategy.export(&Spot::default(), None).unwrap().write(Format::Json, &mut text).unwrap();
    sandbox.write("resolved.json", text);
    let [before, after, expected] = ["run.cfr", "run.cfr --resolve flop", "resolved.json"]
        .map(|strategy| sandbox.json(&format!("exploitability {strategy}")));
    assert_close(number(&after["exploitability"]), number(&expected["exploitability"]), 1e-5);
    assert_close(number(&after["value"][0]), number(&expected["value"][0]), 1e-5);
    assert!(number(&after["exploitability"]) < number(&before["exploitability"]) / 2.0);
    assert_eq!((&after["resolve"], &before["resolve"]), (&"round 2".into(), &Value::Null));

    let [won, expected] = ["run.cfr run.cfr --resolve flop", "resolved.json run.cfr"]
        .map(|pair| number(&sandbox.json(&format!("match {pair}"))["value"]));
    assert_close(won, expected, 1e-5);
    for spot in ["--history r --hand Kh", "--history rc/r --board Qs --hand Kh"] {
        let [found, expected] = ["run.cfr --resolve flop", "resolved.json"]
            .map(|strategy| sandbox.json(&format!("query {strategy} {spot}")));
        for (key, action) in [("probabilities", 0), ("probabilities", 2), ("values", 1)] {
            assert_close(number(&found[key][action]), number(&expected[key][action]), 1e-4);
        }
    }
}

#[test]
fn re_solving_the_flop_of_a_short_deck_cuts_exploitability_to_a_third() {
    let sandbox = Sandbox::default();
    let game = include_str!("../../games/flop-holdem.game").replace("Ranks = 13", "Ranks = 5");
    sandbox.write("short.game", game);
    let run = "train short.game --buckets 20 --algorithm mccfr --iterations 300 --out run.cfr";
    let before = number(&sandbox.json(run)["exploitability"]);
    let after = number(&sandbox.json("exploitability run.cfr --resolve flop")["exploitability"]);
    assert!(after < before / 3.0, "{before} to {after}");
}

#[test]
fn queries_keep_the_stored_play_until_the_street_and_then_agree_with_each_other() {
    let sandbox = with_a_poor_run(TURN);
    let mix =
        |options: &str| sandbox.json(&format!("query run.cfr {options}"))["probabilities"].clone();
    assert_eq!(mix("--history r --resolve river"), mix("--history r"));
    let river = "--history rc/r --board Ks9s4d2cTh";
    let combos =
        sandbox.json(&format!("query run.cfr {river} --resolve river --combos --threads 3"));
    let mut changed = 0;
    for combo in &combos["combos"].as_array().unwrap()[..6] {
        let hand = format!("{river} --hand {}", combo["hand"].as_str().unwrap());
        let alone = mix(&format!("{hand} --resolve river --threads 1"));
        (0..3).for_each(|at| {
            assert_close(number(&alone[at]), number(&combo["probabilities"][at]), 1e-6)
        });
        changed += usize::from(alone != mix(&hand));
    }
    assert!(changed > 0);
}

#[test]
fn figures_before_the_street_are_the_stored_ones_where_solves_would_take_long() {
    let query = "query uniform --game holdem -p board=Ks9s4d2c --history r";
    let (text, notes) =
        Sandbox::default().expect_status(&format!("{query} --resolve river --json"), 0);
    assert!(notes.contains("the stored strategy's, until the river is dealt"), "{notes}");
    let found: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(found["values"], Sandbox::default().json(query)["values"]);
}

#[test]
fn a_sampled_match_holds_the_exact_one() {
    let sandbox = with_a_poor_run("leduc");
    let play =
        |options| sandbox.json(&format!("match run.cfr always-call --resolve flop {options}"));
    let (exact, sampled) = (play(""), play("--sample 2000 --seed 1"));
    assert_eq!((&exact["deals"], &sampled["deals"]), (&Value::Null, &2000.into()));
    let (value, error) = (number(&exact["value"]), number(&sampled["error"]));
    assert_close(number(&sampled["value"]), value, 1.5 * error);
    let stored = number(&sandbox.json("match run.cfr always-call")["value"]);
    assert!((value - stored).abs() > 3.0 * error, "the test cannot tell the two apart");
}

#[test]
fn a_person_plays_against_the_re_solve() {
    let sandbox = Sandbox::default();
    sandbox.write("answers", "call\n".repeat(2000));
    let total = |options: &str| {
        let line = format!("play always-call --game leduc --hands 400 --seed 1 --json {options}");
        let answers = std::fs::File::open(sandbox.path("answers")).unwrap();
        let output = sandbox.command(&line).stdin(answers).output().unwrap();
        number(&serde_json::from_slice::<Value>(&output.stdout).unwrap()["total"])
    };
    // Unlike the stored strategy, it bets its good hands.
    assert!(total("--resolve flop") < total(""));
}

#[test]
fn the_streets_add_up_to_the_exploitability() {
    for game in ["leduc", TURN] {
        let sandbox = with_a_poor_run(game);
        let split = sandbox.json("exploitability run.cfr --by-street");
        let parts = split["by_street"].as_array().unwrap();
        let total = parts.iter().map(|part| number(&part["exploitability"])).sum();
        assert_close(
            total,
            number(&sandbox.json("exploitability run.cfr")["exploitability"]),
            1e-4,
        );
        assert!(parts.len() == 2 && parts.iter().all(|part| number(&part["exploitability"]) > 0.0));
    }
}

#[test]
fn what_cannot_be_re_solved_is_refused_with_the_reason() {
    let sandbox = Sandbox::default();
    let refuses = |options: &str, phrases: &[&str]| {
        sandbox.refuses(&format!("exploitability uniform --game {options}"), phrases);
    };
    refuses("liars-dice --resolve flop", &["heads-up poker", "--resolve"]);
    refuses("liars-dice --by-street", &["heads-up poker"]);
    refuses("holdem --resolve tunr", &["turn"]);
    refuses("holdem --resolve preflop", &["flop or turn or river"]);
    refuses("flop-holdem --resolve turn", &["flop"]);
    refuses("holdem --resolve flop --memory 1G", &["--memory", "later street"]);
    refuses("holdem --resolve turn", &["--sample"]);
    refuses("holdem --resolve turn --sample 4 --losses 5", &["--losses"]);
    refuses("holdem --resolve turn --sample 4 --by-street", &["--by-street"]);
    refuses(&format!("{TURN} --resolve turn"), &["river"]);
    refuses(&format!("{TURN} -p rake=5% --resolve river"), &["rake"]);
    sandbox.write("lock.csv", "infoset,action\n:Ks:,raise\n");
    sandbox.json("train leduc --lock lock.csv --iterations 2 --out locked.cfr");
    sandbox.refuses("query locked.cfr --resolve flop", &["lock"]);
}
