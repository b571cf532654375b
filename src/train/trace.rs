//! CFR's strategies, values and regrets in a tiny game, iteration by iteration.
//!
//! Training is deterministic, so a trace is a replay and the training loop knows nothing of it.

use std::sync::Arc;

use serde::Serialize;

use super::engines::{Setup, general};
use super::json::from_one;
use super::limits::Limits;
use super::loaded_game::LoadedGame;
use super::plan::Plan;
use crate::catalog::Definition;
use crate::cfr::{Algorithm, Solver, Updates};
use crate::checkpoint::settings::Settings;
use crate::tree::{InfosetId, Profile, Tree, TreeLocks};
use crate::{Error, Result};

const MAX_ENTRIES: u64 = 200;
const MAX_ITERATIONS: u64 = 1000;
const DEFAULT_ITERATIONS: u64 = 10;

/// No game that is small enough to trace needs more than this to compile.
const MAX_MEMORY: u64 = 256 << 20;

/// One iteration of a [`Trace`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TracedIteration {
    /// Its number, from 1.
    pub iteration: u64,
    /// Every player's information sets, in order.
    pub infosets: Vec<TracedInfoset>,
}

/// One information set in one iteration, with a number for each action.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TracedInfoset {
    /// Who acts there, from 0.
    #[serde(serialize_with = "from_one")]
    pub player: usize,
    /// The key.
    pub infoset: String,
    /// The names of the actions.
    pub actions: Vec<String>,
    /// The probabilities played in this iteration.
    pub strategy: Vec<f64>,
    /// Counterfactual values: weighted by the reach of chance and the other players.
    pub values: Vec<f64>,
    /// The cumulative regrets after the update.
    pub regrets: Vec<f64>,
    /// The average strategy after the update.
    pub average: Vec<f64>,
}

/// The iterations of a run on a game of at most 200 infoset-action pairs, one after another.
///
/// ```
/// # use counterfold::{Definition, train::{Limits, Settings, Trace}};
/// let mut trace = Trace::new(&Definition::new("kuhn")?, &Settings::default(), &Limits::default())?;
/// let first = trace.next().expect("a trace never ends");
/// assert_eq!(first.infosets[0].strategy, [0.5, 0.5]);
/// # Ok::<(), counterfold::Error>(())
/// ```
#[derive(Debug)]
pub struct Trace {
    tree: Arc<Tree>,
    solver: Solver,
    updates: Updates,
}

impl Iterator for Trace {
    type Item = TracedIteration;

    fn next(&mut self) -> Option<TracedIteration> {
        let before = self.profile(|infoset| self.solver.current_strategy(infoset));
        self.solver.step();
        let players = 0..self.tree.players();
        let infosets = players.flat_map(|player| self.infosets(player, &before)).collect();
        Some(TracedIteration { iteration: self.solver.iterations(), infosets })
    }
}

impl Trace {
    /// Starts before the first iteration of the run that `settings` would give.
    pub fn new(game: &Definition, settings: &Settings, limits: &Limits) -> Result<Self> {
        let limits =
            Limits { memory: Some(limits.memory_bytes().min(MAX_MEMORY)), ..limits.clone() };
        let setup = Setup::new(LoadedGame::new(game, &limits)?, settings)?;
        if setup.settings.algorithm.is_sampled() || setup.settings.algorithm == Algorithm::Custom {
            return Err(Error::Invalid(
                "‹trace› shows full passes over the tree; choose a built-in algorithm other than mccfr, mccfr-outcome and cfr-br"
                    .into(),
            ));
        }
        if setup.game.small_tree()?.is_none_or(|tree| tree.census().entries > MAX_ENTRIES) {
            return Err(Error::TooLarge(format!(
                "‹trace› is for tiny games, of at most {MAX_ENTRIES} infoset-action pairs; watch \
                 {game} with ‹log› instead"
            )));
        }
        let solver = general::solver(&setup)?;
        Ok(Self { tree: Arc::clone(solver.tree()), solver, updates: settings.updates })
    }

    /// The limit on iterations that keeps the trace of `plan` readable: 10 for a plan with no rule,
    /// and at most 1,000.
    pub fn iterations_for(plan: &Plan) -> Result<u64> {
        match plan.iterations {
            None if plan.has_rule() => Ok(MAX_ITERATIONS),
            None => Ok(DEFAULT_ITERATIONS),
            Some(iterations @ ..=MAX_ITERATIONS) => Ok(iterations),
            Some(_) => Err(Error::TooLarge(format!(
                "‹trace› shows at most {MAX_ITERATIONS} iterations; lower ‹iterations›"
            ))),
        }
    }

    fn infosets(&self, player: usize, before: &Profile) -> Vec<TracedInfoset> {
        let Self { tree, solver, updates } = self;
        let faced = self.profile(|infoset| {
            if *updates == Updates::Alternating && infoset.player() < player {
                solver.current_strategy(infoset)
            } else {
                before.probabilities(tree, infoset).to_vec()
            }
        });
        let analysis = tree.analyse(&faced, &TreeLocks::new());
        let traced = |infoset| TracedInfoset {
            player,
            infoset: tree.key(infoset).to_owned(),
            actions: tree.action_names(infoset).to_vec(),
            strategy: before.probabilities(tree, infoset).to_vec(),
            values: analysis.counterfactual_values(infoset).to_vec(),
            regrets: solver.regrets(infoset),
            average: solver.average_strategy(infoset),
        };
        tree.infosets(player).map(traced).collect()
    }

    fn profile(&self, strategy: impl Fn(InfosetId) -> Vec<f64>) -> Profile {
        Profile::from_fn(&self.tree, |infoset, row| row.copy_from_slice(&strategy(infoset)))
    }
}
