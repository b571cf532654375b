//! Strategies that are fixed only in part.

use crate::game::poker::cards::CardSet;
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::public_tree::PublicState;

/// Probabilities for some decisions and hands. The rest are free.
pub(crate) trait Locks: Sync {
    /// Renamings of the suits that the locks are known not to notice.
    fn symmetry(&self) -> SuitGroup;

    /// Whether `player` has anything fixed here. If not, no rows are asked for.
    fn touches(&self, state: &PublicState, player: usize) -> bool;

    /// As [`Policy::rows`](super::Policy::rows), with `None` for every action that is left free. A decision
    /// that has such an action has 0 for the others.
    fn rows(&self, state: &PublicState, player: usize, hands: &[CardSet], rows: &mut [Option<f32>]);
}
