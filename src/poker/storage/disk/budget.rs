//! Divides the memory of a run on disk among jobs in flight, boards and tables that stay in memory.

use super::buffers::BufferSizes;

/// Jobs under way for each thread. One computes, and the rest read ahead or write behind.
const JOBS_A_THREAD: usize = 4;

/// A disk reaches its streaming rate only with several requests waiting.
const LEAST_JOBS_WANTED: usize = 12;

/// The stack and heap of the thread that reads and writes for a job in flight.
const IO_THREAD_BYTES: usize = 256 << 10;

pub(in crate::poker) struct Budget {
    pub sizes: BufferSizes,
    pub in_flight: usize,
    /// Whether the boards' lists of hands are kept, or built again for each job.
    pub keeps_boards: bool,
    /// What is left for tables that never go to disk.
    pub resident_bytes: usize,
}

/// What the boards' lists of hands take.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BoardBytes {
    pub largest: usize,
    pub all: usize,
}

impl Budget {
    /// The least that works: one job at a time.
    pub(in crate::poker) fn least(sizes: BufferSizes, boards: BoardBytes) -> usize {
        sizes.bytes() + boards.largest + IO_THREAD_BYTES
    }

    /// Spends `room` on overlap first, then on compression, and the rest on avoiding work.
    pub(super) fn new(room: usize, sizes: BufferSizes, boards: BoardBytes, threads: usize) -> Self {
        let cost = |sizes| Self::least(sizes, boards);
        let can_pack = (threads + 2) * cost(sizes.with_packing()) <= room;
        let sizes = if can_pack { sizes.with_packing() } else { sizes };
        let wanted = (JOBS_A_THREAD * threads).max(LEAST_JOBS_WANTED);
        // A job in flight beyond what keeps the disk and the threads busy is worth less than resident tables.
        let worthwhile = (room / 4 / cost(sizes)).clamp(threads + 2, wanted);
        let in_flight = worthwhile.min(room / cost(sizes)).max(1);
        let rest = room.saturating_sub(in_flight * cost(sizes));
        let keeps_boards = boards.all <= rest / 4;
        let rest = rest - if keeps_boards { boards.all } else { 0 };
        // The margin is for the allocator's waste and the kernel's page tables.
        Self { sizes, in_flight, keeps_boards, resident_bytes: rest - rest / 16 }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::poker::Options;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_budget_stays_within_any_room_that_holds_one_job(
            cells in [1..1usize << 20, 1..1usize << 20],
            (largest, count) in (0..1usize << 22, 1..2000usize),
            (extra, shift) in (0..1usize << 36, 0..36),
            threads in 1..200usize,
        ) {
            let sizes = BufferSizes::new(&Options::default(), cells);
            let boards = BoardBytes { largest, all: largest * count };
            let room = Budget::least(sizes, boards) + (extra >> shift);
            let budget = Budget::new(room, sizes, boards, threads);
            let in_flight = budget.in_flight * Budget::least(budget.sizes, boards);
            let kept = usize::from(budget.keeps_boards) * boards.all;
            prop_assert!(budget.in_flight >= 1 && in_flight + kept + budget.resident_bytes <= room);
        }
    }
}
