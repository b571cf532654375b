//! Convergence as a CSV file.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::Run;
use crate::checkpoint::{Checkpoint, Point};
use crate::system::files::{OutputFile, Target, WritePolicy};
use crate::{Error, Result};

const HEADING: &str = "iteration,seconds,nodes_touched,exploitability";

/// No row of a log is as long as this.
const MAX_ROW_BYTES: u64 = 256;

/// A CSV file with one row for each measurement, written at once so that it can be watched. Under a
/// lock it has one more column, `locked`, which holds 1. In a [cluster](crate::cluster), only one rank
/// should open it.
///
/// ```
/// # use counterfold::{Definition, files::WritePolicy, train::*};
/// # let folder = tempfile::tempdir().expect("a temporary folder");
/// # let path = folder.path().join("log.csv");
/// let mut run = Run::new(&Definition::new("kuhn")?, &Settings::default(), &Limits::default())?;
/// run.train(&Plan::iterations(100), None, &mut ())?;
/// let mut log = ConvergenceLog::open(&path, &WritePolicy::default(), &run)?;
/// run.history().iter().try_for_each(|point| log.write(point))?;
/// # Ok::<(), counterfold::Error>(())
/// ```
#[derive(Debug)]
pub struct ConvergenceLog {
    file: OutputFile,
    row_end: &'static str,
}

impl ConvergenceLog {
    /// Refuses, before a new run is set up, a path that [`open`](Self::open) would refuse for it.
    pub fn check(path: impl AsRef<Path>, policy: &WritePolicy) -> Result<()> {
        policy.admit(&target(path.as_ref(), policy)?)
    }

    /// Starts a log for `run`, or continues the one that it wrote earlier. Rows from after the run's
    /// last save, which a kill leaves, are dropped. Any other file is subject to `policy`.
    pub fn open(path: impl AsRef<Path>, policy: &WritePolicy, run: &Run) -> Result<Self> {
        let target = target(path.as_ref(), policy)?;
        let is_resumed = target.exists() && run.iterations() > 0;
        let earlier = is_resumed.then(|| own_rows(&target.resolved, run)).flatten();
        let force = policy.force || earlier.is_some();
        let mut file = WritePolicy { force, ..policy.clone() }.open(target)?;
        let locked = if run.settings().lock.is_some() { ",locked" } else { "" };
        file.append(format!("{HEADING}{locked}\n").as_bytes())?;
        file.append(earlier.unwrap_or_default().as_bytes())?;
        file.publish()?;
        Ok(Self { file, row_end: row_end(run) })
    }

    /// Adds a row.
    pub fn write(&mut self, point: &Point) -> Result<()> {
        let (nodes, exploitability) = (point.nodes_touched, point.evaluation.exploitability());
        let row = format!("{}{nodes},{exploitability:e}{}", stamp(point), self.row_end);
        self.file.append(row.as_bytes())
    }
}

/// A checkpoint is never meant as a log, even by force.
fn target(path: &Path, policy: &WritePolicy) -> Result<Target> {
    let target = Target::new(path, Some("log"))?;
    WritePolicy { force: true, ..policy.clone() }.admit(&target)?;
    if target.exists() && Checkpoint::is_at(path) {
        let name = path.display();
        return Err(Error::Invalid(format!("{name} is a checkpoint; give ‹log› another name")));
    }
    Ok(target)
}

fn row_end(run: &Run) -> &'static str {
    if run.settings().lock.is_some() { ",1\n" } else { "\n" }
}

/// The start of a row. No other run has the same time, to the nanosecond, at the same iteration.
fn stamp(point: &Point) -> String {
    format!("{},{:.9},", point.iteration, point.seconds)
}

/// The rows up to the run's present iteration, if the file is its log: it holds nothing but rows,
/// and they agree with the run's own history wherever both have a measurement.
fn own_rows(path: &Path, run: &Run) -> Option<String> {
    let mut file = BufReader::new(File::open(path).ok()?);
    let mut next_line = || {
        let mut line = String::new();
        (&mut file).take(MAX_ROW_BYTES).read_line(&mut line).ok().map(|_| line)
    };
    next_line().filter(|line| matches!(line.strip_prefix(HEADING), Some("\n" | ",locked\n")))?;
    let (mut kept, mut has_rows, mut is_recognised) = (String::new(), false, false);
    loop {
        let row = next_line()?;
        row.chars().all(|c| "0123456789,.e-\n".contains(c)).then_some(())?;
        // A kill or a full disk can cut the last row short.
        if !row.ends_with('\n') {
            return (is_recognised || !has_rows).then_some(kept);
        }
        has_rows = true;
        let cells: Vec<_> = row.trim_end().split(',').collect();
        let [iteration, seconds, nodes, exploitability] = *cells.first_chunk()?;
        let iteration: u64 = iteration.parse().ok()?;
        if let Ok(index) = run.history().binary_search_by_key(&iteration, |point| point.iteration) {
            row.starts_with(&stamp(&run.history()[index])).then_some(())?;
            is_recognised = true;
        }
        if iteration <= run.iterations() {
            // The first release wrote table entries here, and nothing of a lock.
            let nodes = run.trainer.nodes_after(iteration).or(nodes.parse().ok())?;
            kept += &format!("{iteration},{seconds},{nodes},{exploitability}{}", row_end(run));
        }
    }
}
