//! Gambit's .efg and .nfg files.

use counterfold::Game;
use counterfold::exact::{Method, solve};
use counterfold::format::{read_efg, read_nfg, write_efg};
use serde_json::json;

use crate::common::{Sandbox, shared, shared_json};
use crate::{assert_refused, matrix_of};

const HEADER: &str = "EFG 2 R \"\" { \"a\" \"b\" }\n";

#[test]
fn every_sample_has_the_facts_and_value_of_its_index() {
    let Some(index) = shared_json("formats/samples/index.json") else { return };
    let records = index.as_array().or_else(|| index["samples"].as_array()).unwrap();
    for record in
        records.iter().filter(|record| !record["file"].as_str().unwrap().ends_with(".game"))
    {
        let file = record["file"].as_str().unwrap();
        let text =
            std::fs::read_to_string(shared(&format!("formats/samples/{file}")).unwrap()).unwrap();
        let game =
            if file.ends_with(".efg") { read_efg(file, &text) } else { read_nfg(file, &text) }
                .unwrap();
        let mut copy = Vec::new();
        write_efg(&game, &mut copy).unwrap();
        for game in [game, read_efg(file, str::from_utf8(&copy).unwrap()).unwrap()] {
            let facts = json!([
                game.players(),
                game.constant_sum().is_some(),
                game.has_perfect_recall(),
                game.infoset_counts()
            ]);
            let keys = ["players", "constant_sum", "perfect_recall", "infosets"];
            assert_eq!(facts, json!(keys.map(|key| &record[key])), "{file}");
            if let Some(value) = record["value_p1"].as_str() {
                assert_eq!(
                    solve(&game, Method::Auto).unwrap().values()[0].to_string(),
                    value,
                    "{file}"
                );
            }
        }
    }
}

#[test]
fn outcomes_add_up_along_a_path_and_may_be_cited_by_number() {
    let tree = r#"p "" 1 7 { "" "" } 5 { 1e1, −10, }
        p "" 2 1 "" { "a" "a" } 0  t "" 5  t "" 0
        p "" 2 1 2 "x" { +.5 -1/2 }  t "" 2  t "" 5 "" { 10 -10 }"#;
    let game = read_efg("f", &format!("\u{feff}{HEADER}{tree}")).unwrap();
    assert_eq!(matrix_of(&game), "20 10; 11 41/2");
    let names =
        [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(node, action)| game.action_name(&node, action));
    assert_eq!(names, ["1", "2", "a", "a (2)"]);
    assert_eq!(solve(&game, Method::Auto).unwrap().strategy().next().unwrap().infoset, "7");
}

#[test]
fn in_a_table_the_first_player_changes_fastest() {
    let header = "NFG 1 R \"\" { \"a\" \"b\" } { 2 3 }\n";
    let payoffs = read_nfg("f", &format!("{header}1 0 2 0 3 0 4 0 5 0 6 0")).unwrap();
    assert_eq!(matrix_of(&payoffs), "1 3 5; 2 4 6");
    let outcomes =
        read_nfg("f", &format!("{header}{{ {{ \"\" 7, 1 }} {{ 8 1 }} }} 2 0 1 1 0 2")).unwrap();
    assert_eq!(matrix_of(&outcomes), "8 7 0; 0 7 8");
    assert_refused(read_nfg("f", &format!("{header}1 0")), &["f:2:4:", "6 profiles"]);
    assert_refused(read_nfg("f", &format!("{header}{{ }} 0 0 0 0 0 0 0")), &["f:2:17:", "to end"]);
    assert_refused(read_nfg("f", &format!("{header}{{ }} 0 3")), &["f:2:7:", "no outcome 3"]);
    assert_refused(read_nfg("f", &header.replace('3', "99999999999")), &["limit"]);
    assert_refused(read_nfg("f", &header.replace('3', "1000001")), &["1000000 actions"]);
}

#[test]
fn a_malformed_tree_gets_its_line_and_column() {
    let cases = [
        (r#"p "" 3 1 "" { "a" } 0"#, "f:2:6:", "no player 3"),
        (r#"p "" 1 1 0"#, "f:2:1:", "not defined"),
        (r#"p "" 1 1 "" { } 0"#, "f:2:1:", "no actions"),
        (r#"p "" 1 1 "" { "a" } 0 p "" 1 1 "" { "b" } 0"#, "f:2:23:", "differs"),
        (r#"p "" 1 1 "" { "a" "b" } 0 t "" 0"#, "f:2:33:", "end of the file"),
        (r#"c "" 1 "" { "a" 1/2 "b" 1/3 } 0"#, "f:2:11:", "sum to"),
        (r#"t "" 1 "" { 1 }"#, "f:2:13:", "2 players"),
        (r#"t "" 1 "" { 1/0 1 }"#, "f:2:13:", "zero"),
        (r#"t "" 1 "" { 1e999999999 1 }"#, "f:2:13:", "exponent"),
        (r#"t "é" 0 t "" 0"#, "f:2:9:", "complete"),
        (r#"t "open"#, "f:2:3:", "never closed"),
    ];
    for (tree, place, cause) in cases {
        assert_refused(read_efg("f", &format!("{HEADER}{tree}")), &[place, cause]);
    }
}

#[test]
fn a_list_is_refused_as_soon_as_it_is_too_long() {
    let tree = format!(r#"{HEADER}p "" 1 1 "" {{ {}"#, r#""" "#.repeat(1_000_001));
    assert_refused(read_efg("f", &tree), &["more than 1000000 items"]);
}

#[test]
fn a_deep_tree_overflows_no_stack() {
    let link = |set: usize| format!("p \"\" {} {} \"\" {{ \"on\" }} 0\n", set % 2 + 1, set / 2 + 1);
    let sandbox = Sandbox::default();
    sandbox.write(
        "deep.efg",
        format!("{HEADER}{}t \"\" 1 {{ 5 -5 }}", (0..100_000).map(link).collect::<String>()),
    );
    assert!(sandbox.text("solve deep.efg").contains("units: 5\n"));
    assert!(sandbox.text("normal-form deep.efg --reduced").contains("The value is 5."));
    assert_eq!(sandbox.json("draw deep.efg --out deep.svg")["cut_at"], 699);
    sandbox.text("convert deep.efg --out copy.efg");
}

/// OpenSpiel's reader takes fractions of 32-bit integers, and has no escape for a quote.
#[test]
fn written_trees_keep_to_what_openspiel_reads() {
    let sandbox = Sandbox::default();
    let tree = r#"p "" 1 9 "a \"b\"" { "x" } 0 t "" 1 { 1e-10 1/30000000000 }"#;
    sandbox.write("in.efg", format!("{HEADER}{tree}"));
    assert!(sandbox.expect_status("convert in.efg --out exact.efg", 0).1.contains("--round"));
    let exact = String::from_utf8(sandbox.read("exact.efg")).unwrap();
    assert!(
        exact.contains("1 1 \"a ''b''\"") && exact.contains("{ 0.0000000001 1/30000000000 }"),
        "{exact}"
    );
    sandbox.text("convert in.efg --out rounded.efg --round");
    assert!(!sandbox.read("rounded.efg").contains(&b'/'));
}
