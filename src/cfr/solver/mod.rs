//! The general engine: full passes over a compiled tree.

mod batch;
mod saving;

use std::fmt;
use std::sync::Arc;

pub use batch::{BatchRule, PlayerUpdate};
use fearless_simd::Level;

use super::custom::{LaneByLane, RegretRule};
use super::kernels::{Averaging, RegretMatching, flush_tiny};
use super::{Algorithm, Discounts, Updates};
use crate::system::simd;
use crate::tree::{
    InfosetId, Locks, Profile, Row, SetLock, Tree, TreeLocks, flat, flat_mut, normalise,
};
use crate::{Error, Evaluation, Result};

/// Tiny regrets are zeroed once in this many iterations.
const FLUSH_EVERY: u64 = 64;

/// A regret this small is over a hundred halvings from the denormals.
const TINY_REGRET: f64 = 1e-270;

/// Even a tiny regret is kept if it is this share of the payoffs' range.
const NEGLIGIBLE_SHARE: f64 = 1e-30;

/// Runs CFR and its variants on a [`Tree`].
///
/// A large game uses the threads of the current rayon pool. The results never depend on how many
/// there are.
///
/// ```
/// use counterfold::cfr::{Algorithm, Solver};
/// use counterfold::{game::Kuhn, tree::Tree};
///
/// let tree = Tree::compile(&Kuhn::default(), 1 << 30)?;
/// let mut solver = Solver::new(tree, Algorithm::CfrPlus)?;
/// solver.run(1000);
/// let evaluation = solver.evaluation();
/// assert!(evaluation.exploitability() < 1e-4);
/// assert!((evaluation.value[0] + 1.0 / 18.0).abs() < 1e-4);
/// # Ok::<(), counterfold::Error>(())
/// ```
pub struct Solver {
    tree: Arc<Tree>,
    rule: Rule,
    /// For [`Rule::Batch`], once it has been given.
    batch_rule: Option<Box<dyn BatchRule>>,
    /// The first player that such a rule has yet to update in this iteration.
    next_player: usize,
    updates: Updates,
    players: Vec<Tables>,
    /// Holds the reach of the current strategies between iterations.
    inputs: Vec<Row>,
    /// The inputs for scoring the average, allocated when first needed.
    scoring_inputs: Vec<Row>,
    locks: TreeLocks,
    least_regret: f64,
    level: Level,
    iterations: u64,
    /// The iterations done before this solver was restored.
    inherited: u64,
}

enum Rule {
    BuiltIn(Algorithm),
    Custom(Box<dyn RegretRule>),
    /// It can fail, so only a run steps it, by [`batch_step`](Solver::batch_step).
    Batch,
}

/// What one iteration does to the tables, worked out once for all players.
#[derive(Clone, Copy)]
struct IterationWeights {
    discounts: Discounts,
    /// The factors on the old sums and on the strategy just played.
    keep: f64,
    weight: f64,
}

/// One player's tables, in the tree's layout.
struct Tables {
    regrets: Vec<Row>,
    strategy: Vec<Row>,
    /// The weighted sum of the player's reach of each sequence.
    sums: Vec<Row>,
    /// Empty unless the rule is a user's.
    memory: Vec<Row>,
    /// Each lock, with its positions of `strategy`.
    locked: Vec<(Vec<u32>, SetLock)>,
}

impl Solver {
    /// A solver at iteration 0, with alternating updates. Pass an `Arc<Tree>` to share the tree.
    pub fn new(tree: impl Into<Arc<Tree>>, algorithm: Algorithm) -> Result<Self> {
        let algorithm = algorithm.resolve(Algorithm::default())?;
        if algorithm.is_sampled() {
            return Err(Error::Invalid(format!(
                "{algorithm} samples the game itself; use `Mccfr` or `Run`"
            )));
        }
        if algorithm == Algorithm::Custom {
            return Err(Error::Invalid("give a rule of your own to `Solver::with_rule`".into()));
        }
        Ok(Self::start(tree.into(), Rule::BuiltIn(algorithm)))
    }

    /// A solver that follows a rule of your own.
    pub fn with_rule(tree: impl Into<Arc<Tree>>, rule: impl RegretRule + 'static) -> Self {
        Self::start(tree.into(), Rule::Custom(Box::new(rule)))
    }

