//! The built-in poker games.

use super::params::Params;
use super::{AnyGame, BuiltIn, FileKind, Param};
use crate::Result;
use crate::format::no_limit;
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
            optional("board"),
            Param { key: "pot", default: Some(DEFAULT_POT) },
            Param { key: "oop", default: Some(DEFAULT_RANGE) },
            Param { key: "ip", default: Some(DEFAULT_RANGE) },
            Param { key: "bet", default: Some(DEFAULT_BET) },
            Param { key: "cap", default: Some(DEFAULT_CAP) },
            optional("rake"),
            optional("rake_cap"),
        ],
        source: Some(HOLDEM),
        make: |_, given, _| Ok(AnyGame::Poker(Poker::new(spot(given).rules()?))),
    },
    BuiltIn {
        name: "nl-holdem",
        summary: "Heads-up no-limit hold'em from a flop, turn or river, with your bet sizes",
        params: NO_LIMIT_PARAMS,
        source: None,
        make: |_, given, _| Ok(AnyGame::Poker(Poker::new(no_limit::rules(&lookup(given))?))),
    },
];

#[rustfmt::skip]
const NO_LIMIT_PARAMS: &[Param] = &[
    optional("board"),
    Param { key: "pot", default: Some(no_limit::DEFAULT_POT) },
    Param { key: "stack", default: Some(no_limit::DEFAULT_STACK) },
    Param { key: "oop", default: Some(DEFAULT_RANGE) },
    Param { key: "ip", default: Some(DEFAULT_RANGE) },
    Param { key: "bets", default: Some(no_limit::DEFAULT_BETS) },
    Param { key: "raises", default: Some(no_limit::DEFAULT_RAISES) },
    optional("chip"), optional("rake"),
    optional("rake_cap"), optional("force_all_in"),
    optional("add_all_in"), optional("merge"),
    optional("turn_donks"), optional("river_donks"),
    optional("flop_bets"), optional("flop_raises"),
    optional("turn_bets"), optional("turn_raises"),
    optional("river_bets"), optional("river_raises"),
    optional("oop_bets"), optional("oop_raises"),
    optional("oop_flop_bets"), optional("oop_flop_raises"),
    optional("oop_turn_bets"), optional("oop_turn_raises"),
    optional("oop_river_bets"), optional("oop_river_raises"),
    optional("ip_bets"), optional("ip_raises"),
    optional("ip_flop_bets"), optional("ip_flop_raises"),
    optional("ip_turn_bets"), optional("ip_turn_raises"),
    optional("ip_river_bets"), optional("ip_river_raises"),
];

const fn optional(key: &'static str) -> Param {
    Param { key, default: None }
}

fn lookup<'a>(given: &'a Params) -> impl Fn(&str) -> Option<&'a str> {
    move |key| given.get(key).map(String::as_str)
}

fn spot(given: &Params) -> Spot<'_> {
    let [board, pot, oop, ip, bet, cap, rake, rake_cap] =
        ["board", "pot", "oop", "ip", "bet", "cap", "rake", "rake_cap"].map(lookup(given));
    Spot { board, pot, oop, ip, bet, cap, rake, rake_cap }
}

/// The checks on new parameters of the game `name`.
pub(super) fn check(name: &str, given: &Params) -> Result<()> {
    match name {
        "holdem" => spot(given).check(),
        "nl-holdem" => no_limit::spot(&lookup(given))?.check(),
        _ => Ok(()),
    }
}
