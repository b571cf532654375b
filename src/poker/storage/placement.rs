//! The choice among the kinds of storage.

use std::path::PathBuf;
use std::sync::Arc;

use super::disk::{BoardBytes, Disk};
use super::jobs::Jobs;
use super::memory::InMemory;
use super::partition::Partition;
use super::read_in_place::{ChunkSource, ReadInPlace};
use crate::Result;
use crate::poker::options::Options;
use crate::poker::public_tree::FirstRound;

/// Where to keep the tables of all rounds but the first.
#[derive(Clone, Default)]
pub(crate) enum Placement {
    /// This process's memory.
    #[default]
    Memory,
    /// A scratch file in `folder`, with `room` bytes of memory for tables and boards.
    Disk { folder: PathBuf, room: usize, boards: BoardBytes },
    /// A checkpoint, from which `threads` read a job each. Such tables can only be scored.
    ReadInPlace { source: Arc<dyn ChunkSource>, threads: usize },
    /// The memory of the first CUDA device.
    Cuda,
}

impl Placement {
    /// Makes the tables of all the jobs.
    pub(in crate::poker) fn jobs(
        &self,
        first: &FirstRound,
        partition: &Partition,
        options: &Options,
    ) -> Result<Box<dyn Jobs>> {
        Ok(match self {
            #[cfg(any(test, feature = "cuda"))]
            Self::Cuda => super::cuda::jobs(first, options)?,
            #[cfg(not(any(test, feature = "cuda")))]
            Self::Cuda => {
                return Err(crate::Error::Unsupported(
                    "this build has no CUDA back end; build with `--features cuda`, or leave out \
                     ‹device›"
                        .into(),
                ));
            }
            Self::Memory => Box::new(InMemory::new(first, options)?),
            Self::Disk { folder, room, boards } => {
                Box::new(Disk::new(first, options, folder, *room, *boards)?)
            }
            Self::ReadInPlace { source, threads } => {
                Box::new(ReadInPlace::new(first, partition, options, Arc::clone(source), *threads))
            }
        })
    }
}
