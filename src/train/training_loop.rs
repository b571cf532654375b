//! The training loop, over any engine.
//!
//! The ranks of a cluster all run it, so whatever depends on a clock or a signal is put to a vote.

use std::time::{Duration, Instant};

use super::observer::{Activity, Observer, Outcome, Progress, Stopped};
use super::plan::Plan;
use super::run::Run;
use super::schedule::{Schedule, arrival};
use crate::checkpoint::{self, Destination, Digest, Point};
use crate::system::mpi;
use crate::{Error, Result};

/// Iterations run in batches about this long, so that the clock and the observer cost nothing.
const BATCH_TIME: Duration = Duration::from_millis(1);

/// An interrupted run is still measured if that should take no longer than this.
const PATIENCE: Duration = Duration::from_millis(500);

/// A best response costs an engine that visits the whole tree no more than this many iterations.
const FULL_PASS_COST: f64 = 2.0;

/// One call of [`Run::train`].
pub(super) struct TrainingLoop<'a, 'game> {
    run: &'a mut Run<'game>,
    plan: Plan,
    destination: Option<&'a Destination>,
    observer: &'a mut dyn Observer,
    schedule: Schedule,
    iterations: u64,
    batch: u64,
    began: Instant,
    last_save: Instant,
    train_time: Duration,
    evaluate_time: Duration,
}

impl<'a, 'game> TrainingLoop<'a, 'game> {
    /// `target` is in payoff units, and stands for the plan's.
    pub(super) fn new(
        run: &'a mut Run<'game>,
        plan: Plan,
        target: Option<f64>,
        destination: Option<&'a Destination>,
        observer: &'a mut dyn Observer,
    ) -> Self {
        let iterations = run.iterations();
        Self {
            run,
            plan,
            destination,
            observer,
            schedule: Schedule { start: iterations, target, measured: 0 },
            iterations,
            batch: 1,
            began: Instant::now(),
            last_save: Instant::now(),
            train_time: Duration::ZERO,
            evaluate_time: Duration::ZERO,
        }
    }

    pub(super) fn finish(mut self) -> Result<Outcome> {
        let mut stopped = self.train()?;
        let interrupted = stopped == Stopped::Interrupted;
        // A best response that fails must not cost the run, so its error waits for the save.
        let is_skipped = interrupted && mpi::any(self.is_slow_to_measure())?;
        let free = if is_skipped { Ok(None) } else { self.measure_last() };
        // A run that was stopped before it began has nothing worth the file that it was to replace.
        if interrupted && self.iterations == 0 {
            let replaces = mpi::any(self.destination.is_some_and(|out| out.path().exists()))?;
            self.destination = self.destination.filter(|_| !replaces);
        }
        let digest = self.save()?;
        let evaluation = self.current_point().map(|point| point.evaluation.clone());
        let score = self.run.setup.score(evaluation.clone()).with_free(free?);
        if !interrupted && self.is_on_target() {
            stopped = Stopped::Target;
        }
        Ok(Outcome {
            game: self.run.definition().map(ToString::to_string),
            algorithm: self.run.settings().algorithm,
            iterations: self.iterations,
            stopped,
            target: self.schedule.target,
            train_time: self.train_time,
            evaluate_time: self.evaluate_time,
            checkpoint: self.destination.map(|saved| saved.path().display().to_string()),
            digest,
            evaluation,
            score,
        })
    }

    /// Measures the final tables. Under a lock, it also gives the free game's best responses.
    fn measure_last(&mut self) -> Result<Option<Vec<f64>>> {
        self.measure()?;
        if self.run.settings().lock.is_none() {
            return Ok(None);
        }
        let start = Instant::now();
        let free = self.run.trainer.engine.free_best_responses();
        self.evaluate_time += start.elapsed();
        free
    }

    fn train(&mut self) -> Result<Stopped> {
        let mut next_measurement = self.next_measurement();
        loop {
            if let Some(stopped) = self.rule_met()? {
                return Ok(stopped);
            }
            if self.iterations == next_measurement {
                if self.is_measurement_affordable() {
                    self.measure().inspect_err(|_| self.save_on_the_way())?;
                }
                next_measurement = self.next_measurement();
            } else {
                self.save_if_due()?;
                self.iterate_towards(
                    next_measurement.min(self.plan.iterations.unwrap_or(u64::MAX)),
                )?;
            }
        }
    }

    fn rule_met(&self) -> Result<Option<Stopped>> {
        Ok(if self.is_on_target() {
            Some(Stopped::Target)
        } else if self.plan.iterations.is_some_and(|limit| self.iterations >= limit) {
            Some(Stopped::Iterations)
        } else if mpi::any(self.observer.interrupted())? {
            Some(Stopped::Interrupted)
        } else if let Some(limit) = self.plan.time
            && mpi::any(self.began.elapsed() >= limit)?
        {
            Some(Stopped::Time)
        } else {
            None
        })
    }

    /// Runs one batch, which ends at iteration `end` at the latest.
    fn iterate_towards(&mut self, end: u64) -> Result<()> {
        self.report(Activity::Iterating);
        let count = self.batch.min(end - self.iterations);
        let (engine, observer) = (&mut *self.run.trainer.engine, &*self.observer);
        let (began, limit) = (self.began, self.plan.time);
        let stop = || observer.interrupted() || limit.is_some_and(|limit| began.elapsed() >= limit);
        let (visits_before, start) = (engine.nodes_touched(), Instant::now());
        let mut iterations = (0..count).map(|_| engine.iterate_unless(&stop));
        let outcome = iterations.find(|done| !matches!(done, Ok(true))).transpose();
        let time = start.elapsed();

        self.iterations = engine.iterations();
        self.train_time += time;
        let history = &mut self.run.header.history;
        history.seconds += time.as_secs_f64();
        let visits = engine.nodes_touched().wrapping_sub(visits_before);
        history.nodes_touched = history.nodes_touched.saturating_add(visits);
        if count == self.batch && time < BATCH_TIME / 2 && mpi::ranks() == 1 {
            self.batch *= 2;
        } else if time > BATCH_TIME * 8 {
            self.batch = self.batch.div_ceil(2);
        }
        outcome.map(drop).map_err(|error| self.rescue(error))
    }

