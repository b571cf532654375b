//! The built-in games that are kept as moves files.

use super::params::Params;
use super::{AnyGame, BuiltIn, FileKind, Param};
use crate::Result;

macro_rules! textbook {
    ($name:literal, $summary:literal) => {
        BuiltIn {
            name: concat!("textbook/", $name),
            summary: $summary,
            params: &[],
            source: Some(include_str!(concat!("../../games/textbook/", $name, ".toml"))),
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
    textbook!("example-1a", "Matching pennies"),
    textbook!("example-1b", "Matching pennies, where player 2 sees the coin"),
    textbook!("example-2a", "Player 1 moves twice and sees everything"),
    textbook!("example-2b", "Player 1 moves twice and does not see y"),
    textbook!("example-2b-forgetful", "Player 1 moves twice and forgets x"),
    textbook!("example-3a", "Chance moves first; player 2 sees y"),
    textbook!("example-3b", "Chance moves first; player 2 sees x + y"),
    textbook!("exercise-1a", "Chance sets player 2's choices; player 2 sees x and y"),
    textbook!("exercise-1b", "Chance sets player 2's choices; player 2 sees y"),
    textbook!("exercise-2", "Player 2 sees the parity of x"),
    textbook!("exercise-3", "Chance picks who moves last"),
    textbook!("exercise-4", "One player against a team of two, A and B, who are kept apart"),
    textbook!("exercise-5a", "Making four; player 2 sees y"),
    textbook!("exercise-5b", "Making four; player 2 sees nothing"),
    textbook!("exercise-5c", "Making four; player 2 sees x and y"),
    textbook!("exercise-5d", "Making four; player 2 sees x + y"),
    textbook!("exercise-5e", "Making four; player 2 sees x - y"),
    textbook!("exercise-6", "Player 2 sees the parity of x, with chances as decimals"),
    textbook!("exercise-7", "Two numbers from one to five"),
    textbook!("exercise-8", "Player 2 is told x only on heads"),
];

fn make(game: &BuiltIn, given: &Params, memory: u64) -> Result<AnyGame> {
    FileKind::Moves.read(game.name, game.source.unwrap_or_default(), given, memory)
}
