//! Chooses the engine for a game and builds it.

use std::sync::Arc;

use super::bucketed;
use super::limits::Limits;
use super::placement::Siting;
use crate::catalog::{AnyGame, Stakes, with_game};
use crate::cfr::{self, Algorithm, Mccfr, Updates};
use crate::checkpoint::settings::Settings;
use crate::checkpoint::{Checkpoint, EngineKind};
use crate::engine::Engine;
use crate::game::poker::rules::Rules;
use crate::poker::abstraction::Trainer;
use crate::poker::{self, Precision};
use crate::system::mpi;
use crate::tree::{Census, Locks, Tree};
use crate::watch::Watch;
use crate::{Device, Error, Game, Result};

/// A best response costs an engine that visits the whole tree no more than this many iterations.
const FULL_WIDTH_COST: f64 = 2.0;

/// Scoring a sampled strategy took as long as visiting 1 to 6 nodes for each entry of the game.
const SAMPLED_NODES_AN_ENTRY: f64 = 4.0;

/// What a reader needs to know about a game to make sense of its figures.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Facts {
    pub players: usize,
    /// Unknown for a game that is only sampled.
    pub constant_sum: Option<bool>,
    pub stakes: Option<Stakes>,
}

impl Facts {
    pub(crate) fn of_census(census: &Census, stakes: Option<Stakes>) -> Self {
        Self { players: census.players, constant_sum: Some(census.constant_sum), stakes }
    }

    pub(crate) fn of_poker(rules: &Rules) -> Self {
        Self { players: rules.players(), constant_sum: Some(true), stakes: Stakes::of(rules) }
    }
}

/// An engine, with what the training loop must know about it.
pub(super) struct Solver<'game> {
    pub engine: Box<dyn Engine + Send + 'game>,
    pub kind: EngineKind,
    pub facts: Facts,
    /// What a best response costs beyond [`FULL_WIDTH_COST`], in nodes visited. `None` where there
    /// can be no best response.
    measurement_nodes: Option<f64>,
    /// The infoset-action pairs that a checkpoint holds at least.
    pub entries: u128,
}

/// The engine for a game with these poker `rules`, if it has any.
pub(super) fn choose(rules: Option<&Rules>, settings: &Settings) -> Result<EngineKind> {
    settings.algorithm.validate()?;
    if settings.buckets.is_some() {
        return bucketed::outline(rules, settings).map(|_| EngineKind::Abstraction);
    }
    let alternates = settings.updates == Updates::Alternating;
    let kind = match settings.algorithm {
        Algorithm::Mccfr if alternates => EngineKind::Sampling,
        Algorithm::Mccfr => {
            return Err(Error::Invalid(
                "mccfr updates the players in turn; leave out --updates, or choose another \
                 algorithm"
                    .into(),
            ));
        }
        _ if alternates && rules.is_some_and(poker::supports) => EngineKind::Poker,
        _ => EngineKind::General,
    };
    if kind != EngineKind::Poker && settings.precision != Precision::default() {
        return Err(Error::Invalid(format!(
            "only the poker engine has a choice of precision, and this run uses the {} engine; \
             leave out --precision",
            kind.name()
        )));
    }
    Ok(kind)
}

