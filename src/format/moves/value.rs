//! The values of choices and formulas.

use std::fmt;
use std::rc::Rc;

use super::fault::Fault;
use crate::Rational;

/// What a move chooses or a formula gives. A condition gives 1 or 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Value {
    Number(Rational),
    Word(Rc<str>),
}

impl Value {
    /// A number if `text` spells one, and else a word.
    pub(super) fn of(text: &str, offset: usize) -> Result<Self, Fault> {
        let text = text.trim();
        match text.parse() {
            Ok(number) => Ok(Self::Number(number)),
            Err(error) if text.parse::<f64>().is_ok() && text.contains(char::is_numeric) => {
                Err(Fault::new(offset, error))
            }
            // These marks set off the parts of an information set's key.
            Err(_) if text.is_empty() || text.contains([',', '=', '|']) => {
                Err(Fault::new(offset, "a word may not be empty, or hold `,`, `=` or `|`"))
            }
            Err(_) => Ok(Self::Word(text.into())),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Word(word) => word.fmt(formatter),
        }
    }
}
