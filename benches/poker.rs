//! The poker engine, beside a loop that only streams the same tables: `cargo bench --bench poker`.
//! `RAYON_NUM_THREADS` sets the threads and `COUNTERFOLD_SIMD` the instruction set.

use counterfold::cfr::Algorithm;
use counterfold::train::{Limits, Plan, Run, Settings, Target};
use counterfold::{Definition, Precision};
use divan::Bencher;
use divan::counter::ItemsCount;
use rayon::prelude::*;

const GAMES: [&str; 4] = ["turn-paired", "rhode-island", "turn-wide", "flop-holdem"];

fn main() {
    divan::main();
}

/// A game, and the entries that `counterfold info` gives for it.
fn game(name: &str) -> (Definition, usize) {
    let spot =
        |board| Definition::new("holdem").unwrap().with_param("board", board).with_param("pot", 60);
    match name {
        "turn-wide" => (spot("KsTh7d4c"), 12_171_120),
        "turn-paired" => {
            let narrow = spot("QhJh2h2c")
                .with_param("oop", "22+,A2s+,K9s+,QTs+,JTs,T9s,ATo+,KJo+")
                .with_param("ip", "55+,A8s+,KTs+,QJs,AJo+,KQo");
            (narrow, 999_726)
        }
        "rhode-island" => (Definition::new(name).unwrap(), 9_842_820),
        _ => (Definition::new(name).unwrap(), 180_154_429),
    }
}

fn start(name: &str, precision: Precision) -> Run<'static> {
    let mut settings = Settings::new(Algorithm::Dcfr(Default::default()));
    settings.precision = precision;
    Run::new(&game(name).0, &settings, &Limits::default()).unwrap()
}

fn time_iterations(bencher: Bencher, name: &str, precision: Precision) {
    let mut run = start(name, precision);
    bencher.counter(ItemsCount::new(game(name).1)).bench_local(|| run.step().unwrap());
}

#[divan::bench(args = GAMES, max_time = 3)]
fn iteration(bencher: Bencher, name: &str) {
    time_iterations(bencher, name, Precision::F32);
}

#[divan::bench(args = GAMES, max_time = 3)]
fn iteration_in_16_bits(bencher: Bencher, name: &str) {
    time_iterations(bencher, name, Precision::I16);
}

#[divan::bench(args = GAMES, max_time = 3)]
fn best_response(bencher: Bencher, name: &str) {
    let mut run = start(name, Precision::F32);
    (0..3).for_each(|_| run.step().unwrap());
    bencher.counter(ItemsCount::new(game(name).1)).bench_local(|| run.evaluate().unwrap());
}

/// The floor for an `f32` iteration: each player's pass reads three tables and writes two.
#[divan::bench(args = GAMES, max_time = 3)]
fn streaming_only(bencher: Bencher, name: &str) {
    const JOB: usize = 1 << 16;
    let half = game(name).1 / 2;
    let mut memory = memmap2::MmapMut::map_anon(16 * half).unwrap();
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    let tables: &mut [f32] = bytemuck::cast_slice_mut(&mut memory);
    tables.fill(1.0);
    let (first, second) = tables.split_at_mut(2 * half);
    let pass = |mine: &mut [f32], theirs: &[f32]| {
        let (regrets, average) = mine.split_at_mut(half);
        let jobs =
            (regrets.par_chunks_mut(JOB), average.par_chunks_mut(JOB), theirs.par_chunks(JOB));
        jobs.into_par_iter().for_each(|(regrets, average, theirs)| {
            for ((regret, average), theirs) in regrets.iter_mut().zip(average).zip(theirs) {
                *average += *regret;
                *regret = (*regret + theirs) * 0.5;
            }
        });
    };
    bencher.counter(ItemsCount::new(2 * half)).bench_local(|| {
        pass(first, &second[..half]);
        pass(second, &first[..half]);
    });
}

/// From the rules to 0.1% of the pot.
#[divan::bench(args = ["turn-paired", "turn-wide"], max_time = 5)]
fn solve(name: &str) -> u64 {
    let mut run = start(name, Precision::F32);
    run.train(&Plan::until(Target::Payoff(0.06)), None, &mut ()).unwrap();
    run.iterations()
}
