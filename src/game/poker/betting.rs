//! The state of the betting in a limit game, by the ACPC dealer's rules.

use std::cmp::Reverse;
use std::fmt;

use super::rules::Rules;
use crate::{Error, Result};

pub(crate) const MAX_PLAYERS: usize = 10;
pub(crate) const MAX_ROUNDS: usize = 4;
/// The dealer allows no raise whose calls might take a round past this many actions.
pub(crate) const MAX_ROUND_ACTIONS: usize = 64;

/// A betting action. A check is a call and a bet is a raise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Move {
    Fold,
    Call,
    Raise,
}

impl Move {
    pub(crate) const ALL: [Self; 3] = [Self::Fold, Self::Call, Self::Raise];

    pub(crate) fn name(self) -> &'static str {
        ["fold", "call", "raise"][self as usize]
    }

    /// The letter in a betting string.
    pub(crate) fn letter(self) -> char {
        ['f', 'c', 'r'][self as usize]
    }
}

/// All that has been bet so far. The move that closes a round also opens the next, so after it
/// [`round`](Self::round) has risen and that round's cards are due.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Betting {
    spent: [f64; MAX_PLAYERS],
    highest: f64,
    /// Each round's moves, two bits each, the first lowest.
    moves: [u128; MAX_ROUNDS],
    lengths: [u8; MAX_ROUNDS],
    /// One bit for each player who has not folded.
    live: u16,
    round: u8,
    raises: u8,
    actor: u8,
    /// The players who must still act in this round; 0 once the hand is over.
    waiting: u8,
}

impl Betting {
    /// The state after the blinds.
    pub(crate) fn new(rules: &Rules) -> Self {
        let mut spent = [0.0; MAX_PLAYERS];
        spent[..rules.players()].copy_from_slice(&rules.blinds);
        Self {
            spent,
            highest: spent.into_iter().fold(0.0, f64::max),
            moves: [0; MAX_ROUNDS],
            lengths: [0; MAX_ROUNDS],
            live: (1 << rules.players()) - 1,
            round: 0,
            raises: 0,
            actor: rules.rounds[0].opener as u8,
            waiting: rules.players() as u8,
        }
    }

    /// Who acts, or `None` once the hand is over.
    pub(crate) fn actor(&self) -> Option<usize> {
        (self.waiting > 0).then_some(self.actor.into())
    }

    /// The current round from 0, or the one in which the hand ended.
    pub(crate) fn round(&self) -> usize {
        self.round.into()
    }

    /// The bets and raises made in this round.
    pub(crate) fn raises(&self) -> usize {
        self.raises.into()
    }

    /// The chips that `player` has put in, blind included.
    pub(crate) fn spent(&self, player: usize) -> f64 {
        self.spent[player]
    }

    pub(crate) fn pot(&self) -> f64 {
        self.spent.iter().sum()
    }

    pub(crate) fn has_folded(&self, player: usize) -> bool {
        self.live & 1 << player == 0
    }

    /// Whether the hand is over with two or more players left.
    pub(crate) fn is_showdown(&self) -> bool {
        self.waiting == 0 && !self.live.is_power_of_two()
    }

    /// The moves made in `round`, in order.
    pub(crate) fn moves_in(&self, round: usize) -> impl ExactSizeIterator<Item = Move> + use<> {
        let moves = self.moves[round];
        (0..self.lengths[round]).map(move |index| Move::ALL[(moves >> (2 * index)) as usize & 3])
    }

