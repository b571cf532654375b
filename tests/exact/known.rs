//! Published values, and the reference answers for the textbook games and the duel.

use counterfold::Rational;
use counterfold::exact::{Method, solve};
use counterfold::format::{read_efg, read_moves};
use serde_json::{Value, json};

use crate::common::Sandbox;
use crate::oracle::{assert_behaviour_optimal, assert_cfr_reaches, assert_mixed_optimal};

fn length(list: &Value) -> usize {
    list.as_array().unwrap().len()
}

/// Kuhn (1950) gives -1/18. Leduc's value is that of an independent sequence-form program.
#[test]
fn the_classic_games_have_their_known_values() {
    let sandbox = Sandbox::default();
    assert_eq!(sandbox.json("solve kuhn")["value"], "-1/18");
    assert_eq!(sandbox.json("solve kuhn --method normal-form")["value"], "-1/18");
    let leduc = "-1454920850547486749701863871533/16995463438839962469905132501930";
    assert_eq!(sandbox.json("solve leduc")["value"], leduc);
    let report = sandbox.text("solve tic-tac-toe");
    assert!(report.contains("backward induction") && report.contains("units: 0\n"), "{report}");
}

#[test]
fn every_textbook_game_matches_the_reference() {
    let answers: Value = serde_json::from_str(include_str!("answers/textbook.json")).unwrap();
    let sandbox = Sandbox::default();
    for (name, answer) in answers.as_object().unwrap() {
        let full = sandbox.json(&format!("normal-form textbook/{name}"));
        let reduced = sandbox.json(&format!("normal-form textbook/{name} --reduced"));
        let source = sandbox.text(&format!("games --source textbook/{name}"));
        let game = read_moves(name, &source, &[]).unwrap();
        let found = json!({
            "value": sandbox.json(&format!("solve textbook/{name}"))["value"],
            "perfect_recall": game.has_perfect_recall(),
            "infosets": game.infoset_counts(),
            "pure_strategies": [length(&full["rows"]), length(&full["columns"])],
            "reduced_strategies": [length(&reduced["rows"]), length(&reduced["columns"])],
            "maximin": full["maximin"],
            "minimax": full["minimax"],
            "saddle_points": length(&full["saddle_points"]),
        });
        assert_eq!(&found, answer, "{name}");

        let path =
            format!("{}/tests/exact/answers/textbook-efg/{name}.efg", env!("CARGO_MANIFEST_DIR"));
        let original = sandbox.json(&format!("normal-form '{path}'"));
        assert_eq!(full["payoffs"], original["payoffs"], "{name}");

        let mixed = solve(&game, Method::NormalForm).unwrap();
        assert_mixed_optimal(&game, &mixed);
        if game.has_perfect_recall() {
            assert_behaviour_optimal(&game, &solve(&game, Method::SequenceForm).unwrap());
            assert_cfr_reaches(&game, &mixed.values()[0]);
        }
    }
}

#[test]
fn every_duel_matches_the_reference() {
    let answers: Value = serde_json::from_str(include_str!("answers/duel.json")).unwrap();
    let sandbox = Sandbox::default();
    let ranges = ["2..30", "50..50", "100..100"];
    let lists = ranges
        .map(|moments| sandbox.json(&format!("solve duel -p moments={moments} -p power=1..3")));
    for answer in answers["duels"].as_array().unwrap() {
        let params = json!({ "moments": answer["N"], "power": answer["k"] });
        let found = lists
            .iter()
            .flat_map(|list| list.as_array().unwrap())
            .find(|d| d["params"] == params)
            .unwrap();
        assert_eq!(found["value"], answer["value"]);
        let pure: Vec<String> =
            answer["pure_optimal"].as_array().unwrap().iter().map(|i| format!("x={i}")).collect();
        assert_eq!(found["pure_optima"][0], json!(pure), "{params}");
        let (moments, power) = (answer["N"].to_string(), answer["k"].to_string());
        let game = read_moves(
            "duel",
            include_str!("../../games/duel.toml"),
            &[("moments", &moments), ("power", &power)],
        )
        .unwrap();
        assert_cfr_reaches(&game, &Rational::ZERO);
        if answer["unique"] == false {
            assert_mixed_optimal(&game, &solve(&game, Method::Auto).unwrap());
            continue;
        }
        let expected: Vec<Value> = (1..=moments.parse().unwrap())
            .map(|moment: usize| {
                answer["strategy"].get(moment.to_string()).cloned().unwrap_or(json!("0"))
            })
            .collect();
        (0..2).for_each(|player| {
            assert_eq!(found["strategy"][player]["probabilities"], json!(expected), "{params}")
        });
    }
}

/// Romanuke: with quadratic accuracy a pure optimum exists up to eight moments, but not at seven.
#[test]
fn the_table_of_duels_reproduces_romanuke() {
    let table = Sandbox::default().text("solve duel -p moments=3..30");
    let pure = table
        .lines()
        .filter(|line| line.contains("pure:"))
        .map(|line| line.split(' ').next().unwrap());
    assert_eq!(pure.collect::<Vec<_>>(), ["3", "4", "5", "6", "8"]);
    assert_eq!(table.lines().count(), 29);
}

/// Worked by hand: player 3 would go right, so player 2 goes on, and player 1 lets chance decide.
#[test]
fn backward_induction_takes_three_players_and_chance() {
    let text = r#"EFG 2 R "" { "a" "b" "c" }
        p "" 1 1 "" { "stop" "go" } 0  t "" 1 "" { 1 0 0 }
        c "" 1 "" { "low" 1/3 "high" 2/3 } 0  t "" 0
        p "" 2 1 "" { "stop" "go" } 0  t "" 2 "" { 0 1 0 }
        p "" 3 1 "" { "left" "right" } 0  t "" 3 "" { 9 0 1 }  t "" 4 "" { 2 3 4 }"#;
    let game = read_efg("three.efg", text).unwrap();
    let solution = solve(&game, Method::Auto).unwrap();
    assert_eq!(solution.values(), [Rational::new(4, 3), 2.into(), Rational::new(8, 3)]);
    assert_eq!((solution.method(), solution.caveat()), (Method::BackwardInduction, None));
}

/// These programs are large enough to start from CFR. The values are those of the first release,
/// whose simplex started cold. In the last game, every type of player 1 is indifferent.
#[test]
fn a_start_from_cfr_changes_no_value() {
    let sandbox = Sandbox::default();
    assert_eq!(sandbox.json("solve liars-dice -p sides=4")["value"], "1/16");
    assert_eq!(sandbox.json("solve goofspiel -p cards=4")["value"], "0");
    let types = r#"payoff = "if(x == y, 1, -1) * (c % 3 - 1)"
        move = [
            { name = "c", choices = "1..3000", chance = "uniform" },
            { name = "x", player = 1, choices = [1, 2], sees = ["c"] },
            { name = "y", player = 2, choices = [1, 2] },
        ]"#;
    let game = read_moves("types", types, &[]).unwrap();
    assert!(solve(&game, Method::Auto).unwrap().values()[0].is_zero());
}
