//! Results kept on disk to save time. One that is missing or damaged is simply computed again.
//!
//! A file holds its key, which is a hash of all that the result depends on, then the result, then a
//! checksum.

use std::io::Read;
use std::path::PathBuf;
use std::{env, fs};

use etcetera::BaseStrategy;
use xxhash_rust::xxh3::xxh3_64;

use super::files::{Target, WritePolicy};
use crate::{Error, Result};

/// The place of one result.
pub(crate) struct Entry {
    key: u64,
    file: Option<PathBuf>,
}

impl Entry {
    /// The entry for a `kind` of result that depends only on what `inputs` describes.
    pub(crate) fn new(kind: &str, inputs: &str) -> Self {
        let key = xxh3_64(inputs.as_bytes());
        Self {
            key,
            file: directory().map(|directory| directory.join(format!("{kind}-{key:016x}.bin"))),
        }
    }

    /// The stored result, if it is sound and at most `limit` bytes.
    pub(crate) fn load(&self, limit: usize) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        fs::File::open(self.file.as_ref()?)
            .ok()?
            .take(limit as u64 + 16)
            .read_to_end(&mut bytes)
            .ok()?;
        let (body, checksum) = bytes.split_last_chunk()?;
        let result = body.strip_prefix(&self.key.to_le_bytes())?;
        (xxh3_64(result).to_le_bytes() == *checksum).then(|| result.to_vec())
    }

    /// Replaces the stored result atomically.
    pub(crate) fn store(&self, result: &[u8]) -> Result<()> {
        let Some((file, directory)) =
            self.file.as_ref().and_then(|file| Some((file, file.parent()?)))
        else {
            return Err(Error::Failed("there is no cache directory; set COUNTERFOLD_CACHE".into()));
        };
        let write = || {
            fs::create_dir_all(directory)
                .map_err(Error::io(format!("write {}", file.display())))?;
            let parts = [&self.key.to_le_bytes(), result, &xxh3_64(result).to_le_bytes()];
            WritePolicy::new(true).open(Target::new(file, None)?)?.write(|out| {
                parts.iter().try_for_each(|part| out.write_all(part)).map_err(Error::io("write"))
            })
        };
        write().map_err(|error| {
            Error::Failed(format!("{error} (COUNTERFOLD_CACHE chooses the directory)"))
        })
    }

    pub(crate) fn remove(&self) {
        // What cannot be removed only takes up room.
        let _ = self.file.as_ref().map(fs::remove_file);
    }
}

/// `$COUNTERFOLD_CACHE`, or else `counterfold` in the user's cache directory.
fn directory() -> Option<PathBuf> {
    if cfg!(test) {
        return Some(env::temp_dir());
    }
    let chosen = env::var_os("COUNTERFOLD_CACHE").filter(|value| !value.is_empty());
    let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("counterfold"));
    chosen.map(PathBuf::from).or_else(usual)
}
