//! Jobs whose tables all stay in this process's memory.

use rayon::prelude::*;

use super::jobs::{Jobs, Work};
use crate::Result;
use crate::poker::options::Options;
use crate::poker::public_tree::{Board, FirstRound, Job, JobId};
use crate::poker::tables::{Chunk, Slice, Tables};
use crate::poker::traversal::Workers;

/// Each thread should have at least this many cells a pass, or waking it costs more than it gains.
const CELLS_A_THREAD: usize = 4096;

pub(super) struct InMemory {
    /// The boards of the second round.
    boards: Vec<Board>,
    /// Where each job's cells start, and then where the last one's end.
    starts: Vec<[usize; 2]>,
    entries: usize,
    tables: Tables,
    workers: Workers,
}

impl InMemory {
    pub(super) fn new(first: &FirstRound, options: &Options) -> Result<Self> {
        let boards: Vec<Board> =
            (0..first.deals.len()).into_par_iter().map(|index| first.board(index)).collect();
        let (mut end, mut entries) = ([0; 2], 0);
        let mut starts = vec![end];
        for Job { board, lines } in first.jobs() {
            let chunk = Chunk { tree: &first.tree, board: &boards[board], lines };
            end = [0, 1].map(|player| end[player] + chunk.cells()[player]);
            entries += chunk.entries();
            starts.push(end);
        }
        let threads =
            rayon::current_num_threads().min(first.job_count()).min(end[0] / CELLS_A_THREAD);
        let workers = Workers::new(&first.tree, threads);
        Ok(Self { boards, starts, entries, tables: Tables::new(*options, end)?, workers })
    }

    fn chunk<'a>(&'a mut self, first: &'a FirstRound, job: JobId) -> (Chunk<'a>, Slice<'a>) {
        let Job { board, lines } = first.job(job);
        let chunk = Chunk { tree: &first.tree, board: &self.boards[board], lines };
        let slice = self.tables.slice(self.starts[job.0], chunk.cells());
        (chunk, slice)
    }
}

impl Jobs for InMemory {
    fn run(&mut self, work: &Work, sums: &mut [f64]) -> Result<()> {
        let mut rest = self.tables.whole();
        let slices =
            self.starts.windows(2).map(|ends| rest.take([0, 1].map(|p| ends[1][p] - ends[0][p])));
        let mut jobs: Vec<_> = work.first.jobs().zip(slices).collect();
        if work.pass.player == 1 {
            // The tables that the last pass ended on are still in the cache.
            jobs.reverse();
        }
        self.workers.run(jobs.into_iter(), sums, |(job, slice), space, sums| {
            work.run(&self.boards[job.board], job.lines, slice, space, sums)
        })
    }

    fn save(&mut self, first: &FirstRound, job: JobId, bytes: &mut Vec<u8>) -> Result<()> {
        let (chunk, slice) = self.chunk(first, job);
        chunk.save(&slice, bytes);
        Ok(())
    }

    fn load(&mut self, first: &FirstRound, job: JobId, bytes: &[u8]) -> Result<()> {
        let (chunk, mut slice) = self.chunk(first, job);
        chunk.load(&mut slice, bytes)
    }

    fn entries(&self) -> usize {
        self.entries
    }
}
