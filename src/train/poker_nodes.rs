//! The [nodes touched](super::Point::nodes_touched) by an iteration on heads-up poker.
//!
//! The poker engines work on all hands at once and merge suits, so their nodes are counted by formula:
//! those that a plain walk of the same deals would touch.

use crate::Result;
use crate::game::poker::cards::CardSet;
use crate::game::poker::count::choose;
use crate::game::poker::rules::Rules;

/// For one pass over the whole game by each player.
pub(super) fn in_full_passes(rules: &Rules) -> Result<u64> {
    let (mut deals, mut moves) = (hand_pairs(rules), 0_u128);
    let mut unseen = rules.undealt().len() - 2 * rules.private_cards;
    for (round, actions) in rules.rounds.iter().zip(actions_by_round(rules)?) {
        deals = deals.saturating_mul(choose(unseen, round.board_cards).into());
        moves = moves.saturating_add(deals.saturating_mul(actions));
        unseen -= round.board_cards;
    }
    Ok(u64::try_from(moves.saturating_mul(2)).unwrap_or(u64::MAX))
}

/// For some `passes` by one player over all the hands on a random board, on average.
pub(super) fn on_boards(rules: &Rules, passes: usize) -> Result<u64> {
    let (deck, public) = (rules.undealt().len(), rules.rounds.iter().map(|r| r.board_cards).sum());
    let unblocked =
        choose(deck - 2 * rules.private_cards, public) as f64 / choose(deck, public) as f64;
    let actions: u128 = actions_by_round(rules)?.into_iter().sum();
    Ok((passes as f64 * actions as f64 * hand_pairs(rules) as f64 * unblocked).round() as u64)
}

/// The actions at all the decisions of each round of the betting tree.
fn actions_by_round(rules: &Rules) -> Result<Vec<u128>> {
    let (decisions, _) = rules.betting_size()?;
    let actions = |round: usize| decisions.iter().map(|own| own[round].actions).sum();
    Ok((0..rules.rounds.len()).map(actions).collect())
}

/// The ways to deal both players a hand of one or two cards from their ranges.
fn hand_pairs(rules: &Rules) -> u128 {
    let [own, other] = [0, 1].map(|player| rules.hands(player));
    let mut holding = [0; 52];
    other.iter().flat_map(|hand| hand.0.cards()).for_each(|card| holding[usize::from(card.0)] += 1);
    let unblocked = |hand: CardSet| {
        let blocked: usize = hand.cards().map(|card| holding[usize::from(card.0)]).sum();
        // The same two cards are blocked by both, and so were counted twice.
        let same = hand.len() == 2 && other.binary_search_by_key(&hand, |other| other.0).is_ok();
        (other.len() + usize::from(same) - blocked) as u128
    };
    own.iter().map(|hand| unblocked(hand.0)).sum()
}
