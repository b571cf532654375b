//! An item of a poker file as a rule: at this decision, with any of these hands and on any board that
//! starts with these cards, play these probabilities.

use super::item::Item;
use crate::format::range;
use crate::game::poker::betting::Betting;
use crate::game::poker::cards::CardSet;
use crate::game::poker::notation::{parse_cards, take_rank, take_suit};
use crate::game::poker::rules::Rules;
use crate::game::poker::situation::{Dealt, Situation, split_key};
use crate::{Error, Result};

pub(super) struct PokerRule {
    pub betting: Betting,
    pub player: usize,
    /// It covers every board that starts with these cards.
    pub dealt: Dealt,
    pub hands: Vec<CardSet>,
    /// For each legal move.
    pub probabilities: Vec<f64>,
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
        mut add: impl FnMut(&Self) -> Result<bool>,
    ) -> Result<()> {
        let [history, hands, board] = split_key(&item.key)?;
        let (mut changed, mut refusal) = (None, None);
        for board in with_suits(board, rules.deck) {
            // Some suits are impossible, as when the hand holds that card.
            match Self::read(item, [history, hands, &board], rules, rounding) {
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
        let names: Vec<_> = betting.legal(rules).iter().map(|legal| legal.name()).collect();
        Ok(Self {
            hands: read_hands(hands, rules, player, &dealt)?,
            probabilities: item.aligned(&names, rounding)?,
            betting,
            player,
            dealt,
        })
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
        "it is given twice; where items overlap the first wins, so put narrow ranges first".into(),
    )
}

/// One hand, or those of a range that `player` can hold.
fn read_hands(text: &str, rules: &Rules, player: usize, dealt: &Dealt) -> Result<Vec<CardSet>> {
    if parse_cards(text).is_ok_and(|cards| cards.len() == rules.private_cards) {
        return Ok(vec![rules.read_hand(text, player, dealt)?]);
    }
    let unseen = rules.deck.without(rules.public_cards(dealt));
    let mut hands = match rules.private_cards {
        size if ["all", "any", "*"].contains(&&*text.trim().to_lowercase()) => unseen.subsets(size),
        1 => read_single_cards(text, unseen)?.subsets(1),
        2 => range::parse(text)?.into_keys().collect(),
        _ => vec![rules.read_hand(text, player, dealt)?],
    };
    hands.retain(|&hand| unseen.includes(hand) && rules.weight(player, hand) > 0.0);
    if hands.is_empty() {
        return Err(Error::Invalid(format!(
            "{} can hold no hand of `{text:.80}` here; name a hand, a range or `all`",
            rules.seat(player)
        )));
    }
    Ok(hands)
}

/// Reads a range of one-card hands, such as `Q+,7,2s`.
fn read_single_cards(text: &str, deck: CardSet) -> Result<CardSet> {
    let mut named = CardSet::EMPTY;
    let words = text.split(|c: char| c.is_whitespace() || ",;".contains(c));
    for word in words.filter(|word| !word.is_empty()) {
        let mut rest = word;
        let (rank, suit) = (take_rank(&mut rest), take_suit(&mut rest));
        let ranks = match (rank, rest) {
            (Some(rank), "") => rank..=rank,
            (Some(rank), "+") => rank..=u8::MAX,
            _ => {
                return Err(Error::Invalid(format!(
                    "`{word:.40}` is no hand; write cards and ranks, as in Q+,7,2s"
                )));
            }
        };
        let cards = deck.cards().filter(|card| ranks.contains(&card.rank()));
        named = named.union(cards.filter(|card| suit.is_none_or(|s| s == card.suit())).collect());
    }
    Ok(named)
}
