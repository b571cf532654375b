//! What a newly read matrix may have meant instead. Stored games are never judged here.

use super::grid::{Grid, counts_up};
use super::layout::Arrangement;
use super::long::Long;
use super::pairs::{is_pair, split_slash, unbracketed};
use super::table::Table;
use super::two_tables::{self, Border};
use crate::Result;
use crate::format::sheet::{Row, Sheet, is_number};
use crate::format::text::excerpt;

/// Each doubt about reading `rows` as a zero-sum matrix, with its remedy.
pub(super) fn of_zero_sum(sheet: &Sheet<'_>, rows: &[Row]) -> Result<Vec<String>> {
    let grid = Grid::find(sheet, rows)?;
    refuse_dropped_row(sheet, &grid)?;
    let (height, width) = (grid.rows.len(), grid.columns.len());
    let is_odd_fraction =
        |cell| split_slash(cell).is_some_and(|[a, b]| a == "0" || a == b || b == "1");
    let has_gap = two_tables::border(sheet, rows).is_some_and(|found| found.1 == Border::Gap);
    let is_tall = |table: Table<'_>| table.size()[0] > 1;
    let is_blank = |labels: Vec<String>| labels.iter().all(String::is_empty);
    let is_index = |cells: Vec<&str>, others: usize| {
        let is_square = cells.len() == others && others > 2;
        counts_up(cells.iter().copied()) && others > 1 && (cells[0] == "0" || is_square)
    };
    let top = grid.columns.iter().map(|&column| grid.rows[0].cell(column)).collect();
    let left = grid.rows.iter().map(|row| row.cell(grid.columns[0])).collect();
    let cells_as = |kind: &str| {
        format!(
            "cells such as `{}` are read as {kind}; if they are pairs of payoffs, add ‹bimatrix›",
            excerpt(grid.rows[0].cell(grid.columns[0]))
        )
    };
    let gap = |line: &str| {
        format!("the empty {line} is skipped; if it parts two players' matrices, add ‹bimatrix›")
    };
    let doubts = [
        (grid.cells().all(is_pair), cells_as("decimals")),
        (
            grid.cells().all(|cell| split_slash(cell).is_some())
                && grid.cells().any(is_odd_fraction),
            cells_as("fractions"),
        ),
        (has_gap && Arrangement::Stacked.table(sheet, rows).is_ok_and(is_tall), gap("row")),
        (width > 2 && two_tables::has_middle_gap(&grid), gap("column")),
        (
            Long::find(rows).is_some_and(|long| long.is_complete()),
            "the first two columns are read as payoffs; if they name the strategies, \
             head the columns `row`, `column` and `payoff`"
                .into(),
        ),
        (
            is_blank(grid.column_labels()) && is_index(top, height - 1),
            "the first row counts up, but is read as payoffs; if it is a header, as pandas \
             writes one, delete it or write words there"
                .into(),
        ),
        (
            is_blank(grid.row_labels()) && is_index(left, width - 1),
            "the first column counts up, but is read as payoffs; if it only numbers the \
             rows, delete it or write words there"
                .into(),
        ),
    ];
    let corner = grid.doubtful_corner().map(|corner| {
        format!(
            "`{}` is read as a corner, and so its row as labels; if that row is payoffs, add a \
             header above it whose first cell is empty",
            excerpt(corner)
        )
    });
    let skipped = grid
        .word_columns
        .iter()
        .map(|column| format!("column {} holds no numbers, so it is skipped as notes", column + 1));
    Ok(doubts
        .into_iter()
        .filter_map(|(holds, doubt)| holds.then_some(doubt))
        .chain(corner)
        .chain(skipped)
        .collect())
}

/// The doubt about pairs that could all be decimals.
pub(super) fn of_pairs(table: &Table<'_>) -> Option<String> {
    let mut cells = table.cells().map(|cell| cell.row.cell(cell.column)).peekable();
    let example = excerpt(cells.peek()?);
    cells.all(|cell| is_number(cell) && unbracketed(cell).is_none()).then(|| {
        format!(
            "cells such as `{example}` are read as pairs of payoffs; if they are decimals, write \
             them with a point"
        )
    })
}

/// Under the header, a strategy with no payoffs would pass for a title or another header.
fn refuse_dropped_row(sheet: &Sheet<'_>, grid: &Grid<'_>) -> Result<()> {
    let Some(label_column) = grid.label_column else { return Ok(()) };
    let is_header = |row: &Row| {
        let labels = || grid.columns.iter().map(|&column| row.cell(column));
        !labels().any(str::is_empty) && labels().any(|label| label != row.cell(grid.columns[0]))
    };
    let Some(header) = grid.above.iter().position(is_header) else { return Ok(()) };
    let has_corner = !grid.above[header].cell(label_column).is_empty();
    let is_strategy = |row: &&Row| {
        !row.cell(label_column).is_empty() && (!has_corner || row.width() == label_column + 1)
    };
    // A title of several cells may look like a header, but then the real one follows.
    let last = grid.above[header + 1..].last();
    last.filter(is_strategy).map_or(Ok(()), |row| Err(Grid::no_payoffs(sheet, row)))
}
