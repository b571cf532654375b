//! The public tree: all that both players see, which is the betting and the board.
//!
//! It is the product of a tree of betting lines and a tree of boards, and is stored as those two.

mod all_in;
mod betting_tree;
mod boards;
mod first_round;
mod hands;
mod round_program;
mod rounds;
mod table_index;

pub(super) use all_in::AllIn;
pub(crate) use betting_tree::{BettingTree, Decision, Ending, LineId, RoundBetting};
pub(super) use boards::{Board, Deal, deals};
pub(super) use first_round::{FirstRound, Job, JobId};
#[cfg(any(test, feature = "cuda"))]
pub(super) use round_program::RoundProgram;
pub(super) use rounds::{CompiledBetting, PublicTree};
pub(crate) use rounds::{PublicState, Start, StartingHand};
pub(super) use table_index::{ByDepth, PathStep};
