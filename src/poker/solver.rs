//! CFR on the public tree, with a vector over all hands.

use std::sync::Arc;

use rayon::prelude::*;

use super::board::Board;
use super::chunk::Chunk;
use super::kernel::{Goal, Step};
use super::layout::{Layout, Start};
use super::lines::Lines;
use super::options::Options;
use super::pass::{Branch, Pass, Walker};
use super::policy::Locks;
use super::tables::{Slice, Tables};
use super::trunk::{Crew, Trunk};
use super::walk::{EVALUATION, evaluation};
use crate::engine::Engine;
use crate::game::poker::rules::Rules;
use crate::{Error, Evaluation, Result};

/// Each thread should have at least this many cells a pass, or waking it costs more than it gains.
const CELLS_A_THREAD: usize = 4096;

/// The vector engine. Chunk 0 holds the first round, and chunk `j + 1` job `j`.
pub(crate) struct Solver {
    trunk: Trunk,
    options: Options,
    locks: Option<Arc<dyn Locks + Send>>,
    /// The boards after the first round.
    boards: Vec<Board>,
    /// Where each job's cells start, and then where the last one's end.
    starts: Vec<[usize; 2]>,
    root_tables: Tables,
    job_tables: Tables,
    crew: Crew,
    branch: Branch,
    iterations: u64,
    touched: u64,
}

/// The game as a solver sees it: suits are merged only where the locks allow.
pub(super) fn layout(rules: &Rules, locks: Option<&dyn Locks>) -> Layout {
    let mut start = Start::of(rules);
    if let Some(locks) = locks {
        start.symmetry = start.symmetry.intersection(locks.symmetry());
    }
    Layout::new(rules, start)
}

impl Solver {
    /// Takes the memory that [`estimate`](super::estimate) gives, and the current pool's threads.
    pub(crate) fn new(
        rules: &Rules,
        options: &Options,
        locks: Option<Arc<dyn Locks + Send>>,
    ) -> Result<Self> {
        Self::on(layout(rules, locks.as_deref().map(|locks| locks as _)), options, locks)
    }

    pub(super) fn on(
        layout: Layout,
        options: &Options,
        locks: Option<Arc<dyn Locks + Send>>,
    ) -> Result<Self> {
        let trunk = Trunk::new(layout);
        let boards: Vec<Board> =
            (0..trunk.deals.len()).into_par_iter().map(|i| trunk.board(i)).collect();
        let mut end = [0; 2];
        let mut starts = vec![end];
        for job in (0..trunk.job_count()).map(|index| trunk.job(index)) {
            end =
                [0, 1].map(|player| end[player] + job.lines.len() * boards[job.board].span[player]);
            starts.push(end);
        }
        let threads =
            rayon::current_num_threads().min(trunk.job_count()).min(end[0] / CELLS_A_THREAD);
        Ok(Self {
            root_tables: Tables::new(*options, trunk.root.span)?,
            job_tables: Tables::new(*options, end)?,
            crew: Crew::new(&trunk.layout, threads),
            branch: Branch::default(),
            options: *options,
            iterations: 0,
            touched: 0,
            trunk,
            locks,
            boards,
            starts,
        })
    }

    /// Runs a pass of `player` that learns by `step`, or that only scores.
    fn pass(
        &mut self,
        player: usize,
        goals: &[Goal],
        start: &Lines,
        step: Option<Step>,
    ) -> Result<Vec<f64>> {
        let Self { trunk, boards, root_tables, crew, branch, .. } = self;
        let locks = self.locks.as_deref().map(|locks| locks as _);
        let pass = Pass { layout: &trunk.layout, player, goals, locks, observer: None };
        let access = root_tables.whole().access(player, step);
        trunk.open(&mut Walker { pass, access, space: crew.workspace() }, start, branch)?;

        let mut rest = self.job_tables.whole();
        let slices =
            self.starts.windows(2).map(|ends| rest.take([0, 1].map(|p| ends[1][p] - ends[0][p])));
        let mut jobs: Vec<_> = slices.enumerate().collect();
        if player == 1 {
            // The tables that the last pass ended on are still in the cache.
            jobs.reverse();
        }
        let Branch { lines, sums } = branch;
        crew.run(jobs.into_iter(), sums, |(index, slice), space, sums| {
            let job = trunk.job(index);
            let mut walker = Walker { pass, access: slice.access(player, step), space };
            walker.visit(&boards[job.board], [0; 2], (lines, job.lines), sums)
        })?;

        let access = root_tables.whole().access(player, step);
        trunk.close(&mut Walker { pass, access, space: crew.workspace() }, start, sums)
    }

    fn chunk(&mut self, index: usize) -> Result<(Chunk<'_>, Slice<'_>)> {
        let layout = &self.trunk.layout;
        let Some(index) = index.checked_sub(1) else {
            return Ok((
                Chunk { layout, board: &self.trunk.root, lines: 1 },
                self.root_tables.whole(),
            ));
        };
        if index >= self.trunk.job_count() {
            return Err(Error::Invalid("there are more tables than the game needs".into()));
        }
        let job = self.trunk.job(index);
        let chunk = Chunk { layout, board: &self.boards[job.board], lines: job.lines.len() };
        let mut rest = self.job_tables.whole();
        rest.take(self.starts[index]);
        Ok((chunk, rest.take(chunk.cells())))
    }

    fn entries(&self) -> usize {
        let both = |board: &Board| board.entries[0] + board.entries[1];
        let lines = self.trunk.layout.stages[0].raises.len();
        both(&self.trunk.root) + lines * self.boards.iter().map(both).sum::<usize>()
    }
}

impl Engine for Solver {
    fn iterate(&mut self) -> Result<()> {
        let t = self.iterations + 1;
        let step = self.options.step(t);
        for player in 0..2 {
            let Trunk { layout, root, .. } = &self.trunk;
            let reach = |side, weight: f64| {
                if side == player { 1.0 / t as f64 } else { weight * layout.reach_scale[side] }
            };
            let start = Lines::start(layout, root, reach);
            self.pass(player, &[Goal::Expected], &start, Some(step))?;
        }
        self.iterations = t;
        self.touched += self.entries() as u64;
        Ok(())
    }

    fn iterations(&self) -> u64 {
        self.iterations
    }

    fn nodes_touched(&self) -> u64 {
        self.touched
    }

    fn evaluate(&mut self) -> Result<Option<Evaluation>> {
        let start = self.trunk.weighted_start();
        let first = self.pass(0, EVALUATION[0], &start, None)?;
        let second = self.pass(1, EVALUATION[1], &start, None)?;
        Ok(Some(evaluation([first, second])))
    }

    fn chunk_count(&self) -> usize {
        1 + self.trunk.job_count()
    }

    fn save_chunk(&mut self, index: usize, bytes: &mut Vec<u8>) -> Result<()> {
        self.chunk(index).map(|(chunk, slice)| chunk.save(&slice, bytes))
    }

    fn load_chunk(&mut self, index: usize, bytes: &[u8]) -> Result<()> {
        self.chunk(index).and_then(|(chunk, mut slice)| chunk.load(&mut slice, bytes))
    }

    fn load_state(&mut self, iterations: u64, _: &[u8]) -> Result<()> {
        self.iterations = iterations;
        Ok(())
    }
}
