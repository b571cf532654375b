//! The whole of hold'em and its smaller cousins, through the command line: sizes, card
//! abstraction, and best responses flop by flop.

#[path = "../common/mod.rs"]
pub mod common;

mod buckets;
mod resolving;
mod responses;

use common::Sandbox;
use serde_json::Value;

/// A folder with `small.game`: hold'em with 10 cards and few raises.
fn with_small_game() -> Sandbox {
    let sandbox = Sandbox::default();
    let holdem = include_str!("../../games/holdem.game");
    let deck = holdem.replace("Ranks = 13", "Ranks = 5").replace("Suits = 4", "Suits = 2");
    sandbox.write("small.game", deck.replace("3 4 4 4", "2 1 1 1"));
    sandbox
}

fn number(value: &Value) -> f64 {
    value.as_f64().expect("a number")
}
