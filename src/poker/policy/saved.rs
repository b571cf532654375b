//! The strategy in a checkpoint, read a chunk at a time.

use std::sync::Arc;

use super::cache::Cache;
use super::{Locks, Policy};
use crate::engine::Iterate;
use crate::game::poker::cards::CardSet;
use crate::game::poker::rules::Rules;
use crate::game::poker::symmetry::{SuitGroup, SuitSwap};
use crate::poker::options::{Options, Table};
use crate::poker::public_tree::{
    Board, FirstRound, Job, JobId, PathStep, PublicState, PublicTree, Start,
};
use crate::poker::tables::{self, Chunk};
use crate::words::{format_argument, format_size};
use crate::{Error, Result};

/// The most that the chunks kept may take, beyond the latest of each thread.
const CACHE_BYTES: u64 = 128 << 20;

/// What the program takes, whatever it reads.
const BASE_BYTES: u64 = 12 << 20;

/// Gives the bytes of the chunk with this index.
type ReadChunk = Box<dyn Fn(usize) -> Result<Vec<u8>> + Send + Sync>;

/// Gives the weights in the chunk with this index.
type ReadWeights = Box<dyn Fn(&Chunk, usize) -> Result<Weights> + Send + Sync>;

/// What a solver has saved.
pub(crate) struct SavedTables {
    pub options: Options,
    /// Its state beside the tables.
    pub state: Vec<u8>,
    pub read: ReadChunk,
}

/// A [`Solver`](crate::poker::Solver)'s saved strategy, with its locks applied.
pub(crate) struct Saved {
    first: FirstRound,
    options: Options,
    locks: Option<Arc<dyn Locks + Send>>,
    read: ReadWeights,
    /// The table that it plays in proportion to.
    table: Table,
    first_round: Weights,
    cache: Cache<usize, Loaded>,
    memory: u64,
}

/// Each player's table in one chunk.
type Weights = [Vec<u8>; 2];

struct Loaded {
    board: Board,
    weights: Weights,
}

impl Saved {
    pub(crate) fn new(
        rules: &Rules,
        locks: Option<Arc<dyn Locks + Send>>,
        SavedTables { options, state, read }: SavedTables,
        iterate: Iterate,
    ) -> Result<Self> {
        let start = Start::of(rules).within(locks.as_ref().map(|locks| locks.symmetry()));
        let first = FirstRound::new(PublicTree::new(rules, start));
        let table = if iterate == Iterate::Current { options.played() } else { Table::Average };
        tables::check_state(&first.tree, &state)?;
        let read: ReadWeights = Box::new(move |chunk, index| {
            let saved = read(index)?;
            chunk.check(&options, &saved)?;
            Ok([0, 1].map(|player| chunk.saved_table(&options, player, table, &saved).to_vec()))
        });
        let first_round = read(&Chunk::first(&first), 0)?;
        let cache = Cache::new(CACHE_BYTES as usize);
        Ok(Self { first, options, locks, read, table, first_round, cache, memory: u64::MAX })
    }

    /// A strategy that only `player` may be asked for, given its average in each chunk.
    pub(in crate::poker) fn of_one_player(
        first: FirstRound,
        options: Options,
        player: usize,
        averages: Vec<Vec<u8>>,
    ) -> Self {
        let weights = move |index: usize| {
            [0, 1].map(|side| if side == player { averages[index].clone() } else { Vec::new() })
        };
        Self {
            first_round: weights(0),
            read: Box::new(move |_, index| Ok(weights(index))),
            first,
            options,
            locks: None,
            table: Table::Average,
            cache: Cache::new(0),
            memory: u64::MAX,
        }
    }

    /// Keeps fewer chunks if `memory` is short, and refuses any that is too large for it.
    pub(crate) fn within(self, memory: u64) -> Self {
        let room = (memory.saturating_sub(BASE_BYTES) / 4).min(CACHE_BYTES);
        Self { cache: Cache::new(room as usize), memory, ..self }
    }

    fn job(&self, id: JobId) -> Result<Arc<Loaded>> {
        self.cache.get(id.0, || {
            let Job { board, lines } = self.first.job(id);
            let board = self.first.board(board);
            let chunk = Chunk { tree: &self.first.tree, board: &board, lines };
            let bytes = chunk.entries() * self.options.entry_bytes();
            self.check_room((bytes * self.options.tables().len()) as u64)?;
            let weights = (self.read)(&chunk, id.0 + 1)?;
            // The board's lists of hands are seldom as large as its tables.
            Ok((Loaded { board, weights }, (2 * bytes).max(1 << 16)))
        })
    }

    /// A chunk is held as it is stored and as it is decoded, while the cache takes its quarter.
    fn check_room(&self, chunk_bytes: u64) -> Result<()> {
        let least = BASE_BYTES + 3 * chunk_bytes;
        if least <= self.memory {
            return Ok(());
        }
        Err(Error::TooLarge(format!(
            "reading one board of the checkpoint needs ‹memory {}›, and the limit is {}",
            format_argument(least.into()),
            format_size(self.memory)
        )))
    }

