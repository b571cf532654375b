//! The hands that a strategy brings to a point in the betting, and what they do there.

use std::collections::BTreeMap;

use super::HeadsUp;
use super::showdown::Matchups;
use crate::format::range;
use crate::game::poker::betting::Betting;
use crate::game::poker::cards::CardSet;
use crate::game::poker::notation::rank_letter;
use crate::game::poker::rules::{Range, Rules};
use crate::game::poker::situation::{Dealt, Situation};
use crate::game::poker::symmetry::SuitGroup;
use crate::strategy::advice::HandClass;
use crate::strategy_file::widen;
use crate::{Error, Result};

/// A range string leaves out hands that are rarer than the commonest by this factor.
const RAREST: f64 = 1e-9;

/// Each player's hands that the board leaves, in rising order.
#[derive(Clone)]
pub(in crate::strategy) struct Ranges {
    pub hands: [Vec<CardSet>; 2],
    /// Their weights at the start of the game.
    start: [Vec<f64>; 2],
    /// Those, times the probability of the player's own moves.
    pub reach: [Vec<f64>; 2],
    /// The renamings of the suits that change none of this.
    pub(super) symmetry: SuitGroup,
    /// False once a player's hands are other than those that the strategy brings.
    pub(super) are_whole: bool,
}

/// What the player to act does with its whole range.
pub(in crate::strategy) struct Frequencies {
    pub overall: Vec<f64>,
    /// Row by row, from aces down, with suited hands above the diagonal. Empty for one-card hands.
    pub classes: Vec<HandClass>,
}

impl HeadsUp<'_> {
    pub(in crate::strategy) fn ranges(&self, situation: &Situation) -> Result<Ranges> {
        let Situation { betting: end, dealt, .. } = situation;
        let (rules, board) = (self.rules, self.rules.public_cards(dealt));
        let [first, second] = [0, 1].map(|player| {
            let hands = rules.hands(player).into_iter();
            hands.filter(|(hand, _)| rules.can_hold(player, *hand, board)).unzip()
        });
        let (hands, start): ([Vec<_>; 2], [Vec<f64>; 2]) =
            ([first.0, second.0], [first.1, second.1]);
        if hands[0].is_empty() {
            return Err(Error::Invalid(format!(
                "the board {} is impossible: it leaves the two ranges no hands to be dealt",
                rules.write_board(dealt)
            )));
        }
        let (mut reach, mut betting) = (start.clone(), Betting::new(rules));
        for chosen in (0..=end.round()).flat_map(|round| end.moves_in(round)) {
            let (player, legal) = (betting.actor().unwrap_or(0), betting.legal(rules));
            let taken = legal.iter().take_while(|&&legal| legal != chosen).count();
            let played = self.played(&betting, dealt, &hands[player])?;
            let rows = played.chunks_exact(legal.len());
            reach[player].iter_mut().zip(rows).for_each(|(reach, row)| *reach *= row[taken]);
            betting = betting.after(rules, chosen);
        }
        Ok(Ranges { hands, start, reach, symmetry: self.symmetry_on(dealt), are_whole: true })
    }

    pub(in crate::strategy) fn frequencies(
        &self,
        situation: &Situation,
        ranges: &Ranges,
    ) -> Result<Frequencies> {
        let (player, hands) = (situation.player, &ranges.hands[situation.player]);
        let played = self.played(&situation.betting, &situation.dealt, hands)?;
        let rows: Vec<_> = played.chunks_exact(played.len() / hands.len()).collect();
        let shares = ranges.shares(player);
        let mut classes = Vec::new();
        if self.rules.private_cards == 2 {
            let unseen = self.rules.deck.without(self.rules.public_cards(&situation.dealt));
            classes = classify(unseen, hands, &ranges.reach[player], &rows);
        }
        Ok(Frequencies { overall: mean(shares.iter().copied().zip(rows)), classes })
    }
}

impl Ranges {
    /// The ranges once `player` is known to hold one of `hands`, which rise. Any that is outside its
    /// range counts in full.
    pub(super) fn holding(&self, player: usize, hands: &[CardSet]) -> Self {
        let pick = |weights: &[f64]| {
            let weight =
                |hand| self.hands[player].binary_search(hand).map_or(1.0, |at| weights[at]);
            hands.iter().map(weight).collect()
        };
        let mut held = Self { are_whole: false, ..self.clone() };
        (held.start[player], held.reach[player]) =
            (pick(&self.start[player]), pick(&self.reach[player]));
        held.hands[player] = hands.to_vec();
        let has = |hand| hands.binary_search(&hand).is_ok();
        held.symmetry =
            self.symmetry.filter(|swap| hands.iter().all(|&hand| has(swap.apply(hand))));
        held
    }

    /// The ranges once `cards` are on the board too.
    pub(super) fn beside(&self, cards: CardSet) -> Self {
        let kept = |weights: &[Vec<f64>; 2]| {
            [0, 1].map(|player| {
                let all = self.hands[player].iter().zip(&weights[player]);
                all.filter(|(hand, _)| !hand.overlaps(cards)).map(|(_, &weight)| weight).collect()
            })
        };
        let free =
            |hands: &Vec<CardSet>| hands.iter().copied().filter(|h| !h.overlaps(cards)).collect();
        Self {
            hands: self.hands.each_ref().map(free),
            start: kept(&self.start),
            reach: kept(&self.reach),
            symmetry: self.symmetry.fixing(cards),
            are_whole: false,
        }
    }

    /// The same hands, at another point of the round.
    pub(in crate::strategy) fn with_reach(&self, reach: [Vec<f64>; 2]) -> Self {
        Self { reach, ..self.clone() }
    }

