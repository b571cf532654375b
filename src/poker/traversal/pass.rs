//! The recursion over boards and lines, which calls the kernels.

use std::ops::Range;

use super::batches::{Batch, sweeps_a_batch};
use super::hand_values::{CounterfactualValues, Editor, EnteringValues, Observer};
use super::interleaved::Interleaved;
use super::lines::{Branch, Lines, Sums};
use super::strategies::{Needs, Side, Strategies, Visit, part};
use crate::Result;
use crate::poker::kernel::{
    self, Backward, Goal, LANES, Prefetch, QUAD, ReachSink, Staging, Sweep, Terminals, Tile,
};
use crate::poker::policy::Locks;
use crate::poker::public_tree::{Board, FirstRound, PublicTree};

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
    staging: Staging,
    sweeps: Vec<Sweep>,
    sides: [Side; 2],
    later: Vec<Tile>,
    values: Vec<Tile>,
    by_entry: Vec<Tile>,
    spare_branches: Vec<Branch>,
    interleaved: Interleaved,
    /// Whether the lines in hand go by `interleaved`.
    is_interleaved: bool,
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

    /// Runs `range` of `lines` on `board` and all that follows, and adds the values to `sums`. Their
    /// span starts at cell `at` of each player's tables.
    pub(in crate::poker) fn visit(
        &mut self,
        board: &Board,
        lines: &Lines,
        range: Range<usize>,
        at: [usize; 2],
        sums: &mut [f64],
    ) -> Result<()> {
        let tree = self.pass.tree;
        let visit = Visit { tree, board, lines, first: range.start, at };
        if tree.is_last(board.depth) {
            // Lines that the opponent never reaches are worth nothing, but still owe their discounts.
            let learns = self.learns();
            let mut batches = lines.batches.iter().filter(|of| of.is_live || learns).peekable();
            while let Some(batch) = batches.next() {
                let next = batches.peek().map_or(range.end, |next| next.lines[0]);
                self.backward(visit, batch, Some(next), None, sums)?;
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
        let at = plus(visit.at, tree.index.blocks(board, group.clone()));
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
        let visited = boards.iter().try_for_each(|next| {
            self.visit(next, lines, range.clone(), at, sums)?;
            at = plus(at, tree.index.cells(next, range.clone()));
            Ok(())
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
        next.batches =
            Batch::all(tree, player, depth + 1, next.range.clone(), |line| next.is_live(line));
        next.zero_sums(player, goals.len(), &mut branch.sums);
        Ok(())
    }

    /// Runs the batch's own round, given the values of any `later` one, and adds its values to
    /// `sums`. The block of line `next` is the next to be read.
    fn backward(
        &mut self,
        visit: Visit,
        batch: &Batch,
        next: Option<usize>,
        later: Option<&Branch>,
        sums: &mut [f64],
    ) -> Result<()> {
        if !batch.lanes.is_empty() {
            self.sweep(visit, batch)?;
        }
        self.space.later.clear();
        later.into_iter().for_each(|later| self.take_later(visit.board, batch.lines[0], later));
        self.load(visit, &batch.lines, self.pass.player)?;
        if self.follows_own_reach() {
            self.gather(visit, batch, self.pass.player);
        }
        self.decide(visit, batch, next.unwrap_or(batch.lines[0]));
        self.report(visit, batch);
        if batch.is_live {
            self.edit(visit, batch)?;
            self.scatter(visit, batch, sums);
        }
        Ok(())
    }

    fn gather(&mut self, visit: Visit, batch: &Batch, side: usize) {
        let Workspace { sides, interleaved, is_interleaved, .. } = self.space;
        match is_interleaved {
            true => sides[side].gather_quads(visit, batch, side, interleaved),
            false => sides[side].gather(visit, &batch.lines, side),
        }
    }

    /// Adds the batch's values to those of the board before.
    fn scatter(
        &mut self,
        Visit { tree, board, lines, .. }: Visit,
        batch: &Batch,
        sums: &mut [f64],
    ) {
        let (Pass { player, goals, .. }, space) = (self.pass, &mut *self.space);
        let (hands, step) = (board.hands(player), if space.is_interleaved { QUAD } else { 1 });
        for goal in 0..goals.len() {
            for (index, &line) in batch.lines.iter().enumerate().step_by(step) {
                let first = (goal * batch.lines.len() + index) * hands.tiles();
                // A short quad takes the rows after it too, into sums that are never read.
                let values = part(&mut space.values, first, step * hands.tiles());
                if space.is_interleaved {
                    let sums = space.interleaved.sums(goal, batch, index / QUAD);
                    hands.parents.scatter_four(
                        tree.level,
                        values,
                        &hands.sizes,
                        board.weight,
                        sums,
                    );
                } else {
                    let sums = &mut sums[lines.sums_of(player, goal, line..line + 1)];
                    hands.parents.scatter(values, &hands.sizes, board.weight, sums);
                }
            }
        }
    }

    /// Takes the opponent's reach through the round, and compares the player's hands with it.
    fn sweep(&mut self, visit: Visit, batch: &Batch) -> Result<()> {
        let (Pass { tree, player, .. }, opponent) = (self.pass, 1 - self.pass.player);
        self.load(visit, &batch.lines, opponent)?;
        self.gather(visit, batch, opponent);
        let Workspace { sides, sweeps, staging, .. } = &mut *self.space;
        let table = self.strategies.played(&sides[opponent], opponent, player);
        let blocks = sides[opponent].blocks(visit, opponent);
        let sweeps = &mut sweeps[..batch.lanes.len()];
        let sink = ReachSink::Sweeps { lanes: &batch.lanes, sweeps };
        kernel::propagate_reach(tree.level, table, &blocks, sink, staging);
        let (average, at) =
            (self.strategies.average(player), visit.block_start(batch.lines[0], player));
        let mut next = Prefetch::new(average.bytes, at * average.format.cell_bytes());
        visit.board.holdings.showdown(player).run(tree.level, sweeps, &mut next);
        Ok(())
    }

    /// Turns the sums of the lines that follow `line` into a value for one hand of each class.
    fn take_later(&mut self, board: &Board, line: usize, later: &Branch) {
        let Pass { tree, player, goals, .. } = self.pass;
        let children = tree.index.children(board.depth, line..line + 1);
        let mean = |(sums, sizes): (&[f64; LANES], &Tile)| {
            Tile(std::array::from_fn(|lane| sums[lane] as f32 / sizes.0[lane].max(1.0)))
        };
        for goal in 0..goals.len() {
            let sums =
                later.sums[later.lines.sums_of(player, goal, children.clone())].as_chunks().0;
            self.space
                .later
                .extend(sums.iter().zip(board.hands(player).sizes.iter().cycle()).map(mean));
        }
    }

    /// Takes the values up through the player's decisions, and updates the tables if it learns.
    fn decide(&mut self, visit: Visit, batch: &Batch, next: usize) {
        let (Pass { tree, player, goals, observer, .. }, space) = (self.pass, &mut *self.space);
        let (opponent, tiles) = (1 - player, visit.board.hands(player).tiles());
        let blocks = &space.sides[player].blocks(visit, player);
        let backward = Backward {
            level: tree.level,
            blocks,
            terminals: Terminals {
                own_hands: visit.board.holdings.showdown(player).own_hands,
                sweeps: &space.sweeps[..batch.lanes.len()],
                terms: &batch.terms,
                later: &space.later,
            },
            values: part(&mut space.values, 0, goals.len() * blocks.len() * tiles),
            staging: &mut space.staging,
        };
        if let Strategies::Learn { theirs, mine } = &mut self.strategies {
            let at = visit.block_start(next, opponent) * theirs.format.cell_bytes();
            return backward.update(mine, Prefetch::new(theirs.bytes, at));
        }
        let kept = observer.map_or(0, |_| blocks.iter().map(|block| tiles * block.entries).sum());
        let table = self.strategies.played(&space.sides[player], player, player);
        let round = tree.rounds[visit.board.depth].number();
        let goals: Vec<_> = goals.iter().map(|goal| goal.in_round(round)).collect();
        backward.score(&goals, table, part(&mut space.by_entry, 0, kept));
    }

    fn edit(&mut self, visit @ Visit { tree, board, .. }: Visit, batch: &Batch) -> Result<()> {
        let (round, player) = (tree.rounds[board.depth].number(), self.pass.player);
        let Some(editor) = self.editor.filter(|editor| editor.round == round) else {
            return Ok(());
        };
        let (hands, opponent) = (board.hands(player), 1 - player);
        self.gather(visit, batch, opponent);
        batch.lines.iter().enumerate().try_for_each(|(index, &line)| {
            let reach = self.space.sides[opponent].total_reach(visit, index, opponent);
            (editor.edit)(EnteringValues {
                state: board.state(tree, line),
                player,
                unscale: tree.unscale(player),
                opposing: reach / tree.reach_scale[opponent],
                values: &mut self.space.values[index * hands.tiles()..],
                stride: batch.lines.len() * hands.tiles(),
                classes: hands.len(),
            })
        })
    }

    fn report(&self, visit: Visit, batch: &Batch) {
        let Pass { tree, player, observer: Some(observer), .. } = self.pass else { return };
        let (side, mut values) = (&self.space.sides[player], &self.space.by_entry[..]);
        for (&line, block) in batch.lines.iter().zip(side.blocks(visit, player)) {
            let cells = block.entering.len() * block.entries;
            if let Some(values) = values.split_off(..cells).filter(|_| cells > 0) {
                observer(&CounterfactualValues {
                    state: visit.board.state(tree, line),
                    player,
                    tree,
                    board: visit.board,
                    entering: block.entering,
                    strategy: &side.asked[block.at..][..cells],
                    values,
                });
            }
        }
    }

    fn load(&mut self, visit: Visit, lines: &[usize], side: usize) -> Result<()> {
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

    fn learns(&self) -> bool {
        matches!(self.strategies, Strategies::Learn { .. })
    }

    /// The players whose reach goes forward.
    fn followed_sides(&self) -> &'static [usize] {
        if self.follows_own_reach() { &[0, 1] } else { [&[1], &[0]][self.pass.player] }
    }

    fn follows_own_reach(&self) -> bool {
        self.learns() || self.pass.observer.is_some()
    }
}

fn root<'a>(first: &'a FirstRound, start: &'a Lines) -> Visit<'a> {
    Visit { tree: &first.tree, board: &first.root, lines: start, first: 0, at: [0; 2] }
}

fn plus(at: [usize; 2], cells: [usize; 2]) -> [usize; 2] {
    [at[0] + cells[0], at[1] + cells[1]]
}
