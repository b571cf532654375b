//! The four engines, with one [`EngineEntry`] for each, and the choice among them.

mod abstraction;
pub(super) mod general;
mod poker;
mod sampling;

use std::sync::Arc;

use super::loaded_game::LoadedGame;
use super::score::Score;
use super::size::Size;
use crate::cfr::{Algorithm, BatchRule, SampledStrategy, Updates};
use crate::checkpoint::settings::Settings;
use crate::checkpoint::{Checkpoint, EngineKind};
use crate::engine::{Engine, Iterate};
use crate::poker::{Locks, Policy, Precision};
use crate::tree::{Profile, Tree, TreeLocks};
use crate::watch::Watch;
use crate::{Definition, Error, Evaluation, Result};

/// All that tells one engine from another, outside the engine itself.
pub(crate) struct EngineEntry {
    pub kind: EngineKind,
    /// What [`Algorithm::Auto`] stands for.
    default_algorithm: Algorithm,
    /// Whether it keeps an entry for every decision of a poker game. Such tables have a choice of
    /// precision, and may live on disk, on a GPU or across a cluster.
    pub has_poker_tables: bool,
    /// Whether its tables grow as it trains. It then takes back the iteration that outgrows memory.
    pub has_growing_tables: bool,
    /// Refuses settings that it cannot follow.
    check: fn(&Setup) -> Result<()>,
    size: fn(&Setup) -> Result<Size>,
    build: for<'game> fn(&Setup<'game>, Start) -> Result<Trainer<'game>>,
    /// Takes a strategy from a checkpoint.
    open: fn(&Setup, &Arc<Checkpoint>, Iterate) -> Result<Snapshot>,
}

/// An engine that can give up its strategies.
pub(crate) trait Trainable: Engine + Send {
    /// A copy of one of its strategies as it is now.
    fn snapshot(&mut self, setup: &Setup, iterate: Iterate) -> Result<Snapshot>;

    /// The cumulative regrets at an information set, if the engine finds them by key and has met it.
    fn regrets(&self, _player: usize, _key: &str) -> Option<Vec<f64>> {
        None
    }

    /// Takes the rule of [`Algorithm::Custom`], which only the general engine runs.
    fn set_rule(&mut self, _rule: Box<dyn BatchRule>) {}

    /// A [`snapshot`](Self::snapshot), where the engine is no longer needed.
    fn into_snapshot(mut self: Box<Self>, setup: &Setup, iterate: Iterate) -> Result<Snapshot> {
        self.snapshot(setup, iterate)
    }
}

/// An engine, with what the training loop must know about it.
pub(crate) struct Trainer<'game> {
    pub engine: Box<dyn Trainable + 'game>,
    /// The infoset-action pairs that a checkpoint holds at least.
    pub entries: u128,
    /// What a best response costs beyond two iterations, in table entries visited. `None` where
    /// there can be no best response.
    pub measurement_work: Option<f64>,
    /// The [nodes touched](super::Point::nodes_touched) by every iteration. `None` where that varies,
    /// and the engine's own count is in the same unit.
    pub nodes_an_iteration: Option<u64>,
}

impl Trainer<'_> {
    /// The nodes touched by this many `iterations`, unless the engine must count them.
    pub(super) fn nodes_after(&self, iterations: u64) -> Option<u64> {
        self.nodes_an_iteration.map(|nodes| nodes.saturating_mul(iterations))
    }
}

/// One of an engine's strategies, with the locks that it was trained under.
pub(crate) struct Snapshot {
    pub tables: SnapshotTables,
    pub tree_locks: TreeLocks,
    pub poker_locks: Option<Arc<dyn Locks + Send>>,
    /// Its exact score, where that cost little.
    pub evaluation: Option<Evaluation>,
    /// The memory that it takes beside the game's tree.
    pub bytes: u64,
}

pub(crate) enum SnapshotTables {
    Compiled(Arc<Tree>, Profile),
    Sampled(SampledStrategy),
    Poker(Box<dyn Policy + Send>),
}

impl Snapshot {
    fn new(tables: SnapshotTables, bytes: u64) -> Self {
        Self { tables, tree_locks: TreeLocks::new(), poker_locks: None, evaluation: None, bytes }
    }
}

