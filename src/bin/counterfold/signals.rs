//! Ctrl-C and the other stop signals. A run stops and saves, and a file half written is removed.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use counterfold::files::OutputFile;
use counterfold::{Error, Result};

use super::output::{INTERRUPTED, note};
use super::process;

/// How long a request to stop waits for set-up, during which there is nothing to save.
const SET_UP_GRACE: Duration = Duration::from_millis(500);

static STOP_REQUESTED: AtomicBool = AtomicBool::new(false);
static WORK_BEGAN: AtomicBool = AtomicBool::new(false);

/// From now on, a signal asks the run to stop instead of ending the process.
pub(crate) fn catch() -> Result<()> {
    static IS_CAUGHT: AtomicBool = AtomicBool::new(false);
    if IS_CAUGHT.swap(true, SeqCst) {
        return Ok(());
    }
    process::catch_stop_signals(on_signal).map_err(Error::io("listen for Ctrl-C"))
}

/// Starts a file whose temporary files a signal removes before it ends the process. A command may
/// call this once, and then not [`catch`].
pub(crate) fn with_removal_on_stop(
    start: impl FnOnce() -> Result<OutputFile>,
) -> Result<OutputFile> {
    static TEMPORARY: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    let lock = || TEMPORARY.lock().unwrap_or_else(PoisonError::into_inner);
    let remove = move || {
        lock().iter().for_each(|path| drop(std::fs::remove_file(path)));
        std::process::exit(INTERRUPTED.into());
    };
    // Held from here, so that a signal waits until the files are known.
    let mut temporary = lock();
    process::catch_stop_signals(remove).map_err(Error::io("listen for Ctrl-C"))?;
    start().inspect(|file| *temporary = file.temporary_files())
}

/// Marks the end of set-up. After it, no signal ends the process before its save.
pub(crate) fn work_begins() {
    WORK_BEGAN.store(true, SeqCst);
}

pub(crate) fn stop_requested() -> bool {
    STOP_REQUESTED.load(SeqCst)
}

fn on_signal() {
    if STOP_REQUESTED.swap(true, SeqCst) {
        return note("still stopping: the iteration and the save finish first");
    }
    if !WORK_BEGAN.load(SeqCst) {
        std::thread::sleep(SET_UP_GRACE);
    }
    if !WORK_BEGAN.load(SeqCst) {
        note("interrupted during set-up: nothing was trained or saved");
        std::process::exit(INTERRUPTED.into());
    }
}
