//! The average strategy in a checkpoint, read a chunk at a time.

use std::sync::Arc;

use super::board::Board;
use super::cache::Cache;
use super::chunk::Chunk;
use super::options::{AVERAGE, Options};
use super::policy::{Locks, Place, Policy};
use super::trunk::Trunk;
use crate::game::poker::cards::CardSet;
use crate::game::poker::rules::Rules;
use crate::game::poker::symmetry::{SuitGroup, SuitSwap};
use crate::system::memory::{format_argument, format_size};
use crate::{Error, Result};

/// The most that the chunks kept may take, beyond the latest of each thread.
const CACHE_BYTES: u64 = 128 << 20;

/// What the program takes, whatever it reads.
const BASE_BYTES: u64 = 12 << 20;

/// Gives the bytes of the chunk with this index.
pub(crate) type ReadChunk = Box<dyn Fn(usize) -> Result<Vec<u8>> + Send + Sync>;

/// A [`Solver`](super::Solver)'s saved average strategy, with its locks applied.
pub(crate) struct Saved {
    trunk: Trunk,
    options: Options,
    locks: Option<Arc<dyn Locks + Send>>,
    read: ReadChunk,
    first_round: Averages,
    cache: Cache<Loaded>,
    memory: u64,
}

/// Each player's average table in one chunk.
type Averages = [Vec<u8>; 2];

struct Loaded {
    board: Board,
    averages: Averages,
}

impl Saved {
    pub(crate) fn new(
        rules: &Rules,
        options: &Options,
        locks: Option<Arc<dyn Locks + Send>>,
        read: ReadChunk,
    ) -> Result<Self> {
        let trunk =
            Trunk::new(super::solver::layout(rules, locks.as_deref().map(|locks| locks as _)));
        let chunk = Chunk { layout: &trunk.layout, board: &trunk.root, lines: 1 };
        let first_round = averages(chunk, options, &read(0)?)?;
        let cache = Cache::new(CACHE_BYTES as usize);
        Ok(Self { trunk, options: *options, locks, read, first_round, cache, memory: u64::MAX })
    }

    /// Keeps fewer chunks if `memory` is short, and refuses any that is too large for it.
    pub(crate) fn within(self, memory: u64) -> Self {
        let room = (memory.saturating_sub(BASE_BYTES) / 4).min(CACHE_BYTES);
        Self { cache: Cache::new(room as usize), memory, ..self }
    }

    fn job(&self, index: usize) -> Result<Arc<Loaded>> {
        self.cache.get(index, || {
            let job = self.trunk.job(index);
            let board = self.trunk.board(job.board);
            let chunk = Chunk { layout: &self.trunk.layout, board: &board, lines: job.lines.len() };
            let bytes: usize = [0, 1].map(|p| chunk.table_bytes(&self.options, p)).iter().sum();
            self.check_room((bytes * self.options.tables()) as u64)?;
            let averages = averages(chunk, &self.options, &(self.read)(index + 1)?)?;
            // The board's lists of hands are seldom as large as its averages.
            Ok((Loaded { board, averages }, (2 * bytes).max(1 << 16)))
        })
    }

    /// A chunk is held as it is stored and as it is decoded, while the cache takes its quarter.
    fn check_room(&self, chunk_bytes: u64) -> Result<()> {
        let least = BASE_BYTES + 3 * chunk_bytes;
        if least <= self.memory {
            return Ok(());
        }
        Err(Error::TooLarge(format!(
            "reading one board of the checkpoint needs `--memory {}`, and the limit is {}",
            format_argument(least.into()),
            format_size(self.memory)
        )))
    }

    /// The closing call taken in each stage before that of `place`.
    fn calls(&self, place: &Place) -> Vec<usize> {
        let stages = &self.trunk.layout.stages;
        let stage = stages.iter().rposition(|stage| stage.round == place.round).unwrap_or(0);
        let mut line = place.line;
        let mut calls = vec![0; stage];
        for (call, stage) in calls.iter_mut().zip(stages).rev() {
            (*call, line) = (line % stage.raises.len(), line / stage.raises.len());
        }
        calls
    }

    /// The deal that follows `board` at `place`, renamed by `swap` and then into its least image.
    fn deal(&self, place: &Place, board: &Board, swap: &mut SuitSwap) -> CardSet {
        let dealt = place.deals[self.trunk.layout.stages[board.stage + 1].round];
        let (least, renaming) = board.symmetry.canonical(swap.apply(dealt));
        *swap = swap.then(renaming);
        least
    }

