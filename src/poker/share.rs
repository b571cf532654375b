//! Which of the boards after the first round belong to this rank of a cluster.

use std::cmp::Reverse;

use super::board::Deal;
use super::trunk::Trunk;
use crate::system::mpi;

/// This rank's boards among all of them.
pub(super) struct Share {
    /// In rising order.
    boards: Vec<usize>,
    jobs_a_board: usize,
    /// The jobs of all ranks.
    pub all_jobs: usize,
}

impl Share {
    /// Leaves `trunk` with only this rank's boards, and so with only its jobs.
    pub(super) fn take(trunk: &mut Trunk) -> Self {
        let (boards, all_jobs) = (own_boards(&trunk.deals), trunk.job_count());
        trunk.deals = boards.iter().map(|&board| trunk.deals[board]).collect();
        Self { boards, jobs_a_board: trunk.jobs_a_board(), all_jobs }
    }

    /// The number here of a job of the whole game, if it belongs to this rank.
    pub(super) fn local(&self, job: usize) -> Option<usize> {
        let board = self.boards.binary_search(&job.checked_div(self.jobs_a_board)?).ok()?;
        Some(board * self.jobs_a_board + job % self.jobs_a_board)
    }

    /// The number in the whole game of each job here.
    pub(super) fn jobs(&self) -> impl Iterator<Item = usize> {
        let each = self.jobs_a_board;
        self.boards.iter().flat_map(move |board| board * each..(board + 1) * each)
    }
}

/// The indices of this rank's `deals`, in rising order.
pub(super) fn own_boards(deals: &[Deal]) -> Vec<usize> {
    // A board that stands for more deals has less symmetry, and so larger tables.
    let mut by_size: Vec<usize> = (0..deals.len()).collect();
    by_size.sort_by_key(|&board| Reverse(deals[board].orbit));
    let mut own: Vec<_> = by_size.into_iter().skip(mpi::rank()).step_by(mpi::ranks()).collect();
    own.sort_unstable();
    own
}
