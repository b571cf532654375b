//! The ranks of an MPI job, and the few things that they do together.
//!
//! A process that has not [joined](join) a job is the only rank, and then each call here costs
//! nothing. Otherwise every rank must make the same calls in the same order, on its main thread.
//!
//! A rank that fails must not leave the others waiting in a collective call that it will never make.
//! So each call starts with a *status exchange*, in which every rank says which operation it has come
//! to and whether it has an error. If any has, all return that error. A rank that fails between calls
//! goes to [`leave`], which takes part in exchanges until the others have come there too.

mod cores;
mod launcher;
#[cfg_attr(not(feature = "mpi"), path = "no_link.rs")]
mod link;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// A process's place in its job.
#[derive(Clone, Copy)]
struct World {
    rank: usize,
    ranks: usize,
    on_host: usize,
}

static WORLD: OnceLock<World> = OnceLock::new();
static CORES: OnceLock<usize> = OnceLock::new();
static IS_LINKED: AtomicBool = AtomicBool::new(false);

fn world() -> World {
    let linked = WORLD.get().filter(|_| IS_LINKED.load(Relaxed));
    linked.copied().unwrap_or(World { rank: 0, ranks: 1, on_host: 1 })
}

/// This process's number among those that share the work, from 0.
pub(crate) fn rank() -> usize {
    world().rank
}

/// The number of processes that share the work.
pub fn ranks() -> usize {
    world().ranks
}

/// Those of them that run on this machine.
pub(crate) fn ranks_on_host() -> usize {
    world().on_host
}

/// Whether this process speaks for the job: it alone prints, logs and names files.
pub fn is_first() -> bool {
    WORLD.get().is_none_or(|world| world.rank == 0)
}

/// This rank's share of its machine's cores, where other ranks run there too.
pub fn share_of_cores() -> Option<usize> {
    CORES.get().copied().filter(|_| ranks_on_host() > 1)
}

/// Joins the job that a launcher such as `mpirun` started this process in, if it has other ranks.
pub(crate) fn join() -> Result<()> {
    let Some(launch) = launcher::detect() else { return Ok(()) };
    let cause = match link::open() {
        Ok(world) if world.ranks > 1 => {
            WORLD.get_or_init(|| world);
            CORES.get_or_init(|| cores::own_share(world.on_host));
            IS_LINKED.store(true, Relaxed);
            return Ok(());
        }
        Ok(_) => {
            link::close();
            "the MPI library that it was built with sees only one; use that library's launcher"
        }
        Err(cause) => cause,
    };
    let ranks = match launch.ranks {
        // It may be alone. If it is not, the others refuse and the launcher ends the job.
        None if launch.rank == 0 => return Ok(()),
        None => "several".to_owned(),
        Some(ranks) => {
            // All refuse, and the launcher's numbers keep all but one quiet.
            WORLD.get_or_init(|| World { rank: launch.rank, ranks: 1, on_host: 1 });
            ranks.to_string()
        }
    };
    Err(Error::Unsupported(format!(
        "counterfold was started as one of {ranks} ranks, but {cause}. For runs that are meant to \
         be separate, set {}=1",
        launcher::OPT_OUT
    )))
}

/// Ends this rank's part in the job, once all have ended theirs, with any rank's error.
/// `report` gets that error first, since a launcher kills all ranks as soon as one exits with it.
pub(crate) fn leave<T>(outcome: Result<T>, report: impl FnOnce(&Error)) -> Result<T> {
    if ranks() == 1 {
        return outcome.inspect_err(report);
    }
    let statuses = std::iter::repeat_with(|| Status::exchange(LEAVE, outcome.as_ref().err(), 0));
    let last = { statuses }.find(|status| status.operations == [LEAVE; 2]);
    let outcome = last.and_then(|status| status.error).map_or(outcome, Err).inspect_err(report);
    IS_LINKED.store(false, Relaxed);
    link::close();
    outcome
}

