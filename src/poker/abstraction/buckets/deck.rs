//! Dealing random cards.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::game::poker::cards::{Card, CardSet};

/// Cards to draw from without replacement.
#[derive(Clone)]
pub(in crate::poker::abstraction) struct Deck {
    cards: [Card; 52],
    size: usize,
    drawn: usize,
}

impl Deck {
    pub(in crate::poker::abstraction) fn new(set: CardSet) -> Self {
        let mut cards = [Card(0); 52];
        cards.iter_mut().zip(set.cards()).for_each(|(place, card)| *place = card);
        Self { cards, size: set.len(), drawn: 0 }
    }

    pub(in crate::poker::abstraction) fn draw(
        &mut self,
        count: usize,
        random: &mut ChaCha8Rng,
    ) -> CardSet {
        let draw = |_| {
            let chosen = random.random_range(self.drawn as u32..self.size as u32);
            self.cards.swap(self.drawn, chosen as usize);
            self.drawn += 1;
            self.cards[self.drawn - 1]
        };
        (0..count).map(draw).collect()
    }
}
