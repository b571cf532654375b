//! Fetching tables before they are needed.
//!
//! Memory is fastest when long streams are asked for at an even pace. So each busy loop fetches one
//! table's cells, well before they are used. By then they may be only in the last-level cache, so
//! they are asked for again just before their turn.

use crate::system::simd::prefetch;

const CACHE_LINE: usize = 64;

/// A place in a table from which a busy loop fetches forward, so that memory works while it does.
/// It may run past the table's end.
#[derive(Clone, Copy)]
pub(crate) struct Prefetch(*const u8);

impl Prefetch {
    #[inline(always)]
    pub(crate) fn new<T>(cells: &[T], index: usize) -> Self {
        Self(cells.as_ptr().wrapping_add(index).cast())
    }

    /// Asks for the next cache line.
    #[inline(always)]
    pub(super) fn line(&mut self) {
        prefetch(self.0);
        self.0 = self.0.wrapping_add(CACHE_LINE);
    }

    /// Asks for the next `count` cells.
    #[inline(always)]
    pub(crate) fn cells<C>(mut self, count: usize) {
        for _ in 0..(count * size_of::<C>()).div_ceil(CACHE_LINE) {
            self.line();
        }
    }

    /// Asks for the next `count` cells, and moves past them.
    #[inline(always)]
    pub(super) fn pass_cells<C>(&mut self, count: usize) {
        self.cells::<C>(count);
        self.0 = self.0.wrapping_add(count * size_of::<C>());
    }
}
