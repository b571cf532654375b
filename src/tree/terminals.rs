//! The terminal histories of a game in sequence form.

use super::budget::{bytes, make_room};
use super::dictionary::Dictionary;

/// The share of its payoffs' size by which a sum may stray in a constant-sum game.
const SUM_TOLERANCE: f64 = 1e-12;

/// Every terminal history, in tree-building order.
pub(super) struct Terminals {
    players: usize,
    /// For each history: every player's last sequence, then the index of its outcome.
    records: Vec<u32>,
    /// For each outcome: every player's payoff, then the probability that chance allows it.
    outcomes: Vec<f64>,
    dictionary: Dictionary,
}

#[derive(Clone, Copy)]
pub(super) struct Terminal<'a> {
    pub sequences: &'a [u32],
    pub outcome: u32,
}

impl Terminals {
    pub(super) fn new(players: usize) -> Self {
        let (records, outcomes, dictionary) = Default::default();
        Self { players, records, outcomes, dictionary }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, sequences: &[u32], payoffs: &[f64], chance: f64) {
        let width = self.players + 1;
        let known = self.dictionary.find_or_expect(&self.outcomes, payoffs, &[chance]);
        let outcome = known.unwrap_or_else(|| {
            make_room(&mut self.outcomes, width);
            self.outcomes.extend(payoffs.iter().chain([&chance]));
            (self.outcomes.len() / width - 1) as u32
        });
        make_room(&mut self.records, width);
        sequences.iter().for_each(|&sequence| self.records.push(sequence));
        self.records.push(outcome);
    }

    pub(super) fn len(&self) -> usize {
        self.records.len() / (self.players + 1)
    }

    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = Terminal<'_>> {
        self.records.chunks_exact(self.players + 1).map(|record| {
            let (sequences, outcome) = record.split_at(record.len() - 1);
            Terminal { sequences, outcome: outcome[0] }
        })
    }

    /// The probability that chance allows an outcome, and a player's payoff in it.
    #[inline]
    pub(super) fn outcome(&self, outcome: u32, player: usize) -> (f64, f64) {
        let start = outcome as usize * (self.players + 1);
        (self.outcomes[start + self.players], self.outcomes[start + player])
    }

    pub(super) fn is_constant_sum(&self) -> bool {
        let (mut least, mut most) = (f64::NEG_INFINITY, f64::INFINITY);
        for outcome in self.outcomes.chunks_exact(self.players + 1) {
            let payoffs = &outcome[..self.players];
            let sum: f64 = payoffs.iter().sum();
            let slack = SUM_TOLERANCE * payoffs.iter().map(|payoff| payoff.abs()).sum::<f64>();
            (least, most) = (least.max(sum - slack), most.min(sum + slack));
        }
        least <= most
    }

    /// The widest gap between one player's highest and lowest payoffs.
    pub(super) fn payoff_range(&self) -> f64 {
        let range = |player| {
            let payoffs = || self.outcomes.iter().skip(player).step_by(self.players + 1).copied();
            payoffs().fold(f64::MIN, f64::max) - payoffs().fold(f64::MAX, f64::min)
        };
        (0..self.players).map(range).fold(0.0, f64::max)
    }

    /// The least that one more history adds to [`bytes`](Self::bytes).
    pub(super) fn bytes_each(&self) -> usize {
        (self.players + 1) * size_of::<u32>()
    }

    pub(super) fn bytes(&self) -> usize {
        bytes(&self.records) + bytes(&self.outcomes)
    }
}
