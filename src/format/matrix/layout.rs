//! Tells a sheet's payoffs from its titles and labels, and refuses where that would be a guess.

use crate::format::sheet::{Notation, Row, Sheet, cell_label, is_number};
use crate::format::text::excerpt;
use crate::{Rational, Result};

/// Headings of a first column that holds labels, even if they are numbers.
const CORNER_WORDS: [&str; 9] =
    ["row", "rows", "strategy", "strategies", "action", "index", "id", "name", "label"];

/// A first cell that marks the first row and column as labels beyond doubt.
pub(super) const CORNER: &str = "row\\column";

/// Where the matrix lies in a sheet.
pub(super) struct Layout<'a> {
    /// The rows of payoffs: at least one.
    pub(super) rows: &'a [Row],
    /// The columns of payoffs: at least one.
    pub(super) columns: Vec<usize>,
    /// The row of labels, and how far left of their columns they stand: R leaves out the corner.
    header: Option<(&'a Row, usize)>,
    label_column: Option<usize>,
}

impl<'a> Layout<'a> {
    /// `rows` is not empty.
    pub(super) fn find(sheet: &Sheet<'_>, rows: &'a [Row]) -> Result<Self> {
        let Some(first) = first_row_of_numbers(rows) else {
            let row = &rows[rows.len() - 1];
            let message = "found no payoffs; a matrix has one number a cell, with commas, \
                           semicolons or tabs between the cells";
            return Err(sheet.error(row, 0, message));
        };
        let (above, mut rows) = rows.split_at(first);
        let used = used_columns(rows);
        let width = used[used.len() - 1] + 1;
        let mut header = header_of_words(above, &used);
        // Under a header that marks them, the labels may be any mix of words and numbers.
        let is_settled = !rows[0].cell(used[0]).is_empty()
            && header.is_some_and(|header| marks_labels(header.cell(used[0]), rows, used[0]));
        let numeric_header =
            !is_settled && rows.len() > 1 && used.len() > 1 && heads_numbers(sheet, rows, &used)?;
        if numeric_header && (header.is_none() || rows[0].cell(used[0]).is_empty()) {
            (header, rows) = (Some(&rows[0]), &rows[1..]);
        }
        let all_words = rows.iter().all(|row| !is_number(row.cell(used[0])));
        let shift = header
            .map_or(0, |row| usize::from(row.width() + 1 == width && !row.cell(0).is_empty()));
        let marked = header.is_some_and(|header| {
            numeric_header || marks_labels(header.cell(used[0]), rows, used[0])
        });
        let labelled = used.len() > 1 && (all_words || marked);
        let mut layout = Self {
            rows,
            columns: used[usize::from(labelled)..].to_vec(),
            header: header.map(|row| (row, if labelled { shift } else { 0 })),
            label_column: labelled.then_some(used[0]),
        };
        layout.refuse_column_of_words(sheet)?;
        layout.add_headed_columns();
        layout.check_widths(sheet)?;
        Ok(layout)
    }

    fn refuse_column_of_words(&self, sheet: &Sheet<'_>) -> Result<()> {
        let is_word = |cell: &str| cell.starts_with(char::is_alphabetic);
        let has_words = |&column: &usize| self.rows.iter().all(|row| is_word(row.cell(column)));
        match self.columns.iter().copied().find(has_words) {
            Some(column) if self.rows.len() > 1 => {
                let message = "this column holds words, not payoffs; put the rows' labels in the \
                               first column, and delete any column of notes";
                Err(sheet.error(&self.rows[0], column, message))
            }
            _ => Ok(()),
        }
    }

    /// A column with a label and no payoffs is a mistake to report, not an empty column to drop.
    fn add_headed_columns(&mut self) {
        let Some((header, shift)) = self.header else { return };
        let headed =
            (self.columns[0]..header.width()).filter(|&c| !header.cell(c - shift).is_empty());
        self.columns.extend(headed.collect::<Vec<_>>());
        self.columns.sort_unstable();
        self.columns.dedup();
    }

    fn check_widths(&self, sheet: &Sheet<'_>) -> Result<()> {
        let expected = match self.header {
            Some((header, shift)) => header.width() + shift,
            None => self.rows[0].width(),
        };
        let Some(row) = self.rows.iter().find(|row| row.width() != expected) else {
            return Ok(());
        };
        let found = row.width();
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
        let label = |column: usize| {
            self.header.map(|(row, shift)| cell_label(row.cell(column - shift)).to_owned())
        };
        self.columns.iter().map(|&column| label(column).unwrap_or_default()).collect()
    }
}

/// Skips titles and a header of words. A note such as `Year,2024` is skipped only above a wider
/// header, since anywhere else it could be a short row.
fn first_row_of_numbers(rows: &[Row]) -> Option<usize> {
    let has_number = |row: &Row| row.cells().any(is_number);
    let first = rows.iter().position(has_number)?;
    let width = rows[rows.len() - 1].width();
    let is_note = |row: &Row| row.width() < width && !is_number(row.cell(0));
    let table = rows.iter().position(|row| !is_note(row))?;
    let is_headed = !has_number(&rows[table]) || rows[table].cell(0).is_empty();
    if first < table && is_headed {
        return rows[table..].iter().position(has_number).map(|below| table + below);
    }
    Some(first)
}

/// The columns that are not blank in every row.
fn used_columns(rows: &[Row]) -> Vec<usize> {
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
fn counts_up<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let numbers: Option<Vec<usize>> = cells.map(|cell| cell.parse().ok()).collect();
    numbers.is_some_and(|numbers| {
        numbers.len() > 1
            && numbers[0] <= 1
            && numbers.iter().zip(numbers[0]..).all(|(&a, b)| a == b)
    })
}