    /// Saves what a failed iteration leaves, where that is whole: a sampling engine undoes the
    /// iteration in which it outgrows its memory.
    fn rescue(&mut self, error: Error) -> Error {
        let (Error::TooLarge(cause), true, Some(destination)) =
            (&error, self.run.setup.entry.has_growing_tables, self.destination)
        else {
            return error;
        };
        Error::TooLarge(match self.save() {
            Ok(_) => {
                format!("{cause}. The run so far is saved in {}", destination.path().display())
            }
            Err(failure) => format!("{cause}. Also, {failure}"),
        })
    }

    /// How many iterations take as long as one best response.
    fn measurement_cost(&self) -> Option<f64> {
        let visits = self.run.header.history.nodes_touched.max(1);
        let iterations_a_visit = self.iterations as f64 / visits as f64;
        Some(FULL_PASS_COST + self.run.trainer.measurement_work? * iterations_a_visit)
    }

    /// A sampling engine's pace is unknown until it has run, so its first point may come too soon.
    fn is_measurement_affordable(&self) -> bool {
        let affordable = |cost| self.schedule.can_afford(self.iterations, cost);
        self.plan.eval_every.is_some() || self.measurement_cost().is_some_and(affordable)
    }

    fn next_measurement(&self) -> u64 {
        let now = self.iterations;
        match (self.measurement_cost(), self.plan.eval_every) {
            (None, _) => u64::MAX,
            (_, Some(every)) => (now / every + 1).saturating_mul(every.get()),
            (Some(cost), None) => self.schedule.next(now, cost, &self.run.header.history.points),
        }
    }

    /// The measurement of the tables as they are now, if there is one.
    fn current_point(&self) -> Option<&Point> {
        self.run.header.history.points.last().filter(|point| point.iteration == self.iterations)
    }

    fn is_on_target(&self) -> bool {
        let both = self.current_point().zip(self.schedule.target);
        both.is_some_and(|(point, target)| point.evaluation.exploitability() <= target)
    }

    fn is_slow_to_measure(&self) -> bool {
        let cost = self.measurement_cost().unwrap_or(0.0);
        let rate = self.iterations_per_second();
        rate == 0.0 || cost / rate > PATIENCE.as_secs_f64()
    }

    fn measure(&mut self) -> Result<()> {
        if self.current_point().is_some() {
            return Ok(());
        }
        self.report(Activity::Measuring);
        let start = Instant::now();
        let evaluation = self.run.trainer.engine.evaluate()?;
        self.evaluate_time += start.elapsed();
        self.schedule.measured += 1;
        if let Some(evaluation) = evaluation {
            let history = &mut self.run.header.history;
            let counted = self.run.trainer.nodes_after(self.iterations);
            let (seconds, nodes_touched) =
                (history.seconds, counted.unwrap_or(history.nodes_touched));
            let point = Point { iteration: self.iterations, seconds, nodes_touched, evaluation };
            self.observer.measured(&point);
            history.record(point);
        }
        Ok(())
    }

    fn save_if_due(&mut self) -> Result<()> {
        if self.destination.is_some()
            && mpi::any(self.last_save.elapsed() >= self.plan.checkpoint_every)?
        {
            self.save_on_the_way();
        }
        Ok(())
    }

    fn save_on_the_way(&mut self) {
        if let Err(error) = self.save() {
            self.observer.save_failed(&error);
        }
        self.last_save = Instant::now();
    }

    /// Saves if there is a destination, and gives the digest in any case.
    fn save(&mut self) -> Result<Digest> {
        let Some(destination) = self.destination else {
            return checkpoint::digest(&mut *self.run.trainer.engine);
        };
        self.report(Activity::Saving);
        self.run.save(destination)
    }

    fn iterations_per_second(&self) -> f64 {
        let done = (self.iterations - self.schedule.start) as f64;
        done / self.train_time.as_secs_f64().max(f64::MIN_POSITIVE)
    }

    fn report(&mut self, activity: Activity) {
        let elapsed = self.began.elapsed();
        let latest = self.run.header.history.points.last();
        let progress = Progress {
            activity,
            iterations: self.iterations,
            iterations_per_second: self.iterations_per_second(),
            exploitability: latest.map(|point| point.evaluation.exploitability()),
            locked: self.run.settings().lock.is_some(),
            elapsed,
            time_left: self.time_left(elapsed),
        };
        self.observer.progress(&progress);
    }

    fn time_left(&self, elapsed: Duration) -> Option<Duration> {
        let pace = elapsed.as_secs_f64() / (self.iterations - self.schedule.start) as f64;
        let until = |iteration: f64| {
            let seconds = (iteration - self.iterations as f64).max(0.0) * pace;
            Duration::try_from_secs_f64(seconds).ok()
        };
        let points = &self.run.header.history.points;
        let by_target = self.schedule.target.and_then(|target| until(arrival(points, target)?));
        let by_count = self.plan.iterations.and_then(|limit| until(limit as f64));
        let by_time = self.plan.time.map(|limit| limit.saturating_sub(elapsed));
        [by_target, by_count, by_time].into_iter().flatten().min()
    }
}
