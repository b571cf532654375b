//! Results kept on disk to save time. One that is missing or damaged is simply computed again.
//!
//! A file holds its key, which is a hash of all that the result depends on, then the result, then a
//! checksum.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::{env, fs, io};

use xxhash_rust::xxh3::xxh3_64;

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
        let write = || -> io::Result<()> {
            fs::create_dir_all(directory)?;
            let mut temporary = tempfile::NamedTempFile::new_in(directory)?;
            for part in [&self.key.to_le_bytes(), result, &xxh3_64(result).to_le_bytes()] {
                temporary.write_all(part)?;
            }
            temporary.as_file().sync_all()?;
            temporary.persist(file)?;
            Ok(())
        };
        write().map_err(Error::io(format!(
            "write {} (COUNTERFOLD_CACHE chooses the directory)",
            file.display()
        )))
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
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let home = || Some(env::home_dir()?.join(".cache"));
    let shared = || variable("XDG_CACHE_HOME").or_else(|| variable("LOCALAPPDATA")).or_else(home);
    variable("COUNTERFOLD_CACHE").or_else(|| Some(shared()?.join("counterfold")))
}
