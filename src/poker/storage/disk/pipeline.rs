//! One pass over jobs on disk, with reading, computing and writing overlapped.
//!
//! Each set of job buffers has an I/O thread that takes one job after another: it reads the job's
//! tables, waits for a worker, computes with it, and writes the tables back. There are only as many
//! workers as the run has threads, so the other I/O threads read ahead and write behind meanwhile.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::thread;

use super::buffers::{JobBuffers, Need};
use super::scratch::{Buffer, Extent, Scratch};
use crate::poker::options::Options;
use crate::poker::public_tree::{Board, Job, PublicTree};
use crate::poker::storage::jobs::Work;
use crate::poker::tables::Slice;
use crate::poker::traversal::{Sums, Workspace, add_sums};
use crate::{Error, Result};

/// A job's tables in the scratch file, by player and table.
pub(super) type Extents = [[Extent; 3]; 2];

/// Where a job's tables are when its turn comes.
pub(super) enum TableLocation<'a> {
    InMemory(Slice<'a>),
    OnDisk(&'a mut Extents),
}

/// The right to compute, with one thread's buffers.
pub(super) struct Worker {
    buffers: Mutex<(Workspace, Sums)>,
    waiting: AtomicUsize,
}

impl Worker {
    pub(super) fn new(tree: &PublicTree) -> Self {
        Self { buffers: Mutex::new((Workspace::new(tree), Sums::new())), waiting: 0.into() }
    }

    fn acquire<T>(&self, job: impl FnOnce(&mut Workspace, &mut Sums) -> T) -> T {
        self.waiting.fetch_add(1, Relaxed);
        let (space, sums) = &mut *self.buffers.lock().unwrap_or_else(PoisonError::into_inner);
        self.waiting.fetch_sub(1, Relaxed);
        job(space, sums)
    }
}

pub(super) struct Pipeline<'a> {
    pub work: &'a Work<'a>,
    pub options: Options,
    pub needs: Vec<Need>,
    pub scratch: &'a Scratch,
    /// Empty if they are not kept.
    pub boards: &'a [Board],
    pub workers: &'a [Worker],
}

impl Pipeline<'_> {
    /// Runs every job, and adds their values to `sums`.
    pub(super) fn run<'c>(
        &self,
        in_flight: &mut [JobBuffers],
        jobs: impl Iterator<Item = (Job, TableLocation<'c>)> + Send,
        sums: &mut [f64],
    ) -> Result<()> {
        self.workers
            .iter()
            .for_each(|worker| worker.acquire(|_, part| *part = vec![0.0; sums.len()]));
        let queue = Mutex::new(Some(jobs));
        let queue = || queue.lock().unwrap_or_else(PoisonError::into_inner);
        let run_jobs = |job_buffers: &mut JobBuffers, worker: &Worker| {
            let mut buffers = job_buffers.buffers(&self.needs);
            std::iter::from_fn(|| queue().as_mut()?.next())
                .try_for_each(|(job, location)| self.run_job(job, location, &mut buffers, worker))
                .inspect_err(|_| *queue() = None)
        };
        thread::scope(|scope| {
            let start = |(job_buffers, worker)| {
                thread::Builder::new().spawn_scoped(scope, move || run_jobs(job_buffers, worker))
            };
            let io_threads: Vec<_> =
                in_flight.iter_mut().zip(self.workers.iter().cycle()).map(start).collect();
            // Where threads are scarce, those that did start take all the jobs.
            let mut started = io_threads.into_iter().flatten().peekable();
            let none = || Error::Failed("cannot start a thread to read the scratch file".into());
            started.peek().ok_or_else(none)?;
            started.try_for_each(|io_thread| {
                io_thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })?;
        self.workers.iter().for_each(|worker| worker.acquire(|_, part| add_sums(sums, part)));
        Ok(())
    }

    fn run_job(
        &self,
        job: Job,
        location: TableLocation,
        buffers: &mut [Buffer],
        worker: &Worker,
    ) -> Result<()> {
        let extents = match location {
            TableLocation::InMemory(slice) => {
                return worker.acquire(|space, sums| self.compute(job, slice, space, sums));
            }
            TableLocation::OnDisk(extents) => extents,
        };
        for (need, buffer) in self.needs.iter().zip(&mut *buffers) {
            self.scratch.read(&extents[need.player][need.table as usize], buffer)?;
        }
        worker.acquire(|space, sums| {
            self.compute(job, self.decode(extents, buffers)?, space, sums)?;
            for (need, buffer) in self.changed(buffers) {
                // Compression pays only with time that would be spent waiting for the disk.
                let is_idle = worker.waiting.load(Relaxed) == 0;
                extents[need.player][need.table as usize].encode(buffer, is_idle);
            }
            Ok::<_, Error>(())
        })?;
        self.changed(buffers).try_for_each(|(need, buffer)| {
            self.scratch.write(&extents[need.player][need.table as usize], buffer)
        })
    }

    fn decode<'b>(&self, extents: &Extents, buffers: &'b mut [Buffer]) -> Result<Slice<'b>> {
        let mut slice = Slice { options: self.options, bytes: Default::default() };
        for (need, buffer) in self.needs.iter().zip(buffers) {
            let extent = &extents[need.player][need.table as usize];
            self.scratch.decode(extent, buffer)?;
            slice.bytes[need.player][need.table as usize] = &mut buffer.plain[..extent.bytes];
        }
        Ok(slice)
    }

    fn changed<'b, 'm>(
        &self,
        buffers: &'b mut [Buffer<'m>],
    ) -> impl Iterator<Item = (&Need, &'b mut Buffer<'m>)> {
        self.needs.iter().zip(buffers).filter(|(need, _)| need.is_changed)
    }

    fn compute(
        &self,
        job: Job,
        slice: Slice,
        space: &mut Workspace,
        sums: &mut [f64],
    ) -> Result<()> {
        super::with_board(self.work.first, self.boards, job.board, |board| {
            self.work.run(std::slice::from_ref(board), job.lines, slice, space, sums)
        })
    }
}
