//! What a STRATEGY argument names, and how good it is.

mod scoring;
mod simple;

use std::path::Path;

pub(crate) use scoring::Scorable;

use crate::catalog::Definition;
use crate::checkpoint::Checkpoint;
use crate::poker::Simple;
use crate::train::{Facts, Limits, Run};
use crate::words::unknown;
use crate::{Error, Evaluation, Result};

/// A way to play every seat of one game.
pub(crate) enum Strategy {
    /// The average strategy of a run.
    Trained(Box<Checkpoint>),
    /// A rule that ignores what the player knows.
    Simple(Simple, Definition),
}

impl Strategy {
    /// Opens the strategy that `argument` names. `game` is what another argument says it is for.
    pub(crate) fn find(argument: &str, game: Option<Definition>) -> Result<Self> {
        if let Some(simple) = simple::named(argument) {
            return game.map(|game| Self::Simple(simple, game)).ok_or_else(|| {
                Error::Invalid(format!("{argument} needs a game; add one, like --game leduc"))
            });
        }
        let path = Path::new(argument);
        if !path.exists() && path.extension().is_none() && path.components().count() <= 1 {
            let message = unknown("strategy", argument, &simple::ALL.map(|(name, _)| name));
            return Err(Error::Invalid(format!("{message}, or the path of a checkpoint")));
        }
        let checkpoint = Checkpoint::open(path)?;
        if let Some(game) = game {
            let own = checkpoint.definition()?;
            if !own.is_same_game(&game) {
                return Err(Error::Invalid(format!(
                    "{argument} was trained on {own}, which differs from {game}; leave out --game"
                )));
            }
        }
        Ok(Self::Trained(Box::new(checkpoint)))
    }

    pub(crate) fn game(&self) -> Result<&Definition> {
        match self {
            Self::Trained(checkpoint) => checkpoint.definition(),
            Self::Simple(_, game) => Ok(game),
        }
    }

    /// Scores the strategy by exact best responses.
    pub(crate) fn evaluate(self, limits: &Limits) -> Result<(Facts, Evaluation)> {
        match self {
            Self::Simple(simple, game) => simple::evaluate(simple, &game, limits),
            Self::Trained(checkpoint) => {
                let mut run = Run::restore(*checkpoint, limits)?;
                let evaluation = run.evaluate()?.ok_or_else(|| {
                    Error::TooLarge(
                        "the game is too large for a best response, which must compile its whole \
                         tree in half of the memory allowed; raise --memory"
                            .into(),
                    )
                })?;
                Ok((*run.facts(), evaluation))
            }
        }
    }
}
