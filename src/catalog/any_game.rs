//! Whichever game a definition turns out to be.

use crate::Game;
use crate::game::Extensive;
use crate::game::poker::play::Poker;
use crate::game::poker::rules::Rules;

/// One variant for each type that implements [`Game`].
pub(crate) enum AnyGame {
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
            $crate::catalog::AnyGame::Extensive($game) => $body,
            $crate::catalog::AnyGame::Poker($game) => $body,
        }
    };
}
pub(crate) use with_game;
