use crate::common::{Sandbox, assert_close};
use crate::{KUHN_EQUILIBRIUM, assert_all_close, number, numbers, sandbox};

const RIVER: &str = "--game holdem -p board=KsTd7h2c2d -p oop=KK,QJs -p ip=99,AA:0.5";

#[test]
fn kuhns_equilibrium_is_indifferent_where_it_mixes() {
    let sandbox = Sandbox::default();
    sandbox.write("kuhn.csv", KUHN_EQUILIBRIUM);
    let advice = sandbox.json("query kuhn.csv --game kuhn --infoset 1b");
    assert_eq!((&advice["player"], &advice["actions"][1]), (&2.into(), &"bet".into()));
    assert_all_close(&numbers(&advice["probabilities"]), &[2.0 / 3.0, 1.0 / 3.0], 1e-15);
    assert_all_close(&numbers(&advice["values"]), &[-1.0, -1.0], 1e-12);
    // Each of the two deals has chance 1/6; the low card bets 1/6 and the high one 1/2.
    assert_close(number(&advice["reach"]), 1.0 / 9.0, 1e-12);
    sandbox.refuses("query kuhn.csv --game kuhn --infoset 3b", &["`3b`", "2pb"]);
    sandbox.refuses("query kuhn.csv --game kuhn", &["--infoset"]);
}

#[test]
fn a_river_gives_the_figures_counted_by_hand() {
    let advice =
        Sandbox::default().json(&format!("query uniform {RIVER} --history r --hand '9s 9H'"));
    assert_eq!(advice["infoset"], "r:9s9h:KsTd7h2c2d");
    assert_eq!(
        [&advice["pot"], &advice["to_call"], &advice["pot_odds"]].map(number),
        [60.0, 20.0, 0.25]
    );
    // Nines beat the four QJs and lose to the three KK.
    assert_close(number(&advice["equity"]), 4.0 / 7.0, 1e-12);
    assert_all_close(&numbers(&advice["values"])[..2], &[-20.0, 40.0 / 7.0], 1e-4);
    assert_close(number(&advice["reach"]), 0.5, 1e-7);
    assert!(advice["warning"].is_null());
}

#[test]
fn a_range_has_frequencies_a_grid_and_range_strings() {
    let sandbox = Sandbox::default();
    sandbox.write(
        "mine.csv",
        "history,range,action,probability,game\n\
        ,KK,bet,1,\"{\"\"unlisted\"\":\"\"uniform\"\"}\"\n,QJs,bet,0.25\n,QJs,check,0.75\n",
    );
    let advice = sandbox.json(&format!("query mine.csv {RIVER}"));
    assert_all_close(&numbers(&advice["probabilities"]), &[3.0 / 7.0, 4.0 / 7.0], 1e-7);
    let cell = &advice["grid"][2 * 13 + 3];
    assert_eq!((&cell["name"], numbers(&cell["probabilities"])), (&"QJs".into(), vec![0.75, 0.25]));
    let text = sandbox.text(&format!("query mine.csv {RIVER} --history r --ranges"));
    assert!(text.contains("\nKK,QJs:0.25\n") && text.contains("\nAA:0.5,99\n"), "{text}");
    assert!(!text.contains('\x1b'));
    assert!(
        sandbox
            .text(&format!("query mine.csv {RIVER} --color always"))
            .contains("\x1b[38;5;16;48;5;78mK")
    );
}

#[test]
fn a_line_that_is_never_played_gets_a_warning() {
    let line = format!("query always-call {RIVER} --history r --hand AsAh");
    let (_, errors) = Sandbox::default().expect_status(&line, 0);
    assert!(errors.contains("warning") && errors.contains("untrained"), "{errors}");
    let advice = Sandbox::default().json(&line);
    assert!(advice["values"].is_null() && advice["equity"].is_null() && advice["reach"] == 0.0);
}

#[test]
fn what_cannot_happen_is_refused_with_the_reason() {
    let sandbox = sandbox();
    for (options, reason) in [
        ("--hand KsKh", "Ks is on the board"),
        ("--hand Kh", "a hand in this game has 2"),
        ("--hand KhKh", "twice"),
        ("--history f", "cannot fold"),
        ("--history rc", "the hand is over"),
        ("--history rrrrr", "cap"),
        ("--board KsTd7h2c3d", "starts on the board KsTd7h2c2d"),
        ("--player 2", "player 1 acts here"),
    ] {
        sandbox.refuses(&format!("query uniform {RIVER} {options}"), &[reason]);
    }
    sandbox.refuses("query uniform --game holdem --history rc/", &["3 cards, not 0"]);
    sandbox.refuses("query uniform --game holdem --board AsKsQs", &["0 cards, not 3"]);
    sandbox
        .refuses("query uniform --game holdem --history rc/ --board AsKs", &["0 or 3 or 4 or 5"]);
    sandbox.refuses("query uniform --game small.game --hand 2s3s", &["not in this game's deck"]);
}

#[test]
fn whole_holdem_is_sampled_within_its_stated_error() {
    let advice = Sandbox::default().json("query always-call --game holdem --hand AsAh");
    // Aces have 85.2% against a random hand, a standard figure.
    let equity = 0.852;
    assert_close(number(&advice["equity"]), equity, 2.0 * number(&advice["equity_error"]));
    let expected = [-5.0, 10.0 * (2.0 * equity - 1.0), 20.0 * (2.0 * equity - 1.0)];
    let error = number(&advice["value_error"]);
    assert!(error > 0.0 && error < 0.5);
    assert_all_close(&numbers(&advice["values"]), &expected, 2.0 * error);
}

#[test]
fn a_key_that_two_players_share_needs_a_player() {
    let sandbox = Sandbox::default();
    sandbox.text("convert kuhn --out kuhn.efg");
    sandbox.refuses("query uniform --game kuhn.efg --infoset 1", &["--player"]);
    assert_eq!(sandbox.json("query uniform --game kuhn.efg --infoset 1 --player 2")["player"], 2);
}

#[test]
fn a_game_too_large_to_compile_answers_for_the_sets_that_were_met() {
    let sandbox = Sandbox::default();
    let small = "--memory 200M";
    sandbox.text(&format!(
        "train goofspiel -p cards=8 --algorithm mccfr --iterations 1 --out run.cfr {small}"
    ));
    sandbox.text(&format!("export run.cfr --out run.json {small}"));
    let set = &crate::items(&sandbox, "run.json")[1];
    for strategy in ["run.cfr", "run.json"] {
        let (key, player) = (set["infoset"].as_str().unwrap(), &set["player"]);
        let advice =
            sandbox.json(&format!("query {strategy} --infoset '{key}' --player {player} {small}"));
        assert_eq!(
            (&advice["probabilities"], advice["values"].is_null()),
            (&set["probabilities"], true)
        );
    }
    let play = |name| sandbox.json(&format!("match {name} uniform --sample 200 {small}"));
    assert_eq!(play("run.cfr"), play("run.json"));
    sandbox.refuses(&format!("query run.cfr --infoset nothing {small}"), &["never met"]);
}
