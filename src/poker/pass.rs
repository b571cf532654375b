//! One player's pass over the boards: the opponent's reach goes down, the player's values come up.

use std::ops::Range;

use super::access::{Access, Batch, Needs, Pick, Side, part};
use super::board::Board;
use super::finale::{Finale, FinaleSpace};
use super::findings::{Findings, Observer};
use super::kernel::{
    self, Ahead, Column, Goal, Outflow, Payouts, Sink, Staging, Swept, Term, Tile,
};
use super::layout::Layout;
use super::lines::{Branch, Lines};
use super::plan::{MAX_BATCH, Plan};
use super::policy::{Buckets, Locks};
use crate::Result;

/// What a pass is for.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub layout: &'a Layout,
    pub player: usize,
    /// The values wanted. A pass that learns gives only [`Goal::Expected`].
    pub goals: &'a [Goal],
    pub locks: Option<&'a dyn Locks>,
    pub observer: Option<&'a Observer<'a>>,
}

/// One thread's buffers.
pub(super) struct Workspace {
    staging: Box<Staging>,
    sweeps: Vec<Swept>,
    sides: [Side; 2],
    terms: Vec<Term>,
    later: Vec<Tile>,
    values: Vec<Tile>,
    by_entry: Vec<Tile>,
    spare_branches: Vec<Branch>,
    finale: FinaleSpace,
}

impl Workspace {
    pub(super) fn new(layout: &Layout) -> Self {
        let plans = layout.stages.iter().flat_map(|stage| &stage.plans);
        let sweeps = plans.map(|plan| plan.groups(plan.batch).len()).max().unwrap_or(0);
        Self {
            staging: Staging::new(),
            sweeps: vec![Swept::new(layout.widest()); sweeps],
            sides: Default::default(),
            terms: Vec::new(),
            later: Vec::new(),
            values: Vec::new(),
            by_entry: Vec::new(),
            spare_branches: Vec::new(),
            finale: FinaleSpace::default(),
        }
    }
}

/// A pass at work on one set of tables.
pub(super) struct Walker<'a> {
    pub pass: Pass<'a>,
    pub access: Access<'a>,
    pub space: &'a mut Workspace,
}

impl<'a> Walker<'a> {
    /// Runs `range` of `lines` on `board` and all that follows, and adds the values to `sums`.
    /// The first of those lines has its span at `at`.
    pub(super) fn visit(
        &mut self,
        board: &Board,
        at: [usize; 2],
        (lines, range): (&Lines, Range<usize>),
        sums: &mut [f64],
    ) -> Result<()> {
        if let Some(finale) = board.finale.as_ref().zip(self.access.buckets()) {
            return self.finish(board, finale, (lines, range), sums);
        }
        let first = range.start;
        let pick = |line| Pick { line, at: [0, 1].map(|p| at[p] + (line - first) * board.span[p]) };
        let most = self.plan(board, self.pass.player).batch;
        // Lines that the opponent never reaches are worth nothing, but still owe their discounts.
        for live in [true, false].into_iter().take(1 + usize::from(self.learns())) {
            let mut alike =
                range.clone().filter(|&line| lines.live[line] == live).map(pick).peekable();
            while alike.peek().is_some() {
                let mut picks = [Pick::default(); MAX_BATCH];
                let count =
                    picks[..most].iter_mut().zip(&mut alike).map(|(to, pick)| *to = pick).count();
                let batch = Batch { board, lines, picks: &picks[..count] };
                if self.pass.layout.is_last(board.stage) {
                    self.settle(batch, &[], sums)?;
                } else {
                    self.descend(batch, sums)?;
                }
            }
        }
        Ok(())
    }

    /// Runs one line of a round that is not the last.
    fn descend(&mut self, batch: Batch, sums: &mut [f64]) -> Result<()> {
        let mut branch = self.space.spare_branches.pop().unwrap_or_default();
        self.open(batch, &mut branch)?;
        let block = batch.board.block(self.pass.layout);
        let mut at = [0, 1].map(|player| batch.picks[0].at[player] + block[player]);
        let calls = branch.lines.len();
        for next in &batch.board.next {
            self.visit(next, at, (&branch.lines, 0..calls), &mut branch.sums)?;
            at = [0, 1].map(|player| at[player] + calls * next.span[player]);
        }
        self.settle(batch, &branch.sums, sums)?;
        self.space.spare_branches.push(branch);
        Ok(())
    }

