//! The later rounds of a limit game on a CUDA device.
//!
//! The tables stay on the device, laid out as on the CPU. A pass uploads the reach that leaves the
//! first round, launches a kernel down and a kernel up for each later round (one for the last), and
//! downloads the sums. Only `driver` and `nvrtc` call CUDA, so the tests run all the rest, kernels
//! included, on the host.

mod check;
mod counts;
mod driver;
mod gpu;
mod lists;
mod nodes;
mod nvrtc;
mod program;
mod store;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use self::counts::{Counts, Portion};
use self::gpu::{Capacity, Gpu};
use self::program::Program;
use self::store::Store;
use super::jobs::{Jobs, Work};
use super::memory::InMemory;
use crate::poker::options::{Options, Precision};
use crate::poker::public_tree::{FirstRound, JobId};
use crate::words::format_size;
use crate::{Device, Error, Result};

/// Device memory left for the kernels' code, and for the rounding of allocations.
const RESERVE_BYTES: usize = 256 << 20;

/// Puts the tables of all the jobs on the first CUDA device.
pub(super) fn jobs(first: &FirstRound, options: &Options) -> Result<Box<dyn Jobs>> {
    if first.tree.is_no_limit {
        Device::Cuda.refuse("no-limit")?;
    }
    jobs_on(Box::new(driver::Driver::open()?), first, options)
}

fn jobs_on(gpu: Box<dyn Gpu>, first: &FirstRound, options: &Options) -> Result<Box<dyn Jobs>> {
    if first.job_count() == 0 {
        // The first round is never a job, so a game of one round leaves the device nothing.
        return Ok(Box::new(InMemory::new(first, options)?));
    }
    Ok(Box::new(OnDevice::new(gpu, first, options)?))
}

struct OnDevice {
    gpu: Box<dyn Gpu>,
    store: Store,
}

impl OnDevice {
    fn new(mut gpu: Box<dyn Gpu>, first: &FirstRound, options: &Options) -> Result<Self> {
        let portion = whole(first);
        let (counts, capacity) = (Counts::of(first, &portion), gpu.capacity());
        ensure_room(&counts, options, &capacity, 0)?;
        let program = Program::new(&first.tree, options, &counts, &capacity)?;
        let stack_bytes = gpu.load(&program)?;
        ensure_room(&counts, options, &capacity, stack_bytes)?;
        check::compare(&mut *gpu, first, options, check::sample(first, &portion))?;
        let store = Store::new(&mut *gpu, first, options, portion)?;
        Ok(Self { gpu, store })
    }
}

fn whole(first: &FirstRound) -> Portion {
    Portion {
        boards: (0..first.deals.len()).into_par_iter().map(|index| first.board(index)).collect(),
        jobs: first.jobs().collect(),
    }
}

/// `stack_bytes` is for one thread, and is known only once the kernels are compiled.
fn ensure_room(
    counts: &Counts,
    options: &Options,
    capacity: &Capacity,
    stack_bytes: usize,
) -> Result<()> {
    let reserve = RESERVE_BYTES + stack_bytes * capacity.most_threads;
    let need = |options: &Options| counts.device_bytes(options) + reserve;
    if need(options) <= capacity.free_bytes {
        return Ok(());
    }
    let remedy = match need(&Options { precision: Precision::I16, ..*options }) {
        halved if halved <= capacity.free_bytes => "a run with ‹precision i16› would fit",
        _ => "free some of it, choose a smaller game, or leave out ‹device›",
    };
    Err(Error::TooLarge(format!(
        "the game needs {} of device memory, and {} has {} free; {remedy}",
        format_size(need(options) as u64),
        capacity.name,
        format_size(capacity.free_bytes as u64)
    )))
}

impl Jobs for OnDevice {
    fn run(&mut self, work: &Work, sums: &mut [f64]) -> Result<()> {
        self.store.run(&mut *self.gpu, work, sums)
    }

    fn save(&mut self, first: &FirstRound, job: JobId, bytes: &mut Vec<u8>) -> Result<()> {
        self.store.save(&mut *self.gpu, first, job.0, bytes)
    }

    fn load(&mut self, first: &FirstRound, job: JobId, bytes: &[u8]) -> Result<()> {
        self.store.load(&mut *self.gpu, first, job.0, bytes)
    }

    fn entries(&self) -> usize {
        self.store.counts.entries
    }
}
