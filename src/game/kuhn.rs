//! Kuhn poker for any number of players, with the rules and keys of OpenSpiel's `kuhn_poker`.

use super::poker::cards::Card;
use super::poker::rules::{Round, Rules};
use super::{Action, Game, Turn, parameter, push_number, set_bits};
use crate::Result;

const MAX_PLAYERS: u8 = 10;
const PASS: Action = 0;
const BET: Action = 1;

/// Kuhn poker: each player antes 1 and gets one card from a deck of `players + 1`.
///
/// Players in turn pass or bet 1. After the first bet, each other player passes (folds) or bets
/// (calls), once. The highest card still in takes the pot. A key is the card, from 0, and the
/// moves: `2pb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kuhn {
    players: u8,
}

/// A position in [`Kuhn`].
#[derive(Clone, Copy, Debug, Default)]
pub struct KuhnState {
    cards: [u8; MAX_PLAYERS as usize],
    dealt: u8,
    moves: u8,
    /// Bit `i` is set if move `i` was a bet.
    bets: u32,
}

impl Kuhn {
    /// The game for 2 to 10 players. The default is 2.
    pub fn new(players: usize) -> Result<Self> {
        Ok(Self { players: parameter("kuhn", "players", players, 2..=MAX_PLAYERS)? })
    }

    /// The same game as an ACPC dealer runs it, with the highest spades for a deck.
    pub(crate) fn rules(&self) -> Rules {
        let deck = (12 - self.players..=12).map(|rank| Card::new(rank, 3)).collect();
        let round = Round { board_cards: 0, bet: 1.0, cap: 1, opener: 0 };
        Rules::with_antes(self.players(), deck, vec![round])
    }
}

impl Default for Kuhn {
    fn default() -> Self {
        Self { players: 2 }
    }
}

impl Game for Kuhn {
    type State = KuhnState;

    fn players(&self) -> usize {
        self.players.into()
    }

    fn root(&self) -> KuhnState {
        KuhnState::default()
    }

    fn turn(&self, state: &KuhnState) -> Turn {
        let first_bet = if state.bets == 0 { 0 } else { state.bets.trailing_zeros() as u8 };
        if state.dealt < self.players {
            Turn::Chance
        } else if state.moves == first_bet + self.players {
            Turn::Terminal
        } else {
            Turn::Player((state.moves % self.players).into())
        }
    }

    fn actions(&self, state: &KuhnState, actions: &mut Vec<Action>) {
        if state.dealt < self.players {
            let dealt = &state.cards[..state.dealt.into()];
            let deck = (0..=self.players).filter(|card| !dealt.contains(card));
            actions.extend(deck.map(Action::from));
        } else {
            actions.extend([PASS, BET]);
        }
    }

    fn next(&self, state: &KuhnState, action: Action) -> KuhnState {
        let mut next = *state;
        if state.dealt < self.players {
            next.cards[usize::from(state.dealt)] = action as u8;
            next.dealt += 1;
        } else {
            next.bets |= u32::from(action == BET) << state.moves;
            next.moves += 1;
        }
        next
    }

    fn infoset(&self, state: &KuhnState, key: &mut String) {
        push_number(key, state.cards[usize::from(state.moves % self.players)]);
        key.extend((0..state.moves).map(|i| if state.bets >> i & 1 == 1 { 'b' } else { 'p' }));
    }

    fn payoffs(&self, state: &KuhnState, payoffs: &mut [f64]) {
        let players = self.players();
        let bettors = || set_bits(state.bets.into()).map(|index| index % players);
        payoffs.fill(-1.0);
        bettors().for_each(|player| payoffs[player] = -2.0);
        let card = |&player: &usize| state.cards[player];
        if let Some(winner) = bettors().max_by_key(card).or_else(|| (0..players).max_by_key(card)) {
            payoffs[winner] += f64::from(u32::from(self.players) + state.bets.count_ones());
        }
    }

    fn action_name(&self, state: &KuhnState, action: Action) -> String {
        match action {
            _ if state.dealt < self.players => action.to_string(),
            PASS => "pass".into(),
            _ => "bet".into(),
        }
    }
}
