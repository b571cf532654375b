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

    /// Where the record made of `head` and `tail` is in `list`. On `None` the caller must append it.
    #[inline(always)]
    pub(super) fn find_or_expect(
        &mut self,
        list: &[f64],
        head: &[f64],
        tail: &[f64],
    ) -> Option<u32> {
        let length = head.len() + tail.len();
        let stored = |index: u32| list[index as usize * length..][..length].split_at(head.len());
        let hash = hash_record((head, tail));
        let found = self.0.find(hash, |&index| stored(index) == (head, tail)).copied();
        if found.is_none() && !self.is_full() {
            let index = (list.len() / length) as u32;
            self.0.insert_unique(hash, index, |&index| hash_record(stored(index)));
        }
        found
    }
}

#[inline(always)]
fn hash_record((head, tail): (&[f64], &[f64])) -> u64 {
    let mut hasher = FxHasher::default();
    // Round numbers differ only in their high bits, which a multiplicative hash would lose.
    let mut write = |number: &f64| hasher.write_u64(number.to_bits().rotate_left(16));
    head.iter().for_each(&mut write);
    tail.iter().for_each(&mut write);
    hasher.finish()
}
