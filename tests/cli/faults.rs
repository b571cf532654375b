//! Signals, kills, limits and closed pipes, with real processes.

use std::os::unix::fs::PermissionsExt;
use std::thread::sleep;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::common::Sandbox;
use crate::common::process::{Running, assert_ended, prepared, wait_until};

fn file_names(sandbox: &Sandbox) -> Vec<String> {
    let entries = sandbox.path("").read_dir().unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

/// Asserts that the Leduc run in `run.cfr` is whole, and equal to one that never stopped.
fn assert_unbroken(sandbox: &Sandbox) {
    let saved = sandbox.json("info run.cfr");
    let line = format!("train leduc --no-save --iterations {}", saved["iterations"]);
    assert_eq!(sandbox.json(&line)["digest"], saved["digest"]);
}

#[test]
fn a_signal_saves_however_often_it_is_sent() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGUSR1] {
        let sandbox = Sandbox::default();
        let run =
            Running::start(sandbox.command("train leduc --time 1h --out run.cfr --log log --json"));
        wait_until(|| sandbox.path("log").exists() && sandbox.read("log").len() > 100);
        for _ in 0..20 {
            run.signal(signal);
            sleep(Duration::from_micros(200));
        }
        let (status, result) = run.finish();
        assert_eq!((status, result["stopped"].as_str()), (Some(130), Some("interrupted")));
        assert_eq!(sandbox.json("info run.cfr")["iterations"], result["iterations"]);
        assert_unbroken(&sandbox);
        assert_eq!(file_names(&sandbox).len(), 2);
    }
}

#[test]
fn a_run_under_nohup_outlives_its_terminal() {
    let sandbox = Sandbox::default();
    let line = "train leduc --time 300ms --no-save --log log --json";
    let run = Running::start(prepared(&sandbox, "trap '' HUP", line));
    wait_until(|| sandbox.path("log").exists());
    run.signal(libc::SIGHUP);
    let (status, result) = run.finish();
    assert_eq!((status, result["stopped"].as_str()), (Some(0), Some("time")));
}

#[test]
fn kills_at_random_moments_lose_nothing_saved() {
    let sandbox = Sandbox::default();
    let mut random = ChaCha8Rng::seed_from_u64(10);
    let iterations = || sandbox.json("info run.cfr")["iterations"].as_u64().unwrap();
    sandbox.json("train leduc --iterations 1 --out run.cfr");
    for _ in 0..20 {
        let before = iterations();
        // With no time between saves, most kills land inside one.
        let run = Running::start(sandbox.command("resume run.cfr --time 1h --checkpoint-every 0s"));
        if random.random_bool(0.8) {
            wait_until(|| iterations() > before);
        }
        sleep(Duration::from_micros(random.random_range(0..10_000)));
        drop(run);
        assert!(iterations() >= before);
    }
    assert!(iterations() > 1);
    assert_unbroken(&sandbox);
    sandbox.json(&format!("resume run.cfr --iterations {}", iterations() + 1));
    assert_eq!(file_names(&sandbox), ["run.cfr"]);
}

#[test]
fn two_runs_cannot_write_one_file_by_any_name() {
    let sandbox = Sandbox::default();
    let _first = Running::start(
        sandbox.command("train kuhn --time 1h --out run.cfr --checkpoint-every 20ms"),
    );
    wait_until(|| sandbox.path("run.cfr").exists());
    std::os::unix::fs::symlink("run.cfr", sandbox.path("link.cfr")).unwrap();
    for line in ["resume run.cfr", "resume link.cfr", "train leduc --out ./run.cfr --force"] {
        sandbox.refuses(line, &["another run"]);
    }
    sandbox.json("resume run.cfr --iterations 1 --out copy.cfr");
}

