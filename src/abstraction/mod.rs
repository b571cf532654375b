//! Training on a card abstraction, for two-card games too large to solve, such as all of hold'em.
//!
//! Hands that should be played alike share a bucket, and a player remembers the betting but not
//! earlier buckets. CFR promises nothing under such imperfect recall, so the result is always
//! measured in the real game.

mod board;
mod buckets;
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

/// Follows a long job, from any thread.
#[derive(Clone, Copy)]
pub(crate) struct Watch<'a> {
    /// Told the steps done and the steps in all.
    pub progress: &'a (dyn Fn(u64, u64) + Sync),
    /// Told why the work cannot be kept for next time. The job goes on.
    pub warn: &'a (dyn Fn(crate::Error) + Sync),
}

impl Watch<'_> {
    pub(crate) const NONE: Self = Self { progress: &|_, _| (), warn: &drop };
}
