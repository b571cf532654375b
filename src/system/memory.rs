//! How much memory the process may take.

use super::mpi;
use super::platform::{container_room, ulimit_room};

/// The bytes that this process can still take: the least of what the machine has available, what
/// its container or job allows, and what `ulimit -v` and `ulimit -d` leave. The ranks of a cluster
/// that run on one machine share the first two equally.
pub(crate) fn available() -> u64 {
    let shared = [machine_room(), container_room()].into_iter().flatten();
    let room = shared.map(|room| room / mpi::ranks_on_host() as u64).chain(ulimit_room()).min();
    // Estimates leave out the allocator's waste, the kernel's page tables and the buffers of files.
    room.map_or(u64::MAX, |room| room - (room / 32).max((room / 2).min(16 << 20)))
}

/// The memory that a job may take: what was asked for, but never more than there is.
pub(crate) fn limit(requested: Option<u64>) -> u64 {
    available().min(requested.unwrap_or(u64::MAX))
}

fn machine_room() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}
