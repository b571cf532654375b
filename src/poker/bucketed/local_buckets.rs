//! The buckets that occur on some boards.

use rustc_hash::FxHashMap;

use crate::game::poker::cards::CardSet;
use crate::poker::kernel::bucket_showdown::{BucketShowdown, RankedHand};

/// Gives each bucket that is met a *local* number, so that nothing is worked out for the rest.
#[derive(Default)]
pub(in crate::poker) struct LocalBuckets {
    /// The bucket of each local one.
    pub buckets: Vec<u16>,
    numbers: FxHashMap<u16, u16>,
}

impl LocalBuckets {
    /// The showdown of those two-card `hands`, in their `buckets`, that have a `strength`. `index` is
    /// told each one's position and local bucket, and says where its reach and values lie.
    pub(in crate::poker) fn showdown(
        &mut self,
        hands: &[CardSet],
        buckets: &[u32],
        strength: impl Fn(CardSet) -> Option<u32>,
        mut index: impl FnMut(usize, u16) -> u16,
    ) -> BucketShowdown {
        let mut keys = Vec::with_capacity(hands.len());
        for (at, (&hand, &bucket)) in (0..).zip(hands.iter().zip(buckets)) {
            keys.extend(
                strength(hand).map(|of| u64::from(of) << 32 | u64::from(bucket) << 16 | at),
            );
        }
        keys.sort_unstable();
        let mut ranked = Vec::with_capacity(keys.len());
        for equals in keys.chunk_by(|one, next| one >> 16 == next >> 16) {
            let (strength, bucket) = ((equals[0] >> 32) as u32, self.of((equals[0] >> 16) as u16));
            ranked.extend(equals.iter().map(|&key| {
                let at = usize::from(key as u16);
                let cards = [hands[at].0.trailing_zeros() as u8, hands[at].0.ilog2() as u8];
                RankedHand { strength, bucket, cards, index: index(at, bucket) }
            }));
        }
        BucketShowdown::new(&ranked)
    }

    fn of(&mut self, bucket: u16) -> u16 {
        *self.numbers.entry(bucket).or_insert_with(|| {
            self.buckets.push(bucket);
            self.buckets.len() as u16 - 1
        })
    }
}
