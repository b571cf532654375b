//! The tree of public cards, up to suit symmetry.

use std::sync::OnceLock;

use super::all_in::AllIn;
use super::hands::{Hands, Holdings};
use super::rounds::{PublicState, PublicTree};
use super::table_index::ByDepth;
use crate::game::poker::betting::MAX_ROUNDS;
use crate::game::poker::cards::CardSet;
use crate::game::poker::symmetry::SuitGroup;

/// The cards that lead from one board to the next.
#[derive(Clone, Copy, Debug)]
pub(in crate::poker) struct Deal {
    pub cards: CardSet,
    /// How many deals this one stands for.
    pub orbit: usize,
}

impl Deal {
    /// The probability of the deals that it stands for, given both hands.
    pub(in crate::poker) fn weight(self, tree: &PublicTree, depth: usize) -> f64 {
        self.orbit as f64 * tree.rounds[depth].chance
    }
}

/// A board, and the hands that can be held on it.
pub(in crate::poker) struct Board {
    pub depth: usize,
    /// The cards dealt for each round.
    pub deals: [CardSet; MAX_ROUNDS],
    /// All the public cards.
    pub cards: CardSet,
    pub symmetry: SuitGroup,
    /// The probability of the deals that it stands for, given the previous board and both hands.
    pub weight: f32,
    /// The same, given only the start.
    pub share: f64,
    pub holdings: Holdings,
    /// Empty for the root, whose next boards belong to jobs.
    pub next: Vec<Board>,
    /// The classes of hands on this board and all that follow it, and the tiles that they fill.
    pub classes: ByDepth<usize>,
    pub tiles: ByDepth<usize>,
    /// For each player, once it is first needed.
    all_in: [OnceLock<Box<AllIn>>; 2],
}

impl Board {
    pub(super) fn root(tree: &PublicTree) -> Self {
        Self::new(tree, None, Deal { cards: CardSet::EMPTY, orbit: 1 })
    }

    /// The deals that can follow, in rising order.
    pub(super) fn deals(&self, tree: &PublicTree) -> Vec<Deal> {
        let Some(next) = tree.rounds.get(self.depth + 1) else { return Vec::new() };
        deals(tree.unseen.without(self.cards), next.cards, self.symmetry)
    }

    /// The board after `deal`. Each board is followed by the deals that `keep` makes of its own.
    pub(in crate::poker) fn after(
        &self,
        tree: &PublicTree,
        deal: Deal,
        keep: &mut dyn FnMut(&Board, Vec<Deal>) -> Vec<Deal>,
    ) -> Self {
        let mut board = Self::new(tree, Some(self), deal);
        let deals = keep(&board, board.deals(tree));
        board.next = deals.into_iter().map(|deal| board.after(tree, deal, keep)).collect();
        for next in &board.next {
            for (sums, more) in [(&mut board.classes, next.classes), (&mut board.tiles, next.tiles)]
            {
                let pairs = sums.as_flattened_mut().iter_mut().zip(more.as_flattened());
                pairs.for_each(|(sum, more)| *sum += more);
            }
        }
        board
    }

    pub(in crate::poker) fn hands(&self, player: usize) -> &Hands {
        &self.holdings.hands[player]
    }

    pub(in crate::poker) fn all_in(&self, tree: &PublicTree, player: usize) -> &AllIn {
        self.all_in[player].get_or_init(|| {
            let own = self.least_hands(tree, player).collect();
            Box::new(AllIn::new(tree, self.cards, player, own, self.hands(1 - player)))
        })
    }

    /// The least hand of each of `player`'s classes.
    pub(in crate::poker) fn least_hands(
        &self,
        tree: &PublicTree,
        player: usize,
    ) -> impl Iterator<Item = CardSet> {
        self.hands(player).indices.iter().map(|&index| tree.start.hands[usize::from(index)].cards)
    }

    /// The weight that each hand of each of `player`'s classes has at the start.
    pub(in crate::poker) fn weights(
        &self,
        tree: &PublicTree,
        player: usize,
    ) -> impl Iterator<Item = f64> {
        let weight = move |&index| tree.start.hands[usize::from(index)].weights[player];
        self.hands(player).indices.iter().map(move |index| weight(index).unwrap_or(0.0))
    }

    pub(in crate::poker) fn state<'a>(&self, tree: &'a PublicTree, line: usize) -> PublicState<'a> {
        PublicState {
            line: tree.line_id(self.depth, line),
            deals: self.deals,
            board: self.cards,
            betting: tree.betting(self.depth, line),
        }
    }

    fn new(tree: &PublicTree, previous: Option<&Self>, deal: Deal) -> Self {
        let depth = previous.map_or(0, |previous| previous.depth + 1);
        let (mut deals, cards, symmetry, share) = match previous {
            Some(board) => (board.deals, board.cards, board.symmetry, board.share),
            None => (tree.start.deals, tree.board, tree.start.symmetry, 1.0),
        };
        let round = tree.rounds[depth].number();
        deals[round] = deals[round].union(deal.cards);
        let (cards, symmetry) = (cards.union(deal.cards), symmetry.fixing(deal.cards));
        let before = previous.map(|previous| &previous.holdings);
        let holdings = Holdings::new(tree, cards, symmetry, tree.is_last(depth), before);
        let (mut classes, mut tiles) = (ByDepth::default(), ByDepth::default());
        classes[depth] = holdings.hands.each_ref().map(|hands| hands.len());
        tiles[depth] = holdings.hands.each_ref().map(|hands| hands.tiles());
        let weight = deal.weight(tree, depth);
        Self {
            depth,
            deals,
            cards,
            symmetry,
            weight: weight as f32,
            share: share * weight,
            holdings,
            next: Vec::new(),
            classes,
            tiles,
            all_in: Default::default(),
        }
    }
}

/// The ways to deal `count` of `cards`, up to `symmetry`, in rising order.
pub(in crate::poker) fn deals(cards: CardSet, count: usize, symmetry: SuitGroup) -> Vec<Deal> {
    let deal = |cards| Some(Deal { cards, orbit: symmetry.orbit_if_canonical(cards)? });
    cards.subsets(count).into_iter().filter_map(deal).collect()
}
