//! What a newly read matrix may have meant instead. Stored games are never judged here.

use super::cells::Separator;
use super::grid::{Grid, counts_up};
use super::layout::Arrangement;
use super::long::{Long, names_payoff};
use super::pairs::{self, is_pair, split_slash, unbracketed};
use super::table::Table;
use super::two_tables::{self, Border};
use crate::Result;
use crate::format::sheet::{Row, Sheet, is_number};
use crate::format::text::excerpt;

/// Labels of a last row or column that is often no strategy. `Table` refuses totals, minima and maxima.
const SUMMARY_WORDS: [&str; 6] = ["average", "avg", "mean", "maximin", "minimax", "worst"];

/// Each doubt about reading `rows` as a zero-sum matrix, with its remedy.
pub(super) fn of_zero_sum(sheet: &Sheet<'_>, rows: &[Row]) -> Result<Vec<String>> {
    let grid = Grid::find(sheet, rows)?;
    refuse_dropped_row(sheet, &grid)?;
    let (height, width) = (grid.rows.len(), grid.columns.len());
    let is_odd_fraction =
        |cell| split_slash(cell).is_some_and(|[a, b]| a == "0" || a == b || b == "1");
    let has_gap = two_tables::border(sheet, rows).is_some_and(|found| found.1 == Border::Gap);
    let is_tall = |table: Table<'_>| table.size()[0] > 1;
    let (row_labels, column_labels) = (grid.row_labels(), grid.column_labels());
    let is_blank = |labels: &[String]| labels.iter().all(String::is_empty);
    let is_index = |cells: Vec<&str>, others: usize| {
        let is_square = cells.len() == others && others > 2;
        counts_up(cells.iter().copied()) && others > 1 && (cells[0] == "0" || is_square)
    };
    let top: Vec<_> = grid.columns.iter().map(|&column| grid.rows[0].cell(column)).collect();
    let left: Vec<_> = grid.rows.iter().map(|row| row.cell(grid.columns[0])).collect();
    // Some solvers' files start with the size, and then have one matrix or two.
    let is_size = matches!(top[..], [count, "2"] if count.parse().is_ok_and(|count: u32| {
        count > 1 && [1, 2].map(|matrices| matrices * u64::from(count) + 1).contains(&(height as u64))
    }));
    let is_unheaded = column_labels[0].is_empty() && !is_blank(&column_labels);
    let headings = grid.above.last().map_or(0, |row| row.cells().filter(|c| !c.is_empty()).count());
    let is_set_in = grid.above.last().is_some_and(|row| row.cell(0).is_empty());
    let drops_header = headings > 1 && is_set_in && is_blank(&column_labels);
    let (upper, lower) = row_labels.split_at(height / 2);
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
        (
            !has_gap && height > 2 && upper == lower && !is_blank(upper),
            "each row is read as a strategy; if the lower half is player 2's payoffs, add ‹bimatrix›".into(),
        ),
        (
            drops_header,
            format!(
                "the header has {headings} labels for {width} columns of payoffs, and is skipped; {}",
                match width == 2 * headings {
                    true => "if the columns come in pairs, add ‹bimatrix›",
                    false => "if a label has a comma or a space, put it in quotes",
                }
            ),
        ),
        (width > 2 && two_tables::has_middle_gap(&grid), gap("column")),
        (
            Long::find(rows).is_some_and(|long| {
                long.is_complete() && (long.payoff_count() <= 2 || !is_blank(&column_labels))
            }),
            "the first two columns are read as payoffs; if they name the strategies, \
             head the columns `row`, `column` and `payoff`"
                .into(),
        ),
        (
            is_blank(&column_labels) && is_index(top, height - 1),
            "the first row counts up, but is read as payoffs; if it is a header, as pandas \
             writes one, delete it or write words there"
                .into(),
        ),
        (
            is_unheaded && counts_up(left.iter().copied())
                || is_blank(&row_labels) && is_index(left, width - 1),
            "the first column counts up, but is read as payoffs; if it only numbers the \
             rows, delete it or write words there"
                .into(),
        ),
        (
            is_size && is_blank(&column_labels) && is_blank(&row_labels),
            "the first row is read as payoffs; if it gives the matrix's size, delete it".into(),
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
        .chain(of_labels(&grid, [&row_labels, &column_labels]))
        .chain(corner)
        .chain(skipped)
        .collect())
}

