//! One pass over jobs on disk.
//!
//! Each slot has a thread that carries one job after another: it reads the job's tables, waits for
//! a desk, computes there, and writes the tables back. There are only as many desks as the run has
//! threads, so the other carriers are reading ahead and writing behind meanwhile.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::thread;

use super::scratch::{Berth, Extent, Scratch};
use super::slot::{Need, Slot};
use crate::poker::board::Board;
use crate::poker::jobs::Work;
use crate::poker::layout::Layout;
use crate::poker::lines::{Sums, add_sums};
use crate::poker::options::Options;
use crate::poker::pass::Workspace;
use crate::poker::tables::Slice;
use crate::{Error, Result};

/// A job's tables in the scratch file, by player and table.
pub(super) type Extents = [[Extent; 3]; 2];

/// Where a job's tables are when its turn comes.
pub(super) enum Cargo<'a> {
    Resident(Slice<'a>),
    Filed(&'a mut Extents),
}

/// The right to compute, with one thread's buffers.
pub(super) struct Desk {
    buffers: Mutex<(Workspace, Sums)>,
    waiting: AtomicUsize,
}

impl Desk {
    pub(super) fn new(layout: &Layout) -> Self {
        Self { buffers: Mutex::new((Workspace::new(layout), Sums::new())), waiting: 0.into() }
    }

    fn sit<T>(&self, job: impl FnOnce(&mut Workspace, &mut Sums) -> T) -> T {
        self.waiting.fetch_add(1, Relaxed);
        let (space, sums) = &mut *self.buffers.lock().unwrap_or_else(PoisonError::into_inner);
        self.waiting.fetch_sub(1, Relaxed);
        job(space, sums)
    }
}

pub(super) struct Convoy<'a> {
    pub work: &'a Work<'a>,
    pub options: Options,
    pub needs: Vec<Need>,
    pub scratch: &'a Scratch,
    /// Empty if they are not kept.
    pub boards: &'a [Board],
    pub desks: &'a [Desk],
}

impl Convoy<'_> {
    /// Runs every job, and adds their values to `sums`.
    pub(super) fn run<'c>(
        &self,
        slots: &mut [Slot],
        jobs: impl Iterator<Item = (usize, Cargo<'c>)> + Send,
        sums: &mut [f64],
    ) -> Result<()> {
        self.desks.iter().for_each(|desk| desk.sit(|_, part| *part = vec![0.0; sums.len()]));
        let queue = Mutex::new(Some(jobs));
        let queue = || queue.lock().unwrap_or_else(PoisonError::into_inner);
        let carry_all = |slot: &mut Slot, desk: &Desk| {
            let mut berths = slot.berths(&self.needs);
            std::iter::from_fn(|| queue().as_mut()?.next())
                .try_for_each(|(index, cargo)| self.carry(index, cargo, &mut berths, desk))
                .inspect_err(|_| *queue() = None)
        };
        thread::scope(|scope| {
            let start = |(slot, desk)| {
                thread::Builder::new().spawn_scoped(scope, move || carry_all(slot, desk))
            };
            let carriers: Vec<_> =
                slots.iter_mut().zip(self.desks.iter().cycle()).map(start).collect();
            // Where threads are scarce, those that did start take all the jobs.
            let mut started = carriers.into_iter().flatten().peekable();
            let none = || Error::Failed("cannot start a thread to read the scratch file".into());
            started.peek().ok_or_else(none)?;
            started.try_for_each(|carrier| {
                carrier.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })?;
        self.desks.iter().for_each(|desk| desk.sit(|_, part| add_sums(sums, part)));
        Ok(())
    }

    fn carry(&self, index: usize, cargo: Cargo, berths: &mut [Berth], desk: &Desk) -> Result<()> {
        let extents = match cargo {
            Cargo::Resident(slice) => {
                return desk.sit(|space, sums| self.compute(index, slice, space, sums));
            }
            Cargo::Filed(extents) => extents,
        };
        for (need, berth) in self.needs.iter().zip(&mut *berths) {
            self.scratch.read(&extents[need.player][need.table], berth)?;
        }
        desk.sit(|space, sums| {
            self.compute(index, self.decode(extents, berths)?, space, sums)?;
            for (need, berth) in self.changed(berths) {
                // Compression pays only with time that would be spent waiting for the disk.
                let is_idle = desk.waiting.load(Relaxed) == 0;
                extents[need.player][need.table].encode(berth, is_idle);
            }
            Ok::<_, Error>(())
        })?;
        self.changed(berths).try_for_each(|(need, berth)| {
            self.scratch.write(&extents[need.player][need.table], berth)
        })
    }

    fn decode<'b>(&self, extents: &Extents, berths: &'b mut [Berth]) -> Result<Slice<'b>> {
        let mut slice = Slice { options: self.options, bytes: Default::default() };
        for (need, berth) in self.needs.iter().zip(berths) {
            let extent = &extents[need.player][need.table];
            self.scratch.decode(extent, berth)?;
            slice.bytes[need.player][need.table] = &mut berth.plain[..extent.bytes];
        }
        Ok(slice)
    }

    fn changed<'b, 'm>(
        &self,
        berths: &'b mut [Berth<'m>],
    ) -> impl Iterator<Item = (&Need, &'b mut Berth<'m>)> {
        self.needs.iter().zip(berths).filter(|(need, _)| need.is_changed)
    }

    fn compute(
        &self,
        index: usize,
        slice: Slice,
        space: &mut Workspace,
        sums: &mut [f64],
    ) -> Result<()> {
        let job = self.work.trunk.job(index);
        super::with_board(self.work.trunk, self.boards, job.board, |board| {
            self.work.run((job, board), slice, space, sums)
        })
    }
}
