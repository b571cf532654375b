//! The general engine: `cargo bench --bench general`. `RAYON_NUM_THREADS` sets the threads.

use std::sync::Arc;

use counterfold::cfr::{Algorithm, Mccfr, Solver};
use counterfold::game::{Goofspiel, Kuhn, Leduc, LiarsDice, TicTacToe};
use counterfold::tree::Tree;
use divan::Bencher;
use divan::counter::ItemsCount;

const MEMORY: u64 = 4 << 30;
const GAMES: [&str; 6] =
    ["kuhn-5-players", "leduc", "goofspiel-5", "liars-dice", "tic-tac-toe", "liars-dice-8"];

fn main() {
    divan::main();
}

fn tree(game: &str) -> counterfold::Result<Tree> {
    match game {
        "kuhn-5-players" => Tree::compile(&Kuhn::new(5)?, MEMORY),
        "leduc" => Tree::compile(&Leduc::default(), MEMORY),
        "goofspiel-5" => Tree::compile(&Goofspiel::new(5)?, MEMORY),
        "liars-dice" => Tree::compile(&LiarsDice::default(), MEMORY),
        "liars-dice-8" => Tree::compile(&LiarsDice::new(8)?, MEMORY),
        _ => Tree::compile(&TicTacToe, MEMORY),
    }
}

/// Times `work` on a CFR+ solver that is past its first iterations.
fn time_solver<T>(bencher: Bencher, game: &str, work: fn(&mut Solver) -> T) {
    let tree = Arc::new(tree(game).unwrap());
    let mut solver = Solver::new(tree.clone(), Algorithm::CfrPlus).unwrap();
    solver.run(10);
    bencher.counter(ItemsCount::new(tree.census().entries)).bench_local(|| work(&mut solver));
}

#[divan::bench(args = GAMES, max_time = 1)]
fn compile(game: &str) -> Tree {
    tree(game).unwrap()
}

#[divan::bench(args = GAMES, min_time = 0.1, max_time = 1)]
fn iteration(bencher: Bencher, game: &str) {
    time_solver(bencher, game, Solver::step);
}

#[divan::bench(args = GAMES, min_time = 0.1, max_time = 1)]
fn best_response(bencher: Bencher, game: &str) {
    time_solver(bencher, game, Solver::evaluation);
}

/// From the rules to an exploitability of 1e-4.
#[divan::bench(args = ["leduc", "liars-dice"], max_time = 1)]
fn solve(game: &str) -> u64 {
    let mut solver = Solver::new(tree(game).unwrap(), Algorithm::DcfrPlus).unwrap();
    while solver.evaluation().exploitability() > 1e-4 {
        solver.run(10);
    }
    solver.iterations()
}

#[divan::bench(min_time = 0.1)]
fn mccfr_iteration_on_leduc(bencher: Bencher) {
    let mut solver = Mccfr::new(Leduc::default(), 0, MEMORY).unwrap();
    bencher.bench_local(|| solver.step());
}
