//! Leduc hold'em, with the rules of OpenSpiel's `leduc_poker` and any number of ranks.

use super::poker::cards::Card;
use super::poker::notation::{RANKS, rank_letter};
use super::poker::rules::{Round, Rules};
use super::{Action, Game, Turn, parameter, push_number, zero_sum};
use crate::Result;

const FOLD: Action = 0;
const CALL: Action = 1;
const RAISE: Action = 2;
const MAX_RAISES: u8 = 2;

/// Leduc hold'em: two suits, an ante of 1, one private card each and one public card.
///
/// Player 1 opens both betting rounds. A raise adds 2 before the public card and 4 after it, at
/// most twice a round. Pairing the public card wins, then the higher rank. A key is
/// `history:hand:board`, as in `cc/r:Ks:Qh`; suits are not merged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leduc {
    ranks: u8,
}

/// A position in [`Leduc`].
#[derive(Clone, Copy, Debug, Default)]
pub struct LeducState {
    /// The two private cards, then the public one. A card is twice its rank, plus its suit.
    cards: [u8; 3],
    dealt: u8,
    /// The betting, one letter a move, with `/` for the public card.
    history: [u8; 9],
    length: u8,
    /// The moves and the raises of this round.
    moves: u8,
    raises: u8,
    /// What each player has put in beyond the ante.
    stakes: [u8; 2],
    round_over: bool,
    folded: bool,
}

impl LeducState {
    fn mover(&self) -> usize {
        usize::from(self.moves % 2)
    }

    fn is_dealing(&self) -> bool {
        self.dealt < 2 || self.round_over
    }

    fn record(&mut self, letter: u8) {
        self.history[usize::from(self.length)] = letter;
        self.length += 1;
    }

    fn deal(&mut self, card: u8) {
        self.cards[usize::from(self.dealt)] = card;
        self.dealt += 1;
        if self.round_over {
            self.record(b'/');
            (self.moves, self.raises, self.round_over) = (0, 0, false);
        }
    }

    fn bet(&mut self, action: Action) {
        let (mover, to_match) = (self.mover(), self.stakes[1 - self.mover()]);
        self.record(b"fcr"[action]);
        match action {
            FOLD => self.folded = true,
            CALL => (self.stakes[mover], self.round_over) = (to_match, self.moves > 0),
            _ => {
                self.stakes[mover] = to_match + if self.dealt == 2 { 2 } else { 4 };
                self.raises += 1;
            }
        }
        self.moves += 1;
    }
}

impl Leduc {
    /// The game with 2 to 99 ranks. The default is 3: jack, queen and king.
    pub fn new(ranks: usize) -> Result<Self> {
        Ok(Self { ranks: parameter("leduc", "ranks", ranks, 2..=99)? })
    }

    /// The lowest rank in a real deck, if one has enough. Ranks end at the king, or at the ace when
    /// there are 13.
    fn lowest_rank(&self) -> Option<u8> {
        (usize::from(self.ranks) <= RANKS.len()).then(|| 12_u8.saturating_sub(self.ranks))
    }

    /// The same game as a limit poker definition, unless it has more ranks than a deck.
    pub(crate) fn rules(&self) -> Option<Rules> {
        let lowest = self.lowest_rank()?;
        let suited = |rank| [2, 3].map(|suit| Card::new(rank, suit));
        let deck = (lowest..lowest + self.ranks).flat_map(suited).collect();
        let round =
            |board_cards, bet| Round { board_cards, bet, cap: MAX_RAISES.into(), opener: 0 };
        Some(Rules::with_antes(2, deck, vec![round(0, 2.0), round(1, 4.0)]))
    }

    /// More ranks than a deck has are numbered from 1.
    fn push_card(&self, text: &mut String, card: u8) {
        match self.lowest_rank() {
            Some(lowest) => text.push(rank_letter(lowest + card / 2)),
            None => push_number(text, card / 2 + 1),
        }
        text.push(if card.is_multiple_of(2) { 'h' } else { 's' });
    }
}

impl Default for Leduc {
    fn default() -> Self {
        Self { ranks: 3 }
    }
}

impl Game for Leduc {
    type State = LeducState;

    fn players(&self) -> usize {
        2
    }

    fn root(&self) -> LeducState {
        LeducState::default()
    }

    fn turn(&self, state: &LeducState) -> Turn {
        if state.folded || (state.round_over && state.dealt == 3) {
            Turn::Terminal
        } else if state.is_dealing() {
            Turn::Chance
        } else {
            Turn::Player(state.mover())
        }
    }

    fn actions(&self, state: &LeducState, actions: &mut Vec<Action>) {
        if state.is_dealing() {
            let dealt = &state.cards[..state.dealt.into()];
            let deck = (0..2 * self.ranks).filter(|card| !dealt.contains(card));
            actions.extend(deck.map(Action::from));
        } else {
            actions.extend((state.raises > 0).then_some(FOLD));
            actions.push(CALL);
            actions.extend((state.raises < MAX_RAISES).then_some(RAISE));
        }
    }

    fn next(&self, state: &LeducState, action: Action) -> LeducState {
        let mut next = *state;
        if state.is_dealing() {
            next.deal(action as u8);
        } else {
            next.bet(action);
        }
        next
    }

    fn infoset(&self, state: &LeducState, key: &mut String) {
        key.extend(state.history[..state.length.into()].iter().map(|&letter| char::from(letter)));
        key.push(':');
        self.push_card(key, state.cards[state.mover()]);
        key.push(':');
        if state.dealt == 3 {
            self.push_card(key, state.cards[2]);
        }
    }

    fn payoffs(&self, state: &LeducState, payoffs: &mut [f64]) {
        let [first, second, board] = state.cards.map(|card| card / 2);
        let sign = match (state.folded, state.mover()) {
            (true, 0) => 1,
            (true, _) => -1,
            _ => (first == board, first).cmp(&(second == board, second)) as i32,
        };
        zero_sum(sign * i32::from(1 + state.stakes[0].min(state.stakes[1])), payoffs);
    }

    fn action_name(&self, state: &LeducState, action: Action) -> String {
        let mut name = String::new();
        if state.is_dealing() {
            self.push_card(&mut name, action as u8);
        } else {
            name.push_str(["fold", "call", "raise"][action]);
        }
        name
    }
}
