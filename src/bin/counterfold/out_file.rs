//! The file that a command writes, which appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::signals;
use crate::{Error, Result};

/// The format that `--format` gives, or else the one that the extension of `path` names.
pub(crate) fn format_of<F: ValueEnum>(path: &Path, given: Option<F>) -> Result<F> {
    let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
    given.or_else(|| F::from_str(extension, true).ok()).ok_or_else(|| {
        let formats = F::value_variants().iter().filter_map(ValueEnum::to_possible_value);
        let names: Vec<String> = formats.map(|format| format.get_name().to_owned()).collect();
        Error::Invalid(format!(
            "cannot tell the format of {}; end its name in one of .{}, or give --format",
            path.display(),
            names.join(", .")
        ))
    })
}

/// Whether two paths name one file, which need not exist yet.
pub(crate) fn is_same_file(first: &Path, second: &Path) -> bool {
    let resolve = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    resolve(first).is_some_and(|first| Some(first) == resolve(second))
}

/// Writes `path` by way of a temporary file beside it. It may not be `source`, the command's input.
pub(crate) fn write_file(
    path: &Path,
    source: &str,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let name = path.display();
    let failure = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound
        | io::ErrorKind::PermissionDenied
        | io::ErrorKind::IsADirectory
        | io::ErrorKind::NotADirectory => {
            Error::Invalid(format!("cannot write {name}: {}; choose another --out", error.kind()))
        }
        _ => Error::io(format!("write {name}"))(error),
    };
    let fill = |file: &File| {
        let mut out = BufWriter::new(file);
        match write(&mut out) {
            Err(Error::Io { source, .. }) => Err(failure(source)),
            outcome => outcome.and_then(|()| out.flush().map_err(failure)),
        }
    };
    let real = fs::canonicalize(path).unwrap_or_else(|_| PathBuf::from(path));
    if fs::canonicalize(source).is_ok_and(|source| source == real) {
        return Err(Error::Invalid(format!("{name} is the file being read; choose another --out")));
    }
    // A device or a pipe must be written, not replaced.
    if path.exists() && !path.is_file() {
        return fill(&File::create(path).map_err(failure)?);
    }
    let folder = real.parent().unwrap_or(Path::new("."));
    let partial = signals::with_removal_on_stop(|| {
        tempfile::Builder::new().make_in(folder, |path| File::create_new(path)).map_err(failure)
    })?;
    fill(partial.as_file())?;
    partial.as_file().sync_all().map_err(failure)?;
    partial.persist(&real).map(drop).map_err(|error| failure(error.error))
}
