//! Training on a card abstraction, for two-card games too large to solve, such as all of hold'em.
//!
//! Hands that should be played alike share a bucket, and a player remembers the betting but not
//! earlier buckets. CFR promises nothing under such imperfect recall, so the result is always
//! measured in the real game.

mod board;
mod buckets;
mod builder;
mod deck;
mod equity;
mod kmeans;
mod pass;
mod policy;
mod regret;
mod shape;
mod tables;
#[cfg(test)]
pub(crate) mod tests;
mod texture;
mod trainer;

pub(crate) use buckets::Abstraction;
pub(crate) use policy::Bucketed;
pub(crate) use trainer::Trainer;
