//! What the training loop needs from a solver, whichever way it stores its tables.

use crate::Result;

/// How good a strategy profile is, in the game's payoff units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// Each player's expected payoff under the profile.
    pub value: Vec<f64>,
    /// What each player gets by best responding to the others.
    pub best_response: Vec<f64>,
}

impl Evaluation {
    fn gains(&self) -> impl Iterator<Item = f64> {
        // Unlike `max`, `clamp` never passes off a NaN as no gain.
        let gain = |(best, value): (&f64, &f64)| (best - value).clamp(0.0, f64::INFINITY);
        self.best_response.iter().zip(&self.value).map(gain)
    }

    /// The sum over the players of what each gains by best responding.
    pub fn nash_conv(&self) -> f64 {
        self.gains().sum()
    }

    /// The mean gain: NashConv over the number of players.
    pub fn exploitability(&self) -> f64 {
        self.nash_conv() / self.value.len() as f64
    }

    /// The largest gain of any one player.
    pub fn epsilon(&self) -> f64 {
        // `f64::max` would drop a NaN.
        self.gains().fold(0.0, |most, gain| if gain > most || gain.is_nan() { gain } else { most })
    }
}

/// Which of a solver's strategies is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Iterate {
    /// The weighted average of those played, which is what converges.
    Average,
    /// The one that the next iteration would play.
    Current,
}

/// A solver that can be stepped, measured, saved and restored.
///
/// Its tables are saved as numbered chunks of little-endian numbers in logical order, without
/// padding, so their bytes do not depend on the thread count or the instruction set.
pub(crate) trait Engine {
    /// Runs the next iteration for all players. An error leaves the tables unfit to save.
    fn iterate(&mut self) -> Result<()>;

    /// As [`iterate`](Engine::iterate), for an engine that can take back part of an iteration: it asks
    /// `stop` now and then, and gives `false` if it stopped with the tables as they were.
    fn iterate_unless(&mut self, _stop: &dyn Fn() -> bool) -> Result<bool> {
        self.iterate().map(|()| true)
    }

    /// Iterations done, earlier runs included.
    fn iterations(&self) -> u64;

    /// Table entries visited since this engine was built, each as often as it was visited.
    fn nodes_touched(&self) -> u64;

    /// Scores the average strategy exactly, or gives `None` where that is out of reach.
    fn evaluate(&mut self) -> Result<Option<Evaluation>>;

    /// What each player gets by a best response that is free to ignore the run's locks.
    fn free_best_responses(&mut self) -> Result<Option<Vec<f64>>> {
        Ok(self.evaluate()?.map(|evaluation| evaluation.best_response))
    }

    /// The width of the numbers in the tables, where a run may change it as it goes.
    fn table_bits(&self) -> Option<u16> {
        None
    }

    /// The number of chunks that a save would write now.
    fn chunk_count(&self) -> usize;

    /// Whether this engine saves and loads chunk `index`. In a cluster each chunk is held by one
    /// rank, except the first, which all hold.
    fn holds_chunk(&self, _index: usize) -> bool {
        true
    }

    /// Appends chunk `index` to `bytes`. A save asks for the chunks in order.
    fn save_chunk(&mut self, index: usize, bytes: &mut Vec<u8>) -> Result<()>;

    /// Restores chunk `index` of a new engine, refusing bytes of the wrong shape. A load gives the
    /// chunks in order.
    fn load_chunk(&mut self, index: usize, bytes: &[u8]) -> Result<()>;

    /// Small state beside the tables, such as a generator's, kept in the checkpoint's header.
    fn save_state(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Restores the iteration count and what [`save_state`](Engine::save_state) gave. It is called
    /// before the chunks are loaded.
    fn load_state(&mut self, iterations: u64, state: &[u8]) -> Result<()>;
}

#[cfg(test)]
mod tests {
    use super::Evaluation;

    #[test]
    fn no_figure_hides_a_nan() {
        for best_response in [vec![f64::NAN, 1.0], vec![1.0, f64::NAN]] {
            let broken = Evaluation { value: vec![0.0; 2], best_response };
            assert!(broken.epsilon().is_nan() && broken.exploitability().is_nan());
        }
    }
}
