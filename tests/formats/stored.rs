//! A stored game keeps the meaning that it had, however new input is read.

use crate::common::{Sandbox, assert_close};
use crate::with_inputs;

/// The first release wrote these files, and gave these values for them. New input with the same text
/// is now refused or read otherwise, but for `pairs-stacked`.
#[test]
fn released_checkpoints_and_exports_open_as_they_did() {
    let sandbox = Sandbox::default();
    for (file, value) in [
        ("empty-first-row.cfr", 4.500282),
        ("hidden-weight.cfr", 10.287189),
        ("hidden-weight.csv", 10.287191),
        ("long-table.cfr", 2.000132),
        ("long-table.json", 2.000132),
        ("pair-percent.cfr", 3.717468),
        ("pairs-brackets-semicolons.cfr", -3.299973),
        ("pairs-stacked.cfr", 3.666608),
        ("pairs-two-columns.cfr", 0.750032),
        ("pairs-two-columns.csv", 0.750032),
        ("thousands.cfr", 3399.945274),
    ] {
        let source = format!("{}/tests/formats/released/{file}", env!("CARGO_MANIFEST_DIR"));
        sandbox.write(file, std::fs::read(source).unwrap());
        let score =
            |file: &str| sandbox.json(&format!("exploitability {file}"))["value"][0].as_f64();
        assert_close(score(file).unwrap(), value, 1e-5);
        if file.ends_with(".cfr") {
            // The old meaning must also last through a new save and a new export.
            sandbox.text(&format!("resume {file} --iterations 1"));
            sandbox.text(&format!("export {file} --out {file}.json"));
            assert_close(score(&format!("{file}.json")).unwrap(), value, 1e-2);
        }
    }
}

#[test]
fn a_new_layout_is_stored_with_its_text() {
    let sandbox = with_inputs();
    let games = [
        ("pairs-tabs.csv --bimatrix", 1.0),
        ("spaces.txt", 8.0 / 3.0),
        ("accounting-dash.csv", 120.0),
    ];
    for (game, value) in games.into_iter().chain([("saved-by-gui.gbt", 17.0 / 13.0)]) {
        sandbox.text(&format!("train {game} --iterations 3000 --out a.cfr --force"));
        sandbox.text("export a.cfr --out a.json --force");
        sandbox.text("export a.cfr --out a.csv --force");
        for file in ["a.cfr", "a.json", "a.csv"] {
            let score = sandbox.json(&format!("exploitability {file}"));
            assert_close(score["value"][0].as_f64().unwrap(), value, 1e-2);
        }
        sandbox.text(&format!("exploitability a.cfr --game {game}"));
    }
    sandbox.text("train pairs-tabs.csv --iterations 1 --out b.cfr");
    sandbox.refuses("exploitability b.cfr --game pairs-tabs.csv --bimatrix", &["differs"]);
}

#[test]
fn ranges_that_nearly_always_block_stop_only_a_new_run() {
    let sandbox = Sandbox::default();
    let params = r#"{"board": "Ts9s2d3c4h", "oop": "AsAh,QQ:0.000001", "ip": "AsKd,JJ:0.000001"}"#;
    let export = format!(
        r#"{{"game": "holdem", "params": {params}, "unlisted": "uniform", "strategy": []}}"#
    );
    sandbox.write("old.json", export);
    assert_eq!(sandbox.json("query old.json --hand AsAh")["actions"].as_array().unwrap().len(), 2);
    let game = "holdem -p board=Ts9s2d3c4h -p oop=AsAh,QQ:0.000001 -p ip=AsKd,JJ:0.000001";
    sandbox.refuses(&format!("train {game} --no-save"), &["99.99%"]);
}

/// An export in CSV leaves out a long game file, and only names it.
#[test]
fn a_game_file_beside_an_export_is_read_as_it_was() {
    let sandbox = with_inputs();
    let value = |heading: &str| {
        sandbox.write("s.json", format!(r#"{{{heading}, "unlisted": "uniform", "strategy": []}}"#));
        sandbox.json("exploitability s.json")["value"][0].as_f64().unwrap()
    };
    // Uniform play earns the mean of the cells.
    assert_close(value(r#""game": "long-table.csv""#), 52.0 / 12.0, 1e-9);
    assert_close(value(r#""game": "long-table.csv", "source_format": "csv long""#), 10.0, 1e-9);
    assert_close(value(r#""game": "pairs-brackets.csv""#), 9.0 / 4.0, 1e-9);
}
