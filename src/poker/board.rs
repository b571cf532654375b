//! The tree of public cards, up to suit symmetry.
//!
//! In a table, one line of a board takes a *span* of cells: the board's own block, and then for each
//! next board in order, the spans of the lines that the round's closing calls lead to.

use super::finale::Finale;
use super::hands::{Hands, Holdings};
use super::layout::Layout;
use super::policy::{Buckets, Place};
use crate::game::poker::betting::MAX_ROUNDS;
use crate::game::poker::cards::CardSet;
use crate::game::poker::symmetry::SuitGroup;

/// The cards that lead from one board to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Deal {
    pub cards: CardSet,
    /// How many deals this one stands for.
    pub orbit: usize,
}

/// A board, and the hands that can be held on it.
pub(super) struct Board {
    pub stage: usize,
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
    /// Empty for the root, whose next boards are jobs.
    pub next: Vec<Board>,
    /// What stands for `next` in some walks.
    pub finale: Option<Finale>,
    /// The cells of one line in each player's table, `next` included.
    pub span: [usize; 2],
    /// The numbers in those cells, without the padding.
    pub entries: [usize; 2],
}

impl Board {
    pub(super) fn root(layout: &Layout) -> Self {
        Self::new(layout, None, Deal { cards: CardSet::EMPTY, orbit: 1 })
    }

    /// The deals that can follow, in rising order.
    pub(super) fn deals(&self, layout: &Layout) -> Vec<Deal> {
        let Some(next) = layout.stages.get(self.stage + 1) else { return Vec::new() };
        deals(layout.unseen.without(self.cards), next.cards, self.symmetry)
    }

    /// The board after `deal`, with all that follow it.
    pub(super) fn after(&self, layout: &Layout, deal: Deal) -> Self {
        let mut board = Self::new(layout, Some(self), deal);
        board.next =
            board.deals(layout).into_iter().map(|deal| board.after(layout, deal)).collect();
        let calls = layout.stages[board.stage].raises.len();
        for next in &board.next {
            for player in 0..2 {
                board.span[player] += calls * next.span[player];
                board.entries[player] += calls * next.entries[player];
            }
        }
        board
    }

    /// The board after `deal` for a walk with no tables, followed by the deals that `keep` makes
    /// of each round's. With `buckets`, the last boards form a [`Finale`].
    pub(super) fn walked(
        &self,
        layout: &Layout,
        deal: Deal,
        buckets: Option<&dyn Buckets>,
        keep: &mut dyn FnMut(Vec<Deal>) -> Vec<Deal>,
    ) -> Self {
        let mut board = Self::new(layout, Some(self), deal);
        let (deals, stage) = (keep(board.deals(layout)).into_iter(), board.stage + 1);
        if let Some(buckets) = buckets.filter(|_| layout.is_last(stage)) {
            let weight = |deal: &Deal| (deal.orbit as f64 * layout.stages[stage].chance) as f32;
            let deals = deals.map(|deal| (deal.cards, weight(&deal)));
            board.finale = Some(Finale::new(layout, (board.cards, board.hands(0)), deals, buckets));
        } else {
            board.next = deals.map(|deal| board.walked(layout, deal, buckets, keep)).collect();
        }
        board
    }

    pub(super) fn hands(&self, player: usize) -> &Hands {
        &self.holdings.hands[player]
    }

    /// The least hand of each of `player`'s classes.
    pub(super) fn least_hands(
        &self,
        layout: &Layout,
        player: usize,
    ) -> impl Iterator<Item = CardSet> {
        self.hands(player).indices.iter().map(|&index| layout.start.hands[usize::from(index)].0)
    }

    /// The weight that each hand of each of `player`'s classes has at the start.
    pub(super) fn weights(&self, layout: &Layout, player: usize) -> impl Iterator<Item = f64> {
        let weight = move |&index| layout.start.hands[usize::from(index)].1[player].unwrap_or(0.0);
        self.hands(player).indices.iter().map(weight)
    }

    pub(super) fn place<'a>(&self, layout: &'a Layout, line: usize) -> Place<'a> {
        let stage = &layout.stages[self.stage];
        Place {
            round: stage.round,
            line,
            deals: self.deals,
            board: self.cards,
            table: &stage.table,
        }
    }

    /// The cells of one line in each player's table, for this board's round alone.
    pub(super) fn block(&self, layout: &Layout) -> [usize; 2] {
        let plans = &layout.stages[self.stage].plans;
        [0, 1].map(|player| self.hands(player).tiles() * plans[player].entries)
    }

    fn new(layout: &Layout, previous: Option<&Self>, deal: Deal) -> Self {
        let stage = previous.map_or(0, |previous| previous.stage + 1);
        let (mut deals, cards, symmetry, share) = match previous {
            Some(board) => (board.deals, board.cards, board.symmetry, board.share),
            None => (layout.start.deals, layout.board, layout.start.symmetry, 1.0),
        };
        let (round, plans) = (layout.stages[stage].round, &layout.stages[stage].plans);
        deals[round] = deals[round].union(deal.cards);
        let (cards, symmetry) = (cards.union(deal.cards), symmetry.fixing(deal.cards));
        let before = previous.map(|previous| &previous.holdings);
        let holdings = Holdings::new(layout, cards, symmetry, layout.is_last(stage), before);
        let weight = deal.orbit as f64 * layout.stages[stage].chance;
        Self {
            stage,
            deals,
            cards,
            symmetry,
            weight: weight as f32,
            share: share * weight,
            next: Vec::new(),
            finale: None,
            span: [0, 1].map(|player| holdings.hands[player].tiles() * plans[player].entries),
            entries: [0, 1].map(|player| holdings.hands[player].len() * plans[player].entries),
            holdings,
        }
    }
}

/// The ways to deal `count` of `cards`, up to `symmetry`, in rising order.
pub(super) fn deals(cards: CardSet, count: usize, symmetry: SuitGroup) -> Vec<Deal> {
    let deal = |cards| Some(Deal { cards, orbit: symmetry.orbit_if_canonical(cards)? });
    cards.subsets(count).into_iter().filter_map(deal).collect()
}
