//! CFR on the public tree, with a vector over all hands.

use std::sync::Arc;

use super::best_response::{evaluation, evaluation_goals};
use super::kernel::{Discounting, Goal};
use super::options::{NARROW_ITERATIONS, Options, Precision, Table};
use super::policy::{Locks, Saved};
use super::public_tree::{FirstRound, JobId, PublicTree, Start};
use super::storage::{Jobs, Partition, Placement, Rank, Work};
use super::tables::{self, Chunk, Tables};
use super::traversal::{Branch, Lines, Pass, Strategies, Sums, Traversal, Workspace};
use crate::engine::Engine;
use crate::game::poker::rules::Rules;
use crate::system::mpi;
use crate::{Error, Evaluation, Result};

/// This process's place among those that share a run.
pub(crate) fn this_rank() -> Rank {
    Rank { index: mpi::rank(), of: mpi::ranks() }
}

/// The poker engine. Chunk 0 holds the first round, and chunk `j + 1` job `j`.
///
/// In a cluster every rank runs the first round, so each finds the jobs' reach for itself, and only
/// their values travel.
pub(crate) struct Solver {
    first: FirstRound,
    partition: Partition,
    /// False for a solver that other ranks know nothing of.
    is_shared: bool,
    placement: Placement,
    options: Options,
    locks: Option<Arc<dyn Locks + Send>>,
    /// Those of the first round.
    tables: Tables,
    /// `None` only after a change of precision has failed.
    jobs: Option<Box<dyn Jobs>>,
    space: Workspace,
    branch: Branch,
    /// The infoset-action pairs of all ranks.
    entries: u64,
    iterations: u64,
}

/// What one pass does.
pub(super) enum Task<'a> {
    /// Updates the tables. The player's own reach is the weight with which it joins the average.
    Learn(Discounting),
    Score(&'a [Goal]),
    /// A best response that ignores the player's own locks.
    RespondFreely,
}

impl Solver {
    /// Takes the memory that [`estimate`](super::estimate) gives, and the current pool's threads.
    pub(crate) fn new(
        rules: &Rules,
        options: &Options,
        locks: Option<Arc<dyn Locks + Send>>,
        placement: &Placement,
    ) -> Result<Self> {
        let start = Start::of(rules).within(locks.as_ref().map(|locks| locks.symmetry()));
        Self::on(PublicTree::new(rules, start), options, locks, placement)
    }

    pub(super) fn on(
        tree: PublicTree,
        options: &Options,
        locks: Option<Arc<dyn Locks + Send>>,
        placement: &Placement,
    ) -> Result<Self> {
        Self::build(tree, options, locks, placement, true)
    }

    /// A solver in memory, which this process runs by itself even in a cluster.
    pub(super) fn alone(tree: PublicTree, options: &Options) -> Result<Self> {
        Self::build(tree, options, None, &Placement::Memory, false)
    }

    fn build(
        tree: PublicTree,
        options: &Options,
        locks: Option<Arc<dyn Locks + Send>>,
        placement: &Placement,
        is_shared: bool,
    ) -> Result<Self> {
        let mut first = FirstRound::new(tree);
        let rank = if is_shared { this_rank() } else { Rank { index: 0, of: 1 } };
        let partition = Partition::take(&mut first, rank);
        let jobs = placement.jobs(&first, &partition, options)?;
        let own = jobs.entries();
        let later = if is_shared { mpi::gather(Ok(own))?.into_iter().sum() } else { own };
        Ok(Self {
            tables: Tables::new(*options, Chunk::first(&first).cells())?,
            entries: (Chunk::first(&first).entries() + later) as u64,
            space: Workspace::new(&first.tree),
            branch: Branch::default(),
            placement: placement.clone(),
            options: *options,
            iterations: 0,
            jobs: Some(jobs),
            first,
            partition,
            is_shared,
            locks,
        })
    }

    /// The same new solver, with other `jobs`.
    #[cfg(test)]
    pub(super) fn moved_to(
        self,
        jobs: impl FnOnce(&FirstRound) -> Result<Box<dyn Jobs>>,
    ) -> Result<Self> {
        Ok(Self { jobs: Some(jobs(&self.first)?), ..self })
    }

    /// As the tables are now.
    pub(crate) fn options(&self) -> Options {
        self.options
    }

    pub(super) fn entries(&self) -> u64 {
        self.entries
    }

    pub(super) fn first(&self) -> &FirstRound {
        &self.first
    }

    /// Runs a pass of `player`, and gives the expected chips for each of its goals.
    fn pass(&mut self, player: usize, task: Task, own_reach: Option<f64>) -> Result<Vec<f64>> {
        let sums = self.pass_from(&Lines::start(&self.first, player, own_reach), player, task)?;
        Ok(Lines::totals(&self.first, player, &sums))
    }

    /// The same with the reach of `start`, giving the values there.
    pub(super) fn pass_from(&mut self, start: &Lines, player: usize, task: Task) -> Result<Sums> {
        let Self { first, tables, jobs, space, branch, .. } = self;
        let mut locks = [self.locks.as_deref().map(|locks| locks as _); 2];
        let (goals, discounting): (&[_], _) = match task {
            Task::Learn(discounting) => (&[Goal::Expected], Some(discounting)),
            Task::Score(goals) => (goals, None),
            Task::RespondFreely => {
                locks[player] = None;
                (&[Goal::Best], None)
            }
        };
        let pass = Pass { tree: &first.tree, player, goals, locks, observer: None };

        let strategies = Strategies::of_tables(tables.whole(), player, discounting);
        Traversal::new(pass, strategies, space).begin(first, start, branch)?;
        let work = Work { first, pass, discounting, lines: &branch.lines };
        let ran = kept(jobs)?.run(&work, &mut branch.sums);
        if self.is_shared { mpi::add(ran, &mut branch.sums) } else { ran }?;
        let strategies = Strategies::of_tables(tables.whole(), player, discounting);
        Traversal::new(pass, strategies, space).finish(first, start, branch)
    }

