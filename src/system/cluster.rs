//! Sharing work among the processes, called *ranks*, that an MPI launcher such as `mpirun` starts.
//!
//! Inside [`run`], every rank makes the same library calls in the same order, on its main thread.
//! The poker engine then divides its boards among them, and results are those of one process.
//! Without a launcher there is one rank, and nothing here has any effect.
//!
//! ```
//! use counterfold::train::{Limits, Plan, Run, Settings};
//! use counterfold::{Definition, cluster};
//!
//! let train = || {
//!     let river = Definition::new("holdem")?.with_param("board", "KsTh7d4c2s");
//!     Run::new(&river, &Settings::default(), &Limits::default())?.train(&Plan::iterations(1), None, &mut ())
//! };
//! let outcome = cluster::run(train, |error| eprintln!("{error}"))?;
//! if cluster::is_first() {
//!     println!("{}", outcome.digest);
//! }
//! # Ok::<(), counterfold::Error>(())
//! ```

use std::fmt::Debug;

use super::mpi;
pub use super::mpi::{is_first, on_first_rank, ranks, share_of_cores};
use crate::{Error, Result};

/// Runs `job` as one of the launcher's ranks, and waits for the others. A process may call it once.
///
/// If any rank fails, all get its error. `report` is given that error before any rank returns, since
/// a launcher kills them all as soon as one exits. A build without the `mpi` feature refuses to be
/// one of several ranks.
pub fn run<T>(job: impl FnOnce() -> Result<T>, report: impl FnOnce(&Error)) -> Result<T> {
    mpi::leave(mpi::join().and_then(|()| job()), report)
}

/// Refuses to go on unless `work` prints the same on every rank. It finds ranks that were given
/// different arguments or files.
pub fn check_same(work: impl Debug) -> Result<()> {
    let hash = xxhash_rust::xxh3::xxh3_64(format!("{work:?}").as_bytes());
    let is_same = mpi::gather(Ok(hash))?.into_iter().all(|other| other == hash);
    if is_same { Ok(()) } else { Err(mpi::out_of_step()) }
}

/// Ends the sharing, for work that ranks cannot share. The [first](is_first) should then do it alone.
pub fn disband() -> Result<()> {
    mpi::leave(Ok(()), |_| ())
}
