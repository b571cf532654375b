//! Tells a sheet's payoffs from its titles and labels, and refuses where that would be a guess.

use rustc_hash::FxHashSet;

use super::pairs::is_pair;
use super::table::{Cell, Table};
use crate::format::sheet::{Notation, Row, Sheet, cell_label, is_number};
use crate::format::text::excerpt;
use crate::{Error, Rational, Result};

/// What programs write for a payoff that they lack. A column of these is no column of notes.
const MISSING_WORDS: [&str; 9] =
    ["nan", "na", "n/a", "null", "none", "inf", "infinity", "true", "false"];

/// Headings of a first column that holds labels, even if they are numbers.
const CORNER_WORDS: [&str; 9] =
    ["row", "rows", "strategy", "strategies", "action", "index", "id", "name", "label"];

/// A first cell that marks the first row and column as labels beyond doubt.
pub(super) const CORNER: &str = "row\\column";

/// Where a block of numbers lies in a sheet.
pub(super) struct Grid<'a> {
    /// Titles and headers.
    pub(super) above: &'a [Row],
    /// The rows of payoffs: at least one.
    pub(super) rows: &'a [Row],
    /// The columns of payoffs: at least one.
    pub(super) columns: Vec<usize>,
    /// The row of labels, and how far left of their columns they stand: R leaves out the corner.
    header: Option<(&'a Row, usize)>,
    pub(super) label_column: Option<usize>,
    /// The other columns of words, which are notes.
    pub(super) word_columns: Vec<usize>,
}

impl<'a> Grid<'a> {
    /// `rows` is not empty.
    pub(super) fn find(sheet: &Sheet<'_>, rows: &'a [Row]) -> Result<Self> {
        let Some(first) = first_row_of_numbers(rows) else {
            let last = &rows[rows.len() - 1];
            let column = last.width().saturating_sub(1);
            let message = format!(
                "found no payoffs, and `{}` is none; a matrix has a plain number or a pair such as \
                 (3, 0) in each cell, with commas, semicolons, tabs or spaces between the cells",
                excerpt(last.cell(column))
            );
            return Err(sheet.error(last, column, message));
        };
        let (above, mut rows) = rows.split_at(first);
        if let Some(row) = rows.iter().find(|row| !row.cells().any(is_number)) {
            return Err(Self::no_payoffs(sheet, row));
        }
        let all_used = used_columns(rows);
        let width = all_used[all_used.len() - 1] + 1;
        let mut header = header_of_words(above, &all_used);
        let (mut word_columns, used): (Vec<usize>, Vec<usize>) =
            all_used.iter().partition(|&&column| column > all_used[0] && is_notes(rows, column));
        header = header.or_else(|| header_of_words(above, &used));
        // Under a header that marks them, the labels may be any mix of words and numbers.
        let is_settled = !rows[0].cell(used[0]).is_empty()
            && header.is_some_and(|header| marks_labels(header.cell(used[0]), rows, used[0]));
        let numeric_header =
            !is_settled && rows.len() > 1 && used.len() > 1 && heads_numbers(sheet, rows, &used)?;
        if numeric_header && (header.is_none() || rows[0].cell(used[0]).is_empty()) {
            (header, rows) = (Some(&rows[0]), &rows[1..]);
        }
        let all_words = rows.iter().all(|row| !is_number(row.cell(used[0])));
        let shift = header.map_or(0, |row| {
            let lacks_corner = row.width() + 1 == width && !word_columns.contains(&(width - 1));
            usize::from(lacks_corner && !row.cell(0).is_empty())
        });
        let marked = header.is_some_and(|header| {
            numeric_header || marks_labels(header.cell(used[0]), rows, used[0])
        });
        let labelled = used.len() > 1 && (all_words || marked);
        let columns = used[usize::from(labelled)..].to_vec();
        let mut label_column = labelled.then_some(used[0]);
        // Words are better labels than an index, or than a player's name beside the first row.
        let has_labels = |column: usize| rows.iter().all(|row| !row.cell(column).is_empty());
        let is_poor = |column: usize| !all_words || !has_labels(column);
        let better = word_columns.iter().position(|&column| {
            has_labels(column) && label_column.is_none_or(|c| is_poor(c) && column < columns[0])
        });
        if let Some(place) = better {
            label_column = Some(word_columns.remove(place));
        }
        let header = header.map(|row| (row, if labelled { shift } else { 0 }));
        Ok(Self { above, rows, columns, header, label_column, word_columns })
    }

