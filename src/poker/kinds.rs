//! Hands in buckets, as the entrants of a [`Ladder`].

use rustc_hash::FxHashMap;

use super::ladder::{Entrant, Ladder};
use crate::game::poker::cards::CardSet;

/// Numbers the buckets that are met, so that no rates are worked out for the rest.
#[derive(Default)]
pub(crate) struct Kinds {
    /// The bucket of each kind.
    pub buckets: Vec<u16>,
    numbers: FxHashMap<u16, u16>,
}

impl Kinds {
    /// A ladder of those two-card `hands`, in their `buckets`, that have a `rank`. `place` is told
    /// the index and the kind of each.
    pub(crate) fn ladder(
        &mut self,
        (hands, buckets): (&[CardSet], &[u32]),
        rank: impl Fn(CardSet) -> Option<u32>,
        mut place: impl FnMut(usize, u16) -> u16,
    ) -> Ladder {
        let mut keys = Vec::with_capacity(hands.len());
        for (index, (&hand, &bucket)) in (0..).zip(hands.iter().zip(buckets)) {
            keys.extend(
                rank(hand).map(|rank| u64::from(rank) << 32 | u64::from(bucket) << 16 | index),
            );
        }
        keys.sort_unstable();
        let mut entrants = Vec::with_capacity(keys.len());
        for equals in keys.chunk_by(|one, next| one >> 16 == next >> 16) {
            let (rank, kind) = ((equals[0] >> 32) as u32, self.of((equals[0] >> 16) as u16));
            entrants.extend(equals.iter().map(|&key| {
                let index = usize::from(key as u16);
                let tags = [hands[index].0.trailing_zeros() as u8, hands[index].0.ilog2() as u8];
                Entrant { rank, kind, tags, place: place(index, kind) }
            }));
        }
        Ladder::new(&entrants)
    }

    fn of(&mut self, bucket: u16) -> u16 {
        *self.numbers.entry(bucket).or_insert_with(|| {
            self.buckets.push(bucket);
            self.buckets.len() as u16 - 1
        })
    }
}
