//! Cards, hands, boards and information sets as text.

use std::fmt::{self, Write};

use super::betting::Betting;
use super::cards::{Card, CardSet};
use super::rules::Rules;
use crate::{Error, Result};

pub(crate) const RANKS: &str = "23456789TJQKA";
const SUITS: &str = "cdhs";

#[inline]
pub(crate) fn rank_letter(rank: u8) -> char {
    RANKS.as_bytes()[usize::from(rank)].into()
}

/// Takes a rank off the front of `text`: either case, and `10` for `T`.
pub(crate) fn take_rank(text: &mut &str) -> Option<u8> {
    let (letter, rest) = match text.strip_prefix("10") {
        Some(rest) => ('T', rest),
        None => (text.chars().next()?.to_ascii_uppercase(), text.get(1..)?),
    };
    let rank = RANKS.find(letter)?;
    *text = rest;
    Some(rank as u8)
}

/// Takes a suit off the front of `text`: a letter in either case, or a suit symbol.
pub(crate) fn take_suit(text: &mut &str) -> Option<u8> {
    let mut rest = text.chars();
    let letter = rest.next()?.to_ascii_lowercase();
    let suit = ["c♣♧", "d♦♢", "h♥♡", "s♠♤"].iter().position(|names| names.contains(letter))?;
    // Emoji keyboards follow a symbol with a variation selector.
    *text = rest.as_str().trim_start_matches(['\u{fe0e}', '\u{fe0f}']);
    Some(suit as u8)
}

/// Reads distinct cards in the order given, such as `Td9d6h`, `10D 9D 6H` or `[Td, 9d, 6h] [2c]`.
pub(crate) fn parse_cards(text: &str) -> Result<Vec<Card>> {
    let refuse = |cause: String| Error::Invalid(format!("cards {text:?}: {cause}"));
    let mut cards = Vec::new();
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || ",;/|-[]".contains(c));
        if rest.is_empty() {
            return Ok(cards);
        }
        let start = rest;
        let Some((rank, suit)) = take_rank(&mut rest).zip(take_suit(&mut rest)) else {
            let found: String = start.chars().take(2).collect();
            return Err(refuse(format!(
                "{found:?} is no card; write a rank ({RANKS}) and then a suit ({SUITS}), as in Td"
            )));
        };
        let card = Card::new(rank, suit);
        if cards.contains(&card) {
            return Err(refuse(format!("{card} appears twice")));
        }
        cards.push(card);
    }
}

impl CardSet {
    /// The cards from the highest down; within a rank, in the order `shdc`.
    pub(crate) fn high_first(self) -> impl Iterator<Item = Card> {
        let mut rest: u64 = self.cards().map(|card| 1 << card.0).sum();
        std::iter::from_fn(move || {
            let top = rest.checked_ilog2()?;
            rest ^= 1 << top;
            Some(Card(top as u8))
        })
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(rank_letter(self.rank()))?;
        f.write_char(SUITS.as_bytes()[usize::from(self.suit())].into())
    }
}

impl fmt::Display for CardSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.high_first().try_for_each(|card| card.fmt(f))
    }
}

impl Rules {
    /// Appends the key `history:hand:board`, where `dealt` holds each round's new public cards.
    /// A given board comes first, written as hold'em would have dealt it.
    pub(crate) fn write_infoset(
        &self,
        betting: &Betting,
        hand: CardSet,
        dealt: &[CardSet],
        key: &mut String,
    ) {
        let (flop, later) = self.board.split_at(self.board.len().min(3));
        let flop: CardSet = flop.iter().copied().collect();
        let dealt = dealt.iter().flat_map(|cards| cards.high_first());
        betting.write_history(key);
        // Writing to a string cannot fail.
        let _ = write!(key, ":{hand}:");
        for card in flop.high_first().chain(later.iter().copied()).chain(dealt) {
            let _ = write!(key, "{card}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cards_are_read_as_people_type_them() {
        let expected = [Card::new(8, 1), Card::new(7, 1), Card::new(4, 2)];
        for text in ["Td9d6h", "10D 9D 6H", " td, 9d, 6h ", "[T♦️ 9♦ 6♥]", "Td-9d-6h"] {
            assert_eq!(parse_cards(text).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn every_card_reads_back_and_sets_print_high_first() {
        for card in (0..52).map(Card) {
            assert_eq!(parse_cards(&card.to_string()).unwrap(), [card]);
        }
        let cards: CardSet = parse_cards("2s Ac Kd As").unwrap().into_iter().collect();
        assert_eq!(cards.to_string(), "AsAcKd2s");
    }

    #[test]
    fn bad_cards_are_named() {
        for (text, cause) in
            [("AsAS", "As appears twice"), ("As1d", "\"1d\""), ("AsK", "\"K\""), ("é", "\"é\"")]
        {
            assert!(parse_cards(text).unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
