//! Mistakes in a moves file, and how they are shown.

use std::fmt::Display;

use crate::Error;
use crate::format::escape::plain;
use crate::format::text::syntax_error;

/// The characters of a line that a message shows on each side of a mistake.
const SHOWN: usize = 70;

/// Why a file cannot be turned into a game.
#[derive(Debug)]
pub(super) enum Fault {
    /// A mistake at a byte of the file.
    At { offset: usize, message: String },
    /// A fault of the game as a whole, such as its size.
    Whole(Box<Error>),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Whole(Box::new(error))
    }
}

impl Fault {
    pub(super) fn new(offset: usize, message: impl Display) -> Self {
        Self::At { offset, message: message.to_string() }
    }

    /// The error, with the line at fault and a caret under the place.
    pub(super) fn into_error(self, file: &str, text: &str) -> Error {
        let (offset, message) = match self {
            Self::At { offset, message } => (text.floor_char_boundary(offset), message),
            Self::Whole(error) => {
                return match *error {
                    Error::TooLarge(message) => Error::TooLarge(format!("{file}: {message}")),
                    other => Error::Invalid(format!("{file}: {other}")),
                };
            }
        };
        let before: Vec<char> =
            text[..offset].chars().rev().take_while(|&c| c != '\n').take(SHOWN).collect();
        let after = text[offset..].chars().take_while(|&c| c != '\n').take(SHOWN);
        let line = plain(&before.iter().rev().copied().chain(after).collect::<String>());
        let message = format!("{message}\n  | {line}\n  | {}^", " ".repeat(before.len()));
        syntax_error(file, text, offset, message)
    }
}
