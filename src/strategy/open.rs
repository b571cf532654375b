//! From what a user names to a strategy: a checkpoint, a file, or a rule.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::Strategy;
use super::storage::Storage;
use crate::catalog::Definition;
use crate::checkpoint::Checkpoint;
use crate::engine::Iterate;
use crate::format::text::read_text_within;
use crate::poker::Simple;
use crate::strategy_file::{KeyedTable, MEMORY_PER_BYTE, PokerTable, StrategyFile};
use crate::train::{Limits, LoadedGame};
use crate::words::unknown;
use crate::{Error, Game, Result};

/// A game that a strategy can keep.
type OwnedGame = LoadedGame<'static>;

const SIMPLE: [(&str, Simple); 4] = [
    ("uniform", Simple::Uniform),
    ("always-fold", Simple::AlwaysFold),
    ("always-call", Simple::AlwaysCall),
    ("always-raise", Simple::AlwaysRaise),
];

/// How [`Strategy::open_all`] finds the game and reads text.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct OpenOptions {
    /// The game. A strategy that says it is for another is refused.
    pub game: Option<Definition>,
    /// The game to assume where neither `game` nor any of the strategies names one.
    pub default_game: Option<Definition>,
    /// The text encoding of strategy files, such as `windows-1251`. By default it is detected.
    pub encoding: Option<String>,
    /// Takes a checkpoint's last iterate, rather than its average. Any other source is refused.
    pub current: bool,
}

/// One strategy to be read.
#[derive(Clone, Copy)]
struct Source<'a> {
    path: &'a Path,
    encoding: Option<&'a str>,
    limits: &'a Limits,
    iterate: Iterate,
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
        let options = OpenOptions { game: game.cloned(), ..OpenOptions::default() };
        Self::open_all([source.as_ref()], &options, limits).map(|[strategy]| strategy)
    }

    /// The same, for a game written in your own code.
    pub fn open_with_game(
        source: impl AsRef<Path>,
        game: impl Game + Send + 'static,
        limits: &Limits,
    ) -> Result<Self> {
        let source =
            Source { path: source.as_ref(), encoding: None, limits, iterate: Iterate::Average };
        let opened = source.open(Some(LoadedGame::of_game(game, limits)))?;
        opened.ok_or_else(|| Self::needs_game(source.path))
    }

    /// Opens several strategies for one game, which any of them may name. Together they stay within
    /// `limits`.
    pub fn open_all<const N: usize>(
        sources: [&Path; N],
        options: &OpenOptions,
        limits: &Limits,
    ) -> Result<[Self; N]> {
        let (mut limits, encoding) = (limits.clone(), options.encoding.as_deref());
        let iterate = if options.current { Iterate::Current } else { Iterate::Average };
        let mut open = |path, game: Option<&Definition>| {
            let game = game.map(|game| LoadedGame::new(game, &limits)).transpose()?;
            let opened = Source { path, encoding, limits: &limits, iterate }.open(game)?;
            let taken = opened.as_ref().map_or(0, |own| own.storage_bytes + own.game.tree_bytes());
            limits.memory = limits.memory.map(|memory| memory.saturating_sub(taken));
            Ok(opened)
        };
        let found = sources.iter().map(|path| open(path, options.game.as_ref()));
        let found = found.collect::<Result<Vec<_>>>()?;
        let named = found.iter().flatten().find_map(Self::definition);
        let game = named.or(options.default_game.as_ref()).cloned();
        let complete = |(path, found): (_, Option<Self>)| {
            let found =
                if found.is_none() && game.is_some() { open(path, game.as_ref())? } else { found };
            found.ok_or_else(|| Self::needs_game(path))
        };
        let opened: Vec<_> = sources.into_iter().zip(found).map(complete).collect::<Result<_>>()?;
        Ok(opened.try_into().expect("one strategy for each source"))
    }

    fn needs_game(path: &Path) -> Error {
        Error::Invalid(format!("{} needs a game; add one, like ‹game leduc›", path.display()))
    }
}

