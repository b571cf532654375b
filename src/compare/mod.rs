//! Several algorithms and seeds on one game, measured at the same iterations.
//!
//! ```
//! use counterfold::cfr::Algorithm;
//! use counterfold::compare::{Against, Comparison, Experiment};
//! use counterfold::train::{Limits, Settings};
//!
//! let runs = [Algorithm::Cfr, Algorithm::CfrPlus].map(Settings::new);
//! let (kuhn, experiment) = (counterfold::Definition::new("kuhn")?, Experiment::new(runs, 1000));
//! let found = Comparison::run(&kuhn, &experiment, &Limits::default(), &mut ())?;
//! let last = |run: usize| found.runs[run].points.last().map(|point| point.exploitability);
//! assert!(last(1) < last(0));
//! assert!(found.plot(Against::Nodes).contains("cfr+"));
//! # Ok::<(), counterfold::Error>(())
//! ```

mod output;

use std::num::NonZeroU64;

pub use output::Against;
use serde::Serialize;

use crate::train::{
    Limits, LoadedGame, Observer, Plan, Progress, Run, Settings, Setup, Stakes, Stopped,
};
use crate::{Definition, Error, Result};

/// The measurements in each tenfold of iterations.
const POINTS_A_DECADE: f64 = 10.0;

/// What to compare.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Experiment {
    /// The settings of each run. Those with the same algorithm make one line of a plot.
    pub runs: Vec<Settings>,
    /// The length of each run.
    pub iterations: u64,
    /// Measures the last iterate, rather than the average. Default `false`.
    pub current: bool,
}

impl Experiment {
    /// Runs of these settings, each for `iterations`.
    pub fn new(runs: impl IntoIterator<Item = Settings>, iterations: u64) -> Self {
        Self { runs: runs.into_iter().collect(), iterations, current: false }
    }

    /// Refuses, before any run starts, one that could not be made.
    fn check(&self, game: &Definition, limits: &Limits) -> Result<()> {
        if self.runs.is_empty() {
            return Err(Error::Invalid("a comparison needs a run".into()));
        }
        self.runs.iter().try_for_each(|settings| check_run(settings, self.iterations))?;
        let mut distinct: Vec<_> =
            self.runs.iter().map(|run| Settings { seed: 0, ..run.clone() }).collect();
        distinct.dedup();
        distinct
            .iter()
            .try_for_each(|run| Setup::new(LoadedGame::new(game, limits)?, run).map(drop))
    }
}

fn check_run(settings: &Settings, iterations: u64) -> Result<()> {
    if iterations == 0 {
        return Err(Error::Invalid("a comparison needs ‹iterations 1› or more".into()));
    }
    if settings.lock.is_some() {
        return Err(Error::Unsupported(
            "a comparison is of the free game; leave out ‹lock›".into(),
        ));
    }
    Ok(())
}

/// The iterations to measure at: evenly spaced on a logarithmic scale, and the `last`.
fn measured_at(last: u64) -> Vec<u64> {
    let spaced = (0..).map(|step| libm::exp10(f64::from(step) / POINTS_A_DECADE).round() as u64);
    let earlier = spaced.take_while(|&iteration| iteration < last);
    let mut iterations: Vec<_> = earlier.chain([last]).collect();
    iterations.dedup();
    iterations
}

/// How each of some runs on one game converged. It serialises to the JSON of the `compare` command.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The game, with its parameters.
    pub game: String,
    /// The same, short enough for a heading.
    #[serde(skip)]
    pub title: String,
    /// Whether the last iterate was measured, rather than the average.
    pub current: bool,
    /// In the order in which they were made.
    pub runs: Vec<Curve>,
    /// In poker, the amounts that turn chips into mbb.
    #[serde(skip)]
    pub stakes: Option<Stakes>,
}

/// The measurements of one run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Curve {
    /// The name of its rule. Runs with the same name make one line of a plot.
    pub algorithm: String,
    /// Its seed, which only a sampling algorithm uses.
    pub seed: u64,
    /// In the order of their iterations.
    pub points: Vec<Measurement>,
}

