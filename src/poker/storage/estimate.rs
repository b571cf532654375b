//! The size of a game's tables, found without building them.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::disk::{BYTES_A_JOB, BoardBytes, Budget, BufferSizes};
use super::partition::Rank;
use super::placement::Placement;
use super::read_in_place::ChunkSource;
use crate::game::poker::cards::CardSet;
use crate::game::poker::count::choose;
use crate::game::poker::rules::Rules;
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::kernel::LANES;
use crate::poker::options::Options;
use crate::poker::policy::Locks;
use crate::poker::public_tree::{AllIn, Board, ByDepth, Deal, PublicTree, Start, deals};
use crate::poker::traversal::sweeps_a_batch;

/// Past this many deals in one round, one of them stands for all. No machine holds such a game.
const MOST_DEALS_LISTED: f64 = 3e6;

/// The bytes for each hand of each board: its cards, size, parent and index.
const BYTES_A_HAND: f64 = 24.0;
const BYTES_A_BOARD: f64 = size_of::<Board>() as f64 + 768.0;
/// The program itself, and its buffers for saving.
const BASE_BYTES: f64 = 8e6;
/// For each thread and hand: a sweep, a line's reach and sums, and the rest of a batch.
const BYTES_A_SWEEP: usize = 128;
const BYTES_A_LINE: usize = 40;
const OTHER_BYTES: usize = 256;
/// The strips that stand for one showdown while the kernels run.
const STAGING_BYTES_A_LANE: usize = 2048;

/// What a checkpoint's writer gathers and compresses, beside two copies of one chunk.
const BATCH_BYTES: f64 = 4e6;
/// The MPI library and its buffers.
const CLUSTER_BYTES: f64 = 24e6;
/// For a run from disk: the part of a checkpoint that is in the page cache, and its index.
const CACHE_BYTES: f64 = 12e6;
const INDEX_BYTES_A_JOB: f64 = 160.0;

/// What the poker engine would need. In a cluster, all but `entries` is for this rank.
#[derive(Clone, Copy)]
pub(crate) struct Estimate {
    /// The infoset-action pairs stored.
    pub entries: u128,
    /// The peak memory of the process, with all of its tables in memory.
    pub memory_bytes: u128,
    pub table_bytes: u128,
    /// What a run from disk takes, apart from its jobs and boards.
    fixed_bytes: u128,
    /// The largest job, as it is saved and as it is worked on.
    chunk_bytes: u128,
    buffers: BufferSizes,
    boards: BoardBytes,
}

pub(crate) fn estimate(
    rules: &Rules,
    options: &Options,
    locks: Option<&dyn Locks>,
    rank: Rank,
) -> Estimate {
    let tree = &PublicTree::new(rules, Start::of(rules).within(locks.map(Locks::symmetry)));
    let is_plain = rules.ranges.iter().all(Option::is_none);
    let Whole { first, later, own, largest, jobs } =
        Counter { tree, is_plain, known: HashMap::new() }.whole(rank);
    let entries = first.entries + later.entries;
    let options = &options.in_a_long_run(entries);
    let entry_bytes = (options.tables().len() * options.entry_bytes()) as f64;
    let table_bytes = |size: Size| (size.padded[0] + size.padded[1]) as f64 * entry_bytes;
    let chunk = largest.entries as f64 * entry_bytes;
    let threads = rayon::current_num_threads() as f64;
    let base = BASE_BYTES
        + if rank.of > 1 { CLUSTER_BYTES } else { 0.0 }
        + (threads + 1.0) * workspace_bytes(tree)
        + table_bytes(first)
        + first.board_bytes
        + BATCH_BYTES.min(table_bytes(own));
    // Far past any memory, and small enough that a buffer's size cannot overflow.
    let most_cells = usize::MAX as u128 >> 12;
    let cells = largest.padded.map(|padded| (padded / LANES as u128).min(most_cells) as usize);
    // A game of one round is saved as one chunk.
    let saved = chunk.max(table_bytes(first));
    Estimate {
        entries,
        memory_bytes: (base + table_bytes(own) + own.board_bytes + 2.0 * saved) as u128,
        table_bytes: table_bytes(own) as u128,
        fixed_bytes: (base + CACHE_BYTES + jobs * (BYTES_A_JOB as f64 + INDEX_BYTES_A_JOB)) as u128,
        chunk_bytes: chunk as u128,
        buffers: BufferSizes::new(options, cells),
        boards: BoardBytes {
            largest: largest.board_bytes.min(most_cells as f64) as usize,
            all: own.board_bytes as usize,
        },
    }
}

