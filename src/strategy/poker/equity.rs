//! A hand's share of the pot against a range, if the cards were dealt out with no more betting.

use rayon::prelude::*;

use super::HeadsUp;
use super::ranges::Ranges;
use super::showdown::{Matchups, Outcome, share};
use crate::Result;
use crate::game::poker::cards::CardSet;
use crate::game::poker::count::choose;
use crate::game::poker::situation::{Dealt, Situation};
use crate::strategy::sampling::{Mean, draw, generator, means};

/// The most showdowns that are all compared. Past that, equity is sampled.
const MAX_SHOWDOWNS: f64 = 3e7;
const SAMPLED_SHOWDOWNS: u64 = 100_000;

/// The same for whole ranges: the most hands that are ranked over all boards, and else the boards.
const MAX_RANKED: f64 = 3e7;
const SAMPLED_BOARDS: u64 = 10_000;

/// The boards are summed in this many parts, whatever the threads.
const PARTS: usize = 48;

/// The equity of every hand of both players. A hand has none where the opponent never comes here
/// with a hand that it allows.
pub(in crate::strategy) struct Equities {
    pub hands: [Vec<Option<f64>>; 2],
    /// At least half the width of any 95% interval; 0 when they are exact.
    pub error: f64,
}

impl HeadsUp<'_> {
    pub(in crate::strategy) fn equities(&self, dealt: &Dealt, ranges: &Ranges) -> Equities {
        let (rules, symmetry) = (self.rules, ranges.symmetry);
        let (board, matchups) = (rules.public_cards(dealt), Matchups::new(&ranges.hands));
        let (unseen, to_come) = (rules.deck.without(board), rules.cards_to_come(board));
        let hands = ranges.hands.each_ref().map(Vec::len);
        let ranked = choose(unseen.len(), to_come) as f64 * (hands[0] + hands[1]) as f64;
        let is_exact = ranked / symmetry.len() as f64 <= MAX_RANKED;
        let boards: Vec<_> = if is_exact {
            let with_orbit = |rest| Some((rest, symmetry.orbit_if_canonical(rest)? as f64));
            unseen.subsets(to_come).into_iter().filter_map(with_orbit).collect()
        } else {
            let deal = |index| self.deal_the_rest(*dealt, CardSet::EMPTY, &mut generator(0, index));
            (0..SAMPLED_BOARDS).map(|index| (deal(index).cards(), 1.0)).collect()
        };
        let on_boards = |boards: &[(CardSet, f64)]| {
            let mut sums = hands.map(|count| vec![Outcome::default(); count]);
            for &(rest, orbit) in boards {
                let ranked = matchups.rank(rules.ranking, board.union(rest));
                for (player, sums) in sums.iter_mut().enumerate() {
                    matchups.showdown(
                        &ranked,
                        player,
                        &ranges.reach[1 - player],
                        |hand, outcome| {
                            sums[hand].won += orbit * outcome.won;
                            sums[hand].met += orbit * outcome.met;
                        },
                    );
                }
            }
            sums
        };
        let parts: Vec<_> =
            boards.par_chunks(boards.len().div_ceil(PARTS)).map(on_boards).collect();
        // A board stands for its images, so a hand takes the sums of all the images of its own.
        let of_player = |player: usize| {
            let sum = |hand: usize| {
                let all = parts.iter().map(|part| part[player][hand]);
                all.fold([0.0; 2], |[won, met], part| [won + part.won, met + part.met])
            };
            let (own, sums) =
                (&ranges.hands[player], (0..hands[player]).map(sum).collect::<Vec<_>>());
            let equity = |&hand: &CardSet| {
                let images =
                    symmetry.swaps().filter_map(|swap| own.binary_search(&swap.apply(hand)).ok());
                let [won, met] =
                    images.fold([0.0; 2], |[won, met], at| [won + sums[at][0], met + sums[at][1]]);
                (met > 0.0).then(|| (won / met).clamp(0.0, 1.0))
            };
            own.iter().map(equity).collect()
        };
        // A share deviates by at most a half, and no hand blocks half of the boards.
        let error = if is_exact { 0.0 } else { (2.0 / SAMPLED_BOARDS as f64).sqrt() };
        Equities { hands: [0, 1].map(of_player), error }
    }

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
        let to_come = rules.cards_to_come(board);
        if theirs.is_empty() {
            return Ok(None);
        }
        if choose(unseen.len(), to_come) as f64 * theirs.len() as f64 > MAX_SHOWDOWNS {
            return self.sampled_equity(situation, hand, &theirs).map(Some);
        }
        let group = ranges.symmetry.fixing(hand);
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
