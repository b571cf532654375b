//! A long pass over a whole game: what it is asked, and what it answers.

use super::exact::{Question, Walk};
use crate::game::poker::rules::Rules;
use crate::poker::policy::Policy;
use crate::poker::public_tree::Start;
use crate::watch::Watch;
use crate::{Evaluation, Result};

/// A strategy to score.
pub(crate) struct Scoring<'a> {
    pub rules: &'a Rules,
    pub policy: &'a dyn Policy,
    /// Text that changes whenever the policy does. Without it no work is kept for a later pass.
    pub identity: Option<&'a str>,
    /// Told the flops done.
    pub watch: Watch<'a>,
}

/// How many flops to draw, and from which seed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub flops: usize,
    pub seed: u64,
}

pub(crate) struct Score {
    pub evaluation: Evaluation,
    /// `None` where the figures are exact.
    pub intervals: Option<Intervals>,
}

/// 95% intervals, in chips.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Intervals {
    pub exploitability: [f64; 2],
    /// For player 1.
    pub value: [f64; 2],
}

impl Scoring<'_> {
    pub(super) fn walk<'a>(&self, question: Question<'a>) -> Result<Walk<'a>> {
        Walk::new(self.rules, Start::of(self.rules), question)
    }

    pub(super) fn is_stopped(&self) -> bool {
        (self.watch.is_stopped)()
    }
}
