//! Suit symmetry: the renamings of suits that change nothing.

use super::cards::CardSet;
use super::rules::{Range, Rules};

/// A renaming of the suits: suit `s` becomes `self.0[s]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SuitSwap([u8; 4]);

/// The 24 renamings, the identity first.
const SWAPS: [SuitSwap; 24] = {
    let mut swaps = [SuitSwap([0; 4]); 24];
    let (mut code, mut found) = (0u32, 0);
    while code < 256 {
        let [a, b, c, d] = [code >> 6, code >> 4 & 3, code >> 2 & 3, code & 3];
        if 1 << a | 1 << b | 1 << c | 1 << d == 15 {
            swaps[found] = SuitSwap([a as u8, b as u8, c as u8, d as u8]);
            found += 1;
        }
        code += 1;
    }
    swaps
};

impl SuitSwap {
    pub(crate) const IDENTITY: Self = SWAPS[0];

    pub(crate) fn apply(self, cards: CardSet) -> CardSet {
        let moved = |suit: u8| u64::from(cards.ranks_in(suit)) << (16 * self.0[usize::from(suit)]);
        CardSet(moved(0) | moved(1) | moved(2) | moved(3))
    }

    /// This renaming, followed by `next`.
    pub(crate) fn then(self, next: Self) -> Self {
        Self(self.0.map(|suit| next.0[usize::from(suit)]))
    }

    pub(crate) fn preserves(self, range: &Range) -> bool {
        range.iter().all(|(&hand, weight)| range.get(&self.apply(hand)) == Some(weight))
    }
}

/// A group of suit renamings, as one bit for each of the 24.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SuitGroup(u32);

impl SuitGroup {
    pub(crate) const ALL: Self = Self((1 << 24) - 1);
    pub(crate) const TRIVIAL: Self = Self(1);

    /// The renamings that preserve the deck, the given board and every range.
    pub(crate) fn of(rules: &Rules) -> Self {
        Self::ALL
            .fixing(rules.deck)
            .fixing(rules.given())
            .filter(|swap| rules.ranges.iter().flatten().all(|range| swap.preserves(range)))
    }

    /// The members for which `keeps` holds. It must test that they preserve something, or the
    /// result is no group.
    pub(crate) fn filter(self, mut keeps: impl FnMut(SuitSwap) -> bool) -> Self {
        Self(self.members().filter(|&i| keeps(SWAPS[i])).map(|i| 1 << i).sum())
    }

    /// The members that map `cards` to themselves.
    pub(crate) fn fixing(self, cards: CardSet) -> Self {
        self.filter(|swap| swap.apply(cards) == cards)
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(crate) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub(crate) fn swaps(self) -> impl Iterator<Item = SuitSwap> + Clone {
        self.members().map(|i| SWAPS[i])
    }

    /// The least image of `cards`, which stands for all of them, and a renaming that gives it.
    pub(crate) fn canonical(self, cards: CardSet) -> (CardSet, SuitSwap) {
        let images = self.swaps().map(|swap| (swap.apply(cards), swap));
        images.min_by_key(|&(image, _)| image).unwrap_or((cards, SuitSwap::IDENTITY))
    }

    /// How many images `cards` has, if it is the least of them.
    pub(crate) fn orbit_if_canonical(self, cards: CardSet) -> Option<usize> {
        let mut fixed = 0;
        for image in self.swaps().map(|swap| swap.apply(cards)) {
            if image < cards {
                return None;
            }
            fixed += usize::from(image == cards);
        }
        Some(self.len() / fixed)
    }

    fn members(self) -> impl Iterator<Item = usize> + Clone {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let index = rest.trailing_zeros() as usize;
            rest &= rest.checked_sub(1)?;
            Some(index)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DECK: CardSet = CardSet(0x1fff_1fff_1fff_1fff);

    // 169 starting hands and 1,755 flops are the standard counts for hold'em.
    #[test]
    fn orbits_have_the_published_counts_and_cover_the_deck() {
        for (size, classes, sets) in [(2, 169, 1326), (3, 1755, 22100)] {
            let subsets = DECK.subsets(size).into_iter();
            let orbits: Vec<_> =
                subsets.filter_map(|cards| SuitGroup::ALL.orbit_if_canonical(cards)).collect();
            assert_eq!((orbits.len(), orbits.iter().sum::<usize>()), (classes, sets));
        }
    }

    #[test]
    fn composing_swaps_equals_applying_them_in_turn() {
        let cards = CardSet(0x0001_0002_0004_0008);
        for (first, second) in SWAPS.iter().flat_map(|a| SWAPS.iter().map(move |b| (*a, *b))) {
            assert_eq!(first.then(second).apply(cards), second.apply(first.apply(cards)));
        }
    }
}
