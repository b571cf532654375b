//! The parameters of a built-in game.

use std::collections::BTreeMap;

use crate::words::{parse_count_as, unknown};
use crate::{Error, Result};

/// A parameter that a built-in game takes.
#[derive(Debug)]
#[non_exhaustive]
pub struct Param {
    /// Its name.
    pub key: &'static str,
    /// Its value where none is given, if it has one.
    pub default: Option<&'static str>,
}

/// Values by key, as typed.
pub(crate) type Params = BTreeMap<String, String>;

/// Refuses a key of `given` that is not among `known`.
pub(super) fn check_keys(game: &str, given: &Params, known: &[&str]) -> Result<()> {
    match given.keys().find(|key| !known.contains(&key.as_str())) {
        None => Ok(()),
        Some(key) if known.is_empty() => {
            Err(Error::Invalid(format!("{game} takes no parameters; leave out ‹param {key}=...›")))
        }
        Some(key) => Err(Error::Invalid(format!("{game}: {}", unknown("parameter", key, known)))),
    }
}

/// The value of `key` as a whole number, or else its default among `known`.
pub(super) fn whole_number(given: &Params, known: &[Param], key: &str) -> Result<usize> {
    let default = || known.iter().find(|param| param.key == key)?.default;
    let value = given.get(key).map(String::as_str).or_else(default).unwrap_or_default();
    parse_count_as(value).map_err(|_| {
        let example = default().unwrap_or("3");
        Error::Invalid(format!("{key} must be a whole number, like {key}={example}, not `{value}`"))
    })
}

/// A value for JSON: a number if it is a whole one, and else a string.
pub(super) fn typed(text: &str) -> serde_json::Value {
    text.parse::<i64>().map_or_else(|_| text.into(), Into::into)
}
