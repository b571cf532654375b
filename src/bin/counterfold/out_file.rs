//! The file that a command writes, which appears whole or not at all.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use counterfold::files::WritePolicy;
use counterfold::{Error, Result};

use super::printable::Printable;
use super::signals;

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

/// The option that goes with every `--out`.
#[derive(clap::Args)]
pub(crate) struct Force {
    /// Let --out replace a file that exists
    #[arg(long)]
    pub force: bool,
}

impl Force {
    /// Refuses `path` before any work is done, if the command may not write it.
    pub(crate) fn allow<'a>(&self, path: &'a Path, inputs: Vec<PathBuf>) -> Result<OutFile<'a>> {
        let policy = WritePolicy::new(self.force).with_inputs(inputs);
        policy.check(path).map(|()| OutFile { path, policy })
    }
}

pub(crate) struct OutFile<'a> {
    pub path: &'a Path,
    pub policy: WritePolicy,
}

impl OutFile<'_> {
    pub(crate) fn write<T>(&self, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        // Opening a pipe waits for its reader, and a signal must still end that wait.
        let start = || self.policy.create(self.path);
        let is_stream = self.path.exists() && !self.path.is_file();
        let file = if is_stream { start() } else { signals::with_removal_on_stop(start) }?;
        if file.is_terminal() {
            file.write(|out| fill(&mut Printable(out)))
        } else {
            file.write(fill)
        }
    }

    pub(crate) fn write_text(&self, text: &str) -> Result<()> {
        self.write(|out| out.write_all(text.as_bytes()).map_err(Error::io("write")))
    }
}
