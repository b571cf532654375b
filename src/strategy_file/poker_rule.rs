//! An item of a poker file as a rule: at this decision, with any of these hands and on any board that
//! starts with these cards, play these probabilities.

use super::item::Item;
use crate::format::hands::Hands;
use crate::game::poker::betting::Betting;
use crate::game::poker::cards::CardSet;
use crate::game::poker::notation::{parse_cards, take_rank, take_suit};
use crate::game::poker::rules::Rules;
use crate::game::poker::situation::{Dealt, Situation, split_key};
use crate::tree::SetLock;
use crate::{Error, Result};

pub(super) struct PokerRule {
    pub betting: Betting,
    pub player: usize,
    /// It covers every board that starts with these cards.
    pub dealt: Dealt,
    /// Those listed are in the player's range. Categories are left only where the board is not whole.
    pub hands: Hands,
    pub play: SetLock,
}

impl PokerRule {
    /// Gives `add` the rule of `item`, or one for each way to give suits to a board of bare ranks.
    /// `add` says whether its rule changed anything, which one of them must.
    ///
    /// Probabilities that miss a sum of one by no more than `rounding` are kept as they are.
    pub(super) fn read_each(
        item: &Item,
        rules: &Rules,
        rounding: f64,
        is_lock: bool,
        mut add: impl FnMut(&Self) -> Result<bool>,
    ) -> Result<()> {
        let [history, hands, board] = split_key(&item.key)?;
        let (mut changed, mut refusal) = (None, None);
        for board in with_suits(board, rules.deck) {
            // Some suits are impossible, as when the hand holds that card.
            match Self::read(item, [history, hands, &board], rules, rounding, is_lock) {
                Ok(rule) => changed = changed.max(Some(add(&rule)?)),
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        match (changed, refusal) {
            (Some(true), _) => Ok(()),
            (None, Some(refusal)) => Err(refusal),
            _ => Err(given_already()),
        }
    }

    fn read(
        item: &Item,
        [history, hands, board]: [&str; 3],
        rules: &Rules,
        rounding: f64,
        is_lock: bool,
    ) -> Result<Self> {
        if hands.contains([':', '%', '[']) && parse_cards(hands).is_err() || is_weight(board) {
            return Err(Error::Invalid(
                "a range here takes no weights; give the actions probabilities instead".into(),
            ));
        }
        let (betting, player) = rules.read_decision(history)?;
        let named = rules.read_board(if board.trim() == "*" { "" } else { board })?;
        let dealt = named.first(betting.round() + 1);
        if dealt.cards() != named.cards() {
            return Err(rules.wrong_board(&betting, &named));
        }
        Situation { betting, player, dealt }.check_player(item.player)?;
        let hands = read_hands(hands, rules, &Situation { betting, player, dealt })?;
        let play = item.play(&betting.move_names(rules), rounding, is_lock)?;
        Ok(Self { betting, player, dealt, hands, play })
    }

    /// Its hands on a whole board.
    pub(super) fn hands_on(&self, rules: &Rules, dealt: &Dealt) -> Vec<CardSet> {
        let mut hands = self.hands.on(rules, rules.public_cards(dealt));
        hands.retain(|&hand| rules.weight(self.player, hand) > 0.0);
        hands
    }
}

/// Every board of `deck` that `board` may mean, where some of its cards are ranks with no suit.
fn with_suits(board: &str, deck: CardSet) -> Vec<String> {
    const LONGEST: usize = 7;
    let (mut rest, mut boards) = (board, vec![String::new()]);
    for _ in 0..=LONGEST {
        rest = rest.trim_start_matches([' ', ',', '/', '-']);
        let Some(rank) = take_rank(&mut rest) else { break };
        let suit = take_suit(&mut rest);
        let cards =
            || deck.cards().filter(|c| c.rank() == rank && suit.is_none_or(|s| s == c.suit()));
        boards = boards
            .iter()
            .flat_map(|start| cards().map(move |card| format!("{start}{card}")))
            .collect();
    }
    let is_expanded = rest.is_empty() && !boards.is_empty() && parse_cards(board).is_err();
    if is_expanded { boards } else { vec![board.to_owned()] }
}

fn is_weight(text: &str) -> bool {
    text.trim_start().starts_with(['0', '.']) || text.contains('%')
}

/// The refusal of a rule that changes nothing.
fn given_already() -> Error {
    Error::Invalid(
        "it is given twice, or covers no hand; where items overlap the first wins, so put narrow \
         ranges first"
            .into(),
    )
}

/// One hand, or those of a list that the player can hold.
fn read_hands(text: &str, rules: &Rules, at: &Situation) -> Result<Hands> {
    let mut hands = Hands { listed: Vec::new(), categories: Vec::new() };
    if Hands::is_one(text, rules) {
        hands.listed.push(rules.read_hand(text, at.player, &at.dealt)?);
        return Ok(hands);
    }
    let mut named = Hands::read(text, rules)?;
    if at.cards_are_due() {
        hands.categories = std::mem::take(&mut named.categories);
    }
    hands.listed = named.on(rules, rules.public_cards(&at.dealt));
    hands.listed.retain(|&hand| rules.weight(at.player, hand) > 0.0);
    if hands.listed.is_empty() && hands.categories.is_empty() {
        return Err(Error::Invalid(format!(
            "{} can hold no hand of `{text:.80}` here; name a hand, a range, a category or `all`",
            rules.seat(at.player)
        )));
    }
    Ok(hands)
}
