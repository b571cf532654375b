//! Parameter ranges such as `-p moments=2..30`, which make one GAME argument stand for many games.

use serde::Serialize;
use serde_json::{Map, Value};

use super::output::Output;
use crate::catalog::{BuiltIn, Definition, Origin};
use crate::{Error, Rational, Result};

/// The most games in one command.
const MAX_GAMES: usize = 10_000;

/// The games that a definition's ranges stand for.
pub(crate) struct Sweep<'a> {
    definition: &'a Definition,
    /// The parameters that are ranges.
    pub(crate) keys: Vec<String>,
    /// For each game, the values of those parameters.
    pub(crate) settings: Vec<Vec<i64>>,
}

#[derive(Serialize)]
struct WithParams<'a, D> {
    params: Map<String, Value>,
    #[serde(flatten)]
    document: &'a D,
}

impl<'a> Sweep<'a> {
    /// `None` if no parameter is a range. With several, every combination is a game.
    pub(crate) fn of(definition: &'a Definition) -> Result<Option<Self>> {
        let mut sweep = Self { definition, keys: Vec::new(), settings: vec![Vec::new()] };
        for (key, text) in &definition.params {
            let Some((first, last)) = text.split_once("..") else { continue };
            let ends = [first, last.trim_start_matches('=')]
                .map(|end| end.parse::<Rational>().ok()?.to_i64());
            let [Some(first), Some(last)] = ends else {
                return Err(Error::Invalid(format!(
                    "{key}={text} is not a range of whole numbers; write it like {key}=2..10"
                )));
            };
            if last < first {
                return Err(Error::Invalid(format!(
                    "{key}={text} is empty; write {key}={last}..{first}"
                )));
            }
            if last.abs_diff(first) >= (MAX_GAMES / sweep.settings.len()) as u64 {
                return Err(Error::TooLarge(format!(
                    "the ranges give more than {MAX_GAMES} games, the limit; narrow them"
                )));
            }
            let settings = sweep
                .settings
                .iter()
                .flat_map(|others| (first..=last).map(|value| [&others[..], &[value]].concat()));
            sweep.settings = settings.collect();
            sweep.keys.push(key.clone());
        }
        Ok((!sweep.keys.is_empty()).then_some(sweep))
    }

    /// What `answer` gives for each game. An error says which game it came from.
    pub(crate) fn each<T>(&self, answer: impl Fn(&Definition) -> Result<T>) -> Result<Vec<T>> {
        let answers = self.settings.iter().map(|values| {
            let given = self.keys.iter().zip(values);
            let game = given
                .fold(self.definition.clone(), |game, (key, value)| game.with_param(key, value));
            answer(&game).map_err(|error| match error {
                Error::TooLarge(message) => Error::TooLarge(format!("{game}: {message}")),
                Error::Unsupported(message) => Error::Unsupported(format!("{game}: {message}")),
                other => other,
            })
        });
        answers.collect()
    }

    /// Prints the JSON list of what `entry` gives for each game, by way of [`entry`].
    pub(crate) fn print_list(
        &self,
        output: &Output,
        entry: impl Fn(&Definition) -> Result<String>,
    ) -> Result<()> {
        output.text(&format!("[\n{}\n]", self.each(entry)?.join(",\n")))
    }
}

/// One game's document as JSON, with its `params`, defaults included.
pub(crate) fn entry(game: &Definition, document: &impl Serialize) -> Result<String> {
    let known = match &game.origin {
        Origin::BuiltIn { name } => BuiltIn::named(name)?.params,
        Origin::File { .. } => &[],
    };
    let defaults = known.iter().filter_map(|param| Some((param.key, param.default?)));
    let given = game.params.iter().map(|(key, value)| (key.as_str(), value.as_str()));
    let typed = |text: &str| text.parse::<i64>().map_or_else(|_| text.into(), Value::from);
    let params = defaults.chain(given).map(|(key, text)| (key.to_owned(), typed(text))).collect();
    serde_json::to_string_pretty(&WithParams { params, document })
        .map_err(|error| Error::Failed(error.to_string()))
}
