//! `--scratch`, and reading a checkpoint that is larger than `--memory`.

use std::process::Command;

use crate::common::Sandbox;
use crate::common::process::{Running, assert_ended, prepared, wait_until};
use crate::{LARGE, assert_same_score, assert_unbroken, results};

const ON_DISK: &str = "--memory 40M --threads 2 --scratch spill";

fn assert_no_scratch_files(sandbox: &Sandbox) {
    assert_eq!(sandbox.path("spill").read_dir().unwrap().count(), 0);
}

/// The mebibytes of the last `--memory` that the refusal of `line` suggests.
fn least_memory(sandbox: &Sandbox, line: &str) -> u64 {
    let (_, message) = sandbox.expect_status(line, 2);
    let (_, rest) = message.rsplit_once("`--memory ").unwrap_or_else(|| panic!("{message}"));
    rest.split_once('M').unwrap().0.parse().unwrap()
}

#[test]
fn runs_move_between_memory_and_disk_without_changing_a_bit() {
    let sandbox = Sandbox::default();
    for method in ["--algorithm dcfr", "--algorithm pcfr+ --precision i16"] {
        let train = format!("train {LARGE} {method}");
        sandbox.refuses(&format!("{train} --iterations 1 --memory 40M"), &["`--scratch DIR`"]);
        sandbox.json(&format!("{train} --iterations 2 --out run.cfr --force {ON_DISK}"));
        sandbox.json("resume run.cfr --iterations 3");
        assert_eq!(
            results(&sandbox.json(&format!("resume run.cfr --iterations 5 --no-save {ON_DISK}"))),
            results(&sandbox.json(&format!("{train} --iterations 5 --no-save")))
        );
        assert_no_scratch_files(&sandbox);
    }
}

#[test]
fn a_refusal_gives_the_least_memory_that_works() {
    let sandbox = Sandbox::default();
    let train = format!("train {LARGE} --iterations 1 --threads 2 --out run.cfr --scratch spill");
    for line in [&train, "exploitability run.cfr --threads 2"] {
        let least = least_memory(&sandbox, &format!("{line} --memory 4M"));
        assert_eq!(least_memory(&sandbox, &format!("{line} --memory {}M", least - 1)), least);
        let peak = Running::start(sandbox.command(&format!("{line} --memory {least}M"))).peak();
        assert!(least < 40 && peak <= least << 20, "{line}: {peak} bytes within {least}M");
    }
    sandbox.refuses("train holdem --scratch spill --memory 1G", &["one board", "`--memory "]);
}

#[test]
fn a_large_checkpoint_is_scored_and_exported_in_little_memory() {
    let sandbox = Sandbox::default();
    let trained = sandbox.json(&format!("train {LARGE} --iterations 3 --out run.cfr"));
    assert_same_score(&sandbox.json("exploitability run.cfr --memory 32M --threads 2"), &trained);

    let export = "export run.cfr --history rrc/crr --threads 2";
    sandbox.text(&format!("{export} --out free.csv"));
    let peak = Running::start(sandbox.command(&format!("{export} --out tight.csv --memory 24M")));
    assert!(peak.peak() <= 24 << 20);
    assert!(sandbox.read("free.csv") == sandbox.read("tight.csv"));

    let mut damaged = sandbox.read("run.cfr");
    *damaged.last_mut().unwrap() ^= 1;
    sandbox.write("run.cfr", damaged);
    sandbox.refuses("exploitability run.cfr --memory 32M --threads 2", &["run.cfr", "damaged"]);
}

#[test]
fn a_kill_leaves_the_checkpoint_and_no_scratch_file() {
    let sandbox = Sandbox::default();
    let line = format!("train {LARGE} --time 1h --checkpoint-every 1ms --out run.cfr {ON_DISK}");
    let run = Running::start(sandbox.command(&line));
    wait_until(|| sandbox.path("run.cfr").exists() && sandbox.path(".run.cfr.partial").exists());
    drop(run);
    assert_no_scratch_files(&sandbox);
    assert_unbroken(&sandbox, LARGE);
}

#[test]
fn a_useless_scratch_folder_is_refused_before_training() {
    let sandbox = Sandbox::default();
    sandbox.write("file", "");
    for folder in ["file", "no/such/folder"] {
        sandbox.refuses(&format!("train {LARGE} --scratch {folder}"), &[folder, "--scratch"]);
    }
    sandbox.refuses("train leduc --scratch spill", &["general engine", "--scratch"]);
    let limited =
        prepared(&sandbox, "ulimit -f 1000", &format!("train {LARGE} --iterations 1 {ON_DISK}"))
            .output();
    assert_ended(&limited.unwrap(), 1, "of space in spill");
    assert!(!sandbox.path("checkpoints").exists());
}

/// Runs `script` with a file system of `size` at `spill`, which nothing else sees. The binary is `$0`.
fn with_small_disk(sandbox: &Sandbox, size: &str, script: &str) -> Option<std::process::Output> {
    std::fs::create_dir_all(sandbox.path("spill")).unwrap();
    let run = |script: &str| {
        let script = format!("mount -t tmpfs -o size={size} tmpfs spill && {script}");
        let mut command = Command::new("unshare");
        command.args(["-rm", "sh", "-c", &script, env!("CARGO_BIN_EXE_counterfold")]);
        command.current_dir(sandbox.path("")).output().ok()
    };
    if !run("true").is_some_and(|output| output.status.success()) {
        crate::common::skip_without("`unshare`, to mount a small file system");
        return None;
    }
    run(script)
}

#[test]
fn a_scratch_disk_that_is_too_small_is_refused_first() {
    let sandbox = Sandbox::default();
    let Some(output) =
        with_small_disk(&sandbox, "10m", &format!("$0 train {LARGE} --iterations 1 {ON_DISK}"))
    else {
        return;
    };
    assert_ended(&output, 1, "its disk has 10.0 MiB free");
}

#[test]
fn a_disk_that_fills_up_stops_the_saves_but_spoils_nothing() {
    let sandbox = Sandbox::default();
    // The disk holds the scratch file and two checkpoints, until something else takes the rest.
    let script = format!(
        "{{ $0 train {LARGE} --time 1m --checkpoint-every 1ms --out spill/run.cfr {ON_DISK} 2>log & }}
        until grep -q 'No space' log || ! kill -0 $!; do
            [ -e spill/run.cfr ] && cat /dev/zero >>spill/hog 2>/dev/null; sleep 0.05
        done
        kill $!; wait $!; status=$?
        cp spill/run.cfr .; ls -A spill; cat log >&2; exit $status"
    );
    let Some(output) = with_small_disk(&sandbox, "150m", &script) else { return };
    assert_ended(&output, 1, "error: cannot write spill/run.cfr: No space");
    assert_ended(&output, 1, "training goes on");
    assert_eq!(String::from_utf8_lossy(&output.stdout), "hog\nrun.cfr\n");
    assert_unbroken(&sandbox, LARGE);
}

#[test]
fn a_lock_trains_on_disk_as_it_does_in_memory() {
    let sandbox = Sandbox::default();
    sandbox.write("lock.csv", "history,range,action\nc,all,check\ncc/,all,bet\n");
    let train = format!("train {LARGE} --iterations 2 --no-save");
    let locked = format!("{train} --lock lock.csv");
    sandbox.refuses(&format!("{locked} --memory 40M"), &["--scratch"]);
    let on_disk = sandbox.json(&format!("{locked} {ON_DISK}"));
    assert_eq!(results(&on_disk), results(&sandbox.json(&locked)));
    assert_ne!(on_disk["digest"], sandbox.json(&train)["digest"]);
}
