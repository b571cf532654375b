//! Which boards of the second round belong to one rank of a cluster.

use std::cmp::Reverse;

use crate::poker::public_tree::{Deal, FirstRound, JobId};

/// One process among those that share a run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rank {
    pub index: usize,
    pub of: usize,
}

impl Rank {
    /// The indices of this rank's `deals`, in rising order.
    pub(super) fn boards(self, deals: &[Deal]) -> Vec<usize> {
        // A board that stands for more deals has less symmetry, and so larger tables.
        let mut by_size: Vec<usize> = (0..deals.len()).collect();
        by_size.sort_by_key(|&board| Reverse(deals[board].orbit));
        let mut own: Vec<_> = by_size.into_iter().skip(self.index).step_by(self.of).collect();
        own.sort_unstable();
        own
    }
}

/// One rank's boards among all of them.
pub(in crate::poker) struct Partition {
    /// In rising order.
    boards: Vec<usize>,
    jobs_a_board: usize,
    /// The jobs of all ranks.
    pub all_jobs: usize,
}

impl Partition {
    /// Leaves `first` with only the boards of `rank`, and so with only its jobs.
    pub(in crate::poker) fn take(first: &mut FirstRound, rank: Rank) -> Self {
        let (boards, all_jobs) = (rank.boards(&first.deals), first.job_count());
        first.deals = boards.iter().map(|&board| first.deals[board]).collect();
        Self { boards, jobs_a_board: first.jobs_a_board(), all_jobs }
    }

    /// The job here that a checkpoint's `chunk` holds, if it belongs to this rank.
    pub(in crate::poker) fn job_in(&self, chunk: usize) -> Option<JobId> {
        let job = chunk.checked_sub(1)?;
        let board = self.boards.binary_search(&job.checked_div(self.jobs_a_board)?).ok()?;
        Some(JobId(board * self.jobs_a_board + job % self.jobs_a_board))
    }

    /// The chunk of each job here.
    pub(in crate::poker) fn chunks(&self) -> impl Iterator<Item = usize> {
        let each = self.jobs_a_board;
        self.boards.iter().flat_map(move |board| 1 + board * each..1 + (board + 1) * each)
    }
}
