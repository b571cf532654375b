//! Range strings, in the dialects of postflop-solver, PioSOLVER, Flopzilla, GTO+ and Equilab.

mod class;
mod write;

use class::Class;
pub(crate) use write::write;

use crate::game::poker::rules::Range;
use crate::rational::MINUS_SIGNS;
use crate::{Error, Result};

const WHOLE_RANGE: [&str; 4] = ["all", "any", "random", "*"];

/// Reads a range of two-card hands. Where items overlap, the first wins.
pub(crate) fn parse(text: &str) -> Result<Range> {
    let mut reader =
        Reader { rest: text, item: text, semicolons: text.contains(';'), ..Reader::default() };
    reader.read().map_err(|cause| {
        let place = text[..text.len() - reader.item.len()].chars().count() + 1;
        let item = reader.item.split([',', ';', '\r', '\n']).next().unwrap_or_default();
        Error::Invalid(format!("`{item:.30}`, at character {place} of the range: {cause}"))
    })?;
    reader.range.retain(|_, weight| *weight > 0.0);
    Ok(reader.range)
}

/// A step of the reader, which fails with a cause.
type Step<T> = Result<T, String>;

#[derive(Default)]
struct Reader<'a> {
    rest: &'a str,
    /// The text from the start of the current item.
    item: &'a str,
    /// Whether semicolons split the items, so that a comma in a number is a decimal comma.
    semicolons: bool,
    /// The weight of the open `[50]` tag, and where it opened.
    tag: Option<(f64, &'a str)>,
    /// The weight of the last `50:` prefix.
    prefix: Option<f64>,
    range: Range,
}

