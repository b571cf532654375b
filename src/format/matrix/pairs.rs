//! Tables with both players' payoffs side by side: in one cell, or in neighbouring columns or rows.

use super::grid::{CORNER, Grid};
use super::table::{Cell, Payoffs, Table};
use crate::Result;
use crate::format::sheet::{Row, Sheet, cell_label, is_number};
use crate::format::text::excerpt;

/// Cuts a cell into its two payoffs.
pub(super) type Split = fn(&str) -> Option<[&str; 2]>;

/// The inside of a cell that is in brackets.
pub(super) fn unbracketed(cell: &str) -> Option<&str> {
    Some(cell.strip_prefix(['(', '[', '{'])?.strip_suffix([')', ']', '}'])?.trim())
}

fn split_at<'a>(cell: &'a str, mark: &str) -> Option<[&'a str; 2]> {
    let (first, second) = cell.split_once(mark)?;
    Some([first.trim(), second.trim()]).filter(|parts| parts.iter().all(|part| is_number(part)))
}

/// Reads `3,0`, `(3, 0)`, `[3 0]`, `3|0` or, with decimal commas, `(0,5; 1,5)`.
pub(super) fn split(cell: &str) -> Option<[&str; 2]> {
    let inside = unbracketed(cell);
    let text = inside.unwrap_or(cell);
    // `3,3,1` is three payoffs, not 3 and 3.1.
    let at_comma = || split_at(text, ",").filter(|[_, second]| !second.contains(','));
    let found = [";", "|", ", "].iter().find_map(|mark| split_at(text, mark)).or_else(at_comma);
    // No payoff is written like the end of `1,05` or `1,000`.
    let is_decimals = |text: &str| matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
    found.or_else(|| split_at(inside?, " ")).filter(|[_, second]| !is_decimals(second))
}

/// Reads `3/0`, which elsewhere is a fraction.
pub(super) fn split_slash(cell: &str) -> Option<[&str; 2]> {
    split_at(unbracketed(cell).unwrap_or(cell), "/")
}

pub(super) fn is_pair(cell: &str) -> bool {
    split(cell).is_some()
}

/// Whether `cell` is a pair, and is in brackets or could be no number.
pub(super) fn is_plainly_pair(cell: &str) -> bool {
    is_pair(cell) && (unbracketed(cell).is_some() || !is_number(cell))
}

/// Whether most payoffs are pairs. Unless the table starts with one, the first row and column are
/// left out, as they may be labels.
pub(super) fn prevail(rows: &[Row], split: Split) -> bool {
    let is_payoff = |cell: &&str| is_number(cell) || split(cell).is_some();
    let lines: Vec<&Row> =
        rows.iter().filter(|r| r.cells().any(|c| is_payoff(&c))).take(20).collect();
    let (mut pairs, mut others) = (0, 0);
    let is_bare = lines.first().is_some_and(|row| split(row.cell(0)).is_some());
    for row in &lines[usize::from(lines.len() > 1 && !is_bare)..] {
        let filled: Vec<&str> = row.cells().filter(|cell| !cell.is_empty()).take(100).collect();
        for cell in
            filled[usize::from(filled.len() > 1 && !is_bare)..].iter().copied().filter(is_payoff)
        {
            *if split(cell).is_some() { &mut pairs } else { &mut others } += 1;
        }
    }
    pairs > others
}

/// A table with a pair in each cell. Whatever is above or left of the pairs is labels.
pub(super) fn in_cells<'a>(sheet: &Sheet<'_>, rows: &'a [Row], split: Split) -> Result<Table<'a>> {
    let has_pair = |row: &Row| row.cells().any(|cell| split(cell).is_some());
    let no_pairs = |row: &Row| sheet.error(row, 0, "found no pairs of payoffs, such as (3, 0)");
    let mut first = rows.iter().position(has_pair).ok_or_else(|| no_pairs(&rows[0]))?;
    let left_edge = |rows: &[Row]| {
        rows.iter().filter_map(|row| row.cells().position(|cell| split(cell).is_some())).min()
    };
    // Strategies may be called `(2,1)` themselves; an empty corner shows that.
    let mut start = left_edge(&rows[first..]).unwrap_or(0);
    let corner = rows[first].cell(start);
    if first + 1 < rows.len() && first == 0 && (corner.is_empty() || corner.contains('\\')) {
        (first, start) = (first + 1, start + 1);
    } else if first > 0 && rows[first - 1].cell(start) == CORNER {
        start += 1;
    }
    let (above, rows) = rows.split_at(first);
    let width = rows.iter().map(Row::width).max().unwrap_or(0);
    let holds_payoffs = |&column: &usize| {
        rows.iter().any(|row| split(row.cell(column)).is_some() || is_number(row.cell(column)))
    };
    let columns: Vec<usize> = (start..width).filter(holds_payoffs).collect();
    if columns.is_empty() {
        return Err(no_pairs(&rows[0]));
    }
    for (row, &column) in rows.iter().flat_map(|row| columns.iter().map(move |c| (row, c))) {
        let fault = match row.cell(column) {
            "" => "a pair of payoffs is missing".to_owned(),
            cell if split(cell).is_none() => {
                format!("`{}` is not a pair of payoffs", excerpt(cell))
            }
            _ => continue,
        };
        return Err(sheet.error(row, column, format!("{fault}; write one as in (3, 0)")));
    }
    let label = |row: &Row, column: usize| cell_label(row.cell(column)).to_owned();
    let is_used = |&column: &usize| rows.iter().any(|row| !row.cell(column).is_empty());
    let mut after = columns.last().map_or(width, |last| last + 1)..width;
    let label_column = (0..start).rfind(is_used).or_else(|| after.find(is_used));
    let row_labels = rows.iter().map(|row| label_column.map(|c| label(row, c)).unwrap_or_default());
    // A header may leave out the corner, and so stand one column to the left.
    let labels_in = |row: &Row, shift: usize| {
        let labels = columns.iter().map(|&column| Some(label(row, column.checked_sub(shift)?)));
        labels.map(|label| label.filter(|label| !label.is_empty())).collect::<Option<Vec<_>>>()
    };
    let header = above.iter().rev().find_map(|row| labels_in(row, 0).or_else(|| labels_in(row, 1)));
    // Under the header, a strategy with no payoffs would pass for a title.
    let is_strategy = |row: &&Row| label_column.is_some_and(|c| row.width() == c + 1);
    if let Some(row) = above.last().filter(is_strategy).filter(|_| header.is_some()) {
        return Err(Grid::no_payoffs(sheet, row));
    }
    let labels =
        [row_labels.collect(), header.unwrap_or_else(|| vec![String::new(); columns.len()])];
    let payoffs = |player: usize| -> Payoffs<'a> {
        let columns = columns.clone();
        Box::new(move |row, column| {
            let cell = Cell::at(&rows[row], columns[column]);
            Cell { text: split(cell.text).map_or("", |pair| pair[player]), ..cell }
        })
    };
    Ok(Table { labels, payoffs: vec![payoffs(0), payoffs(1)] })
}