/// About what one thread's sweeps, reach and values take.
fn workspace_bytes(tree: &PublicTree) -> f64 {
    let index = &tree.index;
    let branches = index.jobs().iter().filter(|_| !tree.is_last(1));
    let widest = branches.map(|job| index.children(1, job.clone()).len()).fold(0, usize::max);
    let lines = widest + index.children(0, 0..1).len() * usize::from(!tree.is_last(0));
    let a_hand = BYTES_A_SWEEP * sweeps_a_batch(tree) + BYTES_A_LINE * lines + OTHER_BYTES;
    (a_hand * tree.widest() * LANES + STAGING_BYTES_A_LANE * tree.most_lanes()) as f64
}

impl Estimate {
    /// The least memory with which the tables can be trained on disk.
    pub(crate) fn least_on_disk(&self) -> u128 {
        self.fixed_on_disk() + Budget::least(self.buffers, self.boards) as u128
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
    pub(crate) fn read_in_place(
        &self,
        source: Arc<dyn ChunkSource>,
        memory: u64,
    ) -> Result<Placement, u128> {
        // A chunk as it is stored and as it is decoded, and then its averages.
        let a_thread = 2 * self.chunk_bytes + Budget::least(self.buffers, self.boards) as u128;
        let room = u128::from(memory).saturating_sub(self.fixed_bytes);
        match (room / a_thread).min(rayon::current_num_threads() as u128) as usize {
            0 => Err(self.fixed_bytes + a_thread),
            threads => Ok(Placement::ReadInPlace { source, threads }),
        }
    }

    /// A save holds one chunk as it is and compressed.
    fn fixed_on_disk(&self) -> u128 {
        self.fixed_bytes + 2 * self.chunk_bytes
    }
}

/// The hands on a board and on all that follow it.
#[derive(Clone, Copy, Default)]
struct Hands {
    classes: ByDepth<u128>,
    /// The same, in whole tiles.
    padded: ByDepth<u128>,
    board_bytes: f64,
}

impl Hands {
    fn add(&mut self, next: &Self, copies: u128) {
        for (sums, more) in [(&mut self.classes, next.classes), (&mut self.padded, next.padded)] {
            let pairs = sums.as_flattened_mut().iter_mut().zip(more.as_flattened());
            pairs.for_each(|(sum, more)| *sum += copies * more);
        }
        self.board_bytes += copies as f64 * next.board_bytes;
    }
}

/// The span of some lines.
#[derive(Clone, Copy, Default)]
struct Size {
    entries: u128,
    /// Each player's entries, in whole tiles.
    padded: [u128; 2],
    board_bytes: f64,
}

impl Size {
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
    first: Size,
    /// The jobs of all ranks, and those of this one.
    later: Size,
    own: Size,
    /// The most in one job of any rank.
    largest: Size,
    jobs: f64,
}

struct Counter<'a> {
    tree: &'a PublicTree,
    /// With no ranges, a board's size depends only on its symmetry and its cards in each suit.
    is_plain: bool,
    known: HashMap<(usize, SuitGroup, [u32; 4]), Hands>,
}

