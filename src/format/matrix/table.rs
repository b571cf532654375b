//! What every layout comes to: the strategies' labels, and where each payoff is written.

use crate::format::sheet::{Notation, Row, Sheet};
use crate::format::text::excerpt;
use crate::game::Extensive;
use crate::game::extensive::{Builder, table_size};
use crate::{Error, Rational, Result};

/// One payoff as it is written, and its place in the file.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub(super) row: &'a Row,
    pub(super) column: usize,
    pub(super) text: &'a str,
}

/// Finds one player's payoff from the row player's strategy and the column player's.
pub(super) type Payoffs<'a> = Box<dyn Fn(usize, usize) -> Cell<'a> + 'a>;

pub(super) struct Table<'a> {
    /// For each player, a label for each strategy. They are empty where the file has none.
    pub(super) labels: [Vec<String>; 2],
    /// The row player's, and then the column player's unless the game is zero-sum.
    pub(super) payoffs: Vec<Payoffs<'a>>,
}

impl<'a> Cell<'a> {
    pub(super) fn at(row: &'a Row, column: usize) -> Self {
        Self { row, column, text: row.cell(column) }
    }

    pub(super) fn error(&self, sheet: &Sheet<'_>, message: impl Into<String>) -> Error {
        sheet.error(self.row, self.column, message)
    }

    fn parse(&self, sheet: &Sheet<'_>, notation: &Notation) -> Result<Rational> {
        match self.text {
            "" => Err(self.error(sheet, "a payoff is missing; write 0 if it is zero")),
            text => notation.parse(text).map_err(|error| self.error(sheet, error.to_string())),
        }
    }
}

impl<'a> Table<'a> {
    pub(super) fn size(&self) -> [usize; 2] {
        [self.labels[0].len(), self.labels[1].len()]
    }

    fn profiles(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let [rows, columns] = self.size();
        (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell<'a>> {
        let of_player = |payoff: &Payoffs<'a>, (row, column)| payoff(row, column);
        self.payoffs.iter().flat_map(move |p| self.profiles().map(move |at| of_player(p, at)))
    }

    fn notation(&self, sheet: &Sheet<'_>) -> Notation {
        Notation::of(sheet.delimiter(), self.cells().map(|cell| cell.text))
    }

    /// Such as `a 3 by 2 zero-sum matrix`.
    pub(super) fn describe(&self, sheet: &Sheet<'_>) -> Result<String> {
        let [rows, columns] = self.size();
        let mut kind = "zero-sum";
        if let [first, second] = &self.payoffs[..] {
            let notation = self.notation(sheet);
            let sum = |row, column| -> Result<Rational> {
                let own = first(row, column).parse(sheet, &notation)?;
                Ok(own + second(row, column).parse(sheet, &notation)?)
            };
            let constant = sum(0, 0)?;
            kind = if constant.is_zero() { kind } else { "constant-sum" };
            if self.profiles().any(|(r, c)| sum(r, c).is_ok_and(|sum| sum != constant)) {
                kind = "general-sum";
            }
        }
        let digits = rows.to_string();
        let is_vowel =
            digits.starts_with('8') || digits.len() % 3 == 2 && matches!(&digits[..2], "11" | "18");
        Ok(format!("{} {rows} by {columns} {kind} matrix", if is_vowel { "an" } else { "a" }))
    }

    /// The game, in at most `memory` bytes.
    pub(super) fn build(self, sheet: &Sheet<'_>, memory: u64) -> Result<Extensive> {
        let [_, width] = self.size();
        let mut builder = Builder::numbered(String::new(), 2)?.within(memory);
        builder.expect(table_size(&self.size())?, self.size().iter().sum())?;
        let notation = self.notation(sheet);
        let outcomes = self.profiles().map(|(row, column)| {
            let parse = |payoff: &Payoffs<'_>| payoff(row, column).parse(sheet, &notation);
            let first = parse(&self.payoffs[0])?;
            let second = self.payoffs.get(1).map_or_else(|| Ok(-&first), parse)?;
            builder.add_outcome(&[first, second])
        });
        let outcomes: Vec<u32> = outcomes.collect::<Result<_>>()?;
        self.refuse_summaries(sheet, |row, column| {
            &builder.outcome(outcomes[row * width + column])[0]
        })?;
        builder.push_table(self.labels.into(), |at| outcomes[at[0] * width + at[1]])?;
        Ok(builder.finish())
    }

    fn refuse_summaries<'b>(
        &self,
        sheet: &Sheet<'_>,
        payoff: impl Fn(usize, usize) -> &'b Rational,
    ) -> Result<()> {
        let [height, width] = self.size();
        let message = |line: &str, label: &str| {
            format!(
                "the {line} `{}` sums up the others; delete it, or rename it if it is a strategy",
                excerpt(label)
            )
        };
        if is_summary(&self.labels[0], width, &payoff) {
            let row = self.payoffs[0](height - 1, 0).row;
            return Err(sheet.error(row, 0, message("row", &self.labels[0][height - 1])));
        }
        if is_summary(&self.labels[1], height, |column, row| payoff(row, column)) {
            let cell = self.payoffs[0](0, width - 1);
            return Err(cell.error(sheet, message("column", &self.labels[1][width - 1])));
        }
        Ok(())
    }
}

/// Whether the last line is labelled as the total, least or most of the others, and is that.
fn is_summary<'a>(
    labels: &[String],
    length: usize,
    payoff: impl Fn(usize, usize) -> &'a Rational,
) -> bool {
    let last = labels.len() - 1;
    let label = labels[last].to_lowercase();
    let has = |words: &[&str]| {
        label.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
    };
    let (total, least, most) = (
        has(&["total", "totals", "sum"]),
        has(&["min", "minimum", "minima"]),
        has(&["max", "maximum", "maxima"]),
    );
    last >= 2
        && (0..length).all(|at| {
            let (others, stated) = ((0..last).map(|line| payoff(line, at)), payoff(last, at));
            (total && others.clone().sum::<Rational>() == *stated)
                || (least && others.clone().min() == Some(stated))
                || (most && others.max() == Some(stated))
        })
}
