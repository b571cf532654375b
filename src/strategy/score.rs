//! How good a strategy is, and where it is worst.

use super::loss::{Leaders, Loss};
use super::poker::{HeadsUp, work};
use super::{Body, Strategy};
use crate::checkpoint::EngineKind;
use crate::game::poker::rules::Rules;
use crate::game::poker::situation::Dealt;
use crate::poker::{self, Locks, Policy, Question, Start, Walk};
use crate::train::{Facts, Limits, Run};
use crate::tree::{Analysis, Tree, TreeLocks};
use crate::{Device, Evaluation, Result};

/// Losses below this share of a game's values are rounding.
const ROUNDING: f64 = 1e-14;

/// A strategy that can be asked about any board.
pub(crate) struct Scorable<'a> {
    pub rules: &'a Rules,
    pub policy: Box<dyn Policy + 'a>,
    /// Differs between any two strategies for the same rules.
    pub identity: Option<String>,
}

/// How a strategy is scored.
enum Method<'a> {
    Tree(&'a Tree),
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
        self.evaluate_on(self.subject.limits.device)
    }

    pub(crate) fn evaluate_on(&self, device: Device) -> Result<Evaluation> {
        let engine = self.training.as_ref().map(|training| training.checkpoint.header.engine);
        if engine != Some(EngineKind::Poker) {
            device.refuse("a strategy that is not a checkpoint of the poker engine")?;
        }
        if let Some(known) = self.training.as_ref().and_then(|training| training.evaluation.clone())
        {
            return Ok(known);
        }
        let heads_up = match self.method()? {
            Method::Walk(heads_up) => heads_up,
            Method::Tree(tree) => return Ok(self.analyse(tree)?.evaluation()),
        };
        if let Some(training) = self.training.as_ref().filter(|_| heads_up.is_table()) {
            // The engine's own pass gives the very figures that training gave.
            let limits = Limits { device, ..self.subject.limits.clone() };
            let mut run = Run::for_scoring(&training.checkpoint, &limits)?;
            if let Some(evaluation) = run.evaluate()? {
                return Ok(evaluation);
            }
        }
        let question = Question { locks: self.poker_locks(), ..Question::evaluation(&heads_up) };
        Walk::new(heads_up.rules, Start::of(heads_up.rules), question)?.run().map(poker::evaluation)
    }

    /// The `count` information sets at which the strategy loses most to a best response, the worst
    /// first.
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
        let tree = match self.method()? {
            Method::Walk(heads_up) => return heads_up.losses(self.poker_locks(), count),
            Method::Tree(tree) => tree,
        };
        let (analysis, mut leaders) = (self.analyse(tree)?, Leaders::new(count));
        for infoset in tree.all_infosets() {
            let (loss, values) = (analysis.loss(infoset), analysis.best_values(infoset));
            if loss >= leaders.least() && loss > ROUNDING * values[0].abs() {
                let (player, key, actions) =
                    (infoset.player(), tree.key(infoset), tree.action_names(infoset));
                let played = self.probabilities(player, key, actions)?;
                leaders.offer(Loss {
                    loss,
                    ..Loss::new(player, key.into(), actions.into(), played, values)
                });
            }
        }
        Ok(leaders.finish())
    }

    /// The strategy as heads-up poker to be scored flop by flop. Other engines score their own
    /// checkpoints, and so does the poker engine, which is faster, unless the pass `is_sampled`.
    pub(crate) fn by_flop(&self, is_sampled: bool) -> Result<Option<Scorable<'_>>> {
        let Method::Walk(heads_up) = self.method()? else { return Ok(None) };
        let identity = match (&self.training, &self.body) {
            (Some(training), _) => Some(training.checkpoint.digest().to_string()),
            (None, Body::Policy(_)) => Some(self.name.to_lowercase()),
            (None, _) => None,
        };
        let by_flop = self.poker_locks().is_none() && (is_sampled || !heads_up.is_table());
        Ok(by_flop.then(|| Scorable {
            rules: heads_up.rules,
            policy: Box::new(heads_up),
            identity,
        }))
    }

    /// Whether the ranks of a cluster can share the scoring, and what tells it from any other.
    pub(crate) fn shared_work(&self) -> Result<(bool, impl std::fmt::Debug)> {
        let is_shareable = match self.method()? {
            Method::Walk(heads_up) => heads_up.is_table() || self.poker_locks().is_none(),
            Method::Tree(_) => false,
        };
        let digest = self.training.as_ref().map(|training| training.checkpoint.digest());
        Ok((is_shareable, (self.definition(), digest.ok_or(&self.name))))
    }

    /// Whether listing the losses adds little to the time that the strategy has taken anyway.
    pub(crate) fn has_quick_losses(&self) -> bool {
        self.is_scored_within(if self.training.is_some() { work::INSTANT } else { work::SECONDS })
    }

    pub(super) fn is_scored_within(&self, work: f64) -> bool {
        match self.method() {
            Ok(Method::Walk(heads_up)) => heads_up.work(&Dealt::default()) <= work,
            method => method.is_ok(),
        }
    }

    pub(crate) fn facts(&self) -> Facts {
        let counted = self.subject.known_tree().map(|tree| tree.census().constant_sum);
        let constant_sum = counted.or(self.subject.rules.is_some().then_some(true));
        Facts { players: self.subject.game.seats(), constant_sum, stakes: self.stakes() }
    }

    fn method(&self) -> Result<Method<'_>> {
        self.check_complete()?;
        match self.heads_up().filter(|_| self.keyed().is_none()) {
            Some(heads_up) => Ok(Method::Walk(heads_up)),
            None => Ok(Method::Tree(self.subject.tree()?)),
        }
    }

    pub(super) fn analyse<'a>(&self, tree: &'a Tree) -> Result<Analysis<'a>> {
        let free = TreeLocks::new();
        let locks = self.training.as_ref().map_or(&free, |training| &training.tree_locks);
        Ok(tree.analyse(&self.profile(tree)?, locks))
    }

    fn poker_locks(&self) -> Option<&dyn Locks> {
        self.training.as_ref()?.poker_locks.as_deref().map(|locks| locks as _)
    }
}
