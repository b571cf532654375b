//! The poker engine, for heads-up games: it walks the public tree with a number for each hand.
//!
//! `docs/architecture.md` follows one iteration through these modules. Each uses only those above it.

mod kernel;

mod device;

mod options;

mod public_tree;

mod tables;

mod policy;

mod traversal;

mod bucketed;

pub(crate) mod best_response;

mod storage;

mod solver;

pub(crate) mod resolve;

pub(crate) mod abstraction;

#[cfg(test)]
pub(crate) mod tests;

pub(crate) use best_response::{
    Exit, LaterValues, Question, SampledBoards, Walk, evaluate, evaluate_under, later_values,
};
pub use device::Device;
pub(crate) use kernel::{Goal, lanes::Tile};
pub(crate) use options::Options;
pub use options::Precision;
pub(crate) use policy::{Buckets, Locks, Policy, Saved, SavedTables, Simple};
pub(crate) use public_tree::{BettingTree, Decision, LineId, PublicState, Start, StartingHand};
pub(crate) use solver::{Solver, this_rank};
pub(crate) use storage::{ChunkSource, Estimate, Placement, check_space, estimate, prepare_folder};
pub(crate) use traversal::CounterfactualValues;

use crate::game::poker::rules::Rules;

/// Whether the poker engine can play the game.
pub(crate) fn supports(rules: &Rules) -> bool {
    rules.players() == 2 && rules.private_cards <= 2
}
