//! Each hand's counterfactual values in each round, for those who want more of a pass than its total.

use crate::Result;
use crate::game::poker::cards::CardSet;
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::kernel::{LANES, Tile, flat, flat_mut};
use crate::poker::public_tree::{Board, PublicState, PublicTree};

/// Called, from any thread, for each round that the opponent reaches.
pub(crate) type Observer<'a> = dyn Fn(&CounterfactualValues) + Sync + 'a;

/// One player's hands in one round. `hand` is an index into [`hands`](Self::hands).
pub(crate) struct CounterfactualValues<'a> {
    pub state: PublicState<'a>,
    pub player: usize,
    pub(super) tree: &'a PublicTree,
    pub(super) board: &'a Board,
    pub(super) entering: &'a [Tile],
    pub(super) strategy: &'a [Tile],
    pub(super) values: &'a [Tile],
}

impl CounterfactualValues<'_> {
    /// The least hand of each class under [`symmetry`](Self::symmetry).
    pub(crate) fn hands(&self) -> impl Iterator<Item = CardSet> {
        self.board.least_hands(self.tree, self.player)
    }

    pub(crate) fn symmetry(&self) -> SuitGroup {
        self.board.symmetry
    }

    /// The hand's weight at the start, times the probability of its own moves before this round.
    pub(crate) fn reach(&self, hand: usize) -> f64 {
        f64::from(flat(self.entering)[hand]) / self.tree.reach_scale[self.player]
    }

    /// What the player's policy gives the entry.
    pub(crate) fn probability(&self, hand: usize, entry: usize) -> f64 {
        self.cell(self.strategy, hand, entry)
    }

    /// The chips that the entry wins for the pass's first goal, summed over the opponent's hands,
    /// each times its weight at the start and the probability of its moves up to the decision.
    pub(crate) fn value(&self, hand: usize, entry: usize) -> f64 {
        self.cell(self.values, hand, entry) * self.tree.unscale(self.player)
    }

    /// What turns reach times value into a part of the game's value. It counts all the information
    /// sets that symmetry makes alike.
    pub(crate) fn share(&self, hand: usize) -> f64 {
        let size = flat(&self.board.hands(self.player).sizes)[hand];
        f64::from(size) * self.board.share / self.tree.pair_weight
    }

    fn cell(&self, cells: &[Tile], hand: usize, entry: usize) -> f64 {
        let entries = self.state.betting.entries(self.player);
        f64::from(cells[hand / LANES * entries + entry].0[hand % LANES])
    }
}

/// Changes the values with which one round hands back to the round before.
#[derive(Clone, Copy)]
pub(in crate::poker) struct Editor<'a> {
    pub round: usize,
    /// Called for each line and board of that round that the opponent reaches.
    pub edit: &'a (dyn Fn(EnteringValues) -> Result<()> + Sync),
}

/// What one player's classes of hands are worth as a round starts, for each goal of the pass.
pub(in crate::poker) struct EnteringValues<'a> {
    pub state: PublicState<'a>,
    pub player: usize,
    /// What turns them into the units of [`CounterfactualValues::value`].
    pub unscale: f64,
    /// The sum of the opponent's weights, each times the probability of its moves so far.
    pub opposing: f64,
    pub(super) values: &'a mut [Tile],
    /// The tiles from one goal's values to the next one's.
    pub(super) stride: usize,
    pub classes: usize,
}

impl EnteringValues<'_> {
    pub(in crate::poker) fn of_goal(&mut self, goal: usize) -> &mut [f32] {
        &mut flat_mut(&mut self.values[goal * self.stride..])[..self.classes]
    }
}
