//! A trained or imported strategy: query it, score it, export it, chart it and play it.
//!
//! ```
//! use counterfold::Definition;
//! use counterfold::strategy::{Effort, Spot, Strategy};
//! use counterfold::train::{Destination, Limits, Plan, Run, Settings};
//! # let folder = tempfile::tempdir().expect("a temporary folder");
//! # let path = folder.path().join("leduc.cfr");
//!
//! let limits = Limits::default();
//! let mut run = Run::new(&Definition::new("leduc")?, &Settings::default(), &limits)?;
//! run.train(&Plan::iterations(500), Some(&Destination::create(&path)?), &mut ())?;
//!
//! let strategy = Strategy::open(&path, None, &limits)?;
//! let advice = strategy.query(&Spot::poker("rc/r", "Kh").with_hand("Ks"), Effort::Seconds)?;
//! assert_eq!(advice.actions, ["fold", "call", "raise"]);
//! assert!(advice.probabilities[2] > 0.99, "a pair of kings raises");
//! # Ok::<(), counterfold::Error>(())
//! ```

mod acpc;
mod advice;
mod arena;
mod body;
mod export;
mod loss;
mod open;
mod poker;
mod query;
mod report;
mod sampling;
mod score;
mod spot;
mod subgame;
mod subject;
mod table;
mod training;
mod versus;

use std::fmt;

pub use advice::{Advice, Effort, HandClass, PokerAdvice};
pub use export::{Export, Format};
pub use loss::Loss;
pub(crate) use score::Scorable;
pub use spot::Spot;
pub use table::{Scene, Table, Winnings};
pub use versus::{Matchup, Sampling};

use crate::catalog::{Definition, Stakes};
use crate::tree::{Profile, Tree};
use crate::{Error, Result};
use body::{Body, Keyed};
use subject::Subject;
use training::Training;

/// A way to play every seat of one game. The [module](self) has an example.
pub struct Strategy {
    /// As the user named it.
    name: String,
    subject: Subject,
    body: Body,
    /// For a file that leaves out information sets, the message that names them.
    gap: Option<String>,
    training: Option<Training>,
}

impl Strategy {
    /// The game, unless it is written in your own code.
    pub fn definition(&self) -> Option<&Definition> {
        self.subject.definition.as_ref()
    }

    /// The files that it was read from: its own, and the game file that a strategy file names.
    pub fn files(&self) -> Vec<std::path::PathBuf> {
        let game = self.definition().filter(|_| self.training.is_none()).map(Definition::name);
        let names = game.into_iter().chain([self.name.as_str()]).map(std::path::PathBuf::from);
        names.filter(|path| path.is_file()).collect()
    }

    pub(crate) fn stakes(&self) -> Option<Stakes> {
        self.subject.stakes
    }

    /// The name of the lock that it was trained with.
    pub(crate) fn lock_name(&self) -> Option<&str> {
        Some(&self.training.as_ref()?.checkpoint.header.settings.lock.as_ref()?.name)
    }

    /// The game's name, short enough for a heading.
    pub(crate) fn title(&self) -> String {
        self.subject.title()
    }

    fn keyed(&self) -> Option<&dyn Keyed> {
        match &self.body {
            Body::Keyed(keyed) => Some(&**keyed),
            Body::Policy(_) | Body::Listed(_) => None,
        }
    }

    /// The probability of each of `actions` at an information set.
    fn probabilities(&self, player: usize, key: &str, actions: &[String]) -> Result<Vec<f64>> {
        let listed = match self.keyed() {
            Some(keyed) => keyed.get(player, key, actions)?,
            None => self.heads_up().map_or(Ok(None), |heads_up| heads_up.at_key(key))?,
        };
        match listed {
            Some(probabilities) => Ok(probabilities),
            None if self.gap.is_some() => Err(self.unlisted(player, key)),
            None => Ok(vec![1.0 / actions.len() as f64; actions.len()]),
        }
    }

    fn profile(&self, tree: &Tree) -> Result<Profile> {
        profile_of(tree, |_| self)
    }

    fn unlisted(&self, player: usize, key: &str) -> Error {
        let (name, player) = (&self.name, player + 1);
        Error::Invalid(format!("{name} is missing the information set `{key}` of player {player}"))
    }

    fn check_complete(&self) -> Result<()> {
        self.gap.clone().map_or(Ok(()), |gap| Err(Error::Invalid(gap)))
    }
}

/// The profile in which each player follows the strategy that is `seated` there.
fn profile_of<'a>(tree: &Tree, seated: impl Fn(usize) -> &'a Strategy) -> Result<Profile> {
    let mut outcome = Ok(());
    let profile = Profile::from_fn(tree, |infoset, row| {
        let (player, key) = (infoset.player(), tree.key(infoset));
        match seated(player).probabilities(player, key, tree.action_names(infoset)) {
            Ok(probabilities) => row.copy_from_slice(&probabilities),
            Err(error) => outcome = Err(error),
        }
    });
    outcome.map(|()| profile)
}

impl fmt::Debug for Strategy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Strategy").field("name", &self.name).finish_non_exhaustive()
    }
}
