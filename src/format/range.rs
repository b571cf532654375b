//! Range strings, in the dialects of postflop-solver, PioSOLVER, Flopzilla, GTO+ and Equilab.

mod class;
mod write;

use class::Class;
pub(crate) use write::write;

use crate::game::poker::rules::Range;
use crate::rational::MINUS_SIGNS;
use crate::{Error, Result};

const WHOLE_RANGE: [&str; 4] = ["all", "any", "random", "*"];

const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];
const WEIGHT_RULE: &str = "a weight is a number from 0 to 1, or a percentage such as 50%";
/// Programs that round as they save write weights up to this, and mean 1.
const HAIR_OVER_ONE: f64 = 1.05;
/// A weight from this up is a percentage.
const LEAST_BARE_PERCENT: f64 = 2.0;

/// Reads a range of two-card hands. Where items overlap, the first wins.
///
/// Checkpoints keep ranges as they were typed, so whatever this once read must keep its meaning.
/// Stricter rules belong in [`check`].
pub(crate) fn parse(text: &str) -> Result<Range> {
    let reader = Reader::of(text)?;
    let mut range = reader.weigh()?.0;
    range.retain(|_, weight| *weight > 0.0);
    Ok(range)
}

/// Refuses a new range that [`parse`] would read otherwise than its author may mean it.
pub(crate) fn check(text: &str) -> Result<()> {
    let reader = Reader::of(text)?;
    if let Some(start) = reader.doubt.filter(|_| !reader.has_sure_prefix) {
        let (first, second) = start.split_once(':').unwrap_or_default();
        let (first, second) = (first.trim(), split_number(second.trim_start()).0);
        let cause = format!(
            "either number could be the hand; write {first}:{second}% for {second}% of {first}, or \
             {first}%:{second} for {first}% of {second} and the hands after it"
        );
        return Err(reader.error(start, &cause));
    }
    // A column of percentages would be read as hands such as 75.
    let is_weighted = |line: &str| {
        line.trim().split_once([' ', '\t', ',', ';']).is_some_and(|(hand, number)| {
            hand.contains(char::is_alphabetic)
                && !hand.contains(':')
                && number.trim().parse::<u8>().is_ok()
        })
    };
    let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    if lines.iter().filter(|line| is_weighted(line)).count() > 1.max(lines.len() / 2) {
        let cause = "the number after each hand could be its weight or another hand; write weights \
                     as in AA:75%, or put the hands on one line";
        return Err(reader.error(text.trim_start(), cause));
    }
    let cause = "earlier items give all its hands another weight, and the first wins; put it \
                 first, or delete it";
    reader.weigh()?.1.map_or(Ok(()), |hidden| Err(reader.error(hidden, cause)))
}

/// A step of the reader, which fails with a cause.
type Step<T> = Result<T, String>;

/// Some hands with one weight.
struct Item<'a> {
    /// The text from the item's start.
    start: &'a str,
    classes: Vec<Class>,
    weight: Weight,
}

enum Weight {
    Known(f64),
    /// A number with no `%`. The whole range shows whether such numbers run to 1 or to 100.
    Bare(String),
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
    /// The text from the start of the current item.
    item: &'a str,
    /// Whether semicolons split the items, so that a comma in a number is a decimal comma.
    semicolons: bool,
    /// The weight of the open `[50]` tag, and where it opened.
    tag: Option<(f64, &'a str)>,
    /// The weight of the last `50:` prefix.
    prefix: Option<f64>,
    /// The first item such as `99:75`, in which either number could be the hand.
    doubt: Option<&'a str>,
    /// Whether anything else shows that percentages stand before their hands.
    has_sure_prefix: bool,
    /// Whether `99:75` is taken for 75% of 99.
    hand_comes_first: bool,
    items: Vec<Item<'a>>,
}

impl<'a> Reader<'a> {
    /// Takes `99:75` for 99% of 75, unless another item has a bare percentage after its hand.
    fn of(text: &'a str) -> Result<Self> {
        let read = |hand_comes_first| {
            let (semicolons, has_sure_prefix) =
                (text.contains(';'), text.trim_start().starts_with('{'));
            let mut reader = Self {
                text,
                rest: text,
                semicolons,
                has_sure_prefix,
                hand_comes_first,
                ..Self::default()
            };
            let outcome = reader.read();
            (reader, outcome)
        };
        let (mut reader, mut outcome) = read(false);
        if reader.doubt.is_some() && !reader.has_sure_prefix {
            let (other, other_outcome) = read(true);
            let is_sure = |item: &&Item<'_>| !is_two_way(item.start);
            if other
                .items
                .iter()
                .filter(is_sure)
                .any(|item| item.bare() >= Some(LEAST_BARE_PERCENT))
            {
                (reader, outcome) = (other, other_outcome);
            }
        }
        outcome.map_err(|cause| reader.error(reader.item, &cause))?;
        Ok(reader)
    }