impl Source<'_> {
    /// Gives `None` if neither the strategy nor `named` says what game it is for.
    fn open(self, named: Option<OwnedGame>) -> Result<Option<Strategy>> {
        let (path, name) = (self.path, self.name());
        if self.iterate == Iterate::Current && !Checkpoint::is_at(path) {
            return Err(Error::Invalid(format!(
                "only a checkpoint has a last iterate, and {name} is not one; leave out ‹current›"
            )));
        }
        let plain = name.trim().replace('_', "-");
        if let Some((_, simple)) =
            SIMPLE.iter().find(|(known, _)| known.eq_ignore_ascii_case(&plain))
        {
            return named.map(|game| self.simple(*simple, game)).transpose();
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

    fn strategy(self, game: OwnedGame, storage: Storage) -> Strategy {
        let (name, game) = (self.name(), Arc::new(game));
        Strategy {
            name,
            game,
            storage,
            storage_bytes: 0,
            missing: None,
            training: None,
            is_rule: false,
            recent: Default::default(),
        }
    }

    fn simple(self, simple: Simple, game: OwnedGame) -> Result<Strategy> {
        game.definition.iter().try_for_each(Definition::check)?;
        if simple != Simple::Uniform && game.stakes.is_none() && game.rules.is_none() {
            return Err(Error::Unsupported(format!(
                "only poker has folds, calls and raises; for {}, use `uniform`",
                game.title()
            )));
        }
        let storage = match game.poker_engine_rules().is_some() {
            true => Storage::Policy(Box::new(simple)),
            false => Storage::Keyed(Box::new(simple)),
        };
        Ok(Strategy { is_rule: true, ..self.strategy(game, storage) })
    }

    /// The strategy's `own` game, which must agree with any that was `named`.
    fn agree(self, own: OwnedGame, named: Option<OwnedGame>) -> Result<OwnedGame> {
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

    fn file(self, named: Option<OwnedGame>) -> Result<Option<Strategy>> {
        let (name, memory) = (self.name(), self.limits.memory_bytes());
        let text = read_text_within(self.path, self.encoding, memory / MEMORY_PER_BYTE)?;
        let file = StrategyFile::parse(&name, &text)?;
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let own = file.heading.definition(folder, self.encoding);
        let own = own.and_then(|own| own.map(|own| LoadedGame::new(&own, self.limits)).transpose());
        let game = match (own, named) {
            (Ok(Some(own)), named) => self.agree(own, named)?,
            // Another program has its own names for games.
            (_, Some(named)) => named,
            (Ok(None), None) => return Ok(None),
            (Err(error), None) => {
                return Err(Error::Invalid(format!("{name}: {error}. Name its game with ‹game›")));
            }
        };
        // The text and its items are held until the table is built from them.
        let parsed_bytes = text.len() as u64 * MEMORY_PER_BYTE / 2;
        let (missing, storage_bytes, storage) = if let Some(rules) = game.poker_engine_rules() {
            let table = PokerTable::read(&file, rules, memory / 2)?;
            (table.missing(&file, rules), table.bytes, Storage::PokerFile(table))
        } else {
            let tree = game.small_tree()?;
            let room = game.room().saturating_sub(parsed_bytes);
            let table = KeyedTable::read(&file, game.rules.as_ref(), tree, room)?;
            (table.missing(&file, tree), table.bytes(), Storage::Keyed(Box::new(table)))
        };
        Ok(Some(Strategy { missing, storage_bytes, ..self.strategy(game, storage) }))
    }

    fn checkpoint(self, named: Option<OwnedGame>) -> Result<Strategy> {
        let checkpoint = Checkpoint::open(self.path)?;
        let game = match named {
            Some(named) if checkpoint.header.game.is_none() => {
                checkpoint.check_fingerprint(named.erased.fingerprint()?)?;
                named
            }
            _ => self.agree(LoadedGame::new(checkpoint.definition()?, self.limits)?, named)?,
        };
        Ok(Strategy {
            name: self.name(),
            ..Strategy::saved(Arc::new(game), checkpoint, self.iterate)?
        })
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
