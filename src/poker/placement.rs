//! Where the tables of the later rounds live. No result depends on it.

use std::path::PathBuf;
use std::sync::Arc;

use super::disk::{BoardBytes, Disk};
use super::jobs::Jobs;
use super::options::Options;
use super::resident::Resident;
use super::share::Share;
use super::streamed::{ChunkSource, Streamed};
use super::trunk::Trunk;
use crate::Result;

/// A home for the tables of all rounds but the first.
#[derive(Clone, Default)]
pub(crate) enum Placement {
    /// This process's memory.
    #[default]
    Memory,
    /// A scratch file in `folder`, with `room` bytes of memory for tables and boards.
    Disk { folder: PathBuf, room: usize, boards: BoardBytes },
    /// A checkpoint, from which `threads` read a job each. Such tables can only be scored.
    Streamed { source: Arc<dyn ChunkSource>, threads: usize },
    /// The memory of the first CUDA device.
    Cuda,
}

impl Placement {
    /// Makes the tables of all of `trunk`'s jobs.
    pub(super) fn jobs(
        &self,
        trunk: &Trunk,
        share: &Share,
        options: &Options,
    ) -> Result<Box<dyn Jobs>> {
        Ok(match self {
            #[cfg(any(test, feature = "cuda"))]
            Self::Cuda => super::cuda::jobs(trunk, options)?,
            #[cfg(not(any(test, feature = "cuda")))]
            Self::Cuda => {
                return Err(crate::Error::Unsupported(
                    "this build has no CUDA back end; build with `--features cuda`, or leave out \
                     --device"
                        .into(),
                ));
            }
            Self::Memory => Box::new(Resident::new(trunk, options)?),
            Self::Disk { folder, room, boards } => {
                Box::new(Disk::new(trunk, options, folder, (*room, *boards))?)
            }
            Self::Streamed { source, threads } => {
                Box::new(Streamed::new((trunk, share), options, Arc::clone(source), *threads))
            }
        })
    }
}
