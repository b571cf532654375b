//! Python's keywords as the library's settings.

use std::num::NonZeroU64;
use std::path::PathBuf;

use counterfold::cfr::{Algorithm, Exponents};
use counterfold::files::WritePolicy;
use counterfold::strategy::Spot;
use counterfold::train::{Limits, Plan, Settings};
use counterfold::words::{parse_count, parse_count_as, parse_duration, parse_size};
use counterfold::{Error, Result};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat};

use crate::error::raise;
use crate::job::Job;

const MAX_THREADS: usize = 4096;

/// Keyword arguments, of which `None` means the default.
#[derive(FromPyObject)]
#[pyo3(transparent)]
pub(crate) struct Options<'py>(Bound<'py, PyDict>);

pub(crate) fn invalid(message: impl Into<String>) -> PyErr {
    raise(Error::Invalid(message.into()))
}

impl<'py> Options<'py> {
    /// `kind` says what the value must be.
    pub(crate) fn get<T: FromPyObjectOwned<'py>>(
        &self,
        key: &str,
        kind: &str,
    ) -> PyResult<Option<T>> {
        let Some(value) = self.0.get_item(key)?.filter(|value| !value.is_none()) else {
            return Ok(None);
        };
        let refuse =
            |_| invalid(format!("‹{key}› must be {kind}, not {:.80}", format!("{value:?}")));
        value.extract().map(Some).map_err(refuse)
    }

    pub(crate) fn text(&self, key: &str) -> PyResult<Option<String>> {
        self.get(key, "a string")
    }

    pub(crate) fn path(&self, key: &str) -> PyResult<Option<PathBuf>> {
        self.get(key, "a path")
    }

    pub(crate) fn required_path(&self, key: &str) -> PyResult<PathBuf> {
        self.path(key)?.ok_or_else(|| invalid(format!("‹{key}› must be a path, not None")))
    }

    pub(crate) fn choice(&self, key: &str) -> PyResult<Option<bool>> {
        self.get(key, "True or False")
    }

    pub(crate) fn flag(&self, key: &str) -> PyResult<bool> {
        Ok(self.choice(key)?.unwrap_or(false))
    }

    /// Reads the value as the command line would read its text, so that `1e6` is a count too.
    pub(crate) fn parsed<T>(&self, key: &str, parse: fn(&str) -> Result<T>) -> PyResult<Option<T>> {
        let Some(value) = self.get::<Bound<PyAny>>(key, "anything")? else { return Ok(None) };
        let text = value.str()?;
        let text = text.to_string_lossy();
        let whole = text.strip_suffix(".0").filter(|_| value.is_instance_of::<PyFloat>());
        let parsed = parse(whole.unwrap_or(&text));
        parsed.map(Some).map_err(|error| invalid(format!("‹{key}›: {error}")))
    }

    /// A street's name, or a round's number.
    pub(crate) fn street(&self, key: &str) -> PyResult<Option<String>> {
        self.parsed(key, |text| Ok(text.to_owned()))
    }

    /// The settings of a run, but for its lock, which takes time to read.
    pub(crate) fn settings(&self) -> PyResult<Settings> {
        let algorithm = match (self.parsed("algorithm", str::parse)?, self.rule()?) {
            (algorithm, None) => algorithm.unwrap_or(Algorithm::Auto),
            (None, Some(_)) => Algorithm::Custom,
            (Some(_), Some(_)) => return Err(invalid("give ‹algorithm› or ‹rule›, not both")),
        };
        let [alpha, beta, gamma] = ["alpha", "beta", "gamma"].map(|key| self.get(key, "a number"));
        let exponents = Exponents { alpha: alpha?, beta: beta?, gamma: gamma? };
        let mut settings = Settings::new(algorithm.with_exponents(exponents).map_err(raise)?);
        settings.updates = self.parsed("updates", str::parse)?.unwrap_or_default();
        settings.precision = self.parsed("precision", str::parse)?.unwrap_or_default();
        settings.seed = self.parsed("seed", parse_count)?.unwrap_or(settings.seed);
        settings.buckets = self.parsed("buckets", parse_count_as)?;
        Ok(settings)
    }

    pub(crate) fn rule(&self) -> PyResult<Option<Py<PyAny>>> {
        self.get("rule", "a rule")
    }

    pub(crate) fn plan(&self) -> PyResult<Plan> {
        let interval = |text: &str| {
            NonZeroU64::new(parse_count(text)?)
                .ok_or_else(|| Error::Invalid("give 1 or more".into()))
        };
        let mut plan = Plan::default();
        plan.target = self.parsed("target", str::parse)?;
        plan.iterations = self.parsed("iterations", parse_count)?;
        plan.time = self.parsed("time", parse_duration)?;
        plan.eval_every = self.parsed("eval_every", interval)?;
        plan.checkpoint_every =
            self.parsed("checkpoint_every", parse_duration)?.unwrap_or(plan.checkpoint_every);
        Ok(plan)
    }

    pub(crate) fn machine(&self) -> PyResult<Machine> {
        let threads = self.parsed("threads", parse_count_as)?;
        if threads.is_some_and(|threads| !(1..=MAX_THREADS).contains(&threads)) {
            return Err(invalid(format!("‹threads› must be from 1 to {MAX_THREADS}")));
        }
        let mut limits = Limits::default();
        (limits.memory, limits.scratch) =
            (self.parsed("memory", parse_size)?, self.path("scratch")?);
        limits.device = self.parsed("device", str::parse)?.unwrap_or_default();
        Ok(Machine { limits, threads })
    }

    pub(crate) fn spot(&self) -> PyResult<Spot> {
        let [history, board] = ["history", "board"].map(|key| self.text(key));
        let (history, board) = (history?.unwrap_or_default(), board?.unwrap_or_default());
        let spot = match (self.text("infoset")?, self.text("hand")?) {
            (None, None) => Spot::poker(&history, &board),
            (None, Some(hand)) => Spot::poker(&history, &board).with_hand(&hand),
            (Some(key), None) if history.is_empty() && board.is_empty() => Spot::infoset(&key),
            _ => {
                return Err(invalid(
                    "‹infoset› stands for ‹history›, ‹board› and ‹hand›; give no other",
                ));
            }
        };
        let player = self.parsed("player", parse_count_as::<u16>)?;
        Ok(player.map(usize::from).into_iter().fold(spot, Spot::with_player))
    }

    /// What may be written over, given the files that were read.
    pub(crate) fn policy(&self) -> PyResult<WritePolicy> {
        let inputs: Option<Vec<PathBuf>> = self.get("inputs", "paths")?;
        Ok(WritePolicy::new(self.flag("force")?).with_inputs(inputs.unwrap_or_default()))
    }

    /// A job on every core, which shows any `progress`.
    pub(crate) fn job(&self) -> PyResult<Job> {
        Ok(Job { progress: self.get("progress", "a function")?, ..Job::default() })
    }
}

/// The share of the machine that a run or a strategy may take.
#[derive(Clone)]
pub(crate) struct Machine {
    pub limits: Limits,
    threads: Option<usize>,
}

impl Machine {
    pub(crate) fn job(&self, options: &Options) -> PyResult<Job> {
        Ok(Job { threads: self.threads, ..options.job()? })
    }
}
