//! Who takes the pot once the betting is over.

use super::betting::Betting;
use super::cards::CardSet;
use super::rules::Rules;
use super::situation::Dealt;

impl Rules {
    /// One bit for each player who shares the pot. `hands` need only hold those shown down.
    #[inline]
    pub(super) fn winners(&self, betting: &Betting, hands: &[CardSet], board: CardSet) -> u32 {
        let showdown = betting.is_showdown();
        let (mut best, mut winners) = (0, 0);
        for player in (0..self.players()).filter(|&player| !betting.has_folded(player)) {
            let strength =
                if showdown { self.ranking.strength(hands[player].union(board)) } else { 0 };
            if strength > best {
                (best, winners) = (strength, 0);
            }
            winners |= u32::from(strength == best) << player;
        }
        winners
    }

    /// What `player` wins, less what it has put in.
    pub(crate) fn winnings(
        &self,
        betting: &Betting,
        hands: &[CardSet],
        dealt: &Dealt,
        player: usize,
    ) -> f64 {
        self.payoff(betting, self.winners(betting, hands, self.public_cards(dealt)), player)
    }

    /// The same, given the `winners`.
    #[inline]
    pub(super) fn payoff(&self, betting: &Betting, winners: u32, player: usize) -> f64 {
        let rake =
            self.rake.map_or(0.0, |rake| rake.of(2.0 * betting.spent(0).min(betting.spent(1))));
        let share = (betting.pot() - rake) / f64::from(winners.count_ones());
        share * f64::from(winners >> player & 1) - betting.spent(player)
    }
}
