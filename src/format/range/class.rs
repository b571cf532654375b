//! The classes of hands that a range string names: `AA`, `AKs`, `AKo`, `AK` and `AhKh`.

use std::fmt;

use super::Step;
use crate::game::poker::cards::{Card, CardSet};
use crate::game::poker::notation::{rank_letter, take_rank, take_suit};

const ACE: u8 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Class {
    pub high: u8,
    pub low: u8,
    pub suits: Suits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Suits {
    Any,
    Same,
    Different,
    /// The suits of the high card and the low card.
    Exactly(u8, u8),
}

impl Class {
    /// Classes that hold every hand once.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..=ACE).flat_map(|high| (0..=high).map(move |low| Self { high, low, suits: Suits::Any }))
    }

    /// Takes a class off the front of `text`. Its ranks may come in either order.
    pub(super) fn take(text: &mut &str) -> Step<Self> {
        let no_hand = || "it is no hand; write one as in AA, AKs, AKo, AK or AhKh".to_owned();
        let first = take_rank(text).ok_or_else(no_hand)?;
        if let Some(suit) = take_suit(text) {
            *text = text.trim_start();
            let second = take_rank(text).zip(take_suit(text)).ok_or_else(no_hand)?;
            return Self::exactly(Card::new(first, suit), Card::new(second.0, second.1));
        }
        let second = take_rank(text).ok_or_else(no_hand)?;
        let marks = [(['s', 'S'], Suits::Same), (['o', 'O'], Suits::Different)];
        let marked =
            marks.iter().find_map(|&(mark, suits)| Some((text.strip_prefix(mark)?, suits)));
        let (rest, suits) = marked.unwrap_or((text, Suits::Any));
        if first == second && suits != Suits::Any {
            return Err("a pair takes no `s` or `o`".into());
        }
        *text = rest;
        Ok(Self { high: first.max(second), low: first.min(second), suits })
    }

    fn exactly(first: Card, second: Card) -> Step<Self> {
        if first == second {
            return Err(format!("{first} appears twice"));
        }
        let (high, low) = (first.max(second), first.min(second));
        Ok(Self {
            high: high.rank(),
            low: low.rank(),
            suits: Suits::Exactly(high.suit(), low.suit()),
        })
    }

    fn gap(self) -> u8 {
        self.high - self.low
    }

    /// What `+` means: pairs and connectors rise whole, and otherwise the kicker rises.
    pub(super) fn and_above(self) -> Vec<Self> {
        if self.gap() <= 1 { self.rising_to(ACE) } else { self.kickers_to(self.high - 1) }
    }

    /// The classes from this one to `other`, in either direction.
    pub(super) fn span(mut self, other: Self) -> Step<Vec<Self>> {
        // In `JT-76s`, one suffix serves both ends.
        if self.suits == Suits::Any
            && self.gap() > 0
            && matches!(other.suits, Suits::Same | Suits::Different)
        {
            self.suits = other.suits;
        }
        let (bottom, top) = if self.low <= other.low { (self, other) } else { (other, self) };
        if self.suits != other.suits {
            Err("its ends differ in suits; mark both alike, as in A5s-A2s".into())
        } else if self.gap() == other.gap() {
            Ok(bottom.rising_to(top.high))
        } else if self.high == other.high && top.gap() > 0 {
            Ok(bottom.kickers_to(top.low))
        } else {
            Err("its ends must share the top card (A5s-A2s) or the gap (QQ-88, T9s-54s)".into())
        }
    }

    fn rising_to(self, top: u8) -> Vec<Self> {
        (self.high..=top).map(|high| Self { high, low: high - self.gap(), ..self }).collect()
    }

    fn kickers_to(self, top: u8) -> Vec<Self> {
        (self.low..=top).map(|low| Self { low, ..self }).collect()
    }

    pub(super) fn hands(self) -> impl Iterator<Item = CardSet> + Clone {
        let cards = (0..16)
            .rev()
            .map(move |suits| [Card::new(self.high, suits / 4), Card::new(self.low, suits % 4)]);
        let belongs = move |&[high, low]: &[Card; 2]| match self.suits {
            Suits::Any => high > low,
            Suits::Same => high.suit() == low.suit(),
            Suits::Different => high.suit() != low.suit(),
            Suits::Exactly(first, second) => (high.suit(), low.suit()) == (first, second),
        };
        cards.filter(belongs).map(CardSet::from_iter)
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (high, low) = (rank_letter(self.high), rank_letter(self.low));
        match self.suits {
            Suits::Any => write!(f, "{high}{low}"),
            Suits::Same => write!(f, "{high}{low}s"),
            Suits::Different => write!(f, "{high}{low}o"),
            Suits::Exactly(..) => self.hands().try_for_each(|hand| hand.fmt(f)),
        }
    }
}
