//! Liar's Dice with one die each, with the rules and keys of OpenSpiel's `liars_dice`.

use super::{Action, Game, Turn, parameter, push_number, set_bits, zero_sum};
use crate::Result;

/// Liar's Dice: each of two players rolls one die, and the highest face is wild.
///
/// Bids are ordered by quantity, then face. Players alternate, making a higher bid or calling
/// `liar`. The bidder wins 1 if the dice bear the bid out, and else loses 1. A key is the player's
/// die and the bids: `3 1-2 2-5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LiarsDice {
    sides: u8,
}

/// A position in [`LiarsDice`].
#[derive(Clone, Copy, Debug, Default)]
pub struct LiarsDiceState {
    /// One bit for each bid made.
    bids: u64,
    /// Faces count from 0.
    dice: [u8; 2],
    rolled: u8,
    mover: u8,
    called: bool,
}

impl LiarsDice {
    /// The game with dice of 2 to 32 sides. The default is 6.
    pub fn new(sides: usize) -> Result<Self> {
        Ok(Self { sides: parameter("liars-dice", "sides", sides, 2..=32)? })
    }

    /// The call, which is numbered after the bids.
    fn liar(&self) -> Action {
        2 * Action::from(self.sides)
    }

    fn quantity_and_face(&self, bid: Action) -> (u8, u8) {
        let bid = bid as u8;
        if bid < self.sides { (1, bid) } else { (2, bid - self.sides) }
    }

    #[inline]
    fn push_bid(&self, text: &mut String, bid: Action) {
        let (quantity, face) = self.quantity_and_face(bid);
        text.push_str(if quantity == 1 { "1-" } else { "2-" });
        push_number(text, face + 1);
    }
}

impl Default for LiarsDice {
    fn default() -> Self {
        Self { sides: 6 }
    }
}

impl Game for LiarsDice {
    type State = LiarsDiceState;

    fn players(&self) -> usize {
        2
    }

    fn root(&self) -> LiarsDiceState {
        LiarsDiceState::default()
    }

    fn turn(&self, state: &LiarsDiceState) -> Turn {
        match state {
            LiarsDiceState { called: true, .. } => Turn::Terminal,
            LiarsDiceState { rolled: 2, .. } => Turn::Player(state.mover.into()),
            _ => Turn::Chance,
        }
    }

    fn actions(&self, state: &LiarsDiceState, actions: &mut Vec<Action>) {
        actions.extend(match state.bids.checked_ilog2() {
            Some(last_bid) => last_bid as Action + 1..self.liar() + 1,
            None if state.rolled == 2 => 0..self.liar(),
            None => 0..self.sides.into(),
        });
    }

    fn next(&self, state: &LiarsDiceState, action: Action) -> LiarsDiceState {
        let mut next = *state;
        if state.rolled < 2 {
            next.dice[usize::from(state.rolled)] = action as u8;
            next.rolled += 1;
        } else if action == self.liar() {
            next.called = true;
        } else {
            next.bids |= 1 << action;
            next.mover = 1 - state.mover;
        }
        next
    }

    fn infoset(&self, state: &LiarsDiceState, key: &mut String) {
        push_number(key, state.dice[usize::from(state.mover)] + 1);
        for bid in set_bits(state.bids) {
            key.push(' ');
            self.push_bid(key, bid);
        }
    }

    fn payoffs(&self, state: &LiarsDiceState, payoffs: &mut [f64]) {
        let (quantity, face) = self.quantity_and_face(state.bids.ilog2() as Action);
        let shown = state.dice.iter().filter(|&&die| die == face || die == self.sides - 1).count();
        let (bid_holds, first_player_bid) = (shown >= quantity.into(), state.mover == 1);
        zero_sum(if bid_holds == first_player_bid { 1 } else { -1 }, payoffs);
    }

    fn action_name(&self, state: &LiarsDiceState, action: Action) -> String {
        let mut name = String::new();
        if state.rolled < 2 {
            push_number(&mut name, action as u8 + 1);
        } else if action == self.liar() {
            name.push_str("liar");
        } else {
            self.push_bid(&mut name, action);
        }
        name
    }
}
