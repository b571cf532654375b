//! Where a run saves, and which paths it may take.

use std::path::Path;

use super::Checkpoint;
use super::header::{Digest, Header};
use super::writer::SharedFile;
use crate::catalog::{Definition, Origin};
use crate::engine::Engine;
use crate::system::files::{Claim, Target, WritePolicy};
use crate::words::format_size;
use crate::{Error, Result};

/// Free space is checked only for tables at least this large, since some file systems report none.
const SPACE_CHECK_BYTES: u128 = 1 << 20;

/// A checkpoint's path, locked against other runs until this is dropped.
///
/// Saves go to `.NAME.partial` and are renamed into place. The lock is on `.NAME.lock`, which the
/// system releases however the process ends. The next run takes over what a kill leaves of both.
#[derive(Debug)]
pub struct Destination(SharedFile);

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
        Self::claimed(|| {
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
        Self::claimed(|| {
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
        &self.0.given
    }

    fn claimed(claim: impl FnOnce() -> Result<Claim>) -> Result<Self> {
        SharedFile::new(claim).map(Self)
    }

    /// Refuses a disk that cannot hold a new copy of tables of this size.
    pub(crate) fn check_space(&self, bytes: u128) -> Result<()> {
        if bytes >= SPACE_CHECK_BYTES
            && let Some(claim) = &self.0.claim
            && let Ok(free) = fs4::available_space(claim.folder())
            && u128::from(free) < bytes
        {
            return Err(Error::Failed(format!(
                "{} needs {} but its disk has {} free; make room, choose another place with ‹out›, \
                 or use ‹no_save›",
                self.path().display(),
                format_size(bytes),
                format_size(free)
            )));
        }
        Ok(())
    }

    /// Replaces the file, or else leaves it as it was.
    pub(crate) fn save(&self, header: &Header, engine: &mut dyn Engine) -> Result<Digest> {
        self.0.save(header, engine)
    }
}
