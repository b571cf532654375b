//! What travels between a board and the boards after it: reach goes forward, and values come back.

use std::ops::Range;

use super::batches::Batch;
use crate::poker::kernel::{LANES, Tile, flat, flat_mut};
use crate::poker::public_tree::{FirstRound, PublicTree};

/// Consecutive lines as they enter a round, in one player's pass. Hands are the classes of the
/// previous board.
#[derive(Clone, Default)]
pub(in crate::poker) struct Lines {
    pub range: Range<usize>,
    /// Whether the opponent ever reaches each line.
    pub live: Vec<bool>,
    /// Each player's reach, laid out `[line][tile]`.
    pub reach: [Vec<Tile>; 2],
    /// The tiles of one line, for each player.
    pub tiles: [usize; 2],
    pub batches: Vec<Batch>,
}

impl Lines {
    /// The one line at the start of a pass of `player`. Each side reaches its hands in proportion to
    /// their weights, unless the player's `own` reach is given.
    pub(in crate::poker) fn start(first: &FirstRound, player: usize, own: Option<f64>) -> Self {
        let FirstRound { tree, root, .. } = first;
        let tiles = [0, 1].map(|side| root.hands(side).tiles());
        let reach = [0, 1].map(|side| {
            let (mut row, fixed) = (vec![Tile::ZERO; tiles[side]], own.filter(|_| side == player));
            for (lane, weight) in flat_mut(&mut row).iter_mut().zip(root.weights(tree, side)) {
                *lane = fixed.unwrap_or(weight * tree.reach_scale[side]) as f32;
            }
            row
        });
        let batches = Batch::all(tree, player, 0, 0..1, |_| true);
        Self { range: 0..1, live: vec![true], reach, tiles, batches }
    }

    /// The expected chips for each goal, given `player`'s `sums` on the line at the start of a pass.
    pub(in crate::poker) fn totals(first: &FirstRound, player: usize, sums: &[f64]) -> Vec<f64> {
        let FirstRound { tree, root, .. } = first;
        let total = |sums: &[f64]| {
            let weighted = root.weights(tree, player).zip(sums).map(|(weight, sum)| weight * sum);
            weighted.sum::<f64>() * tree.unscale(player) / tree.pair_weight
        };
        sums.chunks(root.hands(player).tiles() * LANES).map(total).collect()
    }

    /// The same for one hand of each class and the first goal, in the units of
    /// [`CounterfactualValues::value`](super::CounterfactualValues::value).
    pub(in crate::poker) fn by_class(first: &FirstRound, player: usize, sums: &[f64]) -> Vec<f64> {
        let (hands, unscale) = (first.root.hands(player), first.tree.unscale(player));
        let classes = sums.iter().zip(flat(&hands.sizes)).take(hands.len());
        classes.map(|(sum, &size)| sum * unscale / f64::from(size)).collect()
    }

    /// The same lines after the first round, of which a pass of `player` runs only a `part`.
    pub(in crate::poker) fn batching_only(
        &self,
        tree: &PublicTree,
        player: usize,
        part: Range<usize>,
    ) -> Self {
        let batches = Batch::all(tree, player, 1, part, |line| self.is_live(line));
        let (range, live, reach) = (self.range.clone(), self.live.clone(), self.reach.clone());
        Self { range, live, reach, tiles: self.tiles, batches }
    }

    pub(in crate::poker) fn is_live(&self, line: usize) -> bool {
        self.live[line - self.range.start]
    }

    pub(in crate::poker) fn reach_of(&self, player: usize, line: usize) -> &[Tile] {
        &self.reach[player][(line - self.range.start) * self.tiles[player]..][..self.tiles[player]]
    }

    /// Where `player`'s [`Sums`] keep the values of `lines` for goal number `goal`.
    pub(in crate::poker) fn sums_of(
        &self,
        player: usize,
        goal: usize,
        lines: Range<usize>,
    ) -> Range<usize> {
        let row = |line| goal * self.range.len() + line - self.range.start;
        row(lines.start) * self.tiles[player] * LANES..row(lines.end) * self.tiles[player] * LANES
    }

    /// Sums of zero for this many `goals`.
    pub(in crate::poker) fn zero_sums(&self, player: usize, goals: usize, sums: &mut Sums) {
        sums.clear();
        sums.resize(goals * self.range.len() * self.tiles[player] * LANES, 0.0);
    }
}

/// A player's values on some [`Lines`], laid out `[goal][line][class]` and summed over the hands of
/// each class. Adding the sums of different boards is exact, so their order does not matter.
pub(in crate::poker) type Sums = Vec<f64>;

/// The lines after a group's closing calls, and the values that come back from them.
#[derive(Default)]
pub(in crate::poker) struct Branch {
    pub lines: Lines,
    pub sums: Sums,
}

pub(in crate::poker) fn add_sums(total: &mut [f64], part: &[f64]) {
    total.iter_mut().zip(part).for_each(|(total, part)| *total += part);
}
