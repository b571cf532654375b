//! Where commands print: results on standard output, everything else on standard error. In a
//! cluster, only the first rank does.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use clap::CommandFactory;
use counterfold::words::Columns;
use counterfold::{Error, Result, cluster, setting};
use serde::Serialize;

use super::printable::Printable;

// Exit statuses.
pub(crate) const FAILED: u8 = 1;
pub(crate) const BAD_INPUT: u8 = 2;
pub(crate) const INTERRUPTED: u8 = 130;

/// Standard output, in the form that the user chose.
pub(crate) struct Output {
    /// Whether `--json` was given.
    pub json: bool,
}

impl Output {
    /// Prints the command's one result: `document` under `--json`, and else `text()`.
    pub(crate) fn result(
        &self,
        document: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> Result<()> {
        if !self.json {
            return self.text(&text());
        }
        self.stream(|out| {
            serde_json::to_writer_pretty(&mut *out, document)?;
            writeln!(out)
        })
    }

    /// Prints `text`, ending its last line.
    pub(crate) fn text(&self, text: &str) -> Result<()> {
        self.stream(|out| writeln!(out, "{}", text.strip_suffix('\n').unwrap_or(text)))
    }

    /// Lets `write` print.
    pub(crate) fn stream(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        print(|out| write(&mut Printable(out)))
    }

    /// Prints text of our own that holds colours, and so must hold nothing of the user's.
    pub(crate) fn coloured(&self, text: &str) -> Result<()> {
        print(|out| out.write_all(text.as_bytes()))
    }
}

/// A reader that has gone, as `head` does, is not a failure.
fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if !cluster::is_first() {
        return Ok(());
    }
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.map_err(Error::io("write the output")),
    }
}

/// Prints a line on standard error. If that is closed there is nobody left to tell.
pub(crate) fn note(message: impl Display) {
    if cluster::is_first() {
        let line = with_flags(&format!("{message}\n"));
        let _ = Printable(BufWriter::new(io::stderr())).write_all(line.as_bytes());
    }
}

/// Spells the settings in a message of the library as flags. Text that names no flag is a user's.
pub(crate) fn with_flags(message: &str) -> String {
    setting::spell(message, |name, value| {
        let (flag, commands) = (name.replace('_', "-"), super::Cli::command());
        let mut options = commands.get_subcommands().flat_map(clap::Command::get_arguments);
        let short = options.find(|option| option.get_long() == Some(&flag))?.get_short();
        let flag = short.map_or(format!("--{flag}"), |letter| format!("-{letter}"));
        Some(value.map_or(flag.clone(), |value| format!("`{flag} {value}`")))
    })
}

/// Whether there is a terminal to draw progress bars on.
pub(crate) fn shows_progress() -> bool {
    cluster::is_first() && io::stderr().is_terminal()
}

/// Lays out rows of cells in columns aligned on the left.
pub(crate) fn columns<Row: AsRef<[String]>>(rows: &[Row]) -> String {
    let layout = Columns::fit(rows);
    rows.iter().map(|row| format!("{}\n", layout.line(row.as_ref(), "  ").trim_end())).collect()
}
