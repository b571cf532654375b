//! Exact values and best responses for policies, with no tables: boards are built as they are met,
//! so memory stays bounded however large the game is.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::bucketed_river::BucketedRivers;
use crate::game::poker::rules::Rules;
use crate::poker::kernel::Goal;
use crate::poker::policy::{Locks, Policy, Subgames};
use crate::poker::public_tree::{Board, Deal, FirstRound, PublicTree, Start};
use crate::poker::traversal::{
    Branch, Editor, Lines, Observer, Pass, Strategies, Sums, Traversal, Workers, Workspace,
};
use crate::{Evaluation, Result};

/// The goals of each player that make an [`Evaluation`]. With no rake, one value gives the other.
pub(in crate::poker) fn evaluation_goals(is_raked: bool) -> [&'static [Goal]; 2] {
    const BOTH: &[Goal] = &[Goal::Best, Goal::Expected];
    [BOTH, if is_raked { BOTH } else { &[Goal::Best] }]
}

/// Turns the answers to [`evaluation_goals`] into an evaluation.
pub(in crate::poker) fn evaluation([first, second]: [Vec<f64>; 2]) -> Evaluation {
    let value = vec![first[1], second.get(1).copied().unwrap_or(-first[1])];
    Evaluation { value, best_response: vec![first[0], second[0]] }
}

/// Scores `policy` in the whole of the game.
pub(crate) fn evaluate(rules: &Rules, policy: &dyn Policy) -> Result<Evaluation> {
    evaluate_under(rules, policy, None)
}

/// The same, where best responses respect any `locks`.
pub(crate) fn evaluate_under(
    rules: &Rules,
    policy: &dyn Policy,
    locks: Option<&dyn Locks>,
) -> Result<Evaluation> {
    Walk::new(rules, Start::of(rules), Question { locks, ..Question::evaluation(rules, policy) })?
        .run()
        .map(evaluation)
}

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
    /// Each player's `goals`, when both follow `policy`.
    pub(crate) fn new(goals: [&'a [Goal]; 2], policy: &'a dyn Policy) -> Self {
        Self { policies: [policy; 2], goals, locks: None, observer: None }
    }

    /// The value of `policy` against itself, and both best responses to it.
    pub(crate) fn evaluation(rules: &Rules, policy: &'a dyn Policy) -> Self {
        Self::new(evaluation_goals(rules.rake.is_some()), policy)
    }

    /// Only the `goals` of `player`.
    pub(crate) fn only(player: usize, goals: &'a [Goal], policy: &'a dyn Policy) -> Self {
        Self::new([0, 1].map(|side| if side == player { goals } else { &[] }), policy)
    }

    /// The value to `player` of following `own` against `other`.
    pub(crate) fn value(player: usize, own: &'a dyn Policy, other: &'a dyn Policy) -> Self {
        let mut question = Self::only(player, &[Goal::Expected], other);
        question.policies[player] = own;
        question
    }
}

/// Both players' passes, with the first round's reach found. The boards of the second round may be
/// run in any order and anywhere, as their sums add exactly.
pub(crate) struct Walk<'a> {
    pub(super) first: FirstRound,
    question: Question<'a>,
    /// By player.
    starts: [Lines; 2],
    pub(super) branches: [Branch; 2],
}

impl<'a> Walk<'a> {
    pub(crate) fn new(rules: &Rules, start: Start, question: Question<'a>) -> Result<Self> {
        Self::on(|start| PublicTree::new(rules, start), start, question)
    }

    /// The same for one of many `subgames`, which is quicker to set up.
    pub(crate) fn of(subgames: &Subgames, start: Start, question: Question<'a>) -> Result<Self> {
        Self::on(|start| subgames.tree(start), start, question)
    }

    fn on(
        tree: impl Fn(Start) -> PublicTree,
        start: Start,
        question: Question<'a>,
    ) -> Result<Self> {
        let [one, other] = question.policies.map(|policy| Some(policy.symmetry()));
        let start = start.within(one).within(other).within(question.locks.map(Locks::symmetry));
        let first = FirstRound::new(tree(start));
        let starts = [0, 1].map(|player| Lines::start(&first, player, None));
        let mut walk = Self { first, question, starts, branches: Default::default() };
        let mut space = Workspace::new(&walk.first.tree);
        for player in walk.players() {
            let mut branch = Branch::default();
            walk.traversal(player, &mut space).begin(
                &walk.first,
                &walk.starts[player],
                &mut branch,
            )?;
            walk.branches[player] = branch;
        }
        Ok(walk)
    }

    /// How many deals each board of the second round stands for.
    pub(crate) fn boards(&self) -> impl ExactSizeIterator<Item = usize> {
        self.first.deals.iter().map(|deal| deal.orbit)
    }

    /// The sums of no board: for each player in turn, `[goal][closing call][class of hands]`.
    pub(crate) fn zero_sums(&self) -> Vec<f64> {
        vec![0.0; self.branches[0].sums.len() + self.branches[1].sums.len()]
    }

    /// Adds the values of `boards` to `sums`, on all threads.
    pub(crate) fn add_boards(&self, boards: &[usize], sums: &mut [f64]) -> Result<()> {
        self.add(boards, sums, None, |_| |deals| deals)
    }

