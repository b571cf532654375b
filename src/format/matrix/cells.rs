//! The ways in which the text of a matrix is cut into rows of cells.

use super::grid::CORNER;
use super::pairs::{is_pair, is_plainly_pair, unbracketed};
use crate::format::sheet::{Row, Sheet, is_number, sample};
use crate::rational::MINUS_SIGNS;

/// What stands between the cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Separator {
    /// CSV, with the delimiter that [`Sheet`] finds.
    #[default]
    Csv,
    /// The nested lists of Python and NumPy, or MATLAB's `[1 2; 3 4]`.
    Brackets,
    /// This character, except inside quotes or brackets. A space stands for any run of them.
    Mark(u8),
}

impl Separator {
    /// Each with its stored name, in the order that settles a tie.
    pub(super) const ALL: [(Self, &str); 7] = [
        (Self::Csv, ""),
        (Self::Brackets, "brackets"),
        (Self::Mark(b'\t'), "tabs"),
        (Self::Mark(b';'), "semicolons"),
        (Self::Mark(b','), "commas"),
        (Self::Mark(b'|'), "bars"),
        (Self::Mark(b' '), "spaces"),
    ];

    /// The one under which most rows look like rows of payoffs. Where `is_bimatrix`, rows of pairs settle
    /// a tie.
    pub(super) fn of(file: &str, text: &str, is_bimatrix: bool) -> Self {
        let score = |separator: &Self| {
            let sheet = separator.sheet(file, sample(text));
            let rows = separator.rows(&sheet).take(200);
            // A list needs no second column to show what it is.
            let least = if *separator == Self::Brackets { 1 } else { 2 };
            let tidy: Vec<_> = rows.filter(|row| is_tidy(row, least)).collect();
            (tidy.len(), is_bimatrix && tidy.iter().flat_map(Row::cells).all(is_pair))
        };
        // Under a header of CSV, brackets are part of a label.
        let is_list =
            !text.starts_with(',') && !text.starts_with(CORNER) && !has_lists_as_cells(text);
        let fits = |separator: &Self| *separator != Self::Brackets || is_list;
        let all = Self::ALL.into_iter().map(|named| named.0);
        all.filter(fits).rev().max_by_key(score).unwrap_or_default()
    }

    pub(super) fn sheet<'a>(self, file: &'a str, text: &'a str) -> Sheet<'a> {
        match self {
            Self::Csv => Sheet::new(file, text),
            Self::Brackets => Sheet::with_delimiter(file, text, b' '),
            Self::Mark(mark) => Sheet::with_delimiter(file, text, mark),
        }
    }

    /// The rows, without empty ones, comments and rules.
    pub(super) fn rows<'a>(self, sheet: &Sheet<'a>) -> impl Iterator<Item = Row> + 'a {
        let text = sheet.text();
        let rows: Box<dyn Iterator<Item = Row>> = match self {
            Self::Csv => Box::new(sheet.rows()),
            Self::Brackets => Box::new(Lists { text, offset: 0, depth: 0 }),
            Self::Mark(mark) => Box::new(typed_rows(text, mark.into())),
        };
        let has_bars = sheet.delimiter() == b'|';
        rows.filter(move |row| !is_remark(row, has_bars))
    }
}

/// Whether several lines each hold several lists with none around them, as `[3, 3];[0, 5]` does.
fn has_lists_as_cells(text: &str) -> bool {
    let mut depth = 0_usize;
    let has_several = |line: &&str| {
        let opens_list = |&c: &char| {
            depth = (depth + usize::from(c == '[')).saturating_sub(usize::from(c == ']'));
            c == '[' && depth == 1
        };
        line.chars().filter(opens_list).count() > 1
    };
    sample(text).lines().filter(has_several).count() > 1
}