    pub(super) fn no_payoffs(sheet: &Sheet<'_>, row: &Row) -> Error {
        let column = row.cells().position(|cell| !cell.is_empty()).unwrap_or(0);
        let cell = excerpt(row.cell(column));
        let message =
            format!("the row of `{cell}` has no payoffs; fill them in, or delete the row");
        sheet.error(row, column, message)
    }

    /// The corner of a header of numbers, if only a `/` in it showed that they are labels.
    pub(super) fn doubtful_corner(&self) -> Option<&str> {
        let header = self.header.filter(|(row, _)| row.cells().any(is_number))?.0;
        Some(header.cell(self.label_column?)).filter(|corner| corner.contains('/'))
    }

    /// The same grid, if the row that such a corner starts is payoffs after all.
    pub(super) fn without_doubtful_header(self, rows: &'a [Row]) -> Self {
        let has_header = self.doubtful_corner().is_none();
        if has_header {
            self
        } else {
            Self { rows: &rows[self.above.len()..], header: None, ..self }
        }
    }

    /// The grid as a zero-sum matrix, if it is a whole one.
    pub(super) fn checked(mut self, sheet: &Sheet<'_>) -> Result<Table<'a>> {
        self.check_words(sheet)?;
        self.check_diagonal(sheet)?;
        self.add_headed_columns();
        self.check_widths(sheet)?;
        if sheet.delimiter() == b',' && self.cells().all(|cell| cell.contains(',')) {
            let message = match self.cells().all(is_pair) {
                true => {
                    "every cell has a comma, which could mark decimals, thousands or a pair of \
                         payoffs; write numbers with no comma, or for pairs add ‹bimatrix›"
                }
                false => {
                    "every cell has a comma, which could mark decimals or thousands; write \
                          numbers with no comma"
                }
            };
            return Err(sheet.error(&self.rows[0], self.columns[0], message));
        }
        Ok(self.table(&self.columns))
    }

    /// The matrix in some of the columns.
    pub(super) fn table(&self, columns: &[usize]) -> Table<'a> {
        let labels = [self.row_labels(), self.labels_of(columns)];
        let (rows, columns) = (self.rows, columns.to_vec());
        let payoffs = move |row: usize, column: usize| Cell::at(&rows[row], columns[column]);
        Table { labels, payoffs: vec![Box::new(payoffs)] }
    }

    /// Words are notes only beside the payoffs, and only if the labels alone tell the rows apart.
    fn check_words(&self, sheet: &Sheet<'_>) -> Result<()> {
        let payoffs = self.columns[0]..self.columns[self.columns.len() - 1];
        let inner =
            self.word_columns.iter().chain(&self.label_column).find(|c| payoffs.contains(c));
        let labels = self.row_labels();
        let are_distinct = labels.iter().collect::<FxHashSet<_>>().len() == labels.len();
        let needed =
            self.word_columns.first().filter(|_| !are_distinct && self.label_column.is_some());
        inner.or(needed).map_or(Ok(()), |&column| {
            let message = "this column holds words, not payoffs; give each row one label of its own \
                           in the first column, and put any notes last";
            Err(sheet.error(&self.rows[0], column, message))
        })
    }

    fn check_diagonal(&self, sheet: &Sheet<'_>) -> Result<()> {
        let is_blank = |(row, &column): (&Row, &usize)| row.cell(column).is_empty();
        if self.rows.len() != self.columns.len()
            || !self.rows.iter().zip(&self.columns).all(is_blank)
        {
            return Ok(());
        }
        let message = "the diagonal is empty; write what a strategy gets against itself, which in \
                       a symmetric game is the payoff of an even match";
        Err(sheet.error(&self.rows[0], self.columns[0], message))
    }

    /// Whether `column` holds labels or notes.
    fn is_text(&self, column: usize) -> bool {
        self.label_column == Some(column) || self.word_columns.contains(&column)
    }

