//! Where the tables of the later rounds live. No result depends on it.

#[cfg(any(test, feature = "cuda"))]
mod cuda;
mod disk;
mod estimate;
mod jobs;
mod memory;
mod partition;
mod placement;
mod read_in_place;

#[cfg(test)]
pub(super) use disk::BoardBytes;
pub(crate) use disk::{check_space, prepare_folder};
pub(crate) use estimate::{Estimate, estimate};
pub(super) use jobs::{Jobs, Work};
pub(super) use partition::Partition;
pub(crate) use partition::Rank;
pub(crate) use placement::Placement;
pub(crate) use read_in_place::ChunkSource;
