//! Monte Carlo CFR, which walks the game itself.

mod outcome;
mod saving;
mod snapshot;
mod tables;
mod traversal;

use std::fmt;
use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
pub(crate) use snapshot::SampledStrategy;
use tables::{Table, Totals};
use traversal::Path;

use crate::tree::{Locks, Node, Profile, Tree, TreeLocks};
use crate::{Error, Evaluation, Game, Result};

/// MCCFR (Lanctot, Waugh, Zinkevich and Bowling, 2009), by external sampling unless you ask for
/// [outcome sampling](Self::with_outcome_sampling).
///
/// It adds information sets as it meets them, so it also trains a game too large to compile. It
/// runs on one thread, and one seed always gives the same run.
///
/// ```
/// use counterfold::{cfr::Mccfr, game::Kuhn};
///
/// let mut solver = Mccfr::new(Kuhn::default(), 7, 1 << 30)?;
/// solver.run(20_000)?;
/// let evaluation = solver.evaluation().expect("Kuhn poker is small enough to score");
/// assert!(evaluation.exploitability() < 0.02);
/// # Ok::<(), counterfold::Error>(())
/// ```
pub struct Mccfr<G: Game> {
    game: G,
    /// For scoring, if the game compiles.
    tree: Option<Arc<Tree>>,
    tables: Vec<Table>,
    generator: ChaCha8Rng,
    locks: Locks,
    tree_locks: TreeLocks,
    /// What the tables may take.
    memory_limit: u64,
    node: Node,
    path: Path<G::State>,
    /// The updating player's choices in the latest play. `None` under external sampling.
    choices: Option<Vec<outcome::Choice>>,
    iterations: u64,
    nodes_touched: u64,
}

impl<G: Game> Mccfr<G> {
    /// A solver at iteration 0 that will take at most `memory_limit` bytes.
    ///
    /// If the game compiles in half of that, it is checked at once and can be scored exactly.
    /// Otherwise it is checked as it is played.
    pub fn new(game: G, seed: u64, memory_limit: u64) -> Result<Self> {
        let tree = match Tree::compile(&game, memory_limit / 2) {
            Ok(tree) => Some(Arc::new(tree)),
            Err(Error::TooLarge(_)) => None,
            Err(error) => return Err(error),
        };
        Self::with_tree(game, tree, seed, memory_limit)
    }

    /// The same, given what came of compiling the game.
    pub(crate) fn with_tree(
        game: G,
        tree: Option<Arc<Tree>>,
        seed: u64,
        memory_limit: u64,
    ) -> Result<Self> {
        let (node, players) = (Node::new(&game)?, game.players());
        Ok(Self {
            memory_limit: memory_limit - tree.as_ref().map_or(0, |tree| tree.census().memory_bytes),
            game,
            tree,
            tables: (0..players).map(|_| Table::new()).collect(),
            generator: ChaCha8Rng::seed_from_u64(seed),
            locks: Locks::default(),
            tree_locks: TreeLocks::new(),
            node,
            path: Path::new(players),
            choices: None,
            iterations: 0,
            nodes_touched: 0,
        })
    }

    /// Samples the updating player's own actions too, so that an iteration is one play for each player
    /// however large the game is.
    #[must_use]
    pub fn with_outcome_sampling(self) -> Self {
        Self { choices: Some(Vec::new()), ..self }
    }

    /// Fixes the strategy at some information sets. Give a resumed run the same locks.
    pub(crate) fn with_locks(mut self, locks: &Locks) -> Result<Self> {
        if let Some(tree) = &self.tree {
            self.tree_locks = locks.resolve(tree)?;
        }
        self.locks.clone_from(locks);
        Ok(self)
    }

    /// The compiled game, unless it is too large.
    pub fn tree(&self) -> Option<&Tree> {
        self.tree.as_deref()
    }

    /// The number of iterations done.
    pub fn iterations(&self) -> u64 {
        self.iterations
    }

    /// Runs one iteration: one sampled walk for each player.
    ///
    /// It fails if the tables outgrow the memory limit or the game turns out to be faulty. The
    /// solver is then as it was before the call.
    pub fn step(&mut self) -> Result<()> {
        self.step_unless(&|| false).map(drop)
    }

    /// Runs one iteration, or gives `false` and takes it back if `stop` says so on the way.
    fn step_unless(&mut self, stop: &dyn Fn() -> bool) -> Result<bool> {
        let (position, nodes_touched) = (self.generator.get_word_pos(), self.nodes_touched);
        self.tables.iter_mut().for_each(Table::begin_iteration);
        let outcome = self.walk_all_players(stop);
        if matches!(outcome, Ok(true)) {
            self.iterations += 1;
        } else {
            self.tables.iter_mut().for_each(Table::undo_iteration);
            self.generator.set_word_pos(position);
            self.nodes_touched = nodes_touched;
        }
        outcome
    }

    /// Runs `iterations` more iterations.
    pub fn run(&mut self, iterations: u64) -> Result<()> {
        (0..iterations).try_for_each(|_| self.step())
    }

    /// The keys of the information sets of `player` that have been met, in that order.
    pub fn keys(&self, player: usize) -> impl Iterator<Item = &str> {
        let infosets = self.tables.get(player).map(|table| &table.infosets);
        infosets.into_iter().flat_map(|own| own.sets().iter().map(|set| own.key(set)))
    }

    /// The names of the actions at an information set, if it has been met.
    pub fn action_names(&self, player: usize, key: &str) -> Option<&[String]> {
        self.tables.get(player)?.action_names(key)
    }

    fn strategy(&self, player: usize, key: &str, field: fn(&Totals) -> f64) -> Option<Vec<f64>> {
        let mut weights = self.tables.get(player)?.read(key, field)?;
        crate::tree::normalise(&mut weights);
        if let Ok(Some(lock)) = self.locks.get(player, key, weights.len()) {
            lock.apply(&mut weights);
        }
        Some(weights)
    }

    /// The sampled cumulative regrets at an information set, if it has been met.
    pub fn regrets(&self, player: usize, key: &str) -> Option<Vec<f64>> {
        self.tables.get(player)?.read(key, |entry| entry.regret)
    }

    /// The probabilities that the next iteration will play at a set, if it has been met.
    pub fn current_strategy(&self, player: usize, key: &str) -> Option<Vec<f64>> {
        self.strategy(player, key, |entry| entry.regret)
    }

    /// The average strategy at an information set, if it has been met. Elsewhere play is uniform.
    pub fn average_strategy(&self, player: usize, key: &str) -> Option<Vec<f64>> {
        self.strategy(player, key, |entry| entry.sum)
    }

    /// The average strategies over [`tree`](Self::tree).
    pub(crate) fn average_profile(&self) -> Option<Profile> {
        let tree = self.tree.as_ref()?;
        Some(Profile::from_fn(tree, |infoset, probabilities| {
            let known = self.average_strategy(infoset.player(), tree.key(infoset));
            probabilities
                .iter_mut()
                .zip(known.unwrap_or_default())
                .for_each(|(to, from)| *to = from);
            self.tree_locks.get(&infoset).into_iter().for_each(|lock| lock.apply(probabilities));
        }))
    }

    /// Scores the average strategies by exact best responses, unless the game is too large.
    pub fn evaluation(&self) -> Option<Evaluation> {
        Some(self.tree.as_ref()?.analyse(&self.average_profile()?, &self.tree_locks).evaluation())
    }
}

impl<G: Game> fmt::Debug for Mccfr<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Mccfr")
            .field("iterations", &self.iterations)
            .finish_non_exhaustive()
    }
}
