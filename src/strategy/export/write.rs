//! The text of strategy files.

use std::io::{self, Write};
use std::path::Path;

use serde_json::Value;

use super::row::{Row, RowFigures};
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

/// What a file holds, and how.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub format: Format,
    /// Whether the numbers are 32-bit, and so need fewer digits to come back exactly.
    pub is_narrow: bool,
    pub has_values: bool,
    /// Whether it has each hand's weight and equity.
    pub has_hands: bool,
}

pub(super) struct Writer<'a> {
    layout: Layout,
    /// The cell that ends the first row of a CSV file.
    game: String,
    rows: u64,
    out: &'a mut dyn Write,
    line: Vec<u8>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(
        layout: Layout,
        heading: Heading,
        out: &'a mut dyn Write,
    ) -> io::Result<Self> {
        let values = if layout.has_values { "value," } else { "" };
        let hands = if layout.has_hands { "weight,equity," } else { "" };
        match layout.format {
            Format::Csv => writeln!(out, "player,infoset,action,probability,{values}{hands}game")?,
            Format::Json => {
                writeln!(out, "{{")?;
                for (key, value) in heading.to_json() {
                    writeln!(out, "  \"{key}\": {value},")?;
                }
                write!(out, "  \"strategy\": [")?;
            }
        }
        Ok(Self { layout, game: game_cell(heading), rows: 0, out, line: Vec::new() })
    }

    /// Gives the number of information sets written so far.
    pub(super) fn row(&mut self, row: &Row) -> io::Result<u64> {
        self.line.clear();
        match self.layout.format {
            Format::Json => self.json(row)?,
            Format::Csv => self.csv(row)?,
        }
        self.out.write_all(&self.line)?;
        self.rows += 1;
        Ok(self.rows)
    }

    pub(super) fn finish(self) -> io::Result<u64> {
        if self.layout.format == Format::Json {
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
        self.list(Some(row.probabilities))?;
        let RowFigures { values, error, weight, equity } = row.figures;
        if self.layout.has_values {
            self.line.extend(b",\"values\":");
            self.list(values)?;
        }
        let hands = [("weight", weight), ("equity", equity)].into_iter();
        let hands = hands.take(if self.layout.has_hands { 2 } else { 0 });
        for (key, figure) in hands.chain((error > 0.0).then_some(("value_error", Some(error)))) {
            write!(self.line, ",\"{key}\":")?;
            self.number(figure)?;
        }
        self.line.write_all(b"}")
    }

    fn list(&mut self, numbers: Option<&[f64]>) -> io::Result<()> {
        let Some(numbers) = numbers else { return self.line.write_all(b"null") };
        for (index, &number) in numbers.iter().enumerate() {
            self.line.push(if index == 0 { b'[' } else { b',' });
            self.number(Some(number))?;
        }
        self.line.write_all(b"]")
    }

    fn csv(&mut self, row: &Row) -> io::Result<()> {
        let (key, RowFigures { values, weight, equity, .. }) = (label_cell(row.key), row.figures);
        let count =
            1 + usize::from(self.layout.has_values) + 2 * usize::from(self.layout.has_hands);
        for (index, (action, &probability)) in row.actions.iter().zip(row.probabilities).enumerate()
        {
            write!(self.line, "{},{key},{},", row.player + 1, label_cell(action))?;
            for &cell in &[Some(probability), values.map(|all| all[index]), weight, equity][..count]
            {
                if cell.is_some() {
                    self.number(cell)?;
                }
                self.line.push(b',');
            }
            writeln!(self.line, "{}", std::mem::take(&mut self.game))?;
        }
        Ok(())
    }

    fn number(&mut self, number: Option<f64>) -> serde_json::Result<()> {
        match self.layout.is_narrow {
            true => serde_json::to_writer(&mut self.line, &number.map(|number| number as f32)),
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