/// Whether a row is labels and then payoffs of one kind, with nothing left half cut.
fn is_tidy(row: &Row, least_cells: usize) -> bool {
    let filled: Vec<&str> = row.cells().filter(|cell| !cell.is_empty()).collect();
    let Some(&first) = filled.first() else { return false };
    let is_payoff = is_number(first) || is_pair(first);
    let ends_in_payoff =
        first.rsplit_once(['\t', ';', '|', ',']).is_some_and(|(_, end)| is_number(end.trim()));
    if !is_payoff && (ends_in_payoff || first.split(' ').all(is_number)) {
        return false;
    }
    // A payoff may be a label too, but that takes two more to show.
    let has_label = filled.len() > if is_payoff { 2 } else { 1 };
    let after_labels = filled[usize::from(has_label)..]
        .iter()
        .skip_while(|cell| cell.starts_with(char::is_alphabetic));
    let figures = after_labels.filter(|cell| cell.contains(|c: char| c.is_ascii_digit()));
    let figures: Vec<&str> = figures.copied().collect();
    let are_pairs = figures.iter().all(|cell| is_pair(cell));
    let is_long_row = matches!(filled[..], [_, _, last] if is_plainly_pair(last));
    (filled.len() >= least_cells || are_pairs && unbracketed(first).is_some())
        && !figures.is_empty()
        && (are_pairs || is_long_row || figures.iter().all(|cell| is_number(cell)))
}

/// A `#` comment, or a rule such as `---,---`, `+---+---+` or, between bars, `|-|-|`.
fn is_remark(row: &Row, has_bars: bool) -> bool {
    let marks = if row.width() == 1 { "-=:+" } else { "-=:" };
    let is_rule =
        |cell: &str| (has_bars || cell.len() >= 3) && cell.chars().all(|c| marks.contains(c));
    let is_comment = row.cell(0) == "#" || row.cell(0).starts_with("# ");
    (is_comment && !row.cells().any(|cell| is_number(cell) || is_pair(cell)))
        || row.cells().all(|c| c.is_empty() || is_rule(c))
}

/// The cell at the start of `text`, which runs up to a character that `ends` it.
fn first_cell(text: &str, ends: impl Fn(char) -> bool) -> &str {
    let (mut closing, mut is_start) = (None, true);
    let is_end = |c: char| {
        match (closing, c) {
            (_, '\n') => return true,
            (Some(awaited), _) => closing = closing.filter(|_| c != awaited),
            (None, '"') if is_start => closing = Some('"'),
            (None, '(') if is_start => closing = Some(')'),
            (None, '[') if is_start => closing = Some(']'),
            (None, '{') if is_start => closing = Some('}'),
            (None, _) if ends(c) => return true,
            (None, _) => {}
        }
        is_start &= c == ' ';
        false
    };
    &text[..text.find(is_end).unwrap_or(text.len())]
}

/// One row for each line that is not a `#` comment.
fn typed_rows(text: &str, mark: char) -> impl Iterator<Item = Row> {
    let cut = move |line| {
        let (mut cells, mut rest): (Vec<&str>, &str) = (Vec::new(), line);
        while !rest.trim_start().is_empty() {
            rest = if mark == ' ' { rest.trim_start() } else { rest };
            let cell = first_cell(rest, |c| c == mark || mark == ' ' && c.is_whitespace());
            cells.push(cell);
            let mut after = rest[cell.len()..].chars();
            after.next();
            rest = after.as_str();
        }
        (line, cells)
    };
    // `#1` is a label.
    let is_comment = |line: &str| {
        line.trim_start()
            .strip_prefix('#')
            .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let lines = text.lines().filter(move |line| !is_comment(line));
    let mut lines = lines.map(cut).filter(|(_, cells)| !cells.is_empty()).peekable();
    std::iter::from_fn(move || {
        let (line, mut cells) = lines.next()?;
        if mark == ' ' && lines.peek().is_some_and(|(_, below)| is_title(&cells, below[0])) {
            cells = vec![line];
        } else if mark == ' ' {
            join_words_of_label(text, &mut cells);
            // A printed table sets its header in from the left, above no corner.
            let below = lines.peek().filter(|(below, _)| !below.starts_with(' '));
            if line.starts_with(' ') && below.is_some_and(|(_, c)| c.len() == cells.len() + 1) {
                cells.insert(0, &line[..0]);
            }
        }
        Some(Row::of_parts(text, &cells))
    })
}

/// Whether some `words` are a title such as `A =` or `Player 1`, given the first cell `below` them.
fn is_title(words: &[&str], below: &str) -> bool {
    let numbers = words.iter().filter(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    (is_number(below) || is_pair(below))
        && words[0].starts_with(char::is_alphabetic)
        && (numbers.count() == 1 || words[words.len() - 1].ends_with([':', '=']))
}

/// Makes one cell of the words before a row's first payoff.
fn join_words_of_label<'a>(text: &'a str, cells: &mut Vec<&'a str>) {
    let first_payoff = cells.iter().position(|cell| is_number(cell) || is_pair(cell));
    let words = cells.iter().take_while(|cell| cell.starts_with(char::is_alphabetic)).count();
    let starts = |cell: &str| cell.as_ptr().addr() - text.as_ptr().addr();
    // Two words before a lone payoff may be the two strategies of a long table.
    if words > 1 && first_payoff == Some(words) && cells.len() > words + 1 {
        let label = text[starts(cells[0])..starts(cells[words])].trim_end();
        cells.splice(..words, [label]);
    }
}

/// The rows of a pasted array. Code before a list, such as `A = np.array(`, becomes a title.
struct Lists<'a> {
    text: &'a str,
    offset: usize,
    /// The square brackets that are open.
    depth: usize,
}

