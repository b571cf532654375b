//! A game, whether the library defines it or Python has walked it.

use std::path::PathBuf;
use std::sync::Arc;

use counterfold::exact::{self, Method};
use counterfold::game::Extensive;
use counterfold::train::{Info, Settings, is_checkpoint};
use counterfold::tree::Census;
use counterfold::{Definition, Error, ReadOptions, Result, catalog};
use pyo3::prelude::*;
use serde_json::json;

use crate::error::raise;
use crate::job::{Job, Watcher};
use crate::options::{Options, invalid};
use crate::output::to_json;
use crate::walked_game::{Listing, WalkedGame};

#[derive(Clone)]
pub(crate) enum Source {
    Defined(Definition),
    Walked(Arc<WalkedGame>),
}

#[pyclass(frozen, module = "counterfold._core")]
pub(crate) struct Game(pub Source);

impl Game {
    /// Refuses now what a run on `game` would refuse later.
    pub(crate) fn checked(game: Definition, watcher: &Watcher) -> Result<Self> {
        game.check()?;
        game.players()?;
        watcher.warn(game.notes().iter().cloned());
        Ok(Self(Source::Defined(game)))
    }

    pub(crate) fn of(game: Option<&Definition>) -> Option<Self> {
        game.cloned().map(Source::Defined).map(Self)
    }
}

#[pymethods]
impl Game {
    /// Each parameter is given by its text, or else by a file.
    #[staticmethod]
    fn open(
        py: Python,
        params: Vec<(String, String)>,
        files: Vec<(String, PathBuf)>,
        options: Options,
    ) -> PyResult<Self> {
        let name = options.required_path("name")?.to_string_lossy().into_owned();
        if catalog::BuiltIn::named(&name).is_err() && is_checkpoint(&name) {
            return Err(invalid(format!("{name} is a checkpoint, not a game; use `Run.resume`")));
        }
        let (params_file, mut read) = (options.path("params")?, ReadOptions::default());
        (read.encoding, read.bimatrix) = (options.text("encoding")?, options.flag("bimatrix")?);
        Job::default().run(py, move |watcher| {
            let mut game = Definition::open(&name, &read)?;
            if let Some(path) = params_file {
                game = game.with_params_from(path, &read)?;
            }
            for (key, path) in files {
                game = game.with_param_from(&key, path, &read)?;
            }
            let game = params.iter().fold(game, |game, (key, value)| game.with_param(key, value));
            Self::checked(game, watcher)
        })
    }

    #[staticmethod]
    fn from_text(py: Python, name: String, text: String) -> PyResult<Self> {
        Job::default()
            .run(py, move |watcher| Self::checked(Definition::from_text(&name, &text)?, watcher))
    }

    #[staticmethod]
    fn from_tree(py: Python, tree: Listing) -> PyResult<Self> {
        Job::default().run(py, |_| Ok(Self(Source::Walked(Arc::new(WalkedGame::new(tree))))))
    }

    #[staticmethod]
    fn built_in() -> PyResult<String> {
        to_json(&catalog::built_in().collect::<Vec<_>>()).map_err(raise)
    }

    /// The bytes that may be taken now.
    #[staticmethod]
    fn memory_bytes(options: Options) -> PyResult<u64> {
        Ok(options.machine()?.limits.memory_bytes())
    }

    /// Its title, its name and its parameters, unless Python has walked it.
    fn describe(&self) -> PyResult<String> {
        let Source::Defined(game) = &self.0 else { return Ok("null".into()) };
        let (title, name, params) = (game.brief(), game.name(), game.all_params());
        let built_in = game.is_built_in();
        to_json(&json!({ "title": title, "name": name, "params": params, "built_in": built_in }))
            .map_err(raise)
    }

    fn info(&self, py: Python, options: Options) -> PyResult<String> {
        let (source, machine) = (self.0.clone(), options.machine()?);
        machine.job(&options)?.run(py, move |_| match source {
            Source::Defined(game) => {
                to_json(&Info::of_game(&game, &Settings::default(), &machine.limits)?)
            }
            Source::Walked(game) => {
                let census = Census::of(&game, machine.limits.memory_bytes())?;
                to_json(&json!({
                    "players": census.players,
                    "constant_sum": census.constant_sum,
                    "perfect_recall": census.perfect_recall,
                    "perfect_information": census.perfect_information,
                    "infosets": census.infosets,
                    "entries": census.entries,
                    "memory_bytes": census.memory_bytes,
                    "engine": "general",
                }))
            }
        })
    }

    /// One equilibrium, and the list of all of them if that was asked for.
    fn solve(&self, py: Python, options: Options) -> PyResult<String> {
        let wants_all = match options.text("equilibria")?.as_deref() {
            None | Some("one") => false,
            Some("all") => true,
            Some(_) => return Err(invalid("‹equilibria› must be 'one' or 'all'")),
        };
        let method: Method = options.parsed("method", str::parse)?.unwrap_or_default();
        let source = self.0.clone();
        options.job()?.run(py, move |_| {
            let tree = match source {
                Source::Defined(game) => game.tree()?,
                Source::Walked(game) => Extensive::from_game(&game)?,
            };
            let all = wants_all.then(|| exact::equilibria(&tree)).transpose()?;
            let one = match (exact::solve(&tree, method), &all) {
                (Err(Error::Unsupported(_)), Some(all)) if method == Method::Auto => {
                    all.first().map(|first| first.solution.clone())
                }
                (one, _) => Some(one?),
            };
            to_json(&(one, all))
        })
    }
}
