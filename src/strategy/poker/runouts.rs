//! How each next card changes the strategy, the equities and the values.

use rayon::prelude::*;

use super::HeadsUp;
use super::combos::weighted_sum;
use super::ranges::{Ranges, mean};
use super::values::Values;
use crate::Result;
use crate::game::poker::cards::CardSet;
use crate::game::poker::situation::Situation;
use crate::strategy::Runout;

impl HeadsUp<'_> {
    /// How many cards are to be dealt next at `at`, before anyone acts. After an all-in the rest of the
    /// board still comes.
    pub(in crate::strategy) fn cards_due(&self, at: &Situation) -> usize {
        let is_dealing = at.cards_are_due() || at.betting.is_showdown();
        let next = self.rules.rounds.get(at.dealt.rounds).filter(|_| is_dealing);
        next.map_or(0, |round| round.board_cards)
    }

    /// The cards that can come where one is due, from the highest down. There are none on a line that
    /// is never played.
    pub(in crate::strategy) fn runouts(
        &self,
        at: &Situation,
        ranges: &Ranges,
        values: Option<&Values>,
    ) -> Result<Vec<Runout>> {
        let unseen = self.rules.undealt().without(at.dealt.cards());
        let mut cards = unseen.subsets(1);
        cards.retain(|&card| ranges.symmetry.canonical(card).0 == card);
        let found = cards.par_iter().map(|&card| self.runout(at, &ranges.beside(card), card));
        let found = found.collect::<Result<Vec<_>>>()?;
        let of_card = |card| {
            let card = CardSet::EMPTY.with(card);
            let known =
                found[cards.binary_search(&ranges.symmetry.canonical(card).0).ok()?].clone()?;
            Some((card, Runout { card: card.to_string(), ..known }))
        };
        let runouts: Vec<_> = unseen.high_first().filter_map(of_card).collect();
        let total: f64 = runouts.iter().map(|(_, runout)| runout.probability).sum();
        let pairs = ranges.pairs(&ranges.reach);
        let finish = |(card, runout): (CardSet, Runout)| {
            let probability = runout.probability / total;
            let value = |player: usize| {
                let part = values?.by_card[player].iter().find(|part| part.0 == card)?;
                Some(part.1 / (probability * pairs))
            };
            Runout { probability, value: value(0).zip(value(1)).map(Into::into), ..runout }
        };
        Ok(runouts.into_iter().map(finish).collect())
    }

    /// Its probability is still to be scaled, and it has no value.
    fn runout(&self, at: &Situation, ranges: &Ranges, card: CardSet) -> Result<Option<Runout>> {
        self.check_stop()?;
        let (dealt, probability) = (at.dealt.then(card), ranges.pairs(&ranges.reach));
        if probability == 0.0 {
            return Ok(None);
        }
        let (shares, hands) = (ranges.shares(at.player), &ranges.hands[at.player]);
        let equities = &self.equities(&dealt, ranges).hands[at.player];
        let equity = weighted_sum(shares.iter().copied().zip(equities.iter().copied()));
        let mut probabilities = Vec::new();
        if at.betting.actor().is_some() {
            // A hand that the card leaves no opponent has no share, and may have no strategy.
            let held = hands.iter().zip(shares).filter(|(_, share)| *share > 0.0);
            let (hands, shares): (Vec<_>, Vec<_>) =
                held.map(|(&hand, share)| (hand, share)).unzip();
            let played = self.played(&at.betting, &dealt, &hands)?;
            probabilities = mean(shares.into_iter().zip(played.chunks(played.len() / hands.len())));
        }
        let both = |own: f64| [0, 1].map(|side| if side == at.player { own } else { 1.0 - own });
        let equity = equity.map(both);
        Ok(Some(Runout { card: String::new(), probability, equity, value: None, probabilities }))
    }
}
