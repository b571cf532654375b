//! The ranks of an MPI job, and the few things that they do together.
//!
//! A process that has not [joined](join) a job is the only rank, and then each call here costs
//! nothing. Otherwise every rank must make the same calls in the same order, on its main thread.
//!
//! Each call starts with a *meeting*, at which a rank may bring an error that all then return. A
//! rank that fails between calls brings its error to [`leave`], which attends meetings until the
//! others have left too. So no error leaves a rank waiting.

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
struct Seat {
    rank: usize,
    ranks: usize,
    on_host: usize,
}

static SEAT: OnceLock<Seat> = OnceLock::new();
static CORES: OnceLock<usize> = OnceLock::new();
static IS_LINKED: AtomicBool = AtomicBool::new(false);

fn seat() -> Seat {
    let linked = SEAT.get().filter(|_| IS_LINKED.load(Relaxed));
    linked.copied().unwrap_or(Seat { rank: 0, ranks: 1, on_host: 1 })
}

/// This process's number among those that share the work, from 0.
pub(crate) fn rank() -> usize {
    seat().rank
}

/// The processes that share the work.
pub(crate) fn ranks() -> usize {
    seat().ranks
}

/// Those of them that run on this machine.
pub(crate) fn ranks_on_host() -> usize {
    seat().on_host
}

/// Whether this process speaks for the job: it alone prints, logs and names files.
pub(crate) fn is_first() -> bool {
    SEAT.get().is_none_or(|seat| seat.rank == 0)
}

/// This rank's share of its machine's cores, where other ranks run there too.
pub(crate) fn share_of_cores() -> Option<usize> {
    CORES.get().copied().filter(|_| ranks_on_host() > 1)
}

/// Joins the job that a launcher such as `mpirun` started this process in, if it has other ranks.
pub(crate) fn join() -> Result<()> {
    let Some(launch) = launcher::detect() else { return Ok(()) };
    let cause = match link::open() {
        Ok(seat) if seat.ranks > 1 => {
            SEAT.get_or_init(|| seat);
            CORES.get_or_init(|| cores::own_share(seat.on_host));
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
            SEAT.get_or_init(|| Seat { rank: launch.rank, ranks: 1, on_host: 1 });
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
    let meetings = std::iter::repeat_with(|| Meeting::hold(LEAVING, outcome.as_ref().err(), 0));
    let last = { meetings }.find(|meeting| meeting.purposes == [LEAVING; 2]);
    let outcome = last.and_then(|meeting| meeting.error).map_or(outcome, Err).inspect_err(report);
    IS_LINKED.store(false, Relaxed);
    link::close();
    outcome
}

/// Gives every rank an error if any has one.
pub(crate) fn agree<T>(outcome: Result<T>) -> Result<T> {
    meet(AGREEING, outcome, 0).map(|(value, _)| value)
}

/// Whether `is_so` holds on any rank.
pub(crate) fn any(is_so: bool) -> Result<bool> {
    meet(VOTING, Ok(()), is_so.into()).map(|((), most)| most > 0)
}

/// Replaces each rank's `sums` with the total, unless the work that made them failed somewhere.
/// The order is MPI's own, so the sums must add exactly.
pub(crate) fn add(outcome: Result<()>, sums: &mut [f64]) -> Result<()> {
    meet(ADDING + sums.len() as u64, outcome, 0)?;
    if ranks() > 1 {
        link::add(sums);
    }
    Ok(())
}

/// Every rank's value, in order of rank.
pub(crate) fn gather<T: Serialize + DeserializeOwned>(outcome: Result<T>) -> Result<Vec<T>> {
    let (value, _) = meet(GATHERING, outcome, 0)?;
    if ranks() == 1 { Ok(vec![value]) } else { exchange(&value) }
}

// What a rank comes to a meeting for.
const LEAVING: u64 = 0;
const AGREEING: u64 = 1;
const VOTING: u64 = 2;
const GATHERING: u64 = 3;
/// Plus the number of sums.
const ADDING: u64 = 4;

/// Gives back this rank's value, with the highest `bid` of any rank.
fn meet<T>(purpose: u64, outcome: Result<T>, bid: u64) -> Result<(T, u64)> {
    if ranks() == 1 {
        return Ok((outcome?, bid));
    }
    let meeting = Meeting::hold(purpose, outcome.as_ref().err(), bid);
    match meeting.error {
        Some(error) => Err(error),
        None if meeting.purposes != [purpose; 2] => Err(out_of_step()),
        None => Ok((outcome?, meeting.bid)),
    }
}

struct Meeting {
    /// The least and the greatest.
    purposes: [u64; 2],
    bid: u64,
    /// That of the lowest rank with one.
    error: Option<Error>,
}

impl Meeting {
    fn hold(purpose: u64, error: Option<&Error>, bid: u64) -> Self {
        // Not `!purpose`: some MPI releases compare unsigned numbers as signed.
        const TOP: u64 = 1 << 62;
        let [reversed, greatest, bid, failed] =
            link::greatest([TOP - purpose, purpose, bid, error.is_some().into()]);
        let error = (failed > 0).then(|| Self::first_error(error).unwrap_or_else(out_of_step));
        Self { purposes: [TOP - reversed, greatest], bid, error }
    }

    fn first_error(own: Option<&Error>) -> Option<Error> {
        let errors = exchange(&own.map(|error| (error.is_bad_input(), error.to_string()))).ok()?;
        let (rank, (is_bad_input, message)) =
            errors.into_iter().enumerate().find_map(|(rank, error)| Some((rank, error?)))?;
        let message = if rank == 0 { message } else { format!("on rank {rank}: {message}") };
        Some(if is_bad_input { Error::Invalid(message) } else { Error::Failed(message) })
    }
}

fn exchange<T: Serialize + DeserializeOwned>(value: &T) -> Result<Vec<T>> {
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
