//! What the command line does when a launcher has started several copies of it.

use std::fmt::Debug;

use counterfold::{Result, cluster};

use super::output::note;

/// Says whether this process goes on with the command. `work` tells whether it can be shared, and
/// describes it; what cannot be shared is left to the first rank.
pub(crate) fn takes_part<Work: Debug>(work: impl FnOnce() -> Result<(bool, Work)>) -> Result<bool> {
    if cluster::ranks() == 1 {
        return Ok(true);
    }
    let (is_shared, work) = work()?;
    cluster::check_same((is_shared, work))?;
    if !is_shared {
        note(
            "note: rank 0 does this alone; ranks share only the training of heads-up poker \
             without --buckets or mccfr, and its best responses",
        );
        cluster::disband()?;
    }
    Ok(is_shared || cluster::is_first())
}

/// This rank's share of the cores, where other ranks run on its machine.
pub(crate) fn default_threads() -> Option<u16> {
    let share =
        cluster::share_of_cores().filter(|_| std::env::var_os("RAYON_NUM_THREADS").is_none());
    u16::try_from(share?).ok()
}
