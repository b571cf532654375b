//! Where a pass finds the players' strategies, and getting them ready for the kernels.

use super::board::Board;
use super::kernel::{self, Column, LANES, Learner, Line, Step, Tile};
use super::layout::Layout;
use super::lines::Lines;
use super::plan::MAX_BATCH;
use super::policy::{Buckets, Locks, Place, Policy};
use crate::Result;
use crate::game::poker::cards::CardSet;

/// The strategies of one pass.
pub(super) enum Access<'a> {
    /// The opponent's current strategy, and the tables of the player who learns.
    Learn { step: Step, theirs: Column<'a>, mine: Learner<'a> },
    /// Both players' averages.
    Read([Column<'a>; 2]),
    /// No tables: each player's policy is asked as the pass goes.
    Ask([&'a dyn Policy; 2]),
}

impl<'a> Access<'a> {
    /// The buckets by which both players play, if they follow one policy that has some.
    pub(super) fn buckets(&self) -> Option<&'a dyn Buckets> {
        match *self {
            Self::Ask([first, second]) if std::ptr::addr_eq(first, second) => first.buckets(),
            _ => None,
        }
    }

    /// The table of `player`'s average, in a pass of that player; empty where there are no tables.
    pub(super) fn average(&self, player: usize) -> Column<'_> {
        match self {
            Self::Learn { mine, .. } => Column { format: mine.format, bytes: mine.average },
            Self::Read(averages) => averages[player],
            Self::Ask(_) => Column::of_tiles(&[]),
        }
    }
}

/// One of some [`Lines`], and where its block starts in each player's tables.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pick {
    pub line: usize,
    pub at: [usize; 2],
}

/// A few lines on one board, which the kernels run together.
#[derive(Clone, Copy)]
pub(super) struct Batch<'a> {
    pub board: &'a Board,
    pub lines: &'a Lines,
    pub picks: &'a [Pick],
}

/// One player's side of a batch, as the kernels take it.
#[derive(Default)]
pub(super) struct Side {
    entering: Vec<Tile>,
    /// The answers of a policy, laid out like a table.
    asked: Vec<Tile>,
    locks: Vec<Tile>,
    /// For each line, where its cells start and whether it has locks.
    blocks: Vec<(usize, bool)>,
    tiles: usize,
    block: usize,
    questions: Questions,
}

/// What a [`Side`] should get ready.
#[derive(Clone, Copy)]
pub(super) struct Needs<'a> {
    pub reach: bool,
    pub policy: Option<&'a dyn Policy>,
    pub locks: Option<&'a dyn Locks>,
}

impl Side {
    pub(super) fn load(
        &mut self,
        layout: &Layout,
        batch: Batch,
        player: usize,
        needs: Needs,
    ) -> Result<()> {
        let hands = batch.board.hands(player);
        let (tiles, block) = (hands.tiles(), batch.board.block(layout)[player]);
        (self.tiles, self.block) = (tiles, block);
        self.blocks.clear();
        self.questions.hands.clear();
        for (index, pick) in batch.picks.iter().enumerate() {
            let entering = part(&mut self.entering, index, tiles);
            if needs.reach {
                hands.parents.gather(batch.lines.reach_of(player, pick.line), entering);
            }
            let place = batch.board.place(layout, batch.lines.first + pick.line);
            let mut ask = |policy: &dyn Policy, cells: &mut Vec<Tile>| {
                self.questions.ask(
                    layout,
                    (batch.board, &place),
                    player,
                    policy,
                    part(cells, index, block),
                )
            };
            let mut at = pick.at[player];
            if let Some(policy) = needs.policy {
                ask(policy, &mut self.asked)?;
                at = index * block;
            }
            let locks = needs.locks.filter(|locks| block > 0 && locks.touches(&place, player));
            if let Some(locks) = locks {
                ask(locks, &mut self.locks)?;
            }
            self.blocks.push((at, locks.is_some()));
        }
        Ok(())
    }

    /// The batch's lines, followed by blanks.
    pub(super) fn lines(&self) -> [Line<'_>; MAX_BATCH] {
        std::array::from_fn(|index| match self.blocks.get(index) {
            Some(&(at, is_locked)) => Line {
                at,
                entering: &self.entering[index * self.tiles..][..self.tiles],
                locks: is_locked.then(|| &self.locks[index * self.block..][..self.block]),
            },
            None => Line::default(),
        })
    }

    pub(super) fn asked(&self) -> &[Tile] {
        &self.asked
    }
}

/// The `index`-th run of `length` tiles, for which `tiles` grows if it must.
pub(super) fn part(tiles: &mut Vec<Tile>, index: usize, length: usize) -> &mut [Tile] {
    if tiles.len() < (index + 1) * length {
        tiles.resize((index + 1) * length, Tile::ZERO);
    }
    &mut tiles[index * length..][..length]
}

/// Room for asking a policy about one board.
#[derive(Default)]
struct Questions {
    hands: Vec<CardSet>,
    rows: Vec<f32>,
}

impl Questions {
    fn ask(
        &mut self,
        layout: &Layout,
        (board, place): (&Board, &Place),
        player: usize,
        policy: &dyn Policy,
        cells: &mut [Tile],
    ) -> Result<()> {
        if cells.is_empty() {
            return Ok(());
        }
        if self.hands.is_empty() {
            self.hands.extend(board.least_hands(layout, player));
        }
        if policy.tiles(place, player, &self.hands, cells)? {
            return Ok(());
        }
        let entries = place.table.entries(player);
        self.rows.resize(self.rows.len().max((cells.len() + 1) * LANES), 0.0);
        policy.rows(place, player, &self.hands, &mut self.rows[..self.hands.len() * entries])?;
        kernel::to_tiles(layout.level, &self.rows, entries, cells);
        Ok(())
    }
}
