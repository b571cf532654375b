//! The kernels and all the host code, on an emulated device, against the CPU engine.

mod device;
mod emulator;
mod faults;

use std::io::Write;

use self::emulator::Emulator;
use super::*;
use crate::cfr::Algorithm;
use crate::engine::Engine;
use crate::format::acpc;
use crate::format::poker::FLOP_HOLDEM;
use crate::game::poker::rules::Rules;
use crate::poker::Solver;
use crate::poker::tests::{
    algorithms, chunks, every_storage, first_round, random_rules, spot, trained,
};

/// Whether a test can run. With the variable `required` set, one that cannot fails instead.
fn is_met(need: Result<()>, required: &str) -> bool {
    let Err(error) = need else { return true };
    assert!(std::env::var_os(required).is_none(), "{required} is set, but: {error}");
    // Unlike `eprintln!`, this is shown for a test that passes.
    let _ = writeln!(std::io::stderr(), "skipped: {error}");
    false
}

fn flop_holdem() -> Rules {
    acpc::parse(FLOP_HOLDEM, "flop-holdem").unwrap()
}

/// A turn with weighted, unequal ranges, and two suits that only some rivers tell apart.
fn small_turn() -> Rules {
    spot("QhJh2h2c", "AKs,33:0.5,AQo:0.01", "AKs,T9s,QQ,KJo:0.3", "2")
}

fn wide_turn() -> Rules {
    spot("KsTh7d4c", "all", "all", "3")
}

/// Three rounds, in which some boards leave a player no hand.
fn narrow_flop() -> Rules {
    spot("Ks7s2s", "AsQh,AsQd,AsQc", "KK", "1")
}

/// The least that any CUDA device has.
fn with_little_shared_memory(mut gpu: Emulator) -> Emulator {
    (gpu.capacity.shared_a_block, gpu.capacity.shared_a_multiprocessor) = (48 << 10, 64 << 10);
    gpu
}

fn solver_on(gpu: impl Gpu + 'static, rules: &Rules, options: &Options) -> Result<Solver> {
    trained(rules, options, 0).moved_to(|first| jobs_on(Box::new(gpu), first, options))
}

fn iterate(solver: &mut Solver, iterations: u64) {
    (0..iterations).for_each(|_| solver.iterate().unwrap());
}

fn copy(from: &mut Solver, to: &mut Solver) {
    to.load_state(from.iterations(), &[]).unwrap();
    for (index, bytes) in chunks(from).iter().enumerate() {
        to.load_chunk(index, bytes).unwrap();
    }
}

/// Requires the CPU's bits in every table entry and sum, on the part of the game that `pick` gives.
fn compare(
    mut gpu: Emulator,
    rules: &Rules,
    options: &Options,
    pick: fn(&FirstRound, Portion) -> Portion,
) -> Result<Program> {
    let (first, capacity) = (first_round(rules), gpu.capacity());
    let portion = whole(&first);
    let program = Program::new(&first.tree, options, &Counts::of(&first, &portion), &capacity)?;
    gpu.load(&program)?;
    let is_exact = check::compare(&mut gpu, &first, options, pick(&first, portion))?;
    is_exact.then_some(program).ok_or_else(|| Error::Failed("the last bits differ".into()))
}

fn everything(_: &FirstRound, portion: Portion) -> Portion {
    portion
}

fn sample(first: &FirstRound, portion: Portion) -> Portion {
    check::sample(first, &portion)
}

#[test]
fn random_games_agree_in_every_entry() {
    if !emulator::is_available() {
        return;
    }
    // Rounds, private cards, and whether the first round has a board.
    let kinds = [(1, 2, true), (2, 1, false), (2, 2, true), (3, 2, false), (4, 1, true)];
    // More rounds of games, for a longer search by hand.
    let repeats = std::env::var("CUDA_TEST_REPEATS").map_or(1, |text| text.parse().unwrap());
    let (mut seeds, mut storages) = (0.., every_storage().cycle());
    for kind in kinds.repeat(repeats) {
        let is_kind = |rules: &Rules| {
            (rules.rounds.len(), rules.private_cards, rules.rounds[0].board_cards > 0) == kind
        };
        let rules = seeds.by_ref().map(random_rules).find(is_kind).unwrap();
        let options = storages.next().unwrap();
        let outcome = compare(Emulator::new(), &rules, &options, everything);
        assert!(outcome.is_ok(), "{rules:?}, {options:?}: {:?}", outcome.err());
        assert_trains_as_the_cpu(Emulator::new(), &rules, &options, 4);
    }
}

