//! One player's pass over the public tree: the opponent's reach goes forward, and the player's
//! counterfactual values come back.

mod batches;
mod hand_values;
mod interleaved;
mod lines;
mod pass;
mod round;
mod strategies;
mod workers;

pub(super) use batches::{Batch, sweeps_a_batch};
pub(crate) use hand_values::{CounterfactualValues, Observer};
pub(super) use hand_values::{Editor, EnteringValues};
pub(super) use lines::{Branch, Lines, Sums, add_sums};
pub(super) use pass::{LastRound, Pass, Traversal, Workspace};
pub(super) use strategies::Strategies;
pub(super) use workers::Workers;