impl Counter<'_> {
    fn whole(&mut self, rank: Rank) -> Whole {
        let PublicTree { board, start, index, .. } = self.tree;
        let size = |hands: &Hands, depth, lines: Range<usize>| Size {
            entries: index.span(depth, lines.clone(), &hands.classes).iter().sum(),
            padded: index.span(depth, lines, &hands.padded),
            board_bytes: hands.board_bytes,
        };
        let (deals, copies) = self.deals(0, *board, start.symmetry);
        let own_boards = rank.boards(&deals);
        let (mut all, mut own, mut largest) = (Hands::default(), Hands::default(), Size::default());
        for (number, Deal { cards, .. }) in deals.iter().enumerate() {
            let hands = self.hands(1, board.union(*cards), start.symmetry.fixing(*cards));
            all.add(&hands, copies);
            if copies > 1 || own_boards.binary_search(&number).is_ok() {
                own.add(&hands, copies.div_ceil(rank.of as u128));
            }
            let jobs = index.jobs().iter().map(|lines| size(&hands, 1, lines.clone()));
            largest = jobs.fold(largest, Size::max);
        }
        Whole {
            first: size(&self.own_hands(0, *board, start.symmetry), 0, 0..1),
            later: size(&all, 0, 0..1),
            own: size(&own, 0, 0..1),
            largest,
            jobs: (deals.len() * index.jobs().len()) as f64 * copies as f64,
        }
    }

    fn hands(&mut self, depth: usize, board: CardSet, symmetry: SuitGroup) -> Hands {
        let shape = (depth, symmetry, [0, 1, 2, 3].map(|suit| board.ranks_in(suit).count_ones()));
        if let Some(&hands) = self.known.get(&shape).filter(|_| self.is_plain) {
            return hands;
        }
        let mut hands = self.own_hands(depth, board, symmetry);
        let (deals, copies) = self.deals(depth, board, symmetry);
        for Deal { cards, .. } in deals {
            hands.add(&self.hands(depth + 1, board.union(cards), symmetry.fixing(cards)), copies);
        }
        self.known.insert(shape, hands);
        hands
    }

    fn own_hands(&self, depth: usize, board: CardSet, symmetry: SuitGroup) -> Hands {
        let mut hands = Hands::default();
        let classes = &mut hands.classes[depth];
        for hand in self.tree.start.hands.iter().filter(|hand| !hand.cards.overlaps(board)) {
            if symmetry.orbit_if_canonical(hand.cards).is_some() {
                (0..2).for_each(|p| classes[p] += u128::from(hand.weights[p].is_some()));
            }
        }
        let padded = classes.map(|count| count.next_multiple_of(LANES as u128));
        let listed = padded[0] + if self.tree.same_hands { 0 } else { padded[1] };
        // A table of all-ins has a byte for each own class and each of the opponent's hands.
        let pairs = (padded[0] * classes[1] + padded[1] * classes[0]) * symmetry.len() as u128;
        let all_ins = if AllIn::serves(self.tree, depth) { pairs as f64 } else { 0.0 };
        hands.padded[depth] = padded;
        Hands { board_bytes: BYTES_A_BOARD + BYTES_A_HAND * listed as f64 + all_ins, ..hands }
    }

    /// The deals that follow, and how many times each is counted.
    fn deals(&self, depth: usize, board: CardSet, symmetry: SuitGroup) -> (Vec<Deal>, u128) {
        let Some(next) = self.tree.rounds.get(depth + 1) else { return (Vec::new(), 0) };
        let unseen = self.tree.unseen.without(board);
        let ways = choose(unseen.len(), next.cards) as f64;
        if ways <= MOST_DEALS_LISTED {
            return (deals(unseen, next.cards, symmetry), 1);
        }
        let spread_over_suits = unseen.cards().step_by(unseen.len() / next.cards);
        let typical = Deal { cards: spread_over_suits.take(next.cards).collect(), orbit: 1 };
        (vec![typical], (ways / symmetry.len() as f64) as u128)
    }
}
