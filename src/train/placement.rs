//! Decides where the poker engine's tables live, or says why they fit nowhere.

use std::path::Path;
use std::sync::Arc;

use super::engines::Setup;
use crate::checkpoint::Checkpoint;
use crate::poker::{self, ChunkSource, Estimate, Placement, Precision};
use crate::words::{format_argument, format_size};
use crate::{Error, Result};

/// A game that is about to be given its tables.
pub(super) struct PlacementRequest<'a> {
    pub setup: &'a Setup<'a>,
    pub estimate: &'a Estimate,
    /// The processes that share the tables.
    pub ranks: usize,
}

impl PlacementRequest<'_> {
    /// For tables that will be trained.
    pub(super) fn to_train(&self) -> Result<Placement> {
        let (estimate, memory) = (self.estimate, self.setup.game.memory);
        let scratch = self.setup.game.limits.scratch.as_deref();
        scratch.map(poker::prepare_folder).transpose()?;
        if estimate.memory_bytes <= memory.into() {
            return Ok(Placement::Memory);
        }
        let folder = scratch.ok_or_else(|| self.beyond_memory(memory))?;
        self.on_disk(folder, memory)
    }

    /// For the tables of a checkpoint that will only be scored.
    pub(super) fn to_score(&self, checkpoint: &Arc<Checkpoint>) -> Result<Placement> {
        let (estimate, memory) = (self.estimate, self.setup.game.memory);
        if estimate.memory_bytes <= memory.into() {
            return Ok(Placement::Memory);
        }
        let source = Arc::clone(checkpoint);
        estimate.read_in_place(source, memory).map_err(|least| self.beyond_one_job(least, memory))
    }

    /// For tables on a GPU, which checks its own memory once the boards are built.
    pub(super) fn on_device(&self) -> Result<Placement> {
        let obstacles = [
            (self.setup.settings.lock.is_some(), "‹lock›"),
            (self.setup.game.limits.scratch.is_some(), "‹scratch›"),
            (self.ranks > 1, "more than one MPI rank"),
        ];
        if let Some((_, obstacle)) = obstacles.into_iter().find(|(applies, _)| *applies) {
            self.setup.game.limits.device.refuse(obstacle)?;
        }
        let (tables, memory) = (self.estimate.table_bytes, self.setup.game.memory);
        let on_host = self.estimate.memory_bytes - tables;
        if on_host > memory.into() {
            return Err(Error::TooLarge(format!(
                "beside {} of tables on the GPU, the game needs {} of memory and the limit is {} \
                 (‹memory›, or what is available); choose a smaller game",
                format_size(tables),
                format_size(on_host),
                format_size(memory)
            )));
        }
        Ok(Placement::Cuda)
    }

    fn on_disk(&self, folder: &Path, memory: u64) -> Result<Placement> {
        let placement = (self.estimate.on_disk(folder, memory))
            .map_err(|least| self.beyond_one_job(least, memory))?;
        // Before the boards are built to find the exact figure, which can take minutes.
        poker::check_space(folder, self.estimate.table_bytes.saturating_sub(memory.into()))?;
        Ok(placement)
    }

    fn beyond_memory(&self, memory: u64) -> Error {
        let estimate = self.estimate;
        let is_halved = estimate.memory_bytes / 2 <= memory.into();
        let remedy = match self.setup.settings.precision {
            Precision::F32 if is_halved => "‹precision i16› takes half of that",
            _ => {
                "choose a smaller game, such as a subgame with ‹param board=...› or narrower ranges"
            }
        };
        Error::TooLarge(format!(
            "the game needs {} of memory{} and the limit is {} (‹memory›, or what is \
             available); {remedy}. Or ‹scratch DIR› keeps the tables on disk, given {} there and \
             ‹memory {}› or more",
            format_size(estimate.memory_bytes),
            if self.ranks > 1 { " on each rank" } else { "" },
            format_size(memory),
            format_size(estimate.table_bytes),
            format_argument(estimate.least_on_disk().min(estimate.memory_bytes))
        ))
    }

    fn beyond_one_job(&self, least: u128, memory: u64) -> Error {
        Error::TooLarge(format!(
            "even with its tables ({}) on disk, the game needs ‹memory {}› to work on one board \
             at a time, and the limit is {} (‹memory›, or what is available)",
            format_size(self.estimate.table_bytes),
            format_argument(least.min(self.estimate.memory_bytes)),
            format_size(memory)
        ))
    }
}

impl ChunkSource for Checkpoint {
    fn chunk(&self, index: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read_chunk(index, &mut bytes).map(|_| bytes)
    }

    fn misfit(&self, error: Error) -> Error {
        self.misfit(error)
    }
}
