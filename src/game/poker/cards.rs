//! Cards and sets of cards.

/// One of 52 cards: `4 * rank + suit`, with ranks `23456789TJQKA` and suits `cdhs` from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Card(pub u8);

impl Card {
    pub(crate) fn new(rank: u8, suit: u8) -> Self {
        Self(4 * rank + suit)
    }

    pub(crate) fn rank(self) -> u8 {
        self.0 / 4
    }

    pub(crate) fn suit(self) -> u8 {
        self.0 % 4
    }

    fn bit(self) -> u64 {
        1 << (16 * self.suit() + self.rank())
    }
}

/// A set of cards. Each suit owns 16 bits, clubs lowest, with the deuce in its lowest bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CardSet(pub u64);

impl CardSet {
    pub(crate) const EMPTY: Self = Self(0);

    pub(crate) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub(crate) fn with(self, card: Card) -> Self {
        Self(self.0 | card.bit())
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn contains(self, card: Card) -> bool {
        self.0 & card.bit() != 0
    }

    pub(crate) fn includes(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// The ranks held in `suit`, as 13 bits.
    pub(crate) fn ranks_in(self, suit: u8) -> u16 {
        (self.0 >> (16 * suit)) as u16
    }

    /// The cards, in the order of their bits.
    pub(crate) fn cards(self) -> impl Iterator<Item = Card> + Clone {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let bit = rest.trailing_zeros() as u8;
            rest &= rest.checked_sub(1)?;
            Some(Card::new(bit % 16, bit / 16))
        })
    }

    /// Every subset of `size` cards, in rising order of their bits.
    pub(crate) fn subsets(self, size: usize) -> Vec<Self> {
        fn grow(below: &[Card], size: usize, chosen: CardSet, all: &mut Vec<CardSet>) {
            if size == 0 {
                return all.push(chosen);
            }
            for top in size - 1..below.len() {
                grow(&below[..top], size - 1, chosen.with(below[top]), all);
            }
        }
        let mut all = Vec::new();
        grow(&self.cards().collect::<Vec<_>>(), size, Self::EMPTY, &mut all);
        all
    }
}

impl FromIterator<Card> for CardSet {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Self {
        cards.into_iter().fold(Self::EMPTY, Self::with)
    }
}
