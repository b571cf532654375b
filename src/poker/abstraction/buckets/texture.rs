//! Numbering what a player can see of the cards, with all that cannot matter left out.
//!
//! A suit is live while it can still make a flush. Two boards have one texture if they differ only
//! in the names of the live suits, in which dead suit a card has, or in the order of their cards.
//! Hands are merged in the same way. That leaves hold'em's river 42,783 boards of at most 351 hands.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::game::poker::cards::CardSet;
use crate::game::poker::count::choose;
use crate::game::poker::rules::{Ranking, Rules};
use crate::{Error, Result};

/// The most pairs of a board and its next cards that a round may have. Hold'em has 0.8 million.
const MAX_DEALS: u64 = 10_000_000;
/// The most views that a round may have. Hold'em has 13 million.
const MAX_VIEWS: usize = 100_000_000;

/// The live suits' ranks in falling order, and the ranks held once to four times in dead suits.
type Key = ([u16; 4], [u16; 4]);

/// The textures of one round. Each owns a run of views: one for each kind of hand.
pub(in crate::poker::abstraction) struct Street {
    deck: CardSet,
    /// The cards of a suit that the board must show for the suit to be live.
    live_from: u32,
    starts: FxHashMap<Key, u32>,
    /// One board of each texture, in the order of their views.
    boards: Vec<CardSet>,
    views: usize,
}

/// Where the views of one board are.
#[derive(Clone, Copy)]
pub(in crate::poker::abstraction) struct Texture {
    start: usize,
    /// Each suit's place among the live suits. The dead ones share the next place.
    places: [u8; 4],
}

impl Texture {
    /// The view of a two-card `hand`, among all those of the street.
    pub(in crate::poker::abstraction) fn view(self, hand: CardSet) -> usize {
        self.start + self.local_view(hand)
    }

    /// The view of `hand` among those of this board.
    pub(in crate::poker::abstraction) fn local_view(self, hand: CardSet) -> usize {
        view_of(hand, |bit| self.kind(bit))
    }

    /// What matters of the card at `bit` of a set: its rank and its suit's place.
    fn kind(self, bit: u32) -> usize {
        13 * usize::from(self.places[bit as usize / 16 % 4]) + bit as usize % 16
    }

    /// The kind of the card at each bit, for looking up many hands.
    pub(in crate::poker::abstraction) fn kinds(self) -> [u8; 64] {
        std::array::from_fn(|bit| self.kind(bit as u32) as u8)
    }

    /// This board's part of a table of the street's views.
    pub(in crate::poker::abstraction) fn views_in<T>(self, table: &[T]) -> &[T] {
        &table[self.start..][..self.views()]
    }

    fn views(self) -> usize {
        let kinds = 13 * (usize::from(self.places.into_iter().max().unwrap_or(0)) + 1);
        kinds * (kinds + 1) / 2
    }
}

/// Numbers the unordered pairs of kinds of card.
#[inline(always)]
pub(in crate::poker::abstraction) fn view_of(hand: CardSet, kind: impl Fn(u32) -> usize) -> usize {
    let (first, second) = (kind(hand.0.trailing_zeros()), kind(63 - hand.0.leading_zeros()));
    let (high, low) = (first.max(second), first.min(second));
    high * (high + 1) / 2 + low
}

impl Street {
    /// The textures of every round of a game with two private cards.
    pub(in crate::poker::abstraction) fn all(rules: &Rules) -> Result<Vec<Self>> {
        let flush: usize = if rules.ranking == Ranking::Standard { 5 } else { 3 };
        let mut to_come: usize = rules.rounds.iter().map(|round| round.board_cards).sum();
        let mut streets: Vec<Self> = Vec::new();
        for round in &rules.rounds {
            to_come -= round.board_cards;
            let mut street = Self {
                deck: rules.deck,
                live_from: flush.saturating_sub(to_come + 2) as u32,
                starts: FxHashMap::default(),
                boards: Vec::new(),
                views: 0,
            };
            let given = [rules.given()];
            street.extend(streets.last().map_or(&given, |last| &last.boards), round.board_cards)?;
            streets.push(street);
        }
        Ok(streets)
    }

    /// Adds the textures that `cards` more cards make of the `earlier` boards.
    fn extend(&mut self, earlier: &[CardSet], cards: usize) -> Result<()> {
        let too_large = || {
            Error::TooLarge("the game has too many boards for ‹buckets›; deal fewer public cards, or fewer at once".into())
        };
        if earlier.len() as u64 * choose(self.deck.without(earlier[0]).len(), cards) > MAX_DEALS {
            return Err(too_large());
        }
        for &before in earlier {
            for board in
                self.deck.without(before).subsets(cards).into_iter().map(|new| before.union(new))
            {
                let (key, places) = self.classify(board);
                self.starts.entry(key).or_insert_with(|| {
                    let start = self.views;
                    self.boards.push(board);
                    self.views += Texture { start, places }.views();
                    start as u32
                });
                if self.views > MAX_VIEWS {
                    return Err(too_large());
                }
            }
        }
        Ok(())
    }

    fn classify(&self, board: CardSet) -> (Key, [u8; 4]) {
        const LIVE: u16 = 1 << 15;
        let mut dead = [0; 4];
        let live = [0, 1, 2, 3].map(|suit| {
            let ranks = board.ranks_in(suit);
            if ranks.count_ones() >= self.live_from && self.deck.ranks_in(suit) != 0 {
                return ranks | LIVE;
            }
            dead = [
                dead[0] | ranks,
                dead[1] | dead[0] & ranks,
                dead[2] | dead[1] & ranks,
                dead[3] | dead[2] & ranks,
            ];
            0
        });
        let mut sorted = [0; 4];
        let places = [0, 1, 2, 3].map(|suit| {
            let ahead = |&other: &usize| {
                live[other] > live[suit]
                    || live[other] == live[suit] && live[suit] != 0 && other < suit
            };
            let place = (0..4).filter(ahead).count();
            sorted[place] = live[suit];
            place as u8
        });
        ((sorted, dead), places)
    }

    /// The texture of `board`, which must be one that this round can have.
    pub(in crate::poker::abstraction) fn texture(&self, board: CardSet) -> Texture {
        let (key, places) = self.classify(board);
        Texture { start: self.starts[&key] as usize, places }
    }

    pub(in crate::poker::abstraction) fn views(&self) -> usize {
        self.views
    }

    pub(in crate::poker::abstraction) fn boards(&self) -> usize {
        self.boards.len()
    }

    /// A table with an item for each view, which `fill` writes one board at a time, in parallel.
    pub(in crate::poker::abstraction) fn table<T: Clone + Send>(
        &self,
        blank: T,
        fill: impl Fn(CardSet, Texture, &mut [T]) + Sync,
    ) -> Vec<T> {
        let mut table = vec![blank; self.views];
        let mut rest = &mut table[..];
        let mut jobs = Vec::new();
        for &board in &self.boards {
            let texture = self.texture(board);
            let (views, later) = rest.split_at_mut(texture.views());
            jobs.push((board, texture, views));
            rest = later;
        }
        jobs.into_par_iter().for_each(|(board, texture, views)| fill(board, texture, views));
        table
    }
}
