//! Best responses in a whole heads-up game, flop by flop: exact, or estimated from a sample.
//!
//! A *flop* here is whatever cards follow the first round. Memory stays bounded, and a long pass
//! that is stopped goes on where it left off.

mod interval;
mod journal;
mod sample;
#[cfg(test)]
mod tests;

use journal::Journal;

use crate::game::poker::cards::CardSet;
use crate::game::poker::rules::Rules;
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::lanes::Tile;
use crate::poker::{Buckets, Place, Policy, Question, Start, Walk, evaluation};
use crate::system::mpi;
use crate::watch::Watch;
use crate::{Error, Evaluation, Result};

/// A strategy to score.
pub(crate) struct Scoring<'a> {
    pub rules: &'a Rules,
    pub policy: &'a dyn Policy,
    /// Text that changes whenever the policy does. Without it no work is kept for a later pass.
    pub identity: Option<&'a str>,
    /// Told the flops done.
    pub watch: Watch<'a>,
    /// Says when to stop early.
    pub stop: &'a (dyn Fn() -> bool + Sync),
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
    /// Scores the policy, or gives `None` if it was stopped. A sample as large as the number of
    /// distinct flops would cost as much as the exact answer, and gets that instead.
    pub(crate) fn run(&self, sample: Option<Sample>) -> Result<Option<Score>> {
        if sample.is_some_and(|sample| sample.flops < 2) {
            return Err(Error::Invalid("an interval needs --sample 2 or more; try 10".into()));
        }
        let score = self.score(&Stoppable(self), sample).map(Some);
        let is_stopped = || mpi::any(self.is_stopped()).unwrap_or_else(|_| self.is_stopped());
        if score.is_err() && is_stopped() { Ok(None) } else { score }
    }

    fn score(&self, policy: &dyn Policy, sample: Option<Sample>) -> Result<Score> {
        let walk = self.walk(Question::evaluation(policy))?;
        let flops = walk.branches().len();
        if let Some(sample) = sample.filter(|sample| sample.flops < flops) {
            return sample::estimate(self, policy, sample);
        }
        let journal = Journal::open(self, "exact", flops, walk.zero_sums(), false);
        let sums = journal.complete(|flop, sums| walk.add_branches(&[flop], sums))?;
        Ok(Score { evaluation: evaluation(walk.conclude(&sums[0])?), intervals: None })
    }

    fn walk<'a>(&self, question: Question<'a>) -> Result<Walk<'a>> {
        Walk::new(self.rules, Start::of(self.rules), question)
    }

    fn is_stopped(&self) -> bool {
        (self.stop)()
    }
}

/// Fails once the pass is told to stop, since one flop can take seconds.
struct Stoppable<'a>(&'a Scoring<'a>);

impl Stoppable<'_> {
    fn policy(&self) -> Result<&dyn Policy> {
        if self.0.is_stopped() { Err(Error::Failed("stopped".into())) } else { Ok(self.0.policy) }
    }
}

impl Policy for Stoppable<'_> {
    fn symmetry(&self) -> SuitGroup {
        self.0.policy.symmetry()
    }

    fn rows(
        &self,
        place: &Place,
        player: usize,
        hands: &[CardSet],
        rows: &mut [f32],
    ) -> Result<()> {
        self.policy()?.rows(place, player, hands, rows)
    }

    fn tiles(
        &self,
        place: &Place,
        player: usize,
        hands: &[CardSet],
        tiles: &mut [Tile],
    ) -> Result<bool> {
        self.policy()?.tiles(place, player, hands, tiles)
    }

    fn buckets(&self) -> Option<&dyn Buckets> {
        self.0.policy.buckets()
    }
}
