//! The parts of a strategy that were read or solved lately.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use crate::Result;

/// Keeps the latest item that each thread asked for, and older ones while they fit in its room.
pub(in crate::poker) struct Cache<K, T> {
    room: usize,
    state: Mutex<State<K, T>>,
}

struct State<K, T> {
    /// Each with its key and size, the least recently used first.
    items: VecDeque<(K, usize, Arc<T>)>,
    bytes: usize,
    in_use: Vec<(ThreadId, K)>,
}

impl<K: Copy + Eq, T> Cache<K, T> {
    pub(in crate::poker) fn new(room: usize) -> Self {
        let state = State { items: VecDeque::new(), bytes: 0, in_use: Vec::new() };
        Self { room, state: Mutex::new(state) }
    }

    /// The item with this `key`. If it is not kept, `load` gives it and its size.
    pub(in crate::poker) fn get(
        &self,
        key: K,
        load: impl FnOnce() -> Result<(T, usize)>,
    ) -> Result<Arc<T>> {
        let mut state = self.state();
        state.mark(key);
        let place = state.items.iter().rposition(|item| item.0 == key);
        if let Some((_, bytes, item)) = place.and_then(|place| state.items.remove(place)) {
            state.items.push_back((key, bytes, Arc::clone(&item)));
            return Ok(item);
        }
        state.trim(self.room);
        drop(state);
        let (item, bytes) = load()?;
        let (item, mut state) = (Arc::new(item), self.state());
        state.items.push_back((key, bytes, Arc::clone(&item)));
        state.bytes += bytes;
        Ok(item)
    }

    pub(in crate::poker) fn has(&self, key: K) -> bool {
        self.state().items.iter().any(|item| item.0 == key)
    }

    fn state(&self) -> MutexGuard<'_, State<K, T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<K: Copy + Eq, T> State<K, T> {
    fn mark(&mut self, key: K) {
        let this = thread::current().id();
        self.in_use.retain(|&(thread, _)| thread != this);
        // Callers may come and go, so only so many are remembered.
        if self.in_use.len() > rayon::current_num_threads() {
            self.in_use.remove(0);
        }
        self.in_use.push((this, key));
    }

    fn trim(&mut self, room: usize) {
        let Self { items, bytes, in_use } = self;
        items.retain(|&(key, size, _)| {
            let stays = *bytes <= room || in_use.iter().any(|&(_, used)| used == key);
            *bytes -= if stays { 0 } else { size };
            stays
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_item_goes_unless_a_thread_is_at_work_on_it() {
        let cache = Cache::new(25);
        let is_loaded = |key| {
            let mut is_loaded = false;
            let load = || {
                is_loaded = true;
                Ok((key, 10))
            };
            assert_eq!(*cache.get(key, load).unwrap(), key);
            is_loaded
        };
        assert!(thread::scope(|scope| scope.spawn(|| is_loaded(0)).join().unwrap()));
        assert_eq!([1, 2, 3, 2, 0, 1].map(is_loaded), [true, true, true, false, false, true]);
    }
}
