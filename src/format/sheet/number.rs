//! Numbers as spreadsheets show them: `0,5`, `1.234,5`, `1 234`, `(2)`, `50%`.

use crate::rational::MINUS_SIGNS;
use crate::{Error, Rational, Result};

/// What sets off thousands without ever being a decimal mark.
const GROUP_MARKS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '\u{2019}'];

/// What a file's numbers show of its decimal mark, which decides cells such as `1,234`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Notation {
    delimiter: u8,
    points: bool,
    commas: bool,
}

/// What one cell says of the decimal mark.
enum Mark {
    Unused,
    Sure(char),
    /// It has this mark once, where it could also set off thousands.
    Unsure(char),
}

impl Notation {
    /// Looks through `cells`, which are the file's numbers or a sample of them.
    pub(crate) fn of<'a>(delimiter: u8, cells: impl IntoIterator<Item = &'a str>) -> Self {
        let mut notation = Self { delimiter, points: false, commas: false };
        for cell in cells {
            match decimal_mark(cell) {
                Mark::Sure('.') => notation.points = true,
                Mark::Sure(_) => notation.commas = true,
                Mark::Unused | Mark::Unsure(_) => {}
            }
        }
        notation
    }

    /// Reads one cell exactly.
    pub(crate) fn parse(&self, cell: &str) -> Result<Rational> {
        let mark = match (decimal_mark(cell), self.points, self.commas) {
            (Mark::Unused, ..) => '.',
            (Mark::Sure(mark), ..) => mark,
            (_, true, false) | (Mark::Unsure('.'), false, false) => '.',
            (_, false, true) => ',',
            (_, false, false) if self.delimiter == b';' => ',',
            _ => {
                return Err(Error::Invalid(format!(
                    "`{cell}` could have decimals or thousands; write it with no thousands mark, \
                     and decimals after a point"
                )));
            }
        };
        // A cell that fits no pattern gets the plain parser's message about itself.
        parse_with(cell, mark).map_or_else(|| cell.parse(), Ok)
    }
}

/// Whether `cell` is written as a number, even one past the limits or ambiguous.
pub(crate) fn is_number(cell: &str) -> bool {
    let is_numeric = |c: char| {
        c.is_ascii_digit()
            || "+.,/eE%()\u{2044}".contains(c)
            || MINUS_SIGNS.contains(&c)
            || GROUP_MARKS.contains(&c)
    };
    if !cell.chars().all(is_numeric) {
        return false;
    }
    // Only the shape matters, so each run of digits is cut to four small ones.
    let (mut shape, mut run) = (String::new(), 0);
    for c in cell.chars() {
        run = if c.is_ascii_digit() { run + 1 } else { 0 };
        match run {
            0 => shape.push(c),
            1 => shape.push('1'),
            2..=4 => shape.push('0'),
            _ => {}
        }
    }
    ['.', ','].into_iter().any(|mark| parse_with(&shape, mark).is_some())
}

fn decimal_mark(cell: &str) -> Mark {
    let Some((before, after)) = cell.rsplit_once(['.', ',']) else {
        return Mark::Unused;
    };
    let (last, other) = if cell[before.len()..].starts_with('.') { ('.', ',') } else { (',', '.') };
    if before.contains(last) && !cell.contains('/') {
        return Mark::Sure(other);
    }
    let whole = before.trim_start_matches(|c: char| !c.is_ascii_digit());
    let decimals = after.trim_end_matches([')', '%', ' ']);
    if is_leading_group(whole) && is_group(decimals) {
        Mark::Unsure(last)
    } else {
        Mark::Sure(last)
    }
}

fn is_group(digits: &str) -> bool {
    digits.len() == 3 && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_leading_group(digits: &str) -> bool {
    (1..=3).contains(&digits.len())
        && !digits.starts_with('0')
        && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn parse_with(cell: &str, mark: char) -> Option<Rational> {
    // `1.` is a number, but the comma of `1,` is a delimiter.
    if cell.ends_with(',') {
        return None;
    }
    // Accountants put a loss in brackets.
    let bracketed = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let bracketed = bracketed.filter(|inside| inside.starts_with(|c: char| c.is_ascii_digit()));
    let cell = bracketed.unwrap_or(cell);
    let percent = cell.strip_suffix('%').map(str::trim_end);
    let mut number: Rational = without_groups(percent.unwrap_or(cell), mark)?.parse().ok()?;
    if percent.is_some() {
        number = number / Rational::from(100);
    }
    Some(if bracketed.is_some() { -number } else { number })
}

/// The number with a decimal point and no thousands marks, if those are where they belong.
fn without_groups(number: &str, mark: char) -> Option<String> {
    let is_separator = |c: char| GROUP_MARKS.contains(&c) || (".,".contains(c) && c != mark);
    let (whole, decimals) = number.split_at(number.find(mark).unwrap_or(number.len()));
    if whole.contains(is_separator) && !number.contains('/') {
        let unsigned = whole.trim_start_matches(|c| c == '+' || MINUS_SIGNS.contains(&c));
        let mut groups = unsigned.split(is_separator);
        if !groups.next().is_some_and(is_leading_group) || !groups.all(is_group) {
            return None;
        }
        return Some(whole.replace(is_separator, "") + &decimals.replace(mark, "."));
    }
    Some(number.replace(mark, "."))
}
