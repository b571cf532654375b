//! The built-in games that are kept as moves files.

use super::params::Params;
use super::{AnyGame, BuiltIn, FileKind, Param};
use crate::Result;

/// A game with no parameters, from the file of its name.
macro_rules! from_file {
    ($name:literal, $summary:literal) => {
        BuiltIn {
            name: $name,
            summary: $summary,
            params: &[],
            source: Some(include_str!(concat!("../../games/", $name, ".toml"))),
            make,
        }
    };
}

pub(super) static GAMES: &[BuiltIn] = &[
    BuiltIn {
        name: "duel",
        summary: "The silent duel on a lattice of moments",
        params: &[
            Param { key: "moments", default: Some("8") },
            Param { key: "power", default: Some("2") },
        ],
        source: Some(include_str!("../../games/duel.toml")),
        make,
    },
    from_file!("prisoners-dilemma", "Each gains by defecting, and both lose"),
    from_file!("battle-of-the-sexes", "Two would rather meet, but differ on where"),
    from_file!("chicken", "Each wants the other to swerve"),
    from_file!("stag-hunt", "Hunting together pays best, and hunting alone is safe"),
    from_file!("market-entry", "An entrant faces an incumbent's threat to fight"),
    from_file!("beer-quiche", "Cho and Kreps's signalling game"),
    from_file!("textbook/example-1a", "Matching pennies"),
    from_file!("textbook/example-1b", "Matching pennies, where player 2 sees the coin"),
    from_file!("textbook/example-2a", "Player 1 moves twice and sees everything"),
    from_file!("textbook/example-2b", "Player 1 moves twice and does not see y"),
    from_file!("textbook/example-2b-forgetful", "Player 1 moves twice and forgets x"),
    from_file!("textbook/example-3a", "Chance moves first; player 2 sees y"),
    from_file!("textbook/example-3b", "Chance moves first; player 2 sees x + y"),
    from_file!("textbook/exercise-1a", "Chance sets player 2's choices; player 2 sees x and y"),
    from_file!("textbook/exercise-1b", "Chance sets player 2's choices; player 2 sees y"),
    from_file!("textbook/exercise-2", "Player 2 sees the parity of x"),
    from_file!("textbook/exercise-3", "Chance picks who moves last"),
    from_file!(
        "textbook/exercise-4",
        "One player against a team of two, A and B, who are kept apart"
    ),
    from_file!("textbook/exercise-5a", "Making four; player 2 sees y"),
    from_file!("textbook/exercise-5b", "Making four; player 2 sees nothing"),
    from_file!("textbook/exercise-5c", "Making four; player 2 sees x and y"),
    from_file!("textbook/exercise-5d", "Making four; player 2 sees x + y"),
    from_file!("textbook/exercise-5e", "Making four; player 2 sees x - y"),
    from_file!("textbook/exercise-6", "Player 2 sees the parity of x, with chances as decimals"),
    from_file!("textbook/exercise-7", "Two numbers from one to five"),
    from_file!("textbook/exercise-8", "Player 2 is told x only on heads"),
];

fn make(game: &BuiltIn, given: &Params, memory: u64) -> Result<AnyGame> {
    FileKind::Moves.read(game.name, game.source.unwrap_or_default(), given, memory)
}
