//! The size of a game's tables, found without building them.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::board::{Board, Deal, deals};
use super::disk::{BYTES_A_JOB, BoardBytes, Budget, SlotShape};
use super::kernel::LANES;
use super::layout::Layout;
use super::options::Options;
use super::placement::Placement;
use super::policy::Locks;
use super::share::own_boards;
use super::streamed::ChunkSource;
use crate::game::poker::cards::CardSet;
use crate::game::poker::count::choose;
use crate::game::poker::rules::Rules;
use crate::game::poker::symmetry::SuitGroup;
use crate::system::mpi;

/// Past this many deals in one round, one of them stands for all. No machine holds such a game.
const MOST_DEALS_LISTED: f64 = 3e6;

/// The bytes for each hand of each board: its sweep item, size, parent and index.
const BYTES_A_HAND: f64 = 24.0;
const BYTES_A_BOARD: f64 = size_of::<Board>() as f64 + 768.0;
/// The program itself, and its buffers for saving.
const BASE_BYTES: f64 = 8e6;
/// For each thread and hand: sweeps, reach and values.
const WORKSPACE_BYTES_A_HAND: f64 = 1000.0;

/// What a checkpoint's writer gathers and compresses, beside two copies of one chunk.
const BATCH_BYTES: f64 = 4e6;
/// The MPI library and its buffers.
const CLUSTER_BYTES: f64 = 24e6;
/// For a run that streams: the part of a checkpoint that is in the page cache, and its index.
const CACHE_BYTES: f64 = 12e6;
const INDEX_BYTES_A_JOB: f64 = 160.0;

/// What the vector engine would need. In a cluster, all but `entries` is for this rank.
#[derive(Clone, Copy)]
pub(crate) struct Estimate {
    /// The infoset-action pairs stored.
    pub entries: u128,
    /// The peak memory of the process, with all of its tables in memory.
    pub memory_bytes: u128,
    pub table_bytes: u128,
    /// What a run that streams takes, apart from its jobs and boards.
    fixed_bytes: u128,
    /// The largest job, as it is saved and as it is worked on.
    chunk_bytes: u128,
    slot: SlotShape,
    boards: BoardBytes,
}

pub(crate) fn estimate(rules: &Rules, options: &Options, locks: Option<&dyn Locks>) -> Estimate {
    let layout = super::solver::layout(rules, locks);
    let is_plain = rules.ranges.iter().all(Option::is_none);
    let mut counter = Counter { layout: &layout, is_plain, known: HashMap::new() };
    let Whole { entries, first, own, largest, jobs } = counter.whole();
    let entry_bytes = (options.tables() * options.entry_bytes()) as f64;
    let table_bytes = |size: Size| (size.padded[0] + size.padded[1]) as f64 * entry_bytes;
    let lines = layout.lines_a_job() as u128;
    let chunk = (largest.entries * lines) as f64 * entry_bytes;
    let threads = rayon::current_num_threads() as f64;
    let base = BASE_BYTES
        + if mpi::ranks() > 1 { CLUSTER_BYTES } else { 0.0 }
        + threads * WORKSPACE_BYTES_A_HAND * layout.start.hands.len() as f64
        + table_bytes(first)
        + first.board_bytes
        + BATCH_BYTES.min(table_bytes(own));
    // Far past any memory, and small enough that a slot's size cannot overflow.
    let most_cells = usize::MAX as u128 >> 12;
    let cells =
        largest.padded.map(|padded| (padded * lines / LANES as u128).min(most_cells) as usize);
    Estimate {
        entries,
        memory_bytes: (base + table_bytes(own) + own.board_bytes + 2.0 * chunk) as u128,
        table_bytes: table_bytes(own) as u128,
        fixed_bytes: (base + CACHE_BYTES + jobs * (BYTES_A_JOB as f64 + INDEX_BYTES_A_JOB)) as u128,
        chunk_bytes: chunk as u128,
        slot: SlotShape::new(options, cells),
        boards: BoardBytes {
            largest: largest.board_bytes.min(most_cells as f64) as usize,
            all: own.board_bytes as usize,
        },
    }
}

impl Estimate {
    /// The least memory with which the tables can be trained on disk.
    pub(crate) fn least_on_disk(&self) -> u128 {
        self.fixed_on_disk() + Budget::least(self.slot, self.boards) as u128
    }

    /// A scratch file in `folder`, within `memory`; or else the least memory that would do.
    pub(crate) fn on_disk(&self, folder: &Path, memory: u64) -> Result<Placement, u128> {
        if u128::from(memory) < self.least_on_disk() {
            return Err(self.least_on_disk());
        }
        let room = usize::try_from(u128::from(memory) - self.fixed_on_disk()).unwrap_or(usize::MAX);
        Ok(Placement::Disk { folder: folder.to_owned(), room, boards: self.boards })
    }

    /// Scoring straight from `source`, within `memory`; or else the least memory that would do.
    pub(crate) fn streamed(
        &self,
        source: Arc<dyn ChunkSource>,
        memory: u64,
    ) -> Result<Placement, u128> {
        // A chunk as it is stored and as it is decoded, and then its averages.
        let a_thread = 2 * self.chunk_bytes + Budget::least(self.slot, self.boards) as u128;
        let room = u128::from(memory).saturating_sub(self.fixed_bytes);
        match (room / a_thread).min(rayon::current_num_threads() as u128) as usize {
            0 => Err(self.fixed_bytes + a_thread),
            threads => Ok(Placement::Streamed { source, threads }),
        }
    }

