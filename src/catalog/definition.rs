//! A game as a user names it, with everything needed to build it again.

use std::fmt;

use serde_json::{Map, Value};

use super::params::{Params, typed};
use super::{AnyGame, BuiltIn, FileKind, poker, with_game};
use crate::draw::Picture;
use crate::game::Extensive;
use crate::system::memory;
use crate::{Error, Result};

/// A built-in game or the contents of a game file, with its parameters.
///
/// It is self-contained: a checkpoint keeps it, so a run resumes after its game file has gone.
///
/// ```
/// let game = counterfold::Definition::new("kuhn")?.with_param("players", 3);
/// assert_eq!(game.to_string(), "kuhn (players=3)");
/// # Ok::<(), counterfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Definition {
    pub(crate) origin: Origin,
    /// Only those that were given; the game supplies the defaults.
    pub(crate) params: Params,
    pub(super) remarks: Remarks,
}

/// What was noticed while a file was read. It is not stored, and is no part of the game.
#[derive(Clone, Debug, Default)]
pub(super) struct Remarks {
    pub description: Option<String>,
    pub notes: Vec<String>,
}

impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        (&self.origin, &self.params) == (&other.origin, &other.params)
    }
}

impl Eq for Definition {}

/// Where a game's rules come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    BuiltIn { name: String },
    File { name: String, kind: FileKind, text: String },
}

impl Definition {
    /// A game as a checkpoint or an export keeps it.
    pub(crate) fn stored(origin: Origin, params: Params) -> Self {
        Self { origin, params, remarks: Remarks::default() }
    }

    /// Sets a parameter. Its key and value are checked when the game is built.
    #[must_use]
    pub fn with_param(mut self, key: &str, value: impl ToString) -> Self {
        self.params.insert(key.to_owned(), value.to_string());
        self
    }

    /// The built-in name, or the file's name as it was given.
    pub fn name(&self) -> &str {
        let (Origin::BuiltIn { name } | Origin::File { name, .. }) = &self.origin;
        name
    }

    /// Whether the game has a built-in name, rather than a file.
    pub fn is_built_in(&self) -> bool {
        matches!(self.origin, Origin::BuiltIn { .. })
    }

    /// The parameters that were given, in the order of their keys.
    pub fn params(&self) -> impl Iterator<Item = (&str, &str)> {
        self.params.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The parameters as JSON, with a built-in game's defaults.
    pub fn all_params(&self) -> Map<String, Value> {
        self.defaults().chain(self.params()).map(|(key, text)| (key.into(), typed(text))).collect()
    }

    fn defaults<'a>(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let game = BuiltIn::named(self.name()).ok().filter(|_| self.is_built_in());
        game.into_iter().flat_map(|game| game.params).filter_map(|p| Some((p.key, p.default?)))
    }

    /// What a matrix file was just read as, such as `a 3 by 2 zero-sum matrix`.
    pub fn description(&self) -> Option<&str> {
        self.remarks.description.as_deref()
    }

    /// Where the file could be read in two ways: which was taken, and how to get the other.
    pub fn notes(&self) -> &[String] {
        &self.remarks.notes
    }

    /// One line for people: the name, any [description](Self::description), and the parameters with
    /// long values such as ranges cut short.
    pub fn brief(&self) -> String {
        const LONGEST: usize = 40;
        let cut = |(key, value): (&String, &String)| {
            let value = value.split_whitespace().collect::<Vec<_>>().join(" ");
            let dots = if value.chars().count() > LONGEST { "..." } else { "" };
            (key.clone(), format!("{value:.LONGEST$}{dots}"))
        };
        let name = match self.description() {
            Some(description) => format!("{} ({description})", self.name()),
            None => self.name().to_owned(),
        };
        Self::stored(Origin::BuiltIn { name }, self.params.iter().map(cut).collect()).to_string()
    }

    /// Refuses parameters that can be read, but hardly as they were meant, such as a range with an
    /// item that has no effect. A new run makes this check; a stored game need not pass it.
    pub fn check(&self) -> Result<()> {
        let Origin::BuiltIn { name } = &self.origin else { return Ok(()) };
        BuiltIn::named(name)?.check_keys(&self.params)?;
        poker::check(name, &self.params)
    }

    /// Whether `other` has the same rules, whatever its file is called and whichever defaults it
    /// spells out.
    pub fn is_same_game(&self, other: &Self) -> bool {
        let params = |game: &Self| -> Params {
            game.defaults().chain(game.params()).map(|(k, v)| (k.into(), v.into())).collect()
        };
        let same_rules = match (&self.origin, &other.origin) {
            (
                Origin::File { kind, text, .. },
                Origin::File { kind: other_kind, text: other_text, .. },
            ) => (kind, text) == (other_kind, other_text),
            (own, other) => own == other,
        };
        same_rules && params(self) == params(other)
    }

    /// The number of players. It builds the game, and so finds any fault in its file or parameters.
    pub fn players(&self) -> Result<usize> {
        Ok(self.build()?.players())
    }

    /// Builds the game and writes out its whole tree, which the exact solvers take.
    pub fn tree(&self) -> Result<Extensive> {
        let game = self.build()?;
        let title = self.title(&game);
        let tree = match game {
            AnyGame::Extensive(tree) => tree,
            other => {
                with_game!(&other, game => Extensive::from_game(game)).map_err(suggest_training)?
            }
        };
        Ok(tree.with_title(title))
    }

    /// A picture of the first `depth` moves, or of as many as fit. Only that much of a game that is
    /// written in code is explored, so any size can be drawn.
    pub fn picture(&self, depth: Option<usize>) -> Result<Picture> {
        let game = self.build()?;
        let title = self.title(&game);
        match game {
            AnyGame::Extensive(tree) => Picture::of_tree(&tree.with_title(title), depth),
            other => with_game!(&other, game => Picture::new(game, &title, depth)),
        }
    }

    /// What to call `game`, which this defines: its own title if it has one, with any parameters.
    fn title(&self, game: &AnyGame) -> String {
        match game {
            AnyGame::Extensive(tree) if !tree.title().trim().is_empty() => {
                self.to_string().replacen(self.name(), tree.title(), 1)
            }
            _ => self.to_string(),
        }
    }

    /// Checks the parameters and builds the game.
    pub(crate) fn build(&self) -> Result<AnyGame> {
        self.build_within(memory::limit(None))
    }

    /// The same, in at most `memory` bytes.
    pub(crate) fn build_within(&self, memory: u64) -> Result<AnyGame> {
        match &self.origin {
            Origin::BuiltIn { name } => BuiltIn::named(name)?.build(&self.params, memory),
            Origin::File { name, kind, text } => kind.read(name, text, &self.params, memory),
        }
    }
}

fn suggest_training(error: Error) -> Error {
    match error {
        Error::TooLarge(cause) => Error::TooLarge(format!(
            "the game is too large: {cause}; `train` takes far larger games"
        )),
        other => other,
    }
}

impl fmt::Display for Definition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())?;
        if self.params.is_empty() {
            return Ok(());
        }
        let settings: Vec<_> =
            self.params.iter().map(|(key, value)| format!("{key}={value}")).collect();
        write!(formatter, " ({})", settings.join(" "))
    }
}
