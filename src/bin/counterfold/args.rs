//! Options that several commands share.

use std::path::PathBuf;

use clap::Args;
use counterfold::catalog::{BuiltIn, Definition, ReadOptions};
use counterfold::cfr::Exponents;
use counterfold::train::{Limits, is_checkpoint};
use counterfold::words::parse_size;
use counterfold::{Error, Result};

use super::output::note;
use super::ranks;

/// The most threads that `--threads` takes.
const MAX_THREADS: i64 = 4096;

/// The options that go with a GAME argument.
#[derive(Args)]
pub(crate) struct GameOptions {
    /// Set one of the game's parameters; repeat for more. KEY=@FILE reads the value from a file
    #[arg(short = 'p', long = "param", value_name = "KEY=VALUE", value_parser = key_and_value)]
    pub params: Vec<(String, String)>,

    /// Read parameters from a TOML file of `key = value` lines; -p overrides it
    #[arg(long = "params", value_name = "FILE")]
    params_file: Option<PathBuf>,

    /// The matrix file holds both players' payoffs
    #[arg(long)]
    bimatrix: bool,

    /// The text encoding of input files, such as windows-1251 [default: detected]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
}

impl GameOptions {
    /// Finds the built-in game or reads the file that `game` names, for a new job.
    pub(crate) fn define(&self, game: &str) -> Result<Definition> {
        self.define_within(game, None)
    }

    /// The same, in at most `memory` bytes.
    pub(crate) fn define_within(&self, game: &str, memory: Option<u64>) -> Result<Definition> {
        let game = self.read(game, memory)?;
        game.check().map(|()| game)
    }

    /// The same, without the checks on a new game.
    pub(crate) fn read(&self, name: &str, memory: Option<u64>) -> Result<Definition> {
        if BuiltIn::named(name).is_err() && is_checkpoint(name) {
            return Err(Error::Invalid(format!(
                "{name} names a checkpoint, not a game; `counterfold resume {name}` goes on from it"
            )));
        }
        let mut options = ReadOptions::default();
        (options.encoding, options.bimatrix) = (self.encoding.clone(), self.bimatrix);
        options.memory = memory;
        let mut game = Definition::open(name, &options)?;
        if let Some(path) = &self.params_file {
            game = game.with_params_from(path, &options)?;
        }
        for (index, (key, value)) in self.params.iter().enumerate() {
            if self.params[..index].iter().any(|(earlier, _)| earlier == key) {
                return Err(Error::Invalid(format!("parameter {key} is given twice; keep one")));
            }
            game = match value.strip_prefix('@') {
                Some(path) => game.with_param_from(key, path, &options)?,
                None => game.with_param(key, value),
            };
        }
        game.notes().iter().for_each(|doubt| note(format_args!("note: {doubt}")));
        Ok(game)
    }

    /// The files that defining `game` reads, which no command may write over.
    pub(crate) fn inputs(&self, game: &str) -> Vec<PathBuf> {
        let values = self.params.iter().filter_map(|(_, value)| value.strip_prefix('@'));
        let named = values.chain(BuiltIn::named(game).is_err().then_some(game));
        named.map(PathBuf::from).chain(self.params_file.clone()).collect()
    }

    /// Whether any option was given that only a named game can take.
    pub(crate) fn describes_game(&self) -> bool {
        !self.params.is_empty() || self.params_file.is_some() || self.bimatrix
    }

    /// The `--game` of a strategy, if one is named. It may be an old strategy's, so it is not held to
    /// the checks on a new game.
    pub(crate) fn define_if_named(&self, game: Option<&str>) -> Result<Option<Definition>> {
        if game.is_none() && self.describes_game() {
            let message = "-p, --params and --bimatrix describe --game; name the game too";
            return Err(Error::Invalid(message.into()));
        }
        game.map(|game| self.read(game, None)).transpose()
    }
}

fn key_and_value(text: &str) -> Result<(String, String)> {
    let (key, value) = text
        .split_once('=')
        .ok_or_else(|| Error::Invalid("write a parameter as KEY=VALUE, like players=3".into()))?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}

/// The options that change a rule's exponents.
#[derive(Args)]
pub(crate) struct ExponentOptions {
    /// The exponent of the discount on positive regrets [default: the rule's own]
    #[arg(long, alias = "dcfr-alpha", value_name = "X", allow_negative_numbers = true)]
    alpha: Option<f64>,

    /// The exponent of the discount on negative regrets [default: the rule's own]
    #[arg(long, alias = "dcfr-beta", value_name = "X", allow_negative_numbers = true)]
    beta: Option<f64>,

    /// The exponent of the weights of the average [default: the rule's own]
    #[arg(long, alias = "dcfr-gamma", value_name = "X", allow_negative_numbers = true)]
    gamma: Option<f64>,
}

impl ExponentOptions {
    pub(crate) fn given(&self) -> Exponents {
        Exponents { alpha: self.alpha, beta: self.beta, gamma: self.gamma }
    }
}

/// The share of the machine that a command may use.
#[derive(Args)]
pub(crate) struct Resources {
    /// Threads to use; results do not depend on it [default: all cores]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    pub threads: Option<u16>,

    /// The most memory to take, such as 512M or 8G [default: what is available]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory: Option<u64>,

    /// In training poker, keep the tables that do not fit in --memory in this folder
    #[arg(long, value_name = "DIR")]
    pub scratch: Option<PathBuf>,

    /// Set where the main thread serves a page, and so cannot be one of the workers.
    #[arg(skip)]
    pub is_serving: bool,
}

impl Resources {
    /// Applies `--threads`, once, and gives the other limits.
    pub(crate) fn limits(&self) -> Result<Limits> {
        // Left alone, rayon starts its threads on first use, which small games never reach.
        if let Some(threads) = self.threads.or_else(ranks::default_threads) {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
            let pool = if self.is_serving { pool } else { pool.use_current_thread() };
            pool.build_global().map_err(|error| {
                Error::Failed(format!("cannot start {threads} threads: {error}; lower --threads"))
            })?;
        }
        let mut limits = Limits::default();
        (limits.memory, limits.scratch) = (self.memory, self.scratch.clone());
        Ok(limits)
    }
}
