//! Some hands as people name them: `AsKs`, `98s,TT+`, `top pair` or `all`.

use super::range;
use crate::game::poker::cards::CardSet;
use crate::game::poker::category::Category;
use crate::game::poker::notation::{parse_cards, take_rank, take_suit};
use crate::game::poker::rules::Rules;
use crate::words::unknown;
use crate::{Error, Result};

/// Hands that are named by their cards, and others by what they make on the board.
pub(crate) struct Hands {
    /// In rising order.
    pub listed: Vec<CardSet>,
    pub categories: Vec<Category>,
}

impl Hands {
    /// Whether `text` names one hand by its cards, or fails to.
    pub(crate) fn is_one(text: &str, rules: &Rules) -> bool {
        let mut rest = text.trim();
        let starts_with_a_card = take_rank(&mut rest).is_some() && take_suit(&mut rest).is_some();
        match parse_cards(text) {
            _ if is_all(text) => false,
            _ if rules.private_cards > 2 => true,
            Ok(cards) if cards.len() <= rules.private_cards => true,
            _ => rules.private_cards == 2 && starts_with_a_card && rest.len() == 2,
        }
    }

    /// Reads a list of hands of one or two cards. Their weights are ignored.
    pub(crate) fn read(text: &str, rules: &Rules) -> Result<Self> {
        let (mut categories, mut others) = (Vec::new(), Vec::new());
        for item in text.split([',', ';']) {
            let named = Category::read(item);
            others.extend(named.is_empty().then_some(item));
            categories.extend(named);
        }
        let rest = if categories.is_empty() { text.to_owned() } else { others.join(",") };
        let listed = match rules.private_cards {
            _ if rest.trim_matches([' ', ',']).is_empty() && !categories.is_empty() => Ok(vec![]),
            size if is_all(&rest) => Ok(rules.deck.subsets(size)),
            1 => read_single_cards(&rest, rules.deck).map(|cards| cards.subsets(1)),
            _ => range::parse(&rest).map(|range| range.into_keys().collect()),
        };
        let listed = listed.map_err(|error| misspelt_category(&others).unwrap_or(error))?;
        Ok(Self { listed, categories })
    }

    /// Those that can be dealt beside `board`, in rising order.
    pub(crate) fn on(&self, rules: &Rules, board: CardSet) -> Vec<CardSet> {
        let unseen = rules.deck.without(board);
        if self.categories.is_empty() {
            return self.listed.iter().copied().filter(|&hand| unseen.includes(hand)).collect();
        }
        let mut hands = unseen.subsets(rules.private_cards);
        hands.retain(|&hand| {
            self.listed.binary_search(&hand).is_ok()
                || rules.categories(hand, board).iter().any(|own| self.categories.contains(own))
        });
        hands
    }
}

fn is_all(text: &str) -> bool {
    ["all", "any", "*"].contains(&&*text.trim().to_lowercase())
}

/// The refusal of the first of `items` that holds a word, and so is no range.
fn misspelt_category(items: &[&str]) -> Option<Error> {
    let is_a_word =
        |item: &&&str| item.to_lowercase().matches(|c| "egilnpruw".contains(c)).count() > 1;
    let names: Vec<_> = Category::all().map(Category::name).collect();
    items
        .iter()
        .find(is_a_word)
        .map(|item| Error::Invalid(unknown("category", item.trim(), &names)))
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
