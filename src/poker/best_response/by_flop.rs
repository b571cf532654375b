//! Best responses in a whole heads-up game, flop by flop: exact, or estimated from a sample.
//!
//! A *flop* here is whatever cards follow the first round. Memory stays bounded, and a long pass
//! that is stopped goes on where it left off.

use super::exact::{Question, evaluation};
use super::journal::{Journal, is_stopped_on_any_rank};
use super::sampled;
use super::scoring::{Original, Sample, Score, Scoring};
use crate::game::poker::cards::CardSet;
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::kernel::Tile;
use crate::poker::policy::{Buckets, Policy};
use crate::poker::public_tree::PublicState;
use crate::{Error, Result};

impl Scoring<'_> {
    /// Scores the policy, or gives `None` if it was stopped. A sample as large as the number of
    /// distinct flops would cost as much as the exact answer, and gets that instead.
    pub(crate) fn run(&self, sample: Option<Sample>) -> Result<Option<Score>> {
        if sample.is_some_and(|sample| sample.flops < 2) {
            return Err(Error::Invalid("an interval needs ‹sample 2› or more; try 10".into()));
        }
        let stoppable = |policy| Stoppable { scoring: self, policy };
        let policy = &stoppable(self.policy);
        let original = self.original.map(|of| (stoppable(of.policy), of.round));
        let original = original.as_ref().map(|(policy, round)| Original { policy, round: *round });
        let score = Scoring { policy, original, ..*self }.score(sample).map(Some);
        if score.is_err() && is_stopped_on_any_rank(self) { Ok(None) } else { score }
    }

    fn score(&self, sample: Option<Sample>) -> Result<Score> {
        let (goals, mut question) = (self.goals(), Question::evaluation(self.rules, self.policy));
        if self.by_round {
            question.goals = [&goals; 2];
        }
        let walk = self.walk(question)?;
        let flops = walk.boards().len();
        if let Some(sample) = sample.filter(|sample| sample.flops < flops) {
            if self.rules.rake.is_some() {
                return Err(Error::Unsupported(
                    "a sampled score assumes a zero sum, and this game has a rake; leave out ‹sample›"
                        .into(),
                ));
            }
            return sampled::estimate(self, sample);
        }
        let journal = Journal::open(self, "exact", flops, walk.zero_sums(), false);
        let sums = journal.complete(|flop, sums| walk.add_boards(&[flop], sums))?;
        let values = walk.conclude(&sums[0])?;
        let evaluation = evaluation(values.clone());
        let by_round = self.split(evaluation.exploitability(), &values);
        Ok(Score { evaluation, intervals: None, by_round })
    }
}

/// Fails once the pass is told to stop, since one flop can take seconds.
struct Stoppable<'a> {
    scoring: &'a Scoring<'a>,
    policy: &'a dyn Policy,
}

impl Stoppable<'_> {
    fn policy(&self) -> Result<&dyn Policy> {
        if self.scoring.is_stopped() {
            Err(Error::Failed("stopped".into()))
        } else {
            Ok(self.policy)
        }
    }
}

impl Policy for Stoppable<'_> {
    fn symmetry(&self) -> SuitGroup {
        self.policy.symmetry()
    }

    fn rows(
        &self,
        state: &PublicState,
        player: usize,
        hands: &[CardSet],
        rows: &mut [f32],
    ) -> Result<()> {
        self.policy()?.rows(state, player, hands, rows)
    }

    fn tiles(
        &self,
        state: &PublicState,
        player: usize,
        hands: &[CardSet],
        tiles: &mut [Tile],
    ) -> Result<bool> {
        self.policy()?.tiles(state, player, hands, tiles)
    }

    fn buckets(&self) -> Option<&dyn Buckets> {
        self.policy.buckets()
    }
}
