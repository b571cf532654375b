//! A strategy, and the questions that it answers.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::Arc;

use counterfold::strategy::{
    self, AssessOptions, Details, Effort, Format, OpenOptions, Sampling, Spot,
};
use counterfold::train::{Limits, Run};
use counterfold::words::{parse_count, parse_count_as};
use counterfold::{Definition, Error, Result};
use pyo3::prelude::*;

use crate::game::{Game, Source};
use crate::job::Watcher;
use crate::options::{Machine, Options};
use crate::output::{is_svg, to_json, with_notes};

/// About what Python takes for one information set's key and numbers.
const BYTES_AN_INFOSET: u128 = 400;

#[pyclass(frozen, module = "counterfold._core")]
pub(crate) struct Strategy {
    strategy: Arc<strategy::Strategy>,
    machine: Machine,
}

/// A number for each action of each information set. Python gets it as a dictionary.
#[derive(Default, IntoPyObject)]
pub(crate) struct Table {
    players: Vec<usize>,
    keys: Vec<String>,
    /// For each set, the index of its actions in `action_names`.
    actions: Vec<usize>,
    action_names: Vec<Vec<String>>,
    values: Vec<u8>,
}

impl Table {
    /// `numbers` gets the player, key and probabilities of each set of `strategy`.
    pub(crate) fn of(
        strategy: &strategy::Strategy,
        limits: &Limits,
        watcher: &Watcher,
        numbers: impl Fn(usize, &str, &[f64]) -> Vec<f64>,
    ) -> Result<Self> {
        let export = strategy.export(&Spot::default(), None)?;
        if export.infosets().saturating_mul(BYTES_AN_INFOSET) > limits.memory_bytes().into() {
            return Err(Error::TooLarge(
                "the game is too large to hold as arrays; export a part of it, or raise ‹memory›"
                    .into(),
            ));
        }
        let (mut table, mut known) = (Self::default(), HashMap::new());
        export.for_each(|player, key, actions, probabilities| {
            if !known.contains_key(actions) {
                known.insert(actions.to_vec(), known.len());
                table.action_names.push(actions.to_vec());
            }
            table.players.push(player);
            table.keys.push(key.to_owned());
            table.actions.push(known[actions]);
            table.values.extend(bytemuck::cast_slice::<_, u8>(&numbers(
                player,
                key,
                probabilities,
            )));
            watcher.check()
        })?;
        Ok(table)
    }
}

/// A file that refuses to be written once Ctrl-C has been pressed, and so is never put in place.
struct Stoppable<'a>(&'a mut dyn Write, &'a Watcher);

impl Write for Stoppable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.check().map_err(io::Error::other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Strategy {
    pub(crate) fn new(strategy: strategy::Strategy, machine: Machine) -> Self {
        Self { strategy: Arc::new(strategy), machine }
    }

    fn with<T: Send + 'static>(
        &self,
        py: Python,
        options: &Options,
        work: impl FnOnce(&strategy::Strategy, &mut Watcher) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let strategy = Arc::clone(&self.strategy);
        self.machine.job(options)?.run(py, move |watcher| work(&strategy, watcher))
    }
}

/// The strategy, re-solved from any `street`.
pub(crate) fn resolving(
    strategy: strategy::Strategy,
    street: Option<String>,
) -> Result<strategy::Strategy> {
    match street {
        Some(street) => strategy.resolving(&street),
        None => Ok(strategy),
    }
}

#[pymethods]
impl Strategy {
    #[staticmethod]
    fn open(py: Python, game: Option<&Game>, options: Options) -> PyResult<Self> {
        let (game, machine) = (game.map(|game| game.0.clone()), options.machine()?);
        let (source, mut open) = (options.required_path("source")?, OpenOptions::default());
        (open.current, open.encoding) = (options.flag("current")?, options.text("encoding")?);
        let street = options.street("resolve")?;
        machine.job(&options)?.run(py, move |_| {
            let limits = &machine.limits;
            let strategy = match game {
                Some(Source::Walked(game)) if open.current => {
                    Run::resume_with_game(source, game, limits)?.current_strategy()?
                }
                Some(Source::Walked(game)) => {
                    strategy::Strategy::open_with_game(source, game, limits)?
                }
                defined => {
                    if let Some(Source::Defined(game)) = defined {
                        open.game = Some(game);
                    }
                    let [strategy] = strategy::Strategy::open_all([&source], &open, limits)?;
                    strategy
                }
            };
            Ok(Self::new(resolving(strategy, street)?, machine))
        })
    }

