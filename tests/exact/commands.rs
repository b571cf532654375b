//! What `solve`, `normal-form` and `convert` print, and what they refuse.

use serde_json::json;

use crate::common::Sandbox;

const DILEMMA: &str =
    r#"NFG 1 R "" { "a" "b" } { { "quiet" "talk" } { "quiet" "talk" } } 3 3 5 0 0 5 1 1"#;

#[test]
fn a_game_outside_the_classes_is_refused_with_the_reason() {
    let sandbox = Sandbox::default();
    sandbox.refuses("solve kuhn -p players=3", &["3 players", "train"]);
    sandbox.refuses("solve kuhn --method backward-induction", &["perfect information"]);
    sandbox.refuses(
        "solve textbook/exercise-4 --method sequence-form",
        &["perfect recall", "normal-form"],
    );
    sandbox.write("three.nfg", r#"NFG 1 R "" { "a" "b" "c" } { 1 1 1 } 1 2 3"#);
    sandbox.refuses("convert three.nfg --out d.csv", &["two players", ".nfg"]);
    assert!(!sandbox.path("d.csv").exists());
}

#[test]
fn a_job_past_a_limit_is_refused() {
    let sandbox = Sandbox::default();
    sandbox.refuses("normal-form leduc", &["too large", "pure strategies"]);
    sandbox.refuses("normal-form leduc --reduced", &["too large"]);
    sandbox.refuses("solve goofspiel -p cards=13", &["too large", "train"]);
    sandbox.refuses("solve duel -p moments=1000000", &["nodes, the limit"]);
    sandbox.refuses("solve duel -p power=1000000000", &["bits, the limit"]);
    sandbox.refuses("solve duel -p moments=2..99999999999", &["games, the limit"]);
    sandbox.refuses("solve duel -p moments=9..2", &["moments=2..9"]);
    sandbox.refuses("solve duel -p moments=1", &["at least 2"]);
}

/// The absent-minded driver of Piccione and Rubinstein: a pure plan gets 1, though a coin gets 4/3.
#[test]
fn a_set_crossed_twice_gets_a_note() {
    let sandbox = Sandbox::default();
    let driver = r#"EFG 2 R "" { "driver" "road" } p "" 1 1 "" { "exit" "on" } 0 t "" 0
        p "" 1 1 0 t "" 1 "" { 4 -4 } t "" 2 "" { 1 -1 }"#;
    sandbox.write("driver.efg", driver);
    assert_eq!(sandbox.json("solve driver.efg")["value"], "1");
    assert!(sandbox.text("solve driver.efg").contains("mixed strategies only"));
}

/// The reduced matrix is the one that Moklyachuk and Yamnenko print for this example.
#[test]
fn the_normal_form_is_the_books() {
    let sandbox = Sandbox::default();
    let form = sandbox.json("normal-form textbook/example-2b --reduced");
    let matrix = ["-2 -2 3 3", "-1 -1 -4 -4", "5 2 5 2", "2 6 2 6"]
        .map(|row| row.split(' ').collect::<Vec<_>>());
    assert_eq!(form["payoffs"], json!(matrix));
    assert_eq!(form["rows"][2], "x=2 at start; z=1 at x=2");
    assert_eq!(form["row_labels"], json!(["11*", "12*", "2*1", "2*2"]));
    assert_eq!(
        sandbox.json("normal-form textbook/example-1b")["saddle_points"],
        json!([[0, 1], [1, 1]])
    );
    sandbox.write("dilemma.nfg", DILEMMA);
    assert_eq!(sandbox.json("normal-form dilemma.nfg")["pure_equilibria"], json!([[1, 1]]));
}

#[test]
fn handouts_mark_the_saddle_points_and_escape_labels() {
    let sandbox = Sandbox::default();
    sandbox.write("m.csv", ",a|b,50%x\n<i>,1/2,2\nr_2,0,3\n");
    let page = sandbox.text("normal-form m.csv --format markdown");
    assert!(["**1/2**", "a\\|b", "&lt;i&gt;"].iter().all(|part| page.contains(part)), "{page}");
    sandbox.text("normal-form m.csv --out m.TEX");
    let page = String::from_utf8(sandbox.read("m.TEX")).unwrap();
    assert!(
        ["\\fbox{$\\frac{1}{2}$}", "50\\%x", "r\\_2"].iter().all(|part| page.contains(part)),
        "{page}"
    );
}

#[test]
fn any_integer_parameter_can_be_a_range() {
    let sandbox = Sandbox::default();
    let list = sandbox.json("solve liars-dice -p sides=2..3");
    assert_eq!((&list[1]["params"], &list[1]["value"]), (&json!({ "sides": 3 }), &json!("1/9")));
    assert_eq!(
        sandbox.json("normal-form duel -p moments=2..3")[1]["rows"],
        json!(["x=1", "x=2", "x=3"])
    );
}

#[test]
fn converted_games_keep_their_value_and_never_replace_their_source() {
    let sandbox = Sandbox::default();
    for file in ["kuhn.efg", "kuhn.NFG", "kuhn.csv"] {
        sandbox.text(&format!("convert kuhn --out {file}"));
        assert_eq!(sandbox.json(&format!("solve {file}"))["value"], "-1/18");
    }
    sandbox.refuses("convert kuhn.efg --out ./kuhn.efg", &["being read"]);
    sandbox.refuses("convert kuhn --out kuhn.pdf", &[".efg"]);
    sandbox.refuses("convert kuhn --out nowhere/kuhn.efg", &["cannot write"]);
}
