//! Where a pass finds the players' strategies, and getting them ready for the kernels.

use super::batches::Batch;
use super::interleaved::Interleaved;
use super::lines::Lines;
use crate::Result;
use crate::game::poker::cards::CardSet;
use crate::poker::kernel::{
    self, Block, Column, Discounting, LANES, Learner, Prefetch, QUAD, Tile, UNLOCKED,
};
use crate::poker::options::Table;
use crate::poker::policy::{Locks, Policy};
use crate::poker::public_tree::{Board, PublicTree};
use crate::poker::tables::Slice;

/// The strategies of one pass.
pub(in crate::poker) enum Strategies<'a> {
    /// The opponent's current strategy, and the tables of the player who learns.
    Learn { theirs: Column<'a>, mine: Learner<'a> },
    /// Both players' averages.
    Averages([Column<'a>; 2]),
    /// No tables: each player's policy is asked as the pass goes.
    Policies([&'a dyn Policy; 2]),
}

impl<'a> Strategies<'a> {
    /// For a pass of `player` that learns with this `discounting`, or with none for one that scores.
    pub(in crate::poker) fn of_tables(
        Slice { options, mut bytes }: Slice<'a>,
        player: usize,
        discounting: Option<Discounting>,
    ) -> Self {
        let column = |tables: [&'a mut [u8]; 3], table: Table| Column {
            format: options.format(table),
            bytes: tables.map(|bytes| &*bytes)[table as usize],
        };
        let Some(discounting) = discounting else {
            return Self::Averages(bytes.map(|tables| column(tables, Table::Average)));
        };
        bytes.swap(0, player);
        let [[regrets, average, prediction], theirs] = bytes;
        let prediction = options.algorithm.is_predictive().then_some(prediction);
        let format = options.format(Table::Regrets);
        let mine = Learner { discounting, format, regrets, average, prediction };
        Self::Learn { theirs: column(theirs, options.played()), mine }
    }

    /// Where to fetch from for a `cell` of `side`, in a pass of `player`: in the player's average, or
    /// in the table that the opponent plays by.
    pub(super) fn prefetch(
        &self,
        loaded: &[Side; 2],
        player: usize,
        side: usize,
        cell: usize,
    ) -> Prefetch {
        let table = match self {
            Self::Learn { mine, .. } if side == player => {
                Column { format: mine.format, bytes: mine.average }
            }
            Self::Learn { theirs, .. } => *theirs,
            Self::Averages(averages) => averages[side],
            // With no tables, this is at least quick to fetch.
            Self::Policies(_) => return Prefetch::new(&loaded[1 - player].asked, 0),
        };
        Prefetch::new(table.bytes, cell * table.format.cell_bytes())
    }

    /// The weights that `side` plays in proportion to, in a pass of `player`.
    pub(super) fn played<'b>(&'b self, loaded: &'b Side, side: usize, player: usize) -> Column<'b> {
        match self {
            Self::Learn { theirs, .. } if side != player => *theirs,
            Self::Learn { mine, .. } => {
                let bytes = mine.prediction.as_deref().unwrap_or(mine.regrets);
                Column { format: mine.format, bytes }
            }
            Self::Averages(averages) => averages[side],
            Self::Policies(_) => Column::of_tiles(&loaded.asked),
        }
    }
}

/// Some lines on one board.
#[derive(Clone, Copy)]
pub(super) struct Visit<'a> {
    pub tree: &'a PublicTree,
    pub board: &'a Board,
    pub lines: &'a Lines,
    /// A line whose block starts at `at` in each player's tables, and which those of later lines
    /// follow directly.
    pub first: usize,
    pub at: [usize; 2],
}

impl Visit<'_> {
    pub(super) fn block_start(&self, line: usize, player: usize) -> usize {
        self.block_starts(line)[player]
    }

    pub(super) fn block_starts(&self, line: usize) -> [usize; 2] {
        plus(self.at, self.tree.index.blocks(self.board, self.first..line))
    }
}

pub(super) fn plus(at: [usize; 2], cells: [usize; 2]) -> [usize; 2] {
    [at[0] + cells[0], at[1] + cells[1]]
}

/// What a [`Side`] should get ready.
#[derive(Clone, Copy)]
pub(super) struct Needs<'a> {
    pub policy: Option<&'a dyn Policy>,
    pub locks: Option<&'a dyn Locks>,
}

/// Where a line's cells start in its table, and in the side's locks if it has any.
struct Loaded {
    line: usize,
    at: usize,
    locks: Option<usize>,
}

/// One player's side of a batch, as the kernels take it.
#[derive(Default)]
pub(super) struct Side {
    loaded: Vec<Loaded>,
    entering: Vec<Tile>,
    /// The answers of a policy, laid out like a table.
    pub asked: Vec<Tile>,
    locks: Vec<Tile>,
    /// Room for asking about one board.
    hands: Vec<CardSet>,
    rows: Vec<f32>,
    locked_rows: Vec<Option<f32>>,
}