impl Reader<'_> {
    fn read(&mut self) -> Step<()> {
        loop {
            self.rest = self.rest.trim_start_matches(is_separator);
            self.item = self.rest;
            if self.rest.is_empty() {
                let Some((_, opened)) = self.tag else { return Ok(()) };
                self.item = opened;
                return Err("this tag is never closed; write it as in [50]AKs[/50]".into());
            } else if self.take(&['[']) {
                self.read_tag()?;
            } else if !self.read_prefix()? {
                self.read_item()?;
            }
        }
    }

    /// Takes one of `marks`, with the spaces around it.
    fn take(&mut self, marks: &[char]) -> bool {
        let rest = self.rest.trim_start().strip_prefix(marks);
        self.rest = rest.map_or(self.rest, str::trim_start);
        rest.is_some()
    }

    fn read_tag(&mut self) -> Step<()> {
        let closes = self.take(&['/']);
        let (inside, rest) = self.rest.split_once(']').ok_or("the tag has no `]`")?;
        let weight = percent(inside.trim().trim_end_matches('%'))?;
        self.rest = rest;
        self.tag = match (self.tag, closes) {
            (None, false) => Some((weight, self.item)),
            (Some((open, _)), true) if open == weight => None,
            (None, true) => return Err("no tag is open".into()),
            (Some(_), _) => return Err("close the open tag first, with the same percentage".into()),
        };
        Ok(())
    }

    /// Reads Equilab's `75:` if a hand follows it. If a weight follows, `75` is itself a hand.
    fn read_prefix(&mut self) -> Step<bool> {
        let (number, rest) = split_number(self.rest);
        let rest = rest.trim_start().trim_start_matches('%').trim_start().strip_prefix(':');
        let Some(rest) = rest.map(str::trim_start).filter(|_| !number.is_empty()) else {
            return Ok(false);
        };
        let mut after = rest;
        if take_classes(&mut after).is_err()
            || !ends_item(after.trim_start_matches('+')) && !after.starts_with(MINUS_SIGNS)
        {
            return Ok(false);
        }
        self.prefix = Some(percent(number)?);
        self.rest = rest;
        Ok(true)
    }

    fn read_item(&mut self) -> Step<()> {
        let classes = match take_classes(&mut self.rest)?[..] {
            [class] if self.take(&['+']) => class.and_above(),
            [class] if self.take(&MINUS_SIGNS) => class.span(Class::take(&mut self.rest)?)?,
            ref classes => classes.to_vec(),
        };
        let shared = self.tag.map(|(weight, _)| weight).or(self.prefix);
        let own = self.take(&[':']).then(|| self.read_weight()).transpose()?;
        if own.is_some() && shared.is_some() {
            return Err("it has a weight and a percentage; keep one".into());
        }
        let spaced = self.item[..self.item.len() - self.rest.len()].ends_with(char::is_whitespace);
        if !spaced && !ends_item(self.rest) {
            return Err(
                "it is no hand, or a comma is missing; write items as in 22+,AKs,T9s-54s,AhKh:0.5"
                    .into(),
            );
        }
        for hand in classes.into_iter().flat_map(Class::hands) {
            self.range.entry(hand).or_insert(own.or(shared).unwrap_or(1.0));
        }
        Ok(())
    }

    fn read_weight(&mut self) -> Step<f64> {
        let (whole, rest) = split_number(self.rest);
        self.rest = rest;
        let number = match self.read_decimal_comma(whole)? {
            Some(decimals) => format!("{whole}.{decimals}"),
            None => whole.to_owned(),
        };
        if self.take(&['%']) {
            return percent(&number);
        }
        let weight = number.parse().ok().filter(|weight| (0.0..=1.0).contains(weight));
        weight.ok_or_else(|| "a weight is a number from 0 to 1, or a percentage such as 50%".into())
    }

    /// Takes the `,5` of `0,5`, unless the comma starts the next item.
    fn read_decimal_comma(&mut self, whole: &str) -> Step<Option<String>> {
        let Some((decimals, rest)) = self.rest.strip_prefix(',').map(split_number) else {
            return Ok(None);
        };
        let digits =
            |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let is_percent = rest.starts_with('%');
        let weighted = rest.trim_start().starts_with(':');
        if !digits(whole) || !digits(decimals) || weighted || !(is_percent || ends_item(rest)) {
            return Ok(None);
        }
        let mut after = decimals;
        let is_hand = !is_percent && Class::take(&mut after).is_ok() && after.is_empty();
        if is_hand && whole != "0" {
            return Ok(None);
        } else if is_hand && !self.semicolons {
            return Err(format!(
                "`0,{decimals}` may be a weight, or 0 and then a hand; write `0.{decimals}` or `0, {decimals}`"
            ));
        }
        self.rest = rest;
        Ok(Some(decimals.to_owned()))
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;\u{feff}".contains(c)
}

fn ends_item(rest: &str) -> bool {
    rest.chars().next().is_none_or(|c| is_separator(c) || c == '[')
}

/// Takes one class of hands, or a word for all of them.
fn take_classes(text: &mut &str) -> Step<Vec<Class>> {
    let starts_with =
        |word: &&&str| text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    let Some(word) = WHOLE_RANGE.iter().find(starts_with) else {
        return Ok(vec![Class::take(text)?]);
    };
    *text = &text[word.len()..];
    Ok(Class::all().collect())
}

/// Splits off the digits, point and exponent at the front of `text`.
fn split_number(text: &str) -> (&str, &str) {
    let mut previous = ' ';
    let ends = |c: char| {
        let after_e = std::mem::replace(&mut previous, c).eq_ignore_ascii_case(&'e');
        !(c.is_ascii_digit() || ".eE".contains(c) || after_e && "+-".contains(c))
    };
    text.split_at(text.find(ends).unwrap_or(text.len()))
}

/// The weight that a percentage means. Shifting the exponent rounds once, so 0.1% is exactly 0.001.
fn percent(number: &str) -> Step<f64> {
    let weight = format!("{}e-2", number.trim().replace(',', ".")).parse().ok();
    weight
        .filter(|weight| (0.0..=1.0).contains(weight))
        .ok_or_else(|| "a percentage is a number from 0 to 100".into())
}

#[cfg(test)]
mod tests;
