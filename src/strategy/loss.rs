//! What a strategy gives away at one information set, and a list of the worst.

use std::cmp::Ordering;

use serde::{Serialize, Serializer};
use serde_json::json;

use crate::words::format_size;
use crate::words::grouped;
use crate::{Error, Result};

/// A list of losses may take one part in this many of the memory left. The rest is for printing it.
const MEMORY_SHARE: u64 = 4;

/// A short list is allowed even where the game's tree has taken all the memory.
const LEAST_MEMORY: u64 = 1 << 20;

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
        best: usize,
    ) -> Self {
        Self { player, infoset, actions, probabilities, best, loss: 0.0, alike: 1 }
    }

    fn rank(&self, other: &Self) -> Ordering {
        let names = (self.player, &self.infoset).cmp(&(other.player, &other.infoset));
        other.loss.total_cmp(&self.loss).then(names)
    }

    fn bytes(&self) -> u64 {
        /// What the allocator adds to a short string or list.
        const OVERHEAD: usize = 24;
        let action = |name: &String| name.len() + OVERHEAD + size_of::<(String, f64)>();
        let actions: usize = self.actions.iter().map(action).sum();
        (size_of::<Self>() + self.infoset.len() + 3 * OVERHEAD + actions) as u64
    }
}

impl Serialize for Loss {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let document = json!({
            "player": self.player + 1,
            "infoset": self.infoset,
            "actions": self.actions,
            "probabilities": self.probabilities,
            "best": self.actions.get(self.best),
            "loss": self.loss,
            "alike": self.alike,
        });
        document.serialize(serializer)
    }
}

/// The `count` largest losses offered, in whatever order they come.
pub(super) struct WorstLosses {
    count: usize,
    losses: Vec<Loss>,
    least: f64,
    bytes: u64,
    memory: u64,
}

impl WorstLosses {
    pub(super) fn new(count: usize, memory: u64) -> Self {
        Self { count, losses: Vec::new(), least: 0.0, bytes: 0, memory }
    }

    /// A smaller loss is not worth offering.
    pub(super) fn least(&self) -> f64 {
        self.least
    }

    pub(super) fn offer(&mut self, loss: Loss) {
        if loss.loss < self.least {
            return;
        }
        self.bytes += loss.bytes();
        self.losses.push(loss);
        if self.losses.len().saturating_sub(self.count) > self.count / 2 {
            self.trim();
            self.least = self.losses.last().map_or(f64::INFINITY, |last| last.loss);
        }
        if self.is_too_large() && self.losses.len() <= self.count {
            self.least = f64::INFINITY;
        }
    }

    fn is_too_large(&self) -> bool {
        self.bytes > (self.memory / MEMORY_SHARE).max(LEAST_MEMORY)
    }

    fn trim(&mut self) {
        self.losses.sort_unstable_by(Loss::rank);
        let dropped = self.losses.drain(self.count.min(self.losses.len())..);
        self.bytes -= dropped.map(|loss| loss.bytes()).sum::<u64>();
    }

    pub(super) fn finish(mut self) -> Result<Vec<Loss>> {
        self.trim();
        if self.is_too_large() {
            return Err(Error::TooLarge(format!(
                "a list of {} losses does not fit in the {} of memory that is left; lower ‹losses› \
                 to about {}, or raise ‹memory›",
                grouped(self.count as u64),
                format_size(self.memory),
                grouped(self.losses.len() as u64 / 2)
            )));
        }
        Ok(self.losses)
    }
}
