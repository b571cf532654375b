//! The value of each action, estimated by playing hands out, where a walk would be too large.

use rand::RngExt;

use super::HeadsUp;
use super::ranges::Ranges;
use crate::Result;
use crate::game::poker::betting::Betting;
use crate::game::poker::cards::CardSet;
use crate::game::poker::situation::{Dealt, Situation};
use crate::strategy::sampling::{Generator, Mean, draw, generator, means};

impl HeadsUp<'_> {
    /// Plays `deals` hands in which the player to act holds each hand by its weight in `shares`. Gives
    /// the value of each action, and then that of the strategy's own mix.
    pub(in crate::strategy) fn sampled_values(
        &self,
        situation: &Situation,
        ranges: &Ranges,
        shares: &[f64],
        deals: u64,
    ) -> Result<Vec<Mean>> {
        let (player, moves) = (situation.player, situation.betting.legal(self.rules));
        means(deals, moves.len() + 1, |index, values| {
            let generator = &mut generator(0, index);
            let mut hands = [ranges.hands[player][draw(generator, shares)]; 2];
            let opposing = ranges.against(player, hands[player]);
            hands[1 - player] = ranges.hands[1 - player][draw(generator, &opposing)];
            let dealt = self.deal_the_rest(situation.dealt, hands[0].union(hands[1]), generator);
            for (value, &chosen) in values.iter_mut().zip(&*moves) {
                // Every action meets the same cards and draws, so the differences between their values
                // have less error than the values themselves.
                let next = situation.betting.after(self.rules, chosen);
                let end = self.play_out(next, &hands, &dealt, &mut generator.clone())?;
                *value = self.rules.winnings(&end, &hands, &dealt, player);
            }
            let played = self.played(&situation.betting, &dealt, &hands[player..=player])?;
            values[moves.len()] = played.iter().zip(&*values).map(|(p, value)| p * value).sum();
            Ok(())
        })
    }

    pub(super) fn deal_the_rest(
        &self,
        mut dealt: Dealt,
        held: CardSet,
        generator: &mut Generator,
    ) -> Dealt {
        let mut deck: Vec<_> =
            self.rules.undealt().without(dealt.cards().union(held)).cards().collect();
        for round in &self.rules.rounds[dealt.rounds..] {
            let mut take =
                |_| deck.swap_remove(generator.random_range(0..deck.len() as u32) as usize);
            dealt = dealt.then((0..round.board_cards).map(&mut take).collect());
        }
        dealt
    }

    fn play_out(
        &self,
        mut betting: Betting,
        hands: &[CardSet; 2],
        dealt: &Dealt,
        generator: &mut Generator,
    ) -> Result<Betting> {
        while let Some(actor) = betting.actor() {
            let chosen = draw(generator, &self.played(&betting, dealt, &hands[actor..=actor])?);
            betting = betting.after(self.rules, betting.legal(self.rules)[chosen]);
        }
        Ok(betting)
    }
}
