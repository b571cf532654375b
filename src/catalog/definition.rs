//! A game as a user names it, with everything needed to build it again.

use std::fmt;
use std::path::Path;

use super::params::Params;
use super::{AnyGame, BuiltIn, FileKind, with_game};
use crate::format::text::read_text;
use crate::game::Extensive;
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub(crate) origin: Origin,
    /// Only those that were given; the game supplies the defaults.
    pub(crate) params: Params,
}

/// Where a game's rules come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    BuiltIn { name: String },
    File { name: String, kind: FileKind, text: String },
}

impl Definition {
    /// The built-in game of this name, or the `.efg`, `.nfg`, `.csv`, `.toml` or ACPC `.game` file
    /// at this path.
    pub fn new(game: &str) -> Result<Self> {
        Self::find(game, Vec::new(), None)
    }

    /// Sets a parameter. Its key and value are checked when the game is built.
    #[must_use]
    pub fn with_param(mut self, key: &str, value: impl ToString) -> Self {
        self.params.insert(key.to_owned(), value.to_string());
        self
    }

    pub(crate) fn find(
        game: &str,
        given: Vec<(String, String)>,
        encoding: Option<&str>,
    ) -> Result<Self> {
        let mut params = Params::new();
        for (key, value) in given {
            if params.insert(key.clone(), value).is_some() {
                return Err(Error::Invalid(format!("parameter {key} is given twice; keep one")));
            }
        }
        Ok(Self { origin: Origin::find(game, encoding)?, params })
    }

    /// The built-in name, or the file's name as it was given.
    pub(crate) fn name(&self) -> &str {
        let (Origin::BuiltIn { name } | Origin::File { name, .. }) = &self.origin;
        name
    }

    /// As it is displayed, but with long values such as ranges cut short.
    pub(crate) fn brief(&self) -> String {
        const LONGEST: usize = 40;
        let cut = |(key, value): (&String, &String)| {
            let dots = if value.chars().count() > LONGEST { "..." } else { "" };
            (key.clone(), format!("{value:.LONGEST$}{dots}"))
        };
        let origin = Origin::BuiltIn { name: self.name().to_owned() };
        Self { origin, params: self.params.iter().map(cut).collect() }.to_string()
    }

    /// Whether `other` has the same rules, whatever its file is called and whichever defaults it
    /// spells out.
    pub(crate) fn is_same_game(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }

    fn identity(&self) -> (&str, Params) {
        match &self.origin {
            Origin::File { text, .. } => (text, self.params.clone()),
            Origin::BuiltIn { name } => {
                let known = BuiltIn::named(name).map_or(&[][..], |game| game.params);
                let defaults = known.iter().filter_map(|p| Some((p.key.into(), p.default?.into())));
                (name, defaults.chain(self.params.clone()).collect())
            }
        }
    }

    /// Builds the game and writes out its whole tree, under its [`title`](Self::title).
    pub(crate) fn tree(&self) -> Result<Extensive> {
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

    /// What to call `game`, which this defines: its own title if it has one, with any parameters.
    pub(crate) fn title(&self, game: &AnyGame) -> String {
        match game {
            AnyGame::Extensive(tree) if !tree.title().trim().is_empty() => {
                self.to_string().replacen(self.name(), tree.title(), 1)
            }
            _ => self.to_string(),
        }
    }

    /// Checks the parameters and builds the game.
    pub(crate) fn build(&self) -> Result<AnyGame> {
        match &self.origin {
            Origin::BuiltIn { name } => BuiltIn::named(name)?.build(&self.params),
            Origin::File { name, kind, text } => kind.read(name, text, &self.params),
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

impl Origin {
    fn find(game: &str, encoding: Option<&str>) -> Result<Self> {
        let path = Path::new(game);
        let extension = path.extension().and_then(|extension| extension.to_str());
        if let Some(kind) = extension.and_then(FileKind::from_extension) {
            let text = read_text(path, encoding)?;
            return Ok(Self::File { name: game.to_owned(), kind, text });
        }
        match BuiltIn::named(game) {
            Ok(built_in) => Ok(Self::BuiltIn { name: built_in.name.to_owned() }),
            Err(_) if extension.is_some() || path.is_file() => Err(Error::Invalid(format!(
                "{game} is not a built-in game, and a game file's name ends in one of .{}",
                FileKind::ALL.map(FileKind::extension).join(", .")
            ))),
            Err(unknown) => Err(unknown),
        }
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
