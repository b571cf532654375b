//! What a strategy gives away at one information set, and a list of the worst.

use std::cmp::Ordering;

/// What a strategy gives away at one information set.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Loss {
    /// Who acts there, from 0.
    pub player: usize,
    /// The key.
    pub infoset: String,
    /// The names of its actions.
    pub actions: Vec<String>,
    /// What the strategy plays.
    pub probabilities: Vec<f64>,
    /// The index of the action that a best response takes.
    pub best: usize,
    /// In expected payoff for the whole game. A player's losses sum to what it gains by best
    /// responding.
    pub loss: f64,
    /// How many sets differ from this one only by suits and lose as much, itself included.
    pub alike: usize,
}

impl Loss {
    pub(super) fn new(
        player: usize,
        infoset: String,
        actions: Vec<String>,
        probabilities: Vec<f64>,
        values: &[f64],
    ) -> Self {
        let best = (0..values.len()).rev().max_by(|&a, &b| values[a].total_cmp(&values[b]));
        Self {
            player,
            infoset,
            actions,
            probabilities,
            best: best.unwrap_or(0),
            loss: 0.0,
            alike: 1,
        }
    }

    fn rank(&self, other: &Self) -> Ordering {
        let names = (self.player, &self.infoset).cmp(&(other.player, &other.infoset));
        other.loss.total_cmp(&self.loss).then(names)
    }
}

/// The largest losses offered, whatever their order.
pub(super) struct Leaders {
    count: usize,
    losses: Vec<Loss>,
    least: f64,
}

impl Leaders {
    pub(super) fn new(count: usize) -> Self {
        Self { count, losses: Vec::new(), least: 0.0 }
    }

    /// A smaller loss is not worth offering.
    pub(super) fn least(&self) -> f64 {
        self.least
    }

    pub(super) fn offer(&mut self, loss: Loss) {
        self.losses.push(loss);
        if self.losses.len() / 2 > self.count {
            self.trim();
            self.least = self.losses.last().map_or(f64::INFINITY, |last| last.loss);
        }
    }

    fn trim(&mut self) {
        self.losses.sort_unstable_by(Loss::rank);
        self.losses.truncate(self.count);
    }

    pub(super) fn finish(mut self) -> Vec<Loss> {
        self.trim();
        self.losses
    }
}