    /// The legal moves, in the order fold, call, raise; none once the hand is over.
    pub(crate) fn legal(&self, rules: &Rules) -> &'static [Move] {
        let Some(actor) = self.actor() else { return &[] };
        let may_fold = self.spent[actor] < self.highest;
        let may_raise = self.raises() < rules.rounds[self.round()].cap
            && usize::from(self.lengths[self.round()]) + rules.players() <= MAX_ROUND_ACTIONS;
        &Move::ALL[usize::from(!may_fold)..2 + usize::from(may_raise)]
    }

    /// The names of the [legal](Self::legal) moves.
    pub(crate) fn move_names(&self, rules: &Rules) -> Vec<String> {
        self.legal(rules).iter().map(|legal| legal.name().to_owned()).collect()
    }

    /// The state after `chosen`, which must be legal.
    pub(crate) fn after(mut self, rules: &Rules, chosen: Move) -> Self {
        debug_assert!(self.legal(rules).contains(&chosen));
        let (round, actor) = (self.round(), usize::from(self.actor));
        self.moves[round] |= (chosen as u128) << (2 * self.lengths[round]);
        self.lengths[round] += 1;
        match chosen {
            Move::Fold => self.live &= !(1 << actor),
            Move::Call => self.spent[actor] = self.highest,
            Move::Raise => {
                self.highest += rules.rounds[round].bet;
                self.spent[actor] = self.highest;
                self.raises += 1;
                self.waiting = self.live.count_ones() as u8;
            }
        }
        self.waiting -= 1;
        if self.live.is_power_of_two() {
            self.waiting = 0;
        } else if self.waiting > 0 {
            self.actor = self.first_live_from(actor + 1);
        } else if let Some(next) = rules.rounds.get(round + 1) {
            self.round += 1;
            self.raises = 0;
            self.waiting = self.live.count_ones() as u8;
            self.actor = self.first_live_from(next.opener);
        }
        self
    }

    /// All that decides who may do what from here on. It rises with every move.
    pub(super) fn situation(&self, rules: &Rules) -> impl Ord + use<> {
        let may_fill_round =
            rules.players() * (rules.rounds[self.round()].cap + 2) > MAX_ROUND_ACTIONS;
        let length = if may_fill_round { self.lengths[self.round()] } else { 0 };
        (self.round, self.raises, Reverse(self.waiting), length, self.live, self.actor)
    }

    fn first_live_from(&self, player: usize) -> u8 {
        let later = self.live >> player << player;
        (if later == 0 { self.live } else { later }).trailing_zeros() as u8
    }

    /// Plays an ACPC betting string such as `rc/cr`. Either case is read, `k` and `x` also check,
    /// `b` also bets, spaces mean nothing, and the `/` after a round may be left out.
    pub(crate) fn replay(rules: &Rules, history: &str) -> Result<Self> {
        let mut betting = Self::new(rules);
        let mut slash_due = false;
        for (index, letter) in history.chars().enumerate().filter(|(_, c)| !c.is_whitespace()) {
            let refuse = |cause: String| {
                let place = index + 1;
                Error::Invalid(format!("history {history:?}, character {place}: {cause}"))
            };
            if letter == '/' && std::mem::take(&mut slash_due) {
                continue;
            }
            let next = betting.after(rules, betting.read_move(rules, letter).map_err(refuse)?);
            slash_due = next.round > betting.round;
            betting = next;
        }
        Ok(betting)
    }

    /// The legal move that `letter` names, or why there is none.
    fn read_move(&self, rules: &Rules, letter: char) -> Result<Move, String> {
        let Some(actor) = self.actor() else {
            let end = if self.is_showdown() { "a showdown" } else { "a fold" };
            return Err(format!("the hand ended in {end} after `{self}`"));
        };
        let (player, round) = (actor + 1, self.round() + 1);
        let chosen = match letter.to_ascii_lowercase() {
            'f' => Move::Fold,
            'k' | 'x' if self.spent[actor] < self.highest => {
                return Err(format!("player {player} faces a bet and cannot check; `c` calls"));
            }
            'c' | 'k' | 'x' => Move::Call,
            'r' | 'b' => Move::Raise,
            '/' => {
                return Err(format!("round {round} is not over: player {player} has yet to act"));
            }
            _ => {
                return Err(format!(
                    "{letter:?} is no action; use f (fold), c (check or call), r (bet or raise), \
                     and / between rounds"
                ));
            }
        };
        match chosen {
            _ if self.legal(rules).contains(&chosen) => Ok(chosen),
            Move::Fold => Err(format!("player {player} faces no bet and cannot fold; `c` checks")),
            _ => Err(format!("round {round} is at its cap of {} bets and raises", self.raises)),
        }
    }

    /// Appends the ACPC betting string, which has a `/` as soon as a round starts.
    pub(crate) fn write_history(&self, text: &mut String) {
        for round in 0..=self.round() {
            if round > 0 {
                text.push('/');
            }
            text.extend(self.moves_in(round).map(Move::letter));
        }
    }
}

impl fmt::Display for Betting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write_history(&mut text);
        f.pad(&text)
    }
}
