//! The average strategy of a run, in memory or in a checkpoint.

use std::sync::Arc;

use super::Strategy;
use crate::checkpoint::{Checkpoint, History};
use crate::poker::Locks;
use crate::train::{Average, LoadedGame, Run, Setup};
use crate::tree::TreeLocks;
use crate::{Evaluation, Result};

/// The run that made a strategy.
pub(super) struct Training {
    pub setup: Setup<'static>,
    pub iterations: u64,
    pub history: History,
    /// The file, if the strategy was read from one.
    pub checkpoint: Option<Arc<Checkpoint>>,
    pub tree_locks: TreeLocks,
    pub poker_locks: Option<Arc<dyn Locks + Send>>,
    /// Its exact score, where taking the average gave that for little.
    pub evaluation: Option<Evaluation>,
}

impl Run<'static> {
    /// A copy of the average strategy so far, which further training leaves alone. It is refused if
    /// it would not fit in memory beside the run.
    ///
    /// ```
    /// # use counterfold::{Definition, strategy::{Effort, Spot}, train::{Limits, Plan, Run, Settings}};
    /// let mut run = Run::new(&Definition::new("kuhn")?, &Settings::default(), &Limits::default())?;
    /// run.train(&Plan::iterations(1000), None, &mut ())?;
    /// let advice = run.strategy()?.query(&Spot::infoset("2b"), Effort::Skip)?;
    /// assert!(advice.probabilities[1] > 0.999, "the top card calls");
    /// # Ok::<(), counterfold::Error>(())
    /// ```
    pub fn strategy(&mut self) -> Result<Strategy> {
        let average = self.trainer.engine.average(&self.setup)?;
        let (setup, history) = (self.setup.clone(), self.header.history.clone());
        Ok(Strategy::trained(setup, average, self.iterations(), history, None))
    }
}

impl Strategy {
    /// The average strategy in `checkpoint`, whose game is `game`.
    pub(super) fn saved(game: Arc<LoadedGame<'static>>, checkpoint: Checkpoint) -> Result<Self> {
        let (setup, checkpoint) = (Setup::saved(game, &checkpoint)?, Arc::new(checkpoint));
        let (average, history) = (setup.open(&checkpoint)?, checkpoint.header.history.clone());
        Ok(Self::trained(setup, average, checkpoint.iterations(), history, Some(checkpoint)))
    }

    fn trained(
        setup: Setup<'static>,
        average: Average,
        iterations: u64,
        history: History,
        checkpoint: Option<Arc<Checkpoint>>,
    ) -> Self {
        let Average { tables, tree_locks, poker_locks, evaluation, bytes } = average;
        let game = Arc::clone(&setup.game);
        let training = Training {
            setup,
            iterations,
            history,
            checkpoint,
            tree_locks,
            poker_locks,
            evaluation,
        };
        Self {
            name: "the trained strategy".into(),
            game,
            storage: tables.into(),
            storage_bytes: bytes,
            missing: None,
            training: Some(training),
        }
    }
}