/// The header that gives one label to each two columns, as merged cells are saved.
pub(super) fn merged_header(grid: &Grid<'_>) -> Option<Vec<String>> {
    let (pairs, []) = grid.columns.as_chunks::<2>() else { return None };
    let labels = |row: &Row| {
        let label = |&[left, right]: &[usize; 2]| {
            // pandas gives the empty half of a merged cell a name.
            let right = Some(row.cell(right)).filter(|cell| !cell.starts_with("Unnamed: "));
            let (left, right) = (row.cell(left), right.unwrap_or_default());
            let is_merged =
                left.is_empty() != right.is_empty() || !left.is_empty() && left == right;
            is_merged.then(|| cell_label(left.max(right)).to_owned())
        };
        let labels: Vec<String> = pairs.iter().map(label).collect::<Option<_>>()?;
        labels.iter().any(|label| *label != labels[0]).then_some(labels)
    };
    grid.above.iter().rev().find_map(labels)
}

/// The stems of labels that come in twos with the same two endings: `C_1, C_2, D_1, D_2`.
pub(super) fn label_stems(grid: &Grid<'_>) -> Option<Vec<String>> {
    let labels = grid.column_labels();
    let (pairs @ [_, _, ..], []) = labels.as_chunks::<2>() else { return None };
    let [left, right] = &pairs[0];
    let shared = left.chars().zip(right.chars()).take_while(|(a, b)| a == b);
    let shared: String = shared.map(|(letter, _)| letter).collect();
    let length = shared.trim_end_matches(|c: char| !c.is_alphanumeric()).len();
    let stem = |[first, second]: &[String; 2]| {
        let stem = first.strip_suffix(&left[length..]).filter(|stem| !stem.is_empty())?;
        (second.strip_suffix(&right[length..]) == Some(stem)).then(|| stem.to_owned())
    };
    pairs.iter().map(stem).collect()
}

/// A table with two columns for each of the column player's strategies.
pub(super) fn in_columns<'a>(sheet: &Sheet<'_>, grid: &Grid<'a>) -> Result<Table<'a>> {
    let (pairs, []) = grid.columns.as_chunks::<2>() else {
        return Err(sheet.error(&grid.rows[0], 0, "pairs need an even number of columns"));
    };
    let header = merged_header(grid).or_else(|| label_stems(grid));
    let header = header.unwrap_or_else(|| vec![String::new(); pairs.len()]);
    let rows = grid.rows;
    let payoffs = |player: usize| -> Payoffs<'a> {
        let pairs = pairs.to_vec();
        Box::new(move |row, column| Cell::at(&rows[row], pairs[column][player]))
    };
    Ok(Table { labels: [grid.row_labels(), header], payoffs: vec![payoffs(0), payoffs(1)] })
}

/// The labels of rows that come in twos, where the second has the first's label or none.
pub(super) fn merged_row_labels(grid: &Grid<'_>) -> Option<Vec<String>> {
    let labels = grid.row_labels();
    let (pairs @ [_, _, ..], []) = labels.as_chunks::<2>() else { return None };
    let label = |[upper, lower]: &[String; 2]| {
        (!upper.is_empty() && (lower.is_empty() || lower == upper)).then(|| upper.clone())
    };
    pairs.iter().map(label).collect()
}

/// A table with two rows for each of the row player's strategies.
pub(super) fn in_rows<'a>(sheet: &Sheet<'_>, grid: &Grid<'a>) -> Result<Table<'a>> {
    let Some(labels) = merged_row_labels(grid) else {
        return Err(sheet.error(&grid.rows[0], 0, "found no label for each two rows"));
    };
    let rows = grid.rows;
    let payoffs = |player: usize| -> Payoffs<'a> {
        let columns = grid.columns.clone();
        Box::new(move |row, column| Cell::at(&rows[2 * row + player], columns[column]))
    };
    Ok(Table { labels: [labels, grid.column_labels()], payoffs: vec![payoffs(0), payoffs(1)] })
}