    /// The average strategy of `player` alone, from a solver that holds all its tables.
    pub(super) fn into_policy(mut self, player: usize) -> Result<Saved> {
        let (options, mut averages, mut bytes) = (self.options, Vec::new(), Vec::new());
        for index in 0..self.chunk_count() {
            bytes.clear();
            self.save_chunk(index, &mut bytes)?;
            averages.push(self.with_chunk(index, |chunk| {
                chunk.saved_table(&options, player, Table::Average, &bytes).to_vec()
            }));
        }
        Ok(Saved::of_one_player(self.first, options, player, averages))
    }

    fn with_chunk<T>(&self, index: usize, read: impl FnOnce(Chunk) -> T) -> T {
        let Some(job) = self.partition.job_in(index).map(|job| self.first.job(job)) else {
            return read(Chunk::first(&self.first));
        };
        read(Chunk {
            tree: &self.first.tree,
            board: &self.first.board(job.board),
            lines: job.lines,
        })
    }

    /// Moves the 16-bit tables into `f32` ones, with every number as it was.
    fn widen(&mut self) -> Result<()> {
        let (narrow, mut chunks) = (self.options, Vec::new());
        for index in [0].into_iter().chain(self.partition.chunks()).collect::<Vec<_>>() {
            let mut bytes = Vec::new();
            self.save_chunk(index, &mut bytes)?;
            chunks.push((index, bytes));
        }
        // The old tables go first, so that memory never holds both.
        (self.jobs, self.options.precision) = (None, Precision::F32);
        self.tables = Tables::new(self.options, Chunk::first(&self.first).cells())?;
        self.jobs = Some(self.placement.jobs(&self.first, &self.partition, &self.options)?);
        chunks.into_iter().try_for_each(|(index, bytes)| {
            let wide = self.with_chunk(index, |chunk| chunk.widen(&narrow, &bytes));
            self.load_chunk(index, &wide)
        })
    }

    fn job_in(&self, chunk: usize) -> Result<JobId> {
        let job = self.partition.job_in(chunk);
        job.ok_or_else(|| Error::Invalid("there are more tables than the game needs".into()))
    }
}

fn kept(jobs: &mut Option<Box<dyn Jobs>>) -> Result<&mut Box<dyn Jobs>> {
    jobs.as_mut().ok_or_else(|| Error::Failed("the tables were lost; resume the checkpoint".into()))
}

impl Engine for Solver {
    fn iterate(&mut self) -> Result<()> {
        let (t, long_run) = (self.iterations + 1, self.options.in_a_long_run(self.entries.into()));
        if t > NARROW_ITERATIONS && long_run.precision != self.options.precision {
            mpi::agree(self.widen())?;
        }
        let (discounting, weight) = self.options.discounting(t);
        for player in 0..2 {
            self.pass(player, Task::Learn(discounting), Some(weight))?;
        }
        self.iterations = t;
        Ok(())
    }

    fn iterations(&self) -> u64 {
        self.iterations
    }

    fn nodes_touched(&self) -> u64 {
        self.entries * self.iterations
    }

    fn evaluate(&mut self) -> Result<Option<Evaluation>> {
        let goals = evaluation_goals(self.first.tree.rake.is_some());
        let mut score = |player: usize| self.pass(player, Task::Score(goals[player]), None);
        Ok(Some(evaluation([score(0)?, score(1)?])))
    }

    fn free_best_responses(&mut self) -> Result<Option<Vec<f64>>> {
        let respond = |player| Ok(self.pass(player, Task::RespondFreely, None)?[0]);
        (0..2).map(respond).collect::<Result<_>>().map(Some)
    }

    fn table_bits(&self) -> Option<u16> {
        Some(8 * self.options.entry_bytes() as u16)
    }

    fn chunk_count(&self) -> usize {
        1 + self.partition.all_jobs
    }

    fn holds_chunk(&self, index: usize) -> bool {
        let holds_tables = self.jobs.as_ref().is_none_or(|jobs| jobs.holds_tables());
        index == 0 || holds_tables && self.partition.job_in(index).is_some()
    }

    fn save_chunk(&mut self, index: usize, bytes: &mut Vec<u8>) -> Result<()> {
        if index > 0 {
            let job = self.job_in(index)?;
            return kept(&mut self.jobs)?.save(&self.first, job, bytes);
        }
        Chunk::first(&self.first).save(&self.tables.whole(), bytes);
        Ok(())
    }

    fn load_chunk(&mut self, index: usize, bytes: &[u8]) -> Result<()> {
        if index > 0 {
            let job = self.job_in(index)?;
            return kept(&mut self.jobs)?.load(&self.first, job, bytes);
        }
        Chunk::first(&self.first).load(&mut self.tables.whole(), bytes)
    }

    fn save_state(&self) -> Vec<u8> {
        tables::saved_state(&self.first.tree)
    }

    fn load_state(&mut self, iterations: u64, state: &[u8]) -> Result<()> {
        self.iterations = iterations;
        tables::check_state(&self.first.tree, state)
    }
}