#[test]
fn a_save_keeps_links_and_permissions() {
    let sandbox = Sandbox::default();
    sandbox.json("train kuhn --iterations 5 --out run.cfr");
    sandbox.write("ordinary", "");
    let mode = |name| sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(mode("run.cfr"), mode("ordinary"));
    std::fs::set_permissions(sandbox.path("run.cfr"), PermissionsExt::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("run.cfr", sandbox.path("link.cfr")).unwrap();
    sandbox.json("resume link.cfr --iterations 9");
    assert_eq!(sandbox.json("info run.cfr")["iterations"], 9);
    assert_eq!(mode("run.cfr"), 0o640);
}

#[test]
fn a_write_that_runs_out_of_room_keeps_the_previous_checkpoint() {
    let sandbox = Sandbox::default();
    sandbox.json("train leduc --iterations 5 --out run.cfr");
    let previous = sandbox.read("run.cfr");
    let line = "resume run.cfr --iterations 9 --checkpoint-every 0s";
    let output = prepared(&sandbox, "ulimit -f 8", line).output().unwrap();
    assert_ended(&output, 1, "warning: cannot write run.cfr");
    assert_ended(&output, 1, "error: cannot write run.cfr");
    assert_eq!(sandbox.read("run.cfr"), previous);
    assert_eq!(file_names(&sandbox), ["run.cfr"]);
}

#[test]
fn a_log_that_runs_out_of_room_does_not_cost_the_run() {
    let sandbox = Sandbox::default();
    // 32 KiB, or 64 in some shells: room for the checkpoint but not the log.
    let line = "train kuhn --iterations 3000 --eval-every 1 --log log.csv --out run.cfr";
    let output = prepared(&sandbox, "ulimit -f 64", line).output().unwrap();
    assert_ended(&output, 1, "cannot write log.csv");
    assert_eq!(sandbox.json("info run.cfr")["iterations"], 3000);
}

#[test]
fn closed_pipes_cost_nothing() {
    let sandbox = Sandbox::default();
    let train = "train kuhn -p players=3 --iterations 9 --out run.cfr --json";
    for line in [train, "info run.cfr", "exploitability run.cfr", "games", "completions zsh"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = sandbox.command(line);
        let status = command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(0), "{line}");
    }
    assert_eq!(sandbox.json("info run.cfr")["iterations"], 9);
}

#[test]
fn output_that_cannot_be_written_is_a_failure() {
    let sandbox = Sandbox::default();
    let output = prepared(&sandbox, "ulimit -f 0", "games > list").output().unwrap();
    assert_ended(&output, 1, "cannot write the output");
}

#[test]
#[cfg(target_os = "linux")]
fn a_limit_on_address_space_counts_as_memory() {
    let sandbox = Sandbox::default();
    for game in ["goofspiel -p cards=13", "flop-holdem"] {
        let line = format!("train {game} --no-save --threads 1");
        let output = prepared(&sandbox, "ulimit -v 150000", &line).output().unwrap();
        assert_ended(&output, 2, "MiB");
    }
}

#[test]
fn an_interrupted_export_leaves_nothing_behind() {
    let sandbox = Sandbox::default();
    let line = "export uniform --game holdem -p board=Td9d6h2c --out large.json";
    let export = Running::start(sandbox.command(line));
    wait_until(|| !file_names(&sandbox).is_empty());
    export.signal(libc::SIGINT);
    assert_eq!(export.status(), Some(130));
    assert_eq!(file_names(&sandbox), [""; 0]);
}

#[test]
fn the_next_export_removes_what_a_killed_one_left() {
    let sandbox = Sandbox::default();
    let line = "export uniform --game holdem -p board=Td9d6h2c --out large.json";
    let export = Running::start(sandbox.command(line));
    wait_until(|| file_names(&sandbox).len() == 2);
    sandbox.refuses("export uniform --game kuhn --out large.json --force", &["another run"]);
    drop(export);
    sandbox.json("export uniform --game kuhn --out large.json");
    assert_eq!(file_names(&sandbox), ["large.json"]);
}
