//! The library's results as JSON, and its files.

use std::path::Path;

use counterfold::{Error, Result};
use serde::Serialize;

use crate::error::with_keywords;

pub(crate) fn to_json(result: &impl Serialize) -> Result<String> {
    serde_json::to_string(result).map_err(|error| Error::Failed(error.to_string()))
}

/// The same, with the `notes` that the command line would print beside it.
pub(crate) fn with_notes(result: &impl Serialize, notes: &[String]) -> Result<String> {
    #[derive(Serialize)]
    struct Noted<T> {
        #[serde(flatten)]
        result: T,
        notes: Vec<String>,
    }
    to_json(&Noted { result, notes: notes.iter().map(|note| with_keywords(note)).collect() })
}

/// Whether the name of `path` ends in `.svg`, if it does not end in the `other` extension.
pub(crate) fn is_svg(path: &Path, other: &str) -> Result<bool> {
    match path.extension().unwrap_or_default().to_ascii_lowercase() {
        own if own == "svg" || own == other => Ok(own == "svg"),
        _ => Err(Error::Invalid(format!("{}: end its name in .{other} or .svg", path.display()))),
    }
}
