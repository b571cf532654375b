//! Convergence as a CSV file.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use crate::checkpoint::{Checkpoint, Point};
use crate::{Error, Result};

const HEADING: &str = "iteration,seconds,nodes_touched,exploitability\n";

/// A file with one row for each measurement, written at once so that it can be watched.
pub(crate) struct ConvergenceLog {
    name: String,
    file: File,
}

impl ConvergenceLog {
    /// Starts the file for a run that has done `iterations`. The rows of an earlier log are kept up
    /// to that iteration, so a resumed run continues its own log even after a kill.
    pub(crate) fn open(path: &Path, iterations: u64) -> Result<Self> {
        let name = path.display().to_string();
        if path.is_file() && Checkpoint::is_at(path) {
            return Err(Error::Invalid(format!("{name} is a checkpoint; give --log another name")));
        }
        let start = || {
            let mut file = File::options().append(true).create(true).open(path)?;
            let kept = if path.is_file() { bytes_to_keep(path, iterations) } else { 0 };
            if path.is_file() {
                File::options().write(true).open(path)?.set_len(kept)?;
            }
            if kept == 0 {
                file.write_all(HEADING.as_bytes())?;
            }
            Ok(file)
        };
        let file = start().map_err(|error: std::io::Error| {
            Error::Invalid(format!("cannot write {name}: {error}; give --log another place"))
        })?;
        Ok(Self { name, file })
    }

    pub(crate) fn write(&mut self, point: &Point) -> Result<()> {
        let Point { iteration, seconds, nodes_touched, evaluation } = point;
        let exploitability = evaluation.exploitability();
        let row = format!("{iteration},{seconds:.9},{nodes_touched},{exploitability:e}\n");
        self.file.write_all(row.as_bytes()).map_err(Error::io(format!("write {}", self.name)))
    }
}

/// The length of the heading and the whole rows up to `iterations`, if the file is a log.
fn bytes_to_keep(path: &Path, iterations: u64) -> u64 {
    let Some(file) = File::open(path).ok().filter(|_| iterations > 0) else { return 0 };
    let (mut lines, mut line, mut kept) = (BufReader::new(file), String::new(), 0);
    let is_earlier = |row: &str| {
        let iteration = row.split(',').next().and_then(|cell| cell.parse::<u64>().ok());
        row.ends_with('\n') && iteration.is_some_and(|iteration| iteration <= iterations)
    };
    while lines.read_line(&mut line).is_ok()
        && (if kept == 0 { line == HEADING } else { is_earlier(&line) })
    {
        kept += line.len() as u64;
        line.clear();
    }
    kept
}
