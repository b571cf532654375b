//! Exports, and strategy files as other programs and people write them.

use counterfold::game::Kuhn;
use counterfold::strategy::{Format, Spot, Strategy};
use counterfold::train::{Destination, Limits, Plan, Run, Settings};
use serde_json::{Value, json};

use crate::common::{Sandbox, assert_close};
use crate::{KUHN_EQUILIBRIUM, TURN, items, number, sandbox};

#[test]
fn a_round_trip_through_either_format_changes_no_byte() {
    let sandbox = sandbox();
    sandbox.text("convert kuhn --out kuhn.efg");
    for game in [
        "leduc -p ranks=2",
        "kuhn -p players=3",
        "kuhn.efg",
        "liars-dice -p sides=3 --algorithm mccfr",
        "small.game --algorithm mccfr",
        TURN,
    ] {
        sandbox.text(&format!("train {game} --iterations 30 --out run.cfr --force"));
        sandbox.text("export run.cfr --out first.json --force");
        sandbox.text("export first.json --out between.CSV --force");
        sandbox.text("export between.CSV --out last.json --force");
        assert!(sandbox.read("first.json") == sandbox.read("last.json"), "{game}");
    }
}

#[test]
fn an_export_can_be_one_subtree_or_street() {
    let sandbox = Sandbox::default();
    let keys = |options: &str| {
        sandbox.text(&format!("export uniform {options} --out part.json --force"));
        let key = |item: Value| item["infoset"].as_str().unwrap().to_owned();
        items(&sandbox, "part.json").into_iter().map(key).collect::<Vec<_>>()
    };
    assert_eq!(keys("--game kuhn --infoset 0p"), ["1pb", "2pb", "0p"]);
    // Leduc has six decisions in each round, and five lines into the second.
    assert_eq!(keys("--game leduc --street 1").len(), 6 * 6);
    assert_eq!(keys("--game leduc --history rc/r --board Ks").len(), 2 * 5);
    let flop = keys("--game holdem --history rc/rrr --board 10d9d6h --street flop");
    assert_eq!(flop.len(), 2 * 49 * 48 / 2);
    assert!(flop.iter().all(|key| key.starts_with("rc/rrr") && key.matches("Td").count() == 1));

    // What is listed can be asked for, but not scored.
    let advice = sandbox.json("query part.json --infoset rc/rrrr:AsKs:Td9d6h");
    assert_eq!(advice["probabilities"], json!([0.5, 0.5]));
    sandbox.refuses("query part.json --hand AsKs", &["missing", ":AsKs:"]);
    sandbox.refuses("exploitability part.json", &["missing information sets"]);
    sandbox
        .refuses("export uniform --game flop-holdem --street turn --out x.csv", &["preflop, flop"]);
}

