//! Decides where the poker engine's tables live, or says why they fit nowhere.

use super::run::Limits;
use crate::memory::format_size;
use crate::poker::{Estimate, Placement, Precision};
use crate::settings::Settings;
use crate::{Error, Result};

pub(super) fn place(
    estimate: &Estimate,
    settings: &Settings,
    limits: &Limits,
) -> Result<Placement> {
    let memory = limits.memory_bytes();
    if estimate.memory_bytes > memory.into() {
        let halved = estimate.memory_bytes / 2 <= memory.into();
        let remedy = match settings.precision {
            Precision::F32 if halved => "`--precision i16` takes half of that",
            _ => "choose a smaller game, such as a subgame with `-p board=...` or narrower ranges",
        };
        return Err(Error::TooLarge(format!(
            "the game needs {} of memory and the limit is {} (`--memory`, or what is \
                 available); {remedy}",
            format_size(estimate.memory_bytes),
            format_size(memory)
        )));
    }
    Ok(Placement::Memory)
}