#[test]
fn the_widest_and_narrowest_flops_agree() {
    if !emulator::is_available() {
        return;
    }
    let program = compare(Emulator::new(), &flop_holdem(), &Options::default(), sample).unwrap();
    // The design: all seven ranges at once, and two blocks on each multiprocessor of an H100.
    assert!(
        program.kernels.iter().all(|(_, shape)| (shape.group, shape.resident_blocks) == (7, 2))
    );
}

#[test]
fn channels_that_overflow_shared_memory_are_swept_in_groups() {
    if !emulator::is_available() {
        return;
    }
    let options = Options::default();
    let wide = compare(with_little_shared_memory(Emulator::new()), &wide_turn(), &options, sample)
        .unwrap();
    assert!(wide.kernels.iter().all(|(_, shape)| shape.group == 3 && shape.threads < 1081));

    let range = "22+,A2+,K9+";
    let long = compare(Emulator::new(), &spot("KsTh7d4c", range, range, "63"), &options, sample);
    assert!(long.unwrap().kernels.iter().all(|(_, shape)| shape.group < 125));
}

/// Trains on the CPU alone, and on a run that moves to `gpu` and back: all bits must agree.
fn assert_trains_as_the_cpu(
    gpu: impl Gpu + 'static,
    rules: &Rules,
    options: &Options,
    iterations: u64,
) {
    let state = |solver: &mut Solver| (solver.evaluate().unwrap(), chunks(solver));
    let (mut cpu, mut gpu) = (trained(rules, options, 0), solver_on(gpu, rules, options).unwrap());
    iterate(&mut cpu, iterations);
    iterate(&mut gpu, iterations);
    assert!(state(&mut gpu) == state(&mut cpu), "from the start: {options:?}");
    assert_eq!(gpu.nodes_touched(), cpu.nodes_touched());

    iterate(&mut cpu, iterations);
    copy(&mut cpu, &mut gpu);
    iterate(&mut cpu, iterations);
    iterate(&mut gpu, iterations);
    assert!(state(&mut gpu) == state(&mut cpu), "from the CPU's checkpoint: {options:?}");

    let mut resumed = trained(rules, options, 0);
    copy(&mut gpu, &mut resumed);
    iterate(&mut cpu, iterations);
    iterate(&mut resumed, iterations);
    assert!(state(&mut resumed) == state(&mut cpu), "from the device's checkpoint: {options:?}");
}

#[test]
fn every_algorithm_and_precision_trains_as_on_the_cpu() {
    if !emulator::is_available() {
        return;
    }
    for algorithm in algorithms() {
        for precision in [Precision::F32, Precision::I16] {
            let options = Options { algorithm, precision };
            assert_trains_as_the_cpu(Emulator::new(), &small_turn(), &options, 3);
        }
    }
}

#[test]
fn the_order_of_blocks_and_threads_changes_no_bit() {
    if !emulator::is_available() {
        return;
    }
    let reversed = || {
        let mut gpu = Emulator::new();
        gpu.is_reversed = true;
        gpu
    };
    // Long enough for a flush, and for lines that the opponent has given up.
    assert_trains_as_the_cpu(reversed(), &small_turn(), &Options::default(), 12);
    assert_trains_as_the_cpu(reversed(), &narrow_flop(), &Options::default(), 1);
    compare(reversed(), &flop_holdem(), &Options::default(), sample).unwrap();
    compare(with_little_shared_memory(reversed()), &wide_turn(), &Options::default(), sample)
        .unwrap();
}

#[test]
fn a_game_of_one_round_leaves_the_device_nothing() {
    let (rules, options) = (spot("KsTh7d4c2s", "22+", "AK,QJ", "4"), Options::default());
    let mut solver = solver_on(Emulator::new(), &rules, &options).unwrap();
    iterate(&mut solver, 3);
    assert!(chunks(&mut solver) == chunks(&mut trained(&rules, &options, 3)));
}