/// What the labels of a zero-sum matrix suggest that it may be instead.
fn of_labels(grid: &Grid<'_>, [rows, columns]: [&[String]; 2]) -> Vec<String> {
    let halves = [
        (pairs::merged_row_labels(grid).is_some(), "row", "every second row is"),
        (pairs::label_stems(grid).is_some(), "column", "every second column is"),
        (two_tables::repeats_header(grid), "column", "the right half is"),
    ];
    let half = halves.into_iter().find(|half| half.0).map(|(_, line, part)| {
        format!("each {line} is read as a strategy; if {part} player 2's payoffs, add ‹bimatrix›")
    });
    let payoffs = columns.iter().filter(|label| names_payoff(label)).nth(1).map(|label| {
        format!(
            "the column `{}` is read as a strategy of player 2; if it holds a player's payoffs, \
             head four columns `row`, `column`, `payoff 1` and `payoff 2`, or for more players \
             write an .nfg file",
            excerpt(label)
        )
    });
    let ends_in_number =
        |label: &String| label.rsplit_once(": ").is_some_and(|(_, end)| is_number(end.trim()));
    let joined = rows.iter().all(ends_in_number).then(|| {
        let label = excerpt(&rows[0]);
        format!("`{label}` is read as a label; if it ends in a payoff, give that a cell of its own")
    });
    let summaries = [rows, columns].into_iter().filter_map(|labels| {
        let [_, _, .., last] = labels else { return None };
        let is_summary = |word: &str| SUMMARY_WORDS.iter().any(|w| w.eq_ignore_ascii_case(word));
        last.split(|c: char| !c.is_alphabetic()).any(is_summary).then(|| {
            format!(
                "`{}` is read as a strategy; if it sums up the others, delete it",
                excerpt(last)
            )
        })
    });
    [half, payoffs, joined].into_iter().flatten().chain(summaries).collect()
}

/// Each doubt about a table with a pair in each cell, which `is_bimatrix` if the user has said so.
pub(super) fn of_pairs(table: &Table<'_>, separator: Separator, is_bimatrix: bool) -> Vec<String> {
    let cells = || table.cells().map(|cell| cell.row.cell(cell.column));
    let example = cells().next().unwrap_or_default();
    let is_bare = table.labels.iter().flatten().all(String::is_empty);
    let doubts = [
        (
            !is_bimatrix && cells().all(|cell| is_number(cell) && unbracketed(cell).is_none()),
            "if they are decimals, write them with a point",
        ),
        (
            !is_bimatrix && is_bare && table.size().contains(&1),
            "if each is a row of a zero-sum matrix, write that as in [[3, -1], [-2, 1]]",
        ),
        (
            separator == Separator::Brackets && example.starts_with('[') && table.size()[0] == 2,
            "if they are the rows of two players' matrices, write those one after the other, with \
             no list around them",
        ),
    ];
    let example = excerpt(example);
    let doubt =
        |remedy| format!("cells such as `{example}` are read as pairs of payoffs; {remedy}");
    doubts.into_iter().filter(|(holds, _)| *holds).map(|(_, remedy)| doubt(remedy)).collect()
}

/// The doubt about a long table's second column of numbers.
pub(super) fn of_long(rows: &[Row]) -> Option<String> {
    let heading = excerpt(Long::find(rows)?.odd_heading()?);
    Some(format!("the column `{heading}` is read as player 2's payoffs; if it is not, delete it"))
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
