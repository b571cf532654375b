//! The built-in games whose rules are written in code.

use super::{AnyGame, BuiltIn, Param};
use crate::game::{Goofspiel, Kuhn, Leduc, LiarsDice, TicTacToe};

pub(super) static GAMES: &[BuiltIn] = &[
    BuiltIn {
        name: "kuhn",
        summary: "Kuhn poker: one card each and one bet",
        params: &[Param { key: "players", default: Some("2") }],
        source: None,
        make: |game, given, _| Kuhn::new(game.number(given, "players")?).map(AnyGame::Kuhn),
    },
    BuiltIn {
        name: "leduc",
        summary: "Leduc hold'em: two suits, two rounds and one public card",
        params: &[Param { key: "ranks", default: Some("3") }],
        source: None,
        make: |game, given, _| Leduc::new(game.number(given, "ranks")?).map(AnyGame::Leduc),
    },
    BuiltIn {
        name: "liars-dice",
        summary: "Liar's Dice with one die each",
        params: &[Param { key: "sides", default: Some("6") }],
        source: None,
        make: |game, given, _| LiarsDice::new(game.number(given, "sides")?).map(AnyGame::LiarsDice),
    },
    BuiltIn {
        name: "goofspiel",
        summary: "Goofspiel with hidden bids",
        params: &[Param { key: "cards", default: Some("4") }],
        source: None,
        make: |game, given, _| Goofspiel::new(game.number(given, "cards")?).map(AnyGame::Goofspiel),
    },
    BuiltIn {
        name: "tic-tac-toe",
        summary: "Tic-tac-toe",
        params: &[],
        source: None,
        make: |_, _, _| Ok(AnyGame::TicTacToe(TicTacToe)),
    },
];
