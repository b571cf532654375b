//! The recursion over boards and lines.

use std::ops::Range;

use super::batches::{Batch, sweeps_a_batch};
use super::hand_values::{Editor, Observer};
use super::interleaved::Interleaved;
use super::lines::{Branch, Lines, Sums};
use super::strategies::{Needs, Side, Strategies, Visit, part, plus};
use crate::Result;
use crate::poker::kernel::{self, Goal, ReachSink, Staging, Sweep, Tile};
use crate::poker::policy::Locks;
use crate::poker::public_tree::{AllIn, Board, FirstRound, PublicTree};

/// Fewer boards would not repay [interleaving](super::interleaved) their lines.
const BOARDS_TO_INTERLEAVE: usize = 4;

/// What a pass is for.
#[derive(Clone, Copy)]
pub(in crate::poker) struct Pass<'a> {
    pub tree: &'a PublicTree,
    pub player: usize,
    /// The values wanted. A pass that learns gives only [`Goal::Expected`].
    pub goals: &'a [Goal],
    /// What binds each player.
    pub locks: [Option<&'a dyn Locks>; 2],
    pub observer: Option<&'a Observer<'a>>,
}

/// Another way to run all the last boards that follow one board.
pub(in crate::poker) trait LastRound {
    /// Fills the sums of `branch`, whose lines leave `board`.
    fn run(&mut self, pass: &Pass, board: &Board, branch: &mut Branch);
}

/// One thread's buffers.
#[derive(Default)]
pub(in crate::poker) struct Workspace {
    pub(super) staging: Staging,
    pub(super) sweeps: Vec<Sweep>,
    pub(super) sides: [Side; 2],
    pub(super) later: Vec<Tile>,
    pub(super) values: Vec<Tile>,
    pub(super) by_entry: Vec<Tile>,
    /// What the goals of the pass come to in the round in hand.
    pub(super) goals: Vec<Goal>,
    spare_branches: Vec<Branch>,
    pub(super) interleaved: Interleaved,
    /// Whether the lines in hand go by `interleaved`.
    pub(super) is_interleaved: bool,
}

impl Workspace {
    pub(in crate::poker) fn new(tree: &PublicTree) -> Self {
        Self { sweeps: vec![Sweep::new(tree.widest()); sweeps_a_batch(tree)], ..Self::default() }
    }
}

/// A pass at work on one set of tables.
pub(in crate::poker) struct Traversal<'a> {
    pub pass: Pass<'a>,
    pub strategies: Strategies<'a>,
    pub space: &'a mut Workspace,
    pub last_round: Option<&'a mut dyn LastRound>,
    pub editor: Option<Editor<'a>>,
}

impl<'a> Traversal<'a> {
    pub(in crate::poker) fn new(
        pass: Pass<'a>,
        strategies: Strategies<'a>,
        space: &'a mut Workspace,
    ) -> Self {
        Self { pass, strategies, space, last_round: None, editor: None }
    }

    /// Takes the reach through the first round. `branch` gets the lines that the jobs take, and sums
    /// of zero.
    pub(in crate::poker) fn begin(
        &mut self,
        first: &FirstRound,
        start: &Lines,
        branch: &mut Branch,
    ) -> Result<()> {
        if first.tree.is_last(0) {
            return Ok(());
        }
        self.forward(root(first, start), 0..1, branch)
    }

    /// Takes the values of all jobs, which `branch` has summed, back through the first round. Gives
    /// the player's values on the line at the `start`.
    pub(in crate::poker) fn finish(
        &mut self,
        first: &FirstRound,
        start: &Lines,
        branch: &Branch,
    ) -> Result<Sums> {
        let (Pass { tree, player, goals, .. }, mut sums) = (self.pass, Vec::new());
        start.zero_sums(player, goals.len(), &mut sums);
        let later = Some(branch).filter(|_| !tree.is_last(0));
        self.backward(root(first, start), &start.batches[0], None, later, &mut sums)?;
        Ok(sums)
    }

    /// Runs `range` of the lines on a board and all that follows, and adds the values to `sums`. The
    /// `following` visit comes next.
    fn visit(
        &mut self,
        visit @ Visit { tree, board, lines, at, .. }: Visit,
        range: Range<usize>,
        following: Option<Visit>,
        sums: &mut [f64],
    ) -> Result<()> {
        if tree.is_last(board.depth) {
            // Lines that the opponent never reaches are worth nothing, but still owe their discounts.
            let learns = self.learns();
            let batches = lines.batches.iter().filter(|of| of.is_live || learns);
            let onward = following.zip(batches.clone().next());
            let mut later = batches.clone().skip(1).map(|next| (visit, next)).chain(onward);
            for batch in batches {
                let next = later.next().map(|(visit, next)| visit.block_starts(next.lines[0]));
                self.backward(visit, batch, next, None, sums)?;
            }
            return Ok(());
        }
        if self.last_round.is_some() && tree.is_last(board.depth + 1) {
            // With no tables to follow, all the lines can go together and fill the lanes.
            return self.visit_group(visit, range, sums);
        }
        for group in tree.index.groups(board.depth, range.clone()) {
            let passed = tree.index.cells(board, range.start..group.start);
            let visit = Visit { first: group.start, at: plus(at, passed), ..visit };
            self.visit_group(visit, group, sums)?;
        }
        Ok(())
    }

