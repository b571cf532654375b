//! Using a strategy: queries, files, locks, reports, matches and play.

#[path = "../common/mod.rs"]
pub mod common;

mod acpc;
#[cfg(unix)]
mod browser;
mod current;
mod engines;
mod files;
mod fuzz;
mod library;
mod limits;
mod locks;
mod matches;
mod play;
mod query;
mod report;
mod study;
mod subgame;
#[cfg(unix)]
mod view;

use common::Sandbox;
use counterfold::strategy::Strategy;
use counterfold::train::Limits;
use serde_json::Value;

/// Two private cards from nine in three suits, then a public card. Both engines solve it quickly.
const SMALL: &str = "numPlayers 2\nnumRounds 2\nblind 2 1\nraiseSize 2 4\nfirstPlayer 2 1\n\
    maxRaises 2 2\nnumSuits 3\nnumRanks 3\nnumHoleCards 2\nnumBoardCards 0 1\n";

/// One private card, a public card in the first round, and two more rounds.
const DEEP: &str = "numPlayers 2\nnumRounds 3\nblind 1 1\nraiseSize 1 2 2\nmaxRaises 1 2 1\n\
    numSuits 2\nnumRanks 3\nnumHoleCards 1\nnumBoardCards 1 1 1\n";

/// A turn with weighted ranges that treat the suits unequally.
const TURN: &str =
    "holdem -p board=Td9d6h2c -p oop=AdKd,TT:0.5,87s -p ip=AKs:0.25,JhJs,Ad9h -p cap=2";

/// A folder that holds `small.game` and `deep.game`.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.write("small.game", SMALL);
    sandbox.write("deep.game", DEEP);
    sandbox
}

fn open(sandbox: &Sandbox, name: &str) -> Strategy {
    Strategy::open(sandbox.path(name), None, &Limits::default()).unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap_or_else(|| panic!("{list} is not a list")).iter().map(number).collect()
}

#[track_caller]
fn assert_all_close(actual: &[f64], expected: &[f64], tolerance: f64) {
    let is_close = actual.iter().zip(expected).all(|(a, e)| (a - e).abs() <= tolerance);
    assert!(is_close && actual.len() == expected.len(), "{actual:?} is not {expected:?}");
}

/// The items of an exported JSON file.
fn items(sandbox: &Sandbox, name: &str) -> Vec<Value> {
    let mut file: Value = serde_json::from_slice(&sandbox.read(name)).unwrap();
    serde_json::from_value(file["strategy"].take()).unwrap()
}

/// Kuhn's equilibrium in which player 1 bluffs a sixth of the time (Kuhn, 1950). Its value is -1/18.
const KUHN_EQUILIBRIUM: &str = "player,infoset,action,probability\n\
    1,0,pass,5/6\n1,0,bet,1/6\n1,1,pass,1\n1,2,pass,0.5\n1,2,bet,0.5\n\
    1,0pb,pass,1\n1,1pb,pass,0.5\n1,1pb,bet,0.5\n1,2pb,bet,1\n\
    2,0p,pass,2/3\n2,0p,bet,1/3\n2,1p,pass,1\n2,2p,bet,1\n\
    2,0b,pass,1\n2,1b,pass,2/3\n2,1b,bet,1/3\n2,2b,bet,1\n";
