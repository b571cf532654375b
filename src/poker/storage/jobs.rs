//! The interface between the first round and wherever the later rounds' tables live.

use std::ops::Range;

use crate::Result;
use crate::poker::kernel::Discounting;
use crate::poker::public_tree::{Board, FirstRound, JobId};
use crate::poker::tables::Slice;
use crate::poker::traversal::{Lines, Pass, Strategies, Traversal, Workspace};

/// What all the jobs of one pass share.
#[derive(Clone, Copy)]
pub(in crate::poker) struct Work<'a> {
    pub first: &'a FirstRound,
    pub pass: Pass<'a>,
    /// With it the pass learns; with none it scores the averages.
    pub discounting: Option<Discounting>,
    /// The lines after the first round.
    pub lines: &'a Lines,
}

impl Work<'_> {
    /// Runs the jobs of these `lines` on `boards` on this thread, on their `slice` of the tables, and
    /// adds their values to `sums`.
    pub(super) fn run(
        &self,
        boards: &[Board],
        lines: Range<usize>,
        slice: Slice,
        space: &mut Workspace,
        sums: &mut [f64],
    ) -> Result<()> {
        let strategies = Strategies::of_tables(slice, self.pass.player, self.discounting);
        Traversal::new(self.pass, strategies, space)
            .visit_each(boards, self.lines, lines, [0; 2], sums)
    }
}

/// The keeper of all jobs' tables. In a cluster, the first round lists only this rank's jobs.
pub(in crate::poker) trait Jobs: Send {
    /// Runs every job, in any order, and adds the values to `sums`.
    fn run(&mut self, work: &Work, sums: &mut [f64]) -> Result<()>;

    /// Appends the job's [chunk](crate::poker::tables::Chunk) to `bytes`.
    fn save(&mut self, first: &FirstRound, job: JobId, bytes: &mut Vec<u8>) -> Result<()>;

    fn load(&mut self, first: &FirstRound, job: JobId, bytes: &[u8]) -> Result<()>;

    /// The infoset-action pairs of all jobs.
    fn entries(&self) -> usize;

    /// Whether the tables are its own, and so are loaded and saved.
    fn holds_tables(&self) -> bool {
        true
    }
}
