//! Jobs whose tables all stay in this process's memory.

use std::ops::Range;

use rayon::prelude::*;

use super::jobs::{Jobs, Work};
use crate::Result;
use crate::poker::kernel::LANES;
use crate::poker::options::Options;
use crate::poker::public_tree::{Board, FirstRound, Job, JobId, PublicTree};
use crate::poker::tables::{Chunk, Slice, Tables};
use crate::poker::traversal::Workers;

/// Each thread should have at least this many cells a pass, or waking it costs more than it gains.
const CELLS_A_THREAD: usize = 4096;

/// With fewer pieces of work for each thread, many would stand idle at the end of a pass.
const TASKS_A_THREAD: usize = 3;

/// The most boards of a last round that a thread takes at once.
const BOARDS_A_RUN: usize = 16;

pub(super) struct InMemory {
    /// The boards of the second round.
    boards: Vec<Board>,
    /// Where each job's cells start, and then where the last one's end.
    starts: Vec<[usize; 2]>,
    /// The jobs that a thread takes at once.
    runs: Vec<Range<usize>>,
    /// Where the boards of a last round are too few for the threads, the lines that one takes at once.
    parts: Vec<Range<usize>>,
    entries: usize,
    tables: Tables,
    workers: Workers,
}

impl InMemory {
    pub(super) fn new(first: &FirstRound, options: &Options) -> Result<Self> {
        let boards = first.boards_to_keep(first.deals.len());
        let (mut end, mut entries) = ([0; 2], 0);
        let mut starts = vec![end];
        for Job { board, lines } in first.jobs() {
            let chunk = Chunk { tree: &first.tree, board: &boards[board], lines };
            end = [0, 1].map(|player| end[player] + chunk.cells()[player]);
            entries += chunk.entries();
            starts.push(end);
        }
        let (threads, jobs) =
            (rayon::current_num_threads().min(end[0] / CELLS_A_THREAD), first.job_count());
        let has_few_jobs = first.tree.is_last(1) && threads > 1 && jobs < TASKS_A_THREAD * threads;
        let parts = match has_few_jobs {
            true => parts(&first.tree, (TASKS_A_THREAD * threads).div_ceil(jobs.max(1))),
            false => Vec::new(),
        };
        let threads = threads.min(jobs * parts.len().max(1));
        let workers = Workers::new(&first.tree, threads);
        let most = if first.tree.is_last(1) { BOARDS_A_RUN } else { 1 };
        let runs = runs(jobs, most, threads.max(1));
        Ok(Self {
            boards,
            starts,
            runs,
            parts,
            entries,
            tables: Tables::new(*options, end)?,
            workers,
        })
    }

    fn chunk<'a>(&'a mut self, first: &'a FirstRound, job: JobId) -> (Chunk<'a>, Slice<'a>) {
        let Job { board, lines } = first.job(job);
        let chunk = Chunk { tree: &first.tree, board: &self.boards[board], lines };
        let slice = self.tables.slice(self.starts[job.0], chunk.cells());
        (chunk, slice)
    }
}

/// Cuts the `jobs` into runs of at `most` so many. The last are short, so that the threads end together.
fn runs(jobs: usize, most: usize, threads: usize) -> Vec<Range<usize>> {
    let from = |start: usize| {
        let length = (jobs - start).div_ceil(2 * threads - 1).min(most);
        (length > 0).then_some(start..start + length)
    };
    std::iter::successors(from(0), |run| from(run.end)).collect()
}

/// Cuts the lines of a last round into at most `count` parts of about equal size. A part keeps enough
/// showdowns to fill the lanes of its sweeps.
fn parts(tree: &PublicTree, count: usize) -> Vec<Range<usize>> {
    let showdowns = |lines: Range<usize>| tree.index.children(1, lines).len();
    let lines = tree.index.lines(1);
    let each = showdowns(lines.clone()).div_ceil(count).max(LANES);
    let from = |start: usize| {
        let is_full = |&end: &usize| showdowns(start..end) >= each || end == lines.end;
        (start + 1..=lines.end).find(is_full).map(|end| start..end)
    };
    std::iter::successors(from(0), |part| from(part.end)).collect()
}

impl InMemory {
    fn run_whole_jobs(&mut self, work: &Work, sums: &mut [f64]) -> Result<()> {
        let mut rest = self.tables.whole();
        let mut slice = |run: &Range<usize>| {
            rest.take([0, 1].map(|p| self.starts[run.end][p] - self.starts[run.start][p]))
        };
        let runs: Vec<_> = self.runs.iter().map(|run| (run, slice(run))).collect();
        self.workers.run(runs.into_iter(), sums, |(run, slice), space, sums| {
            let Job { board, lines } = work.first.job(JobId(run.start));
            work.run(&self.boards[board..][..run.len()], lines, slice, space, sums)
        })
    }

    fn run_in_parts(&mut self, work: &Work, sums: &mut [f64]) -> Result<()> {
        let (tree, player) = (work.pass.tree, work.pass.player);
        let batched = |part: &Range<usize>| work.lines.batching_only(tree, player, part.clone());
        let lines: Vec<_> = self.parts.par_iter().map(batched).collect();
        let (mut rest, mut tasks) = (self.tables.whole(), Vec::new());
        for board in &self.boards {
            for (part, lines) in self.parts.iter().zip(&lines) {
                let slice = rest.take(tree.index.cells(board, part.clone()));
                tasks.push((board, part.clone(), lines, slice));
            }
        }
        self.workers.run(tasks.into_iter(), sums, |(board, part, lines, slice), space, sums| {
            Work { lines, ..*work }.run(std::slice::from_ref(board), part, slice, space, sums)
        })
    }
}

impl Jobs for InMemory {
    fn run(&mut self, work: &Work, sums: &mut [f64]) -> Result<()> {
        match self.parts.len() {
            0 | 1 => self.run_whole_jobs(work, sums),
            _ => self.run_in_parts(work, sums),
        }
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