    /// An error at the item that `start` begins with.
    fn error(&self, start: &str, cause: &str) -> Error {
        let place = self.text[..self.text.len() - start.len()].chars().count() + 1;
        let item = start.split([',', ';', '\r', '\n']).next().unwrap_or_default();
        Error::Invalid(format!("`{item:.30}`, at character {place} of the range: {cause}"))
    }

    /// Each hand's weight, and the first item that earlier ones wholly overrule.
    fn weigh(&self) -> Result<(Range, Option<&'a str>)> {
        let largest = self.items.iter().filter_map(Item::bare).fold(0.0, f64::max);
        let (mut range, mut hidden) = (Range::default(), None);
        for item in &self.items {
            let weight = item.weight(largest).map_err(|cause| self.error(item.start, &cause))?;
            let (mut is_new, mut agrees) = (false, false);
            for hand in item.classes.iter().flat_map(|class| class.hands()) {
                is_new |= !range.contains_key(&hand);
                agrees |= *range.entry(hand).or_insert(weight) == weight;
            }
            hidden = hidden.or((!is_new && !agrees).then_some(item.start));
        }
        Ok((range, hidden))
    }

    fn read(&mut self) -> Step<()> {
        loop {
            self.rest = self.rest.trim_start_matches(is_separator);
            self.item = self.rest;
            if self.rest.is_empty() {
                let Some((_, opened)) = self.tag else { return Ok(()) };
                self.item = opened;
                return Err("this tag is never closed; write it as in [50]AKs[/50]".into());
            } else if self.rest.starts_with('#') {
                self.rest = self.rest.trim_start_matches(|c| c != '\n');
            } else if let Some(rest) = after_list_bracket(self.rest) {
                self.rest = rest;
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
        match is_two_way(self.rest) {
            true if self.hand_comes_first => return Ok(false),
            true => self.doubt = self.doubt.or(Some(self.rest)),
            false => self.has_sure_prefix = true,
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
        // JSON and Python put a hand in quotes before its weight.
        self.rest =
            self.rest.strip_prefix(QUOTES).filter(|r| r.starts_with(':')).unwrap_or(self.rest);
        let own = self.take(&[':', '@']).then(|| self.read_weight()).transpose()?;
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
        let weight = own.unwrap_or(Weight::Known(shared.unwrap_or(1.0)));
        self.items.push(Item { start: self.item, classes, weight });
        Ok(())
    }

    fn read_weight(&mut self) -> Step<Weight> {
        let (whole, rest) = split_number(self.rest);
        self.rest = rest;
        let number = match self.read_decimal_comma(whole)? {
            Some(decimals) => format!("{whole}.{decimals}"),
            None => whole.to_owned(),
        };
        if self.take(&['%']) {
            return percent(&number).map(Weight::Known);
        }
        let fits = number.parse().is_ok_and(|weight: f64| (0.0..=100.0).contains(&weight));
        if fits { Ok(Weight::Bare(number)) } else { Err(WEIGHT_RULE.into()) }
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

impl Item<'_> {
    fn bare(&self) -> Option<f64> {
        match &self.weight {
            Weight::Known(_) => None,
            Weight::Bare(number) => number.parse().ok(),
        }
    }

    /// Its weight in a range whose `largest` bare number is this.
    fn weight(&self, largest: f64) -> Step<f64> {
        match (&self.weight, self.bare().unwrap_or(0.0)) {
            (&Weight::Known(weight), _) => Ok(weight),
            (_, bare) if largest < LEAST_BARE_PERCENT && bare > HAIR_OVER_ONE => {
                Err(WEIGHT_RULE.into())
            }
            (_, bare) if largest < LEAST_BARE_PERCENT => Ok(bare.min(1.0)),
            // A program that writes 100 for a whole hand writes percentages throughout.
            (_, bare) if bare > 0.0 && bare <= 1.0 && largest < 100.0 => Err(format!(
                "this could be a weight or, like {largest}, a percentage; write % after each percentage"
            )),
            (Weight::Bare(number), _) => percent(number),
        }
    }
}

/// Whether `text` starts with an item such as `99:75`: two numbers that are both hands.
fn is_two_way(text: &str) -> bool {
    let is_hand = |number: &str| matches!(number.as_bytes(), [b'2'..=b'9', b'2'..=b'9']);
    let (first, rest) = split_number(text);
    let after = rest.trim_start().strip_prefix(':').map(|rest| split_number(rest.trim_start()));
    is_hand(first) && after.is_some_and(|(second, rest)| is_hand(second) && ends_item(rest))
}

/// What follows the square bracket of a list of quoted hands, if `text` starts with one.
fn after_list_bracket(text: &str) -> Option<&str> {
    let opened = text.strip_prefix('[').filter(|rest| rest.trim_start().starts_with(QUOTES));
    opened.or_else(|| text.strip_prefix(']').filter(|rest| rest.trim().is_empty()))
}

/// Quotes and braces only wrap items or whole ranges, so they separate as commas do.
fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;{}\u{feff}".contains(c) || QUOTES.contains(&c)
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
