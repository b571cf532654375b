//! The TOML of a moves file, read with the place of every value kept for messages.

use std::fmt::Display;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::fault::Fault;
use super::value::Value;
use crate::Rational;
use crate::words::unknown;

/// Undoes what a word processor does to signs and spaces, and to quotes if they break the TOML.
pub(super) fn repaired(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').replace('\u{2212}', "-").replace('\u{a0}', " ");
    if DeTable::parse(&text).is_ok() {
        return text;
    }
    let straight = text.replace(['“', '”'], "\"").replace(['‘', '’'], "'").replace('–', "-");
    if DeTable::parse(&straight).is_ok() { straight } else { text }
}

/// `hint` says what people most often get wrong in this kind of file.
pub(super) fn parse<'a>(text: &'a str, hint: &str) -> Result<Spanned<DeValue<'a>>, Fault> {
    let table = DeTable::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        Fault::new(offset, format!("{} (in TOML, {hint})", error.message()))
    })?;
    Ok(Spanned::new(0..0, DeValue::Table(table.into_inner())))
}

/// A TOML value in its file.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub(super) value: &'a Spanned<DeValue<'a>>,
    pub(super) text: &'a str,
}

/// One line of a TOML table.
pub(super) struct Entry<'a> {
    pub(super) key: &'a str,
    /// Where the key is.
    pub(super) offset: usize,
    pub(super) item: Item<'a>,
}

impl<'a> Item<'a> {
    pub(super) fn offset(self) -> usize {
        self.value.span().start
    }

    pub(super) fn fault(self, message: impl Display) -> Fault {
        Fault::new(self.offset(), message)
    }

    pub(super) fn as_str(self) -> Option<&'a str> {
        self.value.get_ref().as_str()
    }

    pub(super) fn as_bool(self) -> Option<bool> {
        self.value.get_ref().as_bool()
    }

    /// Whether this is one of `words`, in either case.
    pub(super) fn is_word(self, words: &[&str]) -> bool {
        self.as_str()
            .is_some_and(|text| words.iter().any(|word| text.trim().eq_ignore_ascii_case(word)))
    }

    pub(super) fn string(self) -> Result<&'a str, Fault> {
        self.as_str().ok_or_else(|| self.fault("expected text in quotes"))
    }

    /// Where the text between a string's quotes starts.
    pub(super) fn content_offset(self) -> usize {
        let raw = self.text.get(self.value.span()).unwrap_or_default();
        let quotes = if raw.starts_with("\"\"\"") || raw.starts_with("'''") { 3 } else { 1 };
        self.offset() + quotes + usize::from(quotes == 3 && raw[3..].starts_with('\n'))
    }

    pub(super) fn as_list(self) -> Option<Vec<Self>> {
        Some(self.value.get_ref().as_array()?.iter().map(|value| Self { value, ..self }).collect())
    }

    /// The items of a list; anything else is a list of one.
    pub(super) fn list(self) -> Vec<Self> {
        self.as_list().unwrap_or_else(|| vec![self])
    }

    pub(super) fn is_table(self) -> bool {
        self.value.get_ref().is_table()
    }

    /// A table's lines, in the file's order.
    pub(super) fn entries(self) -> Result<Vec<Entry<'a>>, Fault> {
        let table = self.value.get_ref().as_table();
        let table = table.ok_or_else(|| self.fault("expected a table of `name = value` lines"))?;
        let entries = table.iter().map(|(key, value)| Entry {
            key: key.get_ref(),
            offset: key.span().start,
            item: Self { value, ..self },
        });
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_key(|entry| entry.offset);
        Ok(entries)
    }

    /// The value of each of `keys`, in either case, in a table that may have no others.
    pub(super) fn fields<const N: usize>(
        self,
        keys: [&str; N],
    ) -> Result<[Option<Self>; N], Fault> {
        let mut fields = [None; N];
        for Entry { key, offset, item } in self.entries()? {
            let Some(place) = keys.iter().position(|known| known.eq_ignore_ascii_case(key)) else {
                let misplaced = ["title", "payoff", "players"].contains(&key);
                let hint = if misplaced { ". This one goes above the first [heading]" } else { "" };
                return Err(Fault::new(offset, unknown("key", key, &keys) + hint));
            };
            if fields[place].replace(item).is_some() {
                return Err(Fault::new(offset, format!("`{key}` is given twice; keep one")));
            }
        }
        Ok(fields)
    }

    /// A string's contents, or a number or truth value as it is written.
    pub(super) fn as_typed(self) -> Result<String, Fault> {
        match self.value.get_ref() {
            DeValue::String(text) => Ok(text.trim().to_owned()),
            DeValue::Integer(_) | DeValue::Float(_) | DeValue::Boolean(_) => {
                Ok(self.text[self.value.span()].replace('_', ""))
            }
            _ => Err(self.fault("write each parameter as `key = value`, under no [heading]")),
        }
    }

    /// A number, exactly as it is written, or a word.
    pub(super) fn literal(self) -> Result<Value, Fault> {
        match self.value.get_ref() {
            DeValue::String(text) => Value::of(text, self.offset()),
            _ => self.number().map(Value::Number),
        }
    }

    pub(super) fn number(self) -> Result<Rational, Fault> {
        let text = match self.value.get_ref() {
            DeValue::Integer(integer) if integer.radix() == 10 => integer.as_str(),
            DeValue::Float(float) => float.as_str(),
            DeValue::String(text) => text,
            &DeValue::Boolean(truth) => return Ok(i64::from(truth).into()),
            _ => return Err(self.fault("expected a number, such as 3, 0.4 or \"1/3\"")),
        };
        text.replace('_', "").parse().map_err(|error| self.fault(error))
    }
}