    fn averaged(
        &self,
        place: &Place,
        player: usize,
        hands: &[CardSet],
        rows: &mut [f32],
    ) -> Result<()> {
        let impossible =
            || Error::Invalid(format!("the board {} cannot be dealt in this game", place.board));
        let (layout, root) = (&self.trunk.layout, &self.trunk.root);
        let mut swap = SuitSwap::IDENTITY;
        let calls = self.calls(place);
        let Some((&first_call, later_calls)) = calls.split_first() else {
            return self.block_rows((root, &self.first_round[player]), swap, player, hands, rows);
        };
        let cards = self.deal(place, root, &mut swap);
        let index = self
            .trunk
            .deals
            .binary_search_by_key(&cards, |deal| deal.cards)
            .map_err(|_| impossible())?;
        let loaded = self.job(self.trunk.job_of(index, first_call))?;
        let mut board = &loaded.board;
        let mut passed = first_call % layout.lines_a_job() * board.entries[player];
        for &call in later_calls {
            let stage = &layout.stages[board.stage];
            let cards = board.cards.union(self.deal(place, board, &mut swap));
            let index =
                board.next.iter().position(|next| next.cards == cards).ok_or_else(impossible)?;
            let earlier: usize = board.next[..index].iter().map(|next| next.entries[player]).sum();
            passed += board.hands(player).len() * stage.plans[player].entries
                + stage.raises.len() * earlier;
            board = &board.next[index];
            passed += call * board.entries[player];
        }
        let block = &loaded.averages[player][passed * self.options.entry_bytes()..];
        self.block_rows((board, block), swap, player, hands, rows)
    }

    fn block_rows(
        &self,
        (board, block): (&Board, &[u8]),
        swap: SuitSwap,
        player: usize,
        hands: &[CardSet],
        rows: &mut [f32],
    ) -> Result<()> {
        let table = &self.trunk.layout.stages[board.stage].table;
        let (format, entry_bytes) = (self.options.format(AVERAGE), self.options.entry_bytes());
        let mut classes: Vec<CardSet> = board.least_hands(&self.trunk.layout, player).collect();
        classes.sort_unstable();
        for (&hand, row) in hands.iter().zip(rows.chunks_exact_mut(table.entries(player).max(1))) {
            let class = classes
                .binary_search(&board.symmetry.canonical(swap.apply(hand)).0)
                .map_err(|_| {
                    Error::Invalid(format!(
                        "player {} never holds {hand} on this board",
                        player + 1
                    ))
                })?;
            for (entry, weight) in row.iter_mut().enumerate() {
                *weight =
                    format.decode(&block[(entry * classes.len() + class) * entry_bytes..]).max(0.0);
            }
            table.decisions[player]
                .iter()
                .for_each(|decision| normalise(&mut row[decision.entries()]));
        }
        Ok(())
    }
}

fn averages(chunk: Chunk, options: &Options, saved: &[u8]) -> Result<Averages> {
    chunk.check(options, saved)?;
    let lengths = [0, 1].map(|player| chunk.table_bytes(options, player));
    let starts = [0, options.tables() * lengths[0]];
    Ok([0, 1].map(|p| saved[starts[p] + AVERAGE * lengths[p]..][..lengths[p]].to_vec()))
}

fn normalise(weights: &mut [f32]) {
    let (sum, uniform): (f32, f32) = (weights.iter().sum(), 1.0 / weights.len() as f32);
    weights.iter_mut().for_each(|weight| *weight = if sum > 0.0 { *weight / sum } else { uniform });
}

impl Policy for Saved {
    fn symmetry(&self) -> SuitGroup {
        self.trunk.root.symmetry
    }

    fn rows(
        &self,
        place: &Place,
        player: usize,
        hands: &[CardSet],
        rows: &mut [f32],
    ) -> Result<()> {
        self.averaged(place, player, hands, rows)?;
        if let Some(locks) = self.locks.as_ref().filter(|locks| locks.touches(place, player)) {
            let mut locked = vec![0.0; rows.len()];
            locks.rows(place, player, hands, &mut locked)?;
            rows.iter_mut()
                .zip(locked)
                .filter(|(_, lock)| *lock >= 0.0)
                .for_each(|(row, lock)| *row = lock);
        }
        Ok(())
    }
}
