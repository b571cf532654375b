//! Where a strategy's probabilities are kept, and how they are looked up by player and key.

use std::sync::Arc;

use super::resolve::Resolving;
use crate::Result;
use crate::cfr::SampledStrategy;
use crate::game::MoveKind;
use crate::poker::{Policy, Simple};
use crate::strategy_file::{KeyedTable, PokerTable};
use crate::train::SnapshotTables;
use crate::tree::{Profile, Tree};

/// Where the probabilities are. Where it lists none, play is uniform, unless the strategy is a file
/// that is missing information sets.
pub(super) enum Storage {
    /// Heads-up poker, a round at a time.
    Policy(Box<dyn Policy + Send>),
    /// Heads-up poker from a file.
    PokerFile(PokerTable),
    /// Heads-up poker that is solved afresh from some street on.
    Resolving(Box<Resolving>),
    /// Any game, an information set at a time.
    Keyed(Box<dyn Keyed>),
}

impl From<SnapshotTables> for Storage {
    fn from(tables: SnapshotTables) -> Self {
        match tables {
            SnapshotTables::Compiled(tree, profile) => {
                Self::Keyed(Box::new(Compiled { tree, profile }))
            }
            SnapshotTables::Sampled(strategy) => Self::Keyed(Box::new(strategy)),
            SnapshotTables::Poker(policy) => Self::Policy(policy),
        }
    }
}

/// Probabilities that are found by player and key.
pub(super) trait Keyed: Send + Sync {
    /// The probability of each of `actions`, if the information set is listed.
    fn get(&self, player: usize, key: &str, actions: &[String]) -> Result<Option<Vec<f64>>>;

    /// The sets that it holds, unless it holds all the game's.
    fn index(&self) -> Option<&dyn Index> {
        None
    }
}

/// The information sets that a strategy holds, which stand in for a tree in a game too large for one.
pub(super) trait Index {
    /// The actions at an information set, if it is held.
    fn actions(&self, player: usize, key: &str) -> Option<&[String]>;

    /// The key and the actions of each set of `player`, in the order of the keys.
    fn infosets(&self, player: usize) -> Box<dyn Iterator<Item = (&str, &[String])> + '_>;
}

/// The general engine's average.
struct Compiled {
    tree: Arc<Tree>,
    profile: Profile,
}

impl Keyed for Compiled {
    fn get(&self, player: usize, key: &str, _: &[String]) -> Result<Option<Vec<f64>>> {
        let infoset = self.tree.find(player, key);
        Ok(infoset.map(|infoset| self.profile.probabilities(&self.tree, infoset).to_vec()))
    }
}

impl Keyed for SampledStrategy {
    fn get(&self, player: usize, key: &str, actions: &[String]) -> Result<Option<Vec<f64>>> {
        self.get(player, key, actions.len())
    }

    fn index(&self) -> Option<&dyn Index> {
        Some(self)
    }
}

impl Index for SampledStrategy {
    fn actions(&self, player: usize, key: &str) -> Option<&[String]> {
        self.action_names(player, key)
    }

    fn infosets(&self, player: usize) -> Box<dyn Iterator<Item = (&str, &[String])> + '_> {
        Box::new(self.infosets(player))
    }
}

impl Keyed for KeyedTable {
    fn get(&self, player: usize, key: &str, actions: &[String]) -> Result<Option<Vec<f64>>> {
        self.probabilities(player, key, actions)
    }

    fn index(&self) -> Option<&dyn Index> {
        Some(self)
    }
}

impl Index for KeyedTable {
    fn actions(&self, player: usize, key: &str) -> Option<&[String]> {
        self.action_names(player, key)
    }

    fn infosets(&self, player: usize) -> Box<dyn Iterator<Item = (&str, &[String])> + '_> {
        Box::new(self.infosets(player))
    }
}

/// Poker lists its actions in the order fold, call, raise.
impl Keyed for Simple {
    fn get(&self, _: usize, key: &str, actions: &[String]) -> Result<Option<Vec<f64>>> {
        // Kuhn poker calls a fold `pass` too, and its keys show a bet as `b`.
        let faces_a_bet = MoveKind::of(&actions[0]) == Some(MoveKind::Fold)
            || actions[0] == "pass" && key.contains('b');
        let probability = |action| self.probability(action, actions.len(), faces_a_bet);
        Ok(Some((0..actions.len()).map(probability).collect()))
    }
}
