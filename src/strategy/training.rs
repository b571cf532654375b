//! A strategy of a run, in memory or in a checkpoint.

use std::sync::Arc;

use super::Strategy;
use crate::checkpoint::{Checkpoint, History};
use crate::engine::Iterate;
use crate::poker::Locks;
use crate::train::{LoadedGame, Run, Setup, Snapshot};
use crate::tree::TreeLocks;
use crate::{Evaluation, Result};

/// The run that made a strategy.
pub(super) struct Training {
    pub setup: Setup<'static>,
    pub iterate: Iterate,
    pub iterations: u64,
    /// Its measurements are of the average, so the current strategy has none.
    pub history: History,
    /// The file, if the strategy was read from one.
    pub checkpoint: Option<Arc<Checkpoint>>,
    pub tree_locks: TreeLocks,
    pub poker_locks: Option<Arc<dyn Locks + Send>>,
    /// Its exact score, where taking the strategy gave that for little.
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
        self.snapshot(Iterate::Average)
    }

    /// The same for the last iterate: the strategy that the next iteration would play. Unlike the
    /// average, it need not converge.
    pub fn current_strategy(&mut self) -> Result<Strategy> {
        self.snapshot(Iterate::Current)
    }

    fn snapshot(&mut self, iterate: Iterate) -> Result<Strategy> {
        let snapshot = self.trainer.engine.snapshot(&self.setup, iterate)?;
        let (setup, history) = (self.setup.clone(), &self.header.history);
        Ok(Strategy::trained(setup, snapshot, iterate, self.iterations(), history, None))
    }
}

impl Strategy {
    /// A strategy in `checkpoint`, whose game is `game`.
    pub(super) fn saved(
        game: Arc<LoadedGame<'static>>,
        checkpoint: Checkpoint,
        iterate: Iterate,
    ) -> Result<Self> {
        let (setup, saved) = (Setup::saved(game, &checkpoint)?, Arc::new(checkpoint));
        let (snapshot, file) = (setup.open(&saved, iterate)?, Some(Arc::clone(&saved)));
        Ok(Self::trained(setup, snapshot, iterate, saved.iterations(), &saved.header.history, file))
    }

    fn trained(
        setup: Setup<'static>,
        snapshot: Snapshot,
        iterate: Iterate,
        iterations: u64,
        history: &History,
        checkpoint: Option<Arc<Checkpoint>>,
    ) -> Self {
        let Snapshot { tables, tree_locks, poker_locks, evaluation, bytes } = snapshot;
        let (game, mut history) = (Arc::clone(&setup.game), history.clone());
        history.points.retain(|_| iterate == Iterate::Average);
        let training = Training {
            setup,
            iterate,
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
            is_rule: false,
            recent: Default::default(),
        }
    }

    /// Its score, if training measured that after the last iteration.
    pub(super) fn last_measurement(&self) -> Option<&Evaluation> {
        let training = self.training.as_ref()?;
        let last = training.history.points.last()?;
        (last.iteration == training.iterations).then_some(&last.evaluation)
    }

    /// Whether this is a run's last iterate.
    pub(super) fn is_current(&self) -> bool {
        self.stored().training.as_ref().is_some_and(|run| run.iterate == Iterate::Current)
    }
}
