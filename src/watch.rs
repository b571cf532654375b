//! Progress and warnings from long jobs other than training.

/// Follows a long job, from any thread.
#[derive(Clone, Copy)]
pub(crate) struct Watch<'a> {
    /// Told the steps done and the steps in all.
    pub progress: &'a (dyn Fn(u64, u64) + Sync),
    /// Told why the work cannot be kept for next time. The job goes on.
    pub warn: &'a (dyn Fn(crate::Error) + Sync),
}

impl Watch<'_> {
    pub(crate) const NONE: Self = Self { progress: &|_, _| (), warn: &drop };
}
