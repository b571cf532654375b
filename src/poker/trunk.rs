//! The first round of a pass, around the jobs that the boards after it make.
//!
//! This is the seam between threads, disks, machines and devices: [`Trunk::open`] gives the reach
//! that every job takes, each job adds its values to some sums, and [`Trunk::close`] takes them.

use std::ops::Range;
use std::sync::Mutex;

use rayon::prelude::*;

use super::access::{Batch, Pick};
use super::board::{Board, Deal};
use super::layout::Layout;
use super::lines::{Branch, Lines, Sums, add_sums};
use super::pass::{Walker, Workspace};
use crate::Result;

/// Some lines of one board after the first round, with all that follows them. A job owns one slice
/// of each table.
#[derive(Clone, Debug)]
pub(super) struct Job {
    /// An index into [`Trunk::deals`].
    pub board: usize,
    pub lines: Range<usize>,
}

/// A game from some start, down to the end of its first round.
pub(super) struct Trunk {
    pub layout: Layout,
    pub root: Board,
    pub deals: Vec<Deal>,
}

impl Trunk {
    pub(super) fn new(layout: Layout) -> Self {
        let root = Board::root(&layout);
        Self { deals: root.deals(&layout), root, layout }
    }

    pub(super) fn board(&self, index: usize) -> Board {
        self.root.after(&self.layout, self.deals[index])
    }

    pub(super) fn job_count(&self) -> usize {
        self.deals.len() * self.jobs_a_board()
    }

    pub(super) fn job(&self, index: usize) -> Job {
        let (lines, each) = (self.layout.lines_a_job(), self.jobs_a_board());
        Job { board: index / each, lines: index % each * lines..(index % each + 1) * lines }
    }

    /// The job that holds `line` of a board.
    pub(super) fn job_of(&self, board: usize, line: usize) -> usize {
        board * self.jobs_a_board() + line / self.layout.lines_a_job()
    }

    pub(super) fn jobs_a_board(&self) -> usize {
        self.layout.stages[0].raises.len() / self.layout.lines_a_job()
    }

    /// The line at the start, on which the players reach their hands in proportion to the weights.
    pub(super) fn weighted_start(&self) -> Lines {
        Lines::start(&self.layout, &self.root, |side, weight| {
            weight * self.layout.reach_scale[side]
        })
    }

    /// Fills `branch` with the lines that the jobs take, and with sums of zero.
    pub(super) fn open(
        &self,
        walker: &mut Walker,
        start: &Lines,
        branch: &mut Branch,
    ) -> Result<()> {
        if self.layout.is_last(0) {
            return Ok(());
        }
        walker.open(Batch { board: &self.root, lines: start, picks: &[Pick::default()] }, branch)
    }

    /// Gives the player's expected chips for each goal, from the sums of all jobs.
    pub(super) fn close(
        &self,
        walker: &mut Walker,
        start: &Lines,
        later: &[f64],
    ) -> Result<Vec<f64>> {
        let (player, goals) = (walker.pass.player, walker.pass.goals.len());
        let mut sums = vec![0.0; goals * start.width(player)];
        let batch = Batch { board: &self.root, lines: start, picks: &[Pick::default()] };
        walker.settle(batch, later, &mut sums)?;
        let total = |goal: usize| {
            let sums = &sums[goal * start.width(player)..];
            let weighted =
                self.root.weights(&self.layout, player).zip(sums).map(|(w, sum)| w * sum);
            weighted.sum::<f64>() * self.layout.unscale(player) / self.layout.pair_weight
        };
        Ok((0..goals).map(total).collect())
    }
}

/// Workspaces for the threads that share the jobs.
pub(super) struct Crew {
    workers: Vec<(Workspace, Sums)>,
}

impl Crew {
    pub(super) fn new(layout: &Layout, threads: usize) -> Self {
        Self {
            workers: (0..threads.max(1)).map(|_| (Workspace::new(layout), Sums::new())).collect(),
        }
    }

    /// Hands out `jobs` in order, each to the next free thread, and adds their values to `sums`.
    pub(super) fn run<J>(
        &mut self,
        jobs: impl Iterator<Item = J> + Send,
        sums: &mut [f64],
        run: impl Fn(J, &mut Workspace, &mut [f64]) -> Result<()> + Sync,
    ) -> Result<()> {
        let jobs = Mutex::new(jobs);
        let next = || jobs.lock().ok()?.next();
        let work = |space: &mut Workspace, sums: &mut [f64]| {
            std::iter::from_fn(next).try_for_each(|job| run(job, space, sums))
        };
        if let [(space, _)] = &mut self.workers[..] {
            return work(space, sums);
        }
        self.workers.par_iter_mut().with_max_len(1).try_for_each(|(space, part)| {
            part.clear();
            part.resize(sums.len(), 0.0);
            work(space, part)
        })?;
        self.workers.iter().for_each(|(_, part)| add_sums(sums, part));
        Ok(())
    }
}
