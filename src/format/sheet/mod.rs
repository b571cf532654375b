//! CSV as spreadsheets save it, and labels that stay text when a spreadsheet opens ours.

mod number;

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord};
pub(crate) use number::{Notation, is_number};

use super::text::syntax_error;
use crate::Error;

/// In the order that settles a tie.
const DELIMITERS: [u8; 4] = *b"\t;,|";
/// How much of a file is read to find its delimiter.
const SAMPLE_BYTES: usize = 1 << 18;
/// What makes a spreadsheet take a cell for a formula.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// A CSV file whose delimiter is known.
#[derive(Clone, Copy)]
pub(crate) struct Sheet<'a> {
    file: &'a str,
    text: &'a str,
    /// Where the rows start, after any `sep=` line.
    start: usize,
    delimiter: u8,
}

/// A row with at least one cell that is not blank.
pub(crate) struct Row {
    record: StringRecord,
    offset: usize,
    /// Where each cell starts, in a row that the CSV parser did not read.
    starts: Box<[u32]>,
}

impl Row {
    /// A row whose cells are `parts`, at least one, which are slices of `text`.
    pub(crate) fn of_parts(text: &str, parts: &[&str]) -> Self {
        let start = |part: &&str| (part.as_ptr().addr() - text.as_ptr().addr()) as u32;
        let starts: Box<[u32]> = parts.iter().map(start).collect();
        let cells = parts.iter().map(|part| {
            let part = part.trim();
            part.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(part)
        });
        Self { record: cells.collect(), offset: starts[0] as usize, starts }
    }

    /// Writes `new` in each cell that is `chosen` by its column and text, and counts those.
    pub(crate) fn replace(&mut self, new: &str, chosen: impl Fn(usize, &str) -> bool) -> usize {
        let is_chosen = |column: usize| chosen(column, self.cell(column));
        let count = (0..self.record.len()).filter(|&column| is_chosen(column)).count();
        let cells = self.record.iter().enumerate();
        self.record = cells.map(|(at, old)| if is_chosen(at) { new } else { old }).collect();
        count
    }

    /// Where the row starts in the text, or some blank lines before it.
    pub(crate) fn offset(&self) -> usize {
        self.offset
    }

    /// The cell without its padding; empty past the end of the row.
    pub(crate) fn cell(&self, column: usize) -> &str {
        let cell = self.record.get(column).unwrap_or_default().trim();
        // A space after the delimiter hides the quotes from the CSV parser.
        let padded = self.record.get(column).is_some_and(|raw| raw.starts_with(' '));
        let inside = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        inside.filter(|_| padded).unwrap_or(cell)
    }

    /// The cells, up to the last that is not blank.
    pub(crate) fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.width()).map(|column| self.cell(column))
    }

    /// The number of cells, up to the last that is not blank.
    pub(crate) fn width(&self) -> usize {
        (0..self.record.len()).rfind(|&column| !self.cell(column).is_empty()).map_or(0, |c| c + 1)
    }
}

impl<'a> Sheet<'a> {
    /// Takes the delimiter from Excel's `sep=` line, or else the one that yields most numbers.
    pub(crate) fn new(file: &'a str, text: &'a str) -> Self {
        if let Some((start, delimiter)) = declared_delimiter(text) {
            return Self { file, text, start, delimiter };
        }
        let sample = sample(text);
        let score = |&delimiter: &u8| {
            let (mut numbers, mut split_rows) = (0, 0);
            for row in (Sheet { file, text: sample, start: 0, delimiter }).rows() {
                if row.record.len() > 1 {
                    numbers += row.cells().filter(|cell| is_number(cell)).count();
                    split_rows += 1;
                }
            }
            (numbers, split_rows)
        };
        let found = DELIMITERS.into_iter().rev().filter(|&d| occurs_unquoted(sample, d));
        Self { file, text, start: 0, delimiter: found.max_by_key(score).unwrap_or(b',') }
    }

    /// For a file with a known kind of header: takes the delimiter under which one is found first.
    pub(crate) fn with_header(
        file: &'a str,
        text: &'a str,
        is_header: impl Fn(&Row) -> bool,
    ) -> Option<Self> {
        let choices =
            declared_delimiter(text).map_or(DELIMITERS.map(|d| (0, d)), |declared| [declared; 4]);
        let found = |(start, delimiter)| {
            let sheet = Self { file, text, start, delimiter };
            let header =
                sheet.rows().take_while(|row| row.offset < SAMPLE_BYTES).find(&is_header)?;
            Some((header.offset, sheet))
        };
        choices.into_iter().filter_map(found).min_by_key(|found| found.0).map(|found| found.1)
    }

    pub(crate) fn with_delimiter(file: &'a str, text: &'a str, delimiter: u8) -> Self {
        Self { file, text, start: 0, delimiter }
    }

