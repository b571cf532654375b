//! A long pass over a whole game: what it is asked, and what it answers.

use super::exact::{Question, Walk};
use crate::game::poker::rules::Rules;
use crate::poker::kernel::Goal;
use crate::poker::policy::Policy;
use crate::poker::public_tree::Start;
use crate::watch::Watch;
use crate::{Evaluation, Result};

/// A strategy to score.
pub(crate) struct Scoring<'a> {
    pub rules: &'a Rules,
    pub policy: &'a dyn Policy,
    /// For a policy that is costly to ask from some round on. A sample then asks it only here and there.
    pub original: Option<Original<'a>>,
    /// Whether to split the exploitability by round, which a sample with an `original` cannot.
    pub by_round: bool,
    /// Text that changes whenever the policy does. Without it no work is kept for a later pass.
    pub identity: Option<&'a str>,
    /// Told the flops done.
    pub watch: Watch<'a>,
}

/// The policy that another plays like, before `round`.
#[derive(Clone, Copy)]
pub(crate) struct Original<'a> {
    pub policy: &'a dyn Policy,
    pub round: usize,
}

/// How many flops to draw, and from which seed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub flops: usize,
    pub seed: u64,
}

/// The places of some goals in a sampled draw. The policy's own values are always at 1.
#[derive(Clone, Copy)]
pub(super) struct Places {
    /// A best response from the flop on, or an estimate of one that is on average no lower.
    pub upper: usize,
    /// The same, or on average no higher.
    pub lower: usize,
    pub value: usize,
}

pub(crate) struct Score {
    pub evaluation: Evaluation,
    /// `None` where the figures are exact.
    pub intervals: Option<Intervals>,
    /// For each round, what responses gain by starting there and not a round later.
    pub by_round: Option<Vec<f64>>,
}

/// 95% intervals, in chips.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Intervals {
    pub exploitability: [f64; 2],
    /// For player 1.
    pub value: [f64; 2],
}

impl Scoring<'_> {
    /// A best response, the policy's own value, and for a split a response from each later round.
    pub(super) fn goals(&self) -> Vec<Goal> {
        let later = (1..self.rules.rounds.len()).filter(|_| self.by_round).map(Goal::BestFrom);
        [Goal::Best, Goal::Expected].into_iter().chain(later).collect()
    }

    /// The split of `exploitability`, given each player's `values` for the [goals](Self::goals).
    pub(super) fn split(&self, exploitability: f64, values: &[Vec<f64>; 2]) -> Option<Vec<f64>> {
        let gain = |round: usize| match round {
            0 => exploitability,
            _ if round == self.rules.rounds.len() => 0.0,
            _ => values.iter().map(|own| (own[1 + round] - own[1]) / 2.0).sum(),
        };
        let rounds = 0..self.rules.rounds.len();
        self.by_round.then(|| rounds.map(|round| gain(round) - gain(round + 1)).collect())
    }

    pub(super) fn walk<'a>(&self, question: Question<'a>) -> Result<Walk<'a>> {
        Walk::new(self.rules, Start::of(self.rules), question)
    }

    pub(super) fn is_stopped(&self) -> bool {
        (self.watch.is_stopped)()
    }
}
