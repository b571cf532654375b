//! What `--device` refuses, which needs no GPU.

use crate::common::Sandbox;

const TURN: &str = "holdem -p board=KsTh7d4c -p oop=AA,QJs -p ip=KK,98s -p cap=1 --iterations 2";

#[test]
fn what_only_the_cpu_runs_is_refused() {
    let sandbox = Sandbox::default();
    sandbox.json("train kuhn --iterations 2 --out kuhn.cfr --device CPU");
    sandbox.json(&format!("train {TURN} --out turn.cfr"));
    for (line, cause) in [
        ("train kuhn", "general engine"),
        ("resume kuhn.cfr", "general engine"),
        (&format!("train {TURN} --algorithm mccfr"), "engine"),
        (&format!("train {TURN} --scratch ."), "--scratch"),
        ("train holdem --buckets 10", "engine"),
        ("exploitability kuhn.cfr", "checkpoint of the poker engine"),
        ("exploitability uniform --game flop-holdem", "checkpoint of the poker engine"),
        ("exploitability turn.cfr --sample 5", "--sample"),
    ] {
        sandbox.refuses(&format!("{line} --device cuda"), &[cause, "leave out --device"]);
    }
    sandbox.refuses("train kuhn --device gpu", &["cpu", "cuda"]);
}

#[test]
fn with_no_device_every_command_fails_and_says_why() {
    let sandbox = Sandbox::default();
    sandbox.json(&format!("train {TURN} --out turn.cfr"));
    let saved = sandbox.read("turn.cfr");
    let (status, remedy) =
        if cfg!(feature = "cuda") { (1, "leave out --device") } else { (2, "--features cuda") };
    for line in [&format!("train {TURN} --no-save"), "resume turn.cfr", "exploitability turn.cfr"] {
        let mut command = sandbox.command(&format!("{line} --device cuda"));
        let output = command.env("CUDA_VISIBLE_DEVICES", "-1").output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && message.contains(remedy), "{message}");
    }
    assert!(sandbox.read("turn.cfr") == saved);
}