    pub(crate) fn file(&self) -> &'a str {
        self.file
    }

    pub(crate) fn text(&self) -> &'a str {
        self.text
    }

    /// The text from the start of `upper` to that of `lower`.
    pub(crate) fn between(&self, upper: &Row, lower: &Row) -> &'a str {
        self.text.get(self.start_of(upper)..self.start_of(lower)).unwrap_or_default()
    }

    fn start_of(&self, row: &Row) -> usize {
        let rest = &self.text.as_bytes()[row.offset..];
        row.offset + rest.iter().take_while(|&&byte| byte == b'\n' || byte == b'\r').count()
    }

    pub(crate) fn delimiter(&self) -> u8 {
        self.delimiter
    }

    /// The rows in order, without the empty ones. Titles above a header are the caller's to skip.
    pub(crate) fn rows(&self) -> impl Iterator<Item = Row> + use<'a> {
        let start = self.start;
        let reader = ReaderBuilder::new()
            .delimiter(self.delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(&self.text.as_bytes()[start..]);
        // Rows of any length, read from valid UTF-8 in memory, cannot fail.
        let rows = reader.into_records().map_while(Result::ok).map(move |record| {
            let offset = start + record.position().map_or(0, |at| at.byte() as usize);
            Row { record, offset, starts: Box::default() }
        });
        rows.filter(|row| row.width() > 0)
    }

    /// An error that points at one cell, or at the end of a row that is too short to have it.
    pub(crate) fn error(&self, row: &Row, column: usize, message: impl Into<String>) -> Error {
        if let Some(&start) = row.starts.get(column).or(row.starts.last()) {
            return syntax_error(self.file, self.text, start as usize, message);
        }
        let (bytes, mut offset) = (self.text.as_bytes(), self.start_of(row));
        let (mut passed, mut quoted) = (0, false);
        while passed < column && offset < bytes.len() && (quoted || bytes[offset] != b'\n') {
            quoted ^= bytes[offset] == b'"';
            passed += usize::from(!quoted && bytes[offset] == self.delimiter);
            offset += 1;
        }
        syntax_error(self.file, self.text, offset, message)
    }
}

/// As much of `text` as shows how it is laid out.
pub(crate) fn sample(text: &str) -> &str {
    &text[..text.floor_char_boundary(SAMPLE_BYTES)]
}

/// Whether `delimiter` stands outside the quoted cells. A quote in the middle of a cell opens none.
fn occurs_unquoted(text: &str, delimiter: u8) -> bool {
    let (mut is_quoted, mut may_open) = (false, true);
    text.bytes().any(|byte| {
        let toggles = byte == b'"' && (is_quoted || may_open);
        is_quoted ^= toggles;
        may_open = toggles || byte == b'\n' || DELIMITERS.contains(&byte);
        byte == delimiter && !is_quoted
    })
}

/// The end of a first line such as `sep=;`, and its delimiter.
fn declared_delimiter(text: &str) -> Option<(usize, u8)> {
    let end = text.len() - text.trim_start().split_once('\n')?.1.len();
    let line = text[..end].trim_start().trim_start_matches('"').as_bytes();
    let (key, &delimiter) = (line.get(..4)?, line.get(4)?);
    let fits = delimiter.is_ascii() && !delimiter.is_ascii_alphanumeric() && delimiter != b'\n';
    (key.eq_ignore_ascii_case(b"sep=") && fits).then_some((end, delimiter))
}

/// `label` as one cell of a comma-separated file. An apostrophe keeps it from being a formula.
pub(crate) fn label_cell(label: &str) -> Cow<'_, str> {
    let mut cell = Cow::Borrowed(label);
    if needs_guard(label) {
        cell = format!("'{label}").into();
    }
    if label.contains([',', ';', '\t', '|', '"', '\n', '\r']) {
        cell = format!("\"{}\"", cell.replace('"', "\"\"")).into();
    }
    cell
}

/// The label in a cell that was read: the inverse of [`label_cell`]'s apostrophe.
pub(crate) fn cell_label(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|label| needs_guard(label)).unwrap_or(cell)
}

fn needs_guard(label: &str) -> bool {
    let rest = label.trim_start_matches('\'');
    rest.starts_with(['\t', '\r']) || rest.trim_start().starts_with(FORMULA_STARTS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_survive_a_round_trip_and_never_start_a_formula() {
        for label in ["=1+1", "'=x", "'tis", "-2", "@a;b", "a \"b\", c", "\"q\"", "two\nlines"] {
            let cell = label_cell(label);
            assert!(!cell.trim_start_matches('"').starts_with(FORMULA_STARTS), "{cell}");
            let text = format!("{cell},1\n");
            let row = Sheet::new("f", &text).rows().next().unwrap();
            assert_eq!(cell_label(row.cell(0)), label);
        }
    }

    #[test]
    fn the_delimiter_is_the_one_that_separates_the_numbers() {
        let cases = [
            ("1,5;2,5\n3,5;4,5\n", b';'),
            ("a; b,1,2\nc; d,3,4\n", b','),
            ("Report; 2024\n1,2\n3,4\n", b','),
            ("1,\t2\n3,\t4\n", b','),
            ("1,5\t2\n", b'\t'),
            ("sep=:\n1:2\n", b':'),
            (",\"a;1;2\"\";3;\"\nU,1\n", b','),
            ("Payoffs, 5\" wide\n1;2\n3;4\n", b';'),
        ];
        for (text, delimiter) in cases {
            assert_eq!(Sheet::new("f", text).delimiter(), delimiter, "{text}");
        }
    }
}
