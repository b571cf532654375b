//! Where a run saves: one claimed file, which all the ranks of a cluster write together.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::header::{Digest, Header};
use super::{Checkpoint, writer};
use crate::catalog::{Definition, Origin};
use crate::engine::Engine;
use crate::system::files::{Claim, Target, WritePolicy};
use crate::system::mpi;
use crate::words::format_size;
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
    partial: PathBuf,
    /// `None` on the ranks of a cluster after the first, which holds it for them all.
    claim: Option<Claim>,
}

impl Destination {
    /// Takes a path at which there is no file yet.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(path, &WritePolicy::default())
    }

    /// Takes a path whose file, if there is one, stays until the first save replaces it.
    pub fn replace(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(path, &WritePolicy::new(true))
    }

    /// Takes a path that `policy` allows.
    pub fn new(path: impl AsRef<Path>, policy: &WritePolicy) -> Result<Self> {
        Self::for_all_ranks(|| {
            let target = Target::new(path.as_ref(), Some("out"))?;
            WritePolicy { force: true, ..policy.clone() }.admit(&target)?;
            if !policy.force && target.exists() && Checkpoint::is_at(&target.resolved) {
                return Err(Error::Invalid(format!(
                    "{} already exists; resume it, choose another name, or replace it with ‹force›",
                    target.given.display()
                )));
            }
            policy.claim(target)
        })
    }

    /// Takes the place to which a run resumed from `checkpoint` saves: `out` if that is another
    /// path, and else the checkpoint itself. Call it before [`Run::resume`](crate::train::Run::resume),
    /// or another run's last save could slip in between the two.
    pub fn for_resuming(
        checkpoint: &Path,
        out: Option<&Path>,
        policy: &WritePolicy,
    ) -> Result<Self> {
        let resolved = |path: &Path| path.canonicalize().ok();
        match out.filter(|out| resolved(out) != resolved(checkpoint)) {
            Some(out) => Self::new(out, &policy.clone().with_inputs([checkpoint])),
            None => Self::replace(checkpoint),
        }
    }

    /// Takes the first free name in `folder` among `GAME.cfr`, `GAME-2.cfr` and so on.
    pub fn fresh(folder: impl AsRef<Path>, game: &Definition) -> Result<Self> {
        let stem = match &game.origin {
            Origin::BuiltIn { name } => name.replace('/', "-").into(),
            Origin::File { name, .. } => {
                Path::new(name).file_stem().unwrap_or_default().to_string_lossy()
            }
        };
        Self::for_all_ranks(|| {
            let mut number = 0;
            loop {
                number += 1;
                let suffix = if number == 1 { String::new() } else { format!("-{number}") };
                let path = folder.as_ref().join(format!("{stem}{suffix}.{}", super::EXTENSION));
                let is_free = || path.symlink_metadata().is_err();
                // Another run may finish between the first look and the lock.
                if is_free()
                    && let Some(claim) = Claim::take(Target::new(&path, Some("out"))?)?
                    && is_free()
                {
                    return Ok(claim);
                }
            }
        })
    }

    /// The path, as it was given.
    pub fn path(&self) -> &Path {
        &self.given
    }

    /// Lets the first rank make the claim, and finds now any rank that could not save.
    fn for_all_ranks(claim: impl FnOnce() -> Result<Claim>) -> Result<Self> {
        let claim = mpi::on_first_rank(claim)?;
        let names =
            |own: &Claim| [own.target.given.clone(), own.partial_path()].map(OsString::from);
        let names = mpi::gather(Ok(claim.as_ref().map(names)))?.swap_remove(0);
        let [given, partial] = names.ok_or_else(mpi::out_of_step)?.map(PathBuf::from);
        let destination = Self { given, partial, claim };
        destination.open_partial(|claim, error| claim.target.unwritable(error))?;
        destination.claim.iter().for_each(Claim::remove_partial);
        Ok(destination)
    }

    /// Refuses a disk that cannot hold a new copy of tables of this size.
    pub(crate) fn check_space(&self, bytes: u128) -> Result<()> {
        if bytes >= SPACE_CHECK_BYTES
            && let Some(claim) = &self.claim
            && let Ok(free) = fs4::available_space(claim.folder())
            && u128::from(free) < bytes
        {
            return Err(Error::Failed(format!(
                "{} needs {} but its disk has {} free; make room, choose another place with ‹out›, \
                 or use ‹no_save›",
                self.given.display(),
                format_size(bytes),
                format_size(free)
            )));
        }
        Ok(())
    }

    /// Replaces the file, or else leaves it as it was.
    pub(crate) fn save(&self, header: &Header, engine: &mut dyn Engine) -> Result<Digest> {
        let name = self.given.display().to_string();
        let failed = |error| Error::io(format!("write {name}"))(error);
        let mut write = || {
            let file = self.open_partial(|_, error| failed(error))?;
            let digest = writer::write(&file, &name, header, engine)?;
            let committed = self.claim.as_ref().map_or(Ok(()), Claim::commit);
            mpi::agree(committed.map(|()| digest).map_err(failed))
        };
        write().inspect_err(|_| self.claim.iter().for_each(Claim::remove_partial))
    }

    /// The first rank makes the file, and then the others open it.
    fn open_partial(&self, failed: impl Fn(&Claim, io::Error) -> Error) -> Result<File> {
        let create = |claim: &Claim| claim.create_partial().map_err(|error| failed(claim, error));
        let created = mpi::agree(self.claim.as_ref().map(create).transpose())?;
        let opened = created.map_or_else(|| File::options().write(true).open(&self.partial), Ok);
        mpi::agree(opened.map_err(|error| {
            Error::Invalid(format!(
                "cannot write {}: {error}; give ‹out› a place on a file system that all ranks share",
                self.given.display()
            ))
        }))
    }
}
