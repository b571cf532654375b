//! Exact values and best responses for policies, with no tables: boards are built as they are met,
//! so memory stays bounded however large the game is.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::access::Access;
use super::board::{Board, Deal};
use super::finale::Finale;
use super::findings::Observer;
use super::kernel::Goal;
use super::layout::{Layout, Start};
use super::lines::{Branch, Lines};
use super::pass::{Pass, Walker, Workspace};
use super::policy::{Locks, Policy};
use super::trunk::{Crew, Trunk};
use crate::game::poker::cards::CardSet;
use crate::game::poker::rules::Rules;
use crate::{Evaluation, Result};

/// The goals of each player that make an [`Evaluation`]. The game is zero-sum, so one value will do.
pub(crate) const EVALUATION: [&[Goal]; 2] = [&[Goal::Best, Goal::Expected], &[Goal::Best]];

/// What a walk should find.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    /// The strategy of each player.
    pub policies: [&'a dyn Policy; 2],
    /// The values wanted for each player; with none, that player's pass is skipped.
    pub goals: [&'a [Goal]; 2],
    /// Decisions that override the policies, and that a best response cannot change.
    pub locks: Option<&'a dyn Locks>,
    pub observer: Option<&'a Observer<'a>>,
}

impl<'a> Question<'a> {
    /// The value of `policy` against itself, and both best responses to it.
    pub(crate) fn evaluation(policy: &'a dyn Policy) -> Self {
        Self { policies: [policy; 2], goals: EVALUATION, locks: None, observer: None }
    }

    /// Only the `goals` of `player`.
    pub(crate) fn only(player: usize, goals: &'a [Goal], policy: &'a dyn Policy) -> Self {
        let mut question = Self { goals: [&[]; 2], ..Self::evaluation(policy) };
        question.goals[player] = goals;
        question
    }

    /// The value to `player` of following `own` against `other`.
    pub(crate) fn value(player: usize, own: &'a dyn Policy, other: &'a dyn Policy) -> Self {
        let mut question = Self::only(player, &[Goal::Expected], other);
        question.policies[player] = own;
        question
    }
}

/// A walk that has run its first round down. Its *branches*, the boards that can come next, may be
/// run in any order and anywhere, as their sums add exactly.
pub(crate) struct Walk<'a> {
    trunk: Trunk,
    question: Question<'a>,
    start: Lines,
    branches: [Branch; 2],
}

impl<'a> Walk<'a> {
    pub(crate) fn new(rules: &Rules, mut start: Start, question: Question<'a>) -> Result<Self> {
        let locks = question.locks.map(|locks| locks.symmetry());
        for symmetry in question.policies.map(Policy::symmetry).into_iter().chain(locks) {
            start.symmetry = start.symmetry.intersection(symmetry);
        }
        let trunk = Trunk::new(Layout::new(rules, start));
        let mut walk =
            Self { start: trunk.weighted_start(), trunk, question, branches: Default::default() };
        let mut space = Workspace::new(&walk.trunk.layout);
        for player in walk.players() {
            let mut branch = Branch::default();
            walk.trunk.open(&mut walk.walker(player, &mut space), &walk.start, &mut branch)?;
            walk.branches[player] = branch;
        }
        Ok(walk)
    }

    /// Each branch's new cards, and how many deals it stands for.
    pub(crate) fn branches(&self) -> impl ExactSizeIterator<Item = (CardSet, usize)> {
        self.trunk.deals.iter().map(|deal| (deal.cards, deal.orbit))
    }

    /// The sums of no branch: for each player in turn, `[goal][closing call][class of hands]`.
    pub(crate) fn zero_sums(&self) -> Vec<f64> {
        vec![0.0; self.branches[0].sums.len() + self.branches[1].sums.len()]
    }

    /// Adds the values of `branches` to `sums`, on all threads.
    pub(crate) fn add_branches(&self, branches: &[usize], sums: &mut [f64]) -> Result<()> {
        self.add_boards(branches, sums, |index| self.board(index, &mut |deals| deals))
    }

