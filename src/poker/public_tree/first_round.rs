//! A game down to the end of its first round, and the jobs that the rest divides into.
//!
//! Threads, disks, ranks and devices all divide the work here: every job takes the reach that leaves
//! the first round, gives values back, and owns one slice of each table.

use std::ops::Range;

use rayon::prelude::*;

use super::all_in::AllIn;
use super::boards::{Board, Deal};
use super::rounds::PublicTree;

/// A job's number. They count through the jobs of each board in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::poker) struct JobId(pub usize);

/// Some lines of one board of the second round, with all that follows them.
#[derive(Clone, Debug)]
pub(in crate::poker) struct Job {
    /// An index into [`FirstRound::deals`].
    pub board: usize,
    pub lines: Range<usize>,
}

pub(in crate::poker) struct FirstRound {
    pub tree: PublicTree,
    pub root: Board,
    /// The deals of the second round.
    pub deals: Vec<Deal>,
}

impl FirstRound {
    pub(in crate::poker) fn new(tree: PublicTree) -> Self {
        let root = Board::root(&tree);
        Self { deals: root.deals(&tree), root, tree }
    }

    /// A board of the second round, with all that follow it.
    pub(in crate::poker) fn board(&self, index: usize) -> Board {
        self.root.after(&self.tree, self.deals[index], &mut |_, deals| deals)
    }

    /// The first `count` such boards, built on all threads with any tables of all-ins.
    pub(in crate::poker) fn boards_to_keep(&self, count: usize) -> Vec<Board> {
        let build = |index| {
            let board = self.board(index);
            for player in (0..2).filter(|_| AllIn::serves(&self.tree, board.depth)) {
                board.all_in(&self.tree, player);
            }
            board
        };
        (0..count).into_par_iter().map(build).collect()
    }

    pub(in crate::poker) fn jobs_a_board(&self) -> usize {
        self.tree.index.jobs().len()
    }

    pub(in crate::poker) fn job_count(&self) -> usize {
        self.deals.len() * self.jobs_a_board()
    }

    pub(in crate::poker) fn jobs(&self) -> impl Iterator<Item = Job> {
        (0..self.job_count()).map(|index| self.job(JobId(index)))
    }

    pub(in crate::poker) fn job(&self, JobId(index): JobId) -> Job {
        let lines = self.tree.index.jobs()[index % self.jobs_a_board()].clone();
        Job { board: index / self.jobs_a_board(), lines }
    }

    /// The job that holds `line` of a board.
    pub(in crate::poker) fn job_of(&self, board: usize, line: usize) -> JobId {
        JobId(board * self.jobs_a_board() + self.tree.index.job_of(line))
    }
}
