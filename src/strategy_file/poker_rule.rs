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
    /// Probabilities that miss a sum of one by no more than `rounding` are kept as they are.
    pub(super) fn read(item: &Item, rules: &Rules, rounding: f64) -> Result<Self> {
        let [history, hands, board] = split_key(&item.key)?;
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

fn is_weight(text: &str) -> bool {
    text.trim_start().starts_with(['0', '.']) || text.contains('%')
}

/// The refusal of a rule that changes nothing.
pub(super) fn given_already() -> Error {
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
            "player {} can hold no hand of `{text:.80}` here; name a hand, a range or `all`",
            player + 1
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
