//! The chunks of a checkpoint that were read lately.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use crate::Result;

/// Keeps the latest item that each thread asked for, and older ones while they fit in its room.
pub(super) struct Cache<T> {
    room: usize,
    state: Mutex<State<T>>,
}

struct State<T> {
    /// Each with its key and size, the oldest first.
    items: VecDeque<(usize, usize, Arc<T>)>,
    bytes: usize,
    in_use: Vec<(ThreadId, usize)>,
}

impl<T> Cache<T> {
    pub(super) fn new(room: usize) -> Self {
        let state = State { items: VecDeque::new(), bytes: 0, in_use: Vec::new() };
        Self { room, state: Mutex::new(state) }
    }

    /// The item with this `key`. If it is not kept, `load` gives it and its size.
    pub(super) fn get(
        &self,
        key: usize,
        load: impl FnOnce() -> Result<(T, usize)>,
    ) -> Result<Arc<T>> {
        let mut state = self.state();
        state.mark(key);
        if let Some((.., item)) = state.items.iter().rev().find(|item| item.0 == key) {
            return Ok(Arc::clone(item));
        }
        state.trim(self.room);
        drop(state);
        let (item, bytes) = load()?;
        let (item, mut state) = (Arc::new(item), self.state());
        state.items.push_back((key, bytes, Arc::clone(&item)));
        state.bytes += bytes;
        Ok(item)
    }

    fn state(&self) -> MutexGuard<'_, State<T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> State<T> {
    fn mark(&mut self, key: usize) {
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
