//! Whichever game a definition turns out to be.

use crate::Game;
use crate::game::poker::play::Poker;
use crate::game::poker::rules::{Rules, seat_name};
use crate::game::{Extensive, Goofspiel, Kuhn, Leduc, LiarsDice, TicTacToe};

/// One variant for each type that implements [`Game`].
pub(crate) enum AnyGame {
    Kuhn(Kuhn),
    Leduc(Leduc),
    LiarsDice(LiarsDice),
    Goofspiel(Goofspiel),
    TicTacToe(TicTacToe),
    Extensive(Extensive),
    Poker(Poker),
}

/// Evaluates `$body` with `$game` bound to the [`Game`] inside an `AnyGame`, or a reference to one.
///
/// The body is compiled once for each variant, so keep it to one call that leaves generic code
/// early, such as compiling the tree.
macro_rules! with_game {
    ($any:expr, $game:ident => $body:expr) => {
        match $any {
            $crate::catalog::AnyGame::Kuhn($game) => $body,
            $crate::catalog::AnyGame::Leduc($game) => $body,
            $crate::catalog::AnyGame::LiarsDice($game) => $body,
            $crate::catalog::AnyGame::Goofspiel($game) => $body,
            $crate::catalog::AnyGame::TicTacToe($game) => $body,
            $crate::catalog::AnyGame::Extensive($game) => $body,
            $crate::catalog::AnyGame::Poker($game) => $body,
        }
    };
}
pub(crate) use with_game;

/// The amounts by which poker players measure a result, in chips.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stakes {
    /// The ante, where there are no blinds. A no-limit spot has neither.
    pub big_blind: Option<f64>,
    /// The pot before the first move.
    pub pot: f64,
    /// Whether the game starts on a given board. Players then measure results by the pot.
    pub is_subgame: bool,
}

impl Stakes {
    /// An amount in thousandths of the big blind, if there is one.
    pub fn mbb(self, chips: f64) -> Option<f64> {
        Some(1000.0 * chips / self.big_blind?)
    }

    /// An amount in hundredths of the starting pot.
    pub fn percent_of_pot(self, chips: f64) -> f64 {
        100.0 * chips / self.pot
    }

    /// What players call `player` in a game with these `stakes`, or with none: `OOP` or `IP` in
    /// a subgame, and else `player 1` and so on.
    pub fn seat(stakes: Option<Self>, player: usize) -> String {
        seat_name(stakes.is_some_and(|stakes| stakes.is_subgame), player)
    }

    pub(crate) fn of(rules: &Rules) -> Option<Self> {
        let big_blind = Some(rules.big_blind).filter(|&chips| chips > 0.0);
        let stakes =
            Self { big_blind, pot: rules.blinds.iter().sum(), is_subgame: rules.is_subgame() };
        (big_blind.is_some() || rules.no_limit.is_some()).then_some(stakes)
    }
}

impl AnyGame {
    pub(crate) fn players(&self) -> usize {
        with_game!(self, game => game.players())
    }

    /// The rules, for a game that the poker definitions describe.
    pub(crate) fn poker_rules(&self) -> Option<&Rules> {
        match self {
            Self::Poker(game) => Some(game.rules()),
            _ => None,
        }
    }

    /// The rules, for any game whose keys are `history:hand:board`.
    pub(crate) fn rules_of_keys(&self) -> Option<Rules> {
        match self {
            Self::Leduc(game) => game.rules(),
            _ => self.poker_rules().cloned(),
        }
    }

    /// Kuhn poker as an ACPC dealer runs it, if that is the game.
    pub(crate) fn kuhn_rules(&self) -> Option<Rules> {
        match self {
            Self::Kuhn(game) => Some(game.rules()),
            _ => None,
        }
    }

    /// `None` unless the game is a kind of poker.
    pub(crate) fn stakes(&self) -> Option<Stakes> {
        match self {
            Self::Kuhn(_) | Self::Leduc(_) => {
                Some(Stakes { big_blind: Some(1.0), pot: self.players() as f64, is_subgame: false })
            }
            _ => self.poker_rules().and_then(Stakes::of),
        }
    }
}
