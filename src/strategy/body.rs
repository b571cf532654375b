//! Where a strategy's probabilities are kept, and how they are looked up by player and key.

use std::sync::Arc;

use crate::cfr::Mccfr;
use crate::poker::{Policy, Simple};
use crate::strategy_file::{PokerTable, Sets};
use crate::tree::{Locks, Profile, Tree};
use crate::{Game, Result};

/// Where the probabilities are. Where a body lists none, play is uniform unless there is a gap.
pub(super) enum Body {
    /// Heads-up poker, a round at a time.
    Policy(Box<dyn Policy + Send>),
    /// Heads-up poker from a file.
    Listed(PokerTable),
    /// Any game, an information set at a time.
    Keyed(Box<dyn Keyed>),
}

/// An information set's player, key and actions.
pub(super) type Listed<'a> = (usize, &'a str, &'a [String]);

pub(super) trait Keyed: Send + Sync {
    /// The probability of each of `actions`, if the information set is listed.
    fn get(&self, player: usize, key: &str, actions: &[String]) -> Result<Option<Vec<f64>>>;

    /// The sets that it holds, for a game with no tree to list them. `None` if it holds them all.
    fn listed(&self) -> Option<Box<dyn Iterator<Item = Listed<'_>> + '_>> {
        None
    }
}

/// The general engine's average.
pub(super) struct Compiled {
    pub tree: Arc<Tree>,
    pub profile: Profile,
}

impl Keyed for Compiled {
    fn get(&self, player: usize, key: &str, _: &[String]) -> Result<Option<Vec<f64>>> {
        let infoset = self.tree.find(player, key);
        Ok(infoset.map(|infoset| self.profile.probabilities(&self.tree, infoset).to_vec()))
    }
}

/// MCCFR's average.
pub(super) struct Sampled<G: Game> {
    pub engine: Mccfr<G>,
    pub locks: Locks,
}

impl<G: Game + Send> Keyed for Sampled<G> {
    fn get(&self, player: usize, key: &str, actions: &[String]) -> Result<Option<Vec<f64>>> {
        let lock = self.locks.get(player, key, actions.len())?.map(<[f64]>::to_vec);
        let average = lock.or_else(|| self.engine.average_strategy(player, key));
        Ok(average.filter(|average| average.len() == actions.len()))
    }

    fn listed(&self) -> Option<Box<dyn Iterator<Item = Listed<'_>> + '_>> {
        let own = move |player| {
            let actions = move |key| Some((player, key, self.engine.action_names(player, key)?));
            self.engine.keys(player).filter_map(actions)
        };
        Some(Box::new((0..self.engine.players()).flat_map(own)))
    }
}

impl Keyed for Sets {
    fn get(&self, player: usize, key: &str, actions: &[String]) -> Result<Option<Vec<f64>>> {
        self.probabilities(player, key, actions)
    }

    fn listed(&self) -> Option<Box<dyn Iterator<Item = Listed<'_>> + '_>> {
        Some(Box::new(self.iter()))
    }
}

/// Poker lists its actions from the most timid to the boldest.
impl Keyed for Simple {
    fn get(&self, _: usize, key: &str, actions: &[String]) -> Result<Option<Vec<f64>>> {
        // Kuhn poker calls a fold `pass` too, and its keys show a bet as `b`.
        let faces_a_bet = || actions[0] == "fold" || actions[0] == "pass" && key.contains('b');
        let chosen = match self {
            Self::Uniform => return Ok(Some(vec![1.0 / actions.len() as f64; actions.len()])),
            Self::AlwaysFold => 0,
            Self::AlwaysCall => usize::from(faces_a_bet()),
            Self::AlwaysRaise => actions.len() - 1,
        };
        Ok(Some((0..actions.len()).map(|action| f64::from(action == chosen)).collect()))
    }
}
