//! Outcome sampling: one play for each player, with importance weights to undo the sampling.
//!
//! Chance and the other players are sampled by their own probabilities, which cancel out of every
//! estimate. So the weights depend only on how the updating player's actions were sampled.

use std::ops::Range;

use super::Mccfr;
use crate::{Error, Game, Result};

/// The updating player picks an action at random this often, so that it goes on trying all of them.
const EXPLORATION: f64 = 0.6;

/// Payoffs are at most 1e200, so sums of regrets stay finite under weights up to this.
const MAX_WEIGHT: f64 = 1e80;

/// One of the updating player's moves in a play.
pub(super) struct Choice {
    sequences: Range<usize>,
    /// The sequence that was taken, and its probability under the player's strategy.
    taken: usize,
    probability: f64,
}

impl<G: Game> Mccfr<G> {
    /// Follows one play, and updates the regrets of `player` along it. `choices` is working space.
    pub(super) fn sample_outcome(
        &mut self,
        player: usize,
        choices: &mut Vec<Choice>,
    ) -> Result<()> {
        self.path.restart();
        choices.clear();
        // One over the probability with which the player's moves so far were sampled.
        let (mut state, mut weight) = (self.game.root(), 1.0);
        while let Some((mover, sequences)) = self.next_decision(&mut state)? {
            let index = if mover == player {
                let (index, sampled) = self.explore();
                let (taken, probability) = (sequences.start + index, self.path.strategy[index]);
                choices.push(Choice { sequences: sequences.clone(), taken, probability });
                weight /= sampled;
                index
            } else {
                if self.tables.len() == 2 {
                    self.add_to_average(mover, sequences.clone(), weight);
                }
                self.sample_strategy()
            };
            if weight > MAX_WEIGHT {
                return Err(Error::TooLarge(
                    "the game's plays are too long for outcome sampling, whose weights would \
                     overflow; choose another ‹algorithm›"
                        .into(),
                ));
            }
            state = self.take_action(&state, mover, sequences, index);
        }

        // The estimated value of the action taken. Those of the others are zero.
        let (table, mut value) = (&mut self.tables[player], self.node.payoffs[player] * weight);
        for Choice { sequences, taken, probability } in choices.drain(..).rev() {
            table.change(taken).regret += value;
            value *= probability;
            sequences.for_each(|sequence| table.change(sequence).regret -= value);
        }
        Ok(())
    }

    /// Picks an action of the updating player, and gives the probability of picking it.
    fn explore(&mut self) -> (usize, f64) {
        let uniform = EXPLORATION / self.path.strategy.len() as f64;
        let mixed = |probability: &f64| uniform + (1.0 - EXPLORATION) * probability;
        let index =
            super::traversal::sample(&mut self.generator, self.path.strategy.iter().map(mixed));
        (index, mixed(&self.path.strategy[index]))
    }
}
