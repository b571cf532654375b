//! A strategy point by point, with all that a front end needs to click through it.
//!
//! These answers serialise for a page that indexes by player, so here players count from 0.

mod poker;
mod tree;

use serde::Serialize;

pub use poker::{Choice, PlayerRange, PokerNode, PokerStep};
pub use tree::{TreeNode, TreeStep};

use super::Strategy;
use super::report::{unit, without_folders};
use crate::words::significant;

/// What a page says of a strategy as a whole.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Overview {
    /// The strategy's name, without any folders, and any street from which it re-solves.
    pub name: String,
    /// The game's.
    pub game: String,
    /// The game's parameters.
    pub params: Vec<(String, String)>,
    /// What each player is called.
    pub seats: Vec<String>,
    /// Whether the game is one for [`Strategy::poker_node`].
    pub has_charts: bool,
    /// For a strategy that was trained.
    pub iterations: Option<u64>,
    /// With its unit, if training measured it at the end.
    pub exploitability: Option<String>,
}

impl Strategy {
    /// It computes nothing.
    pub fn overview(&self) -> Overview {
        let params = self.definition().into_iter().flat_map(|game| game.params());
        let (unit, scale) = unit(self.stakes());
        let exploitability = self.last_measurement().map(|measured| {
            let level = significant(scale * measured.exploitability(), 3);
            let game = if self.score_of(None).lock.is_some() { " in the locked game" } else { "" };
            format!("{level} {unit}{game}").replace(" %", "%")
        });
        let resolved =
            self.resolved_street().map(|street| format!(", re-solved from the {street}"));
        Overview {
            name: format!("{}{}", without_folders(&self.name), resolved.unwrap_or_default()),
            game: self.game_name(),
            params: params.map(|(key, value)| (key.into(), value.into())).collect(),
            seats: self.seats(),
            has_charts: self.with_charts().is_some(),
            iterations: self.stored().training.as_ref().map(|run| run.iterations),
            exploitability,
        }
    }
}
