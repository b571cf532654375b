//! The games that have names.

use super::params::{Param, Params, check_keys, whole_number};
use super::{AnyGame, coded, moves, poker};
use crate::words::unknown;
use crate::{Error, Result};

/// A game that is known by name.
pub(crate) struct BuiltIn {
    pub name: &'static str,
    /// One line for the list of games.
    pub summary: &'static str,
    pub params: &'static [Param],
    /// The definition, for a game that is kept as a file.
    pub source: Option<&'static str>,
    /// Makes the game from parameters whose keys are all among `params`.
    pub(super) make: fn(&BuiltIn, &Params) -> Result<AnyGame>,
}

/// Every built-in game, in the order of the list.
pub(crate) fn built_in() -> impl Iterator<Item = &'static BuiltIn> {
    [coded::GAMES, poker::GAMES, moves::GAMES].into_iter().flatten()
}

impl BuiltIn {
    /// Finds a game in either case, with `_` for `-`, or says which is nearest.
    pub(crate) fn named(name: &str) -> Result<&'static Self> {
        let plain = name.trim().to_lowercase().replace('_', "-");
        built_in().find(|game| game.name == plain).ok_or_else(|| {
            let names: Vec<_> = built_in().map(|game| game.name).collect();
            Error::Invalid(unknown("game", name, &names))
        })
    }

    pub(super) fn build(&self, given: &Params) -> Result<AnyGame> {
        let keys: Vec<_> = self.params.iter().map(|param| param.key).collect();
        check_keys(self.name, given, &keys)?;
        (self.make)(self, given)
    }

    pub(super) fn number(&self, given: &Params, key: &str) -> Result<usize> {
        whole_number(given, self.params, key)
    }
}