/// One point of a [`Curve`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measurement {
    /// Iterations done.
    pub iteration: u64,
    /// The time spent in them, without the measurements.
    pub seconds: f64,
    /// As in [`Point`](crate::train::Point::nodes_touched).
    pub nodes_touched: u64,
    /// In payoff units.
    pub exploitability: f64,
}

impl Comparison {
    /// Makes the runs one after another, so that each has the machine to itself. `observer` is told
    /// the iterations done over all of them. If it interrupts, the result has the points so far.
    pub fn run(
        game: &Definition,
        experiment: &Experiment,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        experiment.check(game, limits)?;
        let mut found = Self { title: game.brief(), ..Self::new(game, experiment.current) };
        let work = |runs: usize| experiment.iterations.saturating_mul(runs as u64);
        for settings in &experiment.runs {
            let mut run = Run::new(game, settings, limits)?;
            let (name, before) = (run.settings().algorithm.name(), work(found.runs.len()));
            let mut overall = Overall { observer, before, total: work(experiment.runs.len()) };
            found.add(name, &mut run, experiment.iterations, &mut overall)?;
            if observer.interrupted() {
                break;
            }
        }
        Ok(found)
    }

    /// A comparison with no runs yet, for those that [`run`](Self::run) cannot make: of a game or a
    /// rule in your own code, or of one rule with several settings. `current` is as in [`Experiment`].
    pub fn new(game: impl std::fmt::Display, current: bool) -> Self {
        let (game, runs) = (game.to_string(), Vec::new());
        Self { title: game.clone(), game, current, runs, stakes: None }
    }

    /// Trains a new `run` for `iterations`, or until `observer` interrupts, and adds its curve.
    pub fn add(
        &mut self,
        name: &str,
        run: &mut Run<'static>,
        iterations: u64,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        check_run(run.settings(), iterations)?;
        if run.iterations() > 0 {
            return Err(Error::Invalid("a comparison takes only a run that has not begun".into()));
        }
        if !run.is_measurable() {
            return Err(Error::TooLarge(
                "the game is too large for a best response, so there is nothing to compare; \
                 choose a smaller game, or raise ‹memory›"
                    .into(),
            ));
        }
        let points = measured_at(iterations).into_iter();
        let points = points.map_while(|at| measure(run, at, self.current, observer).transpose());
        let points = points.collect::<Result<_>>()?;
        self.stakes = run.stakes();
        self.runs.push(Curve { algorithm: name.into(), seed: run.settings().seed, points });
        Ok(())
    }
}

/// Passes on the progress of one run as a part of all the runs' iterations.
struct Overall<'a> {
    observer: &'a mut dyn Observer,
    before: u64,
    total: u64,
}

impl Observer for Overall<'_> {
    fn progress(&mut self, progress: &Progress) {
        self.observer.steps(self.before.saturating_add(progress.iterations), self.total);
    }

    fn interrupted(&self) -> bool {
        self.observer.interrupted()
    }
}

/// Trains up to `iteration` and measures there, unless `observer` interrupts.
fn measure(
    run: &mut Run<'static>,
    iteration: u64,
    is_current: bool,
    observer: &mut dyn Observer,
) -> Result<Option<Measurement>> {
    let plan = Plan { eval_every: Some(NonZeroU64::MAX), ..Plan::iterations(iteration) };
    let is_reached = run.train(&plan, None, observer)?.stopped != Stopped::Interrupted;
    let Some(point) = run.history().last().filter(|_| is_reached).cloned() else { return Ok(None) };
    let evaluation =
        if is_current { run.current_strategy()?.evaluate()? } else { point.evaluation };
    let (seconds, nodes_touched) = (point.seconds, point.nodes_touched);
    Ok(Some(Measurement {
        iteration,
        seconds,
        nodes_touched,
        exploitability: evaluation.exploitability(),
    }))
}
