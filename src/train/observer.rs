//! What a run tells its caller, as it goes and at the end.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::json::{as_seconds, as_text};
use super::score::Score;
use crate::cfr::Algorithm;
use crate::checkpoint::{Digest, Point};
use crate::watch::Watch;
use crate::{Error, Evaluation};

/// Watches a long job, such as a run, and may interrupt it. `()` is the observer that does nothing.
///
/// ```
/// # use counterfold::{Definition, train::{Limits, Observer, Plan, Point, Run, Settings}};
/// struct Curve(Vec<f64>);
///
/// impl Observer for Curve {
///     fn measured(&mut self, point: &Point) {
///         self.0.push(point.evaluation.exploitability());
///     }
/// }
///
/// let mut curve = Curve(Vec::new());
/// let mut run = Run::new(&Definition::new("kuhn")?, &Settings::default(), &Limits::default())?;
/// run.train(&Plan::iterations(500), None, &mut curve)?;
/// assert!(curve.0.last() < curve.0.first());
/// # Ok::<(), counterfold::Error>(())
/// ```
pub trait Observer {
    /// Called when the activity changes, and about every millisecond between iterations.
    fn progress(&mut self, _progress: &Progress) {}

    /// Called with each measurement of exploitability.
    fn measured(&mut self, _point: &Point) {}

    /// Called as a job of known size advances: building a card abstraction, or scoring flop by flop.
    fn steps(&mut self, _done: u64, _total: u64) {}

    /// Called when a save on the way fails, of a checkpoint or to the cache. The job goes on, and a run
    /// tries again at its next save.
    fn save_failed(&mut self, _error: &Error) {}

    /// Asked between iterations, and within a long one of MCCFR. Once this is true the run saves and
    /// stops. Scoring flop by flop asks too.
    fn interrupted(&self) -> bool {
        false
    }
}

impl Observer for () {}

/// Runs a `job` whose worker threads all report to `observer`, one at a time.
pub(crate) fn observe<T>(observer: &mut (dyn Observer + Send), job: impl FnOnce(Watch) -> T) -> T {
    let (observer, began) = (Mutex::new(observer), Instant::now());
    let observer = || observer.lock().unwrap_or_else(PoisonError::into_inner);
    // Workers ask very often, so the observer is asked at most once a millisecond.
    let (asked_at, is_stopped) = (AtomicU64::new(u64::MAX), AtomicBool::new(false));
    let is_stopped = || {
        let now = began.elapsed().as_millis() as u64;
        if asked_at.load(Relaxed) != now && asked_at.swap(now, Relaxed) != now {
            is_stopped.fetch_or(observer().interrupted(), Relaxed);
        }
        is_stopped.load(Relaxed)
    };
    job(Watch {
        progress: &|done, total| observer().steps(done, total),
        warn: &|error| observer().save_failed(&error),
        is_stopped: &is_stopped,
    })
}

/// Where a run stands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// What it is about to do.
    pub activity: Activity,
    /// Iterations done, earlier runs included.
    pub iterations: u64,
    /// The rate of this run's iterations alone.
    pub iterations_per_second: f64,
    /// The latest measurement, in payoff units.
    pub exploitability: Option<f64>,
    /// Whether that is the exploitability of a locked game.
    pub locked: bool,
    /// The time since training began.
    pub elapsed: Duration,
    /// An estimate of the time until the first rule is met.
    pub time_left: Option<Duration>,
}

/// What a run spends its time on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activity {
    /// Running iterations.
    Iterating,
    /// Computing best responses.
    Measuring,
    /// Writing a checkpoint.
    Saving,
}

/// Why a run stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stopped {
    /// It reached the target exploitability.
    Target,
    /// It reached the number of iterations.
    Iterations,
    /// Its time ran out.
    Time,
    /// The observer asked it to.
    Interrupted,
}

/// How one call of [`Run::train`](super::Run::train) ended. It serialises to the JSON of the `train`
/// command.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The game's name with its parameters, unless it is written in your own code.
    pub game: Option<String>,
    /// The rule that the run follows.
    #[serde(serialize_with = "as_text")]
    pub algorithm: Algorithm,
    /// Iterations done, earlier runs included.
    pub iterations: u64,
    /// Why it stopped.
    pub stopped: Stopped,
    /// The exploitability at which it was to stop, in payoff units.
    pub target: Option<f64>,
    /// The time spent in this call's iterations.
    #[serde(rename = "train_seconds", serialize_with = "as_seconds")]
    pub train_time: Duration,
    /// The time spent in its best responses.
    #[serde(rename = "evaluate_seconds", serialize_with = "as_seconds")]
    pub evaluate_time: Duration,
    /// The file that was saved.
    pub checkpoint: Option<String>,
    /// A hash of the final tables.
    #[serde(serialize_with = "as_text")]
    pub digest: Digest,
    /// The score of the final average strategy. It is `None` for a game too large for a best
    /// response, and when a large game is interrupted.
    #[serde(skip)]
    pub evaluation: Option<Evaluation>,
    /// The same, with its units and what a lock hides.
    #[serde(flatten)]
    pub score: Score,
}
