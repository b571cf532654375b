//! The games that have names.

use serde::{Serialize, Serializer};
use serde_json::{Map, json};

use super::params::{Param, Params, check_keys, typed, whole_number};
use super::{AnyGame, coded, moves, poker};
use crate::words::unknown;
use crate::{Error, Result};

/// A game that is known by name. It serialises as its name, summary and default parameters.
#[derive(Debug)]
pub struct BuiltIn {
    /// What [`Definition::new`](super::Definition::new) takes.
    pub name: &'static str,
    /// One line for the list of games.
    pub summary: &'static str,
    /// The parameters that it takes.
    pub params: &'static [Param],
    /// The definition, for a game that is kept as a file.
    pub source: Option<&'static str>,
    /// Makes the game, within some bytes of memory, from parameters that are all among `params`.
    pub(super) make: fn(&BuiltIn, &Params, u64) -> Result<AnyGame>,
}

/// Every built-in game, in the order of the list.
pub fn built_in() -> impl Iterator<Item = &'static BuiltIn> {
    [coded::GAMES, poker::GAMES, moves::GAMES].into_iter().flatten()
}

impl Serialize for BuiltIn {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let default = |param: &Param| (param.key.to_owned(), param.default.map(typed).into());
        let params: Map<_, _> = self.params.iter().map(default).collect();
        json!({ "name": self.name, "params": params, "summary": self.summary })
            .serialize(serializer)
    }
}

impl BuiltIn {
    /// Finds a game in either case, with `_` for `-`.
    pub fn named(name: &str) -> Result<&'static Self> {
        let plain = name.trim().to_lowercase().replace('_', "-");
        built_in().find(|game| game.name == plain).ok_or_else(|| {
            let names: Vec<_> = built_in().map(|game| game.name).collect();
            Error::Invalid(unknown("game", name, &names))
        })
    }

    pub(super) fn check_keys(&self, given: &Params) -> Result<()> {
        let keys: Vec<_> = self.params.iter().map(|param| param.key).collect();
        check_keys(self.name, given, &keys)
    }

    pub(super) fn build(&self, given: &Params, memory: u64) -> Result<AnyGame> {
        self.check_keys(given)?;
        (self.make)(self, given, memory)
    }

    pub(super) fn number(&self, given: &Params, key: &str) -> Result<usize> {
        whole_number(given, self.params, key)
    }
}
