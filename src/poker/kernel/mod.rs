//! The arithmetic of the poker engine. Nothing here knows the rules of poker.
//!
//! Every kernel has a fixed number of lanes, whatever the instruction set, and uses only correctly
//! rounded operations with no fused multiply-add, so all paths give the same bits.

pub(crate) mod bucket_showdown;
mod cell;
mod decision;
pub(crate) mod f32x8;
mod hand_map;
pub(crate) mod lanes;
mod matching;
mod prefetch;
mod round;
mod showdown;
mod strip;
mod terms;
#[cfg(test)]
mod tests;
mod update;

pub(super) use cell::{Column, Format, Rounding};
pub(super) use decision::CompiledDecision;
pub(crate) use decision::Sequence;
pub(super) use hand_map::{HandMap, QUAD};
pub(super) use lanes::{LANES, Tile, flat, flat_mut, to_tiles};
pub(super) use matching::UNLOCKED;
pub(super) use prefetch::Prefetch;
pub(super) use round::{Backward, Block, Learner, ReachSink, Staging, propagate_reach};
#[cfg(any(test, feature = "cuda"))]
pub(super) use showdown::RUN;
pub(super) use showdown::{HandClass, NO_CARD, Showdown, Sweep};
pub(crate) use strip::Goal;
pub(super) use terms::{Row, Term, Terminals};
pub(super) use update::Discounting;