    /// The same for one `board`, with values that an `editor` may change on their way back.
    pub(super) fn add_edited(&self, board: usize, editor: Editor, sums: &mut [f64]) -> Result<()> {
        self.add(&[board], sums, Some(editor), |_| |deals| deals)
    }

    /// The same, from one random runout of each board. This is unbiased for [`Goal::Expected`] only.
    pub(crate) fn add_runouts(&self, boards: &[usize], seed: u64, sums: &mut [f64]) -> Result<()> {
        self.add(boards, sums, None, |index| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(index as u64);
            move |deals: Vec<Deal>| {
                let orbit = deals.iter().map(|deal| deal.orbit).sum();
                let drawn = deals.choose_weighted(&mut random, |deal| deal.orbit as u32);
                drawn.map(|&deal| Deal { orbit, ..deal }).into_iter().collect()
            }
        })
    }

    /// `chooser` gives each board a function that picks, from each later round's deals, those to run.
    fn add<Keep: FnMut(Vec<Deal>) -> Vec<Deal>>(
        &self,
        boards: &[usize],
        sums: &mut [f64],
        editor: Option<Editor>,
        chooser: impl Fn(usize) -> Keep + Sync,
    ) -> Result<()> {
        let FirstRound { tree, root, deals } = &self.first;
        let threads = rayon::current_num_threads().min(boards.len());
        let last = tree.rounds[tree.rounds.len() - 1].number();
        let edits_the_last = editor.is_some_and(|editor| editor.round == last);
        Workers::new(tree, threads).run(boards.iter(), sums, |&index, space, sums| {
            let mut rivers = self.bucketed_rivers().filter(|_| !edits_the_last);
            let mut keep = chooser(index);
            let board = root.after(tree, deals[index], &mut |board: &Board, deals| {
                let kept = keep(deals);
                match rivers.as_mut().filter(|_| tree.is_last(board.depth + 1)) {
                    Some(rivers) => rivers.add(tree, board, &kept),
                    None => return kept,
                }
                Vec::new()
            });
            let sums: [_; 2] = sums.split_at_mut(self.branches[0].sums.len()).into();
            self.players().try_for_each(|player| {
                let (lines, last_round) =
                    (&self.branches[player].lines, rivers.as_mut().map(|r| r as _));
                let mut traversal =
                    Traversal { last_round, editor, ..self.traversal(player, space) };
                traversal.visit_each(
                    std::slice::from_ref(&board),
                    lines,
                    lines.range.clone(),
                    [0; 2],
                    sums[player],
                )
            })
        })
    }

    /// The quick way through the last round, where both players follow one policy with buckets.
    fn bucketed_rivers(&self) -> Option<BucketedRivers<'a>> {
        let Question { policies: [first, second], locks, observer, .. } = self.question;
        let is_plain = locks.is_none() && observer.is_none() && std::ptr::addr_eq(first, second);
        BucketedRivers::new(&self.first.tree, first.buckets().filter(|_| is_plain)?)
    }

    /// Each player's expected chips for each goal, given the sums of all boards.
    pub(crate) fn conclude(&self, sums: &[f64]) -> Result<[Vec<f64>; 2]> {
        let mut values = [Vec::new(), Vec::new()];
        for player in self.players() {
            values[player] = Lines::totals(&self.first, player, &self.finish(player, sums)?);
        }
        Ok(values)
    }

    /// Runs every board, and concludes.
    pub(crate) fn run(&self) -> Result<[Vec<f64>; 2]> {
        self.conclude(&self.all_sums()?)
    }

    /// Runs every board, and gives the first goal's value for [each class](Lines::by_class) of `player`.
    pub(in crate::poker) fn by_class(&self, player: usize) -> Result<Vec<f64>> {
        Ok(Lines::by_class(&self.first, player, &self.finish(player, &self.all_sums()?)?))
    }

    fn all_sums(&self) -> Result<Sums> {
        let mut sums = self.zero_sums();
        self.add_boards(&(0..self.boards().len()).collect::<Vec<_>>(), &mut sums)?;
        Ok(sums)
    }

    fn finish(&self, player: usize, sums: &[f64]) -> Result<Sums> {
        let later: [&[f64]; 2] = sums.split_at(self.branches[0].sums.len()).into();
        let (lines, mut space) =
            (self.branches[player].lines.clone(), Workspace::new(&self.first.tree));
        let branch = Branch { lines, sums: later[player].to_vec() };
        self.traversal(player, &mut space).finish(&self.first, &self.starts[player], &branch)
    }

    pub(super) fn players(&self) -> impl Iterator<Item = usize> + use<'a> {
        let goals = self.question.goals;
        (0..2).filter(move |&player| !goals[player].is_empty())
    }

    fn traversal<'b>(&'b self, player: usize, space: &'b mut Workspace) -> Traversal<'b> {
        let Question { policies, goals, locks, observer } = self.question;
        let (tree, goals) = (&self.first.tree, goals[player]);
        let pass = Pass { tree, player, goals, locks: [locks; 2], observer };
        Traversal::new(pass, Strategies::Policies(policies), space)
    }
}
