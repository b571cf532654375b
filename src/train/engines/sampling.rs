//! The sampling engine: MCCFR on the game itself, for games too large to compile.

use super::{
    EngineEntry, Setup, Snapshot, SnapshotTables, Start, Trainable, Trainer, general, load_whole,
};
use crate::cfr::{Algorithm, Mccfr, SampledStrategy, Updates};
use crate::checkpoint::EngineKind;
use crate::engine::Iterate;
use crate::tree::TreeLocks;
use crate::{Error, Game, Result};

pub(super) static ENTRY: EngineEntry = EngineEntry {
    kind: EngineKind::Sampling,
    default_algorithm: Algorithm::Mccfr,
    has_poker_tables: false,
    has_growing_tables: true,
    check,
    size: general::size,
    build,
    open: load_whole,
};

/// Scoring a sampled strategy takes as long as one to six visits for each entry of the game.
const MEASUREMENT_VISITS_AN_ENTRY: f64 = 4.0;

fn check(setup: &Setup) -> Result<()> {
    if setup.settings.updates == Updates::Alternating {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "{} updates the players in turn; leave out ‹updates›, or choose another algorithm",
        setup.settings.algorithm
    )))
}

fn build<'game>(setup: &Setup<'game>, start: Start) -> Result<Trainer<'game>> {
    let Setup { game, settings, .. } = setup;
    let tree = game.tree_in_half()?.cloned();
    let locks = settings.locks_by_key(game.rules.as_ref(), tree.as_deref(), game.room())?;
    let entries = tree.as_ref().map(|tree| tree.census().entries as f64);
    // Tables that filled the memory must still open when a little less is free. They will not grow.
    let leeway = if matches!(start, Start::Scored(_)) { game.memory / 50 } else { 0 };
    let mut engine =
        game.erased.sampler(tree, &locks, settings, game.memory.saturating_add(leeway))?;
    start.restore(&mut *engine)?;
    Ok(Trainer {
        engine,
        entries: 0,
        measurement_work: entries.map(|entries| MEASUREMENT_VISITS_AN_ENTRY * entries),
        nodes_an_iteration: None,
    })
}

impl<G: Game + Send> Trainable for Mccfr<G> {
    fn regrets(&self, player: usize, key: &str) -> Option<Vec<f64>> {
        self.regrets(player, key)
    }

    fn snapshot(&mut self, _: &Setup, iterate: Iterate) -> Result<Snapshot> {
        Ok(snapshot(self.locks().clone(), Mccfr::snapshot(self, iterate)?))
    }

    fn into_snapshot(self: Box<Self>, _: &Setup, iterate: Iterate) -> Result<Snapshot> {
        Ok(snapshot(self.locks().clone(), Mccfr::into_snapshot(*self, iterate)))
    }
}

fn snapshot(tree_locks: TreeLocks, sampled: SampledStrategy) -> Snapshot {
    let bytes = sampled.bytes();
    Snapshot { tree_locks, ..Snapshot::new(SnapshotTables::Sampled(sampled), bytes) }
}
