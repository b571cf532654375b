//! The vector engine for heads-up limit poker: it walks the public tree with a number for each hand.

pub(crate) mod abstraction;
mod access;
pub(crate) mod best_response;
mod betting_table;
mod board;
mod cache;
mod chunk;
#[cfg(any(test, feature = "cuda"))]
mod cuda;
mod device;
mod disk;
mod estimate;
mod finale;
mod findings;
mod hands;
mod jobs;
mod kernel;
mod kinds;
mod layout;
mod lines;
mod options;
mod pass;
mod placement;
mod plan;
mod policy;
mod resident;
mod saved;
mod share;
mod solver;
mod streamed;
mod tables;
mod tariff;
#[cfg(test)]
pub(crate) mod tests;
mod trunk;
mod walk;

pub(crate) use betting_table::{BettingTable, Decision, Ending, RoundTable, slot};
pub use device::Device;
pub(crate) use disk::{check_space, prepare_folder};
pub(crate) use estimate::{Estimate, estimate};
pub(crate) use findings::Findings;
pub(crate) use kernel::{Ahead, Goal, ladder, lanes, octet};
pub(crate) use kinds::Kinds;
pub(crate) use layout::Start;
pub(crate) use options::Options;
pub use options::Precision;
pub(crate) use placement::Placement;
pub(crate) use policy::{Buckets, Locks, Place, Policy, Simple};
pub(crate) use saved::Saved;
pub(crate) use solver::Solver;
pub(crate) use streamed::ChunkSource;
pub(crate) use tariff::{Stakes, Tariff, chain};
pub(crate) use walk::{Question, Walk, evaluate, evaluation};

use crate::game::poker::rules::Rules;

/// Whether the vector engine can play the game.
pub(crate) fn supports(rules: &Rules) -> bool {
    rules.players() == 2 && rules.private_cards <= 2
}
