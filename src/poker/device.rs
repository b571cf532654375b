//! The choice of processor for the poker engine.

use std::str::FromStr;

use crate::words::unknown;
use crate::{Error, Result};

/// What runs the poker engine's later rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// The processor's cores.
    #[default]
    Cpu,
    /// The first NVIDIA GPU. It needs the `cuda` feature.
    Cuda,
}

impl Device {
    const ALL: [Self; 2] = [Self::Cpu, Self::Cuda];

    /// The name that `parse` reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Cuda => "cuda",
        }
    }

    /// Refuses a GPU for what only the CPU can do, which `feature` names.
    pub(crate) fn refuse(self, feature: &str) -> Result<()> {
        match self {
            Self::Cpu => Ok(()),
            Self::Cuda => Err(Error::Unsupported(format!(
                "‹device cuda› does not work with {feature}; leave out ‹device›"
            ))),
        }
    }
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_named = |device: &Self| device.name().eq_ignore_ascii_case(text.trim());
        let found = Self::ALL.into_iter().find(is_named);
        found.ok_or_else(|| Error::Invalid(unknown("device", text, &Self::ALL.map(Self::name))))
    }
}