    /// Runs a group of lines in a round that is not the last.
    fn visit_group(&mut self, visit: Visit, group: Range<usize>, sums: &mut [f64]) -> Result<()> {
        let (Visit { tree, board, lines, .. }, learns) = (visit, self.learns());
        let runs = |&line: &usize| learns || lines.is_live(line);
        if !group.clone().any(|line| runs(&line)) {
            return Ok(());
        }
        let mut branch = self.space.spare_branches.pop().unwrap_or_default();
        self.forward(visit, group.clone(), &mut branch)?;
        if let Some(last) = self.last_round.as_mut().filter(|_| tree.is_last(board.depth + 1)) {
            last.run(&self.pass, board, &mut branch);
        }
        let at = visit.block_starts(group.end);
        self.visit_each(
            &board.next,
            &branch.lines,
            branch.lines.range.clone(),
            at,
            &mut branch.sums,
        )?;
        for line in group.filter(runs) {
            let batch = &lines.batches[line - lines.range.start];
            self.backward(visit, batch, None, Some(&branch), sums)?;
        }
        self.space.spare_branches.push(branch);
        Ok(())
    }

    /// [Visits](Self::visit) `boards`, whose spans lie one after another from cell `at` on.
    pub(in crate::poker) fn visit_each(
        &mut self,
        boards: &[Board],
        lines: &Lines,
        range: Range<usize>,
        mut at: [usize; 2],
        sums: &mut [f64],
    ) -> Result<()> {
        let Pass { tree, player, goals, .. } = self.pass;
        let interleaves = boards.len() >= BOARDS_TO_INTERLEAVE && tree.is_last(boards[0].depth);
        if interleaves {
            self.space.interleaved.begin(lines, self.followed_sides(), player, goals.len());
        }
        self.space.is_interleaved = interleaves;
        let mut visits = Vec::with_capacity(boards.len());
        for board in boards {
            visits.push(Visit { tree, board, lines, first: range.start, at });
            at = plus(at, tree.index.cells(board, range.clone()));
        }
        let visited = visits.iter().enumerate().try_for_each(|(index, &visit)| {
            self.visit(visit, range.clone(), visits.get(index + 1).copied(), sums)
        });
        self.space.is_interleaved = false;
        if interleaves {
            self.space.interleaved.end(lines, sums);
        }
        visited
    }

    /// Finds the reach of the lines that follow `group`, and clears their sums.
    fn forward(&mut self, visit: Visit, group: Range<usize>, branch: &mut Branch) -> Result<()> {
        let (Pass { tree, player, goals, .. }, board) = (self.pass, visit.board);
        let (next, depth, opponent) = (&mut branch.lines, board.depth, 1 - player);
        next.range = tree.index.children(depth, group.clone());
        next.tiles = [0, 1].map(|side| board.hands(side).tiles());
        for &side in self.followed_sides() {
            for line in group.clone() {
                let sequences = &tree.program(depth, line, side).exits;
                let first = tree.index.children(depth, line..line).start - next.range.start;
                let tiles = next.tiles[side];
                let rows = part(&mut next.reach[side], first * tiles, sequences.len() * tiles);
                if side == opponent && !visit.lines.is_live(line) {
                    rows.fill(Tile::ZERO);
                    continue;
                }
                self.load(visit, &[line], side)?;
                self.space.sides[side].gather(visit, &[line], side);
                let Workspace { sides, staging, .. } = &mut *self.space;
                let table = self.strategies.played(&sides[side], side, player);
                let (blocks, sink) =
                    (sides[side].blocks(visit, side), ReachSink::Rows { sequences, rows });
                kernel::propagate_reach(tree.level, table, &blocks, sink, staging);
            }
        }
        let held = board.hands(opponent).len();
        let is_live =
            |line| kernel::flat(next.reach_of(opponent, line))[..held].iter().any(|&r| r > 0.0);
        next.live = next.range.clone().map(is_live).collect();
        let runs = |line| next.is_live(line) && !self.skips_rivers(board, line);
        next.batches = Batch::all(tree, player, depth + 1, next.range.clone(), runs);
        next.zero_sums(player, goals.len(), &mut branch.sums);
        Ok(())
    }

    pub(super) fn load(&mut self, visit: Visit, lines: &[usize], side: usize) -> Result<()> {
        let (Pass { player, goals, observer, .. }, locks) = (self.pass, self.pass.locks[side]);
        let is_ignored = side == player && goals == [Goal::Best] && observer.is_none();
        let policy = match self.strategies {
            Strategies::Policies(policies) if !is_ignored || locks.is_some() => {
                Some(policies[side])
            }
            _ => None,
        };
        self.space.sides[side].load(visit, lines, side, Needs { policy, locks })
    }

    /// Whether a `line` that leaves `board` takes its values from a table of all-ins. A pass over
    /// policies would not use one often enough to repay building it.
    pub(super) fn skips_rivers(&self, board: &Board, line: usize) -> bool {
        let (tree, has_tables) =
            (self.pass.tree, !matches!(self.strategies, Strategies::Policies(_)));
        has_tables
            && tree.betting(board.depth + 1, line).is_all_in()
            && AllIn::serves(tree, board.depth)
    }

    fn learns(&self) -> bool {
        matches!(self.strategies, Strategies::Learn { .. })
    }

    /// The players whose reach goes forward.
    fn followed_sides(&self) -> &'static [usize] {
        if self.follows_own_reach() { &[0, 1] } else { [&[1], &[0]][self.pass.player] }
    }

    pub(super) fn follows_own_reach(&self) -> bool {
        self.learns() || self.pass.observer.is_some()
    }
}

fn root<'a>(first: &'a FirstRound, start: &'a Lines) -> Visit<'a> {
    Visit { tree: &first.tree, board: &first.root, lines: start, first: 0, at: [0; 2] }
}
