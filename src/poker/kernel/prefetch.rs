//! Fetching tables from memory before they are needed.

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
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch reads nothing and cannot fault, and every x86-64 processor has it.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(self.0.cast());
        }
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
