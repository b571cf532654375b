//! Hand strength, from bit operations on the four suits' ranks. There are no tables to build.
//!
//! A strength is `category << 26 | main ranks << 13 | kickers`, where a set of ranks is 13 bits.
//! Sets of equal size compare as poker compares them: by their highest differing rank.

use super::cards::CardSet;
use super::category::Category;
use super::rules::Ranking;

const HIGH_CARD: u32 = 0;
const PAIR: u32 = 1;
const TWO_PAIR: u32 = 2;
const TRIPS: u32 = 3;
const STRAIGHT: u32 = 4;
const FLUSH: u32 = 5;
const FULL_HOUSE: u32 = 6;
const QUADS: u32 = 7;
const STRAIGHT_FLUSH: u32 = 8;

impl Ranking {
    /// The strength of the best hand among 1 to 10 `cards`. Higher wins; equal ties.
    #[inline]
    pub(crate) fn strength(self, cards: CardSet) -> u32 {
        match self {
            Self::Standard => standard(cards),
            Self::ThreeCard => three_card(cards),
        }
    }
}

/// The category of a `strength`, unless it is trips, pairs or a high card.
pub(super) fn beyond_pairs(ranking: Ranking, strength: u32) -> Option<Category> {
    match (ranking, strength >> 26) {
        (Ranking::Standard, STRAIGHT_FLUSH) | (Ranking::ThreeCard, 5) => {
            Some(Category::StraightFlush)
        }
        (Ranking::Standard, QUADS) => Some(Category::Quads),
        (Ranking::Standard, FULL_HOUSE) => Some(Category::FullHouse),
        (Ranking::Standard, FLUSH) | (Ranking::ThreeCard, 2) => Some(Category::Flush),
        (Ranking::Standard, STRAIGHT) | (Ranking::ThreeCard, 3) => Some(Category::Straight),
        _ => None,
    }
}

/// The strength of the best straight among a set of `ranks`, or 0.
pub(super) fn best_straight(ranks: u16) -> u32 {
    straight(STRAIGHT, ranks.into(), 5)
}

/// The ranks held at least once, twice, three and four times.
struct Multiples {
    once: u32,
    twice: u32,
    thrice: u32,
    four_times: u32,
}

impl Multiples {
    #[inline]
    fn of(cards: CardSet) -> Self {
        let [c, d, h, s] = suits(cards);
        Self {
            once: c | d | h | s,
            twice: (c & d) | (h & s) | ((c | d) & (h | s)),
            thrice: (c & d & (h | s)) | (h & s & (c | d)),
            four_times: c & d & h & s,
        }
    }
}

#[inline]
fn standard(cards: CardSet) -> u32 {
    let ranks = Multiples::of(cards);
    let unsuited = if ranks.thrice != 0 { with_trips(&ranks) } else { without_trips(&ranks) };
    let unsuited = unsuited.max(straight(STRAIGHT, ranks.once, 5));
    if !has_five_of_a_suit(cards) {
        return unsuited;
    }
    let suited = |suit| pack(FLUSH, highest(suit, 5), 0).max(straight(STRAIGHT_FLUSH, suit, 5));
    suits(cards)
        .into_iter()
        .filter(|suit| suit.count_ones() >= 5)
        .map(suited)
        .fold(unsuited, u32::max)
}

#[inline]
fn with_trips(ranks: &Multiples) -> u32 {
    if ranks.four_times != 0 {
        let quads = top(ranks.four_times);
        return pack(QUADS, quads, top(ranks.once ^ quads));
    }
    let trips = top(ranks.thrice);
    match ranks.twice ^ trips {
        0 => pack(TRIPS, trips, highest(ranks.once ^ trips, 2)),
        pairs => pack(FULL_HOUSE, trips, top(pairs)),
    }
}

#[inline]
fn without_trips(ranks: &Multiples) -> u32 {
    let pairs = highest(ranks.twice, 2);
    let rest = ranks.once ^ pairs;
    if pairs == 0 {
        pack(HIGH_CARD, 0, highest(rest, 5))
    } else if pairs.is_power_of_two() {
        pack(PAIR, pairs, highest(rest, 3))
    } else {
        pack(TWO_PAIR, pairs, top(rest))
    }
}

fn three_card(cards: CardSet) -> u32 {
    let [high_card, pair, flush, run, trips, straight_flush] = [0, 1, 2, 3, 4, 5];
    let ranks = Multiples::of(cards);
    let unsuited = match (top(ranks.thrice), top(ranks.twice)) {
        (0, 0) => pack(high_card, 0, highest(ranks.once, 3)),
        (0, rank) => pack(pair, rank, top(ranks.once ^ rank)),
        (rank, _) => pack(trips, rank, 0),
    };
    let unsuited = unsuited.max(straight(run, ranks.once, 3));
    let suited = |suit| pack(flush, highest(suit, 3), 0).max(straight(straight_flush, suit, 3));
    suits(cards)
        .into_iter()
        .filter(|suit| suit.count_ones() >= 3)
        .map(suited)
        .fold(unsuited, u32::max)
}

#[inline]
fn suits(cards: CardSet) -> [u32; 4] {
    [0, 1, 2, 3].map(|suit| u32::from(cards.ranks_in(suit)))
}

