//! A progress bar for a long job of known size.

use std::sync::OnceLock;

use indicatif::{ProgressBar, ProgressStyle};

use super::output::{note, shows_progress};
use crate::Error;
use crate::watch::Watch;

/// Runs `job`, which may report its steps. `template` is indicatif's.
pub(crate) fn watch<T>(template: &str, job: impl FnOnce(Watch) -> T) -> T {
    let bar = OnceLock::new();
    let is_shown = shows_progress();
    let progress = |done: u64, total: u64| {
        if is_shown {
            let start = || {
                let style = ProgressStyle::with_template(template).expect("a template");
                let bar = ProgressBar::new(total).with_style(style).with_position(done);
                // Steps done by an earlier run took no time.
                bar.reset_eta();
                bar
            };
            bar.get_or_init(start).set_position(done);
        }
    };
    let warn = |error: Error| {
        let print = || note(format_args!("warning: {error}; this work will not be kept"));
        bar.get().map_or_else(print, |bar: &ProgressBar| bar.suspend(print));
    };
    let outcome = job(Watch { progress: &progress, warn: &warn });
    bar.get().into_iter().for_each(ProgressBar::finish_and_clear);
    outcome
}
