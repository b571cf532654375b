//! Users' text, as it reaches the terminal.

use std::process::Stdio;

use crate::common::Sandbox;

/// Sets the window's title, and clears the screen by the 7-bit and the 8-bit code.
const HOSTILE: &str = "x\x1b]0;title\x07\x1b[2J\u{9b}2J\x7f\x08y";

#[test]
fn no_label_name_or_argument_is_printed_as_an_escape_code() {
    let sandbox = Sandbox::default();
    sandbox.write("m.csv", format!(",{HOSTILE},b\n{HOSTILE},3,-1\nd,-2,1\n"));
    sandbox.write("key.toml", format!("{} = 1", serde_json::json!(HOSTILE)));
    sandbox.write("name.json", serde_json::json!({ "game": HOSTILE, "infosets": [] }).to_string());
    for (line, status) in [
        ("train m.csv --trace --no-save".to_owned(), 0),
        ("exploitability uniform --game m.csv".into(), 0),
        ("play uniform --game m.csv --hint --hands 1".into(), 0),
        ("solve m.csv".into(), 0),
        ("normal-form m.csv".into(), 0),
        ("info key.toml".into(), 2),
        ("exploitability name.json".into(), 2),
        (format!("query uniform --game m.csv --infoset '{HOSTILE}'"), 2),
        (format!("info '{HOSTILE}.csv'"), 2),
        (format!("train kuhn --time '{HOSTILE}'"), 2),
        #[cfg(unix)]
        (format!("train kuhn --force --out '{HOSTILE}'"), 0),
        #[cfg(unix)]
        (format!("match '{HOSTILE}' uniform"), 0),
    ] {
        for json in ["", "--json"] {
            let mut command = sandbox.command(&format!("{line} {json}"));
            let output = command.env("CLICOLOR_FORCE", "1").stdin(Stdio::null()).output().unwrap();
            let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert_eq!(output.status.code(), Some(status), "{line:?}: {printed:?}");
            assert!(!printed.contains(|c: char| c.is_control() && c != '\n'), "{printed:?}");
        }
    }
    let traced = sandbox.json("train m.csv --trace --no-save");
    assert_eq!(traced["trace"][0]["infosets"][0]["actions"][0], HOSTILE);
}

#[test]
fn a_very_long_label_pads_no_other_row() {
    let sandbox = Sandbox::default();
    sandbox.write("m.csv", format!(",a,b\n{},3,-1\nd,-2,1\n", "x".repeat(80_000)));
    let trace = "train m.csv --trace --iterations 1 --no-save";
    for line in ["solve m.csv", "exploitability uniform --game m.csv", trace] {
        let text = sandbox.text(line);
        assert!(text.lines().all(|row| row.len() < 500 || row.contains("xxx")), "{line}");
    }
}
