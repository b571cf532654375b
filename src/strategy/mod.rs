//! A trained or imported strategy: query it, score it, export it, chart it and play it.
//!
//! ```
//! use counterfold::Definition;
//! use counterfold::strategy::{Effort, Spot, Strategy};
//! use counterfold::train::{Limits, Plan, Run, Settings};
//!
//! let mut run = Run::new(&Definition::new("leduc")?, &Settings::default(), &Limits::default())?;
//! run.train(&Plan::iterations(500), None, &mut ())?;
//!
//! let strategy: Strategy = run.strategy()?;
//! let advice = strategy.query(&Spot::poker("rc/r", "Kh").with_hand("Ks"), Effort::Seconds)?;
//! assert_eq!(advice.actions, ["fold", "call", "raise"]);
//! assert!(advice.probabilities[2] > 0.99, "a pair of kings raises");
//! # Ok::<(), counterfold::Error>(())
//! ```
//!
//! [`Strategy::open`] reads one from a checkpoint or a strategy file. Answers implement serde's
//! `Serialize`, and give the JSON of the command line, in which players count from 1.

mod acpc;
mod advice;
mod assess;
mod belief;
mod browse;
mod details;
mod export;
mod loss;
mod open;
mod play;
mod poker;
mod query;
pub(crate) mod report;
mod resolve;
mod review;
mod sampling;
mod score;
mod spot;
mod storage;
mod subgame;
mod training;
mod versus;

use std::fmt;
use std::sync::Arc;

pub use advice::{Advice, Effort, HandClass, PokerAdvice};
pub use assess::{AssessOptions, Assessment, StreetShare};
pub use belief::Beliefs;
pub use browse::{Choice, Overview, PlayerRange, PokerNode, PokerStep, TreeNode, TreeStep};
pub use details::{Combo, Details, HandCategory, Runout};
pub use export::{Export, Format};
pub use loss::Loss;
pub use open::OpenOptions;
pub use play::{Scene, Table, Winnings};
pub use report::drawing;
pub use review::{Mistake, Review};
pub use spot::Spot;
pub use subgame::Subgame;
pub use versus::{Matchup, Sampling};

use crate::catalog::{Definition, Stakes};
use crate::train::LoadedGame;
use crate::tree::{Profile, Tree};
use crate::{Error, Result};
use poker::RecentValues;
use storage::{Keyed, Storage};
use training::Training;

/// A way to play every seat of one game. The [module](self) has an example.
pub struct Strategy {
    /// As the user named it.
    name: String,
    game: Arc<LoadedGame<'static>>,
    storage: Storage,
    storage_bytes: u64,
    /// For a file that leaves out information sets, the message that names them.
    missing: Option<String>,
    training: Option<Training>,
    /// Whether it is a fixed rule such as `uniform`, which nobody takes for good advice.
    is_rule: bool,
    recent: RecentValues,
}

impl Strategy {
    /// The game, unless it is written in your own code.
    pub fn definition(&self) -> Option<&Definition> {
        self.game.definition.as_ref()
    }

    /// The files that it was read from: its own, and the game file that a strategy file names.
    pub fn files(&self) -> Vec<std::path::PathBuf> {
        let is_trained = self.stored().training.is_some();
        let game = self.definition().filter(|_| !is_trained).map(Definition::name);
        let names = game.into_iter().chain([self.name.as_str()]).map(std::path::PathBuf::from);
        names.filter(|path| path.is_file()).collect()
    }

    /// In poker, the amounts by which results are measured.
    pub fn stakes(&self) -> Option<Stakes> {
        self.game.stakes
    }

    /// What its game calls `player`, such as `OOP` or `player 1`.
    pub fn seat(&self, player: usize) -> String {
        Stakes::seat(self.stakes(), player)
    }

    /// The same for every player, with its name in the game's file, or its position where a game of two
    /// has blinds.
    pub fn seats(&self) -> Vec<String> {
        let blinds = self.game.rules.as_ref().map_or(&[][..], |rules| &rules.blinds);
        let role = |player: usize| match blinds {
            [_, _] if blinds[player] > blinds[1 - player] => Some("big blind"),
            [_, _] if blinds[player] < blinds[1 - player] => Some("dealer"),
            _ => self.game.player_name(player),
        };
        let seat = |player: usize| match role(player) {
            Some(role) => format!("{} ({role})", self.seat(player)),
            None => self.seat(player),
        };
        (0..self.game.erased.players()).map(seat).collect()
    }

    /// What players call the `actions` at the information set with this key. In poker they say `check`
    /// and `bet`, and give a size as a part of the pot.
    pub fn labels(&self, key: &str, actions: &[String]) -> Vec<String> {
        let rules = self.game.rules.as_ref();
        let Some((rules, (at, _))) =
            rules.and_then(|rules| Some((rules, rules.read_infoset(key).ok()?)))
        else {
            return actions.to_vec();
        };
        let (names, labels) = (at.betting.move_names(rules), at.betting.move_labels(rules));
        let label =
            |action| names.iter().position(|name| name == action).map_or(action, |at| &labels[at]);
        actions.iter().map(label).cloned().collect()
    }

    /// The game's name, short enough for a heading.
    pub fn title(&self) -> String {
        self.game.title()
    }

    /// The game's name with all its parameters, as results give it.
    fn game_text(&self) -> Option<String> {
        self.definition().map(ToString::to_string)
    }

    fn keyed(&self) -> Option<&dyn Keyed> {
        match &self.storage {
            Storage::Keyed(keyed) => Some(&**keyed),
            Storage::Policy(_) | Storage::PokerFile(_) | Storage::Resolving(_) => None,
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
            None if self.missing.is_some() => Err(self.unlisted(player, key)),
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
        self.missing.clone().map_or(Ok(()), |why| Err(Error::Invalid(why)))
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
