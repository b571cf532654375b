//! The arithmetic of the vector engine. Nothing here knows the rules of poker.
//!
//! Every kernel has a fixed number of lanes, whatever the instruction set, and uses only correctly rounded
//! operations with no fused multiply-add, so all paths give the same bits.

mod ahead;
mod cell;
pub(crate) mod ladder;
pub(crate) mod lanes;
pub(crate) mod octet;
mod places;
mod regret;
mod round;
mod sweep;
#[cfg(test)]
mod tests;

pub(crate) use ahead::Ahead;
pub(super) use cell::{Column, Format, Rounding};
pub(super) use lanes::{LANES, Tile, flat, flat_mut, to_tiles};
pub(super) use places::Places;
pub(crate) use regret::Goal;
pub(super) use regret::{Choice, Step};
pub(super) use round::{
    Learner, Line, MASS_ROWS, Outflow, Payouts, Sink, Staging, Term, score, spread, update,
};
#[cfg(any(test, feature = "cuda"))]
pub(super) use sweep::RUN;
pub(super) use sweep::{Item, NO_TAG, Sweep, Swept};
