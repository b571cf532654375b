//! A matrix for each player: one above the other, or the two side by side.

use super::grid::{Grid, first_row_of_numbers};
use super::table::{Payoffs, Table};
use crate::Result;
use crate::format::sheet::{Row, Sheet, is_number};

/// What parts the upper matrix from the lower.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Border {
    /// A title, a second header, or the end of a list of lists.
    Heading,
    /// The file's only empty row.
    Gap,
    /// Nothing: the rows are halved.
    Middle,
}

/// The row at which the lower matrix starts.
pub(super) fn border(sheet: &Sheet<'_>, rows: &[Row]) -> Option<(usize, Border)> {
    let first = first_row_of_numbers(rows)?;
    let later = || first + 1..rows.len();
    let is_heading = |&at: &usize| {
        !rows[at].cells().any(is_number)
            || sheet.between(&rows[at - 1], &rows[at]).contains("]]")
            || rows[at].cells().eq(rows[first].cells()) && !is_number(rows[at].cell(0))
    };
    if let Some(at) = later().find(is_heading) {
        return Some((at, Border::Heading));
    }
    let is_gap = |&at: &usize| sheet.between(&rows[at - 1], &rows[at]).matches('\n').count() > 1;
    let mut gaps = later().filter(is_gap);
    match (gaps.next(), gaps.next()) {
        (Some(at), None) => Some((at, Border::Gap)),
        _ => (later().len() % 2 == 1).then(|| (first + (rows.len() - first) / 2, Border::Middle)),
    }
}

pub(super) fn stacked<'a>(sheet: &Sheet<'_>, rows: &'a [Row]) -> Result<Table<'a>> {
    let Some((at, _)) = border(sheet, rows) else {
        return Err(sheet.error(&rows[0], 0, "found no second matrix below the first"));
    };
    let table = |rows| Grid::find(sheet, rows)?.checked(sheet);
    joined(sheet, table(&rows[..at])?, table(&rows[at..])?)
}

/// Whether a column with no payoffs stands in the very middle of the payoffs, and nowhere else.
pub(super) fn has_middle_gap(grid: &Grid<'_>) -> bool {
    let columns = &grid.columns;
    let gaps: Vec<usize> =
        (1..columns.len()).filter(|&at| columns[at] > columns[at - 1] + 1).collect();
    matches!(gaps[..], [at] if 2 * at == columns.len())
}

/// Whether the rows' labels stand again in that gap.
pub(super) fn repeats_labels(grid: &Grid<'_>) -> bool {
    let repeats = |&column: &usize| {
        grid.rows.iter().map(|row| row.cell(column)).eq(grid.row_labels().iter().map(|l| &**l))
    };
    grid.word_columns.iter().any(repeats)
}

/// Whether the columns' labels are one list twice over, as in `C, D, C, D`.
pub(super) fn repeats_header(grid: &Grid<'_>) -> bool {
    let labels = grid.column_labels();
    let (left, right) = labels.split_at(labels.len() / 2);
    left == right && left.iter().any(|label| *label != left[0])
}

pub(super) fn side_by_side<'a>(sheet: &Sheet<'_>, grid: &Grid<'a>) -> Result<Table<'a>> {
    let (left, right) = grid.columns.split_at(grid.columns.len() / 2);
    if left.len() != right.len() {
        return Err(sheet.error(&grid.rows[0], 0, "two matrices need an even number of columns"));
    }
    let mut second = grid.table(right);
    second.labels[1].fill(String::new());
    joined(sheet, grid.table(left), second)
}

/// Adds the column player's matrix to the row player's. It may be the other way round, or list the
/// strategies in another order, where its labels or its size show that.
fn joined<'a>(sheet: &Sheet<'_>, mut first: Table<'a>, mut second: Table<'a>) -> Result<Table<'a>> {
    let is_blank = |labels: &[String]| labels.iter().all(String::is_empty);
    let places = |ours: &[String], theirs: &[String]| -> Option<Vec<usize>> {
        if ours.len() == theirs.len() && (ours == theirs || is_blank(ours) || is_blank(theirs)) {
            return Some((0..ours.len()).collect());
        }
        let index: rustc_hash::FxHashMap<_, _> =
            theirs.iter().map(|label| label.to_lowercase()).zip(0..).collect();
        let is_distinct = index.len() == theirs.len() && ours.len() == theirs.len();
        ours.iter()
            .map(|label| index.get(&label.to_lowercase()).copied().filter(|_| is_distinct))
            .collect()
    };
    let align = |[rows, columns]: [usize; 2]| {
        places(&first.labels[0], &second.labels[rows])
            .zip(places(&first.labels[1], &second.labels[columns]))
    };
    let is_labelled = |at: usize| !is_blank(&first.labels[at]) && !is_blank(&second.labels[1 - at]);
    let shows_turn = first.size() != second.size() || (0..2).any(is_labelled);
    let (straight, turned) = (align([0, 1]), align([1, 0]).filter(|_| shows_turn));
    let payoff = second.payoffs.swap_remove(0);
    let payoff: Payoffs<'a> = match (straight, turned) {
        (Some((rows, columns)), _) => Box::new(move |r, c| payoff(rows[r], columns[c])),
        (_, Some((rows, columns))) => Box::new(move |r, c| payoff(columns[c], rows[r])),
        _ => {
            let message =
                "the second player's matrix must have the size and the labels of the first";
            return Err(payoff(0, 0).error(sheet, message));
        }
    };
    first.payoffs.push(payoff);
    Ok(first)
}
