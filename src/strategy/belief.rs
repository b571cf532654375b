//! What a player should believe at an information set, by Bayes' rule, if all follow the strategy.

use serde::Serialize;

use super::Strategy;
use crate::{Result, Turn};

/// A set of more histories than this is given no beliefs.
const MAX_HISTORIES: usize = 10_000;

/// How likely each history of an information set is, given that play reaches the set.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Beliefs {
    /// The moves of each history, such as `strong beer`.
    pub histories: Vec<String>,
    /// One for each history. `None` if play never reaches the set, so that Bayes' rule gives none.
    pub probabilities: Option<Vec<f64>>,
}

impl Beliefs {
    pub(super) fn new(histories: Vec<String>, reaches: &[f64]) -> Self {
        let total: f64 = reaches.iter().sum();
        let probabilities =
            (total > 0.0).then(|| reaches.iter().map(|reach| reach / total).collect());
        Self { histories, probabilities }
    }
}

impl Strategy {
    /// `None` if the set has too many histories to list.
    pub(super) fn beliefs(&self, player: usize, key: &str) -> Result<Option<Beliefs>> {
        let paths = self.game.erased.paths_to(player, key, MAX_HISTORIES + 1)?;
        if paths.len() > MAX_HISTORIES {
            return Ok(None);
        }
        let (mut histories, mut reaches) = (Vec::new(), Vec::new());
        for path in paths {
            let (mut play, mut moves, mut reach) = (self.game.erased.start()?, Vec::new(), 1.0);
            for action in path {
                let mut names = play.action_names();
                reach *= match play.turn() {
                    Turn::Player(actor) => {
                        self.probabilities(actor, &play.node().key, &names)?[action]
                    }
                    _ => play.node().probabilities[action],
                };
                moves.push(names.swap_remove(action));
                play.advance(action)?;
            }
            histories.push(moves.join(" "));
            reaches.push(reach);
        }
        Ok(Some(Beliefs::new(histories, &reaches)))
    }
}