/// Gives every rank an error if any has one.
pub(crate) fn agree<T>(outcome: Result<T>) -> Result<T> {
    begin(AGREE, outcome, 0).map(|(value, _)| value)
}

/// Lets the first rank alone do `work`, and gives every rank its error.
pub fn on_first_rank<T>(work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    agree(is_first().then(work).transpose())
}

/// Whether `is_so` holds on any rank.
pub(crate) fn any(is_so: bool) -> Result<bool> {
    begin(ANY, Ok(()), is_so.into()).map(|((), most)| most > 0)
}

/// Replaces each rank's `sums` with the total, unless the work that made them failed somewhere.
/// The order is MPI's own, so the sums must add exactly.
pub(crate) fn add(outcome: Result<()>, sums: &mut [f64]) -> Result<()> {
    begin(ADD + sums.len() as u64, outcome, 0)?;
    if ranks() > 1 {
        link::add(sums);
    }
    Ok(())
}

/// Every rank's value, in order of rank.
pub(crate) fn gather<T: Serialize + DeserializeOwned>(outcome: Result<T>) -> Result<Vec<T>> {
    let (value, _) = begin(GATHER, outcome, 0)?;
    if ranks() == 1 { Ok(vec![value]) } else { all_gather(&value) }
}

// The operations that a status exchange can start.
const LEAVE: u64 = 0;
const AGREE: u64 = 1;
const ANY: u64 = 2;
const GATHER: u64 = 3;
/// Plus the number of sums.
const ADD: u64 = 4;

/// Gives back this rank's value, with the greatest `number` of any rank.
fn begin<T>(operation: u64, outcome: Result<T>, number: u64) -> Result<(T, u64)> {
    if ranks() == 1 {
        return Ok((outcome?, number));
    }
    let status = Status::exchange(operation, outcome.as_ref().err(), number);
    match status.error {
        Some(error) => Err(error),
        None if status.operations != [operation; 2] => Err(out_of_step()),
        None => Ok((outcome?, status.number)),
    }
}

/// What all the ranks said in one status exchange.
struct Status {
    /// The least and the greatest.
    operations: [u64; 2],
    /// The greatest.
    number: u64,
    /// That of the lowest rank with one.
    error: Option<Error>,
}

impl Status {
    fn exchange(operation: u64, error: Option<&Error>, number: u64) -> Self {
        // One reduction to the maximum gives the least too, as that of `TOP - operation`. It is not
        // `!operation`, since some MPI releases compare unsigned numbers as signed.
        const TOP: u64 = 1 << 62;
        let [reversed, greatest, number, failed] =
            link::greatest([TOP - operation, operation, number, error.is_some().into()]);
        let error = (failed > 0).then(|| Self::first_error(error).unwrap_or_else(out_of_step));
        Self { operations: [TOP - reversed, greatest], number, error }
    }

    fn first_error(own: Option<&Error>) -> Option<Error> {
        let errors =
            all_gather(&own.map(|error| (error.is_bad_input(), error.to_string()))).ok()?;
        let (rank, (is_bad_input, message)) =
            errors.into_iter().enumerate().find_map(|(rank, error)| Some((rank, error?)))?;
        let message = if rank == 0 { message } else { format!("on rank {rank}: {message}") };
        Some(if is_bad_input { Error::Invalid(message) } else { Error::Failed(message) })
    }
}

fn all_gather<T: Serialize + DeserializeOwned>(value: &T) -> Result<Vec<T>> {
    let config = bincode::config::standard();
    let bytes = bincode::serde::encode_to_vec(value, config).expect("plain data");
    let decode = |bytes: Vec<u8>| bincode::serde::decode_from_slice(&bytes, config).ok();
    let values = link::gather(&bytes).into_iter().map(|bytes| Some(decode(bytes)?.0));
    values.collect::<Option<_>>().ok_or_else(out_of_step)
}

/// The error for ranks that turn out to be doing different things.
pub(crate) fn out_of_step() -> Error {
    Error::Invalid(
        "the ranks are not doing the same work; give them all the same program, arguments and files"
            .into(),
    )
}