impl Iterator for Lists<'_> {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        let mut cells = Vec::new();
        while let Some(next) = self.text[self.offset..].chars().next() {
            let rest = &self.text[self.offset..];
            if self.depth == 0 && next != '[' {
                let code = &rest[..rest.find('[')?];
                self.offset += code.len();
                let title = code.trim();
                if title.contains(char::is_alphanumeric) {
                    return Some(Row::of_parts(self.text, &[title]));
                }
                continue;
            }
            let is_gap = |c: char| c.is_whitespace() || "[],;#".contains(c);
            let token = match next {
                '#' => rest.split('\n').next().unwrap_or(rest),
                // In lists three deep, the innermost are cells.
                '[' if self.depth == 2 => rest.split_inclusive(']').next().unwrap_or(rest),
                _ if is_gap(next) => &rest[..next.len_utf8()],
                _ => first_cell(rest, is_gap),
            };
            self.offset += token.len();
            match token {
                "[" => self.depth += 1,
                "]" => self.depth -= 1,
                _ if next == '[' || !is_gap(next) => cells.push(token),
                _ => {}
            }
            // NumPy wraps a long row, so only in a single list does a line's end close one.
            let ends_row = matches!(token, "]" | ";") || token == "\n" && self.depth == 1;
            if ends_row && !cells.is_empty() {
                break;
            }
        }
        (!cells.is_empty()).then(|| Row::of_parts(self.text, &cells))
    }
}

/// Writes 0 for each lone dash among the payoffs, as accountants mean it, and counts them.
pub(super) fn zero_dashes(rows: &mut [Row]) -> usize {
    let is_dash = |cell: &str| {
        let mut chars = cell.chars();
        chars.next().is_some_and(|c| MINUS_SIGNS.contains(&c) || c == '\u{2014}')
            && chars.next().is_none()
    };
    if !rows.iter().any(|row| row.cells().any(is_dash)) {
        return 0;
    }
    let has_number = |row: &Row| row.cells().any(is_number);
    let numeric = || rows.iter().filter(|row| has_number(row));
    let first = numeric().filter_map(|row| row.cells().position(|cell| !cell.is_empty())).min();
    let first = first.unwrap_or(0);
    let is_word = |cell: &str| !cell.is_empty() && !is_number(cell) && !is_dash(cell);
    let is_labelled = numeric().any(|row| is_word(row.cell(first)));
    let start = first + usize::from(is_labelled);
    let mut count = 0;
    for row in rows {
        // Dashes with no label are a rule, or a row of units.
        let is_rule = is_labelled && !is_word(row.cell(first));
        if has_number(row)
            || !is_rule && row.width() > start + 1 && row.cells().skip(start).all(is_dash)
        {
            count += row.replace("0", |column, cell| column >= start && is_dash(cell));
        }
    }
    count
}
