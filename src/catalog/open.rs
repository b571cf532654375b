//! From what a user names to a [`Definition`]: the game, and parameters that are kept in files.

use std::path::Path;

use super::definition::Remarks;
use super::params::Params;
use super::{BuiltIn, Definition, FileKind, Origin};
use crate::format::text::{read_text, read_text_within};
use crate::format::{matrix, moves};
use crate::system::memory;
use crate::{Error, Result};

/// How to read a game's files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The text encoding, such as `windows-1251`. By default it is detected.
    pub encoding: Option<String>,
    /// Whether a matrix file holds both players' payoffs, where its layout leaves that in doubt.
    pub bimatrix: bool,
    /// The most bytes to take. By default, and at most, what is available.
    pub memory: Option<u64>,
}

impl Definition {
    /// The built-in game of this name, or the `.efg`, `.nfg`, `.gbt`, `.csv`, `.tsv`, `.txt`, `.toml`
    /// or ACPC `.game` file at this path.
    pub fn new(game: &str) -> Result<Self> {
        Self::open(game, &ReadOptions::default())
    }

    /// The same, with a say in how the file is read.
    pub fn open(game: &str, options: &ReadOptions) -> Result<Self> {
        let kind = FileKind::of_file(game);
        if options.bimatrix && !matches!(kind, Some(FileKind::Matrix(_))) {
            return Err(Error::Invalid(format!(
                "‹bimatrix› is for a .csv, .tsv or .txt file, and {game} is none; leave it out"
            )));
        }
        let Some(kind) = kind else {
            let name =
                BuiltIn::named(game).map_err(|error| unknown_file(game).unwrap_or(error))?.name;
            return Ok(Self::stored(Origin::BuiltIn { name: name.to_owned() }, Params::new()));
        };
        let memory = memory::limit(options.memory);
        // Decoding may hold the bytes and two copies of the text.
        let text = read_text_within(Path::new(game), options.encoding.as_deref(), memory / 3)?;
        Self::of_file(game, kind, text, options.bimatrix, memory)
    }

    /// The game in the `text` of a file that need not exist. The extension of `name` gives the format.
    pub fn from_text(name: &str, text: &str) -> Result<Self> {
        let unknown = || Error::Invalid(format!("{name} does not end as a game file's name does"));
        let kind = FileKind::of_file(name).ok_or_else(unknown)?;
        Self::of_file(name, kind, text.to_owned(), false, memory::limit(None))
    }

    fn of_file(
        game: &str,
        mut kind: FileKind,
        text: String,
        bimatrix: bool,
        memory: u64,
    ) -> Result<Self> {
        let mut remarks = Remarks::default();
        if let FileKind::Matrix(layout) = &mut kind {
            let reading = matrix::examine(game, &text, bimatrix, memory)?;
            *layout = reading.layout;
            remarks.description = Some(reading.description);
            remarks.notes = reading.doubts.iter().map(|doubt| format!("{game}: {doubt}")).collect();
        }
        let origin = Origin::File { name: game.to_owned(), kind, text };
        Ok(Self { origin, params: Params::new(), remarks })
    }

    /// The game file that a strategy names but does not hold, in the format `kind` that it was read in.
    /// A strategy that a person wrote knows no layout, so one is chosen if that format fails.
    pub(crate) fn reopen(path: &str, kind: FileKind, options: &ReadOptions) -> Result<Self> {
        let text = read_text(Path::new(path), options.encoding.as_deref())?;
        let game = Self::stored(Origin::File { name: path.to_owned(), kind, text }, Params::new());
        match kind {
            FileKind::Matrix(_) if game.build().is_err() => Self::open(path, options),
            _ => Ok(game),
        }
    }

    /// Sets a parameter to the contents of a text file, such as a long range. The definition keeps
    /// the value, never the path.
    pub fn with_param_from(
        self,
        key: &str,
        path: impl AsRef<Path>,
        options: &ReadOptions,
    ) -> Result<Self> {
        let text = read_text(path.as_ref(), options.encoding.as_deref())?;
        Ok(self.with_param(key, text.trim()))
    }

    /// Sets every parameter that a TOML file lists as `key = value`. A list is joined with commas.
    pub fn with_params_from(self, path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let text = read_text(path.as_ref(), options.encoding.as_deref())?;
        let params = moves::read_params(&path.as_ref().display().to_string(), &text)?;
        if params.is_empty() {
            let name = path.as_ref().display();
            return Err(Error::Invalid(format!(
                "{name} is empty; list parameters as `key = value`"
            )));
        }
        Ok(params.into_iter().fold(self, |game, (key, value)| game.with_param(&key, value)))
    }
}

/// The refusal of `game` if it looks like a file, whose extension is not known.
fn unknown_file(game: &str) -> Option<Error> {
    let path = Path::new(game);
    let is_explorers = || read_text(path, None).is_ok_and(|text| text.contains("<gte"));
    let cause = match path.extension() {
        Some(end) if end.eq_ignore_ascii_case("xml") && is_explorers() => {
            "is from Game Theory Explorer, whose XML is not read"
        }
        None if !path.is_file() => return None,
        _ => "is not a built-in game",
    };
    let extensions = FileKind::all().map(|known| known.0).join(", .");
    Some(Error::Invalid(format!("{game} {cause}; a game file's name ends in one of .{extensions}")))
}
