//! Lays out rows of text in aligned columns.

use unicode_width::UnicodeWidthStr;

/// A column is padded no further than this, so one long cell cannot blow up a table.
const WIDEST: usize = 120;

/// The widths of a table's columns. It keeps no rows, so a large table can be measured in one pass
/// and written in another.
#[derive(Clone, Debug)]
pub struct Columns {
    widths: Vec<usize>,
    has_figures: bool,
}

impl Columns {
    /// Columns that are set to the left, and wide enough for `rows`.
    pub fn fit(rows: impl IntoIterator<Item: AsRef<[String]>>) -> Self {
        let mut widths = Vec::new();
        for row in rows {
            widths.resize(widths.len().max(row.as_ref().len()), 0);
            for (width, cell) in widths.iter_mut().zip(row.as_ref()) {
                *width = on_one_line(cell).width().clamp(*width, WIDEST);
            }
        }
        Self { widths, has_figures: false }
    }

    /// In a table of figures, all columns but the first are set to the right.
    #[must_use]
    pub fn with_figures(self, has_figures: bool) -> Self {
        Self { has_figures, ..self }
    }

    /// One row, with `separator` between its cells.
    pub fn line(&self, row: &[String], separator: &str) -> String {
        let pad = |(column, (cell, width)): (usize, (&String, &usize))| {
            let cell = on_one_line(cell);
            let gap = " ".repeat(width.saturating_sub(cell.width()));
            if self.has_figures && column > 0 { gap + &cell } else { cell + &gap }
        };
        row.iter().zip(&self.widths).enumerate().map(pad).collect::<Vec<_>>().join(separator)
    }
}

fn on_one_line(cell: &str) -> String {
    cell.replace(char::is_control, " ")
}
