//! Behaviour strategies in tree-building order.

use super::{InfosetId, Tree};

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
