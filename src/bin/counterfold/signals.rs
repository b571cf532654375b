//! Ctrl-C and SIGTERM. A run finishes its iteration and saves, and a file half written is removed.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use tempfile::NamedTempFile;

use super::output::{INTERRUPTED, note};
use crate::system::{mpi, platform};
use crate::{Error, Result};

/// How long a request to stop waits for set-up, during which there is nothing to save.
const SET_UP_GRACE: Duration = Duration::from_secs(2);

static STOP_REQUESTED: AtomicBool = AtomicBool::new(false);
static TRAINING_BEGAN: AtomicBool = AtomicBool::new(false);

/// From now on, a signal asks the run to stop instead of ending the process.
pub(crate) fn catch() -> Result<()> {
    platform::catch_stop_signals(on_signal).map_err(Error::io("listen for Ctrl-C"))?;
    if mpi::ranks() > 1 {
        platform::stop_on_user_signal();
    }
    Ok(())
}

/// Makes a temporary file that a signal removes before it ends the process. A command may call this
/// or [`catch`], once.
pub(crate) fn with_removal_on_stop(
    make: impl FnOnce() -> Result<NamedTempFile>,
) -> Result<NamedTempFile> {
    static PARTIAL: Mutex<Option<PathBuf>> = Mutex::new(None);
    let lock = || PARTIAL.lock().unwrap_or_else(PoisonError::into_inner);
    // Held from here, so that a signal waits until the file has a name.
    let mut partial = lock();
    let remove = move || {
        let _ = lock().as_ref().map(std::fs::remove_file);
        std::process::exit(INTERRUPTED.into());
    };
    platform::catch_stop_signals(remove).map_err(Error::io("listen for Ctrl-C"))?;
    make().inspect(|file| *partial = Some(file.path().to_owned()))
}

/// Marks the end of set-up. After it, no signal ends the process before its save.
pub(crate) fn training_begins() {
    TRAINING_BEGAN.store(true, SeqCst);
}

pub(crate) fn stop_requested() -> bool {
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
