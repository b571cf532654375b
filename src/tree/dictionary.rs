//! Stores repeated records of numbers once.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

/// An index over the first records of a list, which are all of one length.
///
/// It stops growing at a fixed size: if that many records differ, few of the rest will repeat.
#[derive(Default)]
pub(super) struct Dictionary(HashTable<u32>);

impl Dictionary {
    const CAPACITY: usize = 50_000;

    pub(super) fn is_full(&self) -> bool {
        self.0.len() >= Self::CAPACITY
    }

    /// Where `record` is in `list`. On `None` the caller must append it.
    #[inline]
    pub(super) fn find_or_expect(&mut self, list: &[f64], record: &[f64]) -> Option<u32> {
        let stored = |index: u32| &list[index as usize * record.len()..][..record.len()];
        let hash = hash_record(record);
        let found = self.0.find(hash, |&index| stored(index) == record).copied();
        if found.is_none() && !self.is_full() {
            let index = (list.len() / record.len()) as u32;
            self.0.insert_unique(hash, index, |&index| hash_record(stored(index)));
        }
        found
    }
}

#[inline]
fn hash_record(record: &[f64]) -> u64 {
    let mut hasher = FxHasher::default();
    for number in record {
        // Round numbers differ only in their high bits, which a multiplicative hash would lose.
        hasher.write_u64(number.to_bits() ^ (number.to_bits() >> 40));
    }
    hasher.finish()
}
