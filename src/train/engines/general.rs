//! The general engine: full passes over a compiled tree, for any game.

use std::sync::Arc;

use super::{EngineEntry, Setup, Snapshot, SnapshotTables, Start, Trainable, Trainer, load_whole};
use crate::cfr::{Algorithm, BatchRule, Solver};
use crate::checkpoint::EngineKind;
use crate::engine::Iterate;
use crate::train::size::Size;
use crate::{Error, Result};

pub(super) static ENTRY: EngineEntry = EngineEntry {
    kind: EngineKind::General,
    default_algorithm: Algorithm::CfrPlus,
    has_poker_tables: false,
    has_growing_tables: false,
    check: |_| Ok(()),
    size,
    build,
    open: load_whole,
};

/// Poker is walked up to this many infoset-action pairs, and past that its memory is given as that
/// of the tables alone.
const MAX_WALKED_PAIRS: u128 = 1_000_000;

/// Five tables of `f64`.
const BYTES_AN_ENTRY: u128 = 40;

pub(super) fn size(setup: &Setup) -> Result<Size> {
    let census = || setup.game.erased.census(setup.game.memory);
    let Some(rules) = setup.game.poker_rules() else { return census().map(Size::walked) };
    let size = Size::counted(rules)?;
    let memory_bytes = match (size.entries <= Some(MAX_WALKED_PAIRS)).then(census) {
        None => size.entries.map(|entries| entries.saturating_mul(BYTES_AN_ENTRY)),
        Some(Err(Error::TooLarge(_))) => None,
        Some(census) => Some(census?.memory_bytes.into()),
    };
    Ok(Size { memory_bytes, ..size })
}

/// A solver at iteration 0.
pub(in crate::train) fn solver(Setup { game, settings, .. }: &Setup) -> Result<Solver> {
    let tree = game.tree()?;
    let locks = settings.locks_by_key(game.rules.as_ref(), Some(tree), game.room())?;
    let solver = match settings.algorithm {
        Algorithm::Custom => Solver::for_batch_rule(Arc::clone(tree)),
        algorithm => Solver::new(Arc::clone(tree), algorithm)?,
    };
    solver.with_updates(settings.updates).with_locks(&locks)
}

fn build<'game>(setup: &Setup<'game>, start: Start) -> Result<Trainer<'game>> {
    let (mut solver, tree) = (solver(setup)?, setup.game.tree()?);
    start.restore(&mut solver)?;
    Ok(Trainer {
        engine: Box::new(solver),
        entries: tree.census().entries.into(),
        measurement_work: Some(0.0),
        nodes_an_iteration: Some(tree.moves() * tree.players() as u64),
    })
}

impl Trainable for Solver {
    fn regrets(&self, player: usize, key: &str) -> Option<Vec<f64>> {
        Some(self.regrets(self.tree().find(player, key)?))
    }

    fn set_rule(&mut self, rule: Box<dyn BatchRule>) {
        self.set_batch_rule(rule);
    }

    fn snapshot(&mut self, _: &Setup, iterate: Iterate) -> Result<Snapshot> {
        let (profile, evaluation) = match iterate {
            Iterate::Average => (self.average_profile(), self.evaluation()),
            Iterate::Current => (self.current_profile(), self.current_evaluation()),
        };
        let tables = SnapshotTables::Compiled(Arc::clone(self.tree()), profile);
        Ok(Snapshot {
            tree_locks: self.locks().clone(),
            evaluation: Some(evaluation),
            ..Snapshot::new(tables, self.tree().census().entries * size_of::<f64>() as u64)
        })
    }
}
