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
    draft: Vec<f64>,
}

#[derive(Clone, Copy)]
pub(super) struct Terminal<'a> {
    pub sequences: &'a [u32],
    pub payoffs: &'a [f64],
    pub chance: f64,
}

impl Terminals {
    pub(super) fn new(players: usize) -> Self {
        let (records, outcomes, dictionary) = Default::default();
        Self { players, records, outcomes, dictionary, draft: vec![0.0; players + 1] }
    }

    #[inline]
    pub(super) fn push(&mut self, sequences: &[u32], payoffs: &[f64], chance: f64) {
        let width = self.players + 1;
        self.draft.iter_mut().zip(payoffs).for_each(|(copy, payoff)| *copy = payoff + 0.0);
        self.draft[self.players] = chance;
        let known = self.dictionary.find_or_expect(&self.outcomes, &self.draft);
        let outcome = known.unwrap_or_else(|| {
            make_room(&mut self.outcomes, width);
            self.outcomes.extend_from_slice(&self.draft);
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
    pub(super) fn get(&self, index: usize) -> Terminal<'_> {
        let width = self.players + 1;
        let record = &self.records[index * width..][..width];
        let outcome = &self.outcomes[record[self.players] as usize * width..][..width];
        Terminal {
            sequences: &record[..self.players],
            payoffs: &outcome[..self.players],
            chance: outcome[self.players],
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Terminal<'_>> {
        (0..self.len()).map(|index| self.get(index))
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

    /// The least that one more history adds to [`bytes`](Self::bytes).
    pub(super) fn bytes_each(&self) -> usize {
        (self.players + 1) * size_of::<u32>()
    }

    pub(super) fn bytes(&self) -> usize {
        bytes(&self.records) + bytes(&self.outcomes)
    }
}
