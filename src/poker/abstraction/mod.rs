//! Training on a card abstraction, for two-card games too large to solve, such as all of hold'em.
//!
//! Hands that should be played alike share a bucket, and a player remembers the betting but not
//! earlier buckets. CFR promises nothing under such imperfect recall, so the result is always
//! measured in the real game.

mod buckets;
#[cfg(test)]
pub(crate) mod tests;
mod trainer;

pub(crate) use buckets::Abstraction;
pub(crate) use trainer::{Method, Trainer};
