//! A progress bar for a long job of known size.

use counterfold::Error;
use counterfold::train::Observer;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::output::{note, shows_progress};
use super::signals;

/// The bar appears with the first step, and is cleared when this is dropped.
pub(crate) struct Steps {
    template: &'static str,
    bar: Option<ProgressBar>,
}

impl Steps {
    /// `template` is indicatif's.
    pub(crate) fn new(template: &'static str) -> Self {
        Self { template, bar: None }
    }
}

impl Observer for Steps {
    fn steps(&mut self, done: u64, total: u64) {
        let start = || {
            let style = ProgressStyle::with_template(self.template).expect("a template");
            let bar = ProgressBar::new(total).with_style(style).with_position(done);
            // Steps done by an earlier run took no time.
            bar.reset_eta();
            bar.with_finish(ProgressFinish::AndClear)
        };
        if shows_progress() {
            self.bar.get_or_insert_with(start).set_position(done);
        }
    }

    fn save_failed(&mut self, error: &Error) {
        let print = || note(format_args!("warning: {error}; this work will not be kept"));
        self.bar.as_ref().map_or_else(print, |bar| bar.suspend(print));
    }

    /// Signals are caught only once a job asks about them. Until then they end the process.
    fn interrupted(&self) -> bool {
        signals::work_begins();
        signals::catch().is_ok() && signals::stop_requested()
    }
}
