//! Jobs that are read from a checkpoint as a pass needs them. They can be scored but not trained.

use std::sync::Arc;

use super::jobs::{Jobs, Work};
use super::partition::Partition;
use crate::poker::kernel::Tile;
use crate::poker::options::{Options, Table};
use crate::poker::public_tree::{FirstRound, Job, JobId};
use crate::poker::tables::{Chunk, Slice};
use crate::poker::traversal::Workers;
use crate::{Error, Result};

/// Gives the chunks of a checkpoint.
pub(crate) trait ChunkSource: Send + Sync {
    fn chunk(&self, index: usize) -> Result<Vec<u8>>;

    /// Blames the source for a chunk of the wrong shape.
    fn misfit(&self, error: Error) -> Error;
}

pub(super) struct ReadInPlace {
    source: Arc<dyn ChunkSource>,
    /// The chunk of each job.
    chunks: Vec<usize>,
    options: Options,
    workers: Workers,
}

impl ReadInPlace {
    pub(super) fn new(
        first: &FirstRound,
        partition: &Partition,
        options: &Options,
        source: Arc<dyn ChunkSource>,
        threads: usize,
    ) -> Self {
        let workers = Workers::new(&first.tree, threads.min(first.job_count()));
        Self { source, chunks: partition.chunks().collect(), options: *options, workers }
    }
}

impl Jobs for ReadInPlace {
    fn run(&mut self, work: &Work, sums: &mut [f64]) -> Result<()> {
        if work.discounting.is_some() {
            return Err(read_only());
        }
        let Self { source, chunks, options, workers } = self;
        workers.run(
            work.first.jobs().zip(&*chunks),
            sums,
            |(Job { board, lines }, &number), space, sums| {
                let board = work.first.board(board);
                let chunk = Chunk { tree: &work.first.tree, board: &board, lines };
                let saved = source.chunk(number)?;
                chunk.check(options, &saved).map_err(|error| source.misfit(error))?;
                let lengths = chunk.cells().map(|cells| cells * options.cell_bytes());
                let mut averages =
                    lengths.map(|bytes| vec![Tile::ZERO; bytes.div_ceil(size_of::<Tile>())]);
                let mut slice = Slice { options: *options, bytes: Default::default() };
                for (player, tiles) in averages.iter_mut().enumerate() {
                    let table = &mut bytemuck::cast_slice_mut(tiles)[..lengths[player]];
                    chunk.load_table(options, player, Table::Average, &saved, table);
                    *slice.table(player, Table::Average) = table;
                }
                work.run(std::slice::from_ref(&board), chunk.lines, slice, space, sums)
            },
        )
    }

    fn save(&mut self, _: &FirstRound, _: JobId, _: &mut Vec<u8>) -> Result<()> {
        Err(read_only())
    }

    fn load(&mut self, _: &FirstRound, _: JobId, _: &[u8]) -> Result<()> {
        Err(read_only())
    }

    fn entries(&self) -> usize {
        0
    }

    fn holds_tables(&self) -> bool {
        false
    }
}

fn read_only() -> Error {
    Error::Unsupported("tables that stay in their checkpoint can only be scored".into())
}
