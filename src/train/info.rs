//! What can be said of a game or a checkpoint without training it.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::engines::{self, Setup};
use super::json::as_text;
use super::limits::Limits;
use super::loaded_game::LoadedGame;
use super::size::Size;
use crate::cfr::Algorithm;
use crate::checkpoint::settings::Settings;
use crate::checkpoint::{Checkpoint, Digest};
use crate::{Definition, Error, Result};

/// A game's size, and the engine that trains it. It serialises to the JSON of the `info` command.
///
/// ```
/// # use counterfold::{Definition, train::{Info, Limits, Settings}};
/// let info = Info::of_game(&Definition::new("leduc")?, &Settings::default(), &Limits::default())?;
/// assert_eq!((info.engine, info.size.infosets), ("general", Some(vec![468, 468])));
/// # Ok::<(), counterfold::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Info {
    /// The game, with its parameters.
    #[serde(serialize_with = "as_text")]
    pub game: Definition,
    /// Its class and size.
    #[serde(flatten)]
    pub size: Size,
    /// `general`, `sampling`, `poker` or `abstraction`.
    pub engine: &'static str,
    /// The buckets on each street, for a card abstraction.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub buckets: Option<usize>,
    /// For a checkpoint.
    #[serde(flatten)]
    pub run: Option<SavedRun>,
}

/// How far the run in a checkpoint has come.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SavedRun {
    /// Iterations done.
    pub iterations: u64,
    /// The rule that it follows.
    #[serde(serialize_with = "as_text")]
    pub algorithm: Algorithm,
    /// A hash of its tables.
    #[serde(serialize_with = "as_text")]
    pub digest: Digest,
    /// Whether the ranks of a cluster can share its training.
    #[serde(skip)]
    pub is_shareable: bool,
}

impl Info {
    /// Sizes the run that `settings` would start. Poker is counted by formula, and any other game is
    /// walked within `limits`.
    pub fn of_game(game: &Definition, settings: &Settings, limits: &Limits) -> Result<Self> {
        let setup = Setup::new(LoadedGame::new(game, limits)?, settings)?;
        Ok(Self::new(game, &setup, setup.size()?))
    }

    /// Sizes the run in a checkpoint, and checks every byte of the file.
    pub fn of_checkpoint(path: impl AsRef<Path>, limits: &Limits) -> Result<Self> {
        let checkpoint = Checkpoint::open(path.as_ref())?;
        let game = checkpoint.definition()?;
        let setup = Setup::saved(Arc::new(LoadedGame::new(game, limits)?), &checkpoint)?;
        checkpoint.verify()?;
        let size = match setup.size() {
            Err(Error::TooLarge(_)) => {
                Size { players: setup.game.erased.players(), ..Size::default() }
            }
            size => size?,
        };
        Ok(Self { run: Some(SavedRun::of(&checkpoint)), ..Self::new(game, &setup, size) })
    }

    fn new(game: &Definition, setup: &Setup, size: Size) -> Self {
        let (engine, buckets) = (setup.entry.kind.name(), setup.settings.buckets);
        Self { game: game.clone(), size, engine, buckets, run: None }
    }
}

/// Whether `path` is meant to be a checkpoint, by its extension or its first bytes.
pub fn is_checkpoint(path: impl AsRef<Path>) -> bool {
    Checkpoint::is_at(path.as_ref())
}

impl SavedRun {
    /// Reads a checkpoint's header alone, however large its tables are.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::of(&Checkpoint::open(path.as_ref())?))
    }

    fn of(checkpoint: &Checkpoint) -> Self {
        Self {
            iterations: checkpoint.iterations(),
            algorithm: checkpoint.header.settings.algorithm,
            digest: checkpoint.digest(),
            is_shareable: engines::is_shareable(checkpoint.header.engine),
        }
    }
}
