//! The poker engine: full passes over heads-up poker, with a vector over all hands.

use std::sync::Arc;

use super::{EngineEntry, Setup, Snapshot, SnapshotTables, Start, Trainable, Trainer, abstraction};
use crate::cfr::Algorithm;
use crate::checkpoint::{Checkpoint, EngineKind};
use crate::engine::{Engine, Iterate};
use crate::game::poker::rules::Rules;
use crate::poker::{self, ChunkSource, Estimate, Locks, Saved, SavedTables, Solver};
use crate::system::mpi;
use crate::train::placement::PlacementRequest;
use crate::train::poker_nodes;
use crate::train::size::Size;
use crate::words::format_size;
use crate::{Device, Error, Result};

pub(super) static ENTRY: EngineEntry = EngineEntry {
    kind: EngineKind::Poker,
    default_algorithm: Algorithm::DcfrPlus,
    has_poker_tables: true,
    has_growing_tables: false,
    check: |_| Ok(()),
    size,
    build,
    open,
};

/// A game as the poker engine takes it.
struct PokerGame<'a> {
    setup: &'a Setup<'a>,
    rules: &'a Rules,
    locks: Option<Arc<dyn Locks + Send>>,
}

impl<'a> PokerGame<'a> {
    fn new(setup: &'a Setup) -> Result<Self> {
        let rules = setup.game.poker_engine_rules().expect("the engine was chosen for its rules");
        Ok(Self { setup, rules, locks: setup.settings.poker_locks(rules, setup.game.memory)? })
    }

    fn estimate(&self) -> Estimate {
        let locks = self.locks.as_deref().map(|locks| locks as _);
        poker::estimate(self.rules, &self.setup.settings.poker_options(), locks, poker::this_rank())
    }

    /// A strategy in `tables`, which themselves take `held` bytes.
    fn snapshot(self, tables: SavedTables, iterate: Iterate, held: u64) -> Result<Snapshot> {
        let room = self.setup.game.memory - held;
        let saved = Saved::new(self.rules, self.locks.clone(), tables, iterate)?;
        let tables = SnapshotTables::Poker(Box::new(saved.within(room)));
        // It keeps the chunks last read in up to a quarter of its room.
        Ok(Snapshot { poker_locks: self.locks, ..Snapshot::new(tables, held + room / 4) })
    }
}

fn size(setup: &Setup) -> Result<Size> {
    let game = PokerGame::new(setup)?;
    let Estimate { entries, memory_bytes, .. } = game.estimate();
    Ok(Size {
        entries: Some(entries),
        memory_bytes: Some(memory_bytes),
        ..Size::counted(game.rules)?
    })
}

fn build<'game>(setup: &Setup<'game>, start: Start) -> Result<Trainer<'game>> {
    let game = PokerGame::new(setup)?;
    let (rules, estimate) = (game.rules, game.estimate());
    let request = PlacementRequest { setup, estimate: &estimate, ranks: mpi::ranks() };
    // No rank takes its memory until all have seen how much there is.
    let placement = mpi::agree(match (setup.game.limits.device, start) {
        (Device::Cuda, _) => request.on_device(),
        (Device::Cpu, Start::Scored(checkpoint)) => request.to_score(checkpoint),
        (Device::Cpu, _) => request.to_train().map_err(|error| abstraction::suggest(rules, error)),
    })?;
    let mut solver = Solver::new(rules, &setup.settings.poker_options(), game.locks, &placement)?;
    mpi::agree(start.restore(&mut solver))?;
    Ok(Trainer {
        engine: Box::new(solver),
        entries: estimate.entries,
        measurement_work: Some(0.0),
        nodes_an_iteration: Some(poker_nodes::in_full_passes(rules)?),
    })
}

/// The checkpoint is not loaded, but read a chunk at a time as questions need it.
fn open(setup: &Setup, checkpoint: &Arc<Checkpoint>, iterate: Iterate) -> Result<Snapshot> {
    let (options, state) = (setup.settings.poker_options(), checkpoint.engine_state().to_vec());
    let checkpoint = Arc::clone(checkpoint);
    let read = Box::new(move |index| checkpoint.chunk(index));
    PokerGame::new(setup)?.snapshot(SavedTables { options, state, read }, iterate, 0)
}

impl Trainable for Solver {
    fn snapshot(&mut self, setup: &Setup, iterate: Iterate) -> Result<Snapshot> {
        let game = PokerGame::new(setup)?;
        let Estimate { table_bytes, memory_bytes, .. } = game.estimate();
        if memory_bytes + table_bytes > setup.game.memory.into() {
            return Err(Error::TooLarge(format!(
                "a copy of the tables takes {}, which does not fit in memory beside them; raise \
                 ‹memory›, or save the run and open its checkpoint",
                format_size(table_bytes)
            )));
        }
        let mut chunks = vec![Vec::new(); self.chunk_count()];
        for (index, chunk) in chunks.iter_mut().enumerate() {
            self.save_chunk(index, chunk)?;
            chunk.shrink_to_fit();
        }
        let read = Box::new(move |index: usize| Ok(chunks[index].clone()));
        let tables = SavedTables { options: self.options(), state: self.save_state(), read };
        game.snapshot(tables, iterate, table_bytes as u64)
    }
}