    /// Runs lines of the last round but one together, so that those after them fill the lanes.
    fn finish(
        &mut self,
        board: &Board,
        (finale, policy): (&Finale, &dyn Buckets),
        (lines, range): (&Lines, Range<usize>),
        sums: &mut [f64],
    ) -> Result<()> {
        let live = range.filter(|&line| lines.live[line]);
        let picks: Vec<_> = live.map(|line| Pick { line, at: [0; 2] }).collect();
        let batches = picks.chunks(1).map(|picks| Batch { board, lines, picks });
        let mut branches = Vec::new();
        for batch in batches.clone() {
            let mut branch = self.space.spare_branches.pop().unwrap_or_default();
            self.open(batch, &mut branch)?;
            branches.push(branch);
        }
        let Pass { layout, player, goals, .. } = self.pass;
        finale.run(layout, (player, goals), policy, &mut branches, &mut self.space.finale);
        for (batch, branch) in batches.zip(branches) {
            self.settle(batch, &branch.sums, sums)?;
            self.space.spare_branches.push(branch);
        }
        Ok(())
    }

    /// Finds the lines that follow the batch's one line, and clears their sums.
    pub(super) fn open(&mut self, batch: Batch, branch: &mut Branch) -> Result<()> {
        let Pass { layout, player, goals, .. } = self.pass;
        let (board, line, next) = (batch.board, batch.picks[0].line, &mut branch.lines);
        let raises = &layout.stages[board.stage].raises;
        next.first = (batch.lines.first + line) * raises.len();
        next.stakes.clear();
        next.stakes.extend(raises.iter().map(|raise| batch.lines.stakes[line] + raise));
        next.tiles = [0, 1].map(|side| board.hands(side).tiles());
        for side in [1 - player, player].into_iter().take(1 + usize::from(self.follows_own_reach()))
        {
            self.load(batch, side, true)?;
            let plan = self.plan(board, side);
            let rows = part(&mut next.reach[side], 0, raises.len() * next.tiles[side]);
            let Workspace { sides, staging, .. } = &mut *self.space;
            let table = played(&self.access, &sides[side], side, player);
            let sink = Sink::Rows(&plan.exits, rows);
            kernel::spread(
                layout.level,
                &plan.choices,
                table,
                &sides[side].lines()[..1],
                sink,
                staging,
            );
        }
        let held = board.hands(1 - player).len();
        let is_live =
            |call| kernel::flat(next.reach_of(1 - player, call))[..held].iter().any(|&r| r > 0.0);
        next.live = (0..raises.len()).map(is_live).collect();
        branch.sums.clear();
        branch.sums.resize(goals.len() * next.len() * next.width(player), 0.0);
        Ok(())
    }

    /// Runs the batch's own round, given the sums of the lines that follow, and adds the values to
    /// `sums`.
    pub(super) fn settle(&mut self, batch: Batch, later: &[f64], sums: &mut [f64]) -> Result<()> {
        let sweeps = self.sweep(batch)?;
        self.price(batch, later);
        self.load(batch, self.pass.player, self.follows_own_reach())?;
        self.decide(batch, sweeps);
        self.report(batch);
        let (player, lines) = (self.pass.player, batch.lines);
        let (hands, width) = (batch.board.hands(player), lines.width(player));
        let rows = (0..self.pass.goals.len())
            .flat_map(|goal| batch.picks.iter().map(move |pick| (goal, pick.line)));
        for (index, (goal, line)) in rows.enumerate().filter(|(_, (_, line))| lines.live[*line]) {
            let values = part(&mut self.space.values, index, hands.tiles());
            let sums = &mut sums[(goal * lines.len() + line) * width..][..width];
            hands.parents.scatter(values, &hands.sizes, batch.board.weight, sums);
        }
        Ok(())
    }

    /// Compares the player's hands with the opponent's reach, and says how many sweeps that took.
    fn sweep(&mut self, batch: Batch) -> Result<usize> {
        let Pass { layout, player, .. } = self.pass;
        if !batch.lines.live[batch.picks[0].line] {
            return Ok(0);
        }
        let opponent = 1 - player;
        self.load(batch, opponent, true)?;
        let groups = self.plan(batch.board, player).groups(batch.picks.len());
        let choices = &self.plan(batch.board, opponent).choices;
        let Workspace { sides, sweeps, staging, .. } = &mut *self.space;
        let table = played(&self.access, &sides[opponent], opponent, player);
        let lines = &sides[opponent].lines()[..batch.picks.len()];
        kernel::spread(
            layout.level,
            choices,
            table,
            lines,
            Sink::Channels(groups, sweeps),
            staging,
        );
        let average = self.access.average(player);
        let mut ahead =
            Ahead::new(average.bytes, batch.picks[0].at[player] * average.format.cell_bytes());
        for swept in &mut sweeps[..groups.len()] {
            batch.board.holdings.sweep(player).run(layout.level, swept, &mut ahead);
        }
        Ok(groups.len())
    }