    fn game(&self) -> Option<Game> {
        Game::of(self.strategy.definition())
    }

    fn evaluate(&self, py: Python, options: Options) -> PyResult<String> {
        let mut assess = AssessOptions::default();
        assess.sample = options.parsed("sample", parse_count_as)?;
        assess.seed = options.parsed("seed", parse_count)?.unwrap_or_default();
        assess.by_street = options.flag("by_street")?;
        assess.losses = options.parsed("losses", parse_count_as)?;
        self.with(py, &options, move |strategy, watcher| {
            if strategy.is_slow_to_assess(&assess)? {
                let note = "an exact pass over this game takes minutes to hours, and ‹sample 10› \
                            gives an estimate sooner";
                watcher.warn([note.into()]);
            }
            let found = strategy.assess(&assess, watcher)?;
            found.map_or(Ok("null".into()), |found| with_notes(&found, &found.notes))
        })
    }

    fn query(&self, py: Python, options: Options) -> PyResult<String> {
        let effort = match options.choice("values")? {
            None => Effort::Seconds,
            Some(true) => Effort::Full,
            Some(false) => Effort::Skip,
        };
        let (spot, mut details) = (options.spot()?, Details::default());
        (details.combos, details.runouts) = (options.flag("combos")?, options.flag("runouts")?);
        details.categories = options.flag("categories")?;
        self.with(py, &options, move |strategy, _| {
            let advice = strategy.query_with(&spot, effort, details)?;
            with_notes(&advice, &advice.notes)
        })
    }

    fn versus(&self, py: Python, other: &Self, options: Options) -> PyResult<String> {
        let (other, mut sampling) = (Arc::clone(&other.strategy), Sampling::default());
        sampling.deals = options.parsed("deals", parse_count)?;
        sampling.seed = options.parsed("seed", parse_count)?.unwrap_or_default();
        self.with(py, &options, move |strategy, _| to_json(&strategy.versus(&other, &sampling)?))
    }

    fn subgame(
        &self,
        py: Python,
        params: Vec<(String, String)>,
        options: Options,
    ) -> PyResult<Game> {
        let spot = options.spot()?;
        self.with(py, &options, move |strategy, watcher| {
            let subgame = strategy.subgame_with_warning(&spot)?;
            let changes = Definition::new(subgame.game.name())?;
            let changes =
                params.iter().fold(changes, |game, (key, value)| game.with_param(key, value));
            watcher.warn(subgame.warning.clone());
            Game::checked(subgame.changed_by(&changes)?, watcher)
        })
    }

    fn export(&self, py: Python, options: Options) -> PyResult<u64> {
        let (path, spot) = (options.required_path("path")?, options.spot()?);
        let street = options.street("street")?;
        let has_values = options.flag("values")?;
        let policy = options.policy()?.with_inputs(self.strategy.files());
        self.with(py, &options, move |strategy, watcher| {
            let format = Format::of(&path)?;
            policy.check(&path)?;
            let export = strategy.export(&spot, street.as_deref())?;
            let export = if has_values { export.with_values()? } else { export };
            export.check_size(format, &path, policy.force)?;
            policy.create(&path)?.write(|out| export.write(format, Stoppable(out, watcher)))
        })
    }

    fn report(&self, py: Python, options: Options) -> PyResult<()> {
        let (path, spot) = (options.required_path("path")?, options.spot()?);
        let policy = options.policy()?.with_inputs(self.strategy.files());
        self.with(py, &options, move |strategy, watcher| {
            let is_chart = is_svg(&path, "html")?;
            policy.check(&path)?;
            let text = if is_chart { strategy.chart(&spot)? } else { strategy.report(&spot)? };
            watcher.check()?;
            policy.create(&path)?.write_all(text.as_bytes())
        })
    }

    fn table(&self, py: Python, options: Options) -> PyResult<Table> {
        let limits = self.machine.limits.clone();
        self.with(py, &options, move |strategy, watcher| {
            Table::of(strategy, &limits, watcher, |_, _, probabilities| probabilities.to_vec())
        })
    }
}
