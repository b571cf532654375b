//! Hands in buckets, as the entrants of a [`Ladder`](super::ladder::Ladder).

use rustc_hash::FxHashMap;

use crate::game::poker::cards::CardSet;

/// Numbers the buckets that are met, so that no rates are worked out for the rest.
#[derive(Default)]
pub(crate) struct Kinds {
    /// The bucket of each kind.
    pub buckets: Vec<u16>,
    numbers: FxHashMap<u16, u16>,
}

impl Kinds {
    pub(crate) fn of(&mut self, bucket: u16) -> u16 {
        *self.numbers.entry(bucket).or_insert_with(|| {
            self.buckets.push(bucket);
            self.buckets.len() as u16 - 1
        })
    }
}

/// A tag for each card of a two-card hand.
pub(crate) fn tags_of(hand: CardSet) -> [u8; 2] {
    [hand.0.trailing_zeros() as u8, hand.0.ilog2() as u8]
}
