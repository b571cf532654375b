//! A hand's share of the pot against a range, if the cards were dealt out with no more betting.

use rayon::prelude::*;

use super::HeadsUp;
use super::ranges::Ranges;
use crate::Result;
use crate::game::poker::cards::CardSet;
use crate::game::poker::count::choose;
use crate::game::poker::situation::Situation;
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::Policy;
use crate::strategy::sampling::{Mean, draw, generator, means};

/// The most showdowns that are all compared. Past that, equity is sampled.
const MAX_SHOWDOWNS: f64 = 3e7;
const SAMPLED_SHOWDOWNS: u64 = 100_000;

impl HeadsUp<'_> {
    /// `None` if the opponent never comes here with a hand that `hand` allows.
    pub(in crate::strategy) fn equity(
        &self,
        situation: &Situation,
        ranges: &Ranges,
        hand: CardSet,
    ) -> Result<Option<Mean>> {
        let (rules, dealt) = (self.rules, &situation.dealt);
        let weights = ranges.against(situation.player, hand);
        let theirs = ranges.hands[1 - situation.player].iter().copied().zip(weights);
        let theirs: Vec<_> = theirs.filter(|&(_, weight)| weight > 0.0).collect();
        let board = rules.public_cards(dealt);
        let unseen = rules.deck.without(board.union(hand));
        let to_come = rules.board_size(rules.rounds.len() - 1) - board.len();
        if theirs.is_empty() {
            return Ok(None);
        }
        if choose(unseen.len(), to_come) as f64 * theirs.len() as f64 > MAX_SHOWDOWNS {
            return self.sampled_equity(situation, hand, &theirs).map(Some);
        }
        let group = SuitGroup::of(rules).intersection(self.symmetry()).fixing(hand);
        let group = dealt.deals.iter().fold(group, |group, &cards| group.fixing(cards));
        let on_board = |rest: CardSet| {
            let (orbit, board) = (group.orbit_if_canonical(rest)? as f64, board.union(rest));
            let own = rules.ranking.strength(hand.union(board));
            let met = theirs.iter().filter(|(other, _)| !other.overlaps(rest));
            Some(met.fold([0.0; 2], |[won, all], &(other, weight)| {
                let share = share(own, rules.ranking.strength(other.union(board)));
                [won + orbit * weight * share, all + orbit * weight]
            }))
        };
        let parts: Vec<_> = unseen.subsets(to_come).into_par_iter().filter_map(on_board).collect();
        let [won, all] = [0, 1].map(|index| parts.iter().map(|part| part[index]).sum::<f64>());
        Ok(Some(Mean { value: won / all, error: 0.0 }))
    }

    fn sampled_equity(
        &self,
        situation: &Situation,
        hand: CardSet,
        theirs: &[(CardSet, f64)],
    ) -> Result<Mean> {
        let weights: Vec<_> = theirs.iter().map(|&(_, weight)| weight).collect();
        let means = means(SAMPLED_SHOWDOWNS, 1, |index, won| {
            let generator = &mut generator(0, index);
            let other = theirs[draw(generator, &weights)].0;
            let dealt = self.deal_the_rest(situation.dealt, hand.union(other), generator);
            let board = self.rules.public_cards(&dealt);
            let [own, other] =
                [hand, other].map(|cards| self.rules.ranking.strength(cards.union(board)));
            won[0] = share(own, other);
            Ok(())
        })?;
        Ok(means[0])
    }
}

fn share(own: u32, other: u32) -> f64 {
    f64::from(own.cmp(&other) as i8 + 1) / 2.0
}
