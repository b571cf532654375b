//! What a run or a strategy may take of the machine.

use std::path::PathBuf;

use crate::Device;
use crate::system::memory;

/// What a run may take of the machine. No result depends on it. Threads are those of the current
/// rayon pool.
///
/// ```
/// # use counterfold::{Definition, Error, train::{Limits, Run, Settings}};
/// let mut limits = Limits::default();
/// limits.memory = Some(100 << 20);
/// let refusal = Run::new(&Definition::new("flop-holdem")?, &Settings::default(), &limits);
/// assert!(matches!(refusal, Err(Error::TooLarge(_))));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The most bytes to take. By default, and at most, what is available.
    pub memory: Option<u64>,
    /// A folder in which the poker engine keeps the tables that do not fit in `memory`.
    pub scratch: Option<PathBuf>,
    /// What runs the poker engine. Any other engine refuses a GPU.
    pub device: Device,
}

impl Limits {
    /// The bytes that may be taken now.
    pub fn memory_bytes(&self) -> u64 {
        memory::limit(self.memory)
    }
}