#[inline]
fn pack(category: u32, main: u32, kickers: u32) -> u32 {
    category << 26 | main << 13 | kickers
}

/// The strength of the highest run of `length` ranks, the ace counting at both ends, or 0.
#[inline]
fn straight(category: u32, ranks: u32, length: u32) -> u32 {
    let ranks = ranks << 1 | ranks >> 12;
    let starts = (1..length).fold(ranks, |starts, step| starts & ranks >> step);
    if starts == 0 { 0 } else { pack(category, top(starts), 0) }
}

/// The highest rank of a set, or the empty set.
#[inline]
fn top(ranks: u32) -> u32 {
    ranks & 1 << (ranks | 1).ilog2()
}

#[inline]
fn highest(ranks: u32, count: u32) -> u32 {
    ranks ^ (0..count).fold(ranks, |rest, _| rest ^ top(rest))
}

/// Counts the four suits at once, since the baseline instruction set has no population count.
#[inline]
fn has_five_of_a_suit(cards: CardSet) -> bool {
    let twos = cards.0 - (cards.0 >> 1 & 0x5555_5555_5555_5555);
    let fours = (twos & 0x3333_3333_3333_3333) + (twos >> 2 & 0x3333_3333_3333_3333);
    let bytes = (fours + (fours >> 4)) & 0x0f0f_0f0f_0f0f_0f0f;
    let counts = (bytes + (bytes >> 8)) & 0x00ff_00ff_00ff_00ff;
    (counts + 0x000b_000b_000b_000b) & 0x0010_0010_0010_0010 != 0
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand::SeedableRng;
    use rand::seq::SliceRandom;
    use rand_chacha::ChaCha8Rng;

    use super::super::cards::Card;
    use super::*;

    fn deck() -> CardSet {
        (0..52).map(Card).collect()
    }

    fn count_categories<const N: usize>(ranking: Ranking, size: usize) -> [u64; N] {
        fn visit(below: u8, left: usize, cards: CardSet, seen: &mut impl FnMut(CardSet)) {
            for card in 0..below {
                match left {
                    1 => seen(cards.with(Card(card))),
                    _ => visit(card, left - 1, cards.with(Card(card)), seen),
                }
            }
        }
        let mut counts = [0; N];
        visit(52, size, CardSet::EMPTY, &mut |cards| {
            counts[(ranking.strength(cards) >> 26) as usize] += 1;
        });
        counts
    }

    #[test]
    fn five_card_hands_rank_as_in_aya_poker() {
        let mut theirs_by_ours = BTreeMap::new();
        let cards: Vec<aya_poker::base::Card> = (0..52)
            .map(|card| {
                let rank = b"23456789TJQKA"[card / 4] as char;
                format!("{rank}{}", b"cdhs"[card % 4] as char).parse().unwrap()
            })
            .collect();
        for hand in deck().subsets(5) {
            let theirs = hand.cards().map(|card| &cards[card.0 as usize]).collect();
            let theirs = aya_poker::poker_rank(&theirs);
            let ours = Ranking::Standard.strength(hand);
            assert_eq!(*theirs_by_ours.entry(ours).or_insert(theirs), theirs);
        }
        assert_eq!(theirs_by_ours.len(), 7462);
        assert!(theirs_by_ours.values().is_sorted_by(|lower, higher| lower < higher));
    }

    /// The standard frequencies of seven-card poker hands, from high card up.
    #[test]
    fn seven_card_hands_fall_into_the_known_categories() {
        let known = [
            23_294_460, 58_627_800, 31_433_400, 6_461_620, 6_180_020, 4_047_644, 3_473_184,
            224_848, 41_584,
        ];
        assert_eq!(count_categories(Ranking::Standard, 7), known);
    }

    /// The standard frequencies of three-card poker hands, from high card up.
    #[test]
    fn three_card_hands_fall_into_the_known_categories() {
        assert_eq!(count_categories(Ranking::ThreeCard, 3), [16_440, 3744, 1096, 720, 52, 48]);
    }

    #[test]
    fn many_cards_are_worth_their_best_subset() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for trial in 0..6000 {
            // Short decks make the rare categories common.
            let step = 1 + trial % 2;
            let mut cards: Vec<_> = (trial as u8 % 32..52).step_by(step).map(Card).collect();
            cards.shuffle(&mut random);
            let cards: CardSet = cards.into_iter().take(6 + trial % 5).collect();
            for (ranking, size) in [(Ranking::Standard, 5), (Ranking::ThreeCard, 3)] {
                let best = cards.subsets(size).into_iter().map(|hand| ranking.strength(hand)).max();
                assert_eq!(Some(ranking.strength(cards)), best);
            }
        }
    }

    #[test]
    fn few_cards_make_no_straight_or_flush() {
        let strength =
            |cards: &[u8]| Ranking::Standard.strength(cards.iter().map(|&c| Card(c)).collect());
        assert!(strength(&[0, 1]) > strength(&[48, 44, 40, 36]));
        assert!(strength(&[48]) > strength(&[44]));
        assert_eq!(strength(&[48, 44]), strength(&[49, 46]));
    }
}
