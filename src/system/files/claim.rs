//! The right to write one file, and its atomic replacement.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::Target;
use crate::Result;
use crate::system::platform;

/// A path that is locked against other jobs until this is dropped.
///
/// Contents go to `.NAME.partial`, which is then renamed to `NAME`. The lock is on `.NAME.lock`, and
/// the system releases it however the process ends. The next claim removes what a kill leaves of both.
#[derive(Debug)]
pub(crate) struct Claim {
    pub target: Target,
    _lock: File,
}

impl Claim {
    /// Gives `None` if another job holds the lock.
    pub(crate) fn take(target: Target) -> Result<Option<Self>> {
        let lock = || {
            if target.is_stream() {
                return Err(io::Error::other("it is not a regular file"));
            }
            if target.exists() {
                // A rename would pass over a file's write protection.
                File::options().append(true).open(&target.resolved)?;
            }
            take_lock(&beside(&target.resolved, "lock"), File::try_lock)
        };
        let lock = lock().map_err(|error| target.unwritable(error))?;
        Ok(lock.map(|_lock| Self { target, _lock }))
    }

    /// Starts new contents, with the permissions of the file that they will replace.
    pub(crate) fn create_partial(&self) -> io::Result<File> {
        // Never write through what is already there, which might be a link.
        self.remove_partial();
        let file = File::create_new(self.partial_path())?;
        if let Ok(old) = self.target.resolved.metadata() {
            // Some file systems have no permissions to keep.
            let _ = file.set_permissions(old.permissions());
        }
        Ok(file)
    }

    /// Puts the new contents in place. The caller has synced them.
    pub(crate) fn commit(&self) -> io::Result<()> {
        fs::rename(self.partial_path(), &self.target.resolved)?;
        platform::sync_folder(self.folder())
    }

    pub(crate) fn remove_partial(&self) {
        let _ = fs::remove_file(self.partial_path());
    }

    pub(crate) fn partial_path(&self) -> PathBuf {
        beside(&self.target.resolved, "partial")
    }

    pub(super) fn lock_path(&self) -> PathBuf {
        beside(&self.target.resolved, "lock")
    }

    pub(crate) fn folder(&self) -> &Path {
        self.target.resolved.parent().expect("a resolved file has a folder")
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.remove_partial();
        platform::remove_held_lock(&self.lock_path());
    }
}

fn beside(file: &Path, extension: &str) -> PathBuf {
    let mut name = OsString::from(".");
    name.extend([file.file_name().unwrap_or_default(), ".".as_ref(), extension.as_ref()]);
    file.with_file_name(name)
}

fn take_lock(
    path: &Path,
    try_lock: fn(&File) -> Result<(), TryLockError>,
) -> io::Result<Option<File>> {
    loop {
        // Windows cannot lock a file that is open only to append, nor NFS one open only to read.
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        // Any other failure means a file system without locks, where writing is better than not.
        if matches!(try_lock(&file), Err(TryLockError::WouldBlock)) {
            return Ok(None);
        }
        // The last holder may have removed the file since it was opened here.
        if !platform::is_removed(&file)? {
            return Ok(Some(file));
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_file_system_without_locks_can_still_be_written() {
        let folder = tempfile::tempdir().unwrap();
        // What NFS answers without its lock daemon, by flock(2).
        let no_locks =
            |_: &File| Err(TryLockError::Error(io::Error::from_raw_os_error(libc::ENOLCK)));
        assert!(take_lock(&folder.path().join("lock"), no_locks).unwrap().is_some());
    }
}
