//! What travels between a board and the boards after it: reach goes down, and values come back.

use super::board::Board;
use super::kernel::{LANES, Tile, flat_mut};
use super::layout::Layout;

/// Consecutive lines, as they enter a round. Hands are the classes of the previous board.
#[derive(Clone, Default)]
pub(super) struct Lines {
    /// The number of the first line in its round.
    pub first: usize,
    /// What each player has in the pot, on each line.
    pub stakes: Vec<f64>,
    /// Whether the opponent ever reaches each line.
    pub live: Vec<bool>,
    /// Each player's reach, laid out `[line][tile]`.
    pub reach: [Vec<Tile>; 2],
    /// The tiles of one line, for each player.
    pub tiles: [usize; 2],
}

impl Lines {
    /// The one line that enters `root`, where `reach` turns a player and a weight into reach.
    pub(super) fn start(layout: &Layout, root: &Board, reach: impl Fn(usize, f64) -> f64) -> Self {
        let tiles = [0, 1].map(|player| root.hands(player).tiles());
        let reach = [0, 1].map(|player| {
            let mut row = vec![Tile::ZERO; tiles[player]];
            for (lane, weight) in flat_mut(&mut row).iter_mut().zip(root.weights(layout, player)) {
                *lane = reach(player, weight) as f32;
            }
            row
        });
        Self {
            first: layout.start.line,
            stakes: vec![layout.stake],
            live: vec![true],
            reach,
            tiles,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.stakes.len()
    }

    pub(super) fn reach_of(&self, player: usize, line: usize) -> &[Tile] {
        &self.reach[player][line * self.tiles[player]..][..self.tiles[player]]
    }

    /// The numbers in one row of sums for `player`.
    pub(super) fn width(&self, player: usize) -> usize {
        self.tiles[player] * LANES
    }
}

/// A player's values on some [`Lines`], laid out `[goal][line][class]` and summed over the hands of
/// each class. Adding the sums of different boards is exact, so their order does not matter.
pub(super) type Sums = Vec<f64>;

/// The lines after one line's closing calls, and the values that come back from them.
#[derive(Default)]
pub(super) struct Branch {
    pub lines: Lines,
    pub sums: Sums,
}

pub(super) fn add_sums(total: &mut [f64], part: &[f64]) {
    total.iter_mut().zip(part).for_each(|(total, part)| *total += part);
}