    /// Sets out what the player's slots are worth: the terms, and the values of later rounds.
    fn price(&mut self, batch: Batch, later: &[f64]) {
        let plan = self.plan(batch.board, self.pass.player);
        let space = &mut *self.space;
        space.terms.clear();
        for (index, pick) in batch.picks.iter().enumerate() {
            if batch.lines.live[pick.line] {
                let stake = batch.lines.stakes[pick.line];
                space.terms.extend(plan.terms(index, stake, self.pass.layout.chip_scale));
            } else {
                space.terms.extend(plan.idle_terms());
            }
        }
        let sizes = batch.board.hands(self.pass.player).sizes.iter().cycle();
        let mean = |(sums, sizes): (&[f64; kernel::LANES], &Tile)| {
            Tile(std::array::from_fn(|lane| sums[lane] as f32 / sizes.0[lane].max(1.0)))
        };
        space.later.clear();
        space.later.extend(later.as_chunks().0.iter().zip(sizes).map(mean));
    }

    /// Takes the values up through the player's decisions.
    fn decide(&mut self, batch: Batch, sweeps: usize) {
        let Pass { layout, player, goals, observer, .. } = self.pass;
        let choices = &self.plan(batch.board, player).choices[..];
        let space = &mut *self.space;
        let count = batch.picks.len();
        let opponent = 1 - player;
        let theirs = played(&self.access, &space.sides[opponent], opponent, player);
        let end = batch.picks[count - 1].at[opponent] + batch.board.span[opponent];
        let next = Ahead::new(theirs.bytes, end * theirs.format.cell_bytes());
        let lines = &space.sides[player].lines()[..count];
        let payouts = Payouts {
            takers: batch.board.holdings.sweep(player).takers,
            sweeps: &space.sweeps[..sweeps],
            terms: &space.terms,
            later: &space.later,
            next,
        };
        let values =
            part(&mut space.values, 0, goals.len() * count * batch.board.hands(player).tiles());
        let staging = &mut space.staging;
        if let Access::Learn { step, mine, .. } = &mut self.access {
            return kernel::update(
                layout.level,
                (choices, *step),
                mine,
                lines,
                &payouts,
                values,
                staging,
            );
        }
        let kept = observer.map_or(0, |_| count * batch.board.block(layout)[player]);
        let outflow = Outflow { values, by_entry: part(&mut space.by_entry, 0, kept) };
        let table = played(&self.access, &space.sides[player], player, player);
        kernel::score(layout.level, (choices, goals), table, lines, &payouts, outflow, staging);
    }

    fn report(&self, batch: Batch) {
        let Pass { layout, player, observer: Some(observer), .. } = self.pass else { return };
        let block = batch.board.block(layout)[player];
        let side = &self.space.sides[player];
        for (index, (pick, line)) in
            batch.picks.iter().zip(side.lines()).enumerate().filter(|_| block > 0)
        {
            observer(&Findings {
                place: batch.board.place(layout, batch.lines.first + pick.line),
                player,
                layout,
                board: batch.board,
                entering: line.entering,
                strategy: &side.asked()[line.at..][..block],
                values: &self.space.by_entry[index * block..][..block],
            });
        }
    }

    fn load(&mut self, batch: Batch, side: usize, reach: bool) -> Result<()> {
        let Pass { layout, player, goals, locks, observer } = self.pass;
        let is_ignored = side == player && goals == [Goal::Best] && observer.is_none();
        let policy = match self.access {
            Access::Ask(policies) if !is_ignored || locks.is_some() => Some(policies[side]),
            _ => None,
        };
        self.space.sides[side].load(layout, batch, side, Needs { reach, policy, locks })
    }

    fn plan(&self, board: &Board, side: usize) -> &'a Plan {
        &self.pass.layout.stages[board.stage].plans[side]
    }

    fn learns(&self) -> bool {
        matches!(self.access, Access::Learn { .. })
    }

    fn follows_own_reach(&self) -> bool {
        self.learns() || self.pass.observer.is_some()
    }
}

/// The weights that `side` plays in proportion to, in a pass of `player`.
fn played<'a>(access: &'a Access, loaded: &'a Side, side: usize, player: usize) -> Column<'a> {
    match access {
        Access::Learn { theirs, .. } if side != player => *theirs,
        Access::Learn { mine, .. } => {
            Column { format: mine.format, bytes: mine.forecast.as_deref().unwrap_or(mine.regrets) }
        }
        Access::Read(averages) => averages[side],
        Access::Ask(_) => Column::of_tiles(loaded.asked()),
    }
}
