//! The parts of a strategy that neither training nor a best response may change.

use std::collections::BTreeMap;

use super::node::check_distribution;
use super::{InfosetId, Tree, normalise};
use crate::{Error, Result};

/// What binds a player at one information set.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SetLock {
    /// The probability of each action.
    Fixed(Vec<f64>),
    /// Whether each action is forbidden. Play among the others is free.
    Never(Vec<bool>),
}

impl SetLock {
    pub(crate) fn actions(&self) -> usize {
        match self {
            Self::Fixed(probabilities) => probabilities.len(),
            Self::Never(forbidden) => forbidden.len(),
        }
    }

    /// `None` for an action that is free.
    pub(crate) fn probability(&self, action: usize) -> Option<f64> {
        match self {
            Self::Fixed(probabilities) => Some(probabilities[action]),
            Self::Never(forbidden) => forbidden[action].then_some(0.0),
        }
    }

    /// Makes `probabilities` obey. Those that already do are left to the bit.
    pub(crate) fn apply(&self, probabilities: &mut [f64]) {
        let forbidden = match self {
            Self::Fixed(fixed) => return probabilities.copy_from_slice(fixed),
            Self::Never(forbidden) => forbidden,
        };
        if probabilities.iter().zip(forbidden).any(|(&p, &never)| never && p > 0.0) {
            let is_stuck =
                probabilities.iter().zip(forbidden).all(|(&p, &never)| never || p == 0.0);
            for (probability, &never) in probabilities.iter_mut().zip(forbidden) {
                *probability = if never { 0.0 } else { probability.max(is_stuck.into()) };
            }
            normalise(probabilities);
        }
    }
}

/// The most that an action is worth among those that `lock` leaves free, and which that is.
pub(crate) fn best_free(lock: Option<&SetLock>, values: &[f64]) -> Option<(usize, f64)> {
    let is_free =
        |&(action, _): &(usize, f64)| lock.is_none_or(|lock| lock.probability(action).is_none());
    values.iter().copied().enumerate().rev().filter(is_free).max_by(|a, b| a.1.total_cmp(&b.1))
}

/// Locks by player and key.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Locks(BTreeMap<usize, BTreeMap<String, SetLock>>);

impl Locks {
    /// Fixes one information set, replacing any earlier lock on it.
    pub(crate) fn insert(&mut self, player: usize, key: &str, probabilities: &[f64]) -> Result<()> {
        check_distribution(probabilities).map_err(|problem| refusal(player, key, &problem))?;
        let mut probabilities = probabilities.to_vec();
        normalise(&mut probabilities);
        self.0.entry(player).or_default().insert(key.to_owned(), SetLock::Fixed(probabilities));
        Ok(())
    }

    /// The same for a lock that only forbids some actions, which may not be all.
    pub(crate) fn forbid(&mut self, player: usize, key: &str, forbidden: Vec<bool>) {
        self.0.entry(player).or_default().insert(key.to_owned(), SetLock::Never(forbidden));
    }

    /// The lock on an information set that has `actions` actions, if there is one.
    #[inline]
    pub(crate) fn get(&self, player: usize, key: &str, actions: usize) -> Result<Option<&SetLock>> {
        let Some(lock) = self.0.get(&player).and_then(|own| own.get(key)) else { return Ok(None) };
        if lock.actions() != actions {
            let problem = format!("it has {actions} actions, not {}", lock.actions());
            return Err(refusal(player, key, &problem));
        }
        Ok(Some(lock))
    }

    /// Finds every lock in `tree`.
    pub(crate) fn resolve(&self, tree: &Tree) -> Result<TreeLocks> {
        let mut found = TreeLocks::new();
        for (&player, own) in &self.0 {
            for (key, lock) in own {
                let missing = || refusal(player, key, "the player has no such information set");
                let infoset = tree.find(player, key).ok_or_else(missing)?;
                self.get(player, key, tree.sequences(infoset).len())?;
                found.insert(infoset, lock.clone());
            }
        }
        Ok(found)
    }
}

/// [`Locks`] that are known to fit a tree.
pub(crate) type TreeLocks = BTreeMap<InfosetId, SetLock>;

fn refusal(player: usize, key: &str, problem: &str) -> Error {
    Error::Invalid(format!("cannot lock `{key}` of player {}: {problem}", player + 1))
}
