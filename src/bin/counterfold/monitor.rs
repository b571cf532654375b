//! Watches a run for the command line: the progress bar, the log and the request to stop.

use std::time::Duration;

use counterfold::train::{Activity, ConvergenceLog, Observer, Point, Progress};
use counterfold::words::grouped;
use counterfold::{Error, Result};
use indicatif::{FormattedDuration, ProgressBar, ProgressStyle};

use super::output::{note, shows_progress};
use super::score::Units;
use super::signals;

/// The time between redraws, and before the first, which a quick run never reaches.
const REDRAW: Duration = Duration::from_millis(100);

const BAR_STEPS: u64 = 1000;

pub(crate) struct Monitor {
    units: Units,
    bar: Option<ProgressBar>,
    last_drawn: (Duration, Activity),
    log: Option<ConvergenceLog>,
    log_outcome: Result<()>,
}

impl Monitor {
    pub(crate) fn new(units: Units, log: Option<ConvergenceLog>) -> Self {
        let bar = shows_progress().then(|| {
            let style = ProgressStyle::with_template("{bar:10} {wide_msg}").expect("a template");
            ProgressBar::new(BAR_STEPS).with_style(style)
        });
        let last_drawn = (Duration::ZERO, Activity::Iterating);
        Self { units, bar, last_drawn, log, log_outcome: Ok(()) }
    }

    /// Clears the bar, and says whether the log is whole.
    pub(crate) fn finish(self) -> Result<()> {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        self.log_outcome
    }

    fn warn(&self, error: &Error) {
        let print = || note(format_args!("warning: {error}; training goes on"));
        self.bar.as_ref().map_or_else(print, |bar| bar.suspend(print));
    }

    fn status(&self, progress: &Progress) -> String {
        let rate = match progress.iterations_per_second {
            rate if rate < 100.0 => format!("{rate:.2}"),
            rate => grouped(rate as u64),
        };
        let mut parts = vec![format!("{} it, {rate}/s", grouped(progress.iterations))];
        parts.extend(progress.exploitability.map(|level| self.units.brief_exploitability(level)));
        parts.extend(progress.locked.then(|| "locked".into()));
        parts.extend(match progress.activity {
            Activity::Saving => Some("saving".into()),
            _ if self.interrupted() => Some("stopping".into()),
            _ => progress.time_left.map(|left| format!("{} left", FormattedDuration(left))),
        });
        parts.join(", ")
    }
}

impl Observer for Monitor {
    fn progress(&mut self, progress: &Progress) {
        let Some(bar) = &self.bar else { return };
        let (drawn_at, drawn_activity) = self.last_drawn;
        let began_saving =
            progress.activity == Activity::Saving && progress.activity != drawn_activity;
        if progress.elapsed < drawn_at + REDRAW && !(began_saving && progress.elapsed > REDRAW) {
            return;
        }
        self.last_drawn = (progress.elapsed, progress.activity);
        if let Some(left) = progress.time_left {
            let share = progress.elapsed.div_duration_f64(progress.elapsed.saturating_add(left));
            bar.set_position((share * BAR_STEPS as f64) as u64);
        }
        bar.set_message(self.status(progress));
    }

    fn measured(&mut self, point: &Point) {
        if let Some(Err(error)) = self.log.as_mut().map(|log| log.write(point)) {
            self.warn(&error);
            (self.log, self.log_outcome) = (None, Err(error));
        }
    }

    fn save_failed(&mut self, error: &Error) {
        self.warn(error);
    }

    fn interrupted(&self) -> bool {
        signals::stop_requested()
    }
}
