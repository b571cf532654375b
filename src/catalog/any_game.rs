//! Whichever game a definition turns out to be.

use crate::game::extensive::Extensive;

/// One variant for each type that implements [`Game`](crate::Game).
pub(crate) enum AnyGame {
    Extensive(Extensive),
}

/// Evaluates `$body` with `$game` bound to the `&impl Game` inside the `&AnyGame`.
///
/// The body is compiled once for each variant, so keep it to one call that leaves generic code
/// early, such as compiling the tree.
macro_rules! with_game {
    ($any:expr, $game:ident => $body:expr) => {
        match $any {
            $crate::catalog::AnyGame::Extensive($game) => $body,
        }
    };
}
pub(crate) use with_game;
