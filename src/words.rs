//! Numbers and names as people type and read them.

mod columns;
mod size;

use std::time::Duration;

pub use columns::Columns;
pub(crate) use size::format_argument;
pub use size::{format_size, parse_size};

use crate::rational::MINUS_SIGNS;
use crate::{Error, Rational, Result};

/// Reads a finite number, with a decimal point or comma. A comma that might instead separate
/// thousands, as in `1,500`, is refused.
pub fn parse_decimal(text: &str) -> Option<f64> {
    let text = text.trim().replace(MINUS_SIGNS, "-");
    if let Some((whole, fraction)) = text.split_once(',')
        && fraction.len() == 3
        && !whole.trim_start_matches(['-', '0']).is_empty()
    {
        return None;
    }
    text.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// `words` with a capital first letter, to start a sentence.
pub fn capital(words: &str) -> String {
    words.split_at_checked(1).map(|(first, rest)| first.to_uppercase() + rest).unwrap_or_default()
}

/// Reads a count such as `1000`, `1,000`, `1_000`, `1e3` or `2.5e6`.
pub fn parse_count(text: &str) -> Result<u64> {
    let read = || {
        let text = text.trim();
        let digits = text.replace([',', '_'], "");
        let number: Rational = digits.parse().ok().filter(|_| !digits.contains('/'))?;
        let count = u64::try_from(number.0.numerator()).ok().filter(|_| number.is_integer())?;
        // `1.000` may be meant as a thousand, and `1,5` as one and a half.
        let is_clear = match text.split_once(['e', 'E']) {
            Some((mantissa, _)) => !mantissa.contains(','),
            None => !text.contains(['.', ',']) || text == grouped(count),
        };
        is_clear.then_some(count)
    };
    read().ok_or_else(|| {
        Error::Invalid(format!("`{text:.40}` is not a whole number; write it like 1000 or 1e6"))
    })
}

/// The same, as any type of integer that can hold it.
pub fn parse_count_as<T: TryFrom<u64>>(text: &str) -> Result<T> {
    let count = parse_count(text)?;
    T::try_from(count).map_err(|_| Error::Invalid(format!("{} is too many", grouped(count))))
}

/// Reads a duration such as `30s`, `10 min`, `1.5h` or `1h30m`. A bare number is in seconds.
// Not humantime, which refuses `0.001h` and any other fraction of an hour that splits a second.
pub fn parse_duration(text: &str) -> Result<Duration> {
    let read = || {
        let lower = text.to_lowercase();
        let mut rest = lower.trim();
        let mut total = None;
        while !rest.is_empty() {
            let (number, tail) =
                rest.split_at(rest.find(char::is_alphabetic).unwrap_or(rest.len()));
            rest = tail.trim_start_matches(char::is_alphabetic);
            let seconds = match &tail[..tail.len() - rest.len()] {
                "ms" => 0.001,
                "" if total.is_none() => 1.0,
                "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
                "m" | "min" | "mins" | "minute" | "minutes" => 60.0,
                "h" | "hr" | "hrs" | "hour" | "hours" => 3600.0,
                "d" | "day" | "days" => 86_400.0,
                _ => return None,
            };
            let part = Duration::try_from_secs_f64(parse_decimal(number)? * seconds).ok()?;
            total = Some(part.checked_add(total.unwrap_or_default())?);
        }
        total
    };
    read().ok_or_else(|| {
        Error::Invalid(format!("`{text}` is not a duration; write it like 30s, 10m or 1h30m"))
    })
}

/// Writes a count with commas between thousands.
pub fn grouped(count: impl Into<u128>) -> String {
    let digits = count.into().to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// Writes a measured figure with six significant digits at most.
pub fn rounded(figure: f64) -> String {
    significant(figure, 6)
}

/// Writes a figure with this many significant `digits` at most.
pub fn significant(figure: f64, digits: usize) -> String {
    // Adding zero turns -0 into 0.
    let near = format!("{figure:.0$e}", digits.saturating_sub(1)).parse().unwrap_or(figure) + 0.0;
    if near == 0.0 || (1e-5..1e15).contains(&near.abs()) {
        near.to_string()
    } else {
        format!("{near:e}")
    }
}

/// Writes a share as a percentage with one decimal, or with three if that would show as zero.
pub fn percent(share: f64) -> String {
    match 100.0 * share {
        tiny if tiny > 0.0 && tiny < 0.001 => "<0.001%".to_owned(),
        small if small > 0.0 && small < 0.05 => format!("{small:.3}%"),
        percent => format!("{percent:.1}%"),
    }
}

/// The message for a name that is not among `known`: any near match, then the list.
pub fn unknown(kind: &str, name: &str, known: &[&str]) -> String {
    let name = format!("{name:.100}");
    let choices = known.join(", ");
    match nearest(&name, known) {
        Some(near) => {
            format!("unknown {kind} `{name}`; did you mean `{near}`? The choices are: {choices}")
        }
        None if known.is_empty() => {
            format!("unknown {kind} `{name}`; there are none to choose from")
        }
        None => format!("unknown {kind} `{name}`. The choices are: {choices}"),
    }
}

/// The name that `typed` is a slip for: one edit in three letters away, or one that holds it.
fn nearest<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let distance = |known: &str| {
        let known = format!("{known:.100}").to_lowercase();
        let (edits, lengths) =
            (strsim::osa_distance(&typed, &known), [&typed, &known].map(|t| t.chars().count()));
        let (shorter, longer) = (lengths[0].min(lengths[1]), lengths[0].max(lengths[1]));
        let is_part = shorter >= 3 && (known.contains(&typed) || typed.starts_with(&known));
        (edits * 3 <= longer + 1 || is_part).then_some(edits)
    };
    let near = known.iter().filter_map(|&known| {
        let last_part = known.rsplit('/').next().unwrap_or(known);
        Some((distance(last_part).or_else(|| distance(known))?, known))
    });
    near.min_by_key(|found| found.0).map(|found| found.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ambiguous_comma_is_refused() {
        let read = ["0,001", "1,5", "−2", "1,500", "inf"].map(parse_decimal);
        assert_eq!(read, [Some(0.001), Some(1.5), Some(-2.0), None, None]);
    }

    #[test]
    fn counts_and_durations_are_read_as_people_write_them() {
        for text in ["20000", "20,000", "20_000", "2e4", "0.2E+05"] {
            assert_eq!(parse_count(text).unwrap(), 20_000, "{text}");
        }
        for text in ["", "-1", "1.000", "4/2", "1.5", "1,5", "1e99", "1e999999999"] {
            assert!(parse_count(text).is_err(), "{text}");
        }
        for text in ["5400", "90m", "1.5h", "1,5 H", "1h30m", "1 hour 30 min", "5400000ms"] {
            assert_eq!(parse_duration(text).unwrap().as_secs(), 5400, "{text}");
        }
        for text in ["", "m", "-1s", "1h30", "3 weeks", "inf", "1e99s"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn only_a_near_match_is_suggested() {
        let known = ["kuhn", "firstPlayer", "liars-dice", "textbook/exercise-4"];
        let found = ["khun", "firstplayers", "liar", "exercise4", "node", "x", "poker"];
        assert_eq!(
            found.map(|typed| nearest(typed, &known)),
            [Some(known[0]), Some(known[1]), Some(known[2]), Some(known[3]), None, None, None]
        );
    }

    #[test]
    fn numbers_are_written_for_reading() {
        assert_eq!([0u64, 999, 1_455_428].map(grouped), ["0", "999", "1,455,428"]);
        let written = [-1.0 / 18.0, -0.0, 750.0, 1.25e-9].map(rounded);
        assert_eq!(written, ["-0.0555556", "0", "750", "1.25e-9"]);
    }
}
