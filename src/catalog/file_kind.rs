//! The formats of game files, and the reader of each.

use std::path::Path;

use super::AnyGame;
use super::params::{Params, check_keys};
use crate::Result;
use crate::format::gambit::Tokens;
use crate::format::matrix::{self, Layout};
use crate::format::{acpc, efg, gbt, moves, nfg};
use crate::game::poker::play::Poker;

/// The formats of game files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Efg,
    Nfg,
    Gbt,
    Matrix(Layout),
    Moves,
    Acpc,
}

impl FileKind {
    /// Each extension and its format. The first for a format is also its stored name.
    pub(super) fn all() -> [(&'static str, Self); 8] {
        let matrix = Self::Matrix(Layout::default());
        [
            ("efg", Self::Efg),
            ("nfg", Self::Nfg),
            ("gbt", Self::Gbt),
            ("csv", matrix),
            ("tsv", matrix),
            ("txt", matrix),
            ("toml", Self::Moves),
            ("game", Self::Acpc),
        ]
    }

    /// The format that a file's extension names. A matrix has the default layout.
    pub(crate) fn of_file(name: &str) -> Option<Self> {
        Self::from_extension(Path::new(name).extension()?.to_str()?)
    }

    fn from_extension(extension: &str) -> Option<Self> {
        let found =
            Self::all().into_iter().find(|(known, _)| known.eq_ignore_ascii_case(extension));
        found.map(|(_, kind)| kind)
    }

    /// What checkpoints and exports call the format: its extension, and the words of any layout.
    pub(crate) fn stored_name(self) -> String {
        let words: Vec<&str> = match self {
            Self::Matrix(layout) => ["csv"].into_iter().chain(layout.words()).collect(),
            _ => Self::all().iter().filter(|known| known.1 == self).map(|known| known.0).collect(),
        };
        words.join(" ")
    }

    pub(crate) fn from_stored_name(name: &str) -> Option<Self> {
        let mut words = name.split_whitespace();
        match Self::from_extension(words.next()?)? {
            Self::Matrix(_) => Layout::from_words(words).map(Self::Matrix),
            kind => words.next().is_none().then_some(kind),
        }
    }

    /// Builds the game that `text` defines, in `memory` bytes. Messages call the file `name`.
    pub(super) fn read(
        self,
        name: &str,
        text: &str,
        params: &Params,
        memory: u64,
    ) -> Result<AnyGame> {
        if self != Self::Moves {
            check_keys(name, params, &[])?;
        }
        // A run holds the text twice: in the caller's definition, and in its own.
        let room = memory.saturating_sub(2 * text.len() as u64);
        let tree = match self {
            Self::Acpc => return Ok(AnyGame::Poker(Poker::new(acpc::parse(text, name)?))),
            Self::Efg => efg::read(Tokens::new(name, text), room),
            Self::Nfg => nfg::read(Tokens::new(name, text), room),
            Self::Gbt => gbt::read(name, text, room),
            Self::Matrix(layout) => matrix::read(name, text, layout, memory),
            Self::Moves => {
                let params: Vec<_> = params.iter().map(|(key, value)| (&**key, &**value)).collect();
                moves::read(name, text, &params, room)
            }
        };
        tree.map(AnyGame::Extensive)
    }
}
