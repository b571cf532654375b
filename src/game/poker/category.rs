//! What players call a hand on a board: its made hand, such as top pair, and its draws.

use super::cards::CardSet;
use super::evaluator;
use super::rules::{Ranking, Rules};

/// The made hands from the strongest down, and then the draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Category {
    StraightFlush,
    Quads,
    FullHouse,
    Flush,
    Straight,
    Set,
    Trips,
    TwoPair,
    Overpair,
    TopPair,
    /// A pocket pair below the board's top card.
    Underpair,
    SecondPair,
    WeakPair,
    /// Before any board.
    PocketPair,
    AceHigh,
    KingHigh,
    NoMadeHand,
    ComboDraw,
    FlushDraw,
    /// Two or more ranks make a straight, so a double gutshot counts.
    OpenEnded,
    Gutshot,
    BackdoorFlushDraw,
}

use Category::*;

const NAMES: [(Category, &str); 22] = [
    (StraightFlush, "straight flush"),
    (Quads, "quads"),
    (FullHouse, "full house"),
    (Flush, "flush"),
    (Straight, "straight"),
    (Set, "set"),
    (Trips, "trips"),
    (TwoPair, "two pair"),
    (Overpair, "overpair"),
    (TopPair, "top pair"),
    (Underpair, "underpair"),
    (SecondPair, "second pair"),
    (WeakPair, "weak pair"),
    (PocketPair, "pocket pair"),
    (AceHigh, "ace high"),
    (KingHigh, "king high"),
    (NoMadeHand, "no made hand"),
    (ComboDraw, "combo draw"),
    (FlushDraw, "flush draw"),
    (OpenEnded, "open-ended straight draw"),
    (Gutshot, "gutshot"),
    (BackdoorFlushDraw, "backdoor flush draw"),
];

const OTHER_NAMES: [(Category, &str); 9] = [
    (Quads, "four of a kind"),
    (SecondPair, "middle pair"),
    (NoMadeHand, "nothing"),
    (NoMadeHand, "air"),
    (OpenEnded, "open-ended"),
    (OpenEnded, "open-ender"),
    (OpenEnded, "oesd"),
    (OpenEnded, "straight draw"),
    (Gutshot, "straight draw"),
];

impl Category {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        NAMES.iter().map(|named| named.0)
    }

    pub(crate) fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    pub(crate) fn is_draw(self) -> bool {
        self > NoMadeHand
    }

    /// The categories that `text` names, if any, in the singular or the plural. A made hand followed
    /// by `+` includes the stronger ones.
    pub(crate) fn read(text: &str) -> Vec<Self> {
        let letters = |text: &str| text.to_lowercase().replace([' ', '-', '_'], "");
        let typed = letters(text.trim());
        let (word, and_better) = typed.strip_suffix('+').map_or((&*typed, false), |w| (w, true));
        let fits = |name: &str| {
            word.strip_prefix(&letters(name)).is_some_and(|end| ["", "s", "es"].contains(&end))
        };
        let named = NAMES.iter().chain(&OTHER_NAMES).filter(|named| fits(named.1));
        match (&named.map(|named| named.0).collect::<Vec<_>>()[..], and_better) {
            (&[least], true) if !least.is_draw() => Self::all().filter(|&c| c <= least).collect(),
            (_, true) => Vec::new(),
            (named, false) => named.to_vec(),
        }
    }
}

impl Rules {
    /// The made hand of `hand` on `board`, and then its draws.
    pub(crate) fn categories(&self, hand: CardSet, board: CardSet) -> Vec<Category> {
        let made = made(self.ranking, hand, board);
        let to_come = self.cards_to_come(board);
        let mut all = vec![made];
        if self.ranking == Ranking::Standard && to_come > 0 && board.len() >= 3 {
            all.extend(draws(made, hand, board, to_come));
        }
        all
    }
}

fn ranks(cards: CardSet) -> u16 {
    (0..4).fold(0, |ranks, suit| ranks | cards.ranks_in(suit))
}

