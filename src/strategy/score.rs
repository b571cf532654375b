//! How good a strategy is, and where it is worst.

use super::Strategy;
use super::loss::{Loss, WorstLosses};
use super::poker::HeadsUp;
use crate::game::poker::situation::Dealt;
use crate::poker::{self, Locks};
use crate::train::{Score, Start, Trainer};
use crate::tree::{Analysis, InfosetId, SetLock, Tree, TreeLocks, best_free};
use crate::{Evaluation, Result};

/// Losses below this share of a game's values are rounding.
const ROUNDING: f64 = 1e-14;

/// How a strategy is scored.
pub(super) enum Method<'a> {
    /// On the compiled game.
    Tree(&'a Tree),
    /// By a walk over the boards and betting of heads-up poker.
    Walk(HeadsUp<'a>),
}

impl Strategy {
    /// Scores the strategy by exact best responses, which respect any lock that it was trained with.
    ///
    /// ```
    /// # use counterfold::{Definition, strategy::Strategy, train::Limits};
    /// let uniform = Strategy::open("uniform", Some(&Definition::new("kuhn")?), &Limits::default())?;
    /// assert!((uniform.evaluate()?.exploitability() - 11.0 / 24.0).abs() < 1e-12);
    /// # Ok::<(), counterfold::Error>(())
    /// ```
    pub fn evaluate(&self) -> Result<Evaluation> {
        self.evaluate_by(self.poker_engine()?.as_mut())
    }

    /// The same, with its units and, under a lock, its exploitability in the free game.
    pub fn score(&self) -> Result<Score> {
        let mut engine = self.poker_engine()?;
        let score = self.score_of(Some(self.evaluate_by(engine.as_mut())?));
        let free = match engine {
            _ if score.lock.is_none() => None,
            Some(mut trainer) => trainer.engine.free_best_responses()?,
            None => Some(match self.method()? {
                Method::Tree(tree) => tree.free_best_responses(&self.profile(tree)?),
                Method::Walk(heads_up) => poker::evaluate(heads_up.rules, &heads_up)?.best_response,
            }),
        };
        Ok(score.with_free(free))
    }

    pub(super) fn score_of(&self, evaluation: Option<Evaluation>) -> Score {
        let lock = self.training.as_ref().and_then(|run| run.setup.settings.lock.as_ref());
        Score::new(evaluation, self.stakes(), lock)
    }

    /// The engine of a poker checkpoint, whose own pass gives the very figures that training gave.
    fn poker_engine(&self) -> Result<Option<Trainer<'static>>> {
        let run = self
            .training
            .as_ref()
            .filter(|run| run.setup.entry.has_poker_tables && !self.is_current());
        let Some((run, checkpoint)) = run.and_then(|run| Some((run, run.checkpoint.as_ref()?)))
        else {
            let device = self.game.limits.device;
            return device
                .refuse("a strategy that is not the average in a checkpoint of the poker engine")
                .map(|()| None);
        };
        run.setup.build(Start::Scored(checkpoint)).map(Some)
    }

    fn evaluate_by(&self, engine: Option<&mut Trainer>) -> Result<Evaluation> {
        let known = match engine {
            Some(trainer) => trainer.engine.evaluate()?,
            None => self.training.as_ref().and_then(|run| run.evaluation.clone()),
        };
        match (known, self.method()?) {
            (Some(known), _) => Ok(known),
            (None, Method::Tree(tree)) => Ok(self.analyse(tree)?.evaluation()),
            (None, Method::Walk(heads_up)) => {
                poker::evaluate_under(heads_up.rules, &heads_up, self.poker_locks())
            }
        }
    }

    /// The `count` information sets at which the strategy loses most to a best response, the worst
    /// first. A list that would not fit in memory is refused.
    ///
    /// ```
    /// # use counterfold::{Definition, strategy::Strategy, train::Limits};
    /// let kuhn = Definition::new("kuhn")?;
    /// let caller = Strategy::open("always-call", Some(&kuhn), &Limits::default())?;
    /// let worst = &caller.losses(1)?[0];
    /// assert_eq!((worst.infoset.as_str(), worst.actions[worst.best].as_str()), ("2", "bet"));
    /// # Ok::<(), counterfold::Error>(())
    /// ```
    pub fn losses(&self, count: usize) -> Result<Vec<Loss>> {
        let method = self.method()?;
        let mut worst =
            WorstLosses::new(count, self.game.room().saturating_sub(self.storage_bytes));
        let tree = match method {
            Method::Walk(heads_up) => return heads_up.losses(self.poker_locks(), worst),
            Method::Tree(tree) => tree,
        };
        let analysis = self.analyse(tree)?;
        for infoset in tree.all_infosets() {
            let (loss, values) = (analysis.loss(infoset), analysis.best_values(infoset));
            if loss >= worst.least() && loss > ROUNDING * values[0].abs() {
                let (player, key, actions) =
                    (infoset.player(), tree.key(infoset), tree.action_names(infoset));
                let played = self.probabilities(player, key, actions)?;
                let best = best_free(self.lock_at(infoset), values);
                worst.offer(Loss {
                    loss,
                    ..Loss::new(
                        player,
                        key.into(),
                        actions.into(),
                        played,
                        best.map_or(0, |best| best.0),
                    )
                });
            }
        }
        worst.finish()
    }

    /// Whether a walk for best responses is no larger than `work`.
    pub(super) fn is_scored_within(&self, work: f64) -> bool {
        match self.method() {
            Ok(Method::Walk(heads_up)) => {
                heads_up.work(Default::default(), &Dealt::default()) <= work
            }
            method => method.is_ok(),
        }
    }

    pub(super) fn method(&self) -> Result<Method<'_>> {
        self.check_complete()?;
        match self.heads_up().filter(|_| self.keyed().is_none()) {
            Some(heads_up) => Ok(Method::Walk(heads_up)),
            None => Ok(Method::Tree(self.game.tree()?)),
        }
    }

    pub(super) fn analyse<'a>(&self, tree: &'a Tree) -> Result<Analysis<'a>> {
        let free = TreeLocks::new();
        let locks = self.training.as_ref().map_or(&free, |training| &training.tree_locks);
        Ok(tree.analyse(&self.profile(tree)?, locks))
    }

    pub(super) fn lock_at(&self, infoset: InfosetId) -> Option<&SetLock> {
        self.training.as_ref()?.tree_locks.get(&infoset)
    }

    pub(super) fn poker_locks(&self) -> Option<&dyn Locks> {
        self.training.as_ref()?.poker_locks.as_deref().map(|locks| locks as _)
    }
}
