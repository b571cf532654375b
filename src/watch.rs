//! How the engines' worker threads reach the caller's [`Observer`](crate::train::Observer).

/// A handle on the observer of a long job, which any thread may use.
#[derive(Clone, Copy)]
pub(crate) struct Watch<'a> {
    /// Told the steps done and the steps in all.
    pub progress: &'a (dyn Fn(u64, u64) + Sync),
    /// Told why the work cannot be kept for next time. The job goes on.
    pub warn: &'a (dyn Fn(crate::Error) + Sync),
    /// Says whether to stop early.
    pub is_stopped: &'a (dyn Fn() -> bool + Sync),
}

impl Watch<'_> {
    pub(crate) const NONE: Self = Self { progress: &|_, _| (), warn: &drop, is_stopped: &|| false };
}
