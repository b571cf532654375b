//! Parameter ranges such as `moments=2..30`, which make one definition stand for many games.

use super::Definition;
use crate::{Error, Rational, Result};

/// The most games in one sweep.
const MAX_GAMES: usize = 10_000;

/// The games that a definition's ranges stand for.
///
/// ```
/// use counterfold::catalog::Sweep;
/// use counterfold::exact::{Method, solve};
///
/// let dice = counterfold::Definition::new("liars-dice")?.with_param("sides", "2..3");
/// let sweep = Sweep::of(&dice)?.expect("one parameter is a range");
/// let values = sweep.each(|game| Ok(solve(&game.tree()?, Method::Auto)?.values()[0].clone()))?;
/// assert_eq!(values[1].to_string(), "1/9");
/// # Ok::<(), counterfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sweep<'a> {
    definition: &'a Definition,
    keys: Vec<String>,
    settings: Vec<Vec<i64>>,
}

impl<'a> Sweep<'a> {
    /// The parameters that are ranges.
    pub fn keys(&self) -> &[String] {
        &self.keys
    }

    /// For each game, the values of those parameters.
    pub fn settings(&self) -> &[Vec<i64>] {
        &self.settings
    }

    /// `None` if no parameter is a range. With several, every combination is a game.
    pub fn of(definition: &'a Definition) -> Result<Option<Self>> {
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
    pub fn each<T>(&self, answer: impl Fn(&Definition) -> Result<T>) -> Result<Vec<T>> {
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
}
