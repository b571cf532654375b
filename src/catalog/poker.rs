//! The built-in limit poker games.

use super::params::Params;
use super::{AnyGame, BuiltIn, FileKind, Param};
use crate::Result;
use crate::format::poker::{
    DEFAULT_BET, DEFAULT_CAP, DEFAULT_POT, DEFAULT_RANGE, FLOP_HOLDEM, HOLDEM, RHODE_ISLAND, Spot,
};
use crate::game::poker::play::Poker;

pub(super) static GAMES: &[BuiltIn] = &[
    BuiltIn {
        name: "rhode-island",
        summary: "Rhode Island hold'em: one private card and two public ones",
        params: &[],
        source: Some(RHODE_ISLAND),
        make: |game, given| FileKind::Acpc.read(game.name, RHODE_ISLAND, given),
    },
    BuiltIn {
        name: "flop-holdem",
        summary: "Heads-up limit hold'em that ends after the flop",
        params: &[],
        source: Some(FLOP_HOLDEM),
        make: |game, given| FileKind::Acpc.read(game.name, FLOP_HOLDEM, given),
    },
    BuiltIn {
        name: "holdem",
        summary: "Heads-up limit hold'em; with a board, the subgame from that street",
        params: &[
            Param { key: "board", default: None },
            Param { key: "pot", default: Some(DEFAULT_POT) },
            Param { key: "oop", default: Some(DEFAULT_RANGE) },
            Param { key: "ip", default: Some(DEFAULT_RANGE) },
            Param { key: "bet", default: Some(DEFAULT_BET) },
            Param { key: "cap", default: Some(DEFAULT_CAP) },
        ],
        source: Some(HOLDEM),
        make: |_, given| holdem(given),
    },
];

fn holdem(given: &Params) -> Result<AnyGame> {
    let [board, pot, oop, ip, bet, cap] =
        ["board", "pot", "oop", "ip", "bet", "cap"].map(|key| given.get(key).map(String::as_str));
    Ok(AnyGame::Poker(Poker::new(Spot { board, pot, oop, ip, bet, cap }.rules()?)))
}
