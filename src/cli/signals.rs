//! Ctrl-C and SIGTERM: finish the iteration, save, and only then exit.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use super::INTERRUPTED;
use super::output::note;
use crate::{Error, Result, cluster, platform};

/// How long a request to stop waits for set-up, during which there is nothing to save.
const SET_UP_GRACE: Duration = Duration::from_secs(2);

static STOP_REQUESTED: AtomicBool = AtomicBool::new(false);
static TRAINING_BEGAN: AtomicBool = AtomicBool::new(false);

/// From now on, a signal asks the run to stop instead of ending the process.
pub(super) fn catch() -> Result<()> {
    platform::catch_stop_signals(on_signal).map_err(Error::io("listen for Ctrl-C"))?;
    if cluster::ranks() > 1 {
        platform::stop_on_user_signal();
    }
    Ok(())
}

/// Marks the end of set-up. After it, no signal ends the process before its save.
pub(super) fn training_begins() {
    TRAINING_BEGAN.store(true, SeqCst);
}

pub(super) fn stop_requested() -> bool {
    STOP_REQUESTED.load(SeqCst)
}

fn on_signal() {
    if STOP_REQUESTED.swap(true, SeqCst) {
        return note("still stopping: the iteration and the save finish first");
    }
    if !TRAINING_BEGAN.load(SeqCst) {
        std::thread::sleep(SET_UP_GRACE);
    }
    if !TRAINING_BEGAN.load(SeqCst) {
        note("interrupted during set-up: nothing was trained or saved");
        std::process::exit(INTERRUPTED.into());
    }
}
