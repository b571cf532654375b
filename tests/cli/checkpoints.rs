//! Saving and resuming.

use std::path::Path;

use crate::common::Sandbox;

const TINY_POKER: &str = "GAMEDEF\nlimit\nnumPlayers = 2\nnumRounds = 2\nblind = 1 1\n\
    raiseSize = 2 4\nmaxRaises = 2 2\nnumSuits = 2\nnumRanks = 4\nnumHoleCards = 1\n\
    numBoardCards = 0 1\nEND GAMEDEF\n";

#[test]
fn a_resumed_run_equals_an_unbroken_one_after_its_game_file_has_gone() {
    let algorithms = ["cfr+", "cfr", "linear", "dcfr", "dcfr+", "pcfr+", "mccfr"];
    let methods = algorithms.map(|name| format!("--algorithm {name}"));
    let unusual = "--algorithm dcfr --alpha 2 --beta -1 --gamma 3".to_owned();
    for method in methods.iter().chain([&unusual, &"--updates simultaneous".to_owned()]) {
        for game in ["kuhn -p players=3", "tiny.game"] {
            let sandbox = Sandbox::default();
            sandbox.write("tiny.game", TINY_POKER);
            let train = |rest| sandbox.json(&format!("train {game} {method} --seed 9 {rest}"));
            let unbroken = train("--iterations 30 --threads 1 --no-save");
            train("--iterations 7 --threads 2 --out run.cfr");
            std::fs::remove_file(sandbox.path("tiny.game")).unwrap();
            sandbox.json("resume run.cfr --iterations 18 --threads 1");
            let resumed = sandbox.json("resume run.cfr --iterations 30 --threads 3");
            for key in ["iterations", "digest", "value", "best_response"] {
                assert_eq!(resumed[key], unbroken[key], "{key} of {game} {method}");
            }
            assert_eq!(sandbox.json("info run.cfr")["digest"], unbroken["digest"]);
        }
    }
}

#[test]
fn sixteen_bit_tables_resume_exactly_too() {
    let sandbox = Sandbox::default();
    let train = "train holdem -p board=Td9d6h2c -p oop=TT+,AKs -p ip=88+,AhQh:0.5 --precision i16";
    let unbroken = sandbox.json(&format!("{train} --iterations 9 --threads 1 --no-save"));
    sandbox.json(&format!("{train} --iterations 4 --out run.cfr"));
    assert_eq!(sandbox.json("resume run.cfr --iterations 9")["digest"], unbroken["digest"]);
}

#[test]
fn a_sampled_run_that_outgrows_its_memory_is_saved() {
    let sandbox = Sandbox::default();
    let train = "train goofspiel -p cards=7 --algorithm mccfr";
    sandbox.refuses(&format!("{train} --memory 2M --time 1h --out run.cfr"), &["saved in run.cfr"]);
    let done = sandbox.json("info run.cfr --memory 2M")["iterations"].as_u64().unwrap();
    let further = format!("--iterations {} --memory 20M --no-save", done + 2);
    let resumed = sandbox.json(&format!("resume run.cfr {further}"));
    assert_eq!(resumed["digest"], sandbox.json(&format!("{train} {further}"))["digest"]);
}

#[test]
fn runs_that_start_together_get_different_names() {
    let sandbox = Sandbox::default();
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| sandbox.json("train kuhn"));
        }
    });
    assert_eq!(sandbox.path("checkpoints").read_dir().unwrap().count(), 6);
}

#[test]
fn a_file_is_replaced_only_when_asked() {
    let sandbox = Sandbox::default();
    sandbox.json("train kuhn --iterations 5 --out first.cfr");
    let first = sandbox.read("first.cfr");
    sandbox.refuses("train kuhn --out first.cfr", &["already exists", "--force"]);
    sandbox.refuses("train kuhn -p players=99 --out first.cfr --force", &["players"]);
    sandbox.refuses("train first.cfr", &["resume"]);
    sandbox.refuses("resume first.cfr --algorithm dcfr", &["--algorithm"]);
    sandbox.json("resume first.cfr --iterations 9 --out second");
    sandbox.json("resume first.cfr --iterations 9 --no-save");
    sandbox.refuses("resume first.cfr --out second", &["already exists"]);
    assert_eq!(sandbox.read("first.cfr"), first);
    assert_eq!(sandbox.json("info second")["iterations"], 9);

    sandbox.json("resume first.cfr --iterations 12 --out second --force");
    sandbox.json("resume second --iterations 14 --out ./second");
    assert_eq!(sandbox.json("info second")["iterations"], 14);
}

#[test]
fn resume_inherits_no_rule_and_never_goes_back() {
    let sandbox = Sandbox::default();
    let trained = sandbox.json("train leduc --iterations 20 --target 1e-9 --out run.cfr");
    let (_, notes) = sandbox.expect_status("resume run.cfr --iterations 10", 0);
    assert!(notes.contains("nothing was trained"), "{notes}");
    assert_eq!(sandbox.json("info run.cfr")["digest"], trained["digest"]);
    let resumed = sandbox.json("resume run.cfr");
    assert_eq!(resumed["stopped"], "target");
    assert!(resumed["iterations"].as_u64() > Some(20));
}

#[test]
fn an_unwritable_destination_is_found_before_training() {
    let sandbox = Sandbox::default();
    sandbox.write("file", "");
    std::fs::create_dir(sandbox.path("folder")).unwrap();
    for out in ["absent/run.cfr", "file/run.cfr", "folder", "new/", &"long".repeat(100)] {
        sandbox.refuses(&format!("train kuhn --time 1h --force --out {out}"), &["cannot write"]);
    }
    sandbox.refuses("train kuhn --time 1h --no-save --log absent/log.csv", &["cannot write"]);
    sandbox.json("train kuhn --out checkpoints/run.cfr");
}

#[test]
fn every_committed_checkpoint_opens_and_resumes() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("checkpoints/samples");
    let samples: Vec<_> = folder
        .read_dir()
        .expect("checkpoints/samples")
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(!samples.is_empty());
    for sample in samples.iter().filter(|path| path.extension().is_some_and(|end| end == "cfr")) {
        let sandbox = Sandbox::default();
        std::fs::copy(sample, sandbox.path("sample.cfr")).unwrap();
        let info = sandbox.json("info sample.cfr");
        let done = info["iterations"].as_u64().unwrap();
        // The tables are read as they were meant: they score what was recorded with them.
        let recorded = sandbox.json(&format!("resume sample.cfr --no-save --iterations {done}"));
        assert_eq!(recorded["digest"], info["digest"], "{sample:?}");
        let level = |result: &serde_json::Value| result["exploitability"].as_f64().unwrap();
        let before = level(&sandbox.json("exploitability sample.cfr"));
        crate::common::assert_close(before, level(&recorded), 1e-3 * before);

        let resumed = sandbox.json(&format!("resume sample.cfr --iterations {}", 8 * done));
        assert_eq!(resumed["iterations"], 8 * done);
        assert!(level(&resumed) < before, "{sample:?}");
    }
}