impl<'game> Solver<'game> {
    /// Builds an engine of this `kind` within `limits`.
    pub(super) fn of_any(
        game: AnyGame,
        kind: EngineKind,
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Self> {
        if let Some(rules) = game.poker_rules().filter(|_| kind == EngineKind::Poker) {
            return Self::poker(rules, settings, limits, None);
        }
        let memory = limits.memory_bytes();
        if kind == EngineKind::Abstraction {
            return Self::bucketed(&game, settings, memory, None);
        }
        let (stakes, rules) = (game.stakes(), game.rules_of_keys());
        let mut solver =
            with_game!(game, game => Self::of_game(game, rules.as_ref(), settings, memory))?;
        solver.facts.stakes = stakes;
        Ok(solver)
    }

    /// Builds the general or the sampling engine, whichever the algorithm needs. `rules` are given
    /// where the keys are poker's.
    pub(super) fn of_game(
        game: impl Game + Send + 'game,
        rules: Option<&Rules>,
        settings: &Settings,
        memory: u64,
    ) -> Result<Self> {
        if settings.algorithm != Algorithm::Mccfr {
            let tree = Tree::compile(&game, memory)?;
            let locks = settings.locks_by_key(rules, Some(&tree), memory)?;
            return Self::general(tree, &locks, settings);
        }
        let players = game.players();
        let engine = Mccfr::new(game, settings.seed, memory)?;
        let locks = settings.locks_by_key(rules, engine.tree(), memory)?;
        let engine = engine.with_locks(&locks)?;
        let census = engine.tree().map(Tree::census);
        let constant_sum = census.map(|census| census.constant_sum);
        Ok(Self {
            kind: EngineKind::Sampling,
            facts: Facts { players, constant_sum, stakes: None },
            measurement_nodes: census.map(|census| SAMPLED_NODES_AN_ENTRY * census.entries as f64),
            entries: 0,
            engine: Box::new(engine),
        })
    }

    pub(super) fn is_measurable(&self) -> bool {
        self.measurement_nodes.is_some()
    }

    /// The price of a best response in iterations, given the nodes that all iterations have visited.
    pub(super) fn measurement_cost(&self, nodes_touched: u64) -> Option<f64> {
        let iterations_a_node = self.engine.iterations() as f64 / nodes_touched.max(1) as f64;
        Some(FULL_WIDTH_COST + self.measurement_nodes? * iterations_a_node)
    }

    /// Without a `watch`, the buckets are left for a checkpoint to give.
    pub(super) fn bucketed(
        game: &AnyGame,
        settings: &Settings,
        memory: u64,
        watch: Option<Watch>,
    ) -> Result<Self> {
        let trainer = bucketed::trainer(game.poker_rules(), settings, memory, watch)?;
        Ok(Self {
            kind: EngineKind::Abstraction,
            facts: Facts::of_poker(trainer.abstraction().rules()),
            measurement_nodes: trainer.scoring_nodes(),
            entries: Trainer::entries(trainer.abstraction()),
            engine: Box::new(trainer),
        })
    }

    fn general(tree: Tree, locks: &Locks, settings: &Settings) -> Result<Self> {
        Ok(Self {
            kind: EngineKind::General,
            facts: Facts::of_census(tree.census(), None),
            measurement_nodes: Some(0.0),
            entries: tree.census().entries.into(),
            engine: Box::new(
                cfr::Solver::new(tree, settings.algorithm)?
                    .with_updates(settings.updates)
                    .with_locks(locks)?,
            ),
        })
    }

    /// With a checkpoint to be `scored`, the tables may stay in that.
    pub(super) fn poker(
        rules: &Rules,
        settings: &Settings,
        limits: &Limits,
        scored: Option<&Arc<Checkpoint>>,
    ) -> Result<Self> {
        let options = settings.poker_options();
        let locks = settings.poker_locks(rules, limits.memory_bytes())?;
        let estimate = poker::estimate(rules, &options, locks.as_deref().map(|locks| locks as _));
        let siting = Siting { settings, estimate: &estimate, limits };
        // No rank takes its memory until all have seen how much there is.
        let placement = mpi::agree(match (limits.device, scored) {
            (Device::Cuda, _) => siting.on_device(locks.is_some()),
            (Device::Cpu, Some(saved)) => siting.to_score(saved),
            (Device::Cpu, None) => {
                siting.to_train().map_err(|error| bucketed::suggest(rules, error))
            }
        })?;
        Ok(Self {
            engine: Box::new(poker::Solver::new(rules, &options, locks, &placement)?),
            kind: EngineKind::Poker,
            facts: Facts::of_poker(rules),
            measurement_nodes: Some(0.0),
            entries: estimate.entries,
        })
    }
}
