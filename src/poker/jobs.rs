//! The seam between the first round and wherever the later rounds' tables live.

use super::board::Board;
use super::kernel::Step;
use super::lines::Lines;
use super::pass::{Pass, Walker, Workspace};
use super::tables::Slice;
use super::trunk::{Job, Trunk};
use crate::Result;

/// What all the jobs of one pass share.
#[derive(Clone, Copy)]
pub(super) struct Work<'a> {
    pub trunk: &'a Trunk,
    pub pass: Pass<'a>,
    /// With a step the pass learns; with none it scores the averages.
    pub step: Option<Step>,
    /// The lines after the first round.
    pub lines: &'a Lines,
}

impl Work<'_> {
    /// Runs `job` on this thread, on its `slice` of the tables, and adds its values to `sums`.
    pub(super) fn run(
        &self,
        (job, board): (Job, &Board),
        slice: Slice,
        space: &mut Workspace,
        sums: &mut [f64],
    ) -> Result<()> {
        let access = slice.access(self.pass.player, self.step);
        Walker { pass: self.pass, access, space }.visit(
            board,
            [0; 2],
            (self.lines, job.lines),
            sums,
        )
    }
}

/// The keeper of all jobs' tables. In a cluster, the trunk lists only this rank's jobs.
pub(super) trait Jobs: Send {
    /// Runs every job, in any order, and adds the values to `sums`.
    fn run(&mut self, work: &Work, sums: &mut [f64]) -> Result<()>;

    /// Appends the [chunk](super::chunk) of job `index` to `bytes`.
    fn save(&mut self, trunk: &Trunk, index: usize, bytes: &mut Vec<u8>) -> Result<()>;

    fn load(&mut self, trunk: &Trunk, index: usize, bytes: &[u8]) -> Result<()>;

    /// The infoset-action pairs of all jobs.
    fn entries(&self) -> usize;

    /// Whether the tables are its own, and so are loaded and saved.
    fn holds_tables(&self) -> bool {
        true
    }
}
