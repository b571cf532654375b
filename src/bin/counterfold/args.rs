//! Options that several commands share.

use std::path::{Path, PathBuf};

use clap::Args;

use super::ranks;
use crate::catalog::{BuiltIn, Definition};
use crate::checkpoint::Checkpoint;
use crate::system::memory;
use crate::train::Limits;
use crate::{Error, Result};

/// The most threads that `--threads` takes.
const MAX_THREADS: i64 = 4096;

/// The options that go with a GAME argument.
#[derive(Args)]
pub(crate) struct GameOptions {
    /// Set one of the game's parameters; repeat for more
    #[arg(short = 'p', long = "param", value_name = "KEY=VALUE", value_parser = key_and_value)]
    pub params: Vec<(String, String)>,

    /// The text encoding of input files, such as windows-1251 [default: UTF-8, UTF-16 or Latin-1]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
}

impl GameOptions {
    /// Finds the built-in game or reads the file that `game` names.
    pub(crate) fn define(&self, game: &str) -> Result<Definition> {
        if BuiltIn::named(game).is_err() && Checkpoint::is_at(Path::new(game)) {
            return Err(Error::Invalid(format!(
                "{game} names a checkpoint, not a game; `counterfold resume {game}` goes on from it"
            )));
        }
        Definition::find(game, self.params.clone(), self.encoding.as_deref())
    }

    /// The files that defining `game` reads, which no command may write over.
    pub(crate) fn inputs(&self, game: &str) -> Vec<PathBuf> {
        Vec::from_iter(BuiltIn::named(game).is_err().then(|| game.into()))
    }

    /// The same as `define`, for a `--game` that may be left out.
    pub(crate) fn define_if_named(&self, game: Option<&str>) -> Result<Option<Definition>> {
        if game.is_none() && !self.params.is_empty() {
            return Err(Error::Invalid("-p sets a parameter of --game; name the game too".into()));
        }
        game.map(|game| self.define(game)).transpose()
    }
}

fn key_and_value(text: &str) -> Result<(String, String)> {
    let (key, value) = text
        .split_once('=')
        .ok_or_else(|| Error::Invalid("write a parameter as KEY=VALUE, like players=3".into()))?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}

/// The share of the machine that a command may use.
#[derive(Args)]
pub(crate) struct Resources {
    /// Threads to use; results do not depend on it [default: all cores]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    pub threads: Option<u16>,

    /// The most memory to take, such as 512M or 8G [default: what is available]
    #[arg(long, value_name = "SIZE", value_parser = memory::parse_size)]
    pub memory: Option<u64>,

    /// In training poker, keep the tables that do not fit in --memory in this folder
    #[arg(long, value_name = "DIR")]
    pub scratch: Option<PathBuf>,
}

impl Resources {
    /// Applies `--threads`, once, and gives the other limits.
    pub(crate) fn limits(&self) -> Result<Limits> {
        // Left alone, rayon starts its threads on first use, which small games never reach.
        if let Some(threads) = self.threads.or_else(ranks::default_threads) {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
            pool.use_current_thread().build_global().map_err(|error| {
                Error::Failed(format!("cannot start {threads} threads: {error}; lower --threads"))
            })?;
        }
        Ok(Limits { memory: self.memory, scratch: self.scratch.clone(), ..Limits::default() })
    }
}