    /// The sum, over pairs of hands that share no card, of the product of their `weights`.
    pub(super) fn pairs(&self, weights: &[Vec<f64>; 2]) -> f64 {
        let met = Matchups::new(&self.hands).unblocked(0, &weights[1]);
        met.iter().zip(&weights[0]).fold(0.0, |sum, (met, weight)| sum + met * weight)
    }

    /// The reach of the hands of `player`'s opponent that `hand` does not block.
    pub(in crate::strategy) fn opposing(&self, player: usize, hand: CardSet) -> f64 {
        unblocked(&self.hands[1 - player], &self.reach[1 - player], hand)
    }

    /// The reach of each hand of `player`'s opponent, or none where `hand` blocks it.
    pub(super) fn against(&self, player: usize, hand: CardSet) -> Vec<f64> {
        let theirs = self.hands[1 - player].iter().zip(&self.reach[1 - player]);
        theirs.map(|(other, &reach)| if other.overlaps(hand) { 0.0 } else { reach }).collect()
    }

    /// The probability of the betting, given the board.
    pub(in crate::strategy) fn line_reach(&self) -> f64 {
        self.pairs(&self.reach) / self.pairs(&self.start)
    }

    /// The chance that `player` holds each hand here. On a line that is never reached, the player's
    /// own moves are forgotten, and failing that everyone's.
    pub(in crate::strategy) fn shares(&self, player: usize) -> Vec<f64> {
        let opposing = Matchups::new(&self.hands).unblocked(player, &self.reach[1 - player]);
        let met = |weights: &[f64]| weights.iter().zip(&opposing).map(|(w, o)| w * o).collect();
        let (reach, start) = (&self.reach[player], &self.start[player]);
        let choices: [Vec<f64>; 4] = [met(reach), reach.clone(), met(start), start.clone()];
        let chosen = choices.into_iter().find(|weights| weights.iter().any(|&w| w > 0.0));
        let weights = chosen.unwrap_or_default();
        let total: f64 = weights.iter().sum();
        weights.iter().map(|weight| weight / total).collect()
    }

    /// The range string of `player`.
    pub(in crate::strategy) fn write(&self, rules: &Rules, dealt: &Dealt, player: usize) -> String {
        let least = RAREST * self.reach[player].iter().copied().fold(0.0, f64::max);
        let hands = self.hands[player].iter().zip(&self.reach[player]);
        let kept = hands.filter(|(_, reach)| **reach > least);
        let mut range: Range =
            kept.map(|(&hand, &reach)| (hand, widen(reach.min(1.0) as f32))).collect();
        if rules.private_cards == 2 {
            complete_classes(&mut range, rules.deck, rules.public_cards(dealt));
        }
        range::write(&range)
    }
}

fn unblocked(hands: &[CardSet], weights: &[f64], blocker: CardSet) -> f64 {
    hands.iter().zip(weights).filter(|(hand, _)| !hand.overlaps(blocker)).map(|pair| pair.1).sum()
}

/// The weighted mean of some rows, or none if they have no weight.
pub(super) fn mean<'a>(rows: impl IntoIterator<Item = (f64, &'a [f64])>) -> Vec<f64> {
    let mut sums = Vec::new();
    for (weight, row) in rows.into_iter().filter(|(weight, _)| *weight > 0.0) {
        sums.resize(row.len(), 0.0);
        sums.iter_mut().zip(row).for_each(|(sum, probability)| *sum += weight * probability);
    }
    let total: f64 = sums.iter().sum();
    sums.iter().map(|sum| sum / total).collect()
}

/// The place of a two-card hand in the chart.
fn cell(hand: CardSet) -> usize {
    let cards: Vec<_> = hand.high_first().collect();
    let [high, low] = [0, 1].map(|index| 12 - usize::from(cards[index].rank()));
    if cards[0].suit() == cards[1].suit() { 13 * high + low } else { 13 * low + high }
}

fn classify(unseen: CardSet, hands: &[CardSet], reach: &[f64], rows: &[&[f64]]) -> Vec<HandClass> {
    let (mut sizes, mut members) = ([0.0_f64; 169], vec![Vec::new(); 169]);
    unseen.subsets(2).into_iter().for_each(|hand| sizes[cell(hand)] += 1.0);
    for ((&hand, &reach), &row) in hands.iter().zip(reach).zip(rows) {
        members[cell(hand)].push((reach, row));
    }
    let class = |(index, members): (usize, Vec<(f64, &[f64])>)| {
        let (row, column) = (index / 13, index % 13);
        let [high, low] = [row.min(column), row.max(column)].map(|i| rank_letter(12 - i as u8));
        let suits = ["s", "", "o"][(row.cmp(&column) as isize + 1) as usize];
        let combos = members.iter().fold(0.0, |sum, member| sum + member.0);
        let counted =
            members.iter().map(|&(reach, row)| (if combos > 0.0 { reach } else { 1.0 }, row));
        HandClass {
            name: format!("{high}{low}{suits}"),
            combos,
            weight: combos / sizes[index].max(1.0),
            probabilities: mean(counted),
        }
    };
    members.into_iter().enumerate().map(class).collect()
}

/// Gives the hands that the board blocks the weight of their class, where it has just one, so that
/// the class is written by its name.
fn complete_classes(range: &mut Range, deck: CardSet, board: CardSet) {
    let mut classes: BTreeMap<usize, Vec<CardSet>> = BTreeMap::new();
    deck.subsets(2).into_iter().for_each(|hand| classes.entry(cell(hand)).or_default().push(hand));
    for hands in classes.into_values() {
        let mut weights = hands.iter().filter(|hand| !hand.overlaps(board)).map(|h| range.get(h));
        if let Some(Some(&first)) = weights.next()
            && weights.all(|weight| weight == Some(&first))
        {
            range.extend(hands.into_iter().map(|hand| (hand, first)));
        }
    }
}