    fn start(tree: Arc<Tree>, rule: Rule) -> Self {
        let tables = |rows: usize| Tables {
            regrets: vec![Row::ZERO; rows],
            strategy: vec![Row::ZERO; rows],
            sums: vec![Row::ZERO; rows],
            memory: vec![Row::ZERO; if matches!(rule, Rule::BuiltIn(_)) { 0 } else { rows }],
            locked: Vec::new(),
        };
        let mut solver = Self {
            players: tree.player_forms().iter().map(|form| tables(form.layout.rows)).collect(),
            inputs: vec![Row::ZERO; tree.input_rows()],
            scoring_inputs: Vec::new(),
            least_regret: TINY_REGRET.min(NEGLIGIBLE_SHARE * tree.payoff_range()),
            tree,
            rule,
            batch_rule: None,
            next_player: 0,
            updates: Updates::default(),
            locks: TreeLocks::new(),
            level: simd::level(),
            iterations: 0,
            inherited: 0,
        };
        solver.match_regrets();
        solver.refresh_reach();
        solver
    }

    /// Chooses between alternating and simultaneous updates.
    #[must_use]
    pub fn with_updates(mut self, updates: Updates) -> Self {
        self.updates = updates;
        self
    }

    /// Fixes the strategy at some information sets. Give a resumed run the same locks.
    pub(crate) fn with_locks(mut self, locks: &Locks) -> Result<Self> {
        self.locks = locks.resolve(&self.tree)?;
        self.players.iter_mut().for_each(|tables| tables.locked.clear());
        for (&infoset, lock) in &self.locks {
            let locked = (positions_of(&self.tree, infoset).to_vec(), lock.clone());
            self.players[infoset.player()].locked.push(locked);
        }
        self.refresh_reach();
        Ok(self)
    }

    pub(crate) fn locks(&self) -> &TreeLocks {
        &self.locks
    }

    #[cfg(test)]
    pub(super) fn with_level(mut self, level: Level) -> Self {
        self.level = level;
        self
    }

    /// The game being solved.
    pub fn tree(&self) -> &Arc<Tree> {
        &self.tree
    }

    /// The number of iterations done.
    pub fn iterations(&self) -> u64 {
        self.iterations
    }

    /// Runs one iteration, which updates every player.
    pub fn step(&mut self) {
        self.iterations += 1;
        let weights = self.weights();
        let players = 0..self.players.len();
        for player in players.clone() {
            self.update_strategy(player, weights.discounts);
            if self.updates == Updates::Alternating {
                self.play_strategy(player, weights.keep, weights.weight);
            }
        }
        if self.updates == Updates::Simultaneous {
            players.for_each(|player| self.play_strategy(player, weights.keep, weights.weight));
        }
    }

    /// Runs `iterations` more iterations.
    pub fn run(&mut self, iterations: u64) {
        (0..iterations).for_each(|_| self.step());
    }

    fn weights(&self) -> IterationWeights {
        let t = self.iterations;
        match &self.rule {
            Rule::BuiltIn(algorithm) => {
                // Shrinking the old sums stands for growing weights, which could overflow.
                let discounts = algorithm.discounts(t);
                let keep = libm::pow((t - 1) as f64 / t as f64, discounts.average_power);
                IterationWeights { discounts, keep, weight: 1.0 }
            }
            Rule::Batch => unreachable!("no public call makes such a solver"),
            Rule::Custom(rule) => {
                let discounts = Algorithm::Cfr.discounts(t);
                IterationWeights { discounts, keep: 1.0, weight: rule.average_weight(t) }
            }
        }
    }

    /// Updates a player's regrets and strategy. The others do not meet it until it is played.
    fn update_strategy(&mut self, player: usize, discounts: Discounts) {
        let form = &self.tree.player_forms()[player];
        let Tables { regrets, strategy, memory, .. } = &mut self.players[player];
        match &self.rule {
            Rule::BuiltIn(algorithm) => {
                let flushes = self.iterations.is_multiple_of(FLUSH_EVERY);
                if flushes {
                    flush_tiny(flat_mut(regrets), self.least_regret);
                }
                // With no discount, zero values change no regret. The strategy is then still that of the
                // regrets, unless a flush has changed them or a lock has changed it.
                let is_plain = matches!(algorithm, Algorithm::Cfr | Algorithm::CfrPlus);
                let skips_zeros = is_plain && !flushes && self.locks.is_empty();
                let predictive = algorithm.is_predictive();
                let kernel = RegretMatching { discounts, predictive, skips_zeros };
                form.backward_pass(self.level, &mut self.inputs, [regrets, strategy], &kernel);
            }
            Rule::Batch => unreachable!("no public call makes such a solver"),
            Rule::Custom(rule) => {
                let kernel = LaneByLane { rule: rule.as_ref(), iteration: self.iterations };
                form.backward_pass(
                    self.level,
                    &mut self.inputs,
                    [regrets, strategy, memory],
                    &kernel,
                );
            }
        }
    }