impl Side {
    /// Puts the reach of `lines` in the order of this board's hands.
    pub(super) fn gather(&mut self, visit: Visit, lines: &[usize], player: usize) {
        let hands = visit.board.hands(player);
        for (index, &line) in lines.iter().enumerate() {
            let entering = part(&mut self.entering, index * hands.tiles(), hands.tiles());
            hands.parents.gather(visit.lines.reach_of(player, line), entering);
        }
    }

    /// The same for a `batch` whose reach is `interleaved`.
    pub(super) fn gather_quads(
        &mut self,
        visit: Visit,
        batch: &Batch,
        player: usize,
        interleaved: &Interleaved,
    ) {
        let hands = visit.board.hands(player);
        for quad in 0..batch.lines.len().div_ceil(QUAD) {
            let entering =
                part(&mut self.entering, quad * QUAD * hands.tiles(), QUAD * hands.tiles());
            hands.parents.gather_four(
                visit.tree.level,
                interleaved.reach(player, batch, quad),
                entering,
            );
        }
    }

    /// The reach that was gathered for line number `index`, summed over all hands.
    pub(super) fn total_reach(&self, visit: Visit, index: usize, player: usize) -> f64 {
        let sizes = &visit.board.hands(player).sizes;
        let reach = kernel::flat(&self.entering[index * sizes.len()..]).iter();
        reach.zip(kernel::flat(sizes)).map(|(reach, size)| f64::from(reach * size)).sum()
    }

    /// Gets the strategy and the locks of `lines` ready.
    pub(super) fn load(
        &mut self,
        visit: Visit,
        lines: &[usize],
        player: usize,
        needs: Needs,
    ) -> Result<()> {
        let (Visit { tree, board, .. }, hands) = (visit, visit.board.hands(player));
        let mut passed = 0;
        self.loaded.clear();
        self.hands.clear();
        part(&mut self.entering, 0, lines.len() * hands.tiles());
        for &line in lines {
            if needs.policy.is_none() && needs.locks.is_none() {
                self.loaded.push(Loaded { line, at: visit.block_start(line, player), locks: None });
                continue;
            }
            let state = &board.state(tree, line);
            let entries = state.betting.entries(player);
            let (cells, numbers) = (hands.tiles() * entries, hands.len() * entries);
            let policy = needs.policy.filter(|_| cells > 0);
            let locks = needs.locks.filter(|locks| cells > 0 && locks.touches(state, player));
            if self.hands.is_empty() && (policy.is_some() || locks.is_some()) {
                self.hands.extend(board.least_hands(tree, player));
            }
            self.rows.resize(self.rows.len().max((cells + 1) * LANES), 0.0);
            if let Some(policy) = policy {
                let asked = part(&mut self.asked, passed, cells);
                if !policy.tiles(state, player, &self.hands, asked)? {
                    policy.rows(state, player, &self.hands, &mut self.rows[..numbers])?;
                    kernel::to_tiles(tree.level, &self.rows, entries, asked);
                }
            }
            if let Some(locks) = locks {
                self.locked_rows.resize(numbers, None);
                locks.rows(state, player, &self.hands, &mut self.locked_rows);
                let pairs = self.rows.iter_mut().zip(&self.locked_rows);
                pairs.for_each(|(row, lock)| *row = lock.unwrap_or(UNLOCKED));
                let tiles = part(&mut self.locks, passed, cells);
                kernel::to_tiles(tree.level, &self.rows, entries, tiles);
            }
            let at = needs.policy.map_or_else(|| visit.block_start(line, player), |_| passed);
            self.loaded.push(Loaded { line, at, locks: locks.map(|_| passed) });
            passed += cells;
        }
        Ok(())
    }

    /// The lines that were last loaded.
    pub(super) fn blocks<'a>(&'a self, visit: Visit<'a>, player: usize) -> Vec<Block<'a>> {
        let tiles = visit.board.hands(player).tiles();
        let block = |(index, loaded): (usize, &Loaded)| {
            let program = visit.tree.program(visit.board.depth, loaded.line, player);
            Block {
                decisions: &program.decisions,
                entries: program.entries,
                at: loaded.at,
                entering: &self.entering[index * tiles..][..tiles],
                locks: loaded.locks.map(|at| &self.locks[at..][..tiles * program.entries]),
            }
        };
        self.loaded.iter().enumerate().map(block).collect()
    }
}

/// The `length` tiles from `start`, for which `tiles` grows if it must.
pub(super) fn part(tiles: &mut Vec<Tile>, start: usize, length: usize) -> &mut [Tile] {
    if tiles.len() < start + length {
        tiles.resize(start + length, Tile::ZERO);
    }
    &mut tiles[start..][..length]
}
