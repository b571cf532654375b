//! Strategies that ignore the cards.

use super::{Buckets, Policy};
use crate::Result;
use crate::game::poker::cards::CardSet;
use crate::game::poker::moves::MoveKind;
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::kernel::Tile;
use crate::poker::public_tree::{LineId, PublicState, RoundBetting};

/// A strategy that ignores the cards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Simple {
    Uniform,
    /// Checks where it cannot fold.
    AlwaysFold,
    AlwaysCall,
    /// Takes the largest size, and calls where it cannot raise.
    AlwaysRaise,
}

impl Simple {
    /// The probability of `action`, among `count` that run from the most timid to the boldest.
    pub(crate) fn probability(self, action: usize, count: usize, faces_a_bet: bool) -> f64 {
        f64::from(match self {
            Self::Uniform => return 1.0 / count as f64,
            Self::AlwaysFold => action == 0,
            Self::AlwaysCall => action == usize::from(faces_a_bet),
            Self::AlwaysRaise => action + 1 == count,
        })
    }
}

impl Policy for Simple {
    fn symmetry(&self) -> SuitGroup {
        SuitGroup::ALL
    }

    fn rows(&self, at: &PublicState, player: usize, _: &[CardSet], rows: &mut [f32]) -> Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        self.row(at.line, at.betting, player, 0, rows);
        let mut filled = at.betting.entries(player);
        while filled < rows.len() {
            let more = filled.min(rows.len() - filled);
            rows.copy_within(..more, filled);
            filled += more;
        }
        Ok(())
    }

    fn tiles(
        &self,
        at: &PublicState,
        player: usize,
        _: &[CardSet],
        to: &mut [Tile],
    ) -> Result<bool> {
        let mut row = vec![0.0; at.betting.entries(player)];
        self.rows(at, player, &[], &mut row)?;
        for tiles in to.chunks_exact_mut(row.len().max(1)) {
            tiles.iter_mut().zip(&row).for_each(|(tile, &probability)| tile.0.fill(probability));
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

    fn row(&self, _: LineId, betting: &RoundBetting, player: usize, _: u16, row: &mut [f32]) {
        for decision in &betting.decisions[player] {
            let (count, may_fold) =
                (decision.moves.len(), decision.moves[0].kind() == MoveKind::Fold);
            for (action, cell) in row[decision.entries()].iter_mut().enumerate() {
                *cell = self.probability(action, count, may_fold) as f32;
            }
        }
    }
}
