//! The one rule for writing files, on every command that writes.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::common::Sandbox;
use crate::common::process::{Running, assert_ended, prepared, wait_until};

const MATRIX: &str = "3,-1\n-2,1\n";

/// Each ends in the option that takes the file, and goes with the extension that it needs.
const WRITERS: [(&str, &str); 7] = [
    ("train m.csv --iterations 2 --out", "csv"),
    ("train m.csv --iterations 2 --no-save --log", "csv"),
    ("convert m.csv --format nfg --out", "csv"),
    ("draw m.csv --format svg --out", "csv"),
    ("normal-form m.csv --format md --out", "csv"),
    ("export uniform --game m.csv --out", "csv"),
    ("report uniform --game m.csv --out", "html"),
];

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.write("m.csv", MATRIX);
    sandbox
}

fn text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

#[test]
fn no_command_replaces_a_file_without_force_and_with_it_links_and_modes_stay() {
    for (command, extension) in WRITERS {
        let sandbox = sandbox();
        let [old, link, new, ahead] =
            ["old", "link", "new", "ahead"].map(|stem| format!("{stem}.{extension}"));
        sandbox.write(&old, "precious");
        fs::set_permissions(sandbox.path(&old), PermissionsExt::from_mode(0o640)).unwrap();
        symlink(&old, sandbox.path(&link)).unwrap();
        for name in [&old, &link] {
            sandbox.refuses(&format!("{command} {name}"), &["already exists", "--force"]);
            assert_eq!(sandbox.read(&old), b"precious");
        }
        sandbox.text(&format!("{command} {link} --force"));
        assert!(sandbox.read(&old) != b"precious" && sandbox.path(&link).is_symlink());
        assert_eq!(sandbox.path(&old).metadata().unwrap().permissions().mode() & 0o777, 0o640);

        symlink(&new, sandbox.path(&ahead)).unwrap();
        sandbox.text(&format!("{command} {ahead}"));
        assert!(sandbox.path(&new).is_file() && sandbox.path(&ahead).is_symlink());
        assert_eq!(sandbox.path("").read_dir().unwrap().count(), 5, "{command} left a file");
    }
}

#[test]
fn no_command_replaces_its_game_by_any_name_even_with_force() {
    for (command, extension) in WRITERS {
        let sandbox = sandbox();
        fs::create_dir(sandbox.path("d")).unwrap();
        fs::hard_link(sandbox.path("m.csv"), sandbox.path(&format!("hard.{extension}"))).unwrap();
        symlink("m.csv", sandbox.path(&format!("soft.{extension}"))).unwrap();
        for stem in ["hard", "soft", "d/../soft"] {
            sandbox
                .refuses(&format!("{command} {stem}.{extension} --force"), &["write over m.csv"]);
        }
        assert_eq!(text(&sandbox, "m.csv"), MATRIX);
    }
}

#[test]
fn locks_strategies_and_the_games_that_they_name_are_inputs_too() {
    let sandbox = sandbox();
    sandbox.json("train m.csv --out m.cfr");
    sandbox.refuses("export m.cfr --out m.csv", &["already exists"]);
    sandbox.refuses("draw kuhn --format svg --out m.cfr", &["already exists"]);
    sandbox.json("export m.cfr --out s.json");
    let mut strategy: serde_json::Value = serde_json::from_slice(&sandbox.read("s.json")).unwrap();
    strategy.as_object_mut().unwrap().remove("source").unwrap();
    sandbox.write("named.json", strategy.to_string());
    sandbox.json("train holdem -p board=KsTh7d4c2s -p oop=AA -p ip=KK --iterations 2 --out r.cfr");
    fs::hard_link(sandbox.path("m.cfr"), sandbox.path("hard.cfr")).unwrap();
    for line in [
        "export s.json --out s.json",
        "export named.json --out m.csv",
        "train m.csv --lock s.json --out s.json",
        "train m.csv --lock s.json --no-save --log s.json",
        "train holdem --from r.cfr --board KsTh7d4c2s --out r.cfr",
        "resume m.cfr --out hard.cfr",
        "resume m.cfr --no-save --log hard.cfr",
    ] {
        sandbox.refuses(&format!("{line} --force"), &["would write over"]);
    }
}

#[test]
fn a_log_is_never_the_checkpoint() {
    let sandbox = sandbox();
    fs::create_dir(sandbox.path("d")).unwrap();
    sandbox.refuses("train kuhn --out z --log d/../z --force", &["--log would write over z"]);
    sandbox.json("train kuhn --out a.cfr");
    sandbox.refuses("resume a.cfr --out z --log d/../z --force", &["--log would write over z"]);
    assert!(!sandbox.path("z").exists());
}

#[test]
fn resume_continues_no_log_but_its_own() {
    let sandbox = sandbox();
    for name in ["a", "b"] {
        sandbox.json(&format!("train kuhn --iterations 20 --out {name}.cfr --log {name}.csv"));
    }
    sandbox.write("notes", "precious\n");
    sandbox.write("annotated.csv", text(&sandbox, "a.csv") + "my best run");
    for name in ["notes", "b.csv", "annotated.csv"] {
        let before = sandbox.read(name);
        sandbox.refuses(&format!("resume a.cfr --log {name}"), &["already exists", "--force"]);
        assert_eq!(sandbox.read(name), before);
    }
    let before = text(&sandbox, "a.csv");
    let _running = Running::start(sandbox.command("resume a.cfr --time 1h --no-save --log a.csv"));
    wait_until(|| sandbox.read("a.csv").len() > before.len());
    sandbox.refuses("resume a.cfr --log a.csv --force", &["another run"]);
    assert!(text(&sandbox, "a.csv").starts_with(&before));
}

#[test]
fn standard_output_and_devices_are_only_written_to() {
    let sandbox = sandbox();
    for (command, _) in &WRITERS[1..5] {
        sandbox.text(&format!("{command} /dev/null"));
        sandbox.write("app.txt", "precious\n");
        for (redirection, start) in [(">>", "precious\n"), (">", "")] {
            let line = format!("{command} /dev/stdout {redirection} app.txt");
            assert_ended(&prepared(&sandbox, ":", &line).output().unwrap(), 0, "");
            sandbox.text(&format!("{command} plain --force"));
            let first_line = text(&sandbox, "plain").lines().next().unwrap().to_owned();
            assert!(
                text(&sandbox, "app.txt").starts_with(&format!("{start}{first_line}")),
                "{line}"
            );
        }
    }
    let before = sandbox.read("app.txt");
    let line = "train kuhn --force --out /dev/stdout >> app.txt";
    assert_ended(&prepared(&sandbox, ":", line).output().unwrap(), 2, "not a regular file");
    assert_eq!(sandbox.read("app.txt"), before);
}
