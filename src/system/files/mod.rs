//! The one rule for writing files, and the one atomic write.
//!
//! No write replaces a file unless it is forced, and none replaces an input of the same job, under
//! any name. A file appears whole or not at all. Pipes and devices are only written to.
//!
//! ```
//! use counterfold::files::WritePolicy;
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("notes.txt");
//!
//! let policy = WritePolicy::default();
//! policy.create(&path)?.write_all(b"first")?;
//! assert!(policy.create(&path).is_err());
//! WritePolicy::new(true).create(&path)?.write_all(b"second")?;
//! assert!(WritePolicy::new(true).with_inputs([&path]).create(&path).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod claim;
mod target;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub(crate) use claim::Claim;
pub(crate) use target::Target;

use crate::{Error, Result};

/// Which existing files a write may replace. By default, none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct WritePolicy {
    /// Whether to replace a file that exists.
    pub force: bool,
    /// The files that the job needs. They are never replaced, whatever name leads to them.
    pub inputs: Vec<PathBuf>,
}

impl WritePolicy {
    /// A policy with no inputs.
    pub fn new(force: bool) -> Self {
        Self { force, inputs: Vec::new() }
    }

    /// Adds to the inputs.
    #[must_use]
    pub fn with_inputs(mut self, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.inputs.extend(inputs.into_iter().map(|input| input.as_ref().to_owned()));
        self
    }

    /// Refuses now a path that [`create`](Self::create) would refuse by the rule. It writes nothing.
    pub fn check(&self, path: impl AsRef<Path>) -> Result<()> {
        self.admit(&Target::new(path.as_ref(), Some("out"))?)
    }

    /// Starts a file. Until that is written or dropped, no other job can take its name.
    pub fn create(&self, path: impl AsRef<Path>) -> Result<OutputFile> {
        self.open(Target::new(path.as_ref(), Some("out"))?)
    }

    pub(crate) fn open(&self, target: Target) -> Result<OutputFile> {
        let name = target.given.display().to_string();
        if target.is_stream() {
            self.admit(&target)?;
            return Ok(OutputFile { name, file: target.open_stream()?, claim: None });
        }
        let claim = self.claim(target)?;
        let file = claim.create_partial().map_err(|error| claim.target.unwritable(error))?;
        Ok(OutputFile { name, file, claim: Some(claim) })
    }

    pub(crate) fn claim(&self, target: Target) -> Result<Claim> {
        self.admit(&target)?;
        let claim = Claim::take(target.clone())?.ok_or_else(|| {
            Error::Invalid(format!(
                "{} is locked: another run is writing it; stop that run or choose another file",
                target.given.display()
            ))
        })?;
        // Another job may have finished between the first look and the lock.
        self.admit(&target).map(|()| claim)
    }

    pub(crate) fn admit(&self, target: &Target) -> Result<()> {
        let (name, setting) = (target.given.display(), target.setting.unwrap_or("out"));
        if let Some(input) = self.inputs.iter().find(|input| target.is_same_file(input)) {
            return Err(Error::Invalid(format!(
                "‹{setting}› would write over {}, which is being read or written; give it another name",
                input.display()
            )));
        }
        if !self.force && target.exists() {
            return Err(Error::Invalid(format!(
                "{name} already exists; give ‹{setting}› another name, or replace it with ‹force›"
            )));
        }
        Ok(())
    }
}

/// A file that has been started. If it is dropped unwritten, it leaves nothing behind.
#[derive(Debug)]
pub struct OutputFile {
    name: String,
    file: File,
    /// `None` for a pipe or a device.
    claim: Option<Claim>,
}

impl OutputFile {
    /// Lets `fill` write the contents, and puts the file in place if that succeeds.
    pub fn write<T>(mut self, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let mut out = BufWriter::new(&self.file);
        let value = match fill(&mut out) {
            Err(Error::Io { action, source }) if action.starts_with("write") => {
                Err(self.failed(source))
            }
            outcome => outcome,
        }?;
        out.flush().map_err(|error| self.failed(error))?;
        drop(out);
        self.publish().map(|()| value)
    }

    /// The same, for contents that are at hand.
    pub fn write_all(mut self, contents: &[u8]) -> Result<()> {
        self.append(contents)?;
        self.publish()
    }

    /// The hidden files that exist meanwhile. A program that exits on a signal should remove them;
    /// otherwise the next write to the same name does.
    pub fn temporary_files(&self) -> Vec<PathBuf> {
        self.claim.iter().flat_map(|claim| [claim.partial_path(), claim.lock_path()]).collect()
    }

    /// Whether it is a terminal, which would obey any escape codes in the contents.
    pub fn is_terminal(&self) -> bool {
        io::IsTerminal::is_terminal(&self.file)
    }

    pub(crate) fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|error| self.failed(error))
    }

    /// Puts the file in place. It stays claimed, and can still be appended to.
    pub(crate) fn publish(&mut self) -> Result<()> {
        let Some(claim) = &self.claim else { return Ok(()) };
        self.file.sync_all().and_then(|()| claim.commit()).map_err(|error| self.failed(error))
    }

    fn failed(&self, error: io::Error) -> Error {
        Error::io(format!("write {}", self.name))(error)
    }
}
