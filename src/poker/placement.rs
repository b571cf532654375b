//! Where the tables of the later rounds live. No result depends on it.

use super::jobs::Jobs;
use super::options::Options;
use super::resident::Resident;
use super::trunk::Trunk;
use crate::Result;

/// A home for the tables of all rounds but the first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Placement {
    /// This process's memory.
    #[default]
    Memory,
}

impl Placement {
    /// Makes the tables of all of `trunk`'s jobs.
    pub(super) fn jobs(&self, trunk: &Trunk, options: &Options) -> Result<Box<dyn Jobs>> {
        Ok(match self {
            Self::Memory => Box::new(Resident::new(trunk, options)?),
        })
    }
}
