//! A point in a hand as people name it: the betting, the board and perhaps a hand.

use super::betting::{Betting, MAX_ROUNDS};
use super::cards::{Card, CardSet};
use super::notation::parse_cards;
use super::rules::Rules;
use crate::words::unknown;
use crate::{Error, Result};

/// The public cards of the first few rounds, without those that the rules give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Dealt {
    pub deals: [CardSet; MAX_ROUNDS],
    /// How many rounds have their cards.
    pub rounds: usize,
}

impl Dealt {
    pub(crate) fn cards(&self) -> CardSet {
        self.deals.iter().fold(CardSet::EMPTY, |all, &deal| all.union(deal))
    }

    /// These cards, followed by the next round's.
    pub(crate) fn then(mut self, cards: CardSet) -> Self {
        self.deals[self.rounds] = cards;
        self.rounds += 1;
        self
    }

    /// The cards of at most the first `rounds` rounds.
    pub(crate) fn first(mut self, rounds: usize) -> Self {
        self.rounds = self.rounds.min(rounds);
        self.deals[self.rounds..].fill(CardSet::EMPTY);
        self
    }

    /// Whether the two are the same in the rounds that both have.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        self.first(other.rounds) == other.first(self.rounds)
    }
}

/// All that is public when a player is to act or, from [`Rules::read_point`], at any other point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Situation {
    pub betting: Betting,
    pub player: usize,
    /// Up to the round of `betting`, or after an all-in any further.
    pub dealt: Dealt,
}

impl Situation {
    /// Whether the round of the betting still waits for its cards.
    pub(crate) fn cards_are_due(&self) -> bool {
        self.dealt.rounds <= self.betting.round()
    }

    pub(crate) fn is_a_decision(&self) -> bool {
        self.betting.actor().is_some() && !self.cards_are_due()
    }

    /// Refuses a `named` player who is not the one to act.
    pub(crate) fn check_player(&self, named: Option<usize>) -> Result<()> {
        match named.filter(|&named| named != self.player) {
            Some(named) => Err(Error::Invalid(format!(
                "player {} acts here, not player {}",
                self.player + 1,
                named + 1
            ))),
            None => Ok(()),
        }
    }
}

impl Rules {
    /// The given board and the cards dealt since.
    pub(crate) fn public_cards(&self, dealt: &Dealt) -> CardSet {
        self.given().union(dealt.cards())
    }

    /// Each way to deal the next round.
    pub(crate) fn next_deals(&self, dealt: Dealt) -> impl Iterator<Item = Dealt> + use<> {
        let unseen = self.undealt().without(dealt.cards());
        let deals = unseen.subsets(self.rounds[dealt.rounds].board_cards);
        deals.into_iter().map(move |cards| dealt.then(cards))
    }

    /// The size of the whole board in `round`.
    pub(crate) fn board_size(&self, round: usize) -> usize {
        self.board.len() + self.rounds[..=round].iter().map(|r| r.board_cards).sum::<usize>()
    }

    /// The public cards that are still to be dealt after `board`.
    pub(crate) fn cards_to_come(&self, board: CardSet) -> usize {
        self.board_size(self.rounds.len() - 1) - board.len()
    }

    /// What players call `round`: its street where the game deals as hold'em does.
    pub(crate) fn street(&self, round: usize) -> String {
        let mut sizes = (0..self.rounds.len()).map(|round| self.board_size(round));
        let is_holdem = sizes.clone().all(|size| matches!(size, 0 | 3..=5))
            && sizes.clone().is_sorted_by(|earlier, later| earlier < later);
        match sizes.nth(round).filter(|_| is_holdem) {
            Some(0) => "preflop".into(),
            Some(3) => "flop".into(),
            Some(4) => "turn".into(),
            Some(_) => "river".into(),
            None => format!("round {}", round + 1),
        }
    }

