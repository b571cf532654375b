//! The formats of game files, and the reader of each.

use super::AnyGame;
use super::params::{Params, check_keys};
use crate::Result;
use crate::format::{acpc, read_csv, read_efg, read_moves, read_nfg};
use crate::game::poker::play::Poker;

/// The formats of game files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Efg,
    Nfg,
    Csv,
    Moves,
    Acpc,
}

impl FileKind {
    pub(super) const ALL: [Self; 5] = [Self::Efg, Self::Nfg, Self::Csv, Self::Moves, Self::Acpc];

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Efg => "efg",
            Self::Nfg => "nfg",
            Self::Csv => "csv",
            Self::Moves => "toml",
            Self::Acpc => "game",
        }
    }

    pub(crate) fn from_extension(extension: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.extension().eq_ignore_ascii_case(extension))
    }

    /// Builds the game that `text` defines. Messages call the file `name`.
    pub(super) fn read(self, name: &str, text: &str, params: &Params) -> Result<AnyGame> {
        if self != Self::Moves {
            check_keys(name, params, &[])?;
        }
        let tree = match self {
            Self::Acpc => return Ok(AnyGame::Poker(Poker::new(acpc::parse(text, name)?))),
            Self::Efg => read_efg(name, text),
            Self::Nfg => read_nfg(name, text),
            Self::Csv => read_csv(name, text),
            Self::Moves => {
                let params: Vec<_> = params.iter().map(|(key, value)| (&**key, &**value)).collect();
                read_moves(name, text, &params)
            }
        };
        tree.map(AnyGame::Extensive)
    }
}