/// Pairs and trips count only as far as the hand makes them, so `AK` on `K77` is top pair.
fn made(ranking: Ranking, hand: CardSet, board: CardSet) -> Category {
    let (all, public, own) = (hand.union(board), ranks(board), ranks(hand));
    let copies = |rank: u8| all.cards().filter(|card| card.rank() == rank).count();
    let has_trips = hand.cards().any(|card| copies(card.rank()) >= 3);
    let (is_pocket_pair, paired) = (hand.len() > own.count_ones() as usize, own & public);
    if let Some(category) = evaluator::beyond_pairs(ranking, ranking.strength(all)) {
        return category;
    }
    match paired.count_ones() {
        _ if has_trips && is_pocket_pair => Set,
        _ if has_trips => Trips,
        2.. => TwoPair,
        1 => match (public >> paired.trailing_zeros()).count_ones() {
            1 => TopPair,
            2 => SecondPair,
            _ => WeakPair,
        },
        _ if is_pocket_pair && public == 0 => PocketPair,
        _ if is_pocket_pair && own > public => Overpair,
        _ if is_pocket_pair => Underpair,
        _ if own >> 12 != 0 => AceHigh,
        _ if own >> 11 != 0 => KingHigh,
        _ => NoMadeHand,
    }
}

fn draws(made: Category, hand: CardSet, board: CardSet, to_come: usize) -> Vec<Category> {
    let all = hand.union(board);
    let suits = (0..4).filter(|&suit| made > Flush && hand.ranks_in(suit) != 0);
    let suited = suits.map(|suit| all.ranks_in(suit).count_ones()).max().unwrap_or(0);
    // A card counts if it makes a better straight with the hand than it would put on the board.
    let straight = |cards, rank: u8| evaluator::best_straight(ranks(cards) | 1 << rank);
    let outs =
        (0..13).filter(|&r| made > Straight && straight(all, r) > straight(board, r)).count();
    let draws = [
        (ComboDraw, suited == 4 && outs > 0),
        (FlushDraw, suited == 4),
        (OpenEnded, outs > 1),
        (Gutshot, outs == 1),
        (BackdoorFlushDraw, suited == 3 && to_come > 1),
    ];
    draws.into_iter().filter_map(|(draw, has)| has.then_some(draw)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::poker::notation::parse_cards;

    #[test]
    fn hands_have_the_names_that_players_give_them() {
        let cards = |text: &str| parse_cards(text).unwrap().into_iter().collect::<CardSet>();
        for (hand, board, names) in [
            ("8d7d", "Td9d6d", "straight flush"),
            ("7s7h", "Kd7d7c", "quads"),
            ("Ks7h", "Kd7d7c", "full house"),
            ("8d7d", "Td9d6h", "straight, flush draw"),
            ("9s9h", "Td9d6h", "set"),
            ("As7h", "Kd7d7c", "trips"),
            ("Ts9h", "Td9d2c", "two pair"),
            ("AsKh", "Kd7d7c", "top pair"),
            ("JsJh", "Td9d2c", "overpair"),
            ("9s9h", "Kd7d7c", "underpair"),
            ("9s8d", "Td9d6h", "second pair, gutshot, backdoor flush draw"),
            ("6s2d", "Td9d6hKc", "weak pair"),
            ("AsKh", "7s7d7c", "ace high"),
            ("As2h", "3c4dKh", "ace high, gutshot"),
            ("KdQd", "Td9d2c", "king high, combo draw, flush draw, gutshot"),
            ("QsJh", "Td9d2c", "no made hand, open-ended straight draw"),
            ("Qs8h", "Td9d6c", "no made hand, open-ended straight draw"),
            ("2s3h", "Td9d8c7c", "no made hand"),
            ("QdJd", "Td9d2c2s3h", "no made hand"),
            ("2s2h", "", "pocket pair"),
        ] {
            let (hand, board) = (cards(hand), cards(board));
            let mut found = vec![made(Ranking::Standard, hand, board)];
            if (3..5).contains(&board.len()) {
                found.extend(draws(found[0], hand, board, 5 - board.len()));
            }
            let found: Vec<_> = found.into_iter().map(Category::name).collect();
            assert_eq!(found.join(", "), names, "{hand} on {board}");
        }
    }

    #[test]
    fn every_name_reads_back_and_no_range_is_taken_for_one() {
        for category in Category::all() {
            assert_eq!(Category::read(category.name()), [category]);
        }
        assert_eq!(Category::read(" Flushes"), [Flush]);
        assert_eq!(Category::read("full_house+"), [StraightFlush, Quads, FullHouse]);
        assert!(["AKs", "TT+", "gutshot+", ""].iter().all(|text| Category::read(text).is_empty()));
    }
}