/// What an engine's tables begin as.
#[derive(Clone, Copy)]
pub(crate) enum Start<'a> {
    /// Empty. A long set-up reports its progress.
    Fresh(Watch<'a>),
    /// A checkpoint's, to be trained further.
    Resumed(&'a Arc<Checkpoint>),
    /// A checkpoint's, only to be scored, so that large ones may stay in the file.
    Scored(&'a Arc<Checkpoint>),
}

impl Start<'_> {
    /// Loads any checkpoint into a new `engine`.
    fn restore(self, engine: &mut dyn Engine) -> Result<()> {
        match self {
            Self::Fresh(_) => Ok(()),
            Self::Resumed(checkpoint) | Self::Scored(checkpoint) => checkpoint.restore(engine),
        }
    }
}

/// A game, the settings of a run on it, and the engine that they call for.
#[derive(Clone)]
pub(crate) struct Setup<'game> {
    pub game: Arc<LoadedGame<'game>>,
    /// Their algorithm is never [`Algorithm::Auto`].
    pub settings: Settings,
    pub entry: &'static EngineEntry,
}

impl<'game> Setup<'game> {
    /// For a new run. Settings that do not go together are refused.
    pub(crate) fn new(game: LoadedGame<'game>, settings: &Settings) -> Result<Self> {
        game.definition.iter().try_for_each(Definition::check)?;
        let mut setup = Self::choose(Arc::new(game), settings.clone());
        setup.settings.algorithm = settings.algorithm.resolve(setup.entry.default_algorithm)?;
        (setup.entry.check)(&setup)?;
        if !setup.entry.has_poker_tables && settings.precision != Precision::default() {
            return Err(setup.only_in_poker("has a choice of precision", "‹precision›"));
        }
        Ok(setup)
    }

    /// For the run in `checkpoint`, whose game is `game`.
    pub(crate) fn saved(game: Arc<LoadedGame<'game>>, checkpoint: &Checkpoint) -> Result<Self> {
        checkpoint.read_within(game.memory);
        let setup = Self::choose(game, checkpoint.header.settings.clone());
        if setup.entry.kind != checkpoint.header.engine {
            return Err(checkpoint.error("its engine does not go with its game and settings"));
        }
        Ok(setup)
    }

    fn choose(game: Arc<LoadedGame<'game>>, settings: Settings) -> Self {
        let entry = if settings.buckets.is_some() || settings.algorithm == Algorithm::CfrBr {
            &abstraction::ENTRY
        } else if settings.algorithm.is_sampled() {
            &sampling::ENTRY
        } else if settings.updates == Updates::Alternating
            && settings.algorithm != Algorithm::Custom
            && game.poker_engine_rules().is_some()
        {
            &poker::ENTRY
        } else {
            &general::ENTRY
        };
        Self { game, settings, entry }
    }

    pub(super) fn size(&self) -> Result<Size> {
        (self.entry.size)(self)
    }

    /// Builds the engine within the game's limits.
    pub(crate) fn build(&self, start: Start) -> Result<Trainer<'game>> {
        if !self.entry.has_poker_tables {
            let (limits, name) = (&self.game.limits, self.entry.kind.name());
            limits.device.refuse(&format!("the {name} engine, which this run uses"))?;
            if limits.scratch.is_some() {
                return Err(self.only_in_poker("keeps tables on disk", "‹scratch›"));
            }
        }
        (self.entry.build)(self, start)
    }

    pub(crate) fn open(&self, checkpoint: &Arc<Checkpoint>, iterate: Iterate) -> Result<Snapshot> {
        (self.entry.open)(self, checkpoint, iterate)
    }

    /// The score of a strategy that this run trained.
    pub(crate) fn score(&self, evaluation: Option<Evaluation>) -> Score {
        Score::new(evaluation, self.game.stakes, self.settings.lock.as_ref())
    }

    fn only_in_poker(&self, feature: &str, setting: &str) -> Error {
        Error::Invalid(format!(
            "only the poker engine {feature}, and this run uses the {} engine; leave out {setting}",
            self.entry.kind.name()
        ))
    }
}

/// Opens a checkpoint by loading all of it into its engine.
fn load_whole(setup: &Setup, checkpoint: &Arc<Checkpoint>, iterate: Iterate) -> Result<Snapshot> {
    (setup.entry.build)(setup, Start::Scored(checkpoint))?.engine.into_snapshot(setup, iterate)
}

/// Whether the ranks of a cluster can share the work of an engine of this `kind`.
pub(super) fn is_shareable(kind: EngineKind) -> bool {
    kind == poker::ENTRY.kind
}
