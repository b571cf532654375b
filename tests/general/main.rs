//! The general engine and the coded games.

#[path = "../common/mod.rs"]
pub mod common;

mod custom;
mod defaults;
mod faults;
mod games;
mod mccfr;
mod plain;
mod random_game;
mod reference;
mod solver;

use counterfold::Game;
use counterfold::cfr::Algorithm;
use counterfold::tree::Tree;

const MEMORY: u64 = 1 << 30;

fn compile(game: &impl Game) -> Tree {
    Tree::compile(game, MEMORY).expect("a valid game")
}

/// Every algorithm but MCCFR.
fn full_pass_algorithms() -> impl Iterator<Item = Algorithm> + Clone {
    Algorithm::ALL.iter().copied().filter(|&algorithm| algorithm != Algorithm::Mccfr)
}
