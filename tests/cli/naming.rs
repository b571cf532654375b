//! `games`, `info` and `completions`, and how a game is named.

use serde_json::json;

use crate::common::Sandbox;

#[test]
fn every_listed_game_has_info() {
    let sandbox = Sandbox::default();
    let games = sandbox.json("games");
    let games = games.as_array().unwrap();
    let kuhn = games.iter().find(|game| game["name"] == "kuhn").unwrap();
    assert_eq!(kuhn["params"], json!({ "players": 2 }));
    for name in games.iter().map(|game| game["name"].as_str().unwrap()) {
        let board = if name == "nl-holdem" { "-p board=Td9d6h" } else { "" };
        let info = sandbox.json(&format!("info {name} {board}"));
        assert_eq!(info["infosets"].as_array().unwrap().len(), info["players"], "{name}");
        assert!(info["entries"].as_u64() > Some(0) && info["memory_bytes"].as_u64() > Some(0));
    }
}

#[test]
fn info_gives_the_known_facts() {
    let sandbox = Sandbox::default();
    // OpenSpiel's counts for Leduc.
    let leduc = sandbox.json("info leduc");
    assert_eq!(leduc["infosets"], json!([468, 468]));
    assert_eq!(leduc["entries"], 2184);
    let flags = ["constant_sum", "perfect_recall", "perfect_information"];
    assert_eq!(flags.map(|key| leduc[key].as_bool().unwrap()), [true, true, false]);
    assert!(sandbox.text("info leduc").contains("2,184"));

    // Bowling and others (2015) give 3.19e14, and 1.38e13 after symmetry.
    let holdem = sandbox.json("info holdem");
    let total = |key: &str| -> u64 {
        holdem[key].as_array().unwrap().iter().map(|count| count.as_u64().unwrap()).sum()
    };
    assert_eq!(total("infosets"), 319_365_922_522_608);
    assert_eq!(total("canonical_infosets"), 13_803_249_787_132);
}

#[test]
fn a_mistaken_name_gets_the_nearest_and_the_list() {
    let sandbox = Sandbox::default();
    sandbox.refuses("train leduk", &["did you mean `leduc`", "goofspiel"]);
    sandbox.refuses("info kuhn -p player=3", &["did you mean `players`"]);
    sandbox.refuses("info kuhn -p players=two", &["whole number", "`two`"]);
    sandbox.refuses("info kuhn -p players=3 -p players=4", &["twice"]);
    sandbox.refuses("info kuhn -p players", &["KEY=VALUE"]);
    sandbox.refuses("info tic-tac-toe -p size=4", &["no parameters"]);
    sandbox.refuses("info missing.game", &["missing.game", "no such file"]);
    sandbox.write("rules.pdf", "");
    sandbox.refuses("info rules.pdf", &[".efg", ".game"]);
    assert!(!sandbox.path("checkpoints").exists());
}

#[test]
fn a_printed_source_is_the_same_game_in_any_encoding() {
    let sandbox = Sandbox::default();
    let source = sandbox.text("games --source rhode-island");
    let expected = sandbox.json("info rhode-island");
    sandbox.write("COPY.GAME", &source);
    sandbox.write("cyrillic.game", [b"# \xe8\xe3\xf0\xe0\n", source.as_bytes()].concat());
    for game in ["COPY.GAME", "cyrillic.game --encoding windows-1251"] {
        assert_eq!(sandbox.json(&format!("info {game}"))["infosets"], expected["infosets"]);
    }
    sandbox.refuses("info cyrillic.game --encoding klingon", &["klingon"]);
    sandbox.refuses("games --source kuhn", &["convert kuhn"]);
}

#[test]
fn completions_name_the_commands_and_options() {
    let script = Sandbox::default().text("completions bash");
    assert!(script.contains("exploitability") && script.contains("--checkpoint-every"));
}
