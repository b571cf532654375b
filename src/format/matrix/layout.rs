//! The layouts that a matrix file may have, and how one is chosen.
//!
//! A layout is chosen once, when a file is first read. Checkpoints and exports keep its name beside
//! the text, so a better choice in a later release never changes a stored game.

use super::cells::Separator;
use super::grid::Grid;
use super::long::Long;
use super::pairs::{self, is_pair, split, split_slash, unbracketed};
use super::table::Table;
use super::two_tables::{self, Border};
use crate::Result;
use crate::format::sheet::{Row, Sheet, is_number};

/// How to read a matrix file. The default is a zero-sum matrix in CSV.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(super) separator: Separator,
    /// Whether a lone dash is a payoff of 0.
    pub(super) has_dashes: bool,
    pub(super) arrangement: Arrangement,
}

/// Where the payoffs stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Arrangement {
    /// The row player's payoff in each cell.
    #[default]
    ZeroSum,
    /// Both payoffs in each cell: `(3, 0)`.
    Pairs,
    /// Both payoffs in each cell: `3/0`.
    SlashPairs,
    /// Two columns for each of the column player's strategies.
    PairColumns,
    /// Two rows for each of the row player's strategies.
    PairRows,
    /// The row player's matrix above the column player's.
    Stacked,
    /// The row player's matrix left of the column player's.
    SideBySide,
    /// One row for each pair of strategies.
    Long,
}

const DASHES: &str = "dashes";

impl Layout {
    /// The words that are stored for this layout; none for the default.
    pub(crate) fn words(self) -> impl Iterator<Item = &'static str> {
        let separator = Separator::ALL.into_iter().filter(move |named| named.0 == self.separator);
        let arrangement = Arrangement::ALL.into_iter().filter(move |n| n.0 == self.arrangement);
        let words = separator.map(|named| named.1).chain(self.has_dashes.then_some(DASHES));
        words.chain(arrangement.map(|named| named.1)).filter(|word| !word.is_empty())
    }

    /// The inverse of [`words`](Self::words).
    pub(crate) fn from_words<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<Self> {
        words.try_fold(Self::default(), |layout, word| {
            if let Some(&(separator, _)) = Separator::ALL.iter().find(|named| named.1 == word) {
                return Some(Self { separator, ..layout });
            }
            match Arrangement::ALL.iter().find(|named| named.1 == word) {
                Some(&(arrangement, _)) => Some(Self { arrangement, ..layout }),
                None => (word == DASHES).then_some(Self { has_dashes: true, ..layout }),
            }
        })
    }
}

impl Arrangement {
    /// Each with its stored name.
    const ALL: [(Self, &str); 8] = [
        (Self::ZeroSum, ""),
        (Self::Pairs, "pairs"),
        (Self::SlashPairs, "slash-pairs"),
        (Self::PairColumns, "pair-columns"),
        (Self::PairRows, "pair-rows"),
        (Self::Stacked, "stacked"),
        (Self::SideBySide, "side-by-side"),
        (Self::Long, "long"),
    ];

    pub(super) fn table<'a>(self, sheet: &Sheet<'_>, rows: &'a [Row]) -> Result<Table<'a>> {
        match self {
            Self::ZeroSum => Grid::find(sheet, rows)?.checked(sheet),
            Self::Pairs => pairs::in_cells(sheet, rows, split),
            Self::SlashPairs => pairs::in_cells(sheet, rows, split_slash),
            Self::PairColumns => {
                pairs::in_columns(sheet, &Grid::find(sheet, rows)?.without_doubtful_header(rows))
            }
            Self::PairRows => pairs::in_rows(sheet, &Grid::find(sheet, rows)?),
            Self::Stacked => two_tables::stacked(sheet, rows),
            Self::SideBySide => two_tables::side_by_side(sheet, &Grid::find(sheet, rows)?),
            Self::Long => Long::find(rows)
                .ok_or_else(|| {
                    sheet.error(&rows[0], 0, "found no row for each pair of strategies")
                })?
                .table(sheet),
        }
    }

    /// The first arrangement that the rows show beyond doubt, and else a zero-sum matrix.
    pub(super) fn evident(sheet: &Sheet<'_>, rows: &[Row]) -> Self {
        let grid = Grid::find(sheet, rows).ok();
        let is_side_by_side =
            |grid: &Grid<'_>| two_tables::has_middle_gap(grid) && two_tables::repeats_labels(grid);
        let long = Long::find(rows).filter(Long::is_certain);
        if long.as_ref().is_some_and(|long| long.has_pairs) {
            Self::Long
        } else if has_evident_pairs(sheet, rows, grid.as_ref()) {
            Self::Pairs
        } else if is_evidently_stacked(sheet, rows) {
            Self::Stacked
        } else if long.is_some() {
            Self::Long
        } else if grid.as_ref().is_some_and(is_side_by_side) {
            Self::SideBySide
        } else if grid.as_ref().and_then(pairs::merged_header).is_some() {
            Self::PairColumns
        } else {
            Self::ZeroSum
        }
    }