    /// Averages in the strategy that a player has played so far, and puts its new one in play.
    fn play_strategy(&mut self, player: usize, keep: f64, weight: f64) {
        let Tables { strategy, sums, locked, .. } = &mut self.players[player];
        let (cells, mut played) = (flat_mut(strategy), Vec::new());
        for (own, lock) in locked.iter() {
            played.clear();
            played.extend(own.iter().map(|&position| cells[position as usize]));
            lock.apply(&mut played);
            own.iter()
                .zip(&played)
                .for_each(|(&position, &played)| cells[position as usize] = played);
        }
        let kernel = Averaging { strategy, keep, weight };
        self.tree.player_forms()[player].forward_pass(
            self.level,
            &mut self.inputs,
            [sums],
            &kernel,
        );
    }

    /// Puts every player's strategy in play, leaving the average alone.
    fn refresh_reach(&mut self) {
        (0..self.players.len()).for_each(|player| self.play_strategy(player, 1.0, 0.0));
    }

    /// Sets every strategy from the regrets alone.
    fn match_regrets(&mut self) {
        let mut weights = Vec::new();
        for (player, tables) in self.players.iter_mut().enumerate() {
            for infoset in self.tree.infosets(player) {
                let own = positions_of(&self.tree, infoset);
                weights.clear();
                weights
                    .extend(own.iter().map(|&position| flat(&tables.regrets)[position as usize]));
                normalise(&mut weights);
                for (&position, &probability) in own.iter().zip(&weights) {
                    flat_mut(&mut tables.strategy)[position as usize] = probability;
                }
            }
        }
    }

    fn read(&self, infoset: InfosetId, table: fn(&Tables) -> &[Row]) -> Vec<f64> {
        let table = flat(table(&self.players[infoset.player()]));
        positions_of(&self.tree, infoset).iter().map(|&position| table[position as usize]).collect()
    }

    /// The cumulative regret of each action, after the rule's discounts.
    pub fn regrets(&self, infoset: InfosetId) -> Vec<f64> {
        self.read(infoset, |tables| &tables.regrets)
    }

    /// The probabilities that the next iteration will play.
    pub fn current_strategy(&self, infoset: InfosetId) -> Vec<f64> {
        self.read(infoset, |tables| &tables.strategy)
    }

    /// The weighted average of the strategies played, which is what converges. It is uniform where
    /// the player's own moves have never led.
    pub fn average_strategy(&self, infoset: InfosetId) -> Vec<f64> {
        let mut sums = self.read(infoset, |tables| &tables.sums);
        normalise(&mut sums);
        self.locks.get(&infoset).into_iter().for_each(|lock| lock.apply(&mut sums));
        sums
    }

    pub(crate) fn average_profile(&self) -> Profile {
        Profile::from_fn(&self.tree, |infoset, probabilities| {
            probabilities.copy_from_slice(&self.average_strategy(infoset));
        })
    }

    /// Scores the average strategies by exact best responses.
    pub fn evaluation(&mut self) -> Evaluation {
        if self.locks.is_empty() {
            self.score(|tables| &tables.sums)
        } else {
            self.tree.analyse(&self.average_profile(), &self.locks).evaluation()
        }
    }

    /// Scores the current strategies by exact best responses.
    pub fn current_evaluation(&mut self) -> Evaluation {
        if self.locks.is_empty() {
            return self.score(|tables| &tables.strategy);
        }
        self.tree.analyse(&self.current_profile(), &self.locks).evaluation()
    }

    pub(crate) fn current_profile(&self) -> Profile {
        Profile::from_fn(&self.tree, |infoset, probabilities| {
            probabilities.copy_from_slice(&self.current_strategy(infoset));
        })
    }

    fn score(&mut self, table: fn(&Tables) -> &[Row]) -> Evaluation {
        self.scoring_inputs.resize(self.inputs.len(), Row::ZERO);
        let weights: Vec<&[Row]> = self.players.iter().map(table).collect();
        self.tree.score(self.level, &weights, &mut self.scoring_inputs)
    }
}

fn positions_of(tree: &Tree, infoset: InfosetId) -> &[u32] {
    &tree.player_forms()[infoset.player()].layout.positions[tree.sequences(infoset)]
}

impl fmt::Debug for Solver {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Solver")
            .field("iterations", &self.iterations)
            .finish_non_exhaustive()
    }
}
