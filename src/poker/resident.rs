//! Jobs whose tables all stay in this process's memory.

use rayon::prelude::*;

use super::board::Board;
use super::chunk::Chunk;
use super::jobs::{Jobs, Work};
use super::options::Options;
use super::tables::{Slice, Tables};
use super::trunk::{Crew, Trunk};
use crate::Result;

/// Each thread should have at least this many cells a pass, or waking it costs more than it gains.
const CELLS_A_THREAD: usize = 4096;

pub(super) struct Resident {
    /// The boards after the first round.
    boards: Vec<Board>,
    /// Where each job's cells start, and then where the last one's end.
    starts: Vec<[usize; 2]>,
    entries: usize,
    tables: Tables,
    crew: Crew,
}

impl Resident {
    pub(super) fn new(trunk: &Trunk, options: &Options) -> Result<Self> {
        let boards: Vec<Board> =
            (0..trunk.deals.len()).into_par_iter().map(|i| trunk.board(i)).collect();
        let (mut end, mut entries) = ([0; 2], 0);
        let mut starts = vec![end];
        for job in (0..trunk.job_count()).map(|index| trunk.job(index)) {
            let board = &boards[job.board];
            end = [0, 1].map(|player| end[player] + job.lines.len() * board.span[player]);
            entries += job.lines.len() * (board.entries[0] + board.entries[1]);
            starts.push(end);
        }
        let threads =
            rayon::current_num_threads().min(trunk.job_count()).min(end[0] / CELLS_A_THREAD);
        let crew = Crew::new(&trunk.layout, threads);
        Ok(Self { boards, starts, entries, tables: Tables::new(*options, end)?, crew })
    }

    fn chunk<'a>(&'a mut self, trunk: &'a Trunk, index: usize) -> (Chunk<'a>, Slice<'a>) {
        let job = trunk.job(index);
        let chunk =
            Chunk { layout: &trunk.layout, board: &self.boards[job.board], lines: job.lines.len() };
        let mut rest = self.tables.whole();
        rest.take(self.starts[index]);
        (chunk, rest.take(chunk.cells()))
    }
}

impl Jobs for Resident {
    fn run(&mut self, work: &Work, sums: &mut [f64]) -> Result<()> {
        let mut rest = self.tables.whole();
        let slices =
            self.starts.windows(2).map(|ends| rest.take([0, 1].map(|p| ends[1][p] - ends[0][p])));
        let mut jobs: Vec<_> = slices.enumerate().collect();
        if work.pass.player == 1 {
            // The tables that the last pass ended on are still in the cache.
            jobs.reverse();
        }
        self.crew.run(jobs.into_iter(), sums, |(index, slice), space, sums| {
            let job = work.trunk.job(index);
            let board = &self.boards[job.board];
            work.run((job, board), slice, space, sums)
        })
    }

    fn save(&mut self, trunk: &Trunk, index: usize, bytes: &mut Vec<u8>) -> Result<()> {
        let (chunk, slice) = self.chunk(trunk, index);
        chunk.save(&slice, bytes);
        Ok(())
    }

    fn load(&mut self, trunk: &Trunk, index: usize, bytes: &[u8]) -> Result<()> {
        let (chunk, mut slice) = self.chunk(trunk, index);
        chunk.load(&mut slice, bytes)
    }

    fn entries(&self) -> usize {
        self.entries
    }
}
