//! Tables on disk and on a cluster, through real processes. The reference is always one process
//! with its tables in memory, whose results must be met bit for bit.
#![cfg(unix)]

#[path = "../common/mod.rs"]
pub mod common;

#[cfg(feature = "mpi")]
mod cluster;
mod compression;
mod disk;

use serde_json::Value;

use common::Sandbox;

/// A turn subgame with 58 MB of tables.
const LARGE: &str = "holdem -p board=KsTh7d4c -p cap=3";

/// A flop subgame, whose boards have several jobs each and differ in size.
const SMALL: &str = "holdem -p board=Ks7s2s -p oop=AK,QQ -p ip=KQ,77:0.5 -p cap=1";

/// What a run found, without its times and file names.
fn results(document: &Value) -> [Value; 4] {
    ["iterations", "digest", "value", "best_response"].map(|key| document[key].clone())
}

#[track_caller]
fn assert_same_score(one: &Value, other: &Value) {
    assert!(one["exploitability"].as_f64().unwrap() > 0.0);
    for key in ["value", "best_response", "interval"] {
        assert_eq!(one[key], other[key], "{key}");
    }
}

/// Asserts that `run.cfr` is whole, and equal to a run of `game` that never stopped.
#[track_caller]
fn assert_unbroken(sandbox: &Sandbox, game: &str) {
    let saved = sandbox.json("info run.cfr");
    let line = format!("train {game} --no-save --iterations {}", saved["iterations"]);
    assert_eq!(sandbox.json(&line)["digest"], saved["digest"]);
}

#[cfg(not(feature = "mpi"))]
#[test]
fn a_build_without_mpi_refuses_to_be_one_of_several_ranks() {
    let sandbox = Sandbox::default();
    let as_rank = |rank: &str, opts_out: &str| {
        let mut command = sandbox.command("train kuhn --iterations 1");
        command.env("OMPI_COMM_WORLD_SIZE", "2").env("OMPI_COMM_WORLD_RANK", rank);
        command.env("COUNTERFOLD_NO_MPI", opts_out).output().unwrap()
    };
    common::process::assert_ended(&as_rank("0", ""), 2, "--features mpi");
    let second = as_rank("1", "0");
    assert_eq!((second.status.code(), second.stderr.len()), (Some(2), 0));
    assert!(!sandbox.path("checkpoints").exists());
    assert!(as_rank("1", "1").status.success());
}

/// The variables are those that each launcher's source or manual sets.
#[cfg(not(feature = "mpi"))]
#[test]
fn every_launcher_is_noticed_and_a_lone_task_is_not() {
    let sandbox = Sandbox::default();
    for (variables, status) in [
        ("PMI_RANK=0 PMI_SIZE=2", 2),
        ("PMI_ID=1", 2),
        ("PMIX_RANK=1", 2),
        ("MV2_COMM_WORLD_RANK=0 MV2_COMM_WORLD_SIZE=2", 2),
        ("SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=2", 2),
        ("SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1", 0),
        // A batch script, and one rank whose launcher started its helpers through `srun`.
        ("SLURM_PROCID=0 SLURM_NTASKS=8", 0),
        ("PMI_RANK=0 PMI_SIZE=1 SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2", 0),
        ("PMI_ID=0", 0),
    ] {
        let mut command = sandbox.command("train kuhn --iterations 1 --no-save");
        command.envs(variables.split(' ').filter_map(|pair| pair.split_once('=')));
        let phrase = if status == 2 { "--features mpi" } else { "" };
        common::process::assert_ended(&command.output().unwrap(), status, phrase);
    }
}
