//! CFR on the public tree, with a vector over all hands.

use std::sync::Arc;

use super::best_response::{evaluation, evaluation_goals};
use super::kernel::{Discounting, Goal};
use super::options::{NARROW_ITERATIONS, Options, Precision};
use super::policy::Locks;
use super::public_tree::{FirstRound, JobId, PublicTree, Start};
use super::storage::{Jobs, Partition, Placement, Rank, Work};
use super::tables::{self, Chunk, Tables};
use super::traversal::{Branch, Lines, Pass, Strategies, Traversal, Workspace};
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
enum Task<'a> {
    /// Updates the tables. The player's strategy joins the average with this weight.
    Learn {
        discounting: Discounting,
        weight: f64,
    },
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
        let mut first = FirstRound::new(tree);
        let partition = Partition::take(&mut first, this_rank());
        let jobs = placement.jobs(&first, &partition, options)?;
        let later: usize = mpi::gather(Ok(jobs.entries()))?.into_iter().sum();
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

    /// Runs a pass of `player`, and gives the expected chips for each of its goals.
    fn pass(&mut self, player: usize, task: Task) -> Result<Vec<f64>> {
        let Self { first, tables, jobs, space, branch, .. } = self;
        let mut locks = [self.locks.as_deref().map(|locks| locks as _); 2];
        let (goals, discounting, own_reach): (&[_], _, _) = match task {
            Task::Learn { discounting, weight } => {
                (&[Goal::Expected], Some(discounting), Some(weight))
            }
            Task::Score(goals) => (goals, None, None),
            Task::RespondFreely => {
                locks[player] = None;
                (&[Goal::Best], None, None)
            }
        };
        let pass = Pass { tree: &first.tree, player, goals, locks, observer: None };
        let start = Lines::start(first, player, own_reach);

        let strategies = Strategies::of_tables(tables.whole(), player, discounting);
        Traversal::new(pass, strategies, space).begin(first, &start, branch)?;
        let work = Work { first, pass, discounting, lines: &branch.lines };
        mpi::add(kept(jobs)?.run(&work, &mut branch.sums), &mut branch.sums)?;
        let strategies = Strategies::of_tables(tables.whole(), player, discounting);
        Traversal::new(pass, strategies, space).finish(first, &start, branch)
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
            let job = self.partition.job_in(index).map(|job| self.first.job(job));
            let board = job.as_ref().map(|job| self.first.board(job.board));
            let chunk = match job.zip(board.as_ref()) {
                Some((job, board)) => Chunk { tree: &self.first.tree, board, lines: job.lines },
                None => Chunk::first(&self.first),
            };
            let wide = chunk.widen(&narrow, &bytes);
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
            self.pass(player, Task::Learn { discounting, weight })?;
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
        let values = [self.pass(0, Task::Score(goals[0]))?, self.pass(1, Task::Score(goals[1]))?];
        Ok(Some(evaluation(values)))
    }

    fn free_best_responses(&mut self) -> Result<Option<Vec<f64>>> {
        let respond = |player| Ok(self.pass(player, Task::RespondFreely)?[0]);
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
