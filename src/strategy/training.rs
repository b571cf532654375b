//! The strategy in a checkpoint of each engine.

use std::sync::Arc;

use super::body::{Body, Compiled};
use super::subject::Subject;
use crate::cfr::Solver;
use crate::checkpoint::{Checkpoint, EngineKind};
use crate::poker::{ChunkSource, Locks, Saved};
use crate::train::bucketed_policy;
use crate::tree::TreeLocks;
use crate::{Evaluation, Result};

/// The run that made a strategy.
pub(super) struct Training {
    pub checkpoint: Arc<Checkpoint>,
    pub tree_locks: TreeLocks,
    pub poker_locks: Option<Arc<dyn Locks + Send>>,
    /// Its exact score, where loading gave that for nothing.
    pub evaluation: Option<Evaluation>,
}

impl Training {
    /// Takes the average strategy of `checkpoint`, whose game is `subject`.
    pub(super) fn load(checkpoint: Arc<Checkpoint>, subject: &Subject) -> Result<(Self, Body)> {
        let mut training =
            Self { checkpoint, tree_locks: TreeLocks::new(), poker_locks: None, evaluation: None };
        let body = match training.checkpoint.header.engine {
            EngineKind::Poker => training.poker(subject)?,
            EngineKind::Abstraction => {
                Body::Policy(Box::new(bucketed_policy(&training.checkpoint, &subject.limits)?))
            }
            EngineKind::General => training.general(subject)?,
            EngineKind::Sampling => training.sampled(subject)?,
        };
        Ok((training, body))
    }

    fn poker(&mut self, subject: &Subject) -> Result<Body> {
        let (checkpoint, settings) =
            (Arc::clone(&self.checkpoint), &self.checkpoint.header.settings);
        let misfit = || checkpoint.error("its engine does not go with its game and settings");
        let rules = subject.vector_rules().ok_or_else(misfit)?;
        self.poker_locks = settings.poker_locks(rules, subject.memory)?;
        checkpoint.read_within(subject.memory);
        let read = Box::new(move |index| checkpoint.chunk(index));
        let locks = self.poker_locks.clone();
        let saved = Saved::new(rules, &settings.poker_options(), locks, read)?;
        Ok(Body::Policy(Box::new(saved.within(subject.memory))))
    }

    fn general(&mut self, subject: &Subject) -> Result<Body> {
        let (settings, tree) = (&self.checkpoint.header.settings, subject.tree()?);
        let locks = settings.locks_by_key(subject.rules.as_ref(), Some(tree), subject.memory)?;
        let mut solver = Solver::new(Arc::clone(tree), settings.algorithm)?.with_locks(&locks)?;
        self.checkpoint.restore(&mut solver)?;
        self.tree_locks = locks.resolve(tree)?;
        self.evaluation = Some(solver.evaluation());
        Ok(Body::Keyed(Box::new(Compiled {
            tree: Arc::clone(tree),
            profile: solver.average_profile(),
        })))
    }

    fn sampled(&mut self, subject: &Subject) -> Result<Body> {
        let restored =
            subject.game.restore(&self.checkpoint, subject.rules.as_ref(), subject.memory)?;
        if let Some(tree) = &restored.tree {
            self.tree_locks = restored.locks.resolve(tree)?;
        }
        subject.adopt(restored.tree);
        Ok(Body::Keyed(restored.average))
    }
}
