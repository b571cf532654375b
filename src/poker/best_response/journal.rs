//! Running a pass's jobs on all threads, and keeping their results so that it can be resumed.
//!
//! The ranks of a cluster take the jobs in turn, and each keeps a journal of its own.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::scoring::Scoring;
use crate::Result;
use crate::system::{cache, mpi};

/// A pass shorter than this keeps nothing, unless it is stopped.
const SAVE_EVERY: Duration = Duration::from_secs(20);
const MAX_SAVED_BYTES: usize = 1 << 30;

/// Every rank must ask at the same point.
pub(super) fn is_stopped_on_any_rank(scoring: &Scoring) -> bool {
    mpi::any(scoring.is_stopped()).unwrap_or_else(|_| scoring.is_stopped())
}

pub(super) struct Journal<'a> {
    scoring: &'a Scoring<'a>,
    jobs: usize,
    zero: Vec<f64>,
    /// Whether each job keeps its own sums. Otherwise they are added up.
    apart: bool,
    state: Mutex<State>,
}

struct State {
    done: Vec<bool>,
    sums: Vec<Vec<f64>>,
    entry: Option<cache::Entry>,
    saved: Instant,
    is_on_disk: bool,
}

impl<'a> Journal<'a> {
    /// Takes up any earlier pass with the same `purpose`.
    pub(super) fn open(
        scoring: &'a Scoring,
        purpose: &str,
        jobs: usize,
        zero: Vec<f64>,
        apart: bool,
    ) -> Self {
        let entry = scoring.identity.map(|identity| {
            let (release, rules) = (env!("CARGO_PKG_VERSION"), scoring.rules);
            let share = (mpi::rank(), mpi::ranks());
            cache::Entry::new(
                "response",
                &format!("{release} {purpose} {share:?} {} {identity} {rules:?}", zero.len()),
            )
        });
        let earlier = entry.as_ref().and_then(|entry| {
            let config = bincode::config::legacy().with_limit::<MAX_SAVED_BYTES>();
            Some(bincode::decode_from_slice(&entry.load(MAX_SAVED_BYTES)?, config).ok()?.0)
        });
        let is_on_disk = earlier.is_some();
        let (mut done, mut sums): (Vec<bool>, Vec<Vec<f64>>) = earlier.unwrap_or_default();
        done.resize(jobs.max(done.len()), false);
        sums.resize(if apart { done.len() } else { 1 }, zero.clone());
        let state = Mutex::new(State { done, sums, entry, saved: Instant::now(), is_on_disk });
        Self { scoring, jobs, zero, apart, state }
    }

    /// Runs the jobs that are not done, each on sums of zero, and gives the sums. Sums kept apart
    /// stay on disk, so that a larger sample can build on them.
    pub(super) fn complete(
        self,
        job: impl Fn(usize, &mut [f64]) -> Result<()> + Sync,
    ) -> Result<Vec<Vec<f64>>> {
        let pending: Vec<_> = self.own_jobs().filter(|&index| !self.state().done[index]).collect();
        self.report(&self.state());
        let next = AtomicUsize::new(0);
        let work = |_| {
            while let Some(&index) = pending.get(next.fetch_add(1, Ordering::Relaxed)) {
                let mut sums = self.zero.clone();
                job(index, &mut sums)
                    .inspect_err(|_| next.store(pending.len(), Ordering::Relaxed))?;
                self.record(index, &sums);
            }
            Ok(())
        };
        let outcome: Result<()> =
            (0..rayon::current_num_threads()).into_par_iter().with_max_len(1).try_for_each(work);
        let mut state = self.state();
        let outcome = mpi::agree(outcome);
        if outcome.is_err() && mpi::any(self.scoring.is_stopped())?
            || state.is_on_disk && self.apart
        {
            self.save(&mut state);
        } else if let Some(entry) = state.entry.as_ref().filter(|_| outcome.is_ok()) {
            entry.remove();
        }
        state.sums.truncate(self.jobs.max(1));
        outcome?;
        state.sums.iter_mut().try_for_each(|sums| mpi::add(Ok(()), sums))?;
        Ok(std::mem::take(&mut state.sums))
    }

    fn own_jobs(&self) -> impl ExactSizeIterator<Item = usize> + use<> {
        (mpi::rank()..self.jobs).step_by(mpi::ranks())
    }

    fn record(&self, index: usize, sums: &[f64]) {
        let mut state = self.state();
        // The walk rounds its sums so that they add exactly, in any order.
        let totals = &mut state.sums[if self.apart { index } else { 0 }];
        totals.iter_mut().zip(sums).for_each(|(total, sum)| *total += sum);
        state.done[index] = true;
        self.report(&state);
        if state.saved.elapsed() >= SAVE_EVERY {
            self.save(&mut state);
        }
    }

    fn report(&self, state: &State) {
        let done = self.own_jobs().filter(|&index| state.done[index]).count();
        (self.scoring.watch.progress)(done as u64, self.own_jobs().len() as u64);
    }

    fn save(&self, state: &mut State) {
        let bytes = bincode::encode_to_vec((&state.done, &state.sums), bincode::config::legacy());
        if let Some(Err(error)) =
            state.entry.as_ref().zip(bytes.ok()).map(|(entry, bytes)| entry.store(&bytes))
        {
            state.entry = None;
            (self.scoring.watch.warn)(error);
        }
        (state.saved, state.is_on_disk) = (Instant::now(), true);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
