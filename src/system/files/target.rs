//! What a path that is to be written really leads to.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use crate::system::platform;
use crate::{Error, Result};

/// Linux's own limit on a chain of links.
const MAX_LINKS: usize = 40;

/// A file to write, which need not exist yet.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub given: PathBuf,
    /// With links followed, so that all spellings of one path are equal.
    pub resolved: PathBuf,
    /// The setting that named it, if one did.
    pub setting: Option<&'static str>,
}

impl Target {
    pub(crate) fn new(given: &Path, setting: Option<&'static str>) -> Result<Self> {
        let mut target = Self { given: given.to_owned(), resolved: PathBuf::new(), setting };
        target.resolved = resolve(given).map_err(|error| target.unwritable(error))?;
        Ok(target)
    }

    /// Whether it is a pipe, a device, or a descriptor that the process was started with. The last
    /// may lead to a regular file, as `/dev/stdout` does after `>>`, which is not ours to replace.
    pub(crate) fn is_stream(&self) -> bool {
        is_descriptor(&self.resolved) || self.resolved.exists() && !self.resolved.is_file()
    }

    /// Whether writing it would replace a file.
    pub(crate) fn exists(&self) -> bool {
        self.resolved.is_file() && !self.is_stream()
    }

    /// Whether `other` is this regular file, by any spelling or link.
    pub(crate) fn is_same_file(&self, other: &Path) -> bool {
        if self.resolved.is_file() && other.is_file() {
            return same_file::is_same_file(&self.resolved, other).unwrap_or(false);
        }
        !self.is_stream() && resolve(other).is_ok_and(|other| other == self.resolved)
    }

    pub(super) fn open_stream(&self) -> Result<File> {
        let number = self.resolved.file_name().filter(|_| is_descriptor(&self.resolved));
        let shared = number.and_then(|number| platform::standard_stream(number.to_str()?));
        let opened = shared.unwrap_or_else(|| File::options().append(true).open(&self.resolved));
        opened.map_err(|error| self.unwritable(error))
    }

    pub(crate) fn unwritable(&self, error: io::Error) -> Error {
        let cause = match error.kind() {
            io::ErrorKind::NotFound => "its folder does not exist".to_owned(),
            _ => error.to_string(),
        };
        let remedy = self.setting.map(|setting| format!("; give ‹{setting}› another place"));
        let (name, remedy) = (self.given.display(), remedy.unwrap_or_default());
        Error::Invalid(format!("cannot write {name}: {cause}{remedy}"))
    }
}

/// Follows links one at a time, so as to stop at a descriptor, and to reach the end of a link to a
/// file that does not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::other("it is a folder"));
    }
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::NotFound)?;
        let folder = folder.canonicalize()?;
        let real = folder.join(name);
        match real.read_link() {
            Ok(next) if !is_descriptor(&real) => path = folder.join(next),
            _ => return Ok(real),
        }
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// Whether a resolved path is `/dev/fd/N`, which on Linux is `/proc/PID/fd/N`.
fn is_descriptor(path: &Path) -> bool {
    let folder = path.parent().unwrap_or(path);
    folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd")
}
