//! The machine: its memory, files, instruction sets and MPI.

pub(crate) mod cache;
pub mod cluster;
pub(crate) mod codec;
pub mod files;
pub(crate) mod memory;
pub(crate) mod mpi;
pub(crate) mod platform;
pub(crate) mod simd;
