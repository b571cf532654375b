//! The ways to solve a game exactly.

use std::fmt;

/// A way to solve a game exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Backward induction where it applies; else the normal form for a matrix or for imperfect
    /// recall; else the sequence form.
    #[default]
    Auto,
    /// Behaviour strategies for two players with a constant sum and perfect recall.
    SequenceForm,
    /// Mixed strategies for two players with a constant sum.
    NormalForm,
    /// A subgame-perfect equilibrium for any number of players with perfect information.
    BackwardInduction,
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Auto => "auto",
            Self::SequenceForm => "sequence-form",
            Self::NormalForm => "normal-form",
            Self::BackwardInduction => "backward-induction",
        })
    }
}
