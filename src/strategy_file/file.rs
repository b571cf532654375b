//! A strategy file in either format, and errors that point into it.

use std::fmt::Display;

use super::heading::Heading;
use super::item::Item;
use super::{csv, json};
use crate::format::escape::plain;
use crate::format::text::syntax_error;
use crate::{Error, Result};

/// A file and what is read from it take at most this many times its size in memory.
pub(crate) const MEMORY_PER_BYTE: u64 = 6;

/// An error names this many missing information sets.
pub(super) const MISSING_NAMED: usize = 5;

/// A file's items, not yet checked against a game.
pub(crate) struct StrategyFile<'a> {
    pub name: &'a str,
    text: &'a str,
    pub heading: Heading,
    items: Vec<Item>,
    /// Whether an item may forbid some actions and leave the others free.
    pub(super) is_lock: bool,
}

impl<'a> StrategyFile<'a> {
    /// Reads JSON or CSV, whichever `text` is. Messages call it `file`.
    pub(crate) fn parse(file: &'a str, text: &'a str) -> Result<Self> {
        let is_json = text.trim_start().starts_with(['{', '['])
            || file.to_ascii_lowercase().ends_with(".json");
        let (heading, items) =
            if is_json { json::read(file, text) } else { csv::read(file, text) }?;
        if items.is_empty() && !heading.unlisted_are_uniform {
            return Err(Error::Invalid(format!("{file} lists no information sets")));
        }
        Ok(Self { name: file, text, heading, items, is_lock: false })
    }

    /// Calls `visit` on each item, and places its error in the file.
    pub(super) fn each(&self, mut visit: impl FnMut(&Item) -> Result<()>) -> Result<()> {
        self.items.iter().try_for_each(|item| {
            visit(item).map_err(|error| {
                let message = format!("at `{:.80}`: {error}", item.key);
                match error {
                    Error::TooLarge(_) => Error::TooLarge(format!("{}: {error}", self.name)),
                    _ => syntax_error(self.name, self.text, item.offset, plain(&message)),
                }
            })
        })
    }

    /// The message for a strategy that lacks the information sets in `missing`, if it lacks any.
    pub(super) fn missing(
        &self,
        missing: impl IntoIterator<Item = (usize, impl Display)>,
    ) -> Option<String> {
        let named = missing.into_iter().take(MISSING_NAMED + 1);
        let mut named: Vec<_> =
            named.map(|(player, key)| format!("`{key}` of player {}", player + 1)).collect();
        if let Some(last) = named.get_mut(MISSING_NAMED) {
            *last = "and more".into();
        }
        (!named.is_empty() && !self.heading.unlisted_are_uniform).then(|| {
            plain(&format!(
                "{} is missing information sets: {}; add them, or use the file with ‹lock›",
                self.name,
                named.join(", ")
            ))
        })
    }
}
