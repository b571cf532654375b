//! The JSON list that a command prints when a parameter is a range.

use counterfold::catalog::Sweep;
use counterfold::{Definition, Error, Result};
use serde::Serialize;
use serde_json::{Map, Value};

use super::output::Output;

#[derive(Serialize)]
struct WithParams<'a, D> {
    params: Map<String, Value>,
    #[serde(flatten)]
    document: &'a D,
}

/// Prints the list of what `document` gives for each game, by way of [`entry`].
pub(crate) fn print_list(
    sweep: &Sweep<'_>,
    output: &Output,
    document: impl Fn(&Definition) -> Result<String>,
) -> Result<()> {
    output.text(&format!("[\n{}\n]", sweep.each(document)?.join(",\n")))
}

/// One game's document as JSON, with its `params`, defaults included.
pub(crate) fn entry(game: &Definition, document: &impl Serialize) -> Result<String> {
    serde_json::to_string_pretty(&WithParams { params: game.all_params(), document })
        .map_err(|error| Error::Failed(error.to_string()))
}
