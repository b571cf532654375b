//! Jobs that are read from a checkpoint as a pass needs them. They can be scored but not trained.

use std::sync::Arc;

use super::chunk::Chunk;
use super::jobs::{Jobs, Work};
use super::kernel::Tile;
use super::options::{AVERAGE, Options};
use super::share::Share;
use super::tables::Slice;
use super::trunk::{Crew, Trunk};
use crate::{Error, Result};

/// Gives the chunks of a checkpoint.
pub(crate) trait ChunkSource: Send + Sync {
    fn chunk(&self, index: usize) -> Result<Vec<u8>>;

    /// Blames the source for a chunk of the wrong shape.
    fn misfit(&self, error: Error) -> Error;
}

pub(super) struct Streamed {
    source: Arc<dyn ChunkSource>,
    /// The chunk of each job.
    chunks: Vec<usize>,
    options: Options,
    crew: Crew,
}

impl Streamed {
    pub(super) fn new(
        (trunk, share): (&Trunk, &Share),
        options: &Options,
        source: Arc<dyn ChunkSource>,
        threads: usize,
    ) -> Self {
        let crew = Crew::new(&trunk.layout, threads.min(trunk.job_count()));
        Self { source, chunks: share.jobs().map(|job| job + 1).collect(), options: *options, crew }
    }
}

impl Jobs for Streamed {
    fn run(&mut self, work: &Work, sums: &mut [f64]) -> Result<()> {
        if work.step.is_some() {
            return Err(read_only());
        }
        let Self { source, chunks, options, crew } = self;
        crew.run(chunks.iter().enumerate(), sums, |(index, &number), space, sums| {
            let job = work.trunk.job(index);
            let board = work.trunk.board(job.board);
            let chunk = Chunk { layout: &work.trunk.layout, board: &board, lines: job.lines.len() };
            let saved = source.chunk(number)?;
            chunk.check(options, &saved).map_err(|error| source.misfit(error))?;
            let lengths = chunk.cells().map(|cells| cells * options.cell_bytes());
            let mut averages =
                lengths.map(|bytes| vec![Tile::ZERO; bytes.div_ceil(size_of::<Tile>())]);
            let mut slice = Slice { options: *options, bytes: Default::default() };
            for (player, tiles) in averages.iter_mut().enumerate() {
                let table = &mut bytemuck::cast_slice_mut(tiles)[..lengths[player]];
                chunk.load_table(options, (player, AVERAGE), &saved, table);
                slice.bytes[player][AVERAGE] = table;
            }
            work.run((job, &board), slice, space, sums)
        })
    }

    fn save(&mut self, _: &Trunk, _: usize, _: &mut Vec<u8>) -> Result<()> {
        Err(read_only())
    }

    fn load(&mut self, _: &Trunk, _: usize, _: &[u8]) -> Result<()> {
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
