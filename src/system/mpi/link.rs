//! Every call into MPI. A fault of the library or a rank that dies ends the whole job.

use std::cell::Cell;
use std::mem::ManuallyDrop;

use mpi::collective::SystemOperation;
use mpi::datatype::PartitionMut;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives};
use mpi::{Count, Threading};

use super::World;

thread_local! {
    /// Dropping it waits for all ranks, which a rank that panics or exits must never do.
    static UNIVERSE: Cell<Option<ManuallyDrop<Universe>>> = const { Cell::new(None) };
}

pub(super) fn open() -> Result<World, &'static str> {
    let (universe, threading) =
        mpi::initialize_with_threading(Threading::Funneled).ok_or("MPI is in use already")?;
    if threading < Threading::Funneled {
        return Err("the MPI library allows no threads; use one with MPI_THREAD_FUNNELED");
    }
    let world = universe.world();
    let on_host = world.split_shared(0).size() as usize;
    UNIVERSE.set(Some(ManuallyDrop::new(universe)));
    Ok(World { rank: world.rank() as usize, ranks: world.size() as usize, on_host })
}

pub(super) fn close() {
    drop(UNIVERSE.take().map(ManuallyDrop::into_inner));
}

/// The greatest of each number over all ranks.
pub(super) fn greatest<const N: usize>(numbers: [u64; N]) -> [u64; N] {
    let mut greatest = [0; N];
    let world = SimpleCommunicator::world();
    world.all_reduce_into(&numbers[..], &mut greatest[..], SystemOperation::max());
    greatest
}

/// The total of each number over the ranks of this machine.
pub(super) fn sum_on_host(numbers: &[u32]) -> Vec<u32> {
    let (host, mut sums) = (SimpleCommunicator::world().split_shared(0), numbers.to_vec());
    host.all_reduce_into(numbers, &mut sums[..], SystemOperation::sum());
    sums
}

pub(super) fn add(sums: &mut [f64]) {
    if !sums.is_empty() {
        let own = sums.to_vec();
        SimpleCommunicator::world().all_reduce_into(&own[..], sums, SystemOperation::sum());
    }
}

/// Every rank's bytes, in order of rank.
pub(super) fn gather(bytes: &[u8]) -> Vec<Vec<u8>> {
    let world = SimpleCommunicator::world();
    let mut lengths: Vec<Count> = vec![0; world.size() as usize];
    world.all_gather_into(&(bytes.len() as Count), &mut lengths[..]);
    let after = |end: &mut Count, &length: &Count| Some(std::mem::replace(end, *end + length));
    let starts: Vec<Count> = lengths.iter().scan(0, after).collect();
    let mut all = vec![0u8; lengths.iter().sum::<Count>() as usize];
    world.all_gather_varcount_into(
        bytes,
        &mut PartitionMut::new(&mut all[..], &lengths[..], &starts[..]),
    );
    let part = |(start, length)| all[start as usize..][..length as usize].to_vec();
    starts.into_iter().zip(lengths).map(part).collect()
}
