//! Dealing random cards.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::Abstraction;
use super::sampler::Deal;
use crate::game::poker::betting::MAX_ROUNDS;
use crate::game::poker::cards::{Card, CardSet};
use crate::game::poker::rules::Rules;

/// The deals that share a board, whose look-up would otherwise take a third of the training.
const DEALS_A_BOARD: usize = 8;

/// Cards to draw from without replacement.
#[derive(Clone)]
pub(super) struct Deck {
    cards: [Card; 52],
    size: usize,
    drawn: usize,
}

impl Deck {
    pub(super) fn new(set: CardSet) -> Self {
        let mut cards = [Card(0); 52];
        cards.iter_mut().zip(set.cards()).for_each(|(place, card)| *place = card);
        Self { cards, size: set.len(), drawn: 0 }
    }

    /// Two random hands, which stay in the deck.
    fn peek_hands(&mut self, random: &mut ChaCha8Rng) -> [CardSet; 2] {
        let hands = [self.draw(2, random), self.draw(2, random)];
        self.drawn -= 4;
        hands
    }

    pub(super) fn draw(&mut self, count: usize, random: &mut ChaCha8Rng) -> CardSet {
        let draw = |_| {
            let chosen = random.random_range(self.drawn as u32..self.size as u32);
            self.cards.swap(self.drawn, chosen as usize);
            self.drawn += 1;
            self.cards[self.drawn - 1]
        };
        (0..count).map(draw).collect()
    }
}

pub(super) struct Dealer {
    /// With ranges, every pair of hands that they allow, after the running sum of their weights.
    pairs: Vec<(f64, [CardSet; 2])>,
}

impl Dealer {
    pub(super) fn new(rules: &Rules) -> Self {
        let (mut pairs, mut sum) = (Vec::new(), 0.0);
        let seconds = if rules.has_ranges() { rules.hands(1) } else { Vec::new() };
        for (first, weight) in rules.hands(0) {
            for &(second, other_weight) in seconds.iter().filter(|second| !second.0.overlaps(first))
            {
                sum += weight * other_weight;
                pairs.push((sum, [first, second]));
            }
        }
        Self { pairs }
    }

    /// Fills `deals` with `count` of them.
    pub(super) fn deal(
        &self,
        abstraction: &Abstraction,
        count: usize,
        random: &mut ChaCha8Rng,
        deals: &mut Vec<Deal>,
    ) {
        let rules = abstraction.rules();
        deals.clear();
        while deals.len() < count {
            let ranged = self.draw_pair(random);
            let held = ranged.map_or(CardSet::EMPTY, |[first, second]| first.union(second));
            let mut deck = Deck::new(rules.undealt().without(held));
            let (mut board, mut rounds) = (rules.given(), [None; MAX_ROUNDS]);
            for (index, round) in rules.rounds.iter().enumerate() {
                board = board.union(deck.draw(round.board_cards, random));
                rounds[index] = Some(abstraction.on(index, board));
            }
            for _ in 0..if ranged.is_some() { 1 } else { DEALS_A_BOARD } {
                let [first, second] = ranged.unwrap_or_else(|| deck.peek_hands(random));
                let strength = |hand: CardSet| rules.ranking.strength(hand.union(board));
                let mut buckets = [[0; 2]; MAX_ROUNDS];
                for (buckets, round) in buckets.iter_mut().zip(rounds.iter().flatten()) {
                    *buckets = [round.of(first), round.of(second)];
                }
                deals.push(Deal {
                    buckets,
                    outcome: f32::from(strength(first).cmp(&strength(second)) as i8),
                });
            }
        }
    }

    fn draw_pair(&self, random: &mut ChaCha8Rng) -> Option<[CardSet; 2]> {
        let (last, others) = self.pairs.split_last()?;
        let target = last.0 * random.random::<f64>();
        Some(self.pairs[others.partition_point(|pair| pair.0 <= target)].1)
    }
}
