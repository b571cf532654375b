//! The information sets at which a poker strategy gives most away to a best response.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::HeadsUp;
use crate::Result;
use crate::game::poker::symmetry::SuitGroup;
use crate::poker::{Decision, Findings, Goal, Locks, Policy, Question, Start, Walk};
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
        let observer = |findings: &Findings| search.observe(findings);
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

    fn observe(&self, findings: &Findings) {
        let (table, player) = (findings.place.table, findings.player);
        let mut least = self.worst().least();
        let mut reach = vec![0.0; table.entries(player)];
        for (index, hand) in findings.hands().enumerate().filter(|&(i, _)| findings.reach(i) > 0.0)
        {
            let alike = self.symmetry.len() / findings.symmetry().fixing(hand).len();
            let scale = findings.share(index) / alike as f64;
            for decision in &table.decisions[player] {
                let entering = decision.parent.map_or(findings.reach(index), |entry| reach[entry]);
                let values = || decision.entries().map(|entry| findings.value(index, entry));
                let best = values().fold(f64::MIN, f64::max);
                let mut loss = 0.0;
                for (entry, value) in decision.entries().zip(values()) {
                    reach[entry] = entering * findings.probability(index, entry);
                    if best - value > ROUNDING * best.abs() {
                        loss += reach[entry] * (best - value) * scale;
                    }
                }
                if loss > 0.0 && loss >= least {
                    let found = self.describe(findings, decision, index);
                    let mut worst = self.worst();
                    found.into_iter().for_each(|found| worst.offer(Loss { loss, alike, ..found }));
                    least = worst.least();
                }
            }
        }
    }

    /// `None` where the decision is locked, so that a best response must play it the same way.
    fn describe(&self, findings: &Findings, decision: &Decision, index: usize) -> Option<Loss> {
        let (HeadsUp { rules, betting, .. }, place) = (self.heads_up, &findings.place);
        let (player, hand) = (findings.player, findings.hands().nth(index)?);
        let mut locked = vec![-1.0; place.table.entries(player)];
        if let Some(locks) = self.locks.filter(|locks| locks.touches(place, player)) {
            locks.rows(place, player, &[hand], &mut locked).ok()?;
        }
        let now = decision.after(rules, betting.start_of(rules, place.round, place.line));
        let values: Vec<_> = decision.entries().map(|entry| findings.value(index, entry)).collect();
        let played =
            decision.entries().map(|entry| widen(findings.probability(index, entry) as f32));
        let key = rules.key(&now, hand, &place.dealt());
        (locked[decision.first] < 0.0)
            .then(|| Loss::new(player, key, now.move_names(rules), played.collect(), &values))
    }
}
