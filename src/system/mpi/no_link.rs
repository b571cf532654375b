//! The link of a build without MPI. It never opens, so this rank is all of them.

use super::World;

pub(super) fn open() -> Result<World, &'static str> {
    Err("this build has no MPI, so the ranks would all do the same work and clash; build it with \
         `--features mpi`")
}

pub(super) fn close() {}

pub(super) fn greatest<const N: usize>(numbers: [u64; N]) -> [u64; N] {
    numbers
}

pub(super) fn sum_on_host(numbers: &[u32]) -> Vec<u32> {
    numbers.to_vec()
}

pub(super) fn add(_sums: &mut [f64]) {}

pub(super) fn gather(bytes: &[u8]) -> Vec<Vec<u8>> {
    vec![bytes.to_vec()]
}