    /// The line in each round after the first, up to that of `state`.
    fn lines_to(&self, state: &PublicState) -> Vec<usize> {
        let tree = &self.first.tree;
        let depth = tree.rounds.iter().rposition(|round| round.number() == state.line.round);
        let depth = depth.unwrap_or(0);
        let mut lines = vec![state.line.index - tree.line_id(depth, 0).index; depth];
        for depth in (1..lines.len()).rev() {
            lines[depth - 1] = tree.index.parent(depth + 1, lines[depth]);
        }
        lines
    }

    /// The deal that follows `board` at `state`, renamed by `swap` and then into its least image.
    fn deal(&self, state: &PublicState, board: &Board, swap: &mut SuitSwap) -> CardSet {
        let dealt = state.deals[self.first.tree.rounds[board.depth + 1].number()];
        let (least, renaming) = board.symmetry.canonical(swap.apply(dealt));
        *swap = swap.then(renaming);
        least
    }

    /// Shows `read` the board of `state`, `player`'s block on it, and the renaming that leads there.
    fn with_block<T>(
        &self,
        state: &PublicState,
        player: usize,
        read: impl FnOnce(&Board, &[u8], SuitSwap) -> Result<T>,
    ) -> Result<T> {
        let impossible =
            || Error::Invalid(format!("the board {} cannot be dealt in this game", state.board));
        let (FirstRound { tree, root, deals }, mut swap) = (&self.first, SuitSwap::IDENTITY);
        let lines = self.lines_to(state);
        if lines.is_empty() {
            return read(root, &self.first_round[player], swap);
        }
        let cards = self.deal(state, root, &mut swap);
        let index =
            deals.binary_search_by_key(&cards, |deal| deal.cards).map_err(|_| impossible())?;
        let job = self.first.job_of(index, lines[0]);
        let loaded = self.job(job)?;
        let mut path: Vec<_> =
            lines.iter().map(|&line| PathStep { line, next_board: None }).collect();
        let mut board = &loaded.board;
        for step in &mut path[..lines.len() - 1] {
            let cards = board.cards.union(self.deal(state, board, &mut swap));
            step.next_board = board.next.iter().position(|next| next.cards == cards);
            board = &board.next[step.next_board.ok_or_else(impossible)?];
        }
        let passed =
            tree.index.numbers_before(&loaded.board, self.first.job(job).lines, &path, player);
        read(board, &loaded.weights[player][passed * self.options.entry_bytes()..], swap)
    }

    fn saved_rows(
        &self,
        state: &PublicState,
        player: usize,
        hands: &[CardSet],
        rows: &mut [f32],
    ) -> Result<()> {
        let (betting, entry_bytes) = (state.betting, self.options.entry_bytes());
        let format = self.options.format(self.table);
        self.with_block(state, player, |board, block, swap| {
            let mut classes: Vec<CardSet> = board.least_hands(&self.first.tree, player).collect();
            classes.sort_unstable();
            for (&hand, row) in
                hands.iter().zip(rows.chunks_exact_mut(betting.entries(player).max(1)))
            {
                let class = classes
                    .binary_search(&board.symmetry.canonical(swap.apply(hand)).0)
                    .map_err(|_| {
                        Error::Invalid(format!(
                            "player {} never holds {hand} on this board",
                            player + 1
                        ))
                    })?;
                for (entry, weight) in row.iter_mut().enumerate() {
                    *weight = format
                        .decode(&block[(entry * classes.len() + class) * entry_bytes..])
                        .max(0.0);
                }
                betting.decisions[player]
                    .iter()
                    .for_each(|decision| normalise(&mut row[decision.entries()]));
            }
            Ok(())
        })
    }
}

fn normalise(weights: &mut [f32]) {
    let (sum, uniform): (f32, f32) = (weights.iter().sum(), 1.0 / weights.len() as f32);
    weights.iter_mut().for_each(|weight| *weight = if sum > 0.0 { *weight / sum } else { uniform });
}

/// Gives a decision's locked actions their probabilities, and the free ones the rest.
fn obey(locked: &[Option<f32>], probabilities: &mut [f32]) {
    let free = || probabilities.iter().zip(locked).filter(|(_, lock)| lock.is_none());
    let (sum, count): (f32, usize) = (free().map(|(own, _)| own).sum(), free().count());
    for (own, lock) in probabilities.iter_mut().zip(locked).filter(|_| count < locked.len()) {
        *own = lock.unwrap_or(if sum > 0.0 { *own / sum } else { 1.0 / count as f32 });
    }
}

impl Policy for Saved {
    fn symmetry(&self) -> SuitGroup {
        self.first.root.symmetry
    }

    fn rows(
        &self,
        state: &PublicState,
        player: usize,
        hands: &[CardSet],
        rows: &mut [f32],
    ) -> Result<()> {
        let mut locked = Vec::new();
        if let Some(locks) = self.locks.as_ref().filter(|locks| locks.touches(state, player)) {
            locked.resize(rows.len(), None);
            locks.rows(state, player, hands, &mut locked);
        }
        self.saved_rows(state, player, hands, rows)?;
        let width = state.betting.entries(player).max(1);
        for (row, locked) in rows.chunks_mut(width).zip(locked.chunks(width)) {
            for entries in state.betting.decisions[player].iter().map(|own| own.entries()) {
                obey(&locked[entries.clone()], &mut row[entries]);
            }
        }
        Ok(())
    }
}
