//! The definition of a poker game.

use std::collections::BTreeMap;

use super::cards::{Card, CardSet};
use super::no_limit::NoLimit;

/// A poker game: a whole one, or a subgame from a given board with given ranges.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rules {
    /// The chips that each player has put in before the first round. A subgame splits its pot.
    pub blinds: Vec<f64>,
    /// The chips that a thousand mbb make; 0 in no-limit, which starts after the blinds.
    pub big_blind: f64,
    pub rounds: Vec<Round>,
    /// All the cards of the game, those of `board` included.
    pub deck: CardSet,
    pub private_cards: usize,
    /// Public cards dealt before the game starts, as given.
    pub board: Vec<Card>,
    /// Each player's range; `None` holds every hand with weight 1. Hands are dealt in proportion to
    /// the product of their weights, among those that share no card with each other or `board`.
    pub ranges: Vec<Option<Range>>,
    pub ranking: Ranking,
    /// With it, the rounds' `bet` and `cap` are not used.
    pub no_limit: Option<NoLimit>,
    pub rake: Option<Rake>,
}

/// What the house takes from the winners of a heads-up pot, at a fold or a showdown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rake {
    pub rate: f64,
    /// In chips, and infinite where there is none.
    pub cap: f64,
}

impl Rake {
    /// The rake of a pot, which leaves out any bet that was not called.
    pub(crate) fn of(self, matched_pot: f64) -> f64 {
        (self.rate * matched_pot).min(self.cap)
    }
}

/// One betting round, and the public cards dealt just before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Round {
    pub board_cards: usize,
    pub bet: f64,
    /// The most bets and raises; blinds do not count.
    pub cap: usize,
    /// Who acts first, from 0.
    pub opener: usize,
}

/// How hands compare at a showdown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ranking {
    /// The best five or fewer cards; straights and flushes need five.
    Standard,
    /// Rhode Island's: straight flush, trips, straight, flush, pair, high card, of three cards.
    ThreeCard,
}

/// The hands that a player may hold, each with a weight above 0 and at most 1.
pub(crate) type Range = BTreeMap<CardSet, f64>;

/// Out of position and in position in a subgame, and else a number from 1.
pub(crate) fn seat_name(is_subgame: bool, player: usize) -> String {
    match ["OOP", "IP"].get(player).filter(|_| is_subgame) {
        Some(&name) => name.into(),
        None => format!("player {}", player + 1),
    }
}

impl Rules {
    /// A game of one private card, in which everyone antes one chip.
    pub(crate) fn with_antes(players: usize, deck: CardSet, rounds: Vec<Round>) -> Self {
        Self {
            blinds: vec![1.0; players],
            big_blind: 1.0,
            rounds,
            deck,
            private_cards: 1,
            board: Vec::new(),
            ranges: vec![None; players],
            ranking: Ranking::Standard,
            no_limit: None,
            rake: None,
        }
    }

    pub(crate) fn players(&self) -> usize {
        self.blinds.len()
    }

    /// What messages call `player`.
    pub(crate) fn seat(&self, player: usize) -> String {
        seat_name(self.is_subgame(), player)
    }

    /// Whether the game is hold'em from a given flop, turn or river.
    pub(crate) fn is_subgame(&self) -> bool {
        !self.board.is_empty()
    }

    pub(crate) fn has_ranges(&self) -> bool {
        self.ranges.iter().any(Option::is_some)
    }

    /// The cards of `board`.
    pub(crate) fn given(&self) -> CardSet {
        self.board.iter().copied().collect()
    }

    /// The deck without the given board.
    pub(crate) fn undealt(&self) -> CardSet {
        self.deck.without(self.given())
    }

    /// The hands of `player`'s range that the given board leaves, in rising order, with weights.
    pub(crate) fn hands(&self, player: usize) -> Vec<(CardSet, f64)> {
        let hands = self.undealt().subsets(self.private_cards).into_iter();
        hands.map(|hand| (hand, self.weight(player, hand))).filter(|hand| hand.1 > 0.0).collect()
    }

    pub(crate) fn weight(&self, player: usize, hand: CardSet) -> f64 {
        self.ranges[player].as_ref().map_or(1.0, |range| range.get(&hand).copied().unwrap_or(0.0))
    }

    /// The [weight](Self::weight), but 0 for a hand that every opposing hand blocks in a game of two. It is never
    /// dealt, and its weight would only drown the others' in rounding.
    pub(crate) fn dealt_weight(&self, player: usize, hand: CardSet) -> f64 {
        let taken = hand.union(self.given());
        let meets = |range: &Range| range.keys().any(|other| !other.overlaps(taken));
        let is_dealt = self.ranges[1 - player].as_ref().is_none_or(meets);
        if is_dealt { self.weight(player, hand) } else { 0.0 }
    }
}
