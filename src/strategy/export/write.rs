//! The text of strategy files.

use std::io::{self, Write};
use std::path::Path;

use serde_json::Value;

use super::row::Row;
use crate::format::sheet::label_cell;
use crate::strategy_file::Heading;
use crate::{Error, Result};

/// A CSV file leaves out a game file's text past this size, which a spreadsheet's cell cannot hold.
const MAX_SOURCE_IN_A_CELL: usize = 16_000;

/// The formats of strategy files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// An object with `game` and `strategy`, a list of `{player, infoset, actions, probabilities}`.
    Json,
    /// The columns `player,infoset,action,probability,game`, with a row for each action.
    Csv,
}

impl Format {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "json" => Ok(Self::Json),
            Some(extension) if extension == "csv" => Ok(Self::Csv),
            _ => Err(Error::Invalid(format!(
                "{}: an export's name ends in .json or .csv",
                path.display()
            ))),
        }
    }
}

pub(super) struct Writer<'a> {
    format: Format,
    /// Whether the numbers are 32-bit, and so need fewer digits to come back exactly.
    is_narrow: bool,
    /// The cell that ends the first row of a CSV file.
    game: String,
    rows: u64,
    out: &'a mut dyn Write,
    line: Vec<u8>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(
        format: Format,
        heading: Heading,
        is_narrow: bool,
        out: &'a mut dyn Write,
    ) -> io::Result<Self> {
        match format {
            Format::Csv => writeln!(out, "player,infoset,action,probability,game")?,
            Format::Json => {
                writeln!(out, "{{")?;
                for (key, value) in heading.to_json() {
                    writeln!(out, "  \"{key}\": {value},")?;
                }
                write!(out, "  \"strategy\": [")?;
            }
        }
        Ok(Self { format, is_narrow, game: game_cell(heading), rows: 0, out, line: Vec::new() })
    }

    /// Gives the number of information sets written so far.
    pub(super) fn row(&mut self, row: &Row) -> io::Result<u64> {
        self.line.clear();
        match self.format {
            Format::Json => self.json(row)?,
            Format::Csv => self.csv(row)?,
        }
        self.out.write_all(&self.line)?;
        self.rows += 1;
        Ok(self.rows)
    }

    pub(super) fn finish(self) -> io::Result<u64> {
        if self.format == Format::Json {
            writeln!(self.out, "\n  ]\n}}")?;
        }
        Ok(self.rows)
    }

    fn json(&mut self, row: &Row) -> io::Result<()> {
        let comma = if self.rows > 0 { "," } else { "" };
        write!(self.line, "{comma}\n    {{\"player\":{},\"infoset\":", row.player + 1)?;
        serde_json::to_writer(&mut self.line, row.key)?;
        self.line.extend(b",\"actions\":");
        serde_json::to_writer(&mut self.line, row.actions)?;
        self.line.extend(b",\"probabilities\":");
        for (index, &probability) in row.probabilities.iter().enumerate() {
            self.line.push(if index == 0 { b'[' } else { b',' });
            self.number(probability)?;
        }
        self.line.write_all(b"]}")
    }

    fn csv(&mut self, row: &Row) -> io::Result<()> {
        let key = label_cell(row.key);
        for (action, &probability) in row.actions.iter().zip(row.probabilities) {
            write!(self.line, "{},{key},{},", row.player + 1, label_cell(action))?;
            self.number(probability)?;
            writeln!(self.line, ",{}", std::mem::take(&mut self.game))?;
        }
        Ok(())
    }

    fn number(&mut self, number: f64) -> serde_json::Result<()> {
        match self.is_narrow {
            true => serde_json::to_writer(&mut self.line, &(number as f32)),
            false => serde_json::to_writer(&mut self.line, &number),
        }
    }
}

/// The game's name where that says all, and else the JSON format's heading.
fn game_cell(mut heading: Heading) -> String {
    heading.source.take_if(|source| source.len() > MAX_SOURCE_IN_A_CELL);
    let keys = heading.to_json();
    let text = if keys.len() == 1 {
        heading.game.unwrap_or_default()
    } else {
        Value::Object(keys).to_string()
    };
    label_cell(&text).into_owned()
}
