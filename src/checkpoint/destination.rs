//! The right to write one checkpoint file, and its atomic replacement.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::header::{Digest, Header};
use super::writer;
use crate::engine::Engine;
use crate::system::memory::format_size;
use crate::system::{mpi, platform};
use crate::{Error, Result};

/// Free space is checked only for tables at least this large, since some file systems report none.
const SPACE_CHECK_BYTES: u128 = 1 << 20;

/// A checkpoint's path, locked against other runs until this is dropped.
///
/// Saves go to `.NAME.partial` and are renamed into place. The lock is on `.NAME.lock`, which the
/// system releases however the process ends. The next run takes over what a kill leaves of both.
#[derive(Debug)]
pub struct Destination {
    given: PathBuf,
    /// With links followed, so that all names of one file share a lock.
    resolved: PathBuf,
    /// `None` on the ranks of a cluster after the first, which holds it for them all.
    lock: Option<File>,
}

impl Destination {
    /// Takes a path at which there is no file yet.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        Self::for_all_ranks(|| {
            let destination = Self::claim(path.as_ref())?;
            if destination.resolved.exists() {
                return Err(Error::Invalid(format!(
                    "{} already exists; resume it, choose another name, or replace it with --force",
                    destination.given.display()
                )));
            }
            Ok(destination)
        })
    }

    /// Takes a path whose file, if there is one, stays until the first save replaces it.
    pub fn replace(path: impl AsRef<Path>) -> Result<Self> {
        Self::for_all_ranks(|| Self::claim(path.as_ref()))
    }

    fn claim(given: &Path) -> Result<Self> {
        Self::try_claim(given)?.ok_or_else(|| {
            Error::Invalid(format!(
                "{} is locked: another run is writing it; stop that run or choose another file",
                given.display()
            ))
        })
    }

    /// Takes the first free name among `STEM.cfr`, `STEM-2.cfr` and so on in `folder`.
    pub(crate) fn fresh(folder: &Path, stem: &str) -> Result<Self> {
        Self::for_all_ranks(|| Self::claim_fresh(folder, stem))
    }

    fn claim_fresh(folder: &Path, stem: &str) -> Result<Self> {
        let mut number = 0;
        loop {
            number += 1;
            let suffix = if number == 1 { String::new() } else { format!("-{number}") };
            let path = folder.join(format!("{stem}{suffix}.{}", super::EXTENSION));
            let is_free = || path.symlink_metadata().is_err();
            // Another run may finish between the first look and the lock.
            if is_free()
                && let Some(destination) = Self::try_claim(&path)?
                && is_free()
            {
                return Ok(destination);
            }
        }
    }

    /// The path, as it was given.
    pub fn path(&self) -> &Path {
        &self.given
    }

    /// Lets the first rank make the claim, and checks that the others can write beside it.
    fn for_all_ranks(claim: impl FnOnce() -> Result<Self>) -> Result<Self> {
        if mpi::ranks() == 1 {
            return claim();
        }
        let claimed = mpi::is_first().then(claim).transpose()?;
        let names = |own: &Self| [&own.given, &own.resolved].map(OsString::from);
        let names = mpi::gather(Ok(claimed.as_ref().map(names)))?.swap_remove(0);
        let [given, resolved] = names.ok_or_else(mpi::out_of_step)?.map(PathBuf::from);
        let destination = claimed.unwrap_or(Self { given, resolved, lock: None });
        let tried = destination.open_partial().map(drop);
        destination.remove_partial();
        tried.map(|()| destination)
    }

    /// Gives `None` if another run holds the lock.
    fn try_claim(given: &Path) -> Result<Option<Self>> {
        let unwritable = |error: io::Error| {
            let cause = match error.kind() {
                io::ErrorKind::NotFound => "its folder does not exist".to_owned(),
                _ => error.to_string(),
            };
            Error::Invalid(format!(
                "cannot write {}: {cause}; choose another place",
                given.display()
            ))
        };
        let resolved = resolve(given).map_err(unwritable)?;
        let Some(lock) = take_lock(&beside(&resolved, "lock")).map_err(unwritable)? else {
            return Ok(None);
        };
        let destination = Self { given: given.to_owned(), resolved, lock: Some(lock) };
        destination.try_out().map_err(unwritable)?;
        Ok(Some(destination))
    }

    /// Finds now what would otherwise fail after the training.
    fn try_out(&self) -> io::Result<()> {
        if self.resolved.exists() {
            // A rename would pass over a file's write protection.
            File::options().append(true).open(&self.resolved)?;
        }
        self.create_partial()?;
        fs::remove_file(self.partial())
    }

    /// Refuses a disk that cannot hold a new copy of tables of this size.
    pub(crate) fn check_space(&self, bytes: u128) -> Result<()> {
        if bytes >= SPACE_CHECK_BYTES
            && self.lock.is_some()
            && let Ok(free) = fs4::available_space(self.folder())
            && u128::from(free) < bytes
        {
            return Err(Error::Failed(format!(
                "{} needs {} but its disk has {} free; make room, choose another place with \
                 --out, or pass --no-save",
                self.given.display(),
                format_size(bytes),
                format_size(free)
            )));
        }
        Ok(())
    }

    /// Replaces the file, or else leaves it as it was.
    pub(crate) fn save(&self, header: &Header, engine: &mut dyn Engine) -> Result<Digest> {
        self.write_and_rename(header, engine).inspect_err(|_| self.remove_partial())
    }

    fn write_and_rename(&self, header: &Header, engine: &mut dyn Engine) -> Result<Digest> {
        let file = self.open_partial()?;
        if let Ok(old) = self.resolved.metadata() {
            // Some file systems have no permissions to keep.
            let _ = file.set_permissions(old.permissions());
        }
        let digest = writer::write(&file, &self.given.display().to_string(), header, engine)?;
        let rename = || {
            fs::rename(self.partial(), &self.resolved)?;
            platform::sync_folder(self.folder())
        };
        let renamed = if self.lock.is_some() { rename() } else { Ok(()) };
        mpi::agree(renamed.map(|()| digest).map_err(|error| self.failed(error)))
    }

    /// The first rank makes the file, and then the others open it.
    fn open_partial(&self) -> Result<File> {
        let created = self.lock.is_some().then(|| self.create_partial()).transpose();
        let created = mpi::agree(created.map_err(|error| self.failed(error)))?;
        let opened = created.map_or_else(|| File::options().write(true).open(self.partial()), Ok);
        mpi::agree(opened.map_err(|error| {
            Error::Invalid(format!(
                "cannot write {}: {error}; give --out a place on a file system that all ranks share",
                self.given.display()
            ))
        }))
    }

    fn remove_partial(&self) {
        if self.lock.is_some() {
            let _ = fs::remove_file(self.partial());
        }
    }

    fn failed(&self, error: io::Error) -> Error {
        Error::io(format!("write {}", self.given.display()))(error)
    }

    fn create_partial(&self) -> io::Result<File> {
        // Never write through what is already there, which might be a link.
        let _ = fs::remove_file(self.partial());
        File::create_new(self.partial())
    }

    fn partial(&self) -> PathBuf {
        beside(&self.resolved, "partial")
    }

    fn folder(&self) -> &Path {
        self.resolved.parent().expect("a resolved file has a folder")
    }
}

