//! Behaviour strategies in tree-building order, and the parts of them that are locked.

use std::collections::BTreeMap;

use super::node::check_distribution;
use super::{InfosetId, Tree};
use crate::{Error, Result};

/// A behaviour strategy for every player of one [`Tree`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Profile {
    /// For each player, the probability of each sequence's last action.
    pub(super) players: Vec<Vec<f64>>,
}

impl Profile {
    /// Builds a profile from what `fill` writes over each information set's uniform probabilities.
    pub(crate) fn from_fn(tree: &Tree, mut fill: impl FnMut(InfosetId, &mut [f64])) -> Self {
        let strategy = |player: usize| {
            let mut strategy = vec![1.0; tree.form.infosets[player].sequences()];
            for infoset in tree.infosets(player) {
                let probabilities = &mut strategy[tree.sequences(infoset)];
                probabilities.fill(1.0 / probabilities.len() as f64);
                fill(infoset, probabilities);
            }
            strategy
        };
        Self { players: (0..tree.players()).map(strategy).collect() }
    }

    pub(crate) fn probabilities(&self, tree: &Tree, infoset: InfosetId) -> &[f64] {
        &self.players[infoset.player()][tree.sequences(infoset)]
    }
}

/// Scales the positive `weights` to sum to one and zeroes the rest, or makes all equal if none is
/// positive. On regrets this is regret matching. It rounds exactly as the vector kernels do.
#[inline]
pub(crate) fn normalise(weights: &mut [f64]) {
    let mut total = 0.0;
    for weight in weights.iter_mut() {
        *weight = if *weight > 0.0 { *weight } else { 0.0 };
        total += *weight;
    }
    if total > 0.0 && total.is_finite() {
        weights.iter_mut().for_each(|weight| *weight /= total);
    } else {
        weights.fill(1.0 / weights.len() as f64);
    }
}

/// Probabilities that neither training nor a best response may change.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Locks(BTreeMap<usize, BTreeMap<String, Vec<f64>>>);

impl Locks {
    /// Locks one information set, replacing any earlier lock on it.
    pub(crate) fn insert(&mut self, player: usize, key: &str, probabilities: &[f64]) -> Result<()> {
        check_distribution(probabilities).map_err(|problem| refusal(player, key, &problem))?;
        let mut probabilities = probabilities.to_vec();
        normalise(&mut probabilities);
        self.0.entry(player).or_default().insert(key.to_owned(), probabilities);
        Ok(())
    }

    /// The lock on an information set that has `actions` actions, if there is one.
    #[inline]
    pub(crate) fn get(&self, player: usize, key: &str, actions: usize) -> Result<Option<&[f64]>> {
        let Some(lock) = self.0.get(&player).and_then(|own| own.get(key)) else { return Ok(None) };
        if lock.len() != actions {
            let problem = format!("it has {actions} actions, not {}", lock.len());
            return Err(refusal(player, key, &problem));
        }
        Ok(Some(lock))
    }

    /// Finds every lock in `tree`.
    pub(crate) fn resolve(&self, tree: &Tree) -> Result<TreeLocks> {
        let mut found = TreeLocks::new();
        for (&player, own) in &self.0 {
            for (key, probabilities) in own {
                let missing = || refusal(player, key, "the player has no such information set");
                let infoset = tree.find(player, key).ok_or_else(missing)?;
                self.get(player, key, tree.sequences(infoset).len())?;
                found.insert(infoset, probabilities.clone());
            }
        }
        Ok(found)
    }
}

/// [`Locks`] that are known to fit a tree.
pub(crate) type TreeLocks = BTreeMap<InfosetId, Vec<f64>>;

fn refusal(player: usize, key: &str, problem: &str) -> Error {
    Error::Invalid(format!("cannot lock `{key}` of player {}: {problem}", player + 1))
}
