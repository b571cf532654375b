//! Poker strategies that are asked for their probabilities, wherever they keep them.

use std::sync::Arc;

use super::betting_table::{Decision, RoundTable};
use super::kernel::Tile;
use crate::Result;
use crate::game::poker::betting::{MAX_ROUNDS, Move};
use crate::game::poker::cards::CardSet;
use crate::game::poker::situation::Dealt;
use crate::game::poker::symmetry::SuitGroup;

/// One betting round, on one line and one board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place<'a> {
    pub round: usize,
    /// See [`BettingTable`](super::BettingTable).
    pub line: usize,
    /// The cards dealt for each round so far, without those given by the rules.
    pub deals: [CardSet; MAX_ROUNDS],
    /// All the public cards.
    pub board: CardSet,
    pub table: &'a RoundTable,
}

impl Place<'_> {
    pub(crate) fn dealt(&self) -> Dealt {
        Dealt { deals: self.deals, rounds: self.round + 1 }
    }
}

/// A strategy for both players of a heads-up game.
pub(crate) trait Policy: Sync {
    /// Renamings of the suits that the strategy is known not to notice.
    fn symmetry(&self) -> SuitGroup;

    /// Writes a row for each of `hands`, in real suits: the probability of each of
    /// `place.table.entries(player)` actions, which sum to 1 within each decision.
    fn rows(&self, place: &Place, player: usize, hands: &[CardSet], rows: &mut [f32])
    -> Result<()>;

    /// Writes the same numbers as a tile of hands for each entry, and then the next hands, if that
    /// is faster. Says whether it did. Lanes past the last hand may hold any valid probabilities.
    fn tiles(&self, _: &Place, _player: usize, _: &[CardSet], _: &mut [Tile]) -> Result<bool> {
        Ok(false)
    }

    /// The same strategy as a table over buckets, if it is one. That is far faster to score.
    fn buckets(&self) -> Option<&dyn Buckets> {
        None
    }
}

/// A strategy for two-card hands that knows only the betting and the hand's bucket.
pub(crate) trait Buckets: Sync {
    /// Writes the bucket of each of `hands`. One that overlaps `board` may get any.
    fn sort(&self, round: usize, board: CardSet, hands: &[CardSet], buckets: &mut [u32]);

    /// Writes the [row](Policy::rows) of a bucket.
    fn row(
        &self,
        round: (usize, &RoundTable),
        line: usize,
        player: usize,
        bucket: u16,
        row: &mut [f32],
    );
}

/// A strategy that is fixed only in part. Its rows are negative at every decision left free.
pub(crate) trait Locks: Policy {
    /// Whether `player` has anything fixed here. If not, no rows are asked for.
    fn touches(&self, place: &Place, player: usize) -> bool;
}

/// The part of `locks` that binds the opponent of `player`.
pub(super) struct OpponentLocks {
    pub locks: Arc<dyn Locks + Send>,
    pub player: usize,
}

impl Policy for OpponentLocks {
    fn symmetry(&self) -> SuitGroup {
        self.locks.symmetry()
    }

    fn rows(&self, at: &Place, player: usize, hands: &[CardSet], rows: &mut [f32]) -> Result<()> {
        self.locks.rows(at, player, hands, rows)
    }
}

impl Locks for OpponentLocks {
    fn touches(&self, place: &Place, player: usize) -> bool {
        player != self.player && self.locks.touches(place, player)
    }
}

/// A strategy that ignores the cards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Simple {
    Uniform,
    /// Checks where it cannot fold.
    AlwaysFold,
    AlwaysCall,
    /// Calls at the cap.
    AlwaysRaise,
}

impl Simple {
    fn fill(self, decision: &Decision, probabilities: &mut [f32]) {
        let moves = decision.moves;
        let chosen = match self {
            Self::Uniform => return probabilities.fill(1.0 / moves.len() as f32),
            Self::AlwaysFold => moves[0],
            Self::AlwaysCall => Move::Call,
            Self::AlwaysRaise => moves[moves.len() - 1],
        };
        for (probability, &option) in probabilities.iter_mut().zip(moves) {
            *probability = f32::from(option == chosen);
        }
    }
}

impl Policy for Simple {
    fn symmetry(&self) -> SuitGroup {
        SuitGroup::ALL
    }

    fn rows(&self, place: &Place, player: usize, _: &[CardSet], rows: &mut [f32]) -> Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        self.row((place.round, place.table), place.line, player, 0, rows);
        let mut filled = place.table.entries(player);
        while filled < rows.len() {
            let more = filled.min(rows.len() - filled);
            rows.copy_within(..more, filled);
            filled += more;
        }
        Ok(())
    }

    fn tiles(
        &self,
        place: &Place,
        player: usize,
        _: &[CardSet],
        tiles: &mut [Tile],
    ) -> Result<bool> {
        let mut row = vec![0.0; place.table.entries(player)];
        self.rows(place, player, &[], &mut row)?;
        for tiles in tiles.chunks_exact_mut(row.len().max(1)) {
            tiles.iter_mut().zip(&row).for_each(|(tile, &chance)| tile.0.fill(chance));
        }
        Ok(true)
    }

    fn buckets(&self) -> Option<&dyn Buckets> {
        Some(self)
    }
}

impl Buckets for Simple {
    fn sort(&self, _: usize, _: CardSet, _: &[CardSet], buckets: &mut [u32]) {
        buckets.fill(0);
    }

    fn row(
        &self,
        (_, table): (usize, &RoundTable),
        _: usize,
        player: usize,
        _: u16,
        row: &mut [f32],
    ) {
        for decision in &table.decisions[player] {
            self.fill(decision, &mut row[decision.entries()]);
        }
    }
}
