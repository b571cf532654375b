//! From what a user names to a strategy: a checkpoint, a file, or a rule.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::Strategy;
use super::body::Body;
use super::subject::Subject;
use super::training::Training;
use crate::catalog::Definition;
use crate::checkpoint::Checkpoint;
use crate::format::text::read_text_within;
use crate::poker::Simple;
use crate::strategy_file::{Listing, MEMORY_PER_BYTE, PokerTable, Sets};
use crate::train::Limits;
use crate::words::unknown;
use crate::{Error, Game, Result};

const SIMPLE: [(&str, Simple); 4] = [
    ("uniform", Simple::Uniform),
    ("always-fold", Simple::AlwaysFold),
    ("always-call", Simple::AlwaysCall),
    ("always-raise", Simple::AlwaysRaise),
];

/// How to read a strategy.
#[derive(Clone, Copy)]
struct Source<'a> {
    path: &'a Path,
    encoding: Option<&'a str>,
    limits: &'a Limits,
}

impl Strategy {
    /// Opens a checkpoint or a strategy file in JSON or CSV, or takes one of the names `uniform`,
    /// `always-fold`, `always-call` and `always-raise`.
    ///
    /// `game` is needed for a name, and for a file that does not say what it is for. A checkpoint of
    /// the poker engine is not loaded, but read a piece at a time as questions need it.
    pub fn open(
        source: impl AsRef<Path>,
        game: Option<&Definition>,
        limits: &Limits,
    ) -> Result<Self> {
        let path = source.as_ref();
        Self::find(path, game, None, limits)?.ok_or_else(|| Self::needs_game(path))
    }

    /// The same, for a game written in your own code.
    pub fn open_with_game(
        source: impl AsRef<Path>,
        game: impl Game + Send + 'static,
        limits: &Limits,
    ) -> Result<Self> {
        let source = Source { path: source.as_ref(), encoding: None, limits };
        let opened = source.open(Some(Subject::of_game(game, limits)))?;
        opened.ok_or_else(|| Self::needs_game(source.path))
    }

    /// Gives `None` if neither the strategy nor `game` says what it is for.
    pub(crate) fn find(
        path: &Path,
        game: Option<&Definition>,
        encoding: Option<&str>,
        limits: &Limits,
    ) -> Result<Option<Self>> {
        Source { path, encoding, limits }
            .open(game.map(|game| Subject::new(game, limits)).transpose()?)
    }

    pub(crate) fn needs_game(path: &Path) -> Error {
        Error::Invalid(format!("{} needs a game; add one, like --game leduc", path.display()))
    }
}

impl Source<'_> {
    fn open(self, named: Option<Subject>) -> Result<Option<Strategy>> {
        let (path, name) = (self.path, self.name());
        let plain = name.trim().replace('_', "-");
        if let Some((_, simple)) =
            SIMPLE.iter().find(|(known, _)| known.eq_ignore_ascii_case(&plain))
        {
            return named.map(|subject| self.simple(*simple, subject)).transpose();
        }
        if !path.exists() && path.extension().is_none() && path.components().count() <= 1 {
            let message = unknown("strategy", &name, &SIMPLE.map(|(name, _)| name));
            return Err(Error::Invalid(format!(
                "{message}, or the path of a checkpoint or an export"
            )));
        }
        let is_text = |extension: &str| name.to_ascii_lowercase().ends_with(extension);
        if Checkpoint::is_at(path) || !is_text(".json") && !is_text(".csv") && is_binary(path) {
            return self.checkpoint(named).map(Some);
        }
        self.file(named)
    }

    fn name(self) -> String {
        self.path.display().to_string()
    }

    fn strategy(self, subject: Subject, body: Body) -> Strategy {
        Strategy { name: self.name(), subject, body, gap: None, training: None }
    }

    fn simple(self, simple: Simple, subject: Subject) -> Result<Strategy> {
        if simple != Simple::Uniform && subject.stakes.is_none() && subject.rules.is_none() {
            return Err(Error::Unsupported(format!(
                "only poker has folds, calls and raises; for {}, use `uniform`",
                subject.title()
            )));
        }
        let body = match subject.is_vector {
            true => Body::Policy(Box::new(simple)),
            false => Body::Keyed(Box::new(simple)),
        };
        Ok(self.strategy(subject, body))
    }

    /// The strategy's `own` game, which must agree with any that was `named`.
    fn agree(self, own: Subject, named: Option<Subject>) -> Result<Subject> {
        match named {
            Some(named) if !own.is_same_game(&named) => Err(Error::Invalid(format!(
                "{} is for {}, which differs from {}",
                self.name(),
                own.title(),
                named.title()
            ))),
            _ => Ok(own),
        }
    }

    fn file(self, named: Option<Subject>) -> Result<Option<Strategy>> {
        let (name, memory) = (self.name(), self.limits.memory_bytes());
        let text = read_text_within(self.path, self.encoding, memory / MEMORY_PER_BYTE)?;
        let listing = Listing::parse(&name, &text)?;
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let own = listing.heading.definition(folder, self.encoding);
        let own = own.and_then(|own| own.map(|own| Subject::new(&own, self.limits)).transpose());
        let subject = match (own, named) {
            (Ok(Some(own)), named) => self.agree(own, named)?,
            // Another program has its own names for games.
            (_, Some(named)) => named,
            (Ok(None), None) => return Ok(None),
            (Err(error), None) => {
                return Err(Error::Invalid(format!("{name}: {error}. Name its game with --game")));
            }
        };
        let (body, gap) = if let Some(rules) = subject.vector_rules() {
            let table = PokerTable::read(&listing, rules, memory / 2)?;
            let gap = table.gap(&listing, rules);
            (Body::Listed(table), gap)
        } else {
            let tree = subject.small_tree()?;
            let sets = Sets::read(&listing, subject.rules.as_ref(), tree, memory)?;
            let gap = sets.gap(&listing, tree);
            (Body::Keyed(Box::new(sets)), gap)
        };
        Ok(Some(Strategy { gap, ..self.strategy(subject, body) }))
    }

    fn checkpoint(self, named: Option<Subject>) -> Result<Strategy> {
        let checkpoint = Arc::new(Checkpoint::open(self.path)?);
        let subject = match named {
            Some(named) if checkpoint.header.game.is_none() => {
                checkpoint.check_fingerprint(named.game.fingerprint()?)?;
                named
            }
            _ => self.agree(Subject::new(checkpoint.definition()?, self.limits)?, named)?,
        };
        let (training, body) = Training::load(checkpoint, &subject)?;
        Ok(Strategy { training: Some(training), ..self.strategy(subject, body) })
    }
}

/// Whether a file starts as no text does, and so is taken for a checkpoint whose start is damaged.
fn is_binary(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = |file: File| file.take(64).read_to_end(&mut start);
    path.is_file()
        && File::open(path).and_then(read).is_ok()
        && start.windows(3).any(|bytes| bytes == [0; 3])
}
