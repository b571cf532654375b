//! A two-player game as a table of payoffs, in CSV or plain text.
//!
//! Reading has three steps. The text is cut into `cells`, a `layout` says where among them the
//! labels and payoffs stand, and the resulting `table` is turned into a game.

mod cells;
mod doubts;
mod grid;
mod layout;
mod long;
mod pairs;
mod table;
mod two_tables;
mod write;

use cells::{Separator, zero_dashes};
use layout::Arrangement;
pub(crate) use layout::Layout;
pub use write::write_csv;

use super::sheet::{Row, Sheet};
use super::text::{check_length, locate, syntax_error};
use crate::game::Extensive;
use crate::game::extensive::{MAX_NODES, check_memory};
use crate::{Error, Result};

/// The largest file. The parser holds several copies of a row, which could be the whole file.
const MAX_BYTES: usize = 128 << 20;
/// The most rows in a file.
const MAX_ROWS: usize = 1_000_000;

/// How a newly read file was understood.
pub(crate) struct Reading {
    pub layout: Layout,
    /// Such as `a 3 by 2 zero-sum matrix`.
    pub description: String,
    /// What else the file may have meant, each with its remedy.
    pub doubts: Vec<String>,
}

/// Reads a table of payoffs, with or without labels. One payoff a cell is the row player's in a
/// zero-sum game, and a pair is both players'. `file` is the name that errors give.
///
/// [`Definition::open`](crate::Definition::open) also reports doubts about the layout, and takes an
/// option that settles them.
///
/// ```
/// use counterfold::format::read_csv;
///
/// let game = read_csv("m.csv", ";left;right\nup;0,5;-1\ndown;-1;2/3")?;
/// assert_eq!(game.infoset_counts(), [1, 1]);
/// let dilemma = read_csv("d.csv", "(3,3) (0,5)\n(5,0) (1,1)")?;
/// assert_eq!(dilemma.constant_sum(), None);
/// # Ok::<(), counterfold::Error>(())
/// ```
pub fn read_csv(file: &str, text: &str) -> Result<Extensive> {
    read(file, text, examine(file, text, false, u64::MAX)?.layout, u64::MAX)
}

/// Chooses the layout of a new file, which `is_bimatrix` if it is known to hold both payoffs.
pub(crate) fn examine(file: &str, text: &str, is_bimatrix: bool, memory: u64) -> Result<Reading> {
    let text = text.trim_start_matches('\u{feff}');
    let separator = Separator::of(file, text, is_bimatrix);
    let sheet = separator.sheet(file, text);
    let (mut rows, _) = cut(&sheet, separator, memory)?;
    let dashes = zero_dashes(&mut rows);
    let arrangement = match is_bimatrix {
        true => Arrangement::of_bimatrix(&sheet, &rows)?,
        false => Arrangement::evident(&sheet, &rows),
    };
    let table = arrangement.table(&sheet, &rows)?;
    let mut doubts = match arrangement {
        Arrangement::ZeroSum => doubts::of_zero_sum(&sheet, &rows)?,
        Arrangement::Pairs => doubts::of_pairs(&table, separator, is_bimatrix),
        Arrangement::Long if !is_bimatrix => doubts::of_long(&rows).into_iter().collect(),
        _ => Vec::new(),
    };
    if arrangement == Arrangement::ZeroSum && Separator::of(file, text, true) != separator {
        doubts.push(
            "commas are read as decimal marks; if they part pairs of payoffs, add ‹bimatrix›"
                .into(),
        );
    }
    let has_dashes = dashes > 0;
    doubts.extend(has_dashes.then(|| "a lone dash is read as a payoff of 0".to_owned()));
    let layout = Layout { separator, has_dashes, arrangement };
    Ok(Reading { layout, description: table.describe(&sheet)?, doubts })
}

/// Reads a file whose layout is known, in at most `memory` bytes.
pub(crate) fn read(file: &str, text: &str, layout: Layout, memory: u64) -> Result<Extensive> {
    let text = text.trim_start_matches('\u{feff}');
    let sheet = layout.separator.sheet(file, text);
    let (mut rows, bytes) = cut(&sheet, layout.separator, memory)?;
    if layout.has_dashes {
        zero_dashes(&mut rows);
    }
    let table = layout.arrangement.table(&sheet, &rows)?;
    table.build(&sheet, memory - bytes).map_err(|error| locate(file, text, 0, error))
}

/// The rows, of which there is at least one, and the bytes that they and the text take.
fn cut(sheet: &Sheet<'_>, separator: Separator, memory: u64) -> Result<(Vec<Row>, u64)> {
    let (file, text) = (sheet.file(), sheet.text());
    check_length(file, text, MAX_BYTES, "a matrix")?;
    let delimiter = sheet.delimiter();
    let starts_cell = |pair: &&[u8]| match delimiter {
        b' ' => pair[0] <= b',' && pair[1] > b',',
        _ => pair[0] == delimiter,
    };
    let cells = text.as_bytes().windows(2).filter(starts_cell).count();
    let too_large = || {
        let limits = format!("{MAX_NODES} cells or {MAX_ROWS} rows");
        Error::TooLarge(format!("{file} has more than {limits}, the limits for a matrix"))
    };
    if cells > MAX_NODES {
        return Err(too_large());
    }
    let lines = text.lines().count().min(MAX_ROWS);
    let bytes = (3 * text.len() + 16 * cells + 256 * lines) as u64;
    check_memory(bytes, memory).map_err(|error| locate(file, text, 0, error))?;
    let rows: Vec<Row> = separator.rows(sheet).take(MAX_ROWS + 1).collect();
    match rows.len() {
        0 => Err(syntax_error(file, text, 0, "the file is empty; expected rows of payoffs")),
        1..=MAX_ROWS => Ok((rows, bytes)),
        _ => Err(too_large()),
    }
}
