//! Every command on a no-limit strategy, each checked against another way to the same answer.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::common::{Sandbox, assert_close};
use crate::number;

const TURN: &str = "nl-holdem -p board=QhJh2h2c -p pot=60 -p stack=200 -p oop=AKs,TT,54s:0.5 \
                    -p ip=KK,AQs,T9s -p bets=50%,a -p raises=3.2x -p river_donks=25%";

fn trained(more: &str) -> (Sandbox, serde_json::Value) {
    let sandbox = Sandbox::default();
    let run = sandbox.json(&format!("train {TURN} {more} --iterations 60 --out run.cfr"));
    (sandbox, run)
}

#[test]
fn it_resumes_and_its_exports_score_as_its_checkpoint_does() {
    for (more, export) in
        [("", "all.json"), ("--precision i16 --algorithm pcfr+ -p rake=5%", "all.csv")]
    {
        let (sandbox, run) = trained(more);
        sandbox.text(&format!("train {TURN} {more} --iterations 25 --out part.cfr"));
        assert_eq!(sandbox.json("resume part.cfr --iterations 60")["digest"], run["digest"]);
        sandbox.text(&format!("export run.cfr --out {export}"));
        let game =
            if more.is_empty() { String::new() } else { format!("--game {TURN} -p rake=5%") };
        for strategy in ["run.cfr".into(), format!("{export} {game}")] {
            let score = sandbox.json(&format!("exploitability {strategy}"));
            assert_close(number(&score["exploitability"]), number(&run["exploitability"]), 1e-4);
            assert_close(number(&score["value"][1]), number(&run["value"][1]), 1e-4);
        }
    }
}

#[test]
fn a_query_speaks_of_sizes() {
    let (sandbox, _) = trained("");
    let opening = sandbox.json("query run.cfr");
    assert_eq!(opening["actions"], json!(["check", "bet 30", "bet 200"]));
    let facing = sandbox.json("query run.cfr --history xb30r96 --hand KsKd");
    assert_eq!(
        (&facing["actions"], &facing["to_call"]),
        (&json!(["fold", "call", "raise 200"]), &json!(66.0))
    );
    assert_close(number(&facing["values"][0]), -60.0, 1e-3);
    let river = sandbox.json("query run.cfr --history xb30c/ --board QhJh2h2c7d");
    assert_eq!(river["actions"], json!(["check", "bet 30"]));
    assert!(sandbox.text("query run.cfr --history x").contains("IP"));
    sandbox.refuses("query run.cfr --history b31", &["b31", "x, b30, b200"]);
    sandbox.refuses(&format!("train {TURN} --target 1mbb --no-save"), &["big blind", "0.25%"]);
}

/// MCCFR's strategy is scored and queried on the compiled tree, and its export on the poker engine.
#[test]
fn both_engines_give_a_strategy_the_same_score_and_action_values() {
    let sandbox = Sandbox::default();
    let game = "nl-holdem -p board=QhJh2h2c -p pot=60 -p stack=90 -p oop=AhKh,5s4s -p ip=KsKd,Th9h \
                -p bets=50%,a -p rake=5%";
    let run =
        sandbox.json(&format!("train {game} --algorithm mccfr --iterations 3000 --out run.cfr"));
    sandbox.text("export run.cfr --out run.json");
    let score = sandbox.json("exploitability run.json");
    assert_close(number(&score["exploitability"]), number(&run["exploitability"]), 1e-4);
    let mut value = 0.0;
    for hand in ["AhKh", "5s4s"] {
        let advice = sandbox.json(&format!("query run.json --hand {hand}"));
        let part =
            |action| number(&advice["probabilities"][action]) * number(&advice["values"][action]);
        value += (0..3_usize).map(part).sum::<f64>() / 2.0;
    }
    assert_close(value, number(&run["value"][0]), 1e-4);
}

#[test]
fn a_lock_names_actions_by_their_amounts() {
    let sandbox = Sandbox::default();
    sandbox.write("lock.csv", "infoset,action\n:all:,bet 30\nb30:all:,r96\n");
    sandbox.text(&format!("train {TURN} --lock lock.csv --iterations 30 --out run.cfr"));
    for (history, played) in [("''", [0.0, 1.0, 0.0]), ("b30", [0.0, 0.0, 1.0])] {
        let advice = sandbox.json(&format!("query run.cfr --history {history}"));
        assert_eq!(advice["probabilities"], json!(played));
    }
    sandbox.write("vague.csv", "infoset,action\n:all:,bet\n");
    sandbox.refuses(&format!("train {TURN} --lock vague.csv --no-save"), &["bet 30"]);
}

#[test]
fn a_later_street_keeps_the_sizes_with_the_pot_and_stack_of_its_line() {
    let (sandbox, _) = trained("");
    let from = "--from run.cfr --history xb30c/ --board QhJh2h2c7d";
    sandbox.text(&format!("train nl-holdem {from} --iterations 10 --out river.cfr"));
    for (whole, own) in [("xb30c/", "''"), ("xb30c/x", "x"), ("xb30c/xb60", "xb60")] {
        let before = sandbox.json(&format!("query run.cfr --history {whole} --board QhJh2h2c7d"));
        let after = sandbox.json(&format!("query river.cfr --history {own}"));
        assert_eq!((&before["actions"], &before["pot"]), (&after["actions"], &after["pot"]));
    }
    sandbox.text(&format!("train nl-holdem {from} -p bets=100% --iterations 10 --out other.cfr"));
    assert_eq!(sandbox.json("query other.cfr")["actions"], json!(["check", "bet 120"]));
}

#[test]
fn a_sampled_match_holds_the_exact_one() {
    let (sandbox, _) = trained("-p rake=5%");
    let exact = number(&sandbox.json("match run.cfr always-raise")["value"]);
    let sampled = sandbox.json("match run.cfr always-raise --sample 4000 --seed 1");
    assert_close(number(&sampled["value"]), exact, 1.5 * number(&sampled["error"]));
}

#[test]
fn it_is_reported_and_played_in_the_players_words() {
    let (sandbox, _) = trained("");
    sandbox.text("report run.cfr --out run.html");
    let page = String::from_utf8(sandbox.read("run.html")).unwrap();
    assert!(
        ["OOP to act", "bet 30", "raise 96", "% of the pot"]
            .iter()
            .all(|words| page.contains(words))
    );

    let mut command =
        sandbox.command(&format!("play always-call --game {TURN} --seed 1 --hands 1"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"b200\n").unwrap();
    let screen = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(screen.contains("you are OOP") && screen.contains("The board runs out"), "{screen}");
}

#[test]
fn what_only_limit_poker_has_is_refused() {
    let (sandbox, _) = trained("");
    sandbox.refuses(&format!("train {TURN} --buckets 5 --no-save"), &["only limit poker"]);
    sandbox.refuses("play run.cfr --acpc 127.0.0.1:1", &["ACPC dealer"]);
    sandbox.refuses("info nl-holdem", &["add a board"]);
}