    /// The arrangement of rows that are known to hold both players' payoffs.
    pub(super) fn of_bimatrix(sheet: &Sheet<'_>, rows: &[Row]) -> Result<Self> {
        let (evident, long) = (Self::evident(sheet, rows), Long::find(rows));
        let border = two_tables::border(sheet, rows).map(|found| found.1);
        let refuse = |cause: &str| {
            let message = format!(
                "‹bimatrix› needs both players' payoffs, but {cause}; write each cell as in (3, 0)"
            );
            Err(sheet.error(&rows[0], 0, message))
        };
        if evident == Self::Long && long.as_ref().is_some_and(|long| long.payoff_count() == 1) {
            return refuse("each row has one payoff");
        } else if evident != Self::ZeroSum {
            return Ok(evident);
        } else if pairs::prevail(rows, split) {
            return Ok(Self::Pairs);
        } else if pairs::prevail(rows, split_slash) && Self::SlashPairs.table(sheet, rows).is_ok() {
            return Ok(Self::SlashPairs);
        } else if long.is_some_and(|long| long.payoff_count() == 2 && long.is_complete()) {
            return Ok(Self::Long);
        }
        let is_stacked = Self::Stacked.table(sheet, rows).is_ok();
        if border == Some(Border::Heading) || border == Some(Border::Gap) && is_stacked {
            return Ok(Self::Stacked);
        }
        let grid = Grid::find(sheet, rows)?;
        let (height, width) = (grid.rows.len(), grid.columns.len());
        match (is_stacked, width.is_multiple_of(2)) {
            _ if two_tables::has_middle_gap(&grid) => Ok(Self::SideBySide),
            _ if two_tables::repeats_header(&grid) => Ok(Self::SideBySide),
            _ if pairs::merged_row_labels(&grid).is_some() => Ok(Self::PairRows),
            _ if pairs::label_stems(&grid).is_some() => Ok(Self::PairColumns),
            (true, false) => Ok(Self::Stacked),
            (false, true) => Ok(Self::PairColumns),
            (true, true) if height == 2 * width => Ok(Self::Stacked),
            (true, true) if width == 2 * height => Ok(Self::PairColumns),
            (true, true) => refuse("they could be one matrix above another, or pairs of columns"),
            (false, false) => refuse("neither the rows nor the columns can be shared out evenly"),
        }
    }
}

/// `3, 0` and `-1,-1` can only be pairs. `3,0` is also a decimal, and `(3,0)` a negative one, so
/// those count only if every cell is like that, and in brackets or between commas.
fn has_evident_pairs(sheet: &Sheet<'_>, rows: &[Row], grid: Option<&Grid<'_>>) -> bool {
    if !pairs::prevail(rows, split) {
        return false;
    }
    let Ok(table) = Arrangement::Pairs.table(sheet, rows) else {
        // One slip must not turn the other pairs into negative decimals.
        return pairs::prevail(rows, |cell| unbracketed(cell).and(split(cell)))
            || rows.iter().flat_map(Row::cells).any(|cell| is_pair(cell) && !is_number(cell));
    };
    let cells = || table.cells().map(|cell| cell.row.cell(cell.column));
    let has_thousands = |cell: &str| cell.rsplit(',').next().is_some_and(|end| end.len() == 3);
    let is_marked = cells().all(|cell| unbracketed(cell).is_some())
        || sheet.delimiter() == b',' && !cells().all(has_thousands);
    !cells().all(is_number) || is_marked && grid.is_none_or(|grid| grid.cells().all(is_pair))
}

/// A second heading shows a second matrix, and so do the rows' labels if they come again.
fn is_evidently_stacked(sheet: &Sheet<'_>, rows: &[Row]) -> bool {
    let Some((_, border)) = two_tables::border(sheet, rows) else { return false };
    let is_evident = |table: Table<'_>| {
        let is_labelled = !table.labels[0].iter().any(String::is_empty);
        table.size()[0] > 1 && (border == Border::Heading || is_labelled && border == Border::Gap)
    };
    border != Border::Middle && Arrangement::Stacked.table(sheet, rows).is_ok_and(is_evident)
}
