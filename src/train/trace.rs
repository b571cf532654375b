//! The working of CFR on a tiny game, iteration by iteration.
//!
//! Training is deterministic, so a trace is a replay and the training loop knows nothing of it.

use std::sync::Arc;

use serde::Serialize;

use super::limits::Limits;
use super::plan::Plan;
use crate::catalog::{Definition, with_game};
use crate::cfr::{Algorithm, Solver, Updates};
use crate::checkpoint::settings::Settings;
use crate::tree::{InfosetId, Profile, Tree, TreeLocks};
use crate::{Error, Result};

const MAX_ENTRIES: u64 = 200;
const MAX_ITERATIONS: u64 = 1000;
const DEFAULT_ITERATIONS: u64 = 10;

/// No game that is small enough to trace needs more than this to compile.
const MAX_MEMORY: u64 = 256 << 20;

#[derive(Serialize)]
pub(crate) struct Step {
    pub iteration: u64,
    pub infosets: Vec<Working>,
}

/// One information set in one iteration, with a number for each action.
#[derive(Serialize)]
pub(crate) struct Working {
    /// From 1.
    pub player: usize,
    pub infoset: String,
    pub actions: Vec<String>,
    /// As played in this iteration.
    pub strategy: Vec<f64>,
    /// Counterfactual: weighted by the reach of chance and the other players.
    pub values: Vec<f64>,
    /// Cumulative, after the update.
    pub regrets: Vec<f64>,
    pub average: Vec<f64>,
}

pub(crate) struct Tracer {
    tree: Arc<Tree>,
    solver: Solver,
    updates: Updates,
}

impl Tracer {
    pub(crate) fn new(game: &Definition, settings: &Settings, limits: &Limits) -> Result<Self> {
        if settings.algorithm == Algorithm::Mccfr {
            return Err(Error::Invalid(
                "--trace shows full passes over the tree; choose an algorithm other than mccfr"
                    .into(),
            ));
        }
        let memory = limits.memory_bytes().min(MAX_MEMORY);
        let built = game.build()?;
        let tree = match with_game!(&built, game => Tree::compile(game, memory)) {
            Ok(tree) if tree.census().entries <= MAX_ENTRIES => Arc::new(tree),
            Ok(_) | Err(Error::TooLarge(_)) => {
                return Err(Error::TooLarge(format!(
                    "--trace is for tiny games, of at most {MAX_ENTRIES} infoset-action pairs; \
                     watch {game} with --log instead"
                )));
            }
            Err(error) => return Err(error),
        };
        let locks = settings.locks_by_key(built.rules_of_keys().as_ref(), Some(&tree), memory)?;
        let solver = Solver::new(Arc::clone(&tree), settings.algorithm)?.with_locks(&locks)?;
        Ok(Self { tree, solver: solver.with_updates(settings.updates), updates: settings.updates })
    }

    /// The limit on iterations that keeps the trace of `plan` readable.
    pub(crate) fn iterations_for(plan: &Plan) -> Result<u64> {
        match plan.iterations {
            None if plan.has_rule() => Ok(MAX_ITERATIONS),
            None => Ok(DEFAULT_ITERATIONS),
            Some(iterations @ ..=MAX_ITERATIONS) => Ok(iterations),
            Some(_) => Err(Error::TooLarge(format!(
                "--trace shows at most {MAX_ITERATIONS} iterations; lower --iterations"
            ))),
        }
    }

    pub(crate) fn replay(mut self, iterations: u64) -> Vec<Step> {
        (0..iterations).map(|_| self.step()).collect()
    }

    fn step(&mut self) -> Step {
        let before = self.profile(|infoset| self.solver.current_strategy(infoset));
        self.solver.step();
        let players = 0..self.tree.players();
        let infosets = players.flat_map(|player| self.workings(player, &before)).collect();
        Step { iteration: self.solver.iterations(), infosets }
    }

    fn workings(&self, player: usize, before: &Profile) -> Vec<Working> {
        let Self { tree, solver, updates } = self;
        let faced = self.profile(|infoset| {
            if *updates == Updates::Alternating && infoset.player() < player {
                solver.current_strategy(infoset)
            } else {
                before.probabilities(tree, infoset).to_vec()
            }
        });
        let analysis = tree.analyse(&faced, &TreeLocks::new());
        let working = |infoset| Working {
            player: player + 1,
            infoset: tree.key(infoset).to_owned(),
            actions: tree.action_names(infoset).to_vec(),
            strategy: before.probabilities(tree, infoset).to_vec(),
            values: analysis.counterfactual_values(infoset).to_vec(),
            regrets: solver.regrets(infoset),
            average: solver.average_strategy(infoset),
        };
        tree.infosets(player).map(working).collect()
    }

    fn profile(&self, strategy: impl Fn(InfosetId) -> Vec<f64>) -> Profile {
        Profile::from_fn(&self.tree, |infoset, row| row.copy_from_slice(&strategy(infoset)))
    }
}
