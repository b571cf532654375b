//! The limits on a game's size, and refusals before they are passed.

use std::cell::Cell;

use crate::words::format_size;
use crate::words::grouped;
use crate::{Error, Result};

/// The most moves in one play. A game that passes this most likely never ends.
pub(crate) const MAX_DEPTH: usize = 1_000_000;
/// The most terminal histories, and table entries with their padding. Indices are 30 bits wide.
const MAX_COUNT: usize = 1_000_000_000;

const REMEDY: &str = "choose a smaller game, or sample it with ‹algorithm mccfr›";

/// A memory limit, and the most that has been asked of it.
pub(super) struct Budget {
    limit: u64,
    peak: Cell<u64>,
}

impl Budget {
    pub(super) fn new(limit: u64) -> Self {
        Self { limit, peak: Cell::new(0) }
    }

    /// Refuses unless `bytes` in all fit.
    pub(super) fn check(&self, bytes: usize) -> Result<()> {
        self.peak.set(self.peak.get().max(bytes as u64));
        if bytes as u64 > self.limit {
            return Err(self.refusal(&format!("it needs at least {}", format_size(bytes as u64))));
        }
        Ok(())
    }

    /// Refuses a game known to have at least `terminals` terminal histories of `each` bytes.
    pub(super) fn check_estimate(&self, terminals: f64, each: usize) -> Result<()> {
        let bytes = terminals * each as f64;
        if bytes > self.limit as f64 {
            let size = format_size(bytes.min(1e24) as u128);
            return Err(self.refusal(&format!(
                "it has some {terminals:.0e} terminal histories or more, which need at least {size},"
            )));
        }
        check_count(terminals as usize, "terminal histories")
    }

    fn refusal(&self, need: &str) -> Error {
        Error::TooLarge(format!(
            "the game is too large to compile: {need} and the memory limit is {}; raise \
             ‹memory›, {REMEDY}",
            format_size(self.limit)
        ))
    }

    pub(super) fn peak(&self) -> u64 {
        self.peak.get()
    }
}

pub(crate) fn check_count(count: usize, what: &str) -> Result<()> {
    if count > MAX_COUNT {
        let most = grouped(MAX_COUNT as u64);
        return Err(Error::TooLarge(format!("the game has over {most} {what}; {REMEDY}")));
    }
    Ok(())
}

#[cold]
pub(crate) fn too_deep() -> Error {
    Error::TooLarge(format!(
        "a play of the game passes {} moves; check that every play ends",
        grouped(MAX_DEPTH as u64)
    ))
}

/// The bytes that a list's items take.
pub(crate) fn bytes<T>(items: &[T]) -> usize {
    size_of_val(items)
}

/// Makes room for `more` items. A long list grows by an eighth rather than doubling, since
/// `ulimit -v` counts space that is reserved and never used.
#[inline]
pub(crate) fn make_room<T>(items: &mut Vec<T>, more: usize) {
    const LONG_BYTES: usize = 1 << 20;
    if items.capacity() - items.len() < more && bytes(items) > LONG_BYTES {
        items.reserve_exact(more.max(items.len() / 8));
    }
}
