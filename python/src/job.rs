//! Runs the library on threads of its own, while Python's thread shows progress and hears Ctrl-C.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use counterfold::train::{ConvergenceLog, Observer, Point, Progress};
use counterfold::{Error, Result};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{raise, warn};

/// The time between looks at the signals and the progress.
const POLL: Duration = Duration::from_millis(100);

/// As much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The argument of the Python function that shows progress.
#[derive(Clone, Copy, Default, IntoPyObject)]
struct Status {
    done: Option<u64>,
    total: Option<u64>,
    exploitability: Option<f64>,
    seconds_left: Option<f64>,
}

/// What a job and Python's thread share.
#[derive(Default)]
struct Shared {
    should_stop: AtomicBool,
    status: Mutex<Status>,
    notes: Mutex<Vec<String>>,
}

/// A job's end of the connection.
pub(crate) struct Watcher {
    shared: Arc<Shared>,
    pub log: Option<ConvergenceLog>,
}

impl Watcher {
    /// Has Python give each of `notes` as a warning.
    pub(crate) fn warn(&self, notes: impl IntoIterator<Item = String>) {
        lock(&self.shared.notes).extend(notes);
    }

    /// Fails once Ctrl-C has been pressed. Python raises its own exception in place of this one.
    pub(crate) fn check(&self) -> Result<()> {
        if self.interrupted() { Err(Error::Failed("interrupted".into())) } else { Ok(()) }
    }
}

impl Observer for Watcher {
    fn progress(&mut self, progress: &Progress) {
        *lock(&self.shared.status) = Status {
            done: Some(progress.iterations),
            total: None,
            exploitability: progress.exploitability,
            seconds_left: progress.time_left.map(|left| left.as_secs_f64()),
        };
    }

    fn measured(&mut self, point: &Point) {
        if let Some(Err(error)) = self.log.as_mut().map(|log| log.write(point)) {
            self.log = None;
            self.warn([format!("{error}; training goes on without the log")]);
        }
    }

    fn steps(&mut self, done: u64, total: u64) {
        let (done, total) = (Some(done), Some(total));
        *lock(&self.shared.status) = Status { done, total, ..Status::default() };
    }

    fn save_failed(&mut self, error: &Error) {
        self.warn([error.to_string()]);
    }

    fn interrupted(&self) -> bool {
        self.shared.should_stop.load(Relaxed)
    }
}

/// The threads of a job. They are never rayon's global pool, which hangs in a forked process.
struct Workers {
    pool: ThreadPool,
    threads: Option<usize>,
    process: u32,
}

thread_local! {
    /// The workers of this thread's last job, for its next.
    static IDLE: Cell<Option<Workers>> = const { Cell::new(None) };
}

impl Workers {
    fn take(threads: Option<usize>) -> Result<Self> {
        let process = std::process::id();
        match IDLE.take() {
            // A fork copies no threads, so there are none to stop.
            Some(idle) if idle.process != process => std::mem::forget(idle),
            Some(idle) if idle.threads == threads => return Ok(idle),
            _ => {}
        }
        let pool = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
        let pool = pool.stack_size(STACK_BYTES).build().map_err(|error| {
            Error::Failed(format!("cannot start the threads: {error}; lower ‹threads›"))
        })?;
        Ok(Self { pool, threads, process })
    }
}

/// How to run one call of the library.
#[derive(Default)]
pub(crate) struct Job {
    /// By default, one for each core.
    pub threads: Option<usize>,
    /// Called with a [`Status`] as the job goes on.
    pub progress: Option<Py<PyAny>>,
    /// Whether a first Ctrl-C waits for the job to stop. Otherwise it raises at once, and a job that
    /// cannot stop is left to finish.
    pub is_awaited: bool,
}

impl Job {
    pub(crate) fn run<T: Send + 'static>(
        self,
        py: Python,
        work: impl FnOnce(&mut Watcher) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (shared, (sender, receiver)) = (Arc::new(Shared::default()), channel());
        let mut watcher = Watcher { shared: Arc::clone(&shared), log: None };
        let workers = Workers::take(self.threads).map_err(raise)?;
        workers.pool.spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(move || work(&mut watcher)));
            let bug = "counterfold failed, which is a bug; the cause is on standard error";
            // Nobody listens once the job has been left.
            let _ = sender.send(outcome.unwrap_or_else(|_| Err(Error::Failed(bug.into()))));
        });

        let (receiver, mut interruption) = (Mutex::new(receiver), None);
        let outcome = loop {
            if let Ok(outcome) = py.detach(|| lock(&receiver).recv_timeout(POLL)) {
                break outcome;
            }
            if let Err(error) = py.check_signals().and_then(|()| self.show(py, &shared)) {
                shared.should_stop.store(true, Relaxed);
                if !self.is_awaited || interruption.is_some() {
                    return Err(error);
                }
                interruption = Some(error);
            }
        };
        IDLE.set(Some(workers));
        interruption.map_or_else(|| give_notes(py, &shared), Err)?;
        outcome.map_err(raise)
    }

    fn show(&self, py: Python, shared: &Shared) -> PyResult<()> {
        give_notes(py, shared)?;
        let status = *lock(&shared.status);
        self.progress.iter().try_for_each(|show| show.call1(py, (status,)).map(drop))
    }
}

fn give_notes(py: Python, shared: &Shared) -> PyResult<()> {
    let notes = std::mem::take(&mut *lock(&shared.notes));
    notes.iter().try_for_each(|note| warn(py, note))
}
