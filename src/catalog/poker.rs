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
        make: |game, given, memory| FileKind::Acpc.read(game.name, RHODE_ISLAND, given, memory),
    },
    BuiltIn {
        name: "flop-holdem",
        summary: "Heads-up limit hold'em that ends after the flop",
        params: &[],
        source: Some(FLOP_HOLDEM),
        make: |game, given, memory| FileKind::Acpc.read(game.name, FLOP_HOLDEM, given, memory),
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
        make: |_, given, _| Ok(AnyGame::Poker(Poker::new(spot(given).rules()?))),
    },
];

fn spot(given: &Params) -> Spot<'_> {
    let [board, pot, oop, ip, bet, cap] =
        ["board", "pot", "oop", "ip", "bet", "cap"].map(|key| given.get(key).map(String::as_str));
    Spot { board, pot, oop, ip, bet, cap }
}

/// The checks on new parameters of the game `name`.
pub(super) fn check(name: &str, given: &Params) -> Result<()> {
    if name == "holdem" { spot(given).check() } else { Ok(()) }
}
