//! The later rounds on a CUDA device.
//!
//! The tables stay on the device, laid out as on the CPU. A pass uploads the reach that leaves the
//! first round, launches a kernel down and a kernel up for each later round (one for the last), and
//! downloads the sums. Only `driver` and `nvrtc` call CUDA, so the tests run all the rest, kernels
//! included, on the host.

mod census;
mod check;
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

use self::census::{Census, Portion};
use self::gpu::{Capacity, Gpu};
use self::program::Program;
use self::store::Store;
use super::jobs::{Jobs, Work};
use super::options::{Options, Precision};
use super::resident::Resident;
use super::trunk::Trunk;
use crate::system::memory::format_size;
use crate::{Error, Result};

/// Device memory left for the kernels' code, and for the rounding of allocations.
const RESERVE_BYTES: usize = 256 << 20;

/// Puts the tables of all of `trunk`'s jobs on the first CUDA device.
pub(super) fn jobs(trunk: &Trunk, options: &Options) -> Result<Box<dyn Jobs>> {
    jobs_on(Box::new(driver::Driver::open()?), trunk, options)
}

fn jobs_on(gpu: Box<dyn Gpu>, trunk: &Trunk, options: &Options) -> Result<Box<dyn Jobs>> {
    if trunk.job_count() == 0 {
        // The first round is never a job, so a game of one round leaves the device nothing.
        return Ok(Box::new(Resident::new(trunk, options)?));
    }
    Ok(Box::new(OnDevice::new(gpu, trunk, options)?))
}

struct OnDevice {
    gpu: Box<dyn Gpu>,
    store: Store,
}

impl OnDevice {
    fn new(mut gpu: Box<dyn Gpu>, trunk: &Trunk, options: &Options) -> Result<Self> {
        let portion = whole(trunk);
        let (census, capacity) = (Census::of(trunk, &portion), gpu.capacity());
        ensure_room(&census, options, &capacity, 0)?;
        let program = Program::new(&trunk.layout, options, &census, &capacity)?;
        let stack_bytes = gpu.load(&program)?;
        ensure_room(&census, options, &capacity, stack_bytes)?;
        check::compare(&mut *gpu, trunk, options, check::sample(trunk, &portion))?;
        let store = Store::new(&mut *gpu, trunk, options, portion)?;
        Ok(Self { gpu, store })
    }
}

fn whole(trunk: &Trunk) -> Portion {
    Portion {
        boards: (0..trunk.deals.len()).into_par_iter().map(|index| trunk.board(index)).collect(),
        jobs: (0..trunk.job_count()).map(|index| trunk.job(index)).collect(),
    }
}

/// `stack_bytes` is for one thread, and is known only once the kernels are compiled.
fn ensure_room(
    census: &Census,
    options: &Options,
    capacity: &Capacity,
    stack_bytes: usize,
) -> Result<()> {
    let reserve = RESERVE_BYTES + stack_bytes * capacity.most_threads;
    let need = |options: &Options| census.device_bytes(options) + reserve;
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

    fn save(&mut self, trunk: &Trunk, index: usize, bytes: &mut Vec<u8>) -> Result<()> {
        self.store.save(&mut *self.gpu, trunk, index, bytes)
    }

    fn load(&mut self, trunk: &Trunk, index: usize, bytes: &[u8]) -> Result<()> {
        self.store.load(&mut *self.gpu, trunk, index, bytes)
    }

    fn entries(&self) -> usize {
        self.store.portion.entries()
    }
}