    /// A save holds one chunk as it is and compressed.
    fn fixed_on_disk(&self) -> u128 {
        self.fixed_bytes + 2 * self.chunk_bytes
    }
}

/// One line of a board, with all that follows it.
#[derive(Clone, Copy, Default)]
struct Size {
    entries: u128,
    /// Each player's entries, in whole tiles.
    padded: [u128; 2],
    board_bytes: f64,
}

impl Size {
    /// Adds `copies` of a `next` board, each of which `calls` lines lead to.
    fn add(&mut self, next: Self, copies: u128, calls: u128) {
        self.entries += copies * calls * next.entries;
        self.padded = [0, 1].map(|p| self.padded[p] + copies * calls * next.padded[p]);
        self.board_bytes += copies as f64 * next.board_bytes;
    }

    fn max(self, other: Self) -> Self {
        Self {
            entries: self.entries.max(other.entries),
            padded: [0, 1].map(|player| self.padded[player].max(other.padded[player])),
            board_bytes: self.board_bytes.max(other.board_bytes),
        }
    }
}

/// A game, split at the end of its first round.
struct Whole {
    entries: u128,
    first: Size,
    /// All of this rank's jobs.
    own: Size,
    /// The most in one line of any rank's board.
    largest: Size,
    jobs: f64,
}

struct Counter<'a> {
    layout: &'a Layout,
    /// With no ranges, a board's size depends only on its symmetry and its cards in each suit.
    is_plain: bool,
    known: HashMap<(usize, SuitGroup, [u32; 4]), Size>,
}

impl Counter<'_> {
    fn whole(&mut self) -> Whole {
        let Layout { board, start, stages, .. } = self.layout;
        let calls = stages[0].raises.len() as u128;
        let (deals, copies) = self.deals(0, *board, start.symmetry);
        let next =
            |deal: &Deal| self.size(1, board.union(deal.cards), start.symmetry.fixing(deal.cards));
        let sizes: Vec<Size> = deals.iter().map(next).collect();
        let first = self.own_size(0, *board, start.symmetry);
        let (mut all, mut own) = (first, Size::default());
        sizes.iter().for_each(|&size| all.add(size, copies, calls));
        match sizes[..] {
            [typical] if copies > 1 => {
                own.add(typical, copies.div_ceil(mpi::ranks() as u128), calls)
            }
            _ => own_boards(&deals).into_iter().for_each(|board| own.add(sizes[board], 1, calls)),
        }
        Whole {
            entries: all.entries,
            first,
            own,
            largest: sizes.into_iter().fold(Size::default(), Size::max),
            jobs: (deals.len() as u128 * copies * calls) as f64 / self.layout.lines_a_job() as f64,
        }
    }

    fn size(&mut self, stage: usize, board: CardSet, symmetry: SuitGroup) -> Size {
        let shape = (stage, symmetry, [0, 1, 2, 3].map(|suit| board.ranks_in(suit).count_ones()));
        if let Some(&size) = self.known.get(&shape).filter(|_| self.is_plain) {
            return size;
        }
        let mut size = self.own_size(stage, board, symmetry);
        let calls = self.layout.stages[stage].raises.len() as u128;
        let (deals, copies) = self.deals(stage, board, symmetry);
        for Deal { cards, .. } in deals {
            size.add(
                self.size(stage + 1, board.union(cards), symmetry.fixing(cards)),
                copies,
                calls,
            );
        }
        self.known.insert(shape, size);
        size
    }

    fn own_size(&self, stage: usize, board: CardSet, symmetry: SuitGroup) -> Size {
        let mut classes = [0usize; 2];
        for (hand, weights) in self.layout.start.hands.iter().filter(|hand| !hand.0.overlaps(board))
        {
            if symmetry.orbit_if_canonical(*hand).is_some() {
                (0..2).for_each(|player| classes[player] += usize::from(weights[player].is_some()));
            }
        }
        let padded = classes.map(|count| count.next_multiple_of(LANES));
        let plans = &self.layout.stages[stage].plans;
        let entries = |hands: [usize; 2]| [0, 1].map(|p| (hands[p] * plans[p].entries) as u128);
        let listed = padded[0] + if self.layout.same_hands { 0 } else { padded[1] };
        Size {
            entries: entries(classes).iter().sum(),
            padded: entries(padded),
            board_bytes: BYTES_A_BOARD + BYTES_A_HAND * listed as f64,
        }
    }

    /// The deals that follow, and how many times each is counted.
    fn deals(&self, stage: usize, board: CardSet, symmetry: SuitGroup) -> (Vec<Deal>, u128) {
        let Some(next) = self.layout.stages.get(stage + 1) else { return (Vec::new(), 0) };
        let unseen = self.layout.unseen.without(board);
        let ways = choose(unseen.len(), next.cards) as f64;
        if ways <= MOST_DEALS_LISTED {
            return (deals(unseen, next.cards, symmetry), 1);
        }
        let spread_over_suits = unseen.cards().step_by(unseen.len() / next.cards);
        let typical = Deal { cards: spread_over_suits.take(next.cards).collect(), orbit: 1 };
        (vec![typical], (ways / symmetry.len() as f64) as u128)
    }
}