#[test]
fn a_huge_export_is_sized_and_refused_before_anything_is_written() {
    let sandbox = Sandbox::default();
    let sets: u64 = sandbox.json("info flop-holdem")["infosets"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(Value::as_u64)
        .sum();
    let (_, message) = sandbox.expect_status("export uniform --game flop-holdem --out all.json", 2);
    assert!(
        message.replace(',', "").contains(&sets.to_string()) && message.contains("GiB"),
        "{message}"
    );
    assert!(!sandbox.path("all.json").exists());
}

#[test]
fn a_policy_has_the_score_that_openspiel_gives_it() {
    let sandbox = Sandbox::default();
    let bets = ["0", "1", "2", "0p", "1p", "2p", "0b", "1b", "2b", "0pb", "1pb", "2pb"];
    let item = |(index, key): (usize, &str)| {
        let bet = (index + 1) as f64 / 13.0;
        json!({ "infoset": key, "actions": ["Bet", "Pass"], "probabilities": [bet, 1.0 - bet] })
    };
    let strategy: Vec<_> = bets.into_iter().enumerate().map(item).collect();
    sandbox.write("policy.json", json!({ "game": "kuhn_poker", "strategy": strategy }).to_string());
    let score = sandbox.json("exploitability policy.json --game kuhn --losses 12");
    // From pyspiel.nash_conv in OpenSpiel 2.0.2.
    let expected = 0.5522682445759368;
    assert_close(number(&score["nash_conv"]), expected, 1e-12);
    let losses: Vec<_> =
        score["losses"].as_array().unwrap().iter().map(|set| number(&set["loss"])).collect();
    assert!(losses.is_sorted_by(|a, b| a >= b));
    assert_close(losses.iter().sum(), expected, 1e-12);
}

#[test]
fn a_file_as_people_save_it_gives_the_clean_result() {
    let (sandbox, clean) = (Sandbox::default(), KUHN_EQUILIBRIUM);
    let mut sorted: Vec<_> = clean.lines().collect();
    sorted[1..].sort_by_key(|row| row.split(',').nth(2));
    let wide = "Infoset\tPass\tBet\n0\t5/6\t1/6\n1\t100%\t\n2\t50 %\t50%\n0pb\t1\t0\n1pb\t0,5\t0,5\n2pb\t0\t1\n\
        0p\t2/3\t1/3\n1p\t1\n2p\t\t1\n0b\t1\n1b\t2/3\t1/3\n2b\t\u{2212}0\t1\n";
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        format!("sep=;\n{}", clean.replace(',', ";").replace('.', ",")),
        format!("Kuhn, as published;;\n\n{}", clean.replace('\n', "\n,,,\n")),
        clean
            .replace(',', " , ")
            .to_uppercase()
            .replace("PB", "pb")
            .replace("P ,", "p ,")
            .replace("B ,", "b ,"),
        sorted.join("\n"),
        wide.to_owned(),
    ];
    let latin1 = [b"Strat\xe9gie\n", clean.as_bytes()].concat();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin1]) {
        sandbox.write("MINE.CSV", &bytes);
        let score = sandbox.json("exploitability MINE.CSV --game kuhn");
        assert_close(number(&score["value"][0]), -1.0 / 18.0, 1e-15);
        assert_close(number(&score["nash_conv"]), 0.0, 1e-15);
    }
}

#[test]
fn an_exact_solution_reads_back_with_its_fractions() {
    let sandbox = Sandbox::default();
    sandbox.write("solved.json", sandbox.text("solve kuhn --json"));
    assert_close(
        number(&sandbox.json("exploitability solved.json --game kuhn")["nash_conv"]),
        0.0,
        1e-15,
    );
}

