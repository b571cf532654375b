//! Up to three ranks under Open MPI, on this host, over shared memory.

use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

use crate::common::Sandbox;
use crate::common::process::{Running, assert_ended, wait_until};
use crate::{LARGE, SMALL, assert_same_score, assert_unbroken, results};

const BINARY: &str = env!("CARGO_BIN_EXE_counterfold");

/// Three rounds and thirteen first boards, with one private card.
const WHOLE_GAME: &str = "--game rhode-island";

/// `mpirun` of a shell `line`, in which `$R` is the rank and `$0` the binary.
fn mpirun(sandbox: &Sandbox, ranks: usize, line: &str) -> Command {
    let mut command = Command::new("mpirun");
    command.current_dir(sandbox.path("")).env("COUNTERFOLD_CACHE", sandbox.path("cache"));
    // Concurrent jobs must not race to make one session folder. A deadlock becomes a failure.
    command.env("TMPDIR", sandbox.path("")).args(["--timeout", "240"]);
    command.args(["--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]);
    for (name, value) in [
        ("pml", "ob1"),
        ("btl", "self,vader"),
        ("oob_tcp_if_include", "lo"),
        ("mpi_yield_when_idle", "1"),
    ] {
        command.args(["--mca", name, value]);
    }
    let script = format!("R=$OMPI_COMM_WORLD_RANK; echo $$ >pid-$R; {line}");
    command.args(["-n", &ranks.to_string(), "sh", "-c", &script, BINARY]);
    command
}

fn output(sandbox: &Sandbox, ranks: usize, line: &str) -> Output {
    mpirun(sandbox, ranks, &format!("exec $0 {line}")).output().expect("Open MPI is installed")
}

/// The one document that a job prints.
#[track_caller]
fn json(sandbox: &Sandbox, ranks: usize, line: &str) -> Value {
    let output = output(sandbox, ranks, &format!("{line} --json"));
    assert_ended(&output, 0, "");
    serde_json::from_slice(&output.stdout).expect("one JSON document")
}

/// Asserts that a job failed with `status`, and reported it once.
#[track_caller]
fn assert_failed(output: &Output, status: i32, phrase: &str) {
    assert_ended(output, status, phrase);
    assert_eq!(String::from_utf8_lossy(&output.stderr).matches("error: ").count(), 1);
}

fn signal_rank(sandbox: &Sandbox, rank: usize, signal: &str) {
    let id = String::from_utf8(sandbox.read(&format!("pid-{rank}"))).unwrap();
    let script = format!("kill -{signal} {id}");
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
}

/// A run of three ranks that saves all the time, and has done so once.
fn endless(sandbox: &Sandbox) -> Running {
    let line =
        format!("exec $0 train {SMALL} --time 1h --checkpoint-every 1ms --out run.cfr --json");
    let run = Running::start(mpirun(sandbox, 3, &line));
    wait_until(|| sandbox.path("run.cfr").exists());
    run
}

#[test]
fn any_number_of_ranks_gives_the_results_and_the_log_of_one_process() {
    let sandbox = Sandbox::default();
    let river = "holdem -p board=KsTh7d4c2s";
    let two_boards = "two.game --algorithm pcfr+ --precision i16";
    sandbox.write(
        "two.game",
        "GAMEDEF\nlimit\nnumPlayers 2\nnumRounds 2\nblind 1 1\nraiseSize 2 4\nmaxRaises 2 2\n\
         numSuits 3\nnumRanks 2\nnumHoleCards 1\nnumBoardCards 0 1\nEND GAMEDEF\n",
    );
    let rows = |name| {
        let log = String::from_utf8(sandbox.read(name)).unwrap();
        let without_time = |row: &str| [0, 2, 3].map(|i| row.split(',').nth(i).map(str::to_owned));
        log.lines().map(without_time).collect::<Vec<_>>()
    };
    for (game, ranks) in [(SMALL, 1), (SMALL, 2), (SMALL, 3), (river, 2), (two_boards, 3)] {
        let line = format!("train {game} --target 1% --iterations 60 --no-save --force");
        assert_eq!(
            results(&json(&sandbox, ranks, &format!("{line} --log many.csv"))),
            results(&sandbox.json(&format!("{line} --log one.csv")))
        );
        assert_eq!(rows("many.csv"), rows("one.csv"));
    }
}

#[test]
fn a_checkpoint_moves_between_any_numbers_of_ranks_and_to_a_build_without_mpi() {
    let sandbox = Sandbox::default();
    let first = json(&sandbox, 3, &format!("train {SMALL} --iterations 3"));
    assert_eq!(sandbox.path("checkpoints").read_dir().unwrap().count(), 1);
    let name = first["checkpoint"].as_str().unwrap();
    json(&sandbox, 2, &format!("resume {name} --iterations 6 --out run.cfr"));

    // `.ci/run` names the default build here. Without it, this build runs as one process.
    let plain = std::env::var_os("COUNTERFOLD_DEFAULT_BUILD").map_or(BINARY.into(), PathBuf::from);
    let mut resume = Command::new(plain);
    resume.args(["resume", "run.cfr", "--iterations", "9"]).current_dir(sandbox.path(""));
    assert_ended(&resume.output().unwrap(), 0, "");

    let last = json(&sandbox, 3, "resume run.cfr --iterations 12");
    assert_eq!(last["iterations"], 12);
    assert_unbroken(&sandbox, SMALL);
    assert_same_score(&json(&sandbox, 2, "exploitability run.cfr"), &last);
}

#[test]
fn ranks_share_a_game_that_none_has_room_for_and_may_use_their_disks() {
    let sandbox = Sandbox::default();
    let train = format!("train {} --threads 1", LARGE.replace("cap=3", "cap=4"));
    sandbox.refuses(&format!("{train} --memory 80M"), &["needs"]);
    json(&sandbox, 3, &format!("{train} --memory 80M --iterations 1 --out run.cfr"));
    let resume = "resume run.cfr --iterations 2 --threads 1 --memory 64M";
    assert_failed(&output(&sandbox, 2, resume), 2, "on each rank");
    let spilled = json(&sandbox, 2, &format!("{resume} --scratch spill"));
    let alone = sandbox.json(&format!("{train} --iterations 2 --no-save"));
    assert_eq!(results(&spilled), results(&alone));
    assert_same_score(
        &json(&sandbox, 2, "exploitability run.cfr --threads 1 --memory 64M"),
        &alone,
    );
}

#[test]
fn the_best_response_of_a_whole_game_is_split_exactly() {
    let sandbox = Sandbox::default();
    for sample in ["", "--sample 5 --seed 3"] {
        let line = format!("exploitability uniform {WHOLE_GAME} --losses 0 {sample}");
        assert_same_score(&json(&sandbox, 3, &line), &json(&sandbox, 1, &line));
    }
}

#[test]
fn the_ranks_stop_together_on_time() {
    let sandbox = Sandbox::default();
    let line = format!("train {SMALL} --time 300ms --checkpoint-every 50ms --out run.cfr");
    assert_eq!(json(&sandbox, 3, &line)["stopped"], "time");
    assert_unbroken(&sandbox, SMALL);
}

#[test]
fn a_signal_to_one_rank_or_to_the_launcher_saves_and_stops_them_all() {
    for to_launcher in [false, true] {
        let sandbox = Sandbox::default();
        let run = endless(&sandbox);
        if to_launcher {
            run.signal(libc::SIGUSR1);
        } else {
            signal_rank(&sandbox, 2, "INT");
        }
        let (status, result) = run.finish();
        assert_eq!((status, result["stopped"].as_str()), (Some(130), Some("interrupted")));
        assert_eq!(sandbox.json("info run.cfr")["digest"], result["digest"]);
        assert_unbroken(&sandbox, SMALL);
    }
}

#[test]
fn a_rank_that_dies_ends_the_job_and_the_checkpoint_is_whole() {
    for rank in [0, 1] {
        let sandbox = Sandbox::default();
        let run = endless(&sandbox);
        wait_until(|| sandbox.path(".run.cfr.partial").exists());
        signal_rank(&sandbox, rank, "KILL");
        assert!(matches!(run.status(), Some(1 | 137)));
        assert_unbroken(&sandbox, SMALL);
    }
}

#[test]
fn an_error_on_one_rank_ends_them_all_with_one_message() {
    let sandbox = Sandbox::default();
    let train = format!("train {SMALL} --iterations 3");
    let on_last = |fault: &str, line: &str| {
        let script = format!("if [ $R = 2 ]; then {fault}; fi; exec $0 {line}");
        mpirun(&sandbox, 3, &script).output().unwrap()
    };
    let short = on_last("M='--memory 1M'", &format!("{train} $M"));
    assert_failed(&short, 2, "on rank 2: the game needs");
    assert_failed(&on_last("A='--algorithm cfr'", &format!("{train} $A")), 2, "the same work");
    assert_failed(
        &on_last("E='--eval-every 1'", &format!("{train} --no-save $E")),
        2,
        "the same work",
    );
    assert_failed(&output(&sandbox, 2, "train --no-such-option"), 2, "--no-such-option");

    sandbox.json(&format!("{train} --out run.cfr"));
    let whole = sandbox.read("run.cfr");
    assert_failed(&output(&sandbox, 2, &format!("{train} --out run.cfr")), 2, "already exists");
    assert_failed(&on_last("cd /", "resume run.cfr"), 2, "on rank 2: run.cfr: no such checkpoint");
    let mut damaged = whole.clone();
    *damaged.last_mut().unwrap() ^= 1;
    sandbox.write("damaged.cfr", damaged);
    assert_failed(&output(&sandbox, 3, "resume damaged.cfr"), 2, "is damaged");
    assert_eq!(sandbox.read("run.cfr"), whole);
}

#[test]
fn a_save_that_fails_on_one_rank_leaves_the_last_checkpoint() {
    let sandbox = Sandbox::default();
    sandbox.json(&format!("train {LARGE} --iterations 2 --out run.cfr"));
    // In blocks of 512 bytes: room for Open MPI's shared memory, but not for the checkpoint.
    let line = "[ $R = 1 ] && ulimit -f 10000; \
        exec $0 resume run.cfr --iterations 5 --checkpoint-every 1ms";
    let output = mpirun(&sandbox, 2, line).output().unwrap();
    assert_failed(&output, 1, "error: on rank 1: cannot write run.cfr");
    assert_ended(&output, 1, "training goes on");
    assert_eq!(sandbox.json("info run.cfr")["iterations"], 2);
    assert!(!sandbox.path(".run.cfr.partial").exists());
}

#[test]
fn work_that_cannot_be_shared_is_done_once() {
    let sandbox = Sandbox::default();
    let trained = json(&sandbox, 3, "train leduc --iterations 5 --out run.cfr");
    assert_unbroken(&sandbox, "leduc");
    assert_same_score(&json(&sandbox, 2, "exploitability run.cfr"), &trained);
    assert_eq!(json(&sandbox, 2, "info flop-holdem"), sandbox.json("info flop-holdem"));
}
