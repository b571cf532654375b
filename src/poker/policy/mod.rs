//! Poker strategies that are asked for their probabilities, wherever they keep them.

mod cache;
mod locks;
mod saved;
mod simple;
mod subgames;

pub(super) use cache::Cache;
pub(crate) use locks::Locks;
pub(crate) use saved::{Saved, SavedTables};
pub(crate) use simple::Simple;
pub(crate) use subgames::Subgames;

use super::kernel::Tile;
use super::public_tree::{LineId, PublicState, RoundBetting};
use crate::Result;
use crate::game::poker::cards::CardSet;
use crate::game::poker::symmetry::SuitGroup;

/// A strategy for both players of a heads-up game.
pub(crate) trait Policy: Sync {
    /// Renamings of the suits that the strategy is known not to notice.
    fn symmetry(&self) -> SuitGroup;

    /// Writes a row for each of `hands`, in real suits: the probability of each of the player's
    /// entries in this round, which sum to 1 within each decision.
    fn rows(
        &self,
        state: &PublicState,
        player: usize,
        hands: &[CardSet],
        rows: &mut [f32],
    ) -> Result<()>;

    /// Writes the same numbers as a tile of hands for each entry, and then the next hands, if that
    /// is faster. Says whether it did. Lanes past the last hand may hold any valid probabilities.
    fn tiles(
        &self,
        _: &PublicState,
        _player: usize,
        _: &[CardSet],
        _: &mut [Tile],
    ) -> Result<bool> {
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
        line: LineId,
        betting: &RoundBetting,
        player: usize,
        bucket: u16,
        row: &mut [f32],
    );
}
