//! The information sets at which a poker strategy gives most away to a best response.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::HeadsUp;
use crate::Result;
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::{CounterfactualValues, Decision, Goal, Locks, Policy, Question, Start, Walk};
use crate::strategy::loss::{Loss, WorstLosses};
use crate::strategy_file::widen;

/// Differences below this share of a value are rounding.
const ROUNDING: f64 = 1e-6;

impl HeadsUp<'_> {
    pub(in crate::strategy) fn losses(
        &self,
        locks: Option<&dyn Locks>,
        worst: WorstLosses,
    ) -> Result<Vec<Loss>> {
        let mut symmetry = SuitGroup::of(self.rules).intersection(self.symmetry());
        symmetry = locks.map_or(symmetry, |locks| symmetry.intersection(locks.symmetry()));
        let search = LossSearch { heads_up: self, locks, symmetry, worst: Mutex::new(worst) };
        let observer = |found: &CounterfactualValues| search.observe(found);
        let goals: [&[Goal]; 2] = [&[Goal::Best]; 2];
        let question = Question { policies: [self; 2], goals, locks, observer: Some(&observer) };
        Walk::new(self.rules, Start::of(self.rules), question)?.run()?;
        search.worst.into_inner().unwrap_or_else(PoisonError::into_inner).finish()
    }
}

struct LossSearch<'a> {
    heads_up: &'a HeadsUp<'a>,
    locks: Option<&'a dyn Locks>,
    /// That of the whole walk.
    symmetry: SuitGroup,
    worst: Mutex<WorstLosses>,
}

impl LossSearch<'_> {
    fn worst(&self) -> MutexGuard<'_, WorstLosses> {
        self.worst.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn observe(&self, found: &CounterfactualValues) {
        let (table, player) = (found.state.betting, found.player);
        let mut least = self.worst().least();
        let mut reach = vec![0.0; table.entries(player)];
        let mut locked = vec![None; reach.len()];
        let locks = self.locks.filter(|locks| locks.touches(&found.state, player));
        for (index, hand) in found.hands().enumerate().filter(|&(i, _)| found.reach(i) > 0.0) {
            let alike = self.symmetry.len() / found.symmetry().fixing(hand).len();
            let scale = found.share(index) / alike as f64;
            locks.iter().for_each(|locks| locks.rows(&found.state, player, &[hand], &mut locked));
            for decision in &table.decisions[player] {
                let entering =
                    decision.parent.entry().map_or(found.reach(index), |entry| reach[entry]);
                let values = || decision.entries().map(|entry| found.value(index, entry));
                let free = decision.entries().zip(values()).filter(|&(at, _)| locked[at].is_none());
                let (choice, best) = free.fold((0, f64::MIN), |a, b| if b.1 > a.1 { b } else { a });
                let mut loss = 0.0;
                for (entry, value) in decision.entries().zip(values()) {
                    reach[entry] = entering * found.probability(index, entry);
                    if best - value > ROUNDING * best.abs() {
                        loss += reach[entry] * (best - value) * scale;
                    }
                }
                if loss > 0.0 && loss >= least {
                    let found = self.describe(found, decision, index, choice - decision.first);
                    let mut worst = self.worst();
                    found.into_iter().for_each(|found| worst.offer(Loss { loss, alike, ..found }));
                    least = worst.least();
                }
            }
        }
    }

    fn describe(
        &self,
        found: &CounterfactualValues,
        decision: &Decision,
        index: usize,
        best: usize,
    ) -> Option<Loss> {
        let (HeadsUp { rules, betting, .. }, state) = (self.heads_up, &found.state);
        let (player, hand) = (found.player, found.hands().nth(index)?);
        let now = decision.after(rules, betting.start_of(rules, state.line));
        let played = decision.entries().map(|entry| widen(found.probability(index, entry) as f32));
        let key = rules.key(&now, hand, &state.dealt());
        Some(Loss::new(player, key, now.move_names(rules), played.collect(), best))
    }
}
