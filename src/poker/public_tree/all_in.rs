//! What an all-in is worth on the turn, without a visit to each river.
//!
//! With no betting left, a hand's value is a fixed sum over the opponent's hands: each one's reach,
//! times the rivers that the hand wins against it less those that it loses. A table of those counts
//! serves every all-in line and every iteration.

use super::hands::Hands;
use super::rounds::PublicTree;
use crate::game::poker::cards::CardSet;
use crate::poker::kernel::lanes::with_simd;
use crate::poker::kernel::{LANES, Tile, flat};

/// With more pairs of hands, such a table is no faster than sweeping the rivers.
const MOST_PAIRS: usize = 1 << 18;

/// One player's side of the all-ins on one board.
pub(in crate::poker) struct AllIn {
    /// The class of each of the opponent's hands.
    classes: Vec<u16>,
    /// Rivers won less rivers lost, laid out `[opponent's hand][own class]` in whole tiles.
    margins: Vec<i8>,
    width: usize,
}

impl AllIn {
    /// Whether the boards at this `depth` have such tables, which are for a last round of one card.
    /// The first round has none, as it runs on one thread, and a rake would need a second table.
    pub(in crate::poker) fn serves(tree: &PublicTree, depth: usize) -> bool {
        let is_turn = tree.is_no_limit && depth > 0 && tree.is_last(depth + 1);
        let is_all_in = |line| tree.betting(depth + 1, line).is_all_in();
        is_turn
            && tree.rake.is_none()
            && tree.held[0] * tree.held[1] <= MOST_PAIRS
            && tree.index.lines(depth + 1).rev().any(is_all_in)
    }

    /// For the `own` classes of `player`, each given by one of its hands.
    pub(super) fn new(
        tree: &PublicTree,
        board: CardSet,
        player: usize,
        own: Vec<CardSet>,
        opponent: &Hands,
    ) -> Self {
        let held =
            tree.start.hands.iter().enumerate().filter(|(_, hand)| {
                hand.weights[1 - player].is_some() && !hand.cards.overlaps(board)
            });
        let (classes, theirs): (Vec<_>, Vec<_>) =
            held.map(|(index, hand)| (opponent.class_of(index), hand.cards)).unzip();
        let width = own.len().next_multiple_of(LANES);
        let mut margins = vec![0; theirs.len() * width];
        for river in tree.unseen.without(board).cards() {
            let [own, theirs] = ranks(tree, board.with(river), [&own, &theirs]);
            with_simd!(tree.level, _simd => for (row, &other) in margins.chunks_mut(width.max(1)).zip(&theirs) {
                for (margin, &rank) in row.iter_mut().zip(&own).filter(|_| other != BLOCKED) {
                    *margin += i8::from(rank > other) - i8::from(rank < other && rank != BLOCKED);
                }
            });
        }
        for (row, other) in margins.chunks_mut(width.max(1)).zip(&theirs) {
            for (margin, hand) in row.iter_mut().zip(&own) {
                *margin = if hand.overlaps(*other) { 0 } else { *margin };
            }
        }
        Self { classes, margins, width }
    }

    /// For one hand of each own class, its margins summed over the opponent's `reach` by class.
    pub(in crate::poker) fn against(&self, tree: &PublicTree, reach: &[Tile]) -> Vec<f64> {
        let mut sums = vec![0.0; self.width];
        let rows = self.margins.chunks(self.width.max(1)).zip(&self.classes);
        with_simd!(tree.level, _simd => for (row, &class) in rows {
            let reach = f64::from(flat(reach)[usize::from(class)]);
            // In training, most hands never go all-in on a given line.
            if reach > 0.0 {
                for (sum, &margin) in sums.iter_mut().zip(row) {
                    *sum += reach * f64::from(margin);
                }
            }
        });
        sums
    }
}

/// The rank of a hand that shares a card with the board. It is below all others.
const BLOCKED: i32 = -1;

fn ranks(tree: &PublicTree, board: CardSet, hands: [&[CardSet]; 2]) -> [Vec<i32>; 2] {
    let rank = |hand: &CardSet| match hand.overlaps(board) {
        true => BLOCKED,
        false => tree.ranking.strength(hand.union(board)) as i32,
    };
    hands.map(|hands| hands.iter().map(rank).collect())
}
