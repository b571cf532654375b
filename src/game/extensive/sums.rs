//! What the players' payoffs add up to.

use dashu_ratio::RBig;

use super::{Extensive, Node};
use crate::{Game, Rational};

/// Sums count as equal within one part in this many of the payoffs' sizes, as in a compiled tree.
const ROUNDING: i64 = 1_000_000_000_000;

impl Extensive {
    /// The sum of the players' payoffs, if it is the same at every leaf.
    pub fn constant_sum(&self) -> Option<Rational> {
        let mut sums = self.outcomes_used().map(|payoffs| payoffs.iter().sum::<Rational>());
        let first = sums.next()?;
        sums.all(|sum| sum == first).then_some(first)
    }

    /// The same, but for rounding such as a program leaves when it prints `1 - 0.7` as
    /// `0.30000000000000004`. Whole numbers are never taken to be rounded.
    pub fn nearly_constant_sum(&self) -> Option<Rational> {
        self.constant_sum().or_else(|| {
            let mut bounds = self.outcomes_used().map(|payoffs| {
                let size: Rational = payoffs.iter().map(Rational::abs).sum();
                let is_whole = payoffs.iter().all(Rational::is_integer);
                let slack = if is_whole { Rational::ZERO } else { size / Rational::from(ROUNDING) };
                let sum: Rational = payoffs.iter().sum();
                (&sum - &slack, sum + slack)
            });
            let first = bounds.next()?;
            let (least, most) = bounds.try_fold(first, |(least, most), (low, high)| {
                Some((least.max(low), most.min(high))).filter(|(least, most)| least <= most)
            })?;
            Some(Rational(RBig::simplest_in(least.0, most.0)))
        })
    }

    /// Where the sums fall just short of being constant: by rounding, or at one leaf alone, which is
    /// often a typing slip.
    pub fn note_on_sums(&self) -> Option<String> {
        if self.players() != 2 || self.constant_sum().is_some() {
            return None;
        } else if let Some(sum) = self.nearly_constant_sum() {
            return Some(format!(
                "The payoffs sum to {sum} but for rounding in their last digits, so player 2's are \
                 taken as {sum} less player 1's."
            ));
        }
        let leaves = (0..self.nodes.len()).filter(|&node| self.children(node).is_empty());
        let sum = |leaf: usize| self.payoffs_at(leaf).iter().sum::<Rational>();
        // Among the first three leaves, the median sum is the usual one.
        let mut firsts: Vec<Rational> = leaves.clone().take(3).map(sum).collect();
        firsts.sort();
        let usual = firsts.get(1).filter(|_| leaves.clone().count() >= 4)?;
        let mut odd = leaves.filter(|&leaf| sum(leaf) != *usual);
        let (Some(leaf), None) = (odd.next(), odd.next()) else { return None };
        let moves: Vec<_> =
            self.path(0, leaf).into_iter().map(|step| self.move_name(step)).collect();
        Some(format!(
            "The payoffs sum to {usual} everywhere but at ({}), where they sum to {}. If that is a \
             slip, mend it: the game is taken as general-sum.",
            moves.join(", "),
            sum(leaf)
        ))
    }

    /// Each distinct payoff vector that is on a leaf.
    fn outcomes_used(&self) -> impl Iterator<Item = &[Rational]> {
        let mut used = vec![false; self.outcomes.len() / self.players()];
        for node in &self.nodes {
            if let Node::Leaf { outcome } = *node {
                used[outcome as usize] = true;
            }
        }
        let outcomes = self.outcomes.chunks(self.players()).zip(used);
        outcomes.filter_map(|(payoffs, used)| used.then_some(payoffs))
    }
}
