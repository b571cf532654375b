//! CFR on the public tree, with a vector over all hands.

use std::sync::Arc;

use super::chunk::Chunk;
use super::jobs::{Jobs, Work};
use super::kernel::{Goal, Step};
use super::layout::{Layout, Start};
use super::lines::Branch;
use super::lines::Lines;
use super::options::Options;
use super::pass::{Pass, Walker, Workspace};
use super::placement::Placement;
use super::policy::{Locks, OpponentLocks};
use super::share::Share;
use super::tables::Tables;
use super::trunk::Trunk;
use super::walk::{EVALUATION, evaluation};
use crate::engine::Engine;
use crate::game::poker::rules::Rules;
use crate::system::mpi;
use crate::{Error, Evaluation, Result};

/// The vector engine. Chunk 0 holds the first round, and chunk `j + 1` job `j`.
///
/// In a cluster every rank runs the first round, so each finds the jobs' reach for itself, and only
/// their values travel.
pub(crate) struct Solver {
    trunk: Trunk,
    share: Share,
    options: Options,
    locks: Option<Arc<dyn Locks + Send>>,
    /// Those of the first round.
    tables: Tables,
    jobs: Box<dyn Jobs>,
    space: Workspace,
    branch: Branch,
    /// The infoset-action pairs of all ranks.
    entries: u64,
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
        placement: &Placement,
    ) -> Result<Self> {
        Self::on(layout(rules, locks.as_deref().map(|locks| locks as _)), options, locks, placement)
    }

    pub(super) fn on(
        layout: Layout,
        options: &Options,
        locks: Option<Arc<dyn Locks + Send>>,
        placement: &Placement,
    ) -> Result<Self> {
        let mut trunk = Trunk::new(layout);
        let share = Share::take(&mut trunk);
        let jobs = placement.jobs(&trunk, &share, options)?;
        let later: usize = mpi::gather(Ok(jobs.entries()))?.into_iter().sum();
        Ok(Self {
            tables: Tables::new(*options, trunk.root.span)?,
            entries: (trunk.root.entries[0] + trunk.root.entries[1] + later) as u64,
            space: Workspace::new(&trunk.layout),
            branch: Branch::default(),
            options: *options,
            iterations: 0,
            touched: 0,
            trunk,
            share,
            jobs,
            locks,
        })
    }

    /// The same new solver, with other `jobs`.
    #[cfg(test)]
    pub(super) fn moved_to(
        self,
        jobs: impl FnOnce(&Trunk) -> Result<Box<dyn Jobs>>,
    ) -> Result<Self> {
        Ok(Self { jobs: jobs(&self.trunk)?, ..self })
    }

    /// Runs a pass of `player` that learns by `step`, or that only scores.
    fn pass(
        &mut self,
        player: usize,
        goals: &[Goal],
        start: &Lines,
        step: Option<Step>,
    ) -> Result<Vec<f64>> {
        let Self { trunk, tables, jobs, space, branch, .. } = self;
        let locks = self.locks.as_deref().map(|locks| locks as _);
        let pass = Pass { layout: &trunk.layout, player, goals, locks, observer: None };
        let access = tables.whole().access(player, step);
        trunk.open(&mut Walker { pass, access, space }, start, branch)?;
        let ran = jobs.run(&Work { trunk, pass, step, lines: &branch.lines }, &mut branch.sums);
        mpi::add(ran, &mut branch.sums)?;
        let access = tables.whole().access(player, step);
        trunk.close(&mut Walker { pass, access, space }, start, &branch.sums)
    }

    /// The job here that a chunk after the first holds.
    fn job_in(&self, chunk: usize) -> Result<usize> {
        let job = self.share.local(chunk - 1);
        job.ok_or_else(|| Error::Invalid("there are more tables than the game needs".into()))
    }
}

fn first_round(trunk: &Trunk) -> Chunk<'_> {
    Chunk { layout: &trunk.layout, board: &trunk.root, lines: 1 }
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
        self.touched += self.entries;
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

    fn free_best_responses(&mut self) -> Result<Option<Vec<f64>>> {
        let (all, start) = (self.locks.clone(), self.trunk.weighted_start());
        let respond = |player| {
            self.locks = all.clone().map(|locks| Arc::new(OpponentLocks { locks, player }) as _);
            Ok(self.pass(player, &[Goal::Best], &start, None)?[0])
        };
        let best = (0..2).map(respond).collect::<Result<_>>();
        self.locks = all;
        best.map(Some)
    }

    fn chunk_count(&self) -> usize {
        1 + self.share.all_jobs
    }

    fn holds_chunk(&self, index: usize) -> bool {
        index == 0 || self.jobs.holds_tables() && self.share.local(index - 1).is_some()
    }

    fn save_chunk(&mut self, index: usize, bytes: &mut Vec<u8>) -> Result<()> {
        if index > 0 {
            return self.jobs.save(&self.trunk, self.job_in(index)?, bytes);
        }
        first_round(&self.trunk).save(&self.tables.whole(), bytes);
        Ok(())
    }

    fn load_chunk(&mut self, index: usize, bytes: &[u8]) -> Result<()> {
        match index {
            0 => first_round(&self.trunk).load(&mut self.tables.whole(), bytes),
            _ => self.jobs.load(&self.trunk, self.job_in(index)?, bytes),
        }
    }

    fn load_state(&mut self, iterations: u64, _: &[u8]) -> Result<()> {
        self.iterations = iterations;
        Ok(())
    }
}
