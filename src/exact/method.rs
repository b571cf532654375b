//! The ways to solve a game exactly.

use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::words::unknown;

/// A way to solve a game exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Backward induction where it applies; else the normal form for a matrix or for imperfect
    /// recall; else the sequence form.
    #[default]
    Auto,
    /// Behaviour strategies for two players with perfect recall: by a linear program if their
    /// payoffs have a constant sum, and else by Lemke's method.
    SequenceForm,
    /// Mixed strategies for two players, in the same two ways.
    NormalForm,
    /// A subgame-perfect equilibrium for any number of players with perfect information.
    BackwardInduction,
}

impl Method {
    const ALL: [Self; 4] =
        [Self::Auto, Self::SequenceForm, Self::NormalForm, Self::BackwardInduction];

    fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::SequenceForm => "sequence-form",
            Self::NormalForm => "normal-form",
            Self::BackwardInduction => "backward-induction",
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Reads the name that it displays as, in either case.
impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|method| method.name().eq_ignore_ascii_case(text));
        found.ok_or_else(|| Error::Invalid(unknown("method", text, &Self::ALL.map(Self::name))))
    }
}