    /// A column with a label and no payoffs is a mistake to report, not an empty column to drop.
    fn add_headed_columns(&mut self) {
        let Some((header, shift)) = self.header else { return };
        let is_headed = |&column: &usize| !header.cell(column - shift).is_empty();
        let headed = (self.columns[0]..header.width()).filter(is_headed);
        self.columns.extend(headed.filter(|&column| !self.is_text(column)).collect::<Vec<_>>());
        self.columns.sort_unstable();
        self.columns.dedup();
    }

    fn check_widths(&self, sheet: &Sheet<'_>) -> Result<()> {
        // Notes at the end of a row may be there or not.
        let width = |row: &Row, shift: usize| {
            let counts =
                |&c: &usize| !row.cell(c).is_empty() && (c == 0 || !self.is_text(c + shift));
            (0..row.width()).rfind(counts).map_or(0, |column| column + 1 + shift)
        };
        let (first, shift) = self.header.unwrap_or((&self.rows[0], 0));
        let expected = width(first, shift);
        let Some(row) = self.rows.iter().find(|row| width(row, 0) != expected) else {
            return Ok(());
        };
        let found = width(row, 0);
        let hint = if found > expected && sheet.delimiter() == b',' {
            "with decimal commas, put semicolons between the cells"
        } else {
            "every row needs one payoff for each column"
        };
        let message = format!("this row has {found} cells, but the first has {expected}; {hint}");
        Err(sheet.error(row, found.min(expected), message))
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().flat_map(|row| self.columns.iter().map(|&column| row.cell(column)))
    }

    /// Empty where the file has none.
    pub(super) fn row_labels(&self) -> Vec<String> {
        let label = |row: &Row| self.label_column.map(|c| cell_label(row.cell(c)).to_owned());
        self.rows.iter().map(|row| label(row).unwrap_or_default()).collect()
    }

    pub(super) fn column_labels(&self) -> Vec<String> {
        self.labels_of(&self.columns)
    }

    fn labels_of(&self, columns: &[usize]) -> Vec<String> {
        let label = |column: usize| {
            self.header.map(|(row, shift)| cell_label(row.cell(column - shift)).to_owned())
        };
        columns.iter().map(|&column| label(column).unwrap_or_default()).collect()
    }
}

/// Whether a column holds nothing that could be meant as a payoff.
fn is_notes(rows: &[Row], column: usize) -> bool {
    let is_note = |cell: &str| {
        let is_missing = MISSING_WORDS.iter().any(|word| cell.eq_ignore_ascii_case(word));
        cell.starts_with(char::is_alphabetic) && !is_missing
    };
    let cells = || rows.iter().map(|row| row.cell(column));
    // In a single row, a word is as likely a slip as a note.
    rows.len() > 1 && !cells().any(is_number) && cells().any(is_note)
}

/// Skips titles and a header of words. A note such as `Year,2024` is skipped only above a wider
/// header, since anywhere else it could be a short row.
pub(super) fn first_row_of_numbers(rows: &[Row]) -> Option<usize> {
    let has_number = |row: &Row| row.cells().any(is_number);
    let first = rows.iter().position(has_number)?;
    let width = rows[rows.len() - 1].width();
    let is_note = |row: &Row| row.width() < width && !is_number(row.cell(0));
    let table = rows.iter().position(|row| !is_note(row))?;
    let is_headed = !has_number(&rows[table]) || rows[table].cell(0).is_empty();
    if first < table && is_headed {
        return rows[table..]
            .iter()
            .position(has_number)
            .map(|below| table + below)
            .or(Some(first));
    }
    Some(first)
}

/// The columns that are not blank in every row.
pub(super) fn used_columns(rows: &[Row]) -> Vec<usize> {
    let mut used = Vec::new();
    for row in rows {
        used.resize(used.len().max(row.width()), false);
        used.iter_mut().zip(row.cells()).for_each(|(used, cell)| *used |= !cell.is_empty());
    }
    (0..used.len()).filter(|&column| used[column]).collect()
}

/// The row that labels the columns, among those `above` the first number.
fn header_of_words<'a>(above: &'a [Row], used: &[usize]) -> Option<&'a Row> {
    let nearest = above.iter().rfind(|row| !is_uniform(row)).or(above.last());
    nearest.filter(|row| is_header(row, used))
}