    /// Reads a round by its street, or by its number from 1. Where the rounds are not hold'em's streets,
    /// those names count in order.
    pub(crate) fn read_street(&self, text: &str) -> Result<usize> {
        let names: Vec<_> = (0..self.rounds.len()).map(|round| self.street(round)).collect();
        let typed = text.trim().to_lowercase().replace('-', "");
        let in_order = ["preflop", "flop", "turn", "river"].iter().position(|name| *name == typed);
        let found = (names.iter().position(|name| *name == typed))
            .or(in_order.filter(|_| names[0].starts_with("round")))
            .or_else(|| typed.parse::<usize>().ok()?.checked_sub(1));
        found.filter(|&round| round < names.len()).ok_or_else(|| {
            let names: Vec<_> = names.iter().map(String::as_str).collect();
            Error::Invalid(unknown("street", text, &names))
        })
    }

    /// Reads the whole board of some round. With no cards, it is the board that the rules give.
    pub(crate) fn read_board(&self, text: &str) -> Result<Dealt> {
        let cards = self.read_cards(text)?;
        let (given, mut rest) = cards.split_at(self.board.len().min(cards.len()));
        if !cards.is_empty() && CardSet::from_iter(given.iter().copied()) != self.given() {
            return Err(Error::Invalid(format!(
                "this game starts on the board {}, and {} does not begin with it; give the whole \
                 board",
                self.write_board(&Dealt::default()),
                text.trim()
            )));
        }
        let mut dealt = Dealt::default();
        for round in &self.rounds {
            let Some((new, later)) = rest.split_at_checked(round.board_cards) else { break };
            (dealt, rest) = (dealt.then(new.iter().copied().collect()), later);
        }
        if !rest.is_empty() {
            let mut sizes: Vec<_> =
                (0..self.rounds.len()).map(|round| self.board_size(round).to_string()).collect();
            sizes.dedup();
            return Err(Error::Invalid(format!(
                "a board in this game has {} cards, and {} has {}",
                sizes.join(" or "),
                text.trim(),
                cards.len()
            )));
        }
        Ok(dealt)
    }

    /// The whole board, as in an information set's key.
    pub(crate) fn write_board(&self, dealt: &Dealt) -> String {
        let mut key = String::new();
        self.write_infoset(&Betting::new(self), CardSet::EMPTY, &dealt.deals, &mut key);
        key.trim_start_matches(':').to_owned()
    }

    /// Replays `history`, which must leave a player to act, and says who that is.
    pub(crate) fn read_decision(&self, history: &str) -> Result<(Betting, usize)> {
        let betting = Betting::replay(self, history)?;
        let player = betting.actor().ok_or_else(|| {
            let end = if betting.is_showdown() { "a showdown" } else { "a fold" };
            Error::Invalid(format!(
                "the hand is over after `{betting}`, which ends in {end}; give a history that \
                 stops at a decision"
            ))
        })?;
        Ok((betting, player))
    }

    pub(crate) fn read_situation(&self, history: &str, board: &str) -> Result<Situation> {
        let (betting, player) = self.read_decision(history)?;
        let (round, dealt) = (betting.round(), self.read_board(board)?);
        if dealt.rounds <= round || dealt.first(round + 1).cards() != dealt.cards() {
            return Err(self.wrong_board(&betting, &dealt));
        }
        Ok(Situation { betting, player, dealt: dealt.first(round + 1) })
    }

    /// The same at any point: also where cards are due, and once the hand is over.
    pub(crate) fn read_point(&self, history: &str, board: &str) -> Result<Situation> {
        let (betting, dealt) = (Betting::replay(self, history)?, self.read_board(board)?);
        let round = betting.round();
        let least = round + usize::from(betting.moves_in(round).len() > 0);
        let most = if betting.is_showdown() { self.rounds.len() } else { round + 1 };
        if dealt.rounds < least || dealt.first(most).cards() != dealt.cards() {
            return Err(self.wrong_board(&betting, &dealt));
        }
        let player = betting.actor().unwrap_or(self.rounds[round].opener);
        Ok(Situation { betting, player, dealt: dealt.first(most) })
    }

