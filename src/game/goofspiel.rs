//! Goofspiel with hidden bids: OpenSpiel's `goofspiel` with `imp_info` and descending prizes.

use std::cmp::Ordering;

use super::{Action, Game, Turn, parameter, push_number, set_bits, zero_sum};
use crate::Result;

const MAX_CARDS: u8 = 16;

/// Goofspiel: two players bid the cards `1..=cards`, once each, for the prizes `cards..=1`.
///
/// The higher bid scores the prize and a tie discards it. Players learn who won each round, never
/// the other's card. The last round plays itself. More points wins 1. A key is the player and its
/// bids, each won, lost or tied: `p1 4w 1l`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goofspiel {
    cards: u8,
}

/// A position in [`Goofspiel`].
#[derive(Clone, Copy, Debug)]
pub struct GoofspielState {
    /// Each player's bids so far. Cards count from 0.
    bids: [[u8; MAX_CARDS as usize]; 2],
    /// One bit for each card not yet played.
    hands: [u32; 2],
    moves: u8,
    /// Player 1's points less player 2's.
    lead: i32,
}

impl GoofspielState {
    fn mover(&self) -> usize {
        usize::from(self.moves % 2)
    }

    fn round(&self) -> usize {
        usize::from(self.moves / 2)
    }
}

impl Goofspiel {
    /// The game with 2 to 16 cards. The default is 4.
    pub fn new(cards: usize) -> Result<Self> {
        Ok(Self { cards: parameter("goofspiel", "cards", cards, 2..=MAX_CARDS)? })
    }
}

impl Default for Goofspiel {
    fn default() -> Self {
        Self { cards: 4 }
    }
}

impl Game for Goofspiel {
    type State = GoofspielState;

    fn players(&self) -> usize {
        2
    }

    fn root(&self) -> GoofspielState {
        let hand = (1 << self.cards) - 1;
        GoofspielState { bids: Default::default(), hands: [hand; 2], moves: 0, lead: 0 }
    }

    fn turn(&self, state: &GoofspielState) -> Turn {
        if state.moves == 2 * (self.cards - 1) {
            Turn::Terminal
        } else {
            Turn::Player(state.mover())
        }
    }

    fn actions(&self, state: &GoofspielState, actions: &mut Vec<Action>) {
        actions.extend(set_bits(state.hands[state.mover()].into()));
    }

    fn next(&self, state: &GoofspielState, action: Action) -> GoofspielState {
        let (mut next, mover, round) = (*state, state.mover(), state.round());
        next.bids[mover][round] = action as u8;
        next.hands[mover] &= !(1 << action);
        next.moves += 1;
        if mover == 1 {
            let prize = i32::from(self.cards) - round as i32;
            next.lead += prize * state.bids[0][round].cmp(&(action as u8)) as i32;
        }
        next
    }

    fn infoset(&self, state: &GoofspielState, key: &mut String) {
        let mover = state.mover();
        key.push_str(if mover == 0 { "p1" } else { "p2" });
        for (own, other) in state.bids[mover][..state.round()].iter().zip(&state.bids[1 - mover]) {
            key.push(' ');
            push_number(key, own + 1);
            key.push(match own.cmp(other) {
                Ordering::Greater => 'w',
                Ordering::Less => 'l',
                Ordering::Equal => 't',
            });
        }
    }

    fn payoffs(&self, state: &GoofspielState, payoffs: &mut [f64]) {
        let last_prize = state.hands[0].cmp(&state.hands[1]) as i32;
        zero_sum((state.lead + last_prize).signum(), payoffs);
    }

    fn action_name(&self, _state: &GoofspielState, action: Action) -> String {
        (action + 1).to_string()
    }
}