    /// The same, from one random runout of each branch. This is unbiased for [`Goal::Expected`] only.
    pub(crate) fn add_runouts(
        &self,
        branches: &[usize],
        seed: u64,
        sums: &mut [f64],
    ) -> Result<()> {
        self.add_boards(branches, sums, |index| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(index as u64);
            self.board(index, &mut |deals| {
                let orbit = deals.iter().map(|deal| deal.orbit).sum();
                let drawn = deals.choose_weighted(&mut random, |deal| deal.orbit as u32);
                drawn.map(|&deal| Deal { orbit, ..deal }).into_iter().collect()
            })
        })
    }

    fn board(&self, branch: usize, keep: &mut dyn FnMut(Vec<Deal>) -> Vec<Deal>) -> Board {
        let Trunk { layout, root, deals } = &self.trunk;
        let Question { policies, locks, observer, .. } = self.question;
        let is_plain = locks.is_none() && observer.is_none() && Finale::suits(layout);
        let buckets = Access::Ask(policies).buckets().filter(|_| is_plain);
        root.walked(layout, deals[branch], buckets, keep)
    }

    fn add_boards(
        &self,
        branches: &[usize],
        sums: &mut [f64],
        build: impl Fn(usize) -> Board + Sync,
    ) -> Result<()> {
        let threads = rayon::current_num_threads().min(branches.len());
        Crew::new(&self.trunk.layout, threads).run(branches.iter(), sums, |&index, space, sums| {
            let board = build(index);
            let (first, second) = sums.split_at_mut(self.branches[0].sums.len());
            let sums = [first, second];
            self.players().try_for_each(|player| {
                let lines = &self.branches[player].lines;
                self.walker(player, space).visit(
                    &board,
                    [0; 2],
                    (lines, 0..lines.len()),
                    sums[player],
                )
            })
        })
    }

    /// Each player's expected chips for each goal, given the sums of all branches.
    pub(crate) fn conclude(&self, sums: &[f64]) -> Result<[Vec<f64>; 2]> {
        let later: [&[f64]; 2] = sums.split_at(self.branches[0].sums.len()).into();
        let mut space = Workspace::new(&self.trunk.layout);
        let mut values = [Vec::new(), Vec::new()];
        for player in self.players() {
            let walker = &mut self.walker(player, &mut space);
            values[player] = self.trunk.close(walker, &self.start, later[player])?;
        }
        Ok(values)
    }

    /// Runs every branch, and concludes.
    pub(crate) fn run(&self) -> Result<[Vec<f64>; 2]> {
        let mut sums = self.zero_sums();
        self.add_branches(&(0..self.branches().len()).collect::<Vec<_>>(), &mut sums)?;
        self.conclude(&sums)
    }

    fn players(&self) -> impl Iterator<Item = usize> + use<'a> {
        let goals = self.question.goals;
        (0..2).filter(move |&player| !goals[player].is_empty())
    }

    fn walker<'b>(&'b self, player: usize, space: &'b mut Workspace) -> Walker<'b> {
        let Question { policies, goals, locks, observer } = self.question;
        let pass =
            Pass { layout: &self.trunk.layout, player, goals: goals[player], locks, observer };
        Walker { pass, access: Access::Ask(policies), space }
    }
}

/// Turns the answers to [`EVALUATION`] into an evaluation.
pub(crate) fn evaluation([first, second]: [Vec<f64>; 2]) -> Evaluation {
    Evaluation { value: vec![first[1], -first[1]], best_response: vec![first[0], second[0]] }
}

/// Scores `policy` in the whole of the game.
pub(crate) fn evaluate(rules: &Rules, policy: &dyn Policy) -> Result<Evaluation> {
    Walk::new(rules, Start::of(rules), Question::evaluation(policy))?.run().map(evaluation)
}