impl Drop for Destination {
    fn drop(&mut self) {
        if self.lock.is_some() {
            platform::remove_held_lock(&beside(&self.resolved, "lock"));
        }
    }
}

fn resolve(path: &Path) -> io::Result<PathBuf> {
    let not_a_file = || io::Error::other("it is not a regular file");
    if let Ok(existing) = path.canonicalize() {
        return if existing.is_file() { Ok(existing) } else { Err(not_a_file()) };
    }
    let absolute = std::path::absolute(path)?;
    let names_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    match (absolute.parent(), absolute.file_name()) {
        (Some(folder), Some(name)) if !names_a_folder => Ok(folder.canonicalize()?.join(name)),
        _ => Err(not_a_file()),
    }
}

fn beside(file: &Path, extension: &str) -> PathBuf {
    let mut name = OsString::from(".");
    name.extend([file.file_name().unwrap_or_default(), ".".as_ref(), extension.as_ref()]);
    file.with_file_name(name)
}

fn take_lock(path: &Path) -> io::Result<Option<File>> {
    loop {
        let file = File::options().append(true).create(true).open(path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            // Some cluster file systems have no locks, and training there is better than none.
            Err(TryLockError::Error(error)) if error.kind() != io::ErrorKind::Unsupported => {
                return Err(error);
            }
            // The last holder may have removed the file since it was opened here.
            _ if platform::is_removed(&file)? => {}
            _ => return Ok(Some(file)),
        }
    }
}
