//! A game in training.

use std::sync::{Arc, Mutex, MutexGuard, TryLockError};

use counterfold::files::WritePolicy;
use counterfold::train::{self, ConvergenceLog, Destination, Lock, Stopped};
use counterfold::{Error, Result};
use pyo3::prelude::*;
use serde_json::json;

use crate::error::raise;
use crate::game::{Game, Source};
use crate::job::{Job, Watcher, lock};
use crate::options::{Machine, Options};
use crate::output::to_json;
use crate::rule::{PythonRule, Raised};
use crate::strategy::{Strategy, Table, resolving};

type Training = train::Run<'static>;

#[pyclass(frozen, module = "counterfold._core")]
pub(crate) struct Run {
    run: Arc<Mutex<Training>>,
    machine: Machine,
    raised: Raised,
}

fn take(run: &Mutex<Training>) -> Result<MutexGuard<'_, Training>> {
    run.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => {
            Error::Failed("the run is busy; wait until its other call has ended".into())
        }
        TryLockError::Poisoned(_) => Error::Failed("an earlier failure broke this run".into()),
    })
}

impl Run {
    fn new(mut run: Training, machine: Machine, rule: Option<Py<PyAny>>) -> Result<Self> {
        let raised = Raised::default();
        rule.map_or(Ok(()), |rule| run.set_rule(PythonRule::new(rule, Arc::clone(&raised))))?;
        Ok(Self { run: Arc::new(Mutex::new(run)), machine, raised })
    }

    /// Lets `work` have the run. Ctrl-C waits for it, so that the run is free when Python goes on.
    pub(crate) fn with<T: Send + 'static>(
        &self,
        py: Python,
        options: &Options,
        work: impl FnOnce(&mut Training, &mut Watcher) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (run, raised) = (Arc::clone(&self.run), Arc::clone(&self.raised));
        let job = Job { is_awaited: true, ..self.machine.job(options)? };
        job.run(py, move |watcher| {
            let outcome = work(&mut *take(&run)?, watcher);
            lock(&raised).take().map_or_else(|| outcome.map(Ok), |error| Ok(Err(error)))
        })?
    }
}

/// What a checkpoint may replace: also a file that this run has read or written itself.
fn checkpoint_policy(options: &Options) -> PyResult<WritePolicy> {
    let mut policy = options.policy()?;
    policy.force |= options.flag("is_own")?;
    Ok(policy)
}

#[pymethods]
impl Run {
    #[staticmethod]
    fn start(py: Python, game: &Game, options: Options) -> PyResult<Self> {
        let (source, machine, rule) = (game.0.clone(), options.machine()?, options.rule()?);
        let (mut settings, lock) = (options.settings()?, options.path("lock")?);
        machine.job(&options)?.run(py, move |watcher| {
            let limits = &machine.limits;
            settings.lock =
                lock.map(|path| Lock::read_as(path, None, limits.memory)).transpose()?;
            let run = match source {
                Source::Defined(game) => Training::observed(&game, &settings, limits, watcher)?,
                Source::Walked(game) => Training::with_game(game, &settings, limits)?,
            };
            watcher.warn(run.notes());
            Self::new(run, machine, rule)
        })
    }

    #[staticmethod]
    fn resume(py: Python, game: Option<&Game>, options: Options) -> PyResult<Self> {
        let (source, machine) = (game.map(|game| game.0.clone()), options.machine()?);
        let (path, rule) = (options.required_path("path")?, options.rule()?);
        machine.job(&options)?.run(py, move |_| {
            let run = match &source {
                Some(Source::Walked(game)) => {
                    Training::resume_with_game(&path, Arc::clone(game), &machine.limits)?
                }
                _ => Training::resume(&path, &machine.limits)?,
            };
            if let Some((Source::Defined(game), own)) = source.zip(run.definition())
                && !own.is_same_game(&game)
            {
                let (path, own, game) = (path.display(), own.brief(), game.brief());
                return Err(Error::Invalid(format!(
                    "{path} is for {own}, which differs from {game}"
                )));
            }
            Self::new(run, machine, rule)
        })
    }

    fn game(&self) -> PyResult<Option<Game>> {
        Ok(Game::of(take(&self.run).map_err(raise)?.definition()))
    }

    fn algorithm(&self) -> PyResult<&'static str> {
        Ok(take(&self.run).map_err(raise)?.settings().algorithm.name())
    }

    fn iterations(&self) -> PyResult<u64> {
        Ok(take(&self.run).map_err(raise)?.iterations())
    }

    fn history(&self) -> PyResult<String> {
        let point = |point: &train::Point| {
            json!({
                "iteration": point.iteration,
                "seconds": point.seconds,
                "nodes_touched": point.nodes_touched,
                "exploitability": point.evaluation.exploitability(),
            })
        };
        let points = take(&self.run).map(|run| run.history().iter().map(point).collect::<Vec<_>>());
        points.and_then(|points| to_json(&points)).map_err(raise)
    }

    fn train(&self, py: Python, options: Options) -> PyResult<String> {
        let (plan, out, log) = (options.plan()?, options.path("out")?, options.path("log")?);
        let (out_policy, log_policy) = (checkpoint_policy(&options)?, options.policy()?);
        self.with(py, &options, move |run, watcher| {
            let log_policy = log_policy.with_inputs(&out);
            let out = out.map(|path| Destination::new(path, &out_policy)).transpose()?;
            run.check(&plan, out.as_ref())?;
            watcher.log =
                log.map(|path| ConvergenceLog::open(path, &log_policy, run)).transpose()?;
            let start = run.iterations();
            let outcome = run.train(&plan, out.as_ref(), watcher)?;
            if outcome.stopped == Stopped::Iterations && outcome.iterations == start && start > 0 {
                watcher.warn([format!(
                    "nothing was trained, since ‹iterations› counts the {start} that are done"
                )]);
            }
            to_json(&outcome)
        })
    }

    fn save(&self, py: Python, options: Options) -> PyResult<String> {
        let (path, policy) = (options.required_path("path")?, checkpoint_policy(&options)?);
        self.with(py, &options, move |run, _| {
            Ok(run.save(&Destination::new(path, &policy)?)?.to_string())
        })
    }

    fn strategy(&self, py: Python, options: Options) -> PyResult<Strategy> {
        let is_current = options.flag("current")?;
        let copy = if is_current { Training::current_strategy } else { Training::strategy };
        let street = options.street("resolve")?;
        let strategy = self.with(py, &options, move |run, _| resolving(copy(run)?, street))?;
        Ok(Strategy::new(strategy, self.machine.clone()))
    }

    fn regrets(&self, py: Python, options: Options) -> PyResult<Table> {
        let limits = self.machine.limits.clone();
        self.with(py, &options, move |run, watcher| {
            if !run.has_keyed_regrets() {
                return Err(Error::Unsupported(
                    "this engine keeps no regrets by information set; to read them in a small poker \
                     game, train it by ‹algorithm mccfr›, ‹updates simultaneous› or a ‹rule›"
                        .into(),
                ));
            }
            let strategy = run.strategy()?;
            Table::of(&strategy, &limits, watcher, |player, key, probabilities| {
                run.regrets(player, key).unwrap_or_else(|| vec![0.0; probabilities.len()])
            })
        })
    }
}
