//! A zero-sum game as a CSV matrix of the row player's payoffs.

mod layout;

use std::io::Write;

use layout::{CORNER, Layout};

use super::sheet::{Notation, Row, Sheet, is_number, label_cell};
use super::text::{check_length, locate, syntax_error};
use crate::game::extensive::{Builder, MAX_NODES, table_size};
use crate::game::{Extensive, NormalForm};
use crate::{Error, Game, Rational, Result};

/// The largest file. The parser holds several copies of a row, which could be the whole file.
const MAX_BYTES: usize = 128 << 20;
/// The most rows in a file.
const MAX_ROWS: usize = 1_000_000;

/// Reads a matrix of the row player's payoffs, with or without labels, as a zero-sum game. `file`
/// is the name that errors give.
///
/// ```
/// let game = counterfold::format::read_csv("m.csv", ";left;right\nup;0,5;-1\ndown;-1;2/3")?;
/// assert_eq!(game.infoset_counts(), [1, 1]);
/// # Ok::<(), counterfold::Error>(())
/// ```
pub fn read_csv(file: &str, text: &str) -> Result<Extensive> {
    check_length(file, text, MAX_BYTES, "a CSV matrix")?;
    let text = text.trim_start_matches('\u{feff}');
    let sheet = Sheet::new(file, text);
    let cells = text.bytes().filter(|&byte| byte == sheet.delimiter()).count();
    let too_large = || {
        let limits = format!("{MAX_NODES} cells or {MAX_ROWS} rows");
        Error::TooLarge(format!("{file} has more than {limits}, the limits for a matrix"))
    };
    if cells > MAX_NODES {
        return Err(too_large());
    }
    let rows: Vec<Row> = sheet.rows().filter(|row| !is_remark(row)).take(MAX_ROWS + 1).collect();
    if rows.len() > MAX_ROWS {
        return Err(too_large());
    }
    if rows.is_empty() {
        return Err(syntax_error(file, text, 0, "the file is empty; expected rows of payoffs"));
    }
    build(&sheet, &Layout::find(&sheet, &rows)?).map_err(|error| locate(file, text, 0, error))
}

/// A `#` comment, or a rule such as `---,---`.
fn is_remark(row: &Row) -> bool {
    let is_rule = |cell: &str| cell.len() >= 3 && cell.chars().all(|c| "-=:".contains(c));
    let is_comment = row.cell(0) == "#" || row.cell(0).starts_with("# ");
    (is_comment && !row.cells().any(is_number)) || row.cells().all(|c| c.is_empty() || is_rule(c))
}

fn build(sheet: &Sheet<'_>, layout: &Layout<'_>) -> Result<Extensive> {
    table_size(&[layout.rows.len(), layout.columns.len()])?;
    refuse_pairs(sheet, layout)?;
    let notation = Notation::of(sheet.delimiter(), layout.cells());
    let mut builder = Builder::numbered(String::new(), 2)?;
    let mut outcomes = Vec::new();
    for row in layout.rows {
        for &column in &layout.columns {
            let payoff = match row.cell(column) {
                "" => Err(Error::Invalid("a payoff is missing; write 0 if it is zero".to_owned())),
                cell => notation.parse(cell),
            };
            let payoff = payoff.map_err(|error| sheet.error(row, column, error.to_string()))?;
            let loss = -&payoff;
            outcomes.push(builder.add_outcome(&[payoff, loss])?);
        }
    }
    let width = layout.columns.len();
    let labels = [layout.row_labels(), layout.column_labels()];
    let payoff = |row: usize, column: usize| &builder.outcome(outcomes[row * width + column])[0];
    let (last_row, last_column) = (layout.rows.len() - 1, width - 1);
    if is_summary(&labels[0], width, payoff) {
        return Err(sheet.error(&layout.rows[last_row], 0, summary_message("row")));
    }
    if is_summary(&labels[1], last_row + 1, |column, row| payoff(row, column)) {
        let column = layout.columns[last_column];
        return Err(sheet.error(&layout.rows[0], column, summary_message("column")));
    }
    builder.push_table(labels.into(), |profile| outcomes[profile[0] * width + profile[1]])?;
    Ok(builder.finish())
}

/// Between commas, `"3,1"` in every cell is more likely two players' payoffs than a decimal.
fn refuse_pairs(sheet: &Sheet<'_>, layout: &Layout<'_>) -> Result<()> {
    if sheet.delimiter() != b',' || !layout.cells().all(|cell| cell.contains(',')) {
        return Ok(());
    }
    let message = "every cell has a comma, which could mark decimals or a pair of payoffs; write \
                   decimals with a point, and put a game with two payoffs a cell in a .nfg file";
    Err(sheet.error(&layout.rows[0], layout.columns[0], message))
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

fn summary_message(line: &str) -> String {
    format!("this {line} sums up the others; delete it, or rename it if it is a strategy")
}

/// Writes the row player's payoffs with labels. Only a two-player zero-sum game fits in a matrix.
///
/// ```
/// use counterfold::format::{read_csv, write_csv};
/// use counterfold::game::NormalForm;
///
/// let game = read_csv("m.csv", ";l;r\nup;0,5;-1")?;
/// let mut text = Vec::new();
/// write_csv(&NormalForm::full(&game)?, &mut text)?;
/// assert_eq!(text, b",l,r\nup,1/2,-1\n");
/// # Ok::<(), counterfold::Error>(())
/// ```
pub fn write_csv(form: &NormalForm<'_>, mut out: impl Write) -> Result<()> {
    let game = form.game();
    if game.players() != 2 || game.constant_sum() != Some(Rational::ZERO) {
        return Err(Error::Unsupported(
            "a CSV matrix holds one payoff a cell, so it fits only two-player zero-sum games; \
             write a .nfg file instead"
                .to_owned(),
        ));
    }
    let mut write = || {
        let (rows, columns) = (form.strategies(0), form.strategies(1));
        if rows.iter().all(|label| is_number(label)) {
            write!(out, "{CORNER}")?;
        }
        columns.iter().try_for_each(|label| write!(out, ",{}", label_cell(label)))?;
        for (row, label) in rows.iter().enumerate() {
            write!(out, "\n{}", label_cell(label))?;
            (0..columns.len()).try_for_each(|c| write!(out, ",{}", form.payoffs(&[row, c])[0]))?;
        }
        writeln!(out)
    };
    write().map_err(Error::io("write the matrix"))
}
