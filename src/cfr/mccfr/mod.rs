//! External-sampling Monte Carlo CFR, which walks the game itself.

mod saving;
mod tables;
mod traversal;

use std::fmt;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use tables::{Entry, Table};
use traversal::Path;

use crate::tree::{Locks, Node, Profile, Tree, TreeLocks};
use crate::{Error, Evaluation, Game, Result};

/// External-sampling MCCFR (Lanctot, Waugh, Zinkevich and Bowling, 2009).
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
    tree: Option<Tree>,
    tables: Vec<Table>,
    generator: ChaCha8Rng,
    locks: Locks,
    tree_locks: TreeLocks,
    /// What the tables may take.
    memory_limit: u64,
    node: Node,
    path: Path<G::State>,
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
            Ok(tree) => Some(tree),
            Err(Error::TooLarge(_)) => None,
            Err(error) => return Err(error),
        };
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
            iterations: 0,
            nodes_touched: 0,
        })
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
        self.tree.as_ref()
    }

    /// Gives up the compiled game, and with it exact scores.
    pub(crate) fn take_tree(&mut self) -> Option<Tree> {
        self.tree.take()
    }

    pub(crate) fn players(&self) -> usize {
        self.tables.len()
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
        let position = self.generator.get_word_pos();
        self.tables.iter_mut().for_each(Table::begin_iteration);
        if let Err(error) = self.walk_all_players() {
            self.tables.iter_mut().for_each(Table::undo_iteration);
            self.generator.set_word_pos(position);
            return Err(error);
        }
        self.iterations += 1;
        Ok(())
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
        let infosets = &self.tables.get(player)?.infosets;
        Some(&infosets.menu(&infosets.sets()[infosets.find(key)?]).names)
    }

    fn read(&self, player: usize, key: &str, field: fn(&Entry) -> f64) -> Option<Vec<f64>> {
        let table = self.tables.get(player)?;
        let set = &table.infosets.sets()[table.infosets.find(key)?];
        Some(table.entries[set.sequences()].iter().map(field).collect())
    }

    fn strategy(&self, player: usize, key: &str, field: fn(&Entry) -> f64) -> Option<Vec<f64>> {
        let mut weights = self.read(player, key, field)?;
        match self.locks.get(player, key, weights.len()) {
            Ok(Some(lock)) => weights.copy_from_slice(lock),
            _ => crate::tree::normalise(&mut weights),
        }
        Some(weights)
    }

    /// The sampled cumulative regrets at an information set, if it has been met.
    pub fn regrets(&self, player: usize, key: &str) -> Option<Vec<f64>> {
        self.read(player, key, |entry| entry.regret)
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
            let lock = self.tree_locks.get(&infoset).cloned();
            let known = lock.or_else(|| self.average_strategy(infoset.player(), tree.key(infoset)));
            probabilities
                .iter_mut()
                .zip(known.unwrap_or_default())
                .for_each(|(to, from)| *to = from);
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