/// Whether a row of words labels the columns, rather than being a title.
fn is_header(row: &Row, used: &[usize]) -> bool {
    let labels = row.cells().filter(|cell| !cell.is_empty()).count();
    let reaches_last = row.width() > used[used.len() - 1];
    (labels > 1 && labels + 1 >= used.len()) || (reaches_last && used.len() <= 2)
}

/// Whether the first of `rows` holds labels although it has numbers. Only its corner can tell.
fn heads_numbers(sheet: &Sheet<'_>, rows: &[Row], used: &[usize]) -> Result<bool> {
    let corner = rows[0].cell(used[0]);
    let below = || rows[1..].iter().map(|row| row.cell(used[0]));
    if is_number(corner) {
        return Ok(false);
    }
    let across = || used[1..].iter().map(|&column| rows[0].cell(column));
    let is_split_word = |cell: &str| is_split(cell) && !is_number(cell);
    if corner == CORNER || (is_split(corner) && !below().any(is_split_word)) {
        return Ok(true);
    }
    if !below().all(is_number) {
        return Ok(corner.is_empty());
    }
    let is_labelled = match corner {
        "" => !across().all(is_number) || are_scales(below(), across()),
        _ => counts_up(below()) && counts_up(across()),
    };
    if is_labelled {
        return Ok(true);
    }
    if rows.len() == used.len() && rows.iter().zip(used).all(|(row, &c)| row.cell(c).is_empty()) {
        return Ok(false);
    }
    let fault = match corner {
        "" => "a payoff is missing".to_owned(),
        _ => format!("`{}` is not a number", excerpt(corner)),
    };
    let message =
        format!("{fault}; if the first row and column are labels, write {CORNER} in this corner");
    Err(sheet.error(&rows[0], used[0], message))
}

/// Whether a header's first cell says that the column under it holds labels.
fn marks_labels(corner: &str, rows: &[Row], column: usize) -> bool {
    let named = CORNER_WORDS.iter().any(|word| corner.eq_ignore_ascii_case(word));
    let counted = named && counts_up(rows.iter().map(|row| row.cell(column)));
    corner.is_empty() || corner.contains('\\') || counted
}

/// A corner that names both players, as in `Row \ Column`.
fn is_split(corner: &str) -> bool {
    corner.contains(['\\', '/']) && !corner.starts_with('#') && !corner.eq_ignore_ascii_case("n/a")
}

/// Whether two lines of numbers have a pattern that labels often have and payoffs seldom do: both
/// go in even steps, or they are the same rising or falling list. Order alone shows little, since
/// any two numbers have it.
fn are_scales<'a>(
    below: impl Iterator<Item = &'a str> + Clone,
    across: impl Iterator<Item = &'a str> + Clone,
) -> bool {
    let same = below.clone().eq(across.clone())
        && steps(below.clone()).is_some_and(|steps| {
            !steps.is_empty()
                && (steps.iter().all(Rational::is_positive)
                    || steps.iter().all(Rational::is_negative))
        });
    same || (has_even_steps(below) && has_even_steps(across))
}

fn has_even_steps<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let are_even = |steps: Vec<Rational>| {
        steps.len() > 1 && !steps[0].is_zero() && steps.iter().all(|step| *step == steps[0])
    };
    counts_up(cells.clone()) || steps(cells).is_some_and(are_even)
}

/// The differences between neighbours, if all the cells are numbers.
fn steps<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Vec<Rational>> {
    let numbers = cells.map(|cell| Notation::of(b';', [cell]).parse(cell).ok());
    let numbers: Vec<Rational> = numbers.collect::<Option<_>>()?;
    Some(numbers.windows(2).map(|pair| &pair[1] - &pair[0]).collect())
}

/// Whether every label is the same, as in a row of units under a header.
fn is_uniform(row: &Row) -> bool {
    let labels: Vec<&str> = row.cells().filter(|cell| !cell.is_empty()).collect();
    labels.len() > 1 && labels.iter().all(|&label| label == labels[0])
}

/// Whether the cells are 1, 2, ... or 0, 1, ..., and at least two.
pub(super) fn counts_up<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let numbers: Option<Vec<usize>> = cells.map(|cell| cell.parse().ok()).collect();
    numbers.is_some_and(|numbers| {
        numbers.len() > 1
            && numbers[0] <= 1
            && numbers.iter().zip(numbers[0]..).all(|(&a, b)| a == b)
    })
}