#[test]
fn each_fault_is_named_with_its_place() {
    let sandbox = sandbox();
    for (from, to, phrases) in [
        ("2,2b,bet,1\n", "", &["missing", "`2b` of player 2"][..]),
        ("2,2b,bet", "2,2b,bett", &["mine.csv:18:", "`2b`", "unknown action `bett`"]),
        ("1,2,bet,0.5", "1,2,bet,0.4", &["mine.csv:5:", "sum to 0.9"]),
        ("1,2,pass,0.5\n1,2,bet,0.5", "1,2,pass,1.5\n1,2,bet,-0.5", &["-0.5"]),
        ("1,2,bet,0.5", "1,2,pass,0.5", &["twice"]),
        ("1,2,bet,0.5", "1,2,bet,half", &["mine.csv:6:9", "not a number"]),
        ("1,2,bet,0.5", "1,2,bet,1e999999999", &["exponent"]),
        ("1,2,bet,0.5", "1,2,bet,0,5", &["more cells"]),
        ("2,2b", "1,2b", &["of player 2, not 1"]),
        ("2,2b", "0,2b", &["numbered from 1"]),
        ("2,2b", "2,5b", &["unknown information set `5b`"]),
        ("infoset", "where", &["no CSV header"]),
    ] {
        sandbox.write("mine.csv", KUHN_EQUILIBRIUM.replace(from, to));
        sandbox.refuses("exploitability mine.csv --game kuhn", phrases);
    }
    sandbox.write("mine.csv", KUHN_EQUILIBRIUM);
    sandbox.refuses("exploitability mine.csv", &["--game"]);
    sandbox.refuses("export mine.csv --game kuhn --out mine.csv", &["being read"]);

    sandbox.text("export uniform --game small.game --out all.json");
    let text = String::from_utf8(sandbox.read("all.json")).unwrap();
    let line = text.lines().find(|line| line.contains("\"rc/r:AsKh:Qd\"")).unwrap();
    for (edited, phrases) in [
        (text.replace(line, ""), &["`rc/r:AsKh:Qd` of player 2"][..]),
        (text.replace(line, &format!("{line}\n{}", line.replace("AsKh", "kh as"))), &["twice"]),
        (text.replace("rc/r:AsKh:Qd", "rc/r:AsKh:As"), &["As is on the board"]),
        (text[..text.len() / 2].to_owned(), &["bad.json:", "EOF"]),
        ("[".repeat(100_000), &["bad.json:1:"]),
    ] {
        sandbox.write("bad.json", edited);
        sandbox.refuses("exploitability bad.json", phrases);
    }
    sandbox.refuses("exploitability all.json --game deep.game", &["differs"]);
    sandbox.refuses("exploitability all.json --memory 100K", &["--memory"]);
}

#[test]
fn labels_stay_text_and_come_back() {
    let sandbox = Sandbox::default();
    let game = r#"EFG 2 R "" { "A" "B" } p "" 1 1 "" { "=1+1" "a,\"b\"" "" "" } 0
        t "" 1 "" { 1 -1 } t "" 2 "" { 2 -2 } t "" 3 "" { 3 -3 } t "" 4 "" { 4 -4 }"#;
    sandbox.write("odd.efg", game);
    let trained = sandbox.json("train odd.efg --iterations 3 --out run.cfr");
    sandbox.text("export run.cfr --out run.csv");
    assert!(String::from_utf8(sandbox.read("run.csv")).unwrap().contains("\n1,1,'=1+1,"));
    std::fs::remove_file(sandbox.path("odd.efg")).unwrap();
    assert_close(
        number(&sandbox.json("exploitability run.csv")["value"][0]),
        number(&trained["value"][0]),
        1e-14,
    );
}

#[test]
fn a_game_in_the_users_own_code_has_a_strategy_too() {
    let (sandbox, limits, game) = (Sandbox::default(), Limits::default(), Kuhn::default());
    let (saved, exported) = (sandbox.path("own.cfr"), sandbox.path("own.json"));
    let mut run = Run::with_game(game, &Settings::default(), &limits).unwrap();
    let outcome =
        run.train(&Plan::iterations(50), Some(&Destination::create(&saved).unwrap()), &mut ());
    let strategy = Strategy::open_with_game(&saved, game, &limits).unwrap();
    assert_eq!(strategy.evaluate().ok(), outcome.unwrap().evaluation);
    let file = std::fs::File::create(&exported).unwrap();
    strategy.export(&Spot::default(), None).unwrap().write(Format::Json, file).unwrap();
    let imported = Strategy::open_with_game(&exported, game, &limits).unwrap();
    assert_close(
        imported.evaluate().unwrap().nash_conv(),
        strategy.evaluate().unwrap().nash_conv(),
        1e-15,
    );
    assert!(Strategy::open_with_game(&saved, Kuhn::new(3).unwrap(), &limits).is_err());
}

#[test]
fn an_export_does_not_pretend_to_select_a_player() {
    let sandbox = Sandbox::default();
    for game in ["kuhn", "leduc"] {
        let line = format!("export uniform --game {game} --player 1 --out mine.csv");
        sandbox.refuses(&line, &["--player"]);
    }
}