    pub(crate) fn wrong_board(&self, betting: &Betting, dealt: &Dealt) -> Error {
        let round = betting.round();
        Error::Invalid(format!(
            "at history `{betting}` ({}) the board has {} cards, not {}; give the whole board so \
             far, and a history that starts at the game's first street",
            self.street(round),
            self.board_size(round),
            self.public_cards(dealt).len()
        ))
    }

    /// Reads a hand that can be dealt beside `board`, whatever the ranges.
    pub(crate) fn read_any_hand(&self, text: &str, board: CardSet) -> Result<CardSet> {
        let hand: CardSet = self.read_cards(text)?.into_iter().collect();
        let (cards, size) = (hand.len(), self.private_cards);
        match hand.cards().find(|&card| board.contains(card)) {
            _ if cards != size => Err(impossible(
                text,
                &format!("it has {cards} cards, and a hand in this game has {size}"),
            )),
            Some(card) => Err(impossible(text, &format!("{card} is on the board"))),
            None => Ok(hand),
        }
    }

    /// Reads a hand that `player` can hold once `dealt` is on the board.
    pub(crate) fn read_hand(&self, text: &str, player: usize, dealt: &Dealt) -> Result<CardSet> {
        let board = self.public_cards(dealt);
        let hand = self.read_any_hand(text, board)?;
        if self.weight(player, hand) == 0.0 {
            let seat = self.seat(player);
            return Err(impossible(
                text,
                &format!("it is not in the range of {seat}, who acts here"),
            ));
        }
        if !self.can_hold(player, hand, board) {
            let problem = "with the board, it blocks every hand of the opponent's range";
            return Err(impossible(text, problem));
        }
        Ok(hand)
    }

    /// Reads a key `history:hand:board`.
    pub(crate) fn read_infoset(&self, key: &str) -> Result<(Situation, CardSet)> {
        let [history, hand, board] = split_key(key)?;
        let situation = self.read_situation(history, board)?;
        Ok((situation, self.read_hand(hand, situation.player, &situation.dealt)?))
    }

    pub(crate) fn key(&self, betting: &Betting, hand: CardSet, dealt: &Dealt) -> String {
        let mut key = String::new();
        self.write_infoset(betting, hand, &dealt.deals, &mut key);
        key
    }

    /// Whether `hand`, of `player`'s range, can be dealt with `board` and the others' hands.
    pub(crate) fn can_hold(&self, player: usize, hand: CardSet, board: CardSet) -> bool {
        let taken = hand.union(board);
        let others = self.ranges.iter().enumerate().filter(|&(other, _)| other != player);
        let mut ranges = others.filter_map(|(_, range)| range.as_ref());
        !hand.overlaps(board) && ranges.all(|range| range.keys().any(|hand| !hand.overlaps(taken)))
    }

    fn read_cards(&self, text: &str) -> Result<Vec<Card>> {
        let cards = parse_cards(text)?;
        match cards.iter().find(|&&card| !self.deck.contains(card)) {
            Some(card) => Err(Error::Invalid(format!(
                "{card} is not in this game's deck, which is {}",
                self.deck
            ))),
            None => Ok(cards),
        }
    }
}

fn impossible(hand: &str, problem: &str) -> Error {
    Error::Invalid(format!("the hand `{}` is impossible: {problem}", hand.trim()))
}

/// The history, hand and board of a key. The board and its colon may be left out.
pub(crate) fn split_key(key: &str) -> Result<[&str; 3]> {
    let (history, cards) = key.split_once(':').ok_or_else(|| {
        Error::Invalid(format!(
            "`{key:.80}` is not a poker information set; write history:hand:board, as in \
             cc/r:AsKs:Td9d6h"
        ))
    })?;
    let (hand, board) = cards.rsplit_once(':').unwrap_or((cards, ""));
    Ok([history, hand, board])
}
