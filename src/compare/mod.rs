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

use crate::cfr::Algorithm;
use crate::train::json::as_text;
use crate::train::{Limits, LoadedGame, Observer, Plan, Run, Settings, Setup, Stakes, Stopped};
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

    /// The iterations to measure at: evenly spaced on a logarithmic scale, and the last.
    fn measured_at(&self) -> Vec<u64> {
        let spaced =
            (0..).map(|step| libm::exp10(f64::from(step) / POINTS_A_DECADE).round() as u64);
        let earlier = spaced.take_while(|&iteration| iteration < self.iterations);
        let mut iterations: Vec<_> = earlier.chain([self.iterations]).collect();
        iterations.dedup();
        iterations
    }

    /// Refuses, before any run starts, one that could not be made.
    fn check(&self, game: &Definition, limits: &Limits) -> Result<()> {
        if self.iterations == 0 || self.runs.is_empty() {
            return Err(Error::Invalid(
                "a comparison needs a run, and ‹iterations 1› or more".into(),
            ));
        }
        if self.runs.iter().any(|settings| settings.lock.is_some()) {
            return Err(Error::Unsupported(
                "a comparison is of the free game; leave out ‹lock›".into(),
            ));
        }
        let mut distinct: Vec<_> =
            self.runs.iter().map(|run| Settings { seed: 0, ..run.clone() }).collect();
        distinct.dedup();
        distinct
            .iter()
            .try_for_each(|run| Setup::new(LoadedGame::new(game, limits)?, run).map(drop))
    }
}

/// How each run of an [`Experiment`] converged. It serialises to the JSON of the `compare` command.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The game, with its parameters.
    #[serde(serialize_with = "as_text")]
    pub game: Definition,
    /// Whether the last iterate was measured, rather than the average.
    pub current: bool,
    /// In the experiment's order.
    pub runs: Vec<Curve>,
    /// In poker, the amounts that turn chips into mbb.
    #[serde(skip)]
    pub stakes: Option<Stakes>,
}

/// The measurements of one run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Curve {
    /// Its rule.
    #[serde(serialize_with = "as_text")]
    pub algorithm: Algorithm,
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
        let (current, runs) = (experiment.current, Vec::new());
        let mut found = Self { game: game.clone(), current, runs, stakes: None };
        for (done, settings) in (0_u64..).zip(&experiment.runs) {
            let mut run = Run::new(game, settings, limits)?;
            if !run.is_measurable() {
                return Err(Error::TooLarge(
                    "the game is too large for a best response, so there is nothing to compare; \
                     choose a smaller game, or raise ‹memory›"
                        .into(),
                ));
            }
            found.stakes = run.stakes();
            let (algorithm, seed) = (run.settings().algorithm, settings.seed);
            let mut curve = Curve { algorithm, seed, points: Vec::new() };
            for iteration in experiment.measured_at() {
                let Some(point) = measure(&mut run, iteration, current, observer)? else {
                    found.runs.push(curve);
                    return Ok(found);
                };
                curve.points.push(point);
                let all = |runs: u64| runs.saturating_mul(experiment.iterations);
                observer
                    .steps(all(done).saturating_add(iteration), all(experiment.runs.len() as u64));
            }
            found.runs.push(curve);
        }
        Ok(found)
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
