//! Refuses an export that is too large, before any of it is written.

use std::path::Path;

use super::{Export, Format};
use crate::words::{format_size, grouped};
use crate::{Error, Result};

/// Free space is checked only past this size, since some file systems report none.
const SPACE_CHECK_BYTES: u128 = 50 << 20;

/// A file past this size is more likely a mistake than not.
const HUGE_BYTES: u128 = 4 << 30;

impl Export<'_> {
    /// Gives the [estimated size](Self::estimated_bytes) of the file at `path`. It refuses one that its
    /// disk cannot hold, and without `force` one of over 4 GiB.
    pub fn check_size(&self, format: Format, path: &Path, force: bool) -> Result<u128> {
        let bytes = self.estimated_bytes(format)?;
        let free = fs4::available_space(path.with_file_name(".")).ok();
        let (shortage, alternative) = match free {
            Some(free) if bytes > SPACE_CHECK_BYTES.max(free.into()) => {
                (format!(", and only {} is free", format_size(free)), "")
            }
            _ if bytes > HUGE_BYTES && !force => (String::new(), ", or add ‹force›"),
            _ => return Ok(bytes),
        };
        Err(Error::TooLarge(format!(
            "the export has {} information sets and will take about {}{shortage}; narrow it with \
             ‹street›, ‹history› or ‹board›{alternative}",
            grouped(self.infosets()),
            format_size(bytes)
        )))
    }
}
